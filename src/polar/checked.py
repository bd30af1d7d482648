"""Frozen values that Pydantic checks, and that report a mistake in one plain sentence."""

import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ArgsKwargs, ErrorDetails

from polar.errors import PolarError, SettingsError, unknown

STRICT_KEYS = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


def plain(value: Any) -> Any:
    """NumPy's scalars and arrays as Python's own. A float32 of 0.1 is 0.1, not 0.10000000149."""
    if getattr(value, "dtype", None) == "float32" and hasattr(value, "astype"):
        value = value.astype(str).astype(float)
    return value.tolist() if hasattr(value, "tolist") else value


def as_path(given: object) -> Path:
    """With `~` expanded. `Path.expanduser` would raise on a name such as ~old.polar."""
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise SettingsError(f"expected a path (got {given!r:.60})")
    return Path(os.path.expanduser(given))  # noqa: PTH111


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return plain(value)


Number = Annotated[float, BeforeValidator(_not_boolean)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_not_boolean)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]


class Checked:
    """A base for Pydantic dataclasses. A ValueError in `__post_init__` is reported like any other mistake."""

    error: ClassVar[type[PolarError]] = SettingsError

    @classmethod
    def subject(cls, given: dict[str, Any]) -> str:
        """What a message calls the value that was being made."""
        return cls.__name__.lower()

    @model_validator(mode="wrap")
    @classmethod
    def _explained(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            return validate(given)
        except ValidationError as error:
            names = [field.name for field in fields(cls)]  # type: ignore[arg-type]
            if isinstance(given, ArgsKwargs):
                given = dict(zip(names, given.args, strict=False)) | (given.kwargs or {})
            subject = cls.subject(given if isinstance(given, dict) else {})
            raise cls.error(f"{subject}: {explain(error, names)}") from None


def explain(error: ValidationError, names: list[str]) -> str:
    """The first mistake. A misspelt key comes before the missing key that it causes."""
    first = min(error.errors(), key=lambda mistake: not _is_extra(mistake))
    field, *within = first["loc"] or ("",)
    if _is_extra(first):
        return unknown("key", field, names)
    if isinstance(field, int):
        field = names[field] if field < len(names) else "too many values:"
    if first["type"].startswith("missing"):
        return f"{field} is missing"
    cause = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if first["type"] in ("sequence_str", "tuple_type") or cause.endswith("an instance of Sequence"):
        cause = "should be a list"
    if not field:
        return cause
    items = "".join(f" item {index + 1}" for index in within if isinstance(index, int))
    return f"{field}{items} {cause[0].lower()}{cause[1:]} (got {first['input']!r:.60})"


def _is_extra(mistake: ErrorDetails) -> bool:
    return mistake["type"] in ("unexpected_keyword_argument", "extra_forbidden")
