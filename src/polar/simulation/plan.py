"""What a comparison will run. Everything is checked here, before any run starts."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from os import PathLike
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, InstanceOf
from pydantic.dataclasses import dataclass as checked_dataclass

from polar import __version__, limits
from polar.checked import STRICT_KEYS, Checked, Number, Whole, plain
from polar.errors import LimitError, SettingsError, unknown
from polar.settings import Model, Options, Settings
from polar.simulation.metrics import PROBES
from polar.simulation.person import Person
from polar.simulation.sources import Source
from polar.simulation.traits import Traits
from polar.space import Space, Value
from polar.study import Study

LABELS = ("very bad", "bad", "ok", "good", "very good")
_VARIABLE = ("utility", "person", *(key for key in Options.__annotations__ if key != "seed"))


@checked_dataclass(frozen=True, kw_only=True, config=STRICT_KEYS)
class Plan(Checked):
    """`options` are the keywords of `Study`, and `vary` gives any of them a list of values to try."""

    utility: Any = "hill"
    space: InstanceOf[Space] | None = None
    scale: tuple[Number, Number] | None = None
    person: Any = "careful"
    earlier: Sequence[Any] = ()
    options: Annotated[dict[str, Any], Field(default_factory=dict)]
    vary: Annotated[dict[str, Any], Field(default_factory=dict)]
    seeds: Annotated[Whole, Field(ge=1, le=limits.SEEDS)] = 10
    seed: Annotated[Whole, Field(ge=0), BeforeValidator(lambda given: given or 0)] = 0  # the first
    trials: Annotated[Whole, Field(ge=1)] = 50
    probes: Annotated[Whole, Field(ge=0, le=limits.PROBES)] = PROBES

    @classmethod
    def subject(cls, given: dict[str, Any]) -> str:
        return "simulation"

    @staticmethod
    def of(given: Mapping[str, Any]) -> "Plan":
        """From its own keywords, mixed with those of `Study`."""
        own = [key for key in Plan.__annotations__ if key != "options"]
        for key in given:
            if key not in (known := [*own, *Options.__annotations__]):
                raise SettingsError(f"simulation: {unknown('key', key, known)}")
        options = {key: value for key, value in given.items() if key not in own}
        return Plan(**{key: given[key] for key in own if key in given}, options=options)

    def setups(self) -> list["Setup"]:
        """One for each combination of the varied values."""
        axes = dict(_axes(self.vary))
        if math.prod(map(len, axes.values())) > limits.COMPARED_SETTINGS:
            raise LimitError(f"a comparison has at most {limits.COMPARED_SETTINGS:,} settings")
        sources = [Source.of(one, self.space, self.scale) for one in axes.pop("utility", [self.utility])]
        setups = [
            self._setup(source, dict(zip(axes, values, strict=True)))
            for source, *values in product(sources, *axes.values())
        ]
        if len({setup.name for setup in setups}) < len(setups):
            raise SettingsError("vary: two settings have the same name; list each value once")
        return setups

    def _setup(self, source: Source, varied: dict[str, Any]) -> "Setup":
        options = {"person": self.person, **self.options} | {k: v for k, v in varied.items() if "." not in k}
        person, space = Traits.of(options.pop("person")), source.utility(self.seed).space
        if "rating" in _as_list(options.get("feedback")) or (
            self.space is None and not options.get("feedback")
        ):
            options.setdefault("labels", source.labels or LABELS)
        model = Settings.of(space, {"model": options.get("model")}).model
        options["model"] = asdict(model) | _under("model", varied)
        settings = Settings.of(space, options | {"seed": 0})
        _check_length(settings, self.trials)
        shown: dict[str, Value] = {"utility": source.name} if "utility" in self.vary else {}
        shown |= {key: v if isinstance(v, int | float) else _text(v) for key, v in varied.items()}
        traits = Traits(**asdict(person) | _under("person", varied))
        return Setup(shown, source, settings, traits, tuple(self.earlier), self.trials, self.probes)


@dataclass(frozen=True, eq=False)
class Setup:
    """One setting of a comparison: all that a run needs but its seed."""

    varied: dict[str, Value]
    source: Source
    settings: Settings
    traits: Traits
    earlier: tuple[str | PathLike[str], ...]
    trials: int
    probes: int

    @property
    def name(self) -> str:
        bare = ("utility", "strategy", "feedback")
        parts = [str(value) if key in bare else f"{key}={value}" for key, value in self.varied.items()]
        return ", ".join(parts) or self.settings.strategy

    def begin(self, seed: int, path: str | PathLike[str] | None = None) -> tuple[Study, Person]:
        settings = replace(self.settings, seed=seed)
        person = Person(self.source.utility(seed), self.traits, labels=settings.labels, seed=seed)
        return Study(settings.space, path=path, earlier=self.earlier, **settings.options()), person

    def fingerprint(self) -> str:
        """The same only for setups whose runs are the same. Refuses one that cannot begin."""
        study, _ = self.begin(0)
        with study:
            created = study.events[0].data
        whole = [__version__, created, self.source.identity, asdict(self.traits), self.trials, self.probes]
        return hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()[:16]


def _axes(vary: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Sequence[Any]]]:
    for name, values in vary.items():
        key = f"{prefix}{name}"
        group, dot, _ = key.partition(".")
        if isinstance(values, Mapping) and key in ("model", "person"):
            yield from _axes(values, f"{key}.")
        elif group not in (("model", "person") if dot else _VARIABLE):
            raise SettingsError(f"vary: {unknown('key', key, _VARIABLE)}")
        elif not _as_list(values):
            raise SettingsError(f"vary: {key} should be a list of the values to try (got {values!r:.60})")
        else:
            yield key, _as_list(values)


def _as_list(given: Any) -> list[Any]:
    return list(plain(given)) if isinstance(plain(given), list | tuple | range) else []


def _under(group: str, varied: dict[str, Any]) -> dict[str, Any]:
    return {key.partition(".")[2]: value for key, value in varied.items() if key.startswith(f"{group}.")}


def _text(value: Any) -> str:
    if isinstance(value, Model | Traits):
        value = {key: one for key, one in asdict(value).items() if one != getattr(type(value)(), key)}
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key}={_text(one)}' for key, one in value.items())})"
    joint = "+" if all(isinstance(one, str) for one in _as_list(value)) else " "
    return joint.join(map(_text, _as_list(value))) or str(value)


def _check_length(settings: Settings, trials: int) -> None:
    rivals = settings.remembered + (settings.new - 1) / 2
    each = max(1, sum(rivals if kind == "preference" else 1 for kind in settings.feedback))
    if (trials + settings.new - 1) * each > limits.ANSWERS:
        raise LimitError(f"{trials:,} trials could pass the limit of {limits.ANSWERS:,} answers in a study")
