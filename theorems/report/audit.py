"""An audit in plain words, for the terminal and as one page."""

from __future__ import annotations

import base64
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorems.records.audit import Audit
from theorems.records.run import ClaimResult
from theorems.report.wording import counted


class Answer(NamedTuple):
    key: str
    question: str
    lines: list[str]
    caveat: str
    claims: list[str]


def overview(audit: Audit) -> str:
    loss = "mean squared errors" if audit.task == "regression" else "Brier scores"
    units = f" in {audit.units:,} independent groups" if audit.units < audit.rows else ""
    return (
        f"{audit.task.title()} on {counted(audit.rows, 'row')}{units}, with"
        f" {counted(audit.columns, 'feature')}. Errors are {loss}; ignoring the features gives"
        f" {audit.baseline_error:.4g}."
    )


def answers(audit: Audit) -> Iterator[Answer]:
    first = audit.models[0]
    leaks = [f"{finding.kind}: {finding.message}" for finding in audit.findings]
    yield Answer(
        "leaks",
        "Is something leaking?",
        leaks
        or [
            "No sign of copied rows, of groups split across folds, or of a column that gives the"
            " target away."
        ],
        "Selection that was done before this table was saved cannot be seen in it; check_procedure"
        " looks for that.",
        list(dict.fromkeys(finding.claim for finding in audit.findings))
        or ["leakage-duplicates", "leakage-screening"],
    )
    yield Answer(
        "optimism",
        "How optimistic is the training error?",
        [
            f"{m.name}: training error {m.train_error:.4g}, cross-validated {m.cv_error:.4g} "
            f"({m.cv_interval[0]:.4g} to {m.cv_interval[1]:.4g}), a gap of {m.optimism:.3g}."
            + (
                ""
                if m.cv_error_rate is None
                else f" It misclassifies {m.cv_error_rate:.1%} of held-out rows."
            )
            for m in audit.models
        ],
        "The cross-validated error estimates each algorithm's average error after training on"
        f" {first.cv_train_size:,} such rows, not the error of the one model fitted to all of them."
        " The 95% intervals cover only the luck of which rows were scored. They leave out the luck"
        " of the training rows, so they can be too narrow for that average.",
        ["optimism", "cv-unbiasedness", "cv-fold-error-bars"],
    )
    yield Answer(
        "variance",
        "How much is variance, and how much is bias² plus noise?",
        [
            f"{m.name}: variance {m.variance:.4g}, bias² plus noise {m.bias2_plus_noise:.4g}."
            for m in audit.models
        ],
        f"This is for training on {first.variance_train_size:,} rows: models are trained on"
        " disjoint thirds, and scored on rows that neither saw. With more rows the variance is"
        " usually lower. One table cannot separate noise from bias.",
        ["bias-variance"],
    )
    if chosen := audit.selection:
        yield Answer(
            "selection",
            "How optimistic is the winner's score?",
            [
                f"{chosen.winner} wins with {chosen.cv_error:.4g}. Being picked as the best of"
                f" {len(audit.models)} flatters it by about {chosen.optimism:.2g}, so expect about"
                f" {chosen.cv_error + chosen.optimism:.4g}."
            ],
            "That is a bootstrap estimate from the held-out losses. It tends to be low when models"
            " are nearly tied, and counts only the models in this audit.",
            ["selection-bias"],
        )


def audit_text(audit: Audit) -> str:
    def wrapped(text: str, first: str = "  ") -> str:
        printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
        return textwrap.fill(
            printable,
            100,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_on_hyphens=False,
        )

    blocks = [wrapped(overview(audit), "")]
    for answer in answers(audit):
        lines = [*(wrapped(line, "  - ") for line in answer.lines), wrapped(answer.caveat)]
        blocks.append(
            "\n".join([answer.question, *lines, wrapped(f"Why: {', '.join(answer.claims)}.")])
        )
    if audit.notes:
        blocks.append(
            "\n".join(
                ["What was done to the data", *(wrapped(note, "  - ") for note in audit.notes)]
            )
        )
    return "\n\n".join([*blocks, "'theorems show ID' prints the theorem behind an answer."])


def audit_page(audit: Audit, title: str, claims: Sequence[ClaimResult]) -> bytes:
    """One file that needs no other. `claims` are the theorems that its answers link to."""
    from theorems.report.site import asset, templates

    font = f"data:font/woff2;base64,{base64.b64encode(asset('STIXTwoMath.woff2')).decode()}"
    page = (
        templates()
        .get_template("audit.html")
        .render(
            audit=audit,
            title=title,
            overview=overview(audit),
            answers=list(answers(audit)),
            claims={claim.id: claim for claim in claims},
            style=asset("site.css").decode().replace("STIXTwoMath.woff2", font),
        )
    )
    return page.encode()
