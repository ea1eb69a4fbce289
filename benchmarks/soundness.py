"""Offer the kernel random steps that are nearly true, and count the false ones that it accepts.

    python benchmarks/soundness.py --attempts 100000 --seed 0 --jobs 2

z3 judges arithmetic, quadrature the Gaussian steps, and small finite models or the refuter the rest.
An accepted step is `judged` if z3 decides it, or if at least one model meets its facts.
"""

import argparse
import itertools
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import cache

import numpy as np
import soundness_proofs
import soundness_steps
from joblib import Parallel, delayed
from soundness_oracles import Model, z3_refutes
from soundness_steps import random_step

import theorems as th
from theorems.claims.builder import frozen
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.mean import generator
from theorems.evidence.readings import holds
from theorems.evidence.refuter.search import search
from theorems.kernel.checking import Kernel
from theorems.language.statements import Assumption, Statement
from theorems.prover.tableau import PROPOSERS
from theorems.support import work
from theorems.support.errors import UsageError

#: Far below the kernel's own limit, so that a false step is given up soon.
MAX_WORK = 40_000
MODELS_TRIED, MODELS_WANTED, CHUNK = 120, 10, 500
COLUMNS = ("attempts", "accepted", "judged", "falsely accepted")

_model = cache(Model)


FAMILIES = soundness_steps.FAMILIES | soundness_proofs.FAMILIES
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(60)
_NORMAL = th.World(_WEIGHTS / _WEIGHTS.sum(), X=1 + 2 * _NODES).within(1e-7)


def is_accepted(family, facts, goal, rule):
    claim = th.Claim("trial")
    cites = [claim.assume(f"fact-{k}", fact) for k, fact in enumerate(facts)]
    claim.conclude(goal)
    if family in soundness_steps.FAMILIES:
        rule = rule and soundness_proofs.through(rule)
    try:
        (rule or soundness_proofs.citing())(claim.proof(), cites, goal)
        part = frozen(claim).main
    except UsageError:
        return False
    kernel = Kernel(
        part.statement, lambda step: ("lemma", frozen(step.lemma).main.statement), PROPOSERS
    )
    with work.limited(MAX_WORK):
        return not any(kernel.check([step])[0].problem for step in part.steps)


@cache
def the_refuter_refutes(facts, goal):
    assumptions = tuple(Assumption(f"fact-{k}", fact, "") for k, fact in enumerate(facts))
    found = search(Statement((), assumptions, goal), generator(0), 1500)
    return found.outcome == "refuted" if found.has_instance else None


def quadrature_refutes(goal):
    with suppress(UsageError):
        return not holds(goal, Evaluator(_NORMAL, ()))


def is_refuted(family, facts, goal, rng):
    if family == "arithmetic":
        return z3_refutes(facts, goal)
    if family in soundness_steps.FAMILIES:
        return a_model_refutes(facts, goal, rng)
    return (
        quadrature_refutes(goal)
        if family == "gaussian"
        else the_refuter_refutes(tuple(facts), goal)
    )


def a_model_refutes(facts, goal, rng):
    """None if no model meets the facts."""
    models = map(_model, rng.sample(range(1000), MODELS_TRIED))
    meeting = (model for model in models if all(map(model.meets, facts)))
    results = [model.meets(goal) for model in itertools.islice(meeting, MODELS_WANTED)]
    return not all(results) if results else None


def run(seed, numbers, families=tuple(FAMILIES)):
    """The counts by family and column, and the steps that were falsely accepted or raised."""
    counts, failures = Counter(), []
    for number in numbers:
        rng, family = random.Random(f"{seed} {number}"), families[number % len(families)]
        facts, goal, rule = random_step(rng, FAMILIES[family])
        counts[family, "attempts"] += 1
        try:
            if not is_accepted(family, facts, goal, rule):
                continue
        except Exception as error:
            failures.append(f"Attempt {number}: from {facts} the kernel raised {error!r} on {goal}")
            continue
        refuted = is_refuted(family, facts, goal, rng)
        counts[family, "accepted"] += 1
        counts[family, "judged"] += refuted is not None
        if refuted:
            counts[family, "falsely accepted"] += 1
            failures.append(f"Attempt {number}: from {facts} the kernel accepted {goal}")
    return counts, failures


def table(counts):
    rows = [[family, *(counts[family, column] for column in COLUMNS)] for family in FAMILIES]
    rows.append(["all", *map(sum, list(zip(*rows, strict=True))[1:])])
    lines = [["Family", *map(str.capitalize, COLUMNS)], ["---", *["---:"] * len(COLUMNS)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--attempts", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args(arguments)
    if options.attempts < 1 or options.jobs < 1:
        parser.error("--attempts and --jobs must be at least 1")
    numbers, counts, failures, start = range(options.attempts), Counter(), [], time.perf_counter()
    chunks = [numbers[first : first + CHUNK] for first in numbers[::CHUNK]]
    pool = Parallel(options.jobs, return_as="generator")
    results = pool(delayed(run)(options.seed, chunk) for chunk in chunks)
    for chunk, (counted, failed) in zip(chunks, results, strict=True):
        counts += counted
        failures += failed
        progress = f"{chunk.stop} attempts, {len(failures)} failures"
        print(
            *failed, f"{progress}, {time.perf_counter() - start:.0f} s", sep="\n", file=sys.stderr
        )
    print(table(counts))
    return 1 if failures else 0


if __name__ == "__main__":
    import soundness  # A worker can import this module, but not __main__ with its caches.

    sys.exit(soundness.main())
