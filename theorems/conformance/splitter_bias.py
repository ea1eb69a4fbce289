"""The exact bias of cross-validation with a user's splitter, on a small case."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

import numpy as np

import impl
from theorems.conformance.result import UserCodeFailed
from theorems.conformance.splits import Splits, Splitter, fold_count

_MAX_EXACT_ROWS = 12


def exact_bias(
    split: Splitter, prefer: Callable[[Splits, int], bool] | None = None
) -> tuple[Fraction | None, str]:
    """Fair coins as labels and as the one input, the mean as predictor, and every sample enumerated.

    Only a size on whose splits `prefer` is true will do.
    """
    variants = [(split, "")]
    if hasattr(split.splitter, "n_splits"):
        halved = copy.copy(split.splitter)
        halved.n_splits = 2
        variants.append((Splitter(halved, split.seed, split.with_groups), " with n_splits=2"))
    for variant, changed in variants:
        folds = fold_count(variant.splitter)
        for n in sorted(range(4, _MAX_EXACT_ROWS + 1), key=lambda n: (n % folds != 0, n)):
            with suppress(UserCodeFailed):
                if prefer and not prefer(variant(np.zeros((n, 1)), np.arange(n) % 2), n):
                    continue
                expected, size = _expected_error(variant, n)
                risk = Fraction(1, 4) * (1 + Fraction(1, size))
                return (
                    expected - risk,
                    (
                        f"On {n} fair coin labels{changed}, predicting the mean under squared loss,"
                        f" the expected cross-validation error is {expected}, and the risk after"
                        f" training on {size} is {risk}: a bias of {expected - risk}."
                    ),
                )
    return (
        None,
        f"It accepts no case of up to {_MAX_EXACT_ROWS} rows, so the bias is not worked out.",
    )


def _expected_error(split: Splitter, n: int) -> tuple[Fraction, int]:
    """The mean pooled error over all samples, and n minus the usual size of a test fold."""
    samples = impl.Finite([0, 1]).iid(n).values
    total, test_sizes = Fraction(0), []
    for labels in samples:
        splits, y = split(labels[:, None].astype(float), labels), labels.tolist()
        means = [(Fraction(sum(y[i] for i in train), len(train)), test) for train, test in splits]
        losses = [(y[i] - mean) ** 2 for mean, test in means for i in test]
        total += sum(losses) / Fraction(len(losses))
        test_sizes.append(len(losses) / len(splits))
    return total / len(samples), max(1, n - round(np.mean(test_sizes)))
