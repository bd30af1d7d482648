"""What the operator and the participant see of the open question."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from polar.errors import AnswerError
from polar.settings import Settings
from polar.space import Choice, Parameter, Space, Value
from polar.space.parameters import Ordered
from polar.study import Trial
from polar.web.dispatch import Dispatcher
from polar.web.hook import Trouble
from polar.web.judgements import answer_of
from polar.web.progress import Progress, Stage
from polar.web.prompts import Option, Prompt, prompts


class View(BaseModel):
    version: int = Field(default=0, description="Pass it as `after` to wait for the next change.")
    study: str | None = Field(
        default=None, description="Tells one study from another. Null until there is one."
    )


class Media(BaseModel):
    trial: int
    id: int
    media_type: str


class ParticipantView(View):
    """Holds no value, prediction or purpose."""

    stage: Literal["waiting", "running", "answer"] = "waiting"
    question: int | None = None
    trial: int | None = None
    prompts: list[Prompt] = Field(default=[], description="Those that are still to answer.")
    last: bool = Field(default=False, description="Every trial of the question has run, so it may be closed.")
    media: list[Media] = []


class ParameterView(BaseModel):
    name: str
    unit: str
    low: float | None = None
    high: float | None = None
    log: bool = False
    options: list[Value] | None = None


class TrialView(BaseModel):
    number: int
    action: dict[str, Value]
    sent: int
    ran: bool
    failed: bool


class QuestionView(BaseModel):
    id: int
    purpose: str
    stage: Stage = Field(description="ready: waits for Send. sent: waits for a report. answer: has run.")
    trials: list[TrialView]
    remembered: list[TrialView]
    current: TrialView = Field(description="The trial whose turn it is.")
    before: TrialView | None = Field(description="The trial that the robot was given before that.")
    recalled: bool = Field(description="Brought back by undo, and may be answered without running again.")
    prompts: list[Prompt]
    media: list[Media]


class RobotView(BaseModel):
    auto: bool = False
    files: list[str] = []
    hook: bool = False
    busy: bool = Field(default=False, description="The hook is running.")
    client: bool = Field(default=False, description="A client is waiting for an action or working on one.")
    release: int | None = Field(default=None, description="The release that waits for a report.")
    collected: bool = False
    trouble: Trouble | None = None

    @staticmethod
    def of(robot: Dispatcher) -> "RobotView":
        return RobotView(
            auto=robot.auto, files=[file.path.name for file in robot.files], hook=robot.hook is not None,
            busy=robot.busy, client=robot.has_client, release=robot.pending.id if robot.pending else None,
            collected=robot.collected, trouble=robot.trouble,
        )  # fmt: skip


class OperatorView(View):
    name: str = ""
    revision: int = 0
    parameters: list[ParameterView] = []
    labels: list[str] = []
    question: QuestionView | None = None
    problem: str | None = Field(default=None, description="Why no question is open.")
    robot: RobotView = RobotView()


def parameter_view(p: Parameter) -> ParameterView:
    if isinstance(p, Ordered):
        return ParameterView(name=p.name, unit=p.unit, low=p.low, high=p.high, log=p.log)
    return ParameterView(name=p.name, unit=p.unit, options=list(p.values) if isinstance(p, Choice) else None)


def question_view(progress: Progress, settings: Settings) -> QuestionView:
    question, asked = progress.question, prompts(progress, settings, blind=False)
    for prompt in asked:
        if prompt.kind == "suggestion":
            prompt.options = [one for one in prompt.options if _possible(one, progress, settings.space)]
    before = progress.before(progress.current)
    return QuestionView(
        id=question.id,
        purpose=question.purpose,
        stage=progress.stage,
        trials=list(map(_trial_view, progress.trials)),
        remembered=[_trial_view(progress.history[n - 1]) for n in question.remembered_trials],
        current=_trial_view(progress.current),
        before=_trial_view(before) if before else None,
        recalled=progress.current.number in progress.recalled and not progress.current.ran,
        prompts=asked,
        media=_media(progress, question.remembered_trials + question.trials),
    )


def participant_view(study: str | None, progress: Progress, settings: Settings) -> ParticipantView:
    asked = [prompt for prompt in prompts(progress, settings, blind=True) if not prompt.answered]
    if progress.waiting and not asked:
        stage: Literal["running", "waiting"] = "running" if progress.running else "waiting"
        return ParticipantView(study=study, stage=stage, trial=progress.current.number)
    return ParticipantView(
        study=study,
        stage="answer",
        question=progress.question.id,
        trial=max(progress.felt, default=None),
        prompts=asked,
        last=not progress.waiting,
        media=_media(progress, progress.felt),
    )


def media_of(trial: Trial) -> Media | None:
    return Media(trial=trial.number, id=trial.media[0], media_type=trial.media[1]) if trial.media else None


def _media(progress: Progress, numbers: Iterable[int]) -> list[Media]:
    return [media for number in numbers if (media := media_of(progress.history[number - 1]))]


def _trial_view(trial: Trial) -> TrialView:
    return TrialView(
        number=trial.number, action=trial.action, sent=trial.sent, ran=trial.ran, failed=trial.failed
    )


def _possible(suggestion: Option, progress: Progress, space: Space) -> bool:
    try:
        better, tried = answer_of(suggestion.answer, progress.felt, space).mentioned
    except AnswerError:
        return False
    return better != tried
