"""What the model says about some actions."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polar.arrays import Floats

if TYPE_CHECKING:
    from polar.model.posterior import Posterior


class Prediction:
    """Each part is computed when it is first read, so a million means need no covariance."""

    def __init__(self, posterior: "Posterior", points: Floats) -> None:
        self._posterior, self._points = posterior, points

    def __repr__(self) -> str:
        return f"Prediction(mean={self.mean.round(3)}, std={self.std.round(3)})"

    @cached_property
    def mean(self) -> Floats:
        return self._posterior.mean(self._points)

    @cached_property
    def std(self) -> Floats:
        return np.sqrt(self._posterior.moments(self._points)[1])

    @cached_property
    def covariance(self) -> Floats:
        return self._posterior.covariance(self._points)

    @cached_property
    def label_probabilities(self) -> Floats | None:
        """Of shape (actions, labels); None if the study has no labels."""
        if not self._posterior.settings.labels:
            return None
        return self._posterior.label_probabilities(self.mean, self.std**2)

    @cached_property
    def labels(self) -> list[str] | None:
        """The likeliest label of each action."""
        names, chances = self._posterior.settings.labels, self.label_probabilities
        return None if chances is None or not names else [names[rank] for rank in chances.argmax(1)]
