"""Which of the expectations that a proof uses exist because those in its statement do.

A term's *load* is 1/p, where its p-th moment is known to be finite, and 0 if it is bounded. By
Hölder's inequality the loads of a product's factors add, and a term has a mean if its load is ≤ 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

from theorems.kernel.extrema import parts_of, values_for
from theorems.kernel.schemas import is_nonnegative, is_positive
from theorems.language import operators as ops
from theorems.language.statements import Definition, Statement, written_out
from theorems.language.substitution import (
    comparisons_in,
    random_symbols,
    strip_forall,
    substitute,
    walk,
)
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Node, Number, Symbol, Term
from theorems.language.words import E, Eq, ForAll
from theorems.support.errors import StatementError

Load: TypeAlias = Fraction | float
_KEEPS_THE_WORST = (
    *(ops.ADD, ops.SUB, ops.NEG, ops.ABS, ops.MAX, ops.MIN, ops.CASES),
    *(ops.ENTRY, ops.TRANSPOSE, ops.TRACE, ops.ARRAY, ops.SUM),
)


def averages_in(node: Node, parameters: Sequence[Symbol] = ()) -> Iterator[Formula]:
    """That each average in it exists, written as a supremum's existence is."""
    for term, bound in walk(node):
        if term.op.sort == "average" and term.op is not ops.PROB:
            used = [v for v in dict.fromkeys((*parameters, *bound)) if v in free_symbols(term)]
            yield ForAll(used, Eq(term, term))


class Moments:
    def __init__(self, statement: Statement, definitions: Sequence[Definition]) -> None:
        """`definitions` are the statement's and the proof's."""
        self._definitions = definitions
        assumed = [part for a in statement.assumptions for part in comparisons_in(a.formula)]
        self._fixed = {arg for part in assumed if part.op is ops.FIXED for arg in part.args}
        #: Terms, for all values of their parameters, with their loads; and pairs of one law.
        self._known: list[tuple[Term, Sequence[Symbol], Load]] = []
        self._alike: list[tuple[Term, Sequence[Symbol], Term]] = []
        self._read(map(self._plain, assumed))
        for formula in statement.formulas:
            for average in averages_in(self._plain(formula)):
                self.suppose(average)

    def _plain(self, node: Any) -> Any:
        return written_out(node, self._definitions)

    def _read(self, assumed: Iterable[Formula]) -> None:
        above, below = [], []
        for variables, fact in map(strip_forall, assumed):
            if fact.op is ops.SAMELAW:
                for pair in zip(*(side.members for side in fact.args), strict=True):
                    self._alike += [(one, variables, other) for one, other in (pair, pair[::-1])]
            elif fact.op in (ops.LE, ops.LT, ops.GE, ops.GT):
                low, high = fact.args if fact.op in (ops.LE, ops.LT) else fact.args[::-1]
                above += [(low, variables)] * self._is_fixed(high)
                below += [(high, variables)] * self._is_fixed(low)
            elif fact.op is ops.OR and len({part.args[0] for part in fact.args}) == 1:
                is_listed = all(p.op is ops.EQ and self._is_fixed(p.args[1]) for p in fact.args)
                self._known += [(fact.args[0].args[0], variables, 0)] * is_listed
        for term, variables in above:
            if (term, variables) in below or is_nonnegative(term):
                self._learn(term, variables, 0)

    def _is_fixed(self, node: Node) -> bool:
        return not random_symbols(node, self._fixed)

    def suppose(self, average: Formula) -> None:
        term, parameters = parts_of(average)
        for argument in term.args:
            self._learn(argument, parameters, Fraction(1, 2 if term.op is ops.VAR else 1))
        if term.op is ops.COV:
            self._learn(term.args[0] * term.args[1], parameters, Fraction(1))

    def _learn(self, term: Term, parameters: Sequence[Symbol], load: Load) -> None:
        self._known.append((term, parameters, load))
        match term.unpacked:
            case ops.ABS | ops.NEG | ops.TRANSPOSE, inner:
                self._learn(inner, parameters, load)
            case ops.NORM2, inner:
                self._learn(inner, parameters, load / 2)
            case ops.POW, inner, Number() as power if power.value > 0:
                self._learn(inner, parameters, load / power.value)
            case ops.MUL | ops.DIV, inner, scale if self._is_fixed(scale) and is_positive(scale):
                self._learn(inner, parameters, load)
            case ops.MUL, scale, inner if self._is_fixed(scale) and is_positive(scale):
                self._learn(inner, parameters, load)
            case (ops.ADD | ops.SUB, inner, shift) if self._is_fixed(shift):
                self._learn(inner, parameters, load)
            case ops.ADD | ops.SUB, shift, inner if self._is_fixed(shift):
                self._learn(inner, parameters, load)
            case ops.MUL, left, right if (
                found := _matched(right, parameters, left, ())
            ) is not None:
                if all(p not in free_symbols(left) or v == p for p, v in found.items()):
                    self._learn(left, parameters, load / 2)
            case ops.SUM, index, body if is_nonnegative(body):
                self._learn(body, (*parameters, index), load)
            case ops.ENTRY, array, *positions if len(set(positions)) == len(positions):
                if set(positions) <= set(parameters) - free_symbols(array):
                    self._learn(array, parameters, load)

    def is_shown(self, average: Formula) -> bool:
        term, parameters = parts_of(self._plain(average))
        loads = [self._load(argument, parameters) for argument in term.args]
        if term.op is ops.COV:
            loads.append(self._load(term.args[0] * term.args[1], parameters))
        return max(loads) * (2 if term.op is ops.VAR else 1) <= 1

    def _load(self, term: Any, bound: Sequence[Symbol], *, by_law: bool = True) -> Load:
        if term.op.is_formula or self._takes_few_values(term):
            return 0
        loads = [
            load
            for known, free, load in self._known
            if _matched(known, free, term, bound) is not None
        ]
        inner = (*bound, term.args[0]) if term.op.binds else bound
        parts = (self._load(arg, inner, by_law=by_law) for arg in term.args[term.op.binds :])
        match term.unpacked:
            case op, *_ if op in _KEEPS_THE_WORST:
                loads.append(max(parts))
            case ops.SUP | ops.INF, variable, _ if variable.below is not None:
                loads.append(max(parts))
            case ops.MUL | ops.MATMUL, *_:
                loads.append(sum(parts))
            case ops.DIV, _, bottom if self._takes_few_values(bottom):
                loads.append(next(parts))
            case ops.NORM2 | ops.SQRT, _:
                loads.append(next(parts) * (2 if term.op is ops.NORM2 else Fraction(1, 2)))
            case ops.POW, _, Number() as power if power.value > 0:
                loads.append(next(parts) * power.value)
            case ops.EXP, _ if not next(parts):
                return 0
        if by_law and min(loads, default=math.inf) > 0:
            loads += [
                self._load(other, bound, by_law=False) for other in self._of_one_law(term, bound)
            ]
        return min(loads, default=math.inf)

    def _takes_few_values(self, term: Node) -> bool:
        if self._is_fixed(term) or term.op is ops.INDICATOR:
            return True
        if isinstance(term, Symbol):
            return term.below is not None and term.role != "function"
        is_finite = not term.op.binds or term.args[0].below is not None
        return is_finite and all(map(self._takes_few_values, term.args))

    def _of_one_law(self, term: Term, bound: Sequence[Symbol]) -> Iterator[Term]:
        """The term with something of the same law in place of its one source of chance."""
        sources = {
            node
            for node, inner in walk(term)
            if isinstance(node, Term) and free_symbols(node).isdisjoint(inner)
        }
        for one, parameters, other in self._alike:
            for source in sources:
                found = _matched(one, parameters, source, bound)
                is_whole = found is not None and not any(map(random_symbols, found.values()))
                if is_whole and not random_symbols(term, {source, *self._fixed}):
                    with suppress(StatementError):
                        yield _replaced(term, source, substitute(other, found or {}))


def _matched(
    pattern: Term, parameters: Sequence[Symbol], term: Term, bound: Sequence[Symbol]
) -> dict[Symbol, Term] | None:
    """What is known for each value of a parameter is not known for a random one, unless it has few."""
    found = values_for(pattern, parameters, term, bound)
    is_random = found and any(p.below is None and random_symbols(v) for p, v in found.items())
    return None if is_random else found


def _replaced(node: Any, old: Term, new: Term) -> Any:
    if node == old or not node.args or not node.op.may_be_random:
        return new if node == old else node
    if node.op.binds and node.args[0] in free_symbols(old) | free_symbols(new):
        raise StatementError("A variable would be captured.")
    return node.func(*(_replaced(arg, old, new) for arg in node.args))


def supposed_beyond(
    statement: Statement, definitions: Sequence[Definition], used: Iterable[Formula]
) -> list[Formula]:
    """Those of the averages that do not follow from the statement's, nor from each other."""
    known, lets = Moments(statement, definitions), definitions[len(statement.definitions) :]
    needed = [average for average in dict.fromkeys(used) if not known.is_shown(average)]
    # The simplest first, and of those the highest powers, since they give most of the others.
    needed = [written_out(average, lets) for average in needed]
    needed.sort(
        key=lambda a: (len(random_symbols(parts_of(a)[0].args[0])), -_power(a), len(str(a)), str(a))
    )
    supposed = []
    for average in needed:
        if not known.is_shown(average):
            supposed.append(average)
            known.suppose(written_out(average, definitions))
    return supposed


def _power(average: Formula) -> Fraction:
    term = parts_of(average)[0]
    inner = term.args[0]
    is_raised = inner.op is ops.POW and isinstance(inner.args[1], Number)
    return (
        inner.args[1].value
        if is_raised
        else Fraction(1 + (term.op is ops.VAR or inner.op is ops.NORM2))
    )


def expectation_of(term: Term, known: Iterable[Symbol]) -> Formula:
    """That the term has a mean, for all values of its symbols but the `known` ones."""
    parameters = sorted(free_symbols(term).difference(known), key=lambda symbol: symbol.name)
    return ForAll([p for p in parameters if p.fixed and p.role == "value"], Eq(E(term), E(term)))
