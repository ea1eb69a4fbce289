from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, Indicator, Ne
from theorems.theory.validation import binary

ORDER = 25
claim = th.Fallacy(
    "zero-one-additive",
    "0-1 loss is bias plus variance about the majority vote",
    truth="bias-variance",
    title_ja="0-1損失はバイアスとバリアンスの和である（誤り）",
    theorem="""The bias–variance decomposition carries over to classification: the expected 0-1 loss
    is the loss of the majority vote plus the chance of straying from that vote.""",
    idea="""Under squared loss every wobble of the prediction costs. Under 0-1 loss it depends on
    the aim: where most training sets give the wrong class, each one that strays from the majority
    is right. There variance lowers the error.""",
)

# Statement
y = th.Real("y", fixed=True, about="the class at the input x, without noise")
f_hat = th.Real(
    "f_hat", latex=r"\hat{f}(x)", about="the prediction, which depends on the training set"
)

vote = claim.define("vote", Indicator(E(f_hat) > Fraction(1, 2)), "the majority vote")
bias = claim.define("bias", Indicator(Ne(vote, y)), "the loss of the majority vote")
variance = claim.define("variance", th.P(Ne(f_hat, vote)), "the chance of straying from the vote")
error = claim.define("error", th.P(Ne(f_hat, y)), "the expected 0-1 loss")

two_classes = claim.assume("two-classes", binary(y) & binary(f_hat), "The classes are 0 and 1.")
claim.conclude(Eq(error, bias + variance))


# Evidence
def committee(label: int = 0, predictions: ArrayLike = (1, 1, 0)) -> th.World:
    """One prediction for each of some equally likely training sets."""
    law = impl.Finite(predictions)
    majority = impl.erm(predictions, [[0], [1]], impl.zero_one_loss)
    return th.World(
        law.probabilities,
        y=label,
        f_hat=law.values,
        vote=majority.index,
        bias=impl.zero_one_loss(label, majority.index),
        variance=majority.score,
        error=law.risk(label, impl.zero_one_loss),
    )


claim.refute("The class is 0, and three training sets predict 1, 1, 0.", committee)

# Remark
signed = claim.remark(
    "signed", "Variance adds where the majority is right, and subtracts where it is wrong."
)
signed.conclude(Eq(error, bias + (1 - 2 * bias) * variance))
proof = signed.proof()
each = proof.step(
    Eq(Indicator(Ne(f_hat, y)), bias + (1 - 2 * bias) * Indicator(Ne(f_hat, vote))),
    "With two classes, straying from the vote turns right into wrong and wrong into right.",
    by=[two_classes, bias, vote],
)
proof.qed("Take expectations.", by=[each.expected(), error, variance, bias, vote])
signed.example("The same three training sets.", committee)
signed.search(
    "Up to seven training sets.",
    committee,
    label=st.integers(0, 1),
    predictions=st.lists(st.integers(0, 1), min_size=1, max_size=7),
)
signed.near_miss(Eq(error, bias - variance), "Variance always subtracts.", committee, label=1)


@claim.figure(
    """The class is 0. Once most training sets predict 1, bias plus variance parts from the error,
    and even exceeds 1."""
)
def parting(rng: np.random.Generator) -> th.Plot:
    ones = np.arange(42)
    worlds = [committee(0, 1 * (np.arange(41) < count)).values for count in ones]
    return th.Plot(
        th.Line("error", ones / 41, [world["error"] for world in worlds]),
        th.Dots("bias + variance", ones / 41, [w["bias"] + w["variance"] for w in worlds]),
        x="share of training sets that predict 1",
        y="0-1 loss",
    )
