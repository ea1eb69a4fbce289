from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Independent, Norm2, SameLaw, Trace

ORDER = 60
claim = th.Claim(
    "random-design-gap",
    "At fresh inputs the training error is optimistic by at least 2σ²p/n",
    title_ja="ランダム計画での楽観性",
    idea="""The formula 2σ²p/n tests the fit where it was trained. Fresh inputs also probe the
    directions that the training inputs happened to cover badly, and there the coefficients are
    least certain. On average that costs more than the well-covered directions save.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
i, j = th.Index("i", n), th.Index("j", n)
X = th.Matrix("X", n, p, about="the training inputs, one to a row")
X_new = th.Matrix("X_new", n, p, latex="X'", about="as many test inputs")
G = th.Matrix("G", p, p, about="the inverse of XᵀX")
G_new = th.Matrix("G_new", p, p, latex="G'", about="the same for the test inputs")
beta = th.Vector("beta", p, fixed=True, about="the true coefficients")
eps = th.Vector("eps", n, latex=r"\varepsilon", about="the training noise")
eps_new = th.Vector("eps_new", n, latex=r"\varepsilon'", about="the noise at test time")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance")

y = claim.define("y", X @ beta + eps, "the training responses, from a correct model")
beta_hat = claim.define("beta_hat", G @ X.T @ y, "the least-squares coefficients")
train = claim.define("train", E(Norm2(y - X @ beta_hat)) / n, "the expected training error")
test = claim.define(
    "test", E(Norm2(X_new @ beta + eps_new - X_new @ beta_hat)) / n, "the expected test error"
)
gap = claim.define("gap", test - train, "how much the training error flatters")

assume = claim.assume
full_rank = assume(
    "full-rank",
    And(Eq(G @ X.T @ X, Identity(p)), Eq(G_new @ X_new.T @ X_new, Identity(p))),
    "The inputs always have rank p.",
)
fresh_inputs = assume(
    "fresh-inputs",
    And(Independent((X, G), (X_new, G_new)), SameLaw((X_new, G_new), (X, G))),
    "The test inputs are an independent copy of the training inputs.",
)
separate = assume(
    "separate-noise", Independent(eps, (X, G, X_new)), "The noise is independent of the inputs."
)
white = assume(
    "white-noise",
    And(Eq(E(eps), 0), ForAll((i, j), Eq(E(eps[i] * eps[j]), sigma2 * Identity(n)[i, j]))),
    "The noises are uncorrelated, with mean zero and variance σ².",
)
fresh_noise = assume(
    "fresh-noise",
    And(Independent(eps_new, (X, G, X_new, eps)), SameLaw(eps_new, eps)),
    "The test noise is a copy of the training noise, independent of all else.",
)
claim.conclude(gap >= 2 * sigma2 * p / n)

# Proof
proof = claim.proof()
symmetric = proof.step(
    And(Eq(G, G @ X.T @ X @ G.T, G.T), Eq(G_new, G_new @ X_new.T @ X_new @ G_new.T, G_new.T)),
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
    probability: np.ndarray | None,
    inputs: np.ndarray,
    new_inputs: np.ndarray,
    noise: np.ndarray,
    new_noise: np.ndarray,
    coef: np.ndarray,
    variance: float,
    invert: Callable[..., Any],
) -> th.World:
    return th.World(
        probability,
        **{"n": inputs.shape[1], "p": inputs.shape[2], "beta": coef, "sigma2": variance},
        **{"X": inputs, "X_new": new_inputs, "eps": noise, "eps_new": new_noise},
        **{"G": invert(inputs.mT @ inputs), "G_new": invert(new_inputs.mT @ new_inputs)},
        beta_hat=impl.least_squares(inputs, impl.predict(inputs, coef) + noise),
    )


def every_sample(
    designs: Any,
    coef: Any = 0,
    noise: Any = None,
    change: Any = lambda *draws: draws,
    variance: Any = None,
) -> th.World:
    """Every choice of two designs and two noise vectors, to which `change` may do something."""
    noise = noise or signs
    noises = noise.iid(designs.values.shape[1])
    probability, *draws = impl.outcomes(designs, designs, noises, noises)
    coef, variance = np.full(designs.values.shape[2], coef), variance or noise.variance
    return regression(probability, *change(*draws), coef, variance, np.linalg.pinv)


def gaussian_inputs(rng: np.random.Generator, size: Any) -> th.World:
    """20 points with four features. The closed form of `impl` is for the remark."""
    draws = *rng.normal(size=(2, size, 20, 4)) @ MIXING, *rng.normal(size=(2, size, 20))
    errors = impl.min_norm_errors(20, 4, signal=4, noise_variance=1)
    return regression(None, *draws, np.ones(4), 1, np.linalg.inv).replace(
        Sigma=MIXING.T @ MIXING, formula=errors.test - errors.train
    )


def one_feature(values: ArrayLike, n: int = 2) -> impl.Finite:
    return impl.Finite(np.c_[values]).iid(n)


def two_designs(p: int) -> st.SearchStrategy[Any]:
    return st.tuples(*[th.strategies.full_rank_matrices(2, p)] * 2).map(impl.Finite)


signs, MIXING = impl.Finite([-1, 1]), np.triu(np.ones((4, 4)))
one_or_two = one_feature([1, 2])
claim.example(
    "One point, whose x is 1 or 2, with slope 0 and noise of ±1.",
    every_sample,
    designs=one_feature([1, 2], n=1),
)
claim.example("The same with two points.", every_sample, designs=one_or_two)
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
    fresh_inputs,
    "The test inputs are half as large.",
    every_sample,
    designs=one_or_two,
    change=lambda X, X_new, eps, eps_new: (X, X_new / 2, eps, eps_new),
)
claim.counterexample(
    separate,
    "One x is 1 and the other 0, and only the point at 0 is noisy.",
    every_sample,
    designs=impl.Finite([[[1], [0]], [[0], [1]]]),
    change=lambda X, X_new, eps, new: (
        X,
        X_new,
        eps * (X[..., 0] == 0),
        new * (new[:, :1] * new[:, 1:] == [1, -1]),
    ),
    variance=1 / 2,
)
claim.counterexample(
    white,
    "Both x are 1, and the two noises cancel.",
    every_sample,
    designs=one_feature([1]),
    change=lambda X, X_new, eps, new: (X, X_new, eps[:, :1] * [1, -1], new[:, :1] * [1, -1]),
)
claim.counterexample(
    fresh_noise,
    "The test repeats the training noise.",
    every_sample,
    designs=one_or_two,
    change=lambda X, X_new, eps, eps_new: (X, X_new, eps, eps),
)
claim.near_miss(
    Eq(gap, 2 * sigma2 * p / n), "Fresh inputs change nothing.", every_sample, designs=one_or_two
)
claim.near_miss(
    gap > 2 * sigma2 * p / n, "They always cost more.", every_sample, designs=one_feature([-1, 1])
)

# Remark
normal = claim.remark(
    "gaussian",
    "For centred Gaussian inputs without an intercept the gap is σ²(p/n + p/(n − p − 1)), "
    "whatever their covariance.",
)
Sigma = th.Matrix("Sigma", p, p, fixed=True, about="the covariance of an input")
T = th.Variable("T", n, p)
formula = normal.define("formula", sigma2 * (p / n + p / (n - p - 1)), "the gap in closed form")
gaussian = normal.assume(
    "gaussian-inputs",
    ForAll(T, Eq(E(th.Exp(Trace(T.T @ X))), th.Exp(Trace(T @ Sigma @ T.T) / 2))),
    "The rows are independent centred Gaussians, said by their moment generating function.",
)
enough = normal.assume("enough-points", n >= p + 2, "There are at least p + 2 points.")
normal.conclude(Eq(gap, formula))
proof = normal.proof()
wishart = proof.trust(
    Eq(E(spread), n * p / (n - p - 1)),
    "The mean of an inverse Wishart matrix: G has mean Σ⁻¹/(n − p − 1), and X′ᵀX′ has mean nΣ.",
)
proof.qed("Put that into the exact gap.", by=[exact, wishart, formula, enough])
simulation = normal.simulate(
    "20 points with four correlated features and σ = 1, where the gap is 7/15.",
    gaussian_inputs,
    resolution=0.033,
)
normal.near_miss(Eq(gap, 2 * sigma2 * p / n), "The bound is met exactly.", simulation)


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
        th.Dots("fresh inputs", sizes, np.mean(seen, axis=1), 2 * np.std(seen, axis=1) / 500**0.5),
        th.Line("fresh inputs", sizes, [errors.test - errors.train for errors in theory]),
        th.Line("the bound 2σ²p/n", sizes, 2 * sizes / 20),
        x="number of features p",
        y="test − training error",
        note="The solid line is the exact gap; dots are the means of 500 simulations.",
    )
