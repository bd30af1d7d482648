"""Writes a study in the format that a file's suffix names."""

from pathlib import Path

from polar.errors import FileError
from polar.formats.answer_table import answer_rows
from polar.formats.atomic import write_atomic
from polar.formats.document import document, encode
from polar.formats.landscape import Grid, write_landscape
from polar.formats.mat_file import write_mat
from polar.formats.matlab import study_variables
from polar.formats.snapshot import Snapshot
from polar.formats.tables.write import write_table
from polar.study import Study

SUFFIXES = (".csv", ".xlsx", ".json", ".mat")


def export(study: Study, path: Path, *, landscape: bool | Grid = False) -> None:
    """See `Study.export`."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError(f"cannot export to {path}: its name should end in one of {', '.join(SUFFIXES)}")
    if landscape is not False:
        write_landscape(study.posterior, path, {} if landscape is True else landscape)
    elif suffix == ".json":
        write_atomic(path, encode(document(study)[0], indent=1))
    elif suffix == ".mat":
        write_mat(path, study_variables(study))
    else:
        write_table(path, answer_rows(Snapshot.of(study)), "answers")
