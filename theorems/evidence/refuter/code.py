"""A candidate as Python that a claim file can hold, and as the world that this makes."""

from __future__ import annotations

import keyword
import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
import sympy
from flint import fmpq
from sympy.printing.str import StrPrinter

from theorems.evidence.axes import Scope, padded
from theorems.evidence.evaluate import Look
from theorems.evidence.numbers import Array, Value
from theorems.evidence.refuter.by_hand import by_hand
from theorems.evidence.refuter.candidates import Candidate
from theorems.evidence.symbolic import Symbolic
from theorems.evidence.world import World, Written
from theorems.language import operators as ops
from theorems.language.substitution import walk
from theorems.language.terms import Node, Symbol
from theorems.support.errors import NotEvaluable

_LETTERS = "uvwabcdefgh"


class _Python(StrPrinter):
    def _print_Piecewise(self, node: Any) -> str:
        *branches, (last, _) = node.args
        if (last, len(branches)) == (0, 1):
            return f"{self.parenthesize(branches[0][0], 50)}*({self._print(branches[0][1])})"
        rows = [(self._print(when), self._print(value)) for value, when in branches]
        return reduce(
            lambda rest, row: f"np.where({row[0]}, {row[1]}, {rest})", rows[::-1], self._print(last)
        )

    def _print_Relational(self, node: Any) -> str:
        return f"{self._print(node.lhs)} {node.rel_op} {self._print(node.rhs)}"

    def _joined(self, sign: str, node: Any) -> str:
        return sign.join(f"({self._print(arg)})" for arg in sympy.ordered(node.args))

    def _print_And(self, node: Any) -> str:
        return self._joined(" & ", node)

    def _print_Or(self, node: Any) -> str:
        return self._joined(" | ", node)

    def _print_Not(self, node: Any) -> str:
        return f"~({self._print(node.args[0])})"

    def _print_ITE(self, node: Any) -> str:
        return f"np.where({self.stringify(node.args, ', ')})"

    def _print_Function(self, node: Any) -> str:
        return f"np.{node.func.__name__.lower()}({self.stringify(node.args, ', ')})"

    def _print_LatticeOp(self, node: Any) -> str:
        name = f"np.{node.func.__name__.lower()}imum"
        return reduce(lambda a, b: f"{name}({a}, {b})", map(self._print, sympy.ordered(node.args)))

    def _print_Pow(self, node: Any, rational: bool = False) -> str:
        if node.exp.is_negative:  # NumPy has no negative power of an integer.
            return f"1/({self._print(node.base**-node.exp)})"
        return super()._print_Pow(node, rational=True)

    def _print_Infinity(self, node: Any) -> str:
        return "np.inf"

    def _print_erf(self, node: Any) -> str:
        raise NotEvaluable("NumPy has no error function.")

    def _print_Pi(self, node: Any) -> str:
        return "np.pi"

    def _print_Exp1(self, node: Any) -> str:
        return "np.e"

    def _print_NaN(self, node: Any) -> str:
        return "np.nan"


def _number(x: Any) -> Any:
    if isinstance(x, fmpq) or hasattr(x, "denominator"):
        top, bottom = int(x.numerator), int(x.denominator)
        return top if bottom == 1 else sympy.Rational(top, bottom)
    return float(x)


def _literal(value: Any) -> str:
    if isinstance(value, Written):
        return value.source
    if np.ndim(value):
        return f"[{', '.join(map(_literal, value))}]"
    if (number := _number(np.asarray(value).item())) in (math.inf, -math.inf):
        return str(number).replace("inf", "np.inf")
    return (
        f"Fraction({number.p}, {number.q})"
        if getattr(number, "q", 1) * abs(getattr(number, "p", 0)) >= 10**9
        else str(number)
    )


def _entries(array: Array) -> str:
    """`array` has the outcomes first."""
    if array.ndim > 1:
        parts = ", ".join(map(_entries, np.moveaxis(array, 1, 0)))
        return f"np.stack(np.broadcast_arrays({parts}), {1 - array.ndim})"
    sources = [_Python().doprint(entry) for entry in array]
    distinct = list(dict.fromkeys(sources))
    if len(distinct) == 1:
        return distinct[0]
    return f"np.choose({list(map(distinct.index, sources))}, [{', '.join(distinct)}])"


def _written(
    candidate: Candidate, parameters: Sequence[Symbol], body: Node, *, summed: bool
) -> Written:
    look, bound = Look(candidate.exact, Symbolic()), {}
    for letter, parameter in zip(_LETTERS, parameters, strict=False):
        shape = candidate.layout.shape(parameter)
        names = [
            f"{letter}[..., {', '.join(map(str, at))}]" if at else letter + ".sum(axis=-1)" * summed
            for at in np.ndindex(*shape)
        ]
        bound[parameter] = Value(
            np.array([sympy.Symbol(name, real=True) for name in names]).reshape(1, *shape)
        )
    letters = ", ".join(_LETTERS[: len(parameters)])
    if not body.op.is_formula:
        array = padded(look.term(body, Scope(bound)).array, 1 + len(body.shape))
        return Written(f"lambda {letters}: {_entries(array)}", list(map(by_hand, array)))
    test = look.truth(body, Scope(bound)).flat[0]
    always = f"np.full(u.shape[:{-len(parameters[0].shape) or None}], {test})"
    code = always if test in (True, False) else _Python().doprint(test)
    return Written(f"lambda u: {code}", [f"{{u : {by_hand(test)}}}"])


def plain_world(candidate: Candidate) -> World:
    """With a value for each symbol that the statement itself leaves undefined, and for no other."""
    problem, statement = candidate.problem, candidate.problem.statement
    nodes = [node for formula in statement.formulas for node, _ in walk(formula)]
    summed = {
        n.args[0] for n in nodes if n.op is ops.CALL and n.args[1].op in (ops.PART, ops.FIRST)
    }
    defined, given, values = (
        {d.symbol for d in statement.definitions},
        candidate.world.values,
        dict[str, Any](),
    )
    for symbol in sorted(set(statement.symbols) - defined, key=lambda s: (not s.is_size, s.name)):
        definition = candidate.definitions.get(symbol)
        if symbol in problem.tests:
            variable, test = problem.tests[symbol]
            values[symbol.name] = _written(candidate, [variable], test, summed=False)
        elif definition and symbol.role == "function":
            values[symbol.name] = _written(
                candidate, definition.variables, definition.body, summed=symbol in summed
            )
        elif definition:
            array = np.frompyfunc(_number, 1, 1)(candidate.exact.term(symbol))
            values[symbol.name] = array[0] if np.all(array == array[:1]) else array
        elif symbol.role == "set":
            values[symbol.name] = _distinct(given[symbol.name], math.inf)
        else:
            values[symbol.name] = given[symbol.name]
    for variable in problem.variables:
        values.setdefault(variable.name, _distinct(given[variable.name], 7))
    return World(candidate.world.given_probability, **values)


def _distinct(members: Array, most: float) -> Array:
    firsts = list({str(member): member for member in members}.values())
    return np.array([member for k, member in enumerate(firsts) if k < most], dtype=object)


def source(world: World, width: int | None = 80) -> str:
    lines = [] if world.given_probability is None else [_literal(world.given_probability)]
    for name, value in world.values.items():
        is_plain = not keyword.iskeyword(name)
        lines.append(
            f"{name}={_literal(value)}" if is_plain else f"**{{{name!r}: {_literal(value)}}}"
        )
    short = f"th.World({', '.join(lines)})"
    return (
        short
        if width is None or len(short) <= width
        else "th.World(\n" + "".join(f"    {line},\n" for line in lines) + ")"
    )
