"""The trials so far, with what was said about each and how it may be amended."""

import hashlib
from collections import defaultdict
from datetime import datetime

from pydantic import BaseModel, Field

from polar.feedback import Answer, Preference, Rating, Tie, describe
from polar.settings import Settings
from polar.space import Action, Value
from polar.study import Record, Study, Trial, Validation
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
    # Records before trials: whatever is written in between, each record's trial is then there.
    revision, records, trials, settings = study.revision, study.records, study.trials, study.settings
    about = defaultdict(list)
    for record in records:
        about[record.trial].append(record)
    rows = [
        Row.model_validate(
            vars(t) | {"media": media_of(t), "answers": [said(r, trials, settings) for r in about[t.number]]}
        )
        for t in trials[: -last - 1 : -1]
    ]
    basis = repr(([(r.state, r.originals and r.answer) for r in records], settings.space))
    evidence = hashlib.sha256(basis.encode()).hexdigest()[:16]
    return History(
        revision=revision, evidence=evidence, count=len(trials), trials=rows, validations=study.validations
    )


def said(record: Record, trials: list[Trial], settings: Settings) -> Said:
    def number_of(action: Action) -> int | None:
        """The action's latest trial up to the record's own, or after an amendment a later one."""
        split = record.trial or 0
        nearest = (*reversed(trials[:split]), *trials[split:])
        return next((trial.number for trial in nearest if trial.action == action), None)

    def words(answer: Answer) -> str:
        return describe(answer, lambda a: f"trial {n}" if (n := number_of(a)) else settings.space.text(a))

    numbers, alternatives = sorted(filter(None, map(number_of, record.answer.mentioned))), []
    if isinstance(record.answer, Rating) and numbers:
        alternatives = ratings(numbers[0], settings)
    elif isinstance(record.answer, Preference | Tie) and len(numbers) == 2:
        alternatives = comparisons(numbers[0], numbers[1], f"trial {numbers[0]}", f"trial {numbers[1]}")
    return Said(
        number=record.number, text=words(record.answer), state=record.state,
        originals=list(map(words, record.originals)), alternatives=alternatives,
    )  # fmt: skip
