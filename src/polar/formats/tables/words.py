"""Words, as people type them into cells and headers."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from polar.formats.tables.read import Cell

_BLANK = {"", "-", "–", "—", "n/a", "na", "nan"}
YES = ("yes", "y", "true", "1", "x")
NO = ("no", "n", "false", "0")
_UNITS = {
    "°": "deg", "degree": "deg", "degrees": "deg", "radian": "rad", "radians": "rad",
    "sec": "s", "second": "s", "seconds": "s", "percent": "%",
    "meter": "m", "meters": "m", "metre": "m", "metres": "m",
}  # fmt: skip


def text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else repr(cell).removesuffix(".0")


@lru_cache(4096)
def fold(word: str) -> str:
    """The same for any letter case, character width and spacing."""
    return re.sub(r"[\s_\u200b\ufeff]+", "", unicodedata.normalize("NFKC", word).casefold())


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and fold(cell) in _BLANK


def matches(cell: Cell, words: Iterable[str]) -> list[str]:
    """The words that the cell spells most closely: more than one if it is ambiguous."""
    given, known = text(cell), list(words)
    for form in (str.strip, fold, _loose):
        wanted = form(given)
        if found := [word for word in known if form(word) == wanted]:
            return found
    return []


@lru_cache(4096)
def _loose(word: str) -> str:
    """Without a full stop, an apostrophe that a spreadsheet kept, hyphens between words or zero decimals."""
    return re.sub(r"^'|(?<=\w)\.$|(?<=[^\W\d])-(?=[^\W\d])|(?<=\d)[.,]0+$", "", fold(word))


def unit(word: str) -> str:
    """One spelling of a unit."""
    folded = re.sub(r"[()\[\]·*^]", "", fold(word))
    return _UNITS.get(folded, folded)
