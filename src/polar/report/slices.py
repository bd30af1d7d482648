"""The posterior along one parameter or two.

Preferences say nothing of the utility's level, so its variance would swamp any band. Everything here is
therefore a difference: from the utility at the `anchor`, or from the average over the other parameters.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from polar.arrays import Floats, Mask
from polar.errors import SettingsError, unknown
from polar.model import Posterior
from polar.space import Parameter
from polar.space.parameters import Ordered
from polar.space.space import product

View = Literal["best", "average"]
FEW_VALUES = 25  # a grid whose values can be told apart on an axis
_AVERAGED = 48  # settings of the other parameters


@dataclass(frozen=True)
class Slice:
    """Arrays with one dimension for each of the `axes`."""

    axes: Sequence[Floats]
    mean: Floats
    forbidden: Mask  # breaks a constraint, whatever the other parameters in view are
    avoided: Mask  # outside the region of interest, for most permitted ones


def spread_evenly(count: int, size: int) -> Floats:
    """A Latin hypercube of shape (count, size), the same every time."""
    ranks = np.tile(np.arange(count)[:, None], size)
    return (np.random.default_rng(0).permuted(ranks, axis=0) + 0.5) / count


def background(posterior: Posterior, anchor: Floats, view: View) -> Floats:
    """The points that supply the parameters which a slice does not vary."""
    if view not in get_args(View):
        raise SettingsError(unknown("view", view, get_args(View)))
    space = posterior.space
    return anchor[None] if view == "best" else space.draw(spread_evenly(_AVERAGED, len(space)))


def along(parameter: Parameter, count: int) -> Floats:
    """Numbers that trace a smooth curve, between the grid's values too; for a Choice, its options."""
    if not isinstance(parameter, Ordered):
        return parameter.grid()
    return parameter.numbers(np.linspace(0, 1, count)).clip(parameter.low, parameter.high)


def points_of(others: Floats, columns: Sequence[int], axes: Sequence[Floats]) -> Floats:
    """Every combination of the axes' numbers, each with every one of the `others` in turn."""
    cells = product(axes)
    points = np.tile(others, (len(cells), 1))
    points[:, columns] = cells.repeat(len(others), axis=0)
    return points


def cut(posterior: Posterior, others: Floats, columns: Sequence[int], axes: Sequence[Floats]) -> Slice:
    points, shape = points_of(others, columns, axes), (*map(len, axes), len(others))
    permitted = posterior.space.permits(points).reshape(shape)
    avoided = permitted & ~posterior.acceptable(points).reshape(shape)
    return Slice(
        axes,
        mean=posterior.mean(points).reshape(shape).mean(axis=-1) - posterior.mean(others).mean(),
        forbidden=permitted.sum(axis=-1) == 0,
        avoided=avoided.sum(axis=-1) > permitted.sum(axis=-1) / 2,
    )


def effect(posterior: Posterior, others: Floats, column: int) -> tuple[Slice, Floats]:
    """The slice along one parameter, and the standard deviation of each of its differences."""
    parameter, count = posterior.space.parameters[column], len(others)
    numbers = along(parameter, 61 if count == 1 else 21)
    if count == 1:
        numbers = np.union1d(numbers, others[:, column])
    blocks = np.split(points_of(others, [column], [numbers]), len(numbers))
    signs = np.repeat([1.0, -1.0], count) / count
    if count == 1:  # one call serves the whole line
        joint = posterior.covariance(np.vstack([*blocks, others]))
        variance = (joint.diagonal() - 2 * joint[-1] + joint[-1, -1])[:-1]
    else:
        variance = np.array([signs @ posterior.covariance(np.vstack([b, others])) @ signs for b in blocks])
    return cut(posterior, others, [column], [numbers]), np.sqrt(variance.clip(0))
