"""Which of the expectations that a proof uses exist because those in its statement do.

A term's *load* is 1/p, where its p-th moment is known to be finite, and 0 if it is bounded. By
Hölder's inequality the loads of a product's factors add, and a term has a mean if its load is ≤ 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from theorems.kernel.extrema import parts_of, values_for
from theorems.kernel.joint import replaced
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
from theorems.language.terms import Formula, Node, Number, Symbol, Term, make
from theorems.language.words import And, E, Eq, ForAll
from theorems.support.errors import StatementError

Load: TypeAlias = Fraction | float
#: The load of a term that has every moment.
_SLIGHT = Fraction(1, 10**9)
_PLAIN = {given: plain for plain, given in ops.GIVEN.items()}
_KEEPS_THE_WORST = (
    *(ops.ADD, ops.SUB, ops.NEG, ops.ABS, ops.MAX, ops.MIN, ops.CASES),
    *(ops.ENTRY, ops.TRANSPOSE, ops.TRACE, ops.ARRAY, ops.SUM, ops.FINITE),
)


def averages_in(node: Node, parameters: Sequence[Symbol] = ()) -> Iterator[Formula]:
    """That each average in it exists, written as a supremum's existence is."""
    for term, bound in walk(node):
        if term.op.sort == "average" and term.op not in (ops.PROB, ops.PROB_GIVEN):
            if term.op.conditional:
                term = make(_PLAIN[term.op], *term.args[:-1])
            used = [v for v in dict.fromkeys((*parameters, *bound)) if v in free_symbols(term)]
            yield ForAll(used, Eq(term, term))


def _asserted_averages(fact: Formula) -> Iterator[Formula]:
    """The plain averages without which a fact has no meaning: none under a condition."""
    variables, body = strip_forall(fact)
    for term, bound in walk(body) if body.op.sort == "relation" else ():
        if term.op in (ops.E, ops.VAR, ops.COV):
            yield ForAll([*variables, *bound], Eq(term, term))


class Moments:
    def __init__(self, statement: Statement, definitions: Sequence[Definition]) -> None:
        """`definitions` are the statement's and the proof's."""
        self._definitions = definitions
        assumed = [part for a in statement.assumptions for part in comparisons_in(a.formula)]
        self._fixed = {arg for part in assumed if part.op is ops.FIXED for arg in part.args}
        #: Terms, for all values of their parameters, with their loads; and pairs of one law.
        self._known: list[tuple[Term, Sequence[Symbol], Load]] = []
        self._alike: list[tuple[Term, Sequence[Symbol], Term]] = []
        #: Terms between two others, and the Gaussian ones.
        self._ends: tuple[list[Any], list[Any]] = ([], [])
        self._gaussian: list[tuple[Term, Sequence[Symbol]]] = []
        self.read(And(*assumed))
        # Under a named law, to suppose an expectation may be to contradict the assumptions.
        if names_a_law(statement):
            stated = (a for part in assumed for a in _asserted_averages(self._plain(part)))
        else:
            stated = (a for f in statement.essential.formulas for a in averages_in(self._plain(f)))
        for average in stated:
            self.suppose(average)

    def _plain(self, node: Any) -> Any:
        return written_out(node, self._definitions)

    def read(self, known: Formula) -> None:
        """Learn from a fact that holds on every outcome."""
        above, below = self._ends
        for variables, fact in map(strip_forall, comparisons_in(self._plain(known))):
            while (
                fact.op is ops.IMPLIES
                and fact.args[0].op is ops.IN
                and fact.args[0].args[0] in variables
            ):
                fact = fact.args[1] if fact.args[0].args[0].over == fact.args[0].args[1] else And()
            if fact.op is ops.SAMELAW:
                for pair in zip(*(side.members for side in fact.args), strict=True):
                    self._alike += [(one, variables, other) for one, other in (pair, pair[::-1])]
            elif fact.op is ops.GAUSSIAN:
                self._read_gaussian(variables, *fact.args)
            elif fact.op is ops.EQ and fact.args[0].op is ops.PROB and fact.args[1] == Number(1):
                self.read(ForAll(variables, fact.args[0].args[0]))
            elif fact.op in (ops.LE, ops.LT, ops.GE, ops.GT, ops.EQ):
                for low, high in [fact.args[:2]] * (fact.op not in (ops.GE, ops.GT)) + [
                    fact.args[1::-1]
                ] * (fact.op not in (ops.LE, ops.LT)):
                    if not (low.extended or high.extended):
                        above.append((low, variables, high))
                        below.append((high, variables, low))
            elif fact.op is ops.OR and all(part.op is ops.EQ for part in fact.args):
                listed = {part.args[0] for part in fact.args}
                if len(listed) == 1 and all(
                    self._is_fixed(p.args[1], variables) for p in fact.args
                ):
                    self._known.append((listed.pop(), variables, 0))
        self._squeeze()

    def _read_gaussian(
        self, variables: list[Symbol], value: Term, mean: Term, variance: Term, *_: Term
    ) -> None:
        if max(self._load(mean, variables), self._load(variance, variables)) == 0:
            self._gaussian.append((value, variables))
            self._learn(value, variables, _SLIGHT)

    def _squeeze(self) -> None:
        """A term is no heavier than the two that it lies between."""
        above, below = self._ends
        for term, variables, high in above:
            lows = [low for other, those, low in below if (other, those) == (term, variables)]
            if (lows or is_nonnegative(term)) and not self._is_fixed(term, variables):
                lower = (
                    0 if is_nonnegative(term) else min(self._load(low, variables) for low in lows)
                )
                load = max(lower, self._load(high, variables))
                if load < self._load(term, variables):
                    self._learn(term, variables, load)

    def _is_affine_in_gaussians(self, term: Any, bound: Sequence[Symbol]) -> bool:
        """But for bounded terms and factors. Its exponential then has every moment."""
        if self._load(term, bound) == 0 or any(
            _matched(g, free, term, bound) is not None for g, free in self._gaussian
        ):
            return True
        inner = _within(term, bound)
        if term.op in (ops.MUL, ops.MATMUL, ops.DIV):
            heavy = [arg for arg in term.args if self._load(arg, inner)]
            is_scaled = len(heavy) == 1 and (
                term.op is not ops.DIV or self._takes_few_values(term.args[1], bound)
            )
            return is_scaled and self._is_affine_in_gaussians(heavy[0], inner)
        return term.op in _KEEPS_THE_WORST and all(
            self._is_affine_in_gaussians(arg, inner) for arg in term.args
        )

    def _held(self, bound: Sequence[Symbol]) -> list[Term]:
        """What is assumed to be fixed at one value of a symbol is not so at every value of it."""
        return [term for term in self._fixed if free_symbols(term).isdisjoint(bound)]

    def _is_fixed(self, node: Node, bound: Sequence[Symbol]) -> bool:
        return not random_symbols(node, self._held(bound))

    def suppose(self, average: Formula) -> None:
        term, parameters = parts_of(average)
        for argument in term.args:
            self._learn(argument, parameters, Fraction(1, 2 if term.op is ops.VAR else 1))
        if term.op is ops.COV:
            self._learn(term.args[0] * term.args[1], parameters, Fraction(1))

    def _learn(self, term: Term, parameters: Sequence[Symbol], load: Load) -> None:
        self._known.append((term, parameters, load))
        is_fixed = partial(self._is_fixed, bound=parameters)
        match term.unpacked:
            case ops.ABS | ops.NEG | ops.TRANSPOSE, inner:
                self._learn(inner, parameters, load)
            case ops.NORM2, inner:
                self._learn(inner, parameters, load / 2)
            case ops.POW, inner, Number() as power if power.value > 0:
                self._learn(inner, parameters, load / power.value)
            case ops.MUL | ops.DIV, inner, scale if is_fixed(scale) and is_positive(scale):
                self._learn(inner, parameters, load)
            case ops.MUL, scale, inner if is_fixed(scale) and is_positive(scale):
                self._learn(inner, parameters, load)
            case (ops.ADD | ops.SUB, inner, shift) if is_fixed(shift):
                self._learn(inner, parameters, load)
            case ops.ADD | ops.SUB, shift, inner if is_fixed(shift):
                self._learn(inner, parameters, load)
            case ops.MUL, left, right if (
                found := _matched(right, parameters, left, ())
            ) is not None:
                if all(p not in free_symbols(left) or v == p for p, v in found.items()):
                    self._learn(left, parameters, load / 2)
            case ops.SUM, index, body if is_nonnegative(body):
                self._learn(body, (*parameters, index), load)
            case ops.ENTRY, array, *positions if len(set(positions)) == len(positions):
                ranges = [getattr(position, "below", None) for position in positions]
                if set(positions) <= set(parameters) - free_symbols(array) and ranges == list(
                    array.shape[: len(ranges)]
                ):
                    self._learn(array, parameters, load)

    def is_shown(self, average: Formula) -> bool:
        term, parameters = parts_of(self._plain(average))
        loads = [self._load(argument, parameters) for argument in term.args]
        if term.op is ops.COV:
            loads.append(self._load(term.args[0] * term.args[1], parameters))
        return max(loads) * (2 if term.op is ops.VAR else 1) <= 1

    def _load(self, term: Any, bound: Sequence[Symbol], *, by_law: bool = True) -> Load:
        if (
            term.op.is_formula
            or term.op in (ops.NORMAL_CDF, ops.PROB_GIVEN, ops.RANK)
            or self._takes_few_values(term, bound)
        ):
            return 0
        loads = [
            load
            for known, free, load in self._known
            if _matched(known, free, term, bound) is not None
        ]
        inner = _within(term, bound)
        parts = (self._load(arg, inner, by_law=by_law) for arg in term.args[term.op.binds :])
        match term.unpacked:
            case op, *_ if op in _KEEPS_THE_WORST:
                loads.append(max(parts))
            case ops.SUP | ops.INF, variable, _ if variable.below is not None:
                loads.append(max(parts))
            case ops.MUL | ops.MATMUL, *_:
                loads.append(sum(parts))
            case ops.DIV, _, bottom if self._takes_few_values(bottom, bound):
                loads.append(next(parts))
            case ops.NORM2 | ops.SQRT, _:
                loads.append(next(parts) * (2 if term.op is ops.NORM2 else Fraction(1, 2)))
            case ops.POW, _, Number() as power if power.value > 0:
                loads.append(next(parts) * power.value)
            case ops.EXP | ops.PRODUCT, *_ if not next(parts):
                return 0
            case ops.EXP, exponent if self._gaussian and self._is_affine_in_gaussians(
                exponent, bound
            ):
                loads.append(_SLIGHT)
            case ops.E_GIVEN, *_:
                loads.append(next(parts))
            case ops.VAR_GIVEN | ops.COV_GIVEN, *sides, _:
                loads.append(sum(self._load(side, inner) for side in (sides[0], sides[-1])))
        if by_law and min(loads, default=math.inf) > 0:
            loads += [
                self._load(other, bound, by_law=False) for other in self._of_one_law(term, bound)
            ]
        return min(loads, default=math.inf)

    def _takes_few_values(self, term: Node, bound: Sequence[Symbol]) -> bool:
        if self._is_fixed(term, bound) or term.op is ops.INDICATOR:
            return True
        if term.op in (ops.CALL, ops.ENTRY) and getattr(term.args[0], "below", None) is not None:
            return True
        if term.op.conditional:
            return self._takes_few_values(term.args[-1], bound)
        if isinstance(term, Symbol):
            return term.below is not None and term.role != "function"
        is_finite = not term.op.binds or term.args[0].below is not None
        inner = _within(term, bound)
        return is_finite and all(self._takes_few_values(arg, inner) for arg in term.args)

    def _of_one_law(self, term: Term, bound: Sequence[Symbol]) -> Iterator[Term]:
        """The term with something of the same law in place of its one source of chance."""
        sources = {
            node
            for node, inner in walk(term)
            if isinstance(node, Term) and free_symbols(node).isdisjoint(inner)
        }
        for one, parameters, other in self._alike:
            is_captured = not free_symbols(other).difference(parameters).isdisjoint(bound)
            for source in () if is_captured else sources:
                found = _matched(one, parameters, source, bound)
                is_whole = found is not None and not any(map(random_symbols, found.values()))
                if is_whole and not random_symbols(term, {source, *self._held(bound)}):
                    with suppress(StatementError):
                        yield replaced(term, {source: substitute(other, found or {})})


def _within(term: Any, bound: Sequence[Symbol]) -> Sequence[Symbol]:
    """The variables that are bound around the term's arguments."""
    return (*bound, term.args[0]) if term.op.binds else bound


def _matched(
    pattern: Term, parameters: Sequence[Symbol], term: Term, bound: Sequence[Symbol]
) -> dict[Symbol, Term] | None:
    """What is known for each value of a parameter is not known for a random one, unless it has few."""
    found = values_for(pattern, parameters, term, bound)
    is_random = found and any(p.below is None and random_symbols(v) for p, v in found.items())
    # What is known for each member of a set is known only once a member is at hand.
    is_empty = found is not None and any(
        p.over is not None and p not in found and p not in bound for p in parameters
    )
    return None if is_random or is_empty else found


def names_a_law(statement: Statement) -> bool:
    return any(
        node.op is ops.GAUSSIAN for a in statement.assumptions for node, _ in walk(a.formula)
    )


def supposed_beyond(
    statement: Statement,
    definitions: Sequence[Definition],
    used: Iterable[Formula],
    shown: Iterable[tuple[Formula, Iterable[Formula]]] = (),
) -> list[Formula]:
    """Those of the averages that do not follow from the statement's, nor from each other.

    `shown` are facts that the proof reached, each with the averages that it rests on.
    """
    known, lets = Moments(statement, definitions), definitions[len(statement.definitions) :]
    needed = [average for average in dict.fromkeys(used) if not known.is_shown(average)]
    for fact, averages in shown if needed else ():
        if all(map(known.is_shown, averages)):
            known.read(fact)
    # The simplest first, and of those the highest powers, since they give most of the others.
    needed = [written_out(average, lets) for average in needed if not known.is_shown(average)]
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
