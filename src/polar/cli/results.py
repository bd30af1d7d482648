"""Commands that print what a study holds and has learnt."""

import typer

from polar.cli import reading, words
from polar.cli.common import File, Json, open_study, show

commands = typer.Typer()


@commands.command()
def status(file: File, as_json: Json = False) -> None:
    """Say where the study stands, and whether to stop."""
    study = open_study(file)
    found = study.status()
    surprising = [vars(record) | {"chance": chance} for record, chance in found.surprising]
    show(vars(found) | {"surprising": surprising}, words.status(study, found), as_json)


@commands.command()
def best(file: File, as_json: Json = False) -> None:
    """Print the best action so far."""
    study = open_study(file)
    action, answers = study.best(), len(study.answers)
    found = study.predict(action)
    result = {"action": action, "utility": found.mean[0], "std": found.std[0], "answers": answers}
    text = f"The best action after {words.count(answers, 'answer')}:\n{words.action(study.space, action)}"
    show(result | {"label": found.labels[0] if found.labels else None}, text, as_json)


@commands.command()
def predict(file: File, values: reading.Values, as_json: Json = False) -> None:
    """Say how good an action is likely to be.

    Parameters that you leave out are as in the best action.
    """
    study = open_study(file)
    best = study.best()
    action = study.space.check(reading.action(study.space, values, best))
    found, chance = study.predict(action), study.probability(action, best)
    label = found.labels[0] if found.labels else None
    lines = [words.action(study.space, action), f"Utility: {found.mean[0]:.3g} ± {found.std[0]:.2g}"]
    lines += [f"Likeliest rating: {label}"] if label else []
    lines.append(f"Chance that it is preferred to the best action: {chance:.0%}")
    result = {"action": action, "utility": found.mean[0], "std": found.std[0], "label": label}
    show(result | {"chance_against_best": chance}, "\n".join(lines), as_json)


@commands.command()
def history(file: File, as_json: Json = False) -> None:
    """List the trials, with their numbered answers."""
    study = open_study(file)
    space, trials, records = study.space, study.trials, study.records
    said: dict[int | None, list[str]] = {}
    for record, line in zip(records, words.records(study, records), strict=True):
        said.setdefault(record.trial, []).append(line)
    lines = []
    for trial in trials:
        state = "" if trial.state == "done" else f" [{trial.state}]"
        lines.append(
            f"{words.heading(trial.number, trial.purpose)}, {trial.time.astimezone():%Y-%m-%d %H:%M}{state}"
        )
        details = [
            space.text(trial.action),
            *([f"in place of {space.text(trial.proposed)}"] if trial.proposed else []),
        ]
        details += [*said.get(trial.number, ()), *(f"note: {note}" for note in trial.notes)]
        lines += [f"  {detail}" for detail in details]
    show({"trials": trials, "records": records}, "\n".join(lines) or "No trials yet.", as_json)
