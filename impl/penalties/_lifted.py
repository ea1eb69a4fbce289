"""A convex penalty written as the minimum, over hidden unknowns, of a sum of simple terms.

The unknowns z are beta, and then one vector for each part but the last of each infimal
convolution. Each simple term is weight * g(rows of A @ z), and the first p rows of A give beta.
"""

from __future__ import annotations

import itertools
import math
from functools import lru_cache, partial
from typing import Any

import numpy as np

from impl._checks import Array
from impl.penalties._base import Penalty


def quickest(matrix: Any) -> Any:
    """A small sparse matrix as a dense one, since SciPy takes longer to start a product than to do it."""
    return matrix.toarray() if math.prod(matrix.shape) <= 1024 else matrix.tocsr()


class Lifted:
    def __init__(self, penalty: Penalty, p: int) -> None:
        from scipy import linalg, sparse
        from scipy.sparse.linalg import splu

        self.p, (self.terms, self.A) = p, _assembled(penalty, p)
        rows, unknowns = self.A.shape
        self._A = quickest(self.A)
        self._transposed, is_small = self._A.T, isinstance(self._A, np.ndarray)
        self._gram = self._transposed @ self._A
        # Hidden unknowns can make the matrix singular. A shift mends that, and refining undoes it.
        self._refinements, shift = (2, 1e-11) if unknowns > p else (0, 0.0)
        if is_small:
            factor = linalg.lu_factor(self._gram + shift * np.eye(unknowns))
            self._solve = partial(linalg.lu_solve, factor)
        else:
            self._solve = splu((self._gram + shift * sparse.eye_array(unknowns)).tocsc()).solve
        self._inverse = self._solved(np.eye(rows)) if is_small else None
        #: The latest marks that `snap` met, and its labels for them. They seldom change.
        self._labelled: tuple[bytes | None, Any] = None, None

    def apply(self, z: Array) -> Array:
        return (self._A @ z.T).T

    def fit(self, rows: Array) -> Array:
        """The z for which A @ z is closest to `rows`."""
        return self._solved(rows) if self._inverse is None else rows @ self._inverse

    def _solved(self, rows: Array) -> Array:
        target = self._transposed @ rows.T
        z = self._solve(target)
        for _ in range(self._refinements):
            z += self._solve(target - self._gram @ z)
        return z.T

    def value(self, z: Array) -> Array:
        return self._total(self.apply(z))

    def magnitude(self, z: Array) -> Array:
        """The value if nothing cancelled in A @ z, which is the scale of its rounding error."""
        return self._total((abs(self._A) @ np.abs(z).T).T)

    def _total(self, x: Array) -> Array:
        return sum((w * g._value(x[:, at]) for w, g, at in self.terms), np.zeros(len(x)))

    def feasible(self, u: Array, step: Array) -> tuple[Array, Array]:
        """A point near u with A.T @ u = 0, and the finite sum of the terms' conjugates there."""
        u = u - self.apply(self.fit(u))
        gauges = [g._gauge(u[:, at]) / (w * step[:, 0]) for w, g, at in self.terms]
        u /= np.max([np.ones(len(u)), *gauges], axis=0)[:, None]
        costs = (w * step[:, 0] * g._conjugate(u[:, at] / (w * step)) for w, g, at in self.terms)
        return u, sum(costs, np.zeros(len(u)))

    def snap(self, z: Array, zero: Array) -> Array:
        """z with exact zeros and exact ties in the rows of A @ z that `zero` marks."""
        marks, labels = self._labelled
        if marks != zero.tobytes():
            self._labelled = _, labels = zero.tobytes(), self._labels(zero)
        means = np.bincount(labels, np.append(z, 0)) / np.bincount(labels)
        means[labels[-1]] = 0
        return means[labels[:-1]].reshape(z.shape)

    def _labels(self, zero: Array) -> Array:
        from scipy import sparse
        from scipy.sparse.csgraph import connected_components

        # A graph on the entries of z and one more node, which stands for 0.
        counts, starts, width = np.diff(self.A.indptr), self.A.indptr[:-1], self.A.shape[1]
        is_tie, size = (counts == 2) & (self._A.sum(axis=1) == 0), len(zero) * width
        problem, row = np.nonzero(zero & (is_tie | (counts == 1)))
        first = problem * width + self.A.indices[starts[row]]
        last = problem * width + self.A.indices[starts[row] + counts[row] - 1]
        links = (first, np.where(is_tie[row], last, size))
        graph = sparse.coo_array((np.ones(len(row)), links), shape=(size + 1, size + 1))
        return connected_components(graph, directed=False)[1]


def _assembled(penalty: Penalty, p: int) -> tuple[list[tuple[float, Penalty, slice]], Any]:
    """The simple terms, each with its rows, and A."""
    from scipy import sparse

    fresh, terms, end = itertools.count(1), [], p
    places = [(np.arange(p), np.arange(p), np.ones(p))]
    for weight, leaf, argument in penalty._leaves(1, {0: 1}, fresh):
        simple, columns, entries = leaf._factored(p)
        start, end = end, end + len(columns)
        terms.append((weight, simple, slice(start, end)))
        rows = np.arange(start, end).repeat(columns.shape[1])
        places += [
            (rows, k * p + columns.ravel(), sign * entries.ravel()) for k, sign in argument.items()
        ]
    rows, columns, entries = map(np.concatenate, zip(*places, strict=True))
    matrix = sparse.csr_array((entries, (rows, columns)), (end, next(fresh) * p))
    matrix.eliminate_zeros()
    return terms, matrix


lifted = lru_cache(maxsize=8)(Lifted)
