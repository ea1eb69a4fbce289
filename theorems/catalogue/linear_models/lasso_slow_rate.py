from typing import Any

import numpy as np

import impl
import theorems as th
from impl.penalties import L1
from theorems import Eq, ForAll, Norm2
from theorems.catalogue._shared.proximal import neighbours
from theorems.strategies import arrays, fractions
from theorems.theory.penalties import PenalisedLeastSquares, l1

ORDER = 30
claim = th.Claim(
    "lasso-slow-rate",
    "For any design, the lasso's prediction error is at most 2λ‖β‖₁",
    title_ja="ラッソの遅い収束率",
    theorem="If y = Xβ + ε and λ ≥ 2‖Xᵀε‖∞/n, then the lasso has ‖X(β̂ − β)‖²/n ≤ 2λ‖β‖₁.",
    idea="""The lasso's objective is no worse than that of the truth, so it can stray only by
    fitting noise. A weight above every column's correlation with the noise makes that cost more
    than it gains. The number of columns enters only through the largest such correlation.""",
)

# Statement
fit = PenalisedLeastSquares(claim)
n, p, X, y, lam, beta_hat = fit.n, fit.p, fit.X, fit.y, fit.lam, fit.beta_hat
j = th.Index("j", p)
beta = th.Vector("beta", p, fixed=True, about="the true coefficients")
eps = th.Vector("eps", n, fixed=True, latex=r"\varepsilon", about="the noise in this sample")

L = claim.define("L1", l1(fit.b, j), "the L1 norm", of=fit.b, latex="L_1")
J = fit.define_objective(L)
z = claim.define("z", 2 * (X.T @ eps) / n, "the columns' correlations with the noise")
error = claim.define("error", Norm2(X @ (beta_hat - beta)) / n, "the prediction error")

linear = claim.assume("linear-model", Eq(y, X @ beta + eps), "The responses are Xβ plus the noise.")
large = claim.assume("large-weight", lam >= th.Sup(abs(z[j]), j), "λ is at least each of those.")
minimiser = fit.assume_minimiser()
size, miss = L(beta), beta_hat - beta
claim.conclude(error <= 2 * lam * size)

# Proof
proof = claim.proof()
basic = proof.step(
    error <= z @ miss + lam * (size - L(beta_hat)),
    "The fit is no worse than β. Expand both objectives.",
    by=[minimiser.at(beta), J, linear, z, error],
)
capped = proof.step(ForAll(j, abs(z[j]) <= lam), "No correlation exceeds λ.", by=[large])
noise = proof.step(
    ForAll(j, z[j] * miss[j] <= lam * (abs(beta_hat[j]) + abs(beta[j]))),
    "So the noise gains at most λ for each unit of either coefficient.",
    by=[capped],
)
proof.qed("Add up: the fit's own penalty cancels.", by=[basic, noise.summed(j), L])


# Evidence
def lasso(X: Any = ((1,),), beta: Any = (2,), eps: Any = (-1,), extra: float = 0) -> th.World:
    """The weight is `extra` above the least that the theorem allows."""
    (n, p), y = np.shape(X), np.dot(X, beta) + eps
    lam = 2 * np.abs(np.dot(eps, X)).max() / n + extra
    coef = impl.fit_penalized(X, y, L1(), lam).coef
    world = th.World(n=n, p=p, X=X, y=y, beta=beta, eps=eps, lam=lam, beta_hat=coef)
    return world.replace(b=np.vstack([neighbours(coef, 1 / 64), beta]))


claim.example("One point with x = 1, β = 2 and ε = −1, at λ = 2. The lasso is 0.", lasso)
problems = {"X": arrays((2, 3)), "beta": arrays(3), "eps": arrays(2), "extra": fractions(1 / 4, 2)}
claim.search("Any design of two points and three features.", lasso, **problems)
claim.counterexample(large, "β = 0 and ε = −1, and λ = 1 lets noise in.", lasso, beta=[0], extra=-1)
claim.counterexample(
    minimiser,
    "β = 0, and least squares fits the noise.",
    lambda: lasso(beta=[0]).replace(beta_hat=[-1]),
)
claim.counterexample(
    linear, "y = 3, although Xβ + ε is −1.", lambda: lasso(beta=[4]).replace(beta=[0])
)
claim.near_miss(error <= lam * size / 2, "A quarter of the bound holds.", lasso)
claim.near_miss(error <= 2 * lam * L(beta_hat), "The fit's norm may stand for β's.", lasso)

# Remark
half = claim.remark("half", "Half the bound holds too, and that is tight.")
half.conclude(error <= lam * size)
proof = half.proof()
weight = proof.step(lam >= 0, "λ is at least an absolute value.", by=[capped.at(0)])
necessary, _ = fit.first_order(proof, J, L, fit.l1_is_convex(proof, L, j), by=[weight])
still = proof.use(necessary, "The fit is a minimiser.", by=[minimiser])
slope = 2 * error <= z @ miss + lam * (size - L(beta_hat))
twice = proof.step(slope, "So a move to β gains nothing.", by=[still.at(beta), error, z, linear])
proof.qed("Bound the noise as before.", by=[twice, noise.summed(j), L])
half.example("x = 1, β = 2, ε = −1 and λ = 2: both sides are 4.", lasso)


@claim.figure(
    """One sample of each size: thirty Gaussian columns, three with the coefficient 1, noise σ = 1,
    and the least weight allowed. The bound falls like 1/√n; on so kind a design the error falls
    faster."""
)
def rates(rng: np.random.Generator) -> th.Plot:
    law, sizes, errors, bounds = (
        impl.GaussianLinear(np.arange(30) < 3),
        20 * 2 ** np.arange(8),
        [],
        [],
    )
    for X, y in (law.sample(rng, size) for size in sizes):
        lam = 2 * np.abs((y - X @ law.coef) @ X).max() / len(y)
        errors.append(np.mean((X @ (impl.fit_penalized(X, y, L1(), lam).coef - law.coef)) ** 2))
        bounds.append(2 * lam * L1()(law.coef))
    series = th.Line("bound", sizes, bounds), th.Dots("lasso", sizes, errors)
    return th.Plot(*series, x="points n", y="prediction error", log_x=True, log_y=True)
