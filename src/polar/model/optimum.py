"""Where the true optimum may lie, from joint draws of the utility."""

from dataclasses import dataclass

import numpy as np

from polar.arrays import Floats, distinct
from polar.model.posterior import RISK, Posterior
from polar.model.search import Star, scatter
from polar.space import Choice, Value

_DRAWS = 400


@dataclass(frozen=True)
class Optimum:
    chance: float  # that the best action is within the margin of it
    ranges: dict[str, list[Value]]
    agreed: Floats  # for each parameter, the chance that it has the best action's value


def _rivals(posterior: Posterior, best: Floats, rng: np.random.Generator) -> Floats:
    """The actions that could beat the best one, and some poor and ordinary ones to measure the range by."""
    region = posterior.region
    if (listed := region.listed(600)) is not None:
        return listed
    anywhere, star = region.sample(rng, 2000), Star(region, best)
    near = [star.points, star.maximisers(posterior, 200, rng), scatter(region, best, 800, rng)]
    many = distinct(np.vstack([*near, anywhere]))
    lead, variance = posterior.at(many).versus(posterior.at(best[None]))
    hopeful = np.argsort(-(lead + 2.5 * np.sqrt(variance)))[:400]
    return np.vstack([many[hopeful], many[np.argsort(lead)[:20]], anywhere[:100]])


def locate(posterior: Posterior, best: Floats) -> Optimum:
    space, rng = posterior.space, np.random.default_rng(0)
    pool = _rivals(posterior, best, rng)
    pool = distinct(np.vstack([best, pool[posterior.failure_chance(pool) <= RISK]]))
    mean, draws = posterior.mean(pool), posterior.draws(pool, _DRAWS, rng)
    # One set of hyperparameters makes the posterior too sure, most of all while trials are few.
    doubt = 1 + 0.7 * len(space) / max(len(posterior.tried), len(space))
    span, doubtful = np.ptp(draws, axis=1), mean + doubt * (draws - mean)
    chance = float((doubtful.max(1) - doubtful[:, 0] <= posterior.settings.margin * span).mean())
    optima = pool[doubtful.argmax(1)]
    ranges: dict[str, list[Value]] = {}
    for parameter, own, numbers in zip(space, best, optima.T, strict=True):
        if isinstance(parameter, Choice):
            shares = np.bincount(numbers.astype(int), minlength=len(parameter.values)) / _DRAWS
            order = np.argsort(-shares, kind="stable")
            plausible = np.union1d(order[: np.searchsorted(shares[order].cumsum(), 0.9) + 1], [own])
        else:
            low, high = np.quantile(numbers, [0.05, 0.95], method="nearest")
            plausible = np.array([min(low, own), max(high, own)])
        ranges[parameter.name] = [parameter.value(number) for number in plausible]
    return Optimum(chance, ranges, (optima == best).mean(0))
