"""Checking a statement on one world."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from theorems.evidence.beyond import widened
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.numbers import (
    FALSE,
    FALSE_AS_LISTED,
    NEARLY_FALSE,
    TRUE_AS_LISTED,
    UNKNOWN,
    Array,
)
from theorems.evidence.readings import Reading, degree_of, holds, readings
from theorems.evidence.subject import Subject, assumption_label
from theorems.evidence.world import World
from theorems.language.statements import Definition
from theorems.language.substitution import conjuncts
from theorems.language.terms import Formula, Symbol
from theorems.language.words import And
from theorems.records.run import Outcome
from theorems.support.errors import Undecided, WorldError

CONCLUSION = "the conclusion"
_TOO_CLOSE = "The sides cannot be told apart here, so a strict comparison of them settles nothing."


@dataclass
class Finding:
    outcome: Outcome
    message: str = ""
    conclusion: list[Reading] = field(default_factory=list)
    broken: list[Formula] = field(default_factory=list)
    #: What is known only at the listed values of a variable.
    listed: list[str] = field(default_factory=list)
    #: False for a refutation that rests on listed values, or on sides that cannot be told apart.
    genuine: bool = True
    #: The world with more values listed, where it took those to show this.
    world: World | None = None


def examine(
    subject: Subject,
    evaluator: Evaluator,
    *,
    drops: str | None = None,
    in_depth: bool = True,
    is_witness: bool = False,
) -> Finding:
    """Evaluate the premises and the conclusion. `drops` is an assumption that must fail.

    `in_depth` adds the proof's steps, and values beyond those listed. A witness is stored to show
    that something other than the claim is false, so its failure is taken as it comes.
    """
    try:
        found = premises(subject, evaluator, drops, in_depth=in_depth)
        if found.outcome != "holds":
            return found
        found.conclusion = readings(subject.statement.conclusion, evaluator)
        degree = degree_of(found.conclusion)
    except Undecided as error:
        return Finding("inconclusive", str(error))
    if degree in (TRUE_AS_LISTED, FALSE_AS_LISTED):
        found.listed.append(CONCLUSION)
    if degree > UNKNOWN:
        return _with_steps(subject, evaluator, found) if in_depth and not drops else found
    if not in_depth and len(found.listed) > (CONCLUSION in found.listed):
        return examine(subject, evaluator, drops=drops, is_witness=is_witness)
    found.outcome, found.message = "refuted", "The conclusion fails."
    found.genuine = degree == FALSE and not found.listed
    return (
        found if found.genuine or is_witness else _second_opinion(subject, evaluator, found, degree)
    )


def premises(
    subject: Subject, evaluator: Evaluator, drops: str | None = None, *, in_depth: bool = True
) -> Finding:
    """It holds if the world meets the definitions and the assumptions, but for one that it `drops`."""
    given = subject.given_definitions(evaluator)
    broken = {label: d.formula for label, d in given.items() if not meets(d, evaluator)}
    found, dropped = Finding("holds"), assumption_label(drops) if drops else None
    for label, formula in subject.assumptions.items():
        degree = degree_of(readings(formula, evaluator, careful=label != dropped))
        if degree == FALSE_AS_LISTED and label != dropped:
            degree = beyond(formula, subject, evaluator)[0] or degree
        elif degree == TRUE_AS_LISTED and in_depth and label != dropped:
            further, world = beyond(formula, subject, evaluator)
            if further == FALSE:
                message = f"The instance meets {label} at the listed values, but not at others."
                return Finding("error", message, broken=[formula], world=world)
        if degree < UNKNOWN:
            broken[label] = formula
        elif degree == TRUE_AS_LISTED:
            found.listed.append(label)
    if missed := [label for label in broken if label != dropped]:
        message = f"The instance misses {' and '.join(missed)}, which it was built to meet."
        return Finding("error", message, broken=[broken[label] for label in missed])
    if dropped and dropped not in broken:
        return Finding("error", f"The instance meets {dropped}, which it was built to break.")
    found.broken = list(broken.values())
    return found


def meets(definition: Definition, evaluator: Evaluator) -> bool:
    """A program's result is exact only if its definition is, and gives just that."""
    if definition.symbol.name not in evaluator.values.from_code:
        is_met = is_rounded = False
        with suppress(Undecided):
            found = readings(definition.formula, evaluator, careful=False)
            is_rounded = any(side.bound.rounded for reading in found for side in reading.sides)
            is_met = degree_of(found) > UNKNOWN
        if is_rounded or not is_met:
            evaluator.doubt(definition.symbol)
        # Doubt only widens what counts as equal.
        if is_met:
            return True
    return holds(definition.formula, evaluator)


def beyond(formula: Formula, subject: Subject, evaluator: Evaluator) -> tuple[float | None, World]:
    """The formula's truth at more values. A table or a program may have none there."""
    world = evaluator.world
    # A user's function may fail in any way on arguments that it was not written for.
    with suppress(Exception):
        world = widened(formula, evaluator)
        wider = subject.evaluator(
            world, sample_size=evaluator.outcomes if evaluator.is_sample else None
        )
        wider.values.from_code |= evaluator.values.from_code
        return degree_of(readings(formula, wider)), world
    return None, world


def _with_steps(subject: Subject, evaluator: Evaluator, found: Finding) -> Finding:
    for number, formula in subject.steps.items():
        with suppress(WorldError):
            if degree_of(readings(formula, evaluator)) == FALSE:
                message = f"Line {number} of the proof is false on an instance that meets every assumption."
                return Finding("error", message, found.conclusion, [formula])
    return found


def _second_opinion(
    subject: Subject, evaluator: Evaluator, found: Finding, degree: float
) -> Finding:
    conclusion = subject.statement.conclusion
    if degree == FALSE_AS_LISTED:
        further, world = beyond(conclusion, subject, evaluator)
        if further and further > UNKNOWN:
            witnessed = readings(conclusion, subject.evaluator(world))
            return Finding("holds", "", witnessed, found.broken, found.listed[:-1], world=world)
    if not evaluator.is_sample and is_counterexample(subject, evaluator.world, found.broken):
        found.listed, found.genuine = [], True
    elif degree == NEARLY_FALSE:
        found.outcome, found.message = "inconclusive", _TOO_CLOSE
    return found


def doubt(
    formula: Formula, exact: Evaluator, *, denied: bool = False, briefly: bool = False
) -> dict[Symbol, Array] | None:
    """Nothing if the formula surely holds, or if `denied` surely fails, also beyond the lists.

    Otherwise values of its variables at which that may not be so, if any are known.
    """
    from theorems.evidence.solver import exception

    found: dict[Symbol, Array] = {}
    for part in conjuncts(formula):
        degree, points = degree_of(readings(part, exact)), None
        if degree == (FALSE_AS_LISTED if denied else TRUE_AS_LISTED):
            points = exception(part, exact, denied=denied, briefly=briefly)
        elif degree != FALSE if denied else degree <= TRUE_AS_LISTED:
            points = {}
        if (points is None) == denied:
            return points
        found |= points or {}
    return found if denied else None


def is_counterexample(subject: Subject, world: World, waived: list[Formula]) -> bool:
    """Whether exact numbers at or beside the world's meet the assumptions and break the conclusion."""
    bare = world.replace(**{definition.symbol.name: None for definition in subject.definitions})
    kept = And(*(formula for formula in subject.assumptions.values() if formula not in waived))
    for rounded in ("nearby", "itself"):
        exact = subject.evaluator(bare, rounded=rounded)
        with suppress(WorldError):
            is_broken = doubt(subject.statement.conclusion, exact, denied=True) is None
            if is_broken and doubt(kept, exact) is None:
                return True
    return False
