"""True identities and inequalities, and their false twins, at extreme values and at near ties.

    python benchmarks/exactness.py --cases 100000 --seed 0

The oracle shares no code with the evaluator: it is Python's fractions, and mpmath at 12,000 bits.
"""

import argparse
import operator
import random
import sys
from collections import Counter
from fractions import Fraction

import mpmath

import theorems as th
from theorems import Eq, Exp, Indicator, Log, Max, Min, Sqrt
from theorems.evidence.instances import examine
from theorems.evidence.subject import Subject
from theorems.language.statements import Statement
from theorems.language.terms import make

BITS = 12_000
x, y, X = th.Real("x", fixed=True), th.Real("y", fixed=True), th.Real("X")
WEIGHTS = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]


def number(rng):
    kind, digits = rng.randrange(4), rng.choice([-7, -3, -1, 1, 2, 5, 21, 2021])
    if kind == 0:
        return Fraction(digits, rng.randint(1, 9))
    return digits * Fraction(10) ** rng.randint(*((-20, 20) if kind == 1 else (-300, 296)))


def values(rng):
    first = number(rng)
    nudge = Fraction(rng.choice([-1, 0, 1]), 10 ** rng.choice([1, 9, 15, 17, 30, 200]))
    second = rng.choice([number(rng), first * (1 + nudge), first + nudge, -first])
    return {"x": first, "y": second, "X": [first, second, first + 1]}


def term(rng, depth=2):
    if not depth or rng.random() < 0.5:
        return rng.choice([x, y])
    s, t = term(rng, depth - 1), term(rng, depth - 1)
    return rng.choice([s + t, s - t, s * t, s + 1, -s, abs(s), s / (1 + t**2), s / 3])


def truth(rng):
    s, t = term(rng), term(rng)
    return rng.choice(
        [
            Eq((s + t) ** 2, s**2 + 2 * s * t + t**2),
            Eq((s + 1) - s, 1),
            Eq((s - t) * (s + t), s**2 - t**2),
            Eq(Max(s, t) + Min(s, t), s + t),
            Eq(Indicator(s > t), Indicator(s**3 > t**3)),
            Eq(th.Var(X), th.E(X**2) - th.E(X) ** 2),
            Eq(Sqrt(s**2), abs(s)),
            Eq(Log(Exp(s)), s),
            Eq(Exp(s + t), Exp(s) * Exp(t)),
            Eq(Log((1 + s**2) * (1 + t**2)), Log(1 + s**2) + Log(1 + t**2)),
            s + 1 > s,
            s**2 + t**2 >= 2 * s * t,
            abs(s + t) <= abs(s) + abs(t),
            th.E(X) ** 2 < th.E(X**2),
            Exp(s) > 0,
            Exp(s) >= 1 + s,
            Log(1 + s**2) <= s**2,
            Sqrt(s**2 + t**2) <= abs(s) + abs(t),
        ]
    )


def twin(rng, formula):
    """Mostly false, but the oracle has the say."""
    left, right = formula.args
    tiny = Fraction(rng.choice([-1, 1]), 10 ** rng.choice([1, 11, 17, 40, 300]))
    op = rng.choice([formula, left <= right, left > right, Eq(left, right)]).op
    return make(op, left, rng.choice([right + tiny, right * (1 + tiny), right]))


def real(number):
    return (
        mpmath.mpf(number.numerator) / number.denominator
        if isinstance(number, Fraction)
        else number
    )


class OutOfReach(Exception):
    pass


def oracle(node, world, outcome=0):
    name = node.op.name
    if name in ("number", "symbol"):
        value = node.value if name == "number" else world[node.name]
        return value[outcome] if isinstance(value, list) else value
    if name in ("E", "var"):
        draws = [oracle(node.args[0], world, k) for k in range(3)]
        mean = sum(map(operator.mul, WEIGHTS, draws))
        return (
            mean
            if name == "E"
            else sum(w * (d - mean) ** 2 for w, d in zip(WEIGHTS, draws, strict=True))
        )
    args = [oracle(arg, world, outcome) for arg in node.args]
    if name == "pow":
        return args[0] ** int(args[1])
    if name == "sqrt":
        return mpmath.sqrt(real(args[0]))
    if name in ("exp", "log"):
        if name == "exp" and abs(args[0]) > 10**400:
            raise OutOfReach
        if name == "log" and isinstance(args[0], Fraction):
            return mpmath.log1p(real(args[0] - 1))
        return getattr(mpmath, name)(real(args[0]))
    if name == "indicator":
        return Fraction(args[0])
    if not all(isinstance(arg, Fraction) for arg in args):
        args = list(map(real, args))
        # What is left at the end of the oracle's digits is its own rounding.
        if node.op.is_formula and abs(args[0] - args[1]) <= max(map(abs, args)) * mpmath.ldexp(
            1, 2500 - BITS
        ):
            if abs(args[0]) > mpmath.ldexp(1, BITS // 2):
                raise OutOfReach  # A twin's 10⁻³⁰⁰ would be lost there too.
            args = [0, 0]
    return ({"max": max, "min": min, "div": operator.truediv}.get(name) or getattr(operator, name))(
        *args
    )


def as_given(rng, value):
    """A float where one holds the value's few digits, as an author would type it."""
    if isinstance(value, list):
        return [as_given(rng, entry) for entry in value]
    is_short = 1e-300 < abs(value) < 1e300 and Fraction(f"{float(value):.6e}") == value
    return float(value) if is_short and rng.random() < 0.7 else value


def case(rng):
    """The formula, its values, whether it is true there, and what the check says."""
    while True:
        formula, world, is_twin = truth(rng), values(rng), rng.random() < 0.5
        formula = twin(rng, formula) if is_twin else formula
        try:
            with mpmath.workprec(BITS):
                is_true = bool(oracle(formula, world)) if is_twin else True
            break
        except OutOfReach:
            continue
    subject = Subject(Statement((), (), formula), (), {}, frozenset(world))
    given = th.World(WEIGHTS, **{name: as_given(rng, value) for name, value in world.items()})
    return formula, world, is_true, examine(subject, subject.evaluator(given)).outcome


def is_wrong(is_true, outcome):
    return outcome not in ("holds" if is_true else "refuted", "inconclusive")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options, counts = parser.parse_args(arguments), Counter()
    for place in range(options.cases):
        formula, _, is_true, outcome = case(random.Random(f"{options.seed} {place}"))
        counts[is_true, outcome] += 1
        if is_wrong(is_true, outcome):
            print(f"Case {place}: {formula} is {is_true}, and came out {outcome}", file=sys.stderr)
    print("| On its instance | holds | refuted | inconclusive |\n|---|---:|---:|---:|")
    for is_true in (True, False):
        row = (f"{counts[is_true, outcome]:,}" for outcome in ("holds", "refuted", "inconclusive"))
        print(f"| {is_true} | {' | '.join(row)} |")
    return int(any(is_wrong(*key) for key in +counts))


if __name__ == "__main__":
    sys.exit(main())
