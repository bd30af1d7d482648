"""Fills a question, one action after another, with the study's strategy."""

from collections.abc import Callable

import numpy as np

from polar.arrays import Floats
from polar.model import Posterior
from polar.space import Region
from polar.strategies import cospar, linecospar, optimize, roial, uniform
from polar.strategies.turn import Turn

_STRATEGIES: dict[str, Callable[[Turn], Floats]] = {
    "optimize": optimize.pick,
    "map": roial.pick,
    "cospar": cospar.pick,
    "linecospar": linecospar.pick,
    "roial": roial.pick,
    "random": uniform.pick,
}
_LOOK_AHEAD = ("optimize", "map", "roial")  # these count on the answers to the question's earlier actions


def propose(
    posterior: Posterior, region: Region, remembered: Floats, chosen: Floats, rng: np.random.Generator
) -> Floats:
    """The question's points, starting with those `chosen`. Fewer than `new` if the region runs out."""
    settings, line_seed, counted = posterior.settings, linecospar.line_seed(rng), 0
    while len(chosen) < settings.new:
        while settings.strategy in _LOOK_AHEAD and counted < len(chosen):
            posterior = posterior.expecting(chosen[counted], np.vstack([remembered, chosen[:counted]]))
            counted += 1
        left = region.after(chosen)
        sample = left.sample(rng, 200)
        if not len(sample):
            break
        turn = Turn(posterior, left, sample, np.vstack([remembered, chosen]), rng, line_seed)
        chosen = np.vstack([chosen, _STRATEGIES[settings.strategy](turn)])
    return chosen
