"""How each operator is evaluated on a world."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from theorems.evidence import laws
from theorems.evidence.axes import Scope, last, padded, picked, spread, widened
from theorems.evidence.calls import call, rank_of
from theorems.evidence.numbers import TRUE, UNKNOWN, Array, compared, to_machine
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.terms import Formula, Number, Symbol, Term
from theorems.support.errors import NotEvaluable

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Evaluator

Evaluation: TypeAlias = "Callable[[Evaluator, Any, Scope], Array]"


def _operands(on: Evaluator, node: Term, scope: Scope) -> list[Array]:
    """Machine integers would overflow silently, so they become floats."""
    values = (
        on.term(arg, scope) if isinstance(arg, Term) else _indicator(on, arg, scope)
        for arg in node.args
    )
    return [value.astype(float) if value.dtype.kind == "i" else value for value in values]


def _indicator(on: Evaluator, formula: Formula, scope: Scope) -> Array:
    truth = on.truth(formula, scope)
    return on.values.numbers(np.where(truth == UNKNOWN, np.nan, truth), "a condition")


def _of_values(function: Callable[..., Array]) -> Evaluation:
    return lambda on, node, scope: function(*_operands(on, node, scope))


def _stretched(on: Evaluator, node: Term, scope: Scope) -> list[Array]:
    pairs = zip(_operands(on, node, scope), node.args, strict=True)
    return [widened(value, len(node.shape) - len(arg.shape)) for value, arg in pairs]


def _divided(on: Evaluator, top: Array, bottom: Array) -> Array:
    divisor = np.where(bottom == 0, np.nan, bottom)
    return top * Fraction(1) / divisor if on.in_fractions else top / divisor


def _in_floats(function: Callable[..., Array]) -> Evaluation:
    return lambda on, node, scope: on.values.numbers(
        function(*(value.astype(float) for value in _operands(on, node, scope))), node.op.name
    )


def _power(on: Evaluator, node: Term, scope: Scope) -> Array:
    exponent = node.args[1]
    if not (isinstance(exponent, Number) and exponent.value.denominator == 1):
        return _in_floats(np.power)(on, node, scope)
    power = _operands(on, node, scope)[0] ** abs(int(exponent.value))
    return power if exponent.value >= 0 else _divided(on, np.ones(1, dtype=int), power)


def _cases(value: Array, *rest: Array) -> Array:
    if not rest:
        return value
    return np.where(rest[0] == 1, value, np.where(rest[0] == 0, _cases(*rest[1:]), np.nan))


def _entry(on: Evaluator, node: Term, scope: Scope) -> Array:
    array, *positions = (on.term(arg, scope) for arg in node.args)
    for done, position in enumerate(positions):
        array = picked(array, to_machine(position).astype(int), len(node.args[0].shape) - done)
    return array


def _matmul(on: Evaluator, node: Term, scope: Scope) -> Array:
    left, right = _operands(on, node, scope)
    is_row, is_column = (len(arg.shape) == 1 for arg in node.args)
    product = (left[..., None, :] if is_row else left) @ widened(right, is_column)
    return np.squeeze(product, axis=(-2,) * is_row + (-1,) * is_column)


def _norm2(on: Evaluator, node: Term, scope: Scope) -> Array:
    return np.sum(_operands(on, node, scope)[0] ** 2, axis=last(len(node.args[0].shape)))


def _identity(on: Evaluator, node: Term, scope: Scope) -> Array:
    return on.values.numbers(np.eye(on.values.size(node.args[0]))[None], "I")


def _subsample(on: Evaluator, node: Term, scope: Scope) -> Array:
    """The chosen points first, and NaN in place of the others."""
    sample, chooser = (on.term(arg, scope).astype(float) for arg in node.args)
    is_mask = node.op is ops.PART
    chosen = chooser == 1 if is_mask else np.arange(sample.shape[-1]) < chooser[..., None]
    sample, chosen = np.broadcast_arrays(sample, chosen)
    order = np.argsort(~chosen, axis=-1, kind="stable")
    return np.take_along_axis(np.where(chosen, sample, np.nan), order, axis=-1)


def _tuple(on: Evaluator, node: Term, scope: Scope) -> Array:
    raise NotEvaluable(f"'{node}' has no value of its own.")


def _each(on: Evaluator, node: Any, scope: Scope) -> Array:
    """A binder's body, with a first axis for its variable."""
    variable, body = node.args
    inner = scope.binding({variable: (choices := on.values.choices(variable))})
    value = EVALUATIONS[body.op](on, body, inner)
    return spread(value, len(choices), inner.depth + 1 + len(getattr(body, "shape", ())))


def _reduced(function: Callable[..., Array]) -> Evaluation:
    return lambda on, node, scope: function(_each(on, node, scope), axis=0)


def _expectation(on: Evaluator, node: Term, scope: Scope) -> Array:
    return on.mean(_operands(on, node, scope)[0], len(node.shape))


def _covariance(on: Evaluator, node: Term, scope: Scope) -> Array:
    centred = [side - on.mean(side) for side in _operands(on, node, scope)]
    return on.mean(centred[0] * centred[-1])


def _relation(on: Evaluator, node: Formula, scope: Scope) -> Array:
    truth, rank = on.relation(node, [on.term(arg, scope) for arg in node.args])
    return truth.min(axis=last(rank))


def _of_truths(function: Callable[..., Array]) -> Evaluation:
    return lambda on, node, scope: function(*(on.truth(arg, scope) for arg in node.args))


def _implies(condition: Array, consequence: Array) -> Array:
    return np.maximum(TRUE - condition, consequence)


def _membership(on: Evaluator, node: Formula, scope: Scope) -> Array:
    member, collection = node.args
    value = np.expand_dims(on.term(member, scope), -1 - len(member.shape))
    equal = compared("eq", value, on.values.members(collection), on.tolerance)
    return equal.min(axis=last(len(member.shape))).max(axis=-1)


def _about_laws(test: Callable[[list[list[Array]], Array], bool]) -> Evaluation:
    """`test` takes each argument's members, with the outcomes first, and the outcomes' weights."""

    def evaluate(on: Evaluator, node: Formula, scope: Scope) -> Array:
        if on.is_sample and node.op is not ops.FIXED:
            raise NotEvaluable("A sample does not settle a statement about distributions.")
        groups = [[_with_outcomes(on, m, scope) for m in arg.members] for arg in node.args]
        batch = np.broadcast_shapes(*(v.shape[: scope.depth] for group in groups for v in group))
        full = [[np.broadcast_to(v, batch + v.shape[scope.depth :]) for v in g] for g in groups]
        weights, result = on.weights.astype(float), np.empty((*batch, 1))
        for at in np.ndindex(batch):
            result[at] = test([[value[at] for value in group] for group in full], weights)
        return result

    return evaluate


def _with_outcomes(on: Evaluator, term: Term, scope: Scope) -> Array:
    """The value with exactly one axis for each bound variable before the outcomes."""
    if isinstance(term, Symbol) and term.role == "function":
        table = on.values.whole_table(term)
        return padded(table, scope.depth + table.ndim)
    return padded(on.term(term, scope), scope.depth + 1 + rank_of(term))


EVALUATIONS: dict[Operator, Evaluation] = {
    ops.NUMBER: lambda on, node, _: np.array([node.value], object if on.in_fractions else float),
    ops.SYMBOL: lambda on, node, scope: (
        scope.bound[node] if node in scope.bound else on.symbol(node)
    ),
    ops.PI: lambda *_: np.array([np.pi]),
    ops.ADD: _of_values(operator.add),
    ops.SUB: _of_values(operator.sub),
    ops.NEG: _of_values(operator.neg),
    ops.MUL: lambda *given: operator.mul(*_stretched(*given)),
    ops.DIV: lambda on, node, scope: _divided(on, *_stretched(on, node, scope)),
    ops.POW: _power,
    ops.ABS: _of_values(np.abs),
    ops.MAX: _of_values(np.maximum),
    ops.MIN: _of_values(np.minimum),
    ops.EXP: _in_floats(np.exp),
    ops.LOG: _in_floats(np.log),
    ops.SQRT: _in_floats(np.sqrt),
    ops.INDICATOR: _of_values(lambda truth: truth),
    ops.CASES: _of_values(_cases),
    ops.CALL: call,
    ops.ENTRY: _entry,
    ops.MATMUL: _matmul,
    ops.TRANSPOSE: _of_values(lambda matrix: np.swapaxes(matrix, -1, -2)),
    ops.TRACE: _of_values(lambda matrix: np.trace(matrix, axis1=-2, axis2=-1)),
    ops.NORM2: _norm2,
    ops.IDENTITY: _identity,
    ops.PART: _subsample,
    ops.FIRST: _subsample,
    ops.TOGETHER: _tuple,
    ops.ARRAY: lambda on, node, scope: np.moveaxis(_each(on, node, scope), 0, -len(node.shape)),
    ops.SUM: _reduced(np.sum),
    ops.PRODUCT: _reduced(np.prod),
    ops.SUP: _reduced(np.max),
    ops.INF: _reduced(np.min),
    ops.E: _expectation,
    ops.VAR: _covariance,
    ops.COV: _covariance,
    ops.PROB: _expectation,
    **dict.fromkeys(ops.DENIED, _relation),
    ops.AND: _of_truths(lambda *parts: reduce(np.minimum, parts)),
    ops.OR: _of_truths(lambda *parts: reduce(np.maximum, parts)),
    ops.NOT: _of_truths(lambda truth: TRUE - truth),
    ops.IMPLIES: _of_truths(_implies),
    ops.IFF: _of_truths(lambda a, b: np.minimum(_implies(a, b), _implies(b, a))),
    ops.FORALL: _reduced(np.min),
    ops.EXISTS: _reduced(np.max),
    ops.IN: _membership,
    ops.FIXED: _about_laws(laws.are_fixed),
    ops.INDEPENDENT: _about_laws(laws.are_independent),
    ops.SAMELAW: _about_laws(laws.have_one_law),
}
