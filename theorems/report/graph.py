"""The map of results: each claim under the last of those that it rests on."""

from __future__ import annotations

from dataclasses import dataclass, field

from theorems.records.run import ClaimResult


@dataclass
class Node:
    claim: ClaimResult
    #: What it rests on, beside the claim under which it stands.
    others: list[ClaimResult] = field(default_factory=list)
    children: list[Node] = field(default_factory=list)


def trees(claims: list[ClaimResult]) -> list[Node]:
    """Every claim is in one of them. A fallacy rests on the result that corrects it."""
    known, nodes, roots = {claim.id: claim for claim in claims}, dict[str, Node](), list[Node]()

    def place(claim: ClaimResult, above: frozenset[str]) -> Node:
        if claim.id not in nodes:
            used = dict.fromkeys([*(use.id.partition("/")[0] for use in claim.lemmas), claim.truth])
            ids = [id for id in used if id in known and id not in above | {claim.id}]
            parents = [place(known[id], above | {claim.id}) for id in ids if id]
            nodes[claim.id] = Node(claim, [parent.claim for parent in parents[:-1]])
            (parents[-1].children if parents else roots).append(nodes[claim.id])
        return nodes[claim.id]

    for claim in claims:
        place(claim, frozenset())
    return roots
