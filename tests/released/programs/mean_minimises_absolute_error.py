"""A false claim: the median does this, not the mean. The search finds and shrinks a refutation."""

import impl
import theorems as th
from theorems import E

claim = th.Claim("mean-minimises-absolute-error", "No guess has less absolute error than the mean")

Y = th.Real("Y", about="a response")
c = th.Real("c", fixed=True, about="a guess")
claim.conclude(E(abs(Y - E(Y))) <= E(abs(Y - c)))


def guessing(values, guess):
    law = impl.Finite(values)
    return th.World(law.probabilities, Y=law.values, c=guess)


claim.search(
    "Three equally likely values.",
    guessing,
    values=th.strategies.arrays(3, 0, 9),
    guess=th.strategies.fractions(0, 9, denominator=1),
)
