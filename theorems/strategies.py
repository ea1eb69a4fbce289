"""Hypothesis strategies that build valid small problems, out of small integers and fractions."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from hypothesis import strategies as st

import impl

__all__ = ["arrays", "distributions", "fractions", "full_rank_matrices", "probabilities"]

P = ParamSpec("P")
T = TypeVar("T")


def _kept(make: Callable[P, T]) -> Callable[P, T]:
    """Hypothesis validates each new strategy, which costs more than a draw does."""
    cached: Any = lru_cache(maxsize=256)(make)
    return wraps(make)(lambda *sizes, **options: cached(*sizes, **options))


def fractions(low: float, high: float, denominator: int = 4) -> st.SearchStrategy[float]:
    """Multiples of 1/denominator from low to high."""
    return _multiples(math.ceil(low * denominator), math.floor(high * denominator), denominator)


@_kept
def _multiples(first: int, last: int, denominator: int) -> st.SearchStrategy[float]:
    return st.integers(first, last).map(lambda count: count / denominator)


def arrays(
    shape: int | Sequence[int], low: float = -3, high: float = 3, denominator: int = 1
) -> st.SearchStrategy[Any]:
    """Float arrays whose entries are each drawn from `fractions`."""
    sizes = tuple(map(int, shape)) if isinstance(shape, Iterable) else (int(shape),)
    return _arrays(sizes, math.ceil(low * denominator), math.floor(high * denominator), denominator)


@_kept
def _arrays(
    shape: tuple[int, ...], first: int, last: int, denominator: int
) -> st.SearchStrategy[Any]:
    return _entries(st.integers(first, last), shape, denominator)


@st.composite
def _entries(draw: st.DrawFn, count: Any, shape: tuple[int, ...], denominator: int) -> Any:
    """Hypothesis takes longer to draw a list or a tuple of as many."""
    counts = [draw(count) for _ in range(math.prod(shape))]
    return np.array(counts, dtype=float).reshape(shape) / denominator


@_kept
def probabilities(size: int) -> st.SearchStrategy[Any]:
    """Positive probabilities that add up to 1."""
    return arrays(size, 1, 6).map(lambda weights: weights / weights.sum())


@_kept
def _distinct(max_size: int) -> st.SearchStrategy[list[int]]:
    return st.lists(st.integers(-4, 4), min_size=2, max_size=max_size, unique=True)


@_kept
def _orders(count: int) -> st.SearchStrategy[list[int]]:
    return st.permutations(range(count))


@_kept
@st.composite
def distributions(draw: st.DrawFn, max_size: int = 3, *, centred: bool = False) -> impl.Finite:
    """Laws on 2 to `max_size` distinct numbers; with mean zero if `centred`."""
    values = np.array(draw(_distinct(max_size)))
    weights = draw(probabilities(len(values)))
    return impl.Finite(values - centred * (weights @ values), weights)


@_kept
def _triangles(rows: int, columns: int) -> tuple[int, Any, Any]:
    rank = min(rows, columns)
    return rank, np.tril_indices(rows, -1, rank), np.triu_indices(rank, 1, columns)


@_kept
@st.composite
def full_rank_matrices(draw: st.DrawFn, rows: int, columns: int) -> Any:
    """Integer matrices of rank min(rows, columns): products of triangular ones, with shuffled rows."""
    rank, below, above = _triangles(rows, columns)
    lower, upper = np.eye(rows, rank), np.eye(rank, columns) * draw(arrays((rank, 1), 1, 2))
    # An entry that is drawn and not used would make the same problem count twice.
    for matrix, places, size in ((lower, below, 2), (upper, above, 1)):
        if count := len(places[0]):
            matrix[places] = draw(arrays(count, -size, size))
    return (lower @ upper)[draw(_orders(rows))]
