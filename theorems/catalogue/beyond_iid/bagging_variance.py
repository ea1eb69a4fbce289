from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import Cov, Eq, ForAll, Implies, Mean, Ne, Var
from theorems.catalogue._shared.designs import SIGNS

ORDER = 10
claim = th.Claim(
    "bagging-variance",
    "Averaging predictors removes only the variance that they do not share",
    title_ja="バギングの分散",
    theorem="""The mean of B predictors of variance σ² and pairwise correlation ρ has the variance
    ρσ² + (1 − ρ)σ²/B.""",
    idea="""Each predictor's error has a part that all of them share, and a part of its own. The own
    parts cancel as more are averaged, and the shared part stays. That is why a random forest works
    at making its trees differ.""",
)

# Statement
B = th.Size("B", about="the number of predictors")
i, j = th.Index("i", B), th.Index("j", B)
f = th.Vector("f", B, about="their predictions at one input")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the variance of each")
rho = th.Real("rho", fixed=True, about="the correlation of any two")

variance = claim.define("variance", Var(Mean(f[i], i)), "the variance of the predictors' mean")
equal = claim.assume("equal-variance", ForAll(i, Eq(Var(f[i]), sigma2)), "Each has variance σ².")
pairs = ForAll((i, j), Implies(Ne(i, j), Eq(Cov(f[i], f[j]), rho * sigma2)))
correlated = claim.assume("equal-correlation", pairs, "Any two have the correlation ρ.")
claim.conclude(Eq(variance, rho * sigma2 + (1 - rho) * sigma2 / B))

# Proof
proof = claim.proof()
bilinear = proof.step(
    Eq(variance, Mean(Mean(Cov(f[i], f[j]), j), i)),
    "The variance of a mean is the mean of all B² covariances.",
    by=[variance],
)
entries = proof.step(
    ForAll((i, j), Eq(Cov(f[i], f[j]), rho * sigma2 + (1 - rho) * sigma2 * th.Identity(B)[i, j])),
    "Each is ρσ², and the B on the diagonal have (1 − ρ)σ² more.",
    by=[equal, correlated],
)
proof.qed("Add them up.", by=[bilinear, entries.summed(j).summed(i)])


# Evidence
def ensemble(B: int = 2, shared: float = 1, own: float = 1, **change: Any) -> th.World:
    """Each prediction is a shared sign plus a sign of its own, in these amounts."""
    probability, common, private = impl.outcomes(SIGNS, SIGNS.iid(B))
    f, sigma2 = shared * common[:, None] + own * private, shared**2 + own**2
    rho = shared**2 / sigma2
    world = th.World(probability, B=B, f=f, sigma2=sigma2, rho=rho)
    return world.replace(variance=impl.ensemble_variance(B, sigma2, rho)).replace(**change)


def opposed(B: int) -> th.World:
    """One predictor, drawn at random, says 1 and the others 0. No correlation can be lower."""
    sigma2, rho = (B - 1) / B**2, -1 / (B - 1)
    world = th.World([1 / B] * B, B=B, f=np.eye(B), sigma2=sigma2, rho=rho)
    return world.replace(variance=impl.ensemble_variance(B, sigma2, rho))


claim.example("Two predictions, each a shared sign plus an independent sign of its own.", ensemble)
claim.search("Predictions with a constant sum.", opposed, B=st.integers(2, 6))
amounts = {"shared": th.strategies.fractions(0, 2), "own": th.strategies.fractions(1 / 4, 2)}
claim.search("Up to five predictors.", ensemble, B=st.integers(1, 5), **amounts)
claim.counterexample(
    equal,
    "Two independent predictors have the variances 1 and 9, and σ² is that of the first.",
    lambda: ensemble(shared=0, f=ensemble(shared=0).values["f"] * [1, 3], variance=None),
)
claim.counterexample(correlated, "The correlation 1/2 is taken for 0.", ensemble, rho=0)
claim.near_miss(Eq(variance, sigma2 / B), "The variance falls like 1/B.", ensemble)
claim.near_miss(Eq(variance, rho * sigma2 + sigma2 / B), "The factor 1 − ρ is missing.", ensemble)


@claim.figure(
    "Predictors of variance 1. However many are averaged, the variance stays above ρ.",
    slider="correlation ρ",
    values=[0, 0.1, 0.25, 0.5, 0.75],
    start=0.25,
)
def floor(rng: np.random.Generator, rho: float) -> th.Plot:
    sizes = np.arange(1, 31)
    f = rho**0.5 * rng.normal(size=(4000, 1)) + (1 - rho) ** 0.5 * rng.normal(size=(4000, 30))
    return th.Plot(
        th.Line("their mean", sizes, [impl.ensemble_variance(size, 1, rho) for size in sizes]),
        th.Dots("their mean", sizes, np.var(f.cumsum(axis=1) / sizes, axis=0)),
        th.Line("the shared part", [1, 30], rho),
        x="number of predictors B",
        y="variance",
        note="The line is the theorem; dots come from 4,000 simulations.",
    )
