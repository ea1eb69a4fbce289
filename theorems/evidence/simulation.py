"""Checking a conclusion on random draws of realistic size."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from theorems.evidence.estimating import Mean, consequences, links
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import CONCLUSION, beyond, meets
from theorems.evidence.mean import (
    CHUNK,
    MAX_REPLICATES,
    check_options,
    looks,
    worst,
)
from theorems.evidence.numbers import FALSE, FALSE_AS_LISTED, TRUE, TRUE_AS_LISTED, UNKNOWN, Array
from theorems.evidence.readings import comparisons, degree_of, holds, readings
from theorems.evidence.subject import Subject
from theorems.evidence.unbiased import copy_name, has_average
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import as_definition
from theorems.language.substitution import comparisons_in, conjuncts, random_symbols, substitute
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol
from theorems.records.run import Comparison, Estimate, Outcome
from theorems.support.errors import NotEvaluable, StatementError, Undecided, UsageError, WorldError

#: The draws on which premises about expectations are tried, at least and at most.
_FOR_PREMISES, _MOST_FOR_PREMISES = 1 << 12, 1 << 18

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
    listed: list[str] = field(default_factory=list)
    #: The comparisons that no draw put to the test.
    untested: list[Formula] = field(default_factory=list)
    genuine: bool = True


class _Stopped(Exception):
    """Some draws ended the simulation."""

    def __init__(self, result: Simulated) -> None:
        super().__init__(result)
        self.result = result


@dataclass(frozen=True)
class _Experiment:
    subject: Subject
    simulation: Simulation
    streams: Streams
    #: The parts of the assumptions that can be checked on each draw, by the assumptions' labels.
    conditions: Sequence[tuple[str, Formula]] = ()
    #: The copies of the first chunk of the means, by copy and size. The premises meet them again.
    first_chunk: dict[tuple[int, int], World] = field(default_factory=dict)

    def world(self, index: int, copy: int, size: int) -> World:
        if index:
            return self.sample(index, copy, size).world
        if (copy, size) not in self.first_chunk:
            self.first_chunk[copy, size] = self.sample(index, copy, size).world
        return self.first_chunk[copy, size]

    def sample(self, index: int, copy: int, size: int) -> Evaluator:
        world = self.simulation.draw(self.streams(index, copy), size)
        sample = self.subject.evaluator(world, sample_size=size)
        for label, formula in self.conditions:
            if not holds(formula, sample):
                raise _missed(label, formula, sample)
        return sample


def _missed(label: str, formula: Formula, sample: Evaluator) -> _Stopped:
    message = f"The draws miss {label}, which they were built to meet."
    failures = comparisons(formula, sample, failing=True)
    return _Stopped(Simulated("error", sample.outcomes, message, failures=failures))


def simulate(
    subject: Subject,
    simulation: Simulation,
    streams: Streams,
    sharpen: int,
    each: EachChunk,
    is_witness: bool,
) -> Simulated:
    """`sharpen` divides the resolution, and multiplies the replicates to match.

    A witness refutes a near miss, and not the statement.
    """
    try:
        return _simulate(_Experiment(subject, simulation, streams), sharpen, each, is_witness)
    except _Stopped as stop:
        return stop.result
    except Undecided as error:
        return Simulated("inconclusive", 0, str(error))


def _simulate(
    experiment: _Experiment, sharpen: int, each: EachChunk, is_witness: bool
) -> Simulated:
    subject, simulation = experiment.subject, experiment.simulation
    first = experiment.sample(0, 1 << 16, min(simulation.chunk, simulation.replicates, 256))
    conditions, unsettled, listed = _premises(subject, first)
    experiment = replace(experiment, conditions=conditions)
    fixed = {symbol: symbol.changed(fixed=True) for symbol in _assumed_fixed(subject)}

    def prepared(formula: Formula) -> Formula:
        return substitute(_written_out(formula, first), fixed)

    parts = {part: prepared(part) for part in links(subject.statement.conclusion)}
    results = []
    if direct := {part: formula for part, formula in parts.items() if not has_average(formula)}:
        results.append(_on_every_draw(experiment, direct, sharpen, each))
    if means := [Mean(p, f, simulation.bounds) for p, f in parts.items() if p not in direct]:
        results.append(_in_the_mean(experiment, means, sharpen, each))
    outcome, message = worst([(result.outcome, result.message) for result in results])
    replicates = max(result.replicates for result in results)
    _test_the_unsettled(
        experiment,
        unsettled,
        prepared,
        replicates,
        is_refuted=outcome == "refuted" and not is_witness,
    )
    return Simulated(
        outcome,
        replicates,
        message,
        results[-1].estimates,
        results[0].failures,
        list(dict.fromkeys(label for label, _ in unsettled)),
        listed + results[0].listed,
        results[0].untested,
        genuine=not listed and results[0].genuine,
    )


_Labelled = list[tuple[str, Formula]]


def _premises(subject: Subject, sample: Evaluator) -> tuple[_Labelled, _Labelled, list[str]]:
    """The assumptions that each draw can be held to; what no draw settles; what is only listed."""
    conditions: _Labelled = []
    unsettled: _Labelled = []
    listed = {}
    for label, definition in subject.given_definitions(sample).items():
        try:
            if not meets(definition, sample):
                raise _missed(label, definition.formula, sample)
        except NotEvaluable:
            unsettled.append((label, definition.formula))
    for label, assumption in subject.assumptions.items():
        for formula in comparisons_in(assumption):
            try:
                degree = degree_of(readings(formula, sample))
            except NotEvaluable:
                unsettled.append((label, formula))
                continue
            if degree == TRUE_AS_LISTED:
                listed[label], (further, world) = True, beyond(formula, subject, sample)
                if further == FALSE:
                    raise _missed(
                        label, formula, subject.evaluator(world, sample_size=sample.outcomes)
                    )
            if degree < UNKNOWN:
                raise _missed(label, formula, sample)
            conditions.append((label, formula))
    return conditions, unsettled, list(listed)


def _test_the_unsettled(
    experiment: _Experiment,
    unsettled: _Labelled,
    prepared: Callable[[Formula], Formula],
    replicates: int,
    *,
    is_refuted: bool,
) -> None:
    """Draws cannot confirm a premise about expectations or laws, but they can show it to be false."""
    labels: dict[Mean, str] = {}
    for label, formula in unsettled:
        for part in (
            c
            for link in links(formula)
            for c in (consequences(link) if is_refuted or link.op is ops.GAUSSIAN else [link])
        ):
            with suppress(WorldError, StatementError):
                labels[Mean(part, prepared(part), None)] = label
    # A refutation is only as good as its premises, so they then get more draws than it took.
    count = (
        min(4 * max(replicates, _FOR_PREMISES), _MOST_FOR_PREMISES)
        if is_refuted
        else min(replicates, _FOR_PREMISES)
    )
    size = min(experiment.simulation.chunk, count)
    if not is_refuted:  # Every draw that the verdict rests on has met the conditions already.
        experiment = replace(experiment, conditions=())
    for index in range(count // size if labels else 0):
        sample = _side_by_side(experiment, max(mean.copies for mean in labels), index, size)
        for mean in list(labels):
            try:
                mean.add(*mean.sides(sample))
            except UsageError:
                del labels[mean]  # The draws do not give all that it needs.
        if not labels:
            return
    for mean, label in labels.items():
        if (estimate := mean.look(experiment.simulation.resolution or 1.0)).outcome == "refuted":
            message = f"The draws miss {label}, which they were built to meet."
            raise _Stopped(Simulated("error", estimate.replicates, message, [estimate]))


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


def _examined(
    experiment: _Experiment, formulas: list[Formula], index: int, size: int
) -> tuple[list[bool], float, list[Comparison]]:
    """Which formulas the draws put to the test, how true the least true one is, and where it fails."""
    sample = experiment.sample(index, 1 << 17, size)
    found = [readings(formula, sample) for formula in formulas]
    degrees = list(map(degree_of, found))
    failures = []
    if min(degrees) < UNKNOWN:
        _premises(experiment.subject, sample)
        failures = comparisons(formulas[int(np.argmin(degrees))], sample, failing=True)
    return [any(r.is_exercised for r in each) for each in found], min(degrees), failures


def _on_every_draw(
    experiment: _Experiment, parts: dict[Formula, Formula], sharpen: int, each: EachChunk
) -> Simulated:
    simulation, exercised, least = experiment.simulation, np.zeros(len(parts), dtype=bool), TRUE
    total, drawn = simulation.replicates * sharpen**2, 0
    sizes = [min(simulation.chunk, total - start) for start in range(0, total, simulation.chunk)]
    results = each(partial(_examined, experiment, list(parts.values())), list(enumerate(sizes)))
    for size, (tested, degree, failures) in zip(sizes, results, strict=True):
        drawn, exercised, least = drawn + size, exercised | tested, min(least, degree)
        if degree < UNKNOWN:
            outcome: Outcome = "refuted"
            listed = [CONCLUSION] * (degree == FALSE_AS_LISTED)
            message = "The conclusion fails on a draw."
            return Simulated(
                outcome, drawn, message, [], failures, listed=listed, genuine=degree == FALSE
            )
    untested = [part for part, is_tested in zip(parts, exercised, strict=True) if not is_tested]
    if not exercised.any():
        return Simulated("inconclusive", total, "No draw put the conclusion to the test.")
    listed = [CONCLUSION] * (least == TRUE_AS_LISTED)
    return Simulated(
        "holds", total, "The conclusion holds on every draw.", listed=listed, untested=untested
    )


def _in_the_mean(
    experiment: _Experiment, means: list[Mean], sharpen: int, each: EachChunk
) -> Simulated:
    simulation = experiment.simulation
    if simulation.resolution is None:
        raise WorldError("The conclusion has an expectation, so the simulation needs a resolution.")
    found: dict[Mean, Estimate] = {}
    undecided, cap = means, simulation.max_replicates * sharpen**2
    for chunks in looks(bounded=simulation.bounds is not None, chunk=simulation.chunk, cap=cap):
        for sides in each(partial(_sides, experiment, undecided), chunks):
            for mean, (left, right) in zip(undecided, sides, strict=True):
                mean.add(left, right)
        found |= {mean: mean.look(float(simulation.resolution) / sharpen) for mean in undecided}
        undecided = [mean for mean in means if found[mean].outcome == "inconclusive"]
        outcome, message = worst([(e.outcome, e.message) for e in found.values()])
        if outcome != "inconclusive":
            break
    estimates = list(found.values())
    return Simulated(outcome, max(e.replicates for e in estimates), message, estimates)


def _sides(
    experiment: _Experiment, means: list[Mean], index: int, size: int
) -> list[Sequence[Array]]:
    sample = _side_by_side(experiment, max(mean.copies for mean in means), index, size)
    return [mean.sides(sample) for mean in means]


def _side_by_side(experiment: _Experiment, copies: int, index: int, size: int) -> Evaluator:
    subject = experiment.subject
    worlds = [experiment.world(index, copy, size) for copy in range(max(copies, 1))]
    fixed = [symbol for symbol in subject.statement.symbols if symbol.fixed]
    for symbol in [*fixed, *_assumed_fixed(subject)] if len(worlds) > 1 else ():
        first, second = (world.values.get(symbol.name, 0) for world in worlds[:2])
        if not callable(first) and not np.array_equal(first, second):
            raise WorldError(f"{symbol.name} is declared fixed, but it changes from draw to draw.")
    values = {copy_name(n, k): v for k, world in enumerate(worlds) for n, v in world.values.items()}
    sample = Evaluator(World(**values).within(worlds[0].tolerance), (), sample_size=size)
    defined = (definition.symbol.name for definition in subject.definitions)
    sample.values.from_code |= {copy_name(name, k) for name in defined for k in range(len(worlds))}
    return sample
