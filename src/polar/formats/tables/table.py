"""Finds the table in a file: its sheet or separator, its header and its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from polar import limits
from polar.errors import FileError, LimitError, unknown
from polar.formats.tables import numbers, words
from polar.formats.tables.headers import Headings, Key, Meaning, misspelling
from polar.formats.tables.read import Cell, Sheet, open_sheets
from polar.space import Space, Value
from polar.space.parameters import Ordered


@dataclass
class Table:
    source: str  # what messages call it
    space: Space
    sheet: Sheet
    header: int  # its row's number, from 1
    headings: list[str]
    columns: dict[Key, int] = field(default_factory=dict)
    rows: dict[int, list[Cell]] = field(default_factory=dict)  # by number; none is empty
    marks: set[str] = field(default_factory=set)  # the decimal marks that it is known to use
    values: dict[tuple[Key, Cell], Value] = field(default_factory=dict)  # of parameters' cells, once read

    def error(self, cause: str, row: int | None = None, key: Key | None = None) -> FileError:
        column = f", column {self.headings[self.columns[key]]!r}" if key in self.columns and key else ""
        return FileError(f"{self.source}, row {row or self.header}{column}: {cause}")

    def require(self, keys: list[Key], optional: list[Key]) -> None:
        """Keeps only these columns. A misspelt optional one would silently lose its answers."""
        self.columns = {key: i for key, i in self.columns.items() if key in keys or key in optional}
        if missing := [str(key) for key in keys if key not in self.columns]:
            spare = f"; not understood: {', '.join(map(repr, self.ignored))}" if self.ignored else ""
            raise self.error(f"the header has no column for {', '.join(missing)}{spare}")
        for key in optional:
            if key not in self.columns and (close := misspelling(str(key), self.ignored)):
                raise self.error(f"is column {close!r} meant to be {str(key)!r}? Rename it either way")

    @property
    def ignored(self) -> list[str]:
        return [name for i, name in enumerate(self.headings) if name and i not in self.columns.values()]

    def check_unit(self, key: Key, unit: str, row: int) -> None:
        own = self.space[key.name].unit if key.parameter else ""
        if own and not words.is_blank(unit) and words.unit(unit) != words.unit(own):
            raise self.error(f"the unit is {unit!r}, but the study has {key.name} in {own}", row, key)


def read_table(path: Path, space: Space, sheet: str | None, decimal: str | None) -> Table:
    known = Headings(space)
    with open_sheets(path) as sheets:
        chosen, header = _locate(path, _named(path, sheets, sheet), known, len(space))
        source = f"{path}, sheet {chosen.name!r}" if len(sheets) > 1 and chosen.name else str(path)
        table = Table(source, space, chosen, header, [words.text(cell) for cell in chosen.top[header - 1]])
        _assign_columns(table, known)
        table.rows = dict(_rows(table))
    _drop_units_row(table)
    table.marks = {decimal} if decimal else _decimal_marks(table)
    return table


def _named(path: Path, sheets: list[Sheet], name: str | None) -> list[Sheet]:
    if name is None:
        return sheets
    if not (names := [sheet.name for sheet in sheets if sheet.name]):
        raise FileError(f"{path} has no sheets to choose from")
    if not (found := words.matches(name, names)):
        raise FileError(f"{path}: {unknown('sheet', name, names)}")
    return [sheet for sheet in sheets if sheet.name in found]


def _locate(path: Path, sheets: list[Sheet], known: Headings, parameters: int) -> tuple[Sheet, int]:
    """The header is the first row that names the most parameters, and then the most other columns."""

    def score(row: list[Cell]) -> tuple[int, int]:
        keys = {meaning.key for cell in row if cell and (meaning := known.meaning(words.text(cell)))}
        return len({key.name for key in keys if key.parameter}), len(keys)

    if not any(words.text(cell) for sheet in sheets for row in sheet.top for cell in row):
        raise FileError(f"{path} is empty")
    tops = [(scores, sheet) for sheet in sheets if (scores := [score(row) for row in sheet.top])]
    rivals = [repr(sheet.name) for scores, sheet in tops if sheet.name and max(scores)[0] == parameters]
    if len(rivals) > 1:
        raise FileError(f"{path} has trials on the sheets {', '.join(rivals)}; choose one with --sheet")
    scores, sheet = max(tops, key=lambda top: max(top[0]))
    if max(scores) == (0, 0):
        raise FileError(f"{path}: found no header, a row near the top that names the study's parameters")
    return sheet, scores.index(max(scores)) + 1


def _assign_columns(table: Table, known: Headings) -> None:
    meanings: dict[int, Meaning] = {
        i: m for i, name in enumerate(table.headings) if (m := known.meaning(name))
    }
    proper = {meaning.key for meaning in meanings.values() if not meaning.synonym}
    for i, (key, unit, synonym) in meanings.items():
        if synonym and key in proper:
            continue
        if key in table.columns:
            raise table.error(f"columns {table.columns[key] + 1} and {i + 1} both hold {key}", key=key)
        table.columns[key] = i
        table.check_unit(key, unit, table.header)


def _rows(table: Table) -> Iterator[tuple[int, list[Cell]]]:
    width, count = len(table.headings), 0
    for number, row in enumerate(table.sheet.rows(), 1):
        texts = [words.text(cell) for cell in row]
        if number <= table.header or not any(texts) or texts == table.headings:
            continue
        if table.sheet.separator and any(texts[width:]):
            cause = f"it has more cells than the header; quote any cell that holds {table.sheet.separator!r}"
            raise table.error(cause, number)
        if (count := count + 1) > limits.IMPORT_ROWS:
            raise LimitError(f"{table.source} has more rows than the limit of {limits.IMPORT_ROWS:,}")
        yield number, row[:width] + [""] * (width - len(row))


def _drop_units_row(table: Table) -> None:
    """Under the header there may be a row of units, which has no number for any parameter."""
    for number, row in list(table.rows.items())[:1]:
        cells = {key: words.text(row[i]) for key, i in table.columns.items()}
        units = {key: cell for key, cell in cells.items() if _is_ordered(table, key)}
        others = [cell for key, cell in cells.items() if key not in units]
        remarks = all(words.is_blank(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in others)
        named = any(
            cell and words.unit(cell) == words.unit(table.space[key.name].unit) for key, cell in units.items()
        )
        if (
            units
            and (named or remarks)
            and not any(numbers.parse(cell.removeprefix("1/")) for cell in units.values())
        ):
            for key, unit in units.items():
                table.check_unit(key, unit, number)
            del table.rows[number]


def _decimal_marks(table: Table) -> set[str]:
    """Those of the numbers that allow only one. Without any, a file split at commas has decimal points."""
    columns = [i for key, i in table.columns.items() if _is_ordered(table, key)]
    texts = {cell for row in table.rows.values() for i in columns if isinstance(cell := row[i], str)}
    allowed = [written.by_mark for written in map(numbers.parse, texts) if written]
    marks = {mark for by_mark in allowed if len(by_mark) == 1 for mark in by_mark}
    return marks or (
        {"."} if table.sheet.separator == "," and not any("," in text for text in texts) else set()
    )


def _is_ordered(table: Table, key: Key) -> bool:
    return key.parameter and isinstance(table.space[key.name], Ordered)
