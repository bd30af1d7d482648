"""Expectation propagation, with all sites updated at once so that their order cannot matter."""

import numpy as np

from polar.arrays import Floats
from polar.gp.likelihood import Tilted, tilted
from polar.gp.process import Design, Process, Sites

DAMPING = 0.8


def left_out(process: Process, sites: Sites) -> tuple[Tilted, Floats, Floats]:
    """Each site's likelihood under all the others, and the mean and variance that they give it."""
    mean, variance = process.cavity()
    spread = variance + process.design.residual
    return (
        tilted(sites.link, sites.lower, sites.upper, mean, spread, sites.noise, sites.lapse, sites.guess),
        mean,
        variance,
    )


def sweep(process: Process, sites: Sites, damping: float) -> tuple[Floats, Floats, Tilted]:
    """New tau and nu, part of the way to those that match each site's moments."""
    site, mean, variance = left_out(process, sites)
    # A suspected lapse asks for negative precision. It gets none, and still has its mean matched.
    tau = (site.curvature / np.maximum(1 - site.curvature * variance, 1e-9)).clip(0, 1 / sites.noise**2)
    nu = site.slope + tau * (mean + variance * site.slope)
    return process.tau + damping * (tau - process.tau), process.nu + damping * (nu - process.nu), site


def propagate(
    design: Design, sites: Sites, start: tuple[Floats, Floats] | None = None, tolerance: float = 0.02
) -> Process:
    """Sweeps until no site's mean or deviation moves by more than `tolerance` of that deviation."""
    process = Process(design, *(start or np.zeros((2, len(sites.plus)))))
    damping, last_move = DAMPING, np.zeros(len(sites.plus))
    for _ in range(100 if len(sites.plus) else 0):
        before, process = process, Process(design, *sweep(process, sites, damping)[:2])
        std = np.sqrt(process.site_variances + design.residual) + 1e-300
        move = (process.site_means - before.site_means) / std
        narrowing = np.abs(process.site_variances - before.site_variances) / (2 * std**2 + 1e-300)
        if max(np.abs(move).max(), narrowing.max()) < tolerance * damping:
            break
        swings = move @ last_move < -0.5 * (last_move @ last_move)
        damping, last_move = (max(damping / 2, 0.02) if swings else min(damping * 1.2, DAMPING)), move
    return process
