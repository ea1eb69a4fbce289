"""Terms as SymPy's own expressions, and back. What comes back is a proposal, for a step to check."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from theorems.language import operators as ops
from theorems.language import words
from theorems.language.habits import FOR_SYMPY
from theorems.language.operators import Operator
from theorems.language.substitution import substitute
from theorems.language.terms import Formula, Node, Number, Symbol, Term, as_term, make
from theorems.support.errors import StatementError


class StandIn(sympy.Symbol):
    """A SymPy symbol that remembers what it stands for."""

    node: Any

    def __new__(cls, node: Any) -> StandIn:
        is_whole = getattr(node, "is_size", False) or getattr(node, "below", None) is not None
        facts = (
            {"integer": True, "positive" if node.is_size else "nonnegative": True}
            if is_whole
            else {}
        )
        kind = "extended_real" if node.extended else "real"
        self = sympy.Symbol.__xnew__(
            cls, getattr(node, "name", None) or str(node), **{kind: True}, **facts
        )
        self.node = node
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), repr(self.node._hashable_content()))

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.node,), {}


@cache
def _opaque(head: Operator | Symbol) -> Any:
    """An undefined function, for an operator that SymPy lacks or a Function."""
    return sympy.Function(head.name, stands_for=head)


def _array(node: Any) -> Any:
    rows, columns = (*map(to_sympy, node.shape), 1)[:2]
    return sympy.MatrixSymbol(StandIn(node), rows, columns)


def _matmul(node: Any, left: Any, right: Any) -> Any:
    if len(node.args[0].shape) == 2:
        return left * right
    return (left.T * right).T if node.shape else sympy.Trace(left.T * right)


def _entry(node: Any, array: Any, *at: Any) -> Any:
    return _array(node) if node.shape else MatrixElement(array, *(*at, 0)[:2])


def _over(kind: Any) -> Callable[..., Any]:
    return lambda node, i, body: (
        _array(node) if node.shape else kind(body, (i, 0, to_sympy(node.args[0].below) - 1))
    )


def _plainly(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda node, *args: function(*args)


def _compared(relation: Any) -> Callable[..., Any]:
    def compare(node: Any, *sides: Any) -> Any:
        if any(arg.shape for arg in node.args):
            raise StatementError(f"SymPy compares numbers alone. Write '{node}' entry by entry.")
        return sympy.And(*map(relation, sides, sides[1:]))

    return compare


_RELATIONS = {
    ops.EQ: sympy.Eq,
    ops.NE: sympy.Ne,
    ops.LE: sympy.Le,
    ops.LT: sympy.Lt,
    ops.GE: sympy.Ge,
    ops.GT: sympy.Gt,
}
_ALIKE = {
    ops.ABS: sympy.Abs,
    ops.MAX: sympy.Max,
    ops.MIN: sympy.Min,
    ops.EXP: sympy.exp,
    ops.LOG: sympy.log,
    ops.TRACE: sympy.Trace,
    ops.TRANSPOSE: sympy.Transpose,
    ops.INVERSE: sympy.Inverse,
    ops.AND: sympy.And,
    ops.OR: sympy.Or,
    ops.NOT: sympy.Not,
    ops.IMPLIES: sympy.Implies,
    ops.IFF: sympy.Equivalent,
}
#: From a node and its arguments as SymPy has them. Any other operator is an undefined function.
WAYS: dict[Operator, Callable[..., Any]] = {
    **{op: _plainly(function) for op, function in _ALIKE.items()},
    **{op: _compared(relation) for op, relation in _RELATIONS.items()},
    ops.NUMBER: lambda node: sympy.Rational(node.value.numerator, node.value.denominator),
    ops.SYMBOL: lambda node: _array(node) if node.shape and node.role == "value" else StandIn(node),
    ops.PI: lambda node: sympy.pi,
    ops.INFINITY: lambda node: sympy.oo,
    ops.FINITE: lambda node, inner: inner,
    ops.ADD: _plainly(operator.add),
    ops.SUB: _plainly(operator.sub),
    ops.NEG: _plainly(operator.neg),
    ops.MUL: _plainly(operator.mul),
    ops.DIV: _plainly(operator.truediv),
    ops.POW: _plainly(operator.pow),
    ops.SQRT: _plainly(sympy.sqrt),
    ops.NORMAL_CDF: lambda node, x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    ops.INDICATOR: lambda node, event: sympy.Piecewise((1, event), (0, True)),
    ops.CASES: lambda node, *parts: sympy.Piecewise(
        *zip(parts[::2], (*parts[1::2], True), strict=True)
    ),
    ops.CALL: lambda node, _, *args: _array(node) if node.shape else _opaque(node.args[0])(*args),
    ops.ENTRY: _entry,
    ops.MATMUL: _matmul,
    ops.NORM2: lambda node, x: sympy.Trace(x.T * x) if node.args[0].shape else x**2,
    ops.IDENTITY: _plainly(sympy.Identity),
    ops.SUM: _over(sympy.Sum),
    ops.PRODUCT: _over(sympy.Product),
}


def to_sympy(term: Any) -> Any:
    """The term or formula as a SymPy expression. A vector becomes a matrix of one column.

    SymPy simplifies as it builds, so x / x comes back as 1.
    """
    node = term if isinstance(term, Node) else as_term(term)
    if node.op in WAYS:
        return WAYS[node.op](node, *map(to_sympy, node.args))
    if node.op.is_formula:
        raise StatementError(
            f"SymPy has nothing like '{node}'. Give it the terms or comparisons inside."
        )
    if node.shape:  # type: ignore[attr-defined]
        return _array(node)
    try:
        return _opaque(node.op)(*map(to_sympy, node.args))
    except StatementError:
        return StandIn(node)


def from_sympy(expression: Any) -> Any:
    """The term or formula for a SymPy expression. A symbol that is SymPy's own becomes a `Real`."""
    if isinstance(expression, Node):
        return expression
    if not isinstance(expression, sympy.Basic):
        return as_term(expression)
    if getattr(expression, "is_Matrix", False):
        return _matrix(expression)[0]
    if isinstance(expression, sympy.Symbol):
        return expression.node if isinstance(expression, StandIn) else words.Real(expression.name)
    if expression.is_Rational:
        return Number(Fraction(int(expression.p), int(expression.q)))
    if expression in _CONSTANTS:
        return _CONSTANTS[expression]
    for kind, back in _BACK.items():
        if isinstance(expression, kind):
            return back(expression)
    head = getattr(expression, "stands_for", None)
    kinds = (op for op, kind in (_ALIKE | _RELATIONS).items() if type(expression) is kind)
    if (head := head or next(kinds, None)) is None:
        raise StatementError(
            f"The language has no word for SymPy's {type(expression).__name__}, in '{expression}'."
        )
    args = list(
        map(
            from_sympy,
            sympy.ordered(expression.args) if head in (ops.MAX, ops.MIN) else expression.args,
        )
    )
    if head in (ops.MAX, ops.MIN):
        return reduce(lambda a, b: make(head, a, b), args)
    return head(*args) if isinstance(head, Symbol) else make(head, *args)


def _sum(expression: Any) -> Term:
    first, *rest = sorted(expression.as_ordered_terms(), key=lambda t: t.could_extract_minus_sign())
    total = from_sympy(first)
    for part in rest:
        total = (
            total - from_sympy(-part)
            if part.could_extract_minus_sign()
            else total + from_sympy(part)
        )
    return total


def _product(expression: Any) -> Term:
    if expression.as_coeff_Mul()[0] < 0:
        return -from_sympy(-expression)
    top, bottom = sympy.fraction(expression, exact=True)
    if bottom != 1:
        return from_sympy(top) / from_sympy(bottom)
    return reduce(operator.mul, map(from_sympy, expression.as_ordered_factors()))


def _power(expression: Any) -> Term:
    base, exponent = expression.args
    if exponent.is_Rational and exponent < 0:
        return 1 / from_sympy(base**-exponent)
    return (
        words.Sqrt(from_sympy(base))
        if exponent == sympy.S.Half
        else from_sympy(base) ** from_sympy(exponent)
    )


def _cases(expression: Any) -> Term:
    *branches, (last, when) = expression.args
    if when != sympy.true:
        raise StatementError(f"'{expression}' has no value in some case.")
    if last == 0 and [value for value, _ in branches] == [1]:
        return words.Indicator(from_sympy(branches[0][1]))
    return words.Cases(
        *((from_sympy(v), from_sympy(c)) for v, c in branches), otherwise=from_sympy(last)
    )


def _bound(expression: Any) -> Term:
    body = from_sympy(expression.function)
    for index, low, high in expression.limits:
        variable = from_sympy(index)
        if low != 0 or variable.below is None or to_sympy(variable.below) != high + 1:
            raise StatementError(f"'{expression}' does not run over the whole of an Index.")
        body = make(ops.SUM if isinstance(expression, sympy.Sum) else ops.PRODUCT, variable, body)
    return body


def _matrix(expression: Any) -> tuple[Term, bool]:
    """The term, and whether SymPy has it as a row."""
    if isinstance(expression, sympy.MatrixSymbol) and isinstance(expression.args[0], StandIn):
        return expression.args[0].node, False
    if isinstance(expression, sympy.Identity):
        return words.Identity(from_sympy(expression.rows)), False
    if isinstance(expression, sympy.MatAdd):
        parts, rows = zip(*map(_matrix, expression.args), strict=True)
        return reduce(operator.add, parts), rows[0]
    if isinstance(expression, sympy.MatMul):
        scale, factors = expression.as_coeff_matrices()
        product, is_row = reduce(_multiplied, map(_matrix, factors))
        return (product if scale == 1 else from_sympy(scale) * product), is_row
    if isinstance(expression, sympy.Transpose):
        inner, is_row = _matrix(expression.arg)
        return (inner.T, False) if len(inner.shape) == 2 else (inner, not is_row)
    if isinstance(expression, sympy.MatPow) and expression.exp.is_Integer and expression.exp:
        base = _matrix(expression.base)[0]
        return reduce(
            operator.matmul,
            [base if expression.exp > 0 else words.Inverse(base)] * abs(int(expression.exp)),
        ), False
    raise StatementError(f"The language has no word for the matrix '{expression}'.")


def _multiplied(left: tuple[Term, bool], right: tuple[Term, bool]) -> tuple[Term, bool]:
    (a, is_row), (b, then_row) = left, right
    if not (a.shape and b.shape):
        return a * b, is_row if a.shape else then_row
    if then_row:
        raise StatementError(
            f"The language has no outer product. Write that of '{a}' and '{b}' with Array."
        )
    return a @ b, is_row and len(b.shape) == 2


def _trace(expression: Any) -> Term:
    inner = _matrix(expression.arg)[0]
    if inner.op is ops.MATMUL and inner.args[0] == (
        inner.args[1].T if inner.shape else inner.args[1]
    ):
        return words.Norm2(inner.args[1])
    return words.Trace(inner) if inner.shape else inner


def _element(expression: Any) -> Term:
    array, is_row = _matrix(expression.parent)
    at = (expression.j,) if is_row else (expression.i, expression.j)[: len(array.shape)]
    return array[tuple(map(from_sympy, at))] if array.shape else array


_CONSTANTS = {
    sympy.pi: words.pi,
    sympy.E: words.Exp(1),
    sympy.oo: words.oo,
    -sympy.oo: -words.oo,
    sympy.true: Number(0) <= 1,
    sympy.false: Number(1) <= 0,
}
_BACK: dict[Any, Callable[[Any], Term]] = {
    sympy.Add: _sum,
    sympy.Mul: _product,
    sympy.Pow: _power,
    sympy.Piecewise: _cases,
    (sympy.Sum, sympy.Product): _bound,
    sympy.Trace: _trace,
    MatrixElement: _element,
    sympy.erf: lambda e: 2 * words.NormalCDF(from_sympy(sympy.sqrt(2) * e.args[0])) - 1,  # type: ignore[dict-item, return-value]
    sympy.erfc: lambda e: 2 * words.NormalCDF(from_sympy(-sympy.sqrt(2) * e.args[0])),  # type: ignore[dict-item, return-value]
    sympy.sign: lambda e: from_sympy(
        sympy.Piecewise((1, e.args[0] > 0), (-1, e.args[0] < 0), (0, True))
    ),
    sympy.KroneckerDelta: lambda e: words.Indicator(words.Eq(*map(from_sympy, e.args[:2]))),
}


def as_sympy(name: str, node: Any, *arguments: Any, **options: Any) -> Any:
    """What one of SymPy's own functions gives for a term."""
    if name == "subs":
        pairs = dict([arguments] if len(arguments) == 2 else arguments[0])
        if not all(isinstance(key, Symbol) for key in pairs):
            raise StatementError(
                "subs takes symbols. For more, call to_sympy(term).subs(...) and from_sympy."
            )
        return substitute(node, {key: as_term(value) for key, value in pairs.items()})
    if name in ("expand", "factor", "simplify") and not isinstance(node, Formula):
        return from_sympy(getattr(sympy, name)(to_sympy(node)))
    raise StatementError(f"SymPy's {name} takes no term. {FOR_SYMPY}")
