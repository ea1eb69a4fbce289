"""Problems on a theorem, made from its statement and its proof. The evaluator makes every answer.

The worlds come from the refuter, so each seed has its own. Where it finds none, a stored one serves.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np
from msgspec import structs

from theorems.claims.view import ClaimView
from theorems.evidence.describing import describe
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import examine
from theorems.evidence.mean import generator
from theorems.evidence.numbers import FALSE
from theorems.evidence.readings import comparisons, degree_of, holds, readings
from theorems.evidence.recording import math_of
from theorems.evidence.refuter.lively import lively_worlds
from theorems.evidence.refuter.search import search
from theorems.evidence.subject import Subject
from theorems.evidence.world import World, Written
from theorems.language.printer import text, told_apart
from theorems.language.statements import Statement
from theorems.language.substitution import conjuncts, strip_forall
from theorems.language.terms import Formula
from theorems.language.words import And
from theorems.records.quantities import Quantity, Ratio, is_cut, written
from theorems.records.run import Comparison, Exercise, Instance, Math
from theorems.running.proof_lines import subject_of
from theorems.running.refuting import without
from theorems.running.spoiling import slips
from theorems.support.errors import WorldError

_WORK, _MAX_SEARCHES = 5000, 2
_MAX_STEPS, _MAX_LENGTH, _MAX_SLIPS, _MAX_NUMBERS = 4, 160, 25, 130


def exercises_for(claim: ClaimView, seed: int) -> list[Exercise]:
    """One of each sort that the claim admits. The same seed gives the same ones."""
    if claim.fallacy or claim.main.statement.computed:
        return []
    with told_apart(claim.symbols_of(claim.main)):
        maker = _Maker(claim, seed)
        sorts = (maker.computations(), maker.diagnoses(), maker.spoiled_proofs())
        return [exercise for sort in sorts if (exercise := next(sort, None))]


class _Maker:
    def __init__(self, claim: ClaimView, seed: int) -> None:
        proved = subject_of(claim, claim.main)
        self._claim, self._seed, self._steps = claim, seed, proved.steps
        self._statement = claim.main.statement.essential
        self._subject: Subject = replace(proved, statement=self._statement, steps={})
        #: The instances that have been set so far, on which the assumptions hold.
        self._sound: list[tuple[Evaluator, Instance]] = []

    def _rng(self, *purpose: str) -> np.random.Generator:
        return generator(self._seed, self._claim.id, *purpose)

    def _stored(self, drops: str | None) -> Iterator[World]:
        for check in self._claim.main.checks:
            is_wanted = check.drops == drops and check.kind in ("exact", "counterexample")
            if is_wanted and callable(check.model) and check.conclusion is None:
                world = check.model(**check.arguments)
                yield from [world] * (not world.has_symbols)

    def _workable(self, world: World, drops: str | None) -> tuple[Evaluator, Instance] | None:
        """The instance, if it is as it should be, and a page can give all of it."""
        with suppress(WorldError):
            evaluator = self._subject.evaluator(world)
            finding = examine(
                self._subject, evaluator, drops=drops, in_depth=False, is_witness=True
            )
            if finding.outcome != ("refuted" if drops else "holds"):
                return None
            instance = describe(self._subject, evaluator, finding)
            given = {value.name: value for value in instance.values if not value.defined}
            needed = set(self._statement.symbols) - {d.symbol for d in self._statement.definitions}
            # A table of some values does not say what a function is at all numbers.
            tables = (
                s
                for s in needed
                if s.role == "function" and not isinstance(world.values.get(s.name), Written)
            )
            is_whole = given.keys() >= {s.name for s in needed} and not (
                finding.listed and any(True for _ in tables)
            )
            quantities = [q for value in given.values() for q in value.quantities]
            numbers = [number for q in quantities for number in _numbers(q)]
            is_small = len(instance.weights) == instance.outcomes and len(numbers) <= _MAX_NUMBERS
            if (
                is_whole
                and is_small
                and all(map(_is_simple, numbers))
                and not any(map(is_cut, quantities))
            ):
                return evaluator, instance
        return None

    def computations(self) -> Iterator[Exercise]:
        for world in chain(
            lively_worlds(self._statement, self._rng("compute")), self._stored(None)
        ):
            if not (found := self._workable(world, None)):
                continue
            if asked := [c for c in found[1].conclusion if c.quantities]:
                self._sound.append(found)
                yield _exercise(
                    "compute",
                    "Compute both sides of each of these.",
                    "; ".join(map(_result, asked)) + ".",
                    structs.replace(found[1], conclusion=asked),
                )

    def diagnoses(self) -> Iterator[Exercise]:
        names = [assumption.name for assumption in self._statement.assumptions]
        order = [names[k] for k in self._rng("diagnose").permutation(len(names))]
        for k, name in enumerate(order):
            weaker: Statement = without(self._statement, name)
            found = (
                search(weaker, self._rng("diagnose", name), _WORK) if k < _MAX_SEARCHES else None
            )
            fresh = [found.world] if found and found.world and found.outcome == "refuted" else []
            for world in chain(fresh, self._stored(name)):
                if workable := self._workable(world, name):
                    yield _exercise(
                        "diagnose",
                        "Which one assumption fails here? Show that the conclusion fails too."
                        if len(names) > 1
                        else "Show that the assumption fails here, and that the conclusion does too.",
                        f"The assumption {name} fails.",
                        workable[1],
                    )

    def spoiled_proofs(self) -> Iterator[Exercise]:
        rng = self._rng("spot")
        for evaluator, instance in self._sound:
            lines = dict.fromkeys(line for step in self._steps.values() for line in conjuncts(step))
            true = [f for f in lines if len(text(f)) <= _MAX_LENGTH and _is(True, f, evaluator)]
            for place in rng.permutation(len(true)) if len(true) > 1 else ():
                spoiled = list(slips(true[place]))
                tried = (spoiled[k] for k in rng.permutation(len(spoiled))[:_MAX_SLIPS])
                if (false := next((f for f in tried if _is(False, f, evaluator)), None)) is None:
                    continue
                start = int(
                    np.clip(place - rng.integers(_MAX_STEPS), 0, max(len(true) - _MAX_STEPS, 0))
                )
                shown = [*true[:place], false, *true[place + 1 :]][start : start + _MAX_STEPS]
                exercise = _exercise(
                    "spot",
                    "These lines come from the proof, but one has a slip. Which one is false here?",
                    f"Line {place - start + 1} is false. It should read:",
                    structs.replace(
                        instance, conclusion=comparisons(false, evaluator, failing=True)
                    ),
                )
                exercise.steps, exercise.working = list(map(math_of, shown)), [math_of(true[place])]
                exercise.notation = self._further_notation(And(*shown))
                yield exercise

    def _further_notation(self, formula: Formula) -> list[Math]:
        used = Statement(self._subject.definitions, (), formula).essential.definitions
        new = (d for d in used if d not in self._claim.main.statement.definitions)
        return [math_of(strip_forall(definition.formula)[1]) for definition in new]


def _is(truth: bool, formula: Formula, evaluator: Evaluator) -> bool:
    with suppress(WorldError):
        return (
            holds(formula, evaluator) if truth else degree_of(readings(formula, evaluator)) == FALSE
        )
    return False


def _numbers(quantity: Quantity) -> list[Quantity]:
    items = getattr(quantity, "items", None)
    return [quantity] if items is None else [n for item in items for n in _numbers(item)]


def _is_simple(number: Quantity) -> bool:
    if isinstance(number, float):
        return number == round(number, 3)
    return number.bottom <= 100 if isinstance(number, Ratio) else len(str(number)) <= 90


def _result(comparison: Comparison) -> str:
    return f" {comparison.sign} ".join(comparison.sides)


def _exercise(sort: str, question: str, answer: str, instance: Instance) -> Exercise:
    given = [f"{v.symbol.text} = {'; '.join(v.shown)}" for v in instance.values if not v.defined]
    if instance.outcomes > 1:
        given.insert(
            0, f"The outcomes have the probabilities {'; '.join(map(written, instance.weights))}"
        )
    return Exercise(sort, ". ".join(given) + ".", question, answer, [], instance, is_tabulated=True)  # type: ignore[arg-type]
