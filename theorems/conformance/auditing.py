"""Runs an audit: plans the fits, spreads them, and collects the figures and findings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier, is_regressor

from theorems.conformance import estimates, leaks
from theorems.conformance.dataset import Dataset, handling_notes, prepare
from theorems.conformance.fits import Model, deal, predictions
from theorems.conformance.models import BUILT_IN, MAX_CATEGORIES, built_in
from theorems.evidence.mean import check_seed, generator
from theorems.evidence.numbers import Array
from theorems.records.audit import Audit, AuditFinding, ModelAudit, Selection
from theorems.support.errors import UsageError
from theorems.support.workers import one_thread, spread

FOLDS = 5


class Plan(NamedTuple):
    """Each row's part, in each way of splitting the table."""

    units: Array
    folds: Array
    thirds: list[Array]
    #: Folds that ignore the units, where that makes a difference.
    row_folds: Array | None

    def splits(self) -> Iterator[tuple[Array, Array]]:
        """The rows to train on and to score, in the order in which `_measured` reads the results."""
        everything = np.ones(len(self.units), dtype=bool)
        yield everything, everything
        for folds in [self.folds] if self.row_folds is None else [self.folds, self.row_folds]:
            yield from ((folds != k, folds == k) for k in range(FOLDS))
        for thirds in self.thirds:
            yield from ((thirds == k, thirds != k) for k in range(3))


class Measured(NamedTuple):
    figures: ModelAudit
    held_out: Array
    by_rows: Array | None


def run_audit(
    X: Any,
    y: Any,
    models: Mapping[str, Any],
    groups: Any,
    task: str | None,
    seed: int,
    jobs: int,
    cluster: str | None,
    notes: list[str],
    progress: Callable[[int, int, str], None],
) -> Audit:
    check_seed(seed)
    data = prepare(X, y, groups, _task(models, task), notes)
    chosen = [_model(str(name), estimator, data, seed) for name, estimator in models.items()]
    if any(model.is_built_in for model in chosen):
        notes += handling_notes(data.frame, MAX_CATEGORIES)
    copies = leaks.copies(data)
    plan = _plan(data, copies, generator(seed, "audit", "plan"), notes)
    work = [
        (model, data, train, scored, seed) for model in chosen for train, scored in plan.splits()
    ]

    def results() -> Iterator[Array]:
        for done, (predicted, warned) in enumerate(spread(predictions, work, jobs, cluster), 1):
            notes.extend(warned)
            progress(done, len(work), work[done - 1][0].name)
            yield predicted

    stream = results()
    measured = [_measured(model, data, plan, stream) for model in chosen]
    next(stream, None)
    with one_thread():
        findings = list(_findings(data, copies, plan, measured, generator(seed, "audit", "leaks")))
        selection = _selection(measured, plan, generator(seed, "audit", "selection"))
    truth = data.truth
    return Audit(
        rows=len(data.y),
        columns=data.frame.shape[1],
        task="regression" if data.classes is None else "classification",
        seed=seed,
        folds=FOLDS,
        units=int(plan.units.max() + 1),
        baseline_error=float(truth.var(axis=0).sum()),
        models=[result.figures for result in measured],
        selection=selection,
        findings=findings,
        notes=list(dict.fromkeys(notes))[:50],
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


def _model(name: str, estimator: Any, data: Dataset, seed: int) -> Model:
    if isinstance(estimator, str):
        return Model(
            name,
            built_in(estimator, data.frame, classify=data.classes is not None, seed=seed),
            True,
        )
    return Model(name, estimator, False)


def _plan(data: Dataset, copies: leaks.Copies, rng: np.random.Generator, notes: list[str]) -> Plan:
    rows = np.arange(len(data.y))
    units = rows if data.groups is None else data.groups
    if copies.are_suspect:
        units = _joined(units, copies.codes)
    elif copies.repeats:
        notes.append(
            f"{copies.repeats:,} row(s) repeat an earlier one, which columns with so few values can"
            " do by chance. They count as separate rows."
        )
    if units.max() + 1 < FOLDS:
        raise UsageError(
            f"There are too few groups or distinct rows: {units.max() + 1}, and {FOLDS} folds need"
            f" at least {FOLDS}."
        )
    # A small table is dealt into thirds many times, to average out the luck of the deal.
    thirds = [deal(units, 3, rng) for _ in range(int(np.clip(10_000 // len(rows), 1, 10)))]
    return Plan(
        units,
        deal(units, FOLDS, rng),
        thirds,
        deal(rows, FOLDS, rng) if units.max() < rows[-1] else None,
    )


def _joined(first: Array, second: Array) -> Array:
    """The smallest units that split neither of two groupings."""
    from scipy.sparse import coo_array, csgraph

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), shape=(size, size))
    return csgraph.connected_components(links, directed=False)[1][first]


def _measured(model: Model, data: Dataset, plan: Plan, results: Iterator[Array]) -> Measured:
    truth = data.truth

    def out_of_fold(folds: Array) -> Array:
        predicted = np.empty_like(truth)
        for k in range(FOLDS):
            predicted[folds == k] = next(results)
        return predicted

    train_error = float(estimates.losses(truth, next(results)).mean())
    predicted = out_of_fold(plan.folds)
    held_out = estimates.losses(truth, predicted)
    by_rows = (
        None if plan.row_folds is None else estimates.losses(truth, out_of_fold(plan.row_folds))
    )
    parts = [
        estimates.decomposed(truth, thirds, [next(results) for _ in range(3)])
        for thirds in plan.thirds
    ]
    variance, rest = np.mean(parts, axis=0).tolist()
    error, margin, n = float(held_out.mean()), estimates.margin(held_out, plan.units), len(truth)
    figures = ModelAudit(
        name=model.name,
        train_error=train_error,
        cv_error=error,
        optimism=error - train_error,
        cv_interval=(max(0.0, error - margin), error + margin),
        cv_train_size=round(n - n / FOLDS),
        cv_error_by_rows=None if by_rows is None else float(by_rows.mean()),
        cv_error_rate=None if data.classes is None else estimates.error_rate(truth, predicted),
        variance=variance,
        bias2_plus_noise=rest,
        variance_train_size=round(n / 3),
    )
    return Measured(figures, held_out, by_rows)


def _selection(measured: list[Measured], plan: Plan, rng: np.random.Generator) -> Selection | None:
    if len(measured) < 2:
        return None
    winner = min((result.figures for result in measured), key=lambda figures: figures.cv_error)
    optimism = estimates.selection_optimism(
        np.array([result.held_out for result in measured]), plan.units, rng
    )
    return Selection(winner.name, winner.cv_error, optimism)


def _findings(
    data: Dataset,
    copies: leaks.Copies,
    plan: Plan,
    measured: list[Measured],
    rng: np.random.Generator,
) -> Iterator[AuditFinding]:
    flattered, effect = False, ""
    if plan.row_folds is not None:
        gains = [(result.held_out - result.by_rows, result.figures) for result in measured]
        gain, most = max(gains, key=lambda pair: pair[0].mean())
        flattered = gain.mean() > max(
            estimates.margin(gain, plan.units, 0.9999), 0.1 * most.cv_error
        )
        effect = (
            f" With folds drawn by row, {most.name} scores {most.cv_error_by_rows:.4g}; with them"
            f" kept together, as in all figures here, {most.cv_error:.4g}."
        )
    if copies.are_suspect:
        message = (
            f"{copies.repeats:,} of {len(data.y):,} rows are exact copies of earlier ones, so"
            " random folds would score rows that were trained on."
        )
        yield AuditFinding("duplicate-rows", message + effect, "leakage-duplicates")
    if data.groups is not None:
        share = leaks.groups_share_target(data, data.groups)
        if share or (flattered and not copies.are_suspect):
            alike = (
                f" The groups account for {share:.0%} of the target's variance." if share else ""
            )
            message = (
                f"Rows of one group are alike, and random folds would split the groups.{alike}"
            )
            yield AuditFinding("group-leak", message + effect, "leakage-duplicates")
    elif leaks.has_near_twins(data, copies.codes, rng):
        message = (
            "Most rows sit in small clusters of near-identical rows with nearly the same target, as"
            " repeated measurements of one subject do. These folds split the clusters, so the"
            " errors here may be far too low. Name the group of each row."
        )
        yield AuditFinding("group-leak", message, "leakage-duplicates")
    for name, skill in leaks.giveaways(data, plan.units, rng):
        message = (
            f"{name!r} alone explains {min(skill, 1):.1%} of the target's variation. Make sure that"
            " it is known before the target is, and is not derived from it."
        )
        yield AuditFinding("target-leak", message, "leakage-screening")
