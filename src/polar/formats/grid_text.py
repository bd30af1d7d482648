"""A landscape's grid, as it is typed on a command line."""

from collections.abc import Iterable

import numpy as np

from polar import limits
from polar.errors import SettingsError
from polar.formats.tables import words
from polar.space import Choice, Parameter, Space, Value
from polar.space.parameters import Ordered


def parse_grid(space: Space, texts: Iterable[str]) -> dict[str, list[Value]]:
    """Each text is NAME=A,B,C or NAME=LOW:HIGH:COUNT, which is spread on the parameter's own scale."""
    grid = {}
    for text in texts:
        name, _, values = text.partition("=")
        parameter = space[name.strip()]
        if parameter.name in grid:
            raise SettingsError(f"the grid names {parameter.name} twice")
        try:
            grid[parameter.name] = _values(parameter, values)
        except ValueError:
            raise SettingsError(
                f"expected NAME=A,B,C or NAME=LOW:HIGH:COUNT, with a count from 2 to "
                f"{limits.LANDSCAPE_ACTIONS:,} (got {text!r:.60})"
            ) from None
    return grid


def _values(parameter: Parameter, text: str) -> list[Value]:
    if isinstance(parameter, Choice):
        options = {str(value): value for value in parameter.values}
        return [next((options[m] for m in words.matches(one, options)), one) for one in text.split(",")]
    assert isinstance(parameter, Ordered)
    if ":" not in text:
        return [float(one) for one in text.split(",")]
    *ends, count = text.split(":")
    low, high = (float(parameter.check(float(end))) for end in ends)
    if not 2 <= int(count) <= limits.LANDSCAPE_ACTIONS:
        raise ValueError
    spread = (np.geomspace if parameter.log else np.linspace)(low, high, int(count))
    return [float(f"{number:.15g}") for number in spread]
