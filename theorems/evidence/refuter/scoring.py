"""How near each of many worlds is to a counterexample, once its linear equations are solved."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

import numpy as np

from theorems.evidence.axes import Scope, aligned, padded
from theorems.evidence.numbers import Array
from theorems.evidence.refuter.batch import BASE, Batch
from theorems.evidence.refuter.equations import Solve
from theorems.evidence.refuter.layout import Layout
from theorems.evidence.refuter.points import Points
from theorems.language import operators as ops
from theorems.language.terms import Formula

_MAX_SOLVED = 36


class Scores(NamedTuple):
    #: The genes, with the equations solved.
    solved: Array
    #: 0 where every assumption is met.
    misfit: Array
    #: The conclusion's margin.
    conclusion: Array
    #: For each comparison of the conclusion, whether its condition is met.
    applies: Array

    @property
    def refutes(self) -> Array:
        return (self.misfit == 0) & (self.conclusion < 0)


class Scorer:
    def __init__(self, layout: Layout, rng: np.random.Generator) -> None:
        self.layout, self.points, self.work = layout, Points(layout, rng), 0.0

    def __call__(self, genes: Array) -> Scores:
        problem, count = self.layout.problem, len(genes)
        with np.errstate(all="ignore"):
            for solve in self.layout.plan:
                genes = self._solved(genes, solve)
            batch, misfit = Batch(self.layout, self.points, genes), np.zeros(count)
            by = batch.numbers
            for demand in problem.demands:
                truth = by.every(padded(batch.truth(demand), 2), -1)
                misfit += np.log1p(np.maximum(-truth, 0)) + 0.5 * (truth == 0)
            truths, applies = zip(*(_goal(batch, goal) for goal in problem.goals), strict=True)
        self.work += batch.work + 20 + 3 * len(problem.demands)
        whole = np.zeros(count)
        return Scores(
            genes,
            misfit,
            reduce(by.both, truths) + whole,
            np.array([a + whole for a in applies]).T > 0,
        )

    def _solved(self, genes: Array, solve: Solve) -> Array:
        """The nearest genes that solve the equations, by damped least squares."""
        places = np.unique(self.layout.places[solve.symbol])
        places = places[self.layout.limits[places] == 0]
        count, width = len(genes), len(places)
        if not 0 < width <= _MAX_SOLVED:
            return genes
        trials = np.repeat(genes[:, None], width + 1, axis=1)
        trials[:, np.arange(1, width + 1), places] += 1
        batch = Batch(self.layout, self.points, trials.reshape(-1, genes.shape[1]))
        parts = [_residuals(batch, equation, count * (width + 1)) for equation in solve.equations]
        values = np.concatenate(parts, axis=1).reshape(count, width + 1, -1)
        values = np.where(np.abs(values) < 1e6, values, 0)
        residual, slopes = values[:, 0, :, None], values[:, 1:] - values[:, :1]
        gram = slopes @ np.swapaxes(slopes, 1, 2)
        damping = 1e-5 * (np.trace(gram, axis1=1, axis2=2) + 1e-3)[:, None, None]
        inverse, pull = np.linalg.inv(gram + damping * np.eye(width)), slopes @ residual
        step = np.zeros_like(pull)
        for _ in range(6):
            step -= inverse @ (pull + gram @ step)
        self.work += batch.work + 25 + count * width**2 / 150 + (values.size + trials.size) / 400
        genes = genes.copy()
        genes[:, places] += step[..., 0]
        # What is whole but for rounding must be so, since it may be a position or an argument.
        nearest = np.rint(genes * 5040) / 5040
        return np.where(np.abs(genes - nearest) < 1e-8, nearest, genes)


def opened(batch: Batch, formula: Formula) -> tuple[Formula, Scope, Array]:
    """The comparison at its heart, with its variables bound, and the margin of its conditions."""
    scope: Scope = BASE
    guard = np.full(1, np.inf)
    while formula.op in (ops.FORALL, ops.IMPLIES):
        outer, formula = formula.args if formula.op is ops.IMPLIES else (None, formula)
        if outer is None:
            variable, formula = formula.args
            scope = scope.binding({variable: batch.choices(variable)})
        else:
            guard = batch.numbers.both(guard, batch.truth(outer, scope))
    return formula, scope, guard


def _residuals(batch: Batch, equation: Formula, count: int) -> Array:
    equation, scope, guard = opened(batch, equation)
    left, right = aligned(equation, [batch.term(side, scope) for side in equation.args])
    rank = max(len(side.shape) for side in equation.args)
    gaps = np.where((guard > 0).reshape(guard.shape + (1,) * rank), left.array - right.array, 0)
    gaps = np.moveaxis(padded(gaps, scope.depth + 1 + rank), scope.depth - 1, 0)
    return np.broadcast_to(gaps.reshape(len(gaps), -1), (count, gaps[0].size))


def _goal(batch: Batch, goal: Formula) -> tuple[Array, Array]:
    comparison, scope, guard = opened(batch, goal)
    by, others = batch.numbers, (*range(scope.depth - 1), scope.depth)
    truth = -by.both(guard, -batch.truth(comparison, scope))
    truth, guard = (padded(array, scope.depth + 1) for array in (truth, guard))
    return by.every(truth, others), np.asarray((guard > 0).any(axis=others))
