"""Formulas over normal forms, with negation pushed down to the comparisons."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from theorems.kernel.algebra import Values, put
from theorems.kernel.normal import ONE, TRUTH_KINDS, ZERO, Head, Poly, Rational

T = TypeVar("T")


def _hashed_once(cls: type[T]) -> type[T]:
    """A dataclass would go through all its parts each time."""
    whole = cls.__hash__

    def once(self: Any) -> int:
        if self._hash is None:
            object.__setattr__(self, "_hash", whole(self))  # type: ignore[call-arg]
        return self._hash

    cls._hash, cls.__hash__ = None, once  # type: ignore[attr-defined,method-assign]
    return cls


@_hashed_once
@dataclass(frozen=True)
class Literal:
    """`left - right` compared with zero by one of "=", "≠", "≥" and ">"."""

    relation: str
    left: Poly
    right: Poly = ZERO
    poly: Poly = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "poly", self.left - self.right if self.right.terms else self.left)

    @staticmethod
    def holds(relation: str, value: Rational) -> bool:
        return {"=": value == 0, "≠": value != 0, "≥": value >= 0, ">": value > 0}[relation]


@_hashed_once
@dataclass(frozen=True)
class Junction:
    every: bool
    parts: tuple[Proposition, ...]


@_hashed_once
@dataclass(frozen=True)
class Quantified:
    every: bool
    variable: Head
    body: Proposition


Proposition: TypeAlias = Literal | Junction | Quantified
TRUE, FALSE = Junction(True, ()), Junction(False, ())


def compare(relation: str, left: Poly, right: Poly = ZERO) -> Proposition:
    literal = Literal(relation, left, right)
    if (value := literal.poly.constant) is not None:
        return TRUE if Literal.holds(relation, value) else FALSE
    if relation == "≠" and left.atom and left.atom.kind in TRUTH_KINDS and right in (ZERO, ONE):
        return Literal("=", left, ONE - right)
    return literal


def join(every: bool, parts: Iterable[Proposition]) -> Proposition:
    kept: dict[Proposition, None] = {}
    for part in parts:
        if isinstance(part, Junction) and part.every == every:
            kept |= dict.fromkeys(part.parts)
        elif isinstance(part, Junction) and not part.parts:
            return part
        else:
            kept[part] = None
    return next(iter(kept)) if len(kept) == 1 else Junction(every, tuple(kept))


def quantify(every: bool, variable: Head, body: Proposition) -> Proposition:
    if isinstance(body, Junction) and body.every == every:
        return join(every, (quantify(every, variable, part) for part in body.parts))
    # No range is empty, and membership of a set is a condition in the body.
    used = any(variable in poly.free for poly in polys_in(body))
    return Quantified(every, variable, body) if used else body


def negate(proposition: Proposition) -> Proposition:
    match proposition:
        case Literal("=" | "≠" as relation, left, right):
            return compare("≠" if relation == "=" else "=", left, right)
        case Literal(relation, left, right):
            return compare(">" if relation == "≥" else "≥", right, left)
        case Junction(every, parts):
            return join(not every, map(negate, parts))
        case Quantified(every, variable, body):
            return quantify(not every, variable, negate(body))


def map_polys(proposition: Proposition, image: Callable[[Poly], Poly]) -> Proposition:
    match proposition:
        case Literal(relation, left, right):
            sides = image(left), image(right)
            is_same = sides[0] is left and sides[1] is right
            return proposition if is_same else compare(relation, *sides)
        case Junction(every, parts):
            return join(every, (map_polys(part, image) for part in parts))
        case Quantified(every, variable, body):
            return quantify(every, variable, map_polys(body, image))


def with_values(proposition: Proposition, values: Values) -> Proposition:
    return map_polys(proposition, lambda poly: put(poly, values))


def polys_in(proposition: Proposition) -> Iterator[Poly]:
    match proposition:
        case Literal(_, left, right):
            yield from (left, right)
        case Junction(_, parts):
            for part in parts:
                yield from polys_in(part)
        case Quantified(_, _, body):
            yield from polys_in(body)


def prefix_of(proposition: Proposition) -> tuple[tuple[Head, ...], Proposition]:
    """The leading universal variables, and what they govern."""
    variables = []
    while isinstance(proposition, Quantified) and proposition.every:
        variables.append(proposition.variable)
        proposition = proposition.body
    return tuple(variables), proposition


def heads_in(proposition: Proposition) -> tuple[frozenset[Head], frozenset[Head]]:
    """Those that are free in it, and those that one of its quantifiers binds."""
    match proposition:
        case Literal(_, left, right):
            return left.free | right.free, frozenset()
        case Junction(_, parts):
            free, bound = zip(*map(heads_in, parts), strict=True) if parts else ((), ())
            return frozenset().union(*free), frozenset().union(*bound)
        case Quantified(_, variable, body):
            inner, others = heads_in(body)
            return inner - {variable}, others | {variable}
