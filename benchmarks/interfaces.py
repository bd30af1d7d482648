"""Times each feature through Python, the command line and HTTP, with peak memory.

    python -m benchmarks.interfaces [PART]... [CASE]...

Parts are start, python, cli and http; cases are the keys of CASES. Without any, it runs them all. Times are
milliseconds on the clock, with the study on disk. Needs Linux, and fails if a target is missed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

# A child's peak memory starts from its parent's, so NumPy and POLAR load only in workers.
POLAR = [sys.executable, "-m", "polar"]
FEATURES = "create open ask tell undo best predict status validate import export plot report MB".split()  # noqa: SIM905
REPEATS, MOST_MB = 5, 500
Row = dict[str, float]


@dataclass(frozen=True)
class Case:
    parameters: int = 6
    trials: int = 100
    strategy: str = "optimize"
    new: int = 1
    constraints: bool = False
    earlier: int = 0

    @property
    def in_full(self) -> bool:
        """Files and figures are timed only where the size changes, to keep a run short."""
        return self == Case(self.parameters, self.trials)

    @property
    def toml(self) -> str:
        return "\n".join(
            [
                f'labels = ["very bad", "bad", "ok", "good"]\nstrategy = "{self.strategy}"\nnew = {self.new}',
                'constraints = ["x0 + x1 <= 2.4", "x2 / x3 >= 0.5"]' * self.constraints + "\nseed = 0",
                *(
                    f'[[parameter]]\nname = "x{i}"\nlow = 0.4\nhigh = 1.6\nstep = 0.2'
                    for i in range(self.parameters)
                ),
            ]
        )


CASES = {
    "usual": Case(),
    **{f"parameters={count}": Case(parameters=count) for count in (2, 30)},
    **{f"trials={count}": Case(trials=count) for count in (10, 1000)},
    **{name: Case(strategy=name) for name in ("map", "cospar", "linecospar", "roial", "random")},
    **{f"new={count}": Case(new=count) for count in (2, 4)},
    "constraints": Case(constraints=True),
    "earlier=5": Case(earlier=5),
}


def prepare(case: Case, folder: Path) -> None:
    """Writes the settings, a study with a synthetic person's answers about random actions, and its table."""
    import numpy as np

    import polar
    from polar.formats.settings import read_settings
    from polar.simulation import Person, Utility

    (folder / "settings.toml").write_text(case.toml)
    settings = read_settings(folder / "settings.toml")
    space = settings.space

    def answered(seed: int, trials: int, earlier: list[polar.Study]) -> polar.Study:
        rng = np.random.default_rng(seed)
        peak = rng.uniform(0.3, 0.7, len(space))
        utility = Utility(space, lambda x: np.exp(-6 * ((space.positions(x) - peak) ** 2).mean(1)))
        person = Person(utility, labels=settings.labels, seed=seed)
        study = polar.Study(space, earlier=earlier, **settings.options())
        for action in space.actions(study.posterior.region.sample(rng, 2 * trials)[:trials]):
            study.tell(*person.answer(study.propose(action)))
        return study

    people = [answered(1 + number, 50, []) for number in range(case.earlier)]
    for number, person in enumerate(people):
        person.backup(folder / f"earlier{number}.polar")
    study = answered(0, case.trials, people)
    study.backup(folder / "study.polar")
    study.export(folder / "table.csv")


class Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = {}

    def __call__(self, feature: str, call: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        start = time.perf_counter()
        result = call(*arguments, **keywords)
        self.laps.setdefault(feature, []).append(1000 * (time.perf_counter() - start))
        return result

    @property
    def medians(self) -> Row:
        return {feature: median(laps) for feature, laps in self.laps.items()}


def peak_mb(pid: int) -> float:
    """Of a running process and its children together."""
    process = Path("/proc", str(pid))
    own = int((process / "status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    children = [child for path in process.glob("task/*/children") for child in path.read_text().split()]
    return own + sum(peak_mb(int(child)) for child in children)


def through_python(case: Case, folder: Path) -> Row:
    import polar
    from polar.formats.settings import create_study

    timed, earlier = Stopwatch(), sorted(folder.glob("earlier*"))
    for number in range(REPEATS):
        empty = timed("create", create_study, folder / f"{number}.polar", folder / "settings.toml", earlier)
        study = timed("open", polar.Study.open, folder / "study.polar")
    for _ in range(REPEATS):
        question = timed("ask", study.ask)
        timed("tell", study.tell, polar.Rating(question.actions[-1], "ok"))
    for _ in range(REPEATS):
        timed("undo", study.undo)
        best = timed("best", study.best)
        timed("predict", lambda action: repr(study.predict(action)), best)  # predictions are lazy
        timed("status", study.status)
    if case.in_full:
        timed("import", empty.import_table, folder / "table.csv")
        timed("export", study.export, folder / "out.csv")
        timed("plot", lambda: study.plot.effects().savefig(folder / "out.png", dpi=100))
        timed("report", study.report, folder / "out.html")
    timed("validate", study.validate)
    return timed.medians | {"MB": peak_mb(os.getpid())}


def run(command: list[str], folder: Path) -> float:
    """Returns the command's peak megabytes."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    return usage.ru_maxrss / 1024


def through_cli(case: Case, folder: Path) -> Row:
    earlier = " ".join(f"--earlier {path.name}" for path in folder.glob("earlier*"))
    commands = {"ask": "ask study.polar"}
    if case.in_full:
        commands |= {
            "open": "ask study.polar",  # the question is open by now, so this only reads the file
            "create": f"new empty.polar --from settings.toml {earlier}",
            "predict": "predict study.polar x0=1",
            "best": "best study.polar",
            "import": "import empty.polar table.csv",
            "export": "export study.polar out.csv",
            "plot": "plot study.polar effects --out out.png --dpi 100",
            "report": "report study.polar",
        }
    commands |= {"tell": f"tell study.polar --rating ok --trial {case.trials + case.new}"}
    commands |= {name: f"{name} study.polar" for name in ("undo", "status", "validate")}
    timed = Stopwatch()
    peak = max(timed(name, run, [*POLAR, *words.split()], folder) for name, words in commands.items())
    return timed.medians | {"MB": peak}


class Server:
    def __init__(self, folder: Path, *file: str) -> None:
        command = [*POLAR, "serve", *file, "--port", "0"]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1].rstrip("/")

    def __call__(self, path: str, **body: Any) -> Any:
        data = json.dumps(body).encode() if body else None
        with urlopen(Request(f"{self.url}/api/{path}", data, {"Content-Type": "application/json"})) as reply:
            return json.load(reply) if reply.headers.get_content_subtype() == "json" else reply.read()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.terminate()


def through_http(case: Case, folder: Path) -> Row:
    timed = Stopwatch()
    if case.in_full:
        with Server(folder) as call:
            timed("create", call, "study", name="empty", settings=tomllib.loads(case.toml))
    with timed("open", Server, folder, "study.polar") as call:
        call("status")  # starts the second process, which makes results
        for number in range(REPEATS):
            question, last = (
                timed("ask", call, "state")["question"]["id"],
                case.trials + (number + 1) * case.new,
            )
            for trial in range(last - case.new + 1, last + 1):
                call("ran", question=question, trial=trial)
            rating = {"kind": "rating", "trial": last, "label": "ok"}
            state = timed("tell", call, "answer", question=question, answers=[rating])
        for _ in range(REPEATS):
            state = timed("undo", call, "undo", revision=state["revision"])
            timed("status", call, "status")
        if case.in_full:
            for feature, path in {
                "export": "export/csv",
                "plot": "plots/effects",
                "report": "report",
            }.items():
                timed(feature, call, path)
        timed("validate", call, "validate", revision=state["revision"])
        return timed.medians | {"MB": peak_mb(call.process.pid)}


def in_worker(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def starts(prepared: Path) -> list[str]:
    """Prints how long cold commands take beside bare imports, and returns the targets that they miss."""
    timed, python = Stopwatch(), [sys.executable, "-c"]
    for _ in range(REPEATS):
        shutil.copy(prepared / "study.polar", prepared / "cold.polar")
        timed("typer", run, [*python, "import typer"], prepared)
        timed("scipy.optimize", run, [*python, "import scipy.optimize"], prepared)
        timed("polar --help", run, [*POLAR, "--help"], prepared)
        timed("polar ask", run, [*POLAR, "ask", "cold.polar"], prepared)
    took = timed.medians
    most = {"polar --help": 4 * took["typer"], "polar ask": 1.5 * took["scipy.optimize"] + 4 * took["typer"]}
    print(f"import typer: {took['typer']:.0f} ms; import scipy.optimize: {took['scipy.optimize']:.0f} ms")
    for command, target in most.items():
        print(f"{command}: {took[command]:.0f} ms, against a target of {target:.0f}")
    return [command for command, target in most.items() if took[command] > target]


PARTS = {
    "python": lambda case, folder: in_worker(through_python, case, folder),
    "cli": through_cli,
    "http": through_http,
}


def main(*chosen: str) -> None:
    if unknown := set(chosen) - {"start", *PARTS, *CASES}:
        raise SystemExit(f"unknown: {', '.join(unknown)}; choose from start, {', '.join([*PARTS, *CASES])}")
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(variable, None)  # the defaults are what is measured
    parts, names = (
        [key for key in keys if key in chosen] or list(keys) for keys in (["start", *PARTS], CASES)
    )
    with tempfile.TemporaryDirectory() as root:

        def copy_of(name: str, part: str) -> Path:
            if not (prepared := Path(root, name)).exists():
                prepared.mkdir()
                in_worker(prepare, CASES[name], prepared)
            return shutil.copytree(prepared, Path(root, part, name))

        missed = starts(copy_of("usual", "start")) if "start" in parts else []
        for part in (part for part in parts if part in PARTS):
            print(f"\n| {part} | {' | '.join(FEATURES)} |\n| --- |{' ---: |' * len(FEATURES)}")
            for name in names:
                row = PARTS[part](CASES[name], copy_of(name, part))
                cells = [f"{row[key]:,.{int(row[key] < 10)}f}" if key in row else "" for key in FEATURES]
                print(f"| {name} | {' | '.join(cells)} |", flush=True)
                missed += [f"memory of {part} with {name}"] * (row["MB"] > MOST_MB)
    if missed:
        raise SystemExit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
