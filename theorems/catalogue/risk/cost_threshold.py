from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Implies, P

ORDER = 80
claim = th.Claim(
    "cost-threshold",
    "Unequal costs move the threshold away from one half",
    title_ja="コスト考慮型分類のしきい値",
    idea="""Predicting 1 risks a false positive, and predicting 0 a false negative. Weigh each cost
    by the probability of paying it, and take the cheaper decision. If a miss costs nine times
    as much as a false alarm, raise the alarm as soon as its probability is above one tenth.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
x, k = th.Index("x", M), th.Index("k", 2)
X = th.Real("X", below=M, about="the input")
Y = th.Real("Y", below=2, about="the label, 0 or 1")
f = th.Vector("f", M, below=2, fixed=True, about="any classifier, as its class at each input")
f_star = th.Vector("f_star", M, below=2, fixed=True, about="the Bayes classifier")
c_FP = th.Real("c_FP", fixed=True, latex=r"c_{\mathrm{FP}}", about="the cost of a false positive")
c_FN = th.Real("c_FN", fixed=True, latex=r"c_{\mathrm{FN}}", about="the cost of a false negative")
y, a = th.Variable("y"), th.Variable("a")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, 1))) / p[x], p[x] > 0), otherwise=Fraction(1, 2)),
    "the conditional probability of the label 1; one half at an input that never occurs",
    at=x,
)
t = claim.define("t", c_FP / (c_FP + c_FN), "the threshold")
loss = claim.define(
    "loss",
    c_FP * (1 - y) * a + c_FN * y * (1 - a),
    "the cost of predicting a for the label y",
    latex=r"\ell",
    of=(y, a),
)
R = claim.define("R", E(loss(Y, f[X])), "the expected cost of f")
R_star = claim.define("R_star", E(loss(Y, f_star[X])), "the expected cost of the threshold rule")

positive = claim.assume("positive-costs", th.And(c_FP > 0, c_FN > 0), "Both costs are positive.")
rule = claim.assume(
    "threshold-rule",
    ForAll(x, th.And(Implies(eta[x] > t, Eq(f_star[x], 1)), Implies(eta[x] < t, Eq(f_star[x], 0)))),
    "The rule predicts 1 above the threshold and 0 below it; a tie may go either way.",
)
if_one, if_zero = c_FP * (1 - eta[X]), c_FN * eta[X]
cheaper = th.Min(if_one, if_zero)
claim.conclude(R_star <= R, Eq(R_star, E(cheaper)))


def cost(h: th.Term) -> th.Term:
    return if_one * h[X] + if_zero * (1 - h[X])


# Proof
proof = claim.proof()
q = proof.let(
    "q",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, k))) / p[x], p[x] > 0), otherwise=Fraction(1, 2)),
    "the conditional probability of either label",
    of=(x, k),
)
h = th.Variable("h", M)
tower = proof.lemma(
    "total-expectation",
    "Find the risk of any classifier h one input at a time.",
    by=[p, q],
    K=2,
    eta=th.Array(th.Array(q(x, k), k), x),
    g=lambda x, k: loss(k, h[x]),
)
one = proof.step(ForAll(x, Eq(q(x, 1), eta[x])), "The label 1 has the probability η.", by=[q, eta])
zero = proof.step(ForAll(x, Eq(q(x, 0), 1 - eta[x])), "The label 0 has the rest.", by=[tower, one])
risk = proof.step(
    ForAll(h, Eq(E(loss(Y, h[X])), E(cost(h)))),
    "Write out the sum over the two labels.",
    by=[tower, one, zero, loss],
)
above = proof.step(
    Implies(if_one < if_zero, eta[X] > t),
    "Where predicting 1 is cheaper, η is above t.",
    by=[t, positive],
)
below = proof.step(
    Implies(if_one > if_zero, eta[X] < t),
    "Where predicting 0 is cheaper, η is below t.",
    by=[t, positive],
)
least = proof.step(
    Eq(cost(f_star), cheaper),
    "So the rule takes the cheaper decision.",
    by=[above, below, rule.at(X)],
)
rival = proof.step(cheaper <= cost(f), "Any classifier takes one of the two decisions.")
proof.qed(
    "Take expectations.",
    by=[risk.at(f), risk.at(f_star), least.expected(), rival.expected(), R, R_star],
)


# Evidence
def classification(
    counts: Any, rival: Any, costs: Any, rng: Any = None, size: Any = None
) -> th.World:
    """Every outcome, or `size` draws, for which the risks are left to be estimated."""
    law, loss = impl.FiniteJoint(counts / np.sum(counts)), impl.CostWeightedLoss(*costs)
    best, rival = impl.bayes_optimal(law, loss), np.array(rival[: len(counts)], dtype=int)
    inputs, labels = law.decode(law.points.sample(rng, size) if rng else law.points.values)
    return th.World(
        None if rng else law.points.probabilities,
        M=len(counts),
        X=inputs,
        Y=labels.astype(int),
        f=rival,
        f_star=best.predictor.astype(int),
        eta=impl.Conditional(law).mean,
        c_FP=costs[0],
        c_FN=costs[1],
        t=loss.threshold,
        R=None if rng else law.risk(rival, loss),
        R_star=None if rng else best.risk,
    )


GRID = (np.arange(40) + 1 / 2) / 40
RAMP = np.stack([1 - GRID, GRID], axis=1)
tables = st.integers(1, 4).flatmap(lambda m: th.strategies.arrays((m, 2), 0, 6)).filter(np.any)
screening = {"counts": [[7, 1], [5, 3], [2, 6]], "rival": [0, 0, 1], "costs": (1, 3)}
claim.example(
    "A miss costs three false alarms, and η is 1/8, 3/8 or 3/4. f names the more probable label.",
    classification,
    **screening,
)
claim.search(
    "Tables of up to 4 inputs, with costs from 1/4 to 4.",
    classification,
    counts=tables,
    rival=th.strategies.arrays(4, 0, 1),
    costs=th.strategies.arrays(2, 1 / 4, 4, 4),
)
claim.simulate(
    "η rises evenly over 40 inputs; the costs are 1/2 and 2, and f uses the threshold 1/2.",
    lambda rng, size: classification(RAMP, GRID > 0.5, (1 / 2, 2), rng, size),
    resolution=0.03,
)

claim.counterexample(
    positive,
    "With costs of −1 and −3 errors are rewards, and the rule earns the least.",
    lambda: classification(**screening).replace(c_FP=-1, c_FN=-3, R=None, R_star=None),
)
claim.counterexample(
    rule,
    "The threshold 1/2 ignores the costs, and misses too much at the middle input.",
    lambda: classification(**screening).replace(f=[0, 1, 1], f_star=[0, 0, 1], R=None, R_star=None),
)
claim.near_miss(
    E(loss(Y, th.Indicator(eta[X] > c_FN / (c_FP + c_FN)))) <= R,
    "The threshold has the cost of a false negative on top.",
    classification,
    **screening,
)
claim.near_miss(
    E(loss(Y, th.Indicator(eta[X] > c_FP / c_FN))) <= R,
    "The threshold is the ratio of the costs.",
    classification,
    counts=[[7, 3]],
    rival=[1],
    costs=(1, 3),
)


@claim.figure(
    """The expected cost of each threshold, where η is spread evenly from 0 to 1 and the two costs
    add up to 1. The dearer a miss, the lower the best threshold.""",
    slider="false alarms that one miss is worth",
    values=[0.25, 1, 3, 9, 19],
    start=3,
)
def thresholds(rng: np.random.Generator, ratio: float) -> th.Plot:
    law, cuts = impl.FiniteJoint(RAMP / 40), np.linspace(0, 1, 41)
    priced = impl.CostWeightedLoss(1 / (1 + ratio), ratio / (1 + ratio))
    return th.Plot(
        th.Line("expected cost", cuts, law.risk(cuts[:, None] < GRID, priced)),
        th.Dots("threshold t", priced.threshold, impl.bayes_optimal(law, priced).risk),
        x="threshold on η",
        y="expected cost",
        y_range=(0, 0.5),
    )
