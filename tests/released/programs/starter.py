"""Check this with `theorems verify`, or with pytest."""

from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, Var

claim = th.Claim("starter", "The variance is at most the mean square", idea="Say why, in plain words.")

# Statement
X = th.Real("X", about="a random number")
variance = claim.define("variance", Var(X), "its variance")
claim.conclude(variance <= E(X**2))

# Proof. Without one, the claim can still come out `supported`.
proof = claim.proof()
split = proof.step(Eq(variance, E(X**2) - E(X) ** 2), "Expand the square.", variance)
proof.qed("A square is never negative.", split)


# Evidence
def model(law, shift=0):
    return th.World(law.probabilities, X=law.values + shift, variance=law.variance)


claim.example("A fair coin.", model, law=impl.Finite([0, 1]))
claim.search("Small laws.", model, law=th.strategies.distributions(), shift=st.integers(-2, 2))
claim.near_miss(Eq(variance, E(X**2)), "The two are equal.", model, law=impl.Finite([0, 1]))

test_claim = th.as_tests(claim)
