"""Recorded answers in plain words, with actions called by their trials."""

from collections import defaultdict
from collections.abc import Iterable

from polar.feedback import Answer, describe
from polar.space import Action, Space, Value
from polar.study.history import Record, Trial


class Wording:
    def __init__(self, trials: Iterable[Trial], space: Space) -> None:
        self._space, self._trials = space, defaultdict[tuple[Value, ...], list[Trial]](list)
        for trial in trials:
            self._trials[tuple(trial.action.values())].append(trial)

    def number(self, action: Action, record: Record) -> int | None:
        """The record's own trial, or else the nearest of the action: standing and earlier ones first."""
        own = record.trial or 0
        runs = [t for t in self._trials[tuple(action.values())] if t.state != "skipped" or t.number == own]
        ranked = [(t.number != own, t.number > own, t.state == "undone", abs(t.number - own)) for t in runs]
        return runs[ranked.index(min(ranked))].number if runs else None

    def words(self, record: Record, original: Answer | None = None) -> str:
        """What the record says, or what one of its `originals` said."""

        def name_of(action: Action) -> str:
            number = self.number(action, record)
            return f"trial {number}" if number else f"({self._space.text(action)})"

        return describe(original or record.answer, name_of)
