"""Kills a process that is writing a study, again and again, and checks the file after each kill.

Run as `python -m benchmarks.durability [KILLS]`. Needs fork, so not Windows.
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import polar

SPACE = polar.Space([polar.Integer("serial", 0, 10**6), polar.Integer("part", 0, 2)])
KILLS_PER_FILE = 25


def batch(serial: int) -> list[polar.Answer]:
    return [polar.Rating({"serial": serial, "part": part}, "ok") for part in range(3)]


def write_until_killed(path: Path, acknowledgements: int) -> None:
    study = polar.Study.open(path)
    serial = len(study.answers) // 3
    while True:
        os.write(acknowledgements, b".")
        study.tell(*batch(serial), note="x" * 5000)  # more than a page, so that a write can be torn
        serial += 1


def kill_once(path: Path, delay: float) -> int:
    """How many tells returned before the kill."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            write_until_killed(path, writer)
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        pipe.read(1)  # it has opened the study
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
            raise RuntimeError("the writer stopped by itself")
        return len(pipe.read())


def survive(path: Path, kills: int, rng: random.Random) -> Counter[str]:
    with polar.Study(SPACE, labels=["bad", "ok"], path=path) as study:
        study.tell(*batch(0))  # loads all that the writers need before they are forked
    counts, stored = Counter[str](), 1
    for _ in range(kills):
        acknowledged = kill_once(path, rng.uniform(0, 0.03))
        counts.update(kills=1, acknowledged=acknowledged, mid_write=Path(f"{path}-journal").exists())
        with polar.Study.open(path) as study:
            answers = study.answers
        expected, stored = stored + acknowledged, len(answers) // 3
        whole = answers == [answer for serial in range(stored) for answer in batch(serial)]
        counts.update(lost=max(expected - stored, 0), torn=not whole or stored > expected + 1)
    return counts


def main(kills: int) -> None:
    counts, rng = Counter[str](), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for done in range(0, kills, KILLS_PER_FILE):
            counts.update(survive(Path(folder, f"{done}.polar"), min(KILLS_PER_FILE, kills - done), rng))
    print(f"{counts['kills']} kills, {counts['mid_write']} of them in the middle of a write")
    print(
        f"{counts['acknowledged']} acknowledged tells: {counts['lost']} lost, {counts['torn']} partly stored"
    )
    sys.exit(bool(counts["lost"] or counts["torn"]))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
