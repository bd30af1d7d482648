"""Brings a lab's log or one of our exports into a study, all or nothing."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from polar import limits
from polar.errors import FileError, SettingsError, StateError
from polar.formats import repeats
from polar.formats.answer_table import is_answer_table, read_answers
from polar.formats.document import read_document
from polar.formats.lab_log import read_log
from polar.formats.reading import Reading
from polar.formats.tables.row import Row
from polar.formats.tables.table import read_table
from polar.formats.text import read_text
from polar.space import Action, Space
from polar.study import Study

_UNREAD = dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx or .csv") | {
    ".polar": "export that study, and import the export"
}


@dataclass(frozen=True)
class Imported:
    """What an import understood."""

    layout: str
    columns: dict[str, str]  # each heading that was read, and as what
    ignored: list[str]  # the other headings
    trials: int
    answers: dict[str, int]  # how many of each kind
    notes: int
    remarks: list[str]
    stored: bool


def import_table(
    study: Study,
    path: Path,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    again: bool = False,
    dry_run: bool = False,
) -> Imported:
    """Stores the file's trials and answers as one step for undo. Of a log that has grown, only the new rows.

    `sheet` and `decimal` ("." or ",") settle what a file leaves open. `again` takes rows that the study has.
    """
    reading = _read(study, path, sheet, decimal)
    digests, earlier = repeats.digests(reading.entries), set(study.imports)
    if not digests:
        raise FileError(f"{path} holds no trials or answers")
    known = 0 if again else max((i + 1 for i, digest in enumerate(digests) if digest in earlier), default=0)
    entries = reading.entries[known:]
    actions = [entry.action for entry in entries if entry.action]
    answers = [answer for entry in entries for answer in entry.answers]
    if not entries:
        raise StateError(f"{path} was imported before; give --again to count its answers twice")
    if not again and repeats.mostly_among(answers, study.answers):
        raise StateError(
            f"the study already has most of the answers in {path}; if it is a corrected copy, undo the "
            "earlier import or amend the answers, and if they really were given twice, give --again"
        )
    if known:
        before = sum(bool(entry.action) for entry in reading.entries[:known])
        reading.remarks.append(f"The trials up to number {before} were imported before, and are left out.")
    if not dry_run:
        study.add(entries, source=None if digests[-1] in earlier else digests[-1], outside=reading.outside)
    return Imported(
        layout=reading.layout,
        columns=reading.columns,
        ignored=reading.ignored,
        trials=len(actions),
        answers=dict(Counter(answer.kind for answer in answers)),
        notes=sum(bool(entry.note) for entry in entries),
        remarks=reading.remarks + _unusual(study.space, actions),
        stored=not dry_run,
    )


def _read(study: Study, path: Path, sheet: str | None, decimal: str | None) -> Reading:
    suffix = path.suffix.lower()
    if decimal not in (None, ".", ","):
        raise SettingsError(f"the decimal mark should be '.' or ',' (got {decimal!r:.60})")
    if suffix in _UNREAD:
        raise FileError(f"cannot import {path}: {_UNREAD[suffix]}")
    if suffix == ".json":
        return read_document(read_text(path, limits.IMPORT_BYTES), path, study)
    if suffix == ".mat":
        from polar.formats.matlab import read_mat

        return read_document(read_mat(path), path, study)
    settings = study.settings
    table = read_table(path, settings.space, sheet, decimal)
    reading = (read_answers if is_answer_table(table) else read_log)(table, settings.labels)
    reading.columns = {table.headings[i]: str(key) for key, i in table.columns.items()}
    reading.ignored = table.ignored
    if unread := [str(number) for number in table.rows if Row(table, number).holds_only()]:
        listed = ", ".join(unread[:10] + ["..."] * (len(unread) > 10))
        reading.remarks.append(f"Rows with nothing in the columns that are read are left out: {listed}.")
    return reading


def _unusual(space: Space, actions: list[Action]) -> list[str]:
    points = space.points([action for action in actions if not space.outside(action)])
    stepped = [i for i, parameter in enumerate(space) if parameter.size < float("inf")]
    counts = {
        "outside the bounds": len(actions) - len(points),
        "between grid points": (space.snap(space.positions(points)) != points)[:, stepped].any(axis=1).sum(),
        "that break a constraint": (~space.permits(points)).sum(),
    }
    return [f"Trials {what} are kept as they are: {count}." for what, count in counts.items() if count]
