"""Looking for a contradiction among comparisons of polynomials, with atoms as unknown reals."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from theorems.kernel import signs
from theorems.kernel.logic import Literal
from theorems.kernel.normal import Atom, Monomial, Poly, is_whole, of
from theorems.kernel.signs import Known
from theorems.prover.combination import absurd_combination
from theorems.support.work import spend

MAX_PRODUCTS = 5000
_MAX_MULTIPLES = 1500


def contradiction(literals: Sequence[Literal], degree: int) -> Known | None:
    """An absurdity that products of up to `degree` of the literals combine to."""
    atoms = {atom for literal in literals for atom in literal.poly.atoms}
    facts = [*map(signs.assumed, literals), *_background(atoms)]
    facts += [
        signs.tightened(f) for f in facts[: len(literals)] if f.relation == ">" and is_whole(f.poly)
    ]
    return _contradiction(_without_divisions(facts, degree), degree)


def _background(atoms: set[Atom]) -> Iterator[Known]:
    pending, seen = sorted(atoms), set(atoms)
    for atom in pending:
        yield from signs.by_nature(atom)
        related: Sequence[Poly] = atom.args if atom.kind == "inverse" else ()
        if atom.kind == "call" and atom.head and atom.head.below is not None:
            related = [atom.head.below]
        new = {inner for poly in related for inner in poly.atoms} - seen
        pending += sorted(new)
        seen |= new


def _without_divisions(facts: list[Known], degree: int) -> list[Known]:
    """Multiply through by each denominator that is known not to be zero."""
    tried: set[Atom] = set()
    while inverses := {a for fact in facts for a in fact.poly.atoms if a.kind == "inverse"} - tried:
        # A denominator that holds another division has the longer spelling, and goes first.
        tried.add(atom := min(inverses, key=lambda atom: (-len(atom), atom)))
        others = [fact for fact in facts if atom not in fact.poly.atoms]
        if sign := _sign(atom.args[0], others, min(degree, 2)):
            facts = [signs.multiplied_through(fact, atom, sign) for fact in facts]
            facts.append(sign if sign.relation == ">" else signs.positive_square(sign))
    return facts


def _sign(poly: Poly, facts: list[Known], degree: int) -> Known | None:
    """That the polynomial or its negative is positive, or at least that it is not zero."""
    for wanted, fact in itertools.product((poly, -poly), facts):
        if fact.relation == ">" and fact.poly == wanted:
            return fact
    has_divisions = any(atom.kind == "inverse" for atom in poly.atoms)
    for denial in [Literal("≥", -poly), Literal("≥", poly), Literal("=", poly)][
        : 3 - has_divisions
    ]:
        supposed = [*facts, signs.assumed(denial)]
        supposed = _without_divisions(supposed, degree) if has_divisions else supposed
        if absurd := _contradiction(supposed, degree):
            return signs.denied(denial, absurd)
    return None


def _contradiction(facts: list[Known], degree: int) -> Known | None:
    facts = solved(facts)
    zeros = echelon(fact for fact in facts if fact.relation == "=")
    nonzero = [fact for fact in facts if fact.relation == "≠"]
    if absurd := _vanishing(nonzero, zeros):
        return absurd
    primitive = (_primitive(fact) for fact in facts if fact.relation in "≥>")
    distinct = {(fact.relation, fact.poly): fact for fact in primitive}
    known = [fact for fact in distinct.values() if fact.poly.constant is None or fact.is_absurd]
    equations = list(zeros.values())
    polys = [fact.poly for fact in (*known, *equations)]
    known += _squares(polys, pairs=degree > 1)
    # Linear inequalities that clash do so without products.
    if degree > 1 and (nonzero or any(poly.degree > 1 for poly in polys)):
        known += [signs.positive_square(fact) for fact in nonzero if len(fact.poly.terms) < 9]
        known += _products(known, degree)
        equations += _multiples(equations, [*(fact.poly for fact in (*known, *nonzero)), *polys])
        has_more = nonzero and len(equations) > len(zeros)
        if has_more and (absurd := _vanishing(nonzero, echelon(equations))):
            return absurd
    return absurd_combination([signs.one(), *known, *equations])


def _vanishing(nonzero: list[Known], zeros: dict[Monomial, Known]) -> Known | None:
    return next((rest for fact in nonzero if (rest := reduced(fact, zeros)).is_absurd), None)


def _primitive(fact: Known) -> Known:
    """The positive multiple with coprime integer coefficients."""
    weights = fact.poly.terms.values()
    top = math.lcm(*[weight.denominator for weight in weights])
    bottom = math.gcd(*[weight.numerator for weight in weights]) or 1
    return fact if top == bottom else signs.combined((Fraction(top, bottom), fact))


def solved(facts: list[Known]) -> list[Known]:
    """Remove each atom that an equation gives in terms of the others."""
    while solution := _solution(facts):
        facts = signs.substituted(facts, *solution)
    return facts


def _solution(facts: list[Known]) -> tuple[Atom, Known] | None:
    for fact in facts:
        if fact.relation != "=":
            continue
        occurrences = [atom for monomial in fact.poly.terms for atom in monomial]
        for atom in sorted(fact.poly.atoms, key=len, reverse=True):
            if (atom,) in fact.poly.terms and occurrences.count(atom) == 1:
                return atom, fact
    return None


def echelon(zeros: Iterable[Known]) -> dict[Monomial, Known]:
    """A basis of the linear span, keyed by the monomial that each member eliminates."""
    basis: dict[Monomial, Known] = {}
    for zero in zeros:
        if terms := (rest := reduced(zero, basis)).poly.terms:
            pivot = max(terms, key=lambda monomial: (sum(map(len, monomial)), monomial))
            basis[pivot] = signs.combined((1 / Fraction(terms[pivot]), rest))
    return basis


def reduced(fact: Known, basis: dict[Monomial, Known]) -> Known:
    spend(len(basis) // 8)
    for pivot, zero in basis.items():
        if pivot in fact.poly.terms:
            fact = signs.combined((1, fact), (-fact.poly.terms[pivot], zero))
    return fact


def _squares(polys: list[Poly], *, pairs: bool) -> list[Known]:
    monomials = {monomial for poly in polys for monomial in poly.terms}
    roots = {of(atom): None for m in sorted(monomials) for atom in m if m.count(atom) > 1}
    roots |= {of(*m[::2]): None for m in sorted(monomials) if m and m[::2] == m[1::2]}
    if pairs:
        for left, right in itertools.combinations(list(roots)[:6], 2):
            if max((left * right).terms) in monomials:
                roots |= dict.fromkeys([left - right, left + right])
    return list(map(signs.square, roots))


def _products(known: list[Known], degree: int) -> list[Known]:
    highest = max((fact.poly.degree for fact in known), default=0) + 2
    products: list[Known] = []
    previous, degrees = list(enumerate(known)), [fact.poly.degree for fact in known]
    for _ in range(degree - 1):
        current = []
        for last, product in previous:
            spend(len(known))
            room = highest - product.poly.degree
            for position in [k for k in range(last, len(known)) if degrees[k] <= room]:
                if len(products) >= MAX_PRODUCTS:
                    return products
                products.append(signs.product(product, known[position]))
                current.append((position, products[-1]))
        previous = current
    return products


def _multiples(zeros: list[Known], targets: list[Poly]) -> list[Known]:
    """Each equation times the monomials that make one of its terms a term of a target."""
    multiples: dict[tuple[Poly, Monomial], Known] = {}
    wanted = {monomial for poly in targets for monomial in poly.terms}
    for _ in range(2):
        for zero, monomial in itertools.product(zeros, sorted(wanted, key=lambda m: (len(m), m))):
            spend(len(zero.poly.terms))
            for term in filter(None, zero.poly.terms):
                quotient = _quotient(monomial, term)
                if quotient and (zero.poly, quotient) not in multiples:
                    multiples[zero.poly, quotient] = signs.multiple(zero, of(*quotient))
            if len(multiples) >= _MAX_MULTIPLES:
                return list(multiples.values())
        wanted = {m for multiple in multiples.values() for m in multiple.poly.terms} - wanted
    return list(multiples.values())


def _quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)
