"""Numbers for a statement's symbols."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike

from theorems.evidence.given import read
from theorems.support.errors import WorldError

#: How far off a value from floating-point code may be, relative to the larger of it and 1.
DEFAULT_TOLERANCE = 1e-10


class Written:
    """A function or a test of membership that the refuter made, with its source for a reader."""

    def __init__(self, source: str, formulas: list[str]) -> None:
        #: `formulas` are its values as a book writes them: one, or one for each outcome.
        self.source, self.formulas = source, formulas

    def __call__(self, *arguments: np.ndarray) -> Any:
        # The refuter writes it of numbers and fixed letters alone.
        return eval(self.source, {"np": np})(*arguments)

    def __repr__(self) -> str:
        return self.source


def _has_symbols(value: Any) -> bool:
    if isinstance(value, list | tuple | sympy.MatrixBase):
        return any(map(_has_symbols, value))
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(_has_symbols, value.flat))
    return isinstance(value, sympy.Basic | sympy.FunctionClass) and not (
        isinstance(value, sympy.Basic) and not value.free_symbols
    )


class World:
    """A value for each symbol, by name, on each outcome of an experiment.

    `probability` weighs the outcomes; leave it out if nothing is random, and in a simulation.
    A random value has the outcomes along its first axis. A Function is a table or a vectorised
    callable. A Set is the array of its members, and a Variable without a Set is the array of the
    values at which to try it. A defined symbol may be left out; if it is given, it is checked.
    A value of None counts as left out.
    """

    def __init__(self, probability: ArrayLike | None = None, /, **values: Any) -> None:
        #: As they were given, since they may be fractions that no float holds.
        self.given_probability = probability
        self.probability = (
            None
            if probability is None or _has_symbols(probability)
            else read(probability, "the probabilities", 0, from_code=True).floats
        )
        self.values: Mapping[str, Any] = {k: v for k, v in values.items() if v is not None}
        self.tolerance = DEFAULT_TOLERANCE
        weights = self.probability
        if weights is not None and not (
            weights.ndim == 1 and (weights > 0).all() and abs(weights.sum() - 1) < 1e-9
        ):
            raise WorldError("The outcomes' probabilities must be positive and add up to 1.")

    @property
    def has_symbols(self) -> bool:
        """Whether some value is an expression of SymPy's, and no fraction."""
        return any(map(_has_symbols, (self.given_probability, *self.values.values())))

    def replace(self, **values: Any) -> World:
        """The same world with these values added or changed."""
        world = object.__new__(type(self))
        vars(world).update(vars(self))
        world.values = {k: v for k, v in {**self.values, **values}.items() if v is not None}
        return world

    def within(self, tolerance: float) -> World:
        """The same world with another rounding bound, as an iterative solver needs."""
        if not 0 <= tolerance <= 1e-3:
            raise WorldError(f"A tolerance is between 0 and 0.001, not {tolerance}.")
        world = self.replace()
        world.tolerance = tolerance
        return world
