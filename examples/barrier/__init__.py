"""A unicycle among obstacles, kept safe by a control barrier function with tunable robustness."""

from examples.barrier.picture import clip
from examples.barrier.simulation import Outcome, simulate, utility

__all__ = ["Outcome", "clip", "simulate", "utility"]
