"""A figure of equal panels, with a note above and a key below.

The margins come from the scales' own measurements. A layout engine would draw every panel twice.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from polar.report.scales import LINE, Scale, shorten, width, wrap
from polar.report.style import BLUE, GREY, INK, ORANGE, RED, TICK_POINTS, blank, plain

Cell = tuple[Scale, Scale] | None  # across and up; None leaves a gap
_EDGE, _GAP = 0.1, 0.14


def _look(marker: str, size: float, fill: str, edge: str = INK, **more: float) -> dict[str, Any]:
    look = {"marker": marker, "markersize": size, "color": fill, "markeredgecolor": edge}
    return look | {"linestyle": "", "markeredgewidth": 0.6} | more


MARKS = {
    "trial": _look("o", 3.4, "white"),
    "suggestion": _look("^", 5.5, ORANGE),
    "failure": _look("X", 7, RED, "white", zorder=4),
    "best action": _look("*", 12, "white", zorder=5, markeredgewidth=1),
    "predicted": _look("o", 3.8, BLUE, BLUE),
    "not predicted": _look("x", 3.8, RED, RED, markeredgewidth=1),
    "no favourite": _look("s", 3.8, GREY, GREY),
    "value on the grid": _look("o", 2.8, BLUE, BLUE),
}


class Sheet:
    """Panels share a scale, and show it once, when neighbours are given the same object."""

    def __init__(
        self, cells: Sequence[Cell], columns: int, size: tuple[float, float], note: str = "", spare: float = 0
    ) -> None:
        """`size` is a panel's, and `spare` is room on the right, in inches."""
        self.figure: Figure = blank()
        self.key: dict[str, Artist] = {}
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}
        rows = -(-len(cells) // columns)
        placed = {divmod(i, columns): cell for i, cell in enumerate(cells) if cell}
        xs = {x: x.fitted(size[0], across=True) for x in {x for x, _ in placed.values()}}
        ys = {y: y.fitted(size[1], across=False) for y in {y for _, y in placed.values()}}
        before, after, below, shown = np.zeros(columns), np.zeros(columns), np.zeros(rows), {}
        for (row, column), (x, y) in placed.items():
            shown[row, column] = show_x, show_y = (
                x not in placed.get((row + 1, column), ()),
                y not in placed.get((row, column - 1), ()),
            )
            left, right = xs[x].overhang(size[0]) if show_x else (0, 0)
            before[column] = max(before[column], left, ys[y].depth(across=False) * show_y)
            after[column] = max(after[column], right)
            below[row] = max(below[row], xs[x].depth(across=True) * show_x)
        lefts = _EDGE + np.cumsum(before + size[0] + after + _GAP) - size[0] - after - _GAP
        self.width = float(lefts[-1] + size[0] + after[-1] + _EDGE + spare)
        self._note = wrap(note, self.width - 2 * _EDGE) if note else ""
        self.top = _EDGE + (LINE * (self._note.count("\n") + 1) + 0.08 if note else 0)
        tops = self.top + np.cumsum([0, *(size[1] + below + _GAP)])
        self._bottom = float(tops[-1])
        self.panels = []
        for (row, column), (x, y) in placed.items():
            axes = self.box(lefts[column], tops[row], *size)
            xs[x].apply(axes, True, size[1], shown[row, column][0])
            ys[y].apply(axes, False, size[0], shown[row, column][1])
            self.panels.append(axes)

    @staticmethod
    def flowing(cells: Sequence[Cell], note: str = "", height: float = 1.5) -> "Sheet":
        """Rows of up to four panels that together are about as wide as a page."""
        count = len(cells)
        columns = count if count <= 4 else 3 if count in (5, 6, 9) else 4
        size = {1: (4.2, height + 0.8), 2: (3.0, height + 0.5), 3: (2.0, height), 4: (1.5, height)}[columns]
        return Sheet(cells, columns, size, note)

    def box(self, left: float, top: float, across: float, up: float) -> Axes:
        """More axes, placed in inches from the top left corner."""
        axes = self.figure.add_axes((0, 0, 1, 1))
        axes.set_title("", y=1)  # a given height is not searched for at every drawing
        self._boxes[axes] = (left, top, across, up)
        return axes

    def mark(self, axes: Axes, what: str, x: ArrayLike, y: ArrayLike, **changes: Any) -> None:
        if np.size(x):
            (self.key[what],) = axes.plot(x, y, **MARKS[what] | changes)

    def finish(self) -> Figure:
        labels = [shorten(label, 48) for label in self.key]
        columns = max(int((self.width - _EDGE) // (max(map(width, labels), default=0) + 0.5)), 1)
        if sum(width(label) + 0.5 for label in labels) < self.width:
            columns = max(len(labels), 1)
        rows = -(-len(labels) // columns)
        height = self._bottom + rows * 0.18 + (0.06 if rows else 0)
        self.figure.set_size_inches(self.width, height)
        for axes, (left, top, across, up) in self._boxes.items():
            axes.set_position((left / self.width, 1 - (top + up) / height, across / self.width, up / height))
        if self._note:
            corner = _EDGE / self.width, 1 - _EDGE / height
            self.figure.text(*corner, plain(self._note), va="top", color=GREY, fontsize=TICK_POINTS + 0.5)
        if labels:
            self.figure.legend(
                list(self.key.values()),
                list(map(plain, labels)),
                loc="lower center",
                ncols=-(-len(labels) // rows),
                columnspacing=1.4,
                handletextpad=0.5,
                borderaxespad=0.2,
            )
        return self.figure
