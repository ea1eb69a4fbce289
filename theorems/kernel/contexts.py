"""Steps under suppositions. Inside, its variables are constants; outside, a fact carries them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from theorems.language import operators as ops
from theorems.language.statements import Step
from theorems.language.substitution import conjuncts, random_symbols, strip_forall
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol
from theorems.language.words import And, ForAll, Implies, In

Context: TypeAlias = tuple[Step, ...]


def variables_of(context: Context) -> list[Symbol]:
    return [variable for step in context for variable in step.variables]


def hypotheses_of(context: Context) -> list[Formula]:
    return [
        part for step in context if step.formula is not None for part in conjuncts(step.formula)
    ]


def memberships(context: Context) -> list[Formula]:
    return [In(v, v.over) for v in variables_of(context) if v.over is not None]


def random_hypotheses(context: Context) -> list[Formula]:
    """These hold on some outcomes only, and so do the steps under them."""
    return [part for part in hypotheses_of(context) if random_symbols(part)]


def under(conditions: Sequence[Formula], formula: Formula) -> Formula:
    """The implication, with the formula's own variables and conditions in front, as the rules need."""
    if not conditions:
        return formula
    variables, body = strip_forall(formula)
    if any(
        variable in free_symbols(condition) for condition in conditions for variable in variables
    ):
        variables, body = [], formula
    inner, body = ([body.args[0]], body.args[1]) if body.op is ops.IMPLIES else ([], body)
    return ForAll(variables, Implies(And(*conditions, *inner), body))


def closed(formula: Formula, context: Context) -> Formula:
    """What a formula that holds in the context says outside it."""
    return ForAll(variables_of(context), under(hypotheses_of(context), formula))


def shared(first: Context, second: Context) -> Context:
    count = next(
        (k for k, (a, b) in enumerate(zip(first, second, strict=False)) if a is not b), None
    )
    return first[: len(second)][:count]
