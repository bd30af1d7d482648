# ruff: noqa: E402  (the imports wait until MuJoCo is known to be there)
import io
from importlib.util import find_spec

import numpy as np
import pytest
from needs import require
from PIL import Image, ImageSequence

require(find_spec("mujoco"), "needs the walking extra")

import mujoco

from examples.walking.animation import clip
from examples.walking.biped import load_model
from examples.walking.simulation import DURATION, simulate, utility

WALKS = {
    "lift_time": 0.225,
    "hip_lift": 17.5,
    "knee_lift": 100.0,
    "hip_strike": 0.0,
    "ankle_push": 5.0,
    "torso_lean": 2.0,
    "position_feedback": 0.6,
    "speed_feedback": 0.15,
    "stiffness": 350.0,
    "damping": 22.0,
}
NO_BALANCE = WALKS | {"position_feedback": 0.0, "speed_feedback": 0.0}


def ankle_positions(outcome):
    """Shape (frames, 2, 3): the left and right ankles, by forward kinematics."""
    model = load_model()
    data = mujoco.MjData(model)
    positions = []
    for pose in outcome.trajectory:
        data.qpos = pose
        mujoco.mj_kinematics(model, data)
        positions.append([data.body(name).xpos.copy() for name in ("left_foot", "right_foot")])
    return np.array(positions)


@pytest.mark.parametrize("seed", range(3))
def test_a_good_action_walks_with_alternating_feet(seed):
    outcome = simulate(WALKS, seed)
    assert not outcome.fell
    assert outcome.duration == pytest.approx(DURATION)

    ankles = ankle_positions(outcome)
    assert outcome.distance > 5
    assert ankles[-1, :, 0].mean() == pytest.approx(outcome.distance, abs=0.4)

    left_leads = ankles[1:, 0, 0] > ankles[1:, 1, 0]
    assert np.count_nonzero(np.diff(left_leads)) == pytest.approx(outcome.steps, abs=2)
    assert outcome.steps > 10

    lower_ankle = ankles[:, :, 2].min(axis=1)
    assert 0.02 < lower_ankle.min() < lower_ankle.max() < 0.15


@pytest.mark.parametrize("seed", range(3))
def test_it_falls_without_balance_feedback(seed):
    outcome = simulate(NO_BALANCE, seed)
    assert outcome.fell
    assert outcome.duration < DURATION


def test_walking_beats_dawdling_which_beats_falling():
    dawdling = simulate(WALKS | {"speed_feedback": 0.3})
    assert not dawdling.fell
    assert 1 >= utility(simulate(WALKS)) > utility(dawdling) > utility(simulate(NO_BALANCE)) >= 0


def test_the_seed_decides_the_walk():
    assert np.array_equal(simulate(WALKS, 1).trajectory, simulate(WALKS, 1).trajectory)
    assert not np.array_equal(simulate(WALKS, 1).trajectory, simulate(WALKS, 2).trajectory)


def test_the_animation_plays_in_real_time():
    outcome = simulate(NO_BALANCE)
    animation = Image.open(io.BytesIO(clip(outcome)))
    *milliseconds, _final_pause = (frame.info["duration"] for frame in ImageSequence.Iterator(animation))
    assert animation.format == "GIF"
    assert sum(milliseconds) == pytest.approx(1000 * outcome.duration)
