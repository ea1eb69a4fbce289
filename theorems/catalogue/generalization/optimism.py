from dataclasses import replace
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from sympy.stats.rv import RandomSymbol

import impl
import theorems as th
from theorems import And, E, Eq, Fixed, ForAll, Independent, Norm2, Trace, Var
from theorems.catalogue._shared import designs
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.designs import INTERCEPT, SELECTED, SIGNS, TWO_SIGNS, Noises
from theorems.strategies import arrays, distributions
from theorems.theory.linear import LinearModel, define_errors, symmetric_inverse

ORDER = 30
claim = th.Claim(
    "optimism",
    "The training error of least squares is optimistic by 2σ²p/n",
    number="1.18",
    title_ja="訓練誤差の楽観性",
    theorem="""Fit least squares on a fixed design of n points and rank p, under independent noise
    of mean 0 and variance σ². With b the squared bias, the expected training error is b + σ²(n −
    p)/n, and the expected error on fresh responses at the same inputs is larger by 2σ²p/n.""",
    idea="""Each of the p coefficients fits one direction of the noise. That makes the training
    error smaller by σ²/n, and the error on fresh responses larger by just as much. The noise
    need not be Gaussian, and the model need not be right.""",
)

# Statement
model = LinearModel(claim, design="Phi")
n, p, i, j = model.n, model.p, model.i, model.j
Phi, Phi_new, G = model.X, model.X_new, model.G
eps, eps_new, sigma2 = model.eps, model.eps_new, model.sigma2
m = th.Vector("m", n, fixed=True, about="the mean responses")
beta_hat = th.Vector("beta_hat", p, about="the fitted coefficients")

y = claim.define("y", m + eps, "the training responses")
H = claim.define("H", Phi @ G @ Phi.T, "the hat matrix")
b = claim.define("b", Norm2(m - H @ m) / n, "the squared bias")
train, test = define_errors(claim, y - Phi @ beta_hat, m + eps_new - Phi_new @ beta_hat)
optimism = claim.define("optimism", test - train, "how much the training error flatters")

assume = claim.assume
fixed = assume("fixed-design", Fixed(Phi, G), "The design is fixed before the responses are seen.")
full_rank = model.assume_full_rank()
normal = assume("least-squares", Eq(Phi.T @ Phi @ beta_hat, Phi.T @ y), "The fit is least squares.")
same_inputs = assume("same-inputs", Eq(Phi_new, Phi), "The test is at the same inputs.")
zero_mean = assume("zero-mean", Eq(E(eps), 0), "The noise has mean zero.")
equal = assume("equal-variance", ForAll(i, Eq(Var(eps[i]), sigma2)), "Each noise has variance σ².")
independent = assume("independent-noise", Independent(eps), "The points' noises are independent.")
fresh = assume("fresh-noise", Independent(eps, eps_new), "The test noise is fresh.")
same_law = assume("same-noise-law", th.SameLaw(eps_new, eps), "The test noise has the same law.")

claim.conclude(
    Eq(train, b + sigma2 * (n - p) / n),
    Eq(test, sigma2 + b + sigma2 * p / n),
    Eq(optimism, 2 * sigma2 * p / n),
    lead=2,
)

# Proof
proof = claim.proof()
solved = proof.step(
    Eq(beta_hat, G @ Phi.T @ Phi @ beta_hat, G @ Phi.T @ y),
    "Multiply the normal equations by G.",
    by=[full_rank, normal],
)
fit = proof.step(Eq(Phi @ beta_hat, H @ y), "So H takes the responses to the fit.", by=[solved, H])
symmetric = proof.step(
    symmetric_inverse(G, Phi), "ΦᵀΦ cancels on either side, so G is symmetric.", by=[full_rank]
)
projection = proof.step(
    And(Eq(H.T, H), Eq(H @ H, H)), "So H is an orthogonal projection.", by=[H, symmetric, full_rank]
)
trace = proof.step(
    Eq(Trace(H), Trace(G @ Phi.T @ Phi), p), "The trace is cyclic.", by=[H, full_rank]
)
known = proof.step(Fixed(H), "H depends on the design alone.", by=[H, fixed])
moments = proof.step(
    model.moments,
    "Different noises are uncorrelated, and each has variance σ².",
    by=[independent, zero_mean, equal],
)
quadratic = proof.step(
    And(Eq(E(eps @ H @ eps), sigma2 * Trace(H), sigma2 * p), Eq(E(Norm2(eps)), sigma2 * n)),
    "So a quadratic form in the noise picks out the trace of its matrix.",
    by=[moments, known, trace],
)
training = proof.step(
    Eq(train, b + E(Norm2(eps) - eps @ H @ eps) / n),
    "The residual is (I − H)m + (I − H)ε, and the cross term has mean zero.",
    by=[train, fit, y, b, projection, known, zero_mean],
)
testing = proof.step(
    Eq(test, b + E(Norm2(eps) + eps @ H @ eps) / n),
    "The test residual is (I − H)m + ε′ − Hε, and all cross terms have mean zero.",
    by=[test, same_inputs, fit, y, b, projection, known, zero_mean, fresh, same_law],
)
proof.qed(
    "Put in the two quadratic forms, and subtract.", by=[training, testing, quadratic, optimism]
)


# Evidence
def regression(
    design: Any = INTERCEPT, mean: Any = (0, 0), noise: Noises = TWO_SIGNS, **change: Any
) -> th.World:
    """By default, two points with mean 0 whose noises are independent signs."""
    world = designs.least_squares_fit(design, mean, noise)
    return world.replace(H=batched(impl.hat_matrix, design), **change)


def every_noise(design: Any = INTERCEPT, mean: Any = (0, 0), noise: Any = SIGNS) -> th.World:
    """Every pair of noise vectors. The closed forms of `impl` are checked against their averages."""
    errors = batched(impl.fixed_design_errors, design, mean, noise_variance=noise.variance)
    world = regression(design, mean, designs.every_pair(len(design), noise))
    world = world.replace(train=errors.train, test=errors.test)
    return world.replace(b=errors.bias2, optimism=errors.optimism)


def cubic_by_parabola(rng: np.random.Generator, size: int) -> th.World:
    x, noises = np.linspace(-1, 1, 10), rng.exponential(size=(2, size, 10)) - 1
    return regression(np.vander(x, 3), 2 * x**3, Noises(*noises, 1))


def any_line() -> th.World:
    x = np.array(sympy.symbols("x:3", positive=True))
    slope, sigma = sympy.Symbol("beta", real=True), sympy.Symbol("sigma", positive=True)
    old, new = ([RandomSymbol(f"{name}{k}") for k in range(3)] for name in "ef")
    design = {"Phi": x[:, None], "Phi_new": x[:, None], "G": [[1 / (x @ x)]]}
    world = th.World(n=3, p=1, **design, m=slope * x, eps=old, eps_new=new, sigma2=sigma**2)
    return world.replace(beta_hat=[slope + x @ old / (x @ x)])


@st.composite
def small_problems(draw: st.DrawFn) -> tuple[Any, ...]:
    design = draw(designs.small_designs())
    return design, draw(arrays(len(design))), draw(distributions(centred=True))


claim.example("Two points, an intercept alone, mean 0, and noise of ±1.", every_noise)
claim.derive("A line through the origin, at any three inputs, with noise of any law.", any_line)
claim.exact(
    "A line through four points of a parabola, with skewed noise.",
    lambda: every_noise([[1, 0], [1, 1], [1, 2], [1, 3]], mean=[0, 1, 4, 9], noise=designs.SKEWED),
)
claim.search(
    "Designs of up to three points, with any mean and any small noise law.",
    lambda problem: every_noise(*problem),
    problem=small_problems(),
)
simulation = claim.simulate(
    "A parabola fitted to a cubic at 10 points, with exponential noise.",
    cubic_by_parabola,
    resolution=0.03,
)

unequal = replace(TWO_SIGNS.map(lambda e: e * [1, 3]), variance=5)
shifted = TWO_SIGNS.map(lambda e: e + np.array([1, -1]))
doubled = replace(TWO_SIGNS, new=2 * TWO_SIGNS.new)
for assumption, text, change in [
    (independent, "Both points share one noise.", {"noise": designs.ONE_FOR_BOTH}),
    (
        equal,
        "The variances are 1 and 9, and only the first point is fitted.",
        {"design": [[1], [0]], "noise": unequal},
    ),
    (
        zero_mean,
        "The noises have means 1 and −1. The gap survives; the levels do not.",
        {"noise": shifted},
    ),
    (fresh, "The test repeats the training noise.", {"noise": designs.REPEATED}),
    (same_law, "The test noise is twice as large.", {"noise": doubled}),
    (full_rank, "The one column appears twice.", {"design": [[1, 1], [1, 1]]}),
    (fixed, "The column is whichever of (1, 1) and (1, −1) fits better.", {"design": SELECTED}),
    (
        normal,
        "Ridge shrinks the fit by half.",
        {"beta_hat": impl.ridge(INTERCEPT, TWO_SIGNS.old, 1)},
    ),
    (same_inputs, "Train at x = 1 and test at x = 2.", {"Phi_new": [[2], [2]]}),
]:
    claim.counterexample(assumption, text, regression, **change)

claim.near_miss(Eq(optimism, sigma2 * p / n), "The factor 2 is missing.", regression)
claim.near_miss(Eq(optimism, 2 * sigma2 * (p + 1) / n), "An intercept counts extra.", regression)
claim.near_miss(Eq(optimism, 2 * sigma2 * p / (n - 1)), "The divisor is n − 1.", simulation)

# Remark
spread = claim.remark(
    "covariance", "The fit has covariance σ²H, so σ²p/n is its variance, averaged over the inputs."
)
fitted = Phi @ beta_hat
variance = spread.define("variance", th.Mean(Var(fitted[i]), i), "the mean variance of the fit")
covariance = ForAll((i, j), Eq(th.Cov(fitted[i], fitted[j]), sigma2 * H[i, j]))
spread.conclude(covariance, Eq(variance, sigma2 * p / n))
proof = spread.proof()
sandwich = proof.step(
    ForAll((i, j), Eq(th.Cov(fitted[i], fitted[j]), sigma2 * (H @ H.T)[i, j], sigma2 * H[i, j])),
    "The random part of the fit is Hε, and HHᵀ = H.",
    by=[fit, y, known, zero_mean, moments, projection],
)
proof.qed("The diagonal adds up to the trace.", by=[sandwich, variance, trace])
LINE = [[1, 0], [1, 1], [1, 2]]
spread.example(
    "A line through three points.",
    lambda: every_noise(LINE, [0, 1, 4]).replace(
        variance=impl.fixed_design_errors(LINE, [0, 1, 4], 1).variance
    ),
)


@claim.figure(
    """Least squares on 20 points, with more and more cosine features. The training error keeps
    falling, while the test error turns back up; the gap between them grows by 2σ²/n a feature.""",
    slider="noise σ",
    values=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
    start=0.4,
)
def gap(rng: np.random.Generator, sigma: float) -> th.Plot:
    sizes = np.arange(1, 21)
    cosines = [np.cos(np.pi * np.outer(designs.INPUTS, range(size))) for size in sizes]
    return th.Plot(
        *designs.error_curves(rng, sizes, cosines, sigma),
        x="number of features p",
        y="mean squared error",
        note="Lines are the theorem; dots are the means of 400 simulations.",
    )
