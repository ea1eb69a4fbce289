"""Says which piece of work is taking long. It only tells: no result depends on the clock."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS = 8.0


@contextmanager
def announced(label: str | None) -> Iterator[None]:
    timer = threading.Timer(
        SECONDS, lambda: print(f"Still running: {label}", file=sys.stderr, flush=True)
    )
    timer.daemon = True
    if label:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
