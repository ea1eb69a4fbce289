"""Whether quantities on a finite world are fixed, independent, or of one law."""

from __future__ import annotations

import math

import numpy as np

from theorems.evidence.numbers import Array, row_codes

_ROUNDING = 1e-9


def are_fixed(groups: list[list[Array]], weights: Array) -> bool:
    values = (value for group in groups for value in group)
    return all(len(value) == 1 or not row_codes([value], len(value)).any() for value in values)


def are_independent(groups: list[list[Array]], weights: Array) -> bool:
    """Mutual independence: each combination of values has the product of their probabilities."""
    if len(groups) == 1:
        groups = [[column] for column in groups[0][0].T]
    codes = [row_codes(group, len(weights)) for group in groups]
    marginals = [np.bincount(code, weights) for code in codes]
    joint = row_codes(codes, len(weights))
    if joint.max() + 1 != math.prod(map(len, marginals)):
        return False
    product = np.prod(
        [marginal[code] for marginal, code in zip(marginals, codes, strict=True)], axis=0
    )
    return np.allclose(np.bincount(joint, weights)[joint], product, rtol=_ROUNDING, atol=0)


def have_one_law(groups: list[list[Array]], weights: Array) -> bool:
    count = len(weights)
    stacked = [
        np.concatenate([np.broadcast_to(side, (count, *side.shape[1:])) for side in pair])
        for pair in zip(*groups, strict=True)
    ]
    codes = row_codes(stacked, 2 * count)
    laws = [np.bincount(half, weights, codes.max() + 1) for half in (codes[:count], codes[count:])]
    return np.allclose(laws[0], laws[1], rtol=_ROUNDING, atol=0)
