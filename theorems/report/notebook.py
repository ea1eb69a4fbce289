"""Claims, proofs and results as Markdown with LaTeX, which Jupyter typesets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorems.records.run import CheckResult, ClaimResult, Math, ProofLine, Run
from theorems.report import wording
from theorems.report.markdown import escaped, fenced
from theorems.report.plain import check_text, failure_text


def _math(formula: Math) -> str:
    """An author's LaTeX can neither end the formula nor make a tag or a link."""
    source = formula.latex.replace("$", "").replace("<", r"\lt ").replace(">", r"\gt ")
    latex = " ".join(source.replace("](", "] (").split())
    return rf"$\displaystyle {latex}$"


def proof_markdown(lines: Sequence[ProofLine]) -> str:
    def item(line: ProofLine) -> str:
        grounds = wording.grounds(line)
        notes = [
            f"*({escaped(grounds)})*" if grounds else "",
            f"**Rejected:** {escaped(line.problem)}" if line.problem else "",
        ]
        return "\n\n    ".join(
            [f"{line.number}. {escaped(line.reason)} {' '.join(notes)}", *map(_math, line.formulas)]
        )

    return "\n\n".join(map(item, lines))


def _statement(claim: ClaimResult) -> Iterator[str]:
    yield f"### {escaped(wording.title(claim))}"
    yield escaped(claim.idea)
    yield "\n".join(
        f"- {_math(e.definition or e.symbol)} : {escaped(wording.meaning(e))}"
        for e in claim.notation
    )
    if claim.assumptions:
        yield "**Assume**"
        yield "\n".join(
            f"- {_math(a.formula)} ({escaped(a.name)}) {escaped(a.text)}" for a in claim.assumptions
        )
    if claim.supposes:
        yield f"**Suppose** that these exist: {', '.join(map(_math, claim.supposes))}"
    yield "**Then**"
    yield from map(_math, claim.conclusion)
    if claim.proof:
        yield f"**{wording.proof_words(claim.proof).capitalize()}**"
        yield proof_markdown(claim.proof)


def claim_markdown(claim: ClaimResult) -> str:
    return "\n\n".join(_statement(claim))


def result_markdown(claim: ClaimResult) -> str:
    verdict = f"**Verdict: {wording.verdict_words(claim)}** ({wording.evidence(claim)})"
    return "\n\n".join(
        [
            claim_markdown(claim),
            verdict,
            escaped(claim.message) if claim.ok else fenced(failure_text(claim)),
        ]
    )


def check_markdown(check: CheckResult) -> str:
    found = [*check.instance.broken, *check.instance.conclusion] if check.instance else []
    items = [
        f"- {_math(c.formula)} {'holds' if c.holds else '**fails**'}: {escaped(wording.values(c))}"
        for c in found
    ]
    items += [
        f"- {_math(e.formula)} {e.outcome}: {escaped(wording.interval(e))}" for e in check.estimates
    ]
    heading = f"**{escaped(check.name)}: {wording.outcome_words(check)}.** {escaped(check.text)}"
    return "\n\n".join([heading, "\n".join(items), "" if check.ok else fenced(check_text(check))])


def run_markdown(run: Run) -> str:
    def item(claim: ClaimResult) -> str:
        formulas = r", $\quad$ ".join(map(_math, claim.conclusion))
        line = f"**{escaped(claim.id)}: {wording.verdict_words(claim)}.** {formulas}"
        return line if claim.ok else f"{line}\n\n{fenced(failure_text(claim))}"

    return "\n\n".join([*map(item, wording.failures_first(run.claims)), wording.summary(run)])
