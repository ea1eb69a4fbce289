"""Checks whether `cv-unbiasedness` covers a splitter of scikit-learn's kind."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from theorems.conformance.result import Conformance, UserCodeFailed
from theorems.conformance.splits import Splits, Splitter, fold_count
from theorems.conformance.splitter_bias import exact_bias
from theorems.conformance.splitter_faults import faults, partitions
from theorems.evidence.mean import check_seed, generator
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError

_EXPLANATIONS = {
    "held-out": "its training sets are not simply the rows outside the test fold",
    "fixed-folds": "it looks at the {looked_at} to choose the folds",
    "equal-folds": "its test folds are not of one size, or do not score each row equally often",
}


@dataclass(frozen=True)
class SplitterResult(Conformance):
    #: On the small exact case: the expected cross-validation error minus the risk it should estimate.
    bias: Fraction | None = None


def check_splitter(splitter: Any, *, seed: int = 0, grouped: bool = False) -> SplitterResult:
    """Whether `cv-unbiasedness` covers `splitter.split(X, y)`; if not, why, and the bias on a small case.

    `cause` is the name of the theorem's assumption that fails.
    If it is `grouped`, it is given groups of several rows, and must keep each of them whole.
    """
    check_seed(seed)
    if (
        isinstance(splitter, type)
        or not callable(getattr(splitter, "split", None))
        or isinstance(splitter, str)
    ):
        raise UsageError(
            f"A splitter is an object with a method split(X, y), such as KFold(5); {splitter!r} is"
            " not."
        )
    rng = generator(seed, "check_splitter")
    try:
        split, n = _working_size(splitter, seed, rng, grouped)
        X, y = rng.normal(size=(n, 3)), np.arange(n) % 2
        splits = split(X, y)
        if split(X, y) != splits:
            message = (
                "The splitter gives other folds on each call, so its dependence on the data cannot"
                " be seen. Give it a seed."
            )
            return SplitterResult("inconclusive", "not-repeatable", message)
        looked_at = _looked_at(split, X, y, splits, rng)
        if fault := next(faults(split, splits, n, rng), None):
            bias, case = exact_bias(split, prefer=fault.shows) if fault.shows else (None, "")
            message = f"{type(splitter).__name__} {fault.words} {case}".strip()
            return SplitterResult("refuted", fault.cause, message, bias)
    except UserCodeFailed as failure:
        return SplitterResult("error", failure.cause, str(failure))
    counts = np.bincount([row for _, test in splits for row in test], minlength=n)
    fails = {
        "held-out": any(sorted(train + test) != list(range(n)) for train, test in splits),
        "fixed-folds": bool(looked_at),
        "equal-folds": len({len(test) for _, test in splits}) > 1 or counts.min() != counts.max(),
    }
    name, causes = type(splitter).__name__, [cause for cause, failed in fails.items() if failed]
    note = (
        " It keeps groups whole. The rest was tried with one group for each row; with larger"
        " groups, read 'group' for 'row'." * split.with_groups
    )
    if not causes:
        message = (
            f"cv-unbiasedness covers {name}: its folds are equal, held out, and blind to the data."
            f" On {n} independent rows it is unbiased for training on {len(splits[0][0])}. The"
            " folds must divide the number of rows."
        )
        return SplitterResult("holds", None, message + note)
    reasons = "; and ".join(
        f"{_EXPLANATIONS[cause].format(looked_at=looked_at)} ({cause})" for cause in causes
    )
    is_backwards = all(min(train) > max(test) for train, test in splits)
    judgement = (
        "It trains on the future: every training row comes after the test rows. If the rows"
        " are in order of time, that is a leak."
        if is_backwards
        else "That is outside the theorem, not a bug."
    )
    bias, case = exact_bias(split)
    return SplitterResult(
        "not-covered",
        causes[0],
        f"cv-unbiasedness does not cover {name}: {reasons}. {judgement} {case}{note}",
        bias,
    )


def _working_size(
    splitter: Any, seed: int, rng: np.random.Generator, grouped: bool
) -> tuple[Splitter, int]:
    """A number of rows that the splitter accepts, and on which its folds are equal if they can be."""
    folds, failure = fold_count(splitter), None
    own_size = [len(splitter.test_fold)] if hasattr(splitter, "test_fold") else []
    for with_groups in (True,) if grouped else (False, True):
        split, usable = Splitter(splitter, seed, with_groups), list[tuple[bool, bool, int, int]]()
        for n in dict.fromkeys([*own_size, 12 * folds if folds < 100 else 2 * folds, 60, 420, 12]):
            try:
                splits = split(rng.normal(size=(n, 3)), np.arange(n) % 2)
            except UserCodeFailed as error:
                failure = failure or error
                continue
            is_equal = len({len(test) for _, test in splits}) == 1
            if is_equal and partitions(splits, n):
                return split, n
            usable.append((not partitions(splits, n), not is_equal, len(usable), n))
        if usable:
            return split, min(usable)[-1]
    assert failure
    raise failure


def _looked_at(
    split: Splitter, X: Array, y: Array, splits: Splits, rng: np.random.Generator
) -> str:
    """What the folds change with: 'labels', 'inputs', both, or nothing."""

    def changes(datasets: Iterator[tuple[Array, Array]]) -> bool:
        for data in datasets:
            with suppress(UserCodeFailed):
                if sorted(split(*data)) != sorted(splits):
                    return True
        return False

    labels = [
        np.sort(y),
        *(rng.permutation(y) for _ in range(8)),
        rng.integers(0, 3, len(y)),
        rng.normal(size=len(y)),
    ]
    inputs: list[Array] = [
        np.sort(X, axis=0),
        X.round(),
        X[np.arange(len(X)) // 2],
        *rng.normal(size=(4, *X.shape)),
    ]
    found = {
        "labels": changes((X, other) for other in labels),
        "inputs": changes((other, y) for other in inputs),
    }
    return " and the ".join(name for name, changed in found.items() if changed)
