from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Independent, Norm2, SameLaw, Trace

ORDER = 100
claim = th.Claim(
    "aic-unbiased",
    "For columns fixed beforehand, AIC is unbiased for the deviance on fresh responses",
    title_ja="AICの不偏性",
    idea="""The deviance is the squared error in units of σ², plus a constant. In those units the
    optimism of least squares is 2 for each coefficient, and AIC adds exactly that back. So AIC is
    a penalty on the number of non-zero coefficients whose weight comes from a theorem.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
i = th.Index("i", n)
Phi = th.Matrix("Phi", n, p, about="the chosen columns")
Phi_new = th.Matrix("Phi_new", n, p, latex=r"\Phi'", about="the same features at test time")
G = th.Matrix("G", p, p, about="the inverse of ΦᵀΦ")
m = th.Vector("m", n, about="the mean responses")
m_new = th.Vector("m_new", n, latex="m'", about="the mean responses at test time")
eps = th.Vector("eps", n, latex=r"\varepsilon", about="the training noise")
eps_new = th.Vector("eps_new", n, latex=r"\varepsilon'", about="the noise at test time")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance that AIC uses")

y = claim.define("y", m + eps, "the training responses")
beta_hat = claim.define("beta_hat", G @ Phi.T @ y, "the least-squares coefficients")
c = claim.define("c", n * th.Log(2 * th.pi * sigma2), "the constant of the Gaussian likelihood")
D = claim.define("D", Norm2(y - Phi @ beta_hat) / sigma2 + c, "the deviance")
D_new = claim.define(
    "D_new",
    Norm2(m_new + eps_new - Phi_new @ beta_hat) / sigma2 + c,
    "the deviance on fresh responses",
    latex="D'",
)
AIC = claim.define("AIC", D + 2 * p, "Akaike's criterion")

assume = claim.assume
fixed = assume(
    "fixed-columns", th.Fixed(Phi, G, m), "The inputs and the columns are fixed beforehand."
)
same_inputs = assume(
    "same-inputs", And(Eq(Phi_new, Phi), Eq(m_new, m)), "The test is at the same inputs."
)
full_rank = assume("full-rank", Eq(G @ Phi.T @ Phi, th.Identity(p)), "The columns have rank p.")
known = assume(
    "known-variance", ForAll(i, Eq(th.Var(eps[i]), sigma2)), "Each noise has variance σ²."
)
positive = assume(
    "noisy", sigma2 > 0, "There is noise.", no_counterexample="At σ² = 0 the deviance has no value."
)
white = assume(
    "independent-noise",
    And(Independent(eps), Eq(E(eps), 0)),
    "The noises are independent, with mean zero.",
)
fresh = assume(
    "fresh-noise",
    And(Independent(eps, eps_new), SameLaw(eps_new, eps)),
    "The test noise is an independent copy.",
)
claim.conclude(Eq(E(AIC), E(D_new)))

# Proof
proof = claim.proof()
train = proof.let("train", E(Norm2(y - Phi @ beta_hat)) / n, "the expected training error")
test = proof.let(
    "test", E(Norm2(m_new + eps_new - Phi_new @ beta_hat)) / n, "the expected test error"
)
symmetric = proof.step(
    Eq(G, G @ Phi.T @ Phi @ G.T, G.T),
    "ΦᵀΦ cancels on either side, so G is symmetric.",
    by=[full_rank],
)
other_side = proof.step(
    Eq(Phi.T @ Phi @ G, Phi.T @ Phi @ G.T, th.Identity(p)),
    "So G is an inverse from the right too.",
    by=[symmetric, full_rank],
)
normal = proof.step(
    Eq(Phi.T @ Phi @ beta_hat, Phi.T @ y),
    "So the normal equations hold.",
    by=[beta_hat, other_side],
)
optimism = proof.lemma(
    "optimism",
    "The two errors of least squares.",
    by=[fixed, same_inputs, full_rank, normal, known, white, fresh, y, train, test],
)
gap = proof.step(Eq(test, train + 2 * sigma2 * p / n), "Only that gap is needed.", by=[optimism])
scaled = proof.step(
    Eq(E(D_new) - E(D), n * (test - train) / sigma2),
    "The constants cancel, and the rest is n/σ² times the errors.",
    by=[D, D_new, c, train, test],
)
charged = proof.step(Eq(E(AIC), E(D) + 2 * p), "AIC adds 2p to the deviance.", by=[AIC])
proof.qed("That is just the difference.", by=[scaled, gap, charged, positive])


# Evidence
def regression(
    probability: np.ndarray | None,
    design: ArrayLike,
    mean: np.ndarray,
    noise: np.ndarray,
    new_noise: np.ndarray,
    variance: float,
    **change: Any,
) -> th.World:
    design = np.asarray(design, dtype=float)
    return th.World(
        probability,
        **{"n": design.shape[-2], "p": design.shape[-1], "sigma2": variance},
        **{"Phi": design, "Phi_new": design, "m": mean, "m_new": mean},
        **{
            "eps": noise,
            "eps_new": new_noise,
            "G": np.linalg.pinv(design.mT @ design, hermitian=True),
        },
        beta_hat=impl.least_squares(design, mean + noise),
        AIC=impl.aic(design, mean + noise, variance),
    ).replace(**change)


def every_noise(design: np.ndarray, mean: np.ndarray, noise: impl.Finite) -> th.World:
    probability, old, new = impl.outcomes(noise.iid(len(design)), noise.iid(len(design)))
    return regression(probability, design, mean, old, new, noise.variance)


def two_points(
    design: Any = ((1,), (1,)), noise: Any = lambda *both: both, variance: Any = 1, **change: Any
) -> th.World:
    """Two points with mean 0, whose noises are functions of independent signs."""
    probability, old, new = impl.outcomes(signs.iid(2), signs.iid(2))
    design = design(old) if callable(design) else design
    return regression(probability, design, np.zeros(2), *noise(old, new), variance, **change)


def cubic_by_parabola(rng: np.random.Generator, size: Any) -> th.World:
    x = np.linspace(-1, 1, 10)
    return regression(None, np.vander(x, 3), 2 * x**3, *rng.normal(0, 0.5, (2, size, 10)), 0.25)


signs = impl.Finite([-1, 1])
claim.example("Two points, an intercept alone, mean 0, and noise of ±1.", two_points)
claim.search(
    "One or two columns on three points, with any mean and any small noise law.",
    every_noise,
    design=st.integers(1, 2).flatmap(lambda size: th.strategies.full_rank_matrices(3, size)),
    mean=th.strategies.arrays(3),
    noise=th.strategies.distributions(max_size=2, centred=True),
)
simulation = claim.simulate(
    "A parabola fitted to a cubic at 10 points, with Gaussian noise.",
    cubic_by_parabola,
    resolution=0.5,
)

for assumption, text, change in [
    (
        fixed,
        "The column is whichever of (1, 1) and (1, −1) fits better.",
        {"design": lambda e: (e * e[:, :1])[..., None]},
    ),
    (same_inputs, "Train at x = 1 and test at x = 2.", {"Phi_new": [[2], [2]]}),
    (full_rank, "One column is counted twice.", {"design": [[1, 1], [1, 1]], "AIC": None}),
    (known, "AIC takes σ² to be 2, but it is 1.", {"variance": 2}),
    (white, "Both points share one noise.", {"noise": lambda *both: np.array(both)[..., [0, 0]]}),
    (fresh, "The test repeats the training noise.", {"noise": lambda old, new: (old, old)}),
]:
    claim.counterexample(assumption, text, two_points, **change)
claim.near_miss(Eq(E(D) + p, E(D_new)), "A coefficient costs 1.", two_points)
claim.near_miss(Eq(E(D) + p * th.Log(n), E(D_new)), "It costs log n, as in BIC.", simulation)

claim.cite(
    "Best-subset selection is NP-hard: so is finding the fewest columns that fit the responses "
    "to within a given error.",
    "B. K. Natarajan, Sparse Approximate Solutions to Linear Systems, SIAM J. Comput., 1995",
)

# Remark
random = claim.remark(
    "gaussian-inputs",
    "At fresh Gaussian inputs, with a correct support, AIC falls short by p(p + 1)/(n(n − p − 1)) "
    "a point, which is of the order 1/n².",
    assumes=[full_rank, known, positive, white],
)
beta = th.Vector("beta", p, fixed=True, about="the true coefficients")
Sigma = th.Matrix("Sigma", p, p, fixed=True, about="the covariance of an input")
T = th.Variable("T", n, p)
random.assume(
    "gaussian-inputs",
    ForAll(T, Eq(E(th.Exp(Trace(T.T @ Phi))), th.Exp(Trace(T @ Sigma @ T.T) / 2))),
    "The rows are independent centred Gaussians, said by their moment generating function.",
)
random.assume(
    "correct-support",
    And(Eq(m, Phi @ beta), Eq(m_new, Phi_new @ beta), Independent(eps, Phi)),
    "The mean is linear in the chosen columns, and the noise is independent of them.",
)
random.assume(
    "fresh-sample",
    And(Independent((Phi, eps), (Phi_new, eps_new)), SameLaw((Phi_new, eps_new), (Phi, eps))),
    "The test inputs and noise are an independent copy.",
)
enough = random.assume("enough-points", n >= p + 2, "There are at least p + 2 points.")
shortfall = (E(D_new) - E(AIC)) / n
random.conclude(Eq(shortfall, p * (p + 1) / (n * (n - p - 1))))
proof = random.proof()
wider = proof.trust(
    Eq(test - train, sigma2 * (p / n + p / (n - p - 1))),
    "The remark on Gaussian inputs in random-design-gap, which uses the inverse Wishart mean.",
)
proof.qed(
    "Divide by σ², and take away the 2p/n that AIC charges.",
    by=[scaled, wider, charged, positive, enough],
)


def gaussian_inputs(rng: np.random.Generator, size: Any) -> th.World:
    law = impl.GaussianLinear([1, -1, 2], noise_variance=0.25)
    (design, new_design), responses = law.sample(rng, 2, size, 18)
    mean, new_mean = design @ law.coef, new_design @ law.coef
    world = regression(None, design, mean, *(responses - [mean, new_mean]), law.noise_variance)
    return world.replace(Phi_new=new_design, m_new=new_mean, beta=law.coef, Sigma=np.eye(3))


simulation = random.simulate("18 points with three features.", gaussian_inputs, resolution=0.04)
random.near_miss(Eq(shortfall, 0), "AIC stays exactly unbiased.", simulation)


@claim.figure(
    """Polynomials fitted to 20 noisy values of a sine, averaged over 400 samples. The deviance
    falls with every coefficient; AIC follows the deviance on fresh responses instead."""
)
def tracking(rng: np.random.Generator) -> th.Plot:
    x, degrees = (np.arange(20) + 0.5) / 20, np.arange(1, 16)
    mean, constant = np.sin(2 * np.pi * x), 20 * np.log(2 * np.pi * 0.25)
    responses = rng.normal(mean, 0.5, (400, 20))
    designs = [impl.polynomial_basis(x, degree) for degree in degrees]
    theory = [impl.fixed_design_errors(design, mean, 0.25) for design in designs]
    scores = np.array([impl.aic(design, responses, 0.25).mean() for design in designs])
    return th.Plot(
        th.Dots("AIC", degrees + 1, scores),
        th.Line("fresh deviance", degrees + 1, [20 * e.test / 0.25 + constant for e in theory]),
        th.Dots("deviance", degrees + 1, scores - 2 * (degrees + 1)),
        th.Line("deviance", degrees + 1, [20 * e.train / 0.25 + constant for e in theory]),
        x="number of coefficients p",
        y="−2 log-likelihood",
        note="Lines are the expectations; dots are the means of the simulations.",
    )
