from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Implies, Indicator, Ne, P

ORDER = 70
claim = th.Claim(
    "binary-excess-risk",
    "A wrong decision costs in proportion to how clear the case was",
    number="1.11",
    title_ja="二値分類の超過リスク",
    idea="""With two classes, the Bayes classifier errs with the probability of the rarer one.
    Disagreeing with it swaps that for the probability of the commoner one. The difference is
    |2η − 1|: nothing where the label is a coin toss, and a whole error where it is certain.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
x, k = th.Index("x", M), th.Index("k", 2)
X = th.Real("X", below=M, about="the input")
Y = th.Real("Y", below=2, about="the label, 0 or 1")
f = th.Vector("f", M, below=2, fixed=True, about="any classifier, as its class at each input")
f_star = th.Vector("f_star", M, below=2, fixed=True, about="the Bayes classifier")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, 1))) / p[x], p[x] > 0), otherwise=Fraction(1, 2)),
    "the conditional probability of the label 1; one half at an input that never occurs",
    at=x,
)
R = claim.define("R", P(Ne(Y, f[X])), "the risk of f")
R_star = claim.define("R_star", P(Ne(Y, f_star[X])), "the risk of the Bayes classifier")

majority = claim.assume(
    "more-probable",
    ForAll(
        x,
        th.And(
            Implies(2 * eta[x] > 1, Eq(f_star[x], 1)), Implies(2 * eta[x] < 1, Eq(f_star[x], 0))
        ),
    ),
    "The Bayes classifier names the more probable label; a tie may go either way.",
)
rarer, margin = th.Min(eta[X], 1 - eta[X]), abs(2 * eta[X] - 1)
disagree = Indicator(Ne(f[X], f_star[X]))
claim.conclude(Eq(R_star, E(rarer)), Eq(R - R_star, E(margin * disagree)))


def wrong(h: Any) -> Any:
    return (1 - eta[X]) * Indicator(Ne(h[X], 0)) + eta[X] * Indicator(Ne(h[X], 1))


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
    g=lambda x, k: Indicator(Ne(k, h[x])),
)
one = proof.step(ForAll(x, Eq(q(x, 1), eta[x])), "The label 1 has the probability η.", by=[q, eta])
zero = proof.step(ForAll(x, Eq(q(x, 0), 1 - eta[x])), "The label 0 has the rest.", by=[tower, one])
risk = proof.step(
    ForAll(h, Eq(E(Indicator(Ne(Y, h[X]))), E(wrong(h)))),
    "Write out the sum over the two labels.",
    by=[tower, one, zero],
)
least = proof.step(
    Eq(wrong(f_star), rarer), "The Bayes classifier errs on the rarer label.", by=[majority.at(X)]
)
extra = proof.step(
    Eq(wrong(f) - wrong(f_star), margin * disagree),
    "Where f disagrees, it errs on the commoner label instead.",
    by=[majority.at(X)],
)
proof.qed(
    "Take expectations.",
    by=[risk.at(f), risk.at(f_star), least.expected(), extra.expected(), R, R_star],
)


# Evidence
def classification(counts: Any, rival: Any, rng: Any = None, size: Any = None) -> th.World:
    """Every outcome, or `size` draws, for which the risks are left to be estimated."""
    law, loss = impl.FiniteJoint(counts / np.sum(counts)), impl.zero_one_loss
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
        R=None if rng else law.risk(rival, loss),
        R_star=None if rng else best.risk,
    )


GRID = (np.arange(40) + 1 / 2) / 40
RAMP = np.stack([1 - GRID, GRID], axis=1)
tables = st.integers(1, 4).flatmap(lambda m: th.strategies.arrays((m, 2), 0, 6)).filter(np.any)
three = {"counts": [[3, 1], [2, 2], [0, 4]], "rival": [1, 1, 1]}
claim.example("Always predict 1, where η is 1/4, 1/2 or 1.", classification, **three)
claim.search(
    "Tables of up to 4 inputs.", classification, counts=tables, rival=th.strategies.arrays(4, 0, 1)
)
claim.simulate(
    "η rises evenly over 40 inputs, and f predicts 1 only where it is above 0.8.",
    lambda rng, size: classification(RAMP, GRID > 0.8, rng, size),
    resolution=0.02,
)

claim.counterexample(
    majority,
    "It names the rarer label at the first input.",
    lambda: classification(**three).replace(f_star=[1, 0, 1], R_star=None),
)
claim.near_miss(
    Eq(R - R_star, E(disagree)), "Every disagreement is one more error.", classification, **three
)
claim.near_miss(
    Eq(R - R_star, E(margin * disagree) / 2),
    "The weight is the distance from η to 1/2.",
    classification,
    **three,
)
claim.near_miss(
    Eq(R_star, th.Min(E(eta[X]), 1 - E(eta[X]))),
    "The minimum and the expectation can be exchanged.",
    classification,
    **three,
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
