"""Puts the commands together."""

import atexit
import gc
import warnings
from typing import Annotated

import typer

from polar import __version__
from polar.cli import corrections, data, figures, lab, results, serve, trials, validation
from polar.cli.common import say
from polar.errors import PolarError

# Plain help: Rich takes longer to load than all the rest of `polar --help`.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(trials.commands)
app.add_typer(serve.commands)
app.add_typer(corrections.commands)
app.add_typer(results.commands)
app.add_typer(validation.commands)
app.add_typer(data.commands)
app.add_typer(figures.commands)
app.add_typer(lab.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"polar {__version__}")
        raise typer.Exit


@app.callback()
def _polar(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tune a robot's parameters from a person's preferences, suggestions and ratings."""


def main(arguments: list[str] | None = None) -> None:
    # Imports and figures are many small objects. Searching them for cycles, now or at exit, frees little.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        app(arguments, prog_name="polar")
    except PolarError as error:
        say(f"error: {error}", err=True)
        raise SystemExit(1) from None
