from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, P, Sum

ORDER = 50
claim = th.Claim(
    "bayes-median",
    "Under absolute loss a conditional median is optimal",
    title_ja="絶対損失のベイズ予測器",
    idea="""Move a prediction away from a median. It gets further from at least half of the labels
    by the whole distance moved, and closer to the others by at most that distance. So the mean
    absolute error cannot fall, however far away those other labels lie.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
K = th.Size("K", about="the number of possible labels")
x, k = th.Index("x", M), th.Index("k", K)
X = th.Real("X", below=M, about="the input")
J = th.Real("J", below=K, about="which of the possible labels occurs")
y = th.Vector("y", K, fixed=True, about="the possible labels")
f = th.Vector("f", M, fixed=True, about="any predictor, as its prediction at each input")
m = th.Vector("m", M, fixed=True, about="a conditional median")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(J, k))) / p[x], p[x] > 0), otherwise=1 / K),
    "the conditional probability of a label; uniform at an input that never occurs",
    at=(x, k),
)
Y = claim.define("Y", y[J], "the label")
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
law_at_x = proof.lemma(
    "total-expectation",
    "The conditional probabilities are non-negative and add up to 1.",
    by=[p, eta],
    Y=J,
    g=lambda x, k: y[k],
)
signs = proof.step(
    ForAll((x, k), eta[x, k] >= 0), "In particular, none is negative.", by=[law_at_x]
)
ones = proof.step(ForAll(x, Eq(Sum(eta[x, k], k), 1)), "And they add up to 1.", by=[law_at_x])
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
r = proof.let("r", Sum(eta[x, k] * abs(y[k] - a), k), "the conditional risk", of=(x, a))
no_gain_up = proof.step(
    ForAll((x, a), th.Implies(a >= m[x], r(x, m[x]) <= r(x, a))),
    "Sum over the labels: at most half of the weight gains from moving up.",
    by=[up.summed(k), high_enough, ones, r],
)
no_gain_down = proof.step(
    ForAll((x, a), th.Implies(a <= m[x], r(x, m[x]) <= r(x, a))),
    "And at most half of it gains from moving down.",
    by=[down.summed(k), low_enough, ones, r],
)
pointwise = proof.step(
    ForAll((x, a), r(x, m[x]) <= r(x, a)),
    "So m minimises the conditional risk.",
    by=[no_gain_up, no_gain_down],
)
optimal = proof.lemma(
    "pointwise-minimizer",
    "A pointwise minimiser is optimal.",
    by=[p, eta, r, pointwise, R, R_star, Y],
    Y=J,
    f_star=m,
    loss=lambda k, a: abs(y[k] - a),
)
proof.qed("That is the claim.", by=[optimal])


# Evidence
def regression(counts: Any, labels: Any, predictor: Any, median: Any = None) -> th.World:
    inputs, columns = np.shape(counts)
    law = impl.FiniteJoint(counts / np.sum(counts), labels[:columns])
    best = impl.bayes_optimal(law, impl.absolute_loss)
    return th.World(
        law.points.probabilities,
        M=inputs,
        K=columns,
        X=law.points.values // columns,
        J=law.points.values % columns,
        y=law.labels,
        f=predictor[:inputs],
        m=median or best.predictor,
        R=law.risk(predictor[:inputs], impl.absolute_loss),
        R_star=None if median else best.risk,
    )


shapes = st.tuples(st.integers(1, 3), st.integers(1, 4))
tables = shapes.flatmap(lambda shape: th.strategies.arrays(shape, 0, 4)).filter(np.any)
skewed = {"counts": [[1, 1, 1]], "labels": [0, 1, 8]}
claim.example(
    "The labels 0, 1 and 8 are equally likely: the median 1 against the mean 3.",
    regression,
    **skewed,
    predictor=[3],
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
    labels=th.strategies.arrays(4),
    predictor=th.strategies.arrays(3, denominator=2),
)

claim.counterexample(
    high_enough,
    "Two of the labels 0, 1 and 8 lie above 0.",
    regression,
    **skewed,
    predictor=[1],
    median=[0],
)
claim.counterexample(
    low_enough,
    "Two of the labels 0, 1 and 8 lie below their mean 3.",
    regression,
    **skewed,
    predictor=[1],
    median=[3],
)
claim.near_miss(
    E(abs(Y - Sum(eta[X, k] * y[k], k))) <= R,
    "The conditional mean is optimal here too.",
    regression,
    **skewed,
    predictor=[1],
)
claim.near_miss(
    th.Implies(Eq(R, R_star), Eq(f[X], m[X])),
    "The optimal predictor is unique.",
    regression,
    counts=[[1, 1]],
    labels=[0, 2],
    predictor=[1],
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
