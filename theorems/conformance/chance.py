"""Whether a procedure's score on useless features can stand for chance.

A procedure that makes a feature of the labels themselves beats chance whatever it is given. So that
score is held against what the usual metrics give a constant guess, which the labels alone decide.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from theorems.conformance.result import UserCodeFailed
from theorems.evidence.numbers import Array

_RUNS, _MAX_CLASSES = 12, 10


class Baseline(NamedTuple):
    #: "unknown" is for a metric that is none of the usual ones.
    standing: Literal["sound", "leaks", "unsure", "unknown"]
    score: float = 0.0
    chance: float = 0.0


class _Metric(NamedTuple):
    """The score is `unit` times a number on the scale of these."""

    unit: float
    perfect: float
    #: What a constant guess scores under the commonest metric of this kind, and under others.
    chance: float
    others: tuple[float, ...] = ()


def baseline(
    blind: Callable[[Array], float],
    labels: Array,
    scores: Array,
    perfect: float,
    rng: np.random.Generator,
) -> Baseline:
    """`blind` scores labels on useless features, and gave `scores` on permutations of these."""
    counts = np.unique(labels, return_counts=True)[1]
    if labels.dtype.kind in "fiub":
        # On two equally common values, the absolute error and the root of the squared one agree.
        signs = np.resize([-1.0, 1.0], len(labels)) + rng.normal(0, 1e-3, len(labels))
        amounts = labels.astype(float).mean() + labels.astype(float).std() * signs
        with suppress(UserCodeFailed):
            if metric := _of_amounts(blind, rng.permutation(amounts), perfect):
                seen = np.array([blind(rng.permutation(amounts)) for _ in range(_RUNS)])
                return _judged(blind, amounts, seen, metric, rng)
    if len(counts) <= max(_MAX_CLASSES, len(labels) // 10) and (
        metric := _of_classes(counts, scores, perfect)
    ):
        return _judged(blind, labels, scores, metric, rng)
    return Baseline("unknown")


def _of_amounts(blind: Callable[[Array], float], y: Array, perfect: float) -> _Metric | None:
    """An error or R², told by how it moves when the labels are shifted and stretched."""
    plain, shifted, stretched = blind(y), blind(y + 7.3 * y.std()), blind(4 * y)
    if not plain or abs(shifted / plain - 1) > 0.1 or stretched / plain <= 0:
        return None
    degree = round(np.log(stretched / plain) / np.log(4))
    if degree in (1, 2):
        return _Metric(np.sign(plain) * y.std() ** degree, 0, 1, (1 / 2,))
    if degree or (len(np.unique([plain, blind(y[::-1].copy())])) == 1 and plain != perfect):
        return None
    if abs(perfect) < 0.1 < abs(plain):
        return _Metric(np.sign(plain), 0, 1)
    return _Metric(np.sign(perfect), 1, 5 / len(y)) if 0 < abs(perfect) <= 1 else None


def _of_classes(counts: Array, scores: Array, perfect: float) -> _Metric | None:
    shares, mean = counts / counts.sum(), scores.mean()
    accuracy, f1 = max(shares.max(), 1 / 2), 2 * shares / (1 + shares)
    unit = np.sign(mean) * (100 if 5 < max(abs(mean), abs(perfect)) <= 100 else 1)
    if not unit or not 0 <= perfect / unit <= 1:
        return _Metric(1, 0, 1 - accuracy) if not unit and not perfect else None
    if perfect / unit > 1 / 2:
        return _Metric(unit, 1, accuracy, tuple(f1))
    # Only a score of probabilities misses 0 on perfect features. Nearest neighbours add up to a third.
    brier = (1 - shares @ shares) / (2 if len(shares) == 2 else 1) * np.array([1, 1.1, 1.2, 1.33])
    if 0 < perfect / unit < 0.5 / counts.sum():
        return _Metric(unit, 0, stats.entropy(shares), tuple(brier))
    return _Metric(unit, 0, 1 - accuracy, (*brier, *(1 - f1)))


def _judged(
    blind: Callable[[Array], float],
    labels: Array,
    scores: Array,
    metric: _Metric,
    rng: np.random.Generator,
) -> Baseline:
    seen, span = scores / metric.unit, metric.perfect - metric.chance
    noise = stats.t.isf(1e-4, len(seen) - 1) * seen.std(ddof=1) / len(seen) ** 0.5
    edge, allowance = (seen.mean() - metric.chance) / span, 0.02 + noise / abs(span)
    figures = float(scores.mean()), float(metric.chance * metric.unit)
    if edge <= allowance or any(
        abs(seen.mean() - c) <= 0.02 * c + min(noise, 0.01) and seen.std() < 0.02
        for c in metric.others
    ):
        return Baseline("sound", *figures)
    # A constant guess under some other metric would not care in which order the labels stand.
    runs = np.array_split(np.sort(labels), max(2, len(labels) // 4))
    in_runs = [
        blind(np.concatenate([runs[k] for k in rng.permutation(len(runs))])) for _ in range(4)
    ]
    cares = abs(np.mean(in_runs) - scores.mean()) > 2.5 * scores.std(ddof=1) + 0.02 * abs(
        span * metric.unit
    )
    is_beyond_all = (
        metric.perfect == 1 and metric.others and seen.mean() > max(metric.others) + noise
    )
    return Baseline("leaks" if cares or edge > 0.95 or is_beyond_all else "unsure", *figures)
