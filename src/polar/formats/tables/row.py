"""One row's cells as values. Every mistake names its row and column."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from polar.errors import AnswerError, FileError, unknown
from polar.formats.tables import numbers, words
from polar.formats.tables.headers import Key
from polar.formats.tables.read import Cell
from polar.formats.tables.table import Table
from polar.space import Action, Choice, Parameter, Value
from polar.space.parameters import ROUNDING, Ordered
from polar.study import checks

T = TypeVar("T")
_TRUTH = dict.fromkeys(words.YES, True) | dict.fromkeys(words.NO, False)


@dataclass(frozen=True)
class Row:
    table: Table
    number: int

    def cell(self, key: Key) -> Cell:
        return self.table.rows[self.number][self.table.columns[key]] if key in self.table.columns else ""

    def error(self, cause: str, key: Key | None = None) -> FileError:
        return self.table.error(cause, self.number, key)

    @contextmanager
    def blamed(self, key: Key | None = None) -> Iterator[None]:
        try:
            yield
        except AnswerError as error:
            raise self.error(str(error), key) from None

    def holds_only(self, *keys: Key) -> bool:
        return not any(words.text(self.cell(key)) for key in self.table.columns if key not in keys)

    def action(self, side: str = "", *, outside: bool = False) -> Action:
        space = self.table.space
        keys = [Key(name, True, side) for name in space.names]
        action = {key.name: self._value(key, p) for key, p in zip(keys, space, strict=True)}
        try:
            return space.check_outside(action) if outside else space.check(action)
        except AnswerError:
            for key, parameter in zip(keys, space, strict=True):
                with self.blamed(key):
                    parameter.check(action[key.name])
            raise

    def word(self, key: Key, meanings: Mapping[str, T], listed: Iterable[str] = ()) -> T | None:
        """What the cell's word means; None if it is blank. A message offers the `listed` words."""
        if found := self._match(key, meanings):
            return meanings[found[0]]
        if words.is_blank(self.cell(key)):
            return None
        raise self.error(unknown("value", words.text(self.cell(key))[:60], listed or meanings), key)

    def yes(self, key: Key) -> bool:
        return bool(self.word(key, _TRUTH, ("yes", "no")))

    def label(self, key: Key, labels: Sequence[str] | None) -> str | None:
        """By name, or by number from 1. Where labels are numbers themselves, a number is always a name."""
        cell = self.cell(key)
        if found := self._match(key, labels or ()):
            return found[0]
        if words.is_blank(cell):
            return None
        if not labels:
            raise self.error("this study has no labels, so it takes no ratings", key)
        number, values = numbers.plain(words.text(cell)), [numbers.plain(label) for label in labels]
        if number is not None and values.count(number) == 1:
            return labels[values.index(number)]
        if number is None or any(value is not None for value in values):
            raise self.error(unknown("label", words.text(cell)[:60], labels), key)
        if number not in range(1, len(labels) + 1):
            raise self.error(f"ratings run from 1 ({labels[0]}) to {len(labels)} (got {number:g})", key)
        return labels[int(number) - 1]

    def note(self) -> str:
        with self.blamed(Key("note")):
            return checks.note(unicodedata.normalize("NFC", words.text(self.cell(Key("note")))))

    def _match(self, key: Key, known: Iterable[str]) -> list[str]:
        found = words.matches(self.cell(key), known)
        if len(found) > 1:
            raise self.error(f"{words.text(self.cell(key))!r} could be {' or '.join(map(repr, found))}", key)
        return found

    def _value(self, key: Key, parameter: Parameter) -> Value:
        """Not yet checked. A log repeats few texts, so each is read once."""
        place = (key, self.cell(key))
        if place not in self.table.values:
            if isinstance(parameter, Choice):
                self.table.values[place] = self._option(key, parameter)
            elif isinstance(parameter, Ordered):
                self.table.values[place] = self._number(key, parameter)
        return self.table.values[place]

    def _option(self, key: Key, choice: Choice) -> Value:
        given, names = words.text(self.cell(key)), [str(value) for value in choice.values]
        if found := self._match(key, names):
            return choice.values[names.index(found[0])]
        if all(isinstance(value, bool) for value in choice.values) and not words.is_blank(given):
            return self.yes(key)
        number = numbers.plain(given)
        return number if number is not None and number in choice.values else given[:60]

    def _number(self, key: Key, parameter: Ordered) -> float:
        cell = self.cell(key)
        if not isinstance(cell, str):
            return cell
        if not cell.strip():
            raise self.error("the cell is empty, and every trial needs a value for each parameter", key)
        written = numbers.parse(cell)
        percent = bool(written and written.unit == "%" and not parameter.unit and parameter.high <= 1)
        if not written or not (percent or words.unit(written.unit) in ("", words.unit(parameter.unit))):
            unit = f" in {parameter.unit}" if parameter.unit else ""
            raise self.error(f"expected a number{unit} (got {cell!r:.60})", key)
        agreed = [value for mark, value in written.by_mark.items() if mark in self.table.marks]
        values = sorted({value / 100 if percent else value for value in agreed or written.by_mark.values()})
        slack = ROUNDING * (parameter.high - parameter.low)
        possible = [value for value in values if parameter.low - slack <= value <= parameter.high + slack]
        if len(possible) > 1:
            cause = (
                f"{cell!r} could be {possible[0]:g} or {possible[1]:g}; give the decimal mark with --decimal"
            )
            raise self.error(cause, key)
        return (possible or values)[0]


def rows(table: Table) -> list[Row]:
    """Those with something in a column that is read."""
    return [row for number in table.rows if not (row := Row(table, number)).holds_only()]
