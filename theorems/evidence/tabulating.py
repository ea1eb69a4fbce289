"""A function's values on a world, as pairs of an argument and a value."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from theorems.evidence.axes import TOP, common_shape, stretched
from theorems.evidence.evaluate import Evaluator, Look
from theorems.evidence.numbers import Array
from theorems.evidence.recording import plainly, quantity
from theorems.evidence.world import Written
from theorems.language import operators as ops
from theorems.language.statements import Statement, written_out
from theorems.language.substitution import walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol, Term
from theorems.records.quantities import Listing, Quantity
from theorems.support import work
from theorems.support.errors import WorldError

_Call: TypeAlias = tuple[Term, tuple[Symbol, ...]]
_MAX_PAIRS, _MAX_PAIRS_ON_AN_OUTCOME, _MAX_CALLS = 16, 8, 400
#: Functions that are defined by each other can take long to write out, and then get no table.
_MAX_WORK = 20_000


def _listed(table: dict[Quantity, Quantity]) -> Listing:
    return Listing(tuple(Listing(pair, "pair") for pair in table.items()), "function")


def of_written(function: Written) -> list[Listing]:
    letters = function.source.removeprefix("lambda ").partition(":")[0]
    arguments = f"({letters})" if "," in letters else letters
    formulas = function.formulas if len(set(function.formulas)) > 1 else function.formulas[:1]
    return [_listed({arguments: formula}) for formula in formulas]


def where_used(
    function: Symbol, statement: Statement, evaluator: Evaluator, *, at_listed: bool = True
) -> list[Listing]:
    """At every argument that the statement gives it: one table, or one for each outcome, or none.

    Unless `at_listed`, without the values that the world lists for a variable over all numbers.
    """
    if not at_listed:
        calls, is_sampled = _calls(function, statement), evaluator.values.is_sampled
        return _tables((call for call in calls if not any(map(is_sampled, call[1]))), evaluator)
    own = [d.formula for d in statement.definitions if d.symbol == function]
    with suppress(WorldError):
        # If the world lists values for the variables of its definition, those are shown too.
        if own and (found := _tables(_calls(function, statement, *own), evaluator)):
            return found
    return _tables(_calls(function, statement), evaluator)


def _tables(calls: Iterable[_Call], evaluator: Evaluator) -> list[Listing]:
    tables: list[dict[Quantity, Quantity]] = [{} for _ in range(evaluator.outcomes)]
    for call, bound in calls:
        if any(arg.op in (ops.PART, ops.FIRST) for arg in call.args):
            return []
        parts = evaluator.settled(partial(_evaluated, call, bound))
        leading = [
            a.shape[: a.ndim - len(t.shape)]
            for a, t in zip(parts, (*call.args[1:], call), strict=True)
        ]
        batch = common_shape(*leading, (len(tables),))
        if math.prod(batch) > _MAX_CALLS:
            return []
        *arguments, values = (
            stretched(a, batch + a.shape[len(lead) :])
            for a, lead in zip(parts, leading, strict=True)
        )
        for at in np.ndindex(*batch):
            given = tuple(plainly(argument[at]) for argument in arguments)
            tables[at[-1]][given[0] if len(given) == 1 else Listing(given)] = quantity(values[at])
            if len(tables[at[-1]]) > _MAX_PAIRS:
                return []
    merged = {argument: value for table in tables for argument, value in table.items()}
    if all(table.items() <= merged.items() for table in tables):
        return [_listed(merged)] * (0 < len(merged) <= _MAX_PAIRS)
    return list(map(_listed, tables)) * (max(map(len, tables)) <= _MAX_PAIRS_ON_AN_OUTCOME)


@lru_cache(maxsize=64)
def _calls(function: Symbol, statement: Statement, *first: Formula) -> list[_Call]:
    """Each with the bound variables that it mentions. Other functions are written out."""
    functions = [d for d in statement.definitions if d.symbol.role == "function"]
    others = [d for d in functions if d.symbol != function]
    rest = [f for f in statement.formulas if f not in [d.formula for d in functions]]
    calls = (
        (node, tuple(v for v in bound if v in free_symbols(node)))
        for formula in (*first, *rest)
        for node, bound in walk(written_out(formula, others))
        if node.op is ops.CALL and node.args[0] == function
    )
    with suppress(work.TooLarge), work.limited(_MAX_WORK):
        return list(dict.fromkeys(calls))
    return []


def _evaluated(call: Term, bound: tuple[Symbol, ...], look: Look) -> list[Array]:
    scope = TOP
    for variable in bound:
        scope = look.within(scope, variable)[1]
    return [look.term(term, scope).array for term in (*call.args[1:], call)]
