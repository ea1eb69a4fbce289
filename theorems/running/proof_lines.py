"""A checked proof, as the report reads it and as the numerical checks do."""

from __future__ import annotations

from itertools import takewhile

from theorems.claims.view import ClaimView, Part
from theorems.evidence.recording import math_of
from theorems.evidence.subject import Subject
from theorems.kernel.basis import with_moments
from theorems.kernel.extrema import parts_of
from theorems.language.citations import NamedLaw, roots
from theorems.language.statements import Assumption
from theorems.language.substitution import comparisons_in, conjuncts
from theorems.language.words import In
from theorems.records.run import Math, ProofLine
from theorems.running.advice import advice
from theorems.running.proving import checked_proof, lemma_name
from theorems.running.refuting import without


def subject_of(claim: ClaimView, part: Part) -> Subject:
    sound = takewhile(lambda line: not line.problem, checked_proof(part).lines)
    steps = {
        number: line.formula
        for number, line in enumerate(sound, 1)
        if line.formula is not None and line.step.kind not in ("let", "suppose", "qed")
    }
    return Subject(part.statement, part.definitions, steps, claim.names)


def supposed(part: Part) -> list[Math]:
    """The expectations that the proof supposes to exist, beyond those in the statement."""
    return [math_of(parts_of(moment)[0]) for moment in checked_proof(part).statement.moments]


def unproved(part: Part) -> list[int]:
    """The places of the conclusion's comparisons that no accepted step reaches without trust."""
    proof = checked_proof(part)
    lines = [] if proof.rejection else [line for line in proof.lines if not line.basis.trusted]
    reached = {
        c for line in lines if line.formula is not None for c in comparisons_in(line.formula)
    }
    return [k for k, c in enumerate(comparisons_in(part.statement.conclusion)) if c not in reached]


def unused(part: Part) -> set[str]:
    """The assumptions that a whole proof neither cites nor needs for an expectation to exist."""
    proof, statement = checked_proof(part), part.statement
    if proof.basis is None or proof.basis.trusted:
        return set()
    uncited = (a for a in statement.assumptions if a.name not in proof.basis.assumptions)
    weaker = {a.name: without(statement, a.name) for a in uncited}
    return {
        name
        for name, rest in weaker.items()
        if set(with_moments(rest, proof.lines, proof.basis).moments) <= set(proof.statement.moments)
    }


def proof_lines(part: Part) -> list[ProofLine]:
    numbers: dict[object, int] = {
        (step.definition.symbol if step.definition else step): k
        for k, step in enumerate(part.steps, 1)
    }
    advised = advice(part)
    return [
        ProofLine(
            number=number,
            kind=line.step.kind,  # type: ignore[arg-type]
            formulas=[] if line.local is None else list(map(math_of, conjuncts(line.local))),
            reason=line.step.reason,
            cites_lines=sorted({numbers[c] for c in roots(line.step.cited) if c in numbers}),
            cites_assumptions=sorted(
                {c.name for c in roots(line.step.cited) if isinstance(c, Assumption)}
            ),
            assumptions=sorted(line.basis.assumptions),
            lemma=lemma_name(line.step),
            laws=sorted({c.name for c in roots(line.step.cited) if isinstance(c, NamedLaw)}),
            depth=len(line.step.within),
            variables=[
                math_of(v if v.over is None else In(v, v.over)) for v in line.step.variables
            ],
            problem=line.problem,
            advice=advised.get(number, ""),
        )
        for number, line in enumerate(checked_proof(part).lines, 1)
    ]
