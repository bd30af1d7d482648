import numpy as np
import pytest
from scipy import integrate, stats

from polar.gp.likelihood import at_point, interval_probability, tilted

LINKS = {"logistic": stats.logistic, "probit": stats.norm}
INTERVALS = [(0.0, np.inf), (-np.inf, -0.3), (-0.2, 0.5), (0.9, 1.0)]


def one(*numbers):
    return [np.array([number], float) for number in numbers]


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("interval", INTERVALS)
def test_value_and_derivatives_at_a_point(link, interval):
    z, noise, h = 0.35, 0.3, 1e-4

    def truth(z):
        return np.log(np.diff(LINKS[link].cdf(interval, z, noise))[0])

    log, slope, curvature = at_point(link, *one(*interval, z, noise))
    assert log == pytest.approx(truth(z))
    assert slope == pytest.approx((truth(z + h) - truth(z - h)) / (2 * h), rel=1e-6)
    assert curvature == pytest.approx(-(truth(z + h) - 2 * truth(z) + truth(z - h)) / h**2, rel=1e-5)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("lapse", [0.0, 0.05])
def test_moments_match_quadrature(link, interval, lapse):
    mean, variance, noise, guess = 0.2, 0.5, 0.15, 0.25
    z = np.linspace(-7, 7, 20001)
    careful = LINKS[link].cdf(interval[1], z, noise) - LINKS[link].cdf(interval[0], z, noise)
    density = stats.norm.pdf(z, mean, variance**0.5) * ((1 - lapse) * careful + lapse * guess)
    mass, first, second = (integrate.simpson(density * z**power, x=z) for power in range(3))

    found = tilted(link, *one(*interval, mean, variance, noise), lapse, guess)
    assert np.exp(found.log) == pytest.approx(mass, abs=1e-4)
    assert mean + variance * found.slope == pytest.approx(first / mass, abs=3e-4)
    assert variance - variance**2 * found.curvature == pytest.approx(
        second / mass - (first / mass) ** 2, abs=3e-4
    )
    plain = interval_probability(link, *one(*interval, mean, variance, noise))
    assert plain * (1 - lapse) + lapse * guess == pytest.approx(mass, abs=1e-4)


@pytest.mark.parametrize("link", LINKS)
def test_derivatives_by_cuts_and_noise(link):
    def log(lower=-0.2, upper=0.6, log_noise=-1.0):
        return tilted(link, *one(lower, upper, 0.4, 0.3, np.exp(log_noise)), 0.02)

    h = 1e-6
    assert log().by_lower == pytest.approx((log(lower=-0.2 + h).log - log().log) / h, rel=1e-4)
    assert log().by_upper == pytest.approx((log(upper=0.6 + h).log - log().log) / h, rel=1e-4)
    assert log().by_log_noise == pytest.approx((log(log_noise=-1 + h).log - log().log) / h, rel=1e-4)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("side", [-1, 1])
def test_far_tails_keep_their_digits(link, side):
    log, slope, curvature = at_point(link, *one(-0.5, 0.5, side * 2.5, 0.001))
    assert log == pytest.approx(LINKS[link].logsf(2000))
    assert slope == pytest.approx(-side * (1e3 if link == "logistic" else 2e6), rel=1e-5)
    assert curvature == pytest.approx(0 if link == "logistic" else 1e6, rel=1e-2, abs=1e-6)
