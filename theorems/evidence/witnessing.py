"""Why a statement about laws fails: an equation that it implies, and values that may break that."""

from __future__ import annotations

import string
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from theorems.evidence.axes import Scope, spread
from theorems.evidence.laws import reorderings, row_codes
from theorems.evidence.numbers import Value
from theorems.language import operators as ops
from theorems.language.substitution import random_symbols, walk
from theorems.language.terms import Formula, Number, Symbol, Term, make
from theorems.language.words import And, Eq, Implies, Index, Not, P, Product, Variable

if TYPE_CHECKING:
    from theorems.evidence.evaluate import Look

#: An equation, and the values at which to try its new variables, all along one axis.
Trial: TypeAlias = tuple[Formula, Mapping[Symbol, Value]]
_MAX_TRIED, _MAX_ENTRIES = 32, 20_000


def trials(law: Formula, look: Look, scope: Scope) -> Iterator[Trial]:
    """`scope` has one value for each variable. If the law fails, it does at a value that occurs."""
    groups = [arg.members for arg in law.args[: 1 if law.op is ops.GAUSSIAN else None]]
    members = [member for group in groups for member in group]
    if law.op is ops.FIXED:
        groups = [(member,) for member in members if _has_value(member)]
    elif all(map(_has_value, members)):
        groups = [tuple(members)] if law.op is ops.INDEPENDENT else groups[:1]
    else:
        return
    letters = _unused_letters(law, look, scope)
    for group in groups:
        if (values := _occurring(list(group), look, scope)) is None:
            continue
        points = [Variable(next(letters), *member.shape) for member in group]
        tried, events = dict(zip(points, values, strict=True)), list(map(Eq, group, points))
        chance = P(And(*events))
        match law.unpacked:
            case ops.FIXED, *_:
                yield Eq(chance, 1), tried
            case ops.SAMELAW, _, other:
                yield Eq(chance, P(And(*map(Eq, other.members, points)))), tried
            case ops.INDEPENDENT, first, _:
                split = len(first.members)
                yield Eq(chance, P(And(*events[:split])) * P(And(*events[split:]))), tried
            case ops.INDEPENDENT, sample:
                i = Index(next(_unused_letters(law, look, scope, "ijkl")), sample.shape[0])
                yield Eq(chance, Product(P(Eq(sample[i], points[0][i])), i)), tried
            case ops.EXCHANGEABLE, sample:
                moved = Variable(next(letters), *sample.shape)
                for order in reorderings(values[0].array.shape[-1]):
                    reordered = {moved: values[0].map(np.take, order, -1)}
                    yield Eq(chance, P(Eq(sample, moved))), tried | reordered
            case ops.GAUSSIAN, value, mean, variance, *_:
                # With any variance, no single value has a chance. Without, the mean has it all.
                is_spread = (
                    Not(Eq(variance, 0)) if variance.shape else make(ops.NE, variance, Number(0))
                )
                if random_symbols(variance):
                    yield Eq(P(And(*events, is_spread)), 0), tried
                else:
                    yield Implies(is_spread, Eq(chance, 0)), tried
                yield Implies(Eq(variance, 0), Eq(value, mean)), {}


def _has_value(member: Term) -> bool:
    """A function and a subsample cannot stand in an equation."""
    return getattr(member, "role", "") != "function" and member.op not in (ops.PART, ops.FIRST)


def _unused_letters(law: Formula, look: Look, scope: Scope, first: str = "abcuvw") -> Iterator[str]:
    symbols = [*scope.bound, *look.definitions, *(n for n, _ in walk(law) if n.op is ops.SYMBOL)]
    taken = {symbol.name for symbol in symbols}
    letters = dict.fromkeys(first + string.ascii_lowercase)
    names = (letter + mark for mark in ("", *string.digits) for letter in letters)
    return (name for name in names if name not in taken and Variable(name) not in look.values)


def _occurring(members: list[Term], look: Look, scope: Scope) -> list[Value] | None:
    """The first few combinations of their values, unless rounding blurs which are equal."""
    count = look.values.outcomes
    values = [look.term(m, scope).map(spread, count, 1 + len(m.shape)) for m in members]
    most = min(_MAX_TRIED, _MAX_ENTRIES // sum(value.array.size for value in values))
    if not most:
        return None
    columns, is_rounded = look.numbers.comparable(values)
    if is_rounded:
        return None
    codes = row_codes(columns, count, rounded=False)
    firsts = np.sort(np.unique(codes, return_index=True)[1])[:most]
    return [value.map(np.take, firsts, 0) for value in values]
