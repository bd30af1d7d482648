"""A command that runs once for each released action."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from polar import limits
from polar.errors import SettingsError

_GRACE_SECONDS = 2  # between the request to stop and the kill


@dataclass(frozen=True)
class Trouble:
    """Why a release may not have reached the robot."""

    cause: str
    output: str = ""
    trial: int | None = None  # a slow hook may fail after the operator has moved on


@dataclass(frozen=True)
class Hook:
    """No shell sees `command`. With `runs_trial`, a clean exit counts as the report that the trial ran."""

    command: str
    timeout: float = 300
    runs_trial: bool = False

    def __post_init__(self) -> None:
        try:
            words = shlex.split(self.command, posix=sys.platform != "win32")
        except ValueError as error:
            raise SettingsError(f"the hook {self.command!r} cannot be read: {error}") from None
        if not words or not shutil.which(words[0].strip('"')):
            raise SettingsError(f"the hook {self.command!r} does not start with a program that can be run")
        if not 0 < self.timeout < inf:
            raise SettingsError(f"the hook's timeout should be above 0 seconds (got {self.timeout:g})")

    def run(self, message: str, stop: threading.Event) -> Trouble | None:
        """Gives the command `message` as its input, and waits for its end, the timeout or `stop`."""
        # Files, not pipes: a hook may leave a controller running that holds them open.
        try:
            with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
                given.write(message.encode() + b"\n")
                given.seek(0)
                words = self.command if sys.platform == "win32" else shlex.split(self.command)
                process = subprocess.Popen(
                    words, stdin=given, stdout=output, stderr=output, start_new_session=True
                )
                if not (cause := self._wait(process, stop)):
                    return None
                output.seek(max(0, output.seek(0, os.SEEK_END) - limits.HOOK_OUTPUT_BYTES))
                return Trouble(cause, output.read(limits.HOOK_OUTPUT_BYTES).decode(errors="replace"))
        except OSError as error:
            return Trouble(f"The hook could not be started: {error.strerror}.")

    def _wait(self, process: subprocess.Popen[bytes], stop: threading.Event) -> str:
        deadline = time.monotonic() + self.timeout
        while process.poll() is None:
            if stop.wait(0.02) or time.monotonic() > deadline:
                _end(process)
                return f"The hook did not finish within {self.timeout:g} s and was stopped."
        return f"The hook failed with exit code {process.returncode}." if process.returncode else ""


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ends the command and whatever it started, leaving it a moment to put the robot at rest."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
