"""Utility over each pair of parameters."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from polar.arrays import Floats, Mask, distinct
from polar.report import slices
from polar.report.findings import Findings
from polar.report.plots import common
from polar.report.plots.common import Limits, Names, plot
from polar.report.plots.effects import effects
from polar.report.scales import shorten
from polar.report.sheet import MARKS, Sheet
from polar.report.slices import Slice, View
from polar.report.style import COLOUR_MAP, GREY, PALE, TICK_POINTS, plain
from polar.space import Parameter
from polar.space.parameters import Ordered

MOST_PARAMETERS = 6  # by default; more would make the panels too small to read
_BAR_INCHES = 2.2
_VEIL, _HATCH = "#FFFFFF60", "#333333"  # together they show on dark and on bright colours


@plot
def landscape(
    found: Findings,
    *,
    parameters: Names = None,
    view: View = "best",
    limits: Limits | None = None,
    note: str | None = None,
) -> Figure:
    """Every pair of parameters, through the best action or averaged over the others."""
    columns, total = shown_columns(found, parameters), len(found.space)
    if len(columns) == 1:
        return effects(found, parameters=found.space.names[columns[0]], view=view, limits=limits, note=note)
    surfaces = surfaces_of(found, columns, view)
    levels = MaxNLocator(16, steps=[1, 2, 2.5, 5, 10]).tick_values(
        *limits or common.extent([one.mean for one in surfaces.values()])
    )
    scales, side = {column: common.scale_of(found, column) for column in columns}, len(columns) - 1
    cells = [
        (scales[x], scales[y]) if (x, y) in surfaces else None for y in columns[1:] for x in columns[:-1]
    ]
    notes = [note or common.caveat(found)]
    if not parameters and len(columns) < total:
        notes.append(f"The {len(columns)} most important of {total} parameters.")
    inches = {1: 3.2, 2: 2.5, 3: 1.9, 4: 1.45}.get(side, 1.2)
    sheet = Sheet(cells, side, (inches, inches), " ".join(notes).strip(), spare=2.2 if side == 1 else 0)
    marked = {"suggestion": found.suggested, "trial": found.tried, "failure": found.failed}
    crowd = max(len(distinct(np.vstack([*marked.values()])[:, pair])) for pair in surfaces)
    shrunk = np.clip(inches * np.sqrt(24 / max(crowd, 1)), 0.6, 1)  # so that the colours still show
    for axes, ((x, y), surface) in zip(sheet.panels, surfaces.items(), strict=True):
        colours = _paint(sheet, axes, [found.space.parameters[i] for i in (x, y)], surface, np.array(levels))
        for what, points in marked.items():
            size = MARKS[what]["markersize"] * shrunk
            sheet.mark(
                axes, what, *distinct(points[:, [x, y]]).T, markersize=size, markeredgewidth=0.6 * shrunk**2
            )
        if found.best is not None:
            sheet.mark(axes, "best action", *found.best[[x, y], None], clip_on=False)
    bar = sheet.box(sheet.width - 1.4, sheet.top + 0.05, 0.14, _BAR_INCHES)
    sheet.figure.colorbar(colours, cax=bar, ticklocation="left", label=common.UTILITY[view])
    if view == "best" and found.rated:
        _name_labels(found, bar)
    return sheet.finish()


def shown_columns(found: Findings, parameters: Names) -> list[int]:
    columns = common.columns_of(found, parameters)
    if parameters or len(columns) <= MOST_PARAMETERS:
        return columns
    return sorted(np.argsort(-found.importance.share)[:MOST_PARAMETERS].tolist())


def surfaces_of(found: Findings, columns: Sequence[int], view: View) -> dict[tuple[int, int], Slice]:
    """In the order of the panels."""
    others = slices.background(found.posterior, found.anchor, view)
    count = (81 if len(columns) <= 3 else 33) if view == "best" else (33 if len(columns) <= 3 else 15)
    numbers = {column: slices.along(found.space.parameters[column], count) for column in columns}
    return {
        (x, y): slices.cut(found.posterior, others, [x, y], [numbers[x], numbers[y]])
        for row, y in enumerate(columns)
        for x in columns[:row]
    }


def _paint(sheet: Sheet, axes: Axes, pair: Sequence[Parameter], surface: Slice, levels: Floats) -> ContourSet:
    (x, across), (y, up) = map(_spread, pair, surface.axes)
    cells = np.ix_(across, up)
    heights = surface.mean[cells].T.clip(levels[0], levels[-1])
    colours = axes.contourf(x, y, heights, levels, cmap=COLOUR_MAP)
    if surface.avoided.any():
        avoided = _rounded(surface.avoided[cells].T)
        region = axes.contourf(x, y, avoided, [0.5, 1.5], colors=[_VEIL], hatches=["////"])
        region.set(edgecolor=_HATCH, linewidth=0.6)
        sheet.key[common.AVOIDED] = Patch(facecolor=_VEIL, edgecolor=_HATCH, hatch="////", linewidth=0.6)
    if surface.forbidden.any():
        axes.contourf(x, y, _rounded(surface.forbidden[cells].T), [0.5, 1.5], colors=[PALE])
        sheet.key[common.FORBIDDEN] = Patch(facecolor=PALE)
    return colours


def _rounded(mask: Mask) -> Floats:
    """Blurred just enough to take the staircase off its outline. Every cell stays on its side of 0.5."""
    padded = np.pad(mask * 1.0, 1, mode="edge")
    nearby = sliding_window_view(padded, (3, 3)).mean(axis=(2, 3))
    return np.where(mask, np.maximum(nearby, 0.51), np.minimum(nearby, 0.49))


def _spread(parameter: Parameter, numbers: Floats) -> tuple[Floats, list[int]]:
    """Where to draw, and which number each place shows. Each option of a Choice fills a flat strip."""
    places = np.arange(len(numbers))
    if isinstance(parameter, Ordered):
        return numbers, places.tolist()
    return np.add.outer(numbers, [-0.4999, 0.4999]).ravel(), places.repeat(2).tolist()


def _name_labels(found: Findings, bar: Axes) -> None:
    """Writes beside the colour bar which label each stretch of it stands for."""
    low, high = bar.get_ylim()
    thresholds = np.asarray(found.posterior.thresholds) - found.posterior.mean(found.anchor[None])
    edges = [low, *thresholds[np.isfinite(thresholds)].clip(low, high), high]
    beside = bar.get_yaxis_transform()
    for label, (bottom, top) in zip(found.settings.labels or (), pairwise(edges), strict=True):
        if low < top < high:
            bar.plot(
                [1, 1.8], [top, top], color=GREY, linewidth=0.8, transform=beside, clip_on=False, scalex=False
            )
        if (top - bottom) / (high - low) * _BAR_INCHES > 0.11:
            text = plain(shorten(f"rated {label}", 18))
            bar.text(1.4, (bottom + top) / 2, text, transform=beside, va="center", fontsize=TICK_POINTS)
