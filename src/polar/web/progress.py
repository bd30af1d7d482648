"""How far the open question has got, which decides what may be sent and what may be judged."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from polar.errors import StaleQuestionError, StateError
from polar.feedback import Failure
from polar.space import Action
from polar.study import Question, Study, Trial

Stage = Literal["ready", "sent", "answer"]


@dataclass(frozen=True)
class Progress:
    question: Question
    history: list[Trial]  # every trial of the study
    recalled: frozenset[int]  # trials that were judged and then undone, which need not run again
    running: int | None  # the trial whose release waits for a report

    @staticmethod
    def of(study: Study, question: Question, running: int | None) -> "Progress":
        history, said = study.trials, study.records if question.again else []
        if len(history) < question.trials[-1]:
            raise StaleQuestionError("the study has changed in the meantime; look again")
        said = [record for record in said if record.trial in question.trials]
        judged = [a for r in said if not isinstance(r.answer, Failure) for a in r.answer.tried_actions]
        recalled = (n for n in question.trials if history[n - 1].action in judged and not history[n - 1].sent)
        return Progress(question, history, frozenset(recalled), running)

    @cached_property
    def trials(self) -> list[Trial]:
        return [self.history[number - 1] for number in self.question.trials]

    @cached_property
    def felt(self) -> dict[int, Action]:
        """The trials that may be judged, because they are known to have run."""
        judged = [action for answer in self.question.answered for action in answer.tried_actions]
        remembered = [self.history[number - 1] for number in self.question.remembered_trials]
        own = [t for t in self.trials if t.ran or t.number in self.recalled or t.action in judged]
        return {t.number: t.action for t in remembered + own if not t.failed and t.number != self.running}

    @cached_property
    def waiting(self) -> list[Trial]:
        """The trials after the last one that has run or failed."""
        last = max((t.number for t in self.trials if t.failed or t.number in self.felt), default=0)
        return [trial for trial in self.trials if trial.number > last]

    @property
    def current(self) -> Trial:
        """The only trial that may be sent: the first that waits, or else the last."""
        return self.waiting[0] if self.waiting else self.trials[-1]

    @property
    def stage(self) -> Stage:
        return "answer" if not self.waiting else "sent" if self.current.sent else "ready"

    def before(self, trial: Trial) -> Trial | None:
        """The trial that the robot was given before this one."""
        own = [t for t in self.trials if t.number < trial.number]
        others = [t for t in self.history if t.number not in self.question.trials]
        given = (t for t in reversed(others + own) if t.sent or t.ran or (t.state == "done" and not t.failed))
        return next(given, None)

    def check_turn(self, number: int, *, or_earlier: bool = False) -> None:
        if number not in self.question.trials:
            raise StaleQuestionError(f"trial {number} is not part of the open question")
        if self.history[number - 1].failed:
            raise StaleQuestionError(f"trial {number} has been marked as failed")
        if number > self.current.number or (number < self.current.number and not or_earlier):
            raise StateError(f"trials run in order, and it is the turn of trial {self.current.number}")

    def check_has_run(self, *trials: int) -> None:
        for trial in self.trials:
            if trial.number in trials and trial.number not in self.felt:
                state = "failed" if trial.failed else "has not been reported as run"
                raise StateError(f"trial {trial.number} {state}")
