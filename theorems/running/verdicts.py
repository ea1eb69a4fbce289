"""From the results of the checks to a claim's verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from theorems.records.run import CheckResult, ProofLine, Verdict

_PRECEDENCE: tuple[Verdict, ...] = ("error", "refuted", "inconclusive", "supported", "proved")
_NOT_GENUINE = (
    "It fails only at a variable's listed values, or within rounding, which does not refute it."
)


def weakest(*verdicts: Verdict) -> Verdict:
    return min(verdicts, key=_PRECEDENCE.index)


def _unexpected(check: CheckResult) -> Verdict:
    # A near miss or counterexample that fails to refute says nothing against the claim itself.
    if check.outcome == "holds" or (check.outcome == "refuted" and not check.genuine):
        return "inconclusive"
    return check.outcome


def verdict_of(
    checks: Sequence[CheckResult],
    proof: Sequence[ProofLine],
    lemmas: Sequence[tuple[str, Verdict]],
    unproved: Mapping[int, str],
) -> tuple[Verdict, str]:
    """The verdict on a claim or remark that is meant to be true, and why it is not `proved`.

    `unproved` are the comparisons of the conclusion that the proof does not reach, by place.
    """
    gap = _gap_in(proof, lemmas)
    if failures := [check for check in checks if not check.ok]:
        verdict = weakest(*map(_unexpected, failures))
        if verdict == "refuted" and not gap:
            return "error", (
                "The kernel accepted the proof, and yet an instance breaks the conclusion. One of"
                " the two is wrong, or the instance lacks an expectation that is supposed to exist."
            )
        is_doubted = verdict == "inconclusive" and not all(check.genuine for check in failures)
        return verdict, _NOT_GENUINE * is_doubted
    for id, verdict in lemmas:
        if verdict not in ("proved", "supported"):
            return "inconclusive", f"Its lemma {id} came out {verdict}."
    instances = [c for c in checks if c.kind != "proof" and c.expected == c.outcome == "holds"]
    if not instances:
        why = next((c.message for c in checks if c.automatic and c.drops is None), "")
        if any(check.undefined and check.drops is None for check in checks):
            return "inconclusive", why
        return (
            "inconclusive",
            f"No instance shows that the assumptions can all be met. {why} Add an example.",
        )
    tested = {place for check in instances for place in check.exercised}
    for place in sorted(unproved.keys() - tested):
        return (
            "inconclusive",
            f"No proof reaches '{unproved[place]}', and no check put it to the test.",
        )
    if gap:
        return "supported", gap
    if all(any(label.startswith("the assumption") for label in c.unchecked) for c in instances):
        return (
            "inconclusive",
            "No check confirms every assumption. Add an example, or a derivation with named laws.",
        )
    return "proved", ""


def _gap_in(proof: Sequence[ProofLine], lemmas: Sequence[tuple[str, Verdict]]) -> str:
    """Why these lines are no complete proof."""
    if not proof or proof[-1].kind != "qed" or any(line.problem for line in proof):
        return "No proof of the whole conclusion is offered."
    if any(line.kind == "trusted" for line in proof):
        return "The proof takes a fact on trust."
    return next(
        (f"Its lemma {id} is supported, not proved." for id, v in lemmas if v != "proved"), ""
    )


def verdict_of_fallacy(checks: Sequence[CheckResult]) -> tuple[Verdict, str]:
    if failures := [check for check in checks if not check.ok]:
        return "error" if any(c.outcome == "error" for c in failures) else "inconclusive", ""
    refutations = [
        c for c in checks if c.kind != "near-miss" and not c.drops and c.outcome == "refuted"
    ]
    if not refutations:
        return "inconclusive", "Nothing refutes it. Add a witness with refute(...)."
    return (
        ("refuted", "") if any(c.genuine for c in refutations) else ("inconclusive", _NOT_GENUINE)
    )
