"""Rehearse a study on synthetic people."""

from polar.simulation.landscapes import LANDSCAPES
from polar.simulation.loop import Step, measure, rehearse
from polar.simulation.person import Person
from polar.simulation.traits import Traits
from polar.simulation.utility import Utility, UtilityError

__all__ = ["LANDSCAPES", "Person", "Step", "Traits", "Utility", "UtilityError", "measure", "rehearse"]
