"""Runs one check of one claim."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import Any

from theorems.claims.view import Check, ClaimView, Part
from theorems.evidence.describing import describe
from theorems.evidence.estimating import links
from theorems.evidence.instances import examine
from theorems.evidence.mean import generator
from theorems.evidence.recording import math_of
from theorems.evidence.search import search
from theorems.evidence.simulation import EachChunk, Simulation, simulate
from theorems.evidence.subject import Subject
from theorems.evidence.world import World
from theorems.language.spelling import told_apart
from theorems.language.substitution import comparisons_in
from theorems.language.terms import Formula
from theorems.records.run import CheckResult, Instance, Outcome
from theorems.running.advice import advice
from theorems.running.proof_lines import subject_of
from theorems.running.proving import checked_proof
from theorems.running.refuting import IN_VERIFY, STATEMENT, searched, unasked
from theorems.running.settings import Settings
from theorems.support.errors import crash_message
from theorems.support.watch import announced

SEARCH_EXAMPLES = {"quick": 25, "normal": 100, "thorough": 1000}
NOTHING_FOUND = "No counterexample was found."
_UNTESTED = (
    "No case put the conclusion to the test: its condition is never met, or its sides are lost in"
    " rounding."
)


@dataclass(frozen=True)
class Task:
    """One check, with the claim or remark that it is about."""

    claim: ClaimView
    part: Part
    check: Check

    @property
    def remark(self) -> str | None:
        return self.part.name

    @property
    def name(self) -> str:
        return f"{self.remark}/{self.check.name}" if self.remark else self.check.name

    @property
    def expected(self) -> Outcome:
        refutes = self.check.kind in ("counterexample", "near-miss") or self.check.name.startswith(
            "refutation"
        )
        is_fallacy = self.claim.fallacy and self.remark is None and self.check is STATEMENT
        return "refuted" if refutes or is_fallacy else "holds"

    @property
    def is_witness(self) -> bool:
        """Whether it refutes something other than the statement."""
        return self.check.drops is not None or self.check.kind == "near-miss"

    def places(self, exercised: Iterable[Formula]) -> list[int]:
        """Where these comparisons stand in the whole conclusion."""
        tested = set() if self.is_witness else set(exercised)
        return [
            k
            for k, part in enumerate(comparisons_in(self.part.statement.conclusion))
            if part in tested
        ]


def tasks_of(claim: ClaimView) -> list[Task]:
    proof = Check("proof", "proof", "Each step is checked by the kernel.")
    return [
        Task(claim, part, check)
        for part in claim.parts
        for check in (*[proof] * bool(part.steps), *part.checks, *unasked(claim, part))
    ]


def run_task(task: Task, settings: Settings, each: EachChunk = starmap) -> CheckResult:
    label = f"{task.claim.id}:{task.name}" if settings.announce else None
    with announced(label), told_apart(task.claim.symbols_of(task.part)):
        return _result(task, settings, each)


def _result(task: Task, settings: Settings, each: EachChunk) -> CheckResult:
    started, check = time.perf_counter(), task.check
    try:
        found = _found(task, settings, each)
    except (Exception, SystemExit) as error:
        found = {"outcome": "error", "message": crash_message(error)}
    return CheckResult(
        kind=check.kind,
        name=task.name,
        text=check.text,
        drops=check.drops,
        remark=task.remark,
        expected=task.expected,
        formula=(
            math_of(check.conclusion)
            if check.kind == "near-miss" and check.conclusion is not None
            else None
        ),
        seconds=round(time.perf_counter() - started, 3),
        **found,
    )


def _found(task: Task, settings: Settings, each: EachChunk) -> dict[str, Any]:
    check, proof = task.check, checked_proof(task.part)
    if check.kind == "proof":
        checked = sum(line.step.kind not in ("let", "suppose", "trusted") for line in proof.lines)
        problem = proof.rejection or ("" if checked else "The proof has no step to check.")
        first = next((k for k, line in enumerate(proof.lines, 1) if line.problem), 0)
        return {
            "outcome": "inconclusive" if problem else "holds",
            "message": f"{problem} {advice(task.part).get(first, '')}".strip(),
            "cases": checked,
        }
    if check.model is None:
        found = searched(task.claim, task.part, check, settings.seed, IN_VERIFY[settings.effort])[1]
        if task.expected == "refuted" and found["outcome"] == "holds":
            found |= {
                "outcome": "inconclusive",
                "message": NOTHING_FOUND,
                "instance": None,
                "code": "",
            }
        return found
    subject = subject_of(task.claim, task.part)
    if check.conclusion is not None:
        subject = replace(
            subject, statement=replace(subject.statement, conclusion=check.conclusion), steps={}
        )
    if isinstance(check.model, Simulation):
        found = _simulated(task, subject, check.model, settings, each)
    elif check.kind == "search":
        found = _searched(task, subject, settings)
    else:
        found = _enumerated(task, subject)
    if task.expected == "refuted" and found["outcome"] == "holds":
        found["message"] = "This was meant to break the conclusion, but the conclusion holds."
    if check.kind == "near-miss" and proof.also_proves(subject.statement.conclusion):
        found |= {"outcome": "error", "message": "The proof goes through for this near miss too."}
    return found


def _enumerated(task: Task, subject: Subject) -> dict[str, Any]:
    check = task.check
    assert callable(check.model)
    world = check.model(**check.arguments)
    if check.kind == "derivation" or subject.check_names(world).has_symbols:
        return _derived(task, subject, world)
    evaluator = subject.evaluator(world)
    finding = examine(subject, evaluator, drops=check.drops, is_witness=task.is_witness)
    if finding.outcome == "holds" and not any(
        reading.is_exercised for reading in finding.conclusion
    ):
        finding.outcome, finding.message = "inconclusive", _UNTESTED
    parts = zip(comparisons_in(subject.statement.conclusion), finding.conclusion, strict=False)
    is_shown = finding.outcome != "holds" or check.name.startswith("example")
    return {
        "outcome": finding.outcome,
        "message": finding.message,
        "cases": evaluator.outcomes,
        "tolerance": world.tolerance,
        "listed": finding.listed,
        "genuine": finding.genuine,
        "precision": evaluator.precision,
        "exercised": task.places(part for part, reading in parts if reading.is_exercised),
        "instance": describe(subject, evaluator, finding, in_full=is_shown),
    }


def _derived(task: Task, subject: Subject, world: World) -> dict[str, Any]:
    from theorems.evidence.deriving import derive

    found = derive(subject, world, task.check.drops)
    return {
        "outcome": found.outcome,
        "message": found.message,
        "cases": found.outcomes,
        "unchecked": found.unchecked + found.listed,
        "listed": found.listed,
        "genuine": not (found.unchecked or found.listed),
        "exercised": [] if task.is_witness else found.exercised,
        "derivation": found.shown,
    }


def _searched(task: Task, subject: Subject, settings: Settings) -> dict[str, Any]:
    assert callable(task.check.model)
    seed = int(generator(settings.seed, task.claim.id, task.name).integers(1 << 62))
    result = search(
        subject, task.check.model, task.check.arguments, SEARCH_EXAMPLES[settings.effort], seed
    )
    if result.finding is None:
        is_tested = bool(result.exercised) and all(result.exercised.values())
        outcome, message = ("holds", "") if is_tested else ("inconclusive", _UNTESTED)
        return {
            "outcome": outcome,
            "message": message,
            "cases": result.cases,
            "tolerance": result.tolerance,
            "listed": list(result.listed),
            "precision": result.precision,
            "exercised": [place for place, is_met in result.exercised.items() if is_met],
        }
    instance = (
        Instance(0, [], False, [], [])
        if result.evaluator is None
        else describe(subject, result.evaluator, result.finding)
    )
    instance.arguments = result.arguments
    return {
        "outcome": result.finding.outcome,
        "message": result.finding.message,
        "cases": result.cases,
        "listed": result.finding.listed,
        "genuine": result.finding.genuine,
        "instance": instance,
    }


def _simulated(
    task: Task, subject: Subject, simulation: Simulation, settings: Settings, each: EachChunk
) -> dict[str, Any]:
    result = simulate(
        subject,
        simulation,
        partial(generator, settings.seed, task.claim.id, task.name),
        sharpen=2 if settings.effort == "thorough" else 1,
        each=each,
        is_witness=task.is_witness,
    )
    parts = comparisons_in(subject.statement.conclusion)
    return {
        "outcome": result.outcome,
        "message": result.message,
        "cases": result.replicates,
        "estimates": result.estimates,
        "unchecked": result.unchecked,
        "listed": result.listed,
        "genuine": result.genuine,
        "exercised": task.places(p for p in parts if set(links(p)).isdisjoint(result.untested)),
        "instance": Instance(0, [], False, [], [], result.failures) if result.failures else None,
    }
