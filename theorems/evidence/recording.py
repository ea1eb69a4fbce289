"""Numbers of any kind, as a run records them."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from theorems.evidence.given import to_float
from theorems.language.printer import latex, text
from theorems.language.terms import Node
from theorems.records.quantities import Listing, Quantity, Ratio, written
from theorems.records.run import Math

_MAX_SHOWN = 8
_MAX_TOP, _MAX_BOTTOM = 10**18, 10**6


def math_of(node: Node, *, decimals: bool = True) -> Math:
    return Math(latex(node, decimals=decimals), text(node, decimals=decimals))


def quantity(value: Any) -> Quantity:
    if type(value) is float and math.isfinite(value):
        return value + 0.0
    if isinstance(value, np.ndarray) and value.ndim:
        first = value[:_MAX_SHOWN].tolist() if value.ndim == 1 else value[:_MAX_SHOWN]
        return Listing(tuple(map(quantity, first)), cut=len(value) > _MAX_SHOWN)
    number = value.item() if isinstance(value, (np.ndarray, np.generic)) else value
    if isinstance(number, (fmpq, int, Fraction)):
        top, bottom = int(number.numerator), int(number.denominator)
        if abs(top) < _MAX_TOP and bottom <= _MAX_BOTTOM:
            return top if bottom == 1 else Ratio(top, bottom)
        number = arb(fmpq(top, bottom))
    if isinstance(number, arb) and number.is_finite() and not 1e-300 < abs(number.mid()) < 1e300:
        is_signed = number > 0 or number < 0
        return (
            number.str(10, radius=False).replace("-", "−").replace("e−", "e-") if is_signed else 0.0
        )
    if math.isfinite(number := to_float(number)):
        return number + 0.0
    return "nan" if math.isnan(number) else "∞" if number > 0 else "−∞"


def plainly(value: Any) -> Quantity:
    """An array with one entry is recorded as that number."""
    array = np.asarray(value)
    return quantity(array.flat[0] if array.size == 1 else array)


def shown(value: Any) -> str:
    return written(quantity(value))


def as_float(value: Any) -> float | None:
    """The value as one finite float, if it is one."""
    if np.ndim(value):
        return None
    return number if math.isfinite(number := to_float(np.asarray(value).item())) else None
