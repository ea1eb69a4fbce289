"""Derivatives for an author. SymPy or the chain rule proposes a short form, and the kernel checks it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy

from theorems.kernel.calculus import Derivative
from theorems.kernel.follows import Rejected, check_follows
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.language import operators as ops
from theorems.language.substitution import renamed_apart
from theorems.language.symbols import free_symbols
from theorems.language.terms import Number, Symbol, Term, TermLike, as_term
from theorems.language.words import Array, Eq, Identity, Index
from theorems.prover.tableau import PROPOSERS
from theorems.prover.to_and_from_sympy import from_sympy, to_sympy
from theorems.support import work
from theorems.support.errors import StatementError


def diff(term: TermLike, x: Symbol) -> Term:
    """The derivative of a term, where it has one; the gradient, if x is a vector.

    A defined symbol is a constant here, so give the term that defines it.
    """
    term = as_term(term)
    is_free = isinstance(x, Symbol) and x.role == "value" and x.below is None
    if not is_free or len(x.shape) > 1 or (x.shape and term.shape):
        raise StatementError(
            f"diff takes a symbol that is a number, or a vector for a term that is a number, not '{x}'."
        )
    if x.shape:
        j = renamed_apart(Index("j", x.shape[0]), free_symbols(term) | {x})
        derivative = Derivative(x, Identity(x.shape[0])[j])
        by_the_rules = Array(derivative(term), j)
    else:
        by_the_rules = (derivative := Derivative(x))(term)
    for propose in (_gradient if x.shape else _by_sympy, lambda *_: _normal_form(by_the_rules)):
        with suppress(StatementError, Rejected, work.TooLarge), work.limited(400_000):
            proposed = propose(term, x)
            check_follows(Eq(proposed, by_the_rules), derivative.conditions, [], PROPOSERS)
            return proposed
    return by_the_rules


def _by_sympy(term: Term, x: Symbol) -> Term:
    return from_sympy(sympy.diff(to_sympy(term), to_sympy(x)))


def _normal_form(term: Term) -> Term:
    return Writer(free_symbols(term)).term(Translator().whole(term, {}))


def _gradient(term: Term, x: Symbol) -> Term:
    first, *rest = list(_pulled_back(term, Number(1), x)) or [0 * x]  # type: ignore[list-item]
    return sum(rest, first)  # type: ignore[return-value]


def _pulled_back(term: Any, weight: Term, x: Symbol) -> Iterator[Term]:
    """The parts of the gradient of weight · term, by the chain rule from the outside in."""

    def times(factor: Term) -> Term:
        return factor if weight == Number(1) else weight * factor

    varies = [x in free_symbols(arg) for arg in term.args]
    match term.unpacked:
        case _ if x not in free_symbols(term):
            return
        case _ if term == x:
            yield weight
        case ops.ADD | ops.SUB, a, b:
            yield from _pulled_back(a, weight, x)
            yield from _pulled_back(b, weight if term.op is ops.ADD else -weight, x)
        case ops.NEG, a:
            yield from _pulled_back(a, -weight, x)
        case ops.MUL, a, b if not varies[0] and not a.shape:
            yield from _pulled_back(b, times(a) if not weight.shape else a * weight, x)
        case ops.DIV, a, b if not varies[1]:
            yield from _pulled_back(a, weight / b, x)
        case ops.NORM2, a if len(a.shape) == 1:
            yield from _pulled_back(a, times(2 * a), x)
        case ops.MATMUL, a, b if not term.shape:
            yield from (*_pulled_back(a, times(b), x), *_pulled_back(b, times(a), x))
        case ops.MATMUL, a, b if len(a.shape) == 2 and not varies[0]:
            yield from _pulled_back(b, a.T @ weight, x)
        case ops.MATMUL, a, b if len(b.shape) == 2 and not varies[1]:
            yield from _pulled_back(a, b @ weight, x)
        case _:
            raise StatementError("It has no short form.")


def sympy_diff(name: str, term: Term, *variables: Any, **options: Any) -> Term:
    """What SymPy's own `diff` gives for a term."""
    last = None
    for variable in variables:
        for x in [last] * (variable - 1) if isinstance(variable, int) else [variable]:
            term, last = diff(term, x), x  # type: ignore[arg-type]
    return term
