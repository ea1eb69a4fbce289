"""Rows that are in the table more often than chance would put them there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from theorems.conformance.dataset import Dataset
from theorems.evidence.numbers import Array

_BASE = 0x9E3779B97F4A7C15


class Copies(NamedTuple):
    #: The same number for rows that count as copies of each other.
    codes: Array
    #: Whether there are far more of them than columns with these values would give by chance.
    are_suspect: bool
    #: The running numbers or ids in which alone the copies differ.
    behind: tuple[str, ...] = ()

    @property
    def repeats(self) -> int:
        return len(self.codes) - int(self.codes.max()) - 1


def copies(data: Dataset) -> Copies:
    ids = tuple(name for name in data.frame if _is_id(data.frame[name]))
    behind = ids if len(ids) < data.frame.shape[1] else ()
    found = _among(data.frame.drop(columns=list(behind)) if behind else data.frame, data.y)
    if behind and not found.are_suspect:
        return Copies(np.arange(len(data.y)), False)
    return found._replace(behind=behind)


def _is_id(column: pd.Series) -> bool:
    """Its values are all different, and are text, whole numbers, or in order."""
    head = column.iloc[:200]
    is_label = column.dtype != float or (head % 1 == 0).all() or head.is_monotonic_increasing
    return bool(is_label and head.is_unique and column.is_unique)


def _among(frame: pd.DataFrame, y: Array) -> Copies:
    hashes = pd.util.hash_pandas_object(frame.assign(**{"\0": y}), index=False).to_numpy()
    codes = pd.factorize(hashes)[0]
    if codes.max() + 1 == len(codes):
        return Copies(codes, False)
    # Rows that hold a default in every column are empty records, and no copies of each other.
    is_default = _all_defaults(frame)
    own = pd.factorize(np.where(is_default, -1 - np.arange(len(codes)), codes))[0]
    if _are_beyond_chance(frame[~is_default], y[~is_default], pd.factorize(codes[~is_default])[0]):
        return Copies(own, True)
    if (pasted := _pasted(hashes, codes)) is not None:
        return Copies(pasted, True)
    counts = np.bincount(codes)
    if len(counts) >= 12 and (times := np.gcd.reduce(counts)) > 1:
        occurrence = pd.Series(codes).groupby(codes).cumcount().to_numpy()
        return Copies(pd.factorize(codes + len(counts) * (occurrence // times))[0], True)
    return Copies(codes, False)


def _all_defaults(frame: pd.DataFrame) -> Array:
    """The rows of the commonest features, if they are many and far more than any others."""
    codes = pd.factorize(pd.util.hash_pandas_object(frame, index=False))[0]
    *_, second, first = np.sort([0, *np.bincount(codes)])
    return (codes == np.bincount(codes).argmax()) & (first >= max(5, 3 * second))


def _are_beyond_chance(frame: pd.DataFrame, y: Array, codes: Array) -> bool:
    counts, n = np.bincount(codes), len(codes)
    if not (pairs := int(np.sum(counts * (counts - 1) // 2))):
        return False
    firsts = np.unique(codes, return_index=True)[1]
    distinct = frame.iloc[firsts]
    # A target that the features decide repeats with them. A fine one that they do not is a column more.
    if distinct.duplicated().sum() >= 3 and len(set(y[firsts])) > len(firsts) / 2:
        distinct = distinct.assign(**{"\0": y[firsts]})
    shares = [
        distinct[name].value_counts(normalize=True, dropna=False).to_numpy() for name in distinct
    ]
    by_chance = n * (n - 1) / 2 * np.prod([share @ share for share in shares])
    # Columns are not independent, so chance gets a wide allowance: wider still if all are coarse.
    allowance = 20 if max(map(len, shares)) >= min(20, len(distinct) / 2) else 1e5
    return bool(
        np.median(counts) <= 10 and stats.poisson.sf(pairs - 1, allowance * by_chance) < 0.01
    )


def _pasted(hashes: Array, codes: Array) -> Array | None:
    """Where a long and varied stretch of rows comes again, each row's number in its first place."""
    n = len(codes)
    length, shares = max(15, n // 20), np.bincount(codes) / n
    if n < 2 * length or length * -np.log(shares @ shares) < np.log(1e4 * n * n):
        return None
    # A rolling hash, modulo 2⁶⁴.
    powers, inverses = (
        np.cumprod(np.full(n, base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 2**64))
    )
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashes * powers)])
    stretches = pd.factorize((sums[length:] - sums[:-length]) * inverses[: n - length + 1])[0]
    starts = np.arange(len(stretches))
    lags = starts - np.unique(stretches, return_index=True)[1][stretches]
    again = np.flatnonzero(lags >= length)
    if not len(again) or len(set(codes[again[0] : again[0] + length])) < 4:
        return None
    first = np.arange(n)
    first[again + length - 1], first[again] = again + length - 1 - lags[again], again - lags[again]
    for start in again[np.diff(again, prepend=-2) > 1]:
        first[start : start + length] = np.arange(start, start + length) - lags[start]
    while np.any(first[first] != first):
        first = first[first]
    return pd.factorize(first)[0]
