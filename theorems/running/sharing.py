"""Cuts a run into pieces for the workers: claims, their checks, and a slow simulation's chunks.

Each random stream is named by its check and chunk, and chunks are added up in order, so the
cutting changes no result.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.claims.view import ClaimView
from theorems.records.run import CheckResult
from theorems.running.checks import run_task, tasks_of
from theorems.running.findings import Findings, findings_without_checks
from theorems.running.settings import Settings
from theorems.support.workers import Workers, one_thread

#: A simulation that has taken this many seconds, and is at most half done, gets all the workers.
PATIENCE = 2.0
_PIECES_PER_WORKER = 3
_CHUNKS_PER_WORKER = 16


def shared_findings(
    claims: Sequence[ClaimView], settings: Settings, workers: Workers
) -> Iterator[tuple[ClaimView, Findings]]:
    """Each claim with its findings, as they become complete."""
    # Whole claims are cheapest, since each worker that gets a share checks the proof again.
    shares = math.ceil(_PIECES_PER_WORKER * workers.count / len(claims)) if workers.count else 1
    patience = PATIENCE if workers.count else math.inf
    work = [
        (claim.id if catalogue.owns(claim) else claim, settings, share, shares, patience)
        for claim in claims
        for share in range(shares)
    ]
    results, unfinished = workers.map(_share_of, work), []
    for claim in claims:
        pieces = list(islice(results, shares))
        found, tasks = pieces[0][1], tasks_of(claim)
        checks = {k: check for done, _ in pieces for k, check in done.items()}
        if len(checks) < len(tasks):
            unfinished.append((claim, found, checks))
        else:
            found.checks = [checks[k] for k in range(len(tasks))]
            yield claim, found
    next(results, None)
    for claim, found, checks in unfinished:
        with one_thread():
            found.checks = [
                checks[k] if k in checks else run_task(task, settings, partial(_on_all, workers))
                for k, task in enumerate(tasks_of(claim))
            ]
        yield claim, found


def _share_of(
    source: ClaimView | str, settings: Settings, share: int, shares: int, patience: float
) -> tuple[dict[int, CheckResult], Findings]:
    """The checks that were finished, by position, and with the first share all else."""
    claim, done = frozen(catalogue.get(source)) if isinstance(source, str) else source, {}
    for k, task in islice(enumerate(tasks_of(claim)), share, None, shares):
        with suppress(_TooSlow):
            done[k] = run_task(task, settings, _Impatient(patience))
    return done, Findings() if share else findings_without_checks(claim, settings)


class _TooSlow(BaseException):
    """Not an Exception, which would be recorded as the check's crash."""


class _Impatient:
    def __init__(self, patience: float) -> None:
        self._patience, self._seconds, self._done = patience, 0.0, 0

    def __call__(
        self, function: Callable[..., Any], chunks: Sequence[tuple[Any, ...]]
    ) -> Iterator[Any]:
        for k, chunk in enumerate(chunks):
            if self._seconds >= self._patience and len(chunks) - k >= max(4, self._done):
                raise _TooSlow
            started = time.perf_counter()
            result = function(*chunk)
            self._seconds, self._done = (
                self._seconds + time.perf_counter() - started,
                self._done + 1,
            )
            yield result


def _on_all(
    workers: Workers, function: Callable[..., Any], chunks: Sequence[tuple[Any, ...]]
) -> Iterator[Any]:
    # In batches, so that memory stays bounded and a refutation ends the work soon.
    size = _CHUNKS_PER_WORKER * (workers.count or 1)
    for batch in (chunks[start : start + size] for start in range(0, len(chunks), size)):
        results = list(workers.map(partial(_unless_it_fails, function), batch))
        # A chunk that failed is run again here, to fail in its turn and with the same message.
        yield from (r or function(*chunk) for r, chunk in zip(results, batch, strict=True))


def _unless_it_fails(function: Callable[..., Any], *chunk: Any) -> Any:
    with suppress(Exception, SystemExit):
        return function(*chunk)
