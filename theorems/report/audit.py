"""An audit in plain words, for the terminal and as one page."""

from __future__ import annotations

import base64
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorems.records.audit import Audit, ModelAudit
from theorems.records.run import ClaimResult
from theorems.report.languages import counted
from theorems.report.numerals import plain


class Answer(NamedTuple):
    key: str
    question: str
    lines: list[str]
    caveat: str
    claims: list[str]


def verdict(audit: Audit) -> str:
    """Which model to pick and what error to expect, or why there is no saying."""
    if unhandled := sum(not finding.handled for finding in audit.findings):
        return (
            f"Pick no model yet: {counted(unhandled, 'possible leak')} may have bent these scores."
        )
    if audit.baseline_cv_error is None:
        return ""
    if audit.best is None:
        return (
            f"No model clearly beats ignoring the features, which would {_expected(audit, None)}."
        )
    tie = f" It ties with {', '.join(audit.ties)}: the difference is within the noise." * bool(
        audit.ties
    )
    rows = (
        "later rows"
        if audit.forward
        else "new groups"
        if audit.options.get("group")
        else "new rows"
    )
    return (
        f"Pick {audit.best}.{tie} On {rows}, expect it to {_expected(audit, audit[audit.best])}. Ignoring"
        f" the features would {_expected(audit, None, briefly=True)}."
    )


def _expected(audit: Audit, model: ModelAudit | None, *, briefly: bool = False) -> str:
    if (rate := model.cv_error_rate if model else audit.baseline_error_rate) is not None:
        return f"misclassify about {plain(100 * rate, 2)}%"
    luck = audit.selection.optimism if audit.selection else 0
    error = model.cv_error + luck if model else audit.baseline_cv_error or 0
    size = plain(max(error, 0) ** 0.5, 3)
    target = f"'{audit.target}'" if audit.target else "the target"
    return (
        f"miss by about {size}"
        if briefly
        else f"miss {target} by about {size} (the root of the mean squared error)"
    )


def asked(audit: Audit) -> str:
    """The table, the target and the options."""
    parts = {"table": audit.table, "target": audit.target, **audit.options}
    shown = (
        (name, ", ".join(value) if isinstance(value, list) else value)
        for name, value in parts.items()
    )
    return "; ".join(f"{name}: {value}" for name, value in shown if value not in (None, ""))


def overview(audit: Audit) -> str:
    loss = "mean squared errors" if audit.task == "regression" else "Brier scores"
    units = f" in {audit.units:,} independent groups" if audit.units < audit.rows else ""
    return (
        f"{audit.task.title()} on {counted(audit.rows, 'row')}{units}, with"
        f" {counted(audit.columns, 'feature')}. Errors are {loss}; ignoring the features gives"
        f" {plain(audit.baseline_cv_error or 0 if audit.forward else audit.baseline_error)}."
    )


def answers(audit: Audit) -> Iterator[Answer]:
    first = audit.models[0]
    leaks = [
        f"{finding.kind}: {finding.message}" + " The figures here allow for it." * finding.handled
        for finding in audit.findings
    ]
    leaks += [f"Looked for, and not found: {'; '.join(audit.clear)}."] * bool(audit.clear)
    leaks += [f"Not checked: {what}." for what in audit.unchecked]
    yield Answer(
        "leaks",
        "Is something leaking?",
        leaks or ["Nothing was found."],
        "Selection that was done before this table was saved cannot be seen in it; check_procedure"
        " looks for that.",
        list(dict.fromkeys(finding.claim for finding in audit.findings))
        or ["leakage-duplicates", "leakage-screening"],
    )
    yield Answer(
        "optimism",
        "How optimistic is the training error?",
        [
            f"{m.name}: training error {plain(m.train_error)}, cross-validated {plain(m.cv_error)} "
            f"({plain(m.cv_interval[0])} to {plain(m.cv_interval[1])}), a gap of {plain(m.optimism, 3)}."
            + (
                ""
                if m.cv_error_rate is None
                else f" It misclassifies {m.cv_error_rate:.1%} of held-out rows."
            )
            for m in audit.models
        ],
        "Each fold was trained on earlier rows and scored on later ones. "
        * audit.forward
        + "The cross-validated error estimates each algorithm's average error after training on"
        f" {first.cv_train_size:,} such rows, not the error of the one model fitted to all of them."
        " The 95% intervals cover only the luck of which rows were scored. They leave out the luck"
        " of the training rows, so they can be too narrow for that average.",
        ["optimism", "cv-unbiasedness", "cv-fold-error-bars"],
    )
    yield Answer(
        "variance",
        "How much is variance, and how much is bias² plus noise?",
        [
            f"{m.name}: variance {plain(m.variance)}, bias² plus noise {plain(m.bias2_plus_noise)}."
            for m in audit.models
        ],
        f"This is for training on {first.variance_train_size:,} rows: models are trained on"
        " disjoint thirds, and scored on rows that neither saw. With more rows the variance is"
        " usually lower. One table cannot separate noise from bias."
        + " The thirds are drawn at random, so this leaves out the error of forecasting."
        * audit.forward,
        ["bias-variance"],
    )
    if (chosen := audit.selection) and (audit.best or audit.baseline_cv_error is None):
        yield Answer(
            "selection",
            "How optimistic is the winner's score?",
            [
                f"{chosen.winner} has the least error, {plain(chosen.cv_error)}. Being picked as the best of"
                f" {len(audit.models)} flatters it by about {plain(chosen.optimism, 2)}, so expect about"
                f" {plain(chosen.cv_error + chosen.optimism)}."
            ],
            "That is a bootstrap estimate from the held-out losses. It tends to be low when models"
            " are nearly tied, and counts only the models in this audit.",
            ["selection-bias"],
        )


def _printable(text: str) -> str:
    """A table's names must not steer the terminal."""
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text
    )


def audit_text(audit: Audit) -> str:
    def wrapped(text: str, first: str = "  ") -> str:
        return textwrap.fill(
            _printable(text),
            100,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_on_hyphens=False,
        )

    blocks = [wrapped(text, "") for text in (verdict(audit), overview(audit)) if text]
    for answer in answers(audit):
        lines = [*(wrapped(line, "  - ") for line in answer.lines), wrapped(answer.caveat)]
        for k, finding in enumerate(audit.findings if answer.key == "leaks" else ()):
            lines[k] += f"\n    Next: {_printable(finding.command)}" * bool(finding.command)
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
            verdict=verdict(audit),
            asked=asked(audit),
            plain=plain,
            answers=list(answers(audit)),
            claims={claim.id: claim for claim in claims},
            style=asset("site.css").decode().replace("STIXTwoMath.woff2", font),
        )
    )
    return page.encode()
