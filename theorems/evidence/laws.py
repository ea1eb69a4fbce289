"""Whether quantities on a finite world are fixed, independent, or of one law."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from theorems.evidence.numbers import Array

_ROUNDING = 1e-9


class Space(NamedTuple):
    #: Whole numbers in proportion to the probabilities, or floats where those are rounded.
    weights: Array
    #: Whether values that differ by rounding alone count as the same.
    rounded: bool

    def codes(self, columns: list[Array], times: int = 1) -> Array:
        return row_codes(columns, times * len(self.weights), rounded=self.rounded)

    def law(self, codes: Array, count: int) -> Array:
        law = np.zeros(count, dtype=self.weights.dtype)
        np.add.at(law, codes, self.weights)
        return law


def row_codes(columns: list[Array], outcomes: int, *, rounded: bool) -> Array:
    """The same number for outcomes on which all the arrays agree. The numbers are 0, 1, 2, ..."""
    codes, count = np.zeros(outcomes, dtype=np.int64), 1
    varying = [column.reshape(outcomes, -1).T for column in columns if len(column) > 1]
    if not varying:
        return codes
    if len(ranks := _ranks(np.concatenate(varying), rounded=rounded)) == 1:
        return ranks[0]
    for places, top in zip(ranks, np.maximum.reduce(ranks, 1).tolist(), strict=True):
        if count * (top + 1) >= 1 << 62:
            codes, count = _ranks(codes[None], rounded=False)[0], outcomes
        codes, count = codes * (top + 1) + places, count * (top + 1)
    return _ranks(codes[None], rounded=False)[0]


def _ranks(rows: Array, *, rounded: bool) -> Array:
    """For each entry, how many distinct values in its row are smaller. NaN is the largest."""
    at = np.arange(len(rows))[:, None], rows.argsort()
    ordered, ranks = rows[at], np.zeros(rows.shape, dtype=np.int64)
    lower, upper = ordered[:, :-1], ordered[:, 1:]
    is_new = (upper != lower) & (lower == lower)
    if rounded:
        sizes = np.abs(ordered).max(axis=1, keepdims=True, initial=0, where=np.isfinite(ordered))
        with np.errstate(invalid="ignore"):
            is_new &= ~(upper - lower <= 1e-11 * sizes)
    ranks[at[0], at[1][:, 1:]] = is_new.cumsum(axis=1)
    return ranks


def are_fixed(groups: list[list[Array]], space: Space) -> bool:
    return not np.count_nonzero(space.codes([value for group in groups for value in group]))


def are_independent(groups: list[list[Array]], space: Space) -> bool:
    """Mutual independence: each combination of values has the product of their probabilities."""
    if len(groups) > 1:
        codes = [space.codes(group) for group in groups]
    elif len(sample := groups[0][0]) > 1:
        codes = list(_ranks(sample.T, rounded=space.rounded))
    else:
        return True
    marginals = [space.law(code, code.max() + 1) for code in codes]
    if (cells := math.prod(map(len, marginals))) > len(space.weights):
        return False
    cell, product = np.zeros_like(codes[0]), np.ones(1, dtype=space.weights.dtype)
    for code, marginal in zip(codes, marginals, strict=True):
        cell = cell * len(marginal) + code
    joint, marginals = _lowest(space.law(cell, cells)), list(map(_lowest, marginals))
    # A product of laws in lowest terms is in lowest terms, so if the totals agree nothing overflows.
    if joint.dtype != float and math.prod(int(m.sum()) for m in marginals) != joint.sum():
        return False
    for marginal in marginals:
        product = np.multiply.outer(product, marginal).ravel()
    return _are_equal(joint, product)


def have_one_law(groups: list[list[Array]], space: Space) -> bool:
    count = len(space.weights)
    stacked = [
        np.concatenate([np.broadcast_to(side, (count, *side.shape[1:])) for side in pair])
        for pair in zip(*groups, strict=True)
    ]
    codes = space.codes(stacked, times=2)
    return _are_equal(
        *(space.law(half, codes.max() + 1) for half in (codes[:count], codes[count:]))
    )


def reorderings(count: int) -> list[list[int]]:
    """A swap and a rotation, from which every other follows."""
    places = list(range(count))
    return [places[1::-1] + places[2:], places[1:] + places[:1]]


def are_exchangeable(groups: list[list[Array]], space: Space) -> bool:
    ((sample,),) = groups
    orders = reorderings(sample.shape[-1])
    return all(have_one_law([[sample], [sample[:, order]]], space) for order in orders)


def _lowest(law: Array) -> Array:
    return law if law.dtype == float else law // np.gcd.reduce(law)


def _are_equal(first: Array, second: Array) -> bool:
    if first.dtype == float:
        return bool(np.all(np.abs(first - second) <= _ROUNDING * second))
    return not np.count_nonzero(first != second)
