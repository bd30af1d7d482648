"""The default strategy: the trial whose answers do most to settle which action is best."""

import numpy as np

from polar.arrays import Floats, distinct
from polar.model.posterior import RISK
from polar.model.search import Star, scatter
from polar.strategies.best import recommend
from polar.strategies.turn import Turn
from polar.strategies.worth import Worth


def pick(turn: Turn) -> Floats:
    posterior = turn.posterior
    if not len(posterior.points) and not len(turn.earlier):
        points = _tolerable(turn, turn.sample)
        return points[posterior.mean(points).argmax()]  # there is nothing to compare with yet
    pool = _pool(turn)
    worth, reachable = Worth(turn, posterior.at(pool)), turn.region.pull(pool)
    points = _tolerable(turn, reachable if len(reachable) else turn.sample)
    leaders = points[np.argsort(-worth(points))[:4]]
    points = _tolerable(turn, np.vstack([leaders, scatter(turn.region, leaders, 120, turn.rng)]))
    return points[worth(points).argmax()]


def _pool(turn: Turn) -> Floats:
    """The best action, then actions that may beat it: near it, among those tried, and anywhere."""
    posterior, space, rng = turn.posterior, turn.posterior.space, turn.rng
    region, best = posterior.region, recommend(posterior)
    peaks = Star(region, best).maximisers(posterior, 40, rng)
    halfway = (space.positions(peaks) + space.positions(best[None])) / 2
    snapped = region.pull(space.snap(np.vstack([halfway, space.positions(posterior.points[-40:])])))
    pool = np.vstack([peaks, snapped, scatter(region, best, 80, rng), turn.sample[:120]])
    return distinct(np.vstack([best, pool[posterior.failure_chance(pool) <= 0.5]]))


def _tolerable(turn: Turn, points: Floats) -> Floats:
    """Until some action has been rated acceptable, the region of interest would only stop the search."""
    if turn.posterior.found_acceptable:
        return turn.posterior.acceptable_among(points)
    risk = turn.posterior.failure_chance(points)
    return points[risk <= max(RISK, risk.min())]
