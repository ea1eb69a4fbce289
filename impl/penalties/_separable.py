"""Penalties that add up one even function of each coefficient, which rises with its size."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from impl._checks import Array, number_in
from impl.penalties._base import Penalty, soft_threshold


class Coordinatewise(Penalty):
    @property
    def _elastic(self) -> tuple[float, float] | None:
        """The weights of L1 and ridge, if the penalty is a sum of the two."""
        return None

    @property
    def _is_seminorm(self) -> bool:
        return self._elastic == (1, 0)

    def _gauge(self, v: Array) -> Array:
        return np.abs(v).max(axis=1, initial=0) if self._is_seminorm else super()._gauge(v)


class _Elastic(Coordinatewise):
    @property
    def _elastic(self) -> tuple[float, float]:
        raise NotImplementedError

    def _value(self, beta: Array) -> Array:
        (l1, ridge), size = self._elastic, np.abs(beta)
        return (size * (l1 + ridge * size) if ridge else l1 * size).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        l1, ridge = self._elastic
        v = soft_threshold(v, step * l1)
        return v / (1 + 2 * ridge * step) if ridge else v

    def _conjugate(self, v: Array) -> Array:
        l1, ridge = self._elastic
        if not ridge:
            return super()._conjugate(v)
        return np.sum(soft_threshold(v, np.asarray(l1)) ** 2, axis=1) / (4 * ridge)


@dataclass(frozen=True)
class Ridge(_Elastic):
    """The sum of squares.

    >>> Ridge().prox([3, -6], 1)
    array([ 1., -2.])
    """

    _elastic = (0, 1)


@dataclass(frozen=True)
class L1(_Elastic):
    """The sum of absolute values.

    >>> L1().prox([3, -0.5], 1)
    array([2., 0.])
    """

    _elastic = (1, 0)


@dataclass(frozen=True)
class ElasticNet(_Elastic):
    """theta * L1 + (1 - theta) * Ridge, for theta from 0 to 1.

    >>> ElasticNet(0.5).prox([4.5, 0.5], 1)
    array([2., 0.])
    """

    theta: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "theta", number_in(self.theta, "theta", 0, 1))

    @property
    def _elastic(self) -> tuple[float, float]:
        return self.theta, 1 - self.theta


@dataclass(frozen=True)
class L0(Coordinatewise):
    """The number of non-zero coefficients. Its proximal map settles a tie in favour of 0.

    >>> L0().prox([3, 2, -1], 2)
    array([3., 0., 0.])
    """

    is_convex = False

    def _value(self, beta: Array) -> Array:
        return np.count_nonzero(beta, axis=1).astype(float)

    def _prox(self, v: Array, step: Array) -> Array:
        return np.where(np.abs(v) > np.sqrt(2 * step), v, 0.0)


@dataclass(frozen=True)
class Bridge(Coordinatewise):
    """The sum of abs(beta) ** gamma, for gamma > 0. It is convex from gamma = 1 on.

    >>> Bridge(0.5).prox([4.25, 1.4], 1)
    array([4., 0.])
    """

    gamma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", number_in(self.gamma, "gamma", 0, strict=True))

    @property
    def is_convex(self) -> bool:
        return self.gamma >= 1

    @property
    def _elastic(self) -> tuple[float, float] | None:
        return {1.0: L1._elastic, 2.0: Ridge._elastic}.get(self.gamma)

    def _value(self, beta: Array) -> Array:
        return (np.abs(beta) ** self.gamma).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        gamma, size = self.gamma, np.abs(v)
        if gamma == 1:
            return soft_threshold(v, step)
        kept = size > 0
        if gamma < 1:
            jump = (2 * step * (1 - gamma)) ** (1 / (2 - gamma))
            kept = size > jump * (2 - gamma) / (2 * (1 - gamma))
        # With b = v * exp(t), b is stationary where logaddexp(t, c + (gamma - 1) * t) is 0. That
        # is convex in t, so Newton's method descends from t = 0 to the largest root.
        c = np.log(step * gamma) + (gamma - 2) * np.log(np.where(kept, size, 1))
        c = c[kept]
        t = np.zeros(len(c))
        while True:
            excess = np.logaddexp(t, c + (gamma - 1) * t)
            share = np.exp(t - excess)
            move = np.maximum(excess / (share + (gamma - 1) * (1 - share)), 0)
            t -= move
            # What is left is about the square of the move.
            if not np.count_nonzero(move > 1e-9 * (1 - t)):
                break
        result = np.zeros(v.shape)
        result[kept] = v[kept] * np.exp(t)
        return result

    def _conjugate(self, v: Array) -> Array:
        gamma = self.gamma
        if gamma == 1:
            return super()._conjugate(v)
        with np.errstate(over="ignore"):
            return (gamma - 1) * np.sum((np.abs(v) / gamma) ** (gamma / (gamma - 1)), axis=1)


@dataclass(frozen=True)
class SCAD(Coordinatewise):
    """Slope `threshold` up to the threshold, flat beyond `a` times it, and a parabola between.

    >>> SCAD(1).prox([1.5, 4], 1)
    array([0.5, 4. ])
    """

    threshold: float
    a: float = 3.7

    is_convex = False

    def __post_init__(self) -> None:
        threshold = number_in(self.threshold, "threshold", 0, strict=True)
        object.__setattr__(self, "threshold", threshold)
        object.__setattr__(self, "a", number_in(self.a, "a", 1, strict=True))

    def _each(self, size: Array) -> Array:
        t, a = self.threshold, self.a
        size = np.minimum(size, a * t)
        return t * size - np.maximum(size - t, 0) ** 2 / (2 * (a - 1))

    def _value(self, beta: Array) -> Array:
        return self._each(np.abs(beta)).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        t, a, size = self.threshold, self.a, np.abs(v)
        low, high = np.clip(size - step * t, 0, t), np.maximum(size, a * t)
        convex = step < a - 1
        middle = ((a - 1) * size - step * a * t) / np.where(convex, a - 1 - step, 1)
        rule = np.where(size >= a * t, size, np.where(size <= (1 + step) * t, low, middle))
        # At larger steps the middle piece is concave, so one of the outer pieces wins.
        rise = (high - low) * ((high + low) / 2 - size)
        outer = np.where(rise + step * (self._each(high) - self._each(low)) < 0, high, low)
        return np.sign(v) * np.where(convex, rule, outer)
