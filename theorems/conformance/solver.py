"""Checks that a solver returns the minimisers that `regularization-monotonicity` is about."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import design_and_response, finite_array, number_in
from impl.penalties import Penalty
from theorems.conformance.diagnosis import Path, diagnose
from theorems.conformance.objective import Problem, applies
from theorems.conformance.problems import generated, off_centre
from theorems.conformance.reproduction import script, shrink
from theorems.conformance.result import Conformance, UserCodeFailed
from theorems.evidence.mean import check_seed, generator
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError, crash_message
from theorems.support.workers import one_thread

Fit = Callable[..., Any]
MAX_CELLS = 5_000_000


@dataclass(frozen=True)
class SolverResult(Conformance):
    #: A script that shows the failure on a small problem.
    reproduction: str | None = None
    #: The solver's λ is this many times the declared one, where that is the cause.
    factor: float | None = None


def check_solver(
    fit: Fit,
    penalty: Penalty,
    *,
    loss: str = "squared",
    data: tuple[ArrayLike, ...] | None = None,
    lams: ArrayLike | None = None,
    tolerance: float = 1e-6,
    seed: int = 0,
    intercept: bool = False,
    weighted: bool = False,
) -> SolverResult:
    """Check that `fit(X, y, lam)` minimises mean loss + lam * penalty.

    The loss is "squared", or "logistic" with y of 0 and 1. `data` is (X, y), in place of generated
    problems. A fit may exceed the minimum by `tolerance` times the objective at zero.

    With `intercept`, fit returns (coef, intercept), and the latter is not penalised. If `weighted`,
    it is fit(X, y, lam, weights), for the weighted mean loss, and `data` may have weights as well.

    >>> import impl
    >>> result = check_solver(lambda X, y, lam: impl.ridge(X, y, 2 * lam), impl.penalties.Ridge())
    >>> result.outcome, result.cause, result.factor
    ('refuted', 'lambda-scale', 2.0)
    """
    check_seed(seed)
    try:
        tolerance = number_in(tolerance, "tolerance", 0, 1, strict=True)
        problems = _problems(fit, penalty, loss, data, seed, bool(intercept), bool(weighted))
        weights = None if lams is None else np.unique(finite_array(lams, "lams"))
    except ValueError as error:
        raise UsageError(str(error)) from None
    if weights is not None and not (len(weights) and weights[0] > 0):
        raise UsageError("lams must be one or more positive weights.")
    try:
        with one_thread():
            return _checked(fit, problems, weights, tolerance)
    except UserCodeFailed as failure:
        return SolverResult("error", failure.cause, str(failure))


def _problems(
    fit: Fit, penalty: Penalty, loss: str, data: Any, seed: int, intercept: bool, weighted: bool
) -> list[Problem]:
    if not callable(fit) or not isinstance(penalty, Penalty):
        raise ValueError(
            "check_solver takes a function fit(X, y, lam), and one of impl.penalties, such as L1()."
        )
    if loss not in ("squared", "logistic"):
        raise ValueError(f"loss is 'squared' or 'logistic', not {loss!r}.")
    rng = generator(seed, "check_solver", "options")

    def with_options(problem: Problem) -> Problem:
        weights = np.exp(rng.normal(0.5, 1, len(problem.y))) if weighted else None
        return replace(problem, intercept=intercept, weights=weights)

    if data is None:
        problems = list(generated(penalty, loss, generator(seed, "check_solver")))
        if not applies(penalty, problems[0].X.shape[1]):
            raise ValueError(
                "Problems are generated with up to 400 features. For this penalty, give"
                " data=(X, y)."
            )
        return [with_options(off_centre(p, rng) if intercept else p) for p in problems]
    if not isinstance(data, tuple | list) or len(data) not in (2, 2 + weighted):
        raise ValueError("data is a pair, (X, y), or with weighted=True also (X, y, weights).")
    X, y = design_and_response(*data[:2])
    if X.ndim != 2 or y.ndim != 1 or not 0 < X.size <= MAX_CELLS:
        raise ValueError(f"data must be one problem, with from 1 to {MAX_CELLS:,} cells in X.")
    if loss == "logistic" and set(y) != {0, 1}:
        raise ValueError("For logistic loss, y must hold both 0 and 1, and nothing else.")
    penalty(np.zeros(X.shape[1]))
    problem = with_options(Problem(X, y, penalty, loss))
    if len(data) == 3:
        weights = finite_array(data[2], "weights")
        if weights.shape != y.shape or np.any(weights <= 0):
            raise ValueError("weights must be one positive number for each row.")
        problem = replace(problem, weights=weights)
    if not problem.scale or not np.any(problem.gradient(problem.origin)):
        raise ValueError("On this data the answer is zero at every λ, so it cannot test a solver.")
    return [problem]


def _call(fit: Fit, problem: Problem, lam: float) -> Array:
    size = " × ".join(map(str, problem.X.shape))
    where = f"at λ = {lam:.6g} on a {size} {problem.kind}{' ' * bool(problem.kind)}problem"
    weights = [] if problem.weights is None else [problem.weights.copy()]
    try:
        returned = fit(problem.X.copy(), problem.y.copy(), float(lam), *weights)
        is_pair = isinstance(returned, tuple | list) and len(returned) == 2
        parts = returned if problem.intercept and is_pair else [returned]
        coef, *offset = (np.array(part, dtype=float).ravel() for part in parts)
    except Exception as error:
        raise UserCodeFailed(
            "raised", f"The solver failed {where}: {crash_message(error)}"
        ) from None
    if problem.intercept and list(map(len, offset)) != [1]:
        raise UserCodeFailed("bad-output", f"The solver did not return (coef, intercept) {where}.")
    if len(coef) != problem.X.shape[1] or not np.isfinite([*coef, *np.ravel(offset)]).all():
        what = (
            "NaN or an infinite value"
            if len(coef) == problem.X.shape[1]
            else f"{len(coef)} coefficients"
        )
        raise UserCodeFailed("bad-output", f"The solver returned {what} {where}.")
    return np.append(coef, offset)


def _checked(
    fit: Fit, problems: list[Problem], weights: Array | None, tolerance: float
) -> SolverResult:
    count, unsettled, largest = 0, 0, 0.0
    for problem in problems:
        steepest = np.abs(problem.gradient(problem.origin)).max()
        lams = (
            steepest * np.geomspace(1e-3, 1.5, 8 if len(problems) > 1 else 20)
            if weights is None
            else weights
        )
        path = Path(
            problem, lams, [_call(fit, problem, lam) for lam in lams], tolerance * problem.scale
        )
        if (failure := _unrepeatable(fit, path)) is not None:
            return failure
        best = [problem.best(lam, coef) for lam, coef in zip(lams, path.fits, strict=True)]
        values = _cross_values(path)
        excess = np.diag(values) - np.minimum(values.min(axis=1), [found.value for found in best])
        if excess.max() > path.slack:
            return _refuted(fit, path, excess, tolerance)
        unsettled += sum(
            value - found.value + found.gap > 2 * path.slack
            for value, found in zip(np.diag(values), best, strict=True)
        )
        count, largest = count + len(lams), max(largest, excess.max() / problem.scale)
    if unsettled:
        message = (
            f"No better fit was found, but for {unsettled} of {count} fits the minimum could not be"
            " certified to this tolerance."
        )
        return SolverResult("inconclusive", "not-certified", message)
    message = (
        f"All {count} fits are repeatable minimisers, so the path is monotone. The largest excess"
        f" is {largest:.1e} of the objective at zero, and the tolerance is {tolerance:g}."
    )
    return SolverResult("holds", None, message)


def _cross_values(path: Path) -> Array:
    """The objective at each weight (rows) of each fit (columns)."""
    errors = [path.problem.error(coef) for coef in path.fits]
    return errors + np.outer(path.lams, path.problem.cost(np.array(path.fits)))


def _unrepeatable(fit: Fit, path: Path) -> SolverResult | None:
    """Call again in the opposite order, which also shows a solver that remembers its last fit."""
    problem = path.problem
    for lam, first in reversed(list(zip(path.lams, path.fits, strict=True))):
        second = _call(fit, problem, lam)
        if (gap := abs(problem.value(first, lam) - problem.value(second, lam))) > path.slack:
            message = (
                f"The solver is not repeatable: two calls at λ = {lam:.6g} give objectives that"
                f" differ by {gap:.3g}."
            )
            return SolverResult(
                "refuted", "not-repeatable", message, _two_calls(fit, path, lam, first, second)
            )
    return None


def _two_calls(fit: Fit, path: Path, lam: float, first: Array, second: Array) -> str:
    last = (path.problem, lam, first, second, path.slack)

    def differs(small: Problem, weight: float) -> bool:
        nonlocal last
        one, two = _call(fit, small, weight), _call(fit, small, weight)
        slack = path.slack / path.problem.scale * small.scale
        if is_apart := abs(small.value(one, weight) - small.value(two, weight)) > 2 * slack:
            last = (small, weight, one, two, slack)
        return is_apart

    shrink(path.problem, lam, _unless_it_fails(differs))
    return script(*last, repeat=True)


def _unless_it_fails(test: Callable[[Problem, float], bool]) -> Callable[[Problem, float], bool]:
    """A solver may refuse a tiny problem. That is not the failure being shrunk."""

    def guarded(problem: Problem, lam: float) -> bool:
        try:
            return test(problem, lam)
        except UserCodeFailed:
            return False

    return guarded


def _refuted(fit: Fit, path: Path, excess: Array, tolerance: float) -> SolverResult:
    problem, worst, values = path.problem, int(np.argmax(excess)), _cross_values(path)
    lam, coef = path.lams[worst], path.fits[worst]
    rival = min([problem.best(lam, coef).coef, *path.fits], key=lambda b: problem.value(b, lam))
    last = (problem, lam, coef, rival, path.slack)

    def is_beaten(small: Problem, weight: float) -> bool:
        nonlocal last
        returned = _call(fit, small, weight)
        best, slack = small.best(weight, returned), tolerance * small.scale
        if loses := small.value(returned, weight) - best.value > 2 * slack:
            last = (small, weight, returned, best.coef, slack)
        return loses

    diagnosis = diagnose(path, partial(_call, fit))
    shrink(problem, lam, _unless_it_fails(is_beaten))
    facts = [
        f"At λ = {lam:.6g} the objective is {values[worst, worst]:.8g}, which is"
        f" {excess[worst]:.3g} too high."
    ]
    if problem.kind:
        size = " × ".join(map(str, problem.X.shape))
        facts.insert(
            0, f"It passed the ordinary problems, and fails on a {problem.kind} one ({size})."
        )
    if beaten := int(np.sum(np.diag(values) - values.min(axis=1) > path.slack)):
        facts.append(
            f"{beaten} of {len(excess)} fits lose, on their own objective, to the fit at another λ."
        )
    errors = np.array([problem.error(b) for b in path.fits])
    rises = np.diff(problem.cost(np.array(path.fits))) * np.diff(path.lams)
    broken = int(np.sum((np.diff(errors) < -path.slack) | (rises > 2 * path.slack)))
    facts.append(
        f"Monotonicity breaks at {broken} of {len(excess) - 1} steps."
        if broken
        else "The path is monotone all the same."
    )
    return SolverResult(
        "refuted",
        diagnosis.cause,
        " ".join([diagnosis.message, *facts]),
        script(*last, repeat=False),
        diagnosis.factor,
    )
