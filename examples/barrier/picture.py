"""A drive, seen from above."""

import math

import numpy as np

from examples.barrier.course import GOAL, GOAL_RADIUS, OBSTACLES, ROBOT_RADIUS, START
from examples.barrier.simulation import TIME_STEP, Outcome
from examples.drawing import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, RED, Canvas

LOWER_LEFT, UPPER_RIGHT = (-0.8, -2.6), (8.8, 2.8)
MARGIN = 0.75


def clip(outcome: Outcome) -> bytes:
    """A PNG of the ground the robot swept, with a dot for each second so that hesitation shows."""
    # A timid robot may go far round the whole course, and the view grows to show it.
    positions = outcome.trajectory[:, :2]
    left, bottom = np.minimum(positions.min(axis=0) - MARGIN, LOWER_LEFT).tolist()
    right, top = np.maximum(positions.max(axis=0) + MARGIN, UPPER_RIGHT).tolist()
    canvas = Canvas((left, bottom), right - left, top - bottom, pixels_per_metre=80)
    caption, colour = _verdict(outcome)
    path = [(x, y) for x, y in positions.tolist()]

    canvas.line(path, 2 * ROBOT_RADIUS, FAINT)
    for obstacle in OBSTACLES:
        canvas.disc((obstacle.x, obstacle.y), obstacle.radius, GREY)
    canvas.disc(GOAL, GOAL_RADIUS, GREEN)
    canvas.disc(GOAL, GOAL_RADIUS - 0.04, PAPER)
    canvas.line(path, 0.025, BLUE)
    for point in path[:: round(1 / TIME_STEP)]:
        canvas.disc(point, 0.05, BLUE)

    x, y, heading = outcome.trajectory[-1].tolist()
    nose = x + 0.8 * ROBOT_RADIUS * math.cos(heading), y + 0.8 * ROBOT_RADIUS * math.sin(heading)
    canvas.disc((x, y), ROBOT_RADIUS, colour)
    canvas.line([(x, y), nose], 0.05, PAPER)

    canvas.text((START[0], START[1] - 0.55), "start", INK, size=14, anchor="mm")
    canvas.text((GOAL[0], GOAL[1] - 0.55), "goal", INK, size=14, anchor="mm")
    canvas.text((left + 0.25, top - 0.35), caption, colour, size=20)
    canvas.text((left + 0.25, bottom + 0.25), "One dot per second", GREY, size=14)
    return canvas.png()


def _verdict(outcome: Outcome) -> tuple[str, str]:
    elapsed = TIME_STEP * (len(outcome.trajectory) - 1)
    closest = f"closest gap {100 * outcome.clearance:.0f} cm"
    if outcome.collided:
        return f"Collided after {elapsed:.1f} s", RED
    if outcome.arrived:
        return f"Arrived in {elapsed:.1f} s, {closest}", GREEN
    return f"Did not arrive in {elapsed:.0f} s, {closest}", ORANGE
