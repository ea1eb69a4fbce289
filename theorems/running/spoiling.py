"""The slips that one makes in a calculation: a sign, a factor, a constant, a square, an E."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from theorems.language import operators as ops
from theorems.language.substitution import walk
from theorems.language.terms import Formula, Number, Symbol, make
from theorems.support.errors import StatementError

_PAIRS = [
    (ops.ADD, ops.SUB),
    (ops.LE, ops.GE),
    (ops.LT, ops.GT),
    (ops.SUP, ops.INF),
    (ops.MAX, ops.MIN),
]
_MISTAKEN_FOR = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_FORGOTTEN = (ops.NEG, ops.ABS, ops.SQRT, ops.POW, ops.DIV, ops.ADD, ops.SUB, ops.E)
_ORDERS = (ops.LE, ops.LT, ops.GE, ops.GT)
#: That these are at least 0 is known without any proof.
_SIGNED = (ops.INDICATOR, ops.PROB, ops.NORM2, ops.ABS, ops.POW, ops.VAR, ops.SQRT, ops.EXP)
#: Their arguments are positions, sizes or conditions.
_LEFT_ALONE = (ops.ENTRY, ops.CALL, ops.IDENTITY, ops.FIRST, ops.PART, ops.INDICATOR, ops.CASES)


def heart(line: Formula) -> Formula:
    """Without its quantifiers and conditions."""
    while line.op in (ops.FORALL, ops.EXISTS, ops.IMPLIES):
        line = line.args[1]
    return line


def is_slight(line: Formula) -> bool:
    """Whether it only gives a plain bound, counts positions, or speaks of a single quantity."""
    line = heart(line)
    is_bound = line.op in _ORDERS and any(isinstance(side, Number) for side in line.args)
    symbols = (node for node, _ in walk(line) if isinstance(node, Symbol))
    named = {s for s in symbols if s.below is None or s.shape or s.role == "function"}
    is_plain = is_bound and (len(named) < 3 or any(side.op in _SIGNED for side in line.args))
    return is_plain or len(named) < 2 or all(symbol.is_size for symbol in named)


def is_blatant(slip: Formula, line: Formula) -> bool:
    """An inequality that is turned round is false on nearly every world, so it takes no work."""
    return is_slight(slip) or heart(slip).op is not heart(line).op


def slips(node: Any) -> Iterator[Any]:
    """The formula or term with one slip in it, in every way."""
    if isinstance(node, Number):
        yield Number(node.value + 1)
    if not node.args or node.op in _LEFT_ALONE or node.op.sort == "law":
        return
    if node.op in _MISTAKEN_FOR:
        yield make(_MISTAKEN_FOR[node.op], *node.args)
    if node.op in _FORGOTTEN and not (node.op is ops.DIV and node.args[0] == Number(1)):
        yield node.args[0]
    if node.op is ops.MUL and not node.args[0].shape:
        yield node.args[1]
    first = int(node.op.binds or node.op is ops.IMPLIES)
    for k in range(first, len(node.args) - node.op.conditional):
        for spoiled in slips(node.args[k]):
            with suppress(StatementError):
                yield make(node.op, *node.args[:k], spoiled, *node.args[k + 1 :])
