import numpy as np
import sympy
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import Eq, ForAll
from theorems.catalogue._shared.classifiers import (
    NOISY,
    THRESHOLDS,
    TWO_INPUTS,
    every_sample,
    learning,
    threshold_erm,
)
from theorems.theory.classes import PredictorClass, risk_symbols

ORDER = 30
claim = th.Claim(
    "erm-bound",
    "The estimation error of ERM is at most twice the uniform deviation",
    number="1.15",
    title_ja="経験リスク最小化の推定誤差の上界",
    theorem="""If a predictor minimises the empirical risk over a class, its risk exceeds the best
    in the class by at least 0 and at most 2Δ, where Δ is the largest gap between empirical risk and
    risk in the class.""",
    idea="""Empirical risk minimisation picks the predictor that looks best on the sample. It can
    be fooled in two ways: its pick may look better than it is, and the best predictor may look
    worse than it is. Each costs at most the largest gap between empirical and true risk. This
    holds for every single sample, however it was drawn.""",
)

# Statement
predictors = PredictorClass(claim)
f, f_hat = predictors.f, predictors.f_hat
R, R_hat, R_star = risk_symbols()

best = claim.define("best", th.Inf(R(f), f), "the best risk in the class", latex=r"R_{\mathcal{F}}")
Delta = claim.define("Delta", predictors.deviation(R_hat, R), "the uniform deviation")
estimation = claim.define("estimation", R(f_hat) - best, "the estimation error")
approximation = claim.define("approximation", best - R_star, "the approximation error")

in_class = predictors.assume_in_class()
minimiser = predictors.assume_minimiser(R_hat)
claim.conclude(
    estimation >= 0,
    estimation <= 2 * Delta,
    Eq(R(f_hat) - R_star, estimation + approximation),
    lead=1,
)

# Proof
proof = claim.proof()
close = proof.step(
    ForAll(f, abs(R_hat(f) - R(f)) <= Delta), "A supremum bounds each of its terms.", by=[Delta]
)
flattered = proof.step(
    R(f_hat) <= R_hat(f_hat) + Delta,
    "So the pick looks at most Δ better than it is.",
    by=[close, in_class],
)
rivals = proof.step(
    ForAll(f, R(f_hat) - 2 * Delta <= R(f)),
    "Any rival looks no better than the pick, and at most Δ worse than it is.",
    by=[flattered, minimiser, close],
)
upper = proof.step(
    R(f_hat) - 2 * Delta <= best,
    "A bound below every risk is below their infimum.",
    by=[rivals, best],
)
lower = proof.step(best <= R(f_hat), "The pick is one of the class.", by=[best, in_class])
proof.qed(
    "Rearrange; the two errors add up by their definitions.",
    by=[upper, lower, estimation, approximation],
)


# Evidence
def thresholds(rng: np.random.Generator, size: int, n: int = 50) -> th.World:
    return threshold_erm(rng, size, n).replace(R_star=NOISY.flip)


def misled() -> th.World:
    r, d, s = sympy.symbols("r d s", positive=True)
    return th.World(F=[0, 1], R=[r, r + d], R_hat=[r + d / 2 + s, r + d / 2], f_hat=1, R_star=0)


constants = {"law": impl.FiniteJoint([[1 / 4, 3 / 4]]), "predictors": [[0], [1]]}
claim.example(
    """The class holds the constants 0 and 1, and the loss is 0-1. The sample is two independent
    labels with P(Y = 1) = 3/4: the outcomes are 00, 01, 10 and 11. ERM picks the constant with
    fewer errors on them, and 0 in a tie.""",
    every_sample,
    **constants,
    n=2,
)
claim.derive(
    """Two predictors. The second is worse by d, but looks better by s, so it is picked. As s
    falls to 0, so does the slack in the bound.""",
    misled,
)
claim.search(
    "Classes of up to four classifiers on two inputs, with every sample enumerated.",
    every_sample,
    law=TWO_INPUTS,
    predictors=st.lists(th.strategies.arrays(2, 0, 1), min_size=1, max_size=4),
    n=st.integers(1, 4),
)
claim.simulate("21 thresholds on 50 noisy labels, checked on every draw.", thresholds)

mostly_ones, tie = constants | {"samples": [1, 1, 1, 0]}, constants | {"samples": [0, 1]}
claim.counterexample(
    minimiser, "On the sample 1, 1, 1, 0, pick 0.", learning, **mostly_ones, pick=0
)
claim.counterexample(
    in_class,
    "The class holds only the constant 0; pick the constant 1.",
    learning,
    **mostly_ones,
    members=[0],
    pick=1,
)
claim.near_miss(estimation <= Delta, "The constant is 1.", learning, **tie)
claim.near_miss(estimation <= 19 * Delta / 10, "The constant is 1.9.", learning, **tie)
claim.near_miss(
    estimation <= 2 * th.Sup(R_hat(f) - R(f), f),
    "The supremum needs no absolute value.",
    learning,
    law=impl.FiniteJoint([[1 / 8, 1 / 8], [1 / 4, 1 / 2]]),
    predictors=[[0, 0], [0, 1]],
    samples=[0],
)

# Remark
tight = claim.remark("tight", "The constant 2 cannot be lowered: a tie can use up all of it.")
c = th.Variable("c")
flattering = tight.assume(
    "flattering-tie",
    th.And(Delta > 0, Eq(R(f_hat) - Delta, R_hat(f_hat), best + Delta)),
    "The pick looks Δ better than it is, and ties with the best, which looks Δ worse.",
)
tight.conclude(ForAll(c, th.Implies(c < 2, estimation > c * Delta)))
tight.proof().qed("The estimation error is then exactly 2Δ.", by=[flattering, estimation])
tight.example(
    "The same constants and loss on the sample 0, 1, with the tie broken to 0.",
    lambda: learning(**tie).replace(c=[1, 1.9, 1.999]),
)


@claim.figure(
    """Threshold classifiers on one noisy sample. The empirical risks stay within Δ of the true
    curve, so the lowest of them cannot be far from the bottom of the curve.""",
    slider="sample size n",
    values=[5, 10, 20, 50, 100, 200, 500, 2000],
    start=20,
)
def risks(rng: np.random.Generator, n: int) -> th.Plot:
    drawn = thresholds(rng, 1, n).values
    true, seen, pick = drawn["R"], drawn["R_hat"][0], drawn["f_hat"][0]
    deviation = np.abs(seen - true).max()
    return th.Plot(
        th.Dots("empirical risk", THRESHOLDS, seen),
        th.Line("true risk", THRESHOLDS, true),
        th.Line("true risk ± Δ", THRESHOLDS, true + deviation),
        th.Line("true risk ± Δ", THRESHOLDS, true - deviation),
        th.Dots("true risk of the pick", THRESHOLDS[pick], true[pick]),
        x="threshold",
        y="risk",
        y_range=(-0.2, 1),
        note=f"The estimation error is {true[pick] - true.min():.3f}, and 2Δ is {2 * deviation:.3f}.",
    )
