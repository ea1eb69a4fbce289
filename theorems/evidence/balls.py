"""The second look: exact fractions, and balls where exp, log, a root or a tolerance occurs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq

from theorems.evidence.floats import BY_SIGN
from theorems.evidence.given import Given, short_fraction, to_float
from theorems.evidence.numbers import (
    FALSE,
    NEARLY_FALSE,
    NEARLY_TRUE,
    TRUE,
    UNKNOWN,
    Array,
    Bound,
    Numbers,
    Unsure,
    Value,
)
from theorems.language.operators import Operator

#: The bits of the first balls, and of the finest. A fraction that outgrows the latter becomes a ball.
FIRST_PRECISION, MAX_PRECISION = 512, 1 << 15
_NEARBY_DENOMINATOR = 20_000
#: Up to this many entries, finding the distinct ones costs more than it saves.
_FEW = 256

#: What a float that is no short fraction stands for: a ball as wide as the tolerance; the same,
#: unless a simple fraction is within rounding of it; that fraction or else itself; or itself.
Rounded: TypeAlias = Literal["ball", "nearby or ball", "nearby", "itself"]
Real: TypeAlias = Any
NAN = arb.nan()


@lru_cache(maxsize=1 << 12)
def nearby_fraction(x: float) -> Fraction | None:
    fraction = Fraction(x).limit_denominator(_NEARBY_DENOMINATOR)
    return fraction if abs(fraction - x) <= 1e-13 * max(1.0, abs(x)) else None


def _rational(number: Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


@lru_cache(maxsize=1 << 12)
def _short(x: float) -> Real:
    """A float that is not rounded, as the number that it stands for."""
    return _rational(short_fraction(x) or Fraction(x)) if math.isfinite(x) else arb(x)


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _is_infinite(x: Real) -> bool:
    return type(x) is arb and not x.is_finite() and (x > 0 or x < 0)


def _has_no_value(x: Real) -> bool:
    return type(x) is arb and x.is_nan()


def _magnitude(x: Real) -> int | None:
    """About log₂|x|. None for what may be zero, or is not finite."""
    if type(x) is fmpq:
        return x.p.bit_length() - x.q.bit_length() if x else None
    if not x.is_finite() or not (x > 0 or x < 0):
        return None
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def as_floats(array: Array) -> Array:
    if array.dtype != object:
        return array
    try:
        return array.astype(float)
    except OverflowError:
        return _each(to_float, array).astype(float)


class Balls(Numbers):
    def __init__(
        self, tolerance: float, *, are_draws: bool, bits: int, rounded: Rounded = "ball"
    ) -> None:
        self._tolerance, self._are_draws = tolerance, are_draws
        self.bits, self._rounded = bits, rounded
        #: The most bits by which one number was smaller than another that it was added to.
        self._span = 0

    @contextmanager
    def active(self) -> Iterator[None]:
        with ctx.workprec(self.bits), np.errstate(all="ignore"):
            yield

    @property
    def needed_bits(self) -> int:
        """Agreement to fewer bits could come from a small term that was lost beside a large one."""
        return 256 + 4 * self._span

    def _undecided(self, *values: Value) -> None:
        if self.bits < MAX_PRECISION and not any(value.bound.rounded for value in values):
            raise Unsure
        self.undecided = True

    def constant(self, number: Fraction) -> Value:
        return Value(np.array([_rational(number)], dtype=object))

    def given(self, given: Given) -> Value:
        is_ball = False

        def real(x: float | Fraction) -> Real:
            nonlocal is_ball
            if isinstance(x, Fraction):
                return _rational(x)
            if not math.isfinite(x):
                return arb(x)
            fraction = (
                short_fraction(x) if self._rounded != "ball" or not given.bound.rounded else None
            )
            if fraction is None and self._rounded.startswith("nearby"):
                fraction = nearby_fraction(x)
            if fraction is None and self._rounded.endswith("ball"):
                is_ball = True
                return arb(
                    x, self._tolerance * max(abs(x), 0.0 if self._are_draws else given.floor)
                )
            return _rational(Fraction(x) if fraction is None else fraction)

        if given.originals is None and not given.bound.rounded and given.floats.size <= _FEW:
            entries = list(map(_short, given.floats.ravel().tolist()))
            array = np.array(entries, dtype=object).reshape(given.floats.shape)
        elif given.originals is None:
            distinct, places = np.unique(given.floats, return_inverse=True)
            array = _each(real, distinct.astype(object))[places.ravel()].reshape(given.floats.shape)
        else:
            array = _each(real, given.originals.ravel()).reshape(given.floats.shape)
        is_rational = not is_ball and np.isfinite(given.floats).all()
        return Value(array, Bound(0, 0, int(is_rational), is_ball, given.bound.integer))

    def pi(self) -> Value:
        return Value(np.array([arb.pi()], dtype=object), Bound(denominator=0))

    def _result(self, array: Array, *of: Value, rational: bool = True) -> Value:
        """Here a denominator of 1 only says that no entry is a ball."""
        is_rational = rational and all(value.bound.denominator for value in of)
        rounded = any(value.bound.rounded for value in of)
        return Value(array, Bound(0, 0, int(is_rational), rounded))

    def _kept_short(self, array: Array, *of: Value, rational: bool = True) -> Value:
        height = max([x.height_bits() for x in array.flat if type(x) is fmpq], default=0)
        if height > MAX_PRECISION:
            self._span = max(self._span, MAX_PRECISION // 8)
            array, rational = _each(arb, array), False
        return self._result(array, *of, rational=rational)

    def _sum(self, x: Real, y: Real) -> Real:
        if type(x) is arb or type(y) is arb:
            left, right = _magnitude(x), _magnitude(y)
            if left is not None and right is not None:
                self._span = max(self._span, abs(left - right))
            self._span = max(
                self._span, *(z.height_bits() if type(z) is fmpq else 0 for z in (x, y))
            )
        return x + y

    def _product(self, x: Real, y: Real) -> Real:
        """A factor such as 1 + 10⁻³⁰⁰ hides a small term too."""
        if type(x) is not type(y):
            self._span = max(self._span, (x if type(x) is fmpq else y).height_bits())
        return _times(x, y)

    def _may_lose_terms(self, *values: Value) -> bool:
        bounds = [value.bound for value in values]
        return not all(b.denominator for b in bounds) and not any(b.rounded for b in bounds)

    def add(self, a: Value, b: Value) -> Value:
        is_watched = self._may_lose_terms(a, b)
        return self._result(
            _each(self._sum, a.array, b.array) if is_watched else a.array + b.array, a, b
        )

    def subtract(self, a: Value, b: Value) -> Value:
        if self._may_lose_terms(a, b):
            return super().subtract(a, b)
        return self._result(a.array - b.array, a, b)

    def multiply(self, a: Value, b: Value) -> Value:
        is_plain = a.bound.denominator and b.bound.denominator
        times = self._product if self._may_lose_terms(a, b) else _times
        array = a.array * b.array if is_plain else _each(times, a.array, b.array)
        return self._kept_short(array, a, b)

    def _apply(self, function: Callable[..., Real], *values: Value) -> Value:
        """`function` gives None where its arguments' balls are too wide to tell."""

        def guarded(*reals: Real) -> Real:
            if any(map(_has_no_value, reals)):
                return NAN
            if (result := function(*reals)) is None:
                self._undecided(*values)
                return NAN
            return result

        array = _each(guarded, *(value.array for value in values))
        return self._kept_short(array, *values, rational=all(type(x) is fmpq for x in array.flat))

    def divide(self, a: Value, b: Value) -> Value:
        def inverse(x: Real) -> Real:
            return 1 / x if x > 0 or x < 0 else NAN if x == 0 else None

        return self.multiply(a, self._apply(inverse, b))

    def whole_power(self, a: Value, count: int) -> Value:
        if count == 2 and a.bound.denominator:
            return self.multiply(a, a)
        return self._apply(lambda x: self._whole_power(x, count), a)

    def _whole_power(self, x: Real, count: int) -> Real:
        if (
            type(x) is fmpq
            and x.height_bits() * abs(count) > MAX_PRECISION
            and abs(x) not in (0, 1)
        ):
            self._span = max(self._span, x.height_bits(), count.bit_length())
            x = arb(x)
        elif type(x) is fmpq and abs(count) > MAX_PRECISION:
            count = 2 + count % 2
        return _times(x, x) if count == 2 else x**count

    def _power(self, x: Real, y: Real) -> Real:
        if x == 0:
            return fmpq(0) if y > 0 else fmpq(1) if y == 0 else arb.pos_inf() if y < 0 else None
        if type(y) is fmpq and y.q == 1:
            return self._whole_power(x, int(y.p)) if y >= 0 or x > 0 or x < 0 else None
        if x < 0:
            return None if type(y) is arb and y.contains_integer() else NAN
        if type(x) is type(y) is fmpq and y.q < 64:
            root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return self._whole_power(root, int(y.p))
        return self._exp(_times(y, self._log(x))) if x > 0 else None

    def _exp(self, x: Real) -> Real:
        self._span = max(self._span, abs(_magnitude(x) or 0))
        if x == 0 or _is_infinite(x):
            return fmpq(1) if x == 0 else x if x > 0 else fmpq(0)
        return result if (result := arb(x).exp()).is_finite() else None

    def _log(self, x: Real) -> Real:
        self._span = max(self._span, x.height_bits() if type(x) is fmpq else 0)
        if x > 0:
            return fmpq(0) if x == 1 else x if _is_infinite(x) else arb(x).log()
        return NAN if x < 0 else arb.neg_inf() if x == 0 else None

    def power(self, a: Value, b: Value) -> Value:
        return self._apply(self._power, a, b)

    def exp(self, a: Value) -> Value:
        return self._apply(self._exp, a)

    def log(self, a: Value) -> Value:
        return self._apply(self._log, a)

    def sqrt(self, a: Value) -> Value:
        def root(x: Real) -> Real:
            if type(x) is fmpq:
                self._span = max(self._span, x.height_bits())
                return self._power(x, fmpq(1, 2))
            if x < 0 or x >= 0:
                return x.sqrt()
            # Rounding may have taken a sum of squares just below zero.
            return x.upper().sqrt().union(arb(0)) if a.bound.rounded and x.mid() >= 0 else None

        return self._apply(root, a)

    def normal_cdf(self, a: Value) -> Value:
        def share(x: Real) -> Real:
            self._span = max(self._span, abs(_magnitude(x) or 0))
            if x == 0 or _is_infinite(x):
                return fmpq(1, 2) if x == 0 else fmpq(int(x > 0))
            return (-arb(x) / arb(2).sqrt()).erfc() / 2

        return self._apply(share, a)

    def larger(self, a: Value, b: Value) -> Value:
        return self._result(_each(_larger, a.array, b.array), a, b)

    def _reduced(self, function: Callable[..., Real], a: Value) -> Array:
        return np.frompyfunc(function, 2, 1).reduce(a.array, axis=0)

    def total(self, a: Value) -> Value:
        array = self._reduced(self._sum, a) if self._may_lose_terms(a) else a.array.sum(axis=0)
        return Value(array, a.bound)

    def product(self, a: Value) -> Value:
        return self._kept_short(self._reduced(_times, a), a)

    def largest(self, a: Value) -> Value:
        return Value(self._reduced(_larger, a), a.bound)

    def matmul(self, a: Value, b: Value) -> Value:
        if not self._may_lose_terms(a, b):
            return self._kept_short(a.array @ b.array, a, b)
        terms = self.multiply(a.map(np.expand_dims, -1), b.map(np.expand_dims, -3))
        return self.total(terms.map(np.moveaxis, -2, 0))

    def compare(self, op: Operator, a: Value, b: Value, lenient: bool) -> Array:
        below, equal, above = (TRUE if holds else FALSE for holds in BY_SIGN[op])
        if a.bound.denominator and b.bound.denominator:
            if below == above:
                return np.where(a.array == b.array, equal, below)
            return np.where(
                a.array > b.array if below == equal else a.array >= b.array, above, below
            )
        close, rounded = NEARLY_TRUE if equal else NEARLY_FALSE, a.bound.rounded or b.bound.rounded

        def truth(x: Real, y: Real) -> float:
            if _has_no_value(x) or _has_no_value(y):
                return UNKNOWN
            if _is_infinite(x) or _is_infinite(y):
                return below if x < y else above if x > y else equal
            gap = x - y if rounded else self._sum(x, -y)
            is_close = rounded and self._is_within_tolerance(gap, x, y)
            if gap < 0 or gap > 0:
                is_forgiven = is_close and self._are_draws and lenient and equal
                return close if is_forgiven else below if gap < 0 else above
            if gap == 0 or (rounded and gap.mid() == 0):
                return equal
            if is_close or (not rounded and self._agree(gap, x, y)):
                return close
            self._undecided(a, b)
            return UNKNOWN

        return _each(truth, a.array, b.array).astype(float)

    def _is_within_tolerance(self, gap: Real, x: Real, y: Real) -> bool:
        size = arb(1).max(abs(arb(x).mid())).max(abs(arb(y).mid()))
        return bool(abs(arb(gap).mid()) <= size * self._tolerance)

    def _agree(self, gap: arb, x: Real, y: Real) -> bool:
        sizes = [size for size in map(_magnitude, (x, y)) if size is not None]
        allowed = arb(2) ** ((max(sizes) if sizes else 0) - 128 - self._span)
        if self.bits < self.needed_bits or not gap.rad() < allowed:
            return False
        self.precision = self.bits
        return True

    def indicator(self, truth: Array) -> Value:
        self.note_event(truth)
        options = np.array([fmpq(0), NAN, fmpq(1)], dtype=object)
        array = options[1 + np.sign(truth - UNKNOWN).astype(int)]
        return Value(array, Bound(denominator=int(not np.any(truth == UNKNOWN))))

    def choose(self, indicator: Value, a: Value, b: Value) -> Value:
        array = _each(
            lambda i, x, y: x if i == 1 else y if i == 0 else NAN, indicator.array, a.array, b.array
        )
        return self._result(array, indicator, a, b)

    def machine(self, a: Value) -> tuple[Array, bool]:
        def survives(x: Real) -> bool:
            if type(x) is arb or not math.isfinite(number := to_float(x)):
                return _is_infinite(x) or _has_no_value(x)
            return x == _short(number)

        return as_floats(a.array), all(map(survives, a.array.flat))

    def comparable(self, values: list[Value]) -> tuple[list[Array], bool]:
        ranks: dict[Any, int] = {}

        def rank(x: Real) -> int:
            # An fmpq is slow to hash.
            return ranks.setdefault((int(x.p), int(x.q)) if type(x) is fmpq else str(x), len(ranks))

        reals = (x for value in values for x in value.array.flat)
        if any(type(x) is arb and x.is_finite() for x in reals):
            return [as_floats(value.array) for value in values], True
        return [_each(rank, value.array).astype(float) for value in values], False


def _times(x: Real, y: Real) -> Real:
    if type(x) is type(y) is fmpq:
        return x * y
    if _is_infinite(x) or _is_infinite(y):
        signs = [int(z > 0) - int(z < 0) for z in (x, y)]
        return arb(math.inf * signs[0] * signs[1])
    return fmpq(0) if (x == 0 or y == 0) and arb(x + y).is_finite() else x * y


def _larger(x: Real, y: Real) -> Real:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))
