"""A planar biped in MuJoCo under a SIMBICON-like controller."""

from examples.walking.animation import clip
from examples.walking.simulation import Outcome, simulate, utility

__all__ = ["Outcome", "clip", "simulate", "utility"]
