"""CPU time of the catalogue against an earlier checkout's, the two taking turns claim by claim.

python benchmarks/catalogue.py EARLIER_CHECKOUT
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from theorems import catalogue
from theorems.running.loading import resolve
from theorems.running.proving import with_lemmas

#: Verifies each id that it reads, and answers with its CPU seconds and its checks. A lemma's checks
#: are run again with each claim that uses it, so only the claim's own are counted. Libraries are
#: loaded first, since one checkout loads at its start what the other loads within a check.
WORKER = """
import json, sys, time
import flint, highspy, hypothesis.extra.numpy, pylatexenc.latex2text, z3
import scipy.sparse.csgraph, scipy.stats, sympy.physics.units, sympy.stats
sys.path.insert(0, ".")
import theorems, theorems.catalogue
time.perf_counter = time.process_time
for line in sys.stdin:
    known = line.strip() in theorems.catalogue.entries()
    run = theorems.verify(line.strip()) if known else None
    assert not run or run.ok, f"{line.strip()} fails, so its time says nothing."
    checks = run.claims[0].checks if run else []
    print(json.dumps({c.name: [c.kind, c.seconds, c.cases] for c in checks}), flush=True)
"""


def worker(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-c", WORKER], cwd=folder, **pipes)

    def checks(id):
        print(id, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return checks


def short_claim():
    """The wall time of the whole command."""
    command = [sys.executable, "-m", "theorems", "verify", "examples/mean_beats_any_guess.py"]
    started = time.perf_counter()
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):  # The cores of a shared machine differ in speed.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    workers = worker(sys.argv[1]), worker(Path(__file__).parents[1])
    shared, cases = (Counter(), Counter()), (Counter(), Counter())
    totals, claims, starts = [0.0, 0.0], {}, []
    # A lemma goes first, or its proof would be checked, uncounted, for the claim that cites it.
    ordered = (claim.id for claim in with_lemmas(resolve([])))
    for id in filter(catalogue.entries().__contains__, ordered):
        both = [checks(id) for checks in workers]
        for k, checks in enumerate(both):
            totals[k] += sum(seconds for _, seconds, _ in checks.values())
            for name in both[0].keys() & both[1].keys():
                shared[k][both[0][name][0]] += checks[name][1]
                cases[k][both[0][name][0]] += checks[name][2]
        claims[id] = sum(seconds for _, seconds, _ in both[1].values())
        if len(claims) % 5 == 0:
            starts.append(short_claim())
    print("| Checks | Earlier | Now | Ratio |\n|---|---|---|---|")
    rows = [(f"Shared: {kind}", shared[0][kind], shared[1][kind]) for kind in shared[0]]
    for name, then, now in [*rows, ("All shared", *(c.total() for c in shared)), ("All", *totals)]:
        print(f"| {name} | {then:.1f} s | {now:.1f} s | {now / then:.2f} |")
    print("Their cases:", {kind: (cases[0][kind], cases[1][kind]) for kind in cases[0]})
    print("Each claim, scaled to a machine on which the earlier catalogue takes 127 s:")
    print(
        {id: round(127 * seconds / totals[0], 1) for id, seconds in Counter(claims).most_common()}
    )
    scaled = [127 * seconds / totals[0] for seconds in starts]
    print(
        f"A short claim with its start-up, so scaled: {statistics.median(scaled):.2f} s"
        f" ({min(scaled):.2f} to {max(scaled):.2f} in {len(scaled)} runs)"
    )
