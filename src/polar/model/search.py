"""Searching a region without listing it."""

from collections.abc import Callable

import numpy as np

from polar.arrays import Floats, distinct
from polar.model.posterior import Posterior
from polar.space import Choice, Region

Score = Callable[[Floats], Floats]
_OFFSETS = np.array([0.02, 0.06, 0.12, 0.2, 0.32, 0.5, 1.0])


class Star:
    """The allowed points that differ from a centre in one parameter: lines along every axis."""

    def __init__(self, region: Region, centre: Floats, zoom: float = 1.0) -> None:
        space, self.region, self.centre = region.space, region, centre
        offsets = np.concatenate([-_OFFSETS, _OFFSETS]) * zoom
        position, lines = space.positions(centre[None])[0], []
        for parameter, here, number in zip(space, position, centre, strict=True):
            numbers = (
                parameter.grid()
                if parameter.size <= 15 or isinstance(parameter, Choice)
                else np.unique(parameter.snap(here + offsets))
            )
            lines.append(numbers[numbers != number])
        axes = np.repeat(np.arange(len(space)), [len(line) for line in lines])
        points = np.tile(centre, (len(axes), 1))
        points[np.arange(len(axes)), axes] = np.concatenate(lines)
        allowed = region.allows(points)
        self.points, self.axes = points[allowed], axes[allowed]
        self.starts = np.flatnonzero(np.diff(self.axes, prepend=-1))  # of each line

    def combined(self, gains: Floats) -> Floats:
        """For each row of gains over the centre, the point with the best step along every line."""
        points = np.tile(self.centre, (len(gains), 1))
        for start, end in zip(self.starts, [*self.starts[1:], len(self.axes)], strict=False):
            axis, line = self.axes[start], gains[:, start:end]
            points[:, axis] = np.where(
                line.max(1) > 0, self.points[start + line.argmax(1), axis], self.centre[axis]
            )
        return points

    def maximisers(self, posterior: Posterior, count: int, rng: np.random.Generator) -> Floats:
        """Allowed points near the maxima of posterior draws, taking each draw to be additive."""
        draws = posterior.at(np.vstack([self.centre, self.points])).draws(count, rng)
        return self.region.pull(self.combined(draws[:, 1:] - draws[:, :1]))


def scatter(region: Region, centres: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Allowed points around the centres, at many distances, with some parameters left as they are."""
    space = region.space
    positions = space.positions(np.atleast_2d(centres))
    shape = (count, len(space))
    moved = rng.random(shape) < rng.uniform(min(1.5 / len(space), 1), 1, (count, 1))
    steps = rng.standard_normal(shape) * np.exp(rng.uniform(np.log(0.05), np.log(0.45), (count, 1))) * moved
    positions = positions[rng.integers(len(positions), size=count)] + steps
    for i, parameter in enumerate(space):
        if isinstance(parameter, Choice):
            positions[:, i] = np.where(
                np.abs(steps[:, i]) > 0.15, rng.random(count), positions[:, i] - steps[:, i]
            )
    return region.pull(space.snap(positions))


def climb(score: Score, region: Region, start: Floats, value: float) -> tuple[Floats, float]:
    """A local maximum and its score, by steps along the axes, alone and combined."""
    space, rng = region.space, np.random.default_rng(0)
    finest, zoom = 1 / min(max(parameter.size for parameter in space), 2000), 1.0
    for _ in range(30):
        star = Star(region, start, zoom)
        points = star.points
        values = score(points)
        gains = values - value
        if len(star.starts) > 1 and (gains > 0).any():
            # All steps at once may overshoot, so also try only the best few.
            bars = np.sort(np.maximum.reduceat(gains, star.starts))[::-1]
            bars = bars[bars > 0][1:]
            together = region.pull(star.combined(np.where(gains >= bars[:, None], gains, -1.0)))
            points, values = np.vstack([points, together]), np.append(values, score(together))
        elif space.constraints:  # no axis leads along a slanted boundary
            points = distinct(scatter(region, start, 1000, rng))
            values = score(points)
        if len(values) and values.max() > value + 1e-9 * abs(value):
            start, value = points[values.argmax()], float(values.max())
        elif _OFFSETS[0] * zoom > finest:
            zoom /= 12
        else:
            break
    return start, value
