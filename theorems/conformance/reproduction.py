"""A failing problem made small, and written as a script for a bug report."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from impl.penalties import L0, L1, ElasticNet, Penalty, Ridge, Separable, WeightedSum
from theorems.conformance.objective import Problem, applies
from theorems.evidence.numbers import Array

_MAX_TRIES = 150
_LOSSES = {"squared": "(y - {}) ** 2", "logistic": "np.logaddexp(0, (1 - 2 * y) * ({}))"}
_FORMULAS: dict[Penalty, str] = {
    L1(): "np.abs(b).sum()",
    Ridge(): "b @ b",
    L0(): "np.count_nonzero(b)",
}


def shrink(problem: Problem, lam: float, fails: Callable[[Problem, float], bool]) -> None:
    """Drop rows and columns and round numbers for as long as the solver still fails.

    The last call on which `fails` is true has the smallest problem.
    """
    tries, is_smaller = 0, True
    while is_smaller:
        is_smaller = False
        for candidate in _smaller(problem):
            if (tries := tries + 1) > _MAX_TRIES:
                break
            if is_smaller := _is_usable(candidate) and fails(candidate, lam):
                problem = candidate
                break
    for digits in (0, 1, 2, 4):
        rounded = replace(problem, X=problem.X.round(digits) + 0.0, y=problem.y.round(digits) + 0.0)
        if _is_usable(rounded) and fails(rounded, float(f"{lam:.{digits}e}")):
            return


def _is_usable(problem: Problem) -> bool:
    return (problem.loss == "squared" or 0 < problem.y.mean() < 1) and problem.scale > 1e-20


def _smaller(problem: Problem) -> Iterator[Problem]:
    n, p = problem.X.shape
    for pieces in (2, 4, 16):
        for block in np.array_split(np.arange(n), min(pieces, n)):
            if n - len(block) >= 2:
                yield problem.rows(np.delete(np.arange(n), block))
        for block in np.array_split(np.arange(p), min(pieces, p)):
            if len(block) < p and applies(problem.penalty, 1):
                yield replace(problem, X=np.delete(problem.X, block, 1))


def _penalty_code(penalty: Penalty, *fits: Array) -> tuple[str, str]:
    """The lines that it needs, and the penalty of b."""
    if any(isinstance(term, Separable) for _, term in WeightedSum([(1, penalty)]).terms):
        values = ", ".join(f"{tuple(b.tolist())}: {float(penalty(b))!r}" for b in fits)
        lines = (
            "# Define penalty(b) too, for the whole vector; without it, its recorded values are used.\n"
            f"recorded = {{{values}}}\n"
        )
        return lines, '(penalty(b) if "penalty" in globals() else recorded[tuple(b)])'
    if isinstance(penalty, ElasticNet):
        return "", f"({penalty.theta!r} * np.abs(b).sum() + {1 - penalty.theta!r} * b @ b)"
    if formula := next((code for known, code in _FORMULAS.items() if known == penalty), None):
        return "", formula
    return (
        "from impl.penalties import *  # from the package learning-theorems\n",
        f"({penalty!r})(b)",
    )


def script(
    problem: Problem, lam: float, returned: Array, rival: Array, slack: float, *, repeat: bool
) -> str:
    """Only numbers go into it. It fails on the recorded fit, or on the reader's own `fit`."""
    imports, penalty = _penalty_code(
        problem.penalty, *(b[problem.is_penalised] for b in (returned, rival))
    )
    arguments, mean, data, unpack = "X, y, lam", "np.mean({})", "", ""
    if problem.weights is not None:
        arguments, mean = "X, y, lam, weights", "np.average({}, weights=weights)"
        data = f"weights = np.array({problem.weights.tolist()})\n"
    call, loss = f"fit({arguments})", _LOSSES[problem.loss].format("X @ b")
    if problem.intercept:
        call, unpack = f"np.append(*{call})", "    b, intercept = b[:-1], b[-1]\n"
        loss = _LOSSES[problem.loss].format("(X @ b + intercept)")
    rows = "".join(f"    {row},\n" for row in problem.X.tolist())
    other, test = (
        f"np.array({rival.tolist()})",
        f"objective(coef) <= objective(other) + {slack:.3g}",
    )
    complaint = "the fit is not the minimiser"
    if repeat:
        other, test = (
            f'{call} if "fit" in globals() else {other}',
            f"abs(objective(coef) - objective(other)) <= {slack:.3g}",
        )
        complaint = "two calls give different fits"
    return f'''\
# Define fit({arguments}) above this line to run the solver; without it, its recorded answer is used.
import numpy as np
{imports}
X = np.array([
{rows}])
y = np.array({problem.y.tolist()})
{data}lam = {float(lam)!r}


def objective(b):
{unpack}    return {mean.format(loss)} + lam * {penalty}


coef = np.ravel({call} if "fit" in globals() else {returned.tolist()})
other = {other}
print("the solver:", coef, "objective", objective(coef))
print("another fit:", other, "objective", objective(other))
assert {test}, "{complaint}"
'''
