"""From the results of the checks to a claim's verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from theorems.records.run import CheckResult, ProofLine, Verdict

_PRECEDENCE: tuple[Verdict, ...] = ("error", "refuted", "inconclusive", "supported", "proved")


def weakest(*verdicts: Verdict) -> Verdict:
    return min(verdicts, key=_PRECEDENCE.index)


def _unexpected(check: CheckResult) -> Verdict:
    # A near miss or counterexample that fails to refute says nothing against the claim itself.
    return "inconclusive" if check.outcome == "holds" else check.outcome  # type: ignore[return-value]


def verdict_of(
    checks: Sequence[CheckResult], proof: Sequence[ProofLine], lemmas: Mapping[str, Verdict]
) -> tuple[Verdict, str]:
    """The verdict on a claim or remark that is meant to be true, and why it is not `proved`."""
    if failures := [check for check in checks if not check.ok]:
        return weakest(*map(_unexpected, failures)), ""
    if doubtful := [id for id, verdict in lemmas.items() if verdict not in ("proved", "supported")]:
        return "inconclusive", f"Its lemma {doubtful[0]} came out {lemmas[doubtful[0]]}."
    instances = [check for check in checks if check.kind != "proof" and check.expected == "holds"]
    if not instances:
        return (
            "inconclusive",
            "No instance shows that the assumptions can all be met. Add an example.",
        )
    if not proof or proof[-1].kind != "qed":
        return "supported", "No proof of the whole conclusion is offered."
    if any(line.kind == "trusted" for line in proof):
        return "supported", "The proof takes a fact on trust."
    if unproved := [id for id, verdict in lemmas.items() if verdict != "proved"]:
        return "supported", f"Its lemma {unproved[0]} is supported, not proved."
    if all(
        any(label.startswith("the assumption") for label in check.unchecked) for check in instances
    ):
        return (
            "inconclusive",
            "Draws cannot confirm every assumption. Add an example that meets them all.",
        )
    return "proved", ""


def verdict_of_fallacy(checks: Sequence[CheckResult]) -> tuple[Verdict, str]:
    if failures := [check for check in checks if not check.ok]:
        return "error" if any(
            check.outcome == "error" for check in failures
        ) else "inconclusive", ""
    if not any(check.name.startswith("refutation") for check in checks):
        return "inconclusive", "Nothing refutes it. Add a witness with refute(...)."
    return "refuted", ""
