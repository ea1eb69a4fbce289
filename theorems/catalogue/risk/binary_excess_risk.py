from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, Indicator, Min, Ne, P
from theorems.catalogue._shared.joint_laws import RAMP, RISING, binary_contest, binary_tables, joint
from theorems.strategies import arrays
from theorems.theory.bayes import BinaryLaw

ORDER = 70
claim = th.Claim(
    "binary-excess-risk",
    "A wrong decision costs in proportion to how clear the case was, for finitely many inputs",
    number="1.11",
    title_ja="二値分類の超過リスク（入力が有限の場合）",
    theorem="""With two classes and finitely many inputs, the Bayes risk is the mean of min(η, 1 −
    η). Another classifier pays |2η − 1| more wherever it disagrees with the Bayes classifier.""",
    idea="""With two classes, the Bayes classifier errs with the probability of the rarer one.
    Disagreeing with it swaps that for the probability of the commoner one. The difference is
    |2η − 1|: nothing where the label is a coin toss, and a whole error where it is certain.""",
)

# Statement
law = BinaryLaw(claim)
x, X, Y = law.x, law.X, law.label
f, f_star = law.classifier(), law.classifier("f_star", "the Bayes classifier")

p, eta = law.define_marginal(), law.define_conditional()
R = claim.define("R", P(Ne(Y, f[X])), "the risk of f")
R_star = claim.define("R_star", P(Ne(Y, f_star[X])), "the risk of the Bayes classifier")

majority = claim.assume(
    "more-probable",
    law.thresholds(f_star, 2 * eta[x], 1),
    "The Bayes classifier names the more probable label; a tie may go either way.",
)
rarer, margin = Min(eta[X], 1 - eta[X]), abs(2 * eta[X] - 1)
disagree = Indicator(Ne(f[X], f_star[X]))
claim.conclude(Eq(R_star, E(rarer)), Eq(R - R_star, E(margin * disagree)), lead=1)


def loss(y: th.Term, a: th.Term) -> th.Term:
    return Indicator(Ne(a, y))


# Proof
proof = claim.proof()
risk = law.risk_by_input(proof, loss)
r, r_star = law.conditional_risk(loss, f), law.conditional_risk(loss, f_star)
least = proof.step(
    Eq(r_star, rarer), "The Bayes classifier errs on the rarer label.", by=[majority.at(X)]
)
extra = proof.step(
    Eq(r - r_star, margin * disagree),
    "Where f disagrees, it errs on the commoner label instead.",
    by=[majority.at(X)],
)
proof.qed(
    "Take expectations.",
    by=[risk.at(f), risk.at(f_star), least.expected(), extra.expected(), R, R_star],
)


# Evidence
def classification(counts: Any, rival: Any, *draws: Any) -> th.World:
    return binary_contest(joint(counts), impl.zero_one_loss, rival, *draws)


three = partial(classification, counts=[[3, 1], [2, 2], [0, 4]], rival=[1, 1, 1])
claim.example("Always predict 1, where η is 1/4, 1/2 or 1.", three)
claim.search(
    "Tables of up to 4 inputs.", classification, counts=binary_tables, rival=arrays(4, 0, 1)
)
claim.simulate(
    "η rises evenly over 40 inputs, and f predicts 1 only where it is above 0.8.",
    lambda rng, size: classification(RAMP, RISING > 0.8, rng, size),
    resolution=0.02,
)

claim.counterexample(
    majority,
    "It names the rarer label at the first input.",
    lambda: three().replace(f_star=[1, 0, 1], R_star=None),
)
claim.near_miss(Eq(R - R_star, E(disagree)), "Every disagreement is one more error.", three)
claim.near_miss(
    Eq(R - R_star, E(margin * disagree) / 2), "The weight is the distance from η to 1/2.", three
)
claim.near_miss(
    Eq(R_star, Min(E(eta[X]), 1 - E(eta[X]))),
    "The minimum and the expectation can be exchanged.",
    three,
)


@claim.figure(
    """η is spread evenly from 0 to 1, and f predicts 1 above a threshold. Near 1/2 it disagrees
    with the Bayes classifier only on unclear cases, which cost almost nothing."""
)
def thresholds(rng: np.random.Generator) -> th.Plot:
    law, cuts = impl.FiniteJoint(RAMP / 40), np.linspace(0, 1, 21)
    best, chance = impl.bayes_optimal(law, impl.zero_one_loss), impl.Conditional(law).mean
    rules = chance > cuts[:, None]
    differs = rules != best.predictor
    return th.Plot(
        th.Dots("excess risk", cuts, law.risk(rules, impl.zero_one_loss) - best.risk),
        th.Line("weighted by |2η − 1|", cuts, np.mean(differs * abs(2 * chance - 1), axis=1)),
        th.Line("all disagreements", cuts, differs.mean(axis=1)),
        x="threshold on η",
        y="probability",
    )
