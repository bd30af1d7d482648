"""The answers that a person can give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY
from typing import Any, ClassVar, Self

from pydantic import StrictBool
from pydantic.dataclasses import dataclass

from polar.checked import STRICT_KEYS, Checked
from polar.errors import AnswerError, unknown
from polar.space import Action, Space

Values = dict[str, Any]  # an action that no space has checked yet


class Answer(Checked):
    """One thing that was said about one or more actions."""

    error = AnswerError
    kind: ClassVar[str]

    @property
    def mentioned(self) -> list[Action]:
        """Every action that the answer names, the better one first."""
        return [part for part in vars(self).values() if isinstance(part, dict)]

    @property
    def tried_actions(self) -> list[Action]:
        """The actions that had to be tried for the answer to be given."""
        return self.mentioned

    def with_actions(self, change: Callable[[Action], Action]) -> Self:
        return type(self)(**{key: change(v) if isinstance(v, dict) else v for key, v in vars(self).items()})

    def checked(self, space: Space, labels: Sequence[str] | None, known: Sequence[Action] = ()) -> Self:
        """A clean copy; see `Space.check`."""
        try:
            clean = self.with_actions(lambda action: space.check(action, known))
        except AnswerError as error:
            raise AnswerError(f"{self.kind}: {error}") from None
        mentioned = clean.mentioned
        if len({tuple(action.values()) for action in mentioned}) < len(mentioned):
            raise AnswerError(f"{self.kind}: an action cannot be compared with itself")
        return clean

    def as_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, **vars(self)}

    @staticmethod
    def from_dict(given: Mapping[str, Any]) -> "Answer":
        rest, kinds = dict(given), {kind.kind: kind for kind in Answer.__subclasses__()}
        kind = str(rest.pop("kind", None))
        if kind not in kinds:
            raise AnswerError(unknown("kind of answer", kind, kinds))
        return kinds[kind](**rest)

    def __hash__(self) -> int:
        return hash((self.kind, *(frozenset(action.items()) for action in self.mentioned)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self.as_dict() == other.as_dict()


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Preference(Answer):
    """`winner` felt better than `loser`; much better if `strong`."""

    kind = "preference"
    winner: Values
    loser: Values
    _: KW_ONLY
    strong: StrictBool = False


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Tie(Answer):
    """The two felt the same."""

    kind = "tie"
    first: Values
    second: Values


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Suggestion(Answer):
    """The person expects `better`, which need not have run, to beat `tried`."""

    kind = "suggestion"
    better: Values
    tried: Values

    @property
    def tried_actions(self) -> list[Action]:
        return [self.tried]


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Rating(Answer):
    """The action deserves one of the study's labels."""

    kind = "rating"
    action: Values
    label: str

    def checked(self, space: Space, labels: Sequence[str] | None, known: Sequence[Action] = ()) -> Self:
        if not labels:
            raise AnswerError("rating: this study has no labels")
        if self.label not in labels:
            raise AnswerError(f"rating: {unknown('label', self.label, labels)}")
        return super().checked(space, labels, known)


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Ranking(Answer):
    """Actions from best to worst."""

    kind = "ranking"
    actions: Sequence[Values]

    def __post_init__(self) -> None:
        if len(self.actions) < 2:
            raise ValueError("needs two or more actions")
        vars(self)["actions"] = tuple(self.actions)

    @property
    def mentioned(self) -> list[Action]:
        return list(self.actions)

    def with_actions(self, change: Callable[[Action], Action]) -> Self:
        return type(self)(tuple(map(change, self.actions)))


@dataclass(frozen=True, eq=False, config=STRICT_KEYS)
class Failure(Answer):
    """The robot fell, or the action could not be made."""

    kind = "failure"
    action: Values


def describe(answer: Answer, name_of: Callable[[Action], str]) -> str:
    """The answer in plain words."""
    first, *rest = map(name_of, answer.mentioned)
    match answer:
        case Rating(label=label):
            return f"{first} was rated {label}"
        case Failure():
            return f"{first} failed"
        case Tie():
            return f"{first} felt the same as {rest[0]}"
        case Suggestion(better, tried):
            changes = [
                f"{name} = {value}" if isinstance(value, str | bool) or isinstance(tried[name], str)
                else f"{'more' if value > tried[name] else 'less'} {name} ({value:.10g})"
                for name, value in better.items()
                if value != tried[name]
            ]  # fmt: skip
            return f"{rest[0]} would be better with {', '.join(changes)}"
        case Preference(strong=True):
            return f"{first} was much better than {rest[0]}"
    return f"{first} was better than {', then '.join(rest)}"
