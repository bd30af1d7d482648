"""LineCoSpar: Thompson sampling over the visited actions and a random line through the best of them."""

import numpy as np

from polar.arrays import Floats, distinct
from polar.model import Posterior
from polar.space import Choice, Region
from polar.strategies.turn import Turn

_ALONG = 100  # points on a line, at most
_VISITED = 500  # the best of the visited actions that a draw covers


def line_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


def line(posterior: Posterior, region: Region, through: Floats, seed: int) -> Floats:
    """The region's grid points along a random line: any direction, or one axis."""
    space, rng = posterior.space, np.random.default_rng(seed)
    direction = rng.standard_normal(len(space))
    if posterior.settings.line == "axis":
        direction = np.eye(len(space))[rng.integers(len(space))]
    direction /= np.abs(direction).max()
    count = int(min(2 * max(parameter.size for parameter in space), _ALONG))
    positions = space.positions(through[None]) + np.linspace(-1, 1, 2 * count - 1)[:, None] * direction
    # Half a step outside a bound still snaps to it. Options have no ends, so a line may leave theirs.
    slack = np.array(
        [
            np.inf if isinstance(p, Choice) else 0.5 / max(p.size - 1, _ALONG * (p.size == np.inf))
            for p in space
        ]
    )
    inside = (np.abs(positions - 0.5) <= 0.5 + slack + 1e-9).all(1)
    if inside.sum() < 5:  # from a corner, most directions leave at once: slide along the bounds instead
        inside[:] = True
    return distinct(region.pull(space.snap(positions[inside])))


def pick(turn: Turn) -> Floats:
    posterior, space = turn.posterior, turn.posterior.space
    if not len(posterior.points):
        return posterior.acceptable_among(turn.sample)[0]
    visited = posterior.points[np.argsort(-posterior.mean(posterior.points), kind="stable")[:_VISITED]]
    standing = posterior.region.pull(visited)
    along = line(posterior, turn.region, standing[0] if len(standing) else visited[0], turn.line_seed)
    points = distinct(np.vstack([along, turn.region.pull(space.snap(space.positions(visited)))]))
    points = posterior.acceptable_among(points if len(along) else distinct(np.vstack([points, turn.sample])))
    return points[posterior.at(points).draws(1, turn.rng).argmax()]
