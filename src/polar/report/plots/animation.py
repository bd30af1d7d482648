"""The posterior as it grew, checkpoint by checkpoint."""

import io

import numpy as np
from matplotlib.animation import ArtistAnimation
from PIL import Image

from polar.report.findings import Findings
from polar.report.plots import common
from polar.report.plots.common import Names, plot
from polar.report.plots.effects import band_extent, curves_of, effects
from polar.report.plots.landscape import landscape, surfaces_of
from polar.report.slices import View
from polar.report.style import blank, encode

_MILLISECONDS = 500


@plot
def frames(
    found: Findings, *, parameters: Names = None, view: View = "best", dpi: float = 100
) -> list[Image.Image]:
    """A landscape for two parameters and otherwise the effects, on one scale throughout."""
    moments, columns = [*found.checkpoints, found], common.columns_of(found, parameters)
    if len(columns) == 2:
        draw = landscape
        limits = common.extent(
            [s.mean for then in moments for s in surfaces_of(then, columns, view).values()]
        )
    else:
        draw = effects
        limits = band_extent([one for then in moments for one in curves_of(then, columns, view)])
    pictures = []
    for then in moments:
        heading = f"After trial {then.latest_trial}: {len(then.records)} of {len(found.records)} answers."
        figure = draw(
            then, parameters=parameters, view=view, limits=limits, note=heading if then.records else None
        )
        pictures.append(Image.open(io.BytesIO(encode(figure, "png", dpi))))
    size = max(picture.width for picture in pictures), max(picture.height for picture in pictures)
    canvases = [Image.new("RGB", size, "white") for _ in pictures]
    for canvas, picture in zip(canvases, pictures, strict=True):
        canvas.paste(picture)
    return canvases


def animation(pictures: list[Image.Image], dpi: float = 100) -> ArtistAnimation:
    figure = blank((pictures[0].width / dpi, pictures[0].height / dpi), dpi)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    return ArtistAnimation(
        figure, [[axes.imshow(np.asarray(one))] for one in pictures], interval=_MILLISECONDS
    )


def gif(pictures: list[Image.Image]) -> bytes:
    """A loop that rests on its last frame."""
    buffer, durations = io.BytesIO(), [_MILLISECONDS] * (len(pictures) - 1) + [5 * _MILLISECONDS]
    pictures[0].save(buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)
    return buffer.getvalue()
