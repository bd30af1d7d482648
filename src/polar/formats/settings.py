"""Settings files. docs/reference.md lists their keys."""

import re
import tomllib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polar import limits
from polar.checked import as_path
from polar.errors import SettingsError
from polar.formats.text import read_text
from polar.settings import Options, Settings

if TYPE_CHECKING:
    from polar.study import Study

Location = str | PathLike[str]

_TOP_LEVEL = {*Options.__annotations__, "constraints", "earlier"}
_KEYWORDS = {"strategy", "feedback", "line", "type", "inference", "link", "prior"}  # their values are ours


def read_toml(path: Location) -> dict[str, Any]:
    """The file's tables, with keys such as "Max Change" spelt as `max_change`."""
    text = read_text(as_path(path), limits.SETTINGS_BYTES)
    try:
        given = _tidy(tomllib.loads(text), path)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = ": " + text.split("\n")[int(place[1]) - 1].strip()[:100] if place else ""
        raise SettingsError(f"{path} is not valid TOML: {error}{line}") from None
    _refuse_misplaced(given, path)
    return given


def read_settings(path: Location) -> Settings:
    return _understood(read_toml(path), path)[0]


def create_study(path: Location | None, settings_file: Location, earlier: Iterable[Location] = ()) -> "Study":
    """A new study that starts from the people listed in the file, and from `earlier` ones besides."""
    from polar.study import Study

    settings, listed = _understood(read_toml(settings_file), settings_file)
    people = dict.fromkeys(as_path(person).resolve() for person in (*listed, *earlier))
    return Study(settings.space, path=path, earlier=people, **settings.options())


def revise_study(study: "Study", settings_file: Location) -> None:
    """Takes the space and the start from the file, which must agree with the study in all else it says."""
    written = read_toml(settings_file)
    new, listed = _understood(written, settings_file)
    same = {key: getattr(new, key) == value for key, value in study.settings.options().items()}
    known = {person["name"] for person in study.events[0].data["earlier"]}
    same |= {"start": True, "earlier": all(person.resolve().stem in known for person in listed)}
    for key in written:
        if not same.get(key, True):
            raise SettingsError(
                f"{settings_file}: {key} differs from the study's; only parameters, constraints and start "
                "can be revised"
            )
    study.revise(new.space, start=new.start)


def _understood(written: dict[str, Any], path: Location) -> tuple[Settings, list[Path]]:
    given = dict(written)
    earlier = given.pop("earlier", [])
    if not isinstance(earlier, list) or not all(isinstance(person, str) for person in earlier):
        raise SettingsError(f"{path}: earlier should be a list of paths to studies (got {earlier!r:.60})")
    try:
        settings = Settings.from_dict(given)
    except SettingsError as error:
        raise SettingsError(f"{path}: {str(error).removeprefix('settings: ')}") from None
    return settings, [Path(path).parent / as_path(person) for person in earlier]


def _tidy(given: Any, path: Location, under: str = "") -> Any:
    if isinstance(given, list):
        return [_tidy(item, path, under) for item in given]
    if isinstance(given, str) and under in _KEYWORDS:
        return given.strip().lower()
    if not isinstance(given, dict) or under == "start":  # whose keys are the user's own names
        return given
    tidy: dict[str, Any] = {}
    for written, value in given.items():
        key = re.sub(r"[\s-]+", "_", written.strip().lower())
        if key in tidy:
            raise SettingsError(f"{path}: {key!r} is given twice, once as {written!r}; keep one spelling")
        tidy[key] = _tidy(value, path, key)
    return tidy


def _refuse_misplaced(given: dict[str, Any], path: Location) -> None:
    """TOML gives a key to the table above it, whatever the blank lines suggest."""
    parameters = given.get("parameter")
    tables = [("[[parameter]]", table) for table in parameters] if isinstance(parameters, list) else []
    names = [table.get("name") for _, table in tables if isinstance(table, dict)]
    for header, table in [*tables, ("[model]", given.get("model")), ("[start]", given.get("start"))]:
        for key in table if isinstance(table, dict) else ():
            if key in _TOP_LEVEL and not (header == "[start]" and key in names):
                raise SettingsError(
                    f"{path}: {key!r} is written below a {header} table, so TOML makes it part of that "
                    "table; move it to the top of the file, above the first table"
                )
