"""What a trial is worth to the search for the optimum.

*Contenders* are the actions that win joint draws of the utility. A trial is worth the root of the variance
that its answers are expected to remove from the differences between contenders, plus a little for being
pleasant, less a price for the chance that it fails.
"""

import numpy as np
from scipy.special import ndtr

from polar.arrays import Floats
from polar.gp.hyper import Noise
from polar.gp.likelihood import noise_variance
from polar.gp.process import View
from polar.model import Posterior
from polar.strategies.turn import Turn

COMFORT = 0.17  # the weight of the trial's own utility, before it is divided by the root of the dimension
FAILURE_PRICE = 0.6  # in deviations of the signal
_RIVALS = 3  # the latest ones


class Worth:
    def __init__(self, turn: Turn, pool: View) -> None:
        """The first of the `pool` is the best action."""
        self._posterior, self._rated = turn.posterior, turn.rated
        lead, variance = pool.versus(pool[:1])
        std = np.sqrt(variance)
        improvement = lead * ndtr(lead / std) + std * _density(lead / std)
        hopefuls = pool[np.append(0, 1 + np.argsort(-improvement[1:])[:100])]
        wins = np.bincount(hopefuls.draws(300, turn.rng).argmax(1), minlength=len(hopefuls.mean))
        wins[:5] += 1  # when one action wins every draw, test it against those that come closest
        winners = np.flatnonzero(wins)
        self._contenders, self._shares = hopefuls[winners], wins[winners] / wins.sum()
        # With no comparison or rating due, plan for a comparison with the best action.
        rivals = turn.posterior.at(turn.rivals[-_RIVALS:]) if len(turn.rivals) or turn.rated else pool[:1]
        self._rivals = [rivals[i : i + 1] for i in range(len(rivals.mean))]
        self._with_rivals = self._contenders.covariance(rivals).T

    def __call__(self, points: Floats) -> Floats:
        posterior, view = self._posterior, self._posterior.at(points)
        covariance, removed = self._contenders.covariance(view), np.zeros(len(points))
        for rival, with_rival in zip(self._rivals, self._with_rivals, strict=True):
            gain = information(posterior, Noise.PREFERENCE, np.zeros(1), *view.versus(rival))
            removed += gain * self._spread(covariance - with_rival[:, None])
        if self._rated:
            gain = information(posterior, Noise.LABEL, posterior.thresholds, view.mean, view.variance)
            removed += gain * self._spread(covariance)
        risk, price = posterior.failure_chance(points), FAILURE_PRICE * view.process.prior.amplitude
        return (
            (1 - risk) * np.sqrt(removed) + COMFORT / len(posterior.space) ** 0.5 * view.mean - risk * price
        )

    def _spread(self, covariance: Floats) -> Floats:
        return self._shares @ (covariance - self._shares @ covariance) ** 2


def information(posterior: Posterior, kind: Noise, cuts: Floats, mean: Floats, variance: Floats) -> Floats:
    """On average, an answer that places z among the cuts takes cov(y, z)² times this off any y's variance."""
    sites = posterior.fit.sites
    std = np.sqrt(variance + noise_variance(sites.link, posterior.noises[kind]))
    z = (np.concatenate([[-1e50], cuts, [1e50]])[:, None] - mean) / std
    chances = np.diff(ndtr(z), axis=0) + max(sites.lapse, 0.01) / (len(cuts) + 1)
    return (np.diff(_density(z), axis=0) ** 2 / chances).sum(0) / std**2


def _density(z: Floats) -> Floats:
    return np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)
