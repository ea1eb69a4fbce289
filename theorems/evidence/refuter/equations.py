"""Choosing, for the assumptions' equations, symbols in which they are linear."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from theorems.evidence.refuter.problem import Problem
from theorems.language import operators as ops
from theorems.language.substitution import random_symbols
from theorems.language.terms import Formula, Symbol

_LINEAR = (ops.ADD, ops.SUB, ops.NEG, ops.TRANSPOSE, ops.TRACE, ops.E, ops.EQ, ops.ENTRY, ops.CASES)


class Solve(NamedTuple):
    symbol: Symbol
    equations: Sequence[Formula]


def core(formula: Formula) -> Formula:
    while formula.op in (ops.FORALL, ops.IMPLIES):
        formula = formula.args[1]
    return formula


class Equations:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._degree = problem, cache(self._degree_in)
        self._all = [demand for demand in problem.demands if core(demand).op is ops.EQ]
        self._symbols = [s for s in problem.unknowns if s.role != "set" and s.below is None]

    def _degree_in(self, node: Any, symbol: Symbol) -> int:
        """0, 1, or more for anything that is not affine."""
        if node == symbol or symbol not in self._problem.mentions(node):
            return int(node == symbol)
        if definition := self._problem.definitions.get(node):
            return self._degree(definition.body, symbol)
        parts = [self._degree(arg, symbol) for arg in node.args]
        if node.op in (ops.ENTRY, ops.CALL, ops.DIV, ops.E_GIVEN) and not any(parts[1:]):
            return parts[0]
        if node.op in (ops.SUM, ops.ARRAY, ops.FORALL, ops.IMPLIES):
            return 2 if parts[0] else parts[1]
        if node.op in (ops.MUL, ops.MATMUL, ops.COV):
            return sum(parts)
        has_event = any(
            part and arg.op.is_formula for part, arg in zip(parts, node.args, strict=True)
        )
        return max(parts) if node.op in _LINEAR and not has_event else 2

    def plan(self, rng: np.random.Generator) -> list[Solve]:
        """In order. The last is chosen first, so that it spoils no other equation if it can."""
        remaining, plan = list(self._all), []
        while remaining:
            options = []
            for symbol in self._symbols:
                mentioning = [e for e in remaining if self._degree(e, symbol)]
                if linear := [e for e in mentioning if self._degree(e, symbol) == 1]:
                    score = np.mean([_fit(symbol, core(e)) for e in linear]) + rng.gumbel()
                    options.append((score + 4 * (linear == mentioning), Solve(symbol, linear)))
            if not options:
                break
            plan.append(max(options, key=lambda option: option[0])[1])
            remaining = [equation for equation in remaining if equation not in plan[-1].equations]
        return plan[::-1]


def _fit(symbol: Symbol, equation: Formula) -> float:
    """How likely the symbol is to have enough freedom."""
    shape = max((side.shape for side in equation.args), key=len)
    lacks_outcomes = symbol.fixed and bool(random_symbols(equation))
    return 2.0 * (symbol.shape == shape or symbol.role == "function") - 4.0 * lacks_outcomes
