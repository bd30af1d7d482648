"""A walking controller after SIMBICON (Yin, Loken and van de Panne, 2007).

Each step lifts the swing leg for a fixed time, then lowers it until the foot lands. Servos track one pose
in each phase. Balance comes from moving the swing thigh's target with the body's position and speed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from examples.walking.biped import LEFT, LEG_JOINTS, PITCH, RIGHT, X

SUPPORTING_KNEE = -0.1  # rad; just short of the joint's stop
SWING_ANKLE = 0.1  # rad; toes up, to clear the floor
ANKLE_GAIN_SHARE = 0.3  # a soft ankle lets the foot lie flat while the leg rolls over it


@dataclass(frozen=True)
class Gait:
    """One action. The parameters and their units are described in settings.toml."""

    lift_time: float
    hip_lift: float
    knee_lift: float
    hip_strike: float
    ankle_push: float
    torso_lean: float
    position_feedback: float
    speed_feedback: float
    stiffness: float
    damping: float


class Controller:
    def __init__(self, gait: Gait) -> None:
        self._gait = gait
        self._step_started = 0.0
        self.stance, self.swing = LEFT, RIGHT
        self.steps = 0

    def is_lowering(self, time: float) -> bool:
        return time - self._step_started >= self._gait.lift_time

    def swap_legs(self, time: float) -> None:
        self.stance, self.swing = self.swing, self.stance
        self._step_started = time
        self.steps += 1

    def torques(
        self, time: float, positions: Sequence[float], velocities: Sequence[float], stance_ankle_x: float
    ) -> list[float]:
        """The six motor torques: left hip, knee and ankle, then right."""
        gait = self._gait

        def servo(target: float, angle: float, rate: float) -> float:
            return gait.stiffness * (target - angle) - gait.damping * rate

        def joint_servo(target: float, joint: int) -> float:
            return servo(target, positions[joint], velocities[joint])

        if self.is_lowering(time):
            thigh_target, knee_target = math.radians(gait.hip_strike), SUPPORTING_KNEE
        else:
            thigh_target, knee_target = math.radians(gait.hip_lift), -math.radians(gait.knee_lift)
        thigh_target += gait.position_feedback * (positions[X] - stance_ankle_x)
        thigh_target += gait.speed_feedback * velocities[X]

        # The thigh's target is taken from the vertical, so that the torso's sway does not move the foot.
        hip, knee, ankle = LEG_JOINTS[self.swing]
        on_thigh = servo(thigh_target, positions[PITCH] + positions[hip], velocities[PITCH] + velocities[hip])
        swing = [on_thigh, joint_servo(knee_target, knee), ANKLE_GAIN_SHARE * joint_servo(SWING_ANKLE, ankle)]

        # The torso has no motor of its own: the stance hip holds it up and cancels the swing hip's reaction.
        _, knee, ankle = LEG_JOINTS[self.stance]
        on_torso = joint_servo(-math.radians(gait.torso_lean), PITCH)
        stance = [
            -on_torso - on_thigh,
            joint_servo(SUPPORTING_KNEE, knee),
            ANKLE_GAIN_SHARE * joint_servo(-math.radians(gait.ankle_push), ankle),
        ]
        return stance + swing if self.stance == LEFT else swing + stance
