"""The study: the one object that every interface calls."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from polar import __version__, limits
from polar.checked import as_path
from polar.errors import AnswerError, LimitError, SafetyError, StateError
from polar.feedback import Answer
from polar.settings import Options, Settings
from polar.space import Space
from polar.store import Data, Log
from polar.study import checks, validation
from polar.study.contents import question_of
from polar.study.history import Entry, Question, Trial
from polar.study.journal import Journal
from polar.study.learnt import Given, Learnt
from polar.study.planner import Planner, break_is_due
from polar.study.validation import Validation

if TYPE_CHECKING:
    from polar.formats.importing import Imported
    from polar.formats.landscape import Grid
    from polar.report.plots import Plots

Location = str | PathLike[str]


class Study(Learnt):
    """Asks which action to try, is told what the person said, and knows the best action so far.

    With a `path`, everything is on disk before a method returns, and several programs may share the file.
    Methods that take `question`, the id of the one being answered, refuse if it is no longer open.
    """

    def __init__(
        self,
        space: Space,
        *,
        path: Location | None = None,
        earlier: Iterable["Study | Location"] = (),
        **options: Unpack[Options],
    ) -> None:
        settings = Settings.of(space, options)
        several = isinstance(earlier, Iterable) and not isinstance(earlier, str)
        people: list[Any] = list(earlier) if several else [] if earlier is None else [earlier]
        if len(people) > limits.EARLIER:
            raise LimitError(f"a study starts from at most {limits.EARLIER} earlier people")
        stored = [_earlier_person(space, i + 1, person) for i, person in enumerate(people)]
        created = {"version": __version__, "settings": settings.as_dict(), "earlier": stored}
        self._attach(Log.create(None if path is None else as_path(path), created))

    @classmethod
    def open(cls, path: Location) -> Self:
        study = cls.__new__(cls)
        study._attach(Log.open(as_path(path)))
        return study

    def _attach(self, log: Log) -> None:
        self.path, self._journal = log.path, Journal(log)
        with self._journal.reading() as state:
            self._earlier = state.earlier

    def close(self) -> None:
        """Lets go of the file. Nothing is lost without it."""
        self._journal.log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Study {self.path or 'in memory'}: {len(self.trials)} trials, {len(self.answers)} answers>"

    # Running trials

    def ask(self) -> Question:
        """The next question: the same one until it is answered or skipped, or a break passes."""
        with self._journal.reading() as state:
            if state.asked and not break_is_due(state):
                return question_of(state)
        with self._planning() as planner:
            planner.ask()
            return question_of(planner.state)

    def tell(
        self, *answers: Answer, question: int | None = None, note: str = "", keep_open: bool = False
    ) -> None:
        """Stores all of the answers or none, and closes the open question.

        With `keep_open`, more answers to the question may follow, and undo takes them back together.
        """
        with self._planning() as planner:
            state = planner.state
            checks.current(state, question)
            checks.room(state, answers)
            told: Data = {"answers": checks.answers(state, answers), "note": checks.note(note)}
            if note and not answers:
                checks.number("trial", len(state.trials), len(state.trials))
            if not (keep_open and state.asked):
                with planner.minding_breaks():
                    self._journal.append("tell", **told)
            elif answers:
                self._journal.append("answer", **told)
                planner.withdraw_if_unsound()
            elif note:
                self._journal.append("note", trial=state.asked.trials[-1], text=note)

    def skip(self, *, question: int | None = None) -> None:
        """Passes over the open question, saying nothing more about its actions."""
        with self._planning() as planner:
            checks.open_question(planner.state, question)
            with planner.minding_breaks():
                planner.skip()

    def propose(self, action: Given, *, confirm: bool = False) -> Question:
        """Replaces the open question by an action of your own. A larger jump than allowed needs `confirm`."""
        with self._planning() as planner:
            space = planner.state.settings.space
            own = space.runnable(action)
            if broken := space.broken(own):
                raise SafetyError(f"the action breaks the constraint {broken[0]!r}")
            planner.ask_own(own, confirm)
            return question_of(planner.state)

    def send(self, trial: int | None = None, *, question: int | None = None) -> Trial:
        """Records that a trial of the open question was released to the robot."""
        with self._planning() as planner:
            number = checks.open_trial(planner.state, trial, question)
            planner.send(number)
            return self.trial(number)

    def ran(
        self, action: Given | None = None, *, trial: int | None = None, question: int | None = None
    ) -> Question:
        """Records that a trial of the open question ran, and the `action` that really ran if it differs.

        With no question open, opens one about `action`. Returns the question as it now stands.
        """
        with self._planning() as planner:
            state = planner.state
            checks.current(state, question)
            actual = None if action is None else state.settings.space.check(action)
            if actual and not state.asked and trial is None:
                planner.ask_own(actual, confirmed=True)
            number = checks.open_trial(state, trial, question)
            if actual:
                checks.replacement_run(state, number, actual)
            planner.record_run(number, actual or state.trials[number - 1].action)
            return question_of(state)

    def pause(self) -> None:
        """Takes a break: nothing is remembered, and the next question starts from the best action."""
        with self._planning() as planner:
            planner.pause()

    def validate(self, count: int = 6) -> Validation:
        """Makes the next questions a blind test: `count` pairs, or for a map `count` actions to rate."""
        count = checks.validation_count(count)
        with self._planning() as planner:
            state = planner.state
            if state.cursor.checks:
                raise StateError("a validation is under way; answer or skip its questions first")
            if not state.answers:
                raise StateError("there is nothing to validate before the first answer")
            planner.pause_if_due()
            planner.withdraw()
            best = planner.best()
            planned = validation.plan(planner.posterior(), best, count, planner.rng(2))
            self._journal.append("validate", best=best, checks=planned)
            return validation.score(state, len(state.rounds))

    # Changing the record. The log keeps every original.

    def undo(self, *, revision: int | None = None) -> None:
        """Takes back the latest tell, skip, amendment, import or validation, and reopens its question.

        Given a `revision`, refuses if the study has changed since.
        """
        with self._planning() as planner:
            state = planner.state
            checks.unchanged(state, revision)
            if not state.steps:
                raise StateError("there is nothing to undo")
            planner.undo()

    def amend(self, answer: int | Answer, replacement: Answer | None) -> None:
        """Replaces an earlier answer, given as itself or by its record's number. None strikes it out."""
        with self._planning() as planner:
            state = planner.state
            record = checks.record(state, answer)
            if replacement is None and record.state == "struck":
                raise StateError(f"answer {record.number} is already struck out")
            new = None if replacement is None else checks.answers(state, [replacement])[0]
            checks.room(state, [replacement] if replacement else [], replaced=record.number)
            self._journal.append("amend", record=record.number, answer=new)
            planner.withdraw_if_unsound()

    def strike(self, answer: int | Answer) -> None:
        """Takes an earlier answer out of force."""
        self.amend(answer, None)

    def note(self, text: str, *, trial: int | None = None) -> None:
        """Adds a note to a trial, by default the latest."""
        with self._journal.writing() as state:
            number = checks.number("trial", len(state.trials) if trial is None else trial, len(state.trials))
            if not checks.note(text).strip():
                raise AnswerError("the note is empty")
            self._journal.append("note", trial=number, text=text)

    def attach(self, trial: int, content: bytes, media_type: str) -> None:
        """Keeps an image or a video of a trial in the study file."""
        if not isinstance(content, bytes) or not isinstance(media_type, str):
            raise AnswerError("expected the bytes of an image or video, and a media type such as 'image/png'")
        if len(content) > limits.MEDIA_BYTES:
            raise LimitError(f"an image or video may have at most {limits.MEDIA_BYTES // 10**6} MB")
        with self._journal.writing() as state:
            number = checks.number("trial", trial, len(state.trials))
            self._journal.append("media", content, trial=number, media_type=media_type)

    def revise(self, space: Space, *, start: Given | None = None) -> None:
        """Changes bounds, steps, largest changes or constraints. Every answer is kept.

        Without a new `start`, the old one stays unless the new space rules it out.
        """
        with self._planning() as planner:
            revised = checks.revised(planner.state.settings, space, start)
            self._journal.append("revise", settings=revised.as_dict())
            planner.withdraw_if_unsound(revised=True)

    def add(
        self, entries: Sequence[Entry], *, source: str | None = None, outside: Iterable[Given] = ()
    ) -> None:
        """Stores a log from elsewhere, all or nothing, as one step for undo. Refuses a repeated `source`.

        Only the actions listed in `outside` may lie outside the bounds.
        """
        with self._planning() as planner:
            state = planner.state
            if source is not None and any(step.source == source for step in state.steps):
                raise StateError("these rows were imported before")
            kept = list(map(state.settings.space.check_outside, outside))
            stored = checks.entries(state, entries, kept)
            self._journal.append("import", source=source, entries=stored, outside=kept)
            planner.withdraw_if_unsound()

    # Data in and out

    def import_table(
        self,
        path: Location,
        *,
        sheet: str | None = None,
        decimal: str | None = None,
        again: bool = False,
        dry_run: bool = False,
    ) -> "Imported":
        """Adds a log (CSV or Excel) or an export, all or nothing, and says what it understood."""
        from polar.formats.importing import import_table

        return import_table(self, as_path(path), sheet=sheet, decimal=decimal, again=again, dry_run=dry_run)

    def export(self, path: Location, *, landscape: "bool | Grid" = False) -> None:
        """Writes the answers (.csv, .xlsx) or everything (.json, .mat), or else predictions on a grid."""
        from polar.formats.export import export

        export(self, as_path(path), landscape=landscape)

    def backup(self, path: Location) -> None:
        """Writes a whole copy to a new file, safely even while others write."""
        with self._journal.reading():
            self._journal.log.backup(as_path(path))

    @property
    def plot(self) -> "Plots":
        """Matplotlib figures: `study.plot.effects()`, `study.plot.landscape()` and more."""
        from polar.report.plots import Plots

        return Plots(self)

    def report(self, path: Location) -> Path:
        """Writes the whole study as one self-contained HTML file."""
        from polar.report.html import write_report

        return write_report(self, as_path(path))

    def _repr_html_(self) -> str:
        from polar.report.html import summary

        return summary(self)

    @contextmanager
    def _planning(self) -> Iterator[Planner]:
        with self._journal.writing() as state:
            yield self._planner(state)


def _earlier_person(space: Space, number: int, person: Study | Location) -> Data:
    study = person if isinstance(person, Study) else Study.open(person)
    name = study.path.stem if study.path else f"person {number}"
    return checks.earlier_person(space, name, study.settings, study.answers)
