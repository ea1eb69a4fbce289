from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Independent, Norm2, Trace, Var
from theorems.catalogue._shared import designs
from theorems.catalogue._shared.designs import INTERCEPT, SELECTED, TWO_SIGNS, Noises
from theorems.theory.linear import LinearModel, gaussian_rows, independent_copy, symmetric_inverse
from theorems.theory.wishart import inverse_wishart_mean

ORDER = 100
claim = th.Claim(
    "aic-unbiased",
    "For columns fixed beforehand, AIC is unbiased for the deviance on fresh responses",
    title_ja="AICの不偏性",
    theorem="""Fit least squares on p independent columns that are fixed beforehand, under
    independent noise of mean 0 and known variance. The deviance plus 2p then has the same
    expectation as the deviance on fresh responses at the same inputs.""",
    idea="""The deviance is the squared error in units of σ², plus a constant. In those units the
    optimism of least squares is 2 for each coefficient, and AIC adds exactly that back. So AIC is
    a penalty on the number of non-zero coefficients whose weight comes from a theorem.""",
)

# Statement
model = LinearModel(claim, design="Phi")
n, p, i, eps, eps_new = model.n, model.p, model.i, model.eps, model.eps_new
Phi, Phi_new, G, beta = model.X, model.X_new, model.G, model.beta
m = th.Vector("m", n, about="the mean responses")
m_new = th.Vector("m_new", n, latex="m'", about="the mean responses at test time")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance that AIC uses")

y = claim.define("y", m + eps, "the training responses")
beta_hat = claim.define("beta_hat", G @ Phi.T @ y, "the least-squares coefficients")
residual, new_residual = y - Phi @ beta_hat, m_new + eps_new - Phi_new @ beta_hat
c = claim.define("c", n * th.Log(2 * th.pi * sigma2), "the constant of the Gaussian likelihood")
D = claim.define("D", Norm2(residual) / sigma2 + c, "the deviance")
D_new = claim.define(
    "D_new", Norm2(new_residual) / sigma2 + c, "the deviance on fresh responses", latex="D'"
)
AIC = claim.define("AIC", D + 2 * p, "Akaike's criterion")

assume = claim.assume
fixed = assume(
    "fixed-columns", th.Fixed(Phi, G, m), "The inputs and the columns are fixed beforehand."
)
same_inputs = assume(
    "same-inputs", And(Eq(Phi_new, Phi), Eq(m_new, m)), "The test is at the same inputs."
)
full_rank = model.assume_full_rank()
known = assume("known-variance", ForAll(i, Eq(Var(eps[i]), sigma2)), "Each noise has variance σ².")
positive = assume(
    "noisy", sigma2 > 0, "There is noise.", no_counterexample="At σ² = 0 the deviance has no value."
)
white = assume(
    "independent-noise",
    And(Independent(eps), Eq(E(eps), 0)),
    "The noises are independent, with mean zero.",
)
fresh = model.assume_fresh()
claim.conclude(Eq(E(AIC), E(D_new)))

# Proof
proof = claim.proof()
train = proof.let("train", E(Norm2(residual)) / n, "the expected training error")
test = proof.let("test", E(Norm2(new_residual)) / n, "the expected test error")
symmetric = proof.step(
    symmetric_inverse(G, Phi), "ΦᵀΦ cancels on either side, so G is symmetric.", by=[full_rank]
)
normal = proof.step(
    Eq(Phi.T @ Phi @ beta_hat, Phi.T @ y),
    "So the normal equations hold.",
    by=[beta_hat, symmetric, full_rank],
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
    design: Any = INTERCEPT, mean: Any = (0, 0), noise: Noises = TWO_SIGNS, **change: Any
) -> th.World:
    """By default, two points with mean 0 whose noises are independent signs."""
    world = designs.least_squares_fit(design, mean, noise)
    aic = impl.aic(design, mean + noise.old, noise.variance)
    return world.replace(m_new=mean, AIC=aic).replace(**change)


def every_noise(design: np.ndarray, mean: np.ndarray, noise: impl.Finite) -> th.World:
    return regression(design, mean, designs.every_pair(len(design), noise))


def cubic_by_parabola(rng: np.random.Generator, size: Any) -> th.World:
    x, noises = np.linspace(-1, 1, 10), rng.normal(0, 0.5, (2, size, 10))
    return regression(np.vander(x, 3), 2 * x**3, Noises(*noises, 0.25))


claim.example("Two points, an intercept alone, mean 0, and noise of ±1.", regression)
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
    (fixed, "The column is whichever of (1, 1) and (1, −1) fits better.", {"design": SELECTED}),
    (same_inputs, "Train at x = 1 and test at x = 2.", {"Phi_new": [[2], [2]]}),
    (full_rank, "One column is counted twice.", {"design": [[1, 1], [1, 1]], "AIC": None}),
    (known, "AIC takes σ² to be 2, but it is 1.", {"noise": replace(TWO_SIGNS, variance=2)}),
    (white, "Both points share one noise.", {"noise": designs.ONE_FOR_BOTH}),
    (fresh, "The test repeats the training noise.", {"noise": designs.REPEATED}),
]:
    claim.counterexample(assumption, text, regression, **change)
claim.near_miss(Eq(E(D) + p, E(D_new)), "A coefficient costs 1.", regression)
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
Sigma = th.Matrix("Sigma", p, p, fixed=True, about="the covariance of an input")
gaussian = random.assume(
    "gaussian-inputs",
    gaussian_rows(Phi, Sigma),
    "The rows are independent centred Gaussians, said by their moment generating function.",
)
correct = random.assume(
    "correct-support",
    And(Eq(m, Phi @ beta), Eq(m_new, Phi_new @ beta), Independent(eps, Phi)),
    "The mean is linear in the chosen columns, and the noise is independent of them.",
)
copy = random.assume(
    "fresh-sample",
    independent_copy((Phi_new, eps_new), (Phi, eps)),
    "The test inputs and noise are an independent copy.",
)
enough = random.assume("enough-points", n >= p + 2, "There are at least p + 2 points.")
shortfall = (E(D_new) - E(AIC)) / n
random.conclude(Eq(shortfall, p * (p + 1) / (n * (n - p - 1))))
proof = random.proof()
inverted = proof.use(
    th.law("left-inverse", A=Phi.T @ Phi, B=G), "G is the inverse.", by=[full_rank]
)
of_inputs = proof.step(Eq(G, th.Inverse(Phi.T @ Phi)), "So it is a function of Φ.", by=[inverted])
apart = proof.step(
    And(Independent(eps, (Phi, G)), Independent((Phi, G, eps), (Phi_new, eps_new))),
    "So what is independent of Φ is independent of G too.",
    by=[of_inputs, correct, copy],
)
moments = proof.step(model.moments, "The noises are uncorrelated.", by=[white, known])
means = proof.step(
    And(Eq(m, Phi @ beta), Eq(m_new, Phi_new @ beta)), "The model is right.", by=[correct]
)
solved = proof.step(
    Eq(beta_hat, beta + G @ Phi.T @ eps),
    "So the fit is the truth plus noise.",
    by=[beta_hat, y, means, full_rank],
)
H = proof.let("H", Phi @ G @ Phi.T, "the hat matrix")
training = proof.step(
    Eq(train, sigma2 * E(n - 2 * Trace(H) + Trace(H.T @ H)) / n),
    "The residual is (I − H)ε, and a quadratic form in the noise picks out a trace.",
    by=[train, solved, y, means, H, apart, moments],
)
projection = proof.step(
    Eq(Trace(H.T @ H), Trace(H), p), "H is a projection of rank p.", by=[H, full_rank, symmetric]
)
testing = proof.step(
    Eq(test, sigma2 + sigma2 * Trace(E(Phi.T @ Phi) @ E(G @ Phi.T @ Phi @ G.T)) / n),
    "The test residual is ε′ − Φ′GΦᵀε, and the test sample is an independent copy.",
    by=[test, solved, means, apart, copy, moments, white],
)
cancelled = proof.step(Eq(G @ Phi.T @ Phi @ G.T, G), "ΦᵀΦ cancels one G.", by=[symmetric])
wishart = proof.use(
    inverse_wishart_mean(proof, Phi, G, Sigma),
    "That applies here.",
    by=[gaussian, full_rank, enough],
)
wider = proof.step(
    Eq(test - train, sigma2 * (p / n + p / (n - p - 1))),
    "Take the traces, and subtract.",
    by=[training, projection, testing, cancelled.expected(), wishart, enough],
)
proof.qed(
    "Divide by σ², and take away the 2p/n that AIC charges.",
    by=[scaled, wider, charged, positive, enough],
)


def gaussian_inputs(rng: np.random.Generator, size: Any) -> th.World:
    law = impl.GaussianLinear([1, -1, 2], noise_variance=0.25)
    (design, new_design), responses = law.sample(rng, 2, size, 18)
    mean, new_mean = design @ law.coef, new_design @ law.coef
    world = regression(design, mean, Noises(*(responses - [mean, new_mean]), law.noise_variance))
    return world.replace(Phi_new=new_design, m_new=new_mean, beta=law.coef, Sigma=np.eye(3))


simulation = random.simulate("18 points with three features.", gaussian_inputs, resolution=0.04)
random.near_miss(Eq(shortfall, 0), "AIC stays exactly unbiased.", simulation)


@claim.figure(
    """Polynomials fitted to 20 noisy values of a sine, averaged over 400 samples. The deviance
    falls with every coefficient; AIC follows the deviance on fresh responses instead."""
)
def tracking(rng: np.random.Generator) -> th.Plot:
    degrees, constant = np.arange(1, 16), 20 * np.log(2 * np.pi * 0.25)
    responses = rng.normal(designs.SINE, 0.5, (400, 20))
    bases = [impl.polynomial_basis(designs.INPUTS, degree) for degree in degrees]
    theory = [impl.fixed_design_errors(basis, designs.SINE, 0.25) for basis in bases]
    scores = np.array([impl.aic(basis, responses, 0.25).mean() for basis in bases])
    return th.Plot(
        th.Dots("AIC", degrees + 1, scores),
        th.Line("fresh deviance", degrees + 1, [20 * e.test / 0.25 + constant for e in theory]),
        th.Dots("deviance", degrees + 1, scores - 2 * (degrees + 1)),
        th.Line("deviance", degrees + 1, [20 * e.train / 0.25 + constant for e in theory]),
        x="number of coefficients p",
        y="−2 log-likelihood",
        note="Lines are the expectations; dots are the means of the simulations.",
    )
