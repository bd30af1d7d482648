"""The kinds of parameter."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field
from pydantic.dataclasses import dataclass

from polar import limits
from polar.arrays import Floats
from polar.checked import STRICT_KEYS, Number, Positive, Whole, plain
from polar.errors import AnswerError, SettingsError, unknown
from polar.space.parameters import Ordered, Parameter, Stepped, Value

Name = Annotated[str, Field(min_length=1, max_length=200)]


@dataclass(frozen=True, config=STRICT_KEYS)
class Real(Stepped):
    """A number from `low` to `high`, continuous unless it has a `step`."""

    kind = "real"
    name: Name
    low: Number
    high: Number
    step: Positive | None = None
    _: KW_ONLY
    log: bool = False
    unit: str = ""
    max_change: Positive | None = None

    def value(self, number: float) -> Value:
        return float(number)


@dataclass(frozen=True, config=STRICT_KEYS)
class Integer(Stepped):
    """A whole number from `low` to `high`."""

    kind = "integer"
    name: Name
    low: Annotated[Whole, Field(ge=-(10**13), le=10**13)]
    high: Annotated[Whole, Field(ge=-(10**13), le=10**13)]
    step: Annotated[Whole, Field(gt=0)] = 1
    _: KW_ONLY
    log: bool = False
    unit: str = ""
    max_change: Positive | None = None

    def value(self, number: float) -> Value:
        return int(number) if number == int(number) else float(number)


def _listed(values: Any) -> Any:
    return [plain(value) for value in values] if isinstance(values, list | tuple | range) else plain(values)


@dataclass(frozen=True, config=STRICT_KEYS)
class Levels(Ordered):
    """Ordered numbers, spaced as unevenly as you like."""

    kind = "levels"
    name: Name
    values: Annotated[tuple[float | int, ...], Field(max_length=limits.VALUES), BeforeValidator(_listed)]
    _: KW_ONLY
    log: bool = False
    unit: str = ""
    max_change: Positive | None = None

    def __post_init__(self) -> None:
        if len(self.values) < 2 or len(set(self.values)) < len(self.values):
            raise ValueError("values should be two or more different numbers")
        kind = int if all(isinstance(value, int) for value in self.values) else float
        values = tuple(sorted(map(kind, self.values)))
        vars(self).update(values=values, low=values[0], high=values[-1])
        self._check_range(np.diff(values).max())

    @property
    def size(self) -> float:
        return len(self.values)

    def index(self, numbers: Floats) -> Floats:
        return np.interp(numbers, self.values, np.arange(self.size))

    def at(self, indices: Floats) -> Floats:
        return np.array(self.values, float).take(indices.astype(int), mode="clip")

    def value(self, number: float) -> Value:
        return type(self.low)(number) if number == int(number) else float(number)


@dataclass(frozen=True, config=STRICT_KEYS)
class Choice(Parameter):
    """Options with no order."""

    kind = "choice"
    max_change = None
    name: Name
    values: Annotated[tuple[Value, ...], Field(max_length=limits.VALUES), BeforeValidator(_listed)]
    _: KW_ONLY
    unit: str = ""

    def __post_init__(self) -> None:
        if not self.values or len(set(self.values)) < len(self.values):
            raise ValueError("values should list one or more options, each once")

    @property
    def size(self) -> float:
        return len(self.values)

    def at(self, indices: Floats) -> Floats:
        return indices

    def check(self, value: object) -> Value:
        if plain(value) not in self.values:
            raise AnswerError(f"{self.name}: {unknown('option', value, self.values)}")
        return self.values[self.values.index(plain(value))]

    def positions(self, numbers: Floats) -> Floats:
        return numbers / max(self.size - 1, 1)

    def snap(self, positions: Floats) -> Floats:
        return np.rint(positions.clip(0, 1) * (self.size - 1))

    def value(self, number: float) -> Value:
        return self.values[int(number)]

    def number(self, value: Value) -> float:
        return self.values.index(value)


def parameter_from_dict(given: object) -> Parameter:
    """Without a `type`, bounds make a Real, numbers make Levels, and other values a Choice."""
    if not isinstance(given, Mapping):
        raise SettingsError(f"a parameter should be a table with a name (got {given!r:.60})")
    rest, kinds = dict(given), {kind.kind: kind for kind in (Real, Integer, Levels, Choice)}
    values = rest.get("values")
    numbers = isinstance(values, Sequence) and all(type(value) in (int, float) for value in values)
    kind = str(rest.pop("type", "real" if values is None else "levels" if numbers else "choice")).lower()
    if kind not in kinds:
        raise SettingsError(f"{Parameter.subject(rest)}: {unknown('type', kind, kinds)}")
    return kinds[kind](**rest)
