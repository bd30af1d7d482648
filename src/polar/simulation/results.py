"""The folder of a comparison: one file for each finished run, and the tables made from them."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polar.arrays import Floats
from polar.errors import FileError
from polar.formats.atomic import write_atomic
from polar.formats.tables.write import write_table
from polar.simulation.metrics import METRICS
from polar.simulation.plan import Setup
from polar.space import Value


@dataclass(frozen=True)
class Curves:
    """One setting, over its seeds. Each array has one number for each trial."""

    setting: str
    runs: int
    mean: dict[str, Floats]  # of each metric
    standard_error: dict[str, Floats]  # NaN for a single run
    margin: float
    within_margin: Floats  # the share of runs whose optimal action error is at most `margin`

    def trials_needed(self, share: float = 0.9) -> int | None:
        """The trial from which on this share of people stay within the margin; None if there is none."""
        short = np.flatnonzero(self.within_margin < share)
        needed = int(short[-1]) + 2 if len(short) else 1
        return needed if needed <= len(self.within_margin) else None


@dataclass(frozen=True)
class Results:
    table: Path  # a CSV file with one row for each setting, seed and trial
    curves: dict[str, Curves]  # by the setting's name


class Folder:
    """Reads and writes one run at a time, so memory does not grow with the seeds."""

    def __init__(self, path: Path, setups: Sequence[Setup], seeds: range) -> None:
        self.table, self._seeds = path / "results.csv", seeds
        self._homes = {setup: path / "runs" / setup.fingerprint() for setup in setups}
        try:
            if self.table.exists() and not (path / "runs").is_dir():
                raise FileError(f"{self.table} was not written by a comparison; choose another folder")
            for home in self._homes.values():
                home.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot use {path} as a folder: {error.strerror}") from None

    def file(self, setup: Setup, seed: int) -> Path:
        return self._homes[setup] / f"{seed}.npy"

    def keep(self, setup: Setup, seed: int, run: Floats) -> None:
        """`run` has shape (trials, metrics)."""
        buffer = io.BytesIO()
        np.save(buffer, run)
        write_atomic(self.file(setup, seed), buffer.getvalue())

    def runs(self, setup: Setup) -> Iterator[tuple[int, Floats]]:
        for seed in self._seeds:
            if (file := self.file(setup, seed)).exists():
                try:
                    yield seed, np.load(file)
                except (OSError, ValueError, EOFError):
                    raise FileError(f"{file} is damaged; delete it, and that run will be repeated") from None

    def tabulate(self) -> Results:
        """Writes the table of the runs that have finished."""
        write_table(self.table, self._rows(), "results")
        curves = (self._curves(setup) for setup in self._homes)
        return Results(self.table, {one.setting: one for one in curves if one.runs})

    def _rows(self) -> Iterator[list[Value | None]]:
        yield ["setting", *_columns(next(iter(self._homes))), "seed", "trial", *METRICS]
        for setup in self._homes:
            names = [setup.name, *_columns(setup).values()]
            for seed, run in self.runs(setup):
                for trial, row in enumerate(run.round(10).tolist(), 1):
                    yield [*names, seed, trial, *(None if math.isnan(x) else x for x in row)]

    def _curves(self, setup: Setup) -> Curves:
        count, margin, within = 0, setup.settings.margin, np.zeros(setup.trials)
        mean, squares = np.zeros((2, setup.trials, len(METRICS)))
        for count, (_, run) in enumerate(self.runs(setup), 1):  # Welford's running variance
            gap = run - mean
            mean += gap / count
            squares += gap * (run - mean)
            within += run[:, list(METRICS).index("optimal_action_error")] <= margin
        error = np.sqrt(squares / (count * (count - 1))) if count > 1 else np.full_like(mean, np.nan)
        means, errors = (dict(zip(METRICS, array.T, strict=True)) for array in (mean, error))
        return Curves(setup.name, count, means, errors, margin, within / max(count, 1))


def _columns(setup: Setup) -> dict[str, Value]:
    return {"utility": setup.source.name, "strategy": setup.settings.strategy} | setup.varied
