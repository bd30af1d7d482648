"""The log, folded. Every decision is made before it is logged, so that replaying never decides anew."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import chain, repeat
from typing import Any

from polar.feedback import Answer, Failure
from polar.settings import Settings
from polar.space import Action
from polar.store import Data, Event
from polar.study.history import Purpose, Record, Trial
from polar.study.steps import Asked, Cursor, Step


@dataclass
class State:
    settings: Settings
    earlier: list[Data]
    revision: int = 1  # the last event's id
    trials: list[Trial] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    rounds: list[Data] = field(default_factory=list)  # of validation
    steps: list[Step] = field(default_factory=list)
    cursor: Cursor = field(default_factory=Cursor)
    asked: Asked | None = None
    redo: Asked | None = None  # undone, and waiting to be asked again
    route: list[Action] = field(default_factory=list)  # bridging steps still to come
    whereabouts: list[Action] = field(default_factory=list)  # each action that the robot may have run last
    era: int = 0  # counts breaks
    last_active: datetime | None = None
    known: list[Action] = field(default_factory=list)  # may lie outside the bounds, which have changed
    _seen: set[tuple[Any, ...]] = field(default_factory=set)  # spares new actions a search of all trials
    _round_of: dict[int, int] = field(default_factory=dict)  # trial of a validation -> its round
    _about: dict[int, list[int]] = field(default_factory=dict)  # trial -> records that ever spoke of it

    @property
    def answers(self) -> list[Answer]:
        return [r.answer for r in self.records if r.state == "in force" and r.validation is None]

    @property
    def failures(self) -> list[Action]:
        return [
            r.answer.action for r in self.records if r.state == "in force" and isinstance(r.answer, Failure)
        ]

    @property
    def waiting(self) -> list[int]:
        """The trials of the open question that come after the last one reported to have run."""
        trials = self.asked.trials if self.asked else ()
        last = max((number for number in trials if self.trials[number - 1].ran), default=0)
        return [number for number in trials if number > last]

    def actions(self, trials: Iterable[int]) -> list[Action]:
        return [self.trials[number - 1].action for number in trials]

    def answers_about(self, trials: Collection[int]) -> list[Answer]:
        records = [self.records[n - 1] for n in sorted({n for t in trials for n in self._about.get(t, ())})]
        return [r.answer for r in records if r.trial in trials and r.state == "in force"]

    def apply(self, event: Event) -> None:
        getattr(self, f"_on_{event.kind}")(event, **event.data)
        self.revision = event.id
        if event.kind in ("ask", "tell", "skip"):
            self.last_active = event.time

    def _on_ask(
        self, event: Event, purpose: Purpose, remembered: list[int], actions: Iterable[Action] = (),
        again: Iterable[int] = (), route: Iterable[Action] = (),
    ) -> None:  # fmt: skip
        self._update(again, state="open", sent=0, ran=False)
        purposes = chain([purpose], repeat("learn"))  # only the first action can be the start or the best
        trials = (*again, *map(partial(self._add_trial, event), actions, purposes))
        if purpose == "validate":
            self._round_of |= dict.fromkeys(trials, len(self.rounds))
        self.asked, self.route = Asked(event.id, trials, tuple(remembered), purpose, bool(again)), list(route)
        self.redo = self.redo if purpose == "bridge" else None

    def _on_tell(
        self, event: Event, answers: list[Data], note: str = "", skipped: Sequence[int] = ()
    ) -> None:
        """`skipped` are the trials of a half-finished question that were given up."""
        asked, cursor = self.asked, self.cursor
        self._on_answer(event, answers, note)
        step = self.steps.pop()
        if asked:
            failed = [a.action for a in self.answers_about(asked.trials) if isinstance(a, Failure)]
            ran = [n for n in asked.trials if n not in skipped and self.trials[n - 1].action not in failed]
            self._close("done", ran=[] if asked.again else ran)
            self._update(skipped, state="skipped")
            if asked.purpose != "bridge":
                memory = (*cursor.memory, *ran)[-100:]
                self.cursor = replace(self._passed(asked), memory=memory, skipped=tuple(skipped))
        else:
            self.redo = None
        if step.records or (asked and asked.purpose != "bridge"):
            self.steps.append(replace(step, unfinished=False))

    def _on_answer(self, event: Event, answers: list[Data], note: str = "") -> None:
        """Answers that leave the question open."""
        asked, first = self.asked, len(self.trials) + 1
        validating = asked is not None and asked.purpose == "validate"
        records = self._add_records(event, list(map(Answer.from_dict, answers)), validating)
        trials = (*(asked.trials if asked else ()), *range(first, len(self.trials) + 1))
        if note:
            self._on_note(event, max([r.trial or 0 for r in records] or trials or [len(self.trials)]), note)
        last = self.steps[-1] if self.steps else None
        if asked and last and last.unfinished and asked.trials[0] in last.trials:
            self.steps.pop()
            trials, records = (*last.trials, *range(first, len(self.trials) + 1)), last.records + records
        self.steps.append(Step("tell", self.cursor, self.era, asked, trials, records, unfinished=bool(asked)))

    def _on_skip(self, event: Event, destination: int = 0) -> None:
        """Skipping a bridging step gives up where it led, with `destination` validation trials."""
        asked = self.asked
        assert asked
        self.steps.append(Step("skip", self.cursor, self.era, asked, asked.trials))
        self._close("skipped")
        passed, skipped = self._passed(asked), self.cursor.skipped + asked.trials
        self.cursor = replace(passed, skipped=skipped, checks=passed.checks[destination:])
        self.redo, self.route = None, []

    def _on_withdraw(self, event: Event) -> None:
        """The open question is dropped unanswered. Trials that left no trace give their numbers back."""
        asked = self.asked
        assert asked
        self._close("undone" if asked.again else "skipped")
        for number in reversed(() if asked.again else asked.trials):
            trial = self.trials[-1]
            pending = any(number in step.trials for step in self.steps if step.unfinished)
            traces = trial.sent or trial.ran or trial.notes or trial.media
            if trial.number == number and not (traces or number in self._about or pending):
                self.trials.pop()
                self._round_of.pop(number, None)

    def _on_undo(self, event: Event) -> None:
        step = self.steps.pop()
        self._update(step.trials, state="undone")
        for record in step.records:
            self.records[record.number - 1] = record
        if step.kind in ("tell", "skip", "validate"):
            self.redo, self.route = None, []
            if step.era == self.era:
                self.cursor = step.cursor
                self.redo = step.asked if step.asked and step.asked.purpose != "bridge" else None
            else:
                self.cursor = replace(self.cursor, checks=step.cursor.checks)
        if step.kind == "validate":
            self._round_of = {trial: n for trial, n in self._round_of.items() if n < len(self.rounds)}
            self.rounds.pop()

    def _on_amend(self, event: Event, record: int, answer: Data | None) -> None:
        old, first = self.records[record - 1], len(self.trials) + 1
        if answer is None:
            self.records[record - 1] = replace(old, state="struck")
        else:
            new = Answer.from_dict(answer)
            trial = max(self._trial_of(event, action, old.trial) for action in new.tried_actions)
            validation = None if isinstance(new, Failure) else old.validation or self._round_of.get(trial)
            originals = (*old.originals, old.answer)
            self._about.setdefault(trial, []).append(record)
            self.records[record - 1] = Record(record, new, old.time, trial, "in force", validation, originals)
        trials = tuple(range(first, len(self.trials) + 1))
        self.steps.append(Step("amend", self.cursor, self.era, None, trials, (old,)))

    def _on_import(
        self, event: Event, source: str | None, entries: list[Data], outside: Iterable[Action] = ()
    ) -> None:
        self.known += outside
        first, records = len(self.trials) + 1, list[Record]()
        for entry in entries:
            if entry["action"]:
                self._update([self._add_trial(event, entry["action"], "recorded")], state="done")
            records += self._add_records(
                event, list(map(Answer.from_dict, entry["answers"])), validating=False
            )
            if entry["note"] and self.trials:
                self._on_note(event, len(self.trials), entry["note"])
        trials = tuple(range(first, len(self.trials) + 1))
        self.steps.append(Step("import", self.cursor, self.era, None, trials, tuple(records), source))

    def _on_note(self, event: Event, trial: int, text: str) -> None:
        self._update([trial], notes=(*self.trials[trial - 1].notes, text))

    def _on_media(self, event: Event, trial: int, media_type: str) -> None:
        self._update([trial], media=(event.id, media_type))

    def _on_send(self, event: Event, trial: int) -> None:
        self._update([trial], sent=self.trials[trial - 1].sent + 1)
        self._may_be_at(self.trials[trial - 1].action)

    def _on_ran(self, event: Event, trial: int, action: Action, dropped: Iterable[int] = ()) -> None:
        """`dropped` are later trials of the question, which are out of reach of what really ran."""
        assert self.asked
        was = self.trials[trial - 1]
        proposed = was.proposed or was.action
        self._update([trial], ran=True, action=action, proposed=None if action == proposed else proposed)
        self._update(dropped, state="skipped")
        self._seen.add(tuple(action.values()))
        self.whereabouts = [action]
        self.asked = replace(
            self.asked,
            trials=tuple(number for number in self.asked.trials if number not in dropped),
            remembered=tuple(n for n in self.asked.remembered if self.trials[n - 1].action != action),
        )

    def _on_pause(self, event: Event) -> None:
        lead = "restart" if self.cursor.memory else self.cursor.lead
        self.cursor = Cursor(lead=lead, checks=self.cursor.checks)
        self.era, self.redo, self.route, self.last_active = self.era + 1, None, [], None

    def _on_revise(self, event: Event, settings: Data) -> None:
        self.settings, self.route = Settings.from_dict(settings), []
        self.known = [t.action for t in self.trials] + [a for r in self.records for a in r.answer.mentioned]

    def _on_validate(self, event: Event, best: Action, checks: list[Data]) -> None:
        self.steps.append(Step("validate", self.cursor, self.era))
        self.rounds.append({"best": best, "checks": checks, "start": self.settings.start})
        self.cursor, self.redo, self.route = replace(self.cursor, checks=tuple(checks)), None, []

    def _on_drop(self, event: Event, checks: int) -> None:
        """Validation trials that can no longer be run or compared."""
        self.cursor = replace(self.cursor, checks=self.cursor.checks[checks:])

    def _passed(self, asked: Asked) -> Cursor:
        return replace(self.cursor, lead=None, checks=self.cursor.checks[asked.purpose == "validate" :])

    def _close(self, state: str, ran: Iterable[int] = ()) -> None:
        """The robot is at the last trial known to have run, or at any later one of the question."""
        assert self.asked
        for number in self.waiting:
            if number in ran:
                self.whereabouts = []
            self._may_be_at(self.trials[number - 1].action)
        self._update(self.asked.trials, state=state)
        self.asked = None

    def _may_be_at(self, action: Action) -> None:
        if action not in self.whereabouts:
            self.whereabouts.append(action)

    def _add_trial(self, event: Event, action: Action, purpose: Purpose) -> int:
        self.trials.append(Trial(len(self.trials) + 1, action, purpose, event.time))
        self._seen.add(tuple(action.values()))
        return len(self.trials)

    def _add_records(self, event: Event, answers: list[Answer], validating: bool) -> tuple[Record, ...]:
        first, known = len(self.records), len(self.trials)
        for answer in answers:
            trial = max(self._trial_of(event, action) for action in answer.tried_actions)
            blind = (
                validating and (trial in self._round_of or trial > known) and not isinstance(answer, Failure)
            )
            validation = self._round_of.get(trial, len(self.rounds)) if blind else None
            self._about.setdefault(trial, []).append(len(self.records) + 1)
            self.records.append(
                Record(len(self.records) + 1, answer, event.time, trial, validation=validation)
            )
        return tuple(replace(record, state="undone") for record in self.records[first:])

    def _trial_of(self, event: Event, action: Action, until: int | None = None) -> int:
        """The latest standing trial of the action. One that was never asked for goes on record as a trial."""
        candidates = self.trials if tuple(action.values()) in self._seen else []
        for trial in chain(reversed(candidates[:until]) if until else (), reversed(candidates)):
            if trial.action == action and trial.state in ("open", "done"):
                return trial.number
        number = self._add_trial(event, action, "recorded")
        self._update([number], state="done")
        return number

    def _update(self, trials: Iterable[int], **changes: Any) -> None:
        for number in trials:
            self.trials[number - 1] = replace(self.trials[number - 1], **changes)
