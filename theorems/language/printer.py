"""Formulas as a textbook writes them: in LaTeX, and in Unicode for a terminal."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.spelling import Page, on_page, spelling, symbol_latex, unlike
from theorems.language.symbols import free_symbols
from theorems.language.terms import Node, Number, Symbol, make, tidy

_LOGIC, _RELATION, _SUM, _BIG, _PRODUCT, _POWER, _ATOM = range(7)

#: Layouts that are no operator's own, as (LaTeX, text). A lone % takes the next part.
_GROUP = (r"\left(%\right)", "(%)")
_DOT = (r"% \cdot %", "% · %")
_GIVEN = (r"% \mid %", "% | %")
_MUTUALLY = (
    r"\text{the entries of } % \text{ are independent}",
    "the entries of % are independent",
)

#: A symbol with a star or a square, whose subscript goes under that and not after it.
_RAISED = re.compile(r"\{?(\\text\{\w+\}|\\?[A-Za-z]+)\}?\^\{?([*2])\}?")


def latex(node: Node, *, decimals: bool = True) -> str:
    return _written(node, id(node), on_page.get(), False, decimals)


def text(node: Node, *, decimals: bool = True) -> str:
    return _written(node, id(node), on_page.get(), True, decimals)


@lru_cache(maxsize=512)
def _written(node: Node, identity: int, page: Page, as_text: bool, decimals: bool) -> str:
    """Each check of a claim shows the same formulas. An equal one may be spelt otherwise."""
    spellings = page.spellings(free_symbols(node), as_text)
    return _Printer(spellings, as_text=as_text, decimals=decimals).write(node)


class _Printer:
    def __init__(self, spellings: dict[Symbol, str], *, as_text: bool, decimals: bool) -> None:
        self._spellings = spellings
        self._as_text, self._decimals = as_text, decimals

    def _laid_out(self, layout: tuple[str, ...], *parts: str) -> str:
        first, *rest = layout[self._as_text].split("%")
        return first + "".join(part + piece for part, piece in zip(parts, rest, strict=False))

    def _form(self, op: Operator, *parts: str) -> str:
        return self._laid_out((FORMS[op].latex, FORMS[op].text), *parts)

    def _inner(self, node: Any, least: int) -> str:
        written = self.write(node)
        return self._laid_out(_GROUP, written) if self._precedence(node) < least else written

    def _precedence(self, node: Any) -> int:
        if isinstance(node, Number):
            return _SUM if node.value < 0 else _ATOM if node.value.denominator == 1 else _PRODUCT
        if isinstance(node, Symbol):
            is_raised = "^" in (node.latex or symbol_latex(node.name))
            return _POWER if is_raised and not node.shape else _ATOM
        if node.op is ops.FINITE:
            return self._precedence(node.args[0])
        if _starts_with_minus(node):
            return _SUM
        if node.op is ops.MUL and self._precedence(node.args[1]) == _BIG:
            return _BIG
        if node.op is ops.CASES:
            return _ATOM if self._as_text else _BIG
        return FORMS[node.op].precedence

    def _list(self, nodes: Any) -> str:
        return ", ".join(map(self.write, nodes))

    def write(self, node: Any) -> str:
        if not node.op.binds:
            return FORMS[node.op].write(self, node)
        with self._binding(*node.args):
            return FORMS[node.op].write(self, node)

    def _filled(self, node: Any) -> str:
        least = FORMS[node.op].operands
        return self._form(node.op, *(self._inner(arg, least) for arg in node.args))

    def _symbol(self, symbol: Symbol) -> str:
        return self._spellings.get(symbol) or spelling(symbol, as_text=self._as_text)

    @contextmanager
    def _binding(self, variable: Symbol, body: Node) -> Iterator[None]:
        outer = self._spellings
        taken = map(self._symbol, free_symbols(body) - {variable})
        self._spellings = {**outer, variable: unlike(variable, taken, self._as_text)}
        yield
        self._spellings = outer

    def _number(self, number: Number) -> str:
        top, bottom = abs(number.value.numerator), number.value.denominator
        size = str(top) if bottom == 1 else self._form(ops.DIV, str(top), str(bottom))
        if self._decimals and bottom in (20, 25, 50, 100, 200, 1000):
            # Such a constant is known as a decimal: 1.96 and 0.95, not 49/25 and 19/20.
            size = f"{Decimal(top) / bottom:f}"
        return self._form(ops.NEG, size) if number.value < 0 else size

    def _chain(self, node: Any) -> str:
        return self._form(node.op).join(map(self.write, node.args))

    def _connective(self, node: Any) -> str:
        bare = (ops.AND, ops.OR) if node.op in (ops.IMPLIES, ops.IFF) else (node.op,)
        parts = [self._inner(arg, _LOGIC if arg.op in bare else _RELATION) for arg in node.args]
        for k in reversed(range(1, len(parts) if node.op is ops.AND else 0)):
            if _is_range(lower := node.args[k - 1], node.args[k]):
                sign = self._form(ops.LE if lower.op is ops.GE else ops.LT)
                parts[k - 1 : k + 1] = [self.write(lower.args[1]) + sign + parts[k]]
        return self._form(node.op).join(parts or ["0 = 0" if node.op is ops.AND else "0 = 1"])

    def _quantifier(self, node: Any) -> str:
        op, variables = node.op, []
        with ExitStack() as stack:
            while node.op is op:
                stack.enter_context(self._binding(*node.args))
                variables.append(self._ranging(node.args[0]))
                node = node.args[1]
            body = self._inner(node, _RELATION if node.op in (ops.FORALL, ops.EXISTS) else _LOGIC)
        return self._form(op, body, ", ".join(variables))

    def _ranging(self, variable: Symbol) -> str:
        name = self.write(variable)
        return (
            name if variable.over is None else self._form(ops.IN, name, self.write(variable.over))
        )

    def _big_operator(self, node: Any) -> str:
        op, variable, body = node.unpacked
        name, term = self._ranging(variable), self._inner(body, _BIG)
        if op in (ops.SUP, ops.INF):
            word = op if variable.below is None else {ops.SUP: ops.MAX, ops.INF: ops.MIN}[op]
            return (
                f"{word}_{name.replace(' ', '')} {term}"
                if self._as_text
                else rf"\{word}_{{{name}}} {term}"
            )
        if self._as_text:
            return self._form(op, name, term)
        # Positions count from 0, as their values do: an index may also be a label or a number.
        size = variable.below
        last = (
            self.write(tidy(size - 1))
            if size.args or isinstance(size, Number)
            else f"{self.write(size)}-1"
        )
        return self._form(op, f"{name}=0", last, term)

    def _add(self, left: Any, right: Any) -> str:
        return self._form(
            ops.ADD,
            self.write(left),
            self._inner(right, _SUM + (right.op is ops.SUB or _starts_with_minus(right))),
        )

    def _sub(self, left: Any, right: Any) -> str:
        return self._form(ops.SUB, self.write(left), self._inner(right, _BIG))

    def _mul(self, left: Any, right: Any) -> str:
        second = self._inner(right, _BIG)
        if left == Number(-1) and not _is_numeric(right):
            return self._form(ops.NEG, second)
        # A leading minus needs no brackets, unless a sum would then take in the second factor.
        is_bare = _starts_with_minus(left) and not _ends_open(left)
        first = self.write(left) if is_bare else self._inner(left, _PRODUCT)
        if self._as_text and (left.op is ops.DIV or (isinstance(left, Number) and "/" in first)):
            first = f"({first})"
        needs_dot = (
            second[0].isdigit()
            or (isinstance(left, Number) and (right.op is ops.DIV or _is_numeric(right)))
            or isinstance(right, Number)
            or left.op in (ops.LOG, ops.TRACE, ops.RANK)
        )
        return (
            self._laid_out(_DOT, first, second) if needs_dot else self._form(ops.MUL, first, second)
        )

    def _matmul(self, left: Any, right: Any) -> str:
        is_row = len(left.shape) == 1 and not (
            left.op is ops.MATMUL and len(left.args[0].shape) == 1
        )
        first = self._transpose(left) if is_row else self._inner(left, _PRODUCT)
        return self._form(ops.MATMUL, first, self._inner(right, _PRODUCT))

    def _div(self, top: Any, bottom: Any) -> str:
        if self._as_text:
            return self._form(ops.DIV, self._inner(top, _PRODUCT), self._inner(bottom, _POWER))
        return self._form(ops.DIV, self.write(top), self.write(bottom))

    def _pow(self, base: Any, exponent: Any) -> str:
        power = self._inner(exponent, _ATOM if self._as_text else _LOGIC)
        if self._as_text and power in ("2", "3"):
            return self._inner(base, _ATOM) + {"2": "²", "3": "³"}[power]
        return self._raised(ops.POW, base, power)

    def _transpose(self, matrix: Any) -> str:
        return self._raised(ops.TRANSPOSE, matrix)

    def _raised(self, op: Operator, base: Any, *power: str) -> str:
        """In LaTeX, a power of an entry stands over the subscript and not after it."""
        written = self._inner(base, _ATOM)
        if not self._as_text and base.op is ops.ENTRY and "^" not in written:
            return self._form(op, "", *power).replace("{}", written, 1)
        return self._form(op, written, *power)

    def _entry(self, array: Any, *positions: Any) -> str:
        if array.op is ops.IDENTITY and len(positions) == 2:
            array = Symbol("delta")
        base, at = self._inner(array, _ATOM), ",".join(map(self.write, positions))
        if not self._as_text and array.op in (ops.IDENTITY, ops.ENTRY):
            base = self._laid_out(_GROUP, base)
        if not self._as_text and (raised := _RAISED.fullmatch(base)):
            return f"{{{raised[1]}}}_{{{at}}}^{{{raised[2]}}}"
        return self._form(ops.ENTRY, base, at)

    def _prob(self, event: Any) -> str:
        if event.op is ops.AND and all(part.op.sort == "relation" for part in event.args):
            return self._form(ops.PROB, self._list(event.args))
        return self._form(ops.PROB, self.write(event))

    def _call(self, function: Any, *arguments: Any) -> str:
        if len(arguments) == 1 and arguments[0].op is ops.PART:
            return self.write(function) + self.write(arguments[0])
        return self._form(ops.CALL, self.write(function), self._list(arguments))

    def _array(self, index: Any, body: Any) -> str:
        return self._form(ops.ARRAY, self.write(body), self.write(index))

    def _part(self, sample: Any, mask: Any) -> str:
        index, kept = mask.args
        # A mask that comes back from the normal form is any term with the values 0 and 1.
        condition = kept.args[0] if kept.op is ops.INDICATOR else make(ops.EQ, kept, Number(1))
        with self._binding(index, sample[index] * kept):
            return self._form(ops.PART, self.write(sample[index]), self.write(condition))

    def _together(self, *parts: Any) -> str:
        return self._laid_out(_GROUP, self._list(parts))

    def _given(self, node: Any) -> str:
        *quantities, condition = node.args
        return self._form(node.op, self._list(quantities), self._list(condition.members))

    def _gaussian(self, value: Any, mean: Any, variance: Any, *condition: Any) -> str:
        given = [self._list(part.members) for part in condition]
        left = self._laid_out(_GIVEN, self.write(value), *given) if given else self.write(value)
        return self._form(ops.GAUSSIAN, left, self.write(mean), self.write(variance))

    def _fixed(self, *parts: Any) -> str:
        return self._form(ops.FIXED, self._list(parts))

    def _independent(self, *parts: Any) -> str:
        if len(parts) == 1:
            return self._laid_out(_MUTUALLY, self.write(parts[0]))
        return self._form(ops.INDEPENDENT, *map(self.write, parts))

    def _cases(self, *parts: Any) -> str:
        values, conditions = map(self.write, parts[::2]), list(map(self.write, parts[1::2]))
        if self._as_text:
            rows = zip(values, [f"if {c}" for c in conditions] + ["otherwise"], strict=True)
            return "{" + "; ".join(f"{value} {when}" for value, when in rows) + "}"
        rows = zip(
            values, [rf"\text{{if }} {c}" for c in conditions] + [r"\text{otherwise}"], strict=True
        )
        return (
            r"\begin{cases}"
            + r" \\ ".join(f"{value} & {when}" for value, when in rows)
            + r"\end{cases}"
        )


class Form(NamedTuple):
    """How an operator is written. In `latex` and `text`, a lone % takes the next argument."""

    latex: str
    text: str
    precedence: int = _ATOM
    write: Callable[[_Printer, Any], str] = _Printer._filled
    #: An argument that binds less tightly than this gets brackets.
    operands: int = _LOGIC


def _by_arguments(method: Callable[..., str]) -> Callable[[_Printer, Any], str]:
    return lambda printer, node: method(printer, *node.args)


FORMS: dict[Operator, Form] = {
    ops.NUMBER: Form("", "", write=_Printer._number),
    ops.SYMBOL: Form("", "", write=_Printer._symbol),
    ops.PI: Form(r"\pi", "π"),
    ops.INFINITY: Form(r"\infty", "∞"),
    ops.FINITE: Form("%", "%"),
    ops.NORMAL_CDF: Form(r"\Phi\left(%\right)", "Φ(%)"),
    ops.INVERSE: Form("{%}^{-1}", "%⁻¹", _POWER, operands=_ATOM),
    ops.RANK: Form(r"\mathrm{rank}\, %", "rank %", _PRODUCT, operands=_ATOM),
    ops.ADD: Form("% + %", "% + %", _SUM, _by_arguments(_Printer._add)),
    ops.SUB: Form("% - %", "% − %", _SUM, _by_arguments(_Printer._sub)),
    ops.NEG: Form("-%", "−%", _SUM, operands=_BIG),
    ops.MUL: Form(r"%\, %", "% %", _PRODUCT, _by_arguments(_Printer._mul)),
    ops.DIV: Form(r"\frac{%}{%}", "%/%", _PRODUCT, _by_arguments(_Printer._div)),
    ops.POW: Form("{%}^{%}", "%^%", _POWER, _by_arguments(_Printer._pow)),
    ops.ABS: Form(r"\left|%\right|", "|%|"),
    ops.MAX: Form(r"\mathrm{max}\left(%, %\right)", "max(%, %)"),
    ops.MIN: Form(r"\mathrm{min}\left(%, %\right)", "min(%, %)"),
    ops.EXP: Form(r"\exp\left(%\right)", "exp(%)"),
    ops.LOG: Form(r"\log\, %", "log %", _PRODUCT, operands=_ATOM),
    ops.SQRT: Form(r"\sqrt{%}", "√(%)"),
    ops.INDICATOR: Form(r"\mathbf{1}\left[%\right]", "1[%]"),
    ops.CASES: Form("", "", write=_by_arguments(_Printer._cases)),
    ops.CALL: Form(r"%\left(%\right)", "%(%)", write=_by_arguments(_Printer._call)),
    ops.ENTRY: Form("{%}_{%}", "%[%]", write=_by_arguments(_Printer._entry)),
    ops.MATMUL: Form(r"%\, %", "% %", _PRODUCT, _by_arguments(_Printer._matmul)),
    ops.TRANSPOSE: Form(r"{%}^{\top}", "%ᵀ", _POWER, _by_arguments(_Printer._transpose)),
    ops.TRACE: Form(r"\mathrm{tr}\, %", "tr %", _PRODUCT, operands=_ATOM),
    ops.NORM2: Form(r"{\left\|%\right\|}^{2}", "‖%‖²", _POWER),
    ops.IDENTITY: Form("I_{%}", "I"),
    ops.PART: Form(r"\left(% \;:\; %\right)", "(% : %)", write=_by_arguments(_Printer._part)),
    ops.FIRST: Form("{%}_{<%}", "%[:%]"),
    ops.TOGETHER: Form("", "", write=_by_arguments(_Printer._together)),
    ops.ARRAY: Form(r"{\left(%\right)}_{%}", "(% over %)", write=_by_arguments(_Printer._array)),
    ops.SUM: Form(r"\sum_{%}^{%} %", "Σ_% %", _BIG, _Printer._big_operator),
    ops.PRODUCT: Form(r"\prod_{%}^{%} %", "Π_% %", _BIG, _Printer._big_operator),
    ops.SUP: Form("", "", _BIG, _Printer._big_operator),
    ops.INF: Form("", "", _BIG, _Printer._big_operator),
    ops.E: Form(r"\mathbb{E}\left[%\right]", "E[%]"),
    ops.VAR: Form(r"\mathrm{Var}\left(%\right)", "Var(%)"),
    ops.COV: Form(r"\mathrm{Cov}\left(%, %\right)", "Cov(%, %)"),
    ops.PROB: Form(r"\mathbb{P}\left(%\right)", "P(%)", write=_by_arguments(_Printer._prob)),
    ops.E_GIVEN: Form(r"\mathbb{E}\left[% \mid %\right]", "E[% | %]", write=_Printer._given),
    ops.VAR_GIVEN: Form(r"\mathrm{Var}\left(% \mid %\right)", "Var(% | %)", write=_Printer._given),
    ops.COV_GIVEN: Form(r"\mathrm{Cov}\left(% \mid %\right)", "Cov(% | %)", write=_Printer._given),
    ops.PROB_GIVEN: Form(r"\mathbb{P}\left(% \mid %\right)", "P(% | %)", write=_Printer._given),
    ops.EQ: Form(" = ", " = ", _RELATION, _Printer._chain),
    ops.NE: Form(r" \ne ", " ≠ ", _RELATION, _Printer._chain),
    ops.LE: Form(r" \le ", " ≤ ", _RELATION, _Printer._chain),
    ops.LT: Form(" < ", " < ", _RELATION, _Printer._chain),
    ops.GE: Form(r" \ge ", " ≥ ", _RELATION, _Printer._chain),
    ops.GT: Form(" > ", " > ", _RELATION, _Printer._chain),
    ops.AND: Form(r" \quad\text{and}\quad ", "  and  ", _LOGIC, _Printer._connective),
    ops.OR: Form(r" \quad\text{or}\quad ", "  or  ", _LOGIC, _Printer._connective),
    ops.NOT: Form(r"\text{not }\left(%\right)", "not (%)", _LOGIC),
    ops.IMPLIES: Form(r" \;\Longrightarrow\; ", "  ⟹  ", _LOGIC, _Printer._connective),
    ops.IFF: Form(r" \;\Longleftrightarrow\; ", "  ⟺  ", _LOGIC, _Printer._connective),
    ops.FORALL: Form(r"% \quad\text{for all } %", "%  for all %", _LOGIC, _Printer._quantifier),
    ops.EXISTS: Form(r"% \quad\text{for some } %", "%  for some %", _LOGIC, _Printer._quantifier),
    ops.IN: Form(r"% \in %", "% ∈ %", _RELATION),
    ops.FIXED: Form(r"% \text{ fixed}", "% fixed", _RELATION, _by_arguments(_Printer._fixed)),
    ops.INDEPENDENT: Form(
        r"% \text{ is independent of } %",
        "% is independent of %",
        _RELATION,
        _by_arguments(_Printer._independent),
    ),
    ops.EXCHANGEABLE: Form(
        r"\text{the entries of } % \text{ are exchangeable}",
        "the entries of % are exchangeable",
        _RELATION,
    ),
    ops.GAUSSIAN: Form(
        r"% \sim \mathcal{N}\left(%, %\right)",
        "% ~ N(%, %)",
        _RELATION,
        _by_arguments(_Printer._gaussian),
    ),
    ops.SAMELAW: Form(r"% \overset{d}{=} %", "% has the law of %", _RELATION),
}


def _is_range(lower: Any, upper: Any) -> bool:
    """Whether they are x ≥ a and x ≤ b, which a book writes as a ≤ x ≤ b."""
    return (
        lower.op in (ops.GE, ops.GT)
        and upper.op in (ops.LE, ops.LT)
        and len(lower.args) == 2
        and lower.args[0] == upper.args[0]
    )


def _starts_with_minus(node: Any) -> bool:
    if node.op in (ops.MUL, ops.ADD, ops.SUB):
        left = node.args[0]
        return _starts_with_minus(left) and (
            node.op is not ops.MUL or left.op not in (ops.ADD, ops.SUB)
        )
    return node.op is ops.NEG or (isinstance(node, Number) and node.value < 0)


def _ends_open(node: Any) -> bool:
    """Whether a factor written after it would be read as a part of its last term."""
    if node.op in (ops.MUL, ops.NEG):
        return _ends_open(node.args[-1]) and node.args[-1].op not in (ops.ADD, ops.SUB)
    return FORMS[node.op].precedence in (_SUM, _BIG)


def _is_numeric(node: Any) -> bool:
    return isinstance(node, Number) or (bool(node.args) and all(map(_is_numeric, node.args)))
