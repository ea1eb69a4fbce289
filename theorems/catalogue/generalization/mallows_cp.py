from dataclasses import replace
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Implies, Norm2, Var
from theorems.catalogue._shared import designs
from theorems.catalogue._shared.designs import INTERCEPT, SELECTED, TWO_SIGNS, Noises
from theorems.theory.linear import LinearModel

ORDER = 35
claim = th.Claim(
    "mallows-cp",
    "Mallows' Cp is unbiased for the error on fresh responses",
    title_ja="マローズのCp",
    theorem="""The training error of least squares plus 2σ²p/n is unbiased for its error on fresh
    responses. With a correct model and n > p, it stays so when σ² is estimated by RSS/(n − p).""",
    idea="""The training error flatters by a known amount, so add that amount back. If the model is
    right, the residuals are pure noise in n − p directions, and so they measure σ² too.""",
)

# Statement
model = LinearModel(claim, design="Phi")
n, p, i, Phi, G, beta = model.n, model.p, model.i, model.X, model.G, model.beta
eps, eps_new, sigma2 = model.eps, model.eps_new, model.sigma2
m = th.Vector("m", n, fixed=True, about="the mean responses")
beta_hat = th.Vector("beta_hat", p, about="the fitted coefficients")

y = claim.define("y", m + eps, "the training responses")
RSS = claim.define("RSS", Norm2(y - Phi @ beta_hat), "the residual sum of squares")
Cp = claim.define("Cp", RSS / n + 2 * sigma2 * p / n, "Mallows' criterion", latex="C_p")
s2 = RSS / (n - p)
Cp_hat = claim.define("Cp_hat", RSS / n + 2 * s2 * p / n, "Cp with σ² estimated", latex=r"\hat C_p")
test = claim.define("test", E(Norm2(m + eps_new - Phi @ beta_hat)) / n, "the expected fresh error")

assume = claim.assume
fixed = assume("fixed-design", th.Fixed(Phi, G), "The design is fixed beforehand.")
full_rank = model.assume_full_rank()
normal = assume("least-squares", Eq(Phi.T @ Phi @ beta_hat, Phi.T @ y), "The fit is least squares.")
centred = And(th.Independent(eps), Eq(E(eps), 0))
white = assume("independent-noise", centred, "The noises are independent, with mean zero.")
equal = assume("equal-variance", ForAll(i, Eq(Var(eps[i]), sigma2)), "Each noise has variance σ².")
fresh = model.assume_fresh()
correct, estimated = And(Eq(m, Phi @ beta), n > p), Eq(E(Cp_hat), test)
claim.conclude(Eq(E(Cp), test), Implies(correct, estimated))

# Proof
proof = claim.proof()
b = proof.let("b", Norm2(m - Phi @ G @ Phi.T @ m) / n, "the squared bias")
train = proof.let("train", E(RSS) / n, "the expected training error")
given = [fixed, full_rank, normal, white, equal, fresh, y, b, train, test, RSS]
errors = proof.lemma("optimism", "The two errors of least squares.", by=given, Phi_new=Phi)
known = proof.step(Eq(E(Cp), test), "Cp adds back their difference.", by=[errors, Cp, train])
with proof.suppose(correct, "Now let the model be correct, and n > p.") as right:
    no_bias = proof.step(Eq(b, 0), "The fit of m is m itself.", by=[b, right, full_rank])
    noise = proof.step(
        Eq(E(s2), sigma2), "So this is unbiased.", by=[errors, no_bias, train, right]
    )
    still = proof.step(estimated, "Cp is linear in σ².", by=[known, noise, Cp, Cp_hat])
proof.qed("These are the two parts.", by=[known, still])


# Evidence
def regression(design: Any = INTERCEPT, mean: Any = (0, 0), noise: Noises = TWO_SIGNS) -> th.World:
    """The model is correct whenever the mean is in the span of the columns."""
    Phi, y = np.asarray(design, dtype=float), mean + noise.old
    coef = impl.least_squares(Phi.reshape(-1, *Phi.shape[-2:])[0], mean)
    world = noise.world(p=len(coef), Phi=Phi, G=np.linalg.pinv(Phi.mT @ Phi), m=mean, beta=coef)
    world = world.replace(
        Cp=impl.mallows_cp(Phi, y, noise.variance), Cp_hat=impl.mallows_cp(Phi, y)
    )
    return world.replace(beta_hat=impl.least_squares(Phi, y))


claim.example("Two points, an intercept alone, mean 0, and independent noises of ±1.", regression)
claim.search(
    "Two columns on three points, with a correct model and skewed noise.",
    lambda X, coef: regression(X, X @ coef, designs.every_pair(3, designs.SKEWED)),
    X=th.strategies.full_rank_matrices(3, 2),
    coef=th.strategies.arrays(2),
)
claim.exact(
    "Five points with noise of ±1/4.",
    lambda: regression(
        np.vander(range(5), 2), range(5), designs.every_pair(5, impl.Finite([-1 / 4, 1 / 4]))
    ),
)
claim.exact("A wrong model: an intercept for the means 1 and −1.", regression, mean=(1, -1))

# `impl` counts the rank and fits least squares, so two worlds go by the definitions.
OWN = {"Cp": None, "Cp_hat": None}
for assumption, text, change in [
    (fixed, "The column is whichever of (1, 1) and (1, −1) fits better.", {"design": SELECTED}),
    (white, "Both points share one noise.", {"noise": designs.ONE_FOR_BOTH}),
    (equal, "Cp takes σ² to be 2, but it is 1.", {"noise": replace(TWO_SIGNS, variance=2)}),
    (fresh, "The test repeats the training noise.", {"noise": designs.REPEATED}),
]:
    claim.counterexample(assumption, text, regression, **change)
claim.counterexample(
    full_rank,
    "One column is given twice, and charged twice.",
    lambda: regression([[1, 1]] * 3, [0] * 3, designs.every_pair(3, designs.SIGNS)).replace(**OWN),
)
claim.counterexample(
    normal,
    "Predicting 0 fits no noise, and is charged for it.",
    lambda: regression().replace(beta_hat=0 * TWO_SIGNS.old[:, :1], **OWN),
)
claim.near_miss(Implies(n > p, estimated), "σ² may come from any model.", regression, mean=(1, -1))
plug_in = Implies(correct, Eq(E(RSS / n + 2 * (RSS / n) * p / n), test))
claim.near_miss(plug_in, "σ² may be estimated by RSS/n.", regression)


@claim.figure(
    """Polynomials fitted to 20 values of a sine with noise σ = 1/2, averaged over 400 samples. An
    estimated σ² is too large while the polynomial is too stiff for the sine."""
)
def tracking(rng: np.random.Generator) -> th.Plot:
    sizes, y = np.arange(2, 16), rng.normal(designs.SINE, 0.5, (400, 20))
    bases = [impl.polynomial_basis(designs.INPUTS, size - 1) for size in sizes]
    errors = [impl.fixed_design_errors(basis, designs.SINE, 0.25) for basis in bases]
    return th.Plot(
        th.Line("fresh error", sizes, [error.test for error in errors]),
        th.Line("training error", sizes, [error.train for error in errors]),
        th.Dots("Cp", sizes, [impl.mallows_cp(basis, y, 0.25).mean() for basis in bases]),
        th.Dots("Cp, σ² estimated", sizes, [impl.mallows_cp(basis, y).mean() for basis in bases]),
        x="number of coefficients p",
        y="mean squared error",
    )
