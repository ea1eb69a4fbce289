"""Lays out the map of results: each claim on its own row, indented under what it rests on."""

from __future__ import annotations

from dataclasses import dataclass, field

from theorems.records.run import ClaimResult

ROW, INDENT = 38, 26


@dataclass
class Cluster:
    """Claims that are connected, with their positions, and the paths between them."""

    nodes: dict[str, tuple[ClaimResult, int, int]] = field(default_factory=dict)
    #: Each path, and whether it leads to a fallacy that its start corrects.
    edges: list[tuple[str, bool]] = field(default_factory=list)


def clusters(claims: list[ClaimResult]) -> list[Cluster]:
    known = {claim.id: claim for claim in claims}
    parents = {
        claim.id: [
            id
            for id in (*(use.id for use in claim.lemmas), claim.truth)
            if id in known and id != claim.id
        ]
        for claim in claims
    }
    groups: list[set[str]] = []
    for id, used in parents.items():
        touched = [group for group in groups if not group.isdisjoint([id, *used])]
        groups = [group for group in groups if group not in touched] + [{id, *used}.union(*touched)]
    ordered = sorted(
        ([id for id in known if id in group] for group in groups if len(group) > 1),
        key=len,
        reverse=True,
    )
    return [_cluster(group, parents, known) for group in ordered]


def _cluster(
    group: list[str], parents: dict[str, list[str]], known: dict[str, ClaimResult]
) -> Cluster:
    cluster = Cluster()

    def place(id: str) -> None:
        if id in cluster.nodes or not all(parent in cluster.nodes for parent in parents[id]):
            return
        starts = [cluster.nodes[parent][1:] for parent in parents[id]]
        x, y = max((x + INDENT for x, _ in starts), default=0), ROW * len(cluster.nodes)
        cluster.nodes[id] = (known[id], x, y)
        cluster.edges += [
            (f"M{left + 10} {top + 30}V{y + 15}H{x}", known[id].fallacy) for left, top in starts
        ]
        for child in group:
            if id in parents[child]:
                place(child)

    for id in group:
        place(id)
    return cluster
