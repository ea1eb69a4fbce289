"""A limit on the work of one step. It counts operations, so it is the same on every machine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: One unit is about one term of a polynomial.
MAX_WORK = 8_000_000

_remaining: ContextVar[list[int] | None] = ContextVar("remaining", default=None)


class TooLarge(Exception):
    """The step is beyond the kernel's limits."""


@contextmanager
def limited(units: int | None = None) -> Iterator[Callable[[], int]]:
    """Inside another limit, it is at most what that one has left. It gives a meter of the work spent."""
    units = units or MAX_WORK
    allowed = min(units, (_remaining.get() or [units])[0])
    token = _remaining.set(rest := [allowed])
    try:
        yield lambda: allowed - rest[0]
    finally:
        _remaining.reset(token)


def left() -> int:
    return (_remaining.get() or [0])[0]


def spend(units: int) -> None:
    if remaining := _remaining.get():
        remaining[0] -= units
        if remaining[0] < 0:
            raise TooLarge(f"the step needs more than {MAX_WORK:,} operations")
