"""Turns judgements about numbered trials into answers about actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from polar.errors import AnswerError, StaleQuestionError
from polar.feedback import Answer, Preference, Ranking, Rating, Suggestion, Tie
from polar.settings import Settings
from polar.space import Action, Space
from polar.web.messages import Answers, Judgement, Preferred, Ranked, Rated, Suggested, Tied
from polar.web.progress import Progress
from polar.web.prompts import Prompt, prompts, said_about


@dataclass(frozen=True)
class Telling:
    answers: list[Answer]
    note: str
    keep_open: bool


def telling(message: Answers, progress: Progress, settings: Settings, *, blind: bool) -> Telling:
    """What to tell the study. The participant, who is `blind`, may give one option of each prompt."""
    if not message.keep_open:
        progress.check_has_run(*(trial.number for trial in progress.waiting))
    offered, answers, note = prompts(progress, settings, blind=blind), [], ""
    for judgement in message.answers:
        progress.check_has_run(*judgement.about)
        if said_about(progress, judgement.kind, judgement.about):
            raise StaleQuestionError("that has been answered in the meantime")
        if blind:
            offered.remove(_prompt_of(judgement, offered))
        try:
            answers.append(answer_of(judgement, progress.felt, settings.space))
        except AnswerError as error:
            if not blind:
                raise
            # A suggestion past a bound. To refuse it would give the value away.
            note = f"A suggestion of the participant's could not be used: {error}."
    # The suggestion is the last prompt. If an unused one left it open, that too would give the value away.
    last = blind and any(judgement.kind == "suggestion" for judgement in message.answers)
    return Telling(answers, note, message.keep_open and not last and unfinished(progress, answers, settings))


def unfinished(progress: Progress, answers: Sequence[Answer], settings: Settings) -> bool:
    """Whether anything would be left to run or to ask after these answers."""
    failed = [answer.mentioned[0] for answer in answers if answer.kind == "failure"]
    after = replace(
        progress,
        question=replace(progress.question, answered=(*progress.question.answered, *answers)),
        history=[
            replace(t, failed=True) if t.state == "open" and t.action in failed else t
            for t in progress.history
        ],
    )
    return bool(after.waiting) or any(not one.answered for one in prompts(after, settings, blind=False))


def answer_of(judgement: Judgement, actions: Mapping[int, Action], space: Space) -> Answer:
    """`actions` holds those of the trials that may be judged, by number."""
    for trial in judgement.about:
        if trial not in actions:
            raise AnswerError(f"trial {trial} is not one that can be judged here")
    first, *rest = (actions[trial] for trial in judgement.about)
    match judgement:
        case Preferred(strong=strong):
            return Preference(first, rest[0], strong=strong)
        case Tied():
            return Tie(first, rest[0])
        case Rated(label=label):
            return Rating(first, label)
        case Ranked():
            return Ranking([first, *rest])
        case Suggested(parameter=str(name), direction=str(direction), better=None):
            return Suggestion(space.nudge(first, name, direction), first)
        case Suggested(parameter=None, direction=None, better=dict(values)):
            return Suggestion(first | values, first)
    raise AnswerError("suggestion: give a parameter and a direction, or else the values that would be better")


def _prompt_of(judgement: Judgement, offered: Sequence[Prompt]) -> Prompt:
    for prompt in offered:
        ranks = judgement.kind == prompt.kind == "ranking" and sorted(judgement.about) == sorted(
            prompt.trials
        )
        if ranks or any(option.answer == judgement for option in prompt.options):
            return prompt
    raise AnswerError("choose at most one of the options of each prompt")
