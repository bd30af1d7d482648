"""The study's status as the API gives it."""

from pydantic import BaseModel, Field

from polar.space import Value
from polar.study import Study
from polar.study.status import CONFIDENT
from polar.study.wording import Wording
from polar.web.history import Said, said


class Standing(BaseModel):
    trials: int
    answers: int
    failures: int
    best: dict[str, Value]
    utility: float
    std: float
    label: str | None
    ranges: dict[str, list[Value]] = Field(description="Where the optimum plausibly (90%) lies.")
    margin: float
    chance: float = Field(description="That the best action is within the margin of the optimum.")
    needed: float = Field(default=CONFIDENT, description="The chance at which to stop.")
    stop: bool
    advice: str
    surprising: list[Said]
    picture: bool = Field(default=False, description="Whether /api/status/picture shows the best action.")


def standing(study: Study) -> Standing:
    status, wording = study.status(), Wording(study.trials, study.space)
    doubted = [said(record, wording, study.settings) for record, _ in status.surprising]
    return Standing.model_validate(vars(status) | {"surprising": doubted})
