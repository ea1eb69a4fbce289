"""One object for all equal terms, under which their values are kept. It is quick to look up."""

from __future__ import annotations

from typing import Any
from weakref import WeakValueDictionary

from theorems.language.symbols import free_symbols
from theorems.language.terms import Node, Symbol


class Key:
    __slots__ = ("__weakref__", "free")
    #: The keys of the free symbols.
    free: frozenset[Key]


_keys: WeakValueDictionary[Any, Key] = WeakValueDictionary()


def key_of(node: Node) -> Key:
    if node._key is None:
        # A node holds its key, so one that stood in this table would keep its entry for ever.
        content = (node.op, *(map(key_of, node.args) if node.args else node._hashable_content()))
        if (key := _keys.get(content)) is None:
            key = Key()
            others = free_symbols(node) - {node}
            key.free = frozenset([*map(key_of, others), *[key] * isinstance(node, Symbol)])
            key = _keys.setdefault(content, key)
        node._key = key
    return node._key
