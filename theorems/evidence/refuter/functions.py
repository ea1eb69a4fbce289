"""Total functions that are linear in their coefficients: a small table, or a short formula."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from theorems.evidence.numbers import Array
from theorems.language.terms import Number, Term
from theorems.language.words import And, Eq, Indicator, Max

_MAX_CELLS = 32


@dataclass(frozen=True)
class Family:
    """The functions of so many numbers. The first coefficient is the constant, or the default."""

    entries: int
    is_table: bool

    @cached_property
    def _side(self) -> int:
        """A table has a cell for the arguments 0, …, side − 1."""
        return max(side for side in (1, 2, 3, 4) if side**self.entries <= _MAX_CELLS)

    @cached_property
    def count(self) -> int:
        if self.is_table:
            return 1 + self._side**self.entries
        return 1 + len(_features([0.0] * self.entries, max))

    def applied(self, coefficients: Array, arguments: Sequence[Array], rank: int) -> Array:
        """`coefficients` has its own axis before the `rank` axes of the function's value."""
        ones, axis = (1,) * rank, -1 - rank
        if self.is_table:
            cell, is_inside = np.zeros(()), np.ones((), dtype=bool)
            for argument in arguments:
                whole = np.rint(argument)
                is_cell = (np.abs(argument - whole) < 1e-9) & (whole >= 0) & (whole < self._side)
                cell, is_inside = cell * self._side + whole, is_inside & is_cell
            place = np.where(is_inside, cell + 1, 0).astype(int)
            batch, outcomes = (np.arange(length) for length in coefficients.shape[:2])
            return coefficients[batch[:, None], outcomes, place]
        value, *weights = np.moveaxis(coefficients, axis, 0)
        for weight, feature in zip(weights, _features(arguments, np.maximum), strict=True):
            value = value + weight * feature.reshape(feature.shape + ones)
        return value

    def terms(self, arguments: Sequence[Term]) -> list[Term]:
        """What each coefficient multiplies. In a table, that is its excess over the default."""
        if not self.is_table:
            return [Number(1), *_features(arguments, Max)]
        cells = itertools.product(range(self._side), repeat=self.entries)
        return [Number(1), *(Indicator(And(*map(Eq, arguments, cell))) for cell in cells)]


def _features(u: Sequence[Any], larger: Callable[[Any, int], Any]) -> list[Any]:
    pairs = list(itertools.islice(itertools.combinations(u, 2), math.comb(4, 2)))
    return [
        *u,
        *(x * x for x in u),
        *map(abs, u),
        *(x * y for x, y in pairs),
        *(abs(x - y) for x, y in pairs[:3]),
        *(larger(abs(x) - 1, 0) for x in u[:1] if len(u) == 1),
    ]
