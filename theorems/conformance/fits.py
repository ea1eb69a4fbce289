"""The fits of an audit: which rows each trains on, and what it predicts for the others."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from theorems.conformance.dataset import Dataset, rows_of
from theorems.conformance.models import text_columns
from theorems.conformance.request import listed
from theorems.conformance.seeding import seeded_globally
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError, crash_message


@dataclass(frozen=True)
class Model:
    name: str
    estimator: Any
    #: Whether it takes the plain frame, and prepares that as the built-in models do.
    is_built_in: bool


def predictions(
    model: Model, data: Dataset, train: Array, scored: Array, seed: int
) -> tuple[Array, list[str]]:
    """Fit on the rows in the mask `train`, and predict those in `scored`. Also returns its warnings."""
    X = data.frame if model.is_built_in else data.X
    train, scored = np.flatnonzero(train), np.flatnonzero(scored)
    if data.classes is not None and len(seen := np.unique(data.y[train])) == 1:
        return data.scored(np.tile(1.0 * (data.classes == seen[0]), (len(scored), 1))), []
    try:
        with warnings.catch_warnings(record=True) as caught, seeded_globally(seed):
            warnings.simplefilter("always")
            fitted = _fitted(model, data, train, seed)
            result = _predicted(fitted, rows_of(X, scored), data)
    except Exception as error:
        cause = " ".join(crash_message(error).split())
        raise UsageError(
            f"The model {model.name} failed when trained on {len(train):,} rows:"
            f" {cause[:500]}{_remedy(model, data, cause)}"
        ) from None
    if len(result) != len(scored) or not np.isfinite(result).all():
        raise UsageError(f"The model {model.name} must predict one finite value for each row.")
    return result, [
        f"The model {model.name} warned: {str(w.message).strip().splitlines()[0]}"
        for w in caught
        if str(w.message).strip()
    ]


def _fitted(model: Model, data: Dataset, train: Array, seed: int) -> Any:
    X, y = rows_of(data.frame if model.is_built_in else data.X, train), data.y[train]
    estimator = _seeded(clone(model.estimator, safe=False), seed)
    if data.groups is not None and hasattr(estimator, "set_params"):
        # Few estimators pass groups on to their own splitter, but all take a list of splits.
        splitters = {key: cv for key, cv in estimator.get_params().items() if _takes_groups(cv)}
        estimator.set_params(
            **{k: list(cv.split(X, y, data.groups[train])) for k, cv in splitters.items()}
        )
    estimator.fit(X, y)
    return estimator


def _takes_groups(value: Any) -> bool:
    is_splitter = hasattr(value, "get_n_splits") and hasattr(value, "get_metadata_routing")
    return is_splitter and bool(value.get_metadata_routing().consumes("split", ["groups"]))


def _remedy(model: Model, data: Dataset, cause: str) -> str:
    if "'groups'" in cause and data.groups is None:
        return " Its splitter needs groups: name them with --group, or groups=."
    if not model.is_built_in and (text := text_columns(data.frame)) and "convert" in cause:
        return f" Encode {listed(text)} in a Pipeline, or leave such columns out with --ignore."
    return ""


def needs_preparing(model: Model, data: Dataset, seed: int) -> bool:
    """Whether it fails on text, dates or empty cells as they stand, on a few rows."""
    if not (text_columns(data.frame) or data.dates or data.frame.isna().any(axis=None)):
        return False
    spread_out = np.linspace(0, len(data.y) - 1, min(len(data.y), 300)).astype(int)
    rows = np.union1d(spread_out, data.frame.isna().to_numpy().argmax(axis=0))
    try:
        with warnings.catch_warnings(action="ignore"), seeded_globally(seed):
            _fitted(model, data, rows, seed)
    except Exception as error:
        return any(words in str(error) for words in ("could not convert", "NaN", "DType", "dtypes"))
    return False


def relied_on(model: Model, data: Dataset, train: Array, scored: Array, seed: int) -> list[str]:
    """The columns without which its error on the scored rows is far larger, the most first."""
    train, scored = np.flatnonzero(train), np.flatnonzero(scored)[:2000]
    X, truth = rows_of(data.frame if model.is_built_in else data.X, scored), data.truth[scored]
    X, order = (
        X.toarray() if hasattr(X, "toarray") else X,
        np.random.default_rng(seed).permutation(len(scored)),
    )
    errors = {}
    with warnings.catch_warnings(action="ignore"), seeded_globally(seed):
        fitted = _fitted(model, data, train, seed)
        for k, name in enumerate(data.frame):
            mixed = X.copy()
            if hasattr(X, "iloc"):
                mixed.isetitem(k, X.iloc[order, k].set_axis(X.index))
            else:
                mixed[:, k] = X[order, k]
            errors[name] = np.mean((truth - _predicted(fitted, mixed, data)) ** 2)
    return sorted(
        (name for name in errors if errors[name] > 1e-3 * data.truth.var()), key=errors.__getitem__
    )[::-1]


def _seeded(estimator: Any, seed: int) -> Any:
    """An estimator without a seed gets the audit's, so that one seed gives one result."""
    params = estimator.get_params() if hasattr(estimator, "set_params") else {}
    unseeded = {
        key: seed % 2**32
        for key, value in params.items()
        if key.endswith("random_state") and value is None
    }
    return estimator.set_params(**unseeded) if unseeded else estimator


def _predicted(fitted: Any, X: Any, data: Dataset) -> Array:
    if data.classes is None:
        return np.asarray(fitted.predict(X), dtype=float).reshape(-1, 1)
    if not hasattr(fitted, "predict_proba"):
        chosen = np.asarray(fitted.predict(X)).reshape(-1, 1) == data.classes
        if not chosen.any(axis=1).all():
            raise UsageError(
                "it predicts values that are not classes. If it is a regressor, set the task to regression."
            )
        return data.scored(1.0 * chosen)
    probabilities = np.zeros((X.shape[0], len(data.classes)))
    probabilities[:, np.searchsorted(data.classes, fitted.classes_)] = fitted.predict_proba(X)
    return data.scored(probabilities)
