"""The slips that one makes in a calculation: a sign, a factor, a constant, a square."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from theorems.language import operators as ops
from theorems.language.terms import Number, make
from theorems.support.errors import StatementError

_PAIRS = [
    (ops.ADD, ops.SUB),
    (ops.LE, ops.GE),
    (ops.LT, ops.GT),
    (ops.SUP, ops.INF),
    (ops.MAX, ops.MIN),
]
_MISTAKEN_FOR = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_FORGOTTEN = (ops.NEG, ops.ABS, ops.SQRT, ops.POW, ops.DIV, ops.ADD, ops.SUB)
#: Their arguments are positions, sizes or conditions.
_LEFT_ALONE = (ops.ENTRY, ops.CALL, ops.IDENTITY, ops.FIRST, ops.PART, ops.INDICATOR, ops.CASES)


def slips(node: Any) -> Iterator[Any]:
    """The formula or term with one slip in it, in every way."""
    if isinstance(node, Number):
        yield Number(node.value + 1)
    if not node.args or node.op in _LEFT_ALONE or node.op.sort == "law":
        return
    if node.op in _MISTAKEN_FOR:
        yield make(_MISTAKEN_FOR[node.op], *node.args)
    if node.op in _FORGOTTEN:
        yield node.args[0]
    if node.op is ops.MUL and not node.args[0].shape:
        yield node.args[1]
    first = int(node.op.binds or node.op is ops.IMPLIES)
    for k in range(first, len(node.args) - node.op.conditional):
        for spoiled in slips(node.args[k]):
            with suppress(StatementError):
                yield make(node.op, *node.args[:k], spoiled, *node.args[k + 1 :])
