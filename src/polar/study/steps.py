"""The open question, the place in the sequence of questions, and what undo needs to restore them."""

from dataclasses import dataclass

from polar.store import Data
from polar.study.history import Purpose, Record


@dataclass(frozen=True)
class Asked:
    id: int
    trials: tuple[int, ...]
    remembered: tuple[int, ...]
    purpose: Purpose
    again: bool  # brought back by undo, so it may be answered without being run


@dataclass(frozen=True)
class Cursor:
    """Where the sequence of questions stands. Undo restores it."""

    memory: tuple[int, ...] = ()  # trials since the last break
    skipped: tuple[int, ...] = ()  # trials skipped since the last answer
    lead: Purpose | None = "start"  # what the next question has to begin with
    checks: tuple[Data, ...] = ()  # validation trials still to come


@dataclass(frozen=True)
class Step:
    """Something that undo can take back."""

    kind: str
    cursor: Cursor
    era: int
    asked: Asked | None = None
    trials: tuple[int, ...] = ()
    records: tuple[Record, ...] = ()  # as undo leaves them
    source: str | None = None
    unfinished: bool = False  # its question stayed open, and the rest of the answers will join it
