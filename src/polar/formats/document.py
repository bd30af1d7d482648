"""Everything about a study as one JSON document, written and read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json

from polar import __version__
from polar.errors import AnswerError, FileError, NothingLeftError, SettingsError
from polar.feedback import Answer
from polar.formats.reading import Reading
from polar.formats.snapshot import Snapshot, in_order, was_judged
from polar.formats.tables import words
from polar.settings import Settings
from polar.space import Action
from polar.study import Record, Study

if TYPE_CHECKING:
    from polar.model import Posterior

FORMAT = "polar-export-1"


def document(study: Study) -> tuple[dict[str, Any], Snapshot, "Posterior"]:
    """With the moment and the model that it describes."""
    with study.at_one_moment():
        taken, posterior, best = Snapshot.of(study), study.posterior, _best(study)
    fitted = {record.number for record in taken.fitted}
    content = {
        "format": FORMAT,
        "version": __version__,
        "settings": taken.settings.as_dict(),
        "best": best,
        "hyperparameters": posterior.hyperparameters,
        "trials": [asdict(trial) for trial in taken.trials],
        "answers": [_record(record) for record in taken.fitted],
        "other_answers": [
            _record(record) | {"state": record.state, "validation": record.validation}
            for record in taken.records
            if record.number not in fitted
        ],
        "validations": taken.validations,
        "earlier": taken.events[0].data["earlier"],
        "events": taken.events,
    }
    return content, taken, posterior


def encode(content: object, indent: int | None = None) -> bytes:
    return to_json(content, indent=indent, inf_nan_mode="null", fallback=lambda array: array.tolist())


def _best(study: Study) -> Action | None:
    try:
        return study.best()
    except NothingLeftError:
        return None


def _record(record: Record) -> dict[str, Any]:
    return {"number": record.number, "trial": record.trial, "time": record.time, **record.answer.as_dict()}


class _Trial(BaseModel):
    number: int
    action: dict[str, Any]
    purpose: str
    state: str
    notes: list[str]


class _Answer(BaseModel):
    model_config = ConfigDict(extra="allow")  # the answer's own fields
    number: int
    trial: int | None
    time: str | None = None


class _Document(BaseModel):
    format: Literal["polar-export-1"]
    settings: dict[str, Any]
    trials: list[_Trial]
    answers: list[_Answer]
    other_answers: list[dict[str, Any]]
    earlier: list[dict[str, Any]]


def read_document(text: str, source: object, study: Study) -> Reading:
    try:
        given = _Document.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part}: " for part in first["loc"])
        raise FileError(f"{source} is not a whole POLAR export: {place}{first['msg']}") from None
    reading, settings = Reading("an export"), study.settings
    with _blamed(source, "settings"):
        theirs = Settings.from_dict(given.settings)
        reading.remarks += _differences(theirs, settings)

    def checked(action: Action) -> Action:
        if theirs.space.outside(action):
            return reading.keep_outside(settings.space.check_outside(action))
        return settings.space.check(action)

    if given.earlier and given.earlier != json.loads(encode(study.events[0].data["earlier"])):
        reading.remarks.append("The exported study started from other earlier people, who are not imported.")
    trials = [t for t in given.trials if was_judged(t.state, t.purpose) and t.purpose != "validate"]
    for item in in_order([(t.number, t) for t in trials], [(a.trial, a) for a in given.answers]):
        if isinstance(item, _Trial):
            with _blamed(source, f"trial {item.number}"):
                reading.trial(checked(item.action))
            for note in item.notes:
                reading.note(note)
        else:
            with _blamed(source, f"answer {item.number}"):
                answer = Answer.from_dict(item.model_extra or {}).with_actions(checked)
                reading.answer(answer.checked(settings.space, settings.labels, reading.outside))
    reading.left_out_validation(sum(other.get("state") == "in force" for other in given.other_answers))
    return reading


def _differences(theirs: Settings, ours: Settings) -> list[str]:
    """Those that would change the posterior. Another unit would change what the numbers mean."""
    for old in theirs.space:
        unit = ours.space[old.name].unit
        if old.unit and unit and words.unit(old.unit) != words.unit(unit):
            raise SettingsError(f"{old.name} is in {old.unit} there, and in {unit} in this study")
    names = ("space", "labels", "strategy", "model")
    differing = ", ".join(name for name in names if getattr(theirs, name) != getattr(ours, name))
    return [f"The exported study had other settings ({differing}), so its posterior may differ."] * bool(
        differing
    )


@contextmanager
def _blamed(source: object, place: str) -> Iterator[None]:
    try:
        yield
    except (AnswerError, SettingsError) as error:
        raise FileError(f"{source}, {place}: {str(error).removeprefix(f'{place}: ')}") from None
