"""Problems on a theorem, made from its statement and its proof. The evaluator makes every answer.

The worlds come from the refuter, so each seed has its own. Where it finds none, or only a
degenerate one, a stored one serves.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice, product
from typing import Any, TypeAlias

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
from theorems.evidence.refuter.lively import DEGENERATE, flatness, lively_worlds
from theorems.evidence.refuter.search import search
from theorems.evidence.subject import Subject
from theorems.evidence.world import World, Written
from theorems.language import operators as ops
from theorems.language.printer import text
from theorems.language.spelling import told_apart
from theorems.language.statements import Statement
from theorems.language.substitution import comparisons_in, conjuncts, strip_forall, walk
from theorems.language.terms import Formula, Symbol
from theorems.language.words import And
from theorems.records.quantities import Quantity, Ratio, is_cut, written
from theorems.records.run import Comparison, Exercise, Instance, Math
from theorems.report import wording
from theorems.running.proof_lines import subject_of
from theorems.running.refuting import without
from theorems.running.spoiling import heart, is_blatant, is_slight, slips
from theorems.support.errors import WorldError

_WORK, _MAX_SEARCHES = 5000, 2
_MAX_STEPS, _MAX_LENGTH, _MAX_SLIPS, _MAX_NUMBERS = 4, 160, 25, 130
_MAX_OUTCOMES = 16
#: A line that the sheet states, as part of the theorem, can be checked without any work.
_SUBSTANTIAL, _STATED, _SLIGHT = range(3)
#: The grade of the line to spoil, and whether the slip is blatant.
_PREFERENCES = list(product((_SUBSTANTIAL, _STATED, _SLIGHT), (False, True)))

_Worked: TypeAlias = tuple[Evaluator, Instance]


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
        self._needed = _primitives(self._statement)
        #: Instances on which the assumptions hold, the liveliest first.
        self._sound: list[_Worked] = []

    def _rng(self, *purpose: str) -> np.random.Generator:
        return generator(self._seed, self._claim.id, *purpose)

    def _stored(self, drops: str | None) -> Iterator[World]:
        for check in self._claim.main.checks:
            is_wanted = check.drops == drops and check.kind in ("exact", "counterexample")
            if is_wanted and callable(check.model) and check.conclusion is None:
                world = check.model(**check.arguments)
                yield from [world] * (not world.has_symbols)

    def _has_table(self, world: World) -> bool:
        functions = (s for s in self._needed if s.role == "function")
        return not all(isinstance(world.values.get(f.name), Written) for f in functions)

    def _workable(self, world: World, drops: str | None) -> _Worked | None:
        """The instance, if it is as it should be, and a page can give all of it."""
        with suppress(WorldError):
            evaluator = self._subject.evaluator(world)
            finding = examine(
                self._subject, evaluator, drops=drops, in_depth=False, is_witness=True
            )
            if finding.outcome != ("refuted" if drops else "holds"):
                return None
            instance = describe(self._subject, evaluator, finding, to_ask=True)
            given = {value.name: value for value in instance.values if not value.defined}
            # A table of some values does not say what a function is at all numbers.
            is_whole = given.keys() >= {s.name for s in self._needed} and not (
                finding.listed and self._has_table(world)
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

    def _instances(self, worlds: Iterable[World]) -> Iterator[_Worked]:
        for world in worlds:
            found = self._workable(world, None)
            if found and any(c.quantities for c in found[1].conclusion):
                yield found

    def _liveliest(self) -> list[_Worked]:
        """The refuter's first world, after a stored one if that is far less degenerate."""
        bred = self._plainer(lively_worlds(self._statement, self._rng("compute")))
        if (own := next(self._instances(bred), None)) is None:
            return list(islice(self._instances(self._stored(None)), 1))
        if (flat := flatness(self._statement, own[0])) >= DEGENERATE:
            # The first is the worked example. Later ones may take long to build.
            for stored in self._instances(filter(_has_few_outcomes, islice(self._stored(None), 1))):
                # It is the same for each seed, so a slight gain is not worth it.
                if flatness(self._statement, stored[0]) < max(flat - 1, DEGENERATE):
                    return [stored, own]
        return [own]

    def _plainer(self, worlds: Iterable[World]) -> Iterator[World]:
        """Each without the awkward values at which the refuter tried a "for all", and then with."""
        formulas = self._statement.formulas
        variables = {v for f in formulas for _, bound in walk(f) for v in bound if v.is_unconfined}
        kept = {s.name for s in chain(self._statement.symbols, *map(_deciding, formulas))}
        for world in worlds:
            plain = {}
            for name in sorted({v.name for v in variables} & (world.values.keys() - kept)):
                is_plain = list(map(_is_plain, world.values[name]))
                if any(is_plain) and not all(is_plain):
                    plain[name] = world.values[name][is_plain]
            yield from [world.replace(**plain), world] if plain else [world]

    def computations(self) -> Iterator[Exercise]:
        self._sound = self._liveliest()
        for _, instance in self._sound:
            asked = [c for c in instance.conclusion if c.quantities]
            yield _exercise(
                "compute",
                "Compute both sides of each of these.",
                "; ".join(map(_result, asked)) + ".",
                structs.replace(instance, conclusion=asked),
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
            for world in chain(self._plainer(fresh), self._stored(name)):
                if workable := self._workable(world, name):
                    yield _exercise(
                        "diagnose",
                        "Which one assumption fails here? Show that the conclusion fails too."
                        if len(names) > 1
                        else "Show that the assumption fails here, and that the conclusion does too.",
                        f"The assumption {name} fails.",
                        workable[1],
                    )

    def _graded_lines(self) -> dict[Formula, int]:
        """The proof's short lines in order. The higher its grade, the less a line is worth asking."""
        statement = self._claim.main.statement
        stated = {_sides(part) for f in statement.formulas for part in comparisons_in(f)}
        lines = dict.fromkeys(line for step in self._steps.values() for line in conjuncts(step))
        return {
            line: _SLIGHT
            if is_slight(line)
            else _STATED
            if _sides(line) in stated
            else _SUBSTANTIAL
            for line in lines
            if len(text(line)) <= _MAX_LENGTH and _primitives(self._about(line)) <= self._needed
        }

    def spoiled_proofs(self) -> Iterator[Exercise]:
        rng, grades = self._rng("spot"), self._graded_lines()
        lines = list(grades)
        order = [lines[k] for k in rng.permutation(len(lines))]
        judged = cache(_is)
        # The refuter's world comes first here, so that each seed still has a sheet of its own.
        choices = list(product(_PREFERENCES, self._sound[::-1]))
        # A line may use a function at arguments that a table does not show, so tables come last.
        choices.sort(key=lambda choice: self._has_table(choice[1][0].world))
        for (grade, blatant), (evaluator, instance) in choices:
            for line in order:
                if grades[line] != grade or not judged(True, line, evaluator):
                    continue
                spoiled = [slip for slip in slips(line) if is_blatant(slip, line) == blatant]
                tried = (spoiled[k] for k in rng.permutation(len(spoiled))[:_MAX_SLIPS])
                if (false := next((f for f in tried if _is(False, f, evaluator)), None)) is None:
                    continue
                # Its company is as good, so that it does not stand out, and is from either side.
                centre = lines.index(line) + rng.uniform(-_MAX_STEPS, _MAX_STEPS) / 2
                near = sorted(lines, key=lambda f: (grades[f], abs(lines.index(f) - centre)))
                true = (f for f in near if f != line and judged(True, f, evaluator))
                if len(kept := {line, *islice(true, _MAX_STEPS - 1)}) == 1:
                    continue
                shown = [false if f == line else f for f in lines if f in kept]
                exact = self._subject.evaluator(evaluator.world, rounded="nearby or ball")
                judge = exact if _is(False, false, exact) else evaluator
                exercise = _exercise(
                    "spot",
                    "These lines come from the proof, but one has a slip. Which one is false here?",
                    f"Line {shown.index(false) + 1} is false. It should read:",
                    structs.replace(instance, conclusion=comparisons(false, judge, failing=True)),
                )
                exercise.steps, exercise.working = list(map(math_of, shown)), [math_of(line)]
                exercise.notation = self._further_notation(And(*shown))
                yield exercise

    def _about(self, formula: Formula) -> Statement:
        return Statement(self._subject.definitions, (), formula).essential

    def _further_notation(self, formula: Formula) -> list[Math]:
        used = self._about(formula).definitions
        new = (d for d in used if d not in self._claim.main.statement.definitions)
        return [math_of(strip_forall(definition.formula)[1]) for definition in new]


def _is(truth: bool, formula: Formula, evaluator: Evaluator) -> bool:
    with suppress(WorldError):
        return (
            holds(formula, evaluator) if truth else degree_of(readings(formula, evaluator)) == FALSE
        )
    return False


def _primitives(statement: Statement) -> set[Symbol]:
    return set(statement.symbols) - {definition.symbol for definition in statement.definitions}


def _sides(line: Formula) -> frozenset[Any]:
    return frozenset(heart(line).args)


def _has_few_outcomes(world: World) -> bool:
    return world.probability is None or len(world.probability) <= _MAX_OUTCOMES


def _deciding(formula: Formula) -> Iterator[Symbol]:
    """The variables whose listed values decide a number or a condition, as that of a sup does."""
    if formula.op in (ops.AND, ops.FORALL):
        yield from chain(*(_deciding(part) for part in formula.args if part.op.is_formula))
    else:
        yield from (variable for _, bound in walk(formula) for variable in bound)


def _is_plain(value: Any) -> bool:
    return all(12 % getattr(number, "denominator", 1) == 0 for number in np.ravel(value))


def _numbers(quantity: Quantity) -> list[Quantity]:
    items = getattr(quantity, "items", None)
    return [quantity] if items is None else [n for item in items for n in _numbers(item)]


def _is_simple(number: Quantity) -> bool:
    if isinstance(number, float):
        return number == round(number, 3)
    return number.bottom <= 100 if isinstance(number, Ratio) else len(str(number)) <= 90


def _result(comparison: Comparison) -> str:
    return wording.values(structs.replace(comparison, at=[]))


def _exercise(sort: str, question: str, answer: str, instance: Instance) -> Exercise:
    given = [f"{v.symbol.text} = {'; '.join(v.shown)}" for v in instance.values if not v.defined]
    if instance.outcomes > 1:
        given.insert(
            0, f"The outcomes have the probabilities {'; '.join(map(written, instance.weights))}"
        )
    return Exercise(sort, ". ".join(given) + ".", question, answer, [], instance, is_tabulated=True)  # type: ignore[arg-type]
