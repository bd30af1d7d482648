"""Parameters, constraints, snapping and sampling."""

from polar.space.parameters import Choice, Integer, Levels, Parameter, Real, Value
from polar.space.region import Region
from polar.space.space import Action, Space

__all__ = ["Action", "Choice", "Integer", "Levels", "Parameter", "Real", "Region", "Space", "Value"]
