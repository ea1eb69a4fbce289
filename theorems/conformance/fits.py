"""The fits of an audit: which rows each trains on, and what it predicts for the others."""

from __future__ import annotations

import heapq
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from theorems.conformance.dataset import Dataset, rows_of
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError, crash_message


def deal(units: Array, parts: int, rng: np.random.Generator) -> Array:
    """Deal the rows into parts of nearly one size at random, keeping each unit's rows together."""
    sizes = np.bincount(units)
    order = rng.permutation(len(sizes))
    part_of = np.empty(len(sizes), dtype=np.int8)
    if sizes.max() * 100 * parts <= len(units) or sizes.max() == 1:
        part_of[order] = np.arange(len(sizes)) % parts
        return part_of[units]
    loads = [(0, part) for part in range(parts)]
    for unit in order[np.argsort(-sizes[order], kind="stable")]:
        load, part_of[unit] = loads[0]
        heapq.heapreplace(loads, (load + sizes[unit], part_of[unit]))
    return part_of[units]


@dataclass(frozen=True)
class Model:
    name: str
    estimator: Any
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
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            fitted = _seeded(clone(model.estimator, safe=False), seed)
            fitted.fit(rows_of(X, train), data.y[train])
            result = _predicted(fitted, rows_of(X, scored), data)
    except Exception as error:
        cause = " ".join(crash_message(error).split())
        raise UsageError(
            f"The model {model.name} failed when trained on {len(train):,} rows: {cause[:500]}"
        ) from None
    if len(result) != len(scored) or not np.isfinite(result).all():
        raise UsageError(f"The model {model.name} must predict one finite value for each row.")
    return result, [
        f"The model {model.name} warned: {str(w.message).strip().splitlines()[0]}"
        for w in caught
        if str(w.message).strip()
    ]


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
