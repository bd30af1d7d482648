"""Times how soon each limit refuses, questions at the limits, and a step while the other cores are busy.

python -m benchmarks.limits
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from urllib.error import HTTPError

import numpy as np

import polar
from benchmarks.interfaces import Server, in_worker, peak_mb
from polar import limits
from polar.formats.settings import read_settings
from polar.simulation import Person, Utility, compare

LABELS = ["very bad", "bad", "ok", "good"]
MOST_SECONDS = 1.0  # for a refusal


def grid(parameters: int, values: int = 7, constraints: tuple[str, ...] = ()) -> polar.Space:
    return polar.Space([polar.Integer(f"x{i}", 1, values) for i in range(parameters)], constraints)


def excesses(folder: Path, call: Server) -> dict[str, Callable[[], object]]:
    """Calls that each go just past a limit."""
    study = polar.Study(grid(2, 2000), labels=LABELS)
    (action,) = study.ask().actions
    rating, large, long = polar.Rating(action, "ok"), folder / "large.csv", folder / "long.csv"
    large.touch()
    os.truncate(large, limits.IMPORT_BYTES + 1)
    long.write_text("x0,x1,rating\n" + "1,1,ok\n" * (limits.IMPORT_ROWS + 1))

    def past(limit: int) -> list[int]:
        return list(range(limit + 1))

    return {
        "parameters": lambda: grid(limits.PARAMETERS + 1),
        "values": lambda: polar.Choice("c", past(limits.VALUES)),
        "constraints": lambda: grid(2, 7, ("x0 > 0",) * (limits.CONSTRAINTS + 1)),
        "a constraint's length": lambda: grid(2, 7, ("x0 > 0".ljust(limits.CONSTRAINT_CHARACTERS + 1, "0"),)),
        "labels": lambda: polar.Study(grid(2), labels=list(map(str, past(limits.LABELS)))),
        "new": lambda: polar.Study(grid(2), new=limits.NEW + 1),
        "remembered": lambda: polar.Study(grid(2), remembered=limits.REMEMBERED + 1),
        "answers": lambda: study.tell(*[rating] * (limits.ANSWERS + 1)),
        "earlier people": lambda: polar.Study(study.space, earlier=[study] * (limits.EARLIER + 1)),
        "validation": lambda: study.validate(limits.VALIDATION + 1),
        "cospar's grid": lambda: polar.Study(study.space, strategy="cospar"),
        "cospar's values": lambda: polar.Study(grid(1, limits.COSPAR_VALUES + 1), strategy="cospar"),
        "roial's candidates": lambda: polar.Study(study.space, strategy="roial", subset=None),
        "covariance": lambda: study.predict([action] * (limits.COVARIANCE_ACTIONS + 1)).covariance,
        "note": lambda: study.note("x" * (limits.NOTE_CHARACTERS + 1)),
        "image": lambda: study.attach(1, bytes(limits.MEDIA_BYTES + 1), "image/png"),
        "settings file": lambda: read_settings(large),
        "imported bytes": lambda: study.import_table(large),
        "imported rows": lambda: study.import_table(long),
        "landscape": lambda: study.export(
            folder / "out.csv", landscape={"x0": range(1, 2001), "x1": range(1, 2001)}
        ),
        "landscape in Excel": lambda: study.export(
            folder / "out.xlsx", landscape={"x0": range(1, 401), "x1": range(1, 401)}
        ),
        "compared settings": lambda: compare("hartmann3", vary={"caution": past(limits.COMPARED_SETTINGS)}),
        "seeds": lambda: compare("hartmann3", seeds=limits.SEEDS + 1),
        "probes": lambda: compare("hartmann3", probes=limits.PROBES + 1),
        "request": lambda: call("note", trial=1, text="x" * limits.REQUEST_BYTES),
        "wait": lambda: call("next", wait=limits.WAIT_SECONDS + 1),
    }


def refusals() -> list[str]:
    """Prints each refusal, and returns the limits that were slow to refuse or did not."""
    faults = []
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as call:
        for name, excess in excesses(Path(folder), call).items():
            start, refusal = time.perf_counter(), None
            try:
                excess()
            except (polar.PolarError, HTTPError) as error:
                refusal = error
            took = time.perf_counter() - start
            print(f"{name:<22}{1000 * took:>6.0f} ms  {refusal!s:.110}")
            faults += [name] * (refusal is None or took > MOST_SECONDS)
    return faults


def asking(trials: int, questions: int, parameters: int = 6, earlier: int = 0, **options: object) -> str:
    """The median time of some questions that follow random trials, and the peak memory."""
    space, rng = grid(parameters), np.random.default_rng(0)
    utility = Utility(space, lambda x: np.exp(-6 * ((space.positions(x) - 0.4) ** 2).mean(1)))
    person = Person(utility, labels=LABELS, seed=0)

    def after(count: int, **settings: object) -> polar.Study:
        study = polar.Study(space, labels=LABELS, seed=0, **settings)
        for action in space.actions(space.draw(rng.random((count, parameters)))):
            study.tell(*person.answer(study.propose(action)))
        return study

    study, laps = after(trials, earlier=[after(30) for _ in range(earlier)], **options), []
    for _ in range(questions):
        start = time.perf_counter()
        question = study.ask()
        laps.append(time.perf_counter() - start)
        study.tell(*person.answer(question))
    return f"{len(study.answers):,} | {1000 * median(laps):,.0f} | {peak_mb(os.getpid()):.0f}"


def main() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.pop(variable, None)
    faults, widest = refusals(), {"new": limits.NEW, "remembered": limits.REMEMBERED}
    cases = {
        **{
            f"`{name}`, `new` and `remembered` of 16": partial(asking, 16, 3, strategy=name, **widest)
            for name in ("optimize", "map", "cospar", "linecospar")
        },
        "100 parameters, 100 trials": partial(asking, 100, 3, limits.PARAMETERS),
        "50 earlier people, 30 trials": partial(asking, 30, 3, earlier=limits.EARLIER),
        "3,800 trials": partial(asking, 3800, 3),
        "`linecospar`, 1,000 trials": partial(asking, 1000, 3, strategy="linecospar"),
        "100 trials": partial(asking, 100, 20),
    }
    print("\n| Study | Answers | ask (ms) | MB |\n| --- | ---: | ---: | ---: |")
    for name, case in cases.items():
        print(f"| {name} | {in_worker(case)} |", flush=True)
    with ExitStack() as stack:
        for _ in range(len(os.sched_getaffinity(0)) - 1):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(spinner.kill)
        print(f"| 100 trials, other cores busy | {in_worker(cases['100 trials'])} |")
    if faults:
        raise SystemExit(f"slow to refuse, or did not: {', '.join(faults)}")


if __name__ == "__main__":
    main()
