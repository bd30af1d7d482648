"""Earlier people's utilities, as basis functions of a new person's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from polar.arrays import Floats
from polar.gp.process import View
from polar.space import Choice, Space
from polar.space.parameters import Ordered

if TYPE_CHECKING:
    from polar.model.posterior import Posterior


class Crowd:
    def __init__(self, space: Space, people: Sequence["Posterior"]) -> None:
        self._space, self._people = space, people
        # For each person: where the ordered parameters stand in their space, and our ranges over theirs.
        ordered = [parameter for parameter in space if isinstance(parameter, Ordered)]
        self._columns = [[person.space.names.index(one.name) for one in ordered] for person in people]
        self._stretches = [
            np.array([one.span for one in ordered]) / person.encoding.spans[columns]
            for person, columns in zip(people, self._columns, strict=True)
        ]
        points = space.draw(np.random.default_rng(0).random((500, len(space))))
        sample = np.column_stack([self._view(person, points).mean for person in people])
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
        """Columns: the average person's utility, how each person departs from it, and its slopes.

        To first order, adding a slope moves the average landscape along that ordered parameter.
        """
        means, slopes = self._utilities(points)
        scores = (means - self._centres) / self._scales
        average = scores.mean(1, keepdims=True)
        return np.hstack([average, scores - average, (slopes / self._scales).mean(-1)])

    def _utilities(self, points: Floats) -> tuple[Floats, Floats]:
        """Means, and slopes by position in this space, with people along the last axis."""
        means, slopes = [], []
        for person, columns, stretch in zip(self._people, self._columns, self._stretches, strict=True):
            view = self._view(person, points)
            means.append(view.mean)
            slopes.append(person.encoding.slopes(view.process, view.inputs)[:, columns] * stretch)
        return np.stack(means, -1), np.stack(slopes, -1)

    def _view(self, person: "Posterior", points: Floats) -> View:
        """Another study may list parameters and options in another order. An option it lacks matches none."""
        theirs = person.space
        translated = points[:, [self._space.names.index(name) for name in theirs.names]]
        for i, parameter in enumerate(theirs):
            own = self._space[parameter.name]
            if isinstance(parameter, Choice) and isinstance(own, Choice):
                places = [parameter.values.index(v) if v in parameter.values else -1 for v in own.values]
                translated[:, i] = np.take(places, translated[:, i].astype(int))
        return person.at(translated)
