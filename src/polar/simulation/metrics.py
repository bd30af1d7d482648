"""How far a study's beliefs are from a synthetic person's truth."""

import math

import numpy as np

from polar.model import Posterior
from polar.simulation.person import Person
from polar.space.region import Region

PROBES = 300
_PAIRS = 5_000

METRICS = {
    "optimal_action_error": "Optimal action error",
    "instantaneous_regret": "Regret of the tried action",
    "cumulative_regret": "Cumulative regret",
    "label_error": "Mean absolute label error",
    "misordered_pairs": "Share of pairs misordered",
    "failures": "Failed trials so far",
    "step_seconds": "CPU seconds per trial",
}


class Probes:
    """Fixed actions on which a whole landscape is scored: the grid if it is small, or else a sample of it."""

    def __init__(self, person: Person, count: int, seed: int) -> None:
        region, rng = Region.whole(person.space), np.random.default_rng([seed, 14])
        listed = region.listed(count)
        self._points = region.sample(rng, count) if listed is None else listed
        truth, size = person.utility(self._points), len(self._points)
        self._ranks = {label: rank for rank, label in enumerate(person.labels)}
        self._true_ranks = np.searchsorted(person.thresholds, truth)
        few = math.comb(size, 2) <= _PAIRS
        first, second = np.triu_indices(size, 1) if few else rng.integers(size, size=(2, _PAIRS))
        differ = truth[first] != truth[second]
        self._first, self._second = first[differ], second[differ]
        self._true_order = np.sign(truth[self._first] - truth[self._second])

    def score(self, posterior: Posterior) -> tuple[float, float]:
        """The label error and the share of pairs misordered, in which a pair held equal counts half."""
        if not len(self._points):
            return math.nan, math.nan
        prediction = posterior.predict(self._points)
        labels, mean = prediction.labels, prediction.mean
        wrong = np.abs(np.sign(mean[self._first] - mean[self._second]) - self._true_order) / 2
        off = np.abs([self._ranks[label] for label in labels] - self._true_ranks) if labels else None
        return math.nan if off is None else float(off.mean()), float(wrong.mean()) if len(wrong) else math.nan
