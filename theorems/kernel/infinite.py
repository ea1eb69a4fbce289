"""Terms that may be ±∞, in formulas about real numbers: is it +∞, is it −∞, and else its value.

Only a symbol, a function's value and a supremum are left. ∞ − ∞ counts as ∞ and 0 · ∞ as 0; the
kernel checks separately that a conclusion meets neither.
"""

from __future__ import annotations

from typing import NamedTuple

from theorems.language import operators as ops
from theorems.language.terms import Formula, Number, Term, make
from theorems.language.words import And, Cases, Eq, Exists, Ne, Not, Or, Sum, oo

_NO, _YES = Or(), And()


class Extended(NamedTuple):
    plus: Formula
    minus: Formula
    #: It means nothing where the term is infinite.
    value: Term

    @property
    def is_finite(self) -> Formula:
        return And(Not(self.plus), Not(self.minus))


def is_irreducible(term: Term) -> bool:
    return term.extended and term.op in (ops.SYMBOL, ops.CALL, ops.SUP)


def extended(term: Term) -> Extended:
    if not term.extended:
        return Extended(_NO, _NO, term)
    if is_irreducible(term):
        return Extended(Eq(term, oo), Eq(term, -oo), make(ops.FINITE, term))
    match term.unpacked:
        case ops.INF, variable, body:
            return extended(-make(ops.SUP, variable, -body))
        case ops.NEG, inner:
            plus, minus, value = extended(inner)
            return Extended(minus, plus, -value)
        case ops.SUB, left, right:
            return extended(left + -right)
        case ops.ADD, left, right:
            a, b = extended(left), extended(right)
            plus = Or(a.plus, b.plus)
            return Extended(plus, And(Not(plus), Or(a.minus, b.minus)), a.value + b.value)
        case ops.SUM, index, body:
            a = extended(body)
            plus = Exists(index, a.plus)
            return Extended(plus, And(Not(plus), Exists(index, a.minus)), Sum(a.value, index))
        case ops.MUL, left, right:
            factor, a = (right, extended(left)) if left.extended else (left, extended(right))
            up, down = factor > 0, factor < 0
            plus, minus = (
                Or(And(up, a.plus), And(down, a.minus)),
                Or(And(up, a.minus), And(down, a.plus)),
            )
            return Extended(plus, minus, factor * a.value)
        case ops.MAX | ops.MIN, left, right:
            return extended(
                Cases(
                    (left, left >= right if term.op is ops.MAX else left <= right), otherwise=right
                )
            )
        case ops.CASES, only:
            return extended(only)
        case ops.CASES, first, when, *rest:
            a, b = extended(first), extended(make(ops.CASES, *rest))
            plus, minus = (
                Or(And(when, x), And(Not(when), y)) for x, y in zip(a[:2], b[:2], strict=True)
            )
            return Extended(plus, minus, Cases((a.value, when), otherwise=b.value))
    assert term.op is ops.INFINITY
    return Extended(_YES, _NO, Number(0))


def finite_part(term: Term) -> Term:
    """The value where it is finite, and 0 elsewhere."""
    parts = extended(term)
    return Cases((parts.value, parts.is_finite), otherwise=0)


def is_test(relation: Formula) -> bool:
    """Whether it only asks if an irreducible term is +∞, or −∞."""
    return (
        relation.op is ops.EQ
        and is_irreducible(relation.args[0])
        and relation.args[1:] in ((oo,), (-oo,))
    )


def lowered(relation: Formula) -> Formula:
    """The same comparison, of real numbers and tests."""
    if len(relation.args) > 2:
        return And(*map(Eq, relation.args, relation.args[1:]))
    a, b = map(extended, relation.args[:: -1 if relation.op in (ops.GE, ops.LT) else 1])
    if relation.op in (ops.EQ, ops.NE):
        holds = Or(
            And(a.plus, b.plus),
            And(a.minus, b.minus),
            And(a.is_finite, b.is_finite, Eq(a.value, b.value)),
        )
    else:
        holds = Or(a.minus, b.plus, And(Not(a.plus), Not(b.minus), a.value <= b.value))
    return Not(holds) if relation.op in (ops.NE, ops.LT, ops.GT) else holds


def domain(term: Term) -> Formula | None:
    """The condition under which an operator with an infinite argument has a value."""
    match term.unpacked:
        case ops.FINITE, inner:
            return And(inner < oo, inner > -oo)
        case ops.ADD | ops.SUB, left, right if left.extended and right.extended:
            right = right if term.op is ops.ADD else -right
            return And(Or(left < oo, right > -oo), Or(left > -oo, right < oo))
        case ops.SUM, index, body if body.extended:
            return Not(And(Exists(index, Eq(body, oo)), Exists(index, Eq(body, -oo))))
        case ops.MUL, left, right if term.extended:
            factor, other = (right, left) if left.extended else (left, right)
            return Or(Ne(factor, 0), And(other < oo, other > -oo))
    return None
