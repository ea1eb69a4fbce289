"""Recorded numbers as a reader wants them: decimals cut short, and matrices in rows and columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TypeAlias

from markupsafe import Markup, escape

from theorems.records.quantities import Listing, Quantity, Ratio, is_cut, joined, signed, written
from theorems.report.languages import _

_ROUNDING_ERROR = 1e-14

#: How to write one number.
Digits: TypeAlias = Callable[[Quantity], str]
#: `in_text` or `in_html`.
Medium: TypeAlias = Callable[[Quantity, Digits], str]


def rounded(number: Quantity, dust: str = "≈0") -> str:
    if not isinstance(number, float):
        return _("undefined") if number == "nan" else written(number)
    size = abs(number)
    if 0 < size < _ROUNDING_ERROR:
        return dust
    is_whole = size < 1e10 and float(f"{size:.10g}").is_integer()
    return signed(number, ".0f" if is_whole or 1e5 <= size < 1e9 else ".5g")


def plain(number: float, digits: int = 4) -> str:
    """So many significant digits, with thousands apart and never an exponent."""
    if 0 < abs(number) < 1e-20:
        return "nearly 0"
    return "−" * (number < 0) + f"{Decimal(f'{abs(number):.{digits}g}'):,f}"


def without_dust(number: Quantity) -> str:
    return rounded(number, "0")


def probability(number: Quantity) -> str:
    """However small it is, it is no rounding error."""
    return written(number) if isinstance(number, float) and number < 1e-4 else rounded(number)


def aligned(entries: Sequence[Quantity]) -> list[str]:
    """A column of a long table, with the same number of decimal places all the way down."""
    numbers = [float(e) for e in entries if isinstance(e, int | float | Ratio) and _fits(e)]
    is_plain = len(numbers) == len(entries) and not all(n.is_integer() for n in numbers)
    if not is_plain or not 0.01 < max(map(abs, numbers)) < 1e5:
        return list(map(in_text, entries))
    return [signed(round(number, 4), ".4f") for number in numbers]


def _fits(number: int | float | Ratio) -> bool:
    return abs(number.top if isinstance(number, Ratio) else number) < 1e300


def telling_apart(sides: Sequence[Quantity]) -> Digits:
    """Rounding, unless that would make two different sides look alike."""
    is_enough = len(set(map(in_text, sides))) == len({in_text(side, written) for side in sides})
    return rounded if is_enough else written


def _rows(matrix: Listing, digits: Digits) -> list[list[str]]:
    rows = [list(map(digits, row.items)) for row in matrix.items if isinstance(row, Listing)]
    if not is_cut(matrix):
        return rows
    # Of a matrix that is not all there, a corner says enough.
    corner = [row[:3] + ["…"] * (len(row) > 3) for row in rows[:3]]
    return corner + [["⋮"] * len(corner[0])] * (len(rows) > 3)


def in_text(quantity: Quantity, digits: Digits = rounded) -> str:
    """A matrix stands on one line, as [1, 0; 0, 1]."""
    if not isinstance(quantity, Listing):
        return digits(quantity)
    if quantity.is_matrix:
        return f"[{'; '.join(map(', '.join, _rows(quantity, digits)))}]"
    return joined(quantity, lambda item: in_text(item, digits))


def in_html(quantity: Quantity, digits: Digits = rounded) -> Markup:
    if not isinstance(quantity, Listing):
        return escape(digits(quantity))
    if quantity.is_matrix:
        rows = "".join(
            f"<mtr>{''.join(f'<mtd><mn>{escape(entry)}</mn></mtd>' for entry in row)}</mtr>"
            for row in _rows(quantity, digits)
        )
        body = f"<mrow><mo>[</mo><mtable>{rows}</mtable><mo>]</mo></mrow>"
        return Markup(f'<span class="matrix"><math>{body}</math></span>')
    if quantity.kind == "pair":
        arrow = Markup("\N{NO-BREAK SPACE}↦\N{NO-BREAK SPACE}")
        return arrow.join(in_html(item, digits) for item in quantity.items)
    return Markup(joined(quantity, lambda item: in_html(item, digits)))
