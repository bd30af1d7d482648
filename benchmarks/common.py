"""What the benchmarks of the strategies share."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import polar
from benchmarks.landscapes import Shape
from polar.arrays import Floats
from polar.simulation import Person, Utility, rehearse

LABELS = ["very bad", "bad", "ok", "good", "very good"]


def on_grid(sizes: list[int], shape: Shape) -> Utility:
    """A function of positions, already scaled from 0 to 1, as a utility over whole numbers."""
    space = polar.Space([polar.Integer(f"x{i}", 0, size - 1) for i, size in enumerate(sizes)])
    return Utility(space, lambda points: shape(space.positions(points)))


def regret(study: polar.Study, utility: Utility) -> float:
    return 1 - float(utility(study.space.points([study.best()]))[0])


def regrets(study: polar.Study, person: Person, trials: int) -> Floats:
    """Rows: the regret of the best action after each trial, and of the action tried."""
    rows = []
    for question, _, _ in rehearse(study, person, trials):
        tried = 1 - person.utility(study.space.points(question.actions))
        rows += [(regret(study, person.utility), value) for value in tried]
    return np.array(rows[:trials]).T


def each(function: Callable[..., Any], jobs: Iterable[tuple[Any, ...]]) -> list[Any]:
    """On every core, or on as many as JOBS says."""
    return Parallel(int(os.environ.get("JOBS", -1)))(delayed(function)(*job) for job in jobs)


def mean_and_error(values: Any) -> str:
    return f"{np.mean(values):.3f} ± {np.std(values, ddof=1) / np.sqrt(np.size(values)):.3f}"
