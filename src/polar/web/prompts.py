"""A question in plain words. Each option carries the judgement to send back."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from polar.feedback import Answer, describe
from polar.settings import Settings
from polar.space import Action, Choice
from polar.web.messages import Judgement, Preferred, Rated, Suggested, Tied
from polar.web.progress import Progress

Kind = Literal["preference", "ranking", "rating", "suggestion"]

_COMPARING = ("preference", "tie", "ranking")
_CHANGE = ("Much worse", "Worse", "The same", "Better", "Much better")


class Option(BaseModel):
    text: str
    answer: Judgement


class Prompt(BaseModel):
    kind: Kind
    text: str
    trials: list[int]
    names: list[str]  # what the person calls each trial
    options: list[Option] = []  # a ranking has none: its answer is `trials`, best first
    answered: str | None = None  # the answer in words, once it is stored


def prompts(progress: Progress, settings: Settings, *, blind: bool) -> list[Prompt]:
    """About the trials that have run. No value shows, and `blind` leaves out the options of a Choice too."""
    question, felt, found = progress.question, progress.felt, list[Prompt]()
    own = [trial for trial in question.trials if trial in felt]

    def called(action: Action) -> str:
        return next((name(progress, trial) for trial in felt if felt[trial] == action), "another action")

    def add(kind: Kind, text: str, trials: list[int], options: list[Option]) -> None:
        names, said = [name(progress, number) for number in trials], said_about(progress, kind, trials)
        answered = describe(said, called) if said else None
        found.append(
            Prompt(kind=kind, text=text, trials=trials, names=names, options=options, answered=answered)
        )

    # With more remembered trials, a ranking would count their comparison a second time.
    ranked = "preference" in question.feedback and len(question.trials) > 2 and len(question.remembered) < 2
    for trial in own:
        this = name(progress, trial)
        for rival in [] if ranked else [rival for rival in question.rivals(trial) if rival in felt]:
            that = name(progress, rival)
            options, text = comparisons(rival, trial, that, this), "Which one was better?"
            if that != "the first":
                text = f"Was {this} better than {that}?"
                options = [Option(text=t, answer=o.answer) for t, o in zip(_CHANGE, options, strict=True)]
            add("preference", text, [rival, trial], options)
        if "rating" in question.feedback:
            add("rating", f"How was {this}?", [trial], ratings(trial, settings))
    if own and not progress.waiting:
        if ranked and len(felt) > 1:
            add("ranking", "Put them in order, best first.", list(felt), [])
        if "suggestion" in question.feedback and (changes := list(suggestions(own[-1], settings, blind))):
            add("suggestion", f"Would a change make {name(progress, own[-1])} better?", own[-1:], changes)
    return found


def said_about(progress: Progress, kind: str, trials: Sequence[int]) -> Answer | None:
    """The answer of this sort that the open question already has about these trials."""
    actions = [progress.felt.get(trial) for trial in trials]
    for answer in progress.question.answered:
        both_compare = kind in _COMPARING and answer.kind in _COMPARING
        if (both_compare or kind == answer.kind) and all(
            action in answer.tried_actions for action in actions
        ):
            return answer
    return None


def name(progress: Progress, number: int) -> str:
    trials, before = progress.question.trials, progress.before(progress.trials[0])
    if len(trials) == 1 and number in trials:
        return "this one"
    if len(trials) == 1 and before and before.number == number:
        return "the one before"
    if len(trials) == 2 and number in trials:
        return ("the first", "the second")[trials.index(number)]
    return f"trial {number}"


def comparisons(earlier: int, later: int, that: str, this: str) -> list[Option]:
    """From a strong preference for the earlier trial to a strong one for the later."""
    answers: list[Judgement] = [
        Preferred(kind="preference", winner=earlier, loser=later, strong=True),
        Preferred(kind="preference", winner=earlier, loser=later),
        Tied(kind="tie", first=earlier, second=later),
        Preferred(kind="preference", winner=later, loser=earlier),
        Preferred(kind="preference", winner=later, loser=earlier, strong=True),
    ]
    words = (f"{that}, by far", that, "no difference", this, f"{this}, by far")
    return [
        Option(text=text.capitalize(), answer=answer) for text, answer in zip(words, answers, strict=True)
    ]


def ratings(trial: int, settings: Settings) -> list[Option]:
    return [
        Option(text=label, answer=Rated(kind="rating", trial=trial, label=label))
        for label in settings.labels or ()
    ]


def suggestions(trial: int, settings: Settings, blind: bool) -> Iterator[Option]:
    for parameter in settings.space:
        if not isinstance(parameter, Choice):
            for direction in ("less", "more"):
                answer = Suggested(
                    kind="suggestion", trial=trial, parameter=parameter.name, direction=direction
                )
                yield Option(text=f"{direction} {parameter.name}", answer=answer)
        elif not blind:
            for value in parameter.values:
                answer = Suggested(kind="suggestion", trial=trial, better={parameter.name: value})
                yield Option(text=f"{parameter.name} = {parameter.text(value)}", answer=answer)
