"""The best action: the permitted one with the highest expected utility."""

import numpy as np

from polar.arrays import Floats, distinct
from polar.errors import NothingLeftError
from polar.model import Posterior
from polar.model.search import climb
from polar.strategies import linecospar

_LISTED = {"cospar": 1_000_000, "roial": 20_000}  # grids up to this size are searched whole
_FAILURE_PRICE = 20  # in deviations of the signal; a small gain must not favour a gait that may fall


def recommend(posterior: Posterior, rng: np.random.Generator | None = None) -> Floats:
    """LineCoSpar looks at its visited actions, and the line of the question that `rng` would give."""
    if posterior.settings.strategy == "linecospar" and len(points := posterior.region.pull(posterior.points)):
        incumbent = points[_merit(posterior, points).argmax()]
        if rng is None:
            return incumbent
        points = np.vstack(
            [incumbent, linecospar.line(posterior, posterior.region, incumbent, linecospar.line_seed(rng))]
        )
        return points[_merit(posterior, points).argmax()]
    if "best" not in posterior.memo:
        posterior.memo["best"] = _search(posterior)
    return posterior.memo["best"]


def _merit(posterior: Posterior, points: Floats) -> Floats:
    """The expected utility, where a failure is far worse than any action that runs."""
    price = _FAILURE_PRICE * posterior.fit.process.prior.amplitude
    return posterior.mean(points) - price * posterior.failure_chance(points)


def _search(posterior: Posterior) -> Floats:
    space, region, start = posterior.space, posterior.region, posterior.settings.start
    if (
        start
        and not len(posterior.points)
        and not posterior.encoding.crowd
        and region.allows(space.points([start]))[0]
    ):
        return space.points([start])[0]
    points = listed = region.listed(_LISTED.get(posterior.settings.strategy, 2500))
    if points is None:
        known = np.vstack([np.full(len(space), 0.5), space.positions(posterior.points)])
        points = distinct(
            np.vstack([region.pull(space.snap(known)), region.sample(np.random.default_rng(0), 100)])
        )
    if not len(points):
        raise NothingLeftError("nothing is left to recommend: every action has failed or is ruled out")
    values = _merit(posterior, points)
    if listed is not None:
        return points[values.argmax()]
    top = int(values.argmax())
    return climb(lambda some: _merit(posterior, some), region, points[top], values[top])[0]
