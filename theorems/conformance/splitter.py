"""Checks whether `cv-unbiasedness` covers a splitter of scikit-learn's kind."""

from __future__ import annotations

import copy
import itertools
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

import impl
from theorems.conformance.result import Conformance, UserCodeFailed
from theorems.evidence.mean import check_seed, generator
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError, crash_message

Splits: TypeAlias = list[tuple[tuple[int, ...], tuple[int, ...]]]

MAX_SPLITS = 5000
_MAX_EXACT_ROWS = 12
_EXPLANATIONS = {
    "held-out": "its training sets are not simply the rows outside the test fold",
    "fixed-folds": "it looks at the {looked_at} to choose the folds",
    "equal-folds": "its test folds are not of one size, or do not score each row equally often",
}


@dataclass(frozen=True)
class SplitterResult(Conformance):
    #: On the small exact case: the expected cross-validation error minus the risk it should estimate.
    bias: Fraction | None = None


@dataclass(frozen=True)
class _Splitter:
    splitter: Any
    seed: int
    with_groups: bool

    def __call__(self, X: Array, y: Array) -> Splits:
        """The splits, with any shuffling the same on every call, as the theorem conditions on it."""
        groups = [np.arange(len(y))] if self.with_groups else []
        state = np.random.get_state()
        np.random.seed(self.seed % 2**32)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                pairs = itertools.islice(
                    copy.deepcopy(self.splitter).split(X.copy(), y.copy(), *groups), MAX_SPLITS + 1
                )
                rows = np.arange(len(y))
                splits = [(_sorted(rows, train), _sorted(rows, test)) for train, test in pairs]
        except Exception as error:
            raise UserCodeFailed(
                "raised", f"The splitter failed on {len(y)} rows: {crash_message(error)}"
            ) from None
        finally:
            np.random.set_state(state)
        if not 0 < len(splits) <= MAX_SPLITS or not all(train and test for train, test in splits):
            raise UserCodeFailed(
                "bad-output",
                f"On {len(y)} rows the splitter gave an empty set, no split, or more than"
                f" {MAX_SPLITS:,} splits.",
            )
        return splits


def _sorted(rows: Array, chosen: Any) -> tuple[int, ...]:
    return tuple(sorted(rows[np.asarray(chosen)].tolist())) if len(chosen) else ()


def check_splitter(splitter: Any, *, seed: int = 0) -> SplitterResult:
    """Whether `cv-unbiasedness` covers `splitter.split(X, y)`; if not, why, and the bias on a small case.

    `cause` is the name of the theorem's assumption that fails.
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
        split, n = _working_size(splitter, seed, rng)
        X, y = rng.normal(size=(n, 3)), np.arange(n) % 2
        splits = split(X, y)
        if split(X, y) != splits:
            message = (
                "The splitter gives other folds on each call, so its dependence on the data cannot"
                " be seen. Give it a seed."
            )
            return SplitterResult("inconclusive", "not-repeatable", message)
        looked_at = _looked_at(split, X, y, splits, rng)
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
        " It was tried with one group for each row; with larger groups, read 'group' for 'row'."
        * split.with_groups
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
    leaks = any(set(train) & set(test) for train, test in splits)
    judgement = (
        "It trains on rows that it tests on, which is a leak."
        if leaks
        else "That is outside the theorem, not a bug."
    )
    bias, case = _exact_bias(split)
    return SplitterResult(
        "not-covered",
        causes[0],
        f"cv-unbiasedness does not cover {name}: {reasons}. {judgement} {case}{note}",
        bias,
    )


def _fold_count(splitter: Any) -> int:
    count = getattr(getattr(splitter, "cvargs", None), "get", lambda _: None)(
        "n_splits"
    ) or getattr(splitter, "n_splits", 1)
    return int(count) if isinstance(count, int | np.integer) and count > 0 else 1


def _working_size(splitter: Any, seed: int, rng: np.random.Generator) -> tuple[_Splitter, int]:
    """A number of rows that the splitter accepts, and on which its folds are equal if they can be."""
    folds, failure = _fold_count(splitter), None
    own_size = [len(splitter.test_fold)] if hasattr(splitter, "test_fold") else []
    for with_groups in (False, True):
        split, usable = _Splitter(splitter, seed, with_groups), []
        for n in dict.fromkeys([*own_size, 12 * folds if folds < 100 else 2 * folds, 60, 420, 12]):
            try:
                splits = split(rng.normal(size=(n, 3)), np.arange(n) % 2)
            except UserCodeFailed as error:
                failure = failure or error
                continue
            if len({len(test) for _, test in splits}) == 1:
                return split, n
            usable.append(n)
        if usable:
            return split, usable[0]
    assert failure
    raise failure


def _looked_at(
    split: _Splitter, X: Array, y: Array, splits: Splits, rng: np.random.Generator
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


def _exact_bias(split: _Splitter) -> tuple[Fraction | None, str]:
    """Fair coins as labels and as the one input, the mean as predictor, and every sample enumerated."""
    variants = [(split, "")]
    if hasattr(split.splitter, "n_splits"):
        halved = copy.copy(split.splitter)
        halved.n_splits = 2
        variants.append((_Splitter(halved, split.seed, split.with_groups), " with n_splits=2"))
    for variant, changed in variants:
        folds = _fold_count(variant.splitter)
        for n in sorted(range(4, _MAX_EXACT_ROWS + 1), key=lambda n: (n % folds != 0, n)):
            with suppress(UserCodeFailed):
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


def _expected_error(split: _Splitter, n: int) -> tuple[Fraction, int]:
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
