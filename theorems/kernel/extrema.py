"""Which suprema and infima over sets may be used: those that the statement supposes to exist.

A supposition is written `ForAll(parameters, Eq(extremum, extremum))`, so that substitution
treats its parameters as it does any bound variable.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from theorems.language import operators as ops
from theorems.language.statements import Statement
from theorems.language.substitution import (
    instantiate,
    renamed_apart,
    strip_forall,
    substitute,
    walk,
)
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Node, Symbol, Term, make
from theorems.language.words import And, Eq, Exists, ForAll, Implies, In
from theorems.support.errors import StatementError

Bound = tuple[Symbol, ...]


def set_extrema(node: Node) -> Iterator[tuple[Term, Bound]]:
    for term, bound in walk(node):
        if term.op in (ops.SUP, ops.INF) and term.args[0].over is not None:
            yield term, bound


def suppositions(node: Node, parameters: Sequence[Symbol] = ()) -> Iterator[Formula]:
    """Each extremum that mentions no bound variable exists, for all values of the parameters."""
    for term, bound in set_extrema(node):
        used = [parameter for parameter in parameters if parameter in free_symbols(term)]
        if free_symbols(term).isdisjoint(bound) and all(p.over is None for p in used):
            yield ForAll(used, Eq(term, term))


def supposed_by(statement: Statement) -> list[Formula]:
    """That each of its suprema and infima over a set exists."""
    defined = (s for d in statement.definitions for s in suppositions(d.body, d.variables))
    written = (s for formula in statement.formulas for s in suppositions(formula))
    return list(dict.fromkeys([*defined, *written, *statement.supposed]))


def parts_of(supposition: Formula) -> tuple[Term, Bound]:
    parameters, body = strip_forall(supposition)
    return body.args[0], tuple(parameters)


def covers(supposition: Formula, term: Term, bound: Collection[Symbol] = ()) -> bool:
    """Whether the supposition gives `term` a value, whatever the `bound` variables are."""
    return values_for(*parts_of(supposition), term, bound) is not None


def values_for(
    pattern: Term, parameters: Collection[Symbol], term: Term, bound: Collection[Symbol] = ()
) -> dict[Symbol, Term] | None:
    """Values that the parameters may take, and that make the pattern this term."""
    values: dict[Symbol, Term] = {}

    def same(left: Node, right: Node, ours: Bound, theirs: Bound) -> bool:
        if isinstance(left, Symbol):
            if left in ours:
                return right in theirs and ours.index(left) == theirs.index(right)
            if not free_symbols(right).isdisjoint(theirs):
                return False
            if left in parameters and isinstance(right, Term):
                return values.setdefault(left, right) == right
            return left == right and left not in bound
        if not left.args or (left.op, len(left.args)) != (right.op, len(right.args)):
            return left == right and not left.args
        if left.op.binds:
            (mine, body), (other, other_body) = left.args, right.args
            alike = mine.changed(name=other.name) == other
            return alike and same(body, other_body, (mine, *ours), (other, *theirs))
        return all(same(a, b, ours, theirs) for a, b in zip(left.args, right.args, strict=True))

    if pattern.op is not term.op and pattern not in parameters:
        return None
    if not same(pattern, term, (), ()):
        return None
    if any(p.over is not None and getattr(v, "over", None) != p.over for p, v in values.items()):
        return None
    try:
        instantiate(pattern, values)
    except StatementError:
        return None
    return values


def exists(term: Term, supposed: Collection[Formula], bound: Collection[Symbol] = ()) -> bool:
    return any(covers(supposition, term, bound) for supposition in supposed)


def bounded(of: Term, bound: Term) -> Formula:
    """The laws of an extremum that nothing supposes to exist, once its terms are bounded."""
    if of.op not in (ops.SUP, ops.INF) or bound.extended:
        raise StatementError(
            f"The law supremum takes a Sup or an Inf and a real bound, not '{of}' and '{bound}'."
        )
    variable = renamed_apart(of.args[0], free_symbols(of) | free_symbols(bound))
    body, op = (
        substitute(of.args[1], {of.args[0]: variable}),
        ops.LE if of.op is ops.SUP else ops.GE,
    )
    inhabited = [] if variable.over is None else [Exists(variable, In(variable, variable.over))]
    between = And(ForAll(variable, make(op, body, of)), make(op, of, bound))
    return Implies(And(*inhabited, ForAll(variable, make(op, body, bound))), between)
