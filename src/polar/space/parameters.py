"""What the kinds of parameter have in common.

Each maps between three forms: a *value* (plain Python), a *number* (the value as a float, or a choice's
index) and a *position* (0 at the lower bound and 1 at the upper, on the scale that the model uses).
"""

import math
from abc import ABC, abstractmethod
from dataclasses import fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from polar.arrays import Floats
from polar.checked import Checked, plain
from polar.errors import AnswerError

Value = float | int | str | bool
ROUNDING = 1e-9  # share of a range that is put down to floating-point error
_TABULATED = 10_000  # values up to which a grid is worked out once and then looked up


class Parameter(Checked, ABC):
    """One thing to tune."""

    kind: ClassVar[str]
    name: str
    unit: str
    max_change: float | None

    @classmethod
    def subject(cls, given: dict[str, Any]) -> str:
        return f"parameter {given['name']!r}" if "name" in given else "parameter"

    @property
    def title(self) -> str:
        """The name with its unit, for an axis or a column."""
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    @abstractmethod
    def size(self) -> float:
        """How many values the grid has; infinite if the parameter is continuous."""

    @abstractmethod
    def at(self, indices: Floats) -> Floats:
        """The numbers at these places on the grid. A continuous parameter has no places."""

    @abstractmethod
    def check(self, value: object) -> Value:
        """The value in its clean form, which may lie between grid points."""

    @abstractmethod
    def positions(self, numbers: Floats) -> Floats: ...

    @abstractmethod
    def snap(self, positions: Floats) -> Floats:
        """The numbers on the grid nearest to these positions."""

    @abstractmethod
    def value(self, number: float) -> Value: ...

    @abstractmethod
    def number(self, value: Value) -> float: ...

    def grid(self, most: int | None = None) -> Floats:
        """The grid's numbers, or about `most` of them spread evenly if there are more."""
        if most is None or self.size <= most:
            return self.at(np.arange(self.size, dtype=float))
        return np.unique(self.snap(np.linspace(0, 1, most)))

    def draw(self, uniform: Floats, low: float, high: float) -> Floats:
        """Turn uniform draws into numbers between `low` and `high`, each equally likely."""
        return self.at(np.floor(uniform * self.size))

    def text(self, value: Value) -> str:
        """The value with its unit, for a person to read."""
        shown = f"{value:.10g}" if isinstance(value, float) else str(value)
        return f"{shown} {self.unit}".strip()

    def as_dict(self) -> dict[str, Any]:
        given = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}  # type: ignore[arg-type]
        return {"type": self.kind, **given}


class Ordered(Parameter):
    """A parameter that can be more or less."""

    low: float
    high: float
    log: bool

    @abstractmethod
    def index(self, numbers: Floats) -> Floats:
        """Where the numbers lie on the grid, with fractions between its points."""

    @cached_property
    def span(self) -> float:
        """The range, in decades on a log scale."""
        return math.log10(self.high / self.low) if self.log else self.high - self.low

    def positions(self, numbers: Floats) -> Floats:
        return (np.log10(numbers / self.low) if self.log else numbers - self.low) / self.span

    def numbers(self, positions: Floats) -> Floats:
        return self.low * 10 ** (positions * self.span) if self.log else self.low + positions * self.span

    def snap(self, positions: Floats) -> Floats:
        return self.at(np.rint(self.index(self.numbers(positions.clip(0, 1)))))

    def places(self, low: float, high: float) -> tuple[int, int]:
        """The first and last place on the grid between two numbers."""
        if low <= self.low and high >= self.high:
            return 0, int(self.size) - 1
        first, last = self.index(np.array([low, high]).clip(self.low, self.high))
        return math.ceil(first - ROUNDING), math.floor(last + ROUNDING)

    def draw(self, uniform: Floats, low: float, high: float) -> Floats:
        if self.log or self.size == math.inf:
            start, end = self.positions(np.array([low, high]).clip(self.low, self.high))
            return self.snap(start + uniform * (end - start))
        first, last = self.places(low, high)
        return self.at(np.floor(first + uniform * (last + 1 - first)))

    def check(self, value: object) -> Value:
        given = plain(value)
        if isinstance(given, bool) or not isinstance(given, int | float) or not abs(given) < 1e300:
            raise AnswerError(f"{self.name} should be a finite number (got {given!r:.60})")
        slack = ROUNDING * (self.low if self.log else self.span)
        if not self.low - slack <= given <= self.high + slack:
            raise AnswerError(f"{self.name} = {given} is outside its bounds, {self.low:g} to {self.high:g}")
        nearest = self._nearest(given)
        return self.value(nearest if abs(nearest - given) <= slack else given)

    def excludes(self, value: object) -> bool:
        """Whether the value is a number that only the bounds rule out."""
        if isinstance(value, bool) or not isinstance(value, int | float):
            return False
        return (0 if self.log else -1e100) < value < 1e100 and not self.low <= value <= self.high

    def _nearest(self, number: float) -> float:
        return float(self.snap(self.positions(np.array([float(number)])))[0])

    def number(self, value: Value) -> float:
        return float(value)

    def _check_range(self, widest_step: float) -> None:
        if self.low >= self.high:
            raise ValueError(f"low ({self.low:g}) must be below high ({self.high:g})")
        if self.high - self.low <= 1e-12 * abs(self.high) or self.high - self.low > 1e100:
            raise ValueError("the range from low to high is too narrow or too wide to compute with")
        if self.log and self.low <= 0:
            raise ValueError(f"a log scale needs low above 0 (got {self.low:g})")
        if self.max_change is not None and self.max_change < widest_step * (1 - ROUNDING):
            raise ValueError(f"max_change ({self.max_change:g}) is less than one step ({widest_step:g})")


class Stepped(Ordered):
    """Bounds with even steps between them, or no steps."""

    step: float | None

    def __post_init__(self) -> None:
        self._check_range(self.step or 0)
        if self.step:
            steps = (self.high - self.low) / self.step
            if steps > 1e12:
                raise ValueError(f"step {self.step:g} is too fine for the range; leave it out instead")
            if abs(steps - round(steps)) > min(1e-6 * steps, 1e-3):
                raise ValueError(f"step {self.step:g} does not fit the range {self.low:g} to {self.high:g}")

    @cached_property
    def size(self) -> float:
        return round((self.high - self.low) / self.step) + 1 if self.step else math.inf

    def index(self, numbers: Floats) -> Floats:
        return (numbers - self.low) * ((self.size - 1) / (self.high - self.low))

    def at(self, indices: Floats) -> Floats:
        if self.size > _TABULATED:
            return self._computed(indices)
        return self._table.take(indices.astype(int), mode="clip")

    @cached_property
    def _table(self) -> Floats:
        return self._computed(np.arange(self.size, dtype=float))

    def _computed(self, indices: Floats) -> Floats:
        numbers = self.low + indices * ((self.high - self.low) / (self.size - 1))
        decimals = 14 - math.ceil(math.log10(max(abs(self.low), abs(self.high))))
        if self.high - self.low > 1e-12:
            decimals = min(decimals, 22)  # higher powers of ten are not exact floats
        return self._clean(numbers, decimals, indices <= 0, indices >= self.size - 1)

    def snap(self, positions: Floats) -> Floats:
        if self.step:
            return super().snap(positions)
        decimals = 6 - math.floor(math.log10(min(self.low, self.high - self.low) if self.log else self.span))
        numbers = self.numbers(positions.clip(0, 1))
        return self._clean(numbers, decimals, positions <= 0, positions >= 1).clip(self.low, self.high)

    def _clean(self, numbers: Floats, decimals: int, lowest: Any, highest: Any) -> Floats:
        return np.where(lowest, self.low, np.where(highest, self.high, numbers.round(decimals))) + 0.0

    def _nearest(self, number: float) -> float:
        return super()._nearest(number) if self.step else min(max(number, self.low), self.high)
