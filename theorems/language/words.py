"""The words in which statements are written. docs/language.md is their reference."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.terms import Formula, Symbol, Term, TermLike, as_formula, as_term, make
from theorems.support.errors import StatementError

pi: Term = make(ops.PI)
oo: Term = make(ops.INFINITY)
#: What is known: a quantity, or a tuple of them.
Condition: TypeAlias = Term | Sequence[Term] | None


def Size(name: str, *, latex: str | None = None, about: str = "") -> Symbol:
    """A fixed positive integer, such as the number of points."""
    return Symbol(name, "size", fixed=True, latex=latex, about=about)


def Index(name: str, size: TermLike, *, latex: str | None = None, about: str = "") -> Symbol:
    """One of `size` positions. Sums, products and quantifiers run over it."""
    return Symbol(name, fixed=True, below=as_term(size), latex=latex, about=about)


def Variable(
    name: str,
    *shape: TermLike,
    over: Symbol | None = None,
    latex: str | None = None,
    about: str = "",
) -> Symbol:
    """A variable to quantify: over the members of a Set, or over all numbers or arrays."""
    if over is not None and getattr(over, "role", None) != "set":
        raise StatementError(f"{name}: over= takes a Set, not {over!r}.")
    return Symbol(name, "value", tuple(map(as_term, shape)), True, None, over, latex, about)


def Set(name: str, *, latex: str | None = None, about: str = "") -> Symbol:
    """A fixed collection, such as a class of predictors."""
    return Symbol(name, "set", fixed=True, latex=latex, about=about)


def _quantity(
    name: str,
    shape: Sequence[TermLike],
    *,
    role: Any = "value",
    fixed: bool = False,
    below: TermLike | None = None,
    latex: str | None = None,
    about: str = "",
    computed: str = "",
    extended: bool = False,
) -> Symbol:
    limit = None if below is None else as_term(below)
    return Symbol(
        name, role, tuple(map(as_term, shape)), fixed, limit, None, latex, about, computed, extended
    )


def Real(name: str, **options: Any) -> Symbol:
    """A number, or an object that only functions look into (a predictor, a data point).

    It is random unless `fixed=True`. `below=K` makes it one of the indices 0, ..., K - 1.
    `latex` says how it is typeset and `about` what it means. `computed` names the program or
    experiment whose output it is, so that the statement is about that alone. `extended=True`
    lets it be ±∞.
    """
    return _quantity(name, (), **options)


def Vector(name: str, size: TermLike, **options: Any) -> Symbol:
    """A vector, or a sample of `size` points. The options are those of `Real`."""
    return _quantity(name, (size,), **options)


def Matrix(name: str, rows: TermLike, columns: TermLike, **options: Any) -> Symbol:
    """A matrix. The options are those of `Real`."""
    return _quantity(name, (rows, columns), **options)


def Function(name: str, *shape: TermLike, **options: Any) -> Symbol:
    """A function whose values have `shape`. The options are those of `Real`."""
    return _quantity(name, shape, role="function", **options)


def _terms(op: Operator, *values: TermLike) -> Any:
    return make(op, *map(as_term, values))


def bind(op: Operator, body: Any, variables: Sequence[Symbol]) -> Any:
    return reduce(lambda inner, variable: make(op, variable, inner), reversed(variables), body)


def _condition(given: Term | Sequence[Term]) -> Term:
    members = given if isinstance(given, tuple | list) else [given]
    if not members or any(isinstance(member, Formula) for member in members):
        raise StatementError(
            "given= takes a quantity or a tuple of them. For an event A, give Indicator(A)."
        )
    return _terms(ops.TOGETHER, *members)


def _average(op: Operator, given: Condition, *args: Any) -> Term:
    return make(op, *args) if given is None else make(ops.GIVEN[op], *args, _condition(given))


def E(quantity: TermLike, *, given: Condition = None) -> Term:
    """The expectation. With `given`, it is the conditional one, and random."""
    return _average(ops.E, given, as_term(quantity))


def Var(quantity: TermLike, *, given: Condition = None) -> Term:
    """The variance of a number."""
    return _average(ops.VAR, given, as_term(quantity))


def Cov(first: TermLike, second: TermLike, *, given: Condition = None) -> Term:
    """The covariance of two numbers."""
    return _average(ops.COV, given, as_term(first), as_term(second))


def P(event: Formula, *, given: Condition = None) -> Term:
    """The probability."""
    return _average(ops.PROB, given, as_formula(event))


def Indicator(condition: Formula) -> Term:
    """1 where the condition holds, and 0 elsewhere."""
    return make(ops.INDICATOR, as_formula(condition))


def Cases(*branches: tuple[TermLike, Formula], otherwise: TermLike) -> Term:
    """The value of the first `(value, condition)` whose condition holds."""
    flat = [node for value, when in branches for node in (as_term(value), as_formula(when))]
    return make(ops.CASES, *flat, as_term(otherwise))


def Sum(body: TermLike, index: Symbol, *more: Symbol) -> Term:
    """The sum over one or more indices."""
    return bind(ops.SUM, as_term(body), (index, *more))


def Mean(body: TermLike, index: Symbol) -> Term:
    """The sum over an index, divided by its size."""
    total = Sum(body, index)
    return _terms(ops.DIV, 1, as_term(index.below)) * total


def Product(body: TermLike, index: Symbol) -> Term:
    """The product over an index."""
    return make(ops.PRODUCT, index, as_term(body))


def Sup(body: TermLike, variable: Symbol) -> Term:
    """The maximum over an Index, or the supremum over a Set or over all numbers or vectors."""
    return make(ops.SUP, variable, as_term(body))


def Inf(body: TermLike, variable: Symbol) -> Term:
    """The minimum over an Index, or the infimum over a Set or over all numbers or vectors."""
    return make(ops.INF, variable, as_term(body))


def Array(entry: TermLike, index: Symbol, *more: Symbol) -> Term:
    """The vector or matrix with this entry at these indices."""
    return bind(ops.ARRAY, as_term(entry), (index, *more))


def Max(first: TermLike, second: TermLike, *more: TermLike) -> Term:
    """The largest of some numbers."""
    return reduce(partial(_terms, ops.MAX), more, _terms(ops.MAX, first, second))


def Min(first: TermLike, second: TermLike, *more: TermLike) -> Term:
    """The smallest of some numbers."""
    return reduce(partial(_terms, ops.MIN), more, _terms(ops.MIN, first, second))


def NormalCDF(quantity: TermLike) -> Term:
    """Φ, the distribution function of the standard normal law."""
    return _terms(ops.NORMAL_CDF, quantity)


def Inverse(matrix: Term) -> Term:
    """The inverse of a square matrix of full rank."""
    return _terms(ops.INVERSE, matrix)


def Rank(matrix: Term) -> Term:
    """The number of linearly independent columns."""
    return _terms(ops.RANK, matrix)


def Exp(quantity: TermLike) -> Term:
    """The exponential."""
    return _terms(ops.EXP, quantity)


def Log(quantity: TermLike) -> Term:
    """The natural logarithm."""
    return _terms(ops.LOG, quantity)


def Sqrt(quantity: TermLike) -> Term:
    """The non-negative square root."""
    return _terms(ops.SQRT, quantity)


def Norm2(array: TermLike) -> Term:
    """The sum of the squared entries."""
    return _terms(ops.NORM2, array)


def Trace(matrix: Term) -> Term:
    """The sum of the diagonal."""
    return _terms(ops.TRACE, matrix)


def Identity(size: TermLike) -> Term:
    """The identity matrix."""
    return _terms(ops.IDENTITY, size)


def Eq(first: TermLike, second: TermLike, *more: TermLike) -> Formula:
    """All of these are equal. A proof checks a longer chain link by link."""
    return _terms(ops.EQ, first, second, *more)


def Ne(first: TermLike, second: TermLike) -> Formula:
    """Two numbers differ."""
    return _terms(ops.NE, first, second)


def And(*conditions: Formula) -> Formula:
    """All of the conditions hold."""
    parts = [as_formula(condition) for condition in conditions]
    return parts[0] if len(parts) == 1 else make(ops.AND, *parts)


def Or(*conditions: Formula) -> Formula:
    """At least one of the conditions holds."""
    return make(ops.OR, *map(as_formula, conditions))


def Not(condition: Formula) -> Formula:
    """The condition fails."""
    return make(ops.NOT, as_formula(condition))


def Implies(condition: Formula, consequence: Formula) -> Formula:
    """Where the condition holds, so does the consequence."""
    return make(ops.IMPLIES, as_formula(condition), as_formula(consequence))


def Iff(first: Formula, second: Formula) -> Formula:
    """The two conditions hold together or fail together."""
    return make(ops.IFF, as_formula(first), as_formula(second))


def _listed(variables: Symbol | Sequence[Symbol]) -> Sequence[Symbol]:
    return variables if isinstance(variables, tuple | list) else [variables]  # type: ignore[list-item]


def ForAll(variables: Symbol | Sequence[Symbol], condition: Formula) -> Formula:
    """The condition holds for every value of the variables."""
    return bind(ops.FORALL, as_formula(condition), _listed(variables))


def Exists(variables: Symbol | Sequence[Symbol], condition: Formula) -> Formula:
    """The condition holds for some value of the variables."""
    return bind(ops.EXISTS, as_formula(condition), _listed(variables))


def In(member: TermLike, collection: Symbol) -> Formula:
    """Membership of a Set."""
    return _terms(ops.IN, member, collection)


def Fixed(quantity: Term, *more: Term) -> Formula:
    """These quantities are the same on every outcome: they do not depend on the data."""
    return _terms(ops.FIXED, quantity, *more)


def together(group: Term | Sequence[Term]) -> Term:
    return _terms(ops.TOGETHER, *group) if isinstance(group, tuple | list) else as_term(group)


def Independent(
    first: Term | Sequence[Term], second: Term | Sequence[Term] | None = None
) -> Formula:
    """Two quantities or tuples are independent; given one vector, its entries are, mutually."""
    return make(ops.INDEPENDENT, *map(together, [first] if second is None else [first, second]))


def SameLaw(first: Term | Sequence[Term], second: Term | Sequence[Term]) -> Formula:
    """Two quantities, or two tuples of them, have the same distribution."""
    return make(ops.SAMELAW, together(first), together(second))


def Exchangeable(sample: Term) -> Formula:
    """No reordering of the vector's entries changes its distribution."""
    return _terms(ops.EXCHANGEABLE, sample)


def Gaussian(
    quantity: Term, mean: TermLike, variance: TermLike, given: Condition = None
) -> Formula:
    """A number or vector is Gaussian, with this mean and this variance or covariance matrix.

    With `given`, that is its conditional law, and the two are functions of the condition.
    """
    return _terms(
        ops.GAUSSIAN, quantity, mean, variance, *([] if given is None else [_condition(given)])
    )
