"""Reading a formula on a world: whether it holds, with which values, and where it is tightest."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from theorems.evidence.axes import TOP, Scope, aligned, common_shape, last, padded, stretched
from theorems.evidence.balls import as_floats
from theorems.evidence.evaluate import Evaluator, Look
from theorems.evidence.numbers import (
    FALSE,
    FALSE_AS_LISTED,
    NEARLY_FALSE,
    NEARLY_TRUE,
    TRUE,
    TRUE_AS_LISTED,
    UNKNOWN,
    Array,
    Unsure,
    Value,
)
from theorems.evidence.recording import as_float, math_of, plainly
from theorems.evidence.witnessing import trials
from theorems.language import operators as ops
from theorems.language.printer import text
from theorems.language.terms import Formula, Symbol
from theorems.records.quantities import written
from theorems.records.run import Comparison, Place
from theorems.support.errors import StatementError, Undecided, WorldError

#: So many of the values that "for some" has tried are shown.
_MAX_WITNESSES = 3
SIGNS = {ops.EQ: "=", ops.NE: "≠", ops.LE: "≤", ops.LT: "<", ops.GE: "≥", ops.GT: ">"}


#: The guard of a comparison that has no condition.
_EVERYWHERE = np.full(1, TRUE)


@dataclass(slots=True)
class Reading:
    """One comparison inside a formula, in all the cases in which the formula asks for it."""

    formula: Formula
    look: Look
    scope: Scope
    #: The truth of the conditions around the comparison, and its own.
    guard: Array
    truth: Array
    sides: list[Value]
    rank: int
    _degree: float | None = None

    @property
    def applies(self) -> Array:
        return self.guard > UNKNOWN

    @property
    def ever_applies(self) -> bool:
        return self.guard is _EVERYWHERE or bool(np.count_nonzero(self.applies))

    @property
    def degree(self) -> float:
        """How true it is that the conditions imply the comparison, in every case."""
        if self._degree is None:
            self._degree = self._least_truth()
        return self._degree

    def _least_truth(self) -> float:
        is_guarded = self.guard is not _EVERYWHERE
        truth = np.maximum(TRUE - self.guard, self.truth) if is_guarded else self.truth
        degree = float(truth.item() if truth.size == 1 else np.minimum.reduce(truth, None))
        if is_guarded and degree > UNKNOWN and np.count_nonzero(self.guard == UNKNOWN):
            return UNKNOWN
        numbers = self.look.numbers
        if degree < UNKNOWN:
            return max(degree, NEARLY_FALSE * numbers.leaned, FALSE_AS_LISTED * numbers.listed)
        is_sampled = numbers.listed or any(map(self.look.values.is_sampled, self.scope.bound))
        return min(degree, TRUE_AS_LISTED if is_sampled else TRUE)

    @property
    def holds(self) -> bool:
        if self.degree == UNKNOWN and self.look.numbers.undecided:
            raise Undecided(f"'{self.formula}' could not be decided at these values.")
        if self.degree == UNKNOWN:
            raise WorldError(
                f"'{self.formula}' has no value here: it meets NaN or divides by zero."
            )
        return self.degree > UNKNOWN

    @property
    def floats(self) -> list[Array]:
        return [as_floats(side.array) for side in self.sides]

    @property
    def is_exercised(self) -> bool:
        """Whether it could have failed: it applies, and its sides are not lost in a tolerance."""
        if not self.ever_applies:
            return False
        if not any(side.bound.rounded for side in self.sides) or self.truth.min() != NEARLY_TRUE:
            return True
        size = max(float(np.fmax.reduce(np.abs(side).ravel())) for side in self.floats)
        return not 1e-3 * self.look.values.tolerance < size < 1e2 * self.look.values.tolerance

    def _closeness(self) -> Array:
        """How near each case is to failing; for an equation, how large its sides are."""
        if not self.sides:
            return np.zeros(self.truth.shape)
        left, right = as_floats(self.sides[0].array), as_floats(self.sides[-1].array)
        with np.errstate(all="ignore"):
            score = size = np.abs(left) + np.abs(right)
            if self.formula.op not in (ops.EQ, ops.NE):
                gap = left - right if self.formula.op in (ops.LE, ops.LT) else right - left
                score = np.where(size > 1e-9, gap / size, -1.0)
        score = score if np.isfinite(score).all() else np.nan_to_num(score)
        return score.max(axis=last(self.rank))

    @property
    def tightness(self) -> float | None:
        """0 where an inequality is met with equality, and less the more room it has."""
        if self.formula.op not in (ops.LE, ops.LT, ops.GE, ops.GT) or not self.ever_applies:
            return None
        return float(np.where(self.applies, self._closeness(), -1.0).max())

    def comparison(self, *, to_ask: bool = False) -> Comparison:
        """The values in a case that fails, or else in the most telling one.

        An inequality is tightest where it compares a thing with itself, which is no case `to_ask`.
        """
        if not self.ever_applies:
            return Comparison(math_of(self.formula), True, applies=False)
        failing = self.applies & (self.truth <= min(UNKNOWN, max(self.degree, FALSE)))
        closeness = self._closeness()
        if to_ask and not failing.any() and self.tightness is not None:
            left, right = ((side == 0).all(axis=last(self.rank)) for side in self.floats)
            closeness = closeness - 4 * (np.abs(closeness) < 1e-9) - 2 * left - 2 * right
        score = np.where(failing if failing.any() else self.applies, closeness, -np.inf)
        score = padded(score, self.scope.depth + 1)
        at = np.unravel_index(np.argmax(score), score.shape)

        def pick(array: Array, rank: int) -> Array:
            return stretched(array, score.shape + array.shape[array.ndim - rank :])[at]

        where = [
            Place(text(variable), plainly(pick(value.array, len(variable.shape))))
            for variable, value in self.scope.bound.items()
            if _fits(value.array, len(variable.shape), score)
        ]
        if score.shape[-1] > 1:
            where.append(Place(f"outcome {at[-1] + 1}"))
        sides = [pick(side.array, self.rank) for side in self.sides]
        quantities = list(map(plainly, sides))
        look_alike = failing.any() and len(sides) == 2 and len(set(map(written, quantities))) == 1
        with self.look.numbers.active(), np.errstate(all="ignore"):
            if look_alike and not self.rank and self.degree == FALSE and sides[0] != sides[1]:
                where.append(Place("left − right", plainly(sides[0] - sides[1])))
        return Comparison(
            math_of(self.formula),
            not failing.any(),
            list(map(written, quantities)),
            list(map(as_float, sides)),
            ", ".join(
                p.name + ("" if p.value is None else f" = {written(p.value)}") for p in where
            ),
            SIGNS.get(self.formula.op, ""),
            quantities=quantities,
            at=where,
            listed=self.degree in (TRUE_AS_LISTED, FALSE_AS_LISTED),
            inner=self._inner(pick, score, int(at[-1]))
            if failing.any() and self.formula.op.sort in ("logic", "law")
            else [],
        )

    def _inner(
        self, pick: Callable[[Array, int], Array], score: Array, outcome: int
    ) -> list[Comparison]:
        """The comparisons within it, in the case that `pick` takes and on that outcome."""

        def pinned(array: Array, rank: int) -> Array:
            # The truth need not vary with a variable, and then any of its values will do.
            first = array.reshape(-1, *array.shape[array.ndim - rank :])[0]
            return np.asarray(pick(array, rank) if _fits(array, rank, score) else first)[None]

        here = {v: value.map(pinned, len(v.shape)) for v, value in self.scope.bound.items()}
        if self.formula.op.sort == "law":
            return self._witness(here)
        there = np.where(np.arange(score.shape[-1]) == outcome, TRUE, FALSE)
        cases = [(part, here) for part in self.formula.args if part.op.is_formula]
        if self.formula.op is ops.EXISTS:
            variable, body = self.formula.args
            tried = self.look.choices(variable)
            cases = [
                (body, here | {variable: tried.map(lambda array, k=k: array[k : k + 1])})
                for k in range(min(len(tried.array), _MAX_WITNESSES))
            ]
        found = []
        with suppress(WorldError), self.look.numbers.active(), np.errstate(all="ignore"):
            for part, values in cases:
                inner = _read(part, self.look, Scope(values), there, True)
                seen = [reading.comparison() for reading in inner if reading.ever_applies]
                found += [c for c in seen if not c.holds][:1] or seen
        return found

    def _witness(self, here: dict[Symbol, Value]) -> list[Comparison]:
        """An equation that would follow from the law, at values where it is false."""
        scope = Scope(here)
        with (
            suppress(WorldError, StatementError, Unsure, FloatingPointError),
            self.look.numbers.active(),
        ):
            for equation, tried in trials(self.formula, self.look, scope):
                inner = scope.binding(tried)
                for reading in _read(equation, self.look, inner, _EVERYWHERE, True):
                    if reading.degree == FALSE:
                        return [reading.comparison()]
        return []


def _fits(array: Array, rank: int, score: Array) -> bool:
    return common_shape(array.shape[: array.ndim - rank], score.shape) == score.shape


def readings(
    formula: Formula, evaluator: Evaluator, *, careful: bool = True, compared: bool = True
) -> list[Reading]:
    """If it is `careful`, a failure that rounding may have caused is looked at again.

    Sides that are not `compared` are only worked out.
    """

    def is_final(found: list[Reading]) -> bool:
        return not careful or all(r.degree not in (NEARLY_FALSE, UNKNOWN) for r in found)

    # By identity, since an equal formula may be spelt otherwise.
    if (known := evaluator.read.get(key := (id(formula), careful, compared))) is not None:
        return known[1]
    found = evaluator.settled(
        lambda look: _read(formula, look, TOP, _EVERYWHERE, compared), is_final
    )
    if not evaluator.is_sample:
        evaluator.read[key] = formula, found
    return found


def _read(
    formula: Formula, look: Look, scope: Scope, guard: Array, compared: bool
) -> list[Reading]:
    op, args = formula.op, formula.args
    if op is ops.AND:
        return [found for part in args for found in _read(part, look, scope, guard, compared)]
    if op is ops.FORALL:
        return _read(args[1], look, look.within(scope, args[0])[1], guard, compared)
    if op is ops.IMPLIES:
        return _read(args[1], look, scope, np.minimum(guard, look.truth(args[0], scope)), compared)
    if op.sort != "relation":
        return [Reading(formula, look, scope, guard, look.truth(formula, scope), [], 0)]
    sides, rank = [look.term(arg, scope) for arg in args], max([len(arg.shape) for arg in args])
    truth = look.relation(formula, sides, lenient=True) if compared else _EVERYWHERE
    if rank:
        truth = look.numbers.every(truth, last(rank)) if compared else truth
        sides = aligned(formula, sides)
    return [Reading(formula, look, scope, guard, truth, sides, rank)]


def degree_of(found: list[Reading]) -> float:
    """The truth of them all. A failure hides what has no value."""
    degree = min([reading.degree for reading in found], default=TRUE)
    return degree if degree != UNKNOWN or all(reading.holds for reading in found) else UNKNOWN


def holds(formula: Formula, evaluator: Evaluator) -> bool:
    return degree_of(readings(formula, evaluator)) > UNKNOWN


def comparisons(
    formula: Formula, evaluator: Evaluator, *, failing: bool = False, to_ask: bool = False
) -> list[Comparison]:
    found = [reading.comparison(to_ask=to_ask) for reading in readings(formula, evaluator)]
    return [comparison for comparison in found if not (failing and comparison.holds)]
