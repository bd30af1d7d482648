"""Parameters, constraints, snapping and sampling."""

from polar.space.kinds import Choice, Integer, Levels, Real
from polar.space.parameters import Parameter, Value
from polar.space.region import Region
from polar.space.space import Action, Space

__all__ = ["Action", "Choice", "Integer", "Levels", "Parameter", "Real", "Region", "Space", "Value"]
