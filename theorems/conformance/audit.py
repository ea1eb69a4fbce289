"""The door to an audit. It imports scikit-learn and pandas only when one is run."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from theorems.records.audit import Audit
from theorems.support.errors import UsageError


def require_ml() -> None:
    if not (find_spec("sklearn") and find_spec("pandas")):
        raise UsageError(
            'An audit needs scikit-learn and pandas. In a clone of this project, run: pip install ".[ml]"'
        )


def audit(
    X: Any,
    y: Any,
    models: Mapping[str, Any],
    *,
    groups: Any = None,
    task: str | None = None,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
) -> Audit:
    """Measure optimism, variance and selection bias of models on a table, and look for leaks.

    `models` maps names to scikit-learn estimators, or to "ols", "ridge", "knn", "tree" or
    "logistic". Rows of one of the `groups` are never split between training and scoring. `task` is
    "regression" or "classification"; by default the estimators or the target decide.
    """
    require_ml()
    from theorems.conformance.auditing import run_audit

    return run_audit(X, y, models, groups, task, seed, jobs, cluster, [], lambda *_: None)
