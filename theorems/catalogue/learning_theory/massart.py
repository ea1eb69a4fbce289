import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl.tail_bounds import massart_bound
from theorems import And, E, Eq, Exp, ForAll, Log, Norm2, Sqrt, Sum, law
from theorems.catalogue._shared.batches import batched
from theorems.theory.concentration import exp_of_independent_sum
from theorems.theory.inequalities import discriminant, exp_tangent

ORDER = 30
claim = th.Claim(
    "massart",
    "Massart's lemma: the best of N vectors matches random signs by at most r√(2 log N)",
    title_ja="マサールの補題",
    theorem="""For N fixed vectors of length at most r, the largest inner product with a vector of
    independent fair signs has a mean of at most r√(2 log N).""",
    idea="""The exponential of a maximum is at most the sum of the exponentials, and Hoeffding's
    lemma bounds the mean of each. Taking the logarithm again turns the N terms into log N. The
    dimension does not enter.""",
)

# Statement
n, N = th.Size("n", about="the dimension"), th.Size("N", about="the number of vectors")
i, k = th.Index("i", n), th.Index("k", N)
a, s = th.Matrix("a", N, n, fixed=True, about="the vectors"), th.Vector("s", n, about="the signs")
r, score = th.Real("r", fixed=True, about="a bound on their lengths"), Sum(s[i] * a[k, i], i)
best = claim.define("best", th.Sup(score, k), "the largest inner product", latex="M")
bound = claim.define("bound", r * Sqrt(2 * Log(N)), "Massart's bound", latex="B")

short = claim.assume("short", And(r >= 0, ForAll(k, Norm2(a[k]) <= r**2)), "No length exceeds r.")
signs = claim.assume("signs", ForAll(i, th.Or(Eq(s[i], 1), Eq(s[i], -1))), "Each sign is ±1.")
fair = claim.assume("fair", ForAll(i, Eq(E(s[i]), 0)), "Each is as likely to be 1 as −1.")
independent = claim.assume("independent", th.Independent(s), "The signs are independent.")
claim.conclude(E(best) <= bound)

# Proof
proof, t = claim.proof(), th.Variable("t")
mean, spread = E(best), t**2 * r**2 / 2
attained = proof.step(th.Exists(k, Eq(best, score)), "Some vector is the best.", by=[best])
with proof.suppose(None, "Take any number t.", any=t):
    with proof.suppose(None, "Take any of the vectors.", any=k):
        weight, own = t * a[k, i], t**2 * Norm2(a[k]) / 2
        values = {"X": s[i], "s": weight, "a": -1, "b": 1, "bound": Exp(weight**2 / 2)}
        factor = proof.lemma("hoeffding-lemma", "Signs lie in [−1, 1].", by=[signs, fair], **values)
        product = exp_of_independent_sum(
            proof, weight * s[i], weight**2 / 2, i, by=[independent, factor]
        )
        grows = law("exp-increasing").at(own, spread)
        each = proof.step(
            E(Exp(t * score)) <= Exp(spread), "Its length is at most r.", by=[product, short, grows]
        )
        sign = proof.step(Exp(t * score) >= 0, "An exponential is positive.")
    among = proof.step(
        Exp(t * best) <= Sum(Exp(t * score), k),
        "The best is one of them.",
        by=[attained, sign.one_term(k)],
    )
    tangent = exp_tangent(proof, t * mean, t * best)
    moment = proof.step(
        Exp(t * mean) <= N * Exp(spread),
        "Take expectations: the tangent's mean is its value at the mean.",
        by=[tangent.expected(), among.expected(), each.summed(k)],
    )
    increasing = law("log-increasing").at(Exp(t * mean), N * Exp(spread))
    parabola = proof.step(t * mean <= Log(N) + spread, "Take logarithms.", by=[moment, increasing])
lowest = discriminant(proof, parabola, r**2 / 2, mean / 2, Log(N), by=[])
root = proof.step(Log(N) >= 0, "Take t = 0.", by=[parabola.at(0)])
square = proof.step(
    And(bound >= 0, Eq(bound**2, 2 * r**2 * Log(N))), "Square the bound.", by=[bound, root, short]
)
proof.qed("Take roots.", by=[lowest, square])

# Evidence
SIGN, OPPOSITE = impl.Finite([-1, 1]), [[1, 1, 1, 1], [-1, -1, -1, -1]]


def matching(a: ArrayLike, signs: impl.Finite | None = None) -> th.World:
    (N, n), r = np.shape(a), np.linalg.norm(a, axis=1).max()
    signs = signs or SIGN.iid(n)
    return th.World(
        signs.probabilities, n=n, N=N, a=a, s=signs.values, r=r, bound=batched(massart_bound, a)
    )


claim.example("The vectors (3, 4) and (4, −3), of length r = 5.", matching, a=[[3, 4], [4, -3]])
claim.search(
    "Four vectors in three dimensions.", matching, a=th.strategies.arrays((4, 3), -2, 2, 1)
)
claim.counterexample(
    short, "The vectors ±2, with r = 1.", lambda: matching([[2], [-2]]).replace(r=1, bound=None)
)
claim.counterexample(
    signs, "The sign is ±2.", matching, a=[[1], [-1]], signs=impl.Finite([[2], [-2]])
)
claim.counterexample(fair, "The sign is always 1.", matching, a=[[1]], signs=impl.Finite([[1]]))
claim.counterexample(
    independent, "Four copies of one sign.", matching, a=OPPOSITE, signs=impl.Finite(OPPOSITE)
)
claim.near_miss(mean <= r * Sqrt(Log(N)), "The 2 is not needed.", matching, a=[[1], [-1]])
claim.near_miss(mean <= bound / Sqrt(n), "It falls with the dimension.", matching, a=OPPOSITE)


@claim.figure(
    """N random directions of length 1 in 100 dimensions, against 500 draws of the signs. Nearly
    orthogonal vectors come close to the bound, and grow as it does."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    counts, a = 2 ** np.arange(1, 11), SIGN.sample(rng, 1024, 100) / 10
    scores = SIGN.sample(rng, 500, 100) @ a.T
    return th.Plot(
        th.Line("Massart's bound", counts, [massart_bound(a[:N]) for N in counts]),
        th.Dots("simulated", counts, [scores[:, :N].max(axis=1).mean() for N in counts]),
        x="number of vectors N",
        y="mean of the largest inner product",
        log_x=True,
    )
