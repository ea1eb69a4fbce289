from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import And, E, Eq, Implies, Indicator, Min, Ne, P
from theorems.catalogue._shared.conditioned import duel
from theorems.catalogue._shared.joint_laws import binary_tables, joint
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 69
claim = th.Claim(
    "bayes-binary",
    "A wrong decision costs in proportion to how clear the case was",
    generalises=["binary-excess-risk", "cost-threshold"],
    title_ja="二値分類の超過リスク",
    theorem="""With two classes and an input of any law, a classifier's excess risk is the mean of
    |2η − 1| over the inputs where it disagrees with the Bayes classifier, counting 0 elsewhere.
    The Bayes risk is the mean of min(η, 1 − η).""",
    idea="""The Bayes classifier errs with the probability of the rarer label. Disagreeing with it
    swaps that for the probability of the commoner one. The difference is nothing where the label
    is a coin toss, and a whole error where it is certain.""",
)

# Statement
law = AnyLaw(claim, K=2, about="the label, 0 or 1")
X, Y, eta = law.X, law.Y, law.define_chance()
f, f_star = law.predictor("f", "any classifier"), law.predictor("f_star", "the Bayes classifier")
R = claim.define("R", P(Ne(Y, f(X))), "the risk of f")
R_star = claim.define("R_star", P(Ne(Y, f_star(X))), "the risk of the Bayes classifier")


def thresholds(score: th.Term, level: Any) -> th.Formula:
    return And(Implies(score > level, Eq(f_star(X), 1)), Implies(score < level, Eq(f_star(X), 0)))


majority = claim.assume(
    "more-probable", thresholds(2 * eta, 1), "It names the likelier label; a tie may go either way."
)
rarer, margin, disagree = Min(eta, 1 - eta), abs(2 * eta - 1), Indicator(Ne(f(X), f_star(X)))
claim.conclude(Eq(R - R_star, E(margin * disagree)), Eq(R_star, E(rarer)))


def cost(h: th.Term, one: th.Term, c_FP: Any = 1, c_FN: Any = 1) -> th.Term:
    """What the classifier h pays where the label 1 has the probability `one`."""
    return c_FP * h(X) * (1 - one) + c_FN * (1 - h(X)) * one


# Proof
proof = claim.proof()
one = Indicator(Eq(Y, 1))
errs = proof.step(Eq(Indicator(Ne(Y, f(X))), cost(f, one)), "An error is a false alarm or a miss.")
errs_too = proof.step(Eq(Indicator(Ne(Y, f_star(X))), cost(f_star, one)), "Likewise for f*.")
risks = proof.step(
    And(Eq(R, E(cost(f, eta))), Eq(R_star, E(cost(f_star, eta)))),
    "Given X, the decision is known, and the label is 1 with the probability η.",
    by=[errs.expected(), errs_too.expected(), R, R_star, eta],
)
least = proof.step(Eq(cost(f_star, eta), rarer), "f* errs on the rarer label.", by=[majority])
extra = proof.step(
    Eq(cost(f, eta) - cost(f_star, eta), margin * disagree),
    "Where f disagrees, it errs on the commoner label instead.",
    by=[majority],
)
proof.qed("Take expectations.", by=[risks, least.expected(), extra.expected()])


# Evidence
def labelled(
    counts: Any = ((3, 1), (2, 2), (0, 4)), rival: Any = (1, 1, 1), loss: Any = impl.zero_one_loss
) -> th.World:
    return duel(joint(counts), loss, rival, eta=impl.Conditional(joint(counts)).mean)


claim.example("Three equally likely inputs, where η is 1/4, 1/2 and 1. f always says 1.", labelled)
claim.search("Tables of up to 4 inputs.", labelled, counts=binary_tables, rival=arrays(4, 0, 1))
claim.counterexample(
    majority,
    "It names the rarer label at the first input.",
    lambda: labelled().replace(f_star=[1, 0, 1], R_star=None),
)
claim.near_miss(Eq(R - R_star, E(disagree)), "Every disagreement is one more error.", labelled)
claim.near_miss(Eq(R - R_star, E(margin * disagree) / 2), "The weight is |η − 1/2|.", labelled)

# Remark
costs = claim.remark("unequal-costs", "Unequal costs move the threshold away from 1/2.", assumes=[])
c_FP = th.Real("c_FP", fixed=True, latex=r"c_{\mathrm{FP}}", about="the cost of a false positive")
c_FN = th.Real("c_FN", fixed=True, latex=r"c_{\mathrm{FN}}", about="the cost of a false negative")
t = costs.define("t", c_FP / (c_FP + c_FN), "the threshold")
C = costs.define("C", E(cost(f, one, c_FP, c_FN)), "the expected cost of f")
C_star = costs.define("C_star", E(cost(f_star, one, c_FP, c_FN)), "that of the threshold rule")
positive = costs.assume("positive-costs", And(c_FP > 0, c_FN > 0), "Both costs are positive.")
rule = costs.assume("threshold-rule", thresholds(eta, t), "It says 1 above t, and 0 below.")
if_one, if_zero = c_FP * (1 - eta), c_FN * eta
cheaper = Min(if_one, if_zero)
costs.conclude(C_star <= C, Eq(C_star, E(cheaper)))
proof = costs.proof()
choice = proof.step(thresholds(if_zero, if_one), "1 is cheaper above t.", by=[rule, t, positive])
least = proof.step(Eq(cost(f_star, eta, c_FP, c_FN), cheaper), "f* takes the cheaper.", by=[choice])
rival = proof.step(cheaper <= cost(f, eta, c_FP, c_FN), "f takes one of the two decisions.")
proof.qed("Average over the inputs.", by=[least.expected(), rival.expected(), C, C_star, eta])


def priced(**changes: Any) -> th.World:
    loss = impl.CostWeightedLoss(1, 3)
    world = labelled([[7, 1], [5, 3]], [0, 0], loss).replace(R=None, R_star=None)
    return world.replace(c_FP=1, c_FN=3, t=loss.threshold).replace(**changes)


costs.example("η is 1/8 or 3/8, equally often. A miss costs 3, an alarm 1, and f says 0.", priced)
costs.counterexample(positive, "Negative costs reward errors.", priced, c_FP=-1, c_FN=-3)
costs.counterexample(rule, "The threshold 1/2 misses too much.", priced, f=[0, 1], f_star=[0, 0])


@claim.figure(
    """The two decisions' chances of an error. The Bayes classifier takes the lower line, and the
    gap between the lines is the price of disagreeing with it."""
)
def price(rng: np.random.Generator) -> th.Plot:
    eta = np.linspace(0, 1, 21)
    given = impl.Conditional(joint(np.c_[1 - eta, eta]))
    return th.Plot(
        *(th.Line(f"say {a}", eta, given.risk([a] * 21, impl.zero_one_loss)) for a in (0, 1)),
        th.Dots("Bayes classifier", eta, given.risk(given.mode, impl.zero_one_loss)),
        x="η",
        y="conditional probability of an error",
    )
