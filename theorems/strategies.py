"""Hypothesis strategies that build valid small problems, out of small integers and fractions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl

__all__ = ["arrays", "distributions", "fractions", "full_rank_matrices", "probabilities"]


def fractions(low: float, high: float, denominator: int = 4) -> st.SearchStrategy[float]:
    """Multiples of 1/denominator from low to high."""
    return _multiples(math.ceil(low * denominator), math.floor(high * denominator), denominator)


# Hypothesis validates each new strategy, which costs more than a draw does.
@lru_cache(maxsize=256)
def _multiples(first: int, last: int, denominator: int) -> st.SearchStrategy[float]:
    return st.integers(first, last).map(lambda count: count / denominator)


def arrays(
    shape: int | Sequence[int], low: float = -3, high: float = 3, denominator: int = 1
) -> st.SearchStrategy[Any]:
    """Float arrays whose entries are each drawn from `fractions`."""
    sizes = tuple(map(int, shape)) if isinstance(shape, Iterable) else (int(shape),)
    return _arrays(sizes, math.ceil(low * denominator), math.floor(high * denominator), denominator)


@lru_cache(maxsize=256)
def _arrays(
    shape: tuple[int, ...], first: int, last: int, denominator: int
) -> st.SearchStrategy[Any]:
    size = math.prod(shape)
    counts = st.lists(st.integers(first, last), min_size=size, max_size=size)
    return counts.map(lambda drawn: np.array(drawn, dtype=float).reshape(shape) / denominator)


@lru_cache(maxsize=256)
def probabilities(size: int) -> st.SearchStrategy[Any]:
    """Positive probabilities that add up to 1."""
    return arrays(size, 1, 6).map(lambda weights: weights / weights.sum())


@st.composite
def distributions(draw: st.DrawFn, max_size: int = 3, *, centred: bool = False) -> impl.Finite:
    """Laws on 2 to `max_size` distinct numbers; with mean zero if `centred`."""
    values = np.array(
        draw(st.lists(st.integers(-4, 4), min_size=2, max_size=max_size, unique=True))
    )
    weights = draw(probabilities(len(values)))
    return impl.Finite(values - centred * (weights @ values), weights)


@st.composite
def full_rank_matrices(draw: st.DrawFn, rows: int, columns: int) -> Any:
    """Integer matrices of rank min(rows, columns): products of triangular ones, with shuffled rows."""
    rank = min(rows, columns)
    lower = np.tril(draw(arrays((rows, rank), -2, 2)), -1) + np.eye(rows, rank)
    upper = np.triu(draw(arrays((rank, columns), -1, 1)), 1)
    upper += np.eye(rank, columns) * draw(arrays((rank, 1), 1, 2))
    return (lower @ upper)[draw(st.permutations(range(rows)))]
