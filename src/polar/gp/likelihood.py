"""One likelihood for every answer: z plus noise fell in the interval (lower, upper)."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, log_expit, log_ndtr, ndtr

from polar.arrays import Floats

Link = Literal["logistic", "probit"]

# Each link as a mixture of normal CDFs: weights and standard deviations. The logistic's is within 1e-4.
_MIXTURES = {
    "probit": (np.array([[1.0]]), np.array([[1.0]])),
    "logistic": (
        np.array([[0.252202], [0.585225], [0.162573]]),
        1 / np.array([[0.907930], [0.577787], [0.364037]]),
    ),
}
_FAR = 1e100  # stands in for infinity, so that 0 × ∞ never arises
_LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


class Tilted(NamedTuple):
    """The log probability of an interval when z is normal, and its derivatives."""

    log: Floats
    slope: Floats  # by the mean of z
    curvature: Floats  # minus the second derivative by the mean
    by_lower: Floats
    by_upper: Floats
    by_log_noise: Floats


def cdf(link: Link, x: Floats) -> Floats:
    return expit(x) if link == "logistic" else ndtr(x)


def interval_probability(
    link: Link,
    lower: Floats | float,
    upper: Floats | float,
    mean: Floats,
    variance: Floats,
    noise: Floats | float,
) -> Floats:
    """P(lower < z + noise < upper) for z ~ N(mean, variance). The arguments broadcast."""
    total: Floats = np.zeros(())
    for weight, width in zip(*_MIXTURES[link], strict=True):
        spread = np.sqrt(variance + (noise * width[0]) ** 2)
        low, high = _to_lower_tail((lower - mean) / spread, (upper - mean) / spread)
        total = total + weight[0] * (ndtr(high) - ndtr(low))
    return total


def noise_variance(link: Link, noise: Floats | float) -> Floats | float:
    """The variance of the normal noise that acts most like the link's."""
    return (noise * (1.7 if link == "logistic" else 1.0)) ** 2


def tilted(
    link: Link, lower: Floats, upper: Floats, mean: Floats, variance: Floats, noise: Floats,
    lapse: float = 0.0, guess: Floats | float = 0.5,
) -> Tilted:  # fmt: skip
    """With probability `lapse` the person answers at random, and then gives this answer with `guess`."""
    weights, widths = _MIXTURES[link]
    scatter = (noise * widths) ** 2
    spread = np.sqrt(variance + scatter)
    low, high = (np.maximum(lower, -_FAR) - mean) / spread, (np.minimum(upper, _FAR) - mean) / spread
    log_weights = np.log(weights * (1 - lapse))
    log = np.logaddexp.reduce(log_weights + _log_normal_mass(low, high))
    if lapse:
        log = np.logaddexp(log, np.log(lapse * guess))
    shift = log_weights - log - _LOG_ROOT_TWO_PI
    at_low, at_high = np.exp(shift - 0.5 * low**2) / spread, np.exp(shift - 0.5 * high**2) / spread
    by_lower, by_upper = -at_low.sum(0), at_high.sum(0)
    slope, second = -by_lower - by_upper, (low * at_low - high * at_high) / spread
    return Tilted(log, slope, slope**2 - second.sum(0), by_lower, by_upper, (second * scatter).sum(0))


def at_point(
    link: Link, lower: Floats, upper: Floats, z: Floats, noise: Floats
) -> tuple[Floats, Floats, Floats]:
    """The exact log probability at z, its slope, and minus its second derivative."""
    if link == "probit":
        return tilted(link, lower, upper, z, np.zeros_like(z), noise)[:3]
    margins = np.array([z - lower, upper - z]) / noise
    # A difference of logistic CDFs factors into a product, which keeps its digits in both tails.
    log = log_expit(margins).sum(0) + np.log(-np.expm1((lower - upper) / noise))
    (below, above), (not_below, not_above) = expit(-margins), expit(margins)
    return log, (below - above) / noise, (below * not_below + above * not_above) / noise**2


def _to_lower_tail(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The mirror image of an interval that lies mostly above 0, where CDFs would cancel."""
    return np.minimum(low, -high), np.minimum(high, -low)


def _log_normal_mass(low: Floats, high: Floats) -> Floats:
    low, high = _to_lower_tail(low, high)
    top = log_ndtr(high)
    return top + np.log(-np.expm1(np.minimum(log_ndtr(low) - top, -1e-300)))
