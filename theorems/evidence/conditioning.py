"""A conditional mean on finitely many outcomes: the mean over those that share the condition."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from theorems.evidence.axes import Scope, last, padded, widened
from theorems.evidence.calls import rank_of
from theorems.evidence.numbers import Array, Value
from theorems.language import operators as ops
from theorems.language.terms import Term

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Look


def mean_given(on: Look, value: Value, rank: int, condition: Term, scope: Scope) -> Value:
    by, axis = on.numbers, scope.depth
    known = [
        (on.term(m, scope).map(padded, axis + 1 + rank_of(m)), rank_of(m))
        for m in condition.members
    ]
    if not (known := [(v, r) for v, r in known if v.array.shape[axis] > 1]):
        return on.mean(value, rank)
    chosen = on.representatives([v for v, _ in known], axis)

    def at_chosen(array: Array) -> Array:
        return np.swapaxes(np.take(array, chosen, axis)[None], 0, axis + 1)

    agree = (by.every(by.compare(ops.EQ, v, v.map(at_chosen), False), last(r)) for v, r in known)
    inside = by.indicator(reduce(by.both, agree)).map(widened, rank)
    means = by.divide(on.mean(by.multiply(inside, value), rank), on.mean(inside, rank))
    return by.divide(by.total(by.multiply(inside, means)), by.total(inside))
