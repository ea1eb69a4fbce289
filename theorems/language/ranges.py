"""Sizes such as n + 1, and the range of a position such as t + 1, from declarations alone."""

from __future__ import annotations

from typing import Any, TypeAlias

from theorems.language import operators as ops

#: A whole multiple of each size, and a constant under the key None.
Affine: TypeAlias = dict[Any, int]


def _plus(a: Affine, b: Affine, times: int = 1) -> Affine:
    total = {key: a.get(key, 0) + times * b.get(key, 0) for key in a | b}
    return {key: weight for key, weight in total.items() if weight}


def _least(form: Affine) -> float:
    """Over all sizes, each of which is at least 1."""
    is_unbounded = any(weight < 0 for key, weight in form.items() if key is not None)
    return float("-inf") if is_unbounded else sum(form.values())


def span(term: Any) -> tuple[Affine, Affine] | None:
    """The least and the greatest value of a term whose entries are whole numbers."""
    op, args = term.op, term.args
    if op is ops.NUMBER:
        return (_plus({}, {None: int(term.value)}),) * 2 if term.value.denominator == 1 else None
    if op is ops.SYMBOL and term.role == "size":
        return ({term: 1},) * 2
    if op is ops.SYMBOL:
        return None if term.below is None else ({}, _plus(affine(term.below) or {}, {None: -1}))
    if op is ops.INDICATOR:
        return {}, {None: 1}
    if op in (ops.ENTRY, ops.CALL):
        return span(args[0])
    if op is ops.SUM:
        return ({}, affine(args[0].below) or {}) if span(args[1]) == ({}, {None: 1}) else None
    if op not in (ops.ADD, ops.SUB, ops.MUL) or not ((a := span(args[0])) and (b := span(args[1]))):
        return None
    if op is ops.MUL:
        times = int(args[0].value) if args[0].op is ops.NUMBER else -1
        return (_plus({}, b[0], times), _plus({}, b[1], times)) if times >= 0 else None
    sign = 1 if op is ops.ADD else -1
    return _plus(a[0], b[::sign][0], sign), _plus(a[1], b[::sign][1], sign)


def affine(term: Any) -> Affine | None:
    """The term's value, if it is made of sizes and whole numbers alone."""
    if term.op in (ops.ADD, ops.SUB, ops.MUL):
        is_plain = all(affine(arg) is not None for arg in term.args)
    else:
        is_plain = term.op is ops.NUMBER or getattr(term, "role", "") == "size"
    return ends[0] if is_plain and (ends := span(term)) else None


def is_size(term: Any) -> bool:
    return (form := affine(term)) is not None and _least(form) >= 1


def is_count(term: Any) -> bool:
    return (ends := span(term)) is not None and _least(ends[0]) >= 0


def is_below(term: Any, size: Any) -> bool:
    ends = span(term)
    return bool(ends and is_count(term) and _least(_plus(affine(size) or {}, ends[1], -1)) >= 1)
