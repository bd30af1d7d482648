"""Noticing rows that a study already has, which would count twice."""

import hashlib
import json
from collections.abc import Sequence

from polar.feedback import Answer
from polar.study import Entry

_RUN = 3  # answers in a row, which rarely recur by chance


def digests(entries: Sequence[Entry]) -> list[str]:
    """One for the first entry, one for the first two, and so on. Notes and the file's form play no part."""
    running, found = hashlib.sha256(), []
    for entry in entries:
        for part in filter(None, [entry.action, *(answer.as_dict() for answer in entry.answers)]):
            running.update(json.dumps(part, sort_keys=True).encode())
        found.append(running.hexdigest())
    return found


def mostly_among(new: Sequence[Answer], old: Sequence[Answer]) -> bool:
    """True for a corrected copy of an imported log, and for a study's own export."""
    if len(new) < _RUN:
        return bool(new) and new == old
    runs, known = _runs(new), set(_runs(old))
    return 2 * sum(run in known for run in runs) > len(runs)


def _runs(answers: Sequence[Answer]) -> list[tuple[str, ...]]:
    texts = [json.dumps(answer.as_dict(), sort_keys=True) for answer in answers]
    return [tuple(texts[start : start + _RUN]) for start in range(len(texts) - _RUN + 1)]
