"""Choosing which equations to use on which terms."""

from __future__ import annotations

from collections.abc import Iterator

from theorems.kernel.case import Case
from theorems.kernel.logic import Literal, Proposition, prefix_of
from theorems.kernel.normal import (
    LAW_KINDS,
    Head,
    Monomial,
    of,
)
from theorems.kernel.rewriting import Equation, Rule

MAX_SPELLINGS = 400


def spellings(case: Case, *, greedy: bool = False) -> list[Literal]:
    """Equations between the terms of the literals and what the rules turn them into.

    `greedy` reads equations from left to right only, and takes the first use that helps.
    """
    rules = list(_rules(case, forwards=greedy))
    if greedy:
        rules.sort(key=_growth)
    terms = (m for literal in case.literals() for m in sorted(literal.poly.terms))
    pending = list(dict.fromkeys(terms)) if rules else []
    seen = set(pending)
    equations: dict[Literal, None] = {}
    longest = max(map(_length, pending), default=0)
    for monomial in pending:
        if len(equations) >= MAX_SPELLINGS:
            break
        for rule, equation in ((r, e) for r in rules for e in case.rewritten(monomial, r)):
            equations[equation], new = None, equation.right
            # A rule such as H = HH could make terms grow for ever.
            may_repeat = isinstance(rule, Equation) and rule.is_recursive
            fresh = sorted(new.terms.keys() - seen)
            pending += [m for m in fresh if not (may_repeat and _length(m) > longest)]
            seen |= new.terms.keys()
            # A reordering such as Hᵀ = H is no progress: it only prepares for another rule.
            is_shorter = all(_length(m) < _length(monomial) for m in new.terms)
            if greedy and (is_shorter or (isinstance(rule, Equation) and not may_repeat)):
                break
    return [equation for equation in equations if equation.poly.terms]


def _rules(case: Case, *, forwards: bool) -> Iterator[Rule]:
    """The facts that can be used as rules but do not eliminate a symbol."""
    for fact, elimination in case.facts.items():
        body = prefix_of(fact.proposition)[1]
        if isinstance(body, Literal) and body.relation == "=" and fact.active:
            pivots = [] if elimination else _pivots(body)
            yield from case.rules(fact, [m for m in pivots if m in body.left.terms or not forwards])


def _growth(rule: Rule) -> int:
    """Puts first the equations that remove a term, and last those that may go round in circles."""
    if not isinstance(rule, Equation):
        return 2
    if len(rule.zero.terms) == 1:
        return 0
    shortens = all(_length(m) < _length(rule.pivot) for m in rule.zero.terms if m != rule.pivot)
    return 1 if shortens or not rule.is_recursive else 3


def is_rule(body: Proposition, variables: tuple[Head, ...]) -> bool:
    """Whether a universal equation already rewrites everywhere, so that its instances need not."""
    if not (isinstance(body, Literal) and body.relation == "="):
        return False
    is_law = body.left.atom is not None and body.left.atom.kind in LAW_KINDS
    return not is_law and any(of(*pivot).free.issuperset(variables) for pivot in _pivots(body))


def _pivots(equation: Literal) -> list[Monomial]:
    """The left side's terms, and those on the right that are at least as long."""
    left = [monomial for monomial in sorted(equation.left.terms) if monomial]
    longest = max(map(_length, left), default=0)
    right = [m for m in sorted(equation.right.terms) if m and _length(m) >= longest]
    return [monomial for monomial in dict.fromkeys(left + right) if monomial in equation.poly.terms]


def _length(monomial: Monomial) -> int:
    return sum(atom.count("(") for atom in monomial)
