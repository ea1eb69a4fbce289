"""A true claim. Check it with `theorems verify` or with pytest."""

import impl
import theorems as th
from theorems import E, Eq

claim = th.Claim("mean-beats-any-guess", "No constant guess has less squared error than the mean")

Y = th.Real("Y", about="a response")
c = th.Real("c", about="a guess")
error = claim.define("error", E((Y - c) ** 2), "the error of the guess")
blind = claim.assume("blind-guess", th.Fixed(c), "The guess does not look at Y.")
claim.conclude(error >= th.Var(Y))

proof = claim.proof()
split = proof.step(
    Eq(error, th.Var(Y) + (E(Y) - c) ** 2), "Expand both squares.", by=[error, blind]
)
proof.qed("A square is never negative.", by=[split])


def guessing(law, guess):
    risk = law.risk(guess, impl.squared_loss)
    return th.World(law.probabilities, Y=law.values, c=guess, error=risk)


coin, laws = impl.Finite([0, 1]), th.strategies.distributions()
claim.example("Guess 0 for a fair coin.", guessing, law=coin, guess=0)
claim.search("Small laws.", guessing, law=laws, guess=th.strategies.fractions(-4, 4))
claim.counterexample(blind, "Peek.", lambda: th.World(coin.probabilities, Y=[0, 1], c=[0, 1]))
claim.near_miss(error > th.Var(Y), "The inequality is strict.", guessing, law=coin, guess=1 / 2)

test_claim = th.as_tests(claim)
