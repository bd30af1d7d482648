"""The report's plots as pictures for a light or a dark page."""

import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.spines import Spine
from matplotlib.text import Text

from polar.report.plots import PLOTS
from polar.report.style import BLUE, SKY, encode
from polar.study import Study

_CARD, _CHALK = "#191d24", "#d9dee6"  # the dark theme's, from static/base.css


def picture(study: Study, name: str, dark: bool) -> bytes:
    figure = PLOTS[name](study)
    if dark:
        _darken(figure)
    return encode(figure, "png", dpi=170)


def _darken(figure: Figure) -> None:
    """Turns the paper dark and the ink light. Colour maps stay as they are."""
    figure.set_facecolor(_CARD)
    for axes in figure.axes:
        axes.set_facecolor(_CARD)
        axes.tick_params(which="both", colors=_CHALK)
    for artist in figure.findobj():
        if isinstance(artist, Spine):
            artist.set_edgecolor(_CHALK)
        elif isinstance(artist, Text | Line2D) and _is_ink(artist.get_color()):
            artist.set_color(_CHALK)
        elif isinstance(artist, Line2D) and artist.get_color() == BLUE:
            artist.set_color(SKY)
        elif isinstance(artist, Collection) and artist.get_array() is None:
            if _is_ink(artist.get_facecolor()):
                artist.set_facecolor(_CHALK)
            elif not len(artist.get_facecolor()) and _is_ink(artist.get_edgecolor()):
                artist.set_edgecolor(_CHALK)


def _is_ink(colour: object) -> bool:
    colours = to_rgba_array(colour)  # type: ignore[arg-type]
    return bool(len(colours) and np.all(colours[:, :3] < 0.2) and np.all(colours[:, 3] > 0))
