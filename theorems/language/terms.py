"""The syntax trees of statements.

They are SymPy objects that never simplify themselves: `x / x` stays a division, `x > 0` stays a
condition, and terms keep the order in which their author wrote them.
"""

from __future__ import annotations

import numbers
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, Literal, TypeAlias

import sympy

from theorems.language import operators as ops
from theorems.language import ranges
from theorems.language.habits import FOR_SYMPY, Habits
from theorems.language.operators import Operator
from theorems.support.display import rendered
from theorems.support.errors import StatementError

Role: TypeAlias = Literal["value", "size", "function", "set"]


MAX_PARTS, MAX_DEPTH = 20_000, 400
# Each level of a formula takes a few frames to print, evaluate or pickle.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 8 * MAX_DEPTH))


class Node(Habits, sympy.Basic):
    """An operator applied to arguments."""

    op: Operator
    #: In place of SymPy's property, which is slower to read.
    args: tuple[Any, ...] = ()
    _free: frozenset[Symbol] | None = None
    #: The number of operators and symbols in it, and how deeply they are nested.
    _parts = _depth = 1
    _hash: int | None = None
    #: For the evaluator's use.
    _key: Any = None
    #: Whether its value may be ±∞.
    extended = False

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self.op.name, *self.args)

    @property
    def unpacked(self) -> tuple[Any, ...]:
        """The operator and then the arguments, for a `match` statement."""
        return (self.op, *self.args)

    @property
    def func(self) -> Callable[..., Any]:
        if not self.args:
            raise StatementError(f"SymPy cannot take '{self}' apart. {FOR_SYMPY}")
        return partial(make, self.op)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return make, (self.op, *self.args)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self._hashable_content())
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other or type(self) is not type(other) or hash(self) != hash(other):
            return self is other
        return self._hashable_content() == other._hashable_content()  # type: ignore[attr-defined]

    def _latex(self, printer: Any = None) -> str:
        return rendered("latex", self)

    def _sympystr(self, printer: Any = None) -> str:
        return rendered("text", self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"


class Formula(Node):
    """Something that is true or false, such as `x <= 1`."""

    def __bool__(self) -> bool:
        raise StatementError(
            f"'{self}' has no truth value in Python. Write And(a <= b, b <= c) for a chain, "
            "and And, Or, Not for and, or, not."
        )

    def __and__(self, other: Formula) -> Formula:
        return make(ops.AND, self, as_formula(other))

    def __or__(self, other: Formula) -> Formula:
        return make(ops.OR, self, as_formula(other))

    def __add__(self, other: object) -> Term:
        return as_term(self)

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __add__

    def __invert__(self) -> Formula:
        return make(ops.NOT, self)


class Term(Node):
    """A number, vector or matrix, random or not."""

    shape: tuple[Term, ...] = ()

    def __add__(self, other: TermLike) -> Term:
        return make(ops.ADD, self, as_term(other))

    def __radd__(self, other: TermLike) -> Term:
        return make(ops.ADD, as_term(other), self)

    def __sub__(self, other: TermLike) -> Term:
        return make(ops.SUB, self, as_term(other))

    def __rsub__(self, other: TermLike) -> Term:
        return make(ops.SUB, as_term(other), self)

    def __mul__(self, other: TermLike) -> Term:
        return make(ops.MUL, self, as_term(other))

    def __rmul__(self, other: TermLike) -> Term:
        return make(ops.MUL, as_term(other), self)

    def __truediv__(self, other: TermLike) -> Term:
        return make(ops.DIV, self, as_term(other))

    def __rtruediv__(self, other: TermLike) -> Term:
        return make(ops.DIV, as_term(other), self)

    def __pow__(self, other: TermLike) -> Term:
        is_root = isinstance(other, float) and other == 0.5
        return make(ops.SQRT, self) if is_root else make(ops.POW, self, _short(other))

    def __rpow__(self, other: TermLike) -> Term:
        return make(ops.POW, _short(other), self)

    def __matmul__(self, other: TermLike) -> Term:
        return make(ops.MATMUL, self, as_term(other))

    def __le__(self, other: TermLike) -> Formula:
        return make(ops.LE, self, as_term(other))

    def __lt__(self, other: TermLike) -> Formula:
        return make(ops.LT, self, as_term(other))

    def __ge__(self, other: TermLike) -> Formula:
        return make(ops.GE, self, as_term(other))

    def __gt__(self, other: TermLike) -> Formula:
        return make(ops.GT, self, as_term(other))

    def __neg__(self) -> Term:
        return make(ops.NEG, self)

    def __abs__(self) -> Term:
        return make(ops.ABS, self)

    def __getitem__(self, at: TermLike | tuple[TermLike, ...]) -> Term:
        return make(ops.ENTRY, self, *map(as_term, at if isinstance(at, tuple) else (at,)))

    def __call__(self, *arguments: TermLike) -> Term:
        return make(ops.CALL, self, *map(as_term, arguments))

    @property
    def T(self) -> Term:
        return make(ops.TRANSPOSE, self)

    @property
    def members(self) -> tuple[Term, ...]:
        """The quantities of a tuple, or else this one."""
        return self.args if self.op is ops.TOGETHER else (self,)

    @property
    def is_size(self) -> bool:
        return ranges.is_size(self)

    def is_index(self, size: Term) -> bool:
        """Whether the declarations alone place every entry in 0, ..., size - 1."""
        if (sources := self.op.passes_on) is not None:
            return all(arg.is_index(size) for arg in self.args[sources])
        return ranges.is_below(self, size)

    def where(self, index: Symbol, condition: Formula) -> Term:
        """The part of this sample whose positions `index` meet `condition`, in order."""
        return make(
            ops.PART, self, make(ops.ARRAY, index, make(ops.INDICATOR, as_formula(condition)))
        )

    def first(self, count: TermLike) -> Term:
        """The first `count` points of this sample."""
        return make(ops.FIRST, self, as_term(count))


class Compound(Term):
    """A term with arguments. Being no parent of Symbol, it keeps Python from flipping `a >= b`."""


class Number(Term):
    op = ops.NUMBER
    value: Fraction

    def __new__(cls, value: Fraction | int) -> Number:
        self = sympy.Basic.__new__(cls)
        self.value = Fraction(value)
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self.value,)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Number, (self.value,)


class Symbol(Term):
    """A named quantity. `below` makes its values indices; `over` confines a variable to a set."""

    op = ops.SYMBOL
    name: str
    role: Role
    fixed: bool
    below: Term | None
    over: Symbol | None
    latex: str | None
    about: str
    #: The program or experiment whose output it is.
    computed: str

    def __new__(
        cls,
        name: str,
        role: Role = "value",
        shape: tuple[Term, ...] = (),
        fixed: bool = False,
        below: Term | None = None,
        over: Symbol | None = None,
        latex: str | None = None,
        about: str = "",
        computed: str = "",
        extended: bool = False,
    ) -> Symbol:
        if extended and (shape or below is not None):
            raise StatementError(
                f"{name}: only a number, or a function to numbers, can be extended."
            )
        if not isinstance(computed, str):
            raise StatementError(
                f"{name}: computed= takes a text that names a program or an experiment."
            )
        if not (isinstance(name, str) and name.isidentifier()):
            raise StatementError(f"A symbol's name must be a Python identifier, not {name!r}.")
        for size in (*shape, *([] if below is None else [below])):
            if not size.is_size:
                raise StatementError(f"{name}: '{size}' is not a Size or a positive integer.")
        self = sympy.Basic.__new__(cls)
        self.name, self.role, self.shape, self.fixed = name, role, tuple(map(tidy, shape)), fixed
        self.below, self.over, self.extended = below and tidy(below), over, bool(extended)
        self.latex, self.about = latex, about
        self.computed = " ".join(computed.split())
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        declared = (self.name, self.role, self.shape, self.fixed, self.below, self.over)
        return (*declared, self.computed, self.extended)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Symbol, (
            *self._hashable_content()[:-2],
            self.latex,
            self.about,
            self.computed,
            self.extended,
        )

    @property
    def is_size(self) -> bool:
        return self.role == "size"

    @property
    def is_unconfined(self) -> bool:
        """Whether, as a bound variable, it runs over all numbers or arrays."""
        return self.below is None and self.over is None

    def changed(self, **changes: Any) -> Symbol:
        names = (
            "name",
            "role",
            "shape",
            "fixed",
            "below",
            "over",
            "latex",
            "about",
            "computed",
            "extended",
        )
        return Symbol(**{name: getattr(self, name) for name in names} | changes)


TermLike: TypeAlias = Term | int | Fraction


def tidy(size: Term) -> Term:
    """One spelling for each size, so that shapes can be compared."""
    if not size.args or (form := ranges.affine(size)) is None:
        return size
    sizes = sorted(form.keys() - {None}, key=lambda symbol: symbol.name)
    parts = [symbol if form[symbol] == 1 else form[symbol] * symbol for symbol in sizes]
    first, *rest = *parts, *[Number(form.get(None, 0))] * (None in form or not parts)  # type: ignore[misc]
    return sum(rest, first)


def _short(value: Any) -> Term:
    """Python turns a Fraction into a float before it asks a term for a power."""
    is_float = isinstance(value, float) and abs(value) < 1e9
    fraction = Fraction(value).limit_denominator(10**4) if is_float else None
    return as_term(fraction if fraction is not None and float(fraction) == value else value)


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        raise StatementError(
            f"Statements hold no floats, and {value} is one. "
            "Write a Fraction, or x / 2 for 0.5 * x."
        )
    if isinstance(value, Formula):
        raise StatementError(f"'{value}' is a condition. As a number it is Indicator({value}).")
    if isinstance(value, sympy.Basic):
        return rendered("from_sympy", value)
    raise StatementError(
        f"Expected a quantity, got {value!r}. Declare symbols with Real, Vector and the like."
    )


def as_formula(value: Any) -> Formula:
    if isinstance(value, Formula):
        return value
    hint = " Write Eq(a, b) and Ne(a, b), not == and !=." if isinstance(value, bool) else ""
    raise StatementError(f"Expected a condition such as x <= 1, got {value!r}.{hint}")


def make(op: Operator, *args: Any) -> Any:
    """Build a node, refusing one whose arguments do not fit together."""
    if not isinstance(op, Operator) or op in (ops.NUMBER, ops.SYMBOL):
        raise StatementError(f"There is no operator {op!r}.")
    if not op.takes(len(args)):
        raise StatementError(f"'{op}' does not take {len(args)} argument(s).")
    _check_roles(op, args)
    if op.binds:
        _check_bindable(args[0])
    if op is ops.FINITE and not args[0].extended:
        return args[0]
    if op is ops.TOGETHER:
        args = tuple(member for arg in args for member in arg.members)
    args, extended = _with_infinities(op, args) if any(a.extended for a in args) else (args, False)
    if (shape := op.shape(*args)) is None:
        raise _misfit(op, args[op.binds :])
    node = sympy.Basic.__new__(Formula if op.is_formula else Compound, *args)
    node.op, node.args = op, args
    node._parts = 1 + sum([arg._parts for arg in args])
    node._depth = 1 + max([arg._depth for arg in args], default=0)
    if node._parts > MAX_PARTS or node._depth > MAX_DEPTH:
        raise StatementError(
            f"A formula may have {MAX_PARTS:,} parts, nested {MAX_DEPTH} deep, and this one has more. "
            "Name what repeats with claim.define, and write a long sum with Sum."
        )
    if isinstance(node, Term):
        is_open = op in (ops.SUP, ops.INF) and args[0].is_unconfined
        node.shape, node.extended = shape, extended or is_open or op is ops.INFINITY
    return node


def _with_infinities(op: Operator, args: tuple[Any, ...]) -> tuple[tuple[Any, ...], bool]:
    """The arguments, each marked as finite where it has to be, and whether the result may not be."""
    # The finite part says less than the whole, so it cannot stand in for it in a law or a condition.
    wholes = args if op.sort == "law" or op is ops.TOGETHER else args[-1:] * op.conditional
    for arg in wholes:
        if arg.extended and getattr(arg, "role", "") != "function":
            raise StatementError(
                f"'{arg}' may be infinite, and laws and conditions take real values."
            )
    is_over_a_set = op.binds and args[0].over is not None
    is_scalar = op is not ops.MUL or not any(arg.shape for arg in args)
    free = len(args) if op.takes_infinite and is_scalar and not is_over_a_set else 0
    if op is ops.CALL or (op is ops.MUL and free and args[0].extended):
        free = 1
    args = (
        *args[:free],
        *(
            make(ops.FINITE, a) if a.extended and getattr(a, "role", "") != "function" else a
            for a in args[free:]
        ),
    )
    return args, op is not ops.FINITE and any(arg.extended for arg in args[:free])


def _check_roles(op: Operator, args: tuple[Any, ...]) -> None:
    for position, arg in enumerate(args):
        role = arg.role if isinstance(arg, Symbol) else "value"
        if wanted := op.roles.get(position):
            if role != wanted:
                raise StatementError(f"'{arg}' is not a {wanted.title()}.")
        elif role == "set" or (role == "function" and not op.takes_functions):
            raise StatementError(f"'{arg}' is a {role.title()}, and cannot be used as a quantity.")


def _check_bindable(variable: Any) -> None:
    if not (
        isinstance(variable, Symbol)
        and variable.role == "value"
        and variable.fixed
        and not variable.extended
    ):
        raise StatementError(f"'{variable}' cannot be bound. Declare it with Index or Variable.")
    if variable.below is not None and variable.shape:
        raise StatementError(f"'{variable}' is an array of indices, which cannot be bound.")


def _misfit(op: Operator, args: tuple[Any, ...]) -> StatementError:
    described = " and ".join(
        f"'{arg}' ({' × '.join(map(str, arg.shape)) or 'a number'})"
        for arg in args
        if isinstance(arg, Term)
    )
    hint = " Use @ for a matrix or inner product." if op is ops.MUL else ""
    return StatementError(f"'{op}' does not apply to {described}.{hint}")
