"""Penalties that tie coefficients together: in groups, along a graph, or as a matrix."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in
from impl.penalties import _splitting
from impl.penalties._base import Factored, Penalty
from impl.penalties._separable import L1


def _index_lists(value: Any, name: str) -> tuple[tuple[int, ...], ...]:
    try:
        return tuple(
            tuple(integer_in(index, f"Each index in {name}", 0) for index in item) for item in value
        )
    except TypeError:
        raise ValueError(
            f"{name} must be a list of lists of indices, such as [(0, 1), (1, 2)]."
        ) from None


def _check_indices(indices: Array, name: str, p: int) -> None:
    if np.any(indices >= p):
        raise ValueError(
            f"The index {indices.max()} in {name} is out of range: "
            f"there are {p} coefficients, numbered from 0."
        )


@dataclass(frozen=True, init=False)
class Group(Penalty):
    """The sum of the groups' Euclidean norms. Groups may overlap, and may leave coefficients out.

    Each norm is multiplied by its group's weight, which is positive, and by default 1.

    >>> Group([[0, 1], [2, 3]]).prox([6, 8, 3, 4], 5)
    array([3., 4., 0., 0.])
    """

    groups: tuple[tuple[int, ...], ...]
    weights: tuple[float, ...] | None

    _is_seminorm = True

    def __init__(self, groups: Iterable[Iterable[int]], weights: ArrayLike | None = None) -> None:
        object.__setattr__(self, "groups", _index_lists(groups, "groups"))
        if not self.groups or not all(self.groups):
            raise ValueError("groups must hold at least one group, and no group may be empty.")
        for group in self.groups:
            if len(set(group)) < len(group):
                raise ValueError(f"The group {list(group)} holds an index twice.")
        given = None if weights is None else finite_array(weights, "weights")
        if given is not None and (given.shape != (len(self.groups),) or np.any(given <= 0)):
            raise ValueError(
                f"weights must be {len(self.groups)} positive numbers, one for each group."
            )
        object.__setattr__(self, "weights", None if given is None else tuple(given.tolist()))

    def __repr__(self) -> str:
        return (
            f"Group(groups={self.groups!r}{f', weights={self.weights!r}' if self.weights else ''})"
        )

    @cached_property
    def _weights(self) -> Array:
        return np.array(self.weights or np.ones(len(self.groups)))

    @cached_property
    def _members(self) -> Array:
        return np.concatenate(self.groups)

    @cached_property
    def _sizes(self) -> Array:
        return np.array([len(group) for group in self.groups])

    @cached_property
    def _starts(self) -> Array:
        return np.cumsum(self._sizes) - self._sizes

    @cached_property
    def _overlaps(self) -> bool:
        return len(np.unique(self._members)) < len(self._members)

    def _check_size(self, p: int) -> None:
        _check_indices(self._members, "groups", p)

    def _norms(self, beta: Array) -> Array:
        return np.hypot.reduceat(np.abs(beta.take(self._members, 1)), self._starts, axis=1)

    def _value(self, beta: Array) -> Array:
        return (self._norms(beta) * self._weights).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        if self._overlaps:
            return _splitting.prox(self, v, step)
        step = step * self._weights
        norms = np.maximum(self._norms(v), step)
        result = v.copy()
        result[:, self._members] *= ((norms - step) / norms).repeat(self._sizes, axis=1)
        return result

    def _conjugate(self, v: Array) -> Array:
        if self._overlaps:
            return _splitting.seminorm_conjugate(self, v)
        return np.where(np.delete(v, self._members, 1).any(axis=1), np.inf, super()._conjugate(v))

    def _gauge(self, v: Array) -> Array:
        return (self._norms(v) / self._weights).max(axis=1)

    def _factored(self, p: int) -> Factored:
        rows = np.arange(len(self._members))
        copies = Group(np.split(rows, self._starts[1:]))
        return Factored(copies, self._members[:, None], self._weights.repeat(self._sizes)[:, None])


@dataclass(frozen=True, init=False)
class Fused(Penalty):
    """The sum of abs(beta[i] - beta[j]) over the edges (i, j) of any graph.

    >>> Fused([(0, 1), (1, 2)]).prox([0, 1, 8], 2)
    array([1.5, 1.5, 6. ])
    """

    edges: tuple[tuple[int, ...], ...]

    _is_seminorm = True

    def __init__(self, edges: Iterable[Iterable[int]]) -> None:
        object.__setattr__(self, "edges", _index_lists(edges, "edges"))
        for edge in self.edges:
            if len(edge) != 2:
                raise ValueError(f"Each edge must be a pair of indices, not {list(edge)}.")

    @cached_property
    def _ends(self) -> Array:
        return np.array(self.edges, dtype=int).reshape(-1, 2).T

    def _check_size(self, p: int) -> None:
        _check_indices(self._ends, "edges", p)

    def _value(self, beta: Array) -> Array:
        return np.abs(beta[:, self._ends[0]] - beta[:, self._ends[1]]).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        # The map commutes with adding a constant, which would otherwise cost accuracy.
        level = v.mean(axis=1, keepdims=True)
        return level + _splitting.prox(self, v - level, step)

    def _conjugate(self, v: Array) -> Array:
        return _splitting.seminorm_conjugate(self, v)

    def _factored(self, p: int) -> Factored:
        return Factored(L1(), self._ends.T, np.tile([1.0, -1.0], (len(self.edges), 1)))


@dataclass(frozen=True)
class TraceNorm(Penalty):
    """The sum of the singular values of the coefficients, laid out in `shape` row by row.

    >>> TraceNorm((2, 2)).prox([3, 0, 0, 1], 2)
    array([1., 0., 0., 0.])
    """

    shape: tuple[int, int]

    _is_seminorm = True

    def __post_init__(self) -> None:
        try:
            rows, columns = self.shape
        except (TypeError, ValueError):
            raise ValueError(f"shape must be a pair (rows, columns), not {self.shape!r}.") from None
        sides = integer_in(rows, "The number of rows"), integer_in(columns, "The number of columns")
        object.__setattr__(self, "shape", sides)

    def _check_size(self, p: int) -> None:
        size = self.shape[0] * self.shape[1]
        if p != size:
            raise ValueError(f"The shape {self.shape} needs {size} coefficients, not {p}.")

    def _singular_values(self, beta: Array) -> Array:
        return np.linalg.svd(beta.reshape(-1, *self.shape), compute_uv=False)

    def _value(self, beta: Array) -> Array:
        return self._singular_values(beta).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        left, values, right = np.linalg.svd(v.reshape(-1, *self.shape), full_matrices=False)
        return ((left * np.maximum(values - step, 0)[:, None]) @ right).reshape(v.shape)

    def _gauge(self, v: Array) -> Array:
        return self._singular_values(v)[:, 0]
