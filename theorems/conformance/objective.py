"""A penalised problem, and the best answer to it that this project can find."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

import impl
from impl.penalties import L0, Penalty, Ridge
from theorems.evidence.numbers import Array

_MAX_ENUMERATED = 8


class Best(NamedTuple):
    coef: Array
    value: float
    #: How far below `value` the minimum may still be; infinite where that is not known.
    gap: float


@dataclass(frozen=True, eq=False)
class Problem:
    """Mean loss + lam * penalty. For logistic loss, y is 0 or 1. An intercept is the last `coef`."""

    X: Array
    y: Array
    penalty: Penalty
    loss: str
    intercept: bool = False
    weights: Array | None = None
    #: What makes a generated problem hard.
    kind: str = ""

    @cached_property
    def shares(self) -> Array:
        weights = np.ones(len(self.y)) if self.weights is None else self.weights
        return weights / weights.sum()

    @cached_property
    def _design(self) -> Array:
        return np.column_stack([self.X, np.ones(len(self.y))]) if self.intercept else self.X

    @cached_property
    def is_penalised(self) -> Array:
        return np.arange(self._design.shape[1]) < self.X.shape[1]

    @cached_property
    def origin(self) -> Array:
        """Zero coefficients, with the best intercept."""
        mean = self.shares @ self.y
        return np.where(self.is_penalised, 0.0, mean if self.loss == "squared" else logit(mean))

    def scores(self, coef: Array) -> Array:
        return self._design @ coef

    def error(self, coef: Array) -> float:
        if self.loss == "squared":
            return float(self.shares @ (self.y - self.scores(coef)) ** 2)
        return float(self.shares @ np.logaddexp(0, (1 - 2 * self.y) * self.scores(coef)))

    def gradient(self, coef: Array) -> Array:
        scores = self.scores(coef)
        slopes = 2 * (scores - self.y) if self.loss == "squared" else expit(scores) - self.y
        return self.shares * slopes @ self._design

    def cost(self, coef: Array) -> Array:
        return self.penalty(coef[..., self.is_penalised])

    def value(self, coef: Array, lam: float) -> float:
        return self.error(coef) + lam * float(self.cost(coef))

    @property
    def scale(self) -> float:
        """The objective at zero, which tolerances are fractions of."""
        return self.error(self.origin)

    def rows(self, kept: Array) -> Problem:
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, X=self.X[kept], y=self.y[kept], weights=weights)

    def _least_squares(self, lam: float) -> Best:
        x_mean, y_mean = (self.intercept * (self.shares @ a) for a in (self.X, self.y))
        root = np.sqrt(self.shares * len(self.y))
        X, y = root[:, None] * (self.X - x_mean), root * (self.y - y_mean)
        fit = impl.fit_penalized(X, y, self.penalty, lam, tolerance=1e-11)
        coef = np.append(fit.coef, [y_mean - x_mean @ fit.coef] * self.intercept)
        return Best(coef, self.value(coef, lam), np.inf if fit.gap is None else fit.gap)

    def best(self, lam: float, start: Array) -> Best:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self.loss == "squared":
                return self._least_squares(lam)
            if self.penalty.is_convex:
                return self._newton(lam, min(start, self.origin, key=lambda b: self.value(b, lam)))
            if self.penalty == L0() and self.X.shape[1] <= _MAX_ENUMERATED:
                return min(self._on_each_support(lam), key=lambda found: found.value)
            dense = replace(self, penalty=Ridge())._newton(1e-6, self.origin).coef
            found = (self._newton(lam, begin) for begin in (start, self.origin, dense))
            return min(found, key=lambda best: best.value)._replace(gap=np.inf)

    def _on_each_support(self, lam: float) -> Iterator[Best]:
        for kept in itertools.product([0.0, 1.0], repeat=self.X.shape[1]):
            found = replace(self, X=self.X * kept)._newton(0, self.origin)
            coef = found.coef * [*kept, *[1] * self.intercept]
            yield Best(coef, self.value(coef, lam), found.gap)

    def _newton(self, lam: float, coef: Array) -> Best:
        """Each step solves a penalised least-squares model of the logistic loss."""
        value, promised = self.value(coef, lam), np.inf
        for _ in range(60):
            scores = self.scores(coef)
            curvature = np.maximum(expit(scores) * expit(-scores), 1e-9)
            y, size = scores + (self.y - expit(scores)) / curvature, self.shares @ curvature / 2
            model = replace(self, y=y, loss="squared", weights=self.shares * curvature)
            target = model.best(lam / size, coef)
            promised = size * (model.value(coef, lam / size) - target.value)
            trials = (coef + 0.5**k * (target.coef - coef) for k in range(30))
            better = next((trial for trial in trials if self.value(trial, lam) < value), None)
            if better is None or promised < 1e-13:
                return Best(coef, value, 2 * abs(promised) + size * target.gap)
            coef, value = better, self.value(better, lam)
        return Best(coef, value, np.inf)

    def is_stationary(self, coef: Array, lam: float, slack: float) -> bool:
        """Whether short proximal gradient steps, which cannot jump to another valley, gain nothing."""
        step = 0.1 / (2 * np.linalg.norm(np.sqrt(self.shares)[:, None] * self._design, 2) ** 2)
        moved, support = coef, coef != 0
        for _ in range(200):
            proposal = moved - step * self.gradient(moved)
            proposal[self.is_penalised] = self.penalty.prox(proposal[self.is_penalised], step * lam)
            jumps = (proposal != 0) != support
            # A penalty with a jump or a cusp at zero makes zero a valley of its own.
            moved = np.where(jumps & self._has_cusp(), moved, proposal)
        return self.value(coef, lam) - self.value(moved, lam) <= slack

    def _has_cusp(self) -> bool:
        tiny = np.eye(1, self.X.shape[1])[0] * 1e-12
        return bool(self.penalty(tiny) > 100 * self.penalty(1e6 * tiny) / 1e6)


def applies(penalty: Penalty, columns: int) -> bool:
    try:
        penalty(np.zeros(columns))
    except ValueError:
        return False
    return True
