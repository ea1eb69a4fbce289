"""Checking a conclusion on random draws of realistic size."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import Finding, Subject
from theorems.evidence.mean import (
    CHUNK,
    MAX_REPLICATES,
    Moments,
    check_options,
    judge,
    looks,
    worst,
)
from theorems.evidence.numbers import Array
from theorems.evidence.readings import comparisons, holds, math, readings
from theorems.evidence.unbiased import copy_name, estimator, has_average
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import as_definition
from theorems.language.substitution import conjuncts, free_symbols, random_symbols, substitute
from theorems.language.terms import Formula, Symbol, make
from theorems.language.words import ForAll, Implies
from theorems.records.run import Comparison, Estimate, Outcome
from theorems.support.errors import NotEvaluable, StatementError, WorldError

Draw = Callable[[np.random.Generator, int], World]
#: The random stream of one copy of one chunk.
Streams = Callable[[int, int], np.random.Generator]
#: Gives `function(*arguments)` for each chunk's arguments, in order, here or on workers.
EachChunk = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]


@dataclass(frozen=True)
class Simulation:
    """How to simulate: `draw(rng, size)` returns a World of `size` independent replicates.

    A relation between expectations holds if it is right to within `resolution`. `bounds` on its
    left side minus its right side, in one replicate, make that a guarantee. A relation without
    expectations is checked on each of `replicates` draws. `chunk` limits one call of `draw`.
    """

    draw: Draw
    resolution: float | None = field(default=None, kw_only=True)
    bounds: tuple[float, float] | None = field(default=None, kw_only=True)
    replicates: int = field(default=4096, kw_only=True)
    max_replicates: int = field(default=MAX_REPLICATES, kw_only=True)
    chunk: int = field(default=CHUNK, kw_only=True)

    def __post_init__(self) -> None:
        check_options(
            1 if self.resolution is None else self.resolution, self.bounds, self.max_replicates
        )
        if not callable(self.draw) or min(self.replicates, self.chunk) < 1:
            raise StatementError(
                "A simulation needs a function draw(rng, size), and positive counts."
            )


@dataclass
class Simulated:
    outcome: Outcome
    replicates: int
    message: str = ""
    estimates: list[Estimate] = field(default_factory=list)
    failures: list[Comparison] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def simulate(
    subject: Subject, simulation: Simulation, streams: Streams, sharpen: int, each: EachChunk
) -> Simulated:
    """`sharpen` divides the resolution, and multiplies the replicates to match."""
    size = min(simulation.chunk, simulation.replicates, 256)
    first = subject.evaluator(simulation.draw(streams(0, 1 << 16), size), sample_size=size)
    unchecked, missed = _premises(subject, first)
    if missed:
        failures = [
            c for formula in missed.broken for c in comparisons(formula, first, failing=True)
        ]
        return Simulated("error", size, missed.message, failures=failures)
    fixed = {symbol: symbol.changed(fixed=True) for symbol in _assumed_fixed(subject)}
    parts = [
        (part, substitute(_written_out(part, first), fixed))
        for part in _parts(subject.statement.conclusion)
    ]
    results = []
    if direct := [formula for _, formula in parts if not has_average(formula)]:
        results.append(_on_every_draw(subject, direct, simulation, streams, sharpen, each))
    if means := [_Mean(*part, simulation.bounds) for part in parts if has_average(part[1])]:
        results.append(_in_the_mean(subject, means, simulation, streams, sharpen, each))
    outcome, message = worst([(result.outcome, result.message) for result in results])
    replicates = max(result.replicates for result in results)
    return Simulated(
        outcome, replicates, message, results[-1].estimates, results[0].failures, unchecked
    )


def _premises(subject: Subject, sample: Evaluator) -> tuple[list[str], Finding | None]:
    unchecked: list[str] = []
    for label, formula in subject.premises(sample).items():
        try:
            if not holds(formula, sample):
                message = f"The draws miss {label}, which they were built to meet."
                return unchecked, Finding("error", message, broken=[formula])
        except NotEvaluable:
            unchecked.append(label)
    return unchecked, None


def _assumed_fixed(subject: Subject) -> list[Symbol]:
    parts = (
        part
        for assumption in subject.statement.assumptions
        for part in conjuncts(assumption.formula)
    )
    fixed = [
        arg
        for part in parts
        if part.op is ops.FIXED
        for arg in part.args
        if isinstance(arg, Symbol)
    ]
    for definition in subject.definitions:
        if random_symbols(definition.body).issubset(fixed):
            fixed.append(definition.symbol)
    return fixed


def _parts(formula: Formula) -> Iterator[Formula]:
    """The formula as single comparisons, each under its own quantifiers and conditions."""
    match formula.unpacked:
        case ops.AND, *parts:
            yield from itertools.chain.from_iterable(map(_parts, parts))
        case ops.FORALL, variable, body:
            yield from (ForAll(variable, part) for part in _parts(body))
        case ops.IMPLIES, condition, body:
            yield from (Implies(condition, part) for part in _parts(body))
        case ops.EQ, *sides:
            yield from (make(ops.EQ, *link) for link in itertools.pairwise(sides))
        case _:
            yield formula


def _written_out(formula: Formula, sample: Evaluator) -> Formula:
    """Unfold the definitions of the symbols to which the draws give no value."""
    for symbol, definition in reversed(sample.definitions.items()):
        if symbol not in sample.values and symbol in free_symbols(formula):
            meaning = as_definition(definition.formula)
            try:
                formula = substitute(formula, dict([meaning] if meaning else []))
            except StatementError:
                raise WorldError(f"The draws must give the value of {symbol.name}.") from None
    return formula


def _on_every_draw(
    subject: Subject,
    formulas: list[Formula],
    simulation: Simulation,
    streams: Streams,
    sharpen: int,
    each: EachChunk,
) -> Simulated:
    def examined(index: int, size: int) -> tuple[bool, list[Comparison] | None]:
        sample = subject.evaluator(simulation.draw(streams(index, 1 << 17), size), sample_size=size)
        is_exercised = False
        for formula in formulas:
            found = readings(formula, sample)
            is_exercised |= any(reading.is_exercised for reading in found)
            if not all(reading.holds for reading in found):
                return is_exercised, comparisons(formula, sample, failing=True)
        return is_exercised, None

    total, drawn, exercised = simulation.replicates * sharpen**2, 0, False
    sizes = [min(simulation.chunk, total - start) for start in range(0, total, simulation.chunk)]
    for size, (is_exercised, failures) in zip(
        sizes, each(examined, list(enumerate(sizes))), strict=True
    ):
        drawn, exercised = drawn + size, exercised or is_exercised
        if failures is not None:
            return Simulated("refuted", drawn, "The conclusion fails on a draw.", failures=failures)
    if not exercised:
        return Simulated("inconclusive", total, "No draw put the conclusion to the test.")
    return Simulated("holds", total, "The conclusion holds on every draw.")


class _Mean:
    """One comparison of expectations, and the draws of its two sides so far."""

    def __init__(
        self, shown: Formula, formula: Formula, bounds: tuple[float, float] | None
    ) -> None:
        self._shown, self._moments, self._is_bounded = shown, Moments(bounds), bounds is not None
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

    def sides(self, sample: Evaluator) -> tuple[Array, Array]:
        (reading,) = readings(self.formula, sample)
        applies = reading.applies.reshape(reading.applies.shape + (1,) * reading.rank)
        every_draw = np.ones((sample.outcomes,) + (1,) * reading.rank, dtype=bool)
        *sides, applies = np.broadcast_arrays(*reading.sides, applies & every_draw)
        left, right, applies = (
            np.moveaxis(a, -1 - reading.rank, -1).reshape(-1, sample.outcomes)
            for a in (*sides, applies)
        )
        if not applies.any():
            raise WorldError(f"The draws never meet the condition of '{self._shown}'.")
        return left[applies[:, 0]].astype(float), right[applies[:, 0]].astype(float)

    def add(self, left: Array, right: Array) -> None:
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
            math(self._shown),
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


def _in_the_mean(
    subject: Subject,
    means: list[_Mean],
    simulation: Simulation,
    streams: Streams,
    sharpen: int,
    each: EachChunk,
) -> Simulated:
    if simulation.resolution is None:
        raise WorldError("The conclusion has an expectation, so the simulation needs a resolution.")
    found: dict[_Mean, Estimate] = {}
    undecided, cap = means, simulation.max_replicates * sharpen**2
    for chunks in looks(bounded=simulation.bounds is not None, chunk=simulation.chunk, cap=cap):
        for sides in each(partial(_sides, subject, undecided, simulation.draw, streams), chunks):
            for mean, (left, right) in zip(undecided, sides, strict=True):
                mean.add(left, right)
        found |= {mean: mean.look(simulation.resolution / sharpen) for mean in undecided}
        undecided = [mean for mean in means if found[mean].outcome == "inconclusive"]
        outcome, message = worst(
            [(estimate.outcome, estimate.message) for estimate in found.values()]
        )
        if outcome != "inconclusive":
            break
    return Simulated(
        outcome, max(e.replicates for e in found.values()), message, list(found.values())
    )


def _sides(
    subject: Subject, means: list[_Mean], draw: Draw, streams: Streams, index: int, size: int
) -> list[tuple[Array, Array]]:
    copies = max(mean.copies for mean in means)
    worlds = [draw(streams(index, copy), size) for copy in range(copies)]
    sample = _side_by_side(subject, worlds, size)
    return [mean.sides(sample) for mean in means]


def _side_by_side(subject: Subject, worlds: list[World], size: int) -> Evaluator:
    fixed = [symbol for symbol in subject.statement.symbols if symbol.fixed] + _assumed_fixed(
        subject
    )
    for symbol in fixed if len(worlds) > 1 else ():
        first, second = (world.values.get(symbol.name, 0) for world in worlds[:2])
        if not callable(first) and not np.array_equal(first, second):
            raise WorldError(f"{symbol.name} is declared fixed, but it changes from draw to draw.")
    values = {copy_name(n, k): v for k, world in enumerate(worlds) for n, v in world.values.items()}
    return Evaluator(World(**values), (), sample_size=size)
