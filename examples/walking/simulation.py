"""One walk, and how an observer would judge it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import mujoco  # type: ignore[import-untyped, unused-ignore]
import numpy as np
from numpy.typing import NDArray

from examples.walking.biped import PITCH, X, Z, load_model
from examples.walking.controller import Controller, Gait

DURATION = 8.0  # s
FRAME_TIME = 0.04  # s
STARTING_SPEED = 0.3  # m/s
SHOVE_TIME = 0.2  # s
SHOVE_FORCE = 15.0  # N; the standard deviation of a level force at the hips, redrawn every SHOVE_TIME

FALLEN_HIP_HEIGHT = 0.5  # m
FALLEN_PITCH = 1.0  # rad

BRISK_SPEED = 1.5  # m/s
UNSTEADY_SWAY = 5.0  # degrees


@dataclass(frozen=True, eq=False)
class Outcome:
    fell: bool
    distance: float
    """Metres forward, by the end of the walk or the fall."""
    duration: float
    """Seconds on its feet."""
    steps: int
    sway: float
    """The standard deviation of the torso's angle once under way, in degrees."""
    trajectory: NDArray[np.float64] = field(repr=False)
    """Shape (frames, 9): the model's `qpos`, every `FRAME_TIME`."""


def simulate(action: Mapping[str, float], seed: int = 0) -> Outcome:
    """Walk for `DURATION` or until a fall. The seed draws the shoves."""
    model = load_model()
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("standing").id)
    data.qvel[X] = STARTING_SPEED
    mujoco.mj_forward(model, data)

    controller = Controller(Gait(**action))
    shoves = np.random.default_rng(seed).normal(0.0, SHOVE_FORCE, math.ceil(DURATION / SHOVE_TIME))
    frames = [data.qpos.copy()]
    fell = False
    for frame in range(round(DURATION / FRAME_TIME)):
        data.qfrc_applied[X] = shoves[frame // round(SHOVE_TIME / FRAME_TIME)]
        _advance_one_frame(model, data, controller)
        frames.append(data.qpos.copy())
        fell = bool(data.qpos[Z] < FALLEN_HIP_HEIGHT or abs(data.qpos[PITCH]) > FALLEN_PITCH)
        if fell:
            break

    trajectory = np.array(frames)
    settled = trajectory[len(frames) // 4 :]  # leaning in at the start is not sway
    return Outcome(
        fell=fell,
        distance=float(trajectory[-1, X]),
        duration=FRAME_TIME * (len(frames) - 1),
        steps=controller.steps,
        sway=math.degrees(settled[:, PITCH].std()),
        trajectory=trajectory,
    )


def utility(outcome: Outcome) -> float:
    """Under 0.1 for a fall, 0.2 for staying up, and up to 1 for a brisk walk with a steady torso."""
    if outcome.fell:
        return 0.1 * outcome.duration / DURATION
    pace = min(1.0, max(0.0, outcome.distance / (BRISK_SPEED * DURATION)))
    steadiness = max(0.0, 1 - outcome.sway / UNSTEADY_SWAY)
    return 0.2 + 0.8 * pace * (1 + steadiness) / 2


def _advance_one_frame(model: mujoco.MjModel, data: mujoco.MjData, controller: Controller) -> None:
    soles = model.geom("left_sole").id, model.geom("right_sole").id
    feet = model.geom_bodyid[soles[0]], model.geom_bodyid[soles[1]]
    for _ in range(round(FRAME_TIME / model.opt.timestep)):
        if controller.is_lowering(data.time) and soles[controller.swing] in data.contact.geom2.tolist():
            controller.swap_legs(data.time)
        stance_ankle_x = data.xpos.item(feet[controller.stance], 0)
        data.ctrl = controller.torques(data.time, data.qpos.tolist(), data.qvel.tolist(), stance_ankle_x)
        mujoco.mj_step(model, data)
