"""The actions that may be proposed right now, and routes to those that may not."""

import heapq
import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polar.arrays import Floats, Mask, among, distinct
from polar.space.parameters import Ordered
from polar.space.space import Space, product

_LISTED = 20_000


@dataclass(frozen=True)
class Region:
    """Permitted points that are not `excluded` and lie within the largest change of every `anchor`."""

    space: Space
    anchors: Floats
    excluded: Floats

    @staticmethod
    def whole(space: Space) -> "Region":
        nothing = np.empty((0, len(space)))
        return Region(space, nothing, nothing)

    def without(self, points: Floats) -> "Region":
        return Region(self.space, self.anchors, np.vstack([self.excluded, points]))

    def after(self, points: Floats) -> "Region":
        """What may join these points in a question, so that any of them may fail or be left out."""
        return Region(self.space, np.vstack([self.anchors, points]), np.vstack([self.excluded, points]))

    @cached_property
    def limited(self) -> bool:
        return len(self.anchors) > 0 and bool(np.isfinite(self.space.max_change).any())

    @cached_property
    def _reach(self) -> Floats:
        reach = self.space.max_change * (1 + 1e-11)  # a whole number of steps may round upwards
        lowest, highest = self.anchors.min(axis=0, initial=np.inf), self.anchors.max(axis=0, initial=-np.inf)
        return (
            np.array([highest - reach, lowest + reach]) if self.limited else np.outer([-1, 1], reach + np.inf)
        )

    @cached_property
    def box(self) -> Floats:
        """The lowest and highest number of each parameter that is in reach and on the grid."""
        box = self.space.bounds.copy()
        for i, parameter in enumerate(self.space if self.limited else ()):
            if isinstance(parameter, Ordered) and parameter.max_change:
                low, high = self._reach[:, i]
                if parameter.size < math.inf:
                    box[:, i] = parameter.at(np.array(parameter.places(low, high), float))
                else:
                    inset = np.array([low, high]) + np.array([1e-4, -1e-4]) * (high - low)
                    box[:, i] = parameter.snap(parameter.positions(inset.clip(*box[:, i])))
        return box

    def reaches(self, points: Floats) -> Mask:
        """Which points are within the largest change of every anchor."""
        return np.asarray(self.reaches_each(points).all(axis=1))

    def reaches_each(self, points: Floats) -> Mask:
        """The same for each parameter of each point."""
        return (points >= self._reach[0]) & (points <= self._reach[1])

    def allows(self, points: Floats) -> Mask:
        allowed = self.space.permits(points)
        if self.limited:
            allowed &= self.reaches(points)
        if len(self.excluded):
            firsts = np.sort(self.excluded[:, 0])  # a search of these costs far less than `np.isin`
            suspects = firsts.take(firsts.searchsorted(points[:, 0]), mode="clip") == points[:, 0]
            if suspects.any():
                allowed[suspects] &= ~among(points[suspects], self.excluded)
        return allowed

    def pull(self, points: Floats) -> Floats:
        """Grid points moved into reach, less those that are still not allowed."""
        points = points.clip(*self.box) if self.limited else points
        return points[self.allows(points)]

    def listed(self, most: int) -> Floats | None:
        """Every allowed point, or None if the box holds more than `most`."""
        ends = list(zip(self.space, *self.box, strict=True))
        if any(parameter.size == math.inf for parameter in self.space):
            return None
        places = [p.places(low, high) if isinstance(p, Ordered) else (0, int(high)) for p, low, high in ends]
        if math.prod(max(last + 1 - first, 1) for first, last in places) > most:
            return None
        axes = [
            p.at(np.arange(first, last + 1.0)) for p, (first, last) in zip(self.space, places, strict=True)
        ]
        points = product(axes)
        return points[self.allows(points)]

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Up to `count` allowed points, uniformly and with repeats. Empty only if none can be found."""
        found = self._draw(rng, count)
        if len(found) < count / 2:
            listed = self.listed(_LISTED)
            if listed is not None:
                return rng.permutation(listed)[:count]
            spare = self.pull(
                np.vstack([self.space.examples, self.space.snap(self.space.positions(self.anchors))])
            )
            found = np.vstack([found, self._draw(rng, _LISTED), rng.permutation(spare)])
        return found[:count]

    def _draw(self, rng: np.random.Generator, count: int) -> Floats:
        points = self.space.draw(rng.random((count, len(self.space))), *self.box)
        return points[self.allows(points)]

    def route(self, target: Floats, rng: np.random.Generator) -> Floats | None:
        """Allowed points to run in turn until every point of `target` is in reach; None if none is found."""
        space, scale = (
            self.space,
            np.minimum(self.space.max_change, np.ptp(self.space.bounds, axis=0) + 1e-300),
        )
        aim = space.snap(space.positions(target[:1]))
        frontier: list[tuple[float, int, list[Floats]]] = [(0.0, 0, [])]
        seen: set[bytes] = set()
        order = itertools.count(1)
        for _ in range(3000):
            if not frontier:
                break
            steps = heapq.heappop(frontier)[-1]
            here = Region(space, steps[-1][None], self.excluded) if steps else self
            if here.reaches(target).all():
                return np.array(steps).reshape(-1, len(space))
            direct = here.pull(np.vstack([aim, target[:1]]))
            for point in distinct(np.vstack([direct, here.sample(rng, 64)])):
                # Continuous points count as seen by cell, or a dead end would be searched for ever.
                cell = np.floor(point / scale * 4).tobytes() if space.size == math.inf else point.tobytes()
                if cell not in seen or (point == target[0]).all():
                    seen.add(cell)
                    distance = float(np.linalg.norm((point - target[0]) / scale))
                    heapq.heappush(frontier, (distance, next(order), [*steps, point]))
        return None
