"""What a study shows of its past and present."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from polar.errors import AnswerError
from polar.feedback import Answer
from polar.space import Action

# "learn": the strategy's pick. "start": the known-good action. "restart": the best action, after a break.
# "own": the operator's. "bridge": a step towards a distant action. "recorded": told or imported unasked.
Purpose = Literal["learn", "start", "restart", "own", "bridge", "validate", "recorded"]


@dataclass(frozen=True)
class Question:
    """Run `actions` in order. The person compares them with each other and with the `remembered` ones."""

    actions: tuple[Action, ...]
    remembered: tuple[Action, ...]  # oldest first
    purpose: Purpose
    feedback: tuple[str, ...]  # the kinds of answer to ask for; none for a bridging step
    trials: tuple[int, ...] = field(compare=False)  # the trial number of each action
    remembered_trials: tuple[int, ...] = field(compare=False)
    id: int = field(compare=False)  # never used again, even if undo brings the same question back
    answered: tuple[Answer, ...] = field(default=(), compare=False)  # so far, if it is half finished
    again: bool = field(default=False, compare=False)  # brought back by undo

    @property
    def judged(self) -> bool:
        """False for a bridging step: run it, then `tell()` with no answers."""
        return self.purpose != "bridge"

    def rivals(self, trial: int) -> tuple[int, ...]:
        """The trials to compare one of this question's trials with, latest first."""
        if trial not in self.trials:
            raise AnswerError(f"trial {trial!r} is not part of this question")
        earlier = self.remembered_trials + self.trials[: self.trials.index(trial)]
        return earlier[::-1] if "preference" in self.feedback else ()


@dataclass(frozen=True)
class Trial:
    """One action that was put to the robot."""

    number: int  # from 1
    action: Action  # what really ran
    purpose: Purpose
    time: datetime
    state: Literal["open", "done", "skipped", "undone"] = "open"
    failed: bool = False
    proposed: Action | None = None  # if something else ran instead
    sent: int = 0  # how often it was released to the robot since it was last asked
    ran: bool = False  # someone reported that it ran
    notes: tuple[str, ...] = ()
    media: tuple[int, str] | None = None  # the event that holds its image or video, and the media type


@dataclass(frozen=True)
class Record:
    """An answer and what became of it."""

    number: int  # from 1
    answer: Answer
    time: datetime
    trial: int | None  # the latest trial that it speaks of
    state: Literal["in force", "struck", "undone"] = "in force"
    validation: int | None = None  # the round of validation that it belongs to, which keeps it out of the fit
    originals: tuple[Answer, ...] = ()  # what it said before each amendment


@dataclass(frozen=True)
class Entry:
    """One row of an outside log: the action that ran, if it names one, and what was said."""

    action: Action | None = None
    answers: Sequence[Answer] = ()
    note: str = ""
