from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, P, Sum
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.joint_laws import joint, pairs, tables
from theorems.strategies import arrays
from theorems.theory.bayes import JointLaw

ORDER = 20
claim = th.Claim(
    "total-expectation",
    "An expectation can be taken one input at a time, for finitely many inputs and labels",
    number="1.6",
    title_ja="全期待値の法則（入力とラベルが有限の場合）",
    theorem="""If X and Y take finitely many values, the mean of g(X, Y) is the mean over the inputs
    of its conditional mean at each input.""",
    idea="""First average over the labels that can occur at one input, then average those averages
    over the inputs. The result is the overall average. With a predictor's loss as the quantity,
    this says that its risk is the mean of its conditional risks.""",
)

# Statement
law = JointLaw(claim)
K, x, k, X, Y = law.K, law.x, law.k, law.X, law.label
g = th.Function("g", fixed=True, about="any quantity that depends on both, such as a loss")

p, eta = law.define_marginal(), law.define_conditional()
c = claim.define("c", Sum(eta[x, k] * g(x, k), k), "the conditional expectation of g", at=x)

nonnegative, normalised = ForAll((x, k), eta[x, k] >= 0), ForAll(x, Eq(Sum(eta[x, k], k), 1))
claim.conclude(Eq(E(g(X, Y)), E(c[X])), nonnegative, normalised)

# Proof
proof = claim.proof()
both = th.And(Eq(X, x), Eq(Y, k))
q = proof.let("q", P(both), "the joint probability", at=(x, k))
positive = proof.step(ForAll((x, k), q[x, k] >= 0), "No probability is negative.", by=[q])
row = proof.step(ForAll(x, Eq(Sum(q[x, k], k), p[x])), "Exactly one label occurs.", by=[q, p])
quotient = proof.step(
    ForAll((x, k), Eq(eta[x, k], th.Cases((q[x, k] / p[x], p[x] > 0), otherwise=1 / K))),
    "Write the conditional probability in this notation.",
    by=[eta, q],
)
product = proof.step(
    ForAll((x, k), Eq(q[x, k], p[x] * eta[x, k])),
    "Multiply back; at an input of probability zero both sides are 0.",
    by=[quotient, positive, positive.one_term(k), row],
)
signs = proof.step(nonnegative, "Each case is non-negative.", by=[quotient, positive])
ones = proof.step(normalised, "In each case the K terms add up to 1.", by=[quotient, row])
table = proof.step(
    Eq(E(g(X, Y)), Sum(Sum(q[x, k] * g(x, k), k), x)),
    "Only the pair that occurs counts, so an expectation is a sum over the joint table.",
    by=[q],
)
rows = proof.step(Eq(E(g(X, Y)), Sum(p[x] * c[x], x)), "Sum row by row.", by=[table, product, c])
outer = proof.step(Eq(E(c[X]), Sum(p[x] * c[x], x)), "That sum is the mean of c.", by=[p])
proof.qed("Join the two equations.", by=[rows, outer, signs, ones])


# Evidence
def scored(counts: Any, predictor: Any, *draws: Any) -> th.World:
    """g is a predictor's squared loss."""
    law, f = joint(counts), np.array(predictor[: len(counts)])
    given, g = impl.Conditional(law), impl.squared_loss(law.labels, f[:, None])
    c = batched(given.risk, f, loss=impl.squared_loss)
    return pairs(law, *draws).replace(g=g, p=given.marginal, c=c)


uneven = partial(scored, counts=[[1, 1], [1, 5], [0, 0]], predictor=[0, 1, 2])
claim.example("The squared loss of predicting x. The last input never occurs.", uneven)
claim.search(
    "Tables of up to 3 inputs and 4 labels, with empty cells and rows.",
    scored,
    counts=tables,
    predictor=arrays(3, -1, 3, 2),
)
GRID = np.arange(12)
HILL = np.exp(-((GRID[:, None] / 3 - np.arange(5)) ** 2)) * (1 + GRID[:, None])
claim.simulate(
    "Draws from a table of 12 inputs and 5 labels.",
    lambda rng, size: scored(HILL, GRID / 4, rng, size),
    resolution=0.03,
)

claim.near_miss(Eq(E(g(X, Y)), th.Mean(c[x], x)), "All inputs count the same.", uneven)
claim.near_miss(
    Eq(E(g(X, Y)), E(Sum(P(Eq(Y, k)) * g(X, k), k))),
    "The overall law of the label can stand for its conditional law.",
    uneven,
)


@claim.figure(
    """The conditional risk of one predictor at each of 12 inputs. The later inputs are more
    probable, so the risk lies above the plain mean of the bars."""
)
def averages(rng: np.random.Generator) -> th.Plot:
    law = joint(HILL)
    risks = impl.Conditional(law).risk(GRID / 4, impl.squared_loss)
    return th.Plot(
        th.Bars("conditional risk", GRID, risks),
        th.Line("risk", GRID, law.risk(GRID / 4, impl.squared_loss)),
        th.Line("plain mean", GRID, risks.mean()),
        x="input x",
        y="expected squared loss",
    )
