"""The posterior over a space's actions, with what to stay away from."""

from functools import cached_property

import numpy as np

from polar.arrays import Floats, Mask, among, distinct
from polar.feedback import Answer, Failure, Rating
from polar.gp.likelihood import tilted
from polar.model.failures import FailureRisk
from polar.model.prediction import Prediction
from polar.model.responses import ResponsePosterior
from polar.space import Region

CAUTION = {"optimize": -0.5, "map": 1.0, "roial": -0.45}  # minus the paper's λ; 0 for the other strategies
RISK = 0.3  # the largest chance of failure that is acceptable


class Posterior(ResponsePosterior):
    def predict(self, points: Floats) -> Prediction:
        return Prediction(self, points)

    def chance(self, answer: Answer) -> float:
        if isinstance(answer, Failure):
            return float(self.failure_chance(self.space.points([answer.action]))[0])
        return super().chance(answer)

    @cached_property
    def failed(self) -> Floats:
        return self.space.points([answer.action for answer in self.answers if isinstance(answer, Failure)])

    @cached_property
    def tried(self) -> Floats:
        """The points that ran and were judged."""
        points = distinct(self.space.points([action for a in self.answers for action in a.tried_actions]))
        return points[~among(points, self.failed)]

    @cached_property
    def region(self) -> Region:
        """What is permitted and has not failed."""
        return Region.whole(self.space).without(self.failed)

    @cached_property
    def _risk(self) -> FailureRisk:
        if "risk" not in self.memo:
            self.memo["risk"] = FailureRisk(self.space, self.tried, distinct(self.failed))
        return self.memo["risk"]

    def failure_chance(self, points: Floats) -> Floats:
        return self._chunked(points, self._risk) if len(self.failed) else np.zeros(len(points))

    @cached_property
    def floor(self) -> float:
        """The threshold above the labels to avoid."""
        avoid = self.settings.avoid
        return -np.inf if avoid is None else float(self.thresholds[self.scale.labels.index(avoid)])

    @property
    def found_acceptable(self) -> bool:
        """Whether any action has been rated above the labels to avoid."""
        labels, avoid = self.scale.labels, self.settings.avoid
        good = labels[labels.index(avoid) + 1 :] if avoid else labels
        return any(isinstance(answer, Rating) and answer.label in good for answer in self.answers)

    def clears_floor(self, mean: Floats, variance: Floats) -> Mask:
        """The paper's region of interest: mean + λ sd > threshold."""
        given = self.settings.caution
        caution = CAUTION.get(self.settings.strategy, 0.0) if given is None else given
        return mean - caution * np.sqrt(variance) > self.floor

    def acceptable(self, points: Floats) -> Mask:
        """Which points are in the region of interest and unlikely to fail."""
        safe = self.failure_chance(points) <= RISK
        return safe & self.clears_floor(*self.moments(points)) if self.settings.avoid else safe

    def likeliest_acceptable(self, points: Floats) -> int:
        mean, variance = self.moments(points)
        edges = np.full(len(points), self.floor), np.full(len(points), np.inf)
        log = tilted("probit", *edges, mean, variance, np.zeros(len(points))).log
        return int((log + np.log1p(-self.failure_chance(points).clip(0, 1 - 1e-12))).argmax())

    def acceptable_among(self, points: Floats) -> Floats:
        """The acceptable points, or else the one most likely to be."""
        mask = self.acceptable(points)
        return points[mask] if mask.any() or not len(points) else points[[self.likeliest_acceptable(points)]]
