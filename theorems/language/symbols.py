"""Which symbols a term or formula mentions."""

from __future__ import annotations

from collections.abc import Collection

from theorems.language.terms import Node, Symbol


def declared_with(symbol: Symbol) -> frozenset[Symbol]:
    """The sizes and the set that a symbol's declaration mentions."""
    parts = (*symbol.shape, symbol.below, symbol.over)
    return frozenset().union(*(free_symbols(part) for part in parts if part is not None))


def free_symbols(node: Node) -> frozenset[Symbol]:
    # Kept on the node, since an equal node's symbols may have another `about` or `latex`.
    if node._free is None:
        node._free = _free_symbols(node)
    return node._free


def _free_symbols(node: Node) -> frozenset[Symbol]:
    if isinstance(node, Symbol):
        return declared_with(node) | {node}
    if node.op.binds:
        variable, body = node.args
        return (free_symbols(body) - {variable}) | declared_with(variable)
    return frozenset().union(*map(free_symbols, node.args))


def by_name(symbols: Collection[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: symbol.name)
