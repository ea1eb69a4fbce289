"""One world of the search in exact numbers, and what the exact evaluator makes of it."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import doubt
from theorems.evidence.numbers import Array
from theorems.evidence.refuter.batch import with_infinities
from theorems.evidence.refuter.breeding import simple_fraction
from theorems.evidence.refuter.scoring import Scorer
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import Definition
from theorems.language.terms import Formula, Symbol, Term, make
from theorems.language.words import And, Fixed, Variable
from theorems.support.errors import WorldError

_fractions: Any = np.frompyfunc(simple_fraction, 1, 1)


class Candidate:
    """Each function has a definition here, so that it is exact and the solver can look into it."""

    def __init__(self, scorer: Scorer, solved: Array) -> None:
        self.layout, self.problem = scorer.layout, scorer.layout.problem
        self.definitions, genes = dict(self.problem.definitions), _fractions(solved)
        self._coefficients: dict[Symbol, list[Symbol]] = {}
        values = {
            symbol.name: with_infinities(symbol, genes[places])
            for symbol, places in self.layout.places.items()
        }
        for function in self.layout.families:
            values |= self._define(function, values.pop(function.name))
        probability, values = _merged(genes[self.layout.chances].prod(axis=1), values)
        values = {name: array[0] if len(array) == 1 else array for name, array in values.items()}
        for variable in self.problem.variables:
            names = (w.name for w, v in self.problem.witnesses.items() if v == variable)
            own = [values.pop(name) for name in names if name in values]
            tried = _fractions(scorer.points.of(variable, solved[None])[:, 0, 0])
            values[variable.name] = np.array([*own, *tried], dtype=object)
        self.world = World(probability, **self.layout.sizes, **values)

    def _define(self, function: Symbol, coefficients: Array) -> dict[str, Array]:
        family, arguments = self.layout.families[function], self.problem.arguments.get(function, ())
        parameters = tuple(
            Variable(f"_{k}", *self.layout.shape(argument)) for k, argument in enumerate(arguments)
        )
        entries = [entry for p in parameters for entry in _entries(p, self.layout.shape(p))]
        if family.is_table:
            coefficients = np.concatenate(
                [coefficients[:, :1], coefficients[:, 1:] - coefficients[:, :1]], axis=1
            )
        values, parts = {}, []
        for k, term in enumerate(family.terms(entries)):
            if not k or np.any(coefficients[:, k] != 0):
                symbol = Symbol(f"_{function.name}_{k}", shape=function.shape, fixed=function.fixed)
                self._coefficients.setdefault(function, []).append(symbol)
                values[symbol.name] = coefficients[:, k]
                parts.append(term * symbol)
        self.definitions[function] = Definition(function, parameters, sum(parts[1:], parts[0]))  # type: ignore[arg-type]
        return values

    @cached_property
    def exact(self) -> Evaluator:
        return Evaluator(self.world, self.definitions.values())

    def _by_coefficients(self, node: Any) -> Formula:
        if node.op is ops.FIXED:
            return Fixed(
                *(part for arg in node.args for part in self._coefficients.get(arg, [arg]))
            )
        return (
            make(node.op, *map(self._by_coefficients, node.args))
            if node.op.sort == "logic"
            else node
        )

    def doubts(self, *, refutes: bool) -> dict[Symbol, Array] | None:
        """Nothing if it surely meets the assumptions and, if it `refutes`, surely breaks the conclusion."""
        assumed, conclusion = map(
            self._by_coefficients, (And(*self.problem.assumptions), self.problem.conclusion)
        )
        try:
            found = doubt(conclusion, self.exact, denied=True) if refutes else None
            return doubt(assumed, self.exact, briefly=not refutes) if found is None else found
        except WorldError:
            return {}


def _entries(array: Term, shape: tuple[int, ...]) -> list[Term]:
    return [array[at] if at else array for at in np.ndindex(*shape)]


def _merged(weights: Array, values: dict[str, Array]) -> tuple[Any, dict[str, Array]]:
    """Outcomes on which all values agree become one."""
    values = {name: a[:1] if np.all(a == a[:1]) else a for name, a in values.items()}
    classes: dict[tuple[Any, ...], list[int]] = {}
    for k in range(len(weights)):
        key = tuple(x for array in values.values() if len(array) > 1 for x in np.ravel(array[k]))
        classes.setdefault(key, []).append(k)
    if len(classes) == 1:
        return None, values
    firsts = [outcomes[0] for outcomes in classes.values()]
    chances = [weights[outcomes].sum() / weights.sum() for outcomes in classes.values()]
    return chances, {name: a[firsts] if len(a) > 1 else a for name, a in values.items()}
