"""Runs every check that depends on the seed, for many seeds, and lists those that were not as expected.

    python benchmarks/seeds.py [SEEDS] [JOBS] [CLAIM ...]

Proofs and stored instances do not depend on the seed, so they are not repeated.
"""

import sys

from theorems import Simulation, catalogue
from theorems.claims.builder import frozen
from theorems.running.checks import Settings, run_task, tasks_of
from theorems.support.workers import spread


def surprises(id: str, seeds: int) -> tuple[int, list[str]]:
    tasks = [
        t
        for t in tasks_of(frozen(catalogue.get(id)))
        if t.check.kind == "search" or isinstance(t.check.model, Simulation)
    ]
    results = (
        (seed, run_task(task, Settings(seed, "quick"))) for seed in range(seeds) for task in tasks
    )
    return len(tasks) * seeds, [
        f"{id}, seed {seed}: {result}" for seed, result in results if not result.ok
    ]


if __name__ == "__main__":
    seeds, jobs = (int(text) for text in [*sys.argv[1:3], *["100", "2"][len(sys.argv[1:3]) :]])
    ids, total, failed = sys.argv[3:] or list(catalogue.entries()), 0, 0
    for id, (count, found) in zip(
        ids, spread(surprises, [(id, seeds) for id in ids], jobs, None), strict=True
    ):
        total, failed = total + count, failed + len(found)
        print(
            f"{id}: {count} checks, {len(found)} not as expected", *found[:3], sep="\n", flush=True
        )
    print(f"{seeds} seeds, {total:,} checks, {failed} not as expected.")
    sys.exit(bool(failed))
