"""Worlds in which each fit of a path stands trial with the gap that its solver reports.

Each pair of a problem and a weight is an outcome, in units of the variance of its responses.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

import theorems as th
from impl import penalties as pen
from theorems.catalogue.regularization import _fitted_paths as solved
from theorems.catalogue.regularization._fitted_paths import PATH, Problems, designs, path, table

#: A user's own. The first takes only numbers. The first two's proximal maps must be searched for.
PINBALL = pen.Separable(lambda b: max(3 * b, -b / 2), convex=True)
TWO_WELLS = pen.Separable(lambda b: 20 * np.minimum(abs(b), abs(b - 1)))
FLAT = pen.Separable(
    lambda b: np.maximum(abs(b) - 1 / 4, 0),
    prox=lambda v, step: v - np.sign(v) * np.clip(abs(v) - 1 / 4, 0, step),
    convex=True,
)
COUNT = pen.Separable(lambda b: 2.0 * (b != 0), prox=lambda v, step: v * (v**2 > 4 * step))


def uneven() -> Problems:
    X, y = solved.sample(np.random.default_rng(0), 3, 16, p=14)
    return list(zip(X * np.geomspace(0.01, 100, 14), y, strict=True))


def steep() -> Problems:
    """Raw powers, whose Gram matrix would lose a faint penalty."""
    X, y = np.vander(np.linspace(0, 100, 5), 8), np.cos(np.arange(5) ** 2)
    return [(np.r_[X, -X], np.r_[y, -y])]


def alike() -> Problems:
    """Columns so correlated that gradient steps are slow, and their gap is nearly attained."""
    return [(X + 6 * X[:, :1], y) for X, y in designs()[:2]]


def wide_and_uneven() -> Problems:
    ((X, y),) = solved.wide(8, 604)
    return [(X * np.resize([1e3, 1e-2, 1, 10, 1e-3], 604), y)]


def world_of(tables: Iterable[dict[str, Any]]) -> th.World:
    return solved.equally_likely(solved.stacked(list(tables)))


def _for_each_fit(values: dict[str, Any], lams: Sequence[float], **each: Any) -> dict[str, Any]:
    """The table's first members are the fits at these weights, on each of its problems."""
    count = len(values["R_hat"])
    copies = {name: np.tile(value, (len(lams), 1)) for name, value in values.items()}
    each |= {"lam": lams, "f_hat": range(len(lams))}
    return copies | {name: np.repeat(value, count) for name, value in each.items()}


def with_its_gap(X: Any, y: Any, penalty: pen.Penalty, fits: list[Any], *closer: Any) -> Any:
    """A fit without a gap is promised to be best among these rivals, which lie along the axes."""
    unit, count = y.var() or 1, len(fits)
    values = table(X, y, penalty, [*fits, *closer], count)
    return _for_each_fit(
        {name: value / unit for name, value in values.items()},
        [fit.lam for fit in fits],
        J_hat=[fit.objective / unit for fit in fits],
        epsilon=[(fit.gap or 0) / unit for fit in fits],
    )


def fits(
    penalties: Iterable[pen.Penalty],
    problems: Callable[[], Problems] = designs,
    lams: Sequence[float] = PATH,
    tolerance: float = 1e-11,
) -> th.World:
    def each_fit(X: Any, y: Any, penalty: pen.Penalty) -> dict[str, Any]:
        closer = path(X, y, penalty, lams, 1e-8) if tolerance > 1e-8 else []
        return with_its_gap(X, y, penalty, path(X, y, penalty, lams, tolerance), *closer)

    return world_of(each_fit(X, y, penalty) for penalty in penalties for X, y in problems())


def stationary(penalty: pen.Penalty, problems: Callable[[], Problems]) -> th.World:
    """Each fit meets only its own rivals, since another weight's fit may lie in a lower valley."""
    paths = [(X, y, path(X, y, penalty, PATH, 1e-11)) for X, y in problems()]
    return world_of(with_its_gap(X, y, penalty, [fit]) for X, y, each in paths for fit in each)


def by_prox(penalty: pen.Penalty) -> th.World:
    values = solved.proximal_table(penalty, len(PATH))
    return world_of([_for_each_fit(values, PATH, epsilon=[0] * len(PATH))]).within(1e-9)


def assert_exact_ties(penalty: pen.Penalty) -> None:
    X, y = designs()[0]
    for coef in (*penalty.prox(X[:2], 0.3), path(X, y, penalty, [1], 1e-11)[0].coef):
        sizes = np.abs([*coef, *np.diff(coef)])
        assert 0 < np.sum(sizes == 0) == np.sum(sizes < 1e-6) < 11, "The ties are not exact."


def with_exact_zeros() -> th.World:
    """Groups of one give the lasso by the general methods. The checker would forgive a tiny value."""
    penalty = 0.5 * (pen.L1() + pen.Group([[j] for j in range(6)]))
    X, y = solved.awkward()[2]
    found, lassos = (path(X, y, each, PATH[:2], 1e-11) for each in (penalty, pen.L1()))
    for fit, lasso in zip(found, lassos, strict=True):
        assert np.array_equal(fit.coef == 0, lasso.coef == 0), "The zeros are not exact."
    assert_exact_ties(solved.CHAIN + 0.5 * pen.L1())
    return world_of([with_its_gap(X, y, penalty, found)])
