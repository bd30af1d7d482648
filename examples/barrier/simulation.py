"""One drive through the course, and how an observer would judge it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from examples.barrier.course import GOAL, GOAL_RADIUS, START, clearance, distance_to_goal
from examples.barrier.safety_filter import TURNING_ARM, Robustness, Vector, barrier, safe_command

TIME_STEP = 0.05  # s
TIME_LIMIT = 25.0  # s
STEPS = round(TIME_LIMIT / TIME_STEP)
CRUISE_SPEED = 1.0  # m/s
STEERING_GAIN = 1.0  # 1/s
MAX_SPEED = 1.5  # m/s
MAX_TURN_RATE = 3.0  # rad/s

INPUT_DISTURBANCE = (0.25, 0.4)  # m/s, rad/s
MEASUREMENT_ERROR = (0.2, 0.2, 0.1)  # m, m, rad

QUICK_TIME = 11.0  # s; the way round the obstacles, with little hesitation
COMFORTABLE_CLEARANCE = 0.15  # m


@dataclass(frozen=True, eq=False)
class Outcome:
    collided: bool
    time_to_goal: float | None
    """Seconds, or None if the robot collided or ran out of time."""
    clearance: float
    """The smallest gap to an obstacle, in metres."""
    progress: float
    """The share of the distance to the goal that was covered."""
    trajectory: NDArray[np.float64] = field(repr=False)
    """Shape (steps, 3): the true x, y and heading, every `TIME_STEP`."""

    @property
    def arrived(self) -> bool:
        return self.time_to_goal is not None


def simulate(action: Mapping[str, float], seed: int = 0, *, noise: float = 1.0) -> Outcome:
    """Drive until arrival, a collision or the time limit. `noise` scales disturbance and error alike."""
    robustness = Robustness(alpha=action["alpha"], phi=action["phi"], a=action["a"], b=action["b"])
    rng = np.random.default_rng(seed)
    disturbances = (noise * _wandering(rng, INPUT_DISTURBANCE)).tolist()
    errors = (noise * _wandering(rng, MEASUREMENT_ERROR)).tolist()

    x, y, heading = *START, 0.0
    poses = [(x, y, heading)]
    smallest_gap = clearance(x, y)
    for disturbance, error in zip(disturbances, errors, strict=True):
        measured = x + error[0], y + error[1], heading + error[2]
        speed, turn = safe_command(_head_for_goal(*measured), *barrier(*measured), robustness)
        speed = _saturate(speed, MAX_SPEED) + disturbance[0]
        turn_rate = _saturate(turn / TURNING_ARM, MAX_TURN_RATE) + disturbance[1]
        x += TIME_STEP * speed * math.cos(heading)
        y += TIME_STEP * speed * math.sin(heading)
        heading += TIME_STEP * turn_rate
        poses.append((x, y, heading))
        smallest_gap = min(smallest_gap, clearance(x, y))
        if smallest_gap < 0 or distance_to_goal(x, y) < GOAL_RADIUS:
            break

    arrived = distance_to_goal(x, y) < GOAL_RADIUS
    return Outcome(
        collided=smallest_gap < 0,
        time_to_goal=TIME_STEP * (len(poses) - 1) if arrived else None,
        clearance=smallest_gap,
        progress=1.0 if arrived else max(0.0, 1 - distance_to_goal(x, y) / distance_to_goal(*START)),
        trajectory=np.array(poses),
    )


def utility(outcome: Outcome) -> float:
    """0 for a collision, 0.2 to 0.4 for stopping short, up to 1 for a quick arrival with room to spare."""
    if outcome.collided:
        return 0.0
    if outcome.time_to_goal is None:
        return 0.2 + 0.2 * outcome.progress
    pace = min(1.0, QUICK_TIME / outcome.time_to_goal)
    comfort = min(1.0, outcome.clearance / COMFORTABLE_CLEARANCE)
    return 0.4 + 0.6 * pace * (1 + comfort) / 2


def _head_for_goal(x: float, y: float, heading: float) -> Vector:
    """The nominal controller, which knows nothing of obstacles."""
    bearing = math.remainder(math.atan2(GOAL[1] - y, GOAL[0] - x) - heading, math.tau)
    return CRUISE_SPEED * max(0.0, math.cos(bearing)), TURNING_ARM * STEERING_GAIN * bearing


def _wandering(rng: np.random.Generator, bounds: tuple[float, ...]) -> NDArray[np.float64]:
    """Slow signals within ±bounds, shape (STEPS, len(bounds)). White noise would average away harmlessly."""
    shape = (2, len(bounds))
    periods = rng.uniform(2.0, 8.0, shape)
    phases = rng.uniform(0.0, math.tau, shape)
    times = TIME_STEP * np.arange(STEPS).reshape(-1, 1, 1)
    signals: NDArray[np.float64] = np.sin(math.tau * times / periods + phases).mean(axis=1) * bounds
    return signals


def _saturate(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
