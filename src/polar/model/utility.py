"""What a fit says about the utility."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polar import limits
from polar.arrays import Floats, Ints, one_thread
from polar.errors import LimitError
from polar.feedback import Answer
from polar.gp.fit import Fit
from polar.gp.process import View, cholesky
from polar.model.encoding import Encoding
from polar.model.observations import Scale
from polar.settings import Settings
from polar.space import Space


@dataclass(frozen=True, eq=False)
class UtilityPosterior:
    """Methods take points, of shape (n, parameters)."""

    settings: Settings
    answers: Sequence[Answer]
    scale: Scale
    encoding: Encoding
    fit: Fit
    points: Floats  # those that the answers speak of
    owners: Ints  # the answer behind each site
    memo: dict[str, Any] = field(default_factory=dict)  # for results that searches of this posterior share

    @property
    def space(self) -> Space:
        return self.settings.space

    def at(self, points: Floats) -> View:
        return self.fit.process.at(self.encoding(points))

    def mean(self, points: Floats) -> Floats:
        return self._chunked(points, lambda part: self.at(part).mean)

    def moments(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance."""
        mean, variance = self._chunked(points, lambda part: np.stack([(v := self.at(part)).mean, v.variance]))
        return mean, variance

    def covariance(self, points: Floats) -> Floats:
        with one_thread():
            view = self.at(_few(points))
            covariance = view.covariance(view)
            return (covariance + covariance.T) / 2

    def draws(self, points: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Joint draws of the utility, of shape (count, n)."""
        with one_thread():
            return self.at(_few(points)).draws(count, rng)

    def prior_draws(self, points: Floats, count: int, rng: np.random.Generator) -> Floats:
        """The same before any answer, under the hyperparameters as they now stand."""
        prior, inputs = self.fit.process.prior, self.encoding(_few(points))
        with one_thread():
            factor = cholesky(prior.covariance(inputs, inputs))
            return prior.mean(inputs) + rng.standard_normal((count, len(points))) @ factor.T

    def _chunked(self, points: Floats, compute: Callable[[Floats], Floats]) -> Floats:
        size = max(200_000 // (len(self.fit.process.design.support) + self.fit.inputs.shape[1]), 100)
        with one_thread():
            parts = [compute(points[start : start + size]) for start in range(0, max(len(points), 1), size)]
        return np.concatenate(parts, axis=-1)


def _few(points: Floats) -> Floats:
    if len(points) > limits.COVARIANCE_ACTIONS:
        raise LimitError(
            f"a covariance covers at most {limits.COVARIANCE_ACTIONS:,} actions (got {len(points):,})"
        )
    return points
