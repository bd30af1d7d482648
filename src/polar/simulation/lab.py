"""`simulate` runs one study on a synthetic person, and `compare` runs many."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Unpack

import numpy as np
from rich.console import Console
from rich.progress import track

from polar.arrays import Floats
from polar.checked import as_path
from polar.errors import PolarError, SettingsError
from polar.settings import Options
from polar.simulation.loop import Step, measure
from polar.simulation.metrics import METRICS
from polar.simulation.person import Person
from polar.simulation.plan import Plan, Setup
from polar.simulation.results import Folder, Results
from polar.simulation.sources import Named
from polar.simulation.traits import Traits
from polar.space import Space
from polar.study import Study


class Rehearsal(Options, total=False):
    """The keywords of `Study`, and of what it is tried on."""

    space: Space | None
    scale: tuple[float, float] | None  # the worst and best value of a function
    person: Traits | Mapping[str, Any] | str
    earlier: Sequence[str | PathLike[str]]
    trials: int
    probes: int


class Comparison(Rehearsal, total=False):
    vary: Mapping[str, Any]
    seeds: int


@dataclass(frozen=True)
class Simulation:
    study: Study
    person: Person
    steps: list[Step]


def simulate(
    utility: Named = "hill",
    *,
    path: str | PathLike[str] | None = None,
    progress: bool = True,
    **options: Unpack[Rehearsal],
) -> Simulation:
    """One study, which is the run that `compare` makes for the same seed."""
    plan = Plan.of({"utility": utility, **options})
    if plan.vary:
        raise SettingsError("simulate runs one setting; use compare to vary them")
    study, person = plan.setups()[0].begin(plan.seed, path)
    steps = measure(study, person, plan.trials, plan.probes)
    return Simulation(study, person, list(_shown(steps, "Trials", plan.trials, 0, progress)))


def compare(
    utility: Named = "hill",
    *,
    out: str | PathLike[str] = "results",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **options: Unpack[Comparison],
) -> Results:
    """Runs every combination of the `vary` lists on the same people, reusing the runs that `out` holds."""
    from joblib import delayed

    from polar.simulation.workers import workers

    plan = Plan.of({"utility": utility, **options})
    setups, seeds = plan.setups(), range(plan.seed, plan.seed + plan.seeds)
    total, failed, first_error = len(setups) * len(seeds), 0, None
    with workers(jobs, scheduler) as pool:
        folder = Folder(as_path(out), setups, seeds)

        def missing() -> Iterator[tuple[int, int]]:
            every = ((index, seed) for seed in seeds for index in range(len(setups)))
            return ((i, seed) for i, seed in every if not folder.file(setups[i], seed).exists())

        done = total - sum(1 for _ in missing())
        runs = pool(delayed(_run)(setups[index], index, seed) for index, seed in missing())
        for index, seed, run in _shown(runs, "Runs", total, done, progress):
            if isinstance(run, PolarError):
                failed += 1
                if first_error is None or (seed, index) < first_error[:2]:
                    first_error = seed, index, run
            else:
                folder.keep(setups[index], seed, run)
    results = folder.tabulate()
    if first_error:
        seed, index, error = first_error
        raise type(error)(
            f"{error} ({setups[index].name}, seed {seed}); {failed} of {total} runs stopped, "
            f"and the others are in {results.table}"
        )
    return results


def _run(setup: Setup, index: int, seed: int) -> tuple[int, int, Floats | PolarError]:
    """An error is handed back, not raised, so that the other runs finish."""
    try:
        study, person = setup.begin(seed)
        with study:
            steps = measure(study, person, setup.trials, setup.probes)
            return index, seed, np.array([[getattr(step, name) for name in METRICS] for step in steps], float)
    except PolarError as error:
        return index, seed, error


def _shown(items: Iterable[Any], title: str, total: int, done: int, progress: bool) -> Iterable[Any]:
    console = Console(stderr=True)
    hidden = not (progress and (console.is_terminal or console.is_jupyter))
    return items if hidden else track(items, title, total, done, console=console)
