"""Which of a world's numbers are exact, and which come from floating-point code."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from theorems.evidence.numbers import Array, Bound, small
from theorems.support.errors import WorldError

EPSILON = 2.0**-52
#: A float is a short fraction if top × bottom, or its digits as a decimal, are below this. About
#: one in ten million of the floats that come from a computation is one by chance.
SHORT = 10**9
_MAX_WHOLE = 2**53
#: Python is quicker than NumPy on so many entries.
_FEW = 256


@lru_cache(maxsize=1 << 14)
def short_fraction(x: float) -> Fraction | None:
    """The whole number or short fraction of which x is the nearest float."""
    if x.is_integer() and abs(x) <= _MAX_WHOLE:
        return Fraction(int(x))
    if float(digits := f"{x:.8e}") == x:
        return Fraction(Decimal(digits))
    top, bottom = abs(x).as_integer_ratio()
    if bottom == 1:
        return Fraction(int(x)) if top // (top & -top) < 1 << 20 else None
    (p, q), (before_p, before_q) = (1, 0), (0, 1)
    while bottom and p * q < SHORT:
        whole, (top, bottom) = top // bottom, (bottom, top % bottom)
        p, q, before_p, before_q = whole * p + before_p, whole * q + before_q, p, q
        if max(p, 1) * q < SHORT and p / q == abs(x):
            return Fraction(p if x > 0 else -p, q)
    return None


def to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


class Given(NamedTuple):
    """An array as a world gives it."""

    floats: Array
    bound: Bound
    #: The entries as they were given, where some are fractions or integers that no float holds.
    originals: Array | None = None
    #: A rounded entry's tolerance is relative to the larger of it and this.
    floor: float = 1.0

    def map(self, rearrange: Any) -> Given:
        originals = None if self.originals is None else rearrange(self.originals)
        return Given(rearrange(self.floats), self.bound, originals, self.floor)


def read(raw: Any, name: str, tolerance: float, *, from_code: bool = False) -> Given:
    """`from_code` says that floats are rounded results, however short they look."""
    try:
        array = np.asarray(raw)
        kind = array.dtype.kind
        if kind == "f" and isinstance(raw, list | tuple) and _is_large(array):
            array, kind = np.asarray(raw, dtype=object), "O"
        if kind == "c" or (kind == "O" and any(map(_is_complex, array.flat))):
            raise WorldError(
                f"The value of {name} is complex, and a statement is about real numbers."
            )
        if kind == "O":
            return _of_objects(array, tolerance, from_code)
        floats = array.astype(float, copy=False)
    except WorldError:
        raise
    except (TypeError, ValueError):
        raise WorldError(f"The value of {name} is not an array of numbers.") from None
    if floats.size <= _FEW:
        bound = _of_few(floats.tobytes(), kind, tolerance, from_code)
    else:
        bound = _of_floats(floats, kind, tolerance, from_code)
    if bound.integer and bound.size >= _MAX_WHOLE:
        return _of_objects(array.astype(object), tolerance, from_code)
    return Given(floats, bound)


@lru_cache(maxsize=1 << 12)
def _of_few(entries: bytes, kind: str, tolerance: float, from_code: bool) -> Bound:
    """A search changes one thing at a time, so most of its small arrays come again."""
    return _of_floats(np.frombuffer(entries), kind, tolerance, from_code)


def _of_floats(floats: Array, kind: str, tolerance: float, from_code: bool) -> Bound:
    if kind in "biu":
        return Bound(largest(floats), integer=True)
    return _bound(largest(floats), None if from_code else _denominator(floats), tolerance)


def _is_complex(entry: Any) -> bool:
    return isinstance(entry, complex | np.complexfloating) or getattr(entry, "is_real", 1) is False


def _is_large(array: Array) -> bool:
    return bool(np.count_nonzero(np.abs(array) >= _MAX_WHOLE))


def largest(floats: Array) -> float:
    """The largest finite magnitude."""
    if floats.size == 1:
        return size if math.isfinite(size := abs(floats.item())) else 0.0
    sizes = np.abs(floats)
    size = float(np.maximum.reduce(sizes, None, initial=0))
    return size if math.isfinite(size) else float(sizes[np.isfinite(sizes)].max(initial=0))


def distinct(floats: Array) -> Collection[float]:
    return set(floats.ravel().tolist()) if floats.size <= _FEW else np.unique(floats).tolist()


def _bound(size: float, denominator: int | None, tolerance: float) -> Bound:
    if denominator is None:
        return Bound(size, tolerance * max(1.0, size) + EPSILON * size, 0, rounded=True)
    is_held = denominator == 1 and size <= _MAX_WHOLE
    return Bound(size, 0.0 if is_held else EPSILON * size + 5e-324, denominator)


def _denominator(floats: Array) -> int | None:
    """None if some entry is no short fraction."""
    if floats.size > _FEW:
        if not all(map(_bottom, floats.flat[:32].tolist())):
            return None
        if np.array_equal(floats, np.rint(floats)) and largest(floats) <= _MAX_WHOLE:
            return 1
    entries = distinct(floats)
    if not all(map(_bottom, entries)):
        return None
    denominator = 1
    for bottom in set(map(_bottom, entries)):
        denominator = small(math.lcm(denominator, bottom))
    return denominator


@lru_cache(maxsize=1 << 14)
def _bottom(x: float) -> int:
    """The denominator of a short fraction, and 0 for any other number."""
    if not math.isfinite(x):
        return 1
    return 0 if (fraction := short_fraction(x)) is None else fraction.denominator


def _of_objects(array: Array, tolerance: float, from_code: bool) -> Given:
    def exactly(entry: Any) -> Fraction | float:
        if isinstance(entry, numbers.Rational):
            return Fraction(int(entry.numerator), int(entry.denominator))
        return Fraction(entry) if isinstance(entry, Decimal) and entry.is_finite() else float(entry)

    entries = [exactly(entry) for entry in array.flat]
    fractions = [entry for entry in entries if isinstance(entry, Fraction)]
    others = np.array([entry for entry in entries if isinstance(entry, float)])
    denominator = None if from_code and len(others) else _denominator(others)
    for fraction in fractions if denominator else ():
        denominator = small(math.lcm(denominator or 0, fraction.denominator))
    floats = np.array(list(map(to_float, entries))).reshape(array.shape)
    bound = _bound(largest(floats), denominator, tolerance)
    if any(not 1e-300 < abs(fraction) < 1e300 for fraction in fractions if fraction):
        bound = bound._replace(size=math.inf, error=math.inf, denominator=0)
    return Given(floats, bound, np.array(entries, dtype=object).reshape(array.shape))
