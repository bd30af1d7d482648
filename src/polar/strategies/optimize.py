"""The default strategy."""

import numpy as np
from scipy.special import ndtr

from polar.arrays import Floats, distinct
from polar.model.search import Star, scatter
from polar.strategies.best import recommend
from polar.strategies.turn import Turn


def pick(turn: Turn) -> Floats:
    posterior = turn.posterior
    best = recommend(posterior)
    points = posterior.acceptable_among(
        distinct(
            np.vstack([turn.sample, turn.region.pull(best[None]), scatter(turn.region, best, 400, turn.rng)])
        )
    )
    view, rival = posterior.at(points), posterior.at(turn.rivals[-1:] if len(turn.rivals) else best[None])
    gap, std = (
        view.mean - rival.mean,
        np.sqrt((view.variance + rival.variance - 2 * view.covariance(rival)[:, 0]).clip(1e-12)),
    )
    return points[(gap * ndtr(gap / std) + std * np.exp(-0.5 * (gap / std) ** 2) * 0.3989).argmax()]
