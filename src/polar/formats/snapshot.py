"""A study at one moment, though other programs may be writing to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from polar.settings import Settings
from polar.store import Event
from polar.study import Record, Study, Trial, Validation

A = TypeVar("A")
T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    settings: Settings
    trials: list[Trial]
    records: list[Record]
    validations: list[Validation]
    events: list[Event]

    @staticmethod
    def of(study: Study) -> "Snapshot":
        with study.at_one_moment():
            return Snapshot(study.settings, study.trials, study.records, study.validations, study.events)

    @property
    def fitted(self) -> list[Record]:
        return [record for record in self.records if record.state == "in force" and record.validation is None]


def was_judged(state: str, purpose: str) -> bool:
    return state == "done" and purpose != "bridge"


def in_order(trials: Iterable[tuple[int, T]], answers: Iterable[tuple[int | None, A]]) -> Iterator[T | A]:
    """Both in their own order, with each answer after its trial. Each comes with that trial's number."""
    waiting = list(trials)[::-1]
    for number, answer in answers:
        while waiting and waiting[-1][0] <= (number or 0):
            yield waiting.pop()[1]
        yield answer
    yield from (trial for _, trial in reversed(waiting))
