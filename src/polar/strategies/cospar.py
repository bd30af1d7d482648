"""CoSpar: Thompson sampling, exact over the whole grid.

The kernel on a grid is a Kronecker product, so a prior draw needs only each axis's own matrix. Conditioning
that draw on the answers then takes one pass over the grid.
"""

import numpy as np
from scipy.linalg import solve_triangular

from polar.arrays import Floats
from polar.gp.process import cholesky
from polar.model import Posterior
from polar.strategies.turn import Turn

_CHUNK = 5000


def pick(turn: Turn) -> Floats:
    posterior, grid = turn.posterior, turn.posterior.space.grid()
    draw, allowed = draw_on_grid(posterior, grid, turn.rng), turn.region.allows(grid)
    points, draw = grid[allowed], draw[allowed]
    acceptable = posterior.acceptable(points)
    if not acceptable.any():
        return points[posterior.likeliest_acceptable(points)]
    return points[np.where(acceptable, draw, -np.inf).argmax()]


def draw_on_grid(posterior: Posterior, grid: Floats, rng: np.random.Generator) -> Floats:
    """One joint posterior draw at every point of the space's grid."""
    process, encoding = posterior.fit.process, posterior.encoding
    prior, support = process.prior, process.design.support
    # A smooth draw is a function of white noise on the grid. Off the grid it is that function's
    # interpolant plus an independent remainder, so answers between grid points are conditioned on exactly.
    smooth = white = rng.standard_normal([int(parameter.size) for parameter in posterior.space])
    loadings = []
    for axis, parameter in enumerate(posterior.space):
        line = np.tile(grid[0], (int(parameter.size), 1))
        line[:, axis] = parameter.grid()
        own = np.flatnonzero(encoding.owners == axis)
        here, there = prior.coordinates(encoding(line))[:, own], prior.coordinates(support)[:, own]
        factor = cholesky(_correlation(here, here))
        smooth = np.moveaxis(np.tensordot(factor, smooth, (1, axis)), 0, axis)
        loadings.append(solve_triangular(factor, _correlation(here, there), lower=True))
    at_support, explained = _interpolated(white, loadings), np.prod([one.T @ one for one in loadings], axis=0)
    values, vectors = np.linalg.eigh(prior.smooth(support, support) / prior.amplitude**2 - explained)
    at_support = prior.amplitude * (
        at_support + vectors @ (values.clip(0) ** 0.5 * rng.standard_normal(len(values)))
    )
    weights = prior.weight_stds * rng.standard_normal(len(prior.weight_stds))
    jitter = prior.jitter**0.5 * rng.standard_normal(len(support))
    correction = process.correction((at_support + prior.basis(support) @ weights + jitter)[None], rng)[0]
    draw = prior.amplitude * smooth.ravel()
    for start in range(0, len(grid), _CHUNK):
        inputs = encoding(grid[start : start + _CHUNK])
        same = inputs[:, -1:] == support[:, -1]
        own_jitter = np.where(
            same.any(1), same @ jitter, prior.jitter**0.5 * rng.standard_normal(len(inputs))
        )
        shift = (
            prior.basis(inputs) @ (prior.weight_means + weights)
            + prior.covariance(inputs, support) @ correction
        )
        draw[start : start + _CHUNK] += own_jitter + shift
    return draw


def _correlation(first: Floats, second: Floats) -> Floats:
    return np.exp(-0.5 * ((first[:, None] - second) ** 2).sum(-1).clip(max=200))


def _interpolated(white: Floats, loadings: list[Floats]) -> Floats:
    """For each support point, the white noise contracted with its loading along every axis."""
    values = np.empty(loadings[0].shape[1])
    for point in range(len(values)):
        rest = white.ravel()
        for loading in loadings:
            rest = loading[:, point] @ rest.reshape(len(loading), -1)
        values[point] = rest[0]
    return values
