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
    ForAll,
    Implies,
    In,
    Indicator,
    Sum,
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


def expected(fact: Formula) -> Formula:
    """Take the expectation of both sides."""
    variables, guards, body = _guarded_comparison(fact)
    fixed = all_fixed(frozenset().union(*map(random_symbols, guards)))
    return _reassembled(variables, [*fixed, *guards], _on_each_side(body, E))


def _over_index(fact: Formula, index: Symbol) -> tuple[list[Symbol], list[Formula], Formula]:
    variables, guards, body = _guarded_comparison(fact)
    if index not in variables:
        raise StatementError(f"'{fact}' is not stated for all {index}.")
    guards = [ForAll(index, guard) if index in free_symbols(guard) else guard for guard in guards]
    return [variable for variable in variables if variable != index], guards, body


def summed(fact: Formula, index: Symbol) -> Formula:
    """Sum both sides over an index."""
    others, guards, body = _over_index(fact, index)
    return _reassembled(others, guards, _on_each_side(body, lambda side: Sum(side, index)))


def one_term(fact: Formula, index: Symbol) -> Formula:
    """From a ≤ b for every index: each single gap b - a is at most the sum of all of them."""
    others, guards, body = _over_index(fact, index)
    if body.op is ops.EQ or any(side.shape for side in body.args):
        raise StatementError(f"This rule needs an inequality of numbers, not '{fact}'.")
    low, high = body.args if body.op in (ops.LE, ops.LT) else body.args[::-1]
    return _reassembled([*others, index], guards, high - low <= Sum(high - low, index))


def given(fact: Formula, variable: Symbol, value: Term, rest: Term | Sequence[Term]) -> Formula:
    """From E g(u, V) = h(u) for all u: E g(U, V) = E h(U) where U is independent of V."""
    variables, guards, body = _guarded_comparison(fact)
    source = together(rest)
    if (
        variable not in variables
        or guards
        or variable.over is not None
        or variable in free_symbols(source)
    ):
        raise StatementError(f"'{fact}' is not stated for all {variable}, without conditions.")
    # The same checks of shape and range as for any other value.
    instantiate(variable, {variable: value})
    sides, others = [], frozenset[Symbol]()
    for written in body.args:
        side = E(Indicator(written.args[0])) if written.op is ops.PROB else written
        inner = side.args[0] if side.op is ops.E else side
        if variable in sealed_symbols(inner):
            raise StatementError(
                f"Each side must be one E(...) or hold {variable} outside any E: '{side}'."
            )
        others |= random_symbols(inner, source.members if side.op is ops.E else ())
        sides.append(E(substitute(inner, {variable: value})))
    conditions = [make(ops.INDEPENDENT, value, source), *all_fixed(others)]
    remaining = [other for other in variables if other != variable]
    if variable in free_symbols(value):
        raise StatementError(f"'{value}' mentions the variable {variable} that it is to replace.")
    return _reassembled(remaining, conditions, make(body.op, *sides))
