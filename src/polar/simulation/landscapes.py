"""The built-in utilities. Each takes a seed, which only `hill` and `gp` use, and optionally a space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from polar.arrays import Floats
from polar.errors import SettingsError
from polar.simulation.utility import ArrayFunction, Utility
from polar.space import Real, Space
from polar.space.region import Region

Landscape = Callable[[int, Space | None], Utility]


def cube(parameters: int, step: float) -> Space:
    """Parameters x1, x2, ... from 0 to 1."""
    return Space([Real(f"x{i + 1}", 0, 1, step) for i in range(parameters)])


def atalante() -> Space:
    """The gait parameters of the Atalante exoskeleton."""
    return Space(
        [
            Real("step_length", 0.08, 0.18, 0.01, unit="m"),
            Real("step_duration", 0.85, 1.15, 0.05, unit="s"),
            Real("step_width", 0.25, 0.30, 0.01, unit="m"),
            Real("step_height", 0.065, 0.075, 0.0025, unit="m"),
            Real("pelvis_roll", 5.5, 9.5, 1, unit="deg"),
            Real("pelvis_pitch", 10.5, 14.5, 1, unit="deg"),
        ]
    )


def hill(seed: int = 0, space: Space | None = None) -> Utility:
    """One peak anywhere, blunt or pointed, along whose slanted axes the parameters matter unequally."""
    space, rng = space or atalante(), np.random.default_rng([seed, 11])
    sample = Region.whole(space).sample(rng, 1000)
    peak, size = space.positions(sample[:1]), len(space)
    slant = np.linalg.qr(np.eye(size) + rng.normal(0, 0.5 / np.sqrt(size), (size, size)))[0]
    axes, bluntness = slant * rng.lognormal(0, 0.5, size), rng.uniform(1.4, 2.4)

    def distance(points: Floats) -> Floats:
        return np.linalg.norm((space.positions(points) - peak) @ axes, axis=1)

    width = float(distance(sample).mean()) or 1.0
    return Utility(
        space, lambda points: np.exp(-1.2 * (distance(points) / width) ** bluntness), 0, 1, sample[0]
    )


def gp(seed: int = 0, space: Space | None = None, lengthscale: float | None = None) -> Utility:
    """A draw from a squared-exponential Gaussian process, by random Fourier features.

    `lengthscale` is a share of each range. By default it grows with the root of the number of parameters.
    """
    space, rng, features = space or atalante(), np.random.default_rng([seed, 12]), 128
    frequencies = rng.normal(size=(len(space), features)) / (lengthscale or 0.2 * np.sqrt(len(space)))
    phases, weights = rng.uniform(0, 2 * np.pi, features), rng.normal(size=features)
    return Utility.surveyed(
        lambda points: np.cos(space.positions(points) @ frequencies + phases) @ weights, space
    )


@dataclass(frozen=True)
class _Formula:
    """A function on the unit cube, stretched over any space with as many parameters."""

    name: str
    function: ArrayFunction
    parameters: int
    step: float

    def __call__(self, seed: int = 0, space: Space | None = None) -> Utility:
        if space is not None and len(space) != self.parameters:
            raise SettingsError(
                f"utility {self.name!r} has {self.parameters} parameters and the space has {len(space)}; "
                "'hill' and 'gp' fit any space"
            )
        return _on_own_grid(self) if space is None else self.over(space)

    def over(self, space: Space) -> Utility:
        return Utility.surveyed(lambda points: self.function(space.positions(points)), space)


@cache
def _on_own_grid(formula: _Formula) -> Utility:
    return formula.over(cube(formula.parameters, formula.step))


def _forrester(positions: Floats) -> Floats:
    x = positions[:, 0]
    return -((6 * x - 2) ** 2) * np.sin(12 * x - 4)


def _peaks(positions: Floats) -> Floats:
    x, y = (6 * positions - 3).T
    return (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )


def _hartmann(*bumps: tuple[float, list[float], list[float]]) -> ArrayFunction:
    """A sum of bumps, each given as its height, its centre and its steepness along each axis."""

    def function(positions: Floats) -> Floats:
        return np.sum([h * np.exp(-np.square(positions - c) @ steep) for h, c, steep in bumps], axis=0)

    return function


_HARTMANN3 = _hartmann(
    (1.0, [0.3689, 0.1170, 0.2673], [3, 10, 30]),
    (1.2, [0.4699, 0.4387, 0.7470], [0.1, 10, 35]),
    (3.0, [0.1091, 0.8732, 0.5547], [3, 10, 30]),
    (3.2, [0.0381, 0.5743, 0.8828], [0.1, 10, 35]),
)
_HARTMANN6 = _hartmann(
    (1.0, [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886], [10, 3, 17, 3.5, 1.7, 8]),
    (1.2, [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991], [0.05, 10, 17, 0.1, 8, 14]),
    (3.0, [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650], [3, 3.5, 1.7, 10, 17, 8]),
    (3.2, [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381], [17, 8, 0.05, 10, 0.1, 14]),
)

forrester = _Formula("forrester", _forrester, 1, 0.01)
peaks = _Formula("peaks", _peaks, 2, 0.025)
hartmann3 = _Formula("hartmann3", _HARTMANN3, 3, 0.05)
hartmann6 = _Formula("hartmann6", _HARTMANN6, 6, 0.2)

LANDSCAPES: dict[str, Landscape] = {
    **{formula.name: formula for formula in (forrester, peaks, hartmann3, hartmann6)},
    "hill": hill,
    "gp": gp,
}
