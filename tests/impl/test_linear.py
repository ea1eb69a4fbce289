from fractions import Fraction

import numpy as np
import pytest
import sympy

import impl

rng = np.random.default_rng(0)


def exact_coefficients(X, y):
    """The least-squares solution of exactly these floats, in rational arithmetic."""
    A, b = (sympy.Matrix(np.vectorize(Fraction)(array)) for array in (X, y))
    return np.array((A.T * A).LUsolve(A.T * b), dtype=float).ravel()


def test_ill_conditioned_polynomial_keeps_seven_digits():
    x = np.linspace(-9, -3, 40)
    X, y = np.vander(x, 10, increasing=True), np.round(np.sin(x), 3)
    assert np.linalg.cond(X) > 1e13
    np.testing.assert_allclose(impl.least_squares(X, y), exact_coefficients(X, y), rtol=1e-7)


@pytest.mark.parametrize("gap", 10.0 ** -np.arange(0, 6, 0.5))
def test_accuracy_holds_on_both_sides_of_the_normal_equations_limit(gap):
    X = rng.normal(size=(12, 3))
    X[:, 2] = X[:, 0] + gap * X[:, 2]
    y = X @ [1, 2, 3]
    np.testing.assert_allclose(impl.least_squares(X, y), exact_coefficients(X, y), rtol=1e-9)


def test_a_huge_column_does_not_hide_a_small_one():
    X = np.column_stack([np.ones(50), rng.normal(5e6, 2e6, 50), rng.integers(0, 2, 50)])
    np.testing.assert_allclose(impl.least_squares(X, X @ [1, 1e-6, 10]), [1, 1e-6, 10], rtol=1e-9)


@pytest.mark.parametrize("exponent", [3, 30, 200])
def test_units_do_not_matter_at_full_rank(exponent):
    X, y = rng.normal(size=(9, 3)), rng.normal(size=9)
    units = 10.0 ** np.array([-exponent, 0, exponent])
    np.testing.assert_allclose(
        impl.least_squares(X * units, y) * units, impl.least_squares(X, y), rtol=1e-11
    )


@pytest.mark.parametrize(
    ("n", "p", "rank"), [(1, 2, 1), (3, 7, 3), (6, 4, 2), (4, 6, 2), (5, 3, 0), (50, 40, 40)]
)
def test_minimum_norm_in_the_columns_own_units(n, p, rank):
    X = rng.integers(-3, 4, (n, rank)) @ rng.integers(1, 9, (rank, p)) * 2.0 ** (np.arange(p) % 4)
    y = rng.normal(size=n)
    np.testing.assert_allclose(
        impl.least_squares(X, y), np.linalg.pinv(X, rcond=1e-12) @ y, atol=1e-9
    )


@pytest.mark.parametrize("unit", [1e-200, 1e-160, 1e-155, 1, 1e153, 1e200])
@pytest.mark.parametrize("gap", [1, 1e-2, 1e-3, 1e-5])
def test_a_wide_design_keeps_its_digits_in_any_unit(gap, unit):
    X, y = rng.normal(size=(3, 7)), rng.normal(size=3)
    X[2] = X[0] + gap * X[2]
    A, b = (sympy.Matrix(np.vectorize(Fraction)(array)) for array in (X, y))
    shortest = np.array(A.T * (A * A.T).LUsolve(b), dtype=float).ravel()
    found = impl.least_squares(X * unit, y) * unit
    np.testing.assert_allclose(found, shortest, rtol=0, atol=1e-9 * np.abs(shortest).max())


def test_a_row_of_rounding_errors_adds_nothing_to_the_rank():
    np.testing.assert_allclose(
        impl.least_squares([[1, 1, 1], [1e-20, -1e-20, 0]], [3, 1]), [1, 1, 1], rtol=1e-12
    )


def test_a_batch_may_mix_ranks_and_broadcast():
    X, y = rng.normal(size=(3, 1, 5, 2)), rng.normal(size=(4, 5))
    X[1, 0, :, 1], X[2] = 3 * X[1, 0, :, 0], 0
    expected = (np.linalg.pinv(X, rcond=1e-12) @ y[..., None])[..., 0]
    np.testing.assert_allclose(impl.least_squares(X, y), expected, atol=1e-12)


def test_no_columns_means_no_coefficients():
    assert impl.least_squares(np.empty((3, 0)), [1, 2, 3]).shape == (0,)
    assert impl.fixed_design_errors(np.empty((2, 0)), [1, 3], 2) == (5, 0, 7, 7, 0)


@pytest.mark.parametrize(("n", "p"), [(8, 3), (3, 8), (60, 40), (5, 40)])
@pytest.mark.parametrize("lam", [1e-6, 0.3])
def test_ridge_and_its_hat_matrix_use_the_mean_loss(n, p, lam):
    X, y = rng.normal(size=(n, p)), rng.normal(size=n)
    expected = np.linalg.solve(X.T @ X + n * lam * np.eye(p), X.T @ y)
    np.testing.assert_allclose(impl.ridge(X, y, lam), expected, atol=1e-8)
    np.testing.assert_allclose(impl.hat_matrix(X, lam) @ y, X @ expected, atol=1e-8)


def test_fixed_design_errors_count_the_rank():
    errors = impl.fixed_design_errors([[1, 2], [1, 2], [1, 2], [1, 2]], [0, 0, 2, 2], 2)
    np.testing.assert_allclose(errors, [1, 1 / 2, 5 / 2, 7 / 2, 1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: impl.least_squares([[1], [np.nan]], [1, 2]), "X contains NaN"),
        (lambda: impl.least_squares([[1], [2]], [1, np.inf]), "y contains NaN or an infinite"),
        (lambda: impl.least_squares([1, 2], [1, 2]), "X must have at least 2 axes"),
        (lambda: impl.least_squares([[1], [2]], [1, 2, 3]), "one value for each row"),
        (lambda: impl.least_squares(np.ones((2, 3, 1)), np.ones((4, 3))), "batches, do not match"),
        (lambda: impl.least_squares([[1], [2, 3]], [1, 2]), "rectangular"),
        (lambda: impl.least_squares([[1j]], [1]), "real numbers"),
        (lambda: impl.least_squares(np.empty((0, 2)), []), "no rows"),
        (lambda: impl.ridge([[1]], [1], -1), "lam must be a finite number at least 0"),
        (lambda: impl.predict([[1, 2]], [1]), "2 columns, but there are 1"),
        (lambda: impl.fixed_design_errors([[1]], [1], -1), "noise_variance"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("shape", [(500, 100, 3), (2, 30_000, 3)], ids=["many", "long"])
def test_problems_that_outgrow_one_block(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=shape[:2])
    expected = [np.linalg.lstsq(*problem)[0] for problem in zip(X, y, strict=True)]
    np.testing.assert_allclose(impl.least_squares(X, y), expected, rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("shape", [(6, 2), (2, 6), (40, 35), (3, 6, 2), (3, 2, 6)])
@pytest.mark.parametrize("lam", [0, 1])
def test_an_entry_that_is_not_finite_is_refused_by_every_method(bad, shape, lam):
    X = np.random.default_rng(0).standard_normal(shape)
    X.flat[-2] = bad
    for y in (np.zeros(shape[:-1]), np.ones((4, *shape[:-1]))):
        with pytest.raises(ValueError, match="X contains NaN or an infinite value"):
            impl.LinearLearner(lam)(X, y, np.ones((1, shape[-1])))
        for learner in (impl.LinearLearner(lam), lambda X, y, X_new: 0):
            with pytest.raises(ValueError, match="X contains NaN or an infinite value"):
                impl.cross_validate(learner, X, y, 2)


def test_a_sample_and_its_decomposition_do_not_depend_on_their_blocks():
    X, y = impl.GaussianLinear([1, -2], 4).sample(np.random.default_rng(1), 700, 100)
    stream = np.random.default_rng(1)
    assert np.array_equal(X, stream.standard_normal((700, 100, 2)))
    np.testing.assert_allclose(y, X @ [1, -2] + 2 * stream.standard_normal((700, 100)), atol=1e-14)
    weights = stream.dirichlet(np.ones(700))
    parts = impl.bias_variance(y, 0, 1, weights)
    np.testing.assert_allclose(parts.variance, weights @ (y - weights @ y) ** 2)
