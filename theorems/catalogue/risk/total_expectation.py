from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, P, Sum

ORDER = 20
claim = th.Claim(
    "total-expectation",
    "An expectation can be taken one input at a time",
    number="1.6",
    title_ja="全期待値の法則",
    idea="""First average over the labels that can occur at one input, then average those averages
    over the inputs. The result is the overall average. With a predictor's loss as the quantity,
    this says that its risk is the mean of its conditional risks.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
K = th.Size("K", about="the number of possible labels")
x, k = th.Index("x", M), th.Index("k", K)
X = th.Real("X", below=M, about="the input")
Y = th.Real("Y", below=K, about="the label")
g = th.Function("g", fixed=True, about="any quantity that depends on both, such as a loss")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, k))) / p[x], p[x] > 0), otherwise=1 / K),
    "the conditional probability of a label; uniform at an input that never occurs",
    at=(x, k),
)
c = claim.define("c", Sum(eta[x, k] * g(x, k), k), "the conditional expectation of g", at=x)

nonnegative, normalised = ForAll((x, k), eta[x, k] >= 0), ForAll(x, Eq(Sum(eta[x, k], k), 1))
claim.conclude(Eq(E(g(X, Y)), E(c[X])), nonnegative, normalised)

# Proof
proof = claim.proof()
hit = proof.let(
    "I", Indicator(Eq(X, x)) * Indicator(Eq(Y, k)), "1 for the pair that occurs", at=(x, k)
)
joint = proof.let("q", E(hit[x, k]), "the joint probability", at=(x, k))
cell = proof.step(ForAll((x, k), hit[x, k] >= 0), "An indicator is never negative.", by=[hit])
positive = proof.step(
    ForAll((x, k), joint[x, k] >= 0), "So neither is a probability.", by=[cell.expected(), joint]
)
one_label = proof.step(
    ForAll(x, Eq(Sum(hit[x, k], k), Indicator(Eq(X, x)))), "Exactly one label occurs.", by=[hit]
)
row = proof.step(
    ForAll(x, Eq(Sum(joint[x, k], k), p[x])),
    "Take expectations.",
    by=[one_label.expected(), joint, p],
)
small = proof.step(
    ForAll((x, k), joint[x, k] <= p[x]),
    "A term is at most its sum.",
    by=[positive.one_term(k), row],
)
quotient = proof.step(
    ForAll((x, k), Eq(eta[x, k], th.Cases((joint[x, k] / p[x], p[x] > 0), otherwise=1 / K))),
    "Write the conditional probability in this notation.",
    by=[eta, joint, hit],
)
product = proof.step(
    ForAll((x, k), Eq(joint[x, k], p[x] * eta[x, k])),
    "Multiply back; at an input of probability zero both sides are 0.",
    by=[quotient, positive, small],
)
signs = proof.step(nonnegative, "Each case is non-negative.", by=[quotient, positive])
ones = proof.step(normalised, "In each case the K terms add up to 1.", by=[quotient, row])
one_pair = proof.step(
    Eq(Sum(Sum(hit[x, k] * g(x, k), k), x), g(X, Y)), "Only the pair that occurs counts.", by=[hit]
)
table = proof.step(
    Eq(E(g(X, Y)), Sum(Sum(joint[x, k] * g(x, k), k), x)),
    "So an expectation is a sum over the joint table.",
    by=[one_pair.expected(), joint],
)
rows = proof.step(
    Eq(E(g(X, Y)), Sum(p[x] * c[x], x)), "Sum each row first.", by=[table, product, c]
)
one_input = proof.step(
    Eq(Sum(Sum(hit[x, k] * c[x], k), x), c[X]),
    "For c too, only the pair that occurs counts.",
    by=[hit],
)
second = proof.step(
    Eq(E(c[X]), Sum(Sum(joint[x, k], k) * c[x], x)),
    "So its expectation is a sum over the table as well.",
    by=[one_input.expected(), joint],
)
outer = proof.step(Eq(E(c[X]), Sum(p[x] * c[x], x)), "Each row adds up to p.", by=[second, row])
proof.qed("Join the two equations.", by=[rows, outer, signs, ones])


# Evidence
def scored(counts: Any, predictor: Any, rng: Any = None, size: Any = None) -> th.World:
    """g is a predictor's squared loss. Every outcome, or `size` draws."""
    law = impl.FiniteJoint(counts / np.sum(counts))
    given, predictor = impl.Conditional(law), np.array(predictor[: len(counts)])
    inputs, labels = law.decode(law.points.sample(rng, size) if rng else law.points.values)
    return th.World(
        None if rng else law.points.probabilities,
        M=len(counts),
        K=len(law.labels),
        X=inputs,
        Y=labels.astype(int),
        g=impl.squared_loss(law.labels, predictor[:, None]),
        p=given.marginal,
        eta=given.probabilities,
        c=given.risk(predictor, impl.squared_loss),
    )


shapes = st.tuples(st.integers(1, 3), st.integers(1, 4))
tables = shapes.flatmap(lambda shape: th.strategies.arrays(shape, 0, 4)).filter(np.any)
uneven = {"counts": [[1, 1], [1, 5], [0, 0]], "predictor": [0, 1, 2]}
claim.example("The squared loss of predicting x. The last input never occurs.", scored, **uneven)
claim.search(
    "Tables of up to 3 inputs and 4 labels, with empty cells and rows.",
    scored,
    counts=tables,
    predictor=th.strategies.arrays(3, -1, 3, 2),
)
GRID = np.arange(12)
HILL = np.exp(-((GRID[:, None] / 3 - np.arange(5)) ** 2)) * (1 + GRID[:, None])
claim.simulate(
    "Draws from a table of 12 inputs and 5 labels.",
    lambda rng, size: scored(HILL, GRID / 4, rng, size),
    resolution=0.03,
)

claim.near_miss(Eq(E(g(X, Y)), th.Mean(c[x], x)), "All inputs count the same.", scored, **uneven)
claim.near_miss(
    Eq(E(g(X, Y)), E(Sum(P(Eq(Y, k)) * g(X, k), k))),
    "The overall law of the label can stand for its conditional law.",
    scored,
    **uneven,
)


@claim.figure(
    """The conditional risk of one predictor at each of 12 inputs. The later inputs are more
    probable, so the risk lies above the plain mean of the bars."""
)
def averages(rng: np.random.Generator) -> th.Plot:
    law = impl.FiniteJoint(HILL / HILL.sum())
    risks = impl.Conditional(law).risk(GRID / 4, impl.squared_loss)
    return th.Plot(
        th.Bars("conditional risk", GRID, risks),
        th.Line("risk", GRID, law.risk(GRID / 4, impl.squared_loss)),
        th.Line("plain mean", GRID, risks.mean()),
        x="input x",
        y="expected squared loss",
    )
