from itertools import product
from typing import Any

import numpy as np

import impl
import theorems as th
from impl.penalties import L0
from theorems import And, Eq, ForAll, Implies, Indicator, Log, Ne, Norm2, Sum
from theorems.catalogue._shared.batches import batched
from theorems.strategies import arrays, fractions
from theorems.theory.convexity import minimises
from theorems.theory.penalties import PenalisedLeastSquares

ORDER = 102
claim = th.Claim(
    "aic-is-l0",
    "Minimising AIC over subsets is least squares with the L0 penalty at λ = 2σ²/n",
    title_ja="AIC最小化とL0正則化",
    theorem="""With Gaussian noise of known variance σ² > 0, the fit on a subset of least AIC
    minimises ‖y − Xb‖²/n + λ‖b‖₀ at λ = 2σ²/n. Conversely, a minimiser's support has least AIC.""",
    idea="""The Gaussian deviance is the squared error in units of σ², plus a constant. So both
    criteria charge 2σ² of squared error for a column. One picks the columns and then their
    coefficients, and the other picks both at once.""",
)

# Statement
problem = PenalisedLeastSquares(claim)
n, p, X, y, b, beta_hat = problem.n, problem.p, problem.X, problem.y, problem.b, problem.beta_hat
j, s = th.Index("j", p), th.Variable("s", p, about="any subset: the columns where s is not 0")
S = th.Vector("S", p, fixed=True, about="the chosen subset")
fit = th.Function("fit", p, fixed=True, about="the coefficients fitted on a subset")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance")

count = claim.define("L0", Sum(Indicator(Ne(b[j], 0)), j), "the L0 penalty", of=b, latex="L_0")
RSS = claim.define("RSS", Norm2(y - X @ b), "the residual sum of squares", of=b)
c = n * Log(2 * th.pi * sigma2)
AIC = claim.define("AIC", RSS(fit(s)) / sigma2 + c + 2 * count(s), "Akaike's criterion", of=s)
J = problem.define_objective(count)


def within(coef: th.Term) -> th.Formula:
    return ForAll(j, Implies(Eq(s[j], 0), Eq(coef[j], 0)))


assume = claim.assume
noisy = assume("noisy", sigma2 > 0, "There is noise.", no_counterexample="Else AIC has no value.")
weight = assume("weight", Eq(problem.lam, 2 * sigma2 / n), "The weight is 2σ²/n.")
inside = assume("own-columns", ForAll(s, within(fit(s))), "A subset's fit uses no other column.")
least = ForAll((s, b), Implies(within(b), RSS(fit(s)) <= RSS(b)))
best = assume("least-squares", least, "On those columns, it is least squares.")
chosen = assume("least-aic", minimises(AIC, S, s), "The chosen subset has the least AIC.")
minimiser = problem.assume_minimiser()
claim.conclude(minimises(J, fit(S), b), minimises(AIC, beta_hat, s))

# Proof
proof = claim.proof()
cost = proof.let("cost", RSS(fit(s)) / n + problem.lam * count(s), "a subset's cost", of=s)
scaled = ForAll(s, Eq(AIC(s), n * cost(s) / sigma2 + c))
rescaled = proof.step(scaled, "AIC is that cost in other units.", by=[AIC, cost, weight, noisy])
used = ForAll((s, j), Indicator(Ne(fit(s)[j], 0)) <= Indicator(Ne(s[j], 0)))
fewer = proof.step(used, "A fit uses only columns of its subset.", by=[inside])
paid = proof.step(And(problem.lam > 0, sigma2 > 0), "Each has a price.", by=[weight, noisy])
above = proof.step(
    ForAll(s, J(fit(s)) <= cost(s)),
    "So a subset costs at least the objective of its fit.",
    by=[fewer.summed(j), J, cost, count, RSS, paid],
)
refit = proof.step(ForAll(b, RSS(fit(b)) <= RSS(b)), "Refit b on its support.", by=[best.at(b, b)])
below = proof.step(ForAll(b, cost(b) <= J(b)), "That costs no more.", by=[refit, cost, J, RSS])
cheapest = proof.step(minimises(cost, S, s), "S costs least.", by=[chosen, rescaled, noisy])
forth = proof.step(minimises(J, fit(S), b), "Chain these.", by=[above.at(S), cheapest, below])
back = proof.step(
    minimises(cost, beta_hat, s),
    "Conversely, the minimiser beats the fit of every subset.",
    by=[below.at(beta_hat), minimiser.at(fit(s)), above],
)
proof.qed("Change the units back.", by=[forth, back, rescaled, noisy])


# Evidence
def selection(
    X: Any = ((1, 0), (0, 1)), y: Any = (2, 1), sigma2: float = 1, units: Any = 1, **change: Any
) -> th.World:
    """`impl` is given the columns in other `units`, and its coefficients are converted back."""
    (n, p), lam = np.shape(X), change.get("lam", 2 * sigma2 / len(y))
    subsets = np.array(list(product([0, 1], repeat=p)))
    designs = X * subsets[:, None] * units

    def lookup(table: np.ndarray) -> Any:
        return lambda s: table[(s != 0) @ 2 ** np.arange(p)[::-1]]

    fits, scores = subsets * units * impl.least_squares(designs, y), impl.aic(designs, y, sigma2)
    world = th.World(n=n, p=p, X=X, y=y, sigma2=sigma2, lam=lam, s=subsets, b=fits)
    world = world.replace(fit=lookup(fits), AIC=None if "fit" in change else lookup(scores))
    S = impl.best_subset(designs[-1], y, sigma2).support
    coef = units * impl.fit_penalized(designs[-1], y, L0(), lam).coef
    return world.replace(S=1 * S, beta_hat=coef).replace(**change)


def estimated() -> th.World:
    """The choice without a known σ² is also the choice at its own estimate of σ², with that AIC."""
    t = np.arange(7)
    X, y = np.c_[t, t % 2, t % 3, t**0], np.array([5, 7, 12, 11, 15, 19, 17])
    best = batched(impl.best_subset, X[:, :3], y, intercept=True)
    S, coef = np.r_[best.support, 1], np.r_[best.coef, best.intercept]
    world = selection(X, y, np.mean((y - X @ coef) ** 2), S=S, beta_hat=coef)
    others = world.values["AIC"]
    return world.replace(AIC=lambda s: np.where(np.all((s != 0) == S, -1), best.aic, others(s)))


claim.example("X = I, y = (2, 1) and σ² = 1. The columns save 4 and 1, and cost 2.", selection)
claim.exact(
    "Seven points with an intercept, where σ² is estimated from the chosen subset.", estimated
)
claim.exact(
    "Two columns, fitted in units of 10⁻¹² and 10¹².",
    selection,
    X=[[2, 1], [1, 3], [0, 1]],
    y=[5, -4, 1],
    units=[1e-12, 1e12],
)
independent = arrays((3, 2), -1, 1).map(lambda X: X + 3 * np.eye(3, 2))
problems = {"X": independent, "y": arrays(3), "sigma2": fractions(1 / 4, 3)}
claim.search("Two independent columns on three points, with every subset.", selection, **problems)
for assumption, text, change in [
    (weight, "At λ = 1/4 the second column is worth its price.", {"lam": 1 / 4}),
    (inside, "Every fit uses both columns.", {"fit": lambda s: 0 * s + [2, 1], "S": [0, 0]}),
    (best, "Every fit is 0, so no column seems to help.", {"fit": lambda s: 0 * s, "S": [0, 0]}),
    (chosen, "The subset of least training error has both columns.", {"S": [1, 1]}),
    (minimiser, "Plain least squares keeps both columns.", {"beta_hat": [2, 1]}),
]:
    claim.counterexample(assumption, text, selection, **change)
halved = minimises(lambda b: RSS(b) / n + sigma2 / n * count(b), fit(S), b)
claim.near_miss(halved, "The weight is σ²/n.", selection, y=(2, 1.25))
summed = minimises(lambda b: RSS(b) / n + 2 * sigma2 * count(b), fit(S), b)
claim.near_miss(summed, "The weight is 2σ², as for a summed loss.", selection, y=(1.5, 1))

# Remark
bayesian = claim.remark(
    "bic",
    "BIC charges log n for a column where AIC charges 2. So from eight points on, it never keeps more.",
    assumes=[noisy, chosen],
)
T = th.Vector("T", p, fixed=True, about="the subset that BIC chooses")
BIC = bayesian.define(
    "BIC", RSS(fit(s)) / sigma2 + c + Log(n) * count(s), "Schwarz's criterion", of=s
)
least_bic = bayesian.assume("least-bic", minimises(BIC, T, s), "That subset has the least BIC.")
bayesian.conclude(Implies(Log(n) > 2, count(T) <= count(S)))
proof = bayesian.proof()
swapped = proof.step(
    (Log(n) - 2) * (count(S) - count(T)) >= 0,
    "Each subset beats the other by its own criterion. Add the two inequalities.",
    by=[chosen.at(T), least_bic.at(S), AIC, BIC],
)
proof.qed("Divide.", by=[swapped])


def by_bic(second: float = 1, **change: Any) -> th.World:
    X, y, subsets = (
        np.eye(8, 2),
        np.r_[3, second, [1 / 2] * 6],
        np.array(list(product([0, 1], repeat=2))),
    )
    scores = batched(impl.bic, X * subsets[:, None], np.tile(y, (4, 1)), noise_variance=0.49)
    world = selection(X, y, 0.49, T=subsets[scores.argmin()])
    return world.replace(BIC=lambda s: scores[(s != 0) @ [2, 1]]).replace(**change)


bayesian.example("Eight points and σ² = 0.49. A column that saves 1 pays only under AIC.", by_bic)
bayesian.counterexample(
    least_bic, "Both columns are kept, though the second saves nothing.", by_bic, second=0, T=[1, 1]
)


@claim.figure("All 64 subsets of six columns, on 30 points with σ = 1. The two criteria agree.")
def one_ranking(rng: np.random.Generator) -> th.Plot:
    X, y = impl.GaussianLinear([1, -0.7, 0.4, 0, 0, 0]).sample(rng, 30)
    subsets = np.array(list(product([0, 1], repeat=6)))
    coefs = subsets * impl.least_squares(X * subsets[:, None], y)
    objective = np.mean((y - coefs @ X.T) ** 2, axis=1) + 2 / 30 * L0()(coefs)
    dots = th.Dots("subsets", objective, impl.aic(X * subsets[:, None], y, 1))
    return th.Plot(dots, x="L0 objective of the subset's fit", y="AIC")
