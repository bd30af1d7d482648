"""The space of actions.

Inside POLAR an action is a *point*: a row with each parameter's number. `points` has shape (n, parameters).
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from polar import limits
from polar.arrays import Floats, Mask
from polar.errors import AnswerError, LimitError, SettingsError, unknown
from polar.space.constraints import Constraint
from polar.space.kinds import Integer
from polar.space.parameters import Ordered, Parameter, Value

Action = dict[str, Value]

_SEARCHED = 500_000  # actions tried against the constraints before they count as leaving nothing
_BATCH = 10_000


class Space:
    """Parameters, and the constraints between them."""

    def __init__(self, parameters: Iterable[Parameter], constraints: Iterable[str] = ()) -> None:
        self.parameters = tuple(parameters) if isinstance(parameters, Iterable) else ()
        if not self.parameters or not all(isinstance(one, Parameter) for one in self.parameters):
            raise SettingsError("a space needs a list of one or more Real, Integer, Levels or Choice")
        single = isinstance(constraints, str) or not isinstance(constraints, Iterable)
        self.constraints: tuple[Any, ...] = (constraints,) if single else tuple(constraints)
        if len(self.parameters) > limits.PARAMETERS or len(self.constraints) > limits.CONSTRAINTS:
            raise LimitError(
                f"the limits are {limits.PARAMETERS} parameters and {limits.CONSTRAINTS} constraints"
            )
        self.names = tuple(parameter.name for parameter in self.parameters)
        name, count = Counter(self.names).most_common(1)[0]
        if count > 1:
            raise SettingsError(f"duplicate parameter name {name!r}")
        self._conditions = [Constraint(text, self.parameters) for text in self.constraints]
        self._check_value = lru_cache(10_000, typed=True)(lambda i, value: self.parameters[i].check(value))
        if self.constraints and not len(self.examples):
            searched = "no action" if self.size <= _SEARCHED else f"none of {_SEARCHED:,} random actions"
            raise SettingsError(f"{searched} satisfies the constraints {list(self.constraints)}")

    def __len__(self) -> int:
        return len(self.parameters)

    def __iter__(self) -> Iterator[Parameter]:
        return iter(self.parameters)

    def __getitem__(self, name: str) -> Parameter:
        if name not in self.names:
            raise AnswerError(unknown("parameter", name, self.names))
        return self.parameters[self.names.index(name)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Space) and self.__reduce__() == other.__reduce__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self.parameters, self.constraints)

    def __repr__(self) -> str:
        return f"Space({list(self.parameters)}, constraints={list(self.constraints)})"

    @property
    def size(self) -> float:
        """How many actions the grid has, constraints aside."""
        return math.prod(float(parameter.size) for parameter in self)

    @cached_property
    def max_change(self) -> Floats:
        return np.array([parameter.max_change or np.inf for parameter in self])

    def check(self, action: object, known: Sequence[Action] = ()) -> Action:
        """A clean copy of the action, in the parameters' order.

        Only `known` actions, from before the bounds were changed, may lie outside them.
        """
        if not isinstance(action, Mapping):
            raise AnswerError(f"an action should map each parameter's name to a value (got {action!r:.60})")
        if action.keys() != set(self.names):
            for name in action:
                self[name]
            raise AnswerError(f"the action lacks {', '.join(n for n in self.names if n not in action)}")
        try:
            return {
                name: self._check_value(i, value)
                if isinstance(value := action[name], int | float)
                else p.check(value)
                for i, (name, p) in enumerate(zip(self.names, self.parameters, strict=True))
            }
        except AnswerError:
            if action not in known:
                raise
            return dict(known[known.index(action)])

    def outside(self, action: Mapping[str, Any]) -> list[Ordered]:
        """The parameters whose bounds the action lies outside."""
        return [p for p in self if isinstance(p, Ordered) and p.excludes(action.get(p.name))]

    def check_outside(self, action: Mapping[str, Any]) -> Action:
        """`check` for an action from before the bounds were narrowed."""
        outside = self.outside(action)
        inside = self.check({**action, **{p.name: p.low for p in outside}})
        return inside | {p.name: p.value(float(action[p.name])) for p in outside}

    def read(self, actions: Iterable[object], known: Sequence[Action] = ()) -> Floats:
        """Unchecked actions as points, without holding them all."""
        checked = (self.check(action, known) for action in actions)
        numbers = (p.number(action[p.name]) for action in checked for p in self.parameters)
        return np.fromiter(numbers, float).reshape(-1, len(self))

    def runnable(self, action: object) -> Action:
        """A checked action that can go to a robot, which needs each value in its declared type."""
        clean = self.check(action)
        for parameter in self:
            if isinstance(parameter, Integer) and not isinstance(clean[parameter.name], int):
                raise AnswerError(f"{parameter.name} should be a whole number (got {clean[parameter.name]})")
        return clean

    def points(self, actions: Sequence[Mapping[str, Value]]) -> Floats:
        """Checked actions as points."""
        columns = [[parameter.number(action[parameter.name]) for action in actions] for parameter in self]
        return np.array(columns, float).T.copy()

    def actions(self, points: Floats) -> list[Action]:
        return [{p.name: p.value(x) for p, x in zip(self, row, strict=True)} for row in points.tolist()]

    def positions(self, points: Floats) -> Floats:
        """The points in the unit cube."""
        return _columns([parameter.positions(points[:, i]) for i, parameter in enumerate(self)])

    def snap(self, positions: Floats) -> Floats:
        """The points on the grid nearest to these positions in the unit cube."""
        return _columns([parameter.snap(positions[:, i]) for i, parameter in enumerate(self)])

    def grid(self, most: int | None = None) -> Floats:
        """Every point, with the last parameter varying fastest; `most` thins each parameter's values."""
        return product([parameter.grid(most) for parameter in self])

    def draw(self, uniform: Floats, low: Floats | None = None, high: Floats | None = None) -> Floats:
        """Turn uniform draws into points of the grid, inside a box if one is given. Ignores constraints."""
        low, high = self.bounds[0] if low is None else low, self.bounds[1] if high is None else high
        return _columns([p.draw(uniform[:, i], low[i], high[i]) for i, p in enumerate(self)])

    @cached_property
    def bounds(self) -> Floats:
        """The lowest point and the highest."""
        return self.snap(np.outer([0.0, 1.0], np.ones(len(self))))

    def permits(self, points: Floats) -> Mask:
        """Which points are within the bounds and satisfy every constraint."""
        permitted = ((points >= self.bounds[0]) & (points <= self.bounds[1])).all(axis=1)
        for condition in self._conditions:
            permitted &= condition.holds(points)
        return permitted

    def broken(self, action: Action) -> list[str]:
        """The constraints that an action breaks."""
        point = self.points([action])
        return [
            text for text, c in zip(self.constraints, self._conditions, strict=True) if not c.holds(point)
        ]

    @cached_property
    def examples(self) -> Floats:
        """Some permitted points, to search from when constraints leave little."""
        rng, found = np.random.default_rng(0), np.empty((0, len(self)))
        order = rng.permutation(int(self.size)) if self.size <= _SEARCHED else None
        for start in range(0, int(min(self.size, _SEARCHED)), _BATCH):
            if order is None:
                batch = self.draw(rng.random((_BATCH, len(self))))
            else:
                places = np.unravel_index(order[start : start + _BATCH], [int(p.size) for p in self])
                batch = np.column_stack([p.at(i.astype(float)) for p, i in zip(self, places, strict=True)])
            found = np.vstack([found, batch[self.permits(batch)]])
            if len(found) >= 200:
                break
        return found[:2000]

    def nudge(self, action: Mapping[str, Value], name: str, direction: str) -> Action:
        """The action with "more" or "less" of a parameter: a tenth of its range, and at least one step."""
        moved, parameter = self.check(action), self[name]
        if direction not in ("more", "less"):
            raise AnswerError(unknown("direction", direction, ("more", "less")))
        if not isinstance(parameter, Ordered):
            raise AnswerError(f"{name} has no order; suggest one of its options instead")
        sign, now = 1 if direction == "more" else -1, np.array([parameter.number(moved[name])])
        number = parameter.snap(parameter.positions(now) + sign * 0.1)
        if sign * (number - now) <= 0 and parameter.size < math.inf:
            number = parameter.at(sign * np.floor(sign * parameter.index(now) + 1 + 1e-6))
        if sign * (number - now) <= 0:
            raise AnswerError(f"{name} is already at its {'upper' if sign > 0 else 'lower'} bound")
        return moved | {name: parameter.value(number[0])}

    def text(self, action: Mapping[str, Value]) -> str:
        """The action on one line, with units."""
        return ", ".join(f"{parameter.name} {parameter.text(action[parameter.name])}" for parameter in self)


def _columns(columns: list[Floats]) -> Floats:
    """`np.column_stack`, which costs several times as much for short columns."""
    return np.array(columns, float).T.copy()


def product(axes: Sequence[Floats]) -> Floats:
    """Every combination of the axes' numbers, with the last axis varying fastest."""
    total = repeats = math.prod(map(len, axes))
    points = np.empty((total, len(axes)))
    for column, axis in enumerate(axes if total else ()):
        repeats //= len(axis)
        points[:, column] = np.tile(np.repeat(axis, repeats), total // (repeats * len(axis)))
    return points
