"""General laws that the main rule knows about the operators which a step mentions.

Each function returns formulas that are true outright: a law's conditions are written into it, and
the main rule has to establish them.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from theorems.kernel.extrema import exists
from theorems.language import operators as ops
from theorems.language.substitution import (
    entry_of,
    random_symbols,
    renamed_apart,
    strip_forall,
    substitute,
    walk,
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
    Independent,
    Index,
    Log,
    Ne,
    SameLaw,
    Sum,
)


class Site(NamedTuple):
    """One term or formula in a step."""

    node: Any
    #: The variables that are bound around it.
    bound: tuple[Symbol, ...]
    #: The parts of the cited facts.
    known: Sequence[Formula]
    #: The suprema over sets that the statement itself supposes to exist.
    existing: Collection[Formula]


def _provided(conditions: Sequence[Formula], law: Formula) -> Formula:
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
        case ops.ADD | ops.MUL | ops.DIV | ops.E | ops.MIN, *operands:
            return all(map(is_nonnegative, operands))
        case ops.MAX, *operands:
            return any(map(is_nonnegative, operands))
        case ops.SUM | ops.PRODUCT, _, body:
            return is_nonnegative(body)
        case ops.POW, _, Number() as exponent:
            return 0 <= exponent.value <= 24 and exponent.value % 2 == 0
    return term.op in (ops.ABS, ops.NORM2, ops.VAR, ops.PROB, ops.INDICATOR) or is_positive(term)


def outer_squares(node: Node) -> Iterator[Term]:
    """Squares, and sums and means of them, whose sign the normal form would hide."""
    hides_sign = node.op in (ops.POW, ops.SUM, ops.PRODUCT, ops.E, ops.NORM2, ops.VAR, ops.PROB)
    if isinstance(node, Term) and hides_sign and not node.shape and is_nonnegative(node):
        yield node
    if node.op.admits_random and not node.op.binds:
        for arg in node.args:
            yield from outer_squares(arg)


def roots(site: Site) -> Iterator[Formula]:
    root, (square,) = site.node, site.node.args
    if free_symbols(root).isdisjoint(site.bound):
        yield from (root >= 0, _provided([square >= 0], Eq(root**2, square)))


def bounds(site: Site) -> Iterator[Formula]:
    extremum, (variable, body) = site.node, site.node.args
    if variable.below is None and not exists(extremum, site.existing, site.bound):
        return
    yield ForAll(variable, body <= extremum if extremum.op is ops.SUP else extremum <= body)
    if variable.below is not None:
        yield Exists(variable, extremum <= body if extremum.op is ops.SUP else body <= extremum)


def least_bounds(site: Site) -> Iterator[Formula]:
    wanted = site.node
    low, high = wanted.args if wanted.op is ops.LE else wanted.args[::-1]
    for extremum, bound, op in ((low, high, ops.SUP), (high, low, ops.INF)):
        if extremum.op is op and exists(extremum, site.existing):
            variable = renamed_apart(extremum.args[0], free_symbols(wanted))
            body = substitute(extremum.args[1], {extremum.args[0]: variable})
            yield Implies(
                ForAll(variable, body <= bound if op is ops.SUP else bound <= body), wanted
            )


def logarithms(site: Site) -> Iterator[Formula]:
    return _logarithm_laws(site.node.args[0])


def _logarithm_laws(argument: Term) -> Iterator[Formula]:
    whole = Log(argument)
    inner: Sequence[Term] = ()
    match argument.unpacked:
        case ops.MUL | ops.DIV, left, right:
            inner = (left, right)
            parts = Log(left) + Log(right) if argument.op is ops.MUL else Log(left) - Log(right)
            yield _provided([left > 0, right > 0], Eq(whole, parts))
        case ops.POW, base, exponent:
            inner = (base,)
            yield _provided([base > 0], Eq(whole, exponent * Log(base)))
        case ops.SQRT, square:
            inner = (square,)
            yield _provided([square > 0], Eq(whole, Log(square) / 2))
        case ops.PRODUCT, index, factor:
            both = And(argument > 0, Eq(whole, Sum(Log(factor), index)))
            yield _provided([ForAll(index, factor > 0)], both)
            yield from (ForAll(index, law) for law in _logarithm_laws(factor))
    for part in inner:
        yield from _logarithm_laws(part)


def all_fixed(symbols: Collection[Symbol]) -> list[Formula]:
    return [Fixed(symbol) for symbol in by_name(symbols)]


def independent_functions(site: Site) -> Iterator[Formula]:
    wanted, known = site.node, site.known
    if len(wanted.args) != 2:
        return
    left, right = wanted.args
    for fact in known:
        if fact.op is ops.INDEPENDENT and len(fact.args) == 2:
            # Fixed functions of independent things are independent.
            for first, second in itertools.permutations(fact.args):
                others = random_symbols(left, first.members) | random_symbols(right, second.members)
                if others.isdisjoint(random_symbols(first) | random_symbols(second)):
                    yield _provided([fact, *all_fixed(others)], wanted)
        elif fact.op is ops.INDEPENDENT:
            yield from _disjoint_parts(wanted, fact.args[0])


def _disjoint_parts(wanted: Formula, sample: Term) -> Iterator[Formula]:
    """Functions of disjoint, fixed parts of an independent sample are independent."""
    sides = [_parts_of(sample, side) for side in wanted.args]
    others: set[Symbol] = set()
    for side, parts in zip(wanted.args, sides, strict=True):
        others |= random_symbols(side, parts).union(*(random_symbols(p.args[1]) for p in parts))
    if not others.isdisjoint(random_symbols(sample)):
        return
    index = renamed_apart(Index("j", sample.shape[0]), free_symbols(wanted))
    apart = [_apart(first, second, index) for first, second in itertools.product(*sides)]
    yield _provided([Independent(sample), *all_fixed(others), *apart], wanted)


def _parts_of(sample: Term, node: Node) -> list[Term]:
    return [
        term
        for term, bound in walk(node)
        if term.op in (ops.ENTRY, ops.PART) and term.args[0] == sample
        if free_symbols(term).isdisjoint(bound)
    ]


def _apart(first: Term, second: Term, index: Symbol) -> Formula:
    first, second = sorted((first, second), key=lambda part: part.op is ops.PART)
    chooses_first, chooses_second = first.args[1], second.args[1]
    if second.op is ops.ENTRY:
        return Ne(chooses_first, chooses_second)
    if first.op is ops.ENTRY:
        return Eq(entry_of(chooses_second, [chooses_first]), 0)
    return ForAll(
        index, Eq(entry_of(chooses_first, [index]) * entry_of(chooses_second, [index]), 0)
    )


def subsamples(site: Site) -> Iterator[Formula]:
    """A fixed part of an i.i.d. sample has the law of as many of its first points."""
    wanted, known = site.node, site.known
    part, first = sorted(wanted.args, key=lambda side: side.op is not ops.PART)
    if (part.op, first.op) != (ops.PART, ops.FIRST) or part.args[0] != first.args[0]:
        return
    (sample, chosen), count = part.args, first.args[1]
    for fact in known:
        variables, body = strip_forall(fact)
        if body.op is ops.SAMELAW and [v.below for v in variables] == [sample.shape[0]]:
            (index,), common = variables, body.args[1]
            if (
                index not in free_symbols(common) | free_symbols(sample)
                and body.args[0] == sample[index]
            ):
                size = Sum(chosen.args[1], chosen.args[0])
                fixed = all_fixed(random_symbols(chosen) | random_symbols(count))
                one_law = ForAll(index, SameLaw(sample[index], common))
                yield _provided([Independent(sample), one_law, *fixed, Eq(size, count)], wanted)
