"""A wide suite of random utilities on the unit cube, for choosing between designs.

Each maker takes a generator and returns the number of values of each parameter and a function of positions.
"""

from collections.abc import Callable

import numpy as np

from polar.arrays import Floats

Shape = Callable[[Floats], Floats]
Maker = Callable[[np.random.Generator], tuple[list[int], Shape]]


def distance_from(
    rng: np.random.Generator, peak: Floats, turn: float = 0.5, unevenness: float = 0.5
) -> Shape:
    """Squared distance from a peak along skewed axes, scaled to a median of 1."""
    count = len(peak)
    axes = (np.eye(count) + turn * rng.normal(size=(count, count)) / count**0.5) * rng.lognormal(
        0, unevenness, count
    )
    median = np.median((((rng.random((2000, count)) - peak) @ axes.T) ** 2).sum(1))
    return lambda x: (((x - peak) @ axes.T) ** 2).sum(-1) / median


def hill(count: int, size: int, on_bounds: float = 0.0, width: float = 0.8, turn: float = 0.5) -> Maker:
    def make(rng: np.random.Generator) -> tuple[list[int], Shape]:
        peak = np.where(rng.random(count) < on_bounds, rng.choice([-0.1, 1.1], count), rng.random(count))
        distance = distance_from(rng, peak, turn)
        return [size] * count, lambda x: np.exp(-distance(x) / width)

    return make


def peaks(count: int, size: int, width: float) -> Maker:
    def make(rng: np.random.Generator) -> tuple[list[int], Shape]:
        bumps = [
            (height, distance_from(rng, rng.uniform(0.05, 0.95, count), 0.2, 0.6))
            for height in (1, 0.8, 0.55, 0.35)
        ]
        return [size] * count, lambda x: sum(height * np.exp(-far(x) / width) for height, far in bumps)

    return make


def waves(count: int, size: int, lengthscale: float) -> Maker:
    """A draw from a stationary Gaussian process, which has no liking for the middle."""

    def make(rng: np.random.Generator) -> tuple[list[int], Shape]:
        frequencies, phases = rng.normal(size=(count, 60)) / lengthscale, rng.uniform(0, 2 * np.pi, 60)
        return [size] * count, lambda x: np.cos(x @ frequencies + phases).sum(-1)

    return make


def standard(count: int, size: int, cost: Shape) -> Maker:
    """A standard test function with its minimum at 0, shifted and rotated."""

    def make(rng: np.random.Generator) -> tuple[list[int], Shape]:
        centre, rotation = rng.uniform(0.15, 0.85, count), np.linalg.qr(rng.normal(size=(count, count)))[0]
        return [size] * count, lambda x: -cost((x - centre) @ rotation)

    return make


def _rosenbrock(x: Floats) -> Floats:
    z = 3 * x + 1
    return np.log(10 + (100 * (z[..., 1:] - z[..., :-1] ** 2) ** 2 + (1 - z[..., :-1]) ** 2).sum(-1))


def _ackley(x: Floats) -> Floats:
    z = 10 * x
    return -20 * np.exp(-0.2 * np.sqrt((z**2).mean(-1))) - np.exp(np.cos(2 * np.pi * z).mean(-1))


def cliff(rng: np.random.Generator) -> tuple[list[int], Shape]:
    peak, normal = rng.uniform(0.2, 0.8, 4), rng.normal(size=4)
    distance, normal = distance_from(rng, peak), normal / np.linalg.norm(normal)
    return [11] * 4, lambda x: np.exp(-distance(x)) * np.where((x - peak) @ normal > 0.08, 0.1, 1)


def sparse(rng: np.random.Generator) -> tuple[list[int], Shape]:
    matter, distance = rng.permutation(20)[:4], distance_from(rng, rng.random(4))
    return [7] * 20, lambda x: np.exp(-distance(x[..., matter]) / 0.8)


SUITE: dict[str, Maker] = {
    "waves1": waves(1, 51, 0.1),
    "peaks3": peaks(3, 17, 0.2),
    "waves3": waves(3, 15, 0.3),
    "ridge3": standard(3, 15, _rosenbrock),
    "cliff4": cliff,
    "ackley4": standard(4, 11, _ackley),
    "corner5": hill(5, 9, on_bounds=1),
    "peaks5": peaks(5, 8, 0.25),
    "hill5": hill(5, 9, turn=0.9),
    "narrow7": hill(7, 7, width=0.35),
    "bounds8": hill(8, 7, on_bounds=0.4),
    "hill10": hill(10, 9),
    "hill14": hill(14, 7),
    "sparse20": sparse,
}


def landscape(name: str, seed: int) -> tuple[list[int], Shape]:
    """Scaled so that the grid's best action has utility 1, and the worst of many random ones 0."""
    rng = np.random.default_rng([seed, *name.encode()])
    sizes, shape = SUITE[name](rng)
    steps = np.array(sizes) - 1
    if np.prod(sizes, dtype=float) <= 60_000:
        values = shape(np.indices(sizes).reshape(len(sizes), -1).T / steps)
        low, high = values.min(), values.max()
    else:
        points = rng.integers(sizes, size=(5000, len(sizes))) / steps
        low, points = shape(points).min(), points[np.argsort(shape(points))[-30:]]
        for axis in list(range(len(sizes))) * 8:
            lines = np.repeat(points[:, None], sizes[axis], 1)
            lines[:, :, axis] = np.linspace(0, 1, sizes[axis])
            points = lines[np.arange(len(points)), shape(lines).argmax(1)]
        high = shape(points).max()
    return sizes, lambda x: (shape(x) - low) / (high - low)
