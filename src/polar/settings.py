"""What a researcher decides before a study: its settings, and the model's."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, TypedDict, get_args

from pydantic import BeforeValidator, Field, InstanceOf
from pydantic.dataclasses import dataclass

from polar import limits
from polar.checked import STRICT_KEYS, Checked, Number, Positive, Whole, plain
from polar.errors import AnswerError, SettingsError, unknown
from polar.space import Space
from polar.space.kinds import parameter_from_dict

__all__ = ["Model", "Settings"]

Strategy = Literal["optimize", "map", "cospar", "linecospar", "roial", "random"]
Feedback = Literal["preference", "suggestion", "rating"]
_STRATEGY_DECIDES = "(default)"


@dataclass(frozen=True, kw_only=True, config=STRICT_KEYS)
class Model(Checked):
    """A number that is given stays fixed, and the rest are learnt.

    `lengthscales` are in the parameters' order and own units: decades on a log scale, and for a Choice
    the units in which any two options are 1 apart. `thresholds` lists the finite ones.
    """

    inference: Literal["ep", "laplace"] | None = None
    link: Literal["logistic", "probit"] = "logistic"
    prior: Literal["hill", "flat"] | None = None
    lengthscales: Annotated[Sequence[Positive] | None, BeforeValidator(plain)] = None
    signal_variance: Positive | None = None
    jitter: Annotated[Number, Field(ge=0)] | None = None
    preference_noise: Positive | None = None
    suggestion_noise: Positive | None = None
    label_noise: Positive | None = None
    thresholds: Annotated[Sequence[Number] | None, BeforeValidator(plain)] = None
    lapse: Annotated[Number, Field(ge=0, lt=0.5)] | None = None

    def __post_init__(self) -> None:
        _freeze(self, "lengthscales", "thresholds")
        if self.inference == "laplace" and self.lapse:
            raise ValueError("a lapse rate needs inference 'ep'")
        if any(low >= high for low, high in pairwise(self.thresholds or ())):
            raise ValueError(f"thresholds should rise (got {self.thresholds})")


class Options(TypedDict, total=False):
    """The keywords of `Study`; see `Settings`."""

    labels: Sequence[str] | None
    strategy: str
    feedback: Sequence[str] | None
    new: int
    remembered: int
    avoid: str | None
    caution: float | None
    start: Mapping[str, Any] | None
    margin: float
    line: str
    subset: int | None
    model: Model | Mapping[str, Any] | None
    seed: int | None


def _model(given: Any) -> Any:
    return Model(**given or {}) if given is None or isinstance(given, Mapping) else given


def _off_is_none(given: Any) -> Any:
    return None if given is False else given  # TOML cannot say None


@dataclass(frozen=True, config=STRICT_KEYS)
class Settings(Checked):
    """Everything that defines a study. Defaults that depend on other settings are filled in."""

    space: InstanceOf[Space]
    labels: Annotated[Sequence[str] | None, Field(min_length=2, max_length=limits.LABELS)] = None
    strategy: Strategy = "optimize"
    feedback: Sequence[Feedback] = ()
    new: Annotated[Whole, Field(ge=1, le=limits.NEW)] = 1
    remembered: Annotated[Whole, Field(ge=0, le=limits.REMEMBERED)] = 1
    avoid: Annotated[str | None, BeforeValidator(_off_is_none)] = _STRATEGY_DECIDES
    caution: Number | None = None
    start: dict[str, Any] | None = None
    margin: Annotated[Number, Field(gt=0, lt=1)] = 0.1
    line: Literal["any", "axis"] = "any"
    subset: Annotated[
        Annotated[Whole, Field(ge=1, le=limits.ROIAL_CANDIDATES)] | None, BeforeValidator(_off_is_none)
    ] = 500
    model: Annotated[InstanceOf[Model], BeforeValidator(_model)] = field(default_factory=Model)
    seed: Annotated[Whole, Field(ge=0)] = field(default_factory=lambda: secrets.randbelow(2**31))

    @staticmethod
    def of(space: Space, options: Mapping[str, Any]) -> "Settings":
        """Settings from keywords, where None leaves `feedback` and `seed` to their defaults."""
        given = {k: v for k, v in options.items() if v is not None or k not in ("feedback", "seed")}
        return Settings(space, **given)

    def __post_init__(self) -> None:
        _freeze(self, "labels", "feedback")
        labels, model = self.labels or (), self.model
        if len(set(labels)) < len(labels) or not all(label.strip() for label in labels):
            raise ValueError(f"labels should all be different, and none blank (got {list(labels)})")
        if "rating" in self.feedback and not labels:
            raise ValueError("feedback includes ratings, so labels are needed")
        if model.lengthscales is not None and len(model.lengthscales) != len(self.space):
            raise ValueError(f"lengthscales should have one number for each of {len(self.space)} parameters")
        if labels and model.thresholds is not None and len(model.thresholds) != len(labels) - 1:
            raise ValueError(f"thresholds should have {len(labels) - 1} numbers, one fewer than the labels")
        feedback = self.feedback or tuple(kind for kind in get_args(Feedback) if labels or kind != "rating")
        vars(self).update(feedback=feedback, avoid=self._avoided(labels), start=self._start())
        self._check_grid()

    def _avoided(self, labels: Sequence[str]) -> str | None:
        if self.avoid == _STRATEGY_DECIDES:
            avoids = self.strategy in ("optimize", "map", "roial") or self.caution is not None
            return labels[0] if labels and avoids else None
        if self.avoid is not None and self.avoid not in labels[:-1]:
            if not labels or self.avoid == labels[-1]:
                raise ValueError(f"avoid = {self.avoid!r} needs labels with a better one than that")
            raise ValueError(f"avoid: {unknown('label', self.avoid, labels)}")
        return self.avoid

    def _start(self) -> dict[str, Any] | None:
        if self.start is None:
            return None
        try:
            start = self.space.runnable(self.start)
        except AnswerError as error:
            raise ValueError(f"start: {error}") from None
        if broken := self.space.broken(start):
            raise ValueError(f"start breaks the constraint {broken[0]!r}")
        return start

    def _check_grid(self) -> None:
        size = self.space.size
        has = "a continuous parameter" if size == float("inf") else f"{size:,.0f} actions"
        widest = max(parameter.size for parameter in self.space)
        if self.strategy == "cospar" and (size > limits.COSPAR_ACTIONS or widest > limits.COSPAR_VALUES):
            raise ValueError(
                f"strategy 'cospar' takes a grid of at most {limits.COSPAR_ACTIONS:,} actions and "
                f"{limits.COSPAR_VALUES:,} values a parameter, and this space has {has}; "
                "use 'linecospar' or 'optimize'"
            )
        if self.strategy == "roial" and self.subset is None and size > limits.ROIAL_CANDIDATES:
            raise ValueError(
                f"strategy 'roial' lists at most {limits.ROIAL_CANDIDATES:,} actions, and this space has "
                f"{has}; give a subset"
            )

    @cached_property
    def resolved_model(self) -> Model:
        """The model with its inference and prior filled in: the paper's for the paper's strategies."""
        model, ours = self.model, self.strategy in ("optimize", "map")
        return replace(
            model,
            inference=model.inference or ("ep" if ours or model.lapse else "laplace"),
            prior=model.prior or ("hill" if ours else "flat"),
        )

    def options(self) -> dict[str, Any]:
        """The keywords that give these settings."""
        return {one.name: getattr(self, one.name) for one in fields(self) if one.name != "space"}

    def as_dict(self) -> dict[str, Any]:
        """Plain data, laid out as a settings file is."""
        return self.options() | {
            "model": {key: value for key, value in asdict(self.model).items() if value is not None},
            "constraints": list(self.space.constraints),
            "parameter": [parameter.as_dict() for parameter in self.space],
        }

    @staticmethod
    def from_dict(given: Mapping[str, Any]) -> "Settings":
        known = ["parameter", "constraints", *Options.__annotations__]
        for key in given:
            if key not in known:
                raise SettingsError(f"settings: {unknown('key', key, known)}")
        options = dict(given)
        parameters = options.pop("parameter", None)
        if not isinstance(parameters, list | tuple) or not parameters:
            raise SettingsError("settings: describe each parameter in a [[parameter]] table")
        space = Space(map(parameter_from_dict, parameters), options.pop("constraints", ()))
        return Settings.of(space, options)


def _freeze(settings: object, *names: str) -> None:
    for name in names:
        if getattr(settings, name) is not None:
            vars(settings)[name] = tuple(getattr(settings, name))
