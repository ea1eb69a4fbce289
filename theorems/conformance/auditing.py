"""Runs an audit: plans the fits, spreads them, and collects the figures and findings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from sklearn.base import is_classifier, is_regressor

from theorems.conformance import measuring
from theorems.conformance.dataset import Dataset, handling_notes, prepare
from theorems.conformance.findings import Inquiry
from theorems.conformance.fits import Model, needs_preparing, predictions
from theorems.conformance.leaks.copies import copies
from theorems.conformance.models import BUILT_IN, MAX_CATEGORIES, built_in, on_plain_numbers
from theorems.conformance.plan import FOLDS, planned
from theorems.conformance.request import Request
from theorems.evidence.mean import check_seed, generator
from theorems.evidence.numbers import Array
from theorems.records.audit import Audit
from theorems.support.errors import UsageError
from theorems.support.workers import one_thread, spread


def run_audit(
    X: Any,
    y: Any,
    models: Mapping[str, Any],
    groups: Any,
    time: Any,
    request: Request,
    jobs: int,
    cluster: str | None,
    progress: Callable[[int, int, str], None],
) -> Audit:
    check_seed(request.seed)
    seed, notes = int(request.seed), request.notes
    data = prepare(X, y, groups, time, _task(models, request.task), request)
    chosen = [_model(str(name), estimator, data, seed, notes) for name, estimator in models.items()]
    if any(model.is_built_in for model in chosen):
        notes += handling_notes(data.frame, MAX_CATEGORIES)
    copied = copies(data)
    plan = planned(data, copied, generator(seed, "audit", "plan"), notes)
    work = [
        (model, data, train, scored, seed) for model in chosen for train, scored in plan.splits()
    ]

    def results() -> Iterator[Array]:
        for done, (predicted, warned) in enumerate(spread(predictions, work, jobs, cluster), 1):
            notes.extend(warned)
            progress(done, len(work), work[done - 1][0].name)
            yield predicted

    stream = results()
    measured = [measuring.measured(model, data, plan, stream) for model in chosen]
    next(stream, None)
    inquiry = Inquiry(data, request, copied, plan, measured, generator(seed, "audit", "leaks"))
    with one_thread():
        inquiry.run()
        selection = measuring.selection(measured, plan, generator(seed, "audit", "selection"))
    baseline, baseline_rate = measuring.without_features(data, plan)
    is_fair = all(finding.handled for finding in inquiry.findings)
    leaders = measuring.front_runners(measured, baseline, plan) * is_fair
    return Audit(
        rows=len(data.y),
        columns=data.frame.shape[1],
        task="regression" if data.classes is None else "classification",
        seed=seed,
        folds=FOLDS,
        units=int(plan.units.max() + 1),
        baseline_error=float(data.truth.var(axis=0).sum()),
        models=[result.figures for result in measured],
        selection=selection,
        findings=inquiry.findings,
        notes=list(dict.fromkeys(notes))[:50],
        best=leaders[0] if leaders else None,
        ties=leaders[1:],
        baseline_cv_error=float(baseline.mean()),
        baseline_error_rate=baseline_rate,
        forward=data.time is not None,
        clear=inquiry.clear,
        unchecked=inquiry.unchecked,
        table=request.table,
        target=request.target,
        options=request.options | {"seed": seed},
    )


def _task(models: Mapping[str, Any], task: str | None) -> str | None:
    if not isinstance(models, Mapping) or not models:
        raise UsageError(
            'models is a dictionary from names to estimators, such as {"ridge": Ridge()}.'
        )
    if task not in (None, "regression", "classification"):
        raise UsageError(f"The task is 'regression' or 'classification', not {task!r}.")
    for name, estimator in models.items():
        if isinstance(estimator, str) and estimator in BUILT_IN:
            continue
        if isinstance(estimator, type) or not hasattr(estimator, "fit"):
            raise UsageError(
                f"The model {name} is neither an estimator object nor one of {', '.join(BUILT_IN)}."
            )
        if hasattr(estimator, "__sklearn_tags__"):
            own = (
                "classification"
                if is_classifier(estimator)
                else "regression"
                if is_regressor(estimator)
                else task
            )
            if task and own != task:
                raise UsageError(f"The model {name} is for {own}, and this task is {task}.")
            task = own
    return task


def _model(name: str, estimator: Any, data: Dataset, seed: int, notes: list[str]) -> Model:
    if isinstance(estimator, str):
        classify = data.classes is not None
        return Model(name, built_in(estimator, data.frame, classify=classify, seed=seed), True)
    model = Model(name, estimator, False)
    # A pipeline may choose columns by name, so it is left to prepare them itself.
    if hasattr(estimator, "steps") or not needs_preparing(model, data, seed):
        return model
    notes.append(
        f"The model {name} takes only numbers, so it gets the table as the built-in models do."
    )
    return Model(name, on_plain_numbers(estimator, data.frame), True)
