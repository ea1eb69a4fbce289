"""Results as plain text, for `print`, the terminal and pytest's failures."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from theorems.records.quantities import Quantity, written
from theorems.records.run import CheckResult, ClaimResult, Comparison, Instance, Run
from theorems.report import numerals, wording


def _indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "  ") for line in lines]


def comparison_text(comparison: Comparison) -> str:
    outcome = "holds" if comparison.holds else "FAILS"
    return f"{comparison.formula.text}: {outcome}, {wording.values(comparison)}"


def _instance_lines(instance: Instance) -> Iterator[str]:
    if instance.arguments:
        yield f"Smallest failing instance: {instance.arguments}"
    failing = [c for c in instance.conclusion if not c.holds]
    yield from map(comparison_text, [*instance.broken, *(failing or instance.conclusion)])
    if instance.outcomes > 1:
        weights = _some(instance.weights, instance)
        yield f"On {instance.outcomes:,} outcomes, with probabilities {weights}:"
    yield from _indented(
        [f"{value.symbol.text} = {_some(value.quantities, instance)}" for value in instance.values]
    )


def _some(values: list[Quantity], instance: Instance) -> str:
    return "; ".join(numerals.in_text(value, written) for value in values[:8]) + "; …" * (
        len(values) > 1 and instance.outcomes > 8
    )


def check_text(check: CheckResult) -> str:
    outcome = check.outcome if check.ok else f"{check.outcome}, expected {check.expected}"
    details = [check.text, check.message, wording.only_listed(check)]
    if check.formula:
        details.insert(1, f"Near miss: {check.formula.text}")
    details += [f"{e.formula.text}: {e.outcome}, {wording.interval(e)}" for e in check.estimates]
    if check.derivation and not check.ok:
        details += [line.text for line in (*check.derivation.given, *check.derivation.lines)]
    if check.instance and not check.ok:
        details += [*_instance_lines(check.instance), *_code_lines(check)]
    return "\n".join(
        [f"{check.name}: {outcome} ({wording.cases(check)})", *_indented([d for d in details if d])]
    )


def _code_lines(check: CheckResult) -> list[str]:
    return ["As code, with theorems as th and numpy as np:", *_indented([check.code])] * bool(
        check.code
    )


def refutation_text(check: CheckResult) -> str:
    """What the refuter found on request."""
    lines = [check.message, wording.searched(check)]
    if check.instance and check.outcome != "holds":
        lines += [*_instance_lines(check.instance), *_code_lines(check)]
    return "\n".join([check.outcome, *_indented([line for line in lines if line])])


def failure_text(claim: ClaimResult) -> str:
    lines = [claim.message] if claim.message else []
    lines += [check_text(check) for check in claim.checks if not check.ok]
    for proof in (claim.proof, *(remark.proof for remark in claim.remarks)):
        later = [line for line in proof if line.problem][1:]
        lines += [
            f"Line {line.number} is rejected too: {line.problem}. {line.advice}".strip()
            for line in later
        ]
    return "\n".join(_indented([*lines, f"Reproduce with: {claim.reproduce}"]))


def claim_text(claim: ClaimResult) -> str:
    heading = (
        f"{claim.id}: {wording.verdict_words(claim)} ({wording.evidence(claim) or 'no evidence'})"
    )
    if claim.ok and "qed alone" in claim.message:
        return f"{heading}\n  {claim.message}"
    return heading if claim.ok else f"{heading}\n{failure_text(claim)}"


def run_text(run: Run) -> str:
    return "\n".join([*map(claim_text, wording.failures_first(run.claims)), wording.summary(run)])
