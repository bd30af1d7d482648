"""The posterior over a space's actions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from polar import limits
from polar.arrays import Floats, Ints, Mask, among, distinct, one_thread
from polar.errors import LimitError
from polar.feedback import Answer, Failure, Rating
from polar.gp.ep import left_out
from polar.gp.fit import Fit, expecting
from polar.gp.hyper import Cut, Noise
from polar.gp.likelihood import interval_probability, noise_variance, tilted
from polar.gp.process import View, cholesky
from polar.model.encoding import Encoding
from polar.model.failures import FailureRisk
from polar.model.observations import Scale, observe
from polar.model.prediction import Prediction
from polar.settings import Settings
from polar.space import Region, Space

CAUTION = {"optimize": -0.5, "map": 1.0, "roial": -0.45}  # minus the paper's λ; 0 for the other strategies
RISK = 0.3  # the largest chance of failure that is acceptable


@dataclass(frozen=True, eq=False)
class Posterior:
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

    # The utility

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

    def predict(self, points: Floats) -> Prediction:
        return Prediction(self, points)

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

    # The person's answers

    @cached_property
    def noises(self) -> Floats:
        return self.fit.hyper.noises(self.fit.values)

    @cached_property
    def cuts(self) -> Floats:
        return self.fit.hyper.cuts(self.fit.values)[0]

    @property
    def thresholds(self) -> Floats:
        """The finite ones."""
        return self.cuts[Cut.THRESHOLDS : Cut.THRESHOLDS + max(len(self.scale.labels) - 1, 0)]

    def label_probabilities(self, mean: Floats, variance: Floats) -> Floats:
        """Of shape (n, labels)."""
        edges, sites = np.concatenate([[-np.inf], self.thresholds, [np.inf]]), self.fit.sites
        columns = [
            interval_probability(sites.link, edges[k], edges[k + 1], mean, variance, self.noises[Noise.LABEL])
            for k in range(len(edges) - 1)
        ]
        return np.column_stack(columns) * (1 - sites.lapse) + sites.lapse / len(columns)

    def probability(self, pair: Floats) -> float:
        """That the first of two points would be preferred, given that one is."""
        view, sites, sign = self.at(pair), self.fit.sites, np.array([1.0, -1.0])
        mean, variance = (
            sign * (sign @ view.mean),
            np.maximum(sign @ view.covariance(view) @ sign, np.zeros(2)),
        )
        lower, noise = np.full(2, self.cuts[Cut.TIE] * self.scale.ties), self.noises[[Noise.PREFERENCE] * 2]
        log = tilted(sites.link, lower, np.full(2, np.inf), mean, variance, noise, sites.lapse).log
        return float(np.exp(log[0] - np.logaddexp(*log)))

    def chance(self, answer: Answer) -> float:
        """The probability of an answer that the model has not been told."""
        if isinstance(answer, Failure):
            return float(self.failure_chance(self.space.points([answer.action]))[0])
        points, seen, _ = observe(self.space, Scale.of(self.scale.labels, [*self.answers, answer]), [answer])
        view, sites, rows = (
            self.at(points),
            self.fit.hyper.sites(self.fit.values, seen),
            np.eye(len(points) + 1),
        )
        signs = (rows[seen.plus] - rows[seen.minus])[:, :-1]
        mean, variance = signs @ view.mean, ((signs @ view.covariance(view)) * signs).sum(1).clip(0)
        found = tilted(
            sites.link, sites.lower, sites.upper, mean, variance, sites.noise, sites.lapse, sites.guess
        )
        return float(np.exp(found.log.sum()))

    def plausibility(self) -> Floats:
        """For each answer, the probability that all the others give to its least likely part."""
        lowest = np.ones(len(self.answers))
        np.minimum.at(lowest, self.owners, np.exp(left_out(self.fit.process, self.fit.sites)[0].log))
        return lowest

    def expecting(self, point: Floats, rivals: Floats) -> "Posterior":
        """As certain as it will be once `point` has been judged, with the same mean."""
        points, feedback = np.vstack([point, rivals]), self.settings.feedback
        minus = [-1] * ("rating" in feedback) + list(range(1, len(points))) * ("preference" in feedback)
        minus, view = minus or [-1], self.at(points)
        covariance = np.pad(view.covariance(view), (0, 1))
        variance = covariance[0, 0] + covariance[minus, minus] - 2 * covariance[0, minus]
        noise = self.noises[[Noise.LABEL if row < 0 else Noise.PREFERENCE for row in minus]]
        # An even yes-or-no question removes 2/π of the variance at most.
        tau = 1 / (
            noise_variance(self.fit.sites.link, noise) * np.pi / 2 + variance.clip(0) * (np.pi / 2 - 1)
        )
        return replace(self, fit=expecting(self.fit, view.inputs, [0] * len(minus), minus, tau))

    # What to stay away from

    @cached_property
    def _risk(self) -> FailureRisk:
        if "risk" not in self.memo:
            self.memo["risk"] = FailureRisk(self.space, self.tried, distinct(self.failed))
        return self.memo["risk"]

    def failure_chance(self, points: Floats) -> Floats:
        return (
            self._chunked(points, lambda part: self._risk(part))
            if len(self.failed)
            else np.zeros(len(points))
        )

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
        caution = (
            CAUTION.get(self.settings.strategy, 0.0)
            if self.settings.caution is None
            else self.settings.caution
        )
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

    @property
    def hyperparameters(self) -> dict[str, Any]:
        """Given and learnt alike, under the names and in the units of `Model`."""
        prior, encoding = self.fit.process.prior, self.encoding
        lengthscales = np.empty(len(self.space))
        lengthscales[encoding.owners] = prior.lengthscales
        model = self.settings.resolved_model
        return {
            "inference": model.inference,
            "link": model.link,
            "prior": model.prior,
            "lengthscales": (lengthscales * encoding.spans).tolist(),
            "signal_variance": float(prior.amplitude**2),
            "jitter": prior.jitter,
            **{f"{kind.name.lower()}_noise": float(self.noises[kind]) for kind in Noise},
            "thresholds": self.thresholds.tolist() or None,
            "lapse": self.fit.sites.lapse,
            "tie_width": float(self.cuts[Cut.TIE]) if self.scale.ties else None,
            "strong_width": float(self.cuts[Cut.STRONG]) if self.scale.strong else None,
        }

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
