"""The door to an audit. It imports scikit-learn and pandas only when one is run."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from theorems.conformance.request import Request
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
    time: Any = None,
    task: str | None = None,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
) -> Audit:
    """Measure optimism, variance and selection bias of models on a table, and look for leaks.

    `models` maps names to scikit-learn estimators, or to "ols", "ridge", "knn", "tree" or
    "logistic". Rows of one of the `groups` are never split between training and scoring. `task` is
    "regression" or "classification"; by default the estimators or the target decide. `time` has a
    number or a date for each row, and each fold is then trained on earlier rows than it scores.
    """
    require_ml()
    from theorems.conformance.auditing import run_audit

    target, group, when = (getattr(values, "name", None) for values in (y, groups, time))
    request = Request(
        target=None if target is None else str(target),
        models=list(map(str, models)) if isinstance(models, Mapping) else [],
        group=None if groups is None else str(group or "groups"),
        time=None if time is None else str(when or "time"),
        task=task,
        seed=seed,
    )
    return run_audit(X, y, models, groups, time, request, jobs, cluster, lambda *_: None)
