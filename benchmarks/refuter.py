"""The refuter on the catalogue, with the claims' own models hidden from it.

python benchmarks/refuter.py stored      the dropped assumptions and near misses that have a stored witness
python benchmarks/refuter.py statements  every true statement, with the work that `verify` gives it
python benchmarks/refuter.py steps       every line of every proof, trusted ones too
"""

import argparse
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.evidence.mean import generator
from theorems.evidence.refuter.search import search
from theorems.running.proof_lines import subject_of
from theorems.running.refuting import IN_VERIFY, ON_REQUEST, without

RELEASED = (
    (Path(__file__).parents[1] / "tests/released/interface.txt").read_text("utf-8").splitlines()
)


def stored(claim, part):
    for check in part.checks:
        name = f"{part.name}/{check.name}" if part.name else check.name
        if f"claim {claim.id}: check {name}" not in RELEASED:
            continue
        if check.drops:
            yield check.name, without(part.statement, check.drops), ON_REQUEST["normal"]
        elif check.kind == "near-miss":
            yield (
                check.name,
                replace(part.statement, conclusion=check.conclusion),
                ON_REQUEST["normal"],
            )


def statements(claim, part):
    if not (claim.fallacy and part is claim.main):
        yield "statement", part.statement, IN_VERIFY["normal"]


def steps(claim, part):
    subject = subject_of(claim, part)
    for number, formula in subject.steps.items():
        if part is claim.main or part.steps[number - 1] not in claim.main.steps:
            line = replace(part.statement, definitions=subject.definitions, conclusion=formula)
            yield f"line {number}", line, IN_VERIFY["quick"]


KINDS = {kind.__name__: kind for kind in (stored, statements, steps)}


def results(kind, id, seed, only):
    claim, rows = frozen(catalogue.get(id)), []
    for part in claim.parts:
        for name, statement, work in kind(claim, part):
            label = "/".join(filter(None, [id, part.name])) + f":{name}"
            if only and not any(label.startswith(start) for start in only):
                continue
            started = time.process_time()
            found = search(statement, generator(seed, label), work)
            is_released = f"claim {label.split(':')[0]}: is stated" in RELEASED
            rows.append(
                (
                    label,
                    found.outcome,
                    found.has_instance,
                    is_released,
                    time.process_time() - started,
                    found.message,
                )
            )
    return rows


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument(
        "only", nargs="*", help="The beginnings of labels, such as optimism:without"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args(arguments)
    ids = [
        id
        for id in catalogue.entries()
        if not options.only or any(s.startswith(id) for s in options.only)
    ]
    jobs = (delayed(results)(KINDS[options.kind], id, options.seed, options.only) for id in ids)
    rows = [row for some in Parallel(options.jobs)(jobs) for row in some]
    wanted = "refuted" if options.kind == "stored" else "holds"
    for label, outcome, _, _, seconds, message in rows:
        if outcome == "refuted" if options.kind == "steps" else outcome != wanted:
            print(f"{label}: {outcome}, {seconds:.1f} s. {message[:60]}")
    refuted, times = sum(row[1] == "refuted" for row in rows), [row[4] for row in rows]
    released = [row for row in rows if row[3]]
    print(
        f"Refuted {refuted} of {len(rows)}. An instance for {sum(row[2] for row in rows)},", end=" "
    )
    print(f"and for {sum(row[2] for row in released)} of the {len(released)} released.")
    mean, median = statistics.mean(times), statistics.median(times)
    print(f"Seconds: mean {mean:.2f}, median {median:.2f}, most {max(times):.1f}")
    return int(refuted > 0 and options.kind != "stored")


if __name__ == "__main__":
    sys.exit(main())
