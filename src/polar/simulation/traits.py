"""How a synthetic person answers."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field
from pydantic.dataclasses import dataclass

from polar.arrays import Floats
from polar.checked import STRICT_KEYS, Checked, Number, Positive, plain
from polar.errors import SettingsError, unknown

_Width = Annotated[Number, Field(ge=0)]
_Share = Annotated[Number, Field(ge=0, le=1)]

PRESETS: dict[str, dict[str, float]] = {
    "exact": {"preference_noise": 0, "suggestion_noise": 0, "label_noise": 0},
    "careful": {},
    "noisy": {"preference_noise": 0.08, "suggestion_noise": 0.12, "label_noise": 0.12},
}


@dataclass(frozen=True, kw_only=True, config=STRICT_KEYS)
class Traits(Checked):
    """Noise, thresholds and widths are on the utility's scale of 0 to 1. By default, a careful person."""

    preference_noise: _Width = 0.02
    suggestion_noise: _Width = 0.04
    label_noise: _Width = 0.05
    link: Literal["logistic", "probit"] = "logistic"
    thresholds: Annotated[tuple[Number, ...] | None, BeforeValidator(plain)] = None  # even by default
    tie: _Width = 0.0  # a smaller felt difference is a tie
    strong: Positive | None = None  # a larger felt difference is a strong preference
    lapse: _Share = 0.0  # of answers, given at random
    suggestion_rate: _Share = 0.5  # of trials, on which the person looks for something better
    suggests: Literal["parameter", "action"] = "parameter"  # more or less of one, or any action in the window
    window: Annotated[Number, Field(gt=0, le=1)] = 0.2  # of each range, and at least one step
    failing: Annotated[Number, Field(ge=0, lt=0.5)] = 0.0  # share of actions, beyond a random plane
    fail_below: Annotated[Number, Field(gt=0, lt=1)] | None = None  # a utility under which actions fail

    @classmethod
    def subject(cls, given: dict[str, Any]) -> str:
        return "person"

    @staticmethod
    def of(given: "Traits | Mapping[str, Any] | str") -> "Traits":
        """From a preset's name, or from keywords."""
        if isinstance(given, Traits):
            return given
        if isinstance(given, Mapping):
            return Traits(**given)
        if not isinstance(given, str) or given not in PRESETS:
            raise SettingsError(unknown("person", given, PRESETS))
        return Traits.of(PRESETS[given])

    def __post_init__(self) -> None:
        if any(low >= high for low, high in pairwise(self.thresholds or ())):
            raise ValueError(f"thresholds should rise (got {self.thresholds})")
        if self.strong is not None and self.strong <= self.tie:
            raise ValueError(f"strong ({self.strong:g}) must be above tie ({self.tie:g})")

    def cuts(self, labels: Sequence[str]) -> Floats:
        """The utilities at which one label gives way to the next."""
        if self.thresholds is None or not labels:
            return np.linspace(0, 1, len(labels) + 1)[1:-1]
        if len(self.thresholds) != len(labels) - 1:
            raise SettingsError(
                f"person: thresholds should have {len(labels) - 1} numbers, one fewer than the labels"
            )
        return np.array(self.thresholds)
