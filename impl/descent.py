"""Gradient descent with a fixed step."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in, number_in

__all__ = ["gradient_descent"]


def gradient_descent(
    gradient: Callable[[Array], ArrayLike],
    start: ArrayLike,
    step: float,
    steps: int = 1,
    *,
    decay: float = 0,
    preconditioner: ArrayLike = 1,
) -> Array:
    """The path[..., steps + 1, p] from start[..., p], of w ← (1 − decay) w − step · D gradient(w).

    The `preconditioner` is the diagonal of D. It does not scale the decay, as in AdamW.

    >>> gradient_descent(lambda w: w, [8], 1 / 2, 3).ravel()
    array([8., 4., 2., 1.])
    """
    path, scales = [finite_array(start, "start", 1)], finite_array(preconditioner, "preconditioner")
    step, decay = number_in(step, "step", 0, strict=True), number_in(decay, "decay", 0)
    if np.any(scales <= 0) or scales.shape not in ((), path[0].shape[-1:]):
        raise ValueError("preconditioner must be one positive number, or one for each coordinate.")
    for _ in range(integer_in(steps, "steps", 0)):
        slope = finite_array(gradient(path[-1]), "The gradient")
        if slope.shape != path[0].shape:
            raise ValueError(f"The gradient has the shape {slope.shape}, not {path[0].shape}.")
        path.append((1 - decay) * path[-1] - step * scales * slope)
    return np.stack(path, axis=-2)
