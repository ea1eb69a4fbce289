"""Many worlds of one layout at once. They take an axis of their own, just before the outcomes."""

from __future__ import annotations

import math
from functools import cached_property, reduce
from typing import Any

import numpy as np

from theorems.evidence.axes import Scope, padded, spread
from theorems.evidence.calls import rank_of
from theorems.evidence.evaluate import Look
from theorems.evidence.laws import reorderings
from theorems.evidence.numbers import Array, Value
from theorems.evidence.operations import EVALUATIONS
from theorems.evidence.refuter.layout import Layout, TooBig
from theorems.evidence.refuter.margins import Margins, margin
from theorems.evidence.refuter.points import Points
from theorems.language import operators as ops
from theorems.language.terms import Formula, Symbol, Term

#: No array of the search has more entries, and no evaluation more operations.
_MAX_ENTRIES, _MAX_OPERATIONS = 400_000, 6000
#: So many entries take as long as calling NumPy does.
_ENTRIES_PER_UNIT = 1200


def with_infinities(symbol: Symbol, genes: Array) -> Array:
    """For a number that may be infinite, the large genes stand for that."""
    if not symbol.extended or symbol.role == "function":
        return genes
    return np.where(genes >= 3, np.inf, np.where(genes <= -3, -np.inf, genes))


class _Scope(Scope):
    __slots__ = ()

    def _placed(self, choices: Value) -> Value:
        """Here the choices have the axes of the worlds and the outcomes already."""
        return Value(choices.array.reshape(-1, *(1,) * (self.depth - 1), *choices.array.shape[1:]))


BASE = _Scope({}, 1)


class Batch(Look):
    def __init__(self, layout: Layout, points: Points, genes: Array) -> None:
        super().__init__(layout.evaluator, Margins())
        self._layout, self._points, self._genes = layout, points, genes
        #: A count that is about in proportion to the time taken, and the same on every machine.
        self.work = 0.0

    def _counted(self, array: Array) -> None:
        self._operations += 1
        self.work += 1 + array.size / _ENTRIES_PER_UNIT
        if array.size > _MAX_ENTRIES or self._operations > _MAX_OPERATIONS:
            raise TooBig

    def term(self, term: Term, scope: Scope = BASE) -> Value:
        if term.op is ops.SYMBOL:
            return scope.bound.get(term) or self.symbol(term)
        value = EVALUATIONS[term.op](self, term, scope)
        self._counted(value.array)
        return value

    def truth(self, formula: Formula, scope: Scope = BASE) -> Array:
        is_law = formula.op.sort == "law" and formula.op is not ops.GAUSSIAN
        truth = (
            self._law(formula, scope) if is_law else EVALUATIONS[formula.op](self, formula, scope)
        )
        for _ in range(4):
            self._counted(truth)
        return truth

    def symbol(self, symbol: Symbol) -> Value:
        if (places := self._layout.places.get(symbol)) is None:
            return super().symbol(symbol)
        if symbol not in self._known:
            genes = self._genes[:, places]
            self._known[symbol] = Value(with_infinities(symbol, genes))
        return self._known[symbol]

    def members(self, collection: Symbol) -> Value:
        return self.symbol(collection)

    def choices(self, variable: Symbol) -> Value:
        if variable not in self._choices:
            if variable.below is not None:
                array = np.arange(float(self.values.size(variable.below)))[:, None, None]
            elif variable.over is not None:
                array = np.moveaxis(self.members(variable.over).array, 2, 0)
            else:
                array = self._points.of(variable, self._genes)
            self._choices[variable] = Value(array)
        # The sizes of nested binders multiply before any result could be counted.
        if len(self._choices[variable].array) > 256:
            raise TooBig
        return self._choices[variable]

    def representatives(self, values: list[Value], axis: int) -> Array:
        return np.arange(self._layout.outcomes)

    @cached_property
    def weights(self) -> Value:
        weights = self._genes[:, self._layout.chances].prod(axis=-1)
        return Value(weights / weights.sum(axis=1, keepdims=True))

    def call(self, node: Term, scope: Scope) -> Value:
        function, *arguments = node.args
        arrays = [
            padded(self.term(a, scope).array, scope.depth + 1 + len(a.shape)) for a in arguments
        ]
        if family := self._layout.families.get(function):
            entries = [
                e
                for a in arrays
                for e in np.moveaxis(a.reshape(*a.shape[: scope.depth + 1], -1), -1, 0)
            ]
            if len(entries) != family.entries:
                raise TooBig
            value = family.applied(self.symbol(function).array, entries, len(function.shape))
            self.work += (4 if family.is_table else family.count) * (
                1 + value.size / _ENTRIES_PER_UNIT
            )
            return Value(value)
        definition, axis = self.definitions[function], scope.depth
        if definition.admits_random or all(array.shape[axis] == 1 for array in arrays):
            bound = dict(zip(definition.variables, map(Value, arrays), strict=True))
            return self.term(definition.body, _Scope(bound, axis))
        # Under E an argument is one value, so each outcome's is tried on all outcomes.
        moved = (Value(np.swapaxes(array[None], 0, axis + 1)) for array in arrays)
        inner = _Scope(dict(zip(definition.variables, moved, strict=True)), axis + 1)
        count = self._layout.outcomes
        table = spread(
            self.term(definition.body, inner).array, count, axis + 2 + len(function.shape)
        )
        if table.shape[axis + 1] == 1:
            return Value(np.swapaxes(table, 0, axis + 1)[0])
        return Value(np.moveaxis(np.diagonal(table, 0, 0, axis + 1), -1, axis))

    def _law(self, formula: Formula, scope: Scope) -> Array:
        """By characteristic functions at one frequency, at which no two small laws agree."""
        groups = [self._entries(arg, scope) for arg in formula.args]
        if formula.op is ops.SAMELAW:
            waves = [self._mean(_wave(group, 0)) for group in groups]
            gap = waves[0] - waves[1]
        elif formula.op is ops.EXCHANGEABLE:
            (entries,), orders = groups, reorderings(len(groups[0]))
            waves = [self._mean(_wave([entries[k] for k in order], 0)) for order in orders]
            gap = sum(np.abs(wave - self._mean(_wave(entries, 0))) for wave in waves)  # type: ignore[assignment]
        elif formula.op is ops.FIXED:
            gap = 1 - np.abs(self._mean(_wave([entry for group in groups for entry in group], 0)))
        else:
            groups = [[entry] for entry in groups[0]] if len(groups) == 1 else groups
            waves = [_wave(group, 100 * k) for k, group in enumerate(groups)]
            gap = self._mean(reduce(np.multiply, waves)) - reduce(
                np.multiply, map(self._mean, waves)
            )
        for entry in (entry for group in groups for entry in group):
            self.work += 3 + 6 * entry.size / _ENTRIES_PER_UNIT
        return margin(np.abs(gap) < 1e-10, np.abs(gap))

    def _mean(self, array: Array) -> Array:
        return self.mean(Value(array)).array

    def _entries(self, group: Term, scope: Scope) -> list[Array]:
        entries: list[Any] = []
        for member in group.members:
            rank = rank_of(member) + (getattr(member, "role", "") == "function")
            array = padded(self.term(member, scope).array, scope.depth + 1 + rank)
            if member.op in (ops.PART, ops.FIRST):
                array = np.nan_to_num(array, nan=math.e)
            entries += list(np.moveaxis(array.reshape(*array.shape[: scope.depth + 1], -1), -1, 0))
        return entries


def _wave(entries: list[Array], offset: int) -> Array:
    phase = sum(entry * (0.6 + math.sqrt(k + 2.1) % 1) for k, entry in enumerate(entries, offset))
    return np.exp(1j * phase)
