"""Notes where the normal form uses the tower rule, which can be deep inside any rewriting."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from theorems.kernel.normal import Poly

_results: ContextVar[set[Poly] | None] = ContextVar("results", default=None)


@contextmanager
def watched() -> Iterator[set[Poly]]:
    """Gives the set of all that the rule gives inside the block."""
    token = _results.set(results := set[Poly]())
    try:
        yield results
    finally:
        _results.reset(token)


def noted(result: Poly) -> Poly:
    if (results := _results.get()) is not None:
        results.add(result)
    return result
