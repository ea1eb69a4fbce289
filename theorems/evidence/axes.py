"""The axes of a value: one for each bound variable, innermost first; the outcomes; its own shape.

Leading axes may be missing or have length 1, as NumPy's broadcasting allows.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from theorems.evidence.numbers import Array, Value
from theorems.language.terms import Formula, Symbol


@dataclass(frozen=True, eq=False)
class Scope:
    """The values of the bound variables, and how many axes they have taken."""

    bound: Mapping[Symbol, Value] = field(default_factory=dict)
    depth: int = 0

    def binding(self, choices: Mapping[Symbol, Value]) -> Scope:
        ones = (1,) * (self.depth + 1)
        new = {
            v: c.map(lambda a: a.reshape(len(a), *ones, *a.shape[1:])) for v, c in choices.items()
        }
        return type(self)({**self.bound, **new}, self.depth + 1)


TOP = Scope()


def last(count: int) -> tuple[int, ...]:
    return tuple(range(-count, 0))


def widened(array: Array, axes: int) -> Array:
    return array.reshape(array.shape + (1,) * axes) if axes else array


def padded(array: Array, ndim: int) -> Array:
    return array.reshape((1,) * (ndim - array.ndim) + array.shape)


def spread(array: Array, count: int, ndim: int) -> Array:
    """The array with a first axis of length `count` for the innermost bound variable."""
    array = padded(array, ndim)
    return array if len(array) == count else np.broadcast_to(array, (count, *array.shape[1:]))


def picked(array: Array, position: Array, rank: int) -> Array:
    """Index the first of the array's last `rank` axes."""
    if all(length == 1 for length in array.shape[:-rank]):
        rows = array.reshape(array.shape[-rank:])
        return rows[padded(position, max(position.ndim, array.ndim - rank))]
    position = widened(position, rank)
    ndim = max(array.ndim, position.ndim)
    return np.take_along_axis(padded(array, ndim), padded(position, ndim), axis=-rank).squeeze(
        -rank
    )


def aligned(formula: Formula, sides: list[Value]) -> list[Value]:
    """The sides of a relation, with a literal 0 stretched to the shape of the others."""
    if not (rank := max(len(arg.shape) for arg in formula.args)):
        return sides
    return [
        s.map(widened, rank - len(arg.shape)) for s, arg in zip(sides, formula.args, strict=True)
    ]
