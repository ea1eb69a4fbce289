"""The rules of an ordered field. A `Known` is made only here, and says which literals it needs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorems.kernel.logic import Literal
from theorems.kernel.normal import (
    ONE,
    TRUTH_KINDS,
    Atom,
    Monomial,
    Poly,
    Rational,
    add,
    is_whole,
    number,
    of,
)


class Unjustified(Exception):
    """A proposal does not fit the rule that it names. That is the prover's fault."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Unjustified(f"the prover proposed {what}")


class Known(NamedTuple):
    """If all of `needs` hold, `poly` is "=", "≠", "≥" or ">" zero."""

    relation: str
    poly: Poly
    needs: frozenset[Literal] = frozenset()

    @property
    def is_absurd(self) -> bool:
        value = self.poly.constant
        return value is not None and not Literal.holds(self.relation, value)


def assumed(literal: Literal) -> Known:
    return Known(literal.relation, literal.poly, frozenset([literal]))


def by_nature(atom: Atom) -> Iterator[Known]:
    """What each kind of atom satisfies, whatever its arguments are."""
    value, head = of(atom), atom.head
    if atom.kind == "call" and head and head.is_size:
        yield from (Known("≥", value - ONE), Known(">", value))
    elif atom.kind == "call" and head and head.below is not None:
        yield from (Known("≥", value), Known("≥", head.below - value - ONE))
    elif atom.kind in TRUTH_KINDS:
        yield from (Known("≥", value), Known("≥", ONE - value))
    elif atom.kind == "abs":
        yield from (Known("≥", value - atom.args[0]), Known("≥", value + atom.args[0]))
    elif atom.kind == "exp":
        yield Known(">", value)
    elif atom.kind == "normal_cdf":
        yield from (Known(">", value), Known(">", ONE - value))
    elif atom.kind == "rank":
        yield Known("≥", value)
    elif atom.kind == "pi":
        yield from (Known(">", value - number(3)), Known(">", number(4) - value))


def one() -> Known:
    return Known(">", ONE)


def tightened(positive: Known) -> Known:
    require(
        positive.relation == ">" and is_whole(positive.poly), "a gap in what is no whole number"
    )
    return Known("≥", positive.poly - ONE, positive.needs)


def square(poly: Poly) -> Known:
    return Known("≥", poly * poly)


def positive_square(nonzero: Known) -> Known:
    require(nonzero.relation == "≠", "a square that may be zero")
    return Known(">", nonzero.poly * nonzero.poly, nonzero.needs)


def product(left: Known, right: Known) -> Known:
    require(left.relation in "≥>" and right.relation in "≥>", "a product without signs")
    relation = ">" if left.relation == right.relation == ">" else "≥"
    return Known(relation, left.poly * right.poly, left.needs | right.needs)


def multiple(zero: Known, factor: Poly) -> Known:
    require(zero.relation == "=", "a multiple of what is not zero")
    return Known("=", zero.poly * factor, zero.needs)


def combined(*parts: tuple[Rational, Known]) -> Known:
    """A weighted sum. Only an equation may have a negative weight."""
    others = [(weight, fact.relation) for weight, fact in parts if weight and fact.relation != "="]
    relations = {relation for _, relation in others}
    require(all(weight > 0 for weight, _ in others), "a negative weight")
    require("≠" not in relations or len(others) == 1, "a sum with a term of unknown sign")
    return Known(
        next((relation for relation in "≠>≥" if relation in relations), "="),
        add(fact.poly.scaled(weight) for weight, fact in parts),
        frozenset().union(*(fact.needs for _, fact in parts)),
    )


def substituted(facts: Sequence[Known], atom: Atom, equation: Known) -> list[Known]:
    """The facts, with what the equation gives for the atom in its place."""
    require(equation.relation == "=", "to substitute by what is no equation")
    value = of(atom) - equation.poly.over(equation.poly.terms[(atom,)])
    return [
        _with_powers(fact, atom, value, None, equation) if atom in fact.poly.atoms else fact
        for fact in facts
    ]


def multiplied_through(fact: Known, inverse: Atom, nonzero: Known) -> Known:
    """The fact without one division, given the denominator's sign, or that it is not zero."""
    denominator = inverse.args[0]
    sign = 1 if nonzero.poly == denominator else -1
    is_about_it = inverse.kind == "inverse" and nonzero.poly == denominator.scaled(sign)
    require(is_about_it and nonzero.relation in ">≠", "a denominator that may be zero")
    highest = max((monomial.count(inverse) for monomial in fact.poly.terms), default=0)
    if not highest:
        return fact
    if nonzero.relation == "≠" and fact.relation in "≥>":
        highest += highest % 2
    cleared = _with_powers(fact, inverse, denominator, highest, nonzero)
    return cleared._replace(poly=cleared.poly.scaled(sign**highest))


def _with_powers(fact: Known, atom: Atom, value: Poly, top: int | None, why: Known) -> Known:
    """Each atomᵏ becomes valueᵏ, or value to the power of top − k."""
    by_power: dict[int, dict[Monomial, Rational]] = {}
    for monomial, weight in fact.poly.terms.items():
        rest = tuple([other for other in monomial if other != atom])
        by_power.setdefault(len(monomial) - len(rest), {})[rest] = weight
    parts = (
        math.prod([value] * (k if top is None else top - k), start=Poly(terms))
        for k, terms in by_power.items()
    )
    return Known(fact.relation, add(parts), fact.needs | why.needs)


def denied(literal: Literal, absurd: Known) -> Known:
    """The opposite of a literal from which an absurdity follows."""
    require(absurd.is_absurd, "a contradiction that is none")
    relation = {"=": "≠", "≠": "=", "≥": ">", ">": "≥"}[literal.relation]
    return Known(relation, -literal.poly, absurd.needs - {literal})
