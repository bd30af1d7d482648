"""The trials so far, with what was said about each and how it may be amended."""

import hashlib
from collections import defaultdict
from datetime import datetime

from pydantic import BaseModel, Field

from polar.feedback import Preference, Rating, Tie
from polar.settings import Settings
from polar.space import Value
from polar.study import Record, Study, Validation
from polar.study.wording import Wording
from polar.web.prompts import Option, comparisons, ratings
from polar.web.views import Media, media_of


class Said(BaseModel):
    number: int
    text: str
    state: str
    originals: list[str] = Field(description="What it said before each amendment.")
    alternatives: list[Option] = Field(description="The usual amendments.")


class Row(BaseModel):
    number: int
    action: dict[str, Value]
    purpose: str
    state: str
    failed: bool
    time: datetime
    notes: list[str]
    media: Media | None
    answers: list[Said]


class History(BaseModel):
    revision: int
    evidence: str = Field(description="Changes whenever the status and the plots may have.")
    count: int = Field(description="How many trials there are in all.")
    trials: list[Row] = Field(description="Latest first.")
    validations: list[Validation]


def history(study: Study, last: int) -> History:
    with study.at_one_moment():
        revision, records, trials, settings = study.revision, study.records, study.trials, study.settings
    wording = Wording(trials, settings.space)
    about = defaultdict(list)
    for record in records:
        about[record.trial].append(record)
    rows = [
        Row.model_validate(
            vars(t) | {"media": media_of(t), "answers": [said(r, wording, settings) for r in about[t.number]]}
        )
        for t in trials[: -last - 1 : -1]
    ]
    basis = repr(([(r.state, r.originals and r.answer) for r in records], settings.space))
    evidence = hashlib.sha256(basis.encode()).hexdigest()[:16]
    return History(
        revision=revision, evidence=evidence, count=len(trials), trials=rows, validations=study.validations
    )


def said(record: Record, wording: Wording, settings: Settings) -> Said:
    numbers = sorted(filter(None, (wording.number(action, record) for action in record.answer.mentioned)))
    alternatives = []
    if isinstance(record.answer, Rating) and numbers:
        alternatives = ratings(numbers[0], settings)
    elif isinstance(record.answer, Preference | Tie) and len(numbers) == 2:
        alternatives = comparisons(numbers[0], numbers[1], f"trial {numbers[0]}", f"trial {numbers[1]}")
    return Said(
        number=record.number, text=wording.words(record), state=record.state,
        originals=[wording.words(record, one) for one in record.originals], alternatives=alternatives,
    )  # fmt: skip
