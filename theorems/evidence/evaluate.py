"""The value of a term or formula in a world, on all outcomes at once.

Floats look first. What they cannot settle is looked at again in fractions and ever finer balls.
None of this shares code with the kernel's normal form, so each is a check on the other.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np

from theorems.evidence.axes import TOP, Scope, aligned
from theorems.evidence.balls import FIRST_PRECISION, MAX_PRECISION, Balls, Rounded, as_floats
from theorems.evidence.calls import call
from theorems.evidence.conditioning import mean_given
from theorems.evidence.floats import Floats
from theorems.evidence.keys import Key, key_of
from theorems.evidence.laws import row_codes
from theorems.evidence.numbers import Array, Numbers, Unsure, Value
from theorems.evidence.operations import EVALUATIONS
from theorems.evidence.values import Values
from theorems.evidence.world import World
from theorems.language.statements import Definition
from theorems.language.terms import Formula, Symbol, Term
from theorems.support.errors import NotEvaluable, WorldError

T = TypeVar("T")
#: Functions that are defined by each other can need more than any statement has parts.
MAX_OPERATIONS = 300_000
#: A larger array is kept for later only if it is a whole term's value on a finite world.
_MAX_KEPT = 1 << 12


class Evaluator:
    def __init__(
        self,
        world: World,
        definitions: Iterable[Definition],
        *,
        sample_size: int | None = None,
        rounded: Rounded = "ball",
    ) -> None:
        """A `sample_size` says that the outcomes are random draws, on which E has no exact value."""
        self.world, self._rounded = world, rounded
        self.outcomes = sample_size or (1 if world.probability is None else len(world.probability))
        self.values = Values(world, self.outcomes)
        self.tolerance, self.is_sample = world.tolerance, sample_size is not None
        self.definitions = {definition.symbol: definition for definition in definitions}
        self._looks: list[Look] = []
        #: What `readings` has found, until a value is doubted.
        self.read: dict[tuple[int, bool, bool], tuple[Formula, list[Any]]] = {}

    def doubt(self, symbol: Symbol) -> None:
        """Take the symbol's floats as rounded results from now on."""
        self.values.from_code.add(symbol.name)
        self.read.clear()
        doubted = {key_of(symbol)}
        for definition in self.definitions.values():
            is_computed = definition.symbol not in self.values
            if is_computed and not doubted.isdisjoint(key_of(definition.body).free):
                doubted.add(key_of(definition.symbol))
        for look in self._looks:
            look.forget(doubted)

    def _finer(self) -> Numbers | None:
        last = self._looks[-1].numbers if self._looks else None
        if last is None and self._rounded == "ball":
            return Floats(self.tolerance, are_draws=self.is_sample)
        bits = FIRST_PRECISION
        if isinstance(last, Balls):
            if last.bits == MAX_PRECISION:
                return None
            bits = min(MAX_PRECISION, max(4 * last.bits, last.needed_bits))
        return Balls(self.tolerance, are_draws=self.is_sample, bits=bits, rounded=self._rounded)

    def exact_numbers(self) -> Balls:
        return Balls(self.tolerance, are_draws=False, bits=FIRST_PRECISION, rounded=self._rounded)

    @property
    def precision(self) -> int | None:
        """The fewest bits to which sides agreed that were then taken as equal."""
        return min(filter(None, (look.numbers.precision for look in self._looks)), default=None)

    def settled(self, read: Callable[[Look], T], is_final: Callable[[T], bool] | None = None) -> T:
        """What the first look finds that is fine enough. Floats must also pass `is_final`."""
        for place in itertools.count():
            # Each look is finer than the one before, and is made only if that did not settle it.
            if place == len(self._looks):
                if (numbers := self._finer()) is None:
                    break
                self._looks.append(Look(self, numbers))
            look = self._looks[place]
            try:
                with look.numbers.active():
                    found = read(look)
            except (Unsure, FloatingPointError):
                continue
            if isinstance(look.numbers, Balls) or is_final is None or is_final(found):
                return found
        raise AssertionError("The finest look leaves a matter undecided, and is never unsure.")

    def term(self, term: Term) -> Array:
        return self.settled(lambda look: look.term(term).array)


class Look:
    """A world's values in one kind of number."""

    def __init__(self, of: Evaluator, numbers: Numbers) -> None:
        self.numbers: Numbers = numbers
        self.values: Values = of.values
        self.definitions, self.is_sample, self.world = of.definitions, of.is_sample, of.world
        self._known: dict[Symbol, Value] = {}
        self._choices: dict[Symbol, Value] = {}
        self._top = Scope({})
        self._operations = 0

    def forget(self, symbols: set[Key]) -> None:
        self._known = {s: value for s, value in self._known.items() if key_of(s) not in symbols}
        self._top.forget(symbols)

    def term(self, term: Term, scope: Scope = TOP) -> Value:
        """It is worked out once, in the outermost scope that has all its variables."""
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise WorldError(
                f"With its definitions, this takes over {MAX_OPERATIONS:,} operations."
            )
        key, home = term._key or key_of(term), scope
        while home is not None and home.own.isdisjoint(key.free):
            home = home.outer  # type: ignore[assignment]
        known = (home or self._top).known
        if (value := known.get(key)) is None:
            value = EVALUATIONS[term.op](self, term, home or TOP)
            if value.array.size <= _MAX_KEPT or not (home or self.is_sample):
                known[key] = value
        return value

    def within(self, scope: Scope, variable: Symbol) -> tuple[Value, Scope]:
        """The variable's values, and the scope that binds it to them."""
        choices, opened = self.choices(variable), (scope if scope.bound else self._top).inner
        found = opened.get(key := variable._key or key_of(variable))
        if found is None or found[0] is not choices:
            inner = scope.binding({variable: choices})
            opened[key] = choices, inner if inner.outer is None else inner.under(None)
            return choices, inner
        return (choices, found[1].under(scope)) if scope.bound else found

    def truth(self, formula: Formula, scope: Scope = TOP) -> Array:
        return EVALUATIONS[formula.op](self, formula, scope)

    def symbol(self, symbol: Symbol) -> Value:
        if (value := self._known.get(symbol)) is None:
            definition = self.definitions.get(symbol)
            if definition is None or symbol in self.values:
                value = self.numbers.given(self.values.of(symbol))
            else:
                value = self.term(definition.as_array)
            self._known[symbol] = value
        return value

    def call(self, node: Term, scope: Scope) -> Value:
        return call(self, node, scope)

    def members(self, collection: Symbol) -> Value:
        return self.numbers.given(self.values.members(collection))

    def choices(self, variable: Symbol) -> Value:
        if (value := self._choices.get(variable)) is None:
            value = self._choices[variable] = self.numbers.given(self.values.choices(variable))
        return value

    @cached_property
    def weights(self) -> Value:
        weights = self.numbers.given(self.values.weights())
        if isinstance(self.numbers, Floats):
            if weights.bound.pins_value:
                tops = np.rint(weights.array * weights.bound.denominator)
                if tops.sum() != weights.bound.denominator:
                    raise Unsure
            return weights
        # Rounded weights that miss 1 by a little would spoil Var X = E X² − (E X)² for a large X.
        return self.numbers.divide(weights, self.numbers.total(weights.map(np.expand_dims, 1)))

    @cached_property
    def proportions(self) -> Array:
        """The weights as whole numbers, unless they are rounded."""
        weights, bound = self.weights
        if self.is_sample:
            return np.ones(self.values.outcomes, dtype=int)
        if bound.rounded:
            return as_floats(weights)
        if isinstance(self.numbers, Floats):
            return np.rint(self.numbers.machine(self.weights)[0] * bound.denominator).astype(int)
        common = math.lcm(*{int(weight.denominator) for weight in weights})
        return np.array([int((weight * common).numerator) for weight in weights], dtype=object)

    def mean(self, value: Value, rank: int = 0) -> Value:
        if value.array.shape[-1 - rank] == 1:
            return value
        if self.is_sample:
            raise NotEvaluable("A sample does not give the exact value of an expectation.")
        return self.numbers.mean(value, self.weights, rank)

    def mean_given(self, value: Value, rank: int, condition: Term, scope: Scope) -> Value:
        return mean_given(self, value, rank, condition, scope)

    def representatives(self, values: list[Value], axis: int) -> Array:
        """Outcomes among which each combination of the values occurs. They stand along `axis`."""
        count = values[0].array.shape[axis]
        if self.is_sample:
            raise NotEvaluable("A sample does not give the exact value of an expectation.")
        if count < 16 or any(math.prod(value.array.shape[:axis]) > 1 for value in values):
            return np.arange(count)
        columns, rounded = self.numbers.comparable(values)
        codes = row_codes([column.reshape(count, -1) for column in columns], count, rounded=rounded)
        return np.unique(codes, return_index=True)[1]

    def relation(self, formula: Formula, sides: list[Value], *, lenient: bool = False) -> Array:
        """The relation's truth, entry by entry."""
        if len(sides) == 2:
            left, right = aligned(formula, sides)
            return self.numbers.compare(formula.op, left, right, lenient)
        links = itertools.pairwise(aligned(formula, sides))
        return reduce(
            self.numbers.both, (self.numbers.compare(formula.op, *link, lenient) for link in links)
        )
