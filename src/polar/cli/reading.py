"""Actions and answers, as they are typed on the command line."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from polar.errors import AnswerError

if TYPE_CHECKING:
    from polar import Action, Answer, Space, Study

Values = Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE...", show_default=False)]
Better = Annotated[bool, typer.Option("--better", help="The trial was better than the other.")]
Worse = Annotated[bool, typer.Option("--worse", help="It was worse.")]
Same = Annotated[bool, typer.Option("--same", help="The two felt the same.")]
Much = Annotated[bool, typer.Option("--much", help="With --better or --worse: by a lot.")]
Label = Annotated[str | None, typer.Option("--rating", metavar="LABEL", help="Rate the trial.")]
More = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Suggest more of a parameter.")]
Less = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Suggest less of a parameter.")]
Suggest = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Suggest a value.")]
Failed = Annotated[bool, typer.Option("--failed", help="The robot fell, or the action could not be made.")]
Order = Annotated[str | None, typer.Option("--ranking", metavar="N,N,...", help="Trials from best to worst.")]
Against = Annotated[int | None, typer.Option(metavar="N", help="The trial to compare with.")]
Raw = Annotated[
    str | None,
    typer.Option("--answers", metavar="JSON", help="Answers as JSON, or - to read standard input."),
]


def action(space: "Space", typed: Iterable[str] | None, base: "Action | None" = None) -> "Action":
    """`NAME=VALUE` words as an unchecked action. Parameters that they leave out are as in `base`."""
    from polar.space import Choice

    values: Action = {}
    for word in typed or ():
        name, equals, text = (part.strip() for part in word.partition("="))
        if not equals:
            raise AnswerError(f"expected NAME=VALUE, such as {space.names[0]}=... (got {word!r})")
        if name in values:
            raise AnswerError(f"{name} is given twice")
        parameter = space[name]
        options = parameter.values if isinstance(parameter, Choice) else ()
        spelt = {str(option).lower(): option for option in options} | {str(one): one for one in options}
        try:
            values[name] = spelt[text] if text in spelt else float(text)
        except ValueError:
            values[name] = text  # for the space to refuse in its own words
    return (base or {}) | values


def comparison(outcome: int, tried: "Action", rival: "Action") -> "Answer":
    """From -2, `tried` was much worse, to 2, much better."""
    from polar import Preference, Tie

    if outcome == 0:
        return Tie(tried, rival)
    return Preference(*((tried, rival) if outcome > 0 else (rival, tried)), strong=abs(outcome) > 1)


@dataclass(frozen=True)
class Said:
    """The options that `tell` and `amend` share."""

    better: bool
    worse: bool
    same: bool
    much: bool
    rating: str | None
    more: list[str] | None
    less: list[str] | None
    suggest: list[str] | None
    failed: bool
    ranking: str | None
    against: int | None
    raw: str | None

    @property
    def compares(self) -> bool:
        return self.better or self.worse or self.same

    @property
    def needs_trial(self) -> bool:
        return (
            self.compares or self.rating is not None or any((self.more, self.less, self.suggest, self.failed))
        )

    def answers(self, study: "Study", trial: int | None, rival: "Action | None") -> list["Answer"]:
        """`rival` is the action to compare with, unless --against names another."""
        from polar import Ranking

        if self.better + self.worse + self.same > 1:
            raise AnswerError("give only one of --better, --worse and --same")
        if (self.much and not (self.better or self.worse)) or (
            self.against is not None and not self.compares
        ):
            raise AnswerError("--much and --against belong to a comparison: add --better or --worse")
        answers = [] if self.raw is None else _from_json(sys.stdin.read() if self.raw == "-" else self.raw)
        if self.ranking is not None:
            numbers = [
                int(word) if word.isdecimal() else word for word in self.ranking.replace(",", " ").split()
            ]
            answers.append(Ranking([study.trial(number).action for number in numbers]))  # type: ignore[arg-type]
        if self.needs_trial:
            if trial is None:
                raise AnswerError("say which trial this is about with --trial")
            rival = rival if self.against is None else study.trial(self.against).action
            answers += self._about(study.space, study.trial(trial).action, rival)
        return answers

    def _about(self, space: "Space", tried: "Action", rival: "Action | None") -> Iterable["Answer"]:
        from polar import Failure, Rating, Suggestion

        if self.compares:
            if rival is None:
                raise AnswerError("no trial is remembered to compare with; name one with --against")
            yield comparison((self.better - self.worse) * (1 + self.much), tried, rival)
        if self.rating is not None:
            yield Rating(tried, self.rating)
        if self.more or self.less or self.suggest:
            better = action(space, self.suggest, tried)
            for direction, names in (("more", self.more), ("less", self.less)):
                for name in names or ():
                    better = space.nudge(better, name, direction)
            yield Suggestion(better, tried)
        if self.failed:
            yield Failure(tried)


def _from_json(text: str) -> list["Answer"]:
    from polar import Answer

    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise AnswerError(f"--answers is not valid JSON: {error}") from None
    listed = given if isinstance(given, list) else [given]
    if not all(isinstance(one, dict) for one in listed):
        raise AnswerError(
            '--answers should be a list of objects such as {"kind": "failure", "action": {...}}'
        )
    return [Answer.from_dict(one) for one in listed]
