"""Verifies claims: runs their checks and those of their lemmas, and collects the results."""

from __future__ import annotations

import os
import platform
import time
from collections.abc import Callable, Sequence
from importlib import metadata

from theorems.claims.builder import Claim
from theorems.claims.view import ClaimView
from theorems.records.run import ClaimResult, Effort, Run
from theorems.running.assemble import assemble, command, source_of
from theorems.running.findings import Findings
from theorems.running.loading import resolve
from theorems.running.proving import lemmas_of, with_lemmas
from theorems.running.settings import Settings, checked_settings
from theorems.running.sharing import shared_findings
from theorems.support.workers import hired

_NAMESAKE = " (another claim of this id)"
#: Told how many claims are done, how many there are, and which one was last.
Progress = Callable[[int, int, str], None]


def verify(
    *claims: Claim | str | os.PathLike[str],
    seed: int = 0,
    effort: Effort = "normal",
    jobs: int = 1,
    cluster: str | None = None,
) -> Run:
    """Verify claims, given as ids, numbers, files or objects; with none, the whole catalogue.

    >>> verify("selection-bias", effort="quick")["selection-bias"].verdict
    'proved'
    """
    return run(claims, checked_settings(seed, effort), jobs=jobs, cluster=cluster)


def run(
    requested: Sequence[Claim | str | os.PathLike[str]],
    settings: Settings,
    *,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Run:
    started, claims = time.perf_counter(), resolve(requested)
    ordered = with_lemmas(claims)
    results: dict[ClaimView, ClaimResult] = {}
    found: dict[ClaimView, Findings] = {}
    with hired(jobs, cluster) as workers:
        for claim, findings in shared_findings(ordered, settings, workers):
            found[claim] = findings
            if progress:
                progress(len(found), len(ordered), claim.id)
    for claim in ordered:
        results[claim] = assemble(claim, found[claim], results, settings)
    _unlink_namesakes(claims, results)
    return Run(
        seed=settings.seed,
        effort=settings.effort,
        ok=all(results[claim].ok for claim in claims),
        command=command(
            "report", [source_of(claim) for claim in claims] if requested else [], settings
        ),
        seconds=round(time.perf_counter() - started, 3),
        environment=_environment(),
        claims=[results[claim] for claim in claims],
    )


def _unlink_namesakes(claims: Sequence[ClaimView], results: dict[ClaimView, ClaimResult]) -> None:
    """A lemma that only shares its id with a claim of the run must not be shown as that claim."""
    named = {claim.id: claim for claim in claims}
    for claim in claims:
        result, lemmas = results[claim], lemmas_of(*claim.parts)
        others = {lemma.id for lemma in lemmas if named.get(lemma.id, lemma) != lemma}
        for use in result.lemmas:
            use.id += _NAMESAKE * (use.id.partition("/")[0] in others)
        for line in (*result.proof, *(line for remark in result.remarks for line in remark.proof)):
            line.lemma = line.lemma and line.lemma + _NAMESAKE * (
                line.lemma.partition("/")[0] in others
            )


def _environment() -> dict[str, str]:
    packages = ("learning-theorems", "numpy", "scipy", "sympy", "hypothesis")
    versions = {name: metadata.version(name) for name in packages}
    return {
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
    } | versions
