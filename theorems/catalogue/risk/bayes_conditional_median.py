from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, Implies, Indicator, Max, P
from theorems.catalogue._shared.conditioned import duel
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 49
claim = th.Claim(
    "bayes-conditional-median",
    "Under absolute loss a conditional median is optimal",
    generalises=["bayes-median"],
    title_ja="絶対損失のベイズ予測器",
    theorem="""For any joint law, no predictor has a smaller mean absolute error than a median of
    the label given the input.""",
    idea="""Move a prediction away from a median. It gets further from at least half of the labels
    by the whole distance moved, and closer to the others by at most that distance. So the mean
    absolute error cannot fall, however far away those other labels lie.""",
)

# Statement
law = AnyLaw(claim)
X, Y, f, m = law.X, law.Y, law.predictor(), law.predictor("m", "a conditional median")
error, least = abs(Y - f(X)), abs(Y - m(X))
R = claim.define("R", E(error), "the risk of f")
R_star = claim.define("R_star", E(least), "the risk of the median")

above, below = Y > m(X), Y < m(X)
high_enough = claim.assume(
    "half-above",
    2 * P(above, given=X) <= 1,
    "At each input, at most half of the labels are above m.",
)
low_enough = claim.assume(
    "half-below",
    2 * P(below, given=X) <= 1,
    "At each input, at most half of the labels are below m.",
)
claim.conclude(R_star <= R)

# Proof
proof = claim.proof()
up, down = Max(f(X) - m(X), 0), Max(m(X) - f(X), 0)
proof.step(
    th.And(up >= 0, up <= error + least, down >= 0, down <= error + least),
    "The move from m up or down to f is at most the two errors, so it has a mean.",
)
change = proof.step(
    error - least >= up * (1 - 2 * Indicator(above)) + down * (1 - 2 * Indicator(below)),
    "A move can gain only on the labels on its side of m, and loses in full on the others.",
)
balance = up * (1 - 2 * P(above, given=X)) + down * (1 - 2 * P(below, given=X))
averaged = proof.step(
    R - R_star >= E(balance), "Given X, the move is known.", by=[change.expected(), R, R_star]
)
no_gain = proof.step(balance >= 0, "At most half of the labels gain.", by=[high_enough, low_enough])
proof.qed("Average over the inputs.", by=[averaged, no_gain.expected()])


# Evidence
def regression(counts: Any = ((1, 1, 1),), labels: Any = (0, 1, 8), rival: Any = (1,)) -> th.World:
    return duel(joint(counts, labels), impl.absolute_loss, rival, "m")


claim.example(
    """X is a fair bit. Y is uniform on 0, 1, 8 at X = 0, and on 1, 8, 9 at X = 1. The medians 1
    and 8 play against the means 3 and 6.""",
    regression,
    counts=[[1, 1, 1, 0], [0, 1, 1, 1]],
    labels=[0, 1, 8, 9],
    rival=[3, 6],
)
claim.search(
    "Tables of up to 3 inputs.", regression, counts=tables, labels=arrays(4), rival=arrays(3)
)
claim.counterexample(
    high_enough,
    "Two of the labels 0, 1 and 8 lie above 0.",
    lambda: regression().replace(m=[0], R_star=None),
)
claim.counterexample(
    low_enough,
    "Two of the labels 0, 1 and 8 lie below their mean 3.",
    lambda: regression().replace(m=[3], R_star=None),
)
claim.near_miss(E(abs(Y - E(Y, given=X))) <= R, "The conditional mean is optimal too.", regression)
claim.near_miss(
    Implies(Eq(R, R_star), Eq(f(X), m(X))),
    "The optimal predictor is unique.",
    lambda: regression(counts=[[1, 1]], labels=[0, 2]),
)


@claim.figure(
    """X is uniform from 0 to 2, and Y is exponential with the mean X. Of the predictors f(x) = tx,
    the conditional median, t = log 2, has the least absolute error. The mean, t = 1, does worse."""
)
def skewed(rng: np.random.Generator) -> th.Plot:
    X, t = rng.uniform(0, 2, 5000), np.linspace(0, 2, 21)
    seen = impl.empirical_risk(rng.exponential(X), t[:, None] * X, impl.absolute_loss)
    return th.Plot(
        th.Dots("loss on 5,000 draws", t, seen),
        th.Line("risk", t, t - 1 + 2 * np.exp(-t)),
        th.Line("risk of the median", t, np.log(2)),
        x="slope t",
        y="mean absolute error",
    )
