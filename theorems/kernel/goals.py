"""Other goals from which a step's formula follows, and the name for what it says exists."""

from __future__ import annotations

from collections.abc import Sequence

from theorems.language import operators as ops
from theorems.language.substitution import instantiate, random_symbols, renamed_apart, strip_forall
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, Term, make, tidy
from theorems.language.words import And, ForAll, Implies, In, Index
from theorems.support.errors import StatementError


def _at(exists: Formula, value: Term) -> Formula:
    variable, body = exists.args
    inside = [] if variable.over is None else [In(value, variable.over)]
    return And(*inside, instantiate(body, {variable: value}))


def witnessed(goal: Formula, witnesses: Sequence[Term]) -> Formula:
    """With these values, in order, for its "for some"."""
    remaining = list(witnesses)

    def visit(formula: Formula) -> Formula:
        if formula.op is ops.EXISTS and remaining:
            return visit(_at(formula, remaining.pop(0)))
        if formula.op in (ops.FORALL, ops.IMPLIES):
            return make(formula.op, formula.args[0], visit(formula.args[1]))
        return (
            make(formula.op, *map(visit, formula.args))
            if formula.op in (ops.AND, ops.OR)
            else formula
        )

    goal = visit(goal)
    if remaining:
        raise StatementError(
            f"The formula has no 'for some' left for the witness '{remaining[0]}'."
        )
    return goal


def by_induction(goal: Formula, index: Symbol) -> Formula:
    """The goal at 0, and the step from each index to the next."""
    variables, body = strip_forall(goal)
    if index not in variables or index.below is None or not (last := tidy(index.below - 1)).is_size:
        raise StatementError(
            f"Induction needs a formula for all {index}, an Index below a size such as n + 1."
        )
    outer, inner = variables[: variables.index(index)], variables[variables.index(index) + 1 :]
    earlier = renamed_apart(
        Index(index.name, last, latex=index.latex), free_symbols(goal) | {*outer, *inner}
    )
    first, now, then = (
        instantiate(ForAll(inner, body), {index: k}) for k in (Number(0), earlier, earlier + 1)
    )
    return ForAll(outer, And(first, ForAll(earlier, Implies(now, then))))


def exists_under(formula: Formula) -> tuple[list[Symbol], list[Formula], Formula]:
    """The variables and the condition around a formula's "for some"."""
    variables, body = strip_forall(formula)
    guards, body = ([body.args[0]], body.args[1]) if body.op is ops.IMPLIES else ([], body)
    if body.op is not ops.EXISTS:
        raise StatementError(f"'{formula}' does not say that something exists.")
    return variables, guards, body


def chosen(formula: Formula, name: Term, parameters: Sequence[Symbol]) -> Formula:
    """The formula of `name`, a new symbol applied to every variable that the choice may depend on."""
    variables, guards, exists = exists_under(formula)
    symbol, *arguments = name.args or (name,)
    if symbol.name in (variable.name for variable in variables):
        raise StatementError(f"the name {symbol.name} is already in use")
    is_declared = (symbol.shape, symbol.below) == (exists.args[0].shape, exists.args[0].below)
    needed = {p for p in (*parameters, *variables) if p in free_symbols(exists)}
    if not is_declared or not needed <= set(arguments) or (symbol.fixed and random_symbols(exists)):
        raise StatementError(f"'{name}' cannot stand for what '{formula}' says exists.")
    fact = _at(exists, name)
    return ForAll(variables, Implies(guards[0], fact) if guards else fact)
