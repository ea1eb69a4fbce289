"""The first release saved an instance's values as text alone. This reads their numbers back."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from theorems.records.quantities import Listing, Quantity, Ratio
from theorems.records.run import Comparison, Instance, Place, Run

_BRACKETS = {"()": "array", "{}": "set"}
_MAX_DEPTH = 8


def add_numbers(run: Run) -> None:
    for claim in run.claims:
        instances = [c.instance for c in claim.checks] + [e.instance for e in claim.exercises]
        for instance in filter(None, instances):
            _complete(instance)


def _complete(instance: Instance) -> None:
    instance.weights = instance.weights or list(map(parsed, instance.probabilities))
    for value in instance.values:
        if not value.quantities:
            value.quantities = list(map(parsed, value.shown))
            value.expectation = parsed(value.mean) if value.mean else None
            value.all_entries = list(map(parsed, value.entries))
    for comparisons in (instance.conclusion, instance.broken, *instance.steps.values()):
        for comparison in comparisons:
            comparison.quantities = comparison.quantities or list(map(parsed, comparison.sides))
            comparison.at = comparison.at or _places(comparison)


def _places(comparison: Comparison) -> list[Place]:
    parts = (part.partition(" = ") for part in _items(comparison.where))
    return [Place(name, parsed(value) if value else None) for name, _, value in parts]


def _items(text: str) -> Iterator[str]:
    """The text, cut at the commas that stand outside all brackets."""
    depth = start = 0
    for mark in re.finditer(r"[({]|[)}]|, ", text):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if mark[0] == ", " and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    if text:
        yield text[start:]


def parsed(text: str, depth: int = 0) -> Quantity:
    if depth > _MAX_DEPTH:
        return text
    if " ↦ " in text:
        pairs = (item.split(" ↦ ") for item in _items(text))
        sides = (tuple(parsed(side, depth + 1) for side in pair) for pair in pairs)
        return Listing(tuple(Listing(pair, "pair") for pair in sides), "function")
    if kind := _BRACKETS.get(text[:1] + text[-1:]):
        items = list(_items(text[1:-1]))
        kept = tuple(parsed(item, depth + 1) for item in items if item != "…")
        return Listing(kept, kind, "…" in items)  # type: ignore[arg-type]
    plain = text.replace("−", "-")
    if whole := re.fullmatch(r"(-?\d{1,300})(?:/([1-9]\d{0,300}))?", plain):
        return Ratio(int(whole[1]), int(whole[2])) if whole[2] else int(whole[1])
    is_decimal = re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", plain)
    return float(plain) if is_decimal and math.isfinite(float(plain)) else text
