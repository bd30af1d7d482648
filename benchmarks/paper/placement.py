"""Where each strategy puts its trials on Peaks."""

import numpy as np
from joblib import Memory
from matplotlib.figure import Figure

from benchmarks.paper.conditions import THRESHOLDS, Lab
from polar.arrays import Floats
from polar.cli.common import table
from polar.report.style import COLOUR_MAP, RED, StyledFigure, styled
from polar.simulation import simulate
from polar.simulation.landscapes import peaks

STRATEGIES = {
    "cospar": "Thompson sampling",
    "roial": "Information gain",
    "random": "Random",
    "optimize": 'Default "optimize"',
    "map": 'Default "map"',
}


def tried(lab: Lab, strategy: str) -> Floats:
    """Shape (people, trials, 2). Half of the seeds are plenty to fill a picture."""
    options = lab.options("peaks", strategy) | {"feedback": ["preference", "rating"], "probes": 0}
    runs = (simulate("peaks", seed=seed, progress=False, **options) for seed in range(max(2, lab.seeds // 2)))
    return np.array([run.study.space.points([step.action for step in run.steps]) for run in runs])


def figure(lab: Lab) -> Figure:
    utility, lowest = peaks(), THRESHOLDS["peaks"][0]
    grid, side = utility.space.grid(), utility.space["x1"].grid()
    heights = utility(grid).reshape(len(side), -1).T
    rows = [
        ["Strategy", "Mean utility of trials", "Share in the lowest label", "Distance to the nearest trial"]
    ]
    with styled():
        picture = StyledFigure(figsize=(11, 2.7), layout="constrained")
        panels = picture.subplots(1, len(STRATEGIES), sharey=True)
        for axes, (strategy, title) in zip(panels, STRATEGIES.items(), strict=True):
            people = Memory(lab.folder(strategy), verbose=0).cache(tried)(lab, strategy)
            points, counts = np.unique(np.vstack(people), axis=0, return_counts=True)
            shading = axes.contourf(side, side, heights, np.linspace(0, 1, 11), cmap=COLOUR_MAP)
            axes.contour(side, side, heights, [lowest], colors=RED)
            axes.scatter(*points.T, s=5 * counts, c="white", edgecolors="black", linewidths=0.3)
            axes.set(title=title, xlabel="x1", aspect="equal")
            scores = np.array([_scores(utility(one), one, grid, lowest) for one in people])
            errors = scores.std(axis=0, ddof=1) / np.sqrt(len(scores))
            rows.append([title, *map("{:.3f} ± {:.3f}".format, scores.mean(axis=0), errors)])
        panels[0].set_ylabel("x2")
        picture.colorbar(shading, ax=panels, label="Utility", shrink=0.8, pad=0.01)
    print(table(rows, indent=""), end="\n\n")
    return picture


def _scores(values: Floats, points: Floats, grid: Floats, lowest: float) -> list[float]:
    nearest = np.linalg.norm(grid[:, None] - points, axis=2).min(axis=1)
    return [values.mean(), (values < lowest).mean(), nearest.mean()]
