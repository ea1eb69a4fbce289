"""Two judges of proof steps that share no code with the kernel: z3, and small finite models."""

import itertools
import math
import operator
import random
import zlib
from collections import Counter
from fractions import Fraction

import numpy as np

from theorems.language import operators as ops

COMPARISONS = {
    op: getattr(operator, op.name) for op in (ops.EQ, ops.NE, ops.LE, ops.LT, ops.GE, ops.GT)
}
ARITHMETIC = {op: getattr(operator, op.name) for op in (ops.ADD, ops.SUB, ops.MUL, ops.NEG)}
OUTCOMES = list(itertools.product((0, 1), repeat=2))
VALUES = (-1, 0, 0, 1, 1, 2)


def z3_refutes(facts, goal):
    """Whether some real numbers meet the facts and not the goal; None if z3 cannot tell."""
    import z3

    def pick(value, *rest):
        return z3.If(rest[0], value, pick(*rest[1:])) if rest else value

    operators = ARITHMETIC | {
        ops.DIV: lambda a, b: z3.If(b == 0, 0, a / b),
        ops.ABS: lambda a: z3.If(a < 0, -a, a),
        ops.MAX: lambda a, b: z3.If(a < b, b, a),
        ops.MIN: lambda a, b: z3.If(a < b, a, b),
        ops.INDICATOR: lambda a: z3.If(a, z3.RealVal(1), z3.RealVal(0)),
        ops.CASES: pick,
        ops.AND: z3.And,
        ops.OR: z3.Or,
        ops.NOT: z3.Not,
        ops.IMPLIES: z3.Implies,
        ops.IFF: operator.eq,
    }

    def convert(node):
        if node.op in (ops.NUMBER, ops.SYMBOL):
            return z3.RealVal(node.value) if node.op is ops.NUMBER else z3.Real(node.name)
        if node.op is ops.POW:
            factors = [convert(node.args[0])] * int(node.args[1].value)
            return math.prod(factors, start=z3.RealVal(1))
        return (operators | COMPARISONS)[node.op](*map(convert, node.args))

    solver = z3.SimpleSolver()
    solver.set("rlimit", 200_000)
    solver.set("timeout", 2000)
    solver.add(*map(convert, facts), z3.Not(convert(goal)))
    return {"sat": True, "unsat": False}.get(str(solver.check()))


class Model:
    """Two tossed coins, and values for any symbol. Coincidences are made likely on purpose."""

    def __init__(self, seed):
        self.seed, rng = seed, random.Random(seed)
        heads = rng.choice([Fraction(1, 2), Fraction(1, 3)])
        self.weights = [math.prod(heads if c else 1 - heads for c in coins) for coins in OUTCOMES]
        self.values = {}

    def meets(self, formula):
        return all(self.at(formula, outcome, {}) for outcome in range(len(OUTCOMES)))

    def _size(self, size):
        return int(self.at(size, 0, {}))

    def _draw(self, symbol):
        rng = random.Random(f"{self.seed} {symbol.name}")
        if symbol.role == "size":
            return [rng.choice([1, 2, 2, 2, 3])] * 4
        if symbol.role == "set":
            return [rng.sample([-1, 0, 1, 2], rng.randint(1, 3))] * 4
        shape = [self._size(size) for size in symbol.shape]
        values = VALUES if symbol.below is None else range(self._size(symbol.below))
        if symbol.role == "function":
            return [0 if symbol.fixed else rng.randrange(3) for _ in OUTCOMES]

        def array():
            drawn = np.array(rng.choices(values, k=math.prod(shape)), object).reshape(shape)
            if len(shape) == 2 and shape[0] == shape[1]:
                eye = np.eye(shape[0], dtype=int).astype(object)
                return rng.choice([drawn, drawn, drawn + drawn.T, eye, eye * 0 + eye[0]])
            return drawn[()]

        table = [array() for _ in OUTCOMES]
        kind = "fixed" if symbol.fixed else rng.choice(["fixed", "any", 0, 1, "iid", "iid"])
        if kind == "iid" and len(shape) < 2 and symbol.below is None:
            faces = random.Random(self.seed).choice([(-1, 1), (0, 1), (-1, 2)])
            first = rng.randrange(2)
            places = np.arange(first, first + math.prod(shape)).reshape(shape) % 2
            return [np.array(faces, object)[np.array(coins)[places]] for coins in OUTCOMES]
        if kind in (0, 1):
            return [table[coins[kind]] for coins in OUTCOMES]
        return table[:1] * 4 if kind == "fixed" else table

    def _law(self, terms, bound):
        law = Counter()
        for outcome, weight in enumerate(self.weights):
            law[tuple(_flat(self.at(term, outcome, bound)) for term in terms)] += weight
        return law

    def _mean(self, terms, bound):
        products = (math.prod(self.at(term, k, bound) for term in terms) for k in range(4))
        return sum(value * weight for value, weight in zip(products, self.weights, strict=True))

    def _about_laws(self, op, args, bound):
        if op in (ops.E, ops.PROB):
            return self._mean(args, bound)
        if op in (ops.VAR, ops.COV):
            means = self._mean(args[:1], bound) * self._mean(args[-1:], bound)
            return self._mean([args[0], args[-1]], bound) - means
        if op is ops.FIXED:
            return len(self._law(args, bound)) == 1
        if op is ops.SAMELAW:
            return self._law(args[:1], bound) == self._law(args[1:], bound)
        joint = self._law(args, bound)
        if len(args) == 1:
            joint = {entries: weight for (entries,), weight in joint.items()}
        return all(
            weight
            == math.prod(
                sum(w for other, w in joint.items() if other[k] == part)
                for k, part in enumerate(key)
            )
            for key, weight in joint.items()
        )

    def at(self, node, outcome, bound):
        op, args = node.op, node.args
        if op is ops.NUMBER:
            return node.value
        if op is ops.SYMBOL:
            if node not in bound and node not in self.values:
                self.values[node] = self._draw(node)
            return bound[node] if node in bound else self.values[node][outcome]
        if op in (ops.E, ops.PROB, ops.VAR, ops.COV, ops.FIXED, ops.INDEPENDENT, ops.SAMELAW):
            return self._about_laws(op, args, bound)
        if op in _BINDERS:
            over, below = args[0].over, args[0].below
            choices = range(self._size(below)) if over is None else self.at(over, 0, {})
            return _BINDERS[op]([self.at(args[1], outcome, bound | {args[0]: c}) for c in choices])
        values = [self.at(arg, outcome, bound) for arg in args]
        if op is ops.CALL:
            text = f"{self.seed} {args[0].name} {list(map(str, _flat(tuple(values))))}"
            return VALUES[zlib.adler32(text.encode()) * 7919 % 65521 % len(VALUES)]
        if op in COMPARISONS:
            return all(np.all(COMPARISONS[op](*pair)) for pair in itertools.pairwise(values))
        return _OPERATORS[op](*values)


def _flat(value):
    if isinstance(value, tuple | np.ndarray):
        return tuple(entry for part in value for entry in _flat(part))
    return (value,)


def _cases(value, *rest):
    return value if not rest or rest[0] else _cases(*rest[1:])


_BINDERS = {
    ops.SUM: sum,
    ops.PRODUCT: math.prod,
    ops.SUP: max,
    ops.INF: min,
    ops.FORALL: all,
    ops.EXISTS: any,
    ops.ARRAY: lambda entries: np.array(entries, object),
}
_OPERATORS = ARITHMETIC | {
    ops.DIV: lambda a, b: a * (1 / Fraction(b) if b else 0),
    ops.POW: lambda a, b: a ** int(b),
    ops.ABS: abs,
    ops.MAX: max,
    ops.MIN: min,
    ops.INDICATOR: int,
    ops.CASES: _cases,
    ops.AND: lambda *parts: all(parts),
    ops.OR: lambda *parts: any(parts),
    ops.NOT: operator.not_,
    ops.IMPLIES: lambda a, b: b or not a,
    ops.IFF: operator.eq,
    ops.IN: lambda member, members: member in members,
    ops.MATMUL: np.dot,
    ops.TRANSPOSE: np.transpose,
    ops.TRACE: np.trace,
    ops.NORM2: lambda a: np.sum(a * a),
    ops.IDENTITY: lambda size: np.eye(int(size), dtype=int).astype(object),
    ops.ENTRY: lambda array, *at: array[tuple(map(int, at))],
    ops.TOGETHER: lambda *parts: parts,
    ops.PART: lambda sample, chosen: sample[chosen.astype(bool)],
    ops.FIRST: lambda sample, count: sample[: max(int(count), 0)],
}
