import tracemalloc
import warnings

import numpy as np
import pytest

from impl.penalties import (
    L1,
    Bridge,
    ElasticNet,
    Fused,
    Group,
    InfConvolution,
    Ridge,
    TraceNorm,
    WeightedSum,
)
from impl.solvers import _admm, _barrier, _lasso, fit_penalized, penalized_path
from impl.solvers._conic import Conic

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CHAIN, PAIRS = Fused([(j, j + 1) for j in range(7)]), Group([[0, 7], [2, 3], [4, 5], [6, 1]])
PENALTIES = [
    Ridge(),
    L1(),
    ElasticNet(0.6),
    Bridge(1.25),
    Bridge(3),
    PAIRS,
    Group([[0, 1, 2], [2, 3, 4], [4, 0]]),
    CHAIN,
    Fused([(0, 1), (1, 2), (2, 0), (5, 6)]),
    TraceNorm((4, 2)),
    2 * TraceNorm((2, 4)),
    0.5 * ElasticNet(0.8) + CHAIN,
    L1() + 2 * PAIRS + Bridge(1.5),
    InfConvolution(L1(), Ridge()),
    InfConvolution(0.5 * L1(), TraceNorm((4, 2))),
    InfConvolution(CHAIN, PAIRS + Ridge(), 2 * L1()) + 0.1 * L1(),
]


def problem(kind, n=24, p=8, seed=0):
    rng = np.random.default_rng(seed)
    n = 5 if "wide" in kind else n
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    y = X[:, :4] @ [2, 2, -1, 0.5] + rng.normal(1, size=n)
    if "repeated" in kind:
        X[:, 1], X[:, 4], X[:, 5], X[:, 7] = X[:, 0], 0.1, 0, -X[:, 2]
    if "scaled" in kind:
        X *= np.resize(10.0 ** np.array([6, -3, 0, 3, -6, 1, -1, 5]), p)
    if "powers" in kind:
        X = np.vander(rng.uniform(size=n), p)
    return X, y


def minimum(X, y, penalty, lam, intercept=False, at=None):
    """The minimum and a minimiser, by cvxpy. `at` holds the coefficients fixed."""
    cp = pytest.importorskip("cvxpy")

    def written(g, b):
        match g:
            case WeightedSum():
                return sum(weight * written(term, b) for weight, term in g.terms)
            case InfConvolution():
                own = [cp.Variable(b.size) for _ in g.parts[1:]]
                return sum(map(written, g.parts, [b - sum(own), *own]))
            case Group():
                return sum(cp.norm(b[list(members)]) for members in g.groups)
            case Fused():
                return sum(cp.abs(b[i] - b[j]) for i, j in g.edges)
            case TraceNorm():
                return cp.normNuc(cp.reshape(b, g.shape, order="C"))
            case Bridge():
                return cp.sum(cp.abs(b) ** g.gamma)
        theta = {L1(): 1, Ridge(): 0}.get(g, getattr(g, "theta", None))
        return theta * cp.norm1(b) + (1 - theta) * cp.sum_squares(b)

    b, offset = cp.Variable(X.shape[1]), cp.Variable() if intercept else 0
    goal = cp.Minimize(cp.sum_squares(y - X @ b - offset) / len(y) + lam * written(penalty, b))
    with warnings.catch_warnings(action="ignore"):
        task = cp.Problem(goal, [] if at is None else [b == at])
        value = task.solve("CLARABEL", tol_gap_abs=1e-11, tol_gap_rel=1e-11)
    return value, b.value


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
@pytest.mark.parametrize(("kind", "intercept"), [("", True), ("wide", False), ("repeated", True)])
def test_fits_agree_with_cvxpy_and_gaps_bound_the_error(penalty, kind, intercept):
    X, y = problem(kind)
    best, coef = minimum(X, y, penalty, 0.3, intercept)
    for tolerance in [0.1, 1e-3, 1e-8]:
        fit = fit_penalized(X, y, penalty, 0.3, intercept=intercept, tolerance=tolerance)
        assert fit.converged is fit.is_global is True
        assert best - 1e-7 <= fit.objective <= best + fit.gap + 1e-8
        assert 0 <= fit.gap <= tolerance * (y.var() if intercept else np.mean(y**2))
    value, _ = minimum(X, y - fit.intercept, penalty, 0.3, at=fit.coef)
    assert fit.objective == pytest.approx(value, abs=1e-6)
    assert kind or np.allclose(fit.coef, coef, atol=1e-4)


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
@pytest.mark.parametrize("orthogonal", [False, True])
def test_the_interior_point_method_alone(penalty, orthogonal):
    X, y = problem("")
    conic = Conic(X, y, WeightedSum([(1, penalty)]), direct=False)
    careful, quick = (
        _barrier.barrier(conic, 1.5, 1e-8, orthogonal),
        fit_penalized(X, y, penalty, 1.5),
    )
    assert careful.gap <= 1e-8
    assert -quick.gap <= careful.objective - quick.objective <= careful.gap
    assert np.allclose(careful.coef, quick.coef, atol=1e-5)
    assert "Inf" in repr(penalty) or np.array_equal(careful.coef == 0, quick.coef == 0)


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
@pytest.mark.parametrize("kind", ["scaled", "wide scaled", "repeated scaled", "powers"])
def test_awkward_columns_are_certified_at_every_weight(penalty, kind):
    X, y = problem(kind)
    fits = penalized_path(X, y, penalty, [0, 1e-10, 1e-5, 0.1, 1e5], intercept=True)
    assert all(fit.gap <= 1e-8 * y.var() for fit in fits)
    assert np.all(np.diff([fit.objective for fit in fits]) >= -1e-8 * y.var())


def test_raw_powers_whose_gram_matrix_would_lose_the_penalty():
    X, y = np.vander(np.linspace(0, 100, 5), 8), np.cos(np.arange(5) ** 2)
    assert fit_penalized(X, y, TraceNorm((4, 2)), 1e-4).is_global


@pytest.mark.parametrize("penalty", [L1(), ElasticNet(0.5), PAIRS, CHAIN], ids=repr)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-30, 1e20), (1e30, 1e-20)])
def test_units_do_not_matter(penalty, x_unit, y_unit):
    X, y = problem("")
    scaled = penalty
    if isinstance(penalty, ElasticNet):
        scaled = 0.5 * L1() + 0.5 * x_unit / y_unit * Ridge()
    fit = fit_penalized(X * x_unit, y * y_unit, scaled, 0.3 * x_unit * y_unit)
    assert np.allclose(
        fit.coef * x_unit / y_unit, fit_penalized(X, y, penalty, 0.3).coef, atol=1e-6
    )


@pytest.mark.parametrize("penalty", PENALTIES, ids=repr)
def test_nothing_to_explain_or_nothing_to_explain_it_with(penalty):
    X, y = problem("")
    for fit in [
        fit_penalized(X, np.full(24, 0.1), penalty, 1, intercept=True),
        fit_penalized(0 * X, y, penalty, 1),
    ]:
        assert fit.converged and not fit.coef.any()


def test_structure_is_exact():
    X, y = problem("")
    assert np.count_nonzero(fit_penalized(X, y, PAIRS, 3).coef) in (2, 4, 6)
    assert 1 < len(set(fit_penalized(X, y, CHAIN, 1).coef)) < 8
    assert not fit_penalized(X, y, L1() + CHAIN, 100).coef.any()
    for penalty in [TraceNorm((4, 2)), TraceNorm((4, 2)) + 0.1 * Ridge()]:
        assert np.linalg.matrix_rank(fit_penalized(X, y, penalty, 5).coef.reshape(4, 2)) == 1


@pytest.mark.parametrize("penalty", [PAIRS, CHAIN, TraceNorm((4, 2)), Bridge(1.5)], ids=repr)
def test_an_easy_problem_takes_few_iterations_and_no_fallback(penalty, monkeypatch):
    monkeypatch.setattr(_admm, "_TRIAL", 60)
    monkeypatch.delattr(_barrier, "barrier")
    assert all(fit.converged for fit in penalized_path(*problem(""), penalty, [3, 0.3, 0.003]))


@pytest.mark.parametrize("shape", [(40, 12), (12, 40), (60, 400), (400, 300)])
def test_the_lasso_path_needs_no_fallback(shape, monkeypatch):
    monkeypatch.delattr(_lasso, "active_set")
    X, y = problem("repeated", *shape)
    for fit in penalized_path(X, y, L1(), np.geomspace(30, 0.003, 25)):
        pull = 2 * (y - X @ fit.coef) @ X / len(y) / fit.lam
        assert np.abs(pull).max() <= 1 + 1e-8
        assert np.allclose(pull[fit.coef != 0], np.sign(fit.coef[fit.coef != 0]))


@pytest.mark.parametrize("penalty", [L1(), ElasticNet(0.5), Ridge()], ids=repr)
@pytest.mark.parametrize("kind", ["", "wide", "repeated"])
def test_a_batch_of_lassos_needs_no_fallback(penalty, kind, monkeypatch):
    X, y = map(np.array, zip(*(problem(kind, seed=seed) for seed in range(20)), strict=True))
    alone = [penalized_path(X[k], y[k], penalty, [0.05, 1]) for k in range(20)]
    monkeypatch.delattr(_lasso, "active_set")
    for k, fit in enumerate(penalized_path(X, y, penalty, [0.05, 1])):
        assert np.allclose(fit.objective, [path[k].objective for path in alone], rtol=1e-10)


def test_lassos_full_of_ties():
    rng = np.random.default_rng(0)
    for _ in range(150):
        X, y = rng.integers(-1, 2, (4, 7)), rng.integers(-2, 3, 4)
        assert all(fit.converged for fit in penalized_path(X, y, L1(), [1, 0.5, 0.25, 0.01]))


@pytest.mark.parametrize(
    "penalty",
    [
        L1(),
        Ridge(),
        ElasticNet(0.01),
        Bridge(1.5),
        Group(np.arange(2000).reshape(-1, 4)),
        Fused([(j, j + 1) for j in range(1999)]),
        TraceNorm((50, 40)),
    ],
    ids=lambda penalty: type(penalty).__name__,
)
def test_many_features_need_no_square_matrix(penalty):
    X, y = problem("", 50, 2000)
    fit_penalized(X[:, :8], y, CHAIN, 1)  # Importing SciPy takes memory too.
    tracemalloc.start()
    fit = fit_penalized(X, y, penalty, 0.5)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.converged and most < 8 * X.nbytes
