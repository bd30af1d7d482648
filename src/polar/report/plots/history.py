"""What was tried and said, trial by trial."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from polar.arrays import Floats, Ints
from polar.feedback import Rating
from polar.report.findings import Findings
from polar.report.plots import common
from polar.report.plots.common import Names, plot
from polar.report.plots.timeline import Timeline
from polar.report.scales import Scale
from polar.report.sheet import Sheet
from polar.report.slices import FEW_VALUES
from polar.report.style import BLUE, GREY, RED
from polar.space import Parameter
from polar.space.parameters import Ordered

_BINS, _WINDOW = 12, 9


@plot
def progress(found: Findings, *, parameters: Names = None) -> Figure:
    """Each trial's values, and the best action as it stood at each checkpoint."""
    columns, time = common.columns_of(found, parameters), Timeline(found)
    cells = [(time.scale, common.scale_of(found, column)) for column in columns]
    across = 1 if len(columns) <= 3 else 2 if len(columns) <= 8 else 3
    size = {1: (5.2, 1.5), 2: (2.75, 1.3), 3: (1.75, 1.2)}[across]
    sheet = Sheet(cells, across, size, "" if found.trials else "No trials yet.")
    numbers = np.array([time.of_trial(one) for one in found.trials])
    failed = np.array([one.failed for one in found.trials], bool)
    bests = {
        time.of_checkpoint(then): then.best
        for then in [*found.checkpoints, found]
        if then.records and then.best is not None
    }
    for axes, column in zip(sheet.panels, columns, strict=True):
        values = found.tried[:, column]
        sheet.mark(axes, "trial", numbers[~failed], values[~failed], markeredgecolor=GREY)
        sheet.mark(axes, "failure", numbers[failed], values[failed])
        if bests:
            path = [best[column] for best in bests.values()]
            (sheet.key["best action at each refit"],) = axes.plot(
                list(bests), path, drawstyle="steps-post", color=BLUE, marker="o", markersize=2.5
            )
    return sheet.finish()


@plot
def ratings(found: Findings) -> Figure:
    """The label that each trial was given, with their running mean."""
    labels, time = found.settings.labels or (), Timeline(found)
    rated = sorted(
        (time.of_record(record), labels.index(record.answer.label))
        for record in found.records
        if isinstance(record.answer, Rating)
    )
    failures = [time.of_trial(trial) for trial in found.trials if trial.failed]
    rows = [*(["(failed)"] if failures else []), *labels]
    note = "" if rated else "No ratings yet." if labels else "This study has no labels."
    scale = Scale.of_names("rating", rows or [""])
    sheet = Sheet([(time.scale, scale)], 1, (5.2, max(1.5, 0.2 * len(rows))), note)
    (axes,) = sheet.panels
    numbers, levels = np.array(rated).reshape(-1, 2).T
    levels = levels + bool(failures)
    sheet.mark(axes, "trial", numbers, levels, markersize=4.2)
    sheet.mark(axes, "failure", failures, np.zeros(len(failures)))
    if len(rated) > _WINDOW:
        smooth = [np.convolve(series, np.full(_WINDOW, 1 / _WINDOW), "valid") for series in (numbers, levels)]
        (sheet.key[f"running mean of {_WINDOW} ratings"],) = axes.plot(*smooth, color=BLUE, zorder=1)
    return sheet.finish()


@plot
def coverage(found: Findings, *, parameters: Names = None) -> Figure:
    """How often each value was tried."""
    columns = common.columns_of(found, parameters)
    failed = np.array([trial.failed for trial in found.trials], bool)
    bars = [_bars(found.space.parameters[column], found.tried[:, column]) for column in columns]
    tallest = max(max(Counter(places.tolist()).values(), default=1) for *_, places in bars)
    count = Scale.linear("trials", 0, tallest, whole=True).widened(-0.05 * tallest, 0)
    cells = [
        (common.scale_of(found, column).holding(left.min(), right.max()), count)
        for column, (left, right, _) in zip(columns, bars, strict=True)
    ]
    sheet = Sheet.flowing(cells, "" if found.trials else "No trials yet.", height=1.1)
    for axes, (left, right, places) in zip(sheet.panels, bars, strict=True):
        edges = np.column_stack([left, right]).ravel()
        for what, some, colour in (("trials", places, BLUE), ("of which failed", places[failed], RED)):
            if len(some):
                heights = np.bincount(2 * some, minlength=len(edges) - 1)  # every other step is a gap
                patch = axes.stairs(heights, edges, fill=True, color=colour, linewidth=0)
                sheet.key |= {what: patch} if failed.any() else {}
    return sheet.finish()


def _bars(parameter: Parameter, numbers: Floats) -> tuple[Floats, Floats, Ints]:
    """The bars' left and right edges, and the nearest bar to each number."""
    if not isinstance(parameter, Ordered):
        return parameter.grid() - 0.35, parameter.grid() + 0.35, numbers.astype(int)
    positions = parameter.positions(numbers)
    if parameter.size <= FEW_VALUES:
        beyond = positions[(positions < 0) | (positions > 1)]  # tried before the bounds were narrowed
        centres = np.union1d(parameter.positions(parameter.grid()), beyond)
    else:
        bins = np.floor(np.where(positions == 1, _BINS - 1, positions * _BINS))
        centres = (np.union1d(np.arange(_BINS), bins) + 0.5) / _BINS
    half = np.clip(0.42 * np.diff(centres).min(), 0.008, 0.08)
    places = np.abs(positions[:, None] - centres).argmin(axis=1)
    return parameter.numbers(centres - half), parameter.numbers(centres + half), places
