from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, E, Eq, Independent, Norm2, SameLaw, Trace
from theorems.catalogue._shared.designs import SIGNS, Noises
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.linear import (
    LinearModel,
    define_errors,
    gaussian_rows,
    independent_copy,
    inverts_gram,
    symmetric_inverse,
)
from theorems.theory.wishart import inverse_wishart_mean

ORDER = 60
claim = th.Claim(
    "random-design-gap",
    "At fresh inputs the training error is optimistic by at least 2σ²p/n",
    title_ja="ランダム計画での楽観性",
    theorem="""Fit a correct linear model by least squares on random inputs of rank p, with
    independent white noise of variance σ². On an independent copy of the n points, the expected
    error exceeds the expected training error by at least 2σ²p/n.""",
    idea="""The formula 2σ²p/n tests the fit where it was trained. Fresh inputs also probe the
    directions that the training inputs happened to cover badly, and there the coefficients are
    least certain. On average that costs more than the well-covered directions save.""",
)

# Statement
model = LinearModel(claim)
n, p, i, j = model.n, model.p, model.i, model.j
X, X_new, G, beta = model.X, model.X_new, model.G, model.beta
eps, eps_new, sigma2 = model.eps, model.eps_new, model.sigma2
G_new = th.Matrix("G_new", p, p, latex="G'", about="the inverse of X′ᵀX′")

y = claim.define("y", X @ beta + eps, "the training responses, from a correct model")
beta_hat = claim.define("beta_hat", G @ X.T @ y, "the least-squares coefficients")
train, test = define_errors(claim, y - X @ beta_hat, X_new @ beta + eps_new - X_new @ beta_hat)
gap = claim.define("gap", test - train, "how much the training error flatters")

assume = claim.assume
full_rank = assume(
    "full-rank",
    And(inverts_gram(G, X), inverts_gram(G_new, X_new)),
    "The inputs always have rank p.",
)
fresh_inputs = assume(
    "fresh-inputs",
    independent_copy((X_new, G_new), (X, G)),
    "The test inputs are an independent copy of the training inputs.",
)
separate = assume(
    "separate-noise", Independent(eps, (X, G, X_new)), "The noise is independent of the inputs."
)
white = model.assume_white()
fresh_noise = assume(
    "fresh-noise",
    And(Independent(eps_new, (X, G, X_new, eps)), SameLaw(eps_new, eps)),
    "The test noise is a copy of the training noise, independent of all else.",
)
bound = 2 * sigma2 * p / n
claim.conclude(gap >= bound)

# Proof
proof = claim.proof()
symmetric = proof.step(
    And(symmetric_inverse(G, X), symmetric_inverse(G_new, X_new)),
    "The inverse of a symmetric matrix is symmetric.",
    by=[full_rank],
)
solved = proof.step(
    Eq(beta_hat, beta + G @ X.T @ eps),
    "The fit is the truth plus noise.",
    by=[beta_hat, y, full_rank],
)
H = proof.let("H", X @ G @ X.T, "the hat matrix")
M = proof.let("M", X_new @ G @ X.T, "what takes the responses to the predictions")
M_new = proof.let("M_new", X_new @ G_new @ X.T, "the same with G′", latex="M'")
training = proof.step(
    Eq(train, sigma2 * E(n - 2 * Trace(H) + Trace(H.T @ H)) / n),
    "The residual is (I − H)ε, and a quadratic form in the noise picks out a trace.",
    by=[train, solved, y, H, separate, white],
)
testing = proof.step(
    Eq(test, sigma2 + sigma2 * E(Trace(M.T @ M)) / n),
    "Likewise the test residual is ε′ − Mε.",
    by=[test, solved, M, separate, white, fresh_noise],
)
projection = proof.step(
    Eq(Trace(H.T @ H), Trace(H), p), "H is a projection of rank p.", by=[H, full_rank, symmetric]
)
spread = Trace(X_new.T @ X_new @ G)
mirrored = Trace(X.T @ X @ G_new)
size = proof.step(Eq(Trace(M.T @ M), spread), "XᵀX cancels one G.", by=[M, full_rank, symmetric])
exact = proof.step(
    Eq(gap, sigma2 * (p + E(spread)) / n),
    "Subtract. At the same inputs this trace would be p.",
    by=[gap, training, testing, projection, size],
)
distance = th.Sum(th.Sum((M[i, j] - M_new[i, j]) ** 2, j), i)
square = proof.step(
    Eq(spread + mirrored - 2 * p, distance),
    "The trace and its mirror image exceed 2p by a sum of squares.",
    by=[M, M_new, full_rank, symmetric],
)
both = proof.step(spread + mirrored >= 2 * p, "Squares are never negative.", by=[square])
swapped = proof.step(
    Eq(E(mirrored), E(spread)), "The two sets of inputs can change places.", by=[fresh_inputs]
)
variance = proof.step(
    Eq(sigma2, E(Norm2(eps)) / n), "σ² is a mean square, so it is not negative.", by=[white]
)
proof.qed("So the trace is at least p on average.", by=[exact, both.expected(), swapped, variance])


# Evidence
def regression(
    X: Any, X_new: Any, beta: Any, noise: Noises, invert: Any = np.linalg.pinv
) -> th.World:
    beta_hat = impl.least_squares(X, impl.predict(X, beta) + noise.old)
    world = noise.world(p=len(beta), X=X, X_new=X_new, beta=beta, beta_hat=beta_hat)
    return world.replace(G=invert(X.mT @ X), G_new=invert(X_new.mT @ X_new))


def one_feature(values: ArrayLike, n: int = 2) -> impl.Finite:
    return impl.Finite(np.c_[values]).iid(n)


ONE_OR_TWO, MIXING = one_feature([1, 2]), np.triu(np.ones((4, 4)))


def every_sample(
    designs: impl.Finite = ONE_OR_TWO,
    coef: float = 0,
    noise: impl.Finite = SIGNS,
    tie: Any = lambda X, eps, eps_new: (eps, eps_new),
    test_scale: float = 1,
) -> th.World:
    """Every choice of two designs and two noise vectors, which `tie` may make dependent."""
    n, p = designs.values.shape[1:]
    probability, X, X_new, *noises = impl.outcomes(designs, designs, noise.iid(n), noise.iid(n))
    tied = Noises(*tie(X, *noises), noise.variance, probability)
    return regression(X, test_scale * X_new, np.full(p, coef), tied)


def gaussian_inputs(rng: np.random.Generator, size: Any) -> th.World:
    """20 points with four features. The closed form of `impl` is for the remark."""
    X, X_new = rng.normal(size=(2, size, 20, 4)) @ MIXING
    noise = Noises(*rng.normal(size=(2, size, 20)), 1)
    errors = impl.min_norm_errors(20, 4, signal=4, noise_variance=1)
    world = regression(X, X_new, np.ones(4), noise, np.linalg.inv)
    return world.replace(Sigma=MIXING.T @ MIXING, formula=errors.test - errors.train)


def two_designs(p: int) -> st.SearchStrategy[Any]:
    return st.tuples(*[th.strategies.full_rank_matrices(2, p)] * 2).map(impl.Finite)


def noisy_at_zero() -> th.World:
    def tie(X: Any, eps: Any, new: Any) -> Any:
        return eps * (X[..., 0] == 0), new * (new[:, :1] * new[:, 1:] == [1, -1])

    return every_sample(impl.Finite([[[1], [0]], [[0], [1]]]), tie=tie).replace(sigma2=1 / 2)


claim.example(
    "One point, whose x is 1 or 2, with slope 0 and noise of ±1.",
    every_sample,
    designs=one_feature([1, 2], n=1),
)
claim.example("The same with two points.", every_sample)
claim.exact("With x = ±1 the bound is met exactly.", every_sample, designs=one_feature([-1, 1]))
claim.search(
    "One of two designs with two points and one or two features.",
    every_sample,
    designs=st.integers(1, 2).flatmap(two_designs),
    coef=th.strategies.fractions(-2, 2),
    noise=th.strategies.distributions(max_size=2, centred=True),
)

claim.counterexample(
    full_rank,
    "x is 0 or 1. When both are 0, the shortest solution is the true slope 0.",
    every_sample,
    designs=one_feature([0, 1]),
)
claim.counterexample(
    fresh_inputs, "The test inputs are half as large.", every_sample, test_scale=1 / 2
)
claim.counterexample(
    separate, "One x is 1 and the other 0, and only the point at 0 is noisy.", noisy_at_zero
)
claim.counterexample(
    white,
    "Both x are 1, and the two noises cancel.",
    every_sample,
    designs=one_feature([1]),
    tie=lambda X, eps, new: (eps[:, :1] * [1, -1], new[:, :1] * [1, -1]),
)
claim.counterexample(
    fresh_noise,
    "The test repeats the training noise.",
    every_sample,
    tie=lambda X, eps, _: (eps, eps),
)
claim.near_miss(Eq(gap, bound), "Fresh inputs change nothing.", every_sample)
claim.near_miss(gap > bound, "They always cost more.", every_sample, designs=one_feature([-1, 1]))

# Remark
normal = claim.remark(
    "gaussian",
    "For centred Gaussian inputs without an intercept the gap is σ²(p/n + p/(n − p − 1)), "
    "whatever their covariance.",
)
Sigma = th.Matrix("Sigma", p, p, fixed=True, about="the covariance of an input")
formula = normal.define("formula", sigma2 * (p / n + p / (n - p - 1)), "the gap in closed form")
gaussian = normal.assume(
    "gaussian-inputs",
    gaussian_rows(X, Sigma),
    "The rows are independent centred Gaussians, said by their moment generating function.",
)
enough = normal.assume("enough-points", n >= p + 2, "There are at least p + 2 points.")
normal.conclude(Eq(gap, formula))
proof = normal.proof()
wishart = proof.use(
    inverse_wishart_mean(proof, X, G, Sigma), "That applies here.", by=[gaussian, full_rank, enough]
)
factored = proof.step(
    Eq(E(spread), Trace(E(X.T @ X) @ E(G))),
    "The test inputs are independent of G, and have the law of X.",
    by=[fresh_inputs],
)
mean = proof.step(Eq(E(spread), n * p / (n - p - 1)), "Take the trace.", by=[factored, wishart])
proof.qed("Put that into the exact gap.", by=[exact, mean, formula, enough])
simulation = normal.simulate(
    "20 points with four correlated features and σ = 1, where the gap is 7/15.",
    gaussian_inputs,
    resolution=0.033,
)
normal.near_miss(Eq(gap, bound), "The bound is met exactly.", simulation)


@claim.figure(
    """Least squares on 20 points with Gaussian inputs and σ = 1. With few features the gap is close
    to the bound; it leaves the bound far behind as p nears n."""
)
def widening(rng: np.random.Generator) -> th.Plot:
    sizes, seen = np.arange(1, 15), []
    for size in sizes:
        law = impl.GaussianLinear(np.ones(size))
        inputs, responses = law.sample(rng, 500, 20)
        coef = impl.least_squares(inputs, responses)
        losses = impl.squared_loss(responses, impl.predict(inputs, coef))
        seen.append(law.risk(coef) - losses.mean(axis=1))
    theory = [impl.min_norm_errors(20, size, signal=size, noise_variance=1) for size in sizes]
    return th.Plot(
        mean_dots("fresh inputs", sizes, seen),
        th.Line("fresh inputs", sizes, [errors.test - errors.train for errors in theory]),
        th.Line("the bound 2σ²p/n", sizes, 2 * sizes / 20),
        x="number of features p",
        y="test − training error",
        note="The solid line is the exact gap; dots are the means of 500 simulations.",
    )
