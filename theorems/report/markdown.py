"""verification.md: a run as one page for a git host. It holds no timings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from theorems.records.run import ClaimResult, Run
from theorems.report import wording
from theorems.report.plain import failure_text


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$#&~]", r"\\\g<0>", " ".join(text.split()))


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}\n"


def _row(claim: ClaimResult) -> str:
    verdict = wording.verdict_words(claim)
    cells = (
        f"[{escaped(claim.id)}](#{claim.id.lower()})",
        escaped(f"{claim.number or ''} {wording.title(claim)}"),
        verdict if claim.ok else f"**{verdict}**",
        wording.evidence(claim),
    )
    return f"| {' | '.join(cells)} |"


def _section(claim: ClaimResult) -> Iterator[str]:
    yield f"### {escaped(claim.id)}\n"
    lemmas = (
        f" Uses {', '.join(escaped(lemma.id) for lemma in claim.lemmas)}." if claim.lemmas else ""
    )
    why = f" {escaped(claim.message)}" if claim.ok and claim.message else ""
    yield f"{escaped(wording.title(claim))}: **{wording.verdict_words(claim)}**.{why}{lemmas}\n"
    lines = [f"let     {entry.definition.text}" for entry in claim.notation if entry.definition]
    lines += [
        f"assume  {assumption.formula.text}   [{assumption.name}]"
        for assumption in claim.assumptions
    ]
    yield fenced("\n".join(lines + [f"then    {part.text}" for part in claim.conclusion]))
    for remark in claim.remarks:
        yield f"Also, **{remark.verdict}**: {escaped(remark.text)}\n"
    if not claim.ok:
        yield fenced(failure_text(claim))
    yield f"<details><summary>{wording.counted(len(claim.checks), 'check')}</summary>\n"
    yield "| Check | What it is | Outcome |\n|---|---|---|"
    for check in claim.checks:
        outcome = check.outcome if check.ok else f"**{check.outcome}**, expected {check.expected}"
        yield f"| {escaped(check.name)} | {escaped(check.text)} | {outcome} ({wording.cases(check)}) |"
    yield "\n</details>\n"


def markdown(run: Run) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in run.environment.items())
    lines = [
        "# Verification report\n",
        f"{wording.summary(run)}\n",
        fenced(run.command, "sh"),
        f"Run with {escaped(versions)}.\n",
    ]
    for topic, claims in wording.by_topic(run.claims).items():
        lines += [
            f"## {escaped(topic)}\n",
            "| Claim | What it says | Verdict | Evidence |\n|---|---|---|---|",
        ]
        lines += [*map(_row, claims), ""]
    lines.append("## Statements and checks\n")
    lines += [line for claim in wording.failures_first(run.claims) for line in _section(claim)]
    return "\n".join(lines)
