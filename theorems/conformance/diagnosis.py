"""Why a solver's fits are not minimisers. An explanation counts only if it fits all of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

import impl
from impl.penalties import L0, L1, SCAD, Bridge, ElasticNet, Group, Penalty, Ridge
from theorems.conformance.objective import Problem
from theorems.conformance.result import UserCodeFailed
from theorems.evidence.numbers import Array


class Diagnosis(NamedTuple):
    cause: str
    message: str
    factor: float | None = None


@dataclass(frozen=True)
class Path:
    """A solver's fits to one problem, at increasing weights."""

    problem: Problem
    lams: Array
    fits: list[Array]
    slack: float

    def excess(self, k: int, factor: float = 1.0) -> float:
        lam, coef = factor * self.lams[k], self.fits[k]
        return self.problem.value(coef, lam) - self.problem.best(lam, coef).value

    def is_optimal_at(self, factors: float | Array) -> bool:
        each = np.broadcast_to(factors, self.lams.shape)
        return all(self.excess(k, factor) <= self.slack for k, factor in enumerate(each))

    def implied_factors(self) -> Array:
        """For each fit, the multiple of λ at which no rescaling of it would be better."""
        problem = self.problem
        pulls = np.array([-problem.gradient(b) @ (b * problem.is_penalised) for b in self.fits])
        fits = np.array(self.fits)
        slopes = (problem.cost(fits * (1 + 1e-6)) - problem.cost(fits * (1 - 1e-6))) / 2e-6
        return np.where(
            slopes > 1e-9 * slopes.max(), pulls / np.maximum(self.lams * slopes, 1e-300), np.nan
        )

    def factor(self) -> tuple[float, str] | None:
        """A constant by which λ could be multiplied to make every fit a minimiser, and its name."""
        n = len(self.problem.y)
        named = {
            "1": 1,
            "1/n": 1 / n,
            "n": n,
            "2": 2,
            "1/2": 0.5,
            "2n": 2 * n,
            "1/(2n)": 0.5 / n,
            "2/n": 2 / n,
            "n/2": n / 2,
        }
        implied = self.implied_factors()
        candidates = [(float(value), name) for name, value in named.items()]
        if np.any(implied > 0):
            estimate = float(np.median(implied[implied > 0]))
            candidates = [c for c in candidates if abs(c[0] / estimate - 1) < 0.02] + [
                (estimate, "")
            ]
        return next(
            (candidate for candidate in candidates if self.is_optimal_at(candidate[0])), None
        )


def diagnose(path: Path, refit: Callable[[Problem, float], Array]) -> Diagnosis:
    problem = path.problem
    if path.is_optimal_at(0.0):
        return Diagnosis(
            "other-penalty", "The fits are those of no penalty at all: λ seems to be ignored."
        )
    if found := path.factor():
        words = f"λ is on another scale: every fit is the minimiser at {_times(*found, problem)}."
        return Diagnosis("lambda-scale", words, found[0])
    if not problem.penalty.is_convex and all(
        problem.is_stationary(b, lam, path.slack)
        for b, lam in zip(path.fits, path.lams, strict=True)
    ):
        return Diagnosis(
            "local-minimum", "The fit is a local minimum, and the theorem needs a global one."
        )
    if problem.weights is not None and replace(
        path, problem=replace(problem, weights=None)
    ).is_optimal_at(1):
        return Diagnosis(
            "other-loss", "The weights are ignored: every fit is the minimiser without them."
        )
    if problem.intercept and (off := _off_intercepts(path)):
        return Diagnosis(
            "intercept",
            f"In {off} of {len(path.fits)} fits, the intercept is not the best one for the"
            " coefficients. It may be penalised, or the data centred by other means.",
        )
    for name, rival in _rivals(path):
        if found := rival.factor():
            scale = "" if found[1] == "1" else f", at {_times(*found, problem)}"
            return Diagnosis(
                "other-penalty",
                f"The penalty is not the declared one: every fit is the minimiser for {name}{scale}.",
                found[0],
            )
    implied = path.implied_factors()
    known = implied > 0
    # Stopping early at the smallest weights also looks like another scale, but only there.
    is_mostly_off = np.sum(np.abs(implied[known] - 1) > 0.1) > max(2, 0.7 * known.sum())
    if is_mostly_off and _part(path, known).is_optimal_at(implied[known]):
        low, high = implied[known][[0, -1]]
        return Diagnosis(
            "lambda-scale",
            f"λ is on another, non-linear scale: the factor goes from {low:.4g} to {high:.4g}.",
        )
    if _is_exact_for_something(path, refit):
        return Diagnosis(
            "other-penalty",
            "The fits behave like exact minimisers, but for a penalty that is neither the"
            " declared one nor among those tried.",
        )
    return Diagnosis(
        "stopped-early",
        "No other scale or known penalty explains the fits, so most likely the solver stopped early.",
    )


def _off_intercepts(path: Path) -> int:
    """The fits that a better intercept alone would clearly improve. The curvature is at most 2."""
    return sum(path.problem.gradient(coef)[-1] ** 2 / 4 > path.slack for coef in path.fits)


def _is_exact_for_something(path: Path, refit: Callable[[Problem, float], Array]) -> bool:
    """Another penalty shows at most weights, and its solver passes a test that no early stop does."""
    problem = path.problem
    active = [k for k, coef in enumerate(path.fits) if coef[problem.is_penalised].any()]
    wrong = [k for k in active if path.excess(k) > path.slack]
    if 2 * len(wrong) <= len(active):
        return False

    def stays(k: int) -> bool:
        """Residuals and λ that grow alike leave a minimiser where it is, whatever the penalty."""
        fitted = problem.scores(path.fits[k])
        again = refit(replace(problem, y=fitted + 1.5 * (problem.y - fitted)), 1.5 * path.lams[k])
        return problem.shares @ (problem.scores(again) - fitted) ** 2 <= 1e-3 * path.excess(k)

    try:
        if problem.loss == "squared":
            return sum(map(stays, wrong)) >= 0.75 * len(wrong)
        # Labels cannot be moved. But as λ vanishes, so does the choice of penalty.
        tiny = 1e-4 * path.lams[0]
        nearly_free = replace(path, lams=np.array([tiny]), fits=[refit(problem, tiny)])
        return nearly_free.excess(0) <= 1e-3 * path.slack
    except UserCodeFailed:
        return False


def _part(path: Path, kept: Array) -> Path:
    return replace(
        path,
        lams=path.lams[kept],
        fits=[b for b, keep in zip(path.fits, kept, strict=True) if keep],
    )


def _times(factor: float, name: str, problem: Problem) -> str:
    if "n" in name:
        return f"λ times {name} (a factor of {factor:.6g}, with n = {len(problem.y)})"
    return (
        f"λ times {name or f'{factor:.4g}'} (a factor of {factor:.6g})"
        if "/" in name
        else f"λ times {factor:.4g}"
    )


def _rivals(path: Path) -> Iterator[tuple[str, Path]]:
    problem = path.problem
    penalties: list[Penalty] = [Ridge(), L1(), *_elastic_net(path), L0(), Bridge(0.5), SCAD(1.0)]
    if isinstance(declared := problem.penalty, Group):
        sizes = np.array([len(group) for group in declared.groups])
        penalties[:0] = [Group(declared.groups, w) for w in (np.sqrt(sizes), sizes, None)]
    for penalty in penalties:
        is_cheap = penalty.is_convex or (problem.loss == "squared" and problem.X.shape[1] <= 10)
        if penalty != problem.penalty and is_cheap:
            yield repr(penalty), replace(path, problem=replace(problem, penalty=penalty))
    for spread in (problem.X.std(axis=0), np.sqrt(np.mean(problem.X**2, axis=0))):
        if np.all(spread > 0):
            scaled = replace(
                path,
                problem=replace(problem, X=problem.X / spread),
                fits=[b * np.append(spread, [1] * problem.intercept) for b in path.fits],
            )
            yield f"{problem.penalty!r} on standardised columns", scaled
    if problem.loss == "squared" and not problem.intercept:
        centred = replace(
            problem, X=problem.X - problem.X.mean(axis=0), y=problem.y - problem.y.mean()
        )
        yield f"{problem.penalty!r} with an unpenalised intercept", replace(path, problem=centred)


def _elastic_net(path: Path) -> list[Penalty]:
    """The mixture that best explains the gradient on the non-zero coefficients."""
    coef = np.concatenate([b * path.problem.is_penalised for b in path.fits])
    pull = np.concatenate(
        [-path.problem.gradient(b) / lam for b, lam in zip(path.fits, path.lams, strict=True)]
    )
    if np.count_nonzero(coef) < 3:
        return []
    l1, ridge = impl.least_squares(
        np.column_stack([np.sign(coef), 2 * coef])[coef != 0], pull[coef != 0]
    )
    return [ElasticNet(round(float(l1 / (l1 + ridge)), 5))] if l1 > 0 and ridge > 0 else []
