"""The analyst's process: it reads one job a line, and ends when the server does."""

import json
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path

from polar.errors import PolarError
from polar.study import Study
from polar.web.standing import standing


def _status(study: Study) -> bytes:
    return standing(study).model_dump_json().encode()


def _plot(study: Study, name: str, dark: bool) -> bytes:
    from polar.web.figures import picture

    return picture(study, name, dark)


def _report(study: Study) -> bytes:
    from polar.report.html import render

    return render(study).encode()


def _export(study: Study, suffix: str) -> bytes:
    from polar.formats.export import export

    with tempfile.TemporaryDirectory(prefix="polar-") as folder:
        path = Path(folder, f"study.{suffix}")
        if suffix == "polar":
            study.backup(path)
        else:
            export(study, path)
        return path.read_bytes()


JOBS: dict[str, Callable[..., bytes]] = {
    "status": _status,
    "plot": _plot,
    "report": _report,
    "export": _export,
}


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    opened, replies = lru_cache(1)(Study.open), sys.stdout.buffer

    @lru_cache(16)
    def make(_revision: int, path: str, job: str, *arguments: object) -> bytes:
        return JOBS[job](opened(path), *arguments)

    for line in sys.stdin:
        path, *job = json.loads(line)
        reply: bytes | PolarError
        try:
            with redirect_stdout(sys.stderr):
                reply = make(opened(path).revision, path, *job)
        except PolarError as error:
            reply = error
        try:
            pickle.dump(reply, replies)
            replies.flush()
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    main()
