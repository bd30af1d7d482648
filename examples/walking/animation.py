"""A walk, seen from the side."""

import math

import mujoco  # type: ignore[import-untyped, unused-ignore]
from PIL import Image

from examples.drawing import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, Canvas, Point, gif
from examples.walking.biped import X, load_model
from examples.walking.simulation import FRAME_TIME, Outcome

VIEW_WIDTH = 3.2  # m
FLOOR_DEPTH = 0.3  # m
HEAD_RADIUS = 0.1  # m

BODIES_FAR_TO_NEAR = {
    "left_thigh": ORANGE,
    "left_shank": ORANGE,
    "left_foot": ORANGE,
    "torso": INK,
    "right_thigh": BLUE,
    "right_shank": BLUE,
    "right_foot": BLUE,
}


def clip(outcome: Outcome) -> bytes:
    """An animated GIF in real time, from a camera that follows the hips."""
    model = load_model()
    data = mujoco.MjData(model)
    frames = []
    for index, pose in enumerate(outcome.trajectory):
        data.qpos = pose
        mujoco.mj_kinematics(model, data)
        verdict = _verdict(outcome) if index == len(outcome.trajectory) - 1 else ("", INK)
        frames.append(_frame(model, data, index * FRAME_TIME, verdict))
    return gif(frames, frame_time=FRAME_TIME)


def _verdict(outcome: Outcome) -> tuple[str, str]:
    return ("Fell", RED) if outcome.fell else ("Stayed up", GREEN)


def _frame(model: mujoco.MjModel, data: mujoco.MjData, time: float, verdict: tuple[str, str]) -> Image.Image:
    left, right = data.qpos[X] - VIEW_WIDTH / 2, data.qpos[X] + VIEW_WIDTH / 2
    canvas = Canvas((left, -FLOOR_DEPTH), VIEW_WIDTH, 2.3, pixels_per_metre=125)
    canvas.polygon([(left, 0), (right, 0), (right, -FLOOR_DEPTH), (left, -FLOOR_DEPTH)], FAINT)
    for metre in range(math.floor(left), math.ceil(right) + 1):
        canvas.line([(metre, -0.01), (metre, -0.07)], 0.016, GREY)
        canvas.text((metre, -0.17), f"{metre} m", size=13, anchor="mm")

    for name, colour in BODIES_FAR_TO_NEAR.items():
        geom = model.body(name).geomadr[0]
        radius, half_length = model.geom_size[geom, :2]
        canvas.line([_along(data, geom, -half_length), _along(data, geom, half_length)], 2 * radius, colour)
        if name == "torso":
            # A capsule's axis points at the first end of its `fromto`, here the hips.
            canvas.disc(_along(data, geom, -half_length - radius - HEAD_RADIUS), HEAD_RADIUS, colour)

    canvas.text((left + 0.1, 1.85), f"{time:.1f} s    {data.qpos[X]:.1f} m")
    canvas.text((right - 0.1, 1.85), *verdict, anchor="rm")
    return canvas.image()


def _along(data: mujoco.MjData, geom: int, offset: float) -> Point:
    """The point on a capsule's axis at `offset` from its centre."""
    x, _, z = data.geom_xpos[geom] + offset * data.geom_xmat[geom].reshape(3, 3)[:, 2]
    return float(x), float(z)
