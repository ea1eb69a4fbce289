"""The value of a term or formula in a world, on all outcomes at once.

This shares no code with the kernel's normal form, so each is a check on the other.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import reduce

import numpy as np

from theorems.evidence.axes import TOP, Scope, aligned, widened
from theorems.evidence.numbers import Array, compared, to_fractions
from theorems.evidence.operations import EVALUATIONS
from theorems.evidence.values import Values
from theorems.evidence.world import World
from theorems.language.statements import Definition
from theorems.language.terms import Formula, Symbol, Term
from theorems.support.errors import NotEvaluable


class Evaluator:
    def __init__(
        self,
        world: World,
        definitions: Iterable[Definition],
        *,
        sample_size: int | None = None,
        in_fractions: bool = False,
    ) -> None:
        """A `sample_size` says that the outcomes are random draws, on which E has no exact value."""
        weights = np.ones(1) if world.probability is None else world.probability
        self.outcomes = sample_size or len(weights)
        self.values = Values(world, self.outcomes, in_fractions=in_fractions)
        self.weights = to_fractions(weights) if in_fractions else weights
        self.tolerance, self.is_sample = world.tolerance, sample_size is not None
        self.definitions = {definition.symbol: definition for definition in definitions}
        self.in_fractions: bool = in_fractions
        self._cache: dict[Symbol, Array] = {}

    def term(self, term: Term, scope: Scope = TOP) -> Array:
        return EVALUATIONS[term.op](self, term, scope)

    def truth(self, formula: Formula, scope: Scope = TOP) -> Array:
        return EVALUATIONS[formula.op](self, formula, scope)

    def symbol(self, symbol: Symbol) -> Array:
        if symbol not in self._cache:
            definition = self.definitions.get(symbol)
            if definition is None or symbol in self.values:
                self._cache[symbol] = self.values.of(symbol)
            else:
                self._cache[symbol] = self.term(definition.as_array())
        return self._cache[symbol]

    def mean(self, value: Array, rank: int = 0) -> Array:
        if value.shape[-1 - rank] == 1:
            return value
        if self.is_sample:
            raise NotEvaluable("A sample does not give the exact value of an expectation.")
        return np.sum(value * widened(self.weights, rank), axis=-1 - rank, keepdims=True)

    def relation(self, formula: Formula, sides: list[Array]) -> tuple[Array, int]:
        """The relation's truth entry by entry, and the number of axes that the entries take."""
        links = itertools.pairwise(aligned(formula, sides))
        truths = (compared(formula.op.name, *link, self.tolerance) for link in links)
        return reduce(np.minimum, truths), max(len(arg.shape) for arg in formula.args)
