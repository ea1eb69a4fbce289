"""Reads a world's values, and checks them against the symbols' declarations."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from theorems.evidence.axes import common_shape
from theorems.evidence.given import Given, read
from theorems.evidence.keys import Key, key_of
from theorems.evidence.numbers import Array, Bound
from theorems.evidence.world import DEFAULT_TOLERANCE, World
from theorems.language import ranges
from theorems.language.terms import Number, Symbol, Term
from theorems.support.errors import NotEvaluable, WorldError

MAX_POSITIONS = 10**9


class Values:
    def __init__(self, world: World, outcomes: int) -> None:
        self._given: Mapping[str, Any] = world.values
        self._world = world
        self.outcomes, self.tolerance = outcomes, world.tolerance
        #: The names whose floats are known to be rounded results, however short they look.
        self.from_code: set[str] = set()
        self._read: dict[tuple[str, bool], Given] = {}
        self._sizes: dict[Key, int] = {}

    def __contains__(self, symbol: Symbol) -> bool:
        return symbol.name in self._given

    def weights(self) -> Given:
        given = [1] if self._world.probability is None else self._world.given_probability
        return read(given, "the probabilities", self.tolerance)._replace(floor=0.0)

    def raw(self, symbol: Symbol, needed: str = "a value") -> Any:
        if symbol.name not in self._given:
            raise NotEvaluable(f"The world needs {needed} for {symbol.name}.")
        return self._given[symbol.name]

    def numbers(self, raw: Any, name: str, *, from_code: bool = False) -> Given:
        # Whoever widens the tolerance says that the floats come from an iterative method.
        from_code = from_code or name in self.from_code or self.tolerance > DEFAULT_TOLERANCE
        return read(raw, name, self.tolerance, from_code=from_code)

    def _stored(self, symbol: Symbol, needed: str = "a value") -> Given:
        if (key := (symbol.name, symbol.name in self.from_code)) not in self._read:
            self._read[key] = self.numbers(self.raw(symbol, needed), symbol.name)
        return self._read[key]

    def size(self, term: Term) -> int:
        if (size := self._sizes.get(key := term._key or key_of(term))) is None:
            size = self._sizes[key] = self._size(term)
        return size

    def _size(self, term: Term) -> int:
        if isinstance(term, Number):
            return int(term.value)
        if not isinstance(term, Symbol):
            form = ranges.affine(term) or {}
            return sum(
                weight * (1 if key is None else self.size(key)) for key, weight in form.items()
            )
        value = self.raw(term)
        is_real = type(value) is int or not (np.ndim(value) or np.iscomplexobj(value))
        if not is_real or value != int(value) or value < 1:
            raise WorldError(f"The size {term.name} must be a positive integer, not {value!r}.")
        return int(value)

    def shape(self, term: Term) -> tuple[int, ...]:
        return tuple(map(self.size, term.shape)) if term.shape else ()

    def of(self, symbol: Symbol) -> Given:
        """The symbol's value, with a first axis for the outcomes that has length 1 if it can."""
        if symbol.is_size:
            return _whole_number(self.size(symbol))
        given, shape = self._stored(symbol), self.shape(symbol)
        if given.floats.shape == shape:
            given = given.map(lambda array: array[None])
        elif given.floats.shape not in ((1, *shape), (self.outcomes, *shape)):
            raise WorldError(
                f"{symbol.name} has the shape {given.floats.shape}; it must be {shape}, or "
                f"{(self.outcomes, *shape)} with the outcomes first."
            )
        return self._declared(symbol, given)

    def _declared(self, symbol: Symbol, given: Given) -> Given:
        given = self.in_range(symbol, given)
        if not symbol.fixed or len(given.floats) == 1:
            return given
        first, slack = given.floats[:1], 1e-11 * given.bound.size * given.bound.rounded
        is_same = np.allclose(given.floats, first, rtol=0, atol=slack, equal_nan=True)
        if not is_same or (
            given.originals is not None and np.any(given.originals != given.originals[:1])
        ):
            raise WorldError(f"{symbol.name} is declared fixed, but it varies over the outcomes.")
        return given.map(lambda array: array[:1])

    def in_range(self, symbol: Symbol, given: Given) -> Given:
        if symbol.below is None:
            return given
        if not are_positions(given.floats, self.size(symbol.below)):
            raise WorldError(f"{symbol.name} must lie in 0, ..., {symbol.below} - 1.")
        return read(given.floats, symbol.name, 0) if given.bound.rounded else given

    def choices(self, variable: Symbol) -> Given:
        """The values that a bound variable runs over."""
        if variable.below is not None:
            if (count := self.size(variable.below)) > MAX_POSITIONS:
                raise NotEvaluable(
                    f"{variable.name} runs over {count:,} values, and the limit is {MAX_POSITIONS:,}."
                )
            return Given(np.arange(float(count)), Bound(count - 1.0, integer=True))
        source = variable if self.is_sampled(variable) else variable.over or variable
        if source.name not in self._given:
            source = source.changed(name=source.name.rstrip("_") or source.name)
        given = self._stored(source, "the values to try")
        shape = given.floats.shape
        if not shape or shape[1:] != self.shape(variable) or not shape[0]:
            raise WorldError(
                f"{source.name} must list one or more values of shape {self.shape(variable)}."
            )
        if variable.over is not None and self.is_sampled(variable):
            inside = self.contains(variable.over, given.floats, shape[:1])
            if not inside.any():
                raise WorldError(f"None of the values of {source.name} is in {variable.over.name}.")
            return given.map(lambda array: array[inside])
        return given

    def is_sampled(self, variable: Symbol) -> bool:
        """Whether it runs over infinitely many values, of which the world lists a few."""
        if variable.over is None:
            return variable.below is None
        return callable(self._given.get(variable.over.name))

    def contains(self, collection: Symbol, members: Array, batch: tuple[int, ...]) -> Array:
        """For a set that is given as a test of membership."""
        inside = np.asarray(self.raw(collection)(members))
        if inside.dtype != bool or inside.shape != batch:
            raise WorldError(
                f"The test of {collection.name} must return one truth value for each member."
            )
        return inside

    def members(self, collection: Symbol) -> Given:
        if callable(self.raw(collection, "the members")):
            raise NotEvaluable(f"{collection.name} is given as a test, and has no list of members.")
        return self._stored(collection)

    def whole_table(self, function: Symbol) -> Given:
        """A function as one quantity, for `Fixed`: a table with the outcomes first."""
        if function.fixed:
            return read([0], function.name, 0)
        raw = self.raw(function)
        if callable(raw) or len(raw) not in (1, self.outcomes):
            raise NotEvaluable(f"Fixed({function.name}) needs a table with the outcomes first.")
        return self._stored(function)

    def table(self, function: Symbol, arguments: int) -> Given:
        """A function that is given as a table, with a first axis for the outcomes."""
        table, rank = self._stored(function), arguments + len(function.shape)
        shape = table.floats.shape
        if len(shape) != rank and (len(shape) != rank + 1 or shape[0] not in (1, self.outcomes)):
            raise WorldError(f"The table of {function.name} has the wrong shape, {shape}.")
        return self._declared(
            function, table if len(shape) > rank else table.map(lambda a: a[None])
        )

    def returned(
        self, function: Symbol, arguments: list[Array], batch: tuple[int, ...], *, from_code: bool
    ) -> Given:
        """What a callable gives. `batch` is the arguments' common leading shape, outcomes last."""
        with np.errstate(all="ignore"):
            raw = _without_wrapping(self.raw(function), arguments)
        result, shape = self.numbers(raw, function.name, from_code=from_code), self.shape(function)
        if result.floats.shape == (*batch, *shape):
            return self.in_range(function, result)
        try:
            full = common_shape(result.floats.shape, (*batch, *shape))
        except ValueError:
            full = ()
        if full not in ((*batch, *shape), (*batch[:-1], self.outcomes, *shape)):
            raise WorldError(
                f"{function.name} returned the shape {result.floats.shape}, not {(*batch, *shape)}."
            )
        if function.fixed and full != (*batch, *shape):
            raise WorldError(f"{function.name} is declared fixed, but it varies over the outcomes.")
        return self.in_range(function, result).map(lambda array: np.broadcast_to(array, full))


@lru_cache(maxsize=256)
def _whole_number(size: int) -> Given:
    given = read([size], "a size", 0)
    given.floats.flags.writeable = False
    return given


def are_positions(floats: Array, length: int) -> bool:
    if floats.size <= 32:
        return all(0 <= x < length and not x % 1 for x in floats.ravel().tolist())
    is_position = (floats >= 0) & (floats < length) & (floats == np.rint(floats))
    return np.count_nonzero(is_position) == floats.size


def _without_wrapping(function: Any, arguments: list[Array]) -> Any:
    """Machine integers wrap round silently. Floats show that, and Python's integers then mend it."""
    result = function(*arguments)
    if np.asarray(result).dtype.kind != "i" or all(a.dtype.kind != "i" for a in arguments):
        return result
    try:
        has_wrapped = np.abs(function(*(a.astype(float) for a in arguments))).max() >= 2.0**62
    except (TypeError, IndexError, ValueError):
        return result  # It indexes with its arguments.
    return function(*(a.astype(object) for a in arguments)) if has_wrapped else result
