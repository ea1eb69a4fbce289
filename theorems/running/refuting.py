"""Puts a statement to the refuter: on request, and as the checks that every claim gets unasked."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Any

from theorems.claims.builder import Claim
from theorems.claims.view import Check, ClaimView, Part
from theorems.evidence.describing import describe
from theorems.evidence.mean import generator
from theorems.evidence.refuter.code import source
from theorems.evidence.refuter.search import Found, bare_subject, search
from theorems.evidence.world import World
from theorems.language.spelling import told_apart
from theorems.language.statements import Statement
from theorems.records.run import CheckResult, Effort, Outcome
from theorems.report.plain import refutation_text
from theorems.running.loading import resolve
from theorems.running.settings import checked_settings
from theorems.support.errors import UsageError
from theorems.support.workers import one_thread

#: The refuter's work for one statement, by effort.
IN_VERIFY = {"quick": 8_000, "normal": 14_000, "thorough": 200_000}
ON_REQUEST = {"quick": 14_000, "normal": 600_000, "thorough": 2_500_000}
STATEMENT = Check("search", "statement", "Small worlds, built from the statement alone.")


@dataclass(frozen=True)
class Refutation:
    """What `refute` found."""

    outcome: Outcome
    #: The counterexample, and Python for it. None and empty unless the outcome is "refuted".
    world: World | None
    code: str
    #: What was searched, in words.
    scope: str
    #: The same as a check's result, with the table of values.
    check: CheckResult

    def __repr__(self) -> str:
        return refutation_text(self.check)


def refute(
    claim: Claim | str | os.PathLike[str],
    *,
    drop: str | None = None,
    seed: int = 0,
    effort: Effort = "normal",
) -> Refutation:
    """Look for a counterexample from the statement alone, or without the assumption named `drop`.

    >>> refute("bias-variance", drop="fresh-response").outcome
    'refuted'
    """
    first, *others = resolve([claim])
    if others:
        raise UsageError(f"{claim} makes several claims. Give refute one of them.")
    return refutation(first, drop, seed, effort)


def refutation(claim: ClaimView, drop: str | None, seed: int, effort: Effort) -> Refutation:
    settings, drop = checked_settings(seed, effort), getattr(drop, "name", drop)
    names = [assumption.name for assumption in claim.main.statement.assumptions]
    if drop is not None and drop not in names:
        raise UsageError(
            f"{claim.id} has no assumption {drop!r}. It has: {', '.join(names) or 'none'}."
        )
    check = STATEMENT if drop is None else _dropping(drop)
    with one_thread(), told_apart(claim.symbols_of(claim.main)):
        found, details = searched(claim, claim.main, check, settings.seed, ON_REQUEST[effort])
    result = CheckResult(kind=check.kind, name=check.name, drops=drop, expected="holds", **details)
    world = found.world if found.outcome == "refuted" else None
    return Refutation(found.outcome, world, result.code * bool(world), found.scope, result)


def without(statement: Statement, name: str | None) -> Statement:
    return replace(statement, assumptions=tuple(a for a in statement.assumptions if a.name != name))


def _dropping(name: str) -> Check:
    return Check("counterexample", f"without-{name}", "The refuter found this world.", drops=name)


def unasked(claim: ClaimView, part: Part) -> list[Check]:
    """A search of the statement, and one without each assumption that has no stored counterexample."""
    inherited = () if part is claim.main else claim.main.statement.assumptions
    stored = {check.drops for check in part.checks}
    bare = [
        a.name for a in part.statement.assumptions if a not in inherited and a.name not in stored
    ]
    return [STATEMENT, *map(_dropping, () if claim.fallacy and part is claim.main else bare)]


def searched(
    claim: ClaimView, part: Part, check: Check, seed: int, work: int
) -> tuple[Found, dict[str, Any]]:
    """What the refuter finds, and that as the fields of a check's result."""
    rng = generator(seed, claim.id, part.name or "", check.name)
    found = search(without(part.statement, check.drops), rng, work)
    details: dict[str, Any] = {
        "outcome": found.outcome,
        "message": found.message,
        "cases": found.cases,
        "scope": found.scope,
        "automatic": True,
        "undefined": found.is_undefined,
        "exercised": [] if check.drops else sorted(found.exercised),
    }
    if found.world is not None and found.finding is not None:
        subject, finding = bare_subject(part.statement), found.finding
        dropped = [a.formula for a in part.statement.assumptions if a.name == check.drops]
        subject = replace(subject, definitions=part.definitions)
        details["instance"] = describe(
            subject, subject.evaluator(found.world), replace(finding, broken=dropped)
        )
        details["code"], details["genuine"] = source(found.world), finding.genuine
    return found, details
