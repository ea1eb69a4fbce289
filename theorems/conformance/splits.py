"""Calls a user's splitter, so that it gives the same rows each time."""

from __future__ import annotations

import copy
import itertools
import warnings
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from theorems.conformance.result import UserCodeFailed
from theorems.conformance.seeding import seeded_globally
from theorems.evidence.numbers import Array
from theorems.support.errors import crash_message

Splits: TypeAlias = list[tuple[tuple[int, ...], tuple[int, ...]]]

MAX_SPLITS = 5000


@dataclass(frozen=True)
class Splitter:
    splitter: Any
    seed: int
    with_groups: bool

    def unchecked(self, X: Array, y: Array, labels: Array | None = None) -> Splits:
        """The splits, with any shuffling the same on every call, as the theorem conditions on it."""
        groups = [np.arange(len(y)) if labels is None else labels.copy()] * self.with_groups
        try:
            with warnings.catch_warnings(), seeded_globally(self.seed):
                warnings.simplefilter("ignore")
                pairs = itertools.islice(
                    copy.deepcopy(self.splitter).split(X.copy(), y.copy(), *groups), MAX_SPLITS + 1
                )
                rows = np.arange(len(y))
                return [(_sorted(rows, train), _sorted(rows, test)) for train, test in pairs]
        except Exception as error:
            raise UserCodeFailed(
                "raised", f"The splitter failed on {len(y)} rows: {crash_message(error)}"
            ) from None

    def __call__(self, X: Array, y: Array) -> Splits:
        splits = self.unchecked(X, y)
        if not 0 < len(splits) <= MAX_SPLITS or not all(train and test for train, test in splits):
            raise UserCodeFailed(
                "bad-output",
                f"On {len(y)} rows the splitter gave an empty set, no split, or more than"
                f" {MAX_SPLITS:,} splits.",
            )
        return splits


def _sorted(rows: Array, chosen: Any) -> tuple[int, ...]:
    return tuple(sorted(rows[np.asarray(chosen)].tolist())) if len(chosen) else ()


def fold_count(splitter: Any) -> int:
    count = getattr(getattr(splitter, "cvargs", None), "get", lambda _: None)(
        "n_splits"
    ) or getattr(splitter, "n_splits", 1)
    return int(count) if isinstance(count, int | np.integer) and count > 0 else 1
