"""`polar import` and `polar export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polar.cli.common import File, Json, open_study, show, table

if TYPE_CHECKING:
    from polar.formats.importing import Imported

commands = typer.Typer()


@commands.command("import")
def import_(
    file: File,
    source: Annotated[
        Path,
        typer.Argument(metavar="TABLE", help="A log as CSV or Excel, or any export.", show_default=False),
    ],
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet, if several have trials.")
    ] = None,
    decimal: Annotated[str | None, typer.Option(metavar="MARK", help="The decimal mark: '.' or ','.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Also take rows that the study has.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what is understood; store nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add the trials and answers of a log or an export, all or nothing."""
    with open_study(file) as study:
        imported = study.import_table(source, sheet=sheet, decimal=decimal, again=again, dry_run=dry_run)
    show(imported, _summary(source, imported), as_json)


@commands.command()
def export(
    file: File,
    target: Annotated[
        Path | None, typer.Argument(metavar="[OUT]", help="The same as --out.", show_default=False)
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Answers as .csv or .xlsx, or everything as .json or .mat."),
    ] = None,
    landscape: Annotated[
        bool, typer.Option("--landscape", help="Write predictions on a grid instead.")
    ] = False,
    grid: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUES", help="A parameter's values in the landscape: A,B,C or LOW:HIGH:COUNT."
        ),
    ] = None,
    through_best: Annotated[
        bool, typer.Option("--through-best", help="Hold parameters without --grid at the best action.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the answers, the whole study or the predicted landscape to a file."""
    from polar.errors import SettingsError
    from polar.formats.grid_text import parse_grid

    path = target or out
    if path is None or (target and out):
        raise SettingsError("name one file to write, such as --out answers.csv")
    with open_study(file) as study:
        values = {**(study.best() if through_best else {}), **parse_grid(study.space, grid or [])}
        study.export(path, landscape=values or landscape)
    show({"path": path}, f"Wrote {path}", as_json)


def _summary(source: Path, imported: "Imported") -> str:
    columns = [name if name == read else f"{name} -> {read}" for name, read in imported.columns.items()]
    found = {
        "columns": ", ".join(columns),
        "ignored": ", ".join(imported.ignored),
        "trials": imported.trials,
        **{f"{kind}s": count for kind, count in sorted(imported.answers.items())},
        "notes": imported.notes,
    }
    return "\n".join(
        [
            f"Read {source} as {imported.layout}.",
            table(row for row in found.items() if row[1]),
            *imported.remarks,
            "Stored; `polar undo` takes it back." if imported.stored else "Nothing was stored.",
        ]
    )
