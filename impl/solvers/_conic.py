"""A convex problem in the form mean((y - X @ w[:p])²) + lam * Σ weight * g(rows of A @ w).

Each g is simple, and w holds the coefficients and then the hidden summands of any infimal
convolution. This file has what both convex methods need: linear systems and the certificate.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from impl._checks import Array
from impl.penalties import Bridge, Group, TraceNorm, WeightedSum
from impl.penalties._lifted import lifted, quickest
from impl.solvers._problem import DENSE_WIDTH, ROUNDING, column_sizes, mean_square


class Answer(NamedTuple):
    coef: Array
    objective: float
    gap: float


class _Identity:
    """Stands in for a sparse identity matrix, whose products would cost more than a small solve."""

    def __init__(self, p: int) -> None:
        self.shape, self.indices = (p, p), np.arange(p)

    def __matmul__(self, v: Array) -> Array:
        return v


class Conic:
    """With `direct`, a penalty that is simple already is left as it is, and A is the identity."""

    def __init__(self, X: Array, y: Array, penalty: WeightedSum, direct: bool) -> None:
        self.X, self.y, (self.n, self.p) = X, y, X.shape
        p, ((weight, g), *others) = self.p, penalty.terms
        is_partition = isinstance(g, Group) and len(g._members) == p and not g._overlaps
        if direct and not others and (is_partition or isinstance(g, TraceNorm | Bridge)):
            self.form: Any = None
            self.terms = [(weight, g, slice(0, p))]
            self.A: Any = _Identity(p)
            self.pattern: Any = self.A
            self.At, self.AtA = self.A, 1.0
        else:
            self.form = lifted(penalty, p)
            self.terms = [(c, g, slice(at.start - p, at.stop - p)) for c, g, at in self.form.terms]
            self.pattern = self.form.A[p:]
            self.A = quickest(self.pattern)
            self.At = self.A.T
            self.AtA = self.At @ self.A
        self.width = self.A.shape[1]
        self.uses = np.bincount(self.pattern.indices, minlength=self.width)
        self.sizes, self.scale = self.padded(column_sizes(X)), float(mean_square(y))
        self.is_dense = self.width <= max(DENSE_WIDTH, 2 * self.n)

    @cached_property
    def hessian(self) -> Array:
        gram = self.X.T @ self.X * (2 / self.n)
        return np.pad(gram, (0, self.width - self.p)) if self.width > self.p else gram

    @cached_property
    def kernel(self) -> Array:
        return self.X @ self.X.T

    def padded(self, values: Array) -> Array:
        return np.pad(values, (0, self.width - self.p)) if self.width > self.p else values

    def residual(self, w: Array) -> Array:
        return self.y - self.X @ w[: self.p]

    def pull(self, residual: Array) -> Array:
        """Minus the gradient of the error."""
        return self.padded(residual @ self.X * (2 / self.n))

    def objective(self, w: Array, lam: float) -> float:
        z = (self.A @ w)[None]
        penalty = sum(weight * g._value(z[:, at])[0] for weight, g, at in self.terms)
        return float(mean_square(self.residual(w)) + lam * penalty)

    def prox(self, z: Array, step: float) -> Array:
        weight, g, _ = self.terms[0]
        if self.form is None and isinstance(g, TraceNorm):
            return _shrink_singular_values(z.reshape(g.shape), step * weight).ravel()
        parts = [g._prox(z[None, at], np.array(step * c, ndmin=2))[0] for c, g, at in self.terms]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def snapped(self, w: Array, z: Array, zero: Array) -> Array:
        """w with the low rank that z has, and with exact zeros and ties in the rows marked."""
        if self.width == self.p:
            w = next((z[at] for _, g, at in self.terms if isinstance(g, TraceNorm)), w)
        if not zero.any():
            return w
        return self.form.snap(w[None], np.concatenate([np.zeros(self.p, bool), zero])[None])[0]

    def solver(self, curvature: Any, shift: Array | float = 0) -> Callable[[Array], Array]:
        """Applies the inverse of the error's Hessian + curvature + diag(shift), or nearly.

        The curvature is a matrix, or a number that stands for a multiple of the identity.
        """
        if isinstance(curvature, float):
            total = curvature + float(np.max(shift))
            if self.n >= self.p:
                return _cholesky(self.hessian, total)
            X, small = self.X, _cholesky(self.kernel, self.n * total / 2)
            return lambda v: (v - small(X.dot(v)).dot(X)) / total
        if self.is_dense:
            return _cholesky(np.asarray(self.hessian + curvature), shift)
        return self._woodbury(curvature, shift)

    def _woodbury(self, curvature: Any, shift: Array | float) -> Callable[[Array], Array]:
        """Leaves a sparse system and one of n rows, in place of a p × p matrix."""
        from scipy import sparse
        from scipy.linalg import lu_factor, lu_solve
        from scipy.sparse.linalg import splu

        p = self.p
        matrix = sparse.csc_array(curvature)
        diagonal = 1e-14 * matrix.diagonal() + 1e-11 * self.sizes**2 + shift
        matrix = matrix + sparse.diags_array(np.where(diagonal > 0, diagonal, 1))
        inner = splu(sparse.csc_array(matrix), "MMD_AT_PLUS_A", 0).solve
        spread = inner(np.pad(self.X, [(0, 0), (0, self.width - p)]).T)
        small = lu_factor(self.X @ spread[:p] + self.n / 2 * np.eye(self.n), check_finite=False)

        def solve(v: Array) -> Array:
            w = inner(v)
            return w - spread @ lu_solve(small, self.X @ w[:p], check_finite=False)

        return solve

    def orthogonal_solver(self, curvature: Any) -> Callable[[Array], Array]:
        """Like `solver`, for a curvature so far below the error's that their sum would lose it."""
        from scipy import linalg, sparse

        matrix = sparse.csr_array(curvature).toarray()
        diagonal = matrix.diagonal() * (1 + 1e-14) + 1e-24 * self.sizes**2
        scale = np.sqrt(np.where(diagonal > 0, diagonal, 1))
        matrix = np.nan_to_num(matrix / scale / scale[:, None])
        np.fill_diagonal(matrix, 1)
        values, vectors = np.linalg.eigh(matrix)
        root = np.sqrt(np.maximum(values, ROUNDING))[:, None] * vectors.T * scale
        rows = np.pad(self.X, [(0, 0), (0, self.width - self.p)]) * np.sqrt(2 / self.n)
        factor = np.linalg.qr(np.vstack([rows, root]), mode="r")
        return lambda v: linalg.cho_solve((factor, False), v, check_finite=False)

    def lower_bound(
        self,
        w: Array,
        u: Array,
        lam: float,
        solve: Callable[[Array], Array],
        bend: Callable[[Array], Array],
    ) -> float:
        """A number below the minimum, from a guess w and multipliers u for the rows of A.

        Weak duality needs a residual r with 2 X.T @ r / n = A.T @ u. Both are corrected until
        that holds to rounding, which `solve` does for the curvature A.T @ bend(A @ ·). Then they
        are shrunk together until every conjugate is finite.
        """
        r, size = self.residual(w), np.sqrt(self.scale)
        for _ in range(12):
            defect = self.pull(r) - self.At @ u
            noise = ROUNDING * (self.sizes * size + self.uses * np.abs(u).max(initial=0))
            if (np.abs(defect) <= noise).all():
                break
            move = solve(defect)
            r, u = r - self.X @ move[: self.p], u + bend(self.A @ move)
        else:
            return 0.0
        terms = [(lam * weight, g, u[None, at] / (lam * weight)) for weight, g, at in self.terms]
        shrink = 1 / max(1, *(g._gauge(v)[0] for _, g, v in terms))
        cost = sum(c * g._conjugate(shrink * v)[0] for c, g, v in terms if not g._is_seminorm)
        dual = shrink * r @ (2 * self.y - shrink * r) / self.n - cost
        return float(np.fmax(dual - noise @ np.abs(w) - ROUNDING * self.scale, 0))

    def answer(self, w: Array, lam: float, lower: float) -> Answer:
        objective = self.objective(w, lam)
        return Answer(w[: self.p], objective, max(objective - lower, 0))


def _cholesky(matrix: Array, shift: Array | float) -> Callable[[Array], Array]:
    """Applies the inverse of matrix + diag(shift), raised a little if that is singular."""
    from scipy.linalg import blas, lapack

    diagonal = matrix.diagonal() + shift
    for jitter in (2 * ROUNDING * 100.0**k for k in range(9)):
        factor = matrix.T.copy(order="F")
        np.fill_diagonal(factor, np.where(diagonal > 0, diagonal * (1 + jitter), 1))
        if not lapack.dpotrf(factor, lower=True, clean=False, overwrite_a=True)[1]:
            break
    return lambda v: blas.dtrsv(factor, blas.dtrsv(factor, v, lower=1), lower=1, trans=1)


def _shrink_singular_values(Z: Array, level: float) -> Array:
    """The trace norm's proximal map from Z.T @ Z, in half the time of an SVD.

    Small singular values lose accuracy, which can delay a certificate but not falsify it.
    """
    from scipy.linalg import lapack

    if len(Z) < Z.shape[1]:
        return _shrink_singular_values(Z.T, level).T
    squares, right, _ = lapack.dsyev(Z.T.dot(Z))
    first = squares.searchsorted(level * level, "right")
    right = right[:, first:]
    return (Z.dot(right) * (1 - level / np.sqrt(squares[first:]))).dot(right.T)
