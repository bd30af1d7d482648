import io
import math

import numpy as np
import pytest
from PIL import Image, ImageColor
from scipy.optimize import minimize

from examples.barrier.course import GOAL, GOAL_RADIUS, OBSTACLES, ROBOT_RADIUS
from examples.barrier.picture import clip
from examples.barrier.safety_filter import TURNING_ARM, Robustness, barrier, safe_command
from examples.barrier.simulation import simulate, utility
from examples.drawing import RED

RECKLESS = {"alpha": 5.0, "phi": 0.0, "a": 0.0, "b": 0.0}
BALANCED = {"alpha": 3.0, "phi": 0.3, "a": 0.7, "b": 0.05}
TIMID = {"alpha": 0.5, "phi": 1.0, "a": 1.0, "b": 0.5}
SEEDS = range(10)


def smallest_gap(outcome):
    centres = np.array([(obstacle.x, obstacle.y) for obstacle in OBSTACLES])
    radii = np.array([obstacle.radius for obstacle in OBSTACLES])
    distances = np.linalg.norm(outcome.trajectory[:, None, :2] - centres, axis=2)
    return (distances - radii - ROBOT_RADIUS).min()


@pytest.mark.parametrize("pose", [(1.0, 0.1, 0.3), (4.0, 0.3, -0.8), (5.5, -0.7, 2.5)])
def test_the_barriers_rates_match_finite_differences(pose):
    def rate(direction):
        nudge = 1e-6 * np.array(direction)
        return (barrier(*(pose + nudge))[0] - barrier(*(pose - nudge))[0]) / 2e-6

    forward, turning = (math.cos(pose[2]), math.sin(pose[2]), 0), (0, 0, 1 / TURNING_ARM)
    assert barrier(*pose)[1] == pytest.approx((rate(forward), rate(turning)), abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_the_filter_agrees_with_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    wanted, h, angle = rng.normal(size=2), rng.uniform(-0.1, 0.4), rng.uniform(0, math.tau)
    lgh = rng.uniform(0.7, 1.0) * np.array([math.cos(angle), math.sin(angle)])
    alpha, phi, a, b = rng.uniform((0.5, 0, 0, 0), (5, 1, 1, 0.5))

    def slack(u):
        return lgh @ u - phi * lgh @ lgh - a - b * np.linalg.norm(u) + alpha * h

    expected = minimize(
        lambda u: np.sum((u - wanted) ** 2), lgh, constraints={"type": "ineq", "fun": slack}, tol=1e-10
    )
    command = safe_command(tuple(wanted), h, tuple(lgh), Robustness(alpha, phi, a, b))
    assert command == pytest.approx(expected.x, abs=1e-4)


def test_the_filter_stops_when_no_command_is_safe():
    assert safe_command((1.0, 0.0), -0.1, (0.2, 0.0), Robustness(alpha=1, phi=0, a=0, b=0.5)) == (0, 0)


@pytest.mark.parametrize("alpha", [0.5, 2.0, 5.0])
def test_without_noise_the_plain_filter_arrives_and_touches_nothing(alpha):
    outcome = simulate(RECKLESS | {"alpha": alpha}, noise=0)
    assert smallest_gap(outcome) > 0
    assert math.dist(outcome.trajectory[-1, :2], GOAL) < GOAL_RADIUS


def test_with_noise_the_plain_filter_collides():
    outcomes = [simulate(RECKLESS, seed) for seed in SEEDS]
    assert [outcome.collided for outcome in outcomes] == [smallest_gap(outcome) < 0 for outcome in outcomes]
    assert sum(outcome.collided for outcome in outcomes) >= 8


def test_some_robustness_arrives_safely():
    for seed in SEEDS:
        outcome = simulate(BALANCED, seed)
        assert outcome.arrived
        assert outcome.clearance == pytest.approx(smallest_gap(outcome))
        assert outcome.clearance > 0


def test_too_much_robustness_never_arrives():
    outcome = simulate(TIMID)
    assert not outcome.collided
    assert outcome.time_to_goal is None


def test_arriving_beats_hesitating_which_beats_colliding():
    assert 1 >= utility(simulate(BALANCED)) > utility(simulate(TIMID)) > utility(simulate(RECKLESS)) >= 0


def test_the_seed_decides_the_drive():
    assert np.array_equal(simulate(BALANCED, 1).trajectory, simulate(BALANCED, 1).trajectory)
    assert not np.array_equal(simulate(BALANCED, 1).trajectory, simulate(BALANCED, 2).trajectory)


@pytest.mark.parametrize(("action", "collides"), [(RECKLESS, True), (BALANCED, False), (TIMID, False)])
def test_the_picture_shows_red_only_for_a_collision(action, collides):
    picture = Image.open(io.BytesIO(clip(simulate(action))))
    assert picture.format == "PNG"
    assert (np.asarray(picture) == ImageColor.getrgb(RED)).all(axis=2).any() == collides
