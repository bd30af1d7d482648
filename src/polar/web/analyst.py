"""Hands slow work to another process, where it can hold neither the study's lock nor the interpreter's."""

import asyncio
import json
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from polar.errors import FileError, PolarError, StateError
from polar.study import Study


class Analyst:
    """Not a multiprocessing pool, which would run the caller's script again and outlive a killed server."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._turn = asyncio.Lock()  # a queue of requests must not use up the threads that answers need

    async def make(self, study: Study, job: str, *arguments: object) -> bytes:
        """Runs one of `analysis.JOBS` on the study as it now stands."""
        async with self._turn:
            return await asyncio.to_thread(self._make, study, job, arguments)

    def _make(self, study: Study, job: str, arguments: tuple[object, ...]) -> bytes:
        if self._stopped:
            raise StateError("the server is stopping")
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "polar.web.analysis"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0,  # out of reach of Ctrl-C
            )  # fmt: skip
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        with tempfile.TemporaryDirectory(prefix="polar-") as folder:
            path = study.path or Path(folder, "study.polar")
            if study.path is None:
                study.backup(path)
            try:
                requests.write(json.dumps([str(path.absolute()), job, *arguments]).encode() + b"\n")
                requests.flush()
                reply: bytes | PolarError = pickle.load(replies)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self.close()
                raise FileError(f"the {job} could not be made; the server's terminal shows why") from None
        if isinstance(reply, PolarError):
            raise reply
        return reply

    def stop(self) -> None:
        """Closes for good, so that a queued request does not start another process."""
        self._stopped = True
        self.close()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()
