"""What each operator means: its normal form, and where it has a value."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from theorems.kernel import infinite
from theorems.kernel.algebra import (
    NotAValue,
    binder,
    build,
    conditional,
    expectation,
    few_values,
    inverse,
    power,
    product,
    put,
    times,
)
from theorems.kernel.logic import Proposition, compare, join, negate, quantify, with_values
from theorems.kernel.normal import ONE, ZERO, Head, Poly, call, number
from theorems.language import operators as ops
from theorems.language import ranges
from theorems.language.operators import Operator
from theorems.language.terms import Formula, Symbol, Term
from theorems.language.words import And, Eq, Ne, Or, Rank, oo
from theorems.support.errors import StatementError

if TYPE_CHECKING:
    from theorems.kernel.translate import Translator

Scope: TypeAlias = Mapping[Symbol, Head]
At: TypeAlias = Sequence[Poly]
Value: TypeAlias = "Callable[[Translator, Any, At, Scope], Poly]"
Reading: TypeAlias = "Callable[[Translator, Any, Scope], Proposition]"

_COMPARISONS = {ops.EQ: "=", ops.NE: "≠", ops.GE: "≥", ops.GT: ">", ops.LE: "≥", ops.LT: ">"}


class Meaning(NamedTuple):
    #: One entry of a term. Of a formula, its indicator.
    value: Value
    #: A formula as a proposition, where that is more than "its indicator is 1".
    proposition: Reading | None = None
    #: From the arguments, the condition under which it has a value, if there is one.
    domain: Callable[..., Formula | None] | None = None


def _entrywise(function: Callable[..., Poly]) -> Value:
    return lambda by, node, at, scope: function(*by.parts(node, at, scope))


def _atom(kind: str) -> Value:
    return _entrywise(lambda *parts: build(kind, *parts))


def _atom_of_wholes(kind: str) -> Value:
    return lambda by, node, at, scope: build(kind, *(by.whole(arg, scope) for arg in node.args))


def _larger(left: Poly, right: Poly) -> Poly:
    return (left + right + build("abs", left - right)).scaled(Fraction(1, 2))


def _covariance(mean: Callable[[Poly], Poly], *sides: Poly) -> Poly:
    left, right = sides[0], sides[-1]
    return mean(times(left, right)) - times(mean(left), mean(right))


def _average(function: Callable[..., Poly]) -> Value:
    """`function` takes the way to form a mean, and then the quantities."""

    def value(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
        if not node.op.conditional:
            return function(expectation, *by.parts(node, at, scope))
        *quantities, condition = by.parts(node, at, scope)
        return function(lambda poly: conditional(poly, condition), *quantities)

    return value


def _inverse_entry(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    return build("matrix_inverse", by.whole(node.args[0], scope), *at)


def _code(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    """A real number that stands for a supremum which may be infinite."""
    variable, body = node.args
    head = by.head(variable, {}).fresh()
    parts = (by.entry(part, (), {**scope, variable: head}) for part in infinite.extended(body))
    return binder("extended_sup", head, build("together", *parts))


def _finite(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    (inner,) = node.args
    if infinite.is_irreducible(inner):
        return build("finite", by.entry(inner, (), scope))
    return by.entry(infinite.finite_part(inner), (), scope)


def _no_real_value(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    raise StatementError(f"'{node}' is no real number.")


def _cases(value: Poly, *rest: Poly) -> Poly:
    if not rest:
        return value
    otherwise = _cases(*rest[1:])
    return otherwise + times(rest[0], value - otherwise)


def _call(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    function, *arguments = node.args
    values = [by.whole(argument, scope) for argument in arguments]
    return call(by.head(function, scope), *values, *at)


def _entry(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    array, *positions = node.args
    indices = [by.index(size) for size in array.shape[: len(positions)]]
    value = by.entry(array, [*map(call, indices), *at], scope)
    values = [by.entry(position, (), scope) for position in positions]
    try:
        return put(value, dict(zip(indices, values, strict=True)))
    except NotAValue:
        raise StatementError(f"'{node}' indexes an expectation at random.") from None


def _matmul(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    left, right = node.args
    rows, columns = at[: len(left.shape) - 1], at[len(left.shape) - 1 :]
    return by.contract(
        right.shape[:1],
        lambda k: times(by.entry(left, [*rows, *k], scope), by.entry(right, [*k, *columns], scope)),
    )


def _trace(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    (matrix,) = node.args
    return by.contract(matrix.shape[:1], lambda k: by.entry(matrix, k + k, scope))


def _norm2(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    (array,) = node.args
    return by.contract(array.shape, lambda k: times(*[by.entry(array, k, scope)] * 2))


def _opened(by: Translator, node: Any, at: At, scope: Scope) -> tuple[Head, Poly]:
    """A binder's variable, under a fresh name, and its body."""
    variable, body = node.args
    head = by.head(variable, {}).fresh()
    return head, by.entry(body, at, {**scope, variable: head})


def _array(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    head, body = _opened(by, node, at[1:], scope)
    return put(body, {head: at[0]})


def _sum(by: Translator, node: Term, at: At, scope: Scope) -> Poly:
    head, body = _opened(by, node, at, scope)
    return by.sum([head], body)


def _extremum(by: Translator, node: Any, at: At, scope: Scope) -> Poly:
    variable = node.args[0]
    if node.extended:
        return _code(by, node, at, scope)
    head, body = _opened(by, node, at, scope)
    domain = None if variable.over is None else by.head(variable.over, scope)
    if node.op.is_formula and variable.below is None:
        if node.op is ops.EXISTS:
            return binder("some", head, body, domain)
        return ONE - binder("some", head, ONE - body, domain)
    sign = 1 if node.op in (ops.SUP, ops.EXISTS) else -1
    return binder("sup", head, body.scaled(sign), domain).scaled(sign)


def _links(by: Translator, relation: Formula, at: At, scope: Scope) -> list[tuple[Poly, Poly]]:
    sides = [by.entry(arg, at, scope) for arg in relation.args]
    return list(itertools.pairwise(sides[::-1] if relation.op in (ops.LE, ops.LT) else sides))


def _relation_indicator(by: Translator, node: Formula, at: At, scope: Scope) -> Poly:
    if infinite.is_test(node):
        side = build("infinite", by.entry(node.args[0], (), scope))
        return build("nonnegative", (side if node.args[1] == oo else -side) - ONE)
    if any(arg.extended for arg in node.args):
        return by.entry(infinite.lowered(node), (), scope)
    indices = [by.index(size) for size in max((arg.shape for arg in node.args), key=len)]
    relation = _COMPARISONS[node.op]
    kind = "zero" if relation in "=≠" else "nonnegative"
    holds = times(
        *(
            build(kind, left - right) if relation in "=≥" else ONE - build(kind, right - left)
            for left, right in _links(by, node, list(map(call, indices)), scope)
        )
    )
    for index in reversed(indices):
        holds = -binder("sup", index, -holds)
    return holds


def _relation(by: Translator, node: Formula, scope: Scope) -> Proposition:
    if infinite.is_test(node):
        return compare("=", by.entry(node, (), scope), ONE)
    if any(arg.extended for arg in node.args):
        return by.proposition(infinite.lowered(node), scope)
    indices = [by.index(size) for size in max((arg.shape for arg in node.args), key=len)]
    links = _links(by, node, [call(index) for index in indices], scope)
    result = join(True, (compare(_COMPARISONS[node.op], *link) for link in links))
    for index in reversed(indices):
        result = _quantify(True, index, result)
    return result


def _connective(function: Callable[..., Proposition]) -> Reading:
    return lambda by, node, scope: function(*(by.proposition(arg, scope) for arg in node.args))


def _implies(condition: Proposition, consequence: Proposition) -> Proposition:
    return join(False, [negate(condition), consequence])


def _iff(by: Translator, node: Formula, scope: Scope) -> Proposition:
    # Each side is translated twice, so that no two quantifiers share a variable.
    pairs = ([by.proposition(side, scope) for side in node.args[::step]] for step in (1, -1))
    return join(True, itertools.starmap(_implies, pairs))


def _quantifier(by: Translator, node: Formula, scope: Scope) -> Proposition:
    variable, body = node.args
    every, head = node.op is ops.FORALL, by.head(variable, {}).fresh()
    inner = {**scope, variable: head}
    result = by.proposition(body, inner)
    if variable.over is not None:
        member = build("in", by.whole(variable, inner), head=by.head(variable.over, {}))
        result = join(not every, [compare("=", member, ZERO if every else ONE), result])
    return _quantify(every, head, result)


def _quantify(every: bool, variable: Head, body: Proposition) -> Proposition:
    if values := few_values(variable.below):
        return join(every, (with_values(body, {variable: value}) for value in values))
    return quantify(every, variable, body)


def _membership(by: Translator, node: Formula, at: At, scope: Scope) -> Poly:
    member, collection = node.args
    return build("in", by.whole(member, scope), head=by.head(collection, scope))


def _gaussian(by: Translator, node: Formula, at: At, scope: Scope) -> Poly:
    value, mean, *rest = node.args
    mean = mean if mean.shape == value.shape else 0 * value
    return build("gaussian", *(by.whole(arg, scope) for arg in (value, mean, *rest)))


def _fixedness(by: Translator, term: Term, scope: Scope) -> Poly:
    if isinstance(term, Symbol) and term.role == "function":
        head = by.head(term, scope)
        return ONE if head.fixed else build("fixed", build("function", head=head))
    return build("fixed", by.whole(term, scope))


def _all_fixed(by: Translator, node: Formula, scope: Scope) -> Proposition:
    return join(True, (compare("=", _fixedness(by, arg, scope), ONE) for arg in node.args))


def _power_domain(base: Term, exponent: Term) -> Formula | None:
    return None if ranges.is_count(exponent) else Or(base > 0, And(base >= 0, exponent > 0))


MEANINGS: dict[Operator, Meaning] = {
    ops.NUMBER: Meaning(lambda by, node, at, scope: number(node.value)),
    ops.SYMBOL: Meaning(lambda by, node, at, scope: call(by.head(node, scope), *at)),
    ops.PI: Meaning(_atom("pi")),
    ops.INFINITY: Meaning(_no_real_value),
    ops.FINITE: Meaning(_finite),
    ops.NORMAL_CDF: Meaning(_atom("normal_cdf")),
    ops.INVERSE: Meaning(_inverse_entry, domain=lambda A: Eq(Rank(A), A.shape[0])),
    ops.RANK: Meaning(_atom_of_wholes("rank")),
    ops.ADD: Meaning(_entrywise(operator.add)),
    ops.SUB: Meaning(_entrywise(operator.sub)),
    ops.NEG: Meaning(_entrywise(operator.neg)),
    ops.MUL: Meaning(_entrywise(times)),
    ops.DIV: Meaning(_entrywise(lambda a, b: times(a, inverse(b))), domain=lambda _, b: Ne(b, 0)),
    ops.POW: Meaning(_entrywise(power), domain=_power_domain),
    ops.ABS: Meaning(_atom("abs")),
    ops.MAX: Meaning(_entrywise(_larger)),
    ops.MIN: Meaning(_entrywise(lambda a, b: a + b - _larger(a, b))),
    ops.EXP: Meaning(_atom("exp")),
    ops.LOG: Meaning(_atom("log"), domain=lambda x: x > 0),
    ops.SQRT: Meaning(_atom("sqrt"), domain=lambda x: x >= 0),
    ops.INDICATOR: Meaning(_entrywise(lambda event: event)),
    ops.CASES: Meaning(_entrywise(_cases)),
    ops.CALL: Meaning(_call),
    ops.ENTRY: Meaning(_entry),
    ops.MATMUL: Meaning(_matmul),
    ops.TRANSPOSE: Meaning(lambda by, node, at, scope: by.entry(node.args[0], at[::-1], scope)),
    ops.TRACE: Meaning(_trace),
    ops.NORM2: Meaning(_norm2),
    ops.IDENTITY: Meaning(lambda by, node, at, scope: build("zero", at[0] - at[1])),
    ops.PART: Meaning(_atom_of_wholes("part")),
    ops.FIRST: Meaning(_atom_of_wholes("first")),
    ops.TOGETHER: Meaning(_atom_of_wholes("together")),
    ops.ARRAY: Meaning(_array),
    ops.SUM: Meaning(_sum),
    ops.PRODUCT: Meaning(lambda *given: product(*_opened(*given))),
    ops.SUP: Meaning(_extremum),
    ops.INF: Meaning(_extremum),
    **dict.fromkeys(
        (ops.E, ops.PROB, ops.E_GIVEN, ops.PROB_GIVEN), Meaning(_average(lambda mean, x: mean(x)))
    ),
    **dict.fromkeys(
        (ops.VAR, ops.COV, ops.VAR_GIVEN, ops.COV_GIVEN), Meaning(_average(_covariance))
    ),
    **dict.fromkeys(_COMPARISONS, Meaning(_relation_indicator, _relation)),
    ops.AND: Meaning(_entrywise(times), _connective(lambda *parts: join(True, parts))),
    ops.OR: Meaning(
        _entrywise(lambda *parts: ONE - times(*(ONE - part for part in parts))),
        _connective(lambda *parts: join(False, parts)),
    ),
    ops.NOT: Meaning(_entrywise(lambda part: ONE - part), _connective(negate)),
    ops.IMPLIES: Meaning(_entrywise(lambda a, b: ONE - times(a, ONE - b)), _connective(_implies)),
    ops.IFF: Meaning(_entrywise(lambda a, b: times(a, b) + times(ONE - a, ONE - b)), _iff),
    ops.FORALL: Meaning(_extremum, _quantifier),
    ops.EXISTS: Meaning(_extremum, _quantifier),
    ops.IN: Meaning(_membership),
    ops.FIXED: Meaning(
        lambda by, node, at, scope: times(*(_fixedness(by, arg, scope) for arg in node.args)),
        _all_fixed,
    ),
    ops.INDEPENDENT: Meaning(_atom_of_wholes("independent")),
    ops.SAMELAW: Meaning(_atom_of_wholes("samelaw")),
    ops.EXCHANGEABLE: Meaning(_atom_of_wholes("exchangeable")),
    ops.GAUSSIAN: Meaning(_gaussian),
}
