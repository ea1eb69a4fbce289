"""Saying what a rejected step left over, in words that its author can act on."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from theorems.kernel.case import Case
from theorems.kernel.logic import Junction, Literal, Proposition, negate
from theorems.kernel.normal import Atom, Monomial, Poly, Rational
from theorems.kernel.signs import assumed
from theorems.prover.arithmetic import echelon, reduced

_MAX_LENGTH = 600


def left_over(case: Case, supposed: Sequence[Proposition], spelt: Sequence[Literal]) -> str:
    remaining = " or ".join(map(_proposition, _remaining(case, spelt)))
    message = f"it remains to show that {remaining}" if remaining else "the facts leave a case open"
    if supposed:
        message += f", in the case {' and '.join(map(_proposition, supposed))}"
    return message if len(message) <= _MAX_LENGTH else message[:_MAX_LENGTH] + " …"


def _remaining(case: Case, spelt: Sequence[Literal]) -> Iterator[Proposition]:
    zeros = echelon(assumed(fact) for fact in (*case.literals(), *spelt) if fact.relation == "=")
    for denied in (fact.proposition for fact in case.facts if fact.is_goal):
        if isinstance(denied, Literal) and denied.relation != "=":
            denied = Literal(denied.relation, reduced(assumed(denied), zeros).poly)
        yield negate(denied)


def _proposition(proposition: Proposition) -> str:
    if isinstance(proposition, Literal):
        return f"{_poly(proposition.left)} {proposition.relation} {_poly(proposition.right)}"
    if isinstance(proposition, Junction):
        word = " and " if proposition.every else " or "
        return word.join(map(_proposition, proposition.parts)) or str(proposition.every).lower()
    quantifier = "for all" if proposition.every else "for some"
    return f"({quantifier} {proposition.variable.label}: {_proposition(proposition.body)})"


def _poly(poly: Poly) -> str:
    terms = [_term(monomial, weight) for monomial, weight in sorted(poly.terms.items())]
    return " + ".join(terms).replace("+ −", "− ") or "0"


def _term(monomial: Monomial, weight: Rational) -> str:
    counted = [(_atom(atom), len(list(same))) for atom, same in itertools.groupby(monomial)]
    factors = [name if count == 1 else f"{name}^{count}" for name, count in counted]
    if abs(weight) != 1 or not factors:
        factors.insert(0, str(abs(weight)))
    return ("−" if weight < 0 else "") + "·".join(factors)


def _label(name: str, label: str) -> str:
    return "i" + name[1:].partition("<")[0].replace(".", "") if name.startswith("#") else label


def _atom(atom: Atom) -> str:
    inner = ", ".join(map(_poly, atom.args))
    if atom.kind == "call" and atom.head:
        return _label(atom.head, atom.head.label) + (f"({inner})" if atom.args else "")
    variables = ",".join(_label(variable, variable.label) for variable in atom.bound)
    forms = {
        "E": f"E[{inner}]",
        "abs": f"|{inner}|",
        "inverse": f"1/({inner})",
        "zero": f"1[{inner} = 0]",
        "nonnegative": f"1[{inner} ≥ 0]",
        "in": f"1[{inner} ∈ {atom.head.label if atom.head else ''}]",
        "sum": f"Σ_{variables}({inner})",
        "pi": "π",
    }
    return forms.get(atom.kind, f"{atom.kind}{'_' + variables if variables else ''}({inner})")
