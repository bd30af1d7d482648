"""The Laplace approximation: Newton's method on a convex problem."""

import numpy as np

from polar.arrays import Floats
from polar.gp.likelihood import at_point, noise_variance
from polar.gp.process import Design, Process, Sites

_STEP_SIZES = [0.5**halvings for halvings in range(50)]


def laplace(design: Design, sites: Sites, start: tuple[Floats, Floats] | None = None) -> Process:
    """`start` is a guess at tau and nu, which only saves steps."""
    noise = np.sqrt(sites.noise**2 + design.residual / noise_variance(sites.link, 1.0))
    sharpest = 1 / noise**2

    def evaluate(whitened: Floats) -> tuple[float, Floats, Floats, Floats]:
        z = design.offset + design.features @ whitened
        log, slope, curvature = at_point(sites.link, sites.lower, sites.upper, z, noise)
        return 0.5 * whitened @ whitened - log.sum(), z, slope, np.minimum(np.maximum(curvature, 0), sharpest)

    whitened = Process(design, *start).whitened if start else np.zeros(design.features.shape[1])
    loss, z, slope, curvature = evaluate(whitened)
    for _ in range(500):
        process = Process(design, curvature, slope + curvature * z)
        step = process.whitened - whitened
        if np.abs((process.site_means - z) / noise).max(initial=0) < 1e-6:
            break
        for size in _STEP_SIZES:
            trial = evaluate(whitened + size * step)
            if trial[0] <= loss + 1e-13 * (1 + abs(loss)):
                break
        else:
            break  # only rounding error is left
        whitened, (loss, z, slope, curvature) = whitened + size * step, trial
    return process
