"""What is computed for one claim, before it is judged."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from theorems import catalogue
from theorems.claims.view import ClaimView
from theorems.evidence.mean import generator
from theorems.language.spelling import told_apart
from theorems.language.substitution import is_about_outcomes
from theorems.records.run import CheckResult, Exercise, FigureRecord, Math, ProofLine
from theorems.running.advice import qed_would_do
from theorems.running.exercises import exercises_for
from theorems.running.proof_lines import proof_lines, supposed, unproved, unused
from theorems.running.proving import checked_proof
from theorems.running.settings import Settings
from theorems.support.errors import crash_message
from theorems.support.watch import announced


@dataclass
class Findings:
    """All that was computed for one claim."""

    checks: list[CheckResult] = field(default_factory=list)
    #: By the remark's name, or None for the claim's own.
    proofs: dict[str | None, list[ProofLine]] = field(default_factory=dict)
    supposed: dict[str | None, list[Math]] = field(default_factory=dict)
    unproved: dict[str | None, list[int]] = field(default_factory=dict)
    unused: dict[str | None, set[str]] = field(default_factory=dict)
    #: The parts without a proof for which qed alone would do.
    within_reach: set[str | None] = field(default_factory=set)
    #: Those whose conclusion may fail on a null set.
    almost_sure: set[str | None] = field(default_factory=set)
    figures: list[FigureRecord] = field(default_factory=list)
    exercises: list[Exercise] = field(default_factory=list)
    crashes: list[str] = field(default_factory=list)


def findings_without_checks(claim: ClaimView, settings: Settings) -> Findings:
    found, seed = Findings(), settings.seed
    for part in claim.parts:
        with _noting_crash(found, "The proof"), told_apart(claim.symbols_of(part)):
            found.proofs[part.name] = proof_lines(part)
            found.unused[part.name] = unused(part)
            found.supposed[part.name], found.unproved[part.name] = supposed(part), unproved(part)
            if checked_proof(part).statement.almost_surely and is_about_outcomes(
                part.statement.conclusion
            ):
                found.almost_sure.add(part.name)
            is_true = not (claim.fallacy and part is claim.main)
            if is_true and not part.steps and not part.statement.computed and qed_would_do(part):
                found.within_reach.add(part.name)
    for number, figure in enumerate(claim.figures, 1):
        label = f"{claim.id}:figure-{number}" if settings.announce else None
        with _noting_crash(found, f"Figure {number}"), announced(label):
            found.figures.append(figure.draw(partial(generator, seed, claim.id, number)))
    is_headline = catalogue.owns(claim) and claim.id in catalogue.HEADLINES
    if is_headline or (settings.all_exercises and not found.crashes):
        with _noting_crash(found, "An exercise"):
            found.exercises = exercises_for(claim, seed)
    return found


@contextmanager
def _noting_crash(found: Findings, what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        found.crashes.append(f"{what} crashed: {crash_message(error)}")
