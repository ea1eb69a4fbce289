import numpy as np

import impl
import theorems as th
from impl.tail_bounds import markov_bound
from theorems import E, Indicator, P, Var

ORDER = 10
claim = th.Claim(
    "markov",
    "Markov's inequality: a quantity that is never negative is rarely far above its mean",
    title_ja="マルコフの不等式",
    theorem="If X ≥ 0 and t > 0, then X reaches t with probability at most E[X]/t.",
    idea="""The outcomes on which X reaches t add at least t times their probability to the mean.
    The others cannot take anything away, since X is never negative. So at most a tenth of all
    people can earn ten times the mean income.""",
)

# Statement
X, t = th.Real("X", about="a random quantity"), th.Real("t", fixed=True, about="a level")
bound = claim.define("bound", E(X) / t, "Markov's bound", latex="B")
nonnegative = claim.assume("nonnegative", X >= 0, "X is never negative.")
positive = claim.assume("positive-level", t > 0, "The level is positive.")
claim.conclude(P(X >= t) <= bound)

# Proof
proof = claim.proof()
u, v = th.Variable("u"), th.Variable("v")
below = proof.step(
    th.ForAll((u, v), th.Implies(u >= 0, v * Indicator(u >= v) <= u)),
    "A step of height v at v stays below the diagonal.",
)
at_X = proof.step(t * Indicator(X >= t) <= X, "Put in X and t.", by=[below.at(X, t), nonnegative])
proof.qed("Take expectations, and divide by t.", by=[at_X.expected(), positive, bound])


# Evidence
def equally_likely(values: list[float], t: float) -> th.World:
    law = impl.Finite(values)
    return th.World(law.probabilities, X=law.values, t=t)


def checked(values: list[float], t: float) -> th.World:
    return equally_likely(values, t).replace(bound=markov_bound(np.mean(values), t))


claim.example("X is 0, 1, 1 or 6, each as likely, and t is 4.", checked, values=[0, 1, 1, 6], t=4)
claim.search(
    "Four equally likely values from 0 to 4.",
    checked,
    values=th.strategies.arrays(4, 0, 4),
    t=th.strategies.fractions(1 / 4, 4),
)
claim.counterexample(
    nonnegative, "X is ±1: a loss cancels the gain.", equally_likely, values=[-1, 1], t=1
)
claim.counterexample(
    positive, "At t = −1 the bound is negative.", equally_likely, values=[0, 2], t=-1
)
claim.near_miss(P(X >= t) < bound, "The bound is never met.", checked, values=[0, 2], t=2)
claim.near_miss(P(X >= t) <= bound**2, "The tail falls as 1/t².", checked, values=[0, 2], t=2)

# Remark
chebyshev = claim.remark(
    "chebyshev",
    "Chebyshev's inequality: any X misses its mean by t or more with probability at most Var(X)/t².",
    assumes=[positive],
)
far, square = abs(X - E(X)) >= t, (X - E(X)) ** 2
chebyshev.conclude(P(far) <= Var(X) / t**2)
proof = chebyshev.proof()
squared = proof.step(
    t**2 * Indicator(square >= t**2) <= square,
    "Markov's step, for the squared distance and the level t².",
    by=[below.at(square, t**2)],
)
same = proof.step(Indicator(far) <= Indicator(square >= t**2), "Square both sides.", by=[positive])
proof.qed("Take expectations.", by=[squared.expected(), same.expected(), positive])
chebyshev.example(
    "X is −2, 0, 0 or 2, each as likely, and t is 2. The bound is met.",
    equally_likely,
    values=[-2, 0, 0, 2],
    t=2,
)


@claim.figure(
    """The number of heads in 10 fair tosses. Markov's bound knows only that its mean is 5, so it
    must also cover the law that puts all its weight on 0 and t."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    heads, levels = impl.Finite([0, 1]).iid(10).values.sum(axis=1), np.arange(5, 11)
    return th.Plot(
        th.Line("Markov's bound", levels, markov_bound(5, levels)),
        th.Dots("exact", levels, np.mean(heads >= levels[:, None], axis=1)),
        x="level t",
        y="P(X ≥ t)",
    )
