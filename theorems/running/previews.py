"""A claim or a proof that has not been verified, as a notebook shows it."""

from __future__ import annotations

from theorems.claims.view import ClaimView, Part
from theorems.report.notebook import claim_markdown, proof_markdown
from theorems.running.assemble import stated
from theorems.running.proof_lines import proof_lines


def claim_preview(claim: ClaimView) -> str:
    record = stated(claim)
    record.proof = proof_lines(claim.main)
    return claim_markdown(record)


def proof_preview(part: Part) -> str:
    return proof_markdown(proof_lines(part))
