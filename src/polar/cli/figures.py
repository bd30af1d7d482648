"""`polar plot` and `polar report`."""

from pathlib import Path
from typing import Annotated

import typer

from polar.cli.common import File, Json, open_study, show

commands = typer.Typer()

_NAMES = (
    "effects, landscape, importance, progress, ratings, coverage, predictions, prior, people or animation."
)


@commands.command()
def plot(
    file: File,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PLOT]...", help=f"{_NAMES} By default, all but the last two."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A folder, or for one plot a .png, .svg, .pdf or .gif file. Default: FILE-plots."),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--format", metavar="png|svg|pdf", help="Of the files in a folder. Default: png."),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--parameter", metavar="NAME", help="Show only this one. Repeat for more."),
    ] = None,
    average: Annotated[
        bool,
        typer.Option("--average", help="Average over the other parameters; do not hold them at their best."),
    ] = False,
    others: Annotated[
        list[Path] | None,
        typer.Option("--with", metavar="FILE", help="Another person's study. Repeat for more."),
    ] = None,
    dpi: Annotated[int | None, typer.Option(min=30, max=1200, help="Default: 300, or 100 for a GIF.")] = None,
    as_json: Json = False,
) -> None:
    """Write figures as PNG, SVG or PDF."""
    with open_study(file) as study:
        from polar.checked import as_path
        from polar.report.files import write_plots

        paths = write_plots(
            study,
            names or (),
            as_path(out or file.with_name(f"{file.stem}-plots")),
            kind=kind,
            dpi=dpi,
            others=others or (),
            parameters=parameters,
            view="average" if average else "best",
        )
    show({"files": paths}, "\n".join(f"Wrote {path}" for path in paths), as_json)


@commands.command()
def report(
    file: File,
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: FILE with .html.")] = None,
    as_json: Json = False,
) -> None:
    """Write the whole study as one HTML file."""
    with open_study(file) as study:
        path = study.report(out or file.with_suffix(".html"))
    show({"file": path}, f"Wrote {path}", as_json)
