"""A study as one self-contained HTML page, and as a summary for Jupyter."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from polar import __version__
from polar.arrays import one_thread
from polar.errors import FileError
from polar.formats.atomic import replacing
from polar.report import tables
from polar.report.findings import Findings
from polar.report.forecasts import accuracy
from polar.report.plots import PLOTS
from polar.report.style import encode
from polar.study import Study

_PIXELS_AN_INCH = 120


def render(study: Study) -> str:
    """The whole report. It has no script and loads nothing."""
    found = Findings.of(study)
    with one_thread():
        return _page(
            "report.html",
            study,
            found,
            version=__version__,
            created=found.events[0],
            changed=found.events[-1].time,
            accuracy=accuracy(found.forecasts),
            rows=tables.trials(found),
        )


def write_report(study: Study, path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise FileError(f"cannot write the report to {path}: its name should end in .html")
    with replacing(path) as file:
        file.write(render(study).encode(errors="replace"))
    return path


def summary(study: Study) -> str:
    """The best action, the advice and the effects, as a fragment of HTML."""
    return _page("summary.html", study, Findings.of(study))


def _page(template: str, study: Study, found: Findings, **more: Any) -> str:
    def picture(name: str) -> dict[str, Any]:
        figure = PLOTS[name](found)
        source = "data:image/svg+xml;base64," + b64encode(encode(figure, "svg")).decode()
        return {"src": source, "width": round(figure.get_figwidth() * _PIXELS_AN_INCH)}

    title = study.path.stem if study.path else "Study"
    shared = {"title": title, "found": found, "status": found.status, "tables": tables, "picture": picture}
    return _templates().get_template(template).render(**shared, **more)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("polar.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["percent"] = "{:.0%}".format
    templates.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}"
    templates.filters["moment"] = lambda time: f"{time:%Y-%m-%d %H:%M %Z}"
    return templates
