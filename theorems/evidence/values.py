"""Reads a world's values, and checks them against the symbols' declarations."""

from __future__ import annotations

from typing import Any

import numpy as np

from theorems.evidence.numbers import Array, row_codes, to_fractions, to_machine
from theorems.evidence.world import World
from theorems.language.terms import Number, Symbol, Term
from theorems.support.errors import NotEvaluable, WorldError


class Values:
    def __init__(self, world: World, outcomes: int, *, in_fractions: bool) -> None:
        self._given, self.outcomes, self._in_fractions = world.values, outcomes, in_fractions

    def __contains__(self, symbol: Symbol) -> bool:
        return symbol.name in self._given

    def _raw(self, symbol: Symbol, needed: str = "a value") -> Any:
        if symbol.name not in self._given:
            raise NotEvaluable(f"The world needs {needed} for {symbol.name}.")
        return self._given[symbol.name]

    def numbers(self, raw: Any, name: str) -> Array:
        array = np.asarray(raw)
        try:
            array = array.astype(int if array.dtype.kind in "biu" else float, copy=False)
        except (TypeError, ValueError):
            raise WorldError(f"The value of {name} is not an array of numbers.") from None
        return to_fractions(array) if self._in_fractions else array

    def size(self, term: Term) -> int:
        if isinstance(term, Number):
            return int(term.value)
        assert isinstance(term, Symbol)
        value = self._raw(term)
        if np.ndim(value) or value != int(value) or value < 1:
            raise WorldError(f"The size {term.name} must be a positive integer, not {value!r}.")
        return int(value)

    def shape(self, term: Term) -> tuple[int, ...]:
        return tuple(map(self.size, term.shape))

    def of(self, symbol: Symbol) -> Array:
        """The symbol's value, with a first axis for the outcomes that has length 1 if it can."""
        raw = self.size(symbol) if symbol.role == "size" else self._raw(symbol)
        array, shape = self.numbers(raw, symbol.name), self.shape(symbol)
        if array.shape not in (shape, (1, *shape), (self.outcomes, *shape)):
            raise WorldError(
                f"{symbol.name} has the shape {array.shape}; it must be {shape}, or "
                f"{(self.outcomes, *shape)} with the outcomes first."
            )
        return self.declared(symbol, array.reshape(-1, *shape))

    def declared(self, symbol: Symbol, array: Array) -> Array:
        self.check_range(symbol, array)
        if symbol.fixed and len(array) > 1:
            if row_codes([array], len(array)).any():
                raise WorldError(
                    f"{symbol.name} is declared fixed, but it varies over the outcomes."
                )
            return array[:1]
        return array

    def check_range(self, symbol: Symbol, array: Array) -> None:
        if (
            symbol.below is not None
            and not np.isin(to_machine(array), range(self.size(symbol.below))).all()
        ):
            raise WorldError(f"{symbol.name} must lie in 0, ..., {symbol.below} - 1.")

    def choices(self, variable: Symbol) -> Array:
        """The values that a bound variable runs over."""
        if variable.below is not None:
            return self.numbers(np.arange(self.size(variable.below)), variable.name)
        source = variable.over or variable
        if source.name not in self._given:
            source = source.changed(name=source.name.rstrip("_") or source.name)
        array = self.numbers(self._raw(source, "the values to try"), source.name)
        if not array.ndim or array.shape[1:] != self.shape(variable) or not len(array):
            raise WorldError(
                f"{source.name} must list one or more values of shape {self.shape(variable)}."
            )
        return array

    def members(self, collection: Symbol) -> Array:
        return self.numbers(self._raw(collection, "the members"), collection.name)

    def whole_table(self, function: Symbol) -> Array:
        """A function as one quantity, for `Fixed`: a table with the outcomes first."""
        if function.fixed:
            return np.zeros(1)
        raw = self._raw(function)
        if callable(raw) or len(raw) not in (1, self.outcomes):
            raise NotEvaluable(f"Fixed({function.name}) needs a table with the outcomes first.")
        return self.numbers(raw, function.name)

    def table(self, function: Symbol, arguments: int) -> Array:
        """A function that is given as a table, with a first axis for the outcomes."""
        table, rank = (
            self.numbers(self._raw(function), function.name),
            arguments + len(function.shape),
        )
        if table.ndim != rank and (table.ndim != rank + 1 or len(table) not in (1, self.outcomes)):
            raise WorldError(f"The table of {function.name} has the wrong shape, {table.shape}.")
        return self.declared(function, table if table.ndim > rank else table[None])

    def call(self, function: Symbol, arguments: list[Array], batch: tuple[int, ...]) -> Array:
        """Apply a function. `batch` is the arguments' common leading shape, outcomes last."""
        raw, machine = self._raw(function), [to_machine(argument) for argument in arguments]
        if not callable(raw):
            table = self.table(function, len(arguments))
            for argument, length in zip(machine, table.shape[1:], strict=False):
                if not np.isin(argument, range(length)).all():
                    raise NotEvaluable(
                        f"{function.name} is a table, and has no entry at some argument."
                    )
            return table[(np.arange(len(table)), *(argument.astype(int) for argument in machine))]
        result, shape = self.numbers(raw(*machine), function.name), self.shape(function)
        try:
            full = np.broadcast_shapes(result.shape, (*batch, *shape))
        except ValueError:
            full = ()
        if full not in ((*batch, *shape), (*batch[:-1], self.outcomes, *shape)):
            raise WorldError(
                f"{function.name} returned the shape {result.shape}, not {(*batch, *shape)}."
            )
        if function.fixed and full != (*batch, *shape):
            raise WorldError(f"{function.name} is declared fixed, but it varies over the outcomes.")
        self.check_range(function, result)
        return np.broadcast_to(result, full)
