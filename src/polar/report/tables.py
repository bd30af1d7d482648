"""The report's tables, as plain text."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from polar.checked import plain
from polar.report.findings import Findings
from polar.space import Parameter, Value
from polar.space.parameters import Ordered, Stepped
from polar.study import Record, Status, Trial
from polar.study.wording import Wording

_PURPOSES = {
    "start": "starting action",
    "restart": "after a break",
    "own": "operator's choice",
    "bridge": "bridging step",
    "validate": "validation",
}


@dataclass(frozen=True)
class Said:
    text: str
    remark: str
    in_force: bool


@dataclass(frozen=True)
class Row:
    trial: Trial
    values: list[str]
    remarks: list[str]
    answers: list[Said]


def text(value: Any, digits: int = 10) -> str:
    """A setting or a value, for a person to read."""
    value = plain(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {text(one, digits)}" for key, one in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(text(one, digits) for one in value) or "none"
    if isinstance(value, float):
        return f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}"
    return "none" if value is None else str(value)


def best_action(found: Findings, status: Status) -> list[tuple[str, str, str, str]]:
    """Each parameter's name, best value, plausible range and whole range."""
    return [
        (p.name, p.text(status.best[p.name]), _range(p, status.ranges[p.name]), _range(p, _ends(p)))
        for p in found.space
    ]


def parameters(found: Findings) -> list[tuple[str, ...]]:
    """Each parameter's name, type, values, unit, largest change and lengthscale."""
    rows: list[tuple[str, ...]] = []
    for p, lengthscale in zip(found.space, lengthscales(found), strict=True):
        if isinstance(p, Stepped):
            values = f"{text(p.low)} to {text(p.high)}, " + (
                f"step {text(p.step)}" if p.step else "continuous"
            )
        else:
            values = text(p.as_dict()["values"])
        kind = p.kind + (", log scale" if isinstance(p, Ordered) and p.log else "")
        rows.append((p.name, kind, values, p.unit, text(p.max_change), lengthscale))
    return rows


def lengthscales(found: Findings, *, units: bool = True) -> list[str]:
    """Each parameter's. Those on a log scale always say that they are in decades."""
    numbers = found.posterior.hyperparameters["lengthscales"]
    names = [("decades" if p.log else p.unit * units) if isinstance(p, Ordered) else "" for p in found.space]
    return [f"{text(number, 3)} {name}".strip() for number, name in zip(numbers, names, strict=True)]


def settings(found: Findings) -> dict[str, str]:
    options = found.settings.options() | {"constraints": found.space.constraints}
    if options["caution"] is None:
        options["caution"] = "the strategy's default"
    return {name: text(value) for name, value in options.items() if name != "model"}


def hyperparameters(found: Findings) -> list[tuple[str, str, str]]:
    """Each one's name, its value, and whether the settings fixed it."""
    model = found.settings.model
    fixed = {f.name: value for f in fields(model) if (value := getattr(model, f.name)) != f.default}
    return [
        (name, text(fixed[name]), "set") if name in fixed else (name, text(value, 4), "automatic")
        for name, value in (found.posterior.hyperparameters | fixed).items()
        if value is not None
    ]


def trials(found: Findings) -> list[Row]:
    """Every trial, with each answer beside the latest trial that it speaks of."""
    chances, about = defaultdict[int, list[float]](list), defaultdict[int | None, list[Record]](list)
    for forecast in found.forecasts:
        chances[forecast.record.number].append(forecast.probability)
    for record in found.every_record:
        about[record.trial].append(record)
    rows, wording = [], Wording(found.every_trial, found.space)
    for trial in found.every_trial:
        answers = [
            Said(wording.words(r), _remark(r, chances[r.number]), r.state == "in force")
            for r in about[trial.number]
        ]
        remarks = [_PURPOSES.get(trial.purpose, ""), "" if trial.state == "done" else trial.state]
        remarks += [f"ran instead of {found.space.text(trial.proposed)}"] if trial.proposed else []
        values = [text(value) for value in trial.action.values()]
        rows.append(Row(trial, values, list(filter(None, remarks)), answers))
    return rows


def _remark(record: Record, chances: list[float]) -> str:
    remarks = [f"{chance:.0%}" for chance in chances]
    remarks += ["amended"] if record.originals else []
    remarks += [record.state] if record.state != "in force" else []
    return ", ".join(remarks)


def _ends(parameter: Parameter) -> list[Value]:
    return [
        parameter.value(number) for number in parameter.grid(2 if isinstance(parameter, Ordered) else None)
    ]


def _range(parameter: Parameter, values: list[Value]) -> str:
    if not isinstance(parameter, Ordered):
        return text(values)
    rounded = parameter.size == float("inf") and parameter.high - parameter.low > 0.1 * abs(parameter.high)
    ends = dict.fromkeys(text(value, 4 if rounded else 10) for value in values)
    return f"{' to '.join(ends)} {parameter.unit}".strip()
