"""Instances that are worth working by hand: small numbers, and few of them 0 or alike."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from theorems.evidence.axes import aligned, padded
from theorems.evidence.numbers import Array
from theorems.evidence.refuter.batch import Batch
from theorems.evidence.refuter.breeding import Breeder
from theorems.evidence.refuter.candidates import Candidate
from theorems.evidence.refuter.code import plain_world
from theorems.evidence.refuter.equations import Equations
from theorems.evidence.refuter.layout import Layout, TooBig
from theorems.evidence.refuter.problem import Problem
from theorems.evidence.refuter.scoring import Scorer, opened
from theorems.evidence.refuter.sizes import Sizes
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import Statement
from theorems.support.errors import StatementError, WorldError

_MAX_OUTCOMES, _MAX_GENES, _MAX_TERMS = 16, 70, 3
_WORLDS, _GENERATIONS, _LAYOUTS, _ROUNDS = 48, 8, 40, 8
#: The cost of a world that is no instance starts here, and up to `_LIVELY` none is worth replacing.
_UNFIT, _LIVELY = 1000, 2


def lively_worlds(statement: Statement, rng: np.random.Generator) -> Iterator[World]:
    """Worlds that surely meet the assumptions, the liveliest first."""
    found: list[tuple[float, Scorer, Array]] = []
    with suppress(StatementError):
        for _, layout in zip(range(_ROUNDS), _layouts(statement.essential, rng), strict=False):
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


def _layouts(statement: Statement, rng: np.random.Generator) -> Iterator[Layout]:
    problem, sizes = Problem(statement), Sizes(rng)
    equations = Equations(problem)
    for attempt in range(_LAYOUTS):
        # A sum of one term teaches little, so a size is 1 only where nothing larger will do.
        drawn = (sizes.drawn(problem, 0.3) for _ in range(rng.choice([1, 4, 8])))
        chosen = min(
            drawn, key=lambda d: sum(2 * (size == 1) + max(size - 3, 0) for size in d.values())
        )
        with suppress(TooBig, WorldError):
            layout = Layout(problem, chosen, equations.plan(rng), rng, rng.random())
            most = _MAX_OUTCOMES if attempt > 2 else _MAX_OUTCOMES // 2
            tables = sum(len(np.unique(layout.places[function])) for function in layout.families)
            if (
                problem.is_random < layout.outcomes <= most
                and len(layout.owners) - tables <= _MAX_GENES
            ):
                yield layout


def _bred(scorer: Scorer, rng: np.random.Generator) -> tuple[float, Scorer, Array]:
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
    with np.errstate(all="ignore"):
        dullness = _toil(scorer.layout, scores.solved) + _triviality(scorer, scores.solved)
    is_instance = (scores.misfit == 0) & (scores.conclusion > 0) & scores.applies.any(axis=1)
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
        elif len(np.unique(places)) > 1:
            spread = np.ptp(values, axis=1 if len(places) > 1 else tuple(range(1, values.ndim)))
            cost += 2 * ~spread.reshape(len(solved), -1).any(axis=1)
        else:
            cost += (values == 0).reshape(len(solved), -1).all(axis=1) * (symbol.below is None)
    return cost + 8 * is_still


def _triviality(scorer: Scorer, solved: Array) -> Array:
    """Defined quantities and sides that are 0, and inequalities whose sides are equal."""
    problem, count = scorer.layout.problem, len(solved)
    batch = Batch(scorer.layout, scorer.points, solved)

    def is_zero(array: Array, depth: int, rank: int) -> Array:
        worlds = np.moveaxis(padded(np.abs(array) > 1e-9, depth + 1 + rank), depth - 1, 0)
        return np.broadcast_to(~worlds.reshape(len(worlds), -1).any(axis=1), count)

    cost = np.zeros(count)
    for defined in problem.statement.definitions:
        if defined.symbol.role == "value":
            cost += is_zero(batch.term(defined.symbol).array, 1, len(defined.symbol.shape))
    for goal in problem.goals:
        comparison, scope, guard = opened(batch, goal)
        cost += 2 * is_zero(guard > 0, scope.depth, 0)
        if comparison.op.sort == "relation":
            left, *_, right = aligned(comparison, [batch.term(s, scope) for s in comparison.args])
            rank = max(len(side.shape) for side in comparison.args)
            cost += 3 * is_zero(np.abs(left.array) + np.abs(right.array), scope.depth, rank)
            cost += (
                2
                * (comparison.op is not ops.EQ)
                * is_zero(left.array - right.array, scope.depth, rank)
            )
    return cost
