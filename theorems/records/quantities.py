"""The values on an instance as numbers, and the one way in which a run also spells them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct


class Ratio(Struct, frozen=True, tag="ratio"):
    top: int
    bottom: int

    def __float__(self) -> float:
        return self.top / self.bottom


class Listing(Struct, frozen=True, tag="listing"):
    """A matrix is an array of its rows, and a function has pairs of an argument and a value."""

    items: tuple[Quantity, ...]
    kind: Literal["array", "set", "function", "pair"] = "array"
    #: Whether further items are left out.
    cut: bool = False

    @property
    def is_matrix(self) -> bool:
        rows = [row for row in self.items if isinstance(row, Listing) and row.kind == "array"]
        are_flat = not any(isinstance(entry, Listing) for row in rows for entry in row.items)
        return self.kind == "array" and bool(rows) and len(rows) == len(self.items) and are_flat


#: A string stands for what JSON has no number for, such as ∞.
Quantity: TypeAlias = int | float | str | Ratio | Listing

_LAYOUTS = {
    "array": ("(", ", ", ")"),
    "set": ("{", ", ", "}"),
    "function": ("", ", ", ""),
    "pair": ("", " ↦ ", ""),
}


def is_cut(quantity: Quantity) -> bool:
    return isinstance(quantity, Listing) and (quantity.cut or any(map(is_cut, quantity.items)))


def joined(listing: Listing, write: Callable[[Quantity], str]) -> str:
    start, between, end = _LAYOUTS[listing.kind]
    return start + between.join([*map(write, listing.items), *["…"] * listing.cut]) + end


def signed(number: float, spec: str = "") -> str:
    """With a true minus sign."""
    return "−" * (number < 0) + format(abs(number), spec)


def written(quantity: Quantity) -> str:
    match quantity:
        case Listing():
            return joined(quantity, written)
        case Ratio(top, bottom):
            return f"{signed(top)}/{bottom}"
        case str():
            return quantity
    return signed(quantity, ".10g" if isinstance(quantity, float) else "")
