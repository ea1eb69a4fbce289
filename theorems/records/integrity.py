"""What a run must satisfy beyond its types. A saved one may have been edited."""

from __future__ import annotations

import re
from collections.abc import Iterator

from theorems.records.run import (
    ID_PATTERN,
    ClaimResult,
    FigureRecord,
    Instance,
    ProofLine,
    Run,
    Series,
)
from theorems.support.errors import UsageError


def check(run: Run) -> None:
    if problem := next(_problems(run), None):
        raise UsageError(f"The run is damaged: {problem}.")
    if any(claim.id.lower() == "index" for claim in run.claims):
        raise UsageError("A claim with the id 'index' would replace the report's first page.")


def _problems(run: Run) -> Iterator[str]:
    seen = set()
    for claim in run.claims:
        if not re.fullmatch(ID_PATTERN, claim.id) or claim.id.lower() in seen:
            yield f"{claim.id!r} is not a valid id, or is used twice"
        seen.add(claim.id.lower())
        if not _agrees(claim):
            yield f"the verdict of {claim.id} does not agree with its proof and checks"
        if not all(map(_is_whole_figure, claim.figures)):
            yield f"a figure of {claim.id} is incomplete"
        instances = [c.instance for c in claim.checks] + [e.instance for e in claim.exercises]
        if not all(map(_is_whole_instance, filter(None, instances))):
            yield f"an instance of {claim.id} is incomplete"
    if run.ok != all(claim.ok for claim in run.claims):
        yield "its overall result does not agree with its claims"


def _agrees(claim: ClaimResult) -> bool:
    expected = ("refuted",) if claim.fallacy else ("proved", "supported")
    if claim.ok != (claim.verdict in expected):
        return False
    if not claim.ok:
        return True
    remarks = (_is_backed(claim, r.name, r.verdict, r.proof) for r in claim.remarks)
    is_backed = _is_backed(claim, None, claim.verdict, claim.proof) and all(remarks)
    return is_backed and all(check.ok for check in claim.checks)


def _is_backed(
    claim: ClaimResult, remark: str | None, verdict: str, proof: list[ProofLine]
) -> bool:
    checks = [check for check in claim.checks if check.remark == remark]
    numerical = [check.outcome for check in checks if check.kind != "proof"]
    if verdict == "refuted":
        return remark is None and "refuted" in numerical
    if verdict != "proved":
        return verdict == "supported" and "holds" in numerical
    proved = {use.id for use in claim.lemmas if use.verdict == "proved"}
    # A line may name its lemma by number, while the list of lemmas has ids.
    lemmas = [
        line.lemma for line in proof if line.lemma and not re.fullmatch(r"[\d.]+", line.lemma)
    ]
    return (
        "holds" in numerical
        and any(check.kind == "proof" for check in checks)
        and [line.number for line in proof] == list(range(1, len(proof) + 1))
        and [line.kind for line in proof[-1:]] == ["qed"]
        and not any(line.problem or line.kind == "trusted" for line in proof)
        and proved.issuperset(lemmas)
    )


def _is_whole_figure(figure: FigureRecord) -> bool:
    return 0 <= figure.start < len(figure.frames) and all(
        frame.series and all(map(_is_whole_series, frame.series)) for frame in figure.frames
    )


def _is_whole_series(series: Series) -> bool:
    points = len(series.x)
    return len(series.y) == points and len(series.low) == len(series.high) in (0, points)


def _is_whole_instance(instance: Instance) -> bool:
    rows = len(instance.weights)
    return len(instance.probabilities) == rows <= instance.outcomes and all(
        value.shown and len(value.shown) == len(value.quantities) in (1, rows)
        for value in instance.values
    )
