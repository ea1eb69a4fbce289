"""A comparison of expectations, estimated from draws."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.mean import Moments, judge, worst
from theorems.evidence.numbers import UNKNOWN, Array
from theorems.evidence.readings import readings
from theorems.evidence.recording import math_of
from theorems.evidence.unbiased import estimator, has_average
from theorems.language import operators as ops
from theorems.language.substitution import comparisons_in, random_symbols, renamed_apart
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Term, make
from theorems.language.words import Cov, E, Eq, ForAll, Index, Sum
from theorems.records.run import Estimate
from theorems.support.errors import NotEvaluable, Undecided, WorldError


def links(formula: Formula) -> Iterator[Formula]:
    """The formula's comparisons, with each chain a = b = c cut into its links."""
    for part in comparisons_in(formula):
        if part.op in (ops.FORALL, ops.IMPLIES):
            yield from (make(part.op, part.args[0], link) for link in links(part.args[1]))
        elif part.op is ops.EQ:
            yield from (Eq(*link) for link in itertools.pairwise(part.args))
        else:
            yield part


def consequences(formula: Formula) -> Iterator[Formula]:
    """Comparisons of expectations that follow from a statement about laws, or else the formula."""
    if formula.op in (ops.FORALL, ops.IMPLIES):
        yield from (make(formula.op, formula.args[0], c) for c in consequences(formula.args[1]))
    elif formula.op is ops.SAMELAW:
        for left, right in zip(*map(_bounded_functions, formula.args), strict=True):
            yield Eq(E(left), E(right))
    elif formula.op is ops.INDEPENDENT and len(formula.args) == 2:
        for left, right in itertools.product(*map(_bounded_functions, formula.args)):
            yield Eq(Cov(left, right), 0)
    elif formula.op is ops.INDEPENDENT:
        (sample,) = formula.args
        i = renamed_apart(Index("i", sample.shape[0]), free_symbols(sample))
        for entry in _bounded_functions(sample[i]):
            yield Eq(Cov(Sum(entry, i), Sum(entry, i)), Sum(Cov(entry, entry), i))
    elif formula.op is ops.EXCHANGEABLE:
        (sample,) = formula.args
        i = renamed_apart(Index("i", sample.shape[0]), free_symbols(sample))
        for entry, first in zip(
            _bounded_functions(sample[i]), _bounded_functions(sample[0]), strict=True
        ):
            yield ForAll(i, Eq(E(entry), E(first)))
    elif formula.op is ops.GAUSSIAN:
        yield from _gaussian_moments(*formula.args[:3])
    else:
        yield formula


def _gaussian_moments(value: Term, mean: Term, variance: Term) -> Iterator[Formula]:
    centred = value if mean == Number(0) else value - mean
    if value.shape:
        i, j = (
            renamed_apart(Index(name, value.shape[0]), free_symbols(centred + variance @ value))
            for name in "ij"
        )
        yield ForAll((i, j), Eq(E(centred[i] * centred[j]), E(variance[i, j])))
        yield from (
            ForAll(i, part) for part in _gaussian_moments(centred[i], Number(0), variance[i, i])
        )
    else:
        for power, moment in ((1, Number(0)), (2, variance), (4, 3 * variance**2)):
            yield Eq(E(centred**power), E(moment))


def _bounded_functions(group: Term) -> list[Term]:
    totals = []
    for member in group.members:
        while member.shape:
            i = renamed_apart(Index("i", member.shape[0]), free_symbols(member))
            member = Sum(member[i], i)
        totals.append(member)
    total = sum(totals[1:], totals[0])
    return [total / (1 + abs(total)), 1 / (1 + abs(total))]  # type: ignore[list-item]


class Mean:
    """One comparison of expectations, and the draws of its two sides so far."""

    def __init__(
        self, shown: Formula, formula: Formula, bounds: tuple[float, float] | None
    ) -> None:
        self.shown, self._moments, self._is_bounded = shown, Moments(bounds), bounds is not None
        self._totals: np.ndarray | float = 0.0
        self.formula, self.copies, self._relation = self._estimator(formula)

    def _estimator(self, formula: Formula) -> tuple[Formula, int, str]:
        if formula.op in (ops.FORALL, ops.IMPLIES):
            outer = formula.args[0]
            if not has_average(outer) and not random_symbols(outer):
                inner, copies, relation = self._estimator(formula.args[1])
                return make(formula.op, outer, inner), copies, relation
        elif formula.op.sort == "relation" and formula.op is not ops.NE:
            (left, used), (right, also_used) = map(estimator, formula.args)
            return make(formula.op, left, right), max(used, also_used), formula.op.name
        raise NotEvaluable(f"Draws cannot estimate '{formula}'. Choose other parts with only=.")

    def sides(self, sample: Evaluator) -> Sequence[Array]:
        (reading,) = readings(self.formula, sample, compared=False)
        if reading.look.numbers.undecided:
            raise Undecided(f"An event in '{self.shown}' could not be decided on some draw.")
        applies = (reading.guard > UNKNOWN).reshape(reading.guard.shape + (1,) * reading.rank)
        every_draw = np.ones((sample.outcomes,) + (1,) * reading.rank, dtype=bool)
        *sides, applies = (
            np.moveaxis(a, -1 - reading.rank, -1).reshape(-1, sample.outcomes)
            for a in np.broadcast_arrays(*reading.floats, applies & every_draw)
        )
        if not applies.any():
            raise WorldError(f"The draws never meet the condition of '{self.shown}'.")
        return sides if applies[:, 0].all() else [side[applies[:, 0]] for side in sides]

    def add(self, left: Array, right: Array) -> None:
        # Sums along a series are slow unless its draws lie side by side.
        left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
        self._moments.add(left - right, float(np.abs(left).mean() + np.abs(right).mean()))
        self._totals = self._totals + np.stack([left.sum(axis=1), right.sum(axis=1)])

    def look(self, resolution: float) -> Estimate:
        """The verdict on all entries, with the figures of the one that is nearest to failing."""
        means, halves = self._moments.look()
        verdicts = [
            judge(self._relation, m - h, m + h, resolution)
            for m, h in zip(means, halves, strict=True)
        ]
        outcome, message = worst(verdicts)
        risk = {"eq": np.abs(means), "le": means, "lt": means}.get(self._relation, -means)
        at = int(np.argmax(np.where([v[0] == outcome for v in verdicts], risk, -np.inf)))
        left, right = np.asarray(self._totals)[:, at] / self._moments.count
        low, high = (
            float(end) if np.isfinite(end) else None
            for end in (means[at] - halves[at], means[at] + halves[at])
        )
        return Estimate(
            math_of(self.shown),
            outcome,
            float(left),
            float(right),
            low,
            high,
            resolution,
            self._moments.count,
            self._is_bounded,
            message,
        )
