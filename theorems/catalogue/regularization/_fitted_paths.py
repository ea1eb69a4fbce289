"""Worlds in which the solvers' own fits stand trial as the minimisers of theorem 1.21.

Each problem is an outcome. The class holds the whole path and its rivals, so a solver that stops
early, has λ on another scale or reports too small a gap misses the assumption that it minimises.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import impl
import theorems as th
from impl import penalties as pen

Problems = list[tuple[np.ndarray, np.ndarray]]

CHAIN, PAIRS = pen.Fused([(j, j + 1) for j in range(5)]), pen.Group([[0, 1], [2, 3], [4, 5]])
NAMED = {
    "ridge": pen.Ridge(),
    "L1": pen.L1(),
    "L0": pen.L0(),
    "bridge, γ = 1/2": pen.Bridge(0.5),
    "bridge, γ = 3/2": pen.Bridge(1.5),
    "elastic net": pen.ElasticNet(0.7),
    "SCAD": pen.SCAD(0.5),
    "group": PAIRS,
    "fused": CHAIN,
    "trace norm": pen.TraceNorm((3, 2)),
}
COMBINED = {
    "overlapping groups": pen.Group([[0, 1, 2], [2, 3], [3, 4, 0]]),
    "L1 plus fused": 0.5 * pen.L1() + CHAIN,
    "L0 plus ridge": 2 * pen.L0() + 0.1 * pen.Ridge(),
    "SCAD plus elastic net": pen.SCAD(1) + 0.3 * pen.ElasticNet(0.5),
    "group convolved with ridge": pen.InfConvolution(PAIRS, pen.Ridge()),
}
#: The first two weights of a path are μ and λ.
PATH, FAINT = (0.4, 0.1, 0, 1.6), (1e-5, 1e-10, 0, 0.1, 1e5)


class Point(NamedTuple):
    coef: np.ndarray
    intercept: np.ndarray


def sample(rng: np.random.Generator, *shape: Any, p: int = 6) -> tuple[Any, Any]:
    X = rng.standard_normal((*shape, p)) + rng.standard_normal((*shape, 1))
    return X, X[..., :4] @ [1.5, 1.2, -1, -0.4] + rng.normal(1, 0.5, shape)


def designs() -> Problems:
    X, y = sample(np.random.default_rng(0), 12)
    repeated = np.column_stack([X[:, :3], X[:, 0], np.zeros(12), np.ones(12)])
    return [(X, y), (X[:5], y[:5]), (repeated, y), (X * [1, 300, 0.03, 1, 1, 10], y)]


def awkward() -> Problems:
    (X, y), *others = designs()[:3]
    units, powers = 10.0 ** np.array([6, -3, 0, 3, -6, 1]), np.vander(np.tanh(X[:, 0]) / 4 + 1, 6)
    return [(powers, y), (X, 1 + 0 * y), *((X * units, y) for X, y in [(X, y), *others])]


def faint() -> Problems:
    return [(X, 1e-6 * y) for X, y in designs()]


def coarse() -> Problems:
    """Columns of −1, 0 and 1, on which many correlations tie."""
    rng = np.random.default_rng(0)
    return [(rng.integers(-1, 2, (5, 6)) * 1.0, rng.integers(-2, 3, 5) * 1.0) for _ in range(12)]


def orthogonal() -> Problems:
    basis = np.linalg.qr(np.vander(np.cos(np.arange(16)), 15, increasing=True))[0][:, 1:]
    return [(4 * basis, 4 * basis @ np.linspace(-2.2, 1.9, 14))]


def wide(n: int, p: int) -> Problems:
    """The last column is 0."""
    X, y = sample(np.random.default_rng(0), n, p=p)
    return [(X * (np.arange(p) < p - 1), y)]


def rivals(X: np.ndarray, coef: np.ndarray) -> list[np.ndarray]:
    """Each fit stretched, and with one coefficient nudged or dropped. Beyond 300, only some are."""
    p, nudges = X.shape[-1], np.array([1e-1, -1e-1, 1e-4, -1e-4])[:, None, None]
    axes = np.eye(p)[:: 1 if p <= 300 else 20]
    sizes = X.std(axis=-2, keepdims=True)
    moves = (nudges * axes).reshape(-1, p) / np.where(sizes, sizes, 1)
    factors = np.vstack([1 - axes, 1 + nudges[:, 0] * np.ones(p)])
    return [coef[..., None, :] + moves, coef[..., None, :] * factors]


@lru_cache(maxsize=32)
def on_every_subset(X: Any, y: Any) -> np.ndarray:
    """Each penalty meets the same designs."""
    return impl.least_squares(X * impl.Finite([0, 1]).iid(6).values[:, None], y)


def table(
    X: Any, y: Any, penalty: pen.Penalty, fits: Sequence[impl.Fit | Point], on_trial: int = 2
) -> dict[str, Any]:
    """The errors and penalties of the fits, and of the first ones' rivals at their best intercepts."""
    members = [fit.coef[..., None, :] for fit in fits]
    members += [rival for fit in fits[:on_trial] for rival in rivals(X, fit.coef)]
    if X.ndim == 2 and X.shape[1] == 14:  # There a fit is promised to be best in each coefficient.
        slopes = (
            impl.least_squares((X - X.mean(axis=0)).T[..., None], y - X @ fit.coef) for fit in fits
        )
        members += [fit.coef + slope * np.eye(14) for fit, slope in zip(fits, slopes, strict=True)]
    if X.ndim == 2 and X.shape[1] == 6:  # Rivals from far away expose a merely local minimum.
        members.append(on_every_subset(tuple(map(tuple, X - X.mean(axis=0))), tuple(y - y.mean())))
    coefs = np.concatenate(members, axis=-2)
    residuals = y[..., None, :] - coefs @ X.mT
    intercepts = residuals.mean(axis=-1)
    intercepts[..., : len(fits)] = np.stack([fit.intercept for fit in fits], axis=-1)
    errors = impl.empirical_risk(residuals, intercepts[..., None], impl.squared_loss)
    return {"R_hat": np.atleast_2d(errors), "Omega": np.atleast_2d(penalty(coefs))}


def path(X: Any, y: Any, penalty: pen.Penalty, lams: Any, tolerance: float) -> list[impl.Fit]:
    fits = impl.penalized_path(X, y, penalty, lams, intercept=True, tolerance=tolerance)
    for fit in fits:
        assert np.all(fit.converged), f"The fit with {penalty} at {fit.lam} did not converge."
        if fit.gap is not None or X.shape[-1] <= 12 or penalty.is_convex:
            assert np.all(fit.is_global), f"The fit with {penalty} at {fit.lam} is not certified."
            promised = (fit.gap >= 0) & (fit.gap <= tolerance * y.var(axis=-1))
            assert np.all(promised), f"The gap with {penalty} at {fit.lam} is out of bounds."
        if not penalty.is_convex and tolerance <= 1e-11 and X.ndim == 2 and fit.lam:
            assert _is_at_rest(X, y, penalty, fit), f"The fit with {penalty} at {fit.lam} can move."
    return fits


def _is_at_rest(X: Any, y: Any, penalty: pen.Penalty, fit: impl.Fit) -> bool:
    """Whether each coefficient is best given the others. The objective hides half of its digits."""
    centred = X - X.mean(axis=0)
    squares = np.where(np.ptp(X, axis=0), np.mean(centred**2, axis=0), 1)
    alone = fit.coef + (y - centred @ fit.coef) @ centred / len(y) / squares
    best = penalty.prox(alone[:, None], fit.lam / (2 * squares))[:, 0]
    return bool(np.all(np.abs(best - fit.coef) * np.sqrt(squares) <= 1e-7 * y.std()))


def stacked(tables: Sequence[dict[str, Any]]) -> dict[str, Any]:
    values = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    return values | {"F": range(values["R_hat"].shape[1])}


def outcomes(tables: Sequence[dict[str, Any]], lams: Sequence[float]) -> dict[str, Any]:
    values = stacked(tables)
    ones = np.ones(len(values["R_hat"]), dtype=int)
    return dict(values, lam=lams[1], mu=lams[0], f_lam=ones, f_mu=0 * ones)


def equally_likely(values: dict[str, Any]) -> th.World:
    return th.World(np.full(len(values["R_hat"]), 1 / len(values["R_hat"])), **values)


#: The latest close fits. Any point is a fair rival, but a fit that stands trial is never reused.
_as_rivals: dict[Any, list[list[impl.Fit]]] = {}


def close_paths(penalty: pen.Penalty, problems: Callable[[], Problems]) -> list[list[impl.Fit]]:
    paths = [path(X, y, penalty, PATH, 1e-11) for X, y in problems()]
    if problems is designs:
        _as_rivals[penalty] = paths
    return paths


def _closer(penalty: pen.Penalty, problems: Callable[[], Problems]) -> list[list[impl.Fit]]:
    return (problems is designs and _as_rivals.get(penalty)) or close_paths(penalty, problems)


def fitted(penalty: pen.Penalty, problems: Callable[[], Problems] = designs) -> th.World:
    each = zip(problems(), close_paths(penalty, problems), strict=True)
    tables = [table(X, y, penalty, fits) for (X, y), fits in each]
    return equally_likely(outcomes(tables, PATH)).within(1e-9)


def in_one_batch(penalty: pen.Penalty, rng: np.random.Generator, size: int) -> th.World:
    X, y = sample(rng, size, 12)
    values = table(X, y, penalty, path(X, y, penalty, PATH, 1e-11))
    return th.World(**outcomes([values], PATH)).within(1e-9)


def proximal_table(penalty: pen.Penalty, on_trial: int = 2) -> dict[str, Any]:
    """On orthonormal columns the minimiser is the proximal point of least squares, at step λ/2."""
    X = orthogonal()[0][0][:, :6]
    y = np.random.default_rng(0).standard_normal((8, 6)) @ X.T
    points = (penalty.prox(y @ X / len(X), lam / 2) for lam in PATH)
    fits = [Point(coef, y.mean(axis=-1)) for coef in points]
    return table(np.broadcast_to(X, (8, *X.shape)), y, penalty, fits, on_trial)


def by_prox(penalty: pen.Penalty) -> th.World:
    return equally_likely(outcomes([proximal_table(penalty)], PATH)).within(1e-9)


def with_gaps(
    penalties: Iterable[pen.Penalty],
    tolerance: float,
    problems: Callable[[], Problems] = designs,
    lams: Sequence[float] = PATH,
) -> th.World:
    """Fits with the objectives and gaps that they report, in units of the variance of y."""

    def reported(k: int, X: Any, y: Any, penalty: pen.Penalty) -> dict[str, Any]:
        fits = path(X, y, penalty, lams, tolerance)
        closer = _closer(penalty, problems)[k][:2] if tolerance > 1e-8 else []
        values = table(X, y, penalty, fits + closer)
        for name, fit in zip(("mu", "lam"), fits, strict=False):
            values |= {f"J_{name}": [fit.objective], f"gap_{name}": [fit.gap]}
        return {name: np.divide(value, y.var() or 1) for name, value in values.items()}

    tables = [reported(k, X, y, each) for each in penalties for k, (X, y) in enumerate(problems())]
    return equally_likely(outcomes(tables, lams))
