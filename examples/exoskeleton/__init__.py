"""The gait parameters of the Atalante exoskeleton, with a sketch of each gait but no physics."""

from examples.exoskeleton.picture import clip

__all__ = ["clip"]
