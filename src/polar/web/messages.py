"""What clients send. Trials are named by number, so that nobody retypes a value."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictInt

from polar import limits
from polar.space import Value

MediaType = Literal["image/png", "image/jpeg", "image/gif", "image/webp", "video/mp4", "video/webm"]


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, dict) else given  # MATLAB writes a list of one as its item


def _empty_is_none(given: Any) -> Any:
    return None if given == [] else given  # MATLAB writes nothing as []


Number = Annotated[StrictInt, Field(ge=1)]
Note = Annotated[str, Field(max_length=limits.NOTE_CHARACTERS)]
Values = dict[str, Value]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Preferred(Message):
    kind: Literal["preference"]
    winner: Number
    loser: Number
    strong: StrictBool = False

    @property
    def about(self) -> list[int]:
        return [self.winner, self.loser]


class Tied(Message):
    kind: Literal["tie"]
    first: Number
    second: Number

    @property
    def about(self) -> list[int]:
        return [self.first, self.second]


class OfOneTrial(Message):
    trial: Number

    @property
    def about(self) -> list[int]:
        return [self.trial]


class Rated(OfOneTrial):
    kind: Literal["rating"]
    label: str


class Suggested(OfOneTrial):
    """Give a `parameter` and a `direction`, or else the values that would be `better`."""

    kind: Literal["suggestion"]
    parameter: str | None = None
    direction: Literal["more", "less"] | None = None
    better: Values | None = None


class Ranked(Message):
    kind: Literal["ranking"]
    trials: list[Number] = Field(min_length=2, max_length=limits.NEW + limits.REMEMBERED)

    @property
    def about(self) -> list[int]:
        return self.trials


Judgement = Annotated[Preferred | Tied | Rated | Suggested | Ranked, Field(discriminator="kind")]


class AboutQuestion(Message):
    question: Number = Field(description="The id of the open question. Any other is refused.")


class Answers(AboutQuestion):
    answers: Annotated[list[Judgement], Field(max_length=1000), BeforeValidator(_listed)] = []
    keep_open: StrictBool = Field(
        default=False, description="Leave the question open while any prompt is unanswered."
    )


class AboutTrial(AboutQuestion):
    trial: Number


class Send(AboutTrial):
    sent: Annotated[StrictInt, Field(ge=0)] = Field(
        default=0,
        description="How often the trial has been sent so far, so that a repeated request sends nothing.",
    )


class Ran(AboutTrial):
    action: Annotated[Values | None, BeforeValidator(_empty_is_none)] = Field(
        default=None, description="The values that really ran, where they differ."
    )


class Failed(AboutTrial):
    note: Note = ""


class Next(Message):
    wait: float = Field(default=0, ge=0, le=limits.WAIT_SECONDS, description="Seconds to wait for a release.")


class Change(Message):
    revision: Number = Field(description="The study's revision. Refused if the study has changed since.")


class Amendment(Change):
    answer: Number = Field(description="The answer's number in the history.")
    replacement: Annotated[Judgement | None, BeforeValidator(_empty_is_none)] = Field(
        description="Null strikes the answer out."
    )


class Proposal(Change):
    action: Values
    confirm: StrictBool = Field(default=False, description="Allow a jump past the largest change.")


class Validate(Change):
    count: Annotated[StrictInt, Field(ge=1, le=limits.VALIDATION)] = 6


class TrialNote(Message):
    trial: Number
    text: Note = Field(min_length=1)


class Upload(Message):
    trial: Number
    media_type: MediaType
    content: str = Field(min_length=1, description="The file, in Base64.")


class NewStudy(Message):
    name: str = Field(description="The file's name without .polar. It is made in the server's folder.")
    settings: dict[str, Any] = Field(description="Laid out as a settings file is.")
