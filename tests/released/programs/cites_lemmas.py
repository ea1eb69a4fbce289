"""Claims that cite the catalogue's: by id and by number, with values, a function and `without`."""

import impl
import theorems as th
from theorems import E, Eq, ForAll, Var

coin = impl.Finite([0, 1])

floor = th.Claim("noise-is-a-floor", "No learner beats the noise")
Y, guess = th.Real("Y"), th.Real("guess")
fresh = floor.assume("fresh", th.Independent(Y, guess), "The response is fresh.")
floor.conclude(E((Y - guess) ** 2) >= Var(Y))
proof = floor.proof()
split = proof.lemma("1.16", "Split it.", fresh, f_hat=guess, loss=lambda y, a: (y - a) ** 2)
proof.qed("The other two parts are not negative.", split)
floor.example("Two coins.", lambda: th.World([1 / 4] * 4, Y=[0, 0, 1, 1], guess=[0, 1, 0, 1]))

moment = th.Claim("mean-square-is-unbiased", "The mean of the squares is right on average")
n = th.Size("n")
i, S, Z = th.Index("i", n), th.Vector("S", n), th.Real("Z")
one_law = moment.assume("one-law", ForAll(i, th.SameLaw(S[i], Z)), "Each has the law of Z.")
moment.conclude(Eq(E(th.Mean(S[i] ** 2, i)), E(Z**2)))
proof = moment.proof()
unbiased = proof.lemma(
    "empirical-risk-unbiased",
    "A square is the loss of guessing 0.",
    *(one_law,),
    f=0,
    loss=lambda f, z: (z - f) ** 2,
    without=["independent", "positive-margin"],
)
proof.qed("That is the claim.", unbiased)
moment.example("Twice.", lambda: th.World([1 / 2] * 2, n=2, S=[[0, 0], [1, 1]], Z=[0, 1]))

doubled = th.Claim("doubled-floor", "The same, for twice the response")
fresh = doubled.assume("fresh", th.Independent(Y, guess), "The response is fresh.")
doubled.conclude(E((2 * Y - guess) ** 2) >= 4 * Var(Y))
proof = doubled.proof()
proof.qed("Variances scale.", proof.lemma(floor, "Double it.", fresh, Y=2 * Y))
doubled.example("A constant.", lambda: th.World(coin.probabilities, Y=coin.values, guess=1))
