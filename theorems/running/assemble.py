"""Puts a claim's statement, proof and results together into one record."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from theorems import catalogue
from theorems.claims.view import ClaimView, Part
from theorems.evidence.recording import math_of
from theorems.language.spelling import told_apart
from theorems.language.substitution import comparisons_in, conjuncts
from theorems.records.run import (
    AssumptionRecord,
    Citation,
    ClaimResult,
    LemmaUse,
    RemarkResult,
    Verdict,
)
from theorems.running.advice import on_free_symbols
from theorems.running.checks import NOTHING_FOUND
from theorems.running.findings import Findings
from theorems.running.notation import fixed_and_random, notation, notation_of_part, operators
from theorems.running.proving import parts_used
from theorems.running.settings import Settings
from theorems.running.verdicts import verdict_of, verdict_of_fallacy, weakest
from theorems.support.shell import command_line


def source_of(claim: ClaimView) -> str | None:
    """How to name the claim on the command line."""
    if catalogue.owns(claim):
        return claim.id
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        return claim.file and os.path.relpath(claim.file)
    return claim.file


def command(verb: str, sources: Sequence[str | None], settings: Settings) -> str:
    options = ["--seed", str(settings.seed), "--effort", settings.effort]
    if None in sources:
        return f"theorems.verify(..., seed={settings.seed}, effort={settings.effort!r})"
    return command_line(["theorems", verb, *dict.fromkeys(filter(None, sources)), *options])


def stated(claim: ClaimView) -> ClaimResult:
    """The claim's record before anything is checked."""
    entry = catalogue.entries().get(claim.id) if catalogue.owns(claim) else None
    with told_apart(claim.symbols_of(claim.main)):
        described, assumptions = notation(claim.main.statement), _assumptions(claim.main)
        fixed, random = fixed_and_random(claim.main.statement)
        conclusion = [math_of(part) for part in conjuncts(claim.main.statement.conclusion)]
        letters = notation_of_part(claim.main.statement, claim.lead)
    return ClaimResult(
        id=claim.id,
        verdict="inconclusive",
        ok=False,
        number=claim.number,
        title=claim.title,
        title_ja=claim.title_ja,
        topic=entry.topic if entry else "Your claims",
        idea=claim.idea,
        theorem=claim.theorem,
        generalises=list(claim.generalises),
        in_full=catalogue.in_full(claim.id) if entry else None,
        fallacy=claim.fallacy,
        truth=claim.truth,
        notation=described,
        fixed=fixed,
        random=random,
        headline=claim.lead,
        headline_notation=letters,
        operators=operators(claim),
        assumptions=assumptions,
        conclusion=conclusion,
        cited=[Citation(*cited) for cited in claim.cited],
    )


def assemble(
    claim: ClaimView,
    found: Findings,
    lemmas_found: Mapping[ClaimView, ClaimResult],
    settings: Settings,
) -> ClaimResult:
    """`lemmas_found` has the result of each claim that it uses."""

    def judged(part: Part) -> tuple[Verdict, str]:
        checks = [check for check in found.checks if check.remark == part.name]
        if claim.fallacy and part is claim.main:
            return verdict_of_fallacy(checks)
        lemmas = [(use.id, use.verdict) for use in _uses(lemmas_found, part)]
        parts = comparisons_in(part.statement.conclusion)
        unproved = {k: str(parts[k]) for k in found.unproved.get(part.name, [])}
        verdict, why = verdict_of(checks, found.proofs.get(part.name, []), lemmas, unproved)
        if part.statement.computed and verdict in ("proved", "supported"):
            return "supported", "It is about the output of one program or experiment."
        failed = [check for check in checks if not check.ok]
        has_own = any(
            c.outcome == "holds" and c.kind != "proof" and not c.automatic for c in checks
        )
        if verdict == "refuted" and has_own and all(check.automatic for check in failed):
            return verdict, on_free_symbols(part)
        if part.name in found.within_reach and verdict == "supported":
            return verdict, f"{why} qed alone would do, citing the definitions and the assumptions."
        return verdict, why

    result = stated(claim)
    _note_needs(result.assumptions, None, found)
    result.verdict, result.message = judged(claim.main)
    for remark in claim.remarks:
        verdict, why = judged(remark)
        result.remarks.append(_remark(claim, remark, verdict, found))
        if verdict not in ("proved", "supported"):
            # A false remark does not refute the claim, but the claim's page is then not to be trusted.
            doubt: Verdict = "error" if verdict == "error" else "inconclusive"
            result.verdict = (
                doubt
                if result.fallacy and result.verdict != "error"
                else weakest(result.verdict, doubt)
            )
            result.message = f"Its remark {remark.name} came out {verdict}. {why}".strip()
    if found.crashes:
        result.verdict, result.message = "error", " ".join(found.crashes)
    result.ok = result.verdict in (("refuted",) if result.fallacy else ("proved", "supported"))
    result.lemmas = _uses(lemmas_found, *claim.parts)
    result.proof, result.checks, result.figures = (
        found.proofs.get(None, []),
        [c for c in found.checks if not (c.automatic and c.drops and c.outcome == "inconclusive")],
        found.figures,
    )
    result.exercises, result.supposes = found.exercises, found.supposed.get(None, [])
    result.almost_surely = None in found.almost_sure
    result.reproduce = command("verify", [source_of(claim)], settings)
    return result


def _uses(results: Mapping[ClaimView, ClaimResult], *parts: Part) -> list[LemmaUse]:
    """A remark has its own verdict, unless its claim did not come out well."""
    uses = []
    for claim, part in parts_used(*parts):
        result = results[claim]
        own = [
            remark.verdict for remark in result.remarks if remark.name == part.name and result.ok
        ]
        uses.append(
            LemmaUse(
                "/".join(filter(None, [claim.id, part.name])), own[0] if own else result.verdict
            )
        )
    return uses


def _remark(claim: ClaimView, remark: Part, verdict: Verdict, found: Findings) -> RemarkResult:
    name, proof = remark.name or "", found.proofs.get(remark.name, [])
    with told_apart(claim.symbols_of(remark)):
        known = notation(claim.main.statement)
        fixed, random = fixed_and_random(remark.statement)
        conclusion = [math_of(part) for part in conjuncts(remark.statement.conclusion)]
        described = [entry for entry in notation(remark.statement) if entry not in known]
        assumptions, supposes = _assumptions(remark), found.supposed.get(name, [])
    _note_needs(assumptions, name, found)
    return RemarkResult(
        name,
        remark.text,
        verdict,
        described,
        assumptions,
        conclusion,
        proof,
        supposes,
        name in found.almost_sure,
        fixed,
        random,
    )


def _note_needs(
    assumptions: Sequence[AssumptionRecord], remark: str | None, found: Findings
) -> None:
    """What is known of each assumption for which the refuter found no counterexample."""
    searches = {c.drops: c for c in found.checks if c.automatic and c.remark == remark}
    for assumption in assumptions:
        if (search := searches.get(assumption.name)) is None or search.outcome != "inconclusive":
            continue
        if assumption.name in found.unused.get(remark, ()):
            assumption.need = "It is not needed: the proof never uses it."
        elif search.undefined:
            assumption.need = "Without it, the conclusion can have no value."
        elif search.message == NOTHING_FOUND:
            assumption.need = f"It is perhaps not needed: the conclusion held in {search.scope}."
            assumption.need_is_guess = True
        else:
            assumption.need = f"The refuter could not tell whether it is needed. {search.message}"


def _assumptions(part: Part) -> list[AssumptionRecord]:
    return [
        AssumptionRecord(a.name, math_of(a.formula), a.text, dict(part.excuses).get(a.name))
        for a in part.statement.assumptions
    ]
