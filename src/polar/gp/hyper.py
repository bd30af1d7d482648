"""Hyperparameters: how they shape the prior and the sites, and learning them from the evidence."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from polar.arrays import Floats, Ints
from polar.gp.ep import DAMPING, sweep
from polar.gp.likelihood import Link, Tilted
from polar.gp.prior import Prior
from polar.gp.process import Design, Process, Sites

ROUNDS = 5


class Cut(IntEnum):
    """Places in the table of cuts. The thresholds between labels follow from `THRESHOLDS` on."""

    BOTTOM, TOP, ZERO, TIE, MINUS_TIE, STRONG, THRESHOLDS = range(7)


class Noise(IntEnum):
    PREFERENCE, SUGGESTION, LABEL = range(3)


@dataclass(frozen=True)
class Observations:
    """Sites whose cuts and noise are still places in tables."""

    plus: Ints
    minus: Ints
    lower: Ints
    upper: Ints
    noise: Ints
    guess: Floats

    def __len__(self) -> int:
        return len(self.plus)

    def subset(self, chosen: Ints) -> tuple["Observations", Ints]:
        """The chosen sites, and the rows of the inputs that they now count from."""
        part = Observations(*(column[chosen] for column in vars(self).values()))
        rows = np.setdiff1d(np.append(part.plus, part.minus), -1)
        minus = np.where(part.minus < 0, -1, rows.searchsorted(part.minus))
        return replace(part, plus=rows.searchsorted(part.plus), minus=minus), rows


@dataclass(frozen=True)
class Hyperprior:
    """The hyperparameters are `centre + loadings @ u` for unit normals u, so a row of zeros is fixed.

    In order: the logs of each coordinate's lengthscale, the amplitude and each basis function's deviation;
    the logs of the three noises, the tie's half-width and the ordinary preference's width; the mean
    threshold; and the logs of the gaps between thresholds.
    """

    centre: Floats
    loadings: Floats
    coordinates: int
    weight_ratios: Floats  # each basis function's mean weight over its deviation
    jitter: float
    link: Link
    lapse: float

    @property
    def split(self) -> int:
        """Where the prior's hyperparameters end and the sites' begin."""
        return self.coordinates + 1 + len(self.weight_ratios)

    def prior(self, values: Floats) -> Prior:
        scales = np.exp(values[: self.split])
        stds = scales[self.coordinates + 1 :]
        return Prior(
            scales[: self.coordinates], scales[self.coordinates], self.weight_ratios * stds, stds, self.jitter
        )

    def noises(self, values: Floats) -> Floats:
        return np.exp(values[self.split : self.split + 3])

    def cuts(self, values: Floats) -> tuple[Floats, Floats]:
        """The table of cuts, and its derivatives by the hyperparameters that follow the noises."""
        own = values[self.split + 3 :]
        tie, width, gaps = np.exp(own[0]), np.exp(own[1]), np.exp(own[3:])
        steps = self._staircase * gaps
        table = np.concatenate([[-np.inf, np.inf, 0, tie, -tie, tie + width], own[2] + steps.sum(1)])
        slopes = np.zeros((len(table), len(own)))
        slopes[Cut.TIE : Cut.THRESHOLDS, 0], slopes[Cut.STRONG, 1] = (tie, -tie, tie), width
        slopes[Cut.THRESHOLDS :, 2], slopes[Cut.THRESHOLDS :, 3:] = 1, steps
        return table, slopes

    @cached_property
    def _staircase(self) -> Floats:
        """How far each threshold moves from their mean as each gap widens."""
        gaps = len(self.centre) - self.split - 6
        below = np.tri(gaps + 1, gaps, -1)
        return below - below.mean(0)

    def sites(self, values: Floats, seen: Observations) -> Sites:
        cuts, noises = self.cuts(values)[0], self.noises(values)
        return Sites(
            seen.plus,
            seen.minus,
            cuts[seen.lower],
            cuts[seen.upper],
            noises[seen.noise],
            seen.guess,
            self.link,
            self.lapse,
        )

    def site_gradients(self, values: Floats, seen: Observations, site: Tilted) -> Floats:
        """Each site's log probability by the sites' hyperparameters, of shape (n, hyperparameters)."""
        slopes = self.cuts(values)[1]
        by_cuts = site.by_lower[:, None] * slopes[seen.lower] + site.by_upper[:, None] * slopes[seen.upper]
        return np.hstack([np.eye(3)[seen.noise] * site.by_log_noise[:, None], by_cuts])


def learn(hyper: Hyperprior, inputs: Floats, seen: Observations) -> tuple[Floats, tuple[Floats, Floats]]:
    """The most probable hyperparameters under EP's evidence, and the sites to warm-start from.

    Each round is one EP sweep and one damped Newton step. The number of rounds is fixed and the start is
    always the same, so the result is a function of the answers alone.
    """
    loadings, split = hyper.loadings, hyper.split
    latent, values = np.zeros(loadings.shape[1]), hyper.centre
    tau, nu = np.zeros((2, len(seen)))
    for round_ in range(ROUNDS + 2):
        if round_ not in (1, 2):  # the first sweeps only settle the sites
            design = Design(hyper.prior(values), inputs, seen.plus, seen.minus)
            sites = hyper.sites(values, seen)
        process = Process(design, tau, nu)
        tau, nu, site = sweep(process, sites, DAMPING if round_ < 4 else 0.6)
        if round_ < 2:
            continue
        gradient, curvature = design.prior.sensitivities(
            inputs, design.smooth, process.weights, process.shrink
        )
        each = hyper.site_gradients(values, seen, site) @ loadings[split:]
        information = (
            (loadings[:split].T * curvature) @ loadings[:split] + each.T @ each + np.eye(len(latent))
        )
        step = np.linalg.solve(information, gradient @ loadings[:split] + each.sum(0) - latent)
        latent = latent + step / max(1, 2 * np.abs(step).max())
        values = hyper.centre + loadings @ latent
    return values, (tau, nu)
