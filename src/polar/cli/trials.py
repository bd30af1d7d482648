"""Commands that make a study and take it from one question to the next."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polar.cli import reading, words
from polar.cli.common import File, Json, open_study, say, show
from polar.errors import AnswerError, StateError

if TYPE_CHECKING:
    from polar import Question, Study

commands = typer.Typer()

SettingsFile = Annotated[Path, typer.Option("--from", metavar="SETTINGS.toml", help="The settings file.")]
Number = Annotated[int | None, typer.Option("--trial", metavar="N", help="The trial that is meant.")]
Id = Annotated[
    int | None, typer.Option("--question", metavar="ID", help="Refuse unless this question is still open.")
]
ShowValues = Annotated[
    bool, typer.Option("--show-values", help="Show actions during validation, if only the operator can see.")
]


@commands.command()
def new(
    file: File,
    settings: SettingsFile,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(metavar="STUDY", help="Start from an earlier person. May be repeated."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a study from a settings file."""
    from polar.formats.settings import create_study

    study = create_study(file, settings, earlier or ())
    text = f"Made {file}, with {words.count(len(study.space), 'parameter')}. Next: polar run {file}"
    given = study.settings
    if given.new + given.remembered < 2 and set(given.feedback) == {"preference"}:
        say("warning: new = 1 and remembered = 0 leave no pair to ask a preference about", err=True)
    show({"path": file, "settings": study.settings}, text, as_json)


@commands.command()
def run(file: File, show_values: ShowValues = False) -> None:
    """Answer questions in the terminal, one key each."""
    from polar.cli.dialogue import Dialogue

    Dialogue(open_study(file), show_values=show_values).run()


@commands.command()
def ask(file: File, as_json: Json = False) -> None:
    """Print the action to try next."""
    study = open_study(file)
    _show_question(study, study.ask(), as_json)


@commands.command()
def tell(
    file: File,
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
    note: Annotated[str, typer.Option(metavar="TEXT", help="A note on the trial.")] = "",
    keep_open: Annotated[bool, typer.Option("--keep-open", help="More answers will follow.")] = False,
    question: Id = None,
    as_json: Json = False,
) -> None:
    """Answer the open question.

    The question closes, unless --trial names a trial other than its last. With no answer, it closes as
    having run, as a bridging step needs.
    """
    study = open_study(file)
    asked, rival = study.question, None
    if asked:
        question = asked.id if question is None else question
        trial = asked.trials[0] if trial is None and len(asked.trials) == 1 else trial
        keep_open |= trial not in (None, asked.trials[-1])
        if trial is not None and trial in asked.trials:
            earlier = (*asked.remembered, *asked.actions[: asked.trials.index(trial)])
            rival = earlier[-1] if earlier else None
    said = reading.Said(better, worse, same, much, rating, more, less, suggest, failed, ranking, against, raw)
    if not asked and not (said.ranking or said.raw or (said.needs_trial and trial is not None)):
        raise StateError("no question is open; run `polar ask` first, or name an earlier trial with --trial")
    answers = said.answers(study, trial, rival)
    if keep_open and not answers:
        raise AnswerError("no answer was given; `polar note` adds a note by itself")
    study.tell(*answers, question=question, note=note, keep_open=keep_open)
    stored = study.records[-len(answers) :] if answers else []
    lines = words.records(study, stored) or ["Closed the question."]
    still_open = study.question is not None
    text = "\n".join([*lines, *["The question is still open."] * still_open])
    show({"records": stored, "open": still_open}, text, as_json)


@commands.command()
def skip(file: File, question: Id = None) -> None:
    """Pass over the open question."""
    open_study(file).skip(question=question)
    say("Skipped.")


@commands.command()
def propose(
    file: File,
    values: reading.Values,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Allow a larger jump than max_change, or an action that failed.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Try an action of your own next.

    Parameters that you leave out are as in the last trial that ran without failing.
    """
    study = open_study(file)
    asked = [trial for trial in study.trials if trial.purpose != "recorded" and not trial.failed]
    done = [trial.action for trial in asked if trial.ran or trial.state == "done"]
    action = reading.action(study.space, values, done[-1] if done else study.settings.start)
    _show_question(study, study.propose(action, confirm=confirm), as_json)


@commands.command()
def ran(
    file: File,
    values: reading.Values = None,
    trial: Number = None,
    question: Id = None,
    as_json: Json = False,
) -> None:
    """Record the action that really ran.

    Parameters that you leave out are as proposed.
    """
    study, base = open_study(file), None
    if asked := study.question:
        waiting = [number for number in asked.trials if not study.trial(number).ran]
        trial = (waiting or asked.trials[-1:])[0] if trial is None else trial
        base, question = study.trial(trial).action, asked.id if question is None else question
    action = reading.action(study.space, values, base) if values else None
    _show_question(study, study.ran(action, trial=trial, question=question), as_json)


@commands.command()
def pause(file: File) -> None:
    """Take a break, after which nothing is remembered."""
    open_study(file).pause()
    say("Paused. The next question will not compare with anything before now.")


def _show_question(study: "Study", question: "Question", as_json: bool) -> None:
    show(vars(question) | {"judged": question.judged}, words.question(study, question), as_json)
    for action in question.actions:
        for warning in words.breaches(study.space, action):
            say(warning, err=True)
