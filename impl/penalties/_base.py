"""What every penalty offers, with the checks on its arguments."""

from __future__ import annotations

import abc
import math
import numbers
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array

# A point that was computed to lie on the edge of a conjugate's domain may be just outside it.
EDGE = 1e-12


#: The argument of a term, as a signed sum of vectors: {position: sign}.
Argument = dict[int, int]
Leaf = tuple[float, "Penalty", Argument]


class Factored(NamedTuple):
    """A penalty as simple(A @ beta), where `simple` has closed forms and grows in every direction."""

    simple: Penalty
    #: For each row of A, where its entries are, and what they are.
    columns: Array
    entries: Array


class Penalty(abc.ABC):
    """The base class of the penalties. The last axis holds the coefficients.

    >>> from impl.penalties import L1, Ridge
    >>> (L1() + 2.0 * Ridge())([[1, -2], [0, 1]])
    array([13.,  3.])
    """

    #: WeightedSum, which is itself a penalty, and so is set where it is defined.
    _weighted_sum: ClassVar[type]

    __array_ufunc__ = None  # Lets a NumPy number on the left of * reach __rmul__.

    @property
    def is_convex(self) -> bool:
        """Whether it is convex. A combination counts as convex when all that is in it is."""
        return True

    def __call__(self, beta: ArrayLike) -> Array:
        """The value at beta[..., p]."""
        rows, shape = self._rows(beta, "beta")
        return self._value(rows).reshape(shape[:-1])[()]

    def prox(self, v: ArrayLike, step: ArrayLike) -> Array:
        """A global minimiser of 0.5 * |b - v|^2 + step * penalty(b).

        `step` is at least 0, and broadcasts against the leading axes of v[..., p].
        """
        rows, shape = self._rows(v, "v")
        steps = finite_array(step, "step")
        if np.any(steps < 0):
            raise ValueError(f"step must be at least 0, not {steps.min():g}.")
        try:
            batch = np.broadcast_shapes(shape[:-1], steps.shape)
        except ValueError:
            raise ValueError(
                f"v has the shape {shape} and step has {steps.shape}: "
                "step must broadcast against the leading axes of v."
            ) from None
        result = np.empty((*batch, shape[-1]))
        result[...] = rows.reshape(shape)
        steps = np.broadcast_to(steps, batch)
        moved = steps > 0
        if moved.any() and shape[-1]:
            result[moved] = self._prox(result[moved], steps[moved][:, None])
        return result + 0.0  # Turns -0.0 into 0.0.

    def conjugate(self, v: ArrayLike) -> Array:
        """The supremum over b of v @ b - penalty(b), which may be inf. For convex penalties."""
        if not self.is_convex:
            raise ValueError(f"conjugate needs a convex penalty, and {self!r} is not one.")
        rows, shape = self._rows(v, "v")
        return self._conjugate(rows).reshape(shape[:-1])[()]

    def __add__(self, other: Penalty) -> Penalty:
        if not isinstance(other, Penalty):
            return NotImplemented
        return Penalty._weighted_sum([(1, self), (1, other)])

    def __mul__(self, weight: float) -> Penalty:
        if not isinstance(weight, numbers.Real):
            return NotImplemented
        return Penalty._weighted_sum([(weight, self)])

    __rmul__ = __mul__

    def _leaves(self, weight: float, argument: Argument, fresh: Iterator[int]) -> Iterator[Leaf]:
        """Its simple terms. `fresh` gives positions for the hidden vectors that it needs."""
        yield weight, self, argument

    def _rows(self, value: ArrayLike, name: str) -> tuple[Array, tuple[int, ...]]:
        array = finite_array(value, name, 1)
        self._check_size(array.shape[-1])
        return array.reshape(math.prod(array.shape[:-1]), array.shape[-1]), array.shape

    # The methods below take checked rows [m, p], and positive steps [m, 1].

    @abc.abstractmethod
    def _value(self, beta: Array) -> Array: ...

    @abc.abstractmethod
    def _prox(self, v: Array, step: Array) -> Array: ...

    def _conjugate(self, v: Array) -> Array:
        return np.where(self._gauge(v) <= 1 + EDGE, 0.0, np.inf)

    def _gauge(self, v: Array) -> Array:
        """The least number that v must be divided by for its conjugate to be finite."""
        return np.zeros(len(v))

    def _check_size(self, p: int) -> None:  # noqa: B027
        """Raises unless the penalty applies to p coefficients."""

    def _factored(self, p: int) -> Factored:
        return Factored(self, np.arange(p)[:, None], np.ones((p, 1)))

    @property
    def _is_seminorm(self) -> bool:
        return False


def soft_threshold(v: Array, level: Array) -> Array:
    return v - np.minimum(np.maximum(v, -level), level)
