"""The MuJoCo model, and where its coordinates lie in `qpos` and `qvel`."""

from functools import cache
from pathlib import Path

import mujoco  # type: ignore[import-untyped, unused-ignore]

X, Z, PITCH = 0, 1, 2
"""The position of the hips, and the torso's angle (positive leaning back)."""

LEFT, RIGHT = 0, 1
LEG_JOINTS = ((3, 4, 5), (6, 7, 8))
"""The hip, knee and ankle of each leg."""


@cache
def load_model() -> mujoco.MjModel:
    return mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("biped.xml")))
