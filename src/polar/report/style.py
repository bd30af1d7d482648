"""How every figure looks, and how it is saved. Nothing here touches pyplot."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from polar.errors import FileError, unknown
from polar.formats.atomic import write_atomic

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK)
COLOUR_MAP = "viridis"
LABEL_POINTS, TICK_POINTS = 9, 8
FORMATS = ("png", "svg", "pdf")

_STYLE: dict[Any, Any] = {
    "font.size": LABEL_POINTS,
    "axes.labelsize": LABEL_POINTS,
    "axes.titlesize": LABEL_POINTS,
    "xtick.labelsize": TICK_POINTS,
    "ytick.labelsize": TICK_POINTS,
    "legend.fontsize": TICK_POINTS,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "lines.linewidth": 1.5,
    "hatch.linewidth": 0.6,
    "text.usetex": False,
    "text.parse_math": True,  # which `plain` relies on
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "polar",  # the same figure gives the same file
}
_lock = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Build figures inside this. Matplotlib's settings are global, so threads take turns."""
    with _lock, matplotlib.rc_context(_STYLE):
        yield


class StyledFigure(Figure):
    """A figure that keeps the style when it is saved later, and shows in Jupyter without pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with styled():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        return encode(self, "png", dpi=110)


def blank(size: tuple[float, float] | None = None, dpi: float | None = None) -> Figure:
    """A figure whose axes stay where they are put, whatever layout the user's settings ask for."""
    figure = StyledFigure(size, dpi)
    figure.set_layout_engine("none")
    return figure


def plain(text: object) -> str:
    """Someone's own words, which must not be read as mathtext or break an SVG file."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text)).replace("$", r"\$")


def file_format(path: Path, formats: tuple[str, ...] = FORMATS) -> str:
    suffix = path.suffix.lower()
    if suffix[1:] not in formats:
        raise FileError(f"{path}: {unknown('file ending', suffix, ['.' + one for one in formats])}")
    return suffix[1:]


def encode(figure: Figure, kind: str, dpi: float = 300) -> bytes:
    """The figure as a "png", "svg" or "pdf" file, with no date in it."""
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}.get(kind)
    buffer = io.BytesIO()
    with styled():
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=undated)
    return buffer.getvalue()


def save(figure: Figure, path: Path, dpi: float = 300) -> None:
    """Writes the figure in the format that the path's ending names."""
    write_atomic(path, encode(figure, file_format(path), dpi))
