"""A CSV or Excel file as rows of cells."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from polar import limits
from polar.errors import FileError, LimitError, PolarError
from polar.formats.tables import escaping
from polar.formats.text import read_text

Cell = str | float  # only a workbook holds numbers; an empty cell is ""
TOP = 100  # rows that are searched for the header


@dataclass(frozen=True)
class Sheet:
    """One of a workbook's sheets, or a text file as split at one separator."""

    top: list[list[Cell]]
    rows: Callable[[], Iterator[list[Cell]]]
    name: str | None = None
    separator: str | None = None


@contextmanager
def open_sheets(path: Path) -> Iterator[list[Sheet]]:
    """Every way to see the file as a table. The header decides which of them is meant."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and the like, which it drops
            with closing(_workbook(path, True)) as results, closing(_workbook(path, False)) as formulas:
                readers = {
                    sheet.title: partial(_excel_rows, path, sheet, formulas[sheet.title])
                    for sheet in results.worksheets
                }
                yield [Sheet(list(islice(rows(), TOP)), rows, name) for name, rows in readers.items()]
    else:
        text = read_text(path, limits.IMPORT_BYTES)
        yield [
            Sheet(
                list(islice(_csv_rows(path, text, separator, strict=False), TOP)),
                partial(_csv_rows, path, text, separator, strict=True),
                separator=separator,
            )
            for separator in ",;\t|"
        ]


def _csv_rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[list[Cell]]:
    count = 0
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            count += 1
            yield [escaping.from_csv(cell) for cell in row]
    except csv.Error as error:
        if strict:
            raise FileError(f"{path}, row {count + 1}: check its quotation marks ({error})") from None


def _workbook(path: Path, results: bool) -> Any:
    from openpyxl import load_workbook

    with _explained(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.IMPORT_BYTES:
                raise LimitError(
                    f"{path} unpacks to more than the limit of {limits.IMPORT_BYTES // 10**6} MB"
                )
        return load_workbook(path, read_only=True, data_only=results, keep_links=False)


def _excel_rows(path: Path, results: Any, formulas: Any) -> Iterator[list[Cell]]:
    with _explained(path):
        for sheet in (results, formulas):
            sheet.reset_dimensions()  # some programs state a size that cuts rows off
        for row, typed in zip(results.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
            yield list(map(_excel_cell, row, typed))


def _excel_cell(cell: Any, typed: object) -> Cell:
    if cell.value is None:
        # A script's formula has no result yet, and must not pass for empty. "str" marks a result of "".
        return "" if typed is None or cell.data_type == "str" else str(typed)
    if type(cell.value) in (int, float):
        return f"{cell.value * 100:.15g}%" if cell.number_format.endswith("%") else float(cell.value)
    return escaping.from_excel(str(cell.value))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except PolarError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        cause = (
            getattr(error, "strerror", None) or f"it is damaged, locked or not an Excel workbook ({error})"
        )
        raise FileError(f"cannot read {path}: {cause}") from None
