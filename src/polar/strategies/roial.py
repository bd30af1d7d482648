"""ROIAL: the action whose answers say most about the utility, within the region of interest."""

from functools import cache

import numpy as np
from scipy.special import ndtri

from polar.arrays import Floats, distinct
from polar.gp.hyper import Noise
from polar.gp.likelihood import cdf
from polar.gp.process import cholesky
from polar.model import Posterior
from polar.strategies.turn import Turn

_RIVALS = 3  # the latest ones; each doubles the number of outcomes
_NODES = 144
_CHUNK = 250


def pick(turn: Turn) -> Floats:
    posterior, region, space = turn.posterior, turn.region, turn.posterior.space
    subset = posterior.settings.subset
    points = region.listed(subset or int(space.size))
    if points is None:
        visited = region.pull(space.snap(space.positions(posterior.points)))
        points = distinct(np.vstack([region.sample(turn.rng, subset or 1), visited, turn.sample[:1]]))
    points = posterior.acceptable_among(turn.rng.permutation(points))
    parts = np.split(points, range(_CHUNK, len(points), _CHUNK))
    return points[
        np.concatenate([information(posterior, part, turn.rivals, turn.rated) for part in parts]).argmax()
    ]


def information(posterior: Posterior, points: Floats, rivals: Floats, rated: bool) -> Floats:
    """The mutual information, in nats, between the utility and each point's rating and comparisons."""
    view, others, link = posterior.at(points), posterior.at(rivals[-_RIVALS:]), posterior.fit.sites.link
    if not (rated or len(rivals)):
        return view.variance  # no answer is due yet, so go where least is known
    nodes, factor = _normal_nodes(len(others.mean) + 1), cholesky(others.covariance(others))
    shared = np.linalg.solve(factor, others.covariance(view)).T
    alone = np.sqrt((view.variance - (shared**2).sum(1)).clip(0))
    utility = view.mean[:, None] + np.column_stack([alone, shared]) @ nodes
    lapse, answers = posterior.fit.sites.lapse, []
    if rated:
        answers.append(
            cdf(link, (posterior.thresholds[:, None] - utility[:, None]) / posterior.noises[Noise.LABEL])
        )
    for theirs in others.mean[:, None] + factor @ nodes[1:]:
        answers.append(cdf(link, (theirs - utility[:, None]) / posterior.noises[Noise.PREFERENCE]))
    joint, noise_entropy = np.ones((len(points), 1, nodes.shape[1]), np.float32), 0.0
    for cumulative in answers:  # of shape (points, outcomes - 1, nodes)
        chances = np.diff(cumulative.astype(np.float32), axis=1, prepend=np.float32(0), append=np.float32(1))
        chances = chances * (1 - lapse) + (lapse / chances.shape[1] + 1e-8)
        noise_entropy += _entropy(chances).mean(1)
        joint = (joint[:, :, None] * chances[:, None]).reshape(len(points), -1, nodes.shape[1])
    return _entropy(joint.mean(2)) - noise_entropy


def _entropy(chances: Floats) -> Floats:
    return -(chances * np.log(chances + 1e-36)).sum(1)


@cache
def _normal_nodes(dimensions: int) -> Floats:
    """A lattice rule for the standard normal, of shape (dimensions, nodes). In two it is Fibonacci's."""
    count, generator = (_NODES, 89) if dimensions <= 2 else (509, 76)
    multiples = np.arange(count) * (generator ** np.arange(dimensions))[:, None]
    return ndtri((multiples % count + 0.5) / count)
