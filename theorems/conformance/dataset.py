"""Checks the data of an audit, and notes each decision that is made about it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from theorems.conformance.cells import Found, typed
from theorems.conformance.dates import as_days, holds_dates
from theorems.conformance.limits import MAX_CLASSES, MIN_ROWS, check_size
from theorems.conformance.models import text_columns
from theorems.conformance.request import Request, listed, quoted
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError

_FEW_VALUES = 10


@dataclass
class Dataset:
    #: The features as the user gave them, for the user's own estimators.
    X: Any
    #: The same, with every column numeric or text, for the built-in models and the leak checks.
    frame: pd.DataFrame
    y: Array
    #: None for regression.
    classes: Array | None
    groups: Array | None
    #: Each row's rank in time, with equal times of equal rank.
    time: Array | None
    #: The columns of `frame` that are dates.
    dates: list[str]

    @property
    def truth(self) -> Array:
        """What predictions are compared with: y, or each class's indicator; one alone for two classes."""
        if self.classes is None:
            return self.y[:, None]
        return self.scored(1.0 * (self.y[:, None] == self.classes))

    def scored(self, probabilities: Array) -> Array:
        return probabilities[:, 1:] if probabilities.shape[1] == 2 else probabilities


def rows_of(data: Any, rows: Array) -> Any:
    """A copy, which an estimator may overwrite. pandas shares its memory if all rows are taken."""
    if not hasattr(data, "iloc"):
        return data[rows]
    return data.iloc[rows].copy(deep=len(rows) == len(data))


def _one_column(values: Any, name: str, rows: int) -> pd.Series:
    array = np.asarray(values, dtype=object if isinstance(values, list) else None)
    if array.shape not in ((rows,), (rows, 1)):
        raise UsageError(
            f"{name} must have one value for each of the {rows:,} rows, but its shape is"
            f" {array.shape}."
        )
    return pd.Series(array.ravel()).infer_objects()


def prepare(X: Any, y: Any, groups: Any, time: Any, task: str | None, request: Request) -> Dataset:
    notes, dates = request.notes, list(request.dates)
    X = (
        X.tocsr()
        if sparse.issparse(X)
        else (
            X
            if hasattr(X, "iloc")
            else np.asarray(X, dtype=None if hasattr(X, "dtype") else object)
        )
    )
    if X.ndim != 2 or not X.shape[1]:
        raise UsageError(
            f"X must be a table with at least one feature, but its shape is {X.shape}."
        )
    check_size(*X.shape)
    target = _one_column(y, "y", X.shape[0])
    subjects = None if groups is None else _one_column(groups, "groups", X.shape[0])
    if subjects is not None and subjects.isna().any():
        raise UsageError(
            f"The group is missing in {subjects.isna().sum():,} row(s). Each row needs one."
        )
    moments = None if time is None else _moments(_one_column(time, "time", X.shape[0]))
    if has_gaps := bool(target.isna().any()):
        notes.append(f"{target.isna().sum():,} row(s) have no target, and are left out.")
        kept = np.flatnonzero(target.notna())
        X, target = rows_of(X, kept), target.iloc[kept].infer_objects()
        subjects = None if subjects is None else subjects.iloc[kept]
        moments = None if moments is None else moments[kept]
    if len(target) < MIN_ROWS:
        counted = " with a target" * has_gaps
        raise UsageError(
            f"There are too few rows{counted}: {len(target)}, and an audit needs at least {MIN_ROWS}."
        )
    if target.nunique() < 2:
        raise UsageError("The target is constant, so there is nothing to predict.")
    codes = None if subjects is None else pd.factorize(subjects)[0]
    frame = _plain_frame(X, notes, dates)
    return Dataset(X, frame, *_target(target, task, notes), codes, moments, dates)


def _moments(time: pd.Series) -> Array:
    if time.isna().any():
        raise UsageError(
            f"The time is missing in {time.isna().sum():,} row(s). Each row needs one."
        )
    if pd.api.types.infer_dtype(time) == "string":
        time = typed(time.rename("time").set_axis(time.index + 1), ".", found := Found())
        found.check()
    if pd.api.types.infer_dtype(time).startswith(("string", "mixed")) and time.dtype.kind != "f":
        raise UsageError(f"The time must be numbers or dates, and it holds {quoted(time.iloc[0])}.")
    return pd.factorize(time, sort=True)[0]


def _target(target: pd.Series, task: str | None, notes: list[str]) -> tuple[Array, Array | None]:
    is_numeric, distinct = pd.api.types.is_numeric_dtype(target), target.nunique()
    if is_numeric and not np.isfinite(target.to_numpy(float)).all():
        raise UsageError("The target has an infinite value.")
    if task is None:
        is_few = distinct <= _FEW_VALUES and (not is_numeric or bool((target % 1 == 0).all()))
        task = "classification" if is_few or not is_numeric else "regression"
        if is_numeric and is_few and distinct > 2:
            notes.append(
                f"The target has {distinct} whole values, which are taken as classes. To treat them"
                " as amounts, set the task to regression."
            )
    if task == "regression":
        if not is_numeric:
            raise UsageError(
                "Regression needs a numeric target, and this one holds text, such as"
                f" {quoted(str(target.iloc[0])[:40])}."
            )
        return target.to_numpy(float), None
    if distinct > min(MAX_CLASSES, len(target) // 2):
        raise UsageError(
            f"The target has {distinct:,} different values in {len(target):,} rows, which is too"
            " many classes."
        )
    labels = (
        target.to_numpy()
        if is_numeric and (target % 1 == 0).all()
        else target.astype(str).to_numpy(object)
    )
    return labels, np.unique(labels)


def _plain_frame(X: Any, notes: list[str], dates: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(X.toarray() if sparse.issparse(X) else X, copy=False).infer_objects()
    names = (
        [str(name) for name in frame.columns]
        if hasattr(X, "iloc")
        else [f"column {k}" for k in frame.columns]
    )
    if len(set(names)) < len(names):
        raise UsageError("Two columns have the same name.")
    frame = frame.set_axis(names, axis=1).reset_index(drop=True)
    for name in names:
        column = frame[name]
        if holds_dates(column):
            dates.append(name)
            notes.append(
                f"{quoted(name)} holds dates, which the built-in models read as a number of days."
            )
            frame[name] = (days := as_days(column)) - days.min()
        elif not pd.api.types.is_numeric_dtype(column):
            frame[name] = (
                column.astype(object).map(str).astype(object).where(column.notna(), np.nan)
            )
        elif column.dtype != float:
            frame[name] = column.astype(float)
        if frame[name].dtype == float and np.isinf(frame[name]).any():
            raise UsageError(f"{quoted(name)} has an infinite value.")
    return frame


def handling_notes(frame: pd.DataFrame, categories: int) -> list[str]:
    """What the built-in models do with text and with missing cells."""
    notes, text = [], text_columns(frame)
    if text:
        notes.append(
            f"The built-in models one-hot encode {listed(text)} inside each training fold, with up"
            f" to {categories} categories a column; a missing cell is a category."
        )
    missing = frame.drop(columns=text).isna().sum()
    if missing.any():
        notes.append(
            f"The built-in models fill {missing.sum():,} missing cell(s), in"
            f" {listed(list(missing.index[missing > 0]))}, with the training fold's mean."
        )
    return [*notes, "The built-in models standardise each number inside each training fold."]
