"""Extends a check of one problem to the same problem within a batch."""

from collections.abc import Callable
from typing import Any

import numpy as np


def batched(function: Callable[..., Any], *arrays: Any, **options: Any) -> Any:
    """The function's result, which must be the same among 2 × 5 problems. The rest are mirrored."""
    batches = [np.full((2, 5, *np.shape(array)), np.flip(array)) for array in arrays]
    for batch, array in zip(batches, arrays, strict=True):
        batch[1, 2] = array
    alone, together = function(*arrays, **options), function(*batches, **options)
    fields = zip(alone, together, strict=True) if isinstance(alone, tuple) else [(alone, together)]
    for one, many in fields:
        agrees = many.shape == (2, 5, *np.shape(one)) and _are_close(many[1, 2], one)
        assert agrees, "impl gives another result within a batch than alone."
    return alone


def _are_close(first: Any, second: Any) -> bool:
    return bool(np.all(first == second)) or np.allclose(first, second, 1e-9, 1e-9)
