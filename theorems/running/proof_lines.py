"""A checked proof, as the report reads it and as the numerical checks do."""

from __future__ import annotations

from itertools import takewhile

from theorems.claims.view import ClaimView, Part
from theorems.evidence.instances import Subject
from theorems.evidence.readings import math
from theorems.language.citations import roots
from theorems.language.statements import Assumption
from theorems.language.substitution import conjuncts
from theorems.records.run import ProofLine
from theorems.running.proving import checked_proof


def subject_of(claim: ClaimView, part: Part) -> Subject:
    lets = [step.definition for step in part.steps if step.definition]
    sound = takewhile(lambda line: not line.problem, checked_proof(part).lines)
    steps = {
        number: line.formula
        for number, line in enumerate(sound, 1)
        if line.formula is not None and line.step.kind not in ("let", "qed")
    }
    return Subject(part.statement, (*part.statement.definitions, *lets), steps, claim.names)


def proof_lines(part: Part) -> list[ProofLine]:
    numbers = {
        (step.definition.symbol if step.definition else step): k
        for k, step in enumerate(part.steps, 1)
    }
    return [
        ProofLine(
            number=number,
            kind=line.step.kind,  # type: ignore[arg-type]
            formulas=[] if line.formula is None else list(map(math, conjuncts(line.formula))),
            reason=line.step.reason,
            cites_lines=sorted({numbers[c] for c in roots(line.step.cites) if c in numbers}),
            cites_assumptions=sorted(
                {c.name for c in roots(line.step.cites) if isinstance(c, Assumption)}
            ),
            assumptions=sorted(line.basis.assumptions),
            lemma=getattr(line.step.lemma, "id", line.step.lemma),
            problem=line.problem,
        )
        for number, line in enumerate(checked_proof(part).lines, 1)
    ]
