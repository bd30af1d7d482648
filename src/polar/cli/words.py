"""Questions, answers and results in plain words."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from polar.cli.common import table

if TYPE_CHECKING:
    from polar import Action, Question, Record, Space, Status, Study, Validation
    from polar.study.validation import Score

_PURPOSES = {
    "start": "the known-good start",
    "restart": "the best so far, to start again from",
    "own": "your own action",
    "bridge": "a bridging step, not to be judged",
    "validate": "blind validation",
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def heading(number: int, purpose: str) -> str:
    return f"Trial {number}" + (f" ({_PURPOSES[purpose]})" if purpose in _PURPOSES else "")


def action(space: "Space", values: "Action", before: "Action | None" = None) -> str:
    """One parameter a line, with what has changed since `before`."""
    was = {name: value for name, value in (before or {}).items() if value != values[name]}
    return table(
        (p.name, p.text(values[p.name]), f"was {p.text(was[p.name])}" if p.name in was else "") for p in space
    )


def breaches(space: "Space", values: "Action") -> list[str]:
    """An action that ran in place of the proposal stays in the open question, whatever it breaks."""
    return [
        f"warning: what ran breaks the constraint {text!r}; do not run it again"
        for text in space.broken(values)
    ]


def changes(old: "Space", new: "Space") -> Iterator[str]:
    """What a revision changed, so that a limit which the file forgot does not vanish unseen."""
    for before, after in zip(old, new, strict=True):
        was, now = before.as_dict(), after.as_dict()
        for key in was | now:
            if was.get(key) != now.get(key):
                yield f"{before.name}: {key} was {was.get(key, 'not set')}, is {now.get(key, 'not set')}"
    yield from (f"removed the constraint {text!r}" for text in old.constraints if text not in new.constraints)
    yield from (f"added the constraint {text!r}" for text in new.constraints if text not in old.constraints)


def question(study: "Study", asked: "Question") -> str:
    lines, trials = [], study.trials
    for number, values in zip(asked.trials, asked.actions, strict=True):
        lines += [f"{heading(number, trials[number - 1].purpose)}:", action(study.space, values)]
        if rivals := asked.rivals(number):
            lines.append(f"Compare it with trial {', '.join(map(str, rivals))}.")
    return "\n".join(lines)


def records(study: "Study", given: Iterable["Record"]) -> list[str]:
    """Each answer with its number, naming actions by their trials."""
    from polar.study.wording import Wording

    wording = Wording(study.trials, study.space)

    def line(record: "Record") -> str:
        remarks = [f"first: {wording.words(record, original)}" for original in record.originals[:1]]
        remarks += [] if record.state == "in force" else [record.state]
        said = wording.words(record)
        return f"answer {record.number}: {said}" + "".join(f" [{remark}]" for remark in remarks)

    return [line(record) for record in given]


def undo(study: "Study", revision: int | None = None) -> str:
    """Undoes a step, and says what that changed."""
    before = study.records
    study.undo(revision=revision)
    changed = [now for was, now in zip(before, study.records, strict=False) if now != was]
    return "\n  ".join(["Took back the last step.", *records(study, changed)])


def status(study: "Study", found: "Status") -> str:
    from polar.space import Choice

    rows = [("", "best", "the optimum is plausibly")]
    for p in study.space:
        values = list(dict.fromkeys(map(p.text, found.ranges[p.name])))
        rows.append(
            (p.name, p.text(found.best[p.name]), (" or " if isinstance(p, Choice) else " to ").join(values))
        )
    totals = (found.trials, "trial"), (found.answers, "answer"), (found.failures, "failure")
    lines = [", ".join(count(*total) for total in totals), table(rows)]
    if found.label:
        lines.append(f"The best action's likeliest rating: {found.label}")
    if found.surprising:
        lines.append("Surprising answers, which `polar amend` or `polar strike` can correct:")
        said = records(study, [record for record, _ in found.surprising])
        lines += [
            f"  {line} (chance {chance:.0%})"
            for line, (_, chance) in zip(said, found.surprising, strict=True)
        ]
    return "\n".join([*lines, found.advice])


def validation(study: "Study", result: "Validation") -> str:
    lines = ["Validation of this action:", action(study.space, result.best)]
    scores = {"overall": result.overall, "against the start": result.against_start}
    scores["against random actions"] = result.against_random
    rows = [(name, _score(score)) for name, score in scores.items() if score.wins + score.ties + score.losses]
    if rows:
        lines += ["How it did:", table(rows if len(rows) > 2 else rows[1:])]
    if result.confusion and any(map(any, result.confusion)):
        labels = study.settings.labels or ()
        counts = [(label, *row) for label, row in zip(labels, result.confusion, strict=True)]
        lines += ["Ratings, predicted (rows) against reported (columns):", table([("", *labels), *counts])]
    return "\n".join(lines if len(lines) > 2 else [*lines, "No question was answered."])


def _score(score: "Score") -> str:
    low, high = score.interval
    interval = f"95% interval of wins {low:.0%} to {high:.0%}"
    return f"won {score.wins}, tied {score.ties}, lost {score.losses}; {interval}"
