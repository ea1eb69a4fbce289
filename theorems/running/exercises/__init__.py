"""Fresh small problems on the headline theorems, one module for each.

A module has `ASKED`, the symbols to compute and what they are called, and two functions of a
random generator that return a setting in words and its world: `sound`, which meets every
assumption, and `broken`, which is meant to miss one. The answers come from the claim's statement.
If that leaves out a calculation, a function `working` of the world returns its lines.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from types import ModuleType

import numpy as np

from theorems.claims.view import ClaimView
from theorems.evidence.describing import describe
from theorems.evidence.instances import examine
from theorems.evidence.mean import generator
from theorems.evidence.readings import holds
from theorems.evidence.subject import Subject
from theorems.evidence.world import World
from theorems.language.printer import latex, text
from theorems.records.quantities import Quantity, Ratio
from theorems.records.run import Exercise, Instance, Math
from theorems.support.errors import UsageError

_ATTEMPTS = 200


def available() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def exercises_for(claim: ClaimView, seed: int) -> list[Exercise]:
    """One exercise of each sort. The same seed gives the same two."""
    if claim.id not in available():
        raise UsageError(f"{claim.id} has no exercises. These have: {', '.join(available())}.")
    module = importlib.import_module(f"{__name__}.{claim.id.replace('-', '_')}")
    statement = claim.main.statement
    subject = Subject(statement, statement.definitions, {}, claim.names)
    return [
        next(_computations(subject, module, generator(seed, claim.id, "compute"))),
        next(_diagnoses(subject, module, generator(seed, claim.id, "diagnose"))),
    ]


def _drawn(
    draw: Callable[..., tuple[str, World]], rng: np.random.Generator
) -> Iterator[tuple[str, World]]:
    for _ in range(_ATTEMPTS):
        setting, world = draw(rng)
        yield " ".join(setting.split()), world
    raise RuntimeError(f"{draw.__module__} made no usable exercise in {_ATTEMPTS} attempts.")


def _computations(
    subject: Subject, module: ModuleType, rng: np.random.Generator
) -> Iterator[Exercise]:
    for setting, world in _drawn(module.sound, rng):
        finding = examine(subject, evaluator := subject.evaluator(world))
        if finding.outcome != "holds":
            raise RuntimeError(f"An exercise does not bear out its theorem. {finding.message}")
        instance = describe(subject, evaluator, finding)
        values = {value.name: value for value in instance.values}
        asked = {words: values[name] for name, words in module.ASKED.items()}
        if instance.in_fractions and all(_is_simple(v.expectation) for v in asked.values()):
            *others, last = module.ASKED.values()
            question = f"Compute {', '.join(others)}{' and ' * bool(others)}{last}."
            answer = "; ".join(f"{words} is {value.mean}" for words, value in asked.items())
            yield Exercise(
                "compute",
                setting,
                question,
                f"{answer[0].upper()}{answer[1:]}.",
                _working(subject, instance, module, world),
                instance,
            )


def _diagnoses(
    subject: Subject, module: ModuleType, rng: np.random.Generator
) -> Iterator[Exercise]:
    assumptions = subject.statement.assumptions
    names = ", ".join(assumption.name for assumption in assumptions)
    question = f"Which one assumption fails ({names})? Show that the conclusion fails too."
    for setting, world in _drawn(module.broken, rng):
        evaluator = subject.evaluator(world)
        missed = [
            assumption for assumption in assumptions if not holds(assumption.formula, evaluator)
        ]
        if (
            len(missed) != 1
            or (
                finding := examine(subject, evaluator, drops=missed[0].name, is_witness=True)
            ).outcome
            != "refuted"
        ):
            continue
        if (instance := describe(subject, evaluator, finding)).in_fractions:
            answer = f"The assumption {missed[0].name} fails: “{missed[0].text}”"
            yield Exercise(
                "diagnose",
                setting,
                question,
                answer,
                _working(subject, instance, module, world),
                instance,
            )


def _working(subject: Subject, instance: Instance, module: ModuleType, world: World) -> list[Math]:
    """Each defined number that is not random, as its definition followed by its value."""
    values = {
        value.name: value for value in instance.values if len(value.shown) == 1 and value.mean
    }
    first = module.working(world) if hasattr(module, "working") else []
    return first + [
        Math(
            f"{latex(d.formula)} = {_typeset(value.expectation)}",
            f"{text(d.formula)} = {value.mean}",
        )
        for d in subject.definitions
        if (value := values.get(d.symbol.name))
    ]


def _is_simple(number: Quantity | None) -> bool:
    return not isinstance(number, float) or number.is_integer()


def _typeset(number: Quantity | None) -> str:
    if isinstance(number, Ratio):
        return "-" * (number.top < 0) + rf"\frac{{{abs(number.top)}}}{{{number.bottom}}}"
    return f"{number:.10g}" if isinstance(number, float) else str(number)
