"""Conditioning the prior on Gaussian sites, and predicting anywhere."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from polar.arrays import Floats, Ints
from polar.gp.likelihood import Link
from polar.gp.prior import Prior


@dataclass(frozen=True)
class Sites:
    """Each says that r[plus] - r[minus] fell in (lower, upper). A `minus` of -1 subtracts nothing."""

    plus: Ints
    minus: Ints
    lower: Floats
    upper: Floats
    noise: Floats
    guess: Floats  # the answer's probability in a lapse
    link: Link
    lapse: float


def cholesky(matrix: Floats) -> Floats:
    """The lower factor of a covariance that rounding may have left a little indefinite."""
    scale = matrix.trace() / max(len(matrix), 1) + 1e-300
    for extra in (1e-11, 1e-8, 1e-5, 1e-2):
        padded = matrix.copy()
        padded.flat[:: len(matrix) + 1] += extra * scale
        factor, failed = lapack.dpotrf(padded.T, lower=True, overwrite_a=True)
        if not failed:
            return factor
    raise np.linalg.LinAlgError("the covariance is not positive")


def _inverse(lower: Floats) -> Floats:
    return lapack.dtrtri(lower, lower=True)[0] if len(lower) else lower


def _times(rows: Floats, lower: Floats, *, transposed: bool = False) -> Floats:
    """`rows @ lower` or `rows @ lower.T`, in half the time."""
    return blas.dtrmm(1.0, lower, rows.T, lower=True, trans_a=not transposed).T if rows.size else rows


class Design:
    """The sites as linear functions of independent unit normals: z = offset + features @ w.

    Exact if the `support` is None, which stands for all the inputs. Otherwise the support carries the
    other inputs, and what it cannot explain of a site is that site's `residual` variance.
    """

    def __init__(self, prior: Prior, inputs: Floats, plus: Ints, minus: Ints, support: Floats | None = None):
        self.prior, self.support = prior, inputs if support is None else support
        self.smooth = prior.smooth(self.support, self.support)
        self.factor = cholesky(prior.covariance(self.support, self.support, self.smooth))
        rows, mean = np.zeros((len(inputs) + 1, len(self.support))), np.zeros(len(inputs) + 1)
        if support is None:
            rows[:-1] = self.factor
        else:
            rows[:-1] = _times(prior.covariance(inputs, support), self.whiten, transposed=True)
        mean[:-1] = prior.mean(inputs)
        self.features, self.offset = rows[plus], mean[plus] - mean[minus]
        self.features -= rows[minus]
        self.residual = np.zeros(len(plus))
        if support is not None:
            whole = np.where(
                minus < 0, prior.variance(inputs)[plus], prior.apart(inputs[plus], inputs[minus])
            )
            self.residual = np.maximum(whole - np.einsum("ij,ij->i", self.features, self.features), 0)

    @cached_property
    def whiten(self) -> Floats:
        return _inverse(self.factor)


def spanning(prior: Prior, inputs: Floats, count: int) -> Ints:
    """A pivoted Cholesky factorisation: each pick is the action that the earlier picks explain least."""
    left, rows, picks = prior.variance(inputs), np.zeros((count, len(inputs))), list[int]()
    while len(picks) < count and left.max() > 0:
        block = np.argsort(-left, kind="stable")[:100]
        done = len(picks)
        columns = prior.covariance(inputs[block], inputs) - rows[:done, block].T @ rows[:done]
        for _ in range(min(25, count - done)):
            best = int(left[block].argmax())
            pick, fresh = int(block[best]), rows[done : len(picks)]
            if left[pick] <= 0:
                break
            rows[len(picks)] = (columns[best] - fresh[:, pick] @ fresh) / np.sqrt(left[pick])
            left -= rows[len(picks)] ** 2
            left[pick] = 0
            picks.append(pick)
    return np.array(picks)


class Process:
    """The prior times the sites' Gaussians."""

    def __init__(self, design: Design, tau: Floats, nu: Floats) -> None:
        self.design, self.prior, self.tau, self.nu = design, design.prior, tau, nu
        scaled = design.features * np.sqrt(tau)[:, None] if tau.any() else design.features[:0]
        precision = scaled.T @ scaled
        precision.flat[:: len(precision) + 1] += 1
        factor, failed = lapack.dpotrf(precision.T, lower=True)
        self._factor = cholesky(precision) if failed else factor
        pull = (nu - tau * design.offset) @ design.features
        self.whitened: Floats = lapack.dpotrs(self._factor, pull, lower=True)[0] if len(pull) else pull
        self.site_means = design.offset + design.features @ self.whitened

    @cached_property
    def _root(self) -> Floats:
        """`root.T @ root` is the covariance of w."""
        return _inverse(self._factor)

    @cached_property
    def site_variances(self) -> Floats:
        features = self.design.features
        spread = _times(features, self._root, transposed=True) if self.tau.any() else features
        return np.einsum("ij,ij->i", spread, spread)

    def cavity(self) -> tuple[Floats, Floats]:
        """The mean and variance of each site's z, given all the other sites."""
        variance = self.site_variances / np.maximum(1 - self.tau * self.site_variances, 1e-12)
        return self.site_means + variance * (self.tau * self.site_means - self.nu), variance

    @cached_property
    def weights(self) -> Floats:
        """The mean is the prior's plus `covariance(x, support) @ weights`."""
        return self.whitened @ self.design.whiten

    @cached_property
    def shrink(self) -> Floats:
        """The covariance is the prior's less `k @ shrink @ k.T`, where k is `covariance(x, support)`."""
        explained = -(self._root.T @ self._root)
        explained.flat[:: len(explained) + 1] += 1
        return _times(_times(explained, self.design.whiten).T, self.design.whiten)

    def at(self, inputs: Floats) -> "View":
        return View(self, inputs)

    def slopes(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The mean's derivatives by each input's coordinates, and by the basis functions (their weights)."""
        prior, support = self.prior, self.design.support
        pull = prior.smooth(inputs, support) * self.weights
        towards = pull @ prior.coordinates(support) - pull.sum(1, keepdims=True) * prior.coordinates(inputs)
        by_basis = prior.weight_means + prior.weight_stds**2 * (self.weights @ prior.basis(support))
        return towards / prior.lengthscales, by_basis

    def correction(self, prior_draws: Floats, rng: np.random.Generator) -> Floats:
        """Weights that turn prior draws into posterior ones, given their centred values on the support."""
        fresh = self.whitened + rng.standard_normal(prior_draws.shape) @ self._root
        return (fresh - prior_draws @ self.design.whiten.T) @ self.design.whiten


class View:
    """The posterior at some inputs. Each part is computed when it is first needed."""

    def __init__(self, process: Process, inputs: Floats) -> None:
        self.process, self.inputs = process, inputs
        self.cross = process.prior.covariance(inputs, process.design.support)
        self.mean = process.prior.mean(inputs) + self.cross @ process.weights

    @cached_property
    def _shrunk(self) -> Floats:
        return self.cross @ self.process.shrink

    @cached_property
    def variance(self) -> Floats:
        total = self.process.prior.variance(self.inputs)
        return np.maximum(total - np.einsum("ij,ij->i", self._shrunk, self.cross), 1e-14 * total)

    def __getitem__(self, rows: Ints | slice) -> "View":
        part = copy(self)
        vars(part).update({name: value[rows] for name, value in vars(self).items() if name != "process"})
        return part

    def versus(self, other: "View") -> tuple[Floats, Floats]:
        """The mean and variance of each utility less that at the one input of `other`."""
        variance = self.variance + other.variance - 2 * other.covariance(self)[0]
        return self.mean - other.mean, np.maximum(variance, 1e-12 * other.variance)

    def covariance(self, other: "View") -> Floats:
        return self.process.prior.covariance(self.inputs, other.inputs) - self._shrunk @ other.cross.T

    def draws(self, count: int, rng: np.random.Generator) -> Floats:
        """Joint draws, of shape (count, inputs)."""
        return self.mean + rng.standard_normal((count, len(self.mean))) @ cholesky(self.covariance(self)).T
