from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Implies, Indicator, Sum
from theorems.catalogue._shared.joint_laws import joint, regression_contest, tables
from theorems.strategies import arrays
from theorems.theory.bayes import RegressionLaw

ORDER = 50
claim = th.Claim(
    "bayes-median",
    "Under absolute loss a conditional median is optimal, for finitely many inputs and labels",
    title_ja="絶対損失のベイズ予測器（入力とラベルが有限の場合）",
    theorem="""If X and Y take finitely many values, no predictor has a smaller mean absolute error
    than a conditional median.""",
    idea="""Move a prediction away from a median. It gets further from at least half of the labels
    by the whole distance moved, and closer to the others by at most that distance. So the mean
    absolute error cannot fall, however far away those other labels lie.""",
)

# Statement
law = RegressionLaw(claim)
x, k, X, y = law.x, law.k, law.X, law.y
f, m = law.predictor(), law.predictor("m", "a conditional median")

p, eta, Y = law.define_marginal(), law.define_conditional(), law.define_label()
R = claim.define("R", E(abs(Y - f[X])), "the risk of f")
R_star = claim.define("R_star", E(abs(Y - m[X])), "the risk of the median")

above, below = Indicator(y[k] > m[x]), Indicator(y[k] < m[x])
high_enough = claim.assume(
    "half-above",
    ForAll(x, 2 * Sum(eta[x, k] * above, k) <= 1),
    "At each input, the label is above m with probability at most 1/2.",
)
low_enough = claim.assume(
    "half-below",
    ForAll(x, 2 * Sum(eta[x, k] * below, k) <= 1),
    "At each input, the label is below m with probability at most 1/2.",
)
claim.conclude(R_star <= R)

# Proof
proof = claim.proof()
a = th.Variable("a")
law_at_x = law.total_expectation(
    proof, lambda x, k: y[k], "At each input, η is a law of the label."
)
signs = proof.step(ForAll((x, k), eta[x, k] >= 0), "No probability is negative.", by=[law_at_x])
ones = proof.step(ForAll(x, Eq(Sum(eta[x, k], k), 1)), "And they add up to 1.", by=[law_at_x])
r = proof.let("r", Sum(eta[x, k] * abs(y[k] - a), k), "the conditional risk", of=(x, a))
change = eta[x, k] * (abs(y[k] - a) - abs(y[k] - m[x]))
up = proof.step(
    ForAll((x, a, k), change >= eta[x, k] * (a - m[x]) * (1 - 2 * above)),
    "Moving up from m to a can gain only on the labels above m, and loses on the others.",
    by=[signs],
)
down = proof.step(
    ForAll((x, a, k), change >= eta[x, k] * (m[x] - a) * (1 - 2 * below)),
    "Likewise for moving down.",
    by=[signs],
)
no_gain = r(x, m[x]) <= r(x, a)
pointwise = proof.step(
    ForAll((x, a), th.And(Implies(a >= m[x], no_gain), Implies(a <= m[x], no_gain))),
    "Sum over the labels: at most half of the weight gains from either move.",
    by=[up.summed(k), down.summed(k), high_enough, low_enough, ones, r],
)
optimal = proof.lemma(
    "pointwise-minimizer",
    "A pointwise minimiser is optimal.",
    by=[p, eta, r, pointwise, R, R_star, Y],
    Y=law.label,
    f_star=m,
    loss=lambda k, a: abs(y[k] - a),
)
proof.qed("That is the claim.", by=[optimal])


# Evidence
def regression(counts: Any, labels: Any, predictor: Any) -> th.World:
    return regression_contest(joint(counts, labels), impl.absolute_loss, predictor)


def skewed(f: int = 1, m: int | None = None) -> th.World:
    """Three equally likely labels. If m is given, it takes the median's place."""
    world = regression([[1, 1, 1]], [0, 1, 8], [f])
    return world if m is None else world.replace(m=[m], R_star=None)


claim.example(
    "The labels 0, 1 and 8 are equally likely: the median 1 against the mean 3.", skewed, f=3
)
claim.exact(
    "30 inputs and 7 unsorted labels, against always predicting 1.",
    regression,
    counts=np.arange(210).reshape(30, 7) ** 3 % 23,
    labels=[3, -2, 9, 0, 1, -5, 2],
    predictor=np.ones(30),
)
claim.search(
    "Tables of up to 3 inputs and 4 labels.",
    regression,
    counts=tables,
    labels=arrays(4),
    predictor=arrays(3, denominator=2),
)

claim.counterexample(high_enough, "Two of the labels 0, 1 and 8 lie above 0.", skewed, m=0)
claim.counterexample(
    low_enough, "Two of the labels 0, 1 and 8 lie below their mean 3.", skewed, m=3
)
mean = Sum(eta[X, k] * y[k], k)
claim.near_miss(E(abs(Y - mean)) <= R, "The conditional mean is optimal here too.", skewed)
claim.near_miss(
    Implies(Eq(R, R_star), Eq(f[X], m[X])),
    "The optimal predictor is unique.",
    lambda: regression(counts=[[1, 1]], labels=[0, 2], predictor=[1]),
)


@claim.figure(
    """Five equally likely labels: 0, 1, 2, 3 and one that moves. The mean follows it; the lowest
    point of the absolute risk stays at the median.""",
    slider="largest label",
    values=[4, 8, 12, 16, 24],
    start=16,
)
def outlier(rng: np.random.Generator, largest: int) -> th.Plot:
    law = impl.FiniteJoint([[1 / 5] * 5], [0, 1, 2, 3, largest])
    given, grid = impl.Conditional(law), np.linspace(-1, 8, 37)
    return th.Plot(
        th.Line("risk", grid, law.risk(grid[:, None], impl.absolute_loss)),
        th.Dots("median", given.median, given.risk(given.median, impl.absolute_loss)),
        th.Dots("mean", given.mean, given.risk(given.mean, impl.absolute_loss)),
        x="prediction",
        y="mean absolute error",
        y_range=(0, 9),
    )
