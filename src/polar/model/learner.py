"""Fits posteriors for one study, and keeps the latest."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from polar.arrays import Floats, one_thread
from polar.feedback import Answer
from polar.gp.fit import fit
from polar.model.beliefs import hyperprior
from polar.model.earlier import Crowd
from polar.model.encoding import Encoding
from polar.model.observations import Observed, Scale, observed
from polar.model.posterior import Posterior
from polar.settings import Settings


class Learner:
    def __init__(self, earlier: Sequence[Mapping[str, Any]] = ()) -> None:
        """`earlier` holds each earlier person's settings and answers, as a study file does."""
        self._earlier = earlier
        self._latest: Posterior | None = None
        self._learnt: tuple[bytes, Floats] | None = None
        self._encoded: Encoding | None = None
        self._observed: Observed | None = None
        self._hyperprior = lru_cache(4)(hyperprior)

    def fit(self, settings: Settings, answers: Sequence[Answer]) -> Posterior:
        latest = self._latest
        if latest is None or latest.settings is not settings or latest.answers != answers:
            self._latest = latest = None  # frees its matrices before the new ones are made
            self._latest = latest = self.refit(settings, answers)
        return latest

    def refit(self, settings: Settings, answers: Sequence[Answer]) -> Posterior:
        with one_thread():
            encoding = self._encoding(settings)
            scale, model = Scale.of(settings.labels, answers), settings.resolved_model
            self._observed = read = observed(settings.space, scale, answers, self._observed)
            seen, inputs = read.sites, encoding(read.points)
            hyper = self._hyperprior(model, encoding, scale, frozenset(seen.noise.tolist()))
            try:
                found = fit(hyper, inputs, seen, model.inference or "ep", self._learnt)
                self._learnt = found.lesson, found.values
            except (np.linalg.LinAlgError, FloatingPointError) as error:
                warnings.warn(
                    f"the fit failed ({error}); using Laplace with typical hyperparameters", stacklevel=2
                )
                found = fit(replace(hyper, loadings=hyper.loadings * 0), inputs, seen, "laplace")
            return Posterior(settings, read.answers, scale, encoding, found, read.points, read.owners)

    def _encoding(self, settings: Settings) -> Encoding:
        if self._encoded is None or self._encoded.space is not settings.space:
            people = [
                Learner().refit(
                    Settings.from_dict(one["settings"]), list(map(Answer.from_dict, one["answers"]))
                )
                for one in self._earlier
                if one["answers"]
            ]
            crowd = Crowd(settings.space, people) if people else None
            self._encoded = Encoding(
                settings.space, hill=settings.resolved_model.prior == "hill", crowd=crowd
            )
        return self._encoded
