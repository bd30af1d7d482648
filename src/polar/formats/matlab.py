"""Everything about a study as a .mat file: matrices to compute with, and the JSON document to import."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import scipy  # its parts load on first use

from polar import limits
from polar.arrays import Floats
from polar.errors import FileError, LimitError
from polar.feedback import Answer, Preference, Rating
from polar.formats.document import document, encode
from polar.space import Action, Choice, Parameter, Space
from polar.study import Study


def cells(items: Iterable[Floats]) -> Any:
    """Matrices as a row of cells."""
    listed = list(items)
    array = np.empty((1, len(listed)), object)
    for i, item in enumerate(listed):
        array[0, i] = item
    return array


def described(space: Space, labels: Iterable[str] | None) -> dict[str, Any]:
    return {
        "names": list(space.names),
        "units": [parameter.unit for parameter in space],
        "options": [list(map(str, p.values)) if isinstance(p, Choice) else [] for p in space],
        "labels": list(labels or ()),
    }


def first_number(parameter: Parameter) -> int:
    """What to add to a parameter's numbers, since MATLAB counts a Choice's options from 1."""
    return int(isinstance(parameter, Choice))


def study_variables(study: Study) -> dict[str, Any]:
    content, taken, posterior = document(study)
    space, labels = taken.settings.space, taken.settings.labels or ()
    answers = [record.answer for record in taken.fitted]
    named = [trial.action for trial in taken.trials] + [one for answer in answers for one in answer.mentioned]
    actions = list({tuple(action.values()): action for action in named}.values())
    places = {tuple(action.values()): place for place, action in enumerate(actions, 1)}

    def rows(listed: Iterable[Action]) -> list[int]:
        return [places[tuple(action.values())] for action in listed]

    def of(kind: str) -> list[Answer]:
        return [answer for answer in answers if answer.kind == kind]

    def points(listed: list[Action]) -> Floats:
        return space.points(listed) + [first_number(parameter) for parameter in space]

    mean, variance = posterior.moments(space.points(actions))
    ratings = [[*rows([a.action]), labels.index(a.label) + 1] for a in answers if isinstance(a, Rating)]
    plain = json.loads(encode(content))
    return described(space, labels) | {
        "actions": points(actions),
        "utility": _matrix(mean, 1),
        "utility_std": _matrix(np.sqrt(variance), 1),
        "best": points([content["best"]] if content["best"] else []),
        "trials": _matrix(rows(trial.action for trial in taken.trials), 1),
        "trial_states": [trial.state for trial in taken.trials],
        "notes": ["\n".join(trial.notes) for trial in taken.trials],
        **{
            f"{kind}s": _matrix([rows(a.mentioned) for a in of(kind)], 2)
            for kind in ("preference", "tie", "suggestion")
        },
        "strong": np.array([a.strong for a in answers if isinstance(a, Preference)], bool).reshape(-1, 1),
        "ratings": _matrix(ratings, 2),
        "rankings": cells(np.array([rows(answer.mentioned)], float) for answer in of("ranking")).T,
        "failures": _matrix([rows(answer.mentioned) for answer in of("failure")], 1),
        "hyperparameters": {name: _value(value) for name, value in plain["hyperparameters"].items()},
        "json": json.dumps(plain),
    }


def _matrix(rows: Any, columns: int) -> Floats:
    return np.array(rows, float).reshape(-1, columns)


def _value(value: Any) -> Any:
    return value if isinstance(value, str) else np.array([] if value is None else value, float, ndmin=2)


def read_mat(path: Path) -> str:
    """The JSON document inside."""
    try:
        with path.open("rb") as file:
            found = [
                shape
                for name, shape, kind in scipy.io.whosmat(file, chars_as_strings=False)
                if (name, kind) == ("json", "char")
            ]
            fits = bool(found) and np.prod(found[0], dtype=float) <= limits.IMPORT_BYTES
            text = "".join(scipy.io.loadmat(file, variable_names=["json"])["json"]) if fits else ""
    except Exception as error:  # SciPy raises many types for a damaged file
        cause = getattr(error, "strerror", None) or f"it is damaged or not a version 7 .mat file ({error})"
        raise FileError(f"cannot read {path}: {cause}") from None
    if not found:
        raise FileError(f"{path} is not a POLAR export; write its trials to a CSV file with writetable")
    if not fits:
        raise LimitError(f"{path} unpacks to more than the limit of {limits.IMPORT_BYTES // 10**6} MB")
    return text
