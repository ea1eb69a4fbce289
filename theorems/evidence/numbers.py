"""What the kinds of number have in common: values with their bounds, and degrees of truth."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from theorems.evidence.given import Given
    from theorems.language.operators import Operator

Array: TypeAlias = np.ndarray[Any, Any]

# "And" takes the least of these, "or" the greatest, and "not" the mirror image.
TRUE = 1.0
#: True if sides that cannot be told apart are equal.
NEARLY_TRUE = 0.875
#: True at the values that the world lists for a variable.
TRUE_AS_LISTED = 0.75
#: A side has no value, or its sign could not be found. Only a guard may hide that.
UNKNOWN = 0.5
FALSE_AS_LISTED, NEARLY_FALSE, FALSE = 0.25, 0.125, 0.0

#: Floats cannot tell apart the multiples of 1/d for a larger d.
MAX_DENOMINATOR = 1 << 50


class Unsure(Exception):
    """These numbers are too coarse for the question, which must be put to finer ones."""


class Bound(NamedTuple):
    """What is known of all the entries of an array."""

    #: No finite entry is larger in magnitude.
    size: float = 0.0
    #: No entry is further from its true value, counting the tolerance that it carries.
    error: float = 0.0
    #: Each true value is a multiple of 1/denominator. It is 0 where that is not known.
    denominator: int = 1
    #: Whether a value from floating-point code went into it.
    rounded: bool = False
    #: Whether it is read from an integer array, as which a user's function then gets it.
    integer: bool = False

    @property
    def pins_value(self) -> bool:
        """Whether only one multiple of 1/denominator is within the error."""
        return self.denominator > 0 and self.error * self.denominator < 0.25


def small(denominator: int) -> int:
    return denominator if denominator <= MAX_DENOMINATOR else 0


def either(a: Bound, b: Bound) -> Bound:
    """For an array whose entries each come from one of the two."""
    denominator = small(math.lcm(a.denominator, b.denominator))
    return Bound(max(a.size, b.size), max(a.error, b.error), denominator, a.rounded or b.rounded)


class Value(NamedTuple):
    array: Array
    bound: Bound = Bound()

    def map(self, rearrange: Callable[..., Array], *arguments: Any) -> Value:
        """The same entries in other places."""
        return Value(rearrange(self.array, *arguments), self.bound)


class Numbers:
    """A kind of number. The evaluator arranges the axes, and leaves all arithmetic to this."""

    #: The bits to which sides agreed that were then taken as equal, if any were.
    precision: int = 0
    #: Whether an event was decided by sides that could not be told apart, or at listed values.
    leaned = listed = False
    #: Whether something was left UNKNOWN although it may have a value.
    undecided = False

    active: Callable[[], AbstractContextManager[Any]]
    constant: Callable[[Fraction], Value]
    given: Callable[[Given], Value]
    pi: Callable[[], Value]
    add: Callable[[Value, Value], Value]
    multiply: Callable[[Value, Value], Value]
    divide: Callable[[Value, Value], Value]
    whole_power: Callable[[Value, int], Value]
    power: Callable[[Value, Value], Value]
    exp: Callable[[Value], Value]
    log: Callable[[Value], Value]
    sqrt: Callable[[Value], Value]
    normal_cdf: Callable[[Value], Value]
    larger: Callable[[Value, Value], Value]
    #: These three reduce the first axis.
    total: Callable[[Value], Value]
    product: Callable[[Value], Value]
    largest: Callable[[Value], Value]
    matmul: Callable[[Value, Value], Value]
    #: The truth of a relation. A `lenient` one is a whole part of a formula, and no event.
    compare: Callable[[Operator, Value, Value, bool], Array]
    indicator: Callable[[Array], Value]
    #: The first value where the indicator is 1, and else the second.
    choose: Callable[[Value, Value, Value], Value]
    #: As floats, and whether they stand for the true values.
    machine: Callable[[Value], tuple[Array, bool]]
    #: Floats that are equal just where the values are, and whether that is only up to rounding.
    comparable: Callable[[list[Value]], tuple[list[Array], bool]]

    def subtract(self, a: Value, b: Value) -> Value:
        return self.add(a, self.negative(b))

    def negative(self, a: Value) -> Value:
        return Value(-a.array, a.bound._replace(integer=False) if a.bound.integer else a.bound)

    def absolute(self, a: Value) -> Value:
        return Value(
            np.abs(a.array), a.bound._replace(integer=False) if a.bound.integer else a.bound
        )

    def mean(self, a: Value, weights: Value, rank: int) -> Value:
        """Over the outcomes, which stand before the last `rank` axes. Their axis stays."""
        spread = weights.map(lambda w: w.reshape(w.shape + (1,) * rank))
        total = self.total(self.multiply(a, spread).map(np.moveaxis, -1 - rank, 0))
        return total.map(np.expand_dims, -1 - rank)

    def decided(self, holds: Array) -> Array:
        return holds.astype(float)

    def both(self, a: Array, b: Array) -> Array:
        return np.minimum(a, b)

    def denied(self, truth: Array) -> Array:
        return TRUE - truth

    def every(self, truth: Array, axes: int | tuple[int, ...]) -> Array:
        return truth if axes == () else np.minimum.reduce(truth, axes)

    def for_all(self, truth: Array, listed: Value) -> Array:
        """Over all numbers, from the truth at the values that are listed along the first axis."""
        return np.minimum(truth.min(axis=0), TRUE_AS_LISTED)

    def note_event(self, truth: Array) -> None:
        doubt = np.abs(truth - UNKNOWN)
        if doubt.min(initial=1) < TRUE - UNKNOWN:
            self.leaned |= bool(np.any(doubt == NEARLY_TRUE - UNKNOWN))
            self.listed |= bool(np.any(doubt == TRUE_AS_LISTED - UNKNOWN))
