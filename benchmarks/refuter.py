"""The refuter on the catalogue, with the claims' own models hidden from it.

python benchmarks/refuter.py stored      the dropped assumptions and near misses that have a stored witness
python benchmarks/refuter.py statements  every true statement, with the work that `verify` gives it
python benchmarks/refuter.py instances   the released claims and remarks, with the work of `refute`
python benchmarks/refuter.py steps       every line of every proof, trusted ones too
"""

import argparse
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.evidence.mean import generator
from theorems.evidence.refuter.search import search
from theorems.kernel.contexts import closed
from theorems.running.proof_lines import subject_of
from theorems.running.proving import known_in_proof
from theorems.running.refuting import IN_VERIFY, ON_REQUEST, without

_INTERFACE = Path(__file__).parents[1] / "tests/released/interface.txt"
#: The first release's, which a blank line ends.
RELEASED = _INTERFACE.read_text("utf-8").partition("\n\n")[0].splitlines()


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


def instances(claim, part):
    if f"claim {'/'.join(filter(None, [claim.id, part.name]))}: is stated" in RELEASED:
        yield "statement", part.statement, ON_REQUEST["normal"]


def steps(claim, part):
    known = known_in_proof(part)
    for number, formula in subject_of(claim, part).steps.items():
        step = part.steps[number - 1]
        if part is claim.main or step not in claim.main.steps:
            # A line may rest on the witnesses before it, and must show that its own exists.
            earlier = {f"line {k}" for k in range(1, number)}
            facts = (
                a for a in known.assumptions if a in part.statement.assumptions or a.name in earlier
            )
            shown = formula if step.obtains is None else closed(step.formula, step.within)
            line = replace(known, assumptions=tuple(facts), conclusion=shown)
            yield f"line {number}", line, IN_VERIFY["quick"]


KINDS = {kind.__name__: kind for kind in (stored, statements, instances, steps)}


class Row(NamedTuple):
    label: str
    is_remark: bool
    is_fallacy: bool
    outcome: str
    has_instance: bool
    message: str
    seconds: float


def results(kind, id, seed, only):
    claim, rows = frozen(catalogue.get(id)), []
    for part in claim.parts:
        for name, statement, work in kind(claim, part):
            label = "/".join(filter(None, [id, part.name])) + f":{name}"
            if only and not any(label.startswith(start) for start in only):
                continue
            started = time.process_time()
            found = search(statement, generator(seed, label), work)
            seconds = time.process_time() - started
            is_remark = part is not claim.main
            seen = found.outcome, found.has_instance, found.message, seconds
            rows.append(Row(label, is_remark, claim.fallacy and not is_remark, *seen))
    return rows


def is_miss(kind, row):
    if kind == "stored":
        return row.outcome != "refuted"
    return kind != "steps" and not row.has_instance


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
    is_true = options.kind != "stored"
    wrong = [row for row in rows if is_true and not row.is_fallacy and row.outcome == "refuted"]
    for row in rows:
        if is_miss(options.kind, row) or row in wrong:
            print(f"{row.label}: {row.outcome}, {row.seconds:.1f} s. {row.message[:60]}")
    refuted, times = sum(row.outcome == "refuted" for row in rows), [row.seconds for row in rows]
    print(f"Refuted {refuted} of {len(rows)}, of which {len(wrong)} wrongly.")
    for name, is_remark in (("claims", False), ("remarks", True)):
        found = [row.has_instance for row in rows if row.is_remark == is_remark]
        print(f"An instance for {sum(found)} of {len(found)} in {name}.")
    mean, median = statistics.mean(times), statistics.median(times)
    print(f"Seconds: mean {mean:.2f}, median {median:.2f}, most {max(times):.1f}")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
