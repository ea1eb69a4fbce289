"""Plant small bugs in `impl` or in the kernel, and count those that the checks notice.

    python benchmarks/mutation.py impl|kernel [--count 300] [--seed 0] [--jobs 2] [--log FILE]
        [--mutants changes|omissions] [--skip 0] [--retry] [--surveys FILE] [--first-stage]
        [--patience SECONDS]

--skip holds back the first mutants of the seed's order, and a large --count takes all the others.
With --log, a run goes on where it stopped. --retry then tries again those that
survived the first stage. --surveys keeps which test runs which line, until a mutated file
changes; only tests with new names are surveyed again. --first-stage leaves out impl's tests.
--patience limits the time of a stage for one mutant, which survives if it lasts that long.
A stale survey or little patience can only lower the score.
mutation_labels.toml excuses survivors; one without a label counts against the score.
"""

import argparse
import hashlib
import json
import math
import os
import pickle
import re
import sys
import tomllib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from mutation_mutants import MAKERS, population
from mutation_trials import (
    CLAIMS,
    in_own_process,
    passes_unmutated,
    preload,
    runs_on_import,
    survey,
    tests_for,
    trial,
)
from scipy.stats import binomtest

ROOT = Path(__file__).resolve().parents[1]
#: The folders to mutate, and the folders of tests for each stage. A killed mutant goes no further.
TARGETS = {
    "impl": (["impl"], {"claims": CLAIMS, "tests": ("impl", "tests/impl")}),
    "kernel": (
        ["theorems/language", "theorems/kernel"],
        {"tests": ("tests/language", "tests/kernel", "tests/prover")},
    ),
}
NOT_KERNEL = {"theorems/language/printer.py", "theorems/language/spelling.py"}
#: So many killers of the nearest mutants are tried first.
NEARBY = 12
#: By file: each test that has killed a mutant there, and on which line it last did.
KILLERS = defaultdict(dict)


def fate_of(mutant, stages, surveys, patience):
    """By stage: killed, timeout, crash, survived or unreached, and by which test."""
    fate, lines_of = {}, KILLERS[mutant.path].copy()
    nearby = sorted(lines_of, key=lambda test: abs(lines_of[test] - mutant.line))[:NEARBY]
    for stage, (seconds, lines) in surveys.items():
        tests = tests_for(mutant, seconds, lines, patience, nearby)
        # Only the first stage is loaded ahead.
        how = stages[stage], not fate and not runs_on_import(mutant, lines)
        fate[stage] = in_own_process(trial, mutant, tests, *how) if tests else ("unreached", "")
        if fate[stage][0] == "not loaded":
            sys.exit(f"The {stage} ran without loading the mutant {mutant}")
        if killer := next((test for test in tests if fate[stage][1].startswith(f"{test}: ")), None):
            if not passes_unmutated(killer, tests[killer], *how):
                sys.exit(f"{killer} also fails without the mutant {mutant}")
            KILLERS[mutant.path][killer] = mutant.line
        if is_killed(fate):
            break
    return fate


def is_killed(fate, *stages):
    return any(fate[s][0] not in ("survived", "unreached") for s in stages or fate if s in fate)


def surveyed(stages, paths, file):
    """By stage: each test's time, and the tests that run each line of each file."""
    version = hashlib.sha256(repr([(p, Path(p).read_bytes()) for p in paths]).encode()).digest()
    kept = pickle.loads(file.read_bytes()) if file and file.exists() else {}
    surveys = kept.get(version, {})
    for stage, folders in stages.items():
        print(f"Running the {stage} without a mutant.", file=sys.stderr, flush=True)
        seconds, lines = surveys.setdefault(stage, ({}, {path: {} for path in paths}))
        new_seconds, new_lines, failed = in_own_process(survey, folders, paths, set(seconds))
        seconds |= {test: time for test, time in new_seconds.items() if test not in failed}
        for path, by_line in new_lines.items():
            for line, tests in by_line.items():
                lines[path].setdefault(line, set()).update(set(tests) - set(failed))
        if file:
            file.write_bytes(pickle.dumps({version: surveys}))
        if failed:
            sys.exit(
                f"The {stage} must pass without a mutant, but {len(failed)} did not: {failed[:5]}"
            )
    return {stage: surveys[stage] for stage in stages}


def labels_of(target):
    kinds = tomllib.loads((ROOT / "benchmarks/mutation_labels.toml").read_text("utf-8"))[target]
    return {
        id: (kind, why) for kind in kinds for why, ids in kinds[kind].items() for id in ids.split()
    }


def rate(name, killed, total):
    if not total:
        return f"{name}: no mutants"
    low, high = binomtest(killed, total).proportion_ci(0.95, "wilson")
    return f"{name}: {killed} of {total}, {killed / total:.1%} ({low:.1%} to {high:.1%})"


def summary(mutants, fates, labels):
    label = {m.id: labels.get(m.id, ["none"])[0] for m in mutants}
    for m in mutants:
        if not is_killed(fates[m.id], next(iter(fates[m.id]))):
            outcomes = ", ".join(
                f"{stage} {outcome}" for stage, (outcome, _) in fates[m.id].items()
            )
            yield f"{m}\n    {outcomes}; label: {': '.join(labels.get(m.id, ['none']))}"
    yield str(Counter(f"{s} {fate[0]}" for m in mutants for s, fate in fates[m.id].items()))
    yield f"Labels: {Counter(label[m.id] for m in mutants if m.id in labels)}"

    def score(name, stages, excuses, among=mutants):
        kills = {m.id: is_killed(fates[m.id], *stages) for m in among}
        counted = [killed for id, killed in kills.items() if killed or label[id] not in excuses]
        return rate(name, sum(counted), len(counted))

    if "claims" in fates[mutants[0].id]:
        no_number = ("equivalent", "tuning", "guard")
        quiet = [m for m in mutants if not is_crash(*fates[m.id]["claims"])]
        yield score("The claims, of those that change a result", ["claims"], no_number)
        yield score("The same without those that raise or hang", ["claims"], no_number, quiet)
    else:
        survivors = [label[m.id] for m in mutants if not is_killed(fates[m.id])]
        unsafe = sum(kind not in ("equivalent", "tuning", "stricter") for kind in survivors)
        yield f"Survivors that may let a false step through: {unsafe} of {len(survivors)}"
    yield score("All stages, without equivalent and tuning", [], ("equivalent", "tuning"))
    yield score("All stages, without equivalent", [], ("equivalent",))
    yield score("All stages, without excuses", [], ())


def is_crash(outcome, failure):
    return outcome in ("crash", "timeout") or re.search(r"\w(?<!Assertion)Error: ", failure)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=TARGETS)
    for option, default in (("--count", 300), ("--skip", 0), ("--seed", 0), ("--jobs", 2)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--log", type=lambda path: Path(path).resolve(), default=Path(os.devnull))
    parser.add_argument("--mutants", choices=MAKERS, default="changes")
    parser.add_argument("--retry", action="store_true")
    parser.add_argument("--surveys", type=lambda path: Path(path).resolve())
    parser.add_argument("--first-stage", action="store_true")
    parser.add_argument("--patience", type=float, default=math.inf)
    options = parser.parse_args()
    if not (options.count > 0 and options.jobs > 0 and options.patience > 0):
        parser.error("--count, --jobs and --patience must be positive")
    if options.skip < 0:
        parser.error("--skip must not be negative")
    os.chdir(ROOT)
    sys.path.insert(0, str(ROOT))
    os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "benchmarks")])
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # A trial ends without clearing up after pytest.
    scratch = TemporaryDirectory()
    os.environ["PYTEST_DEBUG_TEMPROOT"] = scratch.name
    folders, stages = TARGETS[options.target]
    stages = dict(list(stages.items())[: 1 if options.first_stage else None])
    preload(options.target, next(iter(stages.values())))
    paths = sorted(
        {p.as_posix() for folder in folders for p in Path(folder).rglob("*.py")} - NOT_KERNEL
    )
    drawn = islice(population(ROOT, paths, options.seed, options.mutants), options.skip, None)
    mutants = sorted(islice(drawn, options.count), key=lambda mutant: (mutant.path, mutant.line))
    labels = labels_of(options.target)
    with options.log.open("a+", buffering=1) as log, ThreadPoolExecutor(options.jobs) as pool:
        log.seek(0)
        fates = dict(map(json.loads, log))
        first = next(iter(stages))
        pending = [
            m
            for m in mutants
            if m.id not in fates or (options.retry and not is_killed(fates[m.id], first))
        ]
        surveys = surveyed(stages, paths, options.surveys) if pending else {}
        results = pool.map(
            lambda mutant: fate_of(mutant, stages, surveys, options.patience), pending
        )
        for done, (mutant, fate) in enumerate(zip(pending, results, strict=True), 1):
            fates[mutant.id] = fate
            print(json.dumps([mutant.id, fate]), file=log)
            outcomes = [outcome for outcome, _ in fate.values()]
            print(f"{done}/{len(pending)}", mutant, outcomes, file=sys.stderr, flush=True)
    print(*summary(mutants, fates, labels), sep="\n")
    print(f"{len(mutants):,} mutants, with 95% Wilson intervals.")


if __name__ == "__main__":
    main()
