"""The ways to name a utility."""

import inspect
import runpy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from polar.arrays import Floats
from polar.errors import SettingsError, unknown
from polar.simulation.landscapes import LANDSCAPES
from polar.simulation.utility import FAILS, ActionFunction, Utility
from polar.space import Space
from polar.space.region import Region
from polar.study import Study

Named = str | PathLike[str] | ActionFunction | Study | Utility


@dataclass(frozen=True, eq=False)
class Source:
    """Gives each seed its utility. `identity` changes with the utility, so old runs are not reused."""

    name: str
    identity: object
    utility: Callable[[int], Utility]
    labels: tuple[str, ...] | None = None  # of the study that it came from

    @staticmethod
    def of(given: Named, space: Space | None, scale: tuple[float, float] | None = None) -> "Source":
        """From a built-in's name, "FILE.py:FUNCTION", a study or its file, a function or a `Utility`."""
        text = str(given) if isinstance(given, str | PathLike) else None
        file, _, function = (text or "").rpartition(":")
        if text and file.endswith(".py"):
            return _fixed(text, _on(space, _load(file, function), scale), Path(file).read_bytes().hex())
        if scale is not None and isinstance(given, str | PathLike | Study | Utility):
            raise SettingsError("scale is only for a function of your own; other utilities bring theirs")
        if text is not None:
            if text in LANDSCAPES:
                return Source(text, text, lambda seed: LANDSCAPES[text](seed, space))
            if not Path(text).is_file():
                raise SettingsError(
                    unknown("utility", text, [*LANDSCAPES, "FILE.py:FUNCTION", "STUDY.polar"])
                )
            with Study.open(text) as study:
                return Source.of(study, space)
        if isinstance(given, Study | Utility) and space is not None and space != given.space:
            raise SettingsError("this utility brings its own space, which differs from the one given")
        if isinstance(given, Study):
            name, labels = given.path.name if given.path else "study", given.settings.labels
            return _fixed(
                name, _fitted(given), [a.as_dict() for a in given.answers], tuple(labels or ()) or None
            )
        if isinstance(given, Utility):
            return _fixed("utility", given, None)
        if not callable(given):
            raise SettingsError(f"utility should be a name, a function or a study (got {given!r:.60})")
        return _fixed(getattr(given, "__name__", "function"), _on(space, given, scale), _code(given))


def _fixed(name: str, utility: Utility, origin: object, labels: tuple[str, ...] | None = None) -> Source:
    sample = Region.whole(utility.space).sample(np.random.default_rng(0), 32)
    return Source(name, [origin, utility.felt(sample).round(9).tolist()], lambda seed: utility, labels)


def _on(space: Space | None, function: ActionFunction, scale: tuple[float, float] | None) -> Utility:
    if space is None:
        raise SettingsError("a function as the utility needs a space: describe its parameters")
    return Utility.of(function, space, scale)


def _fitted(study: Study) -> Utility:
    """The posterior mean, failing where a failure is more likely than not."""
    if not study.answers:
        raise SettingsError("a study with no answers cannot be a utility")
    posterior = study.posterior

    def function(points: Floats) -> Floats:
        return np.where(posterior.failure_chance(points) > 0.5, FAILS, posterior.mean(points))

    return Utility.surveyed(function, study.space)


def _load(file: str, function: str) -> ActionFunction:
    from polar.simulation.workers import import_from

    import_from(Path(file).resolve().parent)
    try:
        names = runpy.run_path(file)
    except (Exception, SystemExit) as error:
        raise SettingsError(f"utility: cannot run {file}: {error!r}") from error
    if not callable(names.get(function)):
        raise SettingsError(f"utility: {file} has no function {function!r}")
    return names[function]


def _code(function: ActionFunction) -> str | None:
    with suppress(OSError, TypeError):  # typed at a prompt, or not a plain function
        return inspect.getsource(function)
    return None
