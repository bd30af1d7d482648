"""Rehearse a study on synthetic people. docs/simulation.md is the guide."""

from polar.simulation.lab import Simulation, compare, simulate
from polar.simulation.landscapes import LANDSCAPES
from polar.simulation.loop import Step, measure, rehearse
from polar.simulation.metrics import METRICS
from polar.simulation.person import Person
from polar.simulation.results import Curves, Results
from polar.simulation.traits import Traits
from polar.simulation.utility import Utility, UtilityError

__all__ = [
    "LANDSCAPES", "METRICS", "Curves", "Person", "Results", "Simulation", "Step", "Traits", "Utility",
    "UtilityError", "compare", "measure", "rehearse", "simulate",
]  # fmt: skip
