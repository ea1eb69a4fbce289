"""Columns from which the target follows far too well: one alone, or a few in a formula."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from theorems.conformance.dataset import Dataset
from theorems.conformance.request import listed, quoted
from theorems.evidence.numbers import Array

#: The share of the error that must go: for one column, for one that is like the classes, for several.
ALONE, AS_A_LABEL, TOGETHER = 0.98, 0.9, 0.9999
MIN_ROWS, _MAX_ROWS, _MAX_TERMS = 15, 20_000, 60


class Giveaway(NamedTuple):
    columns: list[str]
    words: str


def can_tell(data: Dataset) -> bool:
    """With so few rows outside the largest class, any column might fit them by luck."""
    return data.classes is None or len(data.y) - pd.Series(data.y).value_counts().max() >= 4


def giveaways(
    data: Dataset, copies: Array, units: Array, orderings: Collection[str], rng: np.random.Generator
) -> Iterator[Giveaway]:
    """`orderings` are the times and groups. That their neighbours are alike is a leak of its own."""
    rows = rng.permutation(np.unique(copies, return_index=True)[1])[:_MAX_ROWS]
    frame, is_regression = data.frame.iloc[rows], data.classes is None
    y = data.y[rows] if is_regression else pd.factorize(data.y[rows])[0]
    found = []
    for name in frame:
        column, is_blank = frame[name], frame[name].isna().to_numpy()
        parts = [~is_blank] * bool(
            MIN_ROWS <= (~is_blank).sum() < len(rows) <= 4 * (~is_blank).sum()
        )
        skills = [
            _skill(column[kept], y[kept], units[rows][kept], is_regression, name in orderings)
            for kept in [np.ones(len(rows), dtype=bool), *parts]
        ]
        if words := (
            (
                max(skills) >= ALONE
                and f"alone explains {min(max(skills), 1):.1%} of the target's variation"
            )
            or (_equal_to(column, y) if is_regression else _like_a_label(column, y, units[rows]))
        ):
            found.append(name)
            yield Giveaway([name], f"{quoted(name)} {words}.")
    if is_regression:
        yield from _formulas(frame.drop(columns=found).select_dtypes(float), y)


def _skill(
    column: pd.Series, y: Array, units: Array, is_regression: bool, only_linear: bool
) -> float:
    """The share of the error that goes if the target is read off a line, or off the next row in order."""
    skill, count = 0.0, len(np.unique(units))
    if is_regression and column.dtype == float and count >= 8 and column.std() > 0 and y.std() > 0:
        # A few groups, or a time, can lie near a line by themselves.
        line = np.nan_to_num(np.corrcoef(column, y)[0, 1] ** 2)
        skill = line * (line >= TOGETHER or not only_linear)
    order = np.argsort(pd.factorize(column, sort=True)[0], kind="stable")
    steps = np.diff(y[order])[np.diff(units[order]) != 0]
    if only_linear or len(steps) < MIN_ROWS - 1:
        return skill
    if is_regression:
        return max(skill, 1 - steps @ steps / (2 * len(steps) * y.var())) if y.var() > 0 else 0.0
    shares = np.bincount(y) / len(y)
    at_random = float(len(steps) * (1 - shares @ shares))
    miss = max(0, int(np.count_nonzero(steps) - (np.count_nonzero(shares) - 1)))
    return 1 - miss / at_random if at_random >= 6 else 0.0


def _equal_to(column: pd.Series, y: Array) -> str:
    """A few gross errors would hide a copy from a squared error. Common values agree by chance."""
    if column.dtype != float:
        return ""
    is_equal = column.to_numpy() == y
    return f"equals the target on {is_equal.mean():.1%} of the rows" * bool(
        is_equal.mean() >= 0.8
        and len(np.unique(y[is_equal])) >= 10
        and pd.Series(y[is_equal]).value_counts().max() < len(y) / 2
    )


def _like_a_label(column: pd.Series, y: Array, units: Array) -> str:
    """Its few values name the class, or its being blank names one class."""
    classes, weights = y.max() + 1, 1 / np.bincount(units)[units]
    is_blank, codes = column.isna().to_numpy(), pd.factorize(column, use_na_sentinel=False)[0]

    def errors(levels: Array, labels: Array) -> float:
        table = np.bincount(levels * classes + labels, weights, (levels.max() + 1) * classes)
        return float(weights.sum() - table.reshape(-1, classes).max(axis=1).sum())

    trials = [
        ("is blank or not according to the class", 1 * is_blank, 1 * (y == k))
        for k in range(classes if is_blank.any() else 0)
    ]
    trials += [("names the class", codes, y)] * bool(codes.max() <= classes + 1)
    for words, levels, labels in trials:
        wrong, blind = errors(levels, labels), errors(0 * levels, labels)
        agrees = 1 - wrong / weights.sum()
        # Where a class is rare, a flag that is wrong on 2% of the rows removes less of the error.
        is_close = wrong <= (1 - AS_A_LABEL) * blind or (agrees >= 0.97 and wrong <= blind / 3)
        if blind >= 8 and is_close:
            return f"{words} on {agrees:.1%} of the rows"
    return ""


def _formulas(numbers: pd.DataFrame, y: Array) -> Iterator[Giveaway]:
    """A weighted sum, or a product of powers."""
    forms = [("a weighted sum", numbers, y)]
    if y.min() > 0:
        forms.append(("a product of powers", np.log(numbers.loc[:, numbers.min() > 0]), np.log(y)))
    for words, terms, target in forms:
        if columns := _traced(terms.iloc[:3000], target[:3000]):
            yield Giveaway(columns, f"The target is {words} of {listed(columns)}, almost exactly.")
            return


def _traced(terms: pd.DataFrame, y: Array) -> list[str]:
    """Adds the best column until the fit is far too good, and then drops those that it can spare."""
    terms = terms.loc[:, terms.notna().mean() >= 0.8]
    X, y = terms.to_numpy(), y - y.mean()
    X = (X - np.nanmean(X, axis=0)) / np.maximum(np.nanstd(X, axis=0), 1e-300)

    def fit(chosen: list[int]) -> tuple[float, Array, Array]:
        """The unexplained share, and the residuals of y and X, on the rows that have these columns."""
        kept = ~np.isnan(X[:, chosen]).any(axis=1)
        both = np.column_stack([y, np.nan_to_num(X)])[kept]
        basis = np.linalg.qr(np.column_stack([np.ones(kept.sum()), X[kept][:, chosen]]))[0]
        rest, spare = both - basis @ (basis.T @ both), kept.sum() - len(chosen) - 1
        share = (
            rest[:, 0] @ rest[:, 0] / spare / y.var()
            if spare >= max(10, 2 * len(chosen))
            else np.inf
        )
        return share, rest[:, 0], rest[:, 1:]

    if not y.any() or not X.size:
        return []
    # Nearly always, not even all the columns together come close. Blanks can only blur that so much.
    if len(y) > 3 * X.shape[1] + 11 and 1 - TOGETHER < fit(list(range(X.shape[1])))[0] < np.inf:
        return []
    chosen: list[int] = []
    while (found := fit(chosen))[0] > 1 - TOGETHER:
        if len(chosen) == min(_MAX_TERMS, X.shape[1]) or found[0] == np.inf:
            return []
        gains = (found[1] @ found[2]) ** 2 / np.maximum(np.sum(found[2] ** 2, axis=0), 1e-9)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    for column in chosen[::-1]:
        fewer = [k for k in chosen if k != column]
        chosen = fewer if fit(fewer)[0] <= 1 - TOGETHER else chosen
    return [str(terms.columns[k]) for k in sorted(chosen)]
