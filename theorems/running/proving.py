"""Runs the kernel on a proof, and tells it what each lemma states. A verdict rests on this module."""

from __future__ import annotations

import graphlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from theorems import catalogue
from theorems.claims.builder import Claim, Fallacy, Remark, frozen, owner_of
from theorems.claims.view import ClaimView, Part
from theorems.kernel.basis import Basis, Line, as_lemma, reached_without, with_moments
from theorems.kernel.checking import Kernel
from theorems.language.statements import Assumption, Statement, Step
from theorems.language.terms import Formula
from theorems.prover.tableau import PROPOSERS
from theorems.support import work
from theorems.support.errors import StatementError, UsageError


def lemma_name(step: Step) -> str | None:
    if isinstance(step.lemma, Remark):
        return f"{owner_of(step.lemma).id}/{step.lemma.name}"
    return getattr(step.lemma, "id", step.lemma)


def lemma_of(step: Step) -> tuple[ClaimView, Part]:
    claim, remark = step.lemma, ""
    try:
        if isinstance(claim, str):
            id, _, remark = claim.partition("/")
            claim = catalogue.get(id)
    except UsageError as error:
        raise StatementError(str(error)) from None
    if isinstance(claim, Remark):
        remark, claim = claim.name, owner_of(claim)
    if not isinstance(claim, Claim) or (isinstance(claim, Fallacy) and not remark):
        raise StatementError("A lemma is a claim, a remark, or the id of one, and no fallacy.")
    view = frozen(claim)
    for part in view.parts:
        if part.name == (remark or None):
            return view, part
    names = ", ".join(part.name or "" for part in view.remarks) or "none"
    raise StatementError(f"{view.id} has no remark {remark}. It has: {names}.")


def parts_used(*parts: Part) -> list[tuple[ClaimView, Part]]:
    found = []
    for step in (step for part in parts for step in part.steps if step.kind == "lemma"):
        with suppress(StatementError):  # The kernel rejects that step, with the reason.
            found.append(lemma_of(step))
    return list(dict.fromkeys(found))


def lemmas_of(*parts: Part) -> list[ClaimView]:
    return list(dict.fromkeys(claim for claim, _ in parts_used(*parts)))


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
    claim, lemma = lemma_of(step)
    name = "/".join(filter(None, [claim.id, lemma.name]))
    if computed := lemma.statement.computed:
        raise StatementError(
            f"{name} is about the computed {computed[0].name} alone, and is no lemma"
        )
    proof = checked_proof(lemma)
    used = (
        reached_without(lemma.statement, proof.lines, step.without)
        if step.without
        else proof.statement
    )
    return name, as_lemma(used, proof.lines)


class CheckedProof:
    def __init__(self, part: Part) -> None:
        self._stated = part.statement
        self._kernel = Kernel(part.statement, lookup, PROPOSERS)
        self.lines: list[Line] = self._kernel.check(part.steps)
        # A false goal can keep the kernel busy for far longer than the true one did.
        self._patience = 2 * self._kernel.last_work + 5000

    @property
    def rejection(self) -> str | None:
        problems = (
            f"Line {k}, '{line.step.reason if line.local is None else line.local}', is"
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
        unknown = Basis(almost_surely=any(line.basis.almost_surely for line in self.lines))
        return with_moments(self._stated, self.lines, self.basis or unknown)

    def also_proves(self, conclusion: Formula) -> bool:
        with work.limited(self._patience):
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


def known_in_proof(part: Part) -> Statement:
    """The statement, with what the proof defines and what it knows of the values that it obtains."""
    obtained = (
        Assumption(f"line {number}", line.formula, "")
        for number, line in enumerate(checked_proof(part).lines, 1)
        if line.step.obtains is not None and line.formula is not None and not line.problem
    )
    statement = part.statement
    return Statement(part.definitions, (*statement.assumptions, *obtained), statement.conclusion)
