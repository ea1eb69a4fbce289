"""The user's own penalty, made of a function of one coefficient."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from impl._checks import Array
from impl.penalties._separable import Coordinatewise

_PROBES = np.concatenate([-np.geomspace(30, 0.01, 20), [0], np.geomspace(0.01, 30, 20)])
#: Shares of v at which the proximal point is first sought, and of each interval that then holds it.
_FIRST = np.concatenate([[0], np.geomspace(1e-6, 1e-2, 9), np.linspace(1 / 64, 2, 128)])
_FINER, _ZOOMS, _VALLEYS = np.linspace(0, 1, 65), 7, 3


class Separable(Coordinatewise):
    """The sum of value(beta[j]). `value` is 0 at 0 and never negative, and need not be even.

    `prox(v, step)` minimises (b - v)² / 2 + step * value(b) for one number v; without it, that is
    searched for. Say `convex=True` only if it is so, since a fit's gap then rests on it. Both are
    tried at some points.

    >>> pinball = Separable(lambda b: max(2 * b, -b), convex=True)
    >>> pinball([1, -3]), pinball.prox([5, -5, 1], 1).round(9)
    (np.float64(5.0), array([ 3., -4.,  0.]))
    """

    def __init__(
        self,
        value: Callable[..., Any],
        *,
        prox: Callable[..., Any] | None = None,
        convex: bool = False,
    ) -> None:
        if not callable(value) or not (prox is None or callable(prox)):
            raise ValueError("Separable takes a function value(b), and perhaps one prox(v, step).")
        self._name, self._convex = getattr(value, "__name__", "value"), bool(convex)
        self._each = _on_arrays("value", value, _PROBES)
        self._given = prox and _on_arrays(
            "prox", prox, _PROBES, np.resize([0.1, 1, 3], len(_PROBES))
        )
        self._check()

    def __repr__(self) -> str:
        return f"Separable({self._name})"

    @property
    def is_convex(self) -> bool:
        return self._convex

    def _check(self) -> None:
        values = self._each(_PROBES)
        if values[_PROBES == 0] != 0 or not np.all(values >= 0):
            raise ValueError("value must be 0 at 0, and a number of at least 0 everywhere else.")
        middles = self._each((_PROBES[:, None] + _PROBES) / 2)
        if self._convex and np.any(
            above := middles > (values[:, None] + values) * (0.5 + 1e-9) + 1e-14
        ):
            a, b = _PROBES[np.argwhere(above)[0]]
            raise ValueError(
                f"value is not convex: it lies above its chord from {a:.3g} to {b:.3g}."
            )
        for step in (np.full(len(_PROBES), size) for size in (0.1, 1, 3) if self._given):
            given, found = (
                self._cost(way(_PROBES, step), _PROBES, step)
                for way in (self._prox, self._searched)
            )
            if not np.all(agrees := given <= found * (1 + 1e-7) + 1e-12):
                raise ValueError(
                    f"prox({_PROBES[agrees.argmin()]:.3g}, {step[0]:g}) does not minimise"
                    " (b - v)² / 2 + step * value(b)."
                )

    def _value(self, beta: Array) -> Array:
        return self._each(beta).sum(axis=1)

    def _prox(self, v: Array, step: Array) -> Array:
        # They are copies, since the user's function may change them.
        return (self._given or self._searched)(v.copy(), step * np.ones(v.shape))

    def _conjugate(self, v: Array) -> Array:
        raise ValueError(f"The conjugate of {self!r} is not known, and this would need it.")

    def _cost(self, b: Array, v: Array, step: Array) -> Array:
        return (b - v) ** 2 / 2 + step * self._each(b)

    def _searched(self, v: Array, step: Array) -> Array:
        """Since b = 0 costs v² / 2, the minimiser lies between 0 and 2v."""
        shape, v, step = v.shape, v.reshape(-1, 1), step.reshape(-1, 1)
        costs = np.pad(self._cost(v * _FIRST, v, step), [(0, 0), (1, 1)], constant_values=np.inf)
        dips = np.where(
            costs[:, 1:-1] <= np.minimum(costs[:, :-2], costs[:, 2:]), costs[:, 1:-1], np.inf
        )
        # The grid's lowest point need not lie in the deepest valley.
        starts = np.argsort(dips, axis=1, kind="stable")[:, : 1 if self._convex else _VALLEYS]
        found = np.hstack([self._bottom(v, step, start) for start in starts.T])
        best = np.take_along_axis(found, self._cost(found, v, step).argmin(axis=1)[:, None], 1)
        return np.where(self._cost(best, v, step) < v**2 / 2, best, 0.0).reshape(shape)

    def _bottom(self, v: Array, step: Array, k: Array) -> Array:
        """The lowest point between the neighbours of the k-th point of the first grid."""
        rows, points = np.arange(len(v)), v * _FIRST
        for _ in range(_ZOOMS):
            low, high = (
                points[rows, np.clip(k + d, 0, points.shape[1] - 1), None] for d in (-1, 1)
            )
            points = low + (high - low) * _FINER
            k = self._cost(points, v, step).argmin(axis=1)
        best = points[rows, k, None]
        # Values place a smooth minimum only to half their digits, and a parabola does better.
        width = 1e-5 * np.abs(v)
        left, here, right = (self._cost(best + d * width, v, step) for d in (-1, 0, 1))
        with np.errstate(all="ignore"):
            vertex = best + np.nan_to_num(width * (left - right) / (2 * (left - 2 * here + right)))
        return np.where(self._cost(vertex, v, step) <= here * (1 + 4e-16), vertex, best)


def _on_arrays(name: str, function: Callable[..., Any], *probes: Array) -> Callable[..., Array]:
    """The function itself if it treats an array entry by entry, since that is far quicker."""
    one_by_one = np.vectorize(function, otypes=[float])
    try:
        expected = one_by_one(*probes)
    except Exception as error:
        raise ValueError(f"{name} failed on a number: {type(error).__name__}: {error}") from None
    with suppress(Exception):
        columns = function(*(probe[:, None].copy() for probe in probes))
        if columns.shape == (len(expected), 1) and np.allclose(columns[:, 0], expected, 1e-12, 0):
            return lambda *arrays: np.asarray(function(*arrays), dtype=float)
    return one_by_one
