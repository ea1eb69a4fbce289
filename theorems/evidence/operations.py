"""How each operator is evaluated on a world, in any kind of number."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from theorems.evidence import laws, matrices
from theorems.evidence.axes import (
    Scope,
    common_shape,
    first_moved,
    last,
    moved_first,
    padded,
    picked,
    spread,
    stretched,
    widened,
)
from theorems.evidence.calls import rank_of
from theorems.evidence.given import read
from theorems.evidence.numbers import Array, Numbers, Value
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.terms import Formula, Number, Symbol, Term
from theorems.language.words import And, E, Eq
from theorems.support.errors import NotEvaluable

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Look

#: A term gives a Value, and a formula its truth.
Evaluation: TypeAlias = "Callable[[Look, Any, Scope], Any]"


def _operands(on: Look, node: Term, scope: Scope, count: int | None = None) -> list[Value]:
    return [
        on.numbers.indicator(on.truth(arg, scope)) if type(arg) is Formula else on.term(arg, scope)
        for arg in node.args[:count]
    ]


def _of_values(function: Callable[..., Value]) -> Evaluation:
    """`function` takes the kind of number, and then the arguments' values."""
    return lambda on, node, scope: function(on.numbers, *_operands(on, node, scope))


def _arithmetic(name: str) -> Evaluation:
    """An operation on two terms, entry by entry. A number is stretched to the other's shape."""

    def evaluate(on: Look, node: Term, scope: Scope) -> Value:
        first, second = node.args
        left, right = on.term(first, scope), on.term(second, scope)
        if node.shape and not first.shape:
            left = left.map(widened, len(node.shape))
        if node.shape and not second.shape:
            right = right.map(widened, len(node.shape))
        return getattr(on.numbers, name)(left, right)

    return evaluate


def _power(on: Look, node: Term, scope: Scope) -> Value:
    (base, exponent), by = node.args, on.numbers
    if not (isinstance(exponent, Number) and exponent.value.denominator == 1):
        return by.power(*_operands(on, node, scope))
    power = by.whole_power(on.term(base, scope), abs(int(exponent.value)))
    return power if exponent.value >= 0 else by.divide(by.constant(Fraction(1)), power)


def _cases(by: Numbers, value: Value, *rest: Value) -> Value:
    return by.choose(rest[0], value, _cases(by, *rest[1:])) if rest else value


def _entry(on: Look, node: Term, scope: Scope) -> Value:
    value, *positions = _operands(on, node, scope)
    for done, position in enumerate(positions):
        places = on.numbers.machine(position)[0].astype(int)
        value = value.map(picked, places, len(node.args[0].shape) - done)
    return value


def _matmul(on: Look, node: Term, scope: Scope) -> Value:
    left, right = _operands(on, node, scope)
    is_row, is_column = len(node.args[0].shape) == 1, len(node.args[1].shape) == 1
    left = Value(left.array[..., None, :], left.bound) if is_row else left
    right = Value(right.array[..., None], right.bound) if is_column else right
    product = on.numbers.matmul(left, right)
    return Value(product.array.squeeze((-2,) * is_row + (-1,) * is_column), product.bound)


def _norm2(on: Look, node: Term, scope: Scope) -> Value:
    value = on.numbers.whole_power(on.term(node.args[0], scope), 2)
    for _ in node.args[0].shape:
        value = on.numbers.total(value.map(moved_first, -1))
    return value


def _identity(on: Look, node: Term, scope: Scope) -> Value:
    return on.numbers.given(read(np.eye(on.values.size(node.args[0]))[None], "I", 0))


def _subsample(on: Look, node: Term, scope: Scope) -> Value:
    """The chosen points first, and NaN in place of the others."""
    sample, chooser = _operands(on, node, scope)
    places, by = np.arange(sample.array.shape[-1]), on.numbers
    mask = by.machine(chooser)[0]
    chosen = mask == 1 if node.op is ops.PART else places < mask[..., None]
    gaps = by.choose(by.indicator(by.decided(chosen)), sample, _special(by, np.nan))
    order = np.argsort(~np.broadcast_to(chosen, gaps.array.shape), axis=-1, kind="stable")
    return gaps.map(np.take_along_axis, order, -1)


def _tuple(on: Look, node: Term, scope: Scope) -> Value:
    raise NotEvaluable(f"'{node}' has no value of its own.")


def _each(on: Look, node: Term, scope: Scope) -> Value:
    """A binder's body, with a first axis for its variable."""
    variable, body = node.args
    on.numbers.listed |= on.values.is_sampled(variable)
    choices, inner = on.within(scope, variable)
    return on.term(body, inner).map(spread, len(choices.array), inner.depth + 1 + len(body.shape))


def _reduced(function: Callable[[Numbers, Value], Value]) -> Evaluation:
    return lambda on, node, scope: function(on.numbers, _each(on, node, scope))


def _least(by: Numbers, value: Value) -> Value:
    return Value(by.negative(by.largest(by.negative(value))).array, value.bound)


def _averaged(on: Look, node: Term, scope: Scope) -> tuple[list[Value], Callable[[Value], Value]]:
    """An average's quantities, and the way to take a mean under its condition."""
    values, rank = _operands(on, node, scope, -1 if node.op.conditional else None), len(node.shape)
    if node.op.conditional:
        return values, lambda value: on.mean_given(value, rank, node.args[-1], scope)
    return values, lambda value: on.mean(value, rank)


def _expectation(on: Look, node: Term, scope: Scope) -> Value:
    (value,), mean = _averaged(on, node, scope)
    return mean(value)


def _covariance(on: Look, node: Term, scope: Scope) -> Value:
    sides, mean = _averaged(on, node, scope)
    centred = [on.numbers.subtract(side, mean(side)) for side in sides]
    return mean(on.numbers.multiply(centred[0], centred[-1]))


def _special(by: Numbers, number: float) -> Value:
    return by.given(read([number], "a constant", 0))


def _finite(by: Numbers, value: Value) -> Value:
    is_finite = by.compare(ops.LT, by.absolute(value), _special(by, np.inf), False)
    return by.choose(by.indicator(is_finite), value, _special(by, np.nan))


def _gaussian(on: Look, node: Formula, scope: Scope) -> Array:
    """On finitely many outcomes, only a law without variance is."""
    if on.is_sample:
        raise NotEvaluable("A sample does not settle a statement about distributions.")
    value, mean, variance, *given = node.args
    is_sure = And(Eq(variance, 0), Eq(value, mean, E(value, given=given[0] if given else None)))
    return widened(on.numbers.every(padded(on.truth(is_sure, scope), scope.depth + 1), -1), 1)


def _relation(on: Look, node: Formula, scope: Scope) -> Array:
    truth = on.relation(node, [on.term(arg, scope) for arg in node.args])
    return on.numbers.every(truth, last(max(len(arg.shape) for arg in node.args)))


def _of_truths(function: Callable[..., Array]) -> Evaluation:
    def evaluate(on: Look, node: Formula, scope: Scope) -> Array:
        parts = node.args or [Eq(0, 0 if node.op is ops.AND else 1)]
        return function(on.numbers, *(on.truth(part, scope) for part in parts))

    return evaluate


def _implies(by: Numbers, condition: Array, consequence: Array) -> Array:
    return by.denied(by.both(condition, by.denied(consequence)))


def _quantified(on: Look, node: Formula, scope: Scope) -> Array:
    (variable, body), by = node.args, on.numbers
    choices, inner = on.within(scope, variable)
    truth = spread(on.truth(body, inner), len(choices.array), inner.depth + 1)
    mirror = by.denied if node.op is ops.EXISTS else np.asarray
    if on.values.is_sampled(variable):
        return mirror(by.for_all(mirror(truth), choices))
    return mirror(by.every(mirror(truth), 0))


def _membership(on: Look, node: Formula, scope: Scope) -> Array:
    (member, collection), by = node.args, on.numbers
    if callable(on.values.raw(collection, "the members")):
        floats = by.machine(on.term(member, scope))[0]
        batch = floats.shape[: floats.ndim - len(member.shape)]
        return by.decided(on.values.contains(collection, floats, batch))
    value = on.term(member, scope).map(np.expand_dims, -1 - len(member.shape))
    equal = by.compare(ops.EQ, value, on.members(collection), False)
    return by.denied(by.every(by.denied(by.every(equal, last(len(member.shape)))), -1))


def _about_laws(test: Callable[[list[list[Array]], laws.Space], bool]) -> Evaluation:
    """`test` takes the members of each argument, with the outcomes first."""

    def evaluate(on: Look, node: Formula, scope: Scope) -> Array:
        if on.is_sample and node.op is not ops.FIXED:
            raise NotEvaluable("A sample does not settle a statement about distributions.")
        members = [_with_outcomes(on, m, scope) for arg in node.args for m in arg.members]
        arrays, rounded = on.numbers.comparable(members)
        batch = common_shape(*[array.shape[: scope.depth] for array in arrays])
        arrays = [stretched(array, batch + array.shape[scope.depth :]) for array in arrays]
        space, holds = laws.Space(on.proportions, rounded), np.empty((*batch, 1), dtype=bool)
        for at in itertools.product(*map(range, batch)):
            here = (array[at] for array in arrays)
            holds[at] = test(
                [list(itertools.islice(here, len(a.members))) for a in node.args], space
            )
        return on.numbers.decided(holds)

    return evaluate


def _with_outcomes(on: Look, term: Term, scope: Scope) -> Value:
    """The value with exactly one axis for each bound variable before the outcomes."""
    if isinstance(term, Symbol) and term.role == "function":
        table = on.numbers.given(on.values.whole_table(term))
        return table.map(padded, scope.depth + table.array.ndim)
    return on.term(term, scope).map(padded, scope.depth + 1 + rank_of(term))


EVALUATIONS: dict[Operator, Evaluation] = {
    ops.NUMBER: lambda on, node, scope: on.numbers.constant(node.value),
    ops.SYMBOL: lambda on, node, scope: scope.bound.get(node) or on.symbol(node),
    ops.PI: _of_values(lambda by: by.pi()),
    ops.INFINITY: _of_values(lambda by: _special(by, np.inf)),
    ops.FINITE: _of_values(_finite),
    ops.NORMAL_CDF: _of_values(lambda by, a: by.normal_cdf(a)),
    ops.ADD: _arithmetic("add"),
    ops.SUB: _arithmetic("subtract"),
    ops.NEG: _of_values(lambda by, a: by.negative(a)),
    ops.MUL: _arithmetic("multiply"),
    ops.DIV: _arithmetic("divide"),
    ops.POW: _power,
    ops.ABS: _of_values(lambda by, a: by.absolute(a)),
    ops.MAX: _of_values(lambda by, a, b: by.larger(a, b)),
    ops.MIN: _of_values(lambda by, a, b: by.negative(by.larger(by.negative(a), by.negative(b)))),
    ops.EXP: _of_values(lambda by, a: by.exp(a)),
    ops.LOG: _of_values(lambda by, a: by.log(a)),
    ops.SQRT: _of_values(lambda by, a: by.sqrt(a)),
    ops.INDICATOR: _of_values(lambda by, indicator: indicator),
    ops.CASES: _of_values(_cases),
    ops.CALL: lambda on, node, scope: on.call(node, scope),
    ops.ENTRY: _entry,
    ops.MATMUL: _matmul,
    ops.TRANSPOSE: _of_values(lambda by, matrix: matrix.map(np.swapaxes, -1, -2)),
    ops.TRACE: _of_values(matrices.trace),
    ops.INVERSE: _of_values(matrices.inverse),
    ops.RANK: _of_values(matrices.rank),
    ops.NORM2: _norm2,
    ops.IDENTITY: _identity,
    ops.PART: _subsample,
    ops.FIRST: _subsample,
    ops.TOGETHER: _tuple,
    ops.ARRAY: lambda on, node, scope: _each(on, node, scope).map(first_moved, -len(node.shape)),
    ops.SUM: _reduced(lambda by, a: by.total(a)),
    ops.PRODUCT: _reduced(lambda by, a: by.product(a)),
    ops.SUP: _reduced(lambda by, a: by.largest(a)),
    ops.INF: _reduced(_least),
    **dict.fromkeys((ops.E, ops.PROB, ops.E_GIVEN, ops.PROB_GIVEN), _expectation),
    **dict.fromkeys((ops.VAR, ops.COV, ops.VAR_GIVEN, ops.COV_GIVEN), _covariance),
    **dict.fromkeys(ops.DENIED, _relation),
    ops.AND: _of_truths(lambda by, *parts: reduce(by.both, parts)),
    ops.OR: _of_truths(lambda by, *parts: by.denied(reduce(by.both, map(by.denied, parts)))),
    ops.NOT: _of_truths(lambda by, truth: by.denied(truth)),
    ops.IMPLIES: _of_truths(_implies),
    ops.IFF: _of_truths(lambda by, a, b: by.both(_implies(by, a, b), _implies(by, b, a))),
    ops.FORALL: _quantified,
    ops.EXISTS: _quantified,
    ops.IN: _membership,
    ops.FIXED: _about_laws(laws.are_fixed),
    ops.INDEPENDENT: _about_laws(laws.are_independent),
    ops.SAMELAW: _about_laws(laws.have_one_law),
    ops.EXCHANGEABLE: _about_laws(laws.are_exchangeable),
    ops.GAUSSIAN: _gaussian,
}
