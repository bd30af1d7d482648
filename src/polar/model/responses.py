"""What a fit says about how the person answers."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from polar.arrays import Floats
from polar.feedback import Answer
from polar.gp.ep import left_out
from polar.gp.fit import expecting
from polar.gp.hyper import Cut, Noise
from polar.gp.likelihood import interval_probability, noise_variance, tilted
from polar.model.observations import Scale, observe
from polar.model.utility import UtilityPosterior


class ResponsePosterior(UtilityPosterior):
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
        mean = sign * (sign @ view.mean)
        variance = np.maximum(sign @ view.covariance(view) @ sign, np.zeros(2))
        lower, noise = np.full(2, self.cuts[Cut.TIE] * self.scale.ties), self.noises[[Noise.PREFERENCE] * 2]
        log = tilted(sites.link, lower, np.full(2, np.inf), mean, variance, noise, sites.lapse).log
        return float(np.exp(log[0] - np.logaddexp(*log)))

    def chance(self, answer: Answer) -> float:
        """The probability of an answer that the model has not been told."""
        points, seen, _ = observe(self.space, Scale.of(self.scale.labels, [*self.answers, answer]), [answer])
        view, sites = self.at(points), self.fit.hyper.sites(self.fit.values, seen)
        rows = np.eye(len(points) + 1)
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

    def expecting(self, point: Floats, rivals: Floats) -> Self:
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
