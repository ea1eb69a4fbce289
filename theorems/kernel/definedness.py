"""The conditions under which a conclusion has a meaning, and says something."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from theorems.kernel import infinite
from theorems.kernel.meanings import MEANINGS
from theorems.kernel.schemas import all_fixed
from theorems.language import operators as ops
from theorems.language.statements import Definition, as_definition
from theorems.language.substitution import random_symbols, substitute
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Term
from theorems.language.words import And, ForAll, Implies, Not, Or
from theorems.support.errors import StatementError
from theorems.support.work import spend


class _Condition(NamedTuple):
    formula: Formula
    #: Whether it arose under an expectation, which looks at the other outcomes too.
    everywhere: bool = False


def side_conditions(conclusion: Formula, definitions: Sequence[Definition]) -> list[Formula]:
    """What must hold for each division, logarithm, root and power to have a value."""
    for definition in reversed(definitions):
        if definition.symbol in free_symbols(conclusion):
            conclusion = _written_out(conclusion, definition)
    return list(dict.fromkeys(condition.formula for condition in _conditions(conclusion)))


def _written_out(conclusion: Formula, definition: Definition) -> Formula:
    if meaning := as_definition(definition.formula):
        try:
            return substitute(conclusion, {definition.symbol: meaning[1]})
        except StatementError:
            pass
    # Where it cannot be written out, the definition must have a meaning for every argument.
    return And(conclusion, definition.formula)


def _conditions(node: Any) -> list[_Condition]:
    spend(2)
    if node.op.binds:
        variable, body = node.args
        inner = [c._replace(formula=ForAll(variable, c.formula)) for c in _conditions(body)]
        return inner if (own := infinite.domain(node)) is None else [*inner, _Condition(own)]
    if node.op is ops.IMPLIES:
        return _conditions(node.args[0]) + _guarded(node.args[0], _conditions(node.args[1]))
    if node.op is ops.CASES:
        return _case_conditions(*node.args)
    inner = [condition for arg in node.args for condition in _conditions(arg)]
    if not node.op.admits_random:
        inner = [condition._replace(everywhere=True) for condition in inner]
    own = domain(*node.args) if (domain := MEANINGS[node.op].domain) else infinite.domain(node)
    return inner if own is None else [*inner, _Condition(own)]


def _case_conditions(value: Term, *rest: Any) -> list[_Condition]:
    if not rest:
        return _conditions(value)
    when, passed = rest[0], _case_conditions(*rest[1:])
    return _conditions(when) + _guarded(when, _conditions(value)) + _guarded(Not(when), passed)


def _guarded(guard: Formula, conditions: list[_Condition]) -> list[_Condition]:
    """A guard that holds on this outcome alone cannot protect an expectation."""
    fixed = all_fixed(random_symbols(guard))
    may_hold = Or(guard, Not(And(*fixed))) if fixed else guard
    return [
        _Condition(
            Implies(may_hold if everywhere and random_symbols(formula) else guard, formula),
            everywhere,
        )
        for formula, everywhere in conditions
    ]


def identical_sides(conclusion: Formula) -> Formula | None:
    """A part of the conclusion that compares something with itself."""
    while conclusion.op in (ops.FORALL, ops.IMPLIES):
        conclusion = conclusion.args[1]
    sides = conclusion.args
    if conclusion.op is ops.AND:
        return next((part for part in map(identical_sides, sides) if part is not None), None)
    is_reflexive = conclusion.op in (ops.EQ, ops.LE, ops.GE, ops.IFF)
    return conclusion if is_reflexive and len(set(sides)) < len(sides) else None
