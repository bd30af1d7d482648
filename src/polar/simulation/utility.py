"""What a synthetic person truly feels: a known function of the action, on a scale of 0 to 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Self

import numpy as np

from polar.arrays import Floats, Mask
from polar.checked import plain
from polar.errors import PolarError, SettingsError
from polar.feedback import Failure
from polar.space import Action, Space
from polar.space.region import Region

ArrayFunction = Callable[[Floats], Floats]  # (n, parameters) -> (n,)
ActionFunction = Callable[[Action], float | Failure]

FAILS = -math.inf
_LISTED = 60_000  # actions that a survey tries, of a function on arrays
_LISTED_ONE_BY_ONE = 2_000
_CHUNK = 4_096


class UtilityError(PolarError):
    """A utility raised an error, or gave something other than a number."""


@dataclass(frozen=True, eq=False)
class Utility:
    """`function` maps points to values, `FAILS` where the robot fails. `low` becomes 0 and `high` 1."""

    space: Space
    function: ArrayFunction
    low: float = 0.0
    high: float = 1.0
    optimum: Floats | None = None  # the best point, if it is known

    @classmethod
    def of(cls, function: ActionFunction, space: Space, scale: tuple[float, float] | None = None) -> Self:
        """From a function of one action, which returns a number, or `Failure(action)` if the robot fails.

        `scale` gives its worst and best values. Without it they are searched for, in some thousands of calls.
        """

        def each(points: Floats) -> Floats:
            return np.array([_value(function, action, space) for action in space.actions(points)], float)

        return cls(space, each, *scale) if scale else cls.surveyed(each, space, _LISTED_ONE_BY_ONE)

    @classmethod
    def surveyed(cls, function: ArrayFunction, space: Space, budget: int = _LISTED) -> Self:
        """Scaled by its extremes: exact on a grid of up to `budget` actions, and otherwise searched for."""
        region = Region.whole(space)
        listed = region.listed(budget)
        points = region.sample(np.random.default_rng(0), budget // 4) if listed is None else listed
        values = np.concatenate([function(points[i : i + _CHUNK]) for i in range(0, len(points), _CHUNK)])
        working = values[values > FAILS]
        if not len(working) or np.ptp(working) == 0:
            raise SettingsError("the utility fails or is the same everywhere, so there is nothing to learn")
        peaks = points[np.argsort(-values, kind="stable")[: max(1, budget // 5_000)]]
        if listed is None:
            peaks = np.array([_climb(function, space, start) for start in peaks])
        heights = function(peaks)
        return cls(space, function, float(working.min()), float(heights.max()), peaks[heights.argmax()])

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise SettingsError(
                f"scale should be a worst value and a higher best one (got {self.low}, {self.high})"
            )

    def felt(self, points: Floats) -> Floats:
        """The scaled values, with `FAILS` kept."""
        return (self.function(points) - self.low) / (self.high - self.low)

    def __call__(self, points: Floats) -> Floats:
        """The scaled values. An action that fails is worth 0."""
        return worth(self.felt(points))

    def failing(self, where: Callable[[Floats, Floats], Mask]) -> Self:
        """The same, failing also where `where(points, scaled values)` holds."""

        def function(points: Floats) -> Floats:
            values = self.felt(points)
            return np.where(where(points, values), FAILS, values)

        return replace(self, function=function, low=0.0, high=1.0)

    @property
    def best(self) -> Action | None:
        return None if self.optimum is None else self.space.actions(self.optimum[None])[0]


def worth(felt: Floats) -> Floats:
    return np.where(felt == FAILS, 0.0, felt)


def _value(function: ActionFunction, action: Action, space: Space) -> float:
    try:
        value = plain(function(dict(action)))
    except (Exception, SystemExit) as error:
        raise UtilityError(f"the utility raised {error!r} at {space.text(action)}") from error
    if isinstance(value, Failure):
        return FAILS
    if not isinstance(value, Real) or not math.isfinite(value):
        raise UtilityError(f"the utility returned {value!r:.60} at {space.text(action)}")
    return float(value)


def _climb(function: ArrayFunction, space: Space, point: Floats) -> Floats:
    """Coordinate ascent, over each whole range at first and then ever closer."""
    height = function(point[None])[0]
    for reach in (1.0, 0.1, 0.01, 0.001):
        for _ in range(20):
            before = height
            for i, parameter in enumerate(space):
                positions = parameter.positions(point[i : i + 1]) + np.linspace(-reach, reach, 41)
                numbers = np.setdiff1d(parameter.snap(positions), point[i])
                line = np.tile(point, (len(numbers), 1))
                line[:, i] = numbers
                line = line[space.permits(line)]
                if len(line) and (values := function(line)).max() > height:
                    point, height = line[values.argmax()], values.max()
            if height == before:
                break
    return point
