"""The part of a study that only reads its record."""

from contextlib import AbstractContextManager
from dataclasses import replace

from polar.feedback import Answer
from polar.settings import Settings
from polar.space import Space
from polar.store import Event
from polar.study import checks, validation
from polar.study.history import Question, Record, Trial
from polar.study.journal import Journal
from polar.study.state import State
from polar.study.validation import Validation


class Contents:
    """What a study holds, as of now. Callers get copies, which they may change."""

    _journal: Journal

    def at_one_moment(self) -> AbstractContextManager[None]:
        """What is read inside the block belongs to one revision, though other programs may be writing."""
        return self._journal.holding()

    @property
    def settings(self) -> Settings:
        with self._journal.reading() as state:
            return state.settings

    @property
    def space(self) -> Space:
        return self.settings.space

    @property
    def question(self) -> Question | None:
        """The open question, without asking a new one."""
        with self._journal.reading() as state:
            return question_of(state) if state.asked else None

    @property
    def answers(self) -> list[Answer]:
        """Every answer in force, in order, apart from those of validation."""
        with self._journal.reading() as state:
            return [answer.with_actions(dict) for answer in state.answers]

    @property
    def records(self) -> list[Record]:
        """Every answer that was ever given."""
        with self._journal.reading() as state:
            return list(map(_record, state.records))

    @property
    def trials(self) -> list[Trial]:
        """Every trial: number n is `trials[n - 1]`."""
        with self._journal.reading() as state:
            return [_trial(state, trial.number) for trial in state.trials]

    def trial(self, number: int | None) -> Trial:
        with self._journal.reading() as state:
            return _trial(state, checks.number("trial", number, len(state.trials)))

    def record(self, number: int) -> Record:
        with self._journal.reading() as state:
            return _record(state.records[checks.number("answer", number, len(state.records)) - 1])

    @property
    def validating(self) -> bool:
        """Whether a validation is under way, during which the person should see no actions or results."""
        with self._journal.reading() as state:
            return bool(state.cursor.checks)

    @property
    def validations(self) -> list[Validation]:
        with self._journal.reading() as state:
            return [validation.score(state, number + 1) for number in range(len(state.rounds))]

    @property
    def events(self) -> list[Event]:
        """The whole log."""
        with self._journal.reading() as state:
            return self._journal.log.read()[: state.revision]

    @property
    def revision(self) -> int:
        """Rises with every change, whoever makes it."""
        with self._journal.reading() as state:
            return state.revision

    def media(self, trial: int) -> tuple[bytes, str] | None:
        """A trial's image or video, and its media type."""
        with self._journal.reading() as state:
            media = state.trials[checks.number("trial", trial, len(state.trials)) - 1].media
            return (self._journal.log.media(media[0]), media[1]) if media else None

    @property
    def imports(self) -> list[str]:
        """The `source` of each import that has not been undone."""
        with self._journal.reading() as state:
            return [step.source for step in state.steps if step.source]


def _trial(state: State, number: int) -> Trial:
    trial, failed = state.trials[number - 1], any(a.kind == "failure" for a in state.answers_about([number]))
    return replace(
        trial, action=dict(trial.action), proposed=trial.proposed and dict(trial.proposed), failed=failed
    )


def _record(record: Record) -> Record:
    return replace(record, answer=record.answer.with_actions(dict))


def question_of(state: State) -> Question:
    asked, kinds = checks.open_question(state, None), state.settings.feedback
    if asked.purpose == "validate":
        kinds = ("preference", "rating") if state.settings.labels else ("preference",)
    return Question(
        actions=tuple(map(dict, state.actions(asked.trials))),
        remembered=tuple(map(dict, state.actions(asked.remembered))),
        purpose=asked.purpose,
        feedback=() if asked.purpose == "bridge" else tuple(kinds),
        trials=asked.trials,
        remembered_trials=asked.remembered,
        id=asked.id,
        again=asked.again,
        answered=tuple(answer.with_actions(dict) for answer in state.answers_about(asked.trials)),
    )
