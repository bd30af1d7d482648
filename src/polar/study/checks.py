"""Checks on what a caller hands to a study, made before anything is stored."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from polar import limits
from polar.checked import plain
from polar.errors import AnswerError, LimitError, SettingsError, StaleQuestionError, StateError
from polar.feedback import Answer, Ranking
from polar.settings import Settings
from polar.space import Action, Choice, Space
from polar.store import Data
from polar.study.history import Entry, Record
from polar.study.state import State
from polar.study.steps import Asked


def answers(state: State, given: Sequence[object], outside: Sequence[Action] = ()) -> list[Data]:
    """The answers as they are stored."""
    for answer in given:
        if not isinstance(answer, Answer):
            raise AnswerError(f"expected an answer such as Preference or Rating (got {answer!r:.60})")
    told = [answer for answer in given if isinstance(answer, Answer)]
    space, labels = state.settings.space, state.settings.labels
    known = [*state.known, *outside] if outside else state.known
    return [answer.checked(space, labels, known).as_dict() for answer in told]


def entries(state: State, given: Sequence[Entry], outside: Sequence[Action]) -> list[Data]:
    """The rows of an outside log as they are stored."""
    if not isinstance(given, Sequence) or not all(isinstance(entry, Entry) for entry in given):
        raise AnswerError(f"expected a list of Entry (got {given!r:.60})")
    if not all(isinstance(entry.answers, Sequence) for entry in given):
        raise AnswerError("an entry's answers should be a list")
    if len(given) > limits.IMPORT_TRIALS:
        raise LimitError(f"a study takes at most {limits.IMPORT_TRIALS:,} trials at once")
    room(state, [answer for entry in given for answer in entry.answers])
    return [
        {
            "action": state.settings.space.check(entry.action, outside) if entry.action else None,
            "answers": answers(state, entry.answers, outside),
            "note": note(entry.note),
        }
        for entry in given
    ]


def room(state: State, given: Iterable[object], replaced: int | None = None) -> None:
    kept = [r.answer for r in state.records if r.state == "in force" and r.number != replaced]
    if sum(len(a.actions) - 1 if isinstance(a, Ranking) else 1 for a in (*kept, *given)) > limits.ANSWERS:
        raise LimitError(f"a study holds at most {limits.ANSWERS:,} answers")


def note(text: object) -> str:
    if not isinstance(text, str) or len(text) > limits.NOTE_CHARACTERS:
        raise AnswerError(f"a note should be text of at most {limits.NOTE_CHARACTERS:,} characters")
    return text


def number(what: str, given: object, count: int) -> int:
    """The number of an existing trial or answer."""
    found = plain(given)
    if not count:
        raise AnswerError(f"there is no {what} yet")
    if type(found) is not int or not 1 <= found <= count:
        raise AnswerError(f"there is no {what} {given!r}; they run from 1 to {count}")
    return found


def record(state: State, answer: object) -> Record:
    """The record with this number, or the latest in force that holds this answer."""
    if isinstance(answer, Answer):
        clean = answer.checked(state.settings.space, state.settings.labels, state.known)
        for found in reversed(state.records):
            if found.state == "in force" and found.answer == clean:
                return found
        raise AnswerError("that answer is not among those in force")
    found = state.records[number("answer", answer, len(state.records)) - 1]
    if found.state == "undone":
        raise StateError(f"answer {found.number} was undone")
    return found


def unchanged(state: State, revision: int | None) -> None:
    if revision is not None and revision != state.revision:
        raise StaleQuestionError("the study has changed in the meantime; look again")


def current(state: State, question: int | None) -> None:
    if not isinstance(plain(question), int | None):
        raise AnswerError(f"question should be a question's id, a whole number (got {question!r:.60})")
    if question is not None and (state.asked is None or state.asked.id != question):
        raise StaleQuestionError(f"question {question} is no longer open; it was answered, skipped or undone")


def open_question(state: State, question: int | None) -> Asked:
    current(state, question)
    if state.asked is None:
        raise StateError("no question is open")
    return state.asked


def open_trial(state: State, trial: int | None, question: int | None) -> int:
    """The given trial of the open question, or its first that has not run."""
    trials = open_question(state, question).trials
    if trial is None:
        return next(iter(state.waiting), trials[-1])
    if trial not in trials:
        raise StaleQuestionError(f"trial {trial} is not part of the open question; undo or amend its answers")
    return int(trial)


def validation_count(given: object, name: str = "count") -> int:
    count = plain(given)
    if type(count) is not int or not 1 <= count <= limits.VALIDATION:
        raise SettingsError(f"{name} should be a whole number from 1 to {limits.VALIDATION} (got {count!r})")
    return count


def replacement_run(state: State, trial: int, action: Action) -> None:
    """Another action can take a trial's place only while nothing was said about the first."""
    trials, was = open_question(state, None).trials, state.trials[trial - 1].action
    if action != was and any(was in answer.mentioned for answer in state.answers_about(trials)):
        raise StateError(f"trial {trial} already has answers; undo them, then record what ran")
    if action in state.actions(n for n in trials if n < trial or (n > trial and n not in state.waiting)):
        raise AnswerError("that action has already run in this question")


def revised(settings: Settings, space: Space, start: Mapping[str, Any] | None) -> Settings:
    """The settings on a new space, in which every old answer still has its meaning."""
    if not isinstance(space, Space) or space.names != settings.space.names:
        raise SettingsError(
            f"the new space should have the same parameters in order: {list(settings.space.names)}"
        )
    for old, new in zip(settings.space, space, strict=True):
        if _nature(old) != _nature(new):
            raise SettingsError(
                f"{old.name}: bounds, steps and largest change may change, not kind, scale or unit"
            )
        if _lacking(old, new):
            raise SettingsError(f"{old.name}: keep every option, and rule one out with a constraint instead")
    if start is None and settings.start and space.permits(space.points([settings.start]))[0]:
        start = settings.start
    return Settings.of(space, settings.options() | {"start": start})


def _nature(parameter: Any) -> tuple[bool, bool, str]:
    return isinstance(parameter, Choice), getattr(parameter, "log", False), parameter.unit


def _lacking(parameter: Any, other: Any) -> list[Any]:
    """The options of a Choice that the other one does not have."""
    return (
        [one for one in parameter.values if one not in other.values] if isinstance(parameter, Choice) else []
    )


def earlier_person(space: Space, name: str, settings: Settings, told: Iterable[Answer]) -> Data:
    """An earlier study as the new one stores it."""
    theirs = settings.space
    if set(theirs.names) != set(space.names):
        raise SettingsError(
            f"earlier study {name} has the parameters {list(theirs.names)}, not {list(space.names)}"
        )
    for parameter in space:
        other = theirs[parameter.name]
        if _nature(parameter) != _nature(other):
            raise SettingsError(f"earlier study {name}: {parameter.name} has another kind, scale or unit")
        if lacking := _lacking(parameter, other):
            raise SettingsError(f"earlier study {name}: {parameter.name} lacks the options {lacking}")
    return {"name": name, "settings": settings.as_dict(), "answers": [answer.as_dict() for answer in told]}
