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


def locate(posterior: Posterior, best: Floats) -> Optimum:
    space, region, rng = posterior.space, posterior.region, np.random.default_rng(0)
    pool = region.listed(700)
    if pool is None:
        # The rivals that could beat the best action, and some ordinary actions to measure the range by.
        anywhere, star = region.sample(rng, 3000), Star(region, best)
        many = distinct(
            np.vstack(
                [
                    star.points,
                    star.maximisers(posterior, 300, rng),
                    scatter(region, best, 1000, rng),
                    anywhere,
                ]
            )
        )
        mean, variance = posterior.moments(many)
        doubt = (
            variance
            + posterior.at(best[None]).variance
            - 2 * posterior.at(many).covariance(posterior.at(best[None]))[:, 0]
        )
        hopeful = np.argsort(-(mean + 2.5 * np.sqrt(doubt.clip(0))))[:500]
        pool = np.vstack([many[hopeful], many[np.argsort(mean)[:30]], anywhere[:150]])
    pool = distinct(np.vstack([best, pool[posterior.failure_chance(pool) <= RISK[0]]]))
    draws = posterior.draws(pool, _DRAWS, rng)
    top, optima = draws.max(1), pool[draws.argmax(1)]
    chance = float((top - draws[:, 0] <= posterior.settings.margin * (top - draws.min(1))).mean())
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
    return Optimum(chance, ranges)
