"""Keeps a state in step with its log, which other programs may be writing too."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from polar.errors import FileError
from polar.settings import Settings
from polar.store import Log
from polar.study.state import State


class Journal:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._state: State | None = None
        self._lock = threading.RLock()
        self._appended = self._held = False

    @contextmanager
    def reading(self) -> Iterator[State]:
        with self._lock:
            yield self._state if self._held and self._state else self._caught_up()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Readings inside all see one state, without shutting out other programs."""
        with self.reading():
            held, self._held = self._held, True
            try:
                yield
            finally:
                self._held = held

    @contextmanager
    def writing(self) -> Iterator[State]:
        """All that is appended inside is stored, or none of it."""
        with self._lock:
            self._appended = False
            try:
                with self.log.writing():
                    yield self._caught_up()
            except BaseException:
                if self._appended:
                    self._state = None  # it ran ahead of the file
                raise

    def append(self, kind: str, media: bytes | None = None, /, **data: Any) -> None:
        self._appended = True
        assert self._state
        if self.log.append(kind, data, media) != self._state.revision + 1:
            raise FileError(
                f"{self.log.path} was replaced by an older copy, so nothing was stored; try again"
            )
        self._caught_up()

    def _caught_up(self) -> State:
        events = self.log.read(self._state.revision if self._state else 0)
        state, self._state = self._state, None  # an interruption must not leave half an event applied
        if state is None:
            if not events:
                raise self.log.damaged()
            created = events.pop(0).data
            state = State(Settings.from_dict(created["settings"]), created["earlier"])
        for event in events:
            if not hasattr(state, f"_on_{event.kind}"):
                raise FileError(f"{self.log.path} holds an unknown event {event.kind!r}; upgrade POLAR")
            state.apply(event)
        self._state = state
        return state
