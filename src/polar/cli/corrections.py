"""Commands that change the record, which keeps every original."""

from pathlib import Path
from typing import Annotated

import typer

from polar.cli import reading, words
from polar.cli.common import File, Json, open_study, say, show
from polar.cli.trials import Number, SettingsFile
from polar.errors import AnswerError

commands = typer.Typer()

AnswerNumber = Annotated[int, typer.Argument(metavar="ANSWER", help="Its number in `polar history`.")]


@commands.command()
def undo(file: File, as_json: Json = False) -> None:
    """Take back the last step."""
    study = open_study(file)
    text, question = words.undo(study), study.question
    show({"question": question}, f"{text}\n{words.question(study, question)}" if question else text, as_json)


@commands.command()
def amend(
    file: File,
    answer: AnswerNumber,
    better: reading.Better = False,
    worse: reading.Worse = False,
    same: reading.Same = False,
    much: reading.Much = False,
    rating: reading.Label = None,
    more: reading.More = None,
    less: reading.Less = None,
    suggest: reading.Suggest = None,
    failed: reading.Failed = False,
    ranking: reading.Order = None,
    against: reading.Against = None,
    raw: reading.Raw = None,
    trial: Number = None,
    as_json: Json = False,
) -> None:
    """Replace an earlier answer.

    The new answer is about the trial that `polar history` lists the old one under.
    """
    study = open_study(file)
    old = study.record(answer)
    trial = old.trial if trial is None else trial
    others = [action for action in old.answer.tried_actions if action != study.trial(trial).action]
    said = reading.Said(better, worse, same, much, rating, more, less, suggest, failed, ranking, against, raw)
    answers = said.answers(study, trial, others[0] if len(others) == 1 else None)
    if len(answers) != 1:
        raise AnswerError(f"give one answer to put in its place, such as --worse (got {len(answers)})")
    study.amend(answer, answers[0])
    show(study.record(answer), words.records(study, [study.record(answer)])[0], as_json)


@commands.command()
def strike(file: File, answer: AnswerNumber, as_json: Json = False) -> None:
    """Strike out an earlier answer."""
    study = open_study(file)
    study.strike(answer)
    show(study.record(answer), words.records(study, [study.record(answer)])[0], as_json)


@commands.command()
def note(file: File, text: Annotated[str, typer.Argument(metavar="TEXT")], trial: Number = None) -> None:
    """Add a note to a trial, by default the latest."""
    open_study(file).note(text, trial=trial)
    say("Noted.")


@commands.command()
def revise(file: File, settings: SettingsFile) -> None:
    """Change bounds, steps or constraints, keeping all answers."""
    from polar.formats.settings import revise_study

    study = open_study(file)
    before = study.settings
    revise_study(study, settings)
    say(f"Revised {file}, and kept its {words.count(len(study.answers), 'answer')}.")
    for change in words.changes(before.space, study.space):
        say(f"  {change}")
    if before.start and not study.settings.start:
        say("The start action is now ruled out, so the study has none.")


@commands.command()
def backup(file: File, copy: Annotated[Path, typer.Argument(metavar="COPY", help="A new file.")]) -> None:
    """Copy a study safely, even while it is in use."""
    open_study(file).backup(copy)
    say(f"Copied {file} to {copy}.")
