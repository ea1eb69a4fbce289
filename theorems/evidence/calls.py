"""Applying a function in a world: one that it gives, or one that the statement defines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from theorems.evidence.axes import TOP, Scope, common_shape, spread, stretched
from theorems.evidence.laws import row_codes
from theorems.evidence.numbers import Array, Value
from theorems.evidence.values import are_positions
from theorems.language import operators as ops
from theorems.language.statements import Definition
from theorems.language.terms import Symbol, Term
from theorems.support.errors import NotEvaluable

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Look


def rank_of(term: Term) -> int:
    """The number of axes of its own. A subsample is one value, kept as a padded vector."""
    return len(term.shape) + (term.op in (ops.PART, ops.FIRST))


def call(on: Look, node: Term, scope: Scope) -> Value:
    function, *arguments = node.args
    values, splits, batches, is_whole = [], [], [], True
    for argument in arguments:
        values.append(value := on.term(argument, scope))
        splits.append(value.array.ndim - (rank := rank_of(argument)))
        batches.append(value.array.shape[: splits[-1]])
        is_whole &= rank == len(argument.shape)
    definition = None if function in on.values else on.definitions.get(function)
    if definition and (definition.admits_random or all(each[-1] == 1 for each in batches)):
        inner = type(scope)(dict(zip(definition.variables, values, strict=True)), scope.depth)
        return on.term(definition.body, inner)
    batch, pairs = common_shape(*batches), zip(values, splits, strict=True)
    if not definition and is_whole:
        return _applied(on, function, values, batch)
    rows = [value.map(_as_rows, batch, split) for value, split in pairs]
    if definition:
        return _at_each_value(on, definition, rows, batch)
    if len(arguments) > 1 or not function.fixed:
        raise NotEvaluable(f"{function.name} must be fixed, and take the subsample alone.")
    return _on_subsamples(on, function, rows[0]).map(np.reshape, batch + on.values.shape(function))


def _as_rows(array: Array, batch: tuple[int, ...], split: int) -> Array:
    return stretched(array, batch + array.shape[split:]).reshape(-1, *array.shape[split:])


def _applied(on: Look, function: Symbol, values: list[Value], batch: tuple[int, ...]) -> Value:
    floats, are_true = zip(*map(on.numbers.machine, values), strict=True)
    if callable(on.values.raw(function)):
        # They are copies, since the function may change them.
        typed = [
            f.astype(int if v.bound.integer else f.dtype)
            for f, v in zip(floats, values, strict=True)
        ]
        return on.numbers.given(
            on.values.returned(function, typed, batch, from_code=not all(are_true))
        )
    table = on.numbers.given(on.values.table(function, len(values)))
    if not all(map(are_positions, floats, table.array.shape[1:])):
        raise NotEvaluable(f"{function.name} is a table, and has no entry at some argument.")
    return table.map(lambda array: array[(np.arange(len(array)), *(f.astype(int) for f in floats))])


def _at_each_value(
    on: Look, definition: Definition, rows: list[Value], batch: tuple[int, ...]
) -> Value:
    """Under E an argument is one value, even if the value was arrived at by chance."""
    codes = row_codes(on.numbers.comparable(rows)[0], len(rows[0].array), rounded=False)
    firsts = np.unique(codes, return_index=True)[1]
    distinct = (row.map(np.take, firsts, 0) for row in rows)
    scope = TOP.binding(dict(zip(definition.variables, distinct, strict=True)))
    table = on.term(definition.body, scope).map(spread, len(firsts), 2 + len(definition.body.shape))
    return table.map(lambda array: array[codes.reshape(batch), np.arange(array.shape[1])])


def _on_subsamples(on: Look, function: Symbol, rows: Value) -> Value:
    (floats, is_true), shape = on.numbers.machine(rows), on.values.shape(function)
    sizes, result = np.sum(~np.isnan(floats), axis=1), np.empty((len(floats), *shape))
    if not callable(on.values.raw(function)):
        raise NotEvaluable(f"{function.name} takes a subsample, so it cannot be a table.")
    for size in np.unique(sizes):
        chosen = floats[sizes == size, :size]
        returned = on.values.returned(function, [chosen], chosen.shape[:1], from_code=True)
        result[sizes == size] = returned.floats
    return on.numbers.given(on.values.numbers(result, function.name, from_code=not is_true))
