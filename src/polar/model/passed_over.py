"""A person who suggests one change has passed over the others, which is evidence too."""

import numpy as np

from polar.arrays import Floats
from polar.gp.hyper import Cut, Noise, Observations
from polar.model.encoding import Encoding

S = dict(blur=1.5)
_MOST = 1500  # sites; the latest suggestions count first


def passed_over(encoding: Encoding, points: Floats, seen: Observations) -> tuple[Floats, Observations] | None:
    """Sites that say a suggestion beats a move of the same size along each ordered parameter, either way."""
    space, axes = encoding.space, encoding.ordered
    suggestions = np.flatnonzero(seen.noise == Noise.SUGGESTION)[-(_MOST // max(2 * len(axes), 1)) :]
    if not (len(suggestions) and len(axes)) or not S["blur"]:
        return None
    moves = np.vstack([np.eye(len(space))[axes], -np.eye(len(space))[axes]])
    better, tried = np.repeat(seen.plus[suggestions], len(moves)), np.repeat(seen.minus[suggestions], len(moves))
    positions, moves = space.positions(points), np.tile(moves, (len(suggestions), 1))
    steps = (positions[better] - positions[tried])[:, axes]
    others = np.where(moves, space.snap(positions[tried] + moves * np.abs(steps).max(1, keepdims=True)), points[tried])
    # Going the suggested way is not passed over, and a bound may leave no room to move.
    real = ((moves[:, axes] * steps).sum(1) <= 0) & (((others - points[tried]) * moves).sum(1) > 0)
    count = int(real.sum())
    return encoding(others[real]), Observations(
        plus=better[real],
        minus=len(points) + np.arange(count),
        lower=np.full(count, Cut.ZERO),
        upper=np.full(count, Cut.TOP),
        noise=np.full(count, Noise.SUGGESTION),
        guess=np.full(count, 0.5),
        blur=np.full(count, S["blur"]),
    )
