import numpy as np

import impl
import theorems as th
from theorems import E, Eq, Exp, ForAll, Indicator, P, law
from theorems.theory.concentration import exp_of_independent_sum, hoeffding_bound
from theorems.theory.convexity import is_share

ORDER = 60
claim = th.Claim(
    "hoeffding",
    "Hoeffding's inequality: a mean of bounded independent terms has Gaussian tails",
    title_ja="ヘフディングの不等式",
    theorem="""The mean of n independent quantities in [0, 1] misses its expectation by ε > 0 or
    more with probability at most 2·exp(−2nε²). They need not have one law.""",
    idea="""Apply Markov's inequality to an exponential of the sum. Independence turns its mean into
    a product, and Hoeffding's lemma bounds each factor. So every further term multiplies the bound
    by the same number below 1.""",
)

# Statement
n = th.Size("n", about="the number of terms")
i, X = th.Index("i", n), th.Vector("X", n, about="the terms")
epsilon = th.Real("epsilon", fixed=True, latex=r"\varepsilon", about="a margin")
X_bar = claim.define("X_bar", th.Mean(X[i], i), "the mean of the terms", latex=r"\bar{X}")
mu = claim.define("mu", E(X_bar), "its expectation")

independent = claim.assume("independent", th.Independent(X), "The terms are independent.")
bounded = claim.assume("bounded", ForAll(i, Eq(P(is_share(X[i])), 1)), "Each lies in [0, 1].")
positive = claim.assume("positive-margin", epsilon > 0, "The margin is positive.")
error, rate = X_bar - mu, 2 * n * epsilon**2
far = abs(error) >= epsilon
claim.conclude(P(far) <= hoeffding_bound(n, epsilon))

# Proof
proof = claim.proof()
sign, u = th.Variable("sigma"), th.Variable("u")
s, m = 4 * epsilon * sign, E(X[i])
clip = proof.let("clip", th.Min(th.Max(u, 0), 1), "the nearest point of [0, 1]", latex="c", of=u)
with proof.suppose(Eq(sign**2, 1), "A sign σ chooses the side.", any=sign) as side:
    with proof.suppose(None, "Take any term.", any=i):
        with proof.suppose(is_share(u), "Take any u in [0, 1].", any=u) as inside:
            kept = proof.step(Eq(clip(u), u), "Clipping keeps it.", by=[inside, clip])
            also = proof.step(Eq(Exp(s * (clip(u) - m)), Exp(s * (u - m))), "And this.", by=[kept])
        apart = proof.step(th.Independent(X[i], epsilon), "ε is fixed.", by=[independent])
        same = [fact.given(u, X[i], independent_of=epsilon) for fact in (kept, also)]
        mean = proof.step(
            Eq(E(clip(X[i])), m), "So it changes no mean.", by=[same[0], apart, bounded]
        )
        ends = {"a": -m, "b": 1 - m, "s": s, "bound": Exp(s**2 / 8)}
        lemma = proof.lemma(
            "hoeffding-lemma", "Clip and centre.", by=[mean, clip], X=clip(X[i]) - m, **ends
        )
        factor = proof.step(
            E(Exp(s * (X[i] - m))) <= Exp(s**2 / 8), "Unclip.", by=[lemma, same[1], apart, bounded]
        )
    product = exp_of_independent_sum(proof, s * (X[i] - m), s**2 / 8, i, by=[independent, factor])
    Y, level = Exp(s * n * error), Exp(2 * rate)
    moment = proof.step(
        E(Y) <= Exp(rate), "The sum is n times the error.", by=[product, side, X_bar, mu]
    )
    markov = proof.lemma(
        "markov", "Bound the exponential's tail.", X=Y, t=level, bound=E(Y) / level
    )
    reaches = proof.step(
        Indicator(sign * error >= epsilon) <= Indicator(Y >= level),
        "An error of ε on that side puts the exponential in its tail.",
        by=[positive, law("exp-increasing").at(2 * rate, s * n * error)],
    )
    one_side = proof.step(
        P(sign * error >= epsilon) <= Exp(-rate),
        "Divide the two exponentials.",
        by=[reaches.expected(), markov, moment, law("exp-of-sum").at(-rate, 2 * rate)],
    )
above, below = error >= epsilon, -error >= epsilon
sides = P(above) <= Exp(-rate), P(below) <= Exp(-rate)
each = proof.step(th.And(*sides), "Take σ = 1 and σ = −1.", by=[one_side.at(1), one_side.at(-1)])
either = proof.step(Indicator(far) <= Indicator(above) + Indicator(below), "A miss is on one side.")
proof.qed("Add the two chances.", by=[either.expected(), each])

# Evidence
COIN = impl.Finite([0, 1])


def averaging(terms: impl.Finite, margin: float = 1 / 2) -> th.World:
    return th.World(terms.probabilities, n=terms.values.shape[1], X=terms.values, epsilon=margin)


def coins(chances: list[float], margin: float = 1 / 2) -> th.World:
    probability, *tosses = impl.outcomes(*(impl.Finite([0, 1], [1 - p, p]) for p in chances))
    return averaging(impl.Finite(np.transpose(tosses), probability), margin)


claim.example("Three fair coins, and ε = 1/2: all three must agree.", coins, chances=[1 / 2] * 3)
claim.search(
    "Four coins, each with its own chance.",
    coins,
    chances=th.strategies.arrays(4, 0, 1),
    margin=th.strategies.fractions(1 / 4, 1),
)
claim.counterexample(
    independent, "Three copies of one coin.", averaging, terms=impl.Finite([[0] * 3, [1] * 3])
)
claim.counterexample(
    bounded, "One term, 0 or 2.", averaging, terms=impl.Finite([[0], [2]]), margin=1
)
claim.counterexample(positive, "Every mean is off by −1 or more.", coins, chances=[0], margin=-1)
claim.near_miss(P(far) <= Exp(-rate), "Two sides need no factor 2.", coins, chances=[1 / 2])
claim.near_miss(
    P(far) <= 2 * Exp(-3 * rate / 2), "3 for 2 in the exponent.", coins, chances=[1 / 2]
)

# Remarks
one_sided = claim.remark("one-sided", "Each side alone has half of the bound.")
one_sided.conclude(*sides)
one_sided.proof().qed("The proof showed it.", by=[each])
one_sided.example("Three fair coins, and ε = 1/2.", coins, chances=[1 / 2] * 3)

capped = claim.remark("capped", "A bound above 1 says nothing, and may be cut to 1.")
bound = capped.define("bound", th.Min(1, hoeffding_bound(n, epsilon)), "the bound", latex="B")
capped.conclude(P(far) <= bound)
proof = capped.proof()
certain = proof.step(Indicator(far) <= 1, "An indicator is at most 1.")
proof.qed("So is its mean.", by=[certain.expected(), either.expected(), each, bound])
capped.example(
    "Three fair coins, and ε = 1/2.",
    lambda: coins([1 / 2] * 3).replace(bound=impl.holdout_tail(3, 1 / 2)),
)


@claim.figure(
    """The share of heads in 100 tosses. For a fair coin the bound falls at nearly the true rate. It
    ignores the variance, so it is loose for a coin that rarely shows heads."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    margins = np.arange(1, 26) / 100
    exact = {p: [impl.holdout_tail(100, e, "exact", risk=p) for e in margins] for p in (0.5, 0.1)}
    return th.Plot(
        th.Line("Hoeffding's bound", margins, [impl.holdout_tail(100, e) for e in margins]),
        *(th.Dots(f"exact, P(heads) = {p}", margins, tails) for p, tails in exact.items()),
        x="margin ε",
        y="chance of missing by ε",
        log_y=True,
    )
