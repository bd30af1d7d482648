"""The obstacle course, in metres."""

import math
from dataclasses import dataclass

ROBOT_RADIUS = 0.2
START = (0.0, 0.0)
GOAL = (8.0, 0.0)
GOAL_RADIUS = 0.3


@dataclass(frozen=True)
class Obstacle:
    x: float
    y: float
    radius: float

    def gap(self, x: float, y: float) -> float:
        """The free distance to a robot centred on (x, y); negative when they overlap."""
        return math.hypot(self.x - x, self.y - y) - self.radius - ROBOT_RADIUS


OBSTACLES = (
    Obstacle(1.9, 0.3, 0.5),
    Obstacle(3.9, -0.85, 0.6),
    Obstacle(4.1, 1.3, 0.45),
    Obstacle(6.1, 0.4, 0.55),
    Obstacle(6.4, -1.7, 0.4),
)


def distance_to_goal(x: float, y: float) -> float:
    return math.hypot(GOAL[0] - x, GOAL[1] - y)


def clearance(x: float, y: float) -> float:
    """The gap between a robot centred on (x, y) and the nearest obstacle."""
    return min(obstacle.gap(x, y) for obstacle in OBSTACLES)
