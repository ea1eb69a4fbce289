"""Claims as pytest items."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache

from theorems.claims.builder import Claim
from theorems.claims.view import ClaimView
from theorems.records.run import CheckResult, ClaimResult, Effort
from theorems.report.plain import check_text, failure_text
from theorems.running.assemble import assemble, command, source_of
from theorems.running.checks import Task, run_task, tasks_of
from theorems.running.findings import findings_without_checks
from theorems.running.loading import is_loading, resolve
from theorems.running.proving import with_lemmas
from theorems.running.settings import Settings, checked_settings
from theorems.support.workers import pinned


def as_tests(
    *claims: Claim | str | os.PathLike[str], seed: int = 0, effort: Effort = "normal"
) -> Callable[..., None]:
    """A pytest test with one item for each check, and one for each claim's verdict.

    Assign it to a name that starts with `test_`. With no claims it covers the whole catalogue.
    """
    settings = checked_settings(seed, effort)
    if is_loading.get() and "pytest" not in sys.modules:
        return lambda: None  # The file is being read for its claims, and pytest is slow to import.

    import pytest

    items = [
        pytest.param(claim, task, id=f"{claim.id}:{task.name if task else 'verdict'}")
        for claim in resolve(claims)
        for task in [*tasks_of(claim), None]
    ]

    @pytest.mark.parametrize(("claim", "task"), items)
    def test(claim: ClaimView, task: Task | None) -> None:
        if task is None:
            if not (result := pinned(_verified, claim, settings)).ok:
                pytest.fail(f"{claim.id}: {result.verdict}\n{failure_text(result)}", pytrace=False)
        elif not (check := pinned(_checked, task, settings)).ok:
            reproduce = command("verify", [source_of(claim)], settings)
            pytest.fail(
                f"{claim.id}: {check_text(check)}\nReproduce with: {reproduce}", pytrace=False
            )

    return test


_results: dict[tuple[object, ...], CheckResult] = {}


def _checked(task: Task, settings: Settings) -> CheckResult:
    """A check runs once in a process, for its own item and for the verdicts that need it."""
    key = (*with_lemmas([task.claim]), task.name, settings)
    if key not in _results:
        _results[key] = run_task(task, settings)
    return _results[key]


def _verified(claim: ClaimView, settings: Settings) -> ClaimResult:
    return _result(tuple(with_lemmas([claim])), settings)


@cache
def _result(claims: tuple[ClaimView, ...], settings: Settings) -> ClaimResult:
    *used, claim = claims
    lemmas = {lemma: _verified(lemma, settings) for lemma in used}
    found = findings_without_checks(claim, settings)
    found.checks = [_checked(task, settings) for task in tasks_of(claim)]
    return assemble(claim, found, lemmas, settings)
