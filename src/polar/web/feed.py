"""The latest view of something, for requests that wait until it changes."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from polar.web.views import View

V = TypeVar("V", bound=View)


class Feed(Generic[V]):
    def __init__(self, first: V) -> None:
        # Versions start from the clock, so that they go on rising after a restart.
        self.view = first.model_copy(update={"version": time.time_ns() // 10**6})
        self.closed = False
        self._waiters: set[Callable[[], object]] = set()

    def publish(self, view: V) -> None:
        """May be called from any thread, one at a time."""
        view.version = self.view.version
        if view != self.view:
            view.version += 1
            self.view = view
            self._wake()

    def close(self) -> None:
        self.closed = True
        self._wake()

    async def after(self, version: int | None, seconds: float) -> V:
        """The view, as soon as it is not `version` or the time is up."""
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self._waiters.add(wake)
        try:
            if self.view.version == version and not self.closed:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), seconds)
        finally:
            self._waiters.discard(wake)
        return self.view

    def _wake(self) -> None:
        for wake in self._waiters.copy():
            wake()
