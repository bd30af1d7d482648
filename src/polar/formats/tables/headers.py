"""What each heading of a table stands for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from polar.formats.tables import words
from polar.space import Space

SIDES = (("a", "b"), ("1", "2"), ("first", "second"), ("left", "right"), ("winner", "loser"))
OWN = "polar_"  # marks one of our columns where a parameter has its name
_FIELDS = (
    "rating", "preference", "failed", "note", "trial", "answer", "kind", "role", "validation", "outside",
)  # fmt: skip
_SYNONYMS = {
    "ratings": "rating", "preferences": "preference", "preferred": "preference",
    "winner": "preference", "failure": "failed", "failures": "failed", "fail": "failed", "notes": "note",
}  # fmt: skip
_BRACKETS = re.compile(r"(.*)(?:\((.*?)\)|\[(.*?)\])(.*)", re.DOTALL)


class Key(NamedTuple):
    name: str
    parameter: bool = False  # or else one of our own columns
    side: str = ""  # of a comparison

    def __str__(self) -> str:
        return f"{self.name}_{self.side}" if self.side else self.name


class Meaning(NamedTuple):
    key: Key
    unit: str = ""  # as the heading gives it
    synonym: bool = False  # which gives way to a column with the proper name


class Headings:
    """Every heading that means something in a study of this space."""

    def __init__(self, space: Space) -> None:
        self._exact = {name.strip(): Meaning(Key(p.name, True)) for p in space for name in (p.title, p.name)}
        plain = [(name, Meaning(Key(field), synonym=True)) for name, field in _SYNONYMS.items()]
        plain += [(prefix + field, Meaning(Key(field))) for field in _FIELDS for prefix in ("", OWN)]
        plain += [(p.name, Meaning(Key(p.name, True))) for p in space]
        sided = [
            (name, Meaning(key._replace(side=side)))
            for key in [Key("rating"), Key("failed"), *(Key(name, True) for name in space.names)]
            for pair in SIDES
            for side in pair
            for name in (f"{key.name} {side}", f"{side} {key.name}")
        ]
        with_units = [
            (f"{name}{joint}{space[meaning.key.name].unit}", meaning)
            for name, meaning in sided + plain
            if meaning.key.parameter and space[meaning.key.name].unit
            for joint in ("", " in ", "/", ",")
        ]
        # Later entries win: "current_a" is a side before it is a current in amperes.
        self._known = {_bare(name): meaning for name, meaning in with_units + sided + plain}

    def meaning(self, heading: str) -> Meaning | None:
        if found := self._exact.get(heading) or self._known.get(_bare(heading)):
            return found
        if parts := _BRACKETS.fullmatch(heading):
            found = self._known.get(_bare(parts[1] + parts[4]))
            return found and found._replace(unit=parts[2] or parts[3] or "")
        return None


def own_heading(field: str, space: Space) -> str:
    """A heading for one of our columns that is not taken for a parameter's."""
    return OWN + field if _bare(field) in map(_bare, space.names) else field


def misspelling(name: str, headings: Sequence[str]) -> str | None:
    """The heading that was probably meant to be `name`."""
    for heading in headings:
        if name != "note" and name in re.split(r"[\W_]+", heading.casefold()):
            return heading
    alike = {_bare(heading): heading for heading in headings if _bare(heading)[:1] == _bare(name)[:1]}
    return next((alike[close] for close in get_close_matches(_bare(name), alike, 1, 0.82)), None)


def _bare(heading: str) -> str:
    return re.sub(r"[-.:#?()\[\]]", "", words.fold(heading))
