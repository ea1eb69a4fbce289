"""Ridge regression from the inner products of the features alone."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response, number_in

__all__ = ["kernel_ridge"]


def kernel_ridge(K: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The weights (K + nλI)⁻¹y of the training points, for their kernel matrix K[..., n, n].

    A prediction is the weighted sum of a point's kernel values with them. For K = XXᵀ, that is the
    prediction of `ridge`.

    >>> kernel_ridge([[2, 0], [0, 6]], [4, 4], lam=1)
    array([1. , 0.5])
    """
    K, y = design_and_response(K, y, ("K", "y"))
    n, lam = y.shape[-1], number_in(lam, "lam", 0, strict=True)
    if K.shape[-1] != n:
        raise ValueError(f"K must be square, but its shape is {K.shape}.")
    if np.any(np.abs(K - K.mT) > 1e-9 * np.abs(K).max(axis=(-2, -1), keepdims=True)):
        raise ValueError("K must be symmetric.")
    shifted = K + n * lam * np.eye(n)
    try:
        np.linalg.cholesky(shifted)
    except np.linalg.LinAlgError:
        raise ValueError(
            "K + nλI is not positive definite: K is no kernel matrix, or lam is lost in rounding."
        ) from None
    return np.linalg.solve(shifted, y[..., None])[..., 0]
