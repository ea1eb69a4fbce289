"""The built-in models, and finding a user's own."""

from __future__ import annotations

import importlib
import runpy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import impl
from theorems.conformance.limits import MAX_KNN_ROWS
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError, crash_message
from theorems.support.user_code import importing_from

BUILT_IN = ("ols", "ridge", "knn", "tree", "logistic")
MAX_CATEGORIES = 30


class LeastSquares(RegressorMixin, BaseEstimator):
    """`impl`'s least squares with an intercept; `alpha` weighs a ridge penalty on the summed loss."""

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    def fit(self, X: Array, y: Array) -> LeastSquares:
        centre, level = X.mean(axis=0), y.mean(axis=0)
        if self.alpha:
            from sklearn.linear_model import Ridge

            self.coef_ = (
                Ridge(self.alpha, fit_intercept=False, copy_X=False)
                .fit(X - centre, y - level)
                .coef_.T
            )
        else:
            self.coef_ = np.transpose(
                [impl.least_squares(X - centre, column) for column in np.atleast_2d((y - level).T)]
            )
        self.coef_ = self.coef_.reshape(X.shape[1], *y.shape[1:])
        self.intercept_ = level - centre @ self.coef_
        return self

    def predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_


class LeastSquaresClassifier(ClassifierMixin, BaseEstimator):
    """Least squares on each class's indicator, with the fits cut to be probabilities."""

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    def fit(self, X: Array, y: Array) -> LeastSquaresClassifier:
        self.classes_ = np.unique(y)
        self.model_ = LeastSquares(self.alpha).fit(
            X, 1.0 * (np.asarray(y)[:, None] == self.classes_)
        )
        return self

    def predict_proba(self, X: Array) -> Array:
        fits = np.clip(self.model_.predict(X), 0, None)
        return fits / fits.sum(axis=1, keepdims=True)


def text_columns(frame: pd.DataFrame) -> list[Any]:
    return [name for name in frame.columns if not pd.api.types.is_numeric_dtype(frame[name])]


def built_in(name: str, frame: pd.DataFrame, *, classify: bool, seed: int) -> Any:
    """A pipeline, so that filling in, scaling and encoding are learned inside each training fold."""
    if name == "logistic" and not classify:
        raise UsageError("The model logistic is for classification, and this task is regression.")
    if name == "knn" and len(frame) > MAX_KNN_ROWS:
        raise UsageError(f"The model knn takes at most {MAX_KNN_ROWS:,} rows.")
    linear = LeastSquaresClassifier if classify else LeastSquares
    model = {
        "ols": linear(0.0),
        "ridge": linear(1.0),
        "knn": (KNeighborsClassifier if classify else KNeighborsRegressor)(5),
        "tree": (DecisionTreeClassifier if classify else DecisionTreeRegressor)(
            min_samples_leaf=5, random_state=seed % 2**32
        ),
        "logistic": LogisticRegression(max_iter=2000),
    }[name]
    return on_plain_numbers(model, frame)


def on_plain_numbers(model: Any, frame: pd.DataFrame) -> Any:
    is_text = frame.columns.isin(text_columns(frame))
    numbers = make_pipeline(
        SimpleImputer(keep_empty_features=True, copy=False), StandardScaler(copy=False)
    )
    categories = OneHotEncoder(
        max_categories=MAX_CATEGORIES, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    return make_pipeline(
        ColumnTransformer([("numbers", numbers, ~is_text), ("text", categories, is_text)]), model
    )


def imported(spec: str) -> Any:
    """The estimator that `module:name` or `file.py:name` is, or makes when called."""
    source, _, name = spec.rpartition(":")
    if not source:
        raise UsageError(
            f"There is no model {spec!r}. Use one of {', '.join(BUILT_IN)}, or module:name, or file.py:name."
        )
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise UsageError(f"There is no file {source}.")
    with importing_from(Path(source).resolve().parent if is_file else Path.cwd()):
        try:
            names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
            if name not in names:
                raise UsageError(f"{source} defines no {name!r}.")
            found = names[name]
            is_maker = isinstance(found, type) or (callable(found) and not hasattr(found, "fit"))
            return found() if is_maker else found
        except (Exception, SystemExit) as error:
            raise UsageError(f"Cannot load the model {spec}: {crash_message(error)}") from None
