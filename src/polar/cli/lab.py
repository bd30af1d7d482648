"""Commands with a synthetic person: demo, simulate and compare."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polar.cli.common import Json, say, show, table

if TYPE_CHECKING:
    from polar.simulation import Curves, Simulation

commands = typer.Typer()

_UTILITIES = (
    "hill (the default), gp, forrester, peaks, hartmann3, hartmann6, a study file, or FILE.py:FUNCTION."
)
_PEOPLE = "exact, careful (the default) or noisy."

PlanFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="SETTINGS.toml", help="A study's settings, and what to simulate.", show_default=False
    ),
]
Trials = Annotated[int | None, typer.Option(help="Trials in each study.  [default: 50]")]


@commands.command()
def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Be the person yourself: find a colour in the browser.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve.")] = 8000,
    trials: Annotated[int, typer.Option(help="Gaits that the synthetic wearer tries.")] = 60,
    seed: Annotated[int, typer.Option(help="Picks the synthetic wearer.")] = 0,
    as_json: Json = False,
) -> None:
    """Tune an exoskeleton's gait for a synthetic wearer."""
    if serve:
        from polar.web.demo import colour_demo

        colour_demo(port)
        return
    from polar import simulation

    if not as_json:
        say("Tuning six gait parameters of the Atalante exoskeleton for a synthetic wearer,")
        say("who compares each gait with the last, rates it, and sometimes suggests a change.\n")
    _report(simulation.simulate("hill", trials=trials, seed=seed), as_json)


@commands.command()
def simulate(
    file: PlanFile = None,
    utility: Annotated[str | None, typer.Option(help=_UTILITIES)] = None,
    strategy: Annotated[str | None, typer.Option(help="The strategy to rehearse.")] = None,
    person: Annotated[str | None, typer.Option(help=_PEOPLE)] = None,
    trials: Trials = None,
    seed: Annotated[
        int | None, typer.Option(help="Picks the person and the questions.  [default: 0]")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Keep the study in this new file.")] = None,
    as_json: Json = False,
) -> None:
    """Rehearse one study on a synthetic person."""
    from polar import simulation

    plan = _plan(file, utility=utility, strategy=strategy, person=person, trials=trials, seed=seed)
    _report(simulation.simulate(path=out, **plan), as_json)


@commands.command()
def compare(
    file: PlanFile = None,
    utility: Annotated[list[str] | None, typer.Option(help=f"{_UTILITIES} Repeat to compare.")] = None,
    strategy: Annotated[list[str] | None, typer.Option(help="A strategy. Repeat to compare.")] = None,
    person: Annotated[list[str] | None, typer.Option(help=f"{_PEOPLE} Repeat to compare.")] = None,
    seeds: Annotated[int | None, typer.Option(help="People for each setting.  [default: 10]")] = None,
    trials: Trials = None,
    jobs: Annotated[
        int | None, typer.Option(help="Processes to run in.  [default: one for each core]")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for results. Runs that it holds are reused.")] = Path(
        "results"
    ),
    as_json: Json = False,
) -> None:
    """Compare settings, or plan how many trials a space needs."""
    from polar import simulation

    plan = _plan(file, seeds=seeds, trials=trials)
    if isinstance(vary := plan.setdefault("vary", {}), dict):
        vary |= {
            key: v for key, v in {"utility": utility, "strategy": strategy, "person": person}.items() if v
        }
    results = simulation.compare(out=out, jobs=jobs, scheduler=scheduler, **plan)

    from polar.report.comparison import save_plots

    plots, settings = save_plots(results), [_summary(curves) for curves in results.curves.values()]
    header = ["Setting", "Optimal action error", "Label error", "Trials for 50% of people", "for 90%"]
    lines = [
        table([header, *map(_row, results.curves.values())], indent=""),
        "\nErrors are means ± standard errors at the last trial. The last columns give the trials",
        "after which that share of people stay within the study's margin of their best action.",
        f"Wrote {results.table} and {len(plots)} plots beside it.",
    ]
    show({"table": results.table, "plots": plots, "settings": settings}, "\n".join(lines), as_json)


def _plan(file: Path | None, **flags: Any) -> dict[str, Any]:
    from polar.simulation.plan import Plan
    from polar.simulation.plan_file import read_plan

    plan = (read_plan(file) if file else {}) | {
        key: value for key, value in flags.items() if value is not None
    }
    Plan.of(plan)  # so that a file cannot set `out` or `scheduler`
    return plan


def _report(run: "Simulation", as_json: bool) -> None:
    last, truth, space = run.steps[-1], run.person.utility.best, run.study.space
    shown = sorted({math.ceil(last.trial * share / 6) for share in range(1, 7)})
    progress = [[n, f"{1 - run.steps[n - 1].optimal_action_error:.0%}"] for n in shown]
    actions = [
        [p.name, p.text(last.best[p.name]), p.text(truth[p.name]) if truth else "unknown"] for p in space
    ]
    text = [
        table([["Trial", "Utility of the best action so far"], *progress]),
        table([["Parameter", "Best action", "True best"], *actions]),
    ]
    steps = [{key: _number(value) for key, value in step._asdict().items()} for step in run.steps]
    show({"action": last.best, "true_best": truth, "steps": steps}, "\n\n".join(text), as_json)
    run.study.close()


def _summary(curves: "Curves") -> dict[str, Any]:
    return {
        "setting": curves.setting,
        "runs": curves.runs,
        "mean": {metric: _number(values[-1]) for metric, values in curves.mean.items()},
        "standard_error": {metric: _number(values[-1]) for metric, values in curves.standard_error.items()},
        "trials_needed": {f"{share:.0%}": curves.trials_needed(share) for share in (0.5, 0.9)},
    }


def _row(curves: "Curves") -> list[object]:
    errors = [
        " ± ".join(
            f"{x:.3f}" for x in (curves.mean[m][-1], curves.standard_error[m][-1]) if not math.isnan(x)
        )
        for m in ("optimal_action_error", "label_error")
    ]
    needed = [curves.trials_needed(share) or f"over {len(curves.within_margin)}" for share in (0.5, 0.9)]
    return [curves.setting, *(error or "-" for error in errors), *needed]


def _number(value: Any) -> Any:
    """JSON has no NaN."""
    return None if isinstance(value, float) and math.isnan(value) else value
