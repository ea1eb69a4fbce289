"""Using an equation inside sums, expectations and the arguments of functions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from theorems.kernel.algebra import (
    NotAValue,
    conditional,
    expectation,
    flattened,
    may_take,
    opened,
    put,
    rebuilt,
    times,
    total,
)
from theorems.kernel.normal import LAW_KINDS, Atom, Head, Monomial, Poly, of
from theorems.support.work import spend

Match: TypeAlias = dict[Head, Poly]
#: From patterns, targets, variables and their values so far: values that may make each pattern a
#: target, with the targets that are left. A wrong match only gives a true equation that is no use.
Matcher: TypeAlias = Callable[
    [Sequence[Atom], Sequence[Atom], Collection[Head], Match], Iterator[tuple[Match, list[Atom]]]
]


class Rule:
    #: Whether the rule holds on every outcome, and not just on the one under discussion.
    sure: bool
    #: The symbols without which it cannot apply.
    needs: frozenset[Head]

    @cached_property
    def found(self) -> dict[Monomial, list[Poly]]:
        """All that it turns these terms into. A spelling means one thing only within one step."""
        return {}

    def at_top(self, indices: list[Head], factors: Monomial) -> Iterator[Poly]:
        """Other spellings of the sum over `indices` of the product of `factors`."""
        raise NotImplementedError


class Equation(Rule):
    """For all `variables`, `zero` is 0. It is used to replace the monomial `pivot`."""

    def __init__(
        self, variables: Sequence[Head], zero: Poly, pivot: Monomial, sure: bool, match: Matcher
    ) -> None:
        self.variables, self.pivot, self._match = tuple(variables), pivot, match
        self.zero = zero.over(zero.terms[pivot])
        self.sure = sure or not zero.random
        #: The conditions of the means in the pivot. The tower rule hides those means under E.
        self._conditions = [atom.args[1] for atom in pivot if atom.kind == "given"]
        self.needs = of(*pivot).free.difference(variables, *(c.free for c in self._conditions))
        self.is_recursive = self.needs <= (self.zero - of(*pivot)).free
        self._summed, body = flattened(pivot)
        self._factors = sorted(max(body.terms), key=lambda atom: atom.head in variables)

    def at_top(self, indices: list[Head], factors: Monomial) -> Iterator[Poly]:
        whole = None
        for zero in self._instances(indices, factors, None):
            yield from self._without(whole := whole or total(indices, of(*factors)), zero)
        if self.sure and self._conditions:
            yield from self._under_the_tower(indices, factors)
        if not self.sure or len(self._factors) == 1:
            return
        # Fixed factors were pulled out of E, so a pattern can lie partly on each side of it.
        for position, atom in enumerate(factors):
            if atom.kind == "E":
                others = [*factors[:position], *factors[position + 1 :]]
                inside = [*max(atom.args[0].terms), *(a for a in others if not a.random)]
                for zero in self._instances(indices, inside, [a for a in others if a.random]):
                    yield from self._without(whole := whole or total(indices, of(*factors)), zero)

    def _under_the_tower(self, indices: list[Head], factors: Monomial) -> Iterator[Poly]:
        condition = self._conditions[0]
        for position, atom in enumerate(factors):
            if atom.kind == "E" and condition.free.isdisjoint(self.variables):
                rest = of(*factors[:position], *factors[position + 1 :])
                for new in rewrites(conditional(atom.args[0], condition), self):
                    yield total(indices, times(rest, expectation(new)))

    def _instances(
        self, indices: list[Head], factors: Sequence[Atom], outside: list[Atom] | None
    ) -> Iterator[Poly]:
        """Multiples of instances of the equation, summed and averaged: each of them is 0."""
        unknowns = (*self.variables, *self._summed)
        for found, rest in self._match(self._factors, factors, unknowns, {}):
            zero = self._instance(found)
            if zero is None:
                continue
            zero = times(zero, of(*rest))
            if outside is not None:
                zero = times(expectation(zero), of(*outside))
            absorbed = frozenset().union(*(found[index].free for index in self._summed))
            zero = total([index for index in indices if index not in absorbed], zero)
            if zero.free.isdisjoint(indices):
                yield zero

    def _instance(self, found: Match) -> Poly | None:
        if not all(v in found and may_take(v, found[v]) for v in self.variables):
            return None
        try:
            return put(self.zero, {variable: found[variable] for variable in self.variables})
        except NotAValue:
            return None

    @staticmethod
    def _without(whole: Poly, zero: Poly) -> Iterator[Poly]:
        if len(whole.terms) == 1 and (weight := zero.terms.get(max(whole.terms))):
            yield whole - zero.scaled(whole.leading).over(weight)


def rewrites(poly: Poly, rule: Rule) -> Iterator[Poly]:
    """Polynomials equal to `poly`, each by one use of the rule."""
    spend(1)
    if not rule.needs <= poly.free:
        return
    for monomial, weight in sorted(poly.terms.items()):
        known = rule.found.get(monomial)
        for new in _remembered(monomial, rule) if known is None else known:
            yield poly + (new - of(*monomial)).scaled(weight)


def _remembered(monomial: Monomial, rule: Rule) -> Iterator[Poly]:
    found = []
    for new in _monomial_rewrites(monomial, rule):
        found.append(new)
        yield new
    rule.found[monomial] = found


def _monomial_rewrites(monomial: Monomial, rule: Rule) -> Iterator[Poly]:
    if not rule.needs <= of(*monomial).free:
        return
    indices, body = flattened(monomial)
    if len(body.terms) != 1:
        return
    factors = max(body.terms)
    for new in rule.at_top(indices, factors):
        yield new.scaled(body.leading)
    for position, atom in enumerate(factors):
        if atom.kind in LAW_KINDS or (atom.kind in ("E", "given") and not rule.sure):
            continue
        if not rule.needs <= atom.free or atom in factors[:position]:
            continue
        variables, args = opened(atom)
        for place, arg in enumerate(args):
            for new in rewrites(arg, rule):
                rest = of(*factors[:position], *factors[position + 1 :]).scaled(body.leading)
                changed = rebuilt(atom, variables, [*args[:place], new, *args[place + 1 :]])
                yield total(indices, times(rest, changed))


def eliminated(poly: Poly, rule: Equation, fuel: int = 400) -> Poly:
    """Use the rule until it no longer applies."""
    for _ in range(fuel):
        new = next(rewrites(poly, rule), None)
        if new is None:
            break
        poly = new
    return poly
