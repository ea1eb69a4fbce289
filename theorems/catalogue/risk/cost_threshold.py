from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq
from theorems.catalogue._shared.joint_laws import RAMP, RISING, binary_contest, binary_tables, joint
from theorems.strategies import arrays
from theorems.theory.bayes import BinaryLaw

ORDER = 80
claim = th.Claim(
    "cost-threshold",
    "Unequal costs move the threshold away from one half, for finitely many inputs",
    title_ja="コスト考慮型分類のしきい値（入力が有限の場合）",
    theorem="""With two classes and finitely many inputs, the expected cost is least for the rule
    that predicts 1 where η exceeds the false positive's share of the two costs.""",
    idea="""Predicting 1 risks a false positive, and predicting 0 a false negative. Weigh each cost
    by the probability of paying it, and take the cheaper decision. If a miss costs nine times
    as much as a false alarm, raise the alarm as soon as its probability is above one tenth.""",
)

# Statement
law = BinaryLaw(claim)
x, X, Y = law.x, law.X, law.label
f, f_star = law.classifier(), law.classifier("f_star", "the Bayes classifier")
c_FP = th.Real("c_FP", fixed=True, latex=r"c_{\mathrm{FP}}", about="the cost of a false positive")
c_FN = th.Real("c_FN", fixed=True, latex=r"c_{\mathrm{FN}}", about="the cost of a false negative")
y, a = th.Variable("y"), th.Variable("a")

p, eta = law.define_marginal(), law.define_conditional()
t = claim.define("t", c_FP / (c_FP + c_FN), "the threshold")
cost = c_FP * (1 - y) * a + c_FN * y * (1 - a)
loss = claim.define(
    "loss", cost, "the cost of predicting a for the label y", latex=r"\ell", of=(y, a)
)
R = claim.define("R", E(loss(Y, f[X])), "the expected cost of f")
R_star = claim.define("R_star", E(loss(Y, f_star[X])), "the expected cost of the threshold rule")

positive = claim.assume("positive-costs", th.And(c_FP > 0, c_FN > 0), "Both costs are positive.")
rule = claim.assume(
    "threshold-rule",
    law.thresholds(f_star, eta[x], t),
    "The rule predicts 1 above the threshold and 0 below it; a tie may go either way.",
)
if_one, if_zero = c_FP * (1 - eta[X]), c_FN * eta[X]
cheaper = th.Min(if_one, if_zero)
claim.conclude(R_star <= R, Eq(R_star, E(cheaper)))

# Proof
proof = claim.proof()
risk = law.risk_by_input(proof, loss)
r, r_star = law.conditional_risk(loss, f), law.conditional_risk(loss, f_star)
choice = proof.step(
    law.thresholds(f_star, c_FN * eta[x], c_FP * (1 - eta[x])),
    "Above t, predicting 1 is cheaper; below t, predicting 0 is.",
    by=[rule, t, positive],
)
least = proof.step(
    Eq(r_star, cheaper), "So the rule takes the cheaper one.", by=[choice.at(X), loss]
)
rival = proof.step(cheaper <= r, "Any classifier takes one of the two decisions.", by=[loss])
proof.qed(
    "Take expectations.",
    by=[risk.at(f), risk.at(f_star), least.expected(), rival.expected(), R, R_star],
)


# Evidence
def classification(counts: Any, rival: Any, costs: Any, *draws: Any) -> th.World:
    loss = impl.CostWeightedLoss(*costs)
    world = binary_contest(joint(counts), loss, rival, *draws)
    return world.replace(c_FP=costs[0], c_FN=costs[1], t=loss.threshold)


screening = partial(classification, counts=[[7, 1], [5, 3], [2, 6]], rival=[0, 0, 1], costs=(1, 3))
claim.example(
    "A miss costs three false alarms, and η is 1/8, 3/8 or 3/4. f names the more probable label.",
    screening,
)
claim.search(
    "Tables of up to 4 inputs, with costs from 1/4 to 4.",
    classification,
    counts=binary_tables,
    rival=arrays(4, 0, 1),
    costs=arrays(2, 1 / 4, 4, 4),
)
claim.simulate(
    "η rises evenly over 40 inputs; the costs are 1/2 and 2, and f uses the threshold 1/2.",
    lambda rng, size: classification(RAMP, RISING > 0.5, (1 / 2, 2), rng, size),
    resolution=0.03,
)

claim.counterexample(
    positive,
    "With costs of −1 and −3 errors are rewards, and the rule earns the least.",
    lambda: screening().replace(c_FP=-1, c_FN=-3, R=None, R_star=None),
)
claim.counterexample(
    rule,
    "The threshold 1/2 ignores the costs, and misses too much at the middle input.",
    lambda: screening().replace(f=[0, 1, 1], f_star=[0, 0, 1], R=None, R_star=None),
)
claim.near_miss(
    E(loss(Y, th.Indicator(eta[X] > c_FN / (c_FP + c_FN)))) <= R,
    "The threshold has the cost of a false negative on top.",
    screening,
)
claim.near_miss(
    E(loss(Y, th.Indicator(eta[X] > c_FP / c_FN))) <= R,
    "The threshold is the ratio of the costs.",
    lambda: screening(counts=[[7, 3]], rival=[1]),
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
        th.Line("expected cost", cuts, law.risk(cuts[:, None] < RISING, priced)),
        th.Dots("threshold t", priced.threshold, impl.bayes_optimal(law, priced).risk),
        x="threshold on η",
        y="expected cost",
        y_range=(0, 0.5),
    )
