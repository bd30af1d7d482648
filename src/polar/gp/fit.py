"""From observations to a posterior: learn the hyperparameters, then infer."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from polar.arrays import Floats, distinct
from polar.gp.ep import propagate
from polar.gp.hyper import Hyperprior, Observations, learn
from polar.gp.laplace import laplace
from polar.gp.prior import Prior
from polar.gp.process import Design, Process, Sites, spanning

RANK = {"ep": 400, "laplace": 2000}  # distinct actions up to which the fit is exact
_ROUGH_RANK = 250
_TEACHERS = 300  # sites that hyperparameters are learnt from, at most


@dataclass(frozen=True)
class Fit:
    hyper: Hyperprior
    values: Floats  # of the hyperparameters
    inputs: Floats
    sites: Sites
    process: Process
    lesson: bytes  # what the hyperparameters were learnt from


def fit(
    hyper: Hyperprior,
    inputs: Floats,
    seen: Observations,
    inference: Literal["ep", "laplace"],
    last: tuple[bytes, Floats] | None = None,
) -> Fit:
    """`last` is only a cache: an earlier fit's lesson and values, so that a long study need not relearn."""
    values, start, lesson = hyper.centre, None, b""
    if hyper.loadings.any() and len(seen) > _TEACHERS:
        teachers, rows = seen.subset(_teachers(len(seen)))
        lesson = b"".join(
            a.tobytes() for a in (hyper.centre, hyper.loadings, inputs[rows], *vars(teachers).values())
        )
        values = last[1] if last and last[0] == lesson else learn(hyper, inputs[rows], teachers)[0]
    elif hyper.loadings.any() and len(seen):
        values, start = learn(hyper, inputs, seen)
    prior, rank = hyper.prior(values), RANK[inference]
    support = None if len(inputs) <= rank else inputs[spanning(prior, inputs, rank)]
    design, sites = Design(prior, inputs, seen.plus, seen.minus, support), hyper.sites(values, seen)
    if inference == "ep":
        process = propagate(design, sites, start)
    else:
        process = laplace(design, sites, _rough_mode(prior, inputs, sites))
    if not np.isfinite(process.weights).all():
        raise FloatingPointError("the fit diverged")
    return Fit(hyper, values, inputs, sites, process, lesson)


def expecting(done: Fit, inputs: Floats, plus: list[int], minus: list[int], tau: Floats) -> Fit:
    """The fit as it would be after further sites of precision `tau` that move no mean.

    `plus` and `minus` count from the new `inputs`.
    """
    old, count = done.process, len(done.inputs)
    mean, everything = np.append(old.at(inputs).mean, 0), np.vstack([done.inputs, inputs])
    sites = replace(
        done.sites,
        plus=np.append(done.sites.plus, np.add(plus, count)),
        minus=np.append(done.sites.minus, [row + count if row >= 0 else -1 for row in minus]),
    )
    support = distinct(np.vstack([old.design.support, inputs]))
    design = Design(old.prior, everything, sites.plus, sites.minus, support)
    process = Process(design, np.append(old.tau, tau), np.append(old.nu, tau * (mean[plus] - mean[minus])))
    return replace(done, inputs=everything, sites=sites, process=process)


def _rough_mode(prior: Prior, inputs: Floats, sites: Sites) -> tuple[Floats, Floats] | None:
    """In a long study, Newton's early steps cost far less on a few actions that carry the rest."""
    if len(inputs) <= 2 * _ROUGH_RANK:
        return None
    support = inputs[spanning(prior, inputs, _ROUGH_RANK)]
    rough = laplace(Design(prior, inputs, sites.plus, sites.minus, support), sites)
    return rough.tau, rough.nu


def _teachers(count: int) -> np.ndarray:
    """Runs of neighbouring sites, spread over the study. They change only once in 100 answers."""
    starts = np.linspace(0, count // 100 * 100 - 30, _TEACHERS // 30).astype(int)
    return (starts[:, None] + np.arange(30)).ravel()
