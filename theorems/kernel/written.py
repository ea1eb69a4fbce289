"""From the normal form back to terms, in the author's own symbols."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Collection
from functools import reduce
from typing import Any

from theorems.kernel.logic import Junction, Literal, Proposition
from theorems.kernel.normal import LAW_KINDS, Atom, Head, Monomial, Poly, Rational, whole_symbol
from theorems.language import operators as ops
from theorems.language.substitution import renamed_apart
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, Term, make
from theorems.language.words import And, Cases, E, Eq, In, Indicator, Inverse, Or, bind, oo

_RELATIONS = {"=": ops.EQ, "≠": ops.NE, "≥": ops.GE, ">": ops.GT}
_SAME_NAME = {
    "abs",
    "exp",
    "log",
    "sqrt",
    "pi",
    "E",
    "part",
    "first",
    "together",
    "normal_cdf",
    "rank",
    "finite",
}
_BINDERS = {
    "sum": ops.SUM,
    "product": ops.PRODUCT,
    "sup": ops.SUP,
    "array": ops.ARRAY,
    "extended_sup": ops.SUP,
    "some": ops.EXISTS,
}


class Writer:
    """Each head becomes one symbol. A variable gets a name that none of the `taken` symbols has."""

    def __init__(self, taken: Collection[Symbol] = ()) -> None:
        self._symbols: dict[Head, Symbol] = {}
        self._taken = set(taken)

    def symbol(self, head: Head) -> Symbol:
        if head not in self._symbols:
            if head[0] not in "~#" and head.source is not None:
                symbol = head.source
            else:
                below = None if head.below is None else self.term(head.below)
                variable = head.source or Symbol("i", fixed=True, below=below)
                names = {symbol.name for symbol in self._taken}
                if variable.name in names and below is not None:
                    letter = next((letter for letter in "ijklabcd" if letter not in names), "i")
                    variable = variable.changed(name=letter, latex=None)
                symbol = renamed_apart(variable.changed(over=None), self._taken)
            self._symbols[head] = symbol
            self._taken |= free_symbols(symbol)
        return self._symbols[head]

    def _within(
        self, variables: Collection[Head], write: Callable[[], Any]
    ) -> tuple[list[Symbol], Any]:
        outer, taken = dict(self._symbols), set(self._taken)
        for variable in variables:
            self._symbols.pop(variable, None)
        symbols, body = list(map(self.symbol, variables)), write()
        self._symbols = {h: s for h, s in self._symbols.items() if h not in variables} | outer
        self._taken = taken | self._taken.difference(symbols)
        return symbols, body

    def formula(self, proposition: Proposition) -> Formula:
        if isinstance(proposition, Literal):
            law = proposition.left.atom
            if (
                law
                and law.kind in _FORMULAS
                and proposition.relation == "="
                and proposition.right.constant in (0, 1)
            ):
                holds = _FORMULAS[law.kind](self, law)
                return holds if proposition.right.constant else make(ops.NOT, holds)
            return self._compared(proposition.relation, proposition.poly)
        if isinstance(proposition, Junction):
            return (And if proposition.every else Or)(*map(self.formula, proposition.parts))
        variables, body = self._within(
            [proposition.variable], lambda: self.formula(proposition.body)
        )
        return bind(ops.FORALL if proposition.every else ops.EXISTS, body, variables)

    def _compared(self, relation: str, poly: Poly) -> Formula:
        sides = (
            Poly({m: w * sign for m, w in poly.terms.items() if w * sign > 0}) for sign in (1, -1)
        )
        return make(_RELATIONS[relation], *map(self.term, sides))

    def term(self, poly: Poly) -> Term:
        for head in sorted(poly.free):
            self.symbol(head)
        if (head := whole_symbol(poly)[0]) and head.source and head.source.role != "function":  # type: ignore[assignment]
            return self.symbol(head)
        total: Term | None = None
        for monomial, weight in sorted(
            poly.terms.items(), key=lambda t: (t[1] < 0, not t[0], t[0])
        ):
            size = self._product(monomial, abs(weight))  # type: ignore[arg-type]
            total = (
                (size if weight > 0 else -size)
                if total is None
                else total + size
                if weight > 0
                else total - size
            )
        return Number(0) if total is None else total

    def _product(self, monomial: Monomial, weight: Rational) -> Term:
        tops: list[Term] = [Number(weight.numerator)] * (weight.numerator != 1)
        bottoms: list[Term] = [Number(weight.denominator)] * (weight.denominator != 1)
        for atom, same in itertools.groupby(monomial):
            is_below, count = atom.kind == "inverse", len(list(same))
            factor = self.term(atom.args[0]) if is_below else self.atom(atom)
            (bottoms if is_below else tops).append(factor if count == 1 else factor**count)
        top = reduce(operator.mul, tops or [Number(1)])
        return top / reduce(operator.mul, bottoms) if bottoms else top

    def atom(self, atom: Atom) -> Term:
        if atom.kind in _FORMULAS:
            return Indicator(_FORMULAS[atom.kind](self, atom))
        if atom.kind in _BINDERS:
            return self._binder(atom)
        args = list(map(self.term, atom.args))
        if atom.kind == "given":
            return E(args[0], given=args[1])
        if atom.kind == "matrix_inverse":
            return Inverse(args[0])[args[1], args[2]]
        if atom.kind == "infinite":
            return Indicator(Eq(args[0], oo)) - Indicator(Eq(args[0], -oo))
        if atom.kind in _SAME_NAME:
            return make(ops.ALL[atom.kind], *args)
        if atom.kind in ("power", "inverse"):
            return args[0] ** args[1] if atom.kind == "power" else 1 / args[0]  # type: ignore[return-value]
        assert atom.head is not None
        symbol, count = self.symbol(atom.head), len(args) - len(atom.head.shape)
        value = symbol(*args[:count]) if count > 0 else symbol
        return value[tuple(args[max(count, 0) :])] if args[max(count, 0) :] else value

    def _binder(self, atom: Atom) -> Term:
        def body() -> Term:
            if atom.head is not None:
                (variable,) = atom.bound
                self._symbols[variable] = self.symbol(variable).changed(over=self.symbol(atom.head))
            inner, variables = self.term(atom.args[0]), list(map(self.symbol, atom.bound))
            if atom.kind == "some":
                return Indicator(bind(ops.EXISTS, inner > 0, variables))
            if atom.kind == "extended_sup":
                plus, minus, value = inner.args
                cases = [
                    (end, test > 0) for end, test in ((oo, plus), (-oo, minus)) if test != Number(0)
                ]
                inner = Cases(*cases, otherwise=value) if cases else value
            return bind(_BINDERS[atom.kind], inner, variables)

        return self._within(atom.bound, body)[1]


def _law(writer: Writer, atom: Atom) -> Formula:
    args = list(map(writer.term, atom.args))
    return make(ops.ALL[atom.kind], *args[:3], *(make(ops.TOGETHER, given) for given in args[3:]))


_FORMULAS: dict[str, Callable[[Writer, Any], Formula]] = {
    "zero": lambda writer, atom: writer._compared("=", atom.args[0]),
    "nonnegative": lambda writer, atom: writer._compared("≥", atom.args[0]),
    "in": lambda writer, atom: In(writer.term(atom.args[0]), writer.symbol(atom.head)),
    **dict.fromkeys(LAW_KINDS, _law),
}
