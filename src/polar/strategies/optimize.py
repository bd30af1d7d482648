"""The default strategy: the trial whose answers do most to settle which action is best.

Contenders are actions that may be the optimum. A trial is worth the variance that its answers are expected
to remove from the contenders' leads over the present best action, plus a little for being pleasant.
"""

import numpy as np
from scipy.special import ndtr

from polar.arrays import Floats, distinct
from polar.gp.hyper import Noise
from polar.gp.likelihood import noise_variance
from polar.gp.process import View
from polar.model import Posterior
from polar.model.posterior import RISK
from polar.model.search import Star, scatter
from polar.strategies.best import recommend
from polar.strategies.turn import Turn

A = dict(w=0.06, refine=1, soft=0.0, local=0.0, nth=48, roi=1, inf=1.0, rel=0.0)
_RIVALS = 3  # the latest ones


def pick(turn: Turn) -> Floats:
    posterior, rng = turn.posterior, turn.rng
    if not len(posterior.points) and not len(turn.earlier):  # nothing to compare with: begin with a likely action
        points = _tolerable(turn, turn.sample, or_else=True)
        return points[posterior.mean(points).argmax()]
    pool = _pool(turn)
    worth = Worth(turn, posterior.at(pool))
    points = _tolerable(turn, pool, or_else=True)
    values = worth(points)
    for _ in range(A["refine"]):
        nearby = _tolerable(turn, scatter(turn.region, points[np.argsort(-values)[:4]], 120, rng))
        points, values = np.vstack([points, nearby]), np.append(values, worth(nearby))
    return points[values.argmax()]


def _pool(turn: Turn) -> Floats:
    """The best action, then actions that may beat it: near it, among those tried, and anywhere."""
    posterior, space, rng = turn.posterior, turn.posterior.space, turn.rng
    region, best = posterior.region, recommend(posterior)
    peaks = Star(region, best).maximisers(posterior, A["nth"], rng)
    halfway = (space.positions(peaks[:32]) + space.positions(best[None])) / 2
    snapped = region.pull(space.snap(np.vstack([halfway, space.positions(posterior.points[-40:])])))
    pool = np.vstack([peaks, snapped, scatter(region, best, 80, rng), turn.sample[:120]])
    return distinct(np.vstack([best, pool[posterior.failure_chance(pool) <= 0.5]]))


def _tolerable(turn: Turn, points: Floats, *, or_else: bool = False) -> Floats:
    """Until some action has been rated acceptable, the region of interest would only stop the search."""
    posterior = turn.posterior
    points = turn.region.pull(points)
    if or_else:
        points = points if len(points) else turn.sample
    if posterior.found_acceptable and A["roi"]:
        return posterior.acceptable_among(points) if or_else else points[posterior.acceptable(points)]
    risk = posterior.failure_chance(points)
    return points[risk <= (max(RISK[0], risk.min()) if or_else else RISK[0])]


class Worth:
    def __init__(self, turn: Turn, pool: View) -> None:
        """The first of the `pool` is the best action."""
        self._posterior, self._rated = turn.posterior, turn.rated
        lead, variance = pool.versus(pool[:1])
        std = np.sqrt(variance)
        improvement = lead * ndtr(lead / std) + std * _density(lead / std)
        order = np.append(0, 1 + np.argsort(-improvement[1:])[:100])
        contenders = pool[order]
        draws = contenders.draws(300, turn.rng)
        if A["soft"]:
            e = np.exp((draws - draws.max(1, keepdims=True)) / (A["soft"] * std[order].mean()))
            wins = (e / e.sum(1, keepdims=True)).sum(0)
        else:
            wins = np.bincount(draws.argmax(1), minlength=len(order)).astype(float)
        self._centred = A["local"]
        if not self._centred:
            wins[0] = 0
        kept = np.flatnonzero((wins > 0.3) | (np.arange(len(wins)) == 0))
        self._contenders, self._shares = contenders[kept], wins[kept] / max(wins.sum(), 1)
        self._scale = (self._shares @ variance[order][kept]) ** 0.5
        # With no comparison or rating due, plan for a comparison with the best action.
        self._rivals = turn.posterior.at(turn.rivals[-_RIVALS:]) if len(turn.rivals) or turn.rated else pool[:1]
        self._with_rivals = self._contenders.covariance(self._rivals)

    def __call__(self, points: Floats) -> Floats:
        posterior, view = self._posterior, self._posterior.at(points)
        covariance, removed = self._contenders.covariance(view), np.zeros(len(points))
        for rival in range(len(self._rivals.mean)):
            information = _information(posterior, Noise.PREFERENCE, np.zeros(1), *view.versus(self._rivals[rival : rival + 1]))
            removed += information * self._spread(covariance - self._with_rivals[:, [rival]])
        if self._rated:
            information = _information(posterior, Noise.LABEL, posterior.thresholds, view.mean, view.variance)
            removed += information * self._spread(covariance)
        comfort = A["w"] * (self._scale if A["rel"] else 1)
        return (np.sqrt(removed) + comfort * (view.mean - self._contenders.mean[0])) - posterior.failure_chance(points) * np.sqrt(removed)

    def _spread(self, covariance: Floats) -> Floats:
        return self._shares @ (covariance - (self._shares @ covariance if self._centred else covariance[0])) ** 2


def _information(posterior: Posterior, kind: Noise, cuts: Floats, mean: Floats, variance: Floats) -> Floats:
    """An answer that places z among the cuts removes cov(y, z)² times this from any y's variance, on average."""
    sites = posterior.fit.sites
    std = np.sqrt(variance + A["inf"] * noise_variance(sites.link, posterior.noises[kind]))
    z = (np.concatenate([[-1e50], cuts, [1e50]])[:, None] - mean) / std
    chances = np.diff(ndtr(z), axis=0) + max(sites.lapse, 0.01) / (len(cuts) + 1)
    return (np.diff(_density(z), axis=0) ** 2 / chances).sum(0) / std**2


def _density(z: Floats) -> Floats:
    return np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)
