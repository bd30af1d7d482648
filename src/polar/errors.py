"""Everything a caller can get wrong."""

from collections.abc import Iterable
from difflib import get_close_matches


class PolarError(Exception):
    """The base of every error that names a cause the caller can mend."""


class SettingsError(PolarError):
    """A parameter, constraint or setting is wrong."""


class AnswerError(PolarError):
    """An answer or an action is wrong."""


class StateError(PolarError):
    """The study is not in a state where this can be done."""


class StaleQuestionError(StateError):
    """The question that was named is no longer the open one."""


class NothingLeftError(StateError):
    """No action is left to propose or recommend."""


class SafetyError(PolarError):
    """The action would break a constraint or a largest change."""


class FitError(PolarError):
    """The maths broke down. The answers are kept, and the study can go on."""


class FileError(PolarError):
    """A file cannot be read or written."""


class LimitError(PolarError):
    """A stated limit would be passed."""


def unknown(what: str, given: object, known: Iterable[object]) -> str:
    """A message for a name that is not among the known ones, with the likeliest fix."""
    names = {str(name).lower(): name for name in known}
    close = get_close_matches(str(given).lower(), names, n=1)
    if close:
        return f"unknown {what} {given!r}; did you mean {names[close[0]]!r}?"
    return f"unknown {what} {given!r}; expected one of {', '.join(map(repr, names.values()))}"
