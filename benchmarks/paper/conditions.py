"""The person and the model that the paper's simulations share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polar
from polar.simulation import LANDSCAPES, Traits
from polar.simulation.plan import LABELS

DEFAULTS = ("optimize", "map")
LENGTHSCALES = {"peaks": 0.15, "hartmann3": 0.25, "hartmann6": 0.3}
THRESHOLDS = {"peaks": (0.35, 0.5, 0.65, 0.8)}  # its lowest label covers the pit; the others' are even
DEVIATIONS = 4  # of the prior, that span the utility's range


@dataclass(frozen=True)
class Lab:
    runs: Path
    seeds: int
    trials: int
    jobs: int | None

    def folder(self, strategy: str) -> Path:
        return self.runs / strategy

    def options(self, utility: str, strategy: str) -> dict[str, Any]:
        """The paper's strategies are told the person's noise and thresholds. The defaults are not."""
        person = Traits(suggests="action", suggestion_rate=1, thresholds=THRESHOLDS.get(utility))
        model = polar.Model(
            lengthscales=[LENGTHSCALES[utility]] * len(LANDSCAPES[utility](0, None).space),
            signal_variance=1,
            preference_noise=DEVIATIONS * person.preference_noise,
            suggestion_noise=DEVIATIONS * person.suggestion_noise,
            label_noise=DEVIATIONS * person.label_noise,
            thresholds=list(DEVIATIONS * (person.cuts(LABELS) - 0.5)),
        )
        shared = {"strategy": strategy, "person": person, "labels": LABELS, "trials": self.trials}
        return shared if strategy in DEFAULTS else shared | {"model": model}
