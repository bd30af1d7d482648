"""Plots of a comparison: each metric against the trial, with a band of one standard error."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polar.errors import SettingsError, unknown
from polar.report.style import COLOURS, StyledFigure, plain, save, styled
from polar.simulation import METRICS, Curves, Results

_DASHES = ("-", "--", ":", "-.")
_LEGEND_ROW_INCHES = 0.17


def draw(axes: Axes, curves: Curves, metric: str, label: str, colour: str, dashes: str = "-") -> None:
    mean, error = curves.mean[metric], curves.standard_error[metric]
    trials = np.arange(1, len(mean) + 1)
    axes.plot(
        trials, mean, color=colour, linestyle=dashes, label=plain(label), marker="o" if len(mean) == 1 else ""
    )
    axes.fill_between(trials, mean - error, mean + error, color=colour, alpha=0.15, linewidth=0)
    axes.set(xlabel="Trial", ylabel=METRICS[metric])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def plot(settings: Mapping[str, Curves], metric: str) -> Figure:
    """One metric for every setting, such as `plot(results.curves, "label_error")`."""
    if metric not in METRICS:
        raise SettingsError(unknown("metric", metric, METRICS))
    labels = [fill(name, 90) for name in settings]
    columns = 2 if max(map(len, labels)) < 40 else 1
    rows = -(-sum(label.count("\n") + 1 for label in labels) // columns)
    with styled():
        figure = StyledFigure(figsize=(6, 3.4 + _LEGEND_ROW_INCHES * rows), layout="constrained")
        axes = figure.subplots()
        for i, (label, curves) in enumerate(zip(labels, settings.values(), strict=True)):
            lap, colour = divmod(i, len(COLOURS))
            draw(axes, curves, metric, label, COLOURS[colour], _DASHES[lap % len(_DASHES)])
        runs = min(curves.runs for curves in settings.values())
        axes.set_title(f"Mean ± standard error of {runs} people" if runs > 1 else "One person")
        axes.set_ylim(bottom=min(0, axes.dataLim.y0))
        figure.legend(axes.lines, list(map(plain, labels)), loc="outside lower center", ncols=columns)
    return figure


def save_plots(results: Results) -> list[Path]:
    """Writes a PNG file beside the table for each metric that was measured, and removes stale ones."""
    written = []
    for metric in METRICS:
        path = results.table.with_name(f"{metric}.png")
        measured = {name: one for name, one in results.curves.items() if np.isfinite(one.mean[metric]).any()}
        if measured:
            save(plot(measured, metric), path, dpi=150)
            written.append(path)
        else:
            path.unlink(missing_ok=True)
    return written
