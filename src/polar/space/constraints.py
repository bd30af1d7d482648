"""Hard constraints: Python's own parser reads them, and they are computed over arrays, never executed."""

import ast
import keyword
import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any
from unicodedata import normalize

import numpy as np

from polar import limits
from polar.arrays import Floats, Mask
from polar.errors import SettingsError, unknown
from polar.space.kinds import Choice
from polar.space.parameters import Parameter

Formula = Callable[[Floats], Any]


# A condition is 1 where it holds, 0 where it does not, and in between where its arithmetic is undefined.
# With `and` as the minimum and `or` as the maximum, no `not` can then turn undefined into permitted.
_UNDEFINED = 0.5


def _equal(left: Any, right: Any) -> Any:
    return np.isclose(left, right, rtol=1e-12, atol=0)


_OPERATORS: Mapping[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power,
    ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: _equal, ast.NotEq: lambda left, right: ~_equal(left, right),
    ast.And: np.minimum, ast.Or: np.maximum,
}  # fmt: skip
_FUNCTIONS: Mapping[str, np.ufunc] = {
    "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "log10": np.log10, "sin": np.sin,
    "cos": np.cos, "tan": np.tan, "radians": np.radians, "min": np.minimum, "max": np.maximum,
}  # fmt: skip


class Constraint:
    """A condition such as `step_length / step_duration <= 0.2`."""

    def __init__(self, text: str, parameters: Sequence[Parameter]) -> None:
        self._parameters = {parameter.name: (i, parameter) for i, parameter in enumerate(parameters)}
        try:
            if not isinstance(text, str) or len(text) > limits.CONSTRAINT_CHARACTERS:
                raise ValueError(f"should be text of at most {limits.CONSTRAINT_CHARACTERS} characters")
            self._formula = self._condition(ast.parse(text.strip(), mode="eval").body)
        except (SyntaxError, ValueError, OverflowError, RecursionError) as error:
            cause = self._unusable_name(str(text)) or error.args[0]
            raise SettingsError(f"constraint {text!r:.100}: {cause}") from None

    def holds(self, points: Floats) -> Mask:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._formula(points) == 1, len(points))

    def _unusable_name(self, text: str) -> str | None:
        for name in self._parameters:
            usable = all(part.isidentifier() and not keyword.iskeyword(part) for part in name.split("."))
            if not usable and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
                return f"rename {name!r}: a name here has letters, digits, _ and ., and is no Python keyword"
        return None

    def _condition(self, node: ast.expr) -> Formula:
        match node:
            case ast.BoolOp(operator, parts):
                return _folded(_OPERATORS[type(operator)], [self._condition(part) for part in parts])
            case ast.UnaryOp(ast.Not(), operand):
                return _applied(lambda truth: 1 - truth, self._condition(operand))
            case ast.Compare(left, operators, rest) if all(type(one) in _OPERATORS for one in operators):
                pairs = zip(operators, pairwise([left, *rest]), strict=True)
                return _folded(np.minimum, [self._comparison(one, *sides) for one, sides in pairs])
        raise ValueError(f"{ast.unparse(node)!r} should be a comparison with <, <=, >, >=, == or !=")

    def _comparison(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Formula:
        if isinstance(operator, ast.Eq | ast.NotEq) and (options := self._options(left, right)):
            wanted = isinstance(operator, ast.Eq)
            return _applied(lambda one, other: np.equal(one, other) == wanted, *options)
        compare = _OPERATORS[type(operator)]
        return _applied(
            lambda one, other: np.where(np.isfinite(one - other), compare(one, other), _UNDEFINED),
            self._term(left),
            self._term(right),
        )

    def _options(self, left: ast.expr, right: ast.expr) -> tuple[Formula, Formula] | None:
        """The two sides, if they are a Choice and either one of its options or another Choice."""
        for one, other in ((left, right), (right, left)):
            if not (choice := self._choice(one)):
                continue
            if isinstance(other, ast.Constant):
                if other.value not in choice.values:
                    raise ValueError(unknown("option", other.value, choice.values))
                return self._column(one, object), _constant(np.array(other.value, object))
            if self._choice(other):
                return self._column(one, object), self._column(other, object)
        return None

    def _term(self, node: ast.expr) -> Formula:
        match node:
            case ast.Constant(int() | float() as value):
                return _constant(float(value))
            case ast.Constant(str() as value):
                raise ValueError(f"{value!r} is text, which only a Choice can be compared with")
            case ast.Name() | ast.Attribute():
                if (choice := self._choice(node)) and str in map(type, choice.values):
                    raise ValueError(
                        f"{choice.name} can only be compared with == or != to one of its options, in quotes"
                    )
                return self._column(node, float)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _applied(_OPERATORS[type(operator)], self._term(left), self._term(right))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return _applied(_OPERATORS[type(sign)], self._term(operand))
            case ast.Call(ast.Name(name), arguments, []):
                if name not in _FUNCTIONS:
                    raise ValueError(unknown("function", name, _FUNCTIONS))
                function, terms = _FUNCTIONS[name], [self._term(argument) for argument in arguments]
                if not terms or (function.nin == 1) != (len(terms) == 1):
                    raise ValueError(f"{name} has the wrong number of arguments")
                return _applied(function, *terms) if function.nin == 1 else _folded(function, terms)
        raise ValueError(f"{ast.unparse(node)!r} is not allowed; use numbers, parameters and + - * / ** %")

    def _parameter(self, node: ast.expr) -> tuple[int, Parameter]:
        name = ast.unparse(node)
        # The parser normalises names, so that the micro sign arrives as a Greek mu.
        found = [one for known, one in self._parameters.items() if normalize("NFKC", known) == name]
        if len(found) != 1:
            raise ValueError(unknown("parameter", name, self._parameters))
        return found[0]

    def _choice(self, node: ast.expr) -> Choice | None:
        parameter = self._parameter(node)[1] if isinstance(node, ast.Name | ast.Attribute) else None
        return parameter if isinstance(parameter, Choice) else None

    def _column(self, node: ast.expr, dtype: type) -> Formula:
        index, parameter = self._parameter(node)
        if not isinstance(parameter, Choice):
            return lambda points: points[:, index]
        options: Any = np.array(parameter.values, dtype)
        return lambda points: options[points[:, index].astype(int)]


def _constant(value: Any) -> Formula:
    return lambda _: value


def _applied(function: Callable[..., Any], *terms: Formula) -> Formula:
    return lambda points: function(*(term(points) for term in terms))


def _folded(function: Callable[..., Any], terms: list[Formula]) -> Formula:
    return lambda points: reduce(function, (term(points) for term in terms))
