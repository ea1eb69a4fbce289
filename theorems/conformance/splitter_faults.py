"""What is a bug in a splitter, and not merely outside the theorem."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from theorems.conformance.result import UserCodeFailed
from theorems.conformance.splits import MAX_SPLITS, Splits, Splitter


class Fault(NamedTuple):
    cause: str
    words: str
    #: Whether the splits of so many rows have this fault.
    shows: Callable[[Splits, int], bool] | None = None


def _overlaps(splits: Splits, n: int) -> bool:
    return any(set(train) & set(test) for train, test in splits)


def _untested(splits: Splits, n: int) -> int:
    return n - len({row for _, test in splits for row in test})


def partitions(splits: Splits, n: int) -> bool:
    """Each row is tested equally often, by a model that is trained on all the others."""
    counts = np.bincount([row for _, test in splits for row in test], minlength=n)
    is_held_out = all(sorted(train + test) == list(range(n)) for train, test in splits)
    return is_held_out and counts.min() == counts.max()


def faults(split: Splitter, splits: Splits, n: int, rng: np.random.Generator) -> Iterator[Fault]:
    """`splits` are those of n rows, a number that its folds divide if any does."""
    is_partition, folds = partitions(splits, n), round(n / len(splits[0][1]))
    for size, found in [(n, splits), *_at_other_sizes(split, n, folds, rng)]:
        if _overlaps(found, size):
            words = f"trains on rows that it tests on, which is a leak. It does so on {size} rows."
            yield Fault("held-out", words, _overlaps)
        claim = f"partitions {n} rows into folds, but on {size} rows"
        if is_partition and (missed := _untested(found, size)):
            yield Fault(
                "equal-folds",
                f"{claim} it never tests {missed} of them.",
                lambda *s: _untested(*s) > 0,
            )
        if is_partition and not all(test for _, test in found):
            yield Fault("equal-folds", f"{claim} it makes an empty test fold.")
    yield from _split_groups(split, n, rng) if split.with_groups else ()


def _at_other_sizes(
    split: Splitter, n: int, folds: int, rng: np.random.Generator
) -> Iterator[tuple[int, Splits]]:
    """A splitter may refuse a size, and one that holds its own folds fits no other."""
    small = range(folds + 1, min(5 * folds, folds + 25))
    sizes = (
        ()
        if hasattr(split.splitter, "test_fold")
        else dict.fromkeys([29, n + 1, n + folds - 1, *small])
    )
    for size in (size for size in sizes if size > folds or folds == n):
        with suppress(UserCodeFailed):
            found = split.unchecked(rng.normal(size=(size, 3)), np.arange(size) % 2)
            if 1 < len(found) <= MAX_SPLITS:
                yield size, found


def _split_groups(split: Splitter, count: int, rng: np.random.Generator) -> Iterator[Fault]:
    """Groups of one size and of several, each in one run of rows and scattered."""
    failures = []
    for sizes in (rng.integers(2, 6, count), np.full(count, 3)):
        in_runs = np.repeat(7 * rng.permutation(count) + 3, sizes)
        for groups in (in_runs, rng.permutation(in_runs)):
            n = len(groups)
            try:
                found = split.unchecked(rng.normal(size=(n, 3)), np.arange(n) % 2, groups)
            except UserCodeFailed as failure:
                failures.append(failure)
                continue
            broken = {
                g
                for train, test in found
                for g in set(groups[list(train)]) & set(groups[list(test)])
            }
            if broken:
                words = (
                    f"puts rows of one group on both sides of a split: {len(broken)} of"
                    f" {count} groups, on {n} rows."
                )
                yield Fault("split-groups", words)
    if len(failures) == 4:
        raise failures[0]
