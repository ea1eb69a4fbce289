"""From statements as written to their normal form, by the table of meanings."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from theorems.kernel import algebra
from theorems.kernel.algebra import binder, few_values, put
from theorems.kernel.logic import Proposition, compare
from theorems.kernel.meanings import MEANINGS, Scope
from theorems.kernel.normal import ONE, Head, Poly, add, call
from theorems.language.spelling import spelling
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Node, Symbol, Term


class Translator:
    """Translates the formulas of one step. `fixed` are the symbols that the step knows to be."""

    def __init__(self, fixed: Collection[Symbol] = (), varying: Collection[Symbol] = ()) -> None:
        self._fixed, self._varying = set(fixed), set(varying)
        self._heads: dict[Symbol, Head] = {}
        self._entries: dict[tuple[object, ...], Poly] = {}

    def head(self, symbol: Symbol, scope: Scope) -> Head:
        if symbol in scope:
            return scope[symbol]
        if symbol not in self._heads:
            below = None if symbol.below is None else self.entry(symbol.below, (), {})
            shape = tuple(self.entry(size, (), {}) for size in symbol.shape)
            self._heads[symbol] = Head(
                f"{symbol.name}.{len(self._heads)}",
                fixed=symbol.fixed or symbol in self._fixed,
                is_size=symbol.role == "size",
                below=below,
                shape=shape,
                label=spelling(symbol, as_text=True),
                source=symbol,
                varies=symbol in self._varying and below is None,
            )
        return self._heads[symbol]

    def index(self, size: Term) -> Head:
        return Head("", below=self.entry(size, (), {})).fresh()

    def sum(self, indices: Sequence[Head], body: Poly) -> Poly:
        for index in indices:
            if values := few_values(index.below):
                body = add(put(body, {index: value}) for value in values)
        return algebra.total([index for index in indices if not few_values(index.below)], body)

    def contract(self, shape: Sequence[Term], body: Callable[[list[Poly]], Poly]) -> Poly:
        indices = [self.index(size) for size in shape]
        return self.sum(indices, body([call(index) for index in indices]))

    def whole(self, term: Term, scope: Scope) -> Poly:
        """A term as one value, for use as the argument of a function."""
        indices = [self.index(size) for size in term.shape]
        value = self.entry(term, [call(index) for index in indices], scope)
        for index in reversed(indices):
            value = binder("array", index, value)
        return value

    def entry(self, node: Node, at: Sequence[Poly], scope: Scope) -> Poly:
        """One entry of a term, or a formula's indicator. The positions `at` are never random."""
        key = (node, *at, *[pair for pair in scope.items() if pair[0] in free_symbols(node)])
        if (known := self._entries.get(key)) is None:
            known = self._entries[key] = MEANINGS[node.op].value(self, node, at, scope)
        return known

    def parts(self, node: Node, at: Sequence[Poly], scope: Scope) -> list[Poly]:
        """The entry `at` of each argument that is an array, and the whole of each other one."""
        return [
            self.entry(arg, at if getattr(arg, "shape", ()) else (), scope) for arg in node.args
        ]

    def proposition(self, formula: Formula, scope: Scope) -> Proposition:
        if reading := MEANINGS[formula.op].proposition:
            return reading(self, formula, scope)
        return compare("=", self.entry(formula, (), scope), ONE)
