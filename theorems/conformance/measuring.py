"""From the predictions of a model's fits to its figures, and from those to the model to pick."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from theorems.conformance import estimates
from theorems.conformance.dataset import Dataset
from theorems.conformance.fits import Model
from theorems.conformance.plan import FOLDS, Plan
from theorems.evidence.numbers import Array
from theorems.records.audit import ModelAudit, Selection


class Measured(NamedTuple):
    model: Model
    figures: ModelAudit
    #: The losses of the rows that the folds score; and of all rows, under folds drawn by row.
    held_out: Array
    by_rows: Array | None


def measured(model: Model, data: Dataset, plan: Plan, results: Iterator[Array]) -> Measured:
    truth = data.truth

    def out_of_fold(folds: Array) -> Array:
        predicted = np.zeros_like(truth)
        for k in range(FOLDS):
            predicted[folds == k] = next(results)
        return predicted

    train_error = float(estimates.losses(truth, next(results)).mean())
    scored = plan.folds >= 0
    predicted = out_of_fold(plan.folds)[scored]
    held_out = estimates.losses(truth[scored], predicted)
    by_rows = (
        None if plan.row_folds is None else estimates.losses(truth, out_of_fold(plan.row_folds))
    )
    parts = [
        estimates.decomposed(truth, thirds, [next(results) for _ in range(3)])
        for thirds in plan.thirds
    ]
    variance, rest = np.mean(parts, axis=0).tolist()
    error, margin, n = float(held_out.mean()), estimates.margin(held_out, plan.blocks), len(truth)
    figures = ModelAudit(
        name=model.name,
        train_error=train_error,
        cv_error=error,
        optimism=error - train_error,
        cv_interval=(max(0.0, error - margin), error + margin),
        cv_train_size=round(np.mean([plan.fold(k)[0].sum() for k in range(FOLDS)])),
        cv_error_by_rows=None if by_rows is None else float(by_rows.mean()),
        cv_error_rate=None
        if data.classes is None
        else estimates.error_rate(truth[scored], predicted),
        variance=variance,
        bias2_plus_noise=rest,
        variance_train_size=round(n / 3),
    )
    return Measured(model, figures, held_out, by_rows)


def without_features(data: Dataset, plan: Plan) -> tuple[Array, float | None]:
    """The held-out losses of predicting the training rows' mean, and the share that it misclassifies."""
    truth, scored = data.truth, plan.folds >= 0
    means = np.array([truth[plan.fold(k)[0]].mean(axis=0) for k in range(FOLDS)])[
        plan.folds[scored]
    ]
    rate = None if data.classes is None else estimates.error_rate(truth[scored], means)
    return estimates.losses(truth[scored], means), rate


def front_runners(results: list[Measured], baseline: Array, plan: Plan) -> list[str]:
    """The best model and those within the noise of it; none, unless it clearly beats the baseline."""

    def is_clearly_worse(losses: Array) -> bool:
        gain = losses - best.held_out
        return bool(gain.mean() > estimates.margin(gain, plan.blocks) + 1e-9 * baseline.mean())

    ranked = sorted(results, key=lambda result: result.figures.cv_error)
    best = ranked[0]
    return [r.figures.name for r in ranked if not is_clearly_worse(r.held_out)] * is_clearly_worse(
        baseline
    )


def selection(results: list[Measured], plan: Plan, rng: np.random.Generator) -> Selection | None:
    if len(results) < 2:
        return None
    winner = min((result.figures for result in results), key=lambda figures: figures.cv_error)
    optimism = estimates.selection_optimism(
        np.array([r.held_out for r in results]), plan.blocks, rng
    )
    return Selection(winner.name, winner.cv_error, optimism)
