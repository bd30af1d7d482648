"""A settings file, which may also say what to simulate."""

from pathlib import Path
from typing import Any

from polar.checked import as_path
from polar.errors import SettingsError
from polar.formats.settings import read_toml
from polar.settings import Settings
from polar.simulation.landscapes import LANDSCAPES

_SPACE = ["parameter", "constraints"]


def read_plan(path: Path) -> dict[str, Any]:
    """The keywords of `compare` or `simulate`. Paths in the file are relative to it."""
    given, folder = read_toml(path), path.parent
    if described := {key: given.pop(key) for key in _SPACE if key in given}:
        try:
            given["space"] = Settings.from_dict(described).space
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None
    for table in (given, given.get("vary")):
        if isinstance(table, dict) and "utility" in table:
            table["utility"] = _beside(folder, table["utility"])
    if "earlier" in given:
        given["earlier"] = _beside(folder, given["earlier"])
    return given


def _beside(folder: Path, given: Any) -> Any:
    if isinstance(given, list):
        return [_beside(folder, one) for one in given]
    is_path = isinstance(given, str) and given not in LANDSCAPES and "." in given
    return str(folder / as_path(given)) if is_path else given
