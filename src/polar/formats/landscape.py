"""The predicted utility over a grid of actions, worked out a piece at a time."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polar import limits
from polar.arrays import Floats
from polar.checked import plain
from polar.errors import LimitError, SettingsError
from polar.formats.atomic import replacing
from polar.formats.document import encode
from polar.formats.mat_file import write_mat
from polar.formats.matlab import cells, described, first_number
from polar.formats.tables.write import write_table
from polar.space import Parameter, Space, Value

if TYPE_CHECKING:
    from polar.model import Posterior

Grid = Mapping[str, Value | Iterable[Value]]  # parameters' values; one that is left out takes its own grid
CONTINUOUS_VALUES = 21
_PIECE = 20_000


def write_landscape(posterior: "Posterior", path: Path, grid: Grid) -> None:
    space, labels, suffix = posterior.space, posterior.settings.labels, path.suffix.lower()
    axes = _axes(space, grid, limits.EXCEL_ACTIONS if suffix == ".xlsx" else limits.LANDSCAPE_ACTIONS)
    if suffix in (".csv", ".xlsx"):
        write_table(path, _rows(posterior, axes), "landscape")
        return
    pieces = [predicted for _, predicted in _pieces(posterior, axes)]
    shape = [len(axis) for axis in axes]
    arrays = {name: np.concatenate([piece[name] for piece in pieces]).reshape(shape) for name in pieces[0]}
    if suffix == ".mat":
        numbers = cells(axis[None] + first_number(p) for p, axis in zip(space, axes, strict=True))
        columns = {name: array if array.ndim > 1 else array[:, None] for name, array in arrays.items()}
        write_mat(path, described(space, labels) | {"grid": numbers} | columns)
    else:
        values = {p.name: [p.value(x) for x in axis] for p, axis in zip(space, axes, strict=True)}
        with replacing(path) as file:
            file.write(encode({"grid": values, "units": [p.unit for p in space], "labels": labels} | arrays))


def _axes(space: Space, grid: Grid, most: int) -> list[Floats]:
    if not isinstance(grid, Mapping):
        raise SettingsError(f"landscape should be True, or map parameters to values (got {grid!r:.60})")
    given = {name: _axis(space[name], values) for name, values in grid.items()}
    own = {p.name: p.size if p.size < math.inf else CONTINUOUS_VALUES for p in space}
    size = math.prod(len(given[name]) if name in given else int(own[name]) for name in space.names)
    if size > most:
        raise LimitError(
            f"the grid has {size:,} actions, and this format takes at most {most:,}; "
            "give some parameters fewer values"
        )
    return [given[p.name] if p.name in given else p.grid(int(own[p.name])) for p in space]


def _axis(parameter: Parameter, values: Any) -> Floats:
    values = plain(values)
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise SettingsError(f"the grid has no value for {parameter.name}")
    return np.array([parameter.number(parameter.check(value)) for value in listed], float)


def _pieces(posterior: "Posterior", axes: list[Floats]) -> Iterator[tuple[Floats, dict[str, Any]]]:
    """Points, with the last parameter varying fastest, and what is predicted at them."""
    total = math.prod(map(len, axes))
    strides = [math.prod(map(len, axes[i + 1 :])) for i in range(len(axes))]
    for start in range(0, total, _PIECE):
        places = np.arange(start, min(start + _PIECE, total))
        points = np.column_stack(
            [axis[places // n % len(axis)] for axis, n in zip(axes, strides, strict=True)]
        )
        mean, variance = posterior.moments(points)
        predicted: dict[str, Any] = {"utility": mean, "utility_std": np.sqrt(variance)}
        if posterior.settings.labels:
            predicted["likeliest_label"] = posterior.label_probabilities(mean, variance).argmax(axis=1) + 1.0
        predicted |= {
            "permitted": posterior.region.allows(points),
            "avoided": ~posterior.acceptable(points),
        }
        yield points, predicted


def _rows(posterior: "Posterior", axes: list[Floats]) -> Iterator[Any]:
    space, labels = posterior.space, posterior.settings.labels or ()
    for i, (points, predicted) in enumerate(_pieces(posterior, axes)):
        if i == 0:
            yield [*(parameter.title for parameter in space), *predicted]
        columns = {name: array.tolist() for name, array in predicted.items()}
        if labels:
            columns["likeliest_label"] = [labels[int(number) - 1] for number in columns["likeliest_label"]]
        values = [map(p.value, numbers) for p, numbers in zip(space, points.T.tolist(), strict=True)]
        yield from zip(*values, *columns.values(), strict=True)
