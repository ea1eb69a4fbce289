from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Norm2, Trace

ORDER = 30
claim = th.Claim(
    "optimism",
    "The training error of least squares is optimistic by 2σ²p/n",
    number="1.18",
    title_ja="訓練誤差の楽観性",
    idea="""Each of the p coefficients fits one direction of the noise. That makes the training
    error smaller by σ²/n, and the error on fresh responses larger by just as much. The noise
    need not be Gaussian, and the model need not be right.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
i, j = th.Index("i", n), th.Index("j", n)
Phi = th.Matrix("Phi", n, p, about="the design: one row of features for each point")
Phi_new = th.Matrix("Phi_new", n, p, latex=r"\Phi'", about="the design at test time")
G = th.Matrix("G", p, p, about="the inverse of ΦᵀΦ")
m = th.Vector("m", n, fixed=True, about="the mean responses")
eps = th.Vector("eps", n, latex=r"\varepsilon", about="the training noise")
eps_new = th.Vector("eps_new", n, latex=r"\varepsilon'", about="the noise at test time")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance")
beta_hat = th.Vector("beta_hat", p, about="the fitted coefficients")

y = claim.define("y", m + eps, "the training responses")
H = claim.define("H", Phi @ G @ Phi.T, "the hat matrix")
b = claim.define("b", Norm2(m - H @ m) / n, "the squared bias")
train = claim.define("train", E(Norm2(y - Phi @ beta_hat)) / n, "the expected training error")
test = claim.define(
    "test", E(Norm2(m + eps_new - Phi_new @ beta_hat)) / n, "the expected test error"
)
optimism = claim.define("optimism", test - train, "how much the training error flatters")

assume = claim.assume
fixed = assume(
    "fixed-design", th.Fixed(Phi, G), "The design is fixed before the responses are seen."
)
full_rank = assume("full-rank", Eq(G @ Phi.T @ Phi, th.Identity(p)), "The design has rank p.")
normal = assume("least-squares", Eq(Phi.T @ Phi @ beta_hat, Phi.T @ y), "The fit is least squares.")
same_inputs = assume("same-inputs", Eq(Phi_new, Phi), "The test is at the same inputs.")
zero_mean = assume("zero-mean", Eq(E(eps), 0), "The noise has mean zero.")
equal = assume(
    "equal-variance", ForAll(i, Eq(th.Var(eps[i]), sigma2)), "Each noise has variance σ²."
)
independent = assume(
    "independent-noise", th.Independent(eps), "The points' noises are independent."
)
fresh = assume("fresh-noise", th.Independent(eps, eps_new), "The test noise is fresh.")
same_law = assume("same-noise-law", th.SameLaw(eps_new, eps), "The test noise has the same law.")

claim.conclude(
    Eq(train, b + sigma2 * (n - p) / n),
    Eq(test, sigma2 + b + sigma2 * p / n),
    Eq(optimism, 2 * sigma2 * p / n),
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
    Eq(G, G @ Phi.T @ Phi @ G.T, G.T),
    "ΦᵀΦ cancels on either side, so G is symmetric.",
    by=[full_rank],
)
projection = proof.step(
    th.And(Eq(H.T, H), Eq(H @ H, H)),
    "So H is an orthogonal projection.",
    by=[H, symmetric, full_rank],
)
trace = proof.step(
    Eq(Trace(H), Trace(G @ Phi.T @ Phi), p), "The trace is cyclic.", by=[H, full_rank]
)
known = proof.step(th.Fixed(H), "H depends on the design alone.", by=[H, fixed])
moments = proof.step(
    ForAll((i, j), Eq(E(eps[i] * eps[j]), sigma2 * th.Identity(n)[i, j])),
    "Different noises are uncorrelated, and each has variance σ².",
    by=[independent, zero_mean, equal],
)
quadratic = proof.step(
    th.And(Eq(E(eps @ H @ eps), sigma2 * Trace(H), sigma2 * p), Eq(E(Norm2(eps)), sigma2 * n)),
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
    probability: np.ndarray | None,
    design: ArrayLike,
    mean: ArrayLike,
    noise: np.ndarray,
    new_noise: np.ndarray,
    variance: float,
    lam: float = 0,
    new_design: ArrayLike | None = None,
) -> th.World:
    design = np.asarray(design, dtype=float)
    responses = mean + noise
    return th.World(
        probability,
        n=design.shape[-2],
        p=design.shape[-1],
        Phi=design,
        Phi_new=design if new_design is None else new_design,
        G=np.linalg.pinv(design.mT @ design),
        m=mean,
        eps=noise,
        eps_new=new_noise,
        sigma2=variance,
        beta_hat=impl.ridge(design, responses, lam)
        if lam
        else impl.least_squares(design, responses),
        H=impl.hat_matrix(design),
    )


def every_noise(design: ArrayLike, mean: ArrayLike, noise: impl.Finite) -> th.World:
    """Every pair of noise vectors. The closed forms of `impl` are checked against their averages."""
    probability, first, second = impl.outcomes(noise.iid(len(design)), noise.iid(len(design)))
    errors = impl.fixed_design_errors(design, mean, noise.variance)
    return regression(probability, design, mean, first, second, noise.variance).replace(
        b=errors.bias2, train=errors.train, test=errors.test, optimism=errors.optimism
    )


def two_points(
    design: Any = ((1,), (1,)),
    noise: Callable[..., Any] = lambda e: e,
    new_noise: Callable[..., Any] | None = None,
    variance: float = 1,
    **options: Any,
) -> th.World:
    """Two points with mean 0, whose noises are functions of independent signs."""
    probability, first, second = impl.outcomes(signs.iid(2), signs.iid(2))
    new = noise(second) if new_noise is None else new_noise(first, second)
    design = design(first) if callable(design) else design
    return regression(probability, design, np.zeros(2), noise(first), new, variance, **options)


def cubic_by_parabola(rng: np.random.Generator, size: int) -> th.World:
    x = np.linspace(-1, 1, 10)
    noise, new_noise = rng.exponential(size=(2, size, 10)) - 1
    return regression(None, np.vander(x, 3), 2 * x**3, noise, new_noise, variance=1)


@st.composite
def small_problems(draw: st.DrawFn) -> tuple[Any, ...]:
    rows = draw(st.integers(1, 3))
    design = draw(th.strategies.full_rank_matrices(rows, draw(st.integers(1, rows))))
    return design, draw(th.strategies.arrays(rows)), draw(th.strategies.distributions(centred=True))


signs = impl.Finite([-1, 1])
claim.example(
    "Two points, an intercept alone, mean 0, and noise of ±1.",
    every_noise,
    design=[[1], [1]],
    mean=[0, 0],
    noise=signs,
)
claim.exact(
    "A line through four points of a parabola, with skewed noise.",
    every_noise,
    design=[[1, 0], [1, 1], [1, 2], [1, 3]],
    mean=[0, 1, 4, 9],
    noise=impl.Finite([-1, 3], [3 / 4, 1 / 4]),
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

for assumption, text, change in [
    (independent, "Both points share one noise.", {"noise": lambda e: e[:, [0, 0]]}),
    (
        equal,
        "The variances are 1 and 9, and only the first point is fitted.",
        {"design": [[1], [0]], "noise": lambda e: e * [1, 3], "variance": 5},
    ),
    (
        zero_mean,
        "The noises have means 1 and −1. The gap survives; the levels do not.",
        {"noise": lambda e: e + np.array([1, -1])},
    ),
    (fresh, "The test repeats the training noise.", {"new_noise": lambda old, new: old}),
    (same_law, "The test noise is twice as large.", {"new_noise": lambda old, new: 2 * new}),
    (full_rank, "The one column appears twice.", {"design": [[1, 1], [1, 1]]}),
    (
        fixed,
        "The column is whichever of (1, 1) and (1, −1) fits better.",
        {"design": lambda e: (e * e[:, :1])[..., None]},
    ),
    (normal, "Ridge shrinks the fit by half.", {"lam": 1}),
    (same_inputs, "Train at x = 1 and test at x = 2.", {"new_design": [[2], [2]]}),
]:
    claim.counterexample(assumption, text, two_points, **change)

claim.near_miss(Eq(optimism, sigma2 * p / n), "The factor 2 is missing.", two_points)
claim.near_miss(Eq(optimism, 2 * sigma2 * (p + 1) / n), "An intercept counts extra.", two_points)
claim.near_miss(Eq(optimism, 2 * sigma2 * p / (n - 1)), "The divisor is n − 1.", simulation)

# Remark
spread = claim.remark(
    "covariance", "The fit has covariance σ²H, so σ²p/n is its variance, averaged over the inputs."
)
fitted = Phi @ beta_hat
variance = spread.define("variance", th.Mean(th.Var(fitted[i]), i), "the mean variance of the fit")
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
    lambda: every_noise(LINE, [0, 1, 4], signs).replace(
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
    x, sizes = (np.arange(20) + 0.5) / 20, np.arange(1, 21)
    mean, noise = np.sin(2 * np.pi * x), rng.normal(0, sigma, (2, 400, 20))
    designs = [np.cos(np.pi * np.outer(x, range(size))) for size in sizes]
    theory = [impl.fixed_design_errors(design, mean, sigma**2) for design in designs]
    fits = [impl.LinearLearner()(design, mean + noise[0], design) for design in designs]
    seen = np.array([impl.squared_loss(mean + noise, fit).mean(axis=(1, 2)) for fit in fits])
    return th.Plot(
        th.Dots("test error", sizes, seen[:, 1]),
        th.Dots("training error", sizes, seen[:, 0]),
        th.Line("test error", sizes, [errors.test for errors in theory]),
        th.Line("training error", sizes, [errors.train for errors in theory]),
        x="number of features p",
        y="mean squared error",
        note="Lines are the theorem; dots are the means of 400 simulations.",
    )
