"""Instances that are worth working by hand: small numbers, and few of them 0 or alike."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import permutations
from typing import TypeAlias

import numpy as np

from theorems.evidence.axes import TOP, Scope, aligned, padded
from theorems.evidence.balls import as_floats
from theorems.evidence.calls import rank_of
from theorems.evidence.evaluate import Evaluator, Look
from theorems.evidence.numbers import UNKNOWN, Array, Unsure, Value
from theorems.evidence.refuter.batch import BASE, Batch
from theorems.evidence.refuter.breeding import Breeder
from theorems.evidence.refuter.candidates import Candidate
from theorems.evidence.refuter.code import plain_world
from theorems.evidence.refuter.equations import Equations
from theorems.evidence.refuter.layout import Layout, TooBig
from theorems.evidence.refuter.problem import Problem
from theorems.evidence.refuter.scoring import Scorer
from theorems.evidence.refuter.sizes import Sizes
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import Statement
from theorems.language.substitution import comparisons_in
from theorems.language.terms import Formula, Number, Term
from theorems.support.errors import StatementError, WorldError

_MAX_OUTCOMES, _MAX_GENES, _MAX_TERMS = 16, 70, 3
_WORLDS, _GENERATIONS, _LAYOUTS, _ROUNDS, _RETHROWS = 48, 8, 40, 8, 6
#: The cost of a world that is no instance starts here, and up to `_LIVELY` none is worth replacing.
_UNFIT, _LIVELY = 1000, 2
#: The flatness of one grave flaw, such as a side that is 0.
DEGENERATE = 3

#: The best world of a round: its cost, and its solved genes.
_Bred: TypeAlias = tuple[float, Scorer, Array]


def lively_worlds(statement: Statement, rng: np.random.Generator) -> Iterator[World]:
    """Worlds that surely meet the assumptions, the liveliest first."""
    found: list[_Bred] = []
    with suppress(StatementError):
        for _, layout in zip(
            range(_ROUNDS), _layouts(statement.essential, rng, found), strict=False
        ):
            with suppress(TooBig, WorldError):
                found.append(_bred(Scorer(layout, rng), rng))
                if found[-1][0] <= _LIVELY:
                    yield from _confirmed(*found.pop())
    for best in sorted(found, key=lambda best: best[0]):
        yield from _confirmed(*best)


def _confirmed(cost: float, scorer: Scorer, solved: Array) -> Iterator[World]:
    with suppress(WorldError):
        if cost < _UNFIT and (candidate := Candidate(scorer, solved)).doubts(refutes=False) is None:
            yield plain_world(candidate)


def _layouts(
    statement: Statement, rng: np.random.Generator, found: list[_Bred]
) -> Iterator[Layout]:
    """While all that is `found` is degenerate, other sizes and more outcomes get their turn."""
    problem, sizes = Problem(statement), Sizes(rng)
    equations = Equations(problem)
    for attempt in range(_LAYOUTS):
        is_stuck = 2 * DEGENERATE <= min((cost for cost, _, _ in found), default=0) < _UNFIT
        drawn = (
            sizes.drawn(problem, 0.3) for _ in range(12 if is_stuck else rng.choice([1, 4, 8]))
        )
        chosen = min(drawn, key=partial(_unpromising, found if is_stuck else []))
        most = _MAX_OUTCOMES if attempt > 2 or is_stuck else _MAX_OUTCOMES // 2
        fitting = []
        for _ in range(_RETHROWS if is_stuck and problem.is_random else 1):
            with suppress(TooBig, WorldError):
                layout = Layout(problem, chosen, equations.plan(rng), rng, rng.random())
                tables = sum(len(np.unique(layout.places[f])) for f in layout.families)
                if (
                    problem.is_random < layout.outcomes <= most
                    and len(layout.owners) - tables <= _MAX_GENES
                ):
                    fitting.append(layout)
        if fitting:
            yield max(fitting, key=lambda layout: layout.outcomes)


def _unpromising(found: list[_Bred], sizes: Mapping[str, int]) -> int:
    # A sum of one term teaches little, so a size is 1 only where nothing larger will do.
    dull = sum(2 * (size == 1) + max(size - 3, 0) for size in sizes.values())
    for cost, scorer, _ in found:
        old = scorer.layout.sizes
        # Where there was no instance at all, the order of the sizes is the likely cause.
        dull += 3 * (old == sizes) + 3 * (cost >= _UNFIT and _order(old) == _order(sizes))
    return dull


def _order(sizes: Mapping[str, int]) -> list[bool]:
    return [first < second for first, second in permutations(sizes.values(), 2)]


def _bred(scorer: Scorer, rng: np.random.Generator) -> _Bred:
    layout = scorer.layout
    breeder = Breeder(layout, layout.problem.constants, rng)
    genes = breeder.drawn(_WORLDS)
    is_free = (layout.limits == 0) & (layout.owners >= 0)
    is_wide = rng.random((_WORLDS, layout.owners.max() + 2))[:, layout.owners] < 0.6
    genes = np.where(is_free & is_wide, rng.integers(-2, 7, genes.shape), genes)
    for function, family in layout.families.items():
        places = np.unique(layout.places[function])
        genes[:, places] *= rng.random((_WORLDS, len(places))) < _MAX_TERMS / family.count
    costs, solved = _costs(scorer, genes)
    for _ in range(_GENERATIONS):
        if costs.min() == 0:
            break
        parents = np.argsort(costs, kind="stable")[rng.integers(_WORLDS // 4, size=_WORLDS)]
        children = breeder.changed(genes[parents], solved[parents])
        new_costs, new_solved = _costs(scorer, children)
        costs = np.concatenate([new_costs, costs])
        kept = np.argsort(costs, kind="stable")[:_WORLDS]
        genes, solved = np.vstack([children, genes])[kept], np.vstack([new_solved, solved])[kept]
        costs = costs[kept]
    return float(costs.min()), scorer, solved[costs.argmin()]


def _costs(scorer: Scorer, genes: Array) -> tuple[Array, Array]:
    scores = scorer(genes)
    is_instance = (scores.misfit == 0) & (scores.conclusion > 0) & scores.applies.any(axis=1)
    with np.errstate(all="ignore"):
        dullness, problem = _toil(scorer.layout, scores.solved), scorer.layout.problem
        if is_instance.any():
            batch = _WatchedBatch(scorer.layout, scorer.points, scores.solved[is_instance])
            dullness[is_instance] += 2 * _flatness(batch, problem.statement, problem.goals)
    return np.where(is_instance, dullness, _UNFIT * (1 + scores.misfit) + dullness), scores.solved


def _toil(layout: Layout, solved: Array) -> Array:
    """Large numbers, awkward fractions and long formulas; and entries that are all alike."""
    is_awkward = np.abs(solved * 12 - np.rint(solved * 12)) > 1e-9
    cost = 3.0 * (is_awkward | (np.abs(solved) > 9)).sum(axis=1) + list(
        layout.sizes.values()
    ).count(1)
    is_still = np.full(len(solved), layout.problem.is_random)
    for symbol, places in layout.places.items():
        values = solved[:, places]
        is_still &= ~np.ptp(values, axis=1).reshape(len(solved), -1).any(axis=1)
        if family := layout.families.get(symbol):
            terms = (values != (values[:, :, :1] if family.is_table else 0)).sum(axis=2)
            cost += np.maximum(terms - _MAX_TERMS, 0).reshape(len(solved), -1).max(axis=1)
            is_constant = values[:, :, 1:] == (values[:, :, :1] if family.is_table else 0)
            cost += DEGENERATE * is_constant.reshape(len(solved), -1).all(axis=1)
        elif len(np.unique(places)) > 1:
            spread = np.ptp(values, axis=1 if len(places) > 1 else tuple(range(1, values.ndim)))
            cost += 2 * ~spread.reshape(len(solved), -1).any(axis=1)
        else:
            cost += (values == 0).reshape(len(solved), -1).all(axis=1) * (symbol.below is None)
    return cost + 8 * is_still


class _Watching(Look):
    """Keeps the values of the calls and the averages that it works out."""

    #: The scope of a whole formula. Its depth is 1 where the worlds have an axis.
    top: Scope
    seen: dict[Term, list[Array]]

    def term(self, term: Term, scope: Scope | None = None) -> Value:
        value = super().term(term, scope or self.top)
        self.seen.setdefault(term, []).append(value.array)
        return value

    def by_world(self, array: Array, rank: int) -> Array:
        """With the axes: worlds, cases of the bound variables, outcomes, entries."""
        array = as_floats(array)
        if not self.top.depth:
            array = np.expand_dims(padded(array, 1 + rank), -2 - rank)
        array = np.moveaxis(padded(array, 2 + rank), -2 - rank, 0)
        own = array.shape[array.ndim - rank :]
        return array.reshape(len(array), -1, array.shape[-1 - rank], math.prod(own))

    def values_of(self, term: Term) -> list[Array]:
        return [self.by_world(array, rank_of(term)) for array in self.seen.get(term, ())]


class _WatchedBatch(_Watching, Batch):
    top = BASE


class _WatchedWorld(_Watching):
    top = TOP


def flatness(statement: Statement, evaluator: Evaluator) -> float:
    """How much of the theorem plays no part on this world. From `DEGENERATE` on, that shows."""
    look = _WatchedWorld(evaluator, evaluator.exact_numbers())
    with suppress(WorldError, Unsure), look.numbers.active(), np.errstate(all="ignore"):
        return float(_flatness(look, statement, comparisons_in(statement.conclusion))[0])
    return math.inf


def _flatness(look: _Watching, statement: Statement, goals: list[Formula]) -> Array:
    """Sides that are 0 or equal, sure events, averages of what is fixed, and constant functions."""
    look.seen, cost = {}, np.zeros(1)
    defined = [definition.symbol for definition in statement.definitions]
    for symbol in defined:
        if symbol.role == "value":
            cost = cost + _is_zero([look.by_world(look.term(symbol).array, len(symbol.shape))])
    for goal in goals:
        cost = cost + _flat_goal(look, goal)
    calls: dict[Term, list[Array]] = {}
    is_sure, is_still = [], []
    for term in look.seen:
        if term.op is ops.CALL and term.args[0] not in defined:
            calls.setdefault(term.args[0], []).extend(look.values_of(term))
        elif term.op in (ops.PROB, ops.PROB_GIVEN):
            is_sure.append(_is_zero([p * (1 - p) for p in look.values_of(term)]))
        elif term.op.sort == "average":
            is_still.append(_is_zero([a - a[:, :, :1] for a in look.values_of(term.args[0])]))
    for values in calls.values():
        # One use of a function says nothing of whether it is constant.
        if sum(a.shape[1] * a.shape[2] for a in values) > 1:
            cost = cost + DEGENERATE * _is_zero([a - values[0][:, :1, :1] for a in values])
    for flaws in filter(None, (is_sure, is_still)):
        cost = (
            cost + reduce(np.logical_or, flaws) + (DEGENERATE - 1) * reduce(np.logical_and, flaws)
        )
    return cost


def _flat_goal(look: _Watching, goal: Formula) -> Array:
    scope, guard = look.top, np.full(1, True)
    while goal.op in (ops.FORALL, ops.IMPLIES):
        outer, goal = goal.args
        if outer.op.is_formula:
            # A batch has margins for truths, which are positive where a formula holds.
            guard = guard & (look.truth(outer, scope) > (0 if look.top.depth else UNKNOWN))
        else:
            scope = scope.binding({outer: look.choices(outer)})
    cost = 2.0 * _is_zero([look.by_world(guard, 0)])
    if goal.op.sort != "relation":
        look.truth(goal, scope)
        return cost
    rank = max(len(side.shape) for side in goal.args)
    values = aligned(goal, [look.term(side, scope) for side in goal.args])
    arrays = [as_floats(value.array) for value in values]
    is_zero = [
        _is_zero([look.by_world(array, rank)])
        for side, array in zip(goal.args, arrays, strict=True)
        if not isinstance(side, Number)
    ]
    # An equation with a number leaves its other side no choice.
    if is_zero and (goal.op is not ops.EQ or len(is_zero) == len(arrays)):
        cost = cost + DEGENERATE * reduce(np.logical_or, is_zero)
    if goal.op is not ops.EQ:
        cost = cost + 2 * _is_zero([look.by_world(arrays[0] - arrays[-1], rank)])
    return cost


def _is_zero(arrays: list[Array]) -> Array:
    """For each world, whether all its entries are."""
    each = (~(np.abs(array) > 1e-9).any(axis=(1, 2, 3)) for array in arrays)
    return reduce(np.logical_and, each, np.full(1, True))
