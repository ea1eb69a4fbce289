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
from theorems.report.languages import _, counted, spoken
from theorems.report.numerals import in_text
from theorems.report.plain import failure_text
from theorems.report.signs import signs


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
        (
            _("Let"),
            Text(
                ": ".join(filter(None, [(e.domain or e.symbol).text, _flowing(wording.meaning(e))]))
            ),
        )
        for e in claim.notation
        if not e.definition
    ]
    rows += [
        (label, Text(", ".join(symbol.text for symbol in symbols)))
        for label, symbols in ((_("Fixed:"), claim.fixed), (_("May be random:"), claim.random))
        if symbols
    ]
    rows += [
        (_("Define"), _explained([e.definition], e.about)) for e in claim.notation if e.definition
    ]
    rows += [
        (_("Assume"), _explained([a.formula], f"{a.name}: {a.text}".rstrip(": ")))
        for a in assumptions
    ]
    if claim.supposes:
        rows.append(
            (
                _("Suppose"),
                _explained(claim.supposes, _("The proof supposes that each of these exists.")),
            )
        )
    rows += [
        (
            _("Then"),
            _explained(claim.conclusion, _("This holds with probability 1.") * claim.almost_surely),
        )
    ]
    return _grid(
        (label * (k == 0 or rows[k - 1][0] != label), text) for k, (label, text) in enumerate(rows)
    )


def _line(line: ProofLine, example: CheckResult | None) -> tuple[str, Text]:
    grounds = wording.grounds(line)
    here = wording.on_example(line, example)
    notes = [
        f"{line.reason} [{grounds}]" if grounds else line.reason,
        here and _("Here: {values}", values=here),
    ]
    if line.variables:
        notes.insert(
            0,
            _(
                "Take any {variables}.",
                variables=", ".join(variable.text for variable in line.variables),
            ),
        )
    return f"{line.number}.{' │' * line.depth}", _explained(
        line.formulas,
        *notes,
        _("REJECTED: {problem}. {advice}", problem=line.problem, advice=line.advice)
        if line.problem
        else "",
    )


def _comparisons(outer: list[Comparison]) -> Table:
    comparisons = [c for whole in outer for c in (whole, *whole.inner)]
    return _grid(
        (
            "  " * (c not in outer) + (_("holds") if c.holds else _("fails")),
            _explained(filter(None, [c.formula, c.worked]), wording.values(c)),
        )
        for c in comparisons
    )


def _instance(check: CheckResult) -> Iterator[RenderableType]:
    yield Text(_flowing(check.text))
    if check.estimates:
        yield _grid(
            (_(e.outcome), _explained([e.formula], wording.interval(e))) for e in check.estimates
        )
    if check.instance:
        is_large = any(is_cut(value.quantities[0]) for value in check.instance.values)
        if not (check.remark and is_large) or wording.is_table(check.instance):
            yield from _values(check.instance)
        yield from _findings(check.instance)
    if check.derivation:
        given = Text("; ".join(line.text for line in check.derivation.given))
        yield _grid([(_("With"), given), (_("SymPy finds"), _explained(check.derivation.lines))])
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
            [_("entry"), *(v.symbol.text for v in vectors)],
            _numbered(*(numerals.aligned(v.all_entries) for v in vectors), start=0),
        )
    if random:
        columns = (list(map(in_text, value.quantities)) for value in random)
        rows = _numbered(list(map(numerals.probability, instance.weights)), *columns, start=1)
        means = ["" if v.expectation is None else in_text(v.expectation) for v in random]
        if any(means):
            rows.append(("", _("expectation"), *means))
        yield _table([_("outcome"), _("probability"), *(v.symbol.text for v in random)], rows)
        if instance.outcomes > len(instance.weights):
            yield Text(
                "  "
                + _(
                    "… and {more}",
                    more=counted(instance.outcomes - len(instance.weights), "more outcome"),
                )
            )


def _title(claim: ClaimResult) -> Iterator[RenderableType]:
    yield Text(wording.title(claim), style="bold")
    yield Text(" · ".join(filter(None, [claim.id, claim.number, claim.title_ja])))
    if claim.in_full:
        yield Text(
            f"{_('This is a special case. The theorem in full:')} theorems show {claim.in_full}"
        )
    if spoken().code != "en":
        yield Text(
            _(
                "This page is model-translated from English. What has no translation stays in English."
            )
        )


def _signs(claim: ClaimResult) -> Iterator[RenderableType]:
    if found := signs(claim):
        yield _heading(_("How to read the notation"))
        yield _grid((sample.text, Text(meaning)) for sample, meaning in found)


def claim_view(claim: ClaimResult) -> Group:
    example = wording.worked_example(claim)
    parts = list(_title(claim))
    if not claim.ok:
        parts += [_heading(_("What went wrong")), Text(failure_text(claim))]
    if claim.theorem:
        formula = _explained(claim.conclusion[claim.headline : claim.headline + 1])
        parts += [Text(f"\n{_flowing(claim.theorem)}"), Padding(formula, (0, 4))]
        # The statement, which follows at once, has the words for the other letters.
        spelled = [
            _explained([e.definition], e.about) for e in claim.headline_notation if e.definition
        ]
        if spelled:
            parts.append(_grid([(_("where"), Text("\n").join(spelled))]))
    parts += [Text(f"\n{_flowing(claim.idea)}")] * bool(claim.idea)
    parts += [
        _heading(_("The belief") if claim.fallacy else _("Statement")),
        _statement(claim, claim.assumptions),
        *_signs(claim),
    ]
    for check in wording.refutations(claim) or filter(None, [example]):
        parts += [_heading(_("Refutation") if claim.fallacy else _("Example")), *_instance(check)]
    for check in wording.derivations(claim):
        parts += [_heading(_("Derivation")), *_instance(check)]
    if claim.proof:
        title = wording.proof_words(claim.proof).capitalize()
        title += _(" (not a whole proof)") * (claim.proof[-1].kind != "qed")
        parts += [
            _heading(title),
            _grid(_line(line, example) for line in claim.proof),
        ]
    for remark in claim.remarks:
        own = [
            assumption for assumption in remark.assumptions if assumption not in claim.assumptions
        ]
        parts += [_heading(f"{_('Also')} ({_(remark.verdict)})"), Text(_flowing(remark.text))]
        parts.append(_statement(remark, own))
        if shown := wording.remark_example(claim, remark.name):
            parts += [Text(f"\n{_('Example.')} ", style="bold", end=""), *_instance(shown)]
        for check in wording.derivations(claim, remark.name):
            parts += [Text(f"\n{_('Derived by SymPy.')} ", style="bold", end=""), *_instance(check)]
    for cited in claim.cited:
        parts += [
            _heading(_("Cited, not checked")),
            Text(_flowing(f"{cited.fact} ({cited.source})")),
        ]
    parts += [
        _heading(_("Verdict")),
        Text(f"{wording.verdict_words(claim)}: {wording.evidence(claim)}."),
    ]
    parts += [Text(claim.message)] * bool(claim.message and claim.ok)
    if claim.truth:
        parts.append(Text(f"{_('What is true')}: theorems show {claim.truth}"))
    return Group(*parts)


def dropped_view(claim: ClaimResult, assumption: AssumptionRecord) -> Group:
    checks = wording.counterexamples(claim, assumption.name)
    parts = [
        *_title(claim),
        _heading(_("What if we drop {name}?", name=assumption.name)),
        _explained([assumption.formula], assumption.text),
    ]
    first = checks[0] if checks else None
    if line := wording.stopped_line(claim, assumption.name, first):
        parts += [
            _heading(_("The step that stops working")),
            _grid([_line(line, first)]),
        ]
    for check in checks:
        parts += [
            _heading(_("Counterexample") + f" ({_(check.outcome)})" * (not check.ok)),
            *_instance(check),
        ]
    if not checks:
        parts += [
            _heading(_("No counterexample")),
            Text(_flowing(wording.no_counterexample(assumption))),
        ]
    return Group(*parts)


def exercises_view(claim: ClaimResult, seed: int, *, solved: bool) -> Group:
    parts = [
        *_title(claim),
        _heading(_("Sheet {seed}", seed=seed)),
        _statement(claim, claim.assumptions),
    ]
    parts += _signs(claim)
    for number, exercise in enumerate(claim.exercises, 1):
        parts += [_heading(_("Problem {number}", number=number)), *_problem(exercise)]
        if solved:
            parts += [_heading(_("Solution")), Text(exercise.answer, style="bold")]
            parts += (
                [_explained(exercise.working)] if exercise.working else _values(exercise.instance)
            )
            parts += _findings(exercise.instance)
    return Group(*parts)


def _problem(exercise: Exercise) -> Iterator[RenderableType]:
    yield from _values(wording.without_answers(exercise.instance))
    yield Text(exercise.question, style="bold")
    asked = exercise.instance.conclusion if exercise.sort == "compute" else []
    rows = [
        ("", _explained([c.formula], _("at {place}", place=wording.where(c)) if c.at else ""))
        for c in asked
    ]
    rows += [(_("Define"), _explained([line])) for line in exercise.notation]
    rows += [(f"({k})", _explained([line])) for k, line in enumerate(exercise.steps, 1)]
    yield from [_grid(rows)] if rows else []
