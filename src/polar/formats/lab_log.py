"""A lab's own log, with one row per trial or one per comparison."""

import re
from collections.abc import Sequence

from polar.feedback import Failure, Preference, Rating, Tie
from polar.formats.reading import Reading
from polar.formats.tables.headers import SIDES, Key
from polar.formats.tables.row import Row, rows
from polar.formats.tables.table import Table
from polar.space import Action

_PREFERENCE, _NOTE = Key("preference"), Key("note")
# How the first of two actions fared: its sign says which won, and 2 is a strong preference.
_SAME = {"same": 0, "tie": 0, "equal": 0, "no preference": 0}
_AGAINST_PREVIOUS = {"better": 1, "worse": -1, "much better": 2, "much worse": -2} | _SAME


def read_log(table: Table, labels: Sequence[str] | None) -> Reading:
    def found(sides: Sequence[str]) -> float:
        return sum(key.parameter and key.side in sides for key in table.columns) / len(sides)

    sides = max([("",), *SIDES], key=found)
    parameters = [Key(name, True, side) for side in sides for name in table.space.names]
    own = [Key(name, side=side) for side in sides for name in ("rating", "failed")]
    for key in own:
        if labels and key.name == "rating" and key in table.columns:
            _check_scale(table, key, labels)
    if len(sides) == 1:
        table.require(parameters, [*own, _PREFERENCE, _NOTE])
        if table.ignored and not any(key in table.columns for key in [*own, _PREFERENCE]):
            others = ", ".join(map(repr, table.ignored))
            raise table.error(f"no column is called rating, preference or failed; not understood: {others}")
        return _read_trials(table, labels)
    for name in ("rating", "failed"):
        if Key(name) in table.columns:
            cause = f"say which action it is about: {name}_{sides[0]} or {name}_{sides[1]}"
            raise table.error(cause, key=Key(name))
    table.require(parameters + ([] if "winner" in sides else [_PREFERENCE]), [*own, _PREFERENCE, _NOTE])
    return _read_comparisons(table, labels, sides)


def _check_scale(table: Table, key: Key, labels: Sequence[str]) -> None:
    """A heading such as "Rating (0-3)" says that its numbers mean other labels than they would here."""
    scale = re.search(r"[(\[]\s*(-?\d+)\s*(?:-|–|to|\.\.)\s*(\d+)", table.headings[table.columns[key]])
    if scale and {*scale.groups()} not in ({"1", str(len(labels))}, {labels[0], labels[-1]}):
        raise table.error(f"this study's ratings run from 1 ({labels[0]}) to {len(labels)}", key=key)


def _read_trials(table: Table, labels: Sequence[str] | None) -> Reading:
    reading, previous = Reading("one row per trial"), None
    for row in rows(table):
        if not (previous and row.holds_only(_NOTE)):
            action = _trial(reading, row, "", labels)
            outcome = row.word(_PREFERENCE, _AGAINST_PREVIOUS, ("better", "worse", "same"))
            if outcome is not None:
                if previous is None:
                    raise row.error("the first trial has no row before it to be compared with", _PREFERENCE)
                _compare(reading, row, action, previous, outcome)
            previous = action
        reading.note(row.note())
    return reading


def _read_comparisons(table: Table, labels: Sequence[str] | None, sides: Sequence[str]) -> Reading:
    reading, (one, other) = Reading("one row per comparison"), sides
    outcomes = {one: 1, other: -1, f"much {one}": 2, f"much {other}": -2} | _SAME
    for row in rows(table):
        if not (reading.entries and row.holds_only(_NOTE)):
            first, second = (_trial(reading, row, side, labels) for side in sides)
            outcome = row.word(_PREFERENCE, outcomes, (one, other, "same"))
            if outcome is not None or one == "winner":
                _compare(reading, row, first, second, 1 if outcome is None else outcome)
        reading.note(row.note())
    return reading


def _trial(reading: Reading, row: Row, side: str, labels: Sequence[str] | None) -> Action:
    action = row.action(side)
    reading.trial(action)
    if (label := row.label(Key("rating", side=side), labels)) is not None:
        reading.answer(Rating(action, label))
    if row.yes(Key("failed", side=side)):
        reading.answer(Failure(action))
    return action


def _compare(reading: Reading, row: Row, first: Action, second: Action, outcome: int) -> None:
    if first == second:
        reading.remarks.append(
            f"Row {row.number} compares an action with itself, so its preference is left out."
        )
    elif outcome:
        winner, loser = (first, second) if outcome > 0 else (second, first)
        reading.answer(Preference(winner, loser, strong=abs(outcome) > 1))
    else:
        reading.answer(Tie(first, second))
