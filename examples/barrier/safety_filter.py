"""The tunable robust safety filter.

The command u = (speed, TURNING_ARM * turn rate) is changed as little as possible so that

    Lgh·u - phi |Lgh|² - a - b |u|  ≥  -alpha h

where h is the barrier and Lgh its rate of change per unit of command. A unicycle has no drift term.
"""

import math
from dataclasses import dataclass

from examples.barrier.course import OBSTACLES

Vector = tuple[float, float]

HEADING_MARGIN = 0.2  # m; makes h depend on the heading, so that the filter can steer as well as brake
TURNING_ARM = 0.3  # m; gives both parts of a command one unit, so that its length means something
BLEND_SHARPNESS = 12.0  # 1/m; a hard minimum over obstacles would chatter midway between two
BISECTIONS = 24
LARGEST_MULTIPLIER = 1e6
STOP = (0.0, 0.0)


@dataclass(frozen=True)
class Robustness:
    alpha: float
    """How fast the robot may approach the edge of the safe set."""
    phi: float
    """The margin against disturbed inputs (input-to-state safety)."""
    a: float
    """The constant margin against measurement error."""
    b: float
    """The margin against measurement error that grows with the command."""


def barrier(x: float, y: float, heading: float) -> tuple[float, Vector]:
    """Return h and Lgh, where h is a soft minimum that never exceeds any one obstacle's barrier."""
    total = per_speed = per_turn = 0.0
    for obstacle in OBSTACLES:
        bearing = math.atan2(obstacle.y - y, obstacle.x - x) - heading
        ahead, aside = math.cos(bearing), math.sin(bearing)
        distance = math.hypot(obstacle.x - x, obstacle.y - y)
        weight = math.exp(-BLEND_SHARPNESS * (obstacle.gap(x, y) - HEADING_MARGIN * ahead))
        total += weight
        per_speed += weight * (HEADING_MARGIN * aside**2 / distance - ahead)
        per_turn -= weight * HEADING_MARGIN * aside / TURNING_ARM
    return -math.log(total) / BLEND_SHARPNESS, (per_speed / total, per_turn / total)


def safe_command(wanted: Vector, h: float, lgh: Vector, robustness: Robustness) -> Vector:
    """The command nearest to `wanted` that meets the condition, or a stop if there is none."""
    required = robustness.phi * (lgh[0] ** 2 + lgh[1] ** 2) + robustness.a - robustness.alpha * h

    def is_safe(command: Vector) -> bool:
        return lgh[0] * command[0] + lgh[1] * command[1] - robustness.b * math.hypot(*command) >= required

    def minimise_lagrangian(multiplier: float) -> Vector:
        speed, turn = wanted[0] + multiplier * lgh[0], wanted[1] + multiplier * lgh[1]
        size, shrinkage = math.hypot(speed, turn), multiplier * robustness.b
        if size <= shrinkage:
            return STOP
        return speed * (1 - shrinkage / size), turn * (1 - shrinkage / size)

    if is_safe(wanted):
        return wanted

    # The problem is convex with one constraint, so its solution has the least multiplier that is safe.
    low, high = 0.0, 1.0
    while not is_safe(minimise_lagrangian(high)):
        if high > LARGEST_MULTIPLIER:
            return STOP
        low, high = high, 2 * high
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        if is_safe(minimise_lagrangian(middle)):
            high = middle
        else:
            low = middle
    return minimise_lagrangian(high)
