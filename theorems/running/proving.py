"""Runs the kernel on a proof, and tells it what each lemma states. A verdict rests on this module."""

from __future__ import annotations

import graphlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from theorems import catalogue
from theorems.claims.builder import Claim, Fallacy, frozen
from theorems.claims.view import ClaimView, Part
from theorems.kernel.checking import Basis, Kernel, Line, reached_without, with_moments
from theorems.language.statements import Statement, Step
from theorems.language.terms import Formula
from theorems.prover.tableau import PROPOSERS
from theorems.support.errors import StatementError, UsageError


def lemma_of(step: Step) -> ClaimView:
    try:
        claim = catalogue.get(step.lemma) if isinstance(step.lemma, str) else step.lemma
    except UsageError as error:
        raise StatementError(str(error)) from None
    if not isinstance(claim, Claim) or isinstance(claim, Fallacy):
        raise StatementError(
            "A lemma is a claim or a claim's id, and neither a fallacy nor a remark."
        )
    return frozen(claim)


def lemmas_of(*parts: Part) -> list[ClaimView]:
    found = []
    for step in (step for part in parts for step in part.steps if step.kind == "lemma"):
        with suppress(StatementError):  # The kernel rejects that step, with the reason.
            found.append(lemma_of(step))
    return list(dict.fromkeys(found))


def with_lemmas(claims: Sequence[ClaimView]) -> list[ClaimView]:
    """The claims and all that they use, each after its lemmas."""
    uses: dict[ClaimView, list[ClaimView]] = {}
    pending = list(claims)
    for claim in pending:
        if claim not in uses:
            uses[claim] = lemmas_of(*claim.parts)
            pending += uses[claim]
    try:
        return list(graphlib.TopologicalSorter(uses).static_order())
    except graphlib.CycleError as error:
        circle = " → ".join(claim.id for claim in error.args[1])
        raise UsageError(f"These claims use each other as lemmas: {circle}.") from None


def lookup(step: Step) -> tuple[str, Statement]:
    lemma = lemma_of(step)
    if computed := lemma.main.statement.computed:
        raise StatementError(
            f"{lemma.id} is about the computed {computed[0].name} alone, and is no lemma"
        )
    proof = checked_proof(lemma.main)
    if step.without:
        return lemma.id, reached_without(lemma.main.statement, proof.lines, step.without)
    return lemma.id, proof.statement


class CheckedProof:
    def __init__(self, part: Part) -> None:
        self._stated = part.statement
        self._kernel = Kernel(part.statement, lookup, PROPOSERS)
        self.lines: list[Line] = self._kernel.check(part.steps)

    @property
    def rejection(self) -> str | None:
        problems = (
            f"Line {k}, '{line.step.reason if line.formula is None else line.formula}', is"
            f" rejected: {line.problem}."
            for k, line in enumerate(self.lines, 1)
            if line.problem
        )
        return next(problems, None)

    @property
    def basis(self) -> Basis | None:
        """What the conclusion rests on, if the proof is closed and accepted."""
        is_closed = bool(self.lines) and self.lines[-1].step.kind == "qed"
        return self.lines[-1].basis if is_closed and not self.rejection else None

    @cached_property
    def statement(self) -> Statement:
        """With the expectations that the proof supposes to exist."""
        return (
            self._stated
            if self.basis is None
            else with_moments(self._stated, self.lines, self.basis)
        )

    def also_proves(self, conclusion: Formula) -> bool:
        return (
            self.basis is not None
            and not self._kernel.close(self.lines[-1].step, conclusion).problem
        )


def checked_proof(part: Part) -> CheckedProof:
    # A lemma can still be added to, as in a notebook, so the key holds all that the lemmas now say.
    return _checked_proof(part, tuple(with_lemmas(lemmas_of(part))))


@lru_cache(maxsize=512)
def _checked_proof(part: Part, lemmas: tuple[ClaimView, ...]) -> CheckedProof:
    return CheckedProof(part)
