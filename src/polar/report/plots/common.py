"""What the plots share."""

from collections.abc import Callable, Sequence
from functools import wraps
from numbers import Real
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
from matplotlib.axes import Axes

from polar.arrays import Floats, one_thread
from polar.errors import SettingsError, unknown
from polar.report.findings import Findings
from polar.report.scales import Scale
from polar.report.style import TICK_POINTS, plain, styled
from polar.study import Study

Options = ParamSpec("Options")
Drawn = TypeVar("Drawn")
Names = Sequence[str] | str | None
Limits = tuple[float, float]

UTILITY = {"best": "utility relative to the best action", "average": "utility relative to the average"}
AVOIDED, FORBIDDEN = "avoided", "breaks a constraint"
Z95 = 1.96


def plot(
    draw: Callable[Concatenate[Findings, Options], Drawn],
) -> Callable[Concatenate[Study | Findings, Options], Drawn]:
    """Lets a function that draws findings be called with a study."""

    @wraps(draw)
    def drawing(study: Study | Findings, /, *arguments: Options.args, **options: Options.kwargs) -> Drawn:
        found = Findings.of(study)
        _check_limits(options.get("limits"))
        with styled(), one_thread():
            return draw(found, *arguments, **options)

    return drawing


def _check_limits(limits: object) -> None:
    match limits:
        case None:
            return
        case [Real() as low, Real() as high] if -np.inf < float(low) < float(high) < np.inf:
            return
    raise SettingsError(f"limits should be two numbers, the lower first (got {limits!r:.60})")


def columns_of(found: Findings, parameters: Names) -> list[int]:
    """Where the named parameters stand in a point; by default, all of them."""
    known = found.space.names
    names = [parameters] if isinstance(parameters, str) else list(parameters or known)
    for name in names:
        if name not in known:
            raise SettingsError(unknown("parameter", name, known))
    return [known.index(name) for name in dict.fromkeys(names)]


def scale_of(found: Findings, column: int) -> Scale:
    seen = np.concatenate([found.tried[:, column], found.suggested[:, column]])
    return Scale.of(found.space.parameters[column], np.unique(seen).tolist())


def extent(values: Sequence[Floats]) -> Limits:
    """The lowest and highest of some differences of utility, kept apart even if all are zero."""
    low, high = min(float(one.min()) for one in values), max(float(one.max()) for one in values)
    return (low, high) if high - low > 1e-9 else (-1.0, 1.0)


def caveat(found: Findings) -> str:
    if not found.records:
        return "No answers yet: this shows the prior only."
    return (
        "No action is left to recommend, so the middle stands in for the best." if found.best is None else ""
    )


def caption(axes: Axes, text: str) -> None:
    """A few words inside the top of a panel."""
    axes.text(0.03, 0.99, plain(text), transform=axes.transAxes, va="top", fontsize=TICK_POINTS)
