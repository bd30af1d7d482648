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
            with closing(_workbook(path)) as book:
                yield [
                    Sheet(
                        list(islice(_excel_rows(path, one), TOP)), partial(_excel_rows, path, one), one.title
                    )
                    for one in book.worksheets
                ]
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


def _workbook(path: Path) -> Any:
    from openpyxl import load_workbook

    with _explained(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.IMPORT_BYTES:
                raise LimitError(
                    f"{path} unpacks to more than the limit of {limits.IMPORT_BYTES // 10**6} MB"
                )
        return load_workbook(path, read_only=True, data_only=True, keep_links=False)


def _excel_rows(path: Path, sheet: Any) -> Iterator[list[Cell]]:
    with _explained(path):
        sheet.reset_dimensions()  # some programs state a size that cuts rows off
        for row in sheet.iter_rows():
            yield [_excel_cell(cell) for cell in row]


def _excel_cell(cell: Any) -> Cell:
    if cell.value is None:
        return ""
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
