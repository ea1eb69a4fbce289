"""Columns along which rows are not independent: subjects, and time.

One test serves for both. A linear fit on the other columns leaves residuals. Under shuffled folds a
row's residual can be guessed from its fellows: the same subject, or the nearest times. If that beats
what is known once folds keep the subject whole, or go forwards, then shuffling flatters a model.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from theorems.conformance import estimates
from theorems.conformance.dataset import Dataset
from theorems.evidence.numbers import Array

#: How much worse the honest score must be.
WORSE = 1.1
_DEVIATIONS = 3.0
MIN_ROWS, _MIN_LEVELS, _MIN_NAMED_LEVELS, _MIN_TIMES = 40, 20, 5, 30
_MAX_ROWS, _MAX_COLUMNS, _MAX_LEVELS_ENCODED = 200_000, 300, 24
_SUBJECT = re.compile(
    r"(^|[\W_])(id|subject|patient|participant|person|user|customer|speaker|animal|site|group)s?$|被験者|患者",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(^|[\W_])(t|date|day|time|timestamp|hour|week|month|year|period|step)$|日付|日時|時刻",
    re.IGNORECASE,
)


class Dependence(NamedTuple):
    columns: list[str]
    #: A simple model's error with shuffled folds, and with honest ones.
    shuffled: float
    honest: float


class Probe:
    def __init__(self, data: Dataset, copies: Array, rng: np.random.Generator) -> None:
        # One stretch of a long table keeps neighbours together, as a random sample would not.
        self._rows = np.unique(copies, return_index=True)[1][:_MAX_ROWS]
        self._data, self._rng = data, rng
        self._frame, self._truth = data.frame.iloc[self._rows], data.truth[self._rows]
        self.can_tell: bool = len(self._rows) >= MIN_ROWS

    @cached_property
    def _codes(self) -> dict[str, Array]:
        """Each column's ranks, with −1 for a blank; none for numbers that never repeat."""
        head = self._frame.iloc[:5000]
        is_plain = {
            n: head[n].dtype == float
            and head[n].nunique() > 0.95 * len(head)
            and (head[n].dropna() % 1).any()
            for n in head
        }
        wanted = (name for name in head if name in self._data.dates or not is_plain[name])
        return {name: pd.factorize(self._frame[name], sort=True)[0] for name in wanted}

    @cached_property
    def _design(self) -> tuple[Array, list[str]]:
        """Numbers, and indicators of the values of a column that has few; and whose each one is."""
        parts, owners = [np.ones(len(self._rows), np.float32)], [""]
        for name in self._frame:
            column, codes = self._frame[name], self._codes.get(name)
            levels = 0 if codes is None else codes.max() + 1
            if codes is not None and levels <= min(_MAX_LEVELS_ENCODED, len(codes) / 10):
                new = [codes == level for level in range(levels)]
            elif column.dtype == float and column.std() > 0:
                new = [((column - column.mean()) / column.std()).fillna(0).to_numpy(np.float32)]
            else:
                new = []
            parts, owners = parts + new, owners + [name] * len(new)
        most = min(_MAX_COLUMNS, len(self._rows) // 3)
        return np.array(parts[:most], dtype=np.float32).T, owners[:most]

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        blocks = np.array_split(np.arange(len(self._rows)), 1 + len(self._rows) // 10_000)
        X = self._design[0]
        return np.sum([(b := X[k].astype(float)).T @ b for k in blocks], axis=0), X.T @ self._truth

    def _residuals(self, without: list[str]) -> Array:
        (X, owners), (gram, products) = self._design, self._moments
        kept = ~np.isin(owners, without)
        coef = np.zeros_like(products)
        coef[kept] = np.linalg.solve(
            gram[kept][:, kept] + 1e-3 * np.eye(kept.sum()), products[kept]
        )
        return self._truth - X @ coef.astype(np.float32)

    def _compared(
        self, names: list[str], residuals: Array, *guesses: list[Array]
    ) -> list[Dependence]:
        """`guesses` are those that shuffled folds allow, and those that honest ones do."""
        loss = partial(estimates.losses, residuals)
        guess, rival = (min(options, key=lambda option: loss(option).mean()) for options in guesses)
        shuffled, honest = float(loss(guess).mean()), float(loss(rival).mean())
        if rival.any():
            gain = loss(rival) - loss(guess)
            is_clear = gain.mean() > estimates.margin(gain, np.arange(len(gain)), 0.9995)
        else:
            # Against no guess at all, a correlation shows sooner. Each pair of rows is in it twice.
            products = np.sum(residuals * guess, axis=1)
            is_clear = products.sum() > _DEVIATIONS * np.sqrt(2 * products @ products)
        is_worse = honest > max(WORSE * shuffled, 1e-4 * self._truth.var())
        return [Dependence(names, shuffled, honest)] * bool(is_clear and is_worse)

    @cached_property
    def times(self) -> list[str]:
        """Dates, and counters: evenly spaced, and either all different, or named as a time and in order."""

        def is_time(name: str, codes: Array) -> bool:
            column, count = self._frame[name], codes.max() + 1
            if column.dtype != float or count < _MIN_TIMES or np.mean(codes < 0) > 0.1:
                return False
            gaps = pd.Series(np.diff(np.unique(column.dropna())))
            is_even = gaps.round(6).value_counts().iloc[0] >= 0.6 * len(gaps)
            is_ordered = (
                abs(np.mean(np.diff(codes) >= 0) - 0.5) > 0.4 or np.mean(np.diff(codes) <= 0) > 0.9
            )
            is_named = _TIME.search(name) and (is_ordered or count > 0.9 * len(codes))
            return name in self._data.dates or bool(is_named) or (is_even and count == len(codes))

        return [name for name, codes in self._codes.items() if is_time(name, codes)]

    def in_time(self, names: list[str], ranks: Array | None = None) -> list[Dependence]:
        ranks = self._codes[names[0]] if ranks is None else ranks[self._rows]
        order = np.lexsort((self._rng.random(len(ranks)), ranks))
        residuals, n = self._residuals([*names, *self.times])[order], len(order)
        sums, rows = np.vstack([0 * residuals[:1], residuals.cumsum(axis=0)]), np.arange(n)
        around, before = [], [0 * residuals]
        start = rows * 6 // n * n // 6
        for width in (1, 4, 16, 64, n // 20 + 1):
            low, high = np.maximum(rows - width, 0), np.minimum(rows + width + 1, n)
            around.append((sums[high] - sums[low] - residuals) / (high - low - 1)[:, None])
            before.append((sums[start] - sums[np.maximum(start - width, 0)]) / width)
        return self._compared(names, residuals, around, before)

    def in_groups(self) -> Iterator[Dependence]:
        for names, codes in self._groupings():
            residuals, sizes = self._residuals(names), np.bincount(codes)
            totals = np.column_stack([np.bincount(codes, column) for column in residuals.T])
            fellows = [
                (totals[codes] - residuals) / (sizes[codes, None] - 1 + prior)
                for prior in (0.1, 1, 5)
            ]
            honest = [0 * residuals]
            # An amount, such as an age, may act smoothly. Then the values beside it tell as much.
            for name in (name for name in names if self._frame[name].dtype == float):
                honest += _from_adjacent_values(self._codes[name] + 1, residuals)
            yield from self._compared(names, residuals, fellows, honest)

    def _groupings(self) -> list[tuple[list[str], Array]]:
        """Columns with many values, most of which repeat. Those that group the rows alike go together."""
        found: dict[bytes, tuple[list[str], Array]] = {}
        for name, ranks in self._codes.items():
            codes = pd.factorize(ranks)[0]
            sizes, least = (
                np.bincount(codes),
                _MIN_NAMED_LEVELS if _SUBJECT.search(name) else _MIN_LEVELS,
            )
            repeated = sizes[sizes > 1]
            is_grouping = (
                len(repeated) >= least and repeated.sum() - repeated.max() >= len(codes) / 2
            )
            if is_grouping and name not in self.times and not self._is_kept_whole(codes):
                found.setdefault(codes.tobytes(), ([], codes))[0].append(name)
        return [
            (sorted(names, key=lambda name: not _SUBJECT.search(name)), codes)
            for names, codes in found.values()
        ]

    def _is_kept_whole(self, codes: Array) -> bool:
        groups = self._data.groups
        return (
            groups is not None and pd.Series(groups[self._rows]).groupby(codes).nunique().max() == 1
        )


def _from_adjacent_values(ranks: Array, residuals: Array) -> Iterator[Array]:
    sizes = np.bincount(ranks)
    totals = np.column_stack([np.bincount(ranks, column) for column in residuals.T])
    for width in (1, 2, 5):
        window = np.ones(2 * width + 1)
        near = [np.convolve(values, window)[width:-width] - values for values in (sizes, *totals.T)]
        yield (np.transpose(near[1:]) / np.maximum(near[0], 1)[:, None])[ranks]
