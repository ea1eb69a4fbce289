"""The axes of a value: one for each bound variable, innermost first; the outcomes; its own shape.

Leading axes may be missing or have length 1, as NumPy's broadcasting allows.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from theorems.evidence.keys import Key, key_of
from theorems.evidence.numbers import Array, Value
from theorems.language.terms import Formula, Symbol


class Scope:
    """The values of the bound variables, and how many axes they have taken."""

    __slots__ = ("bound", "depth", "inner", "known", "outer", "own")

    def __init__(self, bound: Mapping[Symbol, Value], depth: int = 0) -> None:
        self.bound, self.depth = bound, depth
        #: The values that were worked out here, and the scopes that were opened within this one.
        self.known: dict[Key, Value] = {key_of(symbol): value for symbol, value in bound.items()}
        self.inner: dict[Key, tuple[Value, Scope]] = {}
        #: A term that mentions none of the variables of its `own` has its value in the outer scope.
        self.own: frozenset[Key] = frozenset(self.known)
        self.outer: Scope | None = None

    def binding(self, choices: Mapping[Symbol, Value]) -> Scope:
        inner = type(self)({v: self._placed(c) for v, c in choices.items()}, self.depth + 1)
        if self.bound:
            inner.bound, inner.outer = {**self.bound, **inner.bound}, self
        return inner

    def under(self, outer: Scope | None) -> Scope:
        """A view of the same values. What `inner` keeps has no `outer`, so that no cycle forms."""
        view = object.__new__(type(self))
        view.bound, view.depth, view.known = self.bound, self.depth, self.known
        view.inner, view.own, view.outer = self.inner, self.own, outer
        return view

    def _placed(self, choices: Value) -> Value:
        array, ones = choices.array, (1,) * (self.depth + 1)
        return Value(array.reshape(len(array), *ones, *array.shape[1:]), choices.bound)

    def forget(self, symbols: set[Key]) -> None:
        """Drop the values that depend on these symbols."""
        for key in [key for key in self.known if not symbols.isdisjoint(key.free)]:
            if key not in self.own:
                del self.known[key]
        for _, inner in self.inner.values():
            inner.forget(symbols)


TOP = Scope({})


def last(count: int) -> tuple[int, ...]:
    return tuple(range(-count, 0))


def widened(array: Array, axes: int) -> Array:
    return array.reshape(array.shape + (1,) * axes) if axes else array


def padded(array: Array, ndim: int) -> Array:
    return array.reshape((1,) * (ndim - array.ndim) + array.shape) if ndim > array.ndim else array


def stretched(array: Array, shape: tuple[int, ...]) -> Array:
    return array if array.shape == shape else np.broadcast_to(array, shape)


#: The shape to which some shapes broadcast.
common_shape = lru_cache(maxsize=1024)(np.broadcast_shapes)


def spread(array: Array, count: int, ndim: int) -> Array:
    """The array with a first axis of length `count` for the innermost bound variable."""
    array = padded(array, ndim)
    return stretched(array, (count, *array.shape[1:]))


def moved_first(array: Array, axis: int) -> Array:
    """`np.moveaxis(array, axis, 0)`, which takes longer than most sums over that axis do."""
    axis %= array.ndim
    return array.transpose(axis, *range(axis), *range(axis + 1, array.ndim))


def first_moved(array: Array, axis: int) -> Array:
    """The inverse of `moved_first`."""
    axis %= array.ndim
    return array.transpose(*range(1, axis + 1), 0, *range(axis + 1, array.ndim))


def picked(array: Array, position: Array, rank: int) -> Array:
    """Index the first of the array's last `rank` axes."""
    batch = array.shape[:-rank]
    if math.prod(batch) == 1:
        return array.reshape(array.shape[-rank:])[padded(position, len(batch))]
    return array[(*_grid(batch), position)]


@lru_cache(maxsize=256)
def _grid(shape: tuple[int, ...]) -> tuple[Array, ...]:
    return np.indices(shape, sparse=True)


def aligned(formula: Formula, sides: list[Value]) -> list[Value]:
    """The sides of a relation, with a literal 0 stretched to the shape of the others."""
    if len(sides) == 2 and len(formula.args[0].shape) == len(formula.args[1].shape):
        return sides
    rank = max(ranks := [len(arg.shape) for arg in formula.args])
    return [side.map(widened, rank - own) for side, own in zip(sides, ranks, strict=True)]
