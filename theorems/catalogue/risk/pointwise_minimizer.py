from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, P, Sum

ORDER = 30
claim = th.Claim(
    "pointwise-minimizer",
    "The best prediction at each input makes the best predictor",
    number="1.8",
    title_ja="条件付きリスクの各点最小化",
    idea="""A predictor may answer each input as it likes, and its risk is a weighted mean of what
    those answers cost. So the search over all functions falls apart into one small problem for
    each input: find the prediction with the least conditional risk.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
K = th.Size("K", about="the number of possible labels")
x, k = th.Index("x", M), th.Index("k", K)
X = th.Real("X", below=M, about="the input")
Y = th.Real("Y", below=K, about="the label")
a = th.Variable("a")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of a prediction for a label")
f = th.Vector("f", M, fixed=True, about="any predictor, as its prediction at each input")
f_star = th.Vector("f_star", M, fixed=True, about="the pointwise minimiser")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, k))) / p[x], p[x] > 0), otherwise=1 / K),
    "the conditional probability of a label; uniform at an input that never occurs",
    at=(x, k),
)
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
rival = proof.lemma(
    "total-expectation",
    "The risk of f is its mean conditional risk.",
    by=[p, eta],
    g=lambda x, k: loss(k, f[x]),
)
best = proof.lemma(
    "total-expectation",
    "So is that of the minimiser.",
    by=[p, eta],
    g=lambda x, k: loss(k, f_star[x]),
)
difference = proof.step(excess, "Subtract.", by=[rival, best, R, R_star, r])
here = proof.step(
    r(X, f_star[X]) <= r(X, f[X]), "Whichever input occurs, f does no better there.", by=[minimiser]
)
proof.qed("So the mean excess is not negative.", by=[difference, here.expected()])

# Evidence
LOSSES = {"squared": impl.squared_loss, "absolute": impl.absolute_loss, "0-1": impl.zero_one_loss}


def contest(counts: Any, rival: Any, loss: Any) -> th.World:
    """The Bayes predictor against a rival; the conditional risk is tried on a grid."""
    law, loss = impl.FiniteJoint(counts / np.sum(counts)), LOSSES[loss]
    best, rival = impl.bayes_optimal(law, loss), rival[: len(counts)]
    inputs, labels = law.decode(law.points.values)
    return th.World(
        law.points.probabilities,
        M=len(counts),
        K=len(law.labels),
        X=inputs,
        Y=labels.astype(int),
        a=np.arange(-2, 15) / 4,
        loss=loss,
        f=rival,
        f_star=best.predictor,
        eta=impl.Conditional(law).probabilities,
        R=law.risk(rival, loss),
        R_star=best.risk,
    )


shapes = st.tuples(st.integers(1, 3), st.integers(1, 4))
tables = shapes.flatmap(lambda shape: th.strategies.arrays(shape, 0, 4)).filter(np.any)
uneven = {"counts": [[1, 1], [1, 5]], "rival": [0, 1], "loss": "squared"}
claim.example("The conditional mean against predicting x, under squared loss.", contest, **uneven)
claim.exact(
    "Absolute loss on 30 inputs and 4 labels, against always predicting 1.",
    contest,
    counts=np.arange(120).reshape(30, 4) ** 2 % 11,
    rival=np.ones(30),
    loss="absolute",
)
claim.search(
    "Three losses on tables of up to 3 inputs and 4 labels.",
    contest,
    counts=tables,
    rival=th.strategies.arrays(3, 0, 3, 2),
    loss=st.sampled_from(list(LOSSES)),
)

claim.counterexample(
    minimiser,
    "The best constant, 3/4, is not the best at each input, and loses to the conditional mean.",
    lambda: contest(**uneven | {"rival": [1 / 2, 5 / 6]}).replace(f_star=[3 / 4] * 2, R_star=None),
)
claim.near_miss(
    Eq(R - R_star, th.Mean(r(x, f[x]) - r(x, f_star[x]), x)),
    "All inputs count the same in the excess risk.",
    contest,
    **uneven,
)
claim.near_miss(
    loss(Y, f_star[X]) <= loss(Y, f[X]), "The minimiser wins on every outcome.", contest, **uneven
)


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
