"""A claim in the terminal: `theorems show`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from theorems.records.quantities import is_cut
from theorems.records.run import (
    AssumptionRecord,
    CheckResult,
    ClaimResult,
    Comparison,
    Exercise,
    Instance,
    Math,
    ProofLine,
    RemarkResult,
)
from theorems.report import numerals, wording
from theorems.report.numerals import in_text
from theorems.report.plain import failure_text


def show(*views: RenderableType) -> None:
    Console(highlight=False, width=min(Console().width, 110)).print(*views)


def _flowing(text: str) -> str:
    """Without the line breaks and indentation of the source file."""
    return " ".join(text.split())


def _table(names: Iterable[str], rows: Iterable[Iterable[str]]) -> Table:
    columns = (Column(Text(name), overflow="fold") for name in names)
    table = Table(*columns, box=None, padding=(0, 2), collapse_padding=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def _numbered(*columns: list[str], start: int) -> list[tuple[str, ...]]:
    return [(str(k), *row) for k, row in enumerate(zip(*columns, strict=True), start)]


def _heading(title: str) -> Text:
    return Text(f"\n{title}", style="bold underline")


def _grid(rows: Iterable[tuple[str, Text]]) -> Table:
    grid = Table.grid(padding=(0, 2), pad_edge=True)
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in rows:
        grid.add_row(Text(label), text)
    return grid


def _explained(formulas: Iterable[Math], *notes: str) -> Text:
    lines = [Text(formula.text, style="cyan") for formula in formulas]
    return Text("\n").join([*lines, *(Text(f"  {_flowing(note)}") for note in notes if note)])


def _statement(claim: ClaimResult | RemarkResult, assumptions: Iterable[AssumptionRecord]) -> Table:
    rows = [
        ("Let", Text(f"{e.symbol.text}: {wording.meaning(e)}"))
        for e in claim.notation
        if not e.definition
    ]
    rows += [
        ("Define", _explained([e.definition], e.about)) for e in claim.notation if e.definition
    ]
    rows += [
        ("Assume", _explained([a.formula], f"{a.name}: {a.text}".rstrip(": "))) for a in assumptions
    ]
    if claim.supposes:
        rows.append(
            ("Suppose", _explained(claim.supposes, "The proof supposes that each of these exists."))
        )
    rows += [
        (
            "Then",
            _explained(claim.conclusion, "This holds with probability 1." * claim.almost_surely),
        )
    ]
    return _grid(
        (label * (k == 0 or rows[k - 1][0] != label), text) for k, (label, text) in enumerate(rows)
    )


def _line(line: ProofLine, example: CheckResult | None) -> tuple[str, Text]:
    grounds = wording.grounds(line)
    here = wording.on_example(line, example)
    notes = [f"{line.reason} [{grounds}]" if grounds else line.reason, here and f"Here: {here}"]
    if line.variables:
        notes.insert(0, f"Take any {', '.join(variable.text for variable in line.variables)}.")
    return f"{line.number}.{' │' * line.depth}", _explained(
        line.formulas, *notes, f"REJECTED: {line.problem}. {line.advice}" if line.problem else ""
    )


def _comparisons(comparisons: Iterable[Comparison]) -> Table:
    return _grid(
        (
            "holds" if c.holds else "fails",
            _explained(filter(None, [c.formula, c.worked]), wording.values(c)),
        )
        for c in comparisons
    )


def _instance(check: CheckResult) -> Iterator[RenderableType]:
    yield Text(_flowing(check.text))
    if check.estimates:
        yield _grid(
            (e.outcome, _explained([e.formula], wording.interval(e))) for e in check.estimates
        )
    if check.instance:
        is_large = any(is_cut(value.quantities[0]) for value in check.instance.values)
        if not (check.remark and is_large) or wording.is_table(check.instance):
            yield from _values(check.instance)
        yield from _findings(check.instance)
    if check.derivation:
        given = Text("; ".join(line.text for line in check.derivation.given))
        yield _grid([("With", given), ("SymPy finds", _explained(check.derivation.lines))])
    if check.listed:
        yield Text(wording.only_listed(check))


def refutation_view(claim: str, check: CheckResult) -> Group:
    dropped = f" without {check.drops}" if check.drops else ""
    parts: list[RenderableType] = [Text(f"{claim}{dropped}: {check.outcome}", style="bold")]
    parts += [Text(line) for line in (check.message, wording.searched(check)) if line]
    if check.instance and check.outcome != "holds":
        parts += [*_values(check.instance), *_findings(check.instance)]
    return Group(*parts)


def _findings(instance: Instance) -> Iterator[RenderableType]:
    yield Text()
    yield _comparisons([*instance.broken, *instance.conclusion])


def _values(instance: Instance) -> Iterator[RenderableType]:
    fixed, random = wording.value_table(instance)
    given = (
        Text(f"{v.symbol.text}{wording.equals_sign(v)} {in_text(v.quantities[0])}") for v in fixed
    )
    yield Padding(Columns(given, padding=(0, 3)), (0, 2))
    for vectors in wording.long_vectors(instance):
        yield _table(
            ["entry", *(v.symbol.text for v in vectors)],
            _numbered(*(numerals.aligned(v.all_entries) for v in vectors), start=0),
        )
    if random:
        columns = (list(map(in_text, value.quantities)) for value in random)
        rows = _numbered(list(map(numerals.probability, instance.weights)), *columns, start=1)
        means = ["" if v.expectation is None else in_text(v.expectation) for v in random]
        if any(means):
            rows.append(("", "expectation", *means))
        yield _table(["outcome", "probability", *(v.symbol.text for v in random)], rows)
        if instance.outcomes > len(instance.weights):
            yield Text(f"  … and {instance.outcomes - len(instance.weights):,} more outcomes.")


def _title(claim: ClaimResult) -> Iterator[RenderableType]:
    yield Text(("Fallacy: " if claim.fallacy else "") + claim.title, style="bold")
    yield Text(" · ".join(filter(None, [claim.id, claim.number, claim.title_ja])))


def claim_view(claim: ClaimResult) -> Group:
    example = wording.worked_example(claim)
    parts = [
        *_title(claim),
        Text(f"\n{claim.idea}" if claim.idea else "", end="\n" * bool(claim.idea)),
    ]
    parts += [
        _heading("The belief" if claim.fallacy else "Statement"),
        _statement(claim, claim.assumptions),
    ]
    for check in wording.refutations(claim) or filter(None, [example]):
        parts += [_heading("Refutation" if claim.fallacy else "Example"), *_instance(check)]
    for check in wording.derivations(claim):
        parts += [_heading("Derivation"), *_instance(check)]
    if claim.proof:
        title = wording.proof_words(claim.proof).capitalize()
        title += " (not a whole proof)" * (claim.proof[-1].kind != "qed")
        parts += [
            _heading(title),
            _grid(_line(line, example) for line in claim.proof),
        ]
    for remark in claim.remarks:
        own = [
            assumption for assumption in remark.assumptions if assumption not in claim.assumptions
        ]
        parts += [_heading(f"Also ({remark.verdict})"), Text(_flowing(remark.text))]
        parts.append(_statement(remark, own))
        if shown := wording.remark_example(claim, remark.name):
            parts += [Text("\nExample: ", style="bold", end=""), *_instance(shown)]
    for cited in claim.cited:
        parts += [_heading("Cited, not checked"), Text(_flowing(f"{cited.fact} ({cited.source})"))]
    parts += [
        _heading("Verdict"),
        Text(f"{wording.verdict_words(claim)}: {wording.evidence(claim)}."),
    ]
    parts.append(
        Text(
            claim.message if claim.ok else failure_text(claim),
            end="\n" * bool(claim.message or not claim.ok),
        )
    )
    if claim.truth:
        parts.append(Text(f"What is true: theorems show {claim.truth}"))
    return Group(*parts)


def dropped_view(claim: ClaimResult, assumption: AssumptionRecord) -> Group:
    checks = wording.counterexamples(claim, assumption.name)
    parts = [
        *_title(claim),
        _heading(f"What if we drop {assumption.name}?"),
        _explained([assumption.formula], assumption.text),
    ]
    first = checks[0] if checks else None
    if line := wording.stopped_line(claim, assumption.name, first):
        parts += [
            _heading("The step that stops working"),
            _grid([_line(line, first)]),
        ]
    for check in checks:
        parts += [
            _heading("Counterexample" if check.ok else f"Counterexample ({check.outcome})"),
            *_instance(check),
        ]
    if not checks:
        parts += [
            _heading("No counterexample"),
            Text(_flowing(wording.no_counterexample(assumption))),
        ]
    return Group(*parts)


def exercises_view(title: str, exercises: list[Exercise], *, solved: bool) -> Group:
    parts: list[RenderableType] = [Text(title, style="bold")]
    for letter, exercise in zip("ab", exercises, strict=True):
        parts += [Text(f"\n({letter}) {exercise.setting}"), Text(exercise.question, style="bold")]
        if solved:
            parts += [_heading("Solution"), *_values(exercise.instance)]
            if exercise.working:
                parts.append(Padding(_explained(exercise.working), (1, 2, 0, 2)))
            parts += [*_findings(exercise.instance), Text(exercise.answer, style="bold")]
    return Group(*parts)
