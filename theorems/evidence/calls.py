"""Applying a function in a world: one that it gives, or one that the statement defines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from theorems.evidence.axes import TOP, Scope, spread
from theorems.evidence.numbers import Array
from theorems.language import operators as ops
from theorems.language.statements import Definition
from theorems.language.substitution import sealed_symbols
from theorems.language.terms import Symbol, Term
from theorems.support.errors import NotEvaluable

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Evaluator


def rank_of(term: Term) -> int:
    """The number of axes of its own. A subsample is one value, kept as a padded vector."""
    return len(term.shape) + (term.op in (ops.PART, ops.FIRST))


def call(on: Evaluator, node: Term, scope: Scope) -> Array:
    function, *arguments = node.args
    values = [on.term(argument, scope) for argument in arguments]
    definition = None if function in on.values else on.definitions.get(function)
    if definition and sealed_symbols(definition.body).isdisjoint(definition.variables):
        inner = Scope(dict(zip(definition.variables, values, strict=True)), scope.depth)
        return on.term(definition.body, inner)
    tails = [v.shape[v.ndim - rank_of(a) :] for v, a in zip(values, arguments, strict=True)]
    pairs = list(zip(values, tails, strict=True))
    batch = np.broadcast_shapes(*(v.shape[: v.ndim - len(tail)] for v, tail in pairs))
    if not definition and all(rank_of(argument) == len(argument.shape) for argument in arguments):
        return on.values.call(function, values, batch)
    rows = [np.broadcast_to(value, batch + tail).reshape(-1, *tail) for value, tail in pairs]
    if definition:
        return _at_each_value(on, definition, rows, batch)
    if len(arguments) > 1 or not function.fixed:
        raise NotEvaluable(f"{function.name} must be fixed, and take the subsample alone.")
    return _on_subsamples(on, function, rows[0]).reshape(*batch, *on.values.shape(function))


def _at_each_value(
    on: Evaluator, definition: Definition, rows: list[Array], batch: tuple[int, ...]
) -> Array:
    """Under E an argument is one value, even if the value was arrived at by chance."""
    flat = np.concatenate([row.reshape(len(row), -1).astype(float) for row in rows], axis=1)
    _, firsts, places = np.unique(flat, axis=0, return_index=True, return_inverse=True)
    scope = TOP.binding({v: r[firsts] for v, r in zip(definition.variables, rows, strict=True)})
    table = spread(on.term(definition.body, scope), len(firsts), 2 + len(definition.body.shape))
    return table[places.reshape(batch), np.arange(table.shape[1])]


def _on_subsamples(on: Evaluator, function: Symbol, rows: Array) -> Array:
    sizes = np.sum(~np.isnan(rows), axis=1)
    shape = on.values.shape(function)
    result = np.empty((len(rows), *shape), dtype=object if on.in_fractions else float)
    for size in np.unique(sizes):
        chosen = rows[sizes == size, :size]
        result[sizes == size] = on.values.call(function, [chosen], chosen.shape[:1])
    return result
