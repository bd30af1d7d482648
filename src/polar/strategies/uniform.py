"""The baseline: any acceptable action, each as likely as the next."""

from polar.arrays import Floats
from polar.strategies.turn import Turn


def pick(turn: Turn) -> Floats:
    return turn.posterior.acceptable_among(turn.sample)[0]
