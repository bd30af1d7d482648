"""Time and memory of importing, exporting and predicting. Exits with 1 if a target is missed.

python -m benchmarks.data [RECORDING.json ...]

A recording has `parameters`, `labels`, `actions` in the order of the trials, `preferences`, `ties` and
`ratings` as indices from 0, and held-out ratings in `published.validation`.
"""

import csv
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import polar
from polar.cli.app import main as command
from polar.model import Learner
from polar.report.html import render

LABELS = ["very bad", "bad", "ok", "good"]
SPACE = polar.Space([polar.Real(f"x{i}", 0, 0.9, step=0.1) for i in range(6)])  # a million actions
MOST_MEGABYTES = 500


def write_log(path: Path, header: list[str], rows: list[list[Any]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*header, "rating", "preference"], *rows])
    return path


def synthetic_log(folder: Path, trials: int) -> Path:
    rng = np.random.default_rng(0)
    points = SPACE.draw(rng.random((trials, len(SPACE))))
    felt = -((points - 0.4) ** 2).sum(1) + rng.normal(0, 0.1, trials)
    ratings = np.searchsorted(np.quantile(felt, [0.25, 0.5, 0.75]), felt) + 1
    preferences = ["", *np.where(np.diff(felt) > 0, "better", "worse")]
    rows = [[*point, *said] for point, *said in zip(points.tolist(), ratings, preferences, strict=True)]
    return write_log(folder / f"log{trials}.csv", list(SPACE.names), rows)


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{what}: {time.process_time() - start:.2f} s of CPU", flush=True)


def imports(folder: Path) -> bool:
    """Whether `polar import` of 2,000 rows fits at most once."""
    log, path = synthetic_log(folder, 2000), folder / "large.polar"
    study = polar.Study(SPACE, labels=LABELS, path=path)
    study.ask()
    with (
        mock.patch.object(Learner, "refit", autospec=True, side_effect=Learner.refit) as fits,
        timed("import a log of 2,000 rows"),
        redirect_stdout(StringIO()),
        suppress(SystemExit),
    ):
        command(["import", str(path), str(log)])
    print(f"  {len(study.answers):,} answers, {fits.call_count} fits")
    for name in ("answers.csv", "answers.xlsx"):
        with timed(f"export {name}"):
            study.export(folder / name)
        with timed(f"import {name}"):
            polar.Study(SPACE, labels=LABELS).import_table(folder / name)
    return fits.call_count <= 1 and len(study.answers) == 3999


def million_means(study: polar.Study, folder: Path) -> None:
    actions = (dict(zip(SPACE.names, point.tolist(), strict=True)) for point in SPACE.grid())
    assert np.isfinite(study.predict(actions).mean).sum() == 10**6


def landscape_mat(study: polar.Study, folder: Path) -> None:
    study.export(folder / "landscape.mat", landscape=True)


def landscape_csv(study: polar.Study, folder: Path) -> None:
    study.export(folder / "landscape.csv", landscape=True)


def peak_megabytes(job: Callable[[polar.Study, Path], None], folder: Path) -> float:
    study = polar.Study(SPACE, labels=LABELS)
    study.import_table(synthetic_log(folder, 100))
    with timed(f"{job.__name__}, 100 trials"):
        job(study, folder)
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def memory(job: Callable[[polar.Study, Path], None], folder: Path) -> bool:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        peak = fresh.submit(peak_megabytes, job, folder).result()
    print(f"  peak memory {peak:.0f} MB")
    return peak < MOST_MEGABYTES


def recording(path: Path, folder: Path) -> bool:
    """Whether it imports whole as a log with one row per trial, under default settings."""
    given = json.loads(path.read_bytes())
    space = polar.Space([polar.Real(**parameter) for parameter in given["parameters"]])
    said = {max(pair): "better" if pair[0] > pair[1] else "worse" for pair in given["preferences"]}
    said |= {max(pair): "same" for pair in given["ties"]}
    ratings = dict(given["ratings"])
    rows = [[*action, ratings[t] + 1, said.get(t)] for t, action in enumerate(given["actions"])]
    study = polar.Study(space, labels=given["labels"], seed=0)
    told = study.import_table(write_log(folder / "recording.csv", list(space.names), rows))
    held_out = given["published"]["validation"]
    labels = study.predict(space.actions(np.array(held_out["actions"]))).labels or []
    ours, theirs = (
        np.abs(np.subtract(predicted, held_out["reported"])).mean()
        for predicted in ([given["labels"].index(label) for label in labels], held_out["predicted"])
    )
    print(f"{path.stem}: {told.trials} trials, {told.answers}; report of {len(render(study)) // 1000} kB")
    print(f"  mean error of {len(labels)} held-out labels: {ours:.1f} (published model: {theirs:.1f})")
    return len(study.answers) == sum(len(given[kind]) for kind in ("preferences", "ties", "ratings"))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = [memory(job, folder) for job in (million_means, landscape_mat, landscape_csv)]
        met += [imports(folder), *(recording(Path(path), folder) for path in sys.argv[1:])]
    sys.exit(0 if all(met) else "a target was missed")


if __name__ == "__main__":
    main()
