"""The rules that an author applies by name. Each turns a fact into a fact."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from theorems.kernel.schemas import all_fixed
from theorems.language import operators as ops
from theorems.language.substitution import (
    instantiate,
    random_symbols,
    sealed_symbols,
    strip_forall,
    substitute,
)
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, Term, make
from theorems.language.words import (
    And,
    E,
    Eq,
    ForAll,
    Implies,
    In,
    Indicator,
    P,
    Sum,
    oo,
    together,
)
from theorems.support.errors import StatementError

_ORDERED = (ops.EQ, ops.LE, ops.LT, ops.GE, ops.GT)


def at(fact: Formula, values: Sequence[Term]) -> Formula:
    """Give the leading variables these values."""
    conditions = []
    for value in values:
        if fact.op is not ops.FORALL:
            raise StatementError(f"'{fact}' has no variable left to take the value '{value}'.")
        variable, body = fact.args
        fact = instantiate(body, {variable: value})
        if variable.over is not None:
            conditions.append(In(value, variable.over))
    return Implies(And(*conditions), fact) if conditions else fact


def _guarded_comparison(fact: Formula) -> tuple[list[Symbol], list[Formula], Formula]:
    variables, body = strip_forall(fact)
    guards = []
    while body.op is ops.IMPLIES:
        guards.append(body.args[0])
        body = body.args[1]
    if body.op not in _ORDERED or len(set(variables)) < len(variables):
        raise StatementError(f"This rule needs one equation or inequality, not '{fact}'.")
    return variables, guards, body


def _reassembled(variables: Sequence[Symbol], guards: Sequence[Formula], body: Formula) -> Formula:
    return ForAll(list(variables), Implies(And(*guards), body) if guards else body)


def _on_each_side(comparison: Formula, linear: Callable[[Term], Term]) -> Formula:
    # A literal 0 may stand for an array, which its image could not.
    sides = (side if side == Number(0) else linear(side) for side in comparison.args)
    return make(comparison.op, *sides)


def _real(comparison: Formula) -> Formula:
    if any(side.extended for side in comparison.args):
        raise StatementError(
            f"This rule needs real numbers, and a side of '{comparison}' may be infinite."
        )
    return comparison


def expected(fact: Formula, known: Term | Sequence[Term] | None = None) -> Formula:
    """Take the expectation of both sides, given what is `known`."""
    variables, guards, body = _guarded_comparison(fact)
    members = () if known is None else together(known).members
    fixed = all_fixed(frozenset().union(*(random_symbols(guard, members) for guard in guards)))
    finite = [Eq(P(And(side < oo, side > -oo)), 1) for side in body.args if side.extended]
    if not set(variables).isdisjoint(
        symbol for member in members for symbol in free_symbols(member) if symbol.below is None
    ):
        raise StatementError(
            "The condition mentions a variable of the fact. Give that a value with .at first."
        )
    averaged = _on_each_side(
        body if known is None else _real(body), lambda side: E(side, given=known)
    )
    return _reassembled(variables, [*fixed, *guards, *finite], averaged)


def _over_index(fact: Formula, index: Symbol) -> tuple[list[Symbol], list[Formula], Formula]:
    variables, guards, body = _guarded_comparison(fact)
    if index not in variables:
        raise StatementError(f"'{fact}' is not stated for all {index}.")
    guards = [ForAll(index, guard) if index in free_symbols(guard) else guard for guard in guards]
    return [variable for variable in variables if variable != index], guards, body


def summed(fact: Formula, index: Symbol) -> Formula:
    """Sum both sides over an index."""
    others, guards, body = _over_index(fact, index)
    body = _real(body) if body.op in (ops.LT, ops.GT) else body
    return _reassembled(others, guards, _on_each_side(body, lambda side: Sum(side, index)))


def one_term(fact: Formula, index: Symbol) -> Formula:
    """From a ≤ b for every index: each single gap b - a is at most the sum of all of them."""
    others, guards, body = _over_index(fact, index)
    if body.op is ops.EQ or any(side.shape for side in body.args):
        raise StatementError(f"This rule needs an inequality of numbers, not '{fact}'.")
    low, high = _real(body).args[:: 1 if body.op in (ops.LE, ops.LT) else -1]
    return _reassembled([*others, index], guards, high - low <= Sum(high - low, index))


def given(fact: Formula, variable: Symbol, value: Term, rest: Term | Sequence[Term]) -> Formula:
    """From E g(u, V) = h(u) for all u: E g(U, V) = E h(U) where U is independent of V."""
    variables, guards, body = _guarded_comparison(fact)
    source = together(rest)
    if variable not in variables or variable in free_symbols(source):
        raise StatementError(f"'{fact}' is not stated for all {variable}.")
    guards += [] if variable.over is None else [In(variable, variable.over)]
    if any(map(random_symbols, guards)):
        raise StatementError(f"'{fact}' has a condition that is random.")
    # The same checks of shape and range as for any other value.
    instantiate(variable, {variable: value})
    sides, others = [], frozenset[Symbol]()
    for written in _real(body).args:
        side = E(Indicator(written.args[0])) if written.op is ops.PROB else written
        inner = side.args[0] if side.op is ops.E else side
        if variable in sealed_symbols(inner):
            raise StatementError(
                f"Each side must be one E(...) or hold {variable} outside any E: '{side}'."
            )
        others |= random_symbols(inner, source.members if side.op is ops.E else ())
        sides.append(E(substitute(inner, {variable: value})))
    conditions = [make(ops.INDEPENDENT, value, source), *all_fixed(others)]
    for guard in guards:
        is_about_it = variable in free_symbols(guard)
        conditions.append(Eq(P(instantiate(guard, {variable: value})), 1) if is_about_it else guard)
    remaining = [other for other in variables if other != variable]
    if variable in free_symbols(value):
        raise StatementError(f"'{value}' mentions the variable {variable} that it is to replace.")
    return _reassembled(remaining, conditions, make(body.op, *sides))
