"""`polar validate`."""

from typing import Annotated

import typer

from polar.cli import words
from polar.cli.common import File, Json, open_study, show
from polar.cli.trials import ShowValues
from polar.errors import StateError

commands = typer.Typer()


@commands.command()
def validate(
    file: File,
    count: Annotated[
        int, typer.Option(metavar="N", help="Pairs to compare, or for a map actions to rate.")
    ] = 6,
    plan: Annotated[
        bool, typer.Option("--plan", help="Only start it, to answer with serve or tell.")
    ] = False,
    result: Annotated[bool, typer.Option("--result", help="Only print the latest result.")] = False,
    show_values: ShowValues = False,
    as_json: Json = False,
) -> None:
    """Test the best action blind, or go on with such a test."""
    from polar.cli.dialogue import Dialogue

    study = open_study(file)
    if not result:
        if plan or not study.validating:
            study.validate(count)
        if not plan:
            Dialogue(study, show_values=show_values, err=as_json).validate()
    if study.validating:  # a running score would give the game away
        left = study.validations[-1].remaining
        show({"remaining": left}, f"Validation is under way: {words.count(left, 'trial')} to go.", as_json)
    elif rounds := study.validations:
        show(rounds[-1], words.validation(study, rounds[-1]), as_json)
    else:
        raise StateError("this study has no validation")
