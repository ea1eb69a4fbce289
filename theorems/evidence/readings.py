"""Reading a formula on a world: whether it holds, with which values, and where it is tightest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorems.evidence.axes import TOP, Scope, aligned
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.numbers import FALSE, TRUE, UNKNOWN, Array, as_float, quantity
from theorems.language import operators as ops
from theorems.language.printer import latex, text
from theorems.language.terms import Formula, Node
from theorems.records.quantities import Quantity, written
from theorems.records.run import Comparison, Math, Place
from theorems.support.errors import WorldError

SIGNS = {ops.EQ: "=", ops.NE: "≠", ops.LE: "≤", ops.LT: "<", ops.GE: "≥", ops.GT: ">"}


def math(node: Node, *, decimals: bool = True) -> Math:
    return Math(latex(node, decimals=decimals), text(node, decimals=decimals))


def plainly(value: object) -> Quantity:
    """An array with one entry is recorded as that number."""
    array = np.asarray(value)
    return quantity(array.flat[0] if array.size == 1 else array)


def _no_value(formula: Formula) -> WorldError:
    return WorldError(f"'{formula}' has no value here: it meets NaN or divides by zero.")


@dataclass
class Reading:
    """One comparison inside a formula, in all the cases in which the formula asks for it."""

    formula: Formula
    scope: Scope
    #: Whether the conditions around the comparison are met.
    applies: Array
    truth: Array
    sides: list[Array]
    rank: int
    tolerance: float

    @property
    def holds(self) -> bool:
        if np.any(self.applies & (self.truth == FALSE)):
            return False
        if np.any(self.applies & (self.truth == UNKNOWN)):
            raise _no_value(self.formula)
        return True

    @property
    def is_exercised(self) -> bool:
        """Whether it could have failed: it applies, and its sides are not lost in the tolerance."""
        sizes = [np.abs(side.astype(float)) for side in self.sides]
        largest = [float(np.nanmax(size, initial=0)) for size in sizes]
        is_tiny = bool(largest) and all(
            1e-3 * self.tolerance < size < 1e2 * self.tolerance for size in largest
        )
        return bool(self.applies.any()) and not is_tiny

    def _closeness(self) -> Array:
        """How near each case is to failing; for an equation, how large its sides are."""
        if not self.sides:
            return np.zeros(self.truth.shape)
        left, right = (side.astype(float) for side in (self.sides[0], self.sides[-1]))
        if self.formula.op in (ops.EQ, ops.NE):
            score = np.abs(left) + np.abs(right)
        else:
            gap = left - right if self.formula.op in (ops.LE, ops.LT) else right - left
            size = np.abs(left) + np.abs(right)
            score = np.where(size > 1e-9, gap / size, -1.0)
        return np.nan_to_num(score).max(axis=tuple(range(-self.rank, 0)))

    @property
    def tightness(self) -> float | None:
        """0 where an inequality is met with equality, and less the more room it has."""
        if self.formula.op not in (ops.LE, ops.LT, ops.GE, ops.GT) or not self.applies.any():
            return None
        return float(np.where(self.applies, self._closeness(), -1.0).max())

    def comparison(self) -> Comparison:
        """The values in a case that fails, or else in the most telling one."""
        failing = self.applies & (self.truth != TRUE)
        candidates = failing if failing.any() else self.applies
        score = np.where(candidates, self._closeness(), -np.inf)
        score = score.reshape((1,) * (self.scope.depth + 1 - score.ndim) + score.shape)
        at = np.unravel_index(np.argmax(score), score.shape)

        def pick(array: Array, rank: int) -> Array:
            return np.broadcast_to(array, score.shape + array.shape[array.ndim - rank :])[at]

        where = [
            Place(text(variable), plainly(pick(value, len(variable.shape))))
            for variable, value in self.scope.bound.items()
            if _fits(value, len(variable.shape), score)
        ]
        if score.shape[-1] > 1:
            where.append(Place(f"outcome {at[-1] + 1}"))
        if not self.applies.any():
            return Comparison(math(self.formula), True, applies=False)
        sides = [pick(side, self.rank) for side in self.sides]
        quantities = list(map(plainly, sides))
        return Comparison(
            math(self.formula),
            not failing.any(),
            list(map(written, quantities)),
            [as_float(side) for side in sides],
            ", ".join(
                p.name + ("" if p.value is None else f" = {written(p.value)}") for p in where
            ),
            SIGNS.get(self.formula.op, ""),
            quantities=quantities,
            at=where,
        )


def _fits(array: Array, rank: int, score: Array) -> bool:
    return np.broadcast_shapes(array.shape[: array.ndim - rank], score.shape) == score.shape


def readings(formula: Formula, evaluator: Evaluator) -> list[Reading]:
    with np.errstate(all="ignore"):
        return list(_readings(formula, evaluator, TOP, np.ones(1, dtype=bool)))


def _readings(
    formula: Formula, evaluator: Evaluator, scope: Scope, applies: Array
) -> Iterator[Reading]:
    parsed: tuple[Any, ...] = (formula.op, *formula.args)
    match parsed:
        case ops.AND, *parts:
            for part in parts:
                yield from _readings(part, evaluator, scope, applies)
        case ops.FORALL, variable, body:
            inner = scope.binding({variable: evaluator.values.choices(variable)})
            yield from _readings(body, evaluator, inner, applies)
        case ops.IMPLIES, condition, consequence:
            met = evaluator.truth(condition, scope)
            if np.any(applies & (met == UNKNOWN)):
                raise _no_value(condition)
            yield from _readings(consequence, evaluator, scope, applies & (met == TRUE))
        case op, *args if op.sort == "relation":
            sides = [evaluator.term(arg, scope) for arg in args]
            entries, rank = evaluator.relation(formula, sides)
            truth = entries.min(axis=tuple(range(-rank, 0)))
            yield Reading(
                formula, scope, applies, truth, aligned(formula, sides), rank, evaluator.tolerance
            )
        case _:
            yield Reading(
                formula, scope, applies, evaluator.truth(formula, scope), [], 0, evaluator.tolerance
            )


def holds(formula: Formula, evaluator: Evaluator) -> bool:
    return all(reading.holds for reading in readings(formula, evaluator))


def comparisons(
    formula: Formula, evaluator: Evaluator, *, failing: bool = False
) -> list[Comparison]:
    with np.errstate(all="ignore"):
        found = [reading.comparison() for reading in readings(formula, evaluator)]
    return [comparison for comparison in found if not (failing and comparison.holds)]
