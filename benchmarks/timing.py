"""Timing for the benchmarks: CPU time on one thread, with the rivals taking turns."""

import time
from collections.abc import Callable

from theorems.support.workers import one_thread


def best_seconds(*runs: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each run's least time over the rounds."""
    best = [float("inf")] * len(runs)
    with one_thread():
        for _ in range(rounds):
            for place, run in enumerate(runs):
                started = time.process_time()
                run()
                best[place] = min(best[place], time.process_time() - started)
    return best
