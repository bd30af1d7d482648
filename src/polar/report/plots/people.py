"""Several people's effects side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from polar import limits
from polar.errors import LimitError, SettingsError
from polar.report import slices
from polar.report.findings import Findings
from polar.report.plots import common
from polar.report.plots.common import Names, plot
from polar.report.plots.effects import band_extent, curve, curves_of
from polar.report.scales import Scale
from polar.report.sheet import MARKS, Sheet
from polar.report.style import COLOURS, PALE
from polar.space import Parameter
from polar.space.parameters import Ordered
from polar.study import Study

Person = Study | str | PathLike[str]
People = Iterable[Person] | Mapping[str, Person]
_DASHES = ("-", "--", "-.", ":")  # so that lines also differ without colour
_MOST_BANDS = 4


def people(studies: People, *, parameters: Names = None) -> Figure:
    """Each person's effects, averaged over the other parameters. A mapping gives the names to show."""
    named = _named(studies)
    if not named:
        raise SettingsError("give the studies of one or more people")
    if len(named) > limits.EARLIER:
        raise LimitError(f"at most {limits.EARLIER} people can be drawn side by side")
    everyone = {name: _findings(person) for name, person in named.items()}
    (first_name, first), *rest = everyone.items()
    for name, found in rest:
        if list(map(_meaning, found.space)) != list(map(_meaning, first.space)):
            raise SettingsError(
                f"{name} and {first_name} differ in their parameters' names, order, units or options"
            )
    return _draw(first, everyone, parameters)


@plot
def _draw(first: Findings, everyone: dict[str, Findings], parameters: Names) -> Figure:
    columns, curves = common.columns_of(first, parameters), []
    for found in everyone.values():
        spread, band = _spread(found), len(everyone) <= _MOST_BANDS
        own = curves_of(found, columns, "average")
        curves.append([(replace(line, mean=line.mean / spread), std / spread * band) for line, std in own])
    low, high = band_extent([one for own in curves for one in own])
    row = (high - low) * min(0.07, 0.4 / len(everyone))
    utility = Scale.linear("utility relative to the average (own s.d.)", low, high).widened(
        0, row * (len(everyone) + 0.5)
    )
    bounds = np.vstack([found.space.bounds for found in everyone.values()])
    cells = [(Scale.of(first.space.parameters[i], bounds[:, i].tolist()), utility) for i in columns]
    sheet = Sheet.flowing(cells, height=1.8)
    for number, ((name, found), own) in enumerate(zip(everyone.items(), curves, strict=True)):
        colour, dashes = COLOURS[number % len(COLOURS)], _DASHES[number % len(_DASHES)]
        for axes, column, (line, std) in zip(sheet.panels, columns, own, strict=True):
            parameter = found.space.parameters[column]
            ordered = isinstance(parameter, Ordered)
            aside = 0 if ordered else 0.6 * ((number + 0.5) / len(everyone) - 0.5)
            drawn = curve(axes, parameter, line.axes[0] + aside, line.mean, std, colour, dashes)
            if ordered or name not in sheet.key:
                sheet.key[name] = drawn
            if found.best is not None and found.records:
                star: dict[str, Any] = MARKS["best action"] | {
                    "color": colour,
                    "markersize": 8,
                    "markeredgewidth": 0,
                }
                axes.plot(found.best[column] + aside, high + row * (len(everyone) - number), **star)
    for axes in sheet.panels:
        axes.axhline(0, color=PALE, linewidth=0.8, zorder=0)
    sheet.mark(sheet.panels[0], "best action", [np.nan], [np.nan], markersize=8)
    return sheet.finish()


def listed(studies: Iterable[Person] | Person) -> list[Person]:
    everyone = list(studies) if isinstance(studies, Iterable) and not isinstance(studies, str) else [studies]
    if not all(isinstance(person, Study | str | PathLike) for person in everyone):
        raise SettingsError(f"expected studies, or their files (got {studies!r:.60})")
    return everyone


def _named(studies: People) -> dict[str, Person]:
    """People are called after their files, unless two files have the same name."""
    if isinstance(studies, Mapping):
        return {str(name): person for name, person in studies.items()}
    everyone = listed(studies)
    paths = [person.path if isinstance(person, Study) else person for person in everyone]
    names = [Path(path).stem if path else "" for path in paths]
    return {
        name if name and names.count(name) == 1 else f"{name or 'person'} {number}": person
        for number, (name, person) in enumerate(zip(names, everyone, strict=True), 1)
    }


def _findings(person: Person) -> Findings:
    if isinstance(person, Study):
        return Findings.of(person)
    with Study.open(person) as study:
        return Findings.of(study)


def _meaning(parameter: Parameter) -> tuple[object, ...]:
    """What must agree between people. Bounds and steps may differ."""
    options = None if isinstance(parameter, Ordered) else [parameter.value(i) for i in parameter.grid()]
    return parameter.name, parameter.unit, options


def _spread(found: Findings) -> float:
    """The standard deviation of the utility across the space: people's utilities share no unit."""
    points = found.space.draw(slices.spread_evenly(256, len(found.space)))
    covariance = found.posterior.covariance(points)
    variance = found.posterior.mean(points).var() + covariance.diagonal().mean() - covariance.mean()
    return float(np.sqrt(max(variance, 1e-18)))
