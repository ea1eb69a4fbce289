"""A world whose values are SymPy's symbols and random variables, and the values of terms on it."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import stats

from theorems.evidence.axes import TOP, Scope, padded
from theorems.evidence.calls import rank_of
from theorems.evidence.chance import Chance, is_normal, variables_in
from theorems.evidence.evaluate import Evaluator, Look
from theorems.evidence.given import Given
from theorems.evidence.laws import reorderings
from theorems.evidence.numbers import Array, Bound, Value
from theorems.evidence.symbolic import Symbolic, expression
from theorems.evidence.values import Values
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import Definition
from theorems.language.terms import Formula, Symbol, Term, make
from theorems.language.words import E
from theorems.support.errors import NotEvaluable, WorldError

MAX_OUTCOMES = 1024
#: The truth of a statement about laws that SymPy cannot confirm.
UNCONFIRMED = sympy.Symbol("unconfirmed")
_expressions = np.frompyfunc(expression, 1, 1)


def _array(raw: Any) -> Array:
    if isinstance(raw, sympy.MatrixBase):
        raw = raw.tolist()
    array = np.array(raw, dtype=object)
    return _expressions(array.ravel()).reshape(array.shape)


def _is_function(raw: Any) -> bool:
    return (callable(raw) and not isinstance(raw, sympy.Expr)) or isinstance(raw, sympy.Lambda)


class _Values(Values):
    def numbers(self, raw: Any, name: str, *, from_code: bool = False) -> Given:
        try:
            array = _array(raw)
        except (sympy.SympifyError, ValueError):
            raise WorldError(
                f"The value of {name} is not an array of SymPy's expressions."
            ) from None
        floats = [float(x) if x.is_Rational else 0.5 for x in array.flat]
        return Given(np.reshape(floats, array.shape), Bound(), array)


class Algebraic(Look):
    """Variables with finitely many values become outcomes. The others stay in the expressions."""

    def __init__(
        self, world: World, definitions: Iterable[Definition], symbols: Iterable[Symbol]
    ) -> None:
        self.chance, self._held = Chance(), []  # type: ignore[var-annotated]
        given = _array([1] if world.given_probability is None else world.given_probability)
        arrays = {name: _array(raw) for name, raw in world.values.items() if not _is_function(raw)}
        variables = variables_in(*(x for array in arrays.values() for x in array.flat))
        tables = {v: stats.density(v).dict for v in variables if v.pspace.is_Finite}
        if len(given) * math.prod(map(len, tables.values())) > MAX_OUTCOMES:
            raise WorldError(f"A derivation takes at most {MAX_OUTCOMES:,} outcomes.")
        throws = [
            dict(zip(tables, throw, strict=True)) for throw in itertools.product(*tables.values())
        ]
        chances = [math.prod(tables[v][side] for v, side in throw.items()) for throw in throws]
        self.chances = np.array([p * q for p in given for q in chances], dtype=object)
        if sympy.simplify(sum(self.chances) - 1) != 0:
            raise WorldError("The outcomes' probabilities must add up to 1.")
        values = dict(world.values) | arrays
        for symbol in (s for s in symbols if s.name in arrays):
            values[symbol.name] = _laid_out(symbol, arrays[symbol.name], len(given), throws)
        evaluator = Evaluator(World(**values), definitions)
        evaluator.values = _Values(evaluator.world, len(self.chances))
        super().__init__(evaluator, Symbolic())
        #: The variables for which the world lists less than all numbers.
        self.listed: set[str] = set()

    @cached_property
    def weights(self) -> Value:
        return Value(self.chances)

    def mean(self, value: Value, rank: int = 0) -> Value:
        each = np.frompyfunc(lambda x: self.chance.mean(x, self._held), 1, 1)
        return super().mean(Value(each(value.array)), rank).map(np.frompyfunc(sympy.expand, 1, 1))

    def mean_given(self, value: Value, rank: int, condition: Term, scope: Scope) -> Value:
        outer, (self._held, discrete) = self._held, self._split(condition, scope)
        try:
            return super().mean_given(value, rank, discrete, scope)
        finally:
            self._held = outer

    def _split(self, condition: Term, scope: Scope) -> tuple[list[Any], Term]:
        """The continuous variables that a condition gives away, and its other members."""
        held, discrete = [], []
        for member in condition.members:
            array = self.term(member, scope).array
            if not (found := variables_in(*array.flat)):
                discrete.append(member)
            elif array.size == len(set(array.flat)) == len(found) == math.prod(
                self.values.shape(member)
            ) and set(array.flat) == set(found):
                held += found
            else:
                raise NotEvaluable(
                    f"To be a condition, '{member}' must be bare random variables, or have few values."
                )
        return held, make(ops.TOGETHER, *discrete)

    def representatives(self, values: list[Value], axis: int) -> Array:
        return np.arange(len(self.chances))

    def choices(self, variable: Symbol) -> Value:
        if variable.is_unconfined and variable not in self.values:
            shape = self.values.shape(variable)
            names = ("_".join(map(str, (variable.name, *at))) for at in np.ndindex(*shape))
            return Value(
                np.array([sympy.Dummy(name, real=True) for name in names]).reshape(1, *shape)
            )
        if self.values.is_sampled(variable):
            self.listed.add(variable.name)
        return super().choices(variable)

    def term(self, term: Term, scope: Scope = TOP) -> Value:
        if (
            term.op in (ops.SUP, ops.INF)
            and term.args[0].is_unconfined
            and term.args[0] not in self.values
        ):
            raise NotEvaluable(f"SymPy does not find '{term}'. List where it is attained.")
        return super().term(term, scope)

    def call(self, node: Term, scope: Scope) -> Value:
        function, *arguments = node.args
        raw, definition = self.world.values.get(function.name), self.definitions.get(function)
        arrays = [
            padded(self.term(a, scope).array, scope.depth + 1 + rank_of(a)) for a in arguments
        ]
        is_numeric = all(x.is_Rational for array in arrays for x in array.flat)
        if not _is_function(raw) and (
            raw is not None or not definition or definition.admits_random or is_numeric
        ):
            return super().call(node, scope)
        batch = np.broadcast_shapes(
            *(array.shape[: scope.depth + 1] for array in arrays), self._outcomes_of(function)
        )
        result = np.empty((*batch, *self.values.shape(function)), dtype=object)
        for at in np.ndindex(batch):
            here = [np.broadcast_to(a, batch + a.shape[len(batch) :])[at] for a in arrays]
            here = [a[a != sympy.nan] if np.ndim(a) == 1 else a for a in here]
            value = (
                _array(raw(*here)) if raw is not None else self._defined_at(function, here, at[-1])
            )
            result[(*at, ...)] = np.reshape(value, result.shape[len(batch) :])
        if function.fixed and not set(variables_in(*result.flat)) <= set(
            variables_in(*(x for a in arrays for x in a.flat))
        ):
            raise WorldError(f"{function.name} is declared fixed, but it is random.")
        return Value(result)

    def _outcomes_of(self, function: Symbol) -> tuple[int]:
        return (1 if function.fixed or function in self.values else len(self.chances),)

    def _defined_at(self, function: Symbol, arguments: Sequence[Any], outcome: int) -> Array:
        """Under E an argument is one value, so it is put in afterwards."""
        if function not in self._known:
            definition = self.definitions[function]
            blanks = [
                np.frompyfunc(lambda _: sympy.Dummy(real=True), 1, 1)(np.array([a], dtype=object))
                for a in arguments
            ]
            body = self.term(
                definition.body,
                Scope(dict(zip(definition.variables, map(Value, blanks), strict=True))),
            )
            self._known[function] = Value(body.array, blanks)  # type: ignore[arg-type]
        table, blanks = self._known[function]  # type: ignore[assignment]
        images = {
            b: x
            for blank, a in zip(blanks, arguments, strict=True)
            for b, x in zip(blank.flat, np.ravel(a), strict=True)
        }
        return np.frompyfunc(lambda x: x.xreplace(images), 1, 1)(
            np.array([table[outcome % len(table)]], dtype=object)
        )

    def truth(self, formula: Formula, scope: Scope = TOP) -> Array:
        if formula.op.sort != "law":
            return super().truth(formula, scope)
        terms = [arg.members for arg in formula.args[: 3 if formula.op is ops.GAUSSIAN else None]]
        if formula.op is ops.GAUSSIAN:
            given = formula.args[3] if formula.args[3:] else None
            terms += [(E(parameter, given=given),) for parameter in formula.args[1:3]]
        held = (
            self._split(formula.args[3], scope)[0]
            if formula.op is ops.GAUSSIAN and formula.args[3:]
            else []
        )
        arrays = [[self._on_each_outcome(member, scope) for member in group] for group in terms]
        batch = np.broadcast_shapes(
            *(array.shape[: scope.depth] for group in arrays for array in group)
        )
        truth = np.empty((*batch, 1), dtype=object)
        for at in np.ndindex(batch):
            groups = [
                np.hstack([np.broadcast_to(a, batch + a.shape[-2:])[at] for a in group])
                for group in arrays
            ]
            is_sure = (
                self._is_gaussian(held, *groups)
                if formula.op is ops.GAUSSIAN
                else self._confirms(formula.op, groups)
            )
            truth[at] = sympy.true if is_sure else UNCONFIRMED
        return truth

    def _on_each_outcome(self, term: Term, scope: Scope) -> Array:
        """With the outcomes and the entries as its last two axes."""
        if getattr(term, "role", "") == "function":
            raise NotEvaluable(f"Declare {term} fixed: SymPy cannot confirm that of a function.")
        array = padded(self.term(term, scope).array, scope.depth + 1 + rank_of(term))
        array = array.reshape(*array.shape[: scope.depth + 1], -1)
        return np.broadcast_to(array, (*array.shape[:-2], len(self.chances), array.shape[-1]))

    def _law(self, rows: Iterable[Any]) -> dict[Any, Any]:
        law: dict[Any, Any] = defaultdict(int)
        for row, chance in zip(rows, self.chances, strict=True):
            law[row] += chance
        return law

    def _confirms(self, op: ops.Operator, groups: list[Array]) -> bool:
        if op is ops.FIXED:
            return all(not variables_in(*g.flat) and _vanish((g - g[:1]).flat) for g in groups)
        if op is ops.EXCHANGEABLE:
            return all(
                self._confirms(ops.SAMELAW, [groups[0], groups[0][:, k]])
                for k in reorderings(groups[0].shape[1])
            )
        if op is ops.SAMELAW:
            self.chance.suppose_alike(*(group[0] for group in groups))
            first, second = (self._law(map(self.chance.form, group)) for group in groups)
            return _vanish(first[key] - second[key] for key in [*first, *second])
        groups = list(groups[0].T[:, :, None]) if len(groups) == 1 else groups
        variables = [variable for group in groups for variable in variables_in(*group.flat)]
        rows = [[tuple(map(sympy.expand, row)) for row in group] for group in groups]
        joint, marginals = self._law(zip(*rows, strict=True)), list(map(self._law, rows))
        return len(set(variables)) == len(variables) and _vanish(
            joint[cell] - math.prod(law[value] for law, value in zip(marginals, cell, strict=True))
            for cell in itertools.product(*marginals)
        )

    def _is_gaussian(
        self, held: list[Any], value: Array, mean: Array, variance: Array, *averaged: Array
    ) -> bool:
        """On each outcome it is affine in normal variables, with parameters that the condition fixes."""
        free = [v for v in variables_in(*value.flat) if v not in held]
        blanks = {variable: sympy.Dummy() for variable in free}
        slopes = (x.xreplace(blanks).diff(blank) for x in value.flat for blank in blanks.values())
        if not all(map(is_normal, free)) or any(slope.has(*blanks.values()) for slope in slopes):
            return False
        centred = value - mean
        products = (centred[:, :, None] * centred[:, None]).reshape(len(value), -1) - variance
        moments = (self.chance.mean(x, held) for x in (*centred.flat, *products.flat))
        return _vanish((*moments, *(mean - averaged[0]).flat, *(variance - averaged[1]).flat))


def _vanish(differences: Iterable[Any]) -> bool:
    return all(difference == 0 or sympy.simplify(difference) == 0 for difference in differences)


def _laid_out(symbol: Symbol, array: Array, outcomes: int, throws: list[dict[Any, Any]]) -> Any:
    """The value with one row for each outcome and throw."""
    if symbol.is_size:
        return array.item()
    if (
        array.ndim == len(symbol.shape) + 1
        and array.shape[-1] == 1
        and len(symbol.shape) == 1
        and len(array) != outcomes
    ):
        array = array[:, 0]  # SymPy has a vector as a column.
    if symbol.fixed and variables_in(*array.flat):
        raise WorldError(f"{symbol.name} is declared fixed, but it is random.")
    if symbol.fixed or symbol.role != "value" or len(throws) == 1:
        return array
    rows = array if array.ndim > len(symbol.shape) else array[None]
    rows = np.broadcast_to(rows, (outcomes, *rows.shape[1:]))
    thrown = [np.frompyfunc(lambda x, t=throw: x.xreplace(t), 1, 1)(rows) for throw in throws]
    return np.stack(thrown, axis=1).reshape(-1, *rows.shape[1:])
