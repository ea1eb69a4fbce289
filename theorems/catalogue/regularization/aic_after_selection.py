from fractions import Fraction
from typing import Any

import numpy as np
from sympy.stats import Normal

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Indicator, Norm2, Sum
from theorems.theory.linear import independent_copy

ORDER = 105
claim = th.Fallacy(
    "aic-after-selection",
    "AIC stays unbiased for the subset that minimises it",
    truth="aic-unbiased",
    title_ja="AICは変数選択の後も不偏である（誤り）",
    theorem="""AIC is an unbiased estimate of a model's deviance on fresh responses, so the lowest
    AIC is an unbiased estimate for the subset that attains it.""",
    idea="""AIC charges 2 for each coefficient, which is right for a column named beforehand. A
    column that was picked because it fits has caught more of the noise than that, and AIC never
    charges for the search. Here the columns are orthonormal and σ = 1, so the best subset keeps
    just those that lower the deviance by more than 2.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of candidates")
i, k = th.Index("i", n), th.Index("k", p)
X = th.Matrix("X", n, p, fixed=True, about="the candidate columns")
y = th.Vector("y", n, about="the training responses")
y_new = th.Vector("y_new", n, latex="y'", about="fresh responses at the same inputs")

z = claim.define("z", X.T @ y, "each column's least-squares coefficient")
kept = claim.define("kept", Indicator(z[k] ** 2 > 2), "whether the best subset has a column", at=k)
beta_hat = claim.define("beta_hat", kept[k] * z[k], "the best subset's coefficients", at=k)
c = claim.define("c", n * th.Log(2 * th.pi), "the constant of the Gaussian likelihood")
AIC = claim.define("AIC", Norm2(y - X @ beta_hat) + c + 2 * Sum(kept[k], k), "the lowest AIC")
D_new = claim.define(
    "D_new", Norm2(y_new - X @ beta_hat) + c, "the deviance on fresh responses", latex="D'"
)

claim.assume("orthonormal", Eq(X.T @ X, th.Identity(p)), "The columns are orthonormal.")
claim.assume(
    "unit-noise",
    And(th.Independent(y), ForAll(i, Eq(th.Var(y[i]), 1))),
    "The responses are independent, with variance 1.",
)
claim.assume(
    "fresh-responses", independent_copy(y_new, y), "The test responses are an independent copy."
)
claim.conclude(Eq(E(AIC), E(D_new)))


# Evidence
def selection(probability: Any, X: Any, y: np.ndarray, y_new: np.ndarray) -> th.World:
    best = impl.best_subset(X, y, noise_variance=1)
    world = th.World(probability, n=len(X), p=len(X[0]), X=X, y=y, y_new=y_new)
    return world.replace(kept=best.support, beta_hat=best.coef, AIC=best.aic)


def one_response(law: impl.Finite) -> th.World:
    probability, old, new = impl.outcomes(law.iid(1), law.iid(1))
    return selection(probability, [[1]], old, new)


def pure_noise(rng: np.random.Generator, size: int) -> th.World:
    design = impl.polynomial_basis(range(10), 2)
    return selection(None, design, *rng.normal(size=(2, size, 10)))


claim.refute(
    "One response is ±2 with probability 1/8 each, and else 0. Its column is kept at ±2.",
    one_response,
    law=impl.Finite([-2, 0, 2], [1 / 8, 3 / 4, 1 / 8]),
)
claim.refute(
    "Three columns for 10 responses of pure Gaussian noise.",
    th.Simulation(pure_noise, resolution=0.5),
)

# Remark
null = claim.remark(
    "null-features",
    "Under pure Gaussian noise each column is kept with probability 0.1572992, and leaves "
    "4/(e√π) = 0.8302150 of deviance uncharged.",
)
t = th.Variable("t", n)
null.assume(
    "gaussian-noise",
    ForAll(t, Eq(E(th.Exp(t @ y)), th.Exp(Norm2(t) / 2))),
    "The responses are standard Gaussians, said by their moment generating function.",
)
chance = null.define("chance", E(th.Mean(kept[k], k)), "the probability that a column is kept")
uncharged = null.define("uncharged", (E(D_new) - E(AIC)) / p, "what AIC misses for each column")
shortfall = Eq(uncharged, 4 / (th.Exp(1) * th.Sqrt(th.pi)))
rounded = And(chance >= Fraction("0.15729915"), chance <= Fraction("0.15729925"))
null.conclude(shortfall, rounded)

null.example(
    "One column and one standard Gaussian response. The column is kept where y² > 2.",
    lambda: th.World(n=1, p=1, X=[[1]], y=[Normal("y", 0, 1)], y_new=[Normal("v", 0, 1)]),
)
draws = null.simulate(
    "Three columns for 10 responses.", pure_noise, only=shortfall, resolution=0.15
)
null.simulate("The share of them that is kept.", pure_noise, only=rounded, resolution=0.01)
null.near_miss(Eq(uncharged, 2 * chance), "Charging 4 a column would mend it.", draws)


@claim.figure(
    """Ten responses of pure noise. With more columns to choose from, the best subset's AIC looks
    better and better, while its deviance on fresh responses gets worse."""
)
def search_is_not_free(rng: np.random.Generator) -> th.Plot:
    counts, constant = np.arange(1, 9), 10 * np.log(2 * np.pi)
    old, new = rng.normal(size=(2, 3000, 10))
    designs = [impl.polynomial_basis(range(10), count - 1) for count in counts]
    fits = [impl.best_subset(design, old, noise_variance=1) for design in designs]
    lowest = np.array([fit.aic.mean() for fit in fits])
    losses = [impl.squared_loss(new, fit.coef @ X.T) for X, fit in zip(designs, fits, strict=True)]
    return th.Plot(
        th.Dots("lowest AIC", counts, lowest),
        th.Dots("fresh deviance", counts, 10 * np.mean(losses, axis=(1, 2)) + constant),
        th.Line("lowest AIC + 0.83 p", counts, lowest + 4 * counts / (np.e * np.pi**0.5)),
        x="number of candidate columns p",
        y="−2 log-likelihood",
        note="Dots are the means of 3,000 simulations. The line adds what the search costs.",
    )
