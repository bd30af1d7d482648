"""Earlier people's utilities, as basis functions of a new person's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from polar.arrays import Floats
from polar.space import Choice, Space

if TYPE_CHECKING:
    from polar.model.posterior import Posterior


class Crowd:
    def __init__(self, space: Space, people: Sequence["Posterior"]) -> None:
        self._space, self._people = space, people
        sample = self._utilities(space.draw(np.random.default_rng(0).random((500, len(space)))))
        self._centres, self._scales = sample.mean(0), np.maximum(sample.std(0), 1e-9)
        scores, count = (sample - self._centres) / self._scales, len(people)
        # The mean correlation between two of them. One person alone is taken to be fairly typical.
        alike = (
            ((scores.sum(1) ** 2).mean() - (scores**2).mean(0).sum()) / (count * (count - 1))
            if count > 1
            else 0.6
        )
        self.agreement = float(np.clip(alike, 0, 1))

    def __len__(self) -> int:
        return len(self._people)

    def __call__(self, points: Floats) -> Floats:
        """Columns: the average person's utility, then how each person departs from it."""
        scores = (self._utilities(points) - self._centres) / self._scales
        average = scores.mean(1, keepdims=True)
        return np.hstack([average, scores - average])

    def _utilities(self, points: Floats) -> Floats:
        return np.column_stack(
            [person.at(self._translated(points, person.space)).mean for person in self._people]
        )

    def _translated(self, points: Floats, theirs: Space) -> Floats:
        """Another study may list parameters and options in another order. An option it lacks matches none."""
        translated = points[:, [self._space.names.index(name) for name in theirs.names]]
        for i, parameter in enumerate(theirs):
            own = self._space[parameter.name]
            if isinstance(parameter, Choice) and isinstance(own, Choice):
                places = [parameter.values.index(v) if v in parameter.values else -1 for v in own.values]
                translated[:, i] = np.take(places, translated[:, i].astype(int))
        return translated
