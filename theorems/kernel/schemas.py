"""General laws that the main rule knows about the operators which a step mentions.

Each function returns formulas that are true outright: a law's conditions are written into it, and
the main rule has to establish them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from theorems.kernel.extrema import exists
from theorems.language import operators as ops
from theorems.language.substitution import (
    renamed_apart,
    strip_forall,
    substitute,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Node, Number, Symbol, Term
from theorems.language.words import (
    And,
    Eq,
    Exists,
    Fixed,
    ForAll,
    Implies,
    Indicator,
    Log,
    Not,
    Or,
    Sum,
)

_NEVER_NEGATIVE = (ops.NORM2, ops.VAR, ops.PROB, ops.VAR_GIVEN, ops.PROB_GIVEN)


class Site(NamedTuple):
    """One term or formula in a step."""

    node: Any
    #: The variables that are bound around it.
    bound: tuple[Symbol, ...]
    #: The parts of the cited facts.
    known: Sequence[Formula]
    #: The suprema over sets that the statement itself supposes to exist.
    existing: Collection[Formula]


def provided(conditions: Sequence[Formula], law: Formula) -> Formula:
    needed = [condition for condition in conditions if not _is_evident(condition)]
    return Implies(And(*needed), law) if needed else law


def _is_evident(condition: Formula) -> bool:
    _, body = strip_forall(condition)
    if body.op not in (ops.GT, ops.GE) or body.args[1] != Number(0):
        return False
    return is_positive(body.args[0]) if body.op is ops.GT else is_nonnegative(body.args[0])


def is_positive(term: Term) -> bool:
    if isinstance(term, Number):
        return term.value > 0
    if isinstance(term, Symbol):
        return term.role == "size"
    if term.op in (ops.ADD, ops.MUL, ops.DIV, ops.SQRT):
        return all(map(is_positive, term.args))
    return term.op in (ops.EXP, ops.PI) or (
        term.op in (ops.SUM, ops.PRODUCT) and is_positive(term.args[1])
    )


def is_nonnegative(term: Term) -> bool:
    if isinstance(term, Number):
        return term.value >= 0
    match term.unpacked:
        case ops.E_GIVEN, inner, _:
            return is_nonnegative(inner)
        case ops.ADD | ops.MUL | ops.DIV | ops.E | ops.MIN, *operands:
            return all(map(is_nonnegative, operands))
        case ops.MAX, *operands:
            return any(map(is_nonnegative, operands))
        case ops.SUM | ops.PRODUCT, _, body:
            return is_nonnegative(body)
        case ops.POW, _, Number() as exponent:
            return 0 <= exponent.value <= 24 and exponent.value % 2 == 0
    return term.op in (ops.ABS, ops.INDICATOR, *_NEVER_NEGATIVE) or is_positive(term)


def outer_squares(node: Node) -> Iterator[Term]:
    """Squares, and sums and means of them, whose sign the normal form would hide."""
    hides_sign = node.op in (ops.POW, ops.SUM, ops.PRODUCT, ops.E, ops.E_GIVEN, *_NEVER_NEGATIVE)
    if isinstance(node, Term) and hides_sign and not node.shape and is_nonnegative(node):
        yield node
    if node.op.admits_random and not node.op.binds:
        for arg in node.args:
            yield from outer_squares(arg)


def roots(site: Site) -> Iterator[Formula]:
    root, (square,) = site.node, site.node.args
    if free_symbols(root).isdisjoint(site.bound):
        yield from (root >= 0, provided([square >= 0], Eq(root**2, square)))


def bounds(site: Site) -> Iterator[Formula]:
    extremum, (variable, body) = site.node, site.node.args
    if variable.over is not None and not exists(extremum, site.existing, site.bound):
        return
    yield ForAll(variable, body <= extremum if extremum.op is ops.SUP else extremum <= body)
    if variable.below is not None:
        yield Exists(variable, extremum <= body if extremum.op is ops.SUP else body <= extremum)


def least_bounds(site: Site) -> Iterator[Formula]:
    wanted = site.node
    low, high = wanted.args if wanted.op is ops.LE else wanted.args[::-1]
    for extremum, bound, op in ((low, high, ops.SUP), (high, low, ops.INF)):
        if extremum.op is op and (extremum.extended or exists(extremum, site.existing)):
            variable = renamed_apart(extremum.args[0], free_symbols(wanted))
            body = substitute(extremum.args[1], {extremum.args[0]: variable})
            yield Implies(
                ForAll(variable, body <= bound if op is ops.SUP else bound <= body), wanted
            )


def events(site: Site) -> Iterator[Formula]:
    """The normal form cannot tell when the indicator of a quantified formula is 1."""
    pending = [arg for arg in site.node.args if arg.op.is_formula]
    for event in pending:
        if event.op.binds or (event.op.sort == "relation" and any(arg.shape for arg in event.args)):
            yield Or(And(event, Eq(Indicator(event), 1)), And(Not(event), Eq(Indicator(event), 0)))
        elif event.op.sort == "logic":
            pending += [arg for arg in event.args if arg.op.is_formula]


def logarithms(site: Site) -> Iterator[Formula]:
    return _logarithm_laws(site.node.args[0])


def _logarithm_laws(argument: Term) -> Iterator[Formula]:
    whole = Log(argument)
    inner: Sequence[Term] = ()
    match argument.unpacked:
        case ops.MUL | ops.DIV, left, right:
            inner = (left, right)
            parts = Log(left) + Log(right) if argument.op is ops.MUL else Log(left) - Log(right)
            yield provided([left > 0, right > 0], Eq(whole, parts))
        case ops.POW, base, exponent:
            inner = (base,)
            yield provided([base > 0], Eq(whole, exponent * Log(base)))
        case ops.SQRT, square:
            inner = (square,)
            yield provided([square > 0], Eq(whole, Log(square) / 2))
        case ops.PRODUCT, index, factor:
            both = And(argument > 0, Eq(whole, Sum(Log(factor), index)))
            yield provided([ForAll(index, factor > 0)], both)
            yield from (ForAll(index, law) for law in _logarithm_laws(factor))
    for part in inner:
        yield from _logarithm_laws(part)


def all_fixed(symbols: Collection[Symbol]) -> list[Formula]:
    return [Fixed(symbol) for symbol in by_name(symbols)]
