"""Utility along each parameter, under the posterior and under the prior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polar.arrays import Floats
from polar.report import slices, tables
from polar.report.findings import Findings
from polar.report.plots import common
from polar.report.plots.common import Limits, Names, plot
from polar.report.scales import Scale
from polar.report.sheet import Sheet
from polar.report.slices import Slice, View
from polar.report.style import BLUE, GREY, PALE
from polar.space import Parameter
from polar.space.parameters import Ordered

_PRIOR_DRAWS = 5
_RUG_ROW = 0.075  # as a share of the utility's range


@plot
def effects(
    found: Findings,
    *,
    parameters: Names = None,
    view: View = "best",
    limits: Limits | None = None,
    note: str | None = None,
) -> Figure:
    """Each parameter's effect with a 95% band, through the best action or averaged over the others."""
    columns = common.columns_of(found, parameters)
    curves = curves_of(found, columns, view)
    low, high = limits or band_extent(curves)
    rugs = {"failure": found.failed, "suggestion": found.suggested, "trial": found.tried}
    rugs = {
        what: points for what, points in rugs.items() if len(points) or limits
    }  # fixed, so that frames agree
    row = _RUG_ROW * (high - low)
    utility = Scale.linear(common.UTILITY[view], low, high).widened(row * (len(rugs) + 0.3), row / 2)
    sheet = Sheet.flowing(
        [(common.scale_of(found, i), utility) for i in columns], note or common.caveat(found)
    )
    for axes, column, (line, std) in zip(sheet.panels, columns, curves, strict=True):
        parameter, numbers = found.space.parameters[column], line.axes[0]
        axes.axhline(0, color=PALE, linewidth=0.8, zorder=0)
        sheet.key.setdefault("mean and 95% interval", curve(axes, parameter, numbers, line.mean, std, BLUE))
        if isinstance(parameter, Ordered) and parameter.size <= slices.FEW_VALUES:
            grid = parameter.grid()
            heights = np.interp(parameter.positions(grid), parameter.positions(numbers), line.mean)
            sheet.mark(axes, "value on the grid", grid, heights)
        if found.best is not None:
            best = found.best[column]
            sheet.mark(axes, "best action", [best], [np.interp(best, numbers, line.mean)], clip_on=False)
        for level, (what, points) in enumerate(rugs.items()):
            values = np.unique(points[:, column])
            sheet.mark(axes, what, values, np.full(len(values), low - row * (level + 1.2)))
        _shade(sheet, axes, parameter, line)
    return sheet.finish()


@plot
def prior(found: Findings, *, parameters: Names = None) -> Figure:
    """Draws from the prior along each parameter, to judge whether its lengthscale is believable."""
    columns, rng = common.columns_of(found, parameters), np.random.default_rng(0)
    lines = [slices.along(found.space.parameters[i], 61) for i in columns]
    draws = [
        found.posterior.prior_draws(slices.points_of(found.anchor[None], [i], [line]), _PRIOR_DRAWS, rng)
        for i, line in zip(columns, lines, strict=True)
    ]
    draws = [some - some.mean(axis=1, keepdims=True) for some in draws]
    low, high = common.extent(draws)
    utility = Scale.linear("utility relative to the draw's average", low, high).widened(
        0, (high - low) * 0.12
    )
    sheet = Sheet.flowing([(Scale.of(found.space.parameters[i]), utility) for i in columns])
    lengthscales = tables.lengthscales(found, units=False)
    for axes, column, line, some in zip(sheet.panels, columns, lines, draws, strict=True):
        ordered = isinstance(found.space.parameters[column], Ordered)
        axes.plot(line, some.T, "-" if ordered else "o:", markersize=4, linewidth=1)
        common.caption(axes, f"lengthscale {lengthscales[column]}")
    return sheet.finish()


def curves_of(found: Findings, columns: Sequence[int], view: View) -> list[tuple[Slice, Floats]]:
    others = slices.background(found.posterior, found.anchor, view)
    return [slices.effect(found.posterior, others, column) for column in columns]


def band_extent(curves: Sequence[tuple[Slice, Floats]]) -> Limits:
    return common.extent([line.mean + side * common.Z95 * std for line, std in curves for side in (-1, 1)])


def curve(
    axes: Axes,
    parameter: Parameter,
    numbers: Floats,
    mean: Floats,
    std: Floats,
    colour: str,
    dashes: Any = "-",
) -> Any:
    """Draws a line in its band, or error bars for a Choice, and returns what stands for it in a key."""
    reach = common.Z95 * std
    if not isinstance(parameter, Ordered):
        return axes.errorbar(
            numbers, mean, reach, fmt="o", markersize=4, color=colour, capsize=2.5, linewidth=1.2
        )
    band = axes.fill_between(numbers, mean - reach, mean + reach, color=colour, alpha=0.17, linewidth=0)
    return band, *axes.plot(numbers, mean, color=colour, linestyle=dashes)


def _shade(sheet: Sheet, axes: Axes, parameter: Parameter, line: Slice) -> None:
    numbers, pad = line.axes[0], 0 if isinstance(parameter, Ordered) else 0.5
    edges = [numbers[0] - pad, *(numbers[1:] + numbers[:-1]) / 2, numbers[-1] + pad]
    looks: dict[str, tuple[Any, dict[str, Any]]] = {
        common.AVOIDED: (
            line.avoided,
            {"facecolor": "none", "edgecolor": GREY, "hatch": "////"},
        ),
        common.FORBIDDEN: (line.forbidden, {"facecolor": PALE}),
    }
    for what, (mask, look) in looks.items():
        if mask.any():
            where = axes.get_xaxis_transform()
            sheet.key[what] = axes.stairs(
                mask * 1.0, edges, fill=True, linewidth=0, zorder=0, transform=where, **look
            )
