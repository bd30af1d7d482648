"""Our own table of trials and answers, written and read. An answer has a row for each of its actions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from polar.feedback import Answer, Failure, Preference, Ranking, Rating, Suggestion, Tie
from polar.formats.reading import Reading
from polar.formats.snapshot import Snapshot, in_order, was_judged
from polar.formats.tables import words
from polar.formats.tables.headers import Key, own_heading
from polar.formats.tables.row import Row, rows
from polar.formats.tables.table import Table
from polar.space import Action, Value
from polar.study import Trial

_BEFORE, _AFTER = ("trial", "answer", "kind", "role"), ("rating", "note", "validation", "outside", "time")
_ANSWER, _KIND, _ROLE, _RATING, _VALIDATION = map(Key, ("answer", "kind", "role", "rating", "validation"))
_OUTSIDE = Key("outside")
_STRONG = "strong preference"
_ROLES = {
    "preference": ("winner", "loser"),
    _STRONG: ("winner", "loser"),
    "tie": ("first", "second"),
    "suggestion": ("better", "tried"),
    "rating": ("rated",),
    "failure": ("failed",),
}
_KINDS = {kind: kind for kind in ("trial", "note", *_ROLES, "ranking")}


def _roles(kind: str, actions: int) -> Sequence[str]:
    return _ROLES.get(kind) or [f"rank {place + 1}" for place in range(actions)]


def answer_rows(study: Snapshot) -> Iterator[list[Value | None]]:
    space = study.settings.space

    def outside(action: Action) -> str | None:
        return "yes" if space.outside(action) else None

    before, after = ([own_heading(field, space) for field in fields] for fields in (_BEFORE, _AFTER))
    yield [*before, *(parameter.title for parameter in space), *after]
    trials = [(trial.number, trial) for trial in study.trials if was_judged(trial.state, trial.purpose)]
    records = [(record.trial, record) for record in study.records if record.state == "in force"]
    for item in in_order(trials, records):
        time = item.time.isoformat(timespec="seconds")
        if isinstance(item, Trial):
            blind = "yes" if item.purpose == "validate" else None
            for i, note in enumerate(item.notes or [None]):
                values = [None if i else item.action[name] for name in space.names]
                rest = [None, note, blind, None if i else outside(item.action), time]
                yield [item.number, None, "note" if i else "trial", None, *values, *rest]
            continue
        answer, blind = item.answer, "yes" if item.validation else None
        kind = _STRONG if isinstance(answer, Preference) and answer.strong else answer.kind
        label = answer.label if isinstance(answer, Rating) else None
        for role, action in zip(_roles(kind, len(answer.mentioned)), answer.mentioned, strict=True):
            rest = [label, None, blind, outside(action), time]
            yield [item.trial, item.number, kind, role, *map(action.get, space.names), *rest]


def is_answer_table(table: Table) -> bool:
    return all(key in table.columns for key in (_ANSWER, _KIND, _ROLE))


def read_answers(table: Table, labels: Sequence[str] | None) -> Reading:
    parameters = [Key(name, True) for name in table.space.names]
    table.require([_ANSWER, _KIND, _ROLE, *parameters], [_RATING, Key("note"), _VALIDATION, _OUTSIDE])
    reading, every, parts, blind = Reading("an export"), rows(table), defaultdict[str, list[Row]](list), set()
    for row in every:
        parts[words.text(row.cell(_ANSWER))].append(row)
    for row in every:
        kind, number = row.word(_KIND, _KINDS), words.text(row.cell(_ANSWER))
        if kind is None:
            raise row.error("the cell is empty", _KIND)
        if row.yes(_VALIDATION):
            blind.add(number)
            continue
        if kind == "trial":
            reading.trial(_action(row, reading))
        elif kind != "note" and not number:
            raise row.error("the rows of an answer need its number", _ANSWER)
        elif kind != "note" and row is parts[number][0]:
            reading.answer(_answer(kind, parts[number], labels, reading))
        if kind != "rating" and not words.is_blank(row.cell(_RATING)):
            raise row.error("a rating needs a row of its own, of the kind 'rating'", _RATING)
        reading.note(row.note())
    reading.left_out_validation(len(blind - {""}))
    return reading


def _action(row: Row, reading: Reading) -> Action:
    return reading.keep_outside(row.action(outside=True)) if row.yes(_OUTSIDE) else row.action()


def _answer(kind: str, parts: list[Row], labels: Sequence[str] | None, reading: Reading) -> Answer:
    first, roles = parts[0], _roles(kind, len(parts))
    places = {role: place for place, role in enumerate(roles)}
    placed = {row.word(_ROLE, places): row for row in parts if row.word(_KIND, _KINDS) == kind}
    if len(parts) != len(roles) or set(placed) != set(places.values()):
        found = ", ".join(str(row.number) for row in parts)
        raise first.error(f"this {kind} (rows {found}) needs one row for each of {', '.join(roles)}", _ROLE)
    actions = [_action(placed[place], reading) for place in range(len(roles))]
    with first.blamed():
        answer: Answer
        if kind == "rating":
            answer = Rating(actions[0], first.label(_RATING, labels) or "")
        elif kind == "ranking":
            answer = Ranking(actions)
        elif kind == _STRONG:
            answer = Preference(actions[0], actions[1], strong=True)
        else:
            answer = {one.kind: one for one in (Preference, Tie, Suggestion, Failure)}[kind](*actions)
        return answer.checked(first.table.space, labels, actions)
