"""A convex penalty written as the minimum, over hidden unknowns, of a sum of simple terms.

The unknowns z are beta, and then one vector for each part but the last of each infimal
convolution. Each simple term is weight * g(rows of A @ z), and the first p rows of A give beta.
"""

from __future__ import annotations

import itertools
import math
from functools import lru_cache
from typing import Any

import numpy as np

from impl._checks import Array
from impl.penalties._base import Penalty


def quickest(matrix: Any) -> Any:
    """A small sparse matrix as a dense one, since SciPy takes longer to start a product than to do it."""
    return matrix.toarray() if math.prod(matrix.shape) <= 1024 else matrix.tocsr()


class Lifted:
    def __init__(self, penalty: Penalty, p: int) -> None:
        from scipy import sparse
        from scipy.sparse.linalg import splu

        fresh = itertools.count(1)
        leaves = list(penalty._leaves(1, {0: 1}, fresh))
        vectors = next(fresh)
        blocks = [sparse.eye_array(p, vectors * p)]
        self.p, end = p, p
        self.terms: list[tuple[float, Penalty, slice]] = []
        for weight, leaf, argument in leaves:
            simple, matrix = leaf._factored(p)
            signs = [[argument.get(k, 0) for k in range(vectors)]]
            blocks.append(sparse.kron(signs, matrix, format="csr"))
            start, end = end, end + matrix.shape[0]
            self.terms.append((weight, simple, slice(start, end)))
        self.A = sparse.vstack(blocks, format="csr").astype(float)
        self.A.eliminate_zeros()
        gram = self.A.T @ self.A
        self._A, self._transposed, self._gram = map(quickest, (self.A, self.A.T, gram))
        # Hidden unknowns can make the matrix singular. A shift mends that, and refining undoes it.
        self._refinements = 2 if vectors > 1 else 0
        shift = 1e-11 * sparse.eye_array(vectors * p) * bool(self._refinements)
        self._solve = splu((gram + shift).tocsc()).solve
        is_small = isinstance(self._A, np.ndarray)
        self._inverse = self._solved(np.eye(self.A.shape[0])) if is_small else None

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
        from scipy import sparse
        from scipy.sparse.csgraph import connected_components

        # A graph on the entries of z and one more node, which stands for 0.
        counts, starts = np.diff(self.A.indptr), self.A.indptr[:-1]
        is_tie = (counts == 2) & (self._A.sum(axis=1) == 0)
        problem, row = np.nonzero(zero & (is_tie | (counts == 1)))
        first = problem * z.shape[1] + self.A.indices[starts[row]]
        last = problem * z.shape[1] + self.A.indices[starts[row] + counts[row] - 1]
        links = (first, np.where(is_tie[row], last, z.size))
        graph = sparse.coo_array((np.ones(len(row)), links), shape=(z.size + 1, z.size + 1))
        labels = connected_components(graph, directed=False)[1]
        means = np.bincount(labels, np.append(z, 0)) / np.bincount(labels)
        means[labels[-1]] = 0
        return means[labels[:-1]].reshape(z.shape)


lifted = lru_cache(maxsize=8)(Lifted)
