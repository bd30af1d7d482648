"""What was understood of a file, before any of it is stored."""

from dataclasses import dataclass, field, replace

from polar.feedback import Answer
from polar.space import Action
from polar.study import Entry


@dataclass
class Reading:
    layout: str
    entries: list[Entry] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # each heading that was read, and as what
    ignored: list[str] = field(default_factory=list)
    outside: list[Action] = field(default_factory=list)  # from before the exported study's bounds narrowed

    def keep_outside(self, action: Action) -> Action:
        if action not in self.outside:
            self.outside.append(action)
        return action

    def trial(self, action: Action) -> None:
        self.entries.append(Entry(action))

    def answer(self, answer: Answer) -> None:
        last = self._pop()
        self.entries.append(replace(last, answers=(*last.answers, answer)))

    def note(self, text: str) -> None:
        """For the latest trial."""
        if text:
            last = self._pop()
            self.entries += [last, Entry(note=text)] if last.note else [replace(last, note=text)]

    def left_out_validation(self, answers: int) -> None:
        if answers:
            self.remarks.append(
                f"Answers given in validation are never fitted, so these are left out: {answers}."
            )

    def _pop(self) -> Entry:
        return self.entries.pop() if self.entries else Entry()
