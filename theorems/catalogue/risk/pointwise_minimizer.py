from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Sum
from theorems.catalogue._shared.joint_laws import contest, joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import JointLaw

ORDER = 30
claim = th.Claim(
    "pointwise-minimizer",
    "The best prediction at each input makes the best predictor, for finitely many inputs and labels",
    number="1.8",
    title_ja="条件付きリスクの各点最小化（入力とラベルが有限の場合）",
    theorem="""Let X and Y take finitely many values. A predictor that minimises the conditional
    risk at each input has the least risk of all predictors.""",
    idea="""A predictor may answer each input as it likes, and its risk is a weighted mean of what
    those answers cost. So the search over all functions falls apart into one small problem for
    each input: find the prediction with the least conditional risk.""",
)

# Statement
law = JointLaw(claim)
x, k, X, Y = law.x, law.k, law.X, law.label
a = th.Variable("a")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of a prediction for a label")
f, f_star = law.predictor(), law.predictor("f_star", "the pointwise minimiser")

p, eta = law.define_marginal(), law.define_conditional()
r = claim.define("r", Sum(eta[x, k] * loss(k, a), k), "the conditional risk", of=(x, a))
R = claim.define("R", E(loss(Y, f[X])), "the risk of f")
R_star = claim.define("R_star", E(loss(Y, f_star[X])), "the risk of the pointwise minimiser")

minimiser = claim.assume(
    "pointwise-minimiser",
    ForAll((x, a), r(x, f_star[x]) <= r(x, a)),
    "At each input, no prediction has a smaller conditional risk.",
)
excess = Eq(R - R_star, E(r(X, f[X]) - r(X, f_star[X])))
claim.conclude(R_star <= R, excess)

# Proof
proof = claim.proof()
rival = law.total_expectation(proof, lambda x, k: loss(k, f[x]), "R is a mean conditional risk.")
best = law.total_expectation(proof, lambda x, k: loss(k, f_star[x]), "So is the minimiser's risk.")
difference = proof.step(excess, "Subtract.", by=[rival, best, R, R_star, r])
here = proof.step(
    r(X, f_star[X]) <= r(X, f[X]), "Whichever input occurs, f does no better there.", by=[minimiser]
)
proof.qed("So the mean excess is not negative.", by=[difference, here.expected()])

# Evidence
LOSSES = {"squared": impl.squared_loss, "absolute": impl.absolute_loss, "0-1": impl.zero_one_loss}


def against(counts: Any, rival: Any, loss: str) -> th.World:
    """The Bayes predictor against a rival; the conditional risk is tried on a grid."""
    world = contest(joint(counts), LOSSES[loss], rival)
    return world.replace(loss=LOSSES[loss], a=np.arange(-2, 15) / 4)


uneven = partial(against, counts=[[1, 1], [1, 5]], rival=[0, 1], loss="squared")
claim.example("The conditional mean against predicting x, under squared loss.", uneven)
claim.exact(
    "Absolute loss on 30 inputs and 4 labels, against always predicting 1.",
    against,
    counts=np.arange(120).reshape(30, 4) ** 2 % 11,
    rival=np.ones(30),
    loss="absolute",
)
claim.search(
    "Three losses on tables of up to 3 inputs and 4 labels.",
    against,
    counts=tables,
    rival=arrays(3, 0, 3, 2),
    loss=st.sampled_from(list(LOSSES)),
)

claim.counterexample(
    minimiser,
    "The best constant, 3/4, is not the best at each input, and loses to the conditional mean.",
    lambda: uneven(rival=[1 / 2, 5 / 6]).replace(f_star=[3 / 4] * 2, R_star=None),
)
claim.near_miss(
    Eq(R - R_star, th.Mean(r(x, f[x]) - r(x, f_star[x]), x)),
    "All inputs count the same in the excess risk.",
    uneven,
)
claim.near_miss(loss(Y, f_star[X]) <= loss(Y, f[X]), "The minimiser wins on every outcome.", uneven)


@claim.figure(
    """The conditional risk under squared loss at three inputs. Each curve is minimised on its own,
    and the three lowest points are the Bayes predictor."""
)
def valleys(rng: np.random.Generator) -> th.Plot:
    law = impl.FiniteJoint(np.array([[7, 2, 1, 0], [2, 3, 3, 2], [0, 0, 3, 7]]) / 30)
    given, grid = impl.Conditional(law), np.linspace(-0.5, 3.5, 81)
    risks = given.risk(np.tile(grid[:, None], 3), impl.squared_loss)
    best = impl.bayes_optimal(law, impl.squared_loss).predictor
    return th.Plot(
        *(th.Line(f"input {number}", grid, curve) for number, curve in enumerate(risks.T)),
        th.Dots("Bayes predictor", best, given.risk(best, impl.squared_loss)),
        x="prediction a",
        y="conditional risk",
        y_range=(0, 5),
    )
