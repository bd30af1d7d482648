"""A small Pillow canvas in metres, shared by the examples' clips. It needs no display or GPU."""

import io
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]

PAPER = "#fafaf7"
INK = "#22303c"
GREY = "#8b97a3"
FAINT = "#e3e6e8"
BLUE = "#1f6fb2"
ORANGE = "#e08a1e"
GREEN = "#2a8c5a"
RED = "#c8372d"

OVERSAMPLING = 2  # Pillow does not smooth edges, so draw large and shrink


class Canvas:
    """Shows `width` by `height` metres with y upwards, from `corner` at the lower left."""

    def __init__(self, corner: Point, width: float, height: float, *, pixels_per_metre: float) -> None:
        self._left, self._top = corner[0], corner[1] + height
        self._scale = OVERSAMPLING * pixels_per_metre
        self._image = Image.new("RGB", (round(width * self._scale), round(height * self._scale)), PAPER)
        self._draw = ImageDraw.Draw(self._image)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        x, y = self._pixel(centre)
        reach = radius * self._scale
        self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill=colour)

    def line(self, points: Sequence[Point], thickness: float, colour: str) -> None:
        """A line with round ends and corners."""
        pixels = [self._pixel(point) for point in points]
        self._draw.line(pixels, fill=colour, width=round(thickness * self._scale))
        for point in points:
            self.disc(point, thickness / 2, colour)

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._draw.polygon([self._pixel(point) for point in points], fill=colour)

    def text(self, at: Point, text: str, colour: str = INK, *, size: int = 16, anchor: str = "lm") -> None:
        """`size` is in pixels, and `anchor` is Pillow's: "lm" is left-middle."""
        font = ImageFont.load_default(OVERSAMPLING * size)
        self._draw.text(self._pixel(at), text, fill=colour, font=font, anchor=anchor)

    def image(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)

    def png(self) -> bytes:
        file = io.BytesIO()
        self.image().save(file, "PNG")
        return file.getvalue()

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._left) * self._scale, (self._top - point[1]) * self._scale


def gif(frames: Sequence[Image.Image], *, frame_time: float, final_pause: float = 1.0) -> bytes:
    """A looping animation in the colours of its last frame. Times are in seconds."""
    # One palette for all frames is faster than one each, and does not flicker.
    palette = frames[-1].quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = [round(1000 * frame_time)] * len(rest) + [round(1000 * final_pause)]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=False)
    return file.getvalue()
