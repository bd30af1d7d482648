"""What the commands share: the study file, `--json`, and printing."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from polar.study import Study

File = Annotated[Path, typer.Argument(metavar="FILE", help="The study file.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_study(file: Path) -> "Study":
    from polar.study import Study

    return Study.open(file)


def say(text: str = "", *, err: bool = False, end: str = "\n", bold: bool = False) -> None:
    """Prints text as text: no markup, and control characters spelt out."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    shown = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
    shown = shown.encode(encoding, "backslashreplace").decode(encoding)
    typer.echo((typer.style(shown, bold=True) if bold else shown) + end, err=err, nl=False)


def show(result: Any, text: str, as_json: bool) -> None:
    """Prints `result` as JSON, or else `text`. Results may hold answers, dataclasses, times and arrays."""
    say(json.dumps(result, default=_jsonable) if as_json else text)


def table(rows: Iterable[Sequence[object]], indent: str = "  ") -> str:
    """Rows as lines with their columns aligned."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join((indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells)


def _jsonable(value: Any) -> Any:
    for method in ("as_dict", "tolist", "isoformat", "__fspath__"):
        if hasattr(value, method):
            return getattr(value, method)()
    return vars(value)
