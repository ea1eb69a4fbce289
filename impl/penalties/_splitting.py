"""Minimises f(beta) + step * penalty(beta) for convex penalties that have no closed form.

The method is Douglas-Rachford splitting. An answer is returned only with a duality gap that
certifies it, so the method's own settings affect the time and never the truth.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from impl._checks import Array
from impl.penalties._base import Penalty
from impl.penalties._lifted import Lifted, lifted

if TYPE_CHECKING:
    from impl.penalties._combined import InfConvolution

AIM, PROMISE = 1e-14, 1e-10  # Relative gaps: the first is sought until PATIENCE runs out.
PATIENCE, MAX_ITERATIONS, ROUND = 1000, 100_000, 20
#: Near a tie the gap stalls at about the tie's size. If in STALL iterations it has not halved, this
#: much will do, and more is an error at once.
NEAR_TIE, STALL = 1e-6, 1000
EDGE = 1e-6  # Nearer than this to a conjugate's domain, relative to |v|, counts as inside it.


class Target(NamedTuple):
    """The function f, given the data v of each problem."""

    prox: Callable[[Array, Array, Array], Array]  # (v, point, step)
    value: Callable[[Array, Array], Array]  # (v, beta)
    conjugate: Callable[[Array, Array], Array]  # (v, u)


class Bounds(NamedTuple):
    """A primal point with its objective, and a dual point with its lower bound."""

    v: Array
    z: Array
    upper: Array
    u: Array
    lower: Array


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)


def _norm(a: Array) -> Array:
    return np.sqrt(_dot(a, a))


DISTANCE = Target(
    lambda v, point, step: (point + step * v) / (1 + step),
    lambda v, beta: _dot(beta - v, beta - v) / 2,
    lambda v, u: _dot(u, v + u / 2),
)
PINNED = Target(lambda v, point, step: v, lambda v, beta: np.zeros(len(v)), _dot)


def _solve(
    penalty: Penalty,
    f: Target,
    v: Array,
    step: Array,
    is_settled: Callable[[Bounds, float], Array],
) -> Bounds:
    form = lifted(penalty, v.shape[1])
    m, (rows, unknowns), p = len(v), form.A.shape, form.p
    answer = Bounds(v, np.empty((m, unknowns)), np.empty(m), np.empty((m, rows)), np.empty(m))
    x = form.apply(np.pad(v, [(0, 0), (0, unknowns - p)]))
    u = np.zeros_like(x)
    rate: Array = np.ones((m, 1))
    left: Array = np.arange(m)
    if f is PINNED and penalty._is_seminorm:
        rate[v.any(axis=1)] = np.abs(v[v.any(axis=1)]).max(axis=1, keepdims=True)
    gaps, earlier = np.full((2, m), np.inf)
    for done in range(0, MAX_ITERATIONS, ROUND):
        start, dual, state = x, u, x + rate * u
        terms = [(g._prox, at, rate * step * weight) for weight, g, at in form.terms]
        for _ in range(ROUND):
            parts = [shrink(state[:, at], length) for shrink, at, length in terms]
            w = np.concatenate([f.prox(v, state[:, :p], rate), *parts], axis=1)
            pulled = state - w
            z = form.fit(w - pulled)
            x = form.apply(z)
            state += 1.6 * (x - w)
        u = pulled / rate
        bounds = _bounds(form, f, v, step, z, u, w == 0)
        settled = is_settled(bounds, AIM if done < PATIENCE else PROMISE)
        gaps[left] = np.fmin(gaps[left], bounds.upper - bounds.lower)
        if done % STALL == 0 and f is PINNED:
            is_stalled = ~settled & (gaps[left] > earlier[left] / 2) & (done > PATIENCE)
            settled |= is_stalled & is_settled(bounds, NEAR_TIE)
            if np.any(is_stalled & ~settled) and done >= 4 * STALL:
                break
            earlier = gaps.copy()
        for whole, part in zip(answer[1:], bounds[1:], strict=True):
            whole[left[settled]] = part[settled]
        if settled.all():
            return answer
        x = form.apply(form.fit(state))
        u = (state - x) / rate
        rate = rate * _rebalance(x - start, state - x - rate * dual, state, done)
        left, v, step, x, u, rate = (a[~settled] for a in (left, v, step, x, u, rate))
    raise RuntimeError(
        f"No answer for {penalty!r} could be certified in {done + ROUND:,} iterations: "
        f"the duality gap is still {np.max((bounds.upper - bounds.lower)[~settled]):.1e}. "
        "If two parts of a convolution nearly tie, leave one of them out."
    )


def _rebalance(primal: Array, dual: Array, state: Array, done: int) -> Array:
    """The factor on the rate that evens out the two moves. It fades, so the rate settles."""
    noise = 1e-11 * _norm(state) + np.finfo(float).tiny  # Rounding must not steer the rate.
    ratio = np.log(_norm(primal) + noise) - np.log(_norm(dual) + noise)
    return np.exp(np.clip(ratio / 2, -1, 1) / (1 + done / PATIENCE) ** 2)[:, None]


def _bounds(
    form: Lifted, f: Target, v: Array, step: Array, z: Array, u: Array, zero: Array
) -> Bounds:
    points, values = (form.snap(z, zero), z), []
    for point in points:
        if f is PINNED:
            point[:, : form.p] = v
        values.append(f.value(v, point[:, : form.p]) + step[:, 0] * form.value(point))
    # Exact zeros and ties are worth a loss that is only rounding.
    snapped = values[0] <= values[1] + AIM * np.abs(values[1])
    u, cost = form.feasible(u, step)
    lower = -f.conjugate(v, u[:, : form.p]) - cost
    return Bounds(v, np.where(snapped[:, None], *points), np.where(snapped, *values), u, lower)


def prox(penalty: Penalty, v: Array, step: Array) -> Array:
    def is_settled(b: Bounds, tolerance: float) -> Array:
        return b.upper - b.lower <= tolerance * _dot(b.v, b.v)

    return _solve(penalty, DISTANCE, v, step, is_settled).z[:, : v.shape[1]]


def split(penalty: InfConvolution, beta: Array) -> list[Array]:
    form = lifted(penalty, beta.shape[1])

    def is_settled(b: Bounds, tolerance: float) -> Array:
        # The second term allows for rounding where the minimum is 0.
        return b.upper - b.lower <= tolerance * (b.upper + 1e-3 * form.magnitude(b.z))

    z = _solve(penalty, PINNED, beta, np.ones((len(beta), 1)), is_settled).z
    shares = np.split(z, z.shape[1] // form.p, axis=1)[1 : len(penalty.parts)]
    return [*shares, beta - sum(shares)]


def conjugate(steep: Penalty, rest: Penalty, v: Array) -> Array:
    """The conjugate of steep + rest, where the conjugate of `steep` is finite everywhere."""
    f = Target(
        lambda v, point, step: steep._prox(point + step * v, step),
        lambda v, beta: steep._value(beta) - _dot(v, beta),
        lambda v, u: steep._conjugate(u + v),
    )

    def is_settled(b: Bounds, tolerance: float) -> Array:
        return b.upper - b.lower <= tolerance * np.maximum(-b.upper, 1)

    return np.maximum(-_solve(rest, f, v, np.ones((len(v), 1)), is_settled).upper, 0)


def seminorm_conjugate(penalty: Penalty, v: Array) -> Array:
    """0 on a convex set and inf off it. The distance to the set is the length of prox(v, 1)."""

    def is_inside(b: Bounds) -> Array:
        return _norm(b.v + b.u[:, : v.shape[1]]) <= EDGE * _norm(b.v)

    def is_settled(b: Bounds, tolerance: float) -> Array:
        # Where v @ beta exceeds the penalty, it does so without bound along the ray.
        beta = b.z[:, : v.shape[1]]
        excess = _dot(b.v, beta) - lifted(penalty, v.shape[1]).value(b.z)
        return is_inside(b) | (excess > EDGE / 2 * _norm(b.v) * _norm(beta))

    bounds = _solve(penalty, DISTANCE, v, np.ones((len(v), 1)), is_settled)
    return np.where(is_inside(bounds), 0.0, np.inf)
