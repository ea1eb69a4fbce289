from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Norm2, Var
from theorems.catalogue._shared.designs import INTERCEPT, SIGNS, linear_model
from theorems.strategies import arrays, full_rank_matrices
from theorems.theory.linear import LinearModel

ORDER = 10
claim = th.Claim(
    "gauss-markov",
    "Least squares has the least variance among linear unbiased estimators",
    title_ja="ガウス・マルコフの定理",
    theorem="""In a correct linear model of full rank, with uncorrelated noise of equal variance,
    least squares gives every cᵀβ̂ the least variance among the linear estimators that are unbiased
    for every β.""",
    idea="""Any such estimator is least squares plus a part that ignores every possible signal. That
    part hears only noise, and noise that is uncorrelated with what least squares hears. So it can
    only add variance.""",
)

# Statement
model = LinearModel(claim, fixed=True)
n, p, X, G, beta = model.n, model.p, model.X, model.G, model.beta
eps, sigma2 = model.eps, model.sigma2
A = th.Matrix("A", p, n, fixed=True, about="the weights of any linear estimator")
c = th.Vector("c", p, fixed=True, about="any combination of the coefficients")
b, k = th.Variable("b", p, about="any true coefficients"), th.Index("k", p)

y = claim.define("y", X @ beta + eps, "the responses")
beta_hat = claim.define("beta_hat", G @ X.T @ y, "the least-squares estimate")
rival = claim.define("rival", A @ y, "the other estimate", latex=r"\tilde{\beta}")

full_rank = model.assume_full_rank()
white = model.assume_white()
unbiased = claim.assume(
    "unbiased", ForAll(b, Eq(E(A @ (X @ b + eps)), b)), "The other is unbiased, whatever β is."
)
claim.conclude(Var(c @ beta_hat) <= Var(c @ rival), Eq(E(beta_hat), beta))

# Proof
proof = claim.proof()
recovers = proof.step(ForAll(b, Eq(A @ X @ b, b)), "The noise averages out.", by=[unbiased, white])
inverts = proof.step(
    Eq(A @ X, Identity(p)), "Take each axis for b.", by=[recovers.at(Identity(p)[k])]
)
own, other = X @ G.T @ c, A.T @ c
variances = proof.step(
    And(Eq(Var(c @ beta_hat), sigma2 * Norm2(own)), Eq(Var(c @ rival), sigma2 * Norm2(other))),
    "A weighted sum of the responses has σ² times the squared length of its weights as variance.",
    by=[beta_hat, rival, y, white],
)
pythagoras = proof.step(
    Eq(Norm2(other), Norm2(own) + Norm2(other - own)),
    "The difference of the weights is orthogonal to the columns, and so to those of least squares.",
    by=[inverts, full_rank],
)
energy = proof.step(Eq(E(Norm2(eps)), n * sigma2), "σ² is a mean square.", by=[white])
sign = proof.step(sigma2 >= 0, "So it is not negative.", by=[energy])
longer = proof.step(Norm2(own) <= Norm2(other), "The other weights are longer.", by=[pythagoras])
fair = proof.step(Eq(E(beta_hat), beta), "GXᵀX is I.", by=[beta_hat, y, white, full_rank])
proof.qed("So least squares is unbiased, and varies least.", by=[variances, longer, sign, fair])


# Evidence
def estimates(X: Any = INTERCEPT, A: Any = ((1, 0),), c: Any = (1,), scale: Any = 1) -> th.World:
    """Every true coefficient is 1, and the noises are independent signs times `scale`."""
    X, (probability, signs) = np.array(X), impl.outcomes(SIGNS.iid(len(X)))
    ones, eps = np.ones(len(c)), signs * scale
    world = linear_model(probability, X, ones, eps, 1).replace(A=A, c=c, b=np.eye(len(c)))
    return world.replace(G=np.linalg.inv(X.T @ X), beta_hat=impl.least_squares(X, X @ ones + eps))


def any_rival(X: np.ndarray, extra: np.ndarray, c: np.ndarray) -> th.World:
    return estimates(X, np.linalg.pinv(X) + extra @ (np.eye(3) - impl.hat_matrix(X)), c)


claim.example("Two responses of 1 ± 1, independent: their mean against the first alone.", estimates)
claim.search(
    "Two columns on three points, against least squares plus any map of its residuals.",
    any_rival,
    X=full_rank_matrices(3, 2),
    extra=arrays((2, 3), -1, 1),
    c=arrays(2),
)
claim.counterexample(
    white,
    "With variances 1 and 9, the weights 0.9 and 0.1 beat the mean.",
    estimates,
    A=[[0.9, 0.1]],
    scale=[1, 3],
)
claim.counterexample(unbiased, "Ridge halves the mean, and varies less.", estimates, A=[[0.25] * 2])
claim.counterexample(
    full_rank,
    "An unbiased rival forces rank p, so only G can fail: at 1, the fit is a sum, not a mean.",
    lambda: estimates().replace(G=[[1]], beta_hat=None),
)
claim.near_miss(
    Var(c @ beta_hat) < Var(c @ rival), "It always wins outright.", estimates, A=[[0.5, 0.5]]
)
closer = abs(c @ (beta_hat - beta)) <= abs(c @ (rival - beta))
claim.near_miss(closer, "It is closer on every sample.", estimates, X=[[2], [1]], A=[[0.5, 0]])


@claim.figure(
    """Every estimator t·y₀ + (1 − t)·y₁ of a common mean is unbiased. Least squares, t = 1/2, is
    the best of them only while the second noise has the variance of the first, which is 1.""",
    slider="variance of the second noise",
    values=[0.25, 0.5, 1, 2, 4],
    start=1,
)
def weights(rng: np.random.Generator, variance: float) -> th.Plot:
    t, y = np.linspace(-0.25, 1.25, 61), rng.normal(0, [1, variance**0.5], (4000, 2))
    return th.Plot(
        th.Line("linear unbiased estimators", t, t**2 + (1 - t) ** 2 * variance),
        th.Dots("least squares, simulated", [0.5], [impl.least_squares(INTERCEPT, y).var()]),
        x="weight t of the first response",
        y="variance",
    )
