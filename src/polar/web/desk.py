"""The study as the pages and the robot share it. Only `_release` can move the robot."""

import hashlib
import itertools
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from polar.errors import PolarError, SafetyError, StaleQuestionError, StateError
from polar.feedback import Failure
from polar.study import Study
from polar.web import views
from polar.web.dispatch import Dispatcher, Release
from polar.web.feed import Feed
from polar.web.hook import Trouble
from polar.web.judgements import telling, unfinished
from polar.web.messages import Answers, Failed, Ran, Send
from polar.web.progress import Progress


class Desk:
    def __init__(self, study: Study | None, robot: Dispatcher) -> None:
        self.robot = robot
        self.operator, self.participant = Feed(views.OperatorView()), Feed(views.ParticipantView())
        self._lock = threading.RLock()
        self._study: Study | None = None
        self._identity: str | None = None
        if study:
            self.adopt(lambda: study)

    @property
    def study(self) -> Study:
        if self._study is None:
            raise StateError("there is no study yet; create one first")
        return self._study

    def adopt(self, make: Callable[[], Study]) -> None:
        with self._lock:
            if self._study:
                raise StateError("this server already has a study")
            self._study = make()
            self._identity = identity(self._study)
            self.refresh()

    @contextmanager
    def changing(self, revision: int | None = None) -> Iterator[Study]:
        """One change at a time, after which the next question is asked and everyone is told."""
        with self._lock:
            try:
                if revision not in (None, self.study.revision):
                    raise StaleQuestionError("the study has changed in the meantime; look again")
                yield self.study
            finally:
                self.refresh()

    def send(self, message: Send) -> None:
        with self.changing():
            progress = self._progress(message.question)
            progress.check_turn(message.trial)
            if message.sent != progress.current.sent:
                raise StaleQuestionError(f"trial {message.trial} has been sent in the meantime; look again")
            if self.robot.busy:
                raise StateError("the hook is still running; wait for it to end")
            self._release(progress)

    def collect(self) -> Release | None:
        with self._lock:
            self.refresh()  # another program may have closed the question a moment ago
            if release := self.robot.on_offer if self.operator.view.question else None:
                self.robot.collected = True
                self.refresh()
            return release

    def ran(self, message: Ran) -> None:
        with self.changing() as study:
            progress = self._progress(message.question)
            progress.check_turn(message.trial, or_earlier=message.action is None)
            trial = progress.history[message.trial - 1]
            action = trial.action | (message.action or {})
            if trial == progress.current:
                if not trial.ran or action != trial.action:
                    study.ran(
                        action if message.action else None, trial=trial.number, question=message.question
                    )
                self.robot.pending = self.robot.trouble = None

    def fail(self, message: Failed) -> None:
        with self.changing() as study:
            progress = self._progress(message.question)
            progress.check_turn(message.trial, or_earlier=True)
            failure = Failure(progress.history[message.trial - 1].action)
            more = unfinished(progress, [failure], study.settings)
            study.tell(failure, question=message.question, note=message.note, keep_open=more)
            if message.trial == progress.current.number:
                self.robot.pending = self.robot.trouble = None

    def answer(self, message: Answers, *, blind: bool) -> None:
        with self.changing() as study:
            told = telling(message, self._progress(message.question), study.settings, blind=blind)
            study.tell(*told.answers, question=message.question, note=told.note, keep_open=told.keep_open)

    def refresh(self) -> None:
        """Keeps a question open, and publishes it."""
        with self._lock:
            if self._study is None:
                return
            study, before = self._study, self.operator.view
            view, progress = before.model_copy(update={"question": None, "problem": None}), None
            try:
                view.revision, view.labels = study.revision, list(study.settings.labels or ())
                view.parameters = list(map(views.parameter_view, study.space))
                study.ask()
                # Until the view belongs to one revision: another program may be writing too.
                while progress is None or study.revision != view.revision:
                    view.revision = study.revision
                    progress = self._advance()
                view.question = views.question_view(progress, study.settings)
                self.participant.publish(views.participant_view(self._identity, progress, study.settings))
            except Exception as error:  # the change before this is stored, and has to be acknowledged
                if not isinstance(error, PolarError) and str(error) != before.problem:
                    logging.getLogger(__name__).exception("the next question could not be asked")
                view.problem = str(error)
                self.participant.publish(views.ParticipantView(study=self._identity))
            view.study, view.name = self._identity, study.path.stem if study.path else "Unsaved study"
            view.robot = views.RobotView.of(self.robot)
            self.operator.publish(view)

    def watch(self, stop: threading.Event) -> None:
        """Notices what other programs write, a break that falls due, and clients that come or go."""
        for tick in itertools.count():
            if stop.wait(0.2):
                return
            with self._lock:
                view, changed = self.operator.view, True
                with suppress(PolarError):
                    changed = self.study.revision != view.revision
                if changed or view.robot.client != self.robot.has_client or tick % 25 == 0:
                    self.refresh()

    def _advance(self) -> Progress:
        progress = self._progress(self.study.ask().id)
        if progress.stage == "answer" and not progress.question.judged:
            self.study.tell(question=progress.question.id)
            return self._advance()
        robot = self.robot
        if robot.auto and progress.stage != "answer" and not (robot.pending or robot.trouble or robot.busy):
            try:
                self._release(progress)
            except SafetyError as error:
                robot.trouble = Trouble("The action was not sent.", str(error), progress.current.number)
            return self._progress(progress.question.id)
        return progress

    def _progress(self, asked: int) -> Progress:
        question, robot = self.study.question, self.robot
        robot.follow(question.id if question else None)
        if question is None or question.id != asked:
            raise StaleQuestionError(
                f"question {asked} is no longer open; it was answered, skipped or undone"
            )
        return Progress.of(self.study, question, robot.pending.trial if robot.pending else None)

    def _release(self, progress: Progress) -> None:
        study, question = self.study, progress.question.id
        trial = study.send(progress.current.number, question=question)
        self.robot.release(Release.of(study.revision, question, trial, study.space), self._hook_ended)

    def _hook_ended(self, release: Release, trouble: Trouble | None) -> None:
        with self._lock:
            robot = self.robot
            robot.busy = False
            if trouble:
                robot.pending, robot.trouble = None, replace(trouble, trial=release.trial)
            elif robot.hook and robot.hook.runs_trial and robot.pending == release:
                with suppress(PolarError):  # then the trial stays as sent, for the operator to report
                    self.ran(Ran(question=release.question, trial=release.trial))
            self.refresh()


def identity(study: Study) -> str:
    """Differs between studies, even between two that had the same file name."""
    return hashlib.sha256(study.events[0].time.isoformat().encode()).hexdigest()[:16]
