"""Models in which a minimiser is tried against the points around it."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import theorems as th

POINTS = st.integers(1, 4).flatmap(lambda size: th.strategies.arrays(size, denominator=4))


def neighbours(point: Any, *distances: float) -> np.ndarray:
    """The point with one entry moved down or up by one of the distances, in every way."""
    moves = np.sort(np.outer([-1, 1], distances), axis=None)
    return point + (moves[:, None, None] * np.eye(np.size(point))).reshape(-1, *np.shape(point))


def proximal_world(
    penalty: Any, v: Any, s: float, point: Any = None, *, moves: Any = (1 / 8, 1)
) -> th.World:
    """`point` replaces the proximal point. Its rivals are its neighbours, its mirror image, 0 and v."""
    v = np.asarray(v, dtype=float)
    point = penalty.prox(v, s) if point is None else np.asarray(point, dtype=float)
    rivals = np.vstack([neighbours(point, *moves), -point, 0 * v, v])
    return th.World(p=len(v), v=v, s=s, prox=point, b=rivals)
