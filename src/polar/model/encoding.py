"""Points as the inputs of a Gaussian process."""

import numpy as np

from polar.arrays import Floats
from polar.gp.process import Process
from polar.model.earlier import Crowd
from polar.space import Choice, Space


class Encoding:
    """Coordinates run from -1/2 to 1/2. A Choice gets one for each option, so that any two are 1 apart."""

    def __init__(self, space: Space, *, hill: bool, crowd: Crowd | None = None) -> None:
        self.space, self.hill, self.crowd = space, hill, crowd
        options = [(i, k) for i, p in enumerate(space) if isinstance(p, Choice) for k in range(len(p.values))]
        self.ordered = np.array([i for i, p in enumerate(space) if not isinstance(p, Choice)], int)
        self._choice, self._option = np.array(options, int).reshape(-1, 2).T
        self.owners = np.append(self.ordered, self._choice)  # the parameter behind each coordinate
        self.spans = np.array([getattr(parameter, "span", 1.0) for parameter in space])
        self._tags = np.random.default_rng(0).uniform(1, 2, len(space))

    def __call__(self, points: Floats) -> Floats:
        positions = self.space.positions(points) - 0.5
        along = positions[:, self.ordered]
        columns = [along, (points[:, self._choice] == self._option) * 0.5**0.5]
        if self.hill:
            # A level, then a tilt for each coordinate, then a bend for each ordered one.
            columns += [np.ones((len(points), 1)), along, columns[1] * 0.5, 1 / 12 - along**2]
        if self.crowd:
            columns.append(self.crowd(points))
        return np.hstack([*columns, (positions * self._tags).sum(1, keepdims=True)])

    def slopes(self, process: Process, inputs: Floats) -> Floats:
        """How the mean of a process with no crowd changes with each parameter's position; 0 for a Choice."""
        count, (by_coordinates, by_basis) = len(self.ordered), process.slopes(inputs)
        slopes = np.zeros((len(inputs), len(self.space)))
        slopes[:, self.ordered] = by_coordinates[:, :count]
        if self.hill:
            tilts, bends = by_basis[1 : 1 + count], by_basis[1 + len(self.owners) :]
            slopes[:, self.ordered] += tilts - 2 * bends * inputs[:, :count]
        return slopes
