"""The prior: a squared-exponential process plus a weighted sum of basis functions."""

import math
from dataclasses import dataclass

import numpy as np

from polar.arrays import Floats


@dataclass(frozen=True)
class Prior:
    """A row of inputs holds an action's coordinates, its basis functions, and a tag that identifies it."""

    lengthscales: Floats  # one for each coordinate
    amplitude: float
    weight_means: Floats  # one for each basis function
    weight_stds: Floats
    jitter: float  # added variance where two actions are the same

    def coordinates(self, inputs: Floats) -> Floats:
        return inputs[:, : len(self.lengthscales)] / self.lengthscales

    def basis(self, inputs: Floats) -> Floats:
        return inputs[:, len(self.lengthscales) : -1]

    def mean(self, inputs: Floats) -> Floats:
        return self.basis(inputs) @ self.weight_means

    def variance(self, inputs: Floats) -> Floats:
        return self.basis(inputs) ** 2 @ self.weight_stds**2 + (self.amplitude**2 + self.jitter)

    def apart(self, first: Floats, second: Floats) -> Floats:
        """The variance of the difference between each pair of distinct rows."""
        step = first - second
        smooth = -np.expm1(-0.5 * (self.coordinates(step) ** 2).sum(1)) * self.amplitude**2
        return 2 * (smooth + self.jitter) + self.basis(step) ** 2 @ self.weight_stds**2

    def smooth(self, first: Floats, second: Floats) -> Floats:
        """The squared-exponential part of the covariance."""
        top = 2 * math.log(self.amplitude)
        exponent = self._padded(first, -1, top).T @ self._padded(second, -2, 0)
        # The floor keeps products clear of subnormal numbers, which are slow.
        return np.exp(exponent.clip(-100, top, out=exponent), out=exponent)

    def _padded(self, inputs: Floats, row: int, shift: float) -> Floats:
        """Coordinates as columns, with two more rows that make one product give x·y - |x|²/2 - |y|²/2."""
        padded = np.ones((len(self.lengthscales) + 2, len(inputs)))
        own = np.divide(inputs.T[: len(self.lengthscales)], self.lengthscales[:, None], out=padded[:-2])
        padded[row] = shift - 0.5 * np.einsum("ij,ij->j", own, own)
        return padded

    def covariance(self, first: Floats, second: Floats, smooth: Floats | None = None) -> Floats:
        total = self.smooth(first, second) if smooth is None else smooth.copy()
        if len(self.weight_stds):
            total += (self.basis(first) * self.weight_stds**2) @ self.basis(second).T
        total.flat[np.flatnonzero(first[:, -1:] == second[:, -1].copy())] += self.jitter
        return total

    def sensitivities(
        self, inputs: Floats, smooth: Floats, weights: Floats, shrink: Floats
    ) -> tuple[Floats, Floats]:
        """The gradient of the log evidence, and a bound on its curvature.

        Both are by the logs of the lengthscales, the amplitude and the weights' scales (mean and deviation
        together). `weights` and `shrink` are those of the conditioned process.
        """
        coordinates, basis = self.coordinates(inputs), self.basis(inputs)

        def by_smooth(matrix: Floats) -> Floats:
            sums = matrix.sum(1)
            by_lengths = sums @ coordinates**2 - np.einsum("ij,ij->j", coordinates, matrix @ coordinates)
            return np.append(by_lengths, sums.sum())

        pull, precision = weights @ basis, np.einsum("ij,ij->j", basis, shrink @ basis)
        fit = np.append(by_smooth(smooth * np.outer(weights, weights)), (pull * self.weight_stds) ** 2)
        cost = np.append(by_smooth(smooth * shrink), precision * self.weight_stds**2)
        gradient, curvature = fit - cost, np.abs(fit) + np.abs(cost)
        rest = len(self.lengthscales) + 1
        gradient[rest:] += pull * self.weight_means
        curvature[rest:] += precision * self.weight_means**2
        return gradient, curvature
