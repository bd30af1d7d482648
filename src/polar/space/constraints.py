"""Hard constraints: Python's own parser reads them, and they are computed over arrays, never executed."""

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from polar import limits
from polar.arrays import Floats, Mask
from polar.errors import SettingsError, unknown
from polar.space.kinds import Choice
from polar.space.parameters import Parameter

Formula = Callable[[Floats], Any]


def _equal(left: Any, right: Any) -> Any:
    if any(np.asarray(side).dtype.kind in "OU" for side in (left, right)):
        return np.asarray(left, object) == right
    return np.isclose(left, right, rtol=1e-12, atol=0)


_OPERATORS: Mapping[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power,
    ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: _equal, ast.NotEq: lambda left, right: ~_equal(left, right),
    ast.And: np.logical_and, ast.Or: np.logical_or, ast.Not: np.logical_not,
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
            self.holds(np.array([[parameter.grid(2)[0] for parameter in parameters]]))
        except (SyntaxError, ValueError, OverflowError, RecursionError) as error:
            raise SettingsError(f"constraint {text!r:.100}: {error.args[0]}") from None
        except TypeError:
            raise SettingsError(f"constraint {text!r}: options can only be compared with == or !=") from None

    def holds(self, points: Floats) -> Mask:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._formula(points), len(points))

    def _condition(self, node: ast.expr) -> Formula:
        match node:
            case ast.BoolOp(operator, parts):
                return _folded(_OPERATORS[type(operator)], [self._condition(part) for part in parts])
            case ast.UnaryOp(ast.Not(), operand):
                return _applied(np.logical_not, self._condition(operand))
            case ast.Compare(left, operators, rest) if all(type(one) in _OPERATORS for one in operators):
                pairs = zip(operators, pairwise([left, *rest]), strict=True)
                return _folded(np.logical_and, [self._comparison(one, *sides) for one, sides in pairs])
        raise ValueError(f"{ast.unparse(node)!r} should be a comparison with <, <=, >, >=, == or !=")

    def _comparison(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Formula:
        for name, option in ((left, right), (right, left)):
            _, parameter = self._parameters.get(getattr(name, "id", ""), (0, None))
            if isinstance(parameter, Choice) and isinstance(option, ast.Constant):  # noqa: SIM102
                if option.value not in parameter.values:
                    raise ValueError(unknown("option", option.value, parameter.values))
        return _applied(_OPERATORS[type(operator)], self._term(left), self._term(right))

    def _term(self, node: ast.expr) -> Formula:
        match node:
            case ast.Constant(str() | int() | float() as value):
                constant = value if isinstance(value, str) else float(value)
                return lambda _: constant
            case ast.Name(name):
                return self._column(name)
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

    def _column(self, name: str) -> Formula:
        if name not in self._parameters:
            raise ValueError(unknown("parameter", name, self._parameters))
        index, parameter = self._parameters[name]
        if not isinstance(parameter, Choice):
            return lambda points: points[:, index]
        options = np.array(parameter.values, object if str in map(type, parameter.values) else float)
        return lambda points: options[points[:, index].astype(int)]


def _applied(function: Callable[..., Any], *terms: Formula) -> Formula:
    return lambda points: function(*(term(points) for term in terms))


def _folded(function: Callable[..., Any], terms: list[Formula]) -> Formula:
    return lambda points: reduce(function, (term(points) for term in terms))
