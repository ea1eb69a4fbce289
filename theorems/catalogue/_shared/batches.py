"""Extends a check of one problem to the same problem within a batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

_DIFFERS = "impl gives another result within a batch than alone."


def batched(function: Callable[..., Any], *arrays: Any, **options: Any) -> Any:
    """The function's result, which must be the same among 2 × 5 problems. The rest are mirrored."""
    batches = [np.full((2, 5, *np.shape(array)), np.flip(array)) for array in arrays]
    for batch, array in zip(batches, arrays, strict=True):
        batch[1, 2] = array
    alone, together = function(*arrays, **options), function(*batches, **options)
    for one, many in _fields(alone, together):
        assert many.shape[:2] == (2, 5) and _are_close(many[1, 2], one), _DIFFERS
    return alone


def batched_in_turn(function: Callable[..., Any], *arrays: Any, **options: Any) -> Any:
    """As `batched`, and also with each array alone in a batch, against which the others broadcast."""
    alone = batched(function, *arrays, **options)
    for k, array in enumerate(arrays):
        pair = [np.flip(array), np.asarray(array)]
        mirrored, both = (
            function(*arrays[:k], each, *arrays[k + 1 :], **options)
            for each in (pair[0], np.array([pair] * 3))
        )
        for first, second, many in _fields(mirrored, alone, both):
            assert _are_close(many, np.array([[first, second]] * 3)), _DIFFERS
    return alone


def _fields(*results: Any) -> Any:
    return zip(*results, strict=True) if isinstance(results[0], tuple) else [results]


def _are_close(first: Any, second: Any) -> bool:
    if np.shape(first) != np.shape(second):
        return False
    return bool(np.all(first == second)) or np.allclose(first, second, 1e-9, 1e-9)
