"""Rows to a CSV or Excel file."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from polar.formats.atomic import replacing
from polar.formats.tables import escaping
from polar.space import Value

Rows = Iterable[Sequence[Value | None]]


def write_table(path: Path, rows: Rows, title: str) -> None:
    """The first row is the header. `title` names a workbook's sheet."""
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            _write_excel(file, rows, title)
        else:
            _write_csv(file, rows)


def _write_csv(file: BinaryIO, rows: Rows) -> None:
    text = codecs.getwriter("utf-8-sig")(file)  # without the mark, Excel assumes a Windows code page
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        # A spreadsheet may also split at these, and would then find a formula in the middle of a note.
        splits = any(isinstance(cell, str) and (";" in cell or "\t" in cell) for cell in row)
        cells = [escaping.to_csv(cell) if isinstance(cell, str) else cell for cell in row]
        (quoting if splits else plain).writerow(cells)


def _write_excel(file: BinaryIO, rows: Rows, title: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"

    def stored(value: Value | None) -> Any:
        if isinstance(value, str):
            cell = WriteOnlyCell(sheet, escaping.to_excel(value))
            cell.data_type = "s"
            if escaping.like_formula(value):
                cell.quotePrefix = True  # so that it stays text when someone edits it
            return cell
        if isinstance(value, float):
            cell = WriteOnlyCell(sheet, repr(value))  # openpyxl would round to 16 digits
            cell.data_type = "n"
            return cell
        return value

    for row in rows:
        sheet.append([stored(value) for value in row])
    book.save(file)
