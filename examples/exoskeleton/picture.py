"""A sketch of a gait. Its scales are fixed, so that two actions can be compared by eye."""

import math
from collections.abc import Mapping

from examples.drawing import BLUE, FAINT, GREY, INK, ORANGE, PAPER, Canvas, Point

FOOTPRINTS = 5
FOOT_LENGTH = 0.15  # m; drawn small, so that the shortest steps do not overlap
FOOT_WIDTH = 0.06  # m
TRACK_Y = 0.48  # m; the centre line of the view from above
PELVIS_X = 1.17  # m


def clip(action: Mapping[str, float]) -> bytes:
    """A PNG of the footprints, the path of each foot and the tilt of the pelvis."""
    canvas = Canvas((-0.14, -0.08), 1.52, 0.92, pixels_per_metre=500)
    _footprints(canvas, action["step_length"], action["step_width"])
    _foot_paths(canvas, action["step_length"], action["step_height"], action["step_duration"])
    _tilt(canvas, (PELVIS_X, 0.55), "Pelvis roll", action["pelvis_roll"], rest=0.0)
    _tilt(canvas, (PELVIS_X, 0.08), "Pelvis pitch", action["pelvis_pitch"], rest=90.0)
    return canvas.png()


def _footprints(canvas: Canvas, length: float, width: float) -> None:
    canvas.text((-0.1, 0.78), f"From above: steps {100 * length:.3g} cm long and {100 * width:.3g} cm wide")
    canvas.line([(-0.1, TRACK_Y), (0.9, TRACK_Y)], 0.004, FAINT)
    reach = (FOOT_LENGTH - FOOT_WIDTH) / 2
    for step in range(FOOTPRINTS):
        side, letter, colour = (1, "L", ORANGE) if step % 2 else (-1, "R", BLUE)
        x, y = step * length, TRACK_Y + side * width / 2
        canvas.line([(x - reach, y), (x + reach, y)], FOOT_WIDTH, colour)
        canvas.text((x, y), letter, PAPER, size=14, anchor="mm")


def _foot_paths(canvas: Canvas, length: float, height: float, duration: float) -> None:
    canvas.text((-0.1, 0.2), f"From the side: steps {100 * height:.3g} cm high, lasting {duration:.3g} s")
    canvas.text((-0.1, 0.155), "One dot per 0.1 s", GREY, size=14)
    canvas.line([(-0.1, 0), (0.9, 0)], 0.004, GREY)
    for step in range(FOOTPRINTS - 2):
        colour = ORANGE if step % 2 else BLUE
        path = [_swing(step, phase / 40, length, height) for phase in range(41)]
        canvas.line(path, 0.003, colour)
        for tenth in range(math.ceil(10 * duration)):
            canvas.disc(_swing(step, tenth / (10 * duration), length, height), 0.006, colour)


def _swing(step: int, phase: float, length: float, height: float) -> Point:
    """A swinging foot passes the standing one, so it covers two step lengths as `phase` goes from 0 to 1."""
    return length * (step + 1 - math.cos(math.pi * phase)), height * math.sin(math.pi * phase) ** 2


def _tilt(canvas: Canvas, centre: Point, title: str, degrees: float, *, rest: float) -> None:
    """A bar turned clockwise by `degrees`, over a faint one at the angle `rest`."""
    x, y = centre
    for angle, thickness, colour in ((rest, 0.006, FAINT), (rest - degrees, 0.02, INK)):
        dx, dy = 0.12 * math.cos(math.radians(angle)), 0.12 * math.sin(math.radians(angle))
        canvas.line([(x - dx, y - dy), (x + dx, y + dy)], thickness, colour)
    canvas.text((x, y + 0.23), f"{title} {degrees:.3g}°", anchor="mm")
