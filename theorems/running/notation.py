"""What a reader must be told about a statement's symbols and signs."""

from __future__ import annotations

from collections.abc import Iterator

from theorems.claims.view import ClaimView
from theorems.evidence.recording import math_of
from theorems.language.statements import Statement, written_out
from theorems.language.substitution import conjuncts, strip_forall, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Symbol, tidy
from theorems.records.run import Math, Notation


def _in_order(statement: Statement) -> list[Symbol]:
    nodes = (node for formula in statement.formulas for node, _ in walk(formula))
    mentioned = dict.fromkeys([*(n for n in nodes if isinstance(n, Symbol)), *statement.symbols])
    return sorted(mentioned, key=lambda symbol: symbol.role != "size")


def notation(statement: Statement) -> list[Notation]:
    defined = {definition.symbol: definition for definition in statement.definitions}
    described = [
        Notation(math_of(s), s.about, computed=s.computed, domain=_domain(s))
        for s in _in_order(statement)
        if s not in defined and (s.about or s.computed or (s in statement.symbols and _domain(s)))
    ]
    return described + [
        Notation(math_of(s), s.about, math_of(strip_forall(d.formula)[1]))
        for s, d in defined.items()
    ]


def _domain(symbol: Symbol) -> Math | None:
    values, sizes = Math(r"\mathbb{R}", "ℝ"), list(map(math_of, symbol.shape))
    if symbol.below is not None:
        last = math_of(tidy(symbol.below - 1))
        values = Math(rf"\{{0, \ldots, {last.latex}\}}", f"{{0, …, {last.text}}}")
    elif symbol.extended:
        values = Math(r"[-\infty, \infty]", "[−∞, ∞]")
    elif not sizes or symbol.role == "set":
        return None
    if sizes:
        latex, text = r" \times ".join(s.latex for s in sizes), "×".join(s.text for s in sizes)
        power = text if text.isalnum() else f"({text})"
        values = Math(f"{{{values.latex}}}^{{{latex}}}", f"{values.text}^{power}")
    name = math_of(symbol)
    call = (r"(\cdot)", "(·)") if symbol.role == "function" else ("", "")
    return Math(
        rf"{name.latex}{call[0]} \in {values.latex}", f"{name.text}{call[1]} ∈ {values.text}"
    )


def fixed_and_random(statement: Statement) -> tuple[list[Math], list[Math]]:
    """Both are empty where chance plays no part."""
    nodes = (node for formula in statement.formulas for node, _ in walk(formula))
    if not any(node.op.sort in ("average", "law") for node in nodes):
        return [], []
    free = set(statement.symbols) - {definition.symbol for definition in statement.definitions}
    symbols = [symbol for symbol in _in_order(statement) if symbol in free]
    fixed = [symbol for symbol in symbols if symbol.fixed]
    return list(map(math_of, fixed)), [math_of(s) for s in symbols if s not in fixed]


def headline(statement: Statement) -> int:
    """The part of the conclusion that speaks of the most symbols; of several, the last."""
    parts = (written_out(part, statement.definitions) for part in conjuncts(statement.conclusion))
    return max((len(free_symbols(part)), k) for k, part in enumerate(parts))[1]


def operators(claim: ClaimView) -> list[str]:
    def names() -> Iterator[str]:
        for part in claim.parts:
            steps = (s.definition.formula if s.definition else s.formula for s in part.steps)
            for formula in (*part.statement.formulas, *steps):
                yield from () if formula is None else (node.op.name for node, _ in walk(formula))

    return sorted(set(names()))
