"""What a reader must be told about a statement's symbols and signs."""

from __future__ import annotations

from collections.abc import Iterator

from theorems.claims.view import ClaimView
from theorems.evidence.recording import math_of
from theorems.language import operators as ops
from theorems.language.statements import Definition, Statement
from theorems.language.substitution import conjuncts, strip_forall, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, Term, make, tidy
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
    return described + list(map(_defining, statement.definitions))


def _defining(definition: Definition) -> Notation:
    symbol = definition.symbol
    return Notation(math_of(symbol), symbol.about, math_of(strip_forall(definition.formula)[1]))


def _last_below(size: Term) -> Term:
    """`tidy` spells n − 1 as n + (−1), which is for comparing and not for reading."""
    last = tidy(size - 1)
    if last.op is ops.ADD and isinstance(constant := last.args[1], Number) and constant.value < 0:
        return make(ops.SUB, last.args[0], Number(-constant.value))
    return last


def _side(size: Term, *, is_alone: bool) -> Math:
    side = math_of(size)
    if is_alone or size.op not in (ops.ADD, ops.SUB):
        return side
    return Math(f"({side.latex})", f"({side.text})")


def _domain(symbol: Symbol) -> Math | None:
    values = Math(r"\mathbb{R}", "ℝ")
    sizes = [_side(size, is_alone=len(symbol.shape) == 1) for size in symbol.shape]
    if isinstance(symbol.below, Number) and symbol.below.value <= 3:
        listed = ", ".join(map(str, range(int(symbol.below.value))))
        values = Math(rf"\{{{listed}\}}", f"{{{listed}}}")
    elif symbol.below is not None:
        last = math_of(_last_below(symbol.below))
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


def notation_of_part(statement: Statement, position: int) -> list[Notation]:
    """The definitions that a part of the conclusion uses, and words for the letters that are left."""
    part = conjuncts(statement.conclusion)[position]
    used = set(_letters(part))
    spelled = {d.symbol: d for d in statement.definitions if d.symbol in used}
    # Definitions within definitions get words alone, or this would be the whole statement again.
    left = used.union(*(_letters(d.formula) for d in spelled.values())) - spelled.keys()
    defined = {definition.symbol for definition in statement.definitions}
    # The statement's order is kept, since one description may refer to the one before.
    return list(map(_defining, spelled.values())) + [
        Notation(math_of(s), s.about, computed=s.computed)
        for s in sorted(_in_order(statement), key=lambda symbol: symbol in defined)
        if s in left and (s.about or s.computed)
    ]


def _letters(formula: Formula) -> Iterator[Symbol]:
    """The free symbols that are printed in it. The size of an array is not, but that of a sum is."""
    for node, bound in walk(formula):
        if isinstance(node, Symbol) and node not in bound:
            yield node
        elif node.op in (ops.SUM, ops.PRODUCT):
            yield from free_symbols(node.args[0].below)
        elif node.op.binds and node.args[0].over is not None:
            yield node.args[0].over


def operators(claim: ClaimView) -> list[str]:
    def names() -> Iterator[str]:
        for part in claim.parts:
            steps = (s.definition.formula if s.definition else s.formula for s in part.steps)
            for formula in (*part.statement.formulas, *steps):
                yield from () if formula is None else (node.op.name for node, _ in walk(formula))

    return sorted(set(names()))
