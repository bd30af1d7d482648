"""Takes a released action to the robot: by file, by hook, and to a waiting client."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pydantic import BaseModel, Field

from polar.errors import FileError
from polar.formats.robot import RobotFile, typed
from polar.space import Space, Value
from polar.study import Trial
from polar.web.hook import Hook, Trouble


class Setting(BaseModel):
    """One value in a form that survives MATLAB, which rewrites keys and reads every number as a double."""

    name: str
    type: str = Field(description="float, int, str or bool")
    text: str = Field(description="The value, exactly.")
    unit: str


class Release(BaseModel):
    id: int = Field(description="Rises with every Send, also of the same trial.")
    question: int
    trial: int
    purpose: str
    action: dict[str, Value]
    parameters: list[Setting]

    @staticmethod
    def of(number: int, question: int, trial: Trial, space: Space) -> "Release":
        action = typed(space, trial.action)
        parameters = [
            Setting(name=name, type=type(value).__name__, text=str(value), unit=space[name].unit)
            for name, value in action.items()
        ]
        return Release(
            id=number, question=question, trial=trial.number, purpose=trial.purpose,
            action=action, parameters=parameters,
        )  # fmt: skip


class Dispatcher:
    """A release lives in memory only, so that no restart can repeat it. The desk's lock guards this."""

    def __init__(self, files: Sequence[RobotFile] = (), hook: Hook | None = None, auto: bool = False) -> None:
        self.files, self.hook, self.auto = files, hook, auto
        self.pending: Release | None = None  # sent, and not yet reported on
        self.collected = False
        self.trouble: Trouble | None = None
        self.busy = False  # the hook is running
        self._question: int | None = None
        self._listeners, self._last_heard = 0, float("-inf")
        self._stop = threading.Event()
        self._worker: threading.Thread | None = None

    def follow(self, question: int | None) -> None:
        """A release ends with its question."""
        if question != self._question:
            self._question, self.pending, self.trouble = question, None, None

    def release(self, release: Release, hook_ended: Callable[[Release, Trouble | None], None]) -> None:
        self.pending, self.collected, self.trouble = None, False, None
        try:
            for file in self.files:
                file.write(release.action, release.model_dump(exclude={"action", "parameters"}))
        except FileError as error:
            self.trouble = Trouble("The robot's file could not be written.", str(error), release.trial)
            return
        self.pending = release
        if hook := self.hook:
            self.busy = True
            self._worker = threading.Thread(
                target=lambda: hook_ended(release, hook.run(release.model_dump_json(), self._stop))
            )
            self._worker.start()

    @property
    def on_offer(self) -> Release | None:
        """A robot gets each release once, so that its restart cannot move it. A simulator may ask again."""
        return self.pending if self.auto or not self.collected else None

    @contextmanager
    def listening(self) -> Iterator[None]:
        self._listeners += 1
        try:
            yield
        finally:
            self._listeners, self._last_heard = self._listeners - 1, time.monotonic()

    @property
    def has_client(self) -> bool:
        at_work = self.pending is not None and self.collected
        return self._listeners > 0 or at_work or time.monotonic() - self._last_heard < 2

    def close(self) -> None:
        self._stop.set()
        if self._worker:
            self._worker.join()
