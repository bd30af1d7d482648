"""How much each parameter matters: its share of Sobol's total effects, by Jansen's estimator."""

from dataclasses import dataclass

import numpy as np

from polar.arrays import Floats
from polar.model import Posterior
from polar.report.slices import spread_evenly

_POINTS, _DRAWS = 1000, 200  # a joint draw costs the cube of its points
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Importance:
    """One number for each parameter: the median over posterior draws, and a 90% interval."""

    share: Floats
    low: Floats
    high: Floats


def importance(posterior: Posterior) -> Importance:
    space, size = posterior.space, len(posterior.space)
    count = max(_POINTS // (size + 1), 16)
    uniform = spread_evenly(count, size)
    # With the golden ratio, every parameter's (before, after) pairs cover their square evenly and alike.
    before, after = space.draw(uniform), space.draw((uniform * count * _GOLDEN) % 1)
    moved = [np.where(np.arange(size) == i, after, before) for i in range(size)]
    points, places = np.unique(np.vstack([before, *moved]), axis=0, return_inverse=True)
    draws = posterior.draws(points, _DRAWS, np.random.default_rng(0))[:, places.reshape(size + 1, count)]
    effects = ((draws[:, 1:] - draws[:, :1]) ** 2).mean(axis=2)
    totals = effects.sum(axis=1, keepdims=True)
    shares = np.divide(effects, totals, out=np.zeros_like(effects), where=totals > 0)
    return Importance(*np.quantile(shares, [0.5, 0.05, 0.95], axis=0))
