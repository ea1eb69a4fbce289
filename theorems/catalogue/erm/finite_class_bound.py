import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import Eq, Exp, ForAll, Indicator, Log, P

ORDER = 50
claim = th.Claim(
    "finite-class-bound",
    "ERM over N predictors loses about √(log N / n) at most",
    title_ja="有限仮説集合の汎化誤差の上界",
    idea="""One predictor's empirical risk is very unlikely to be far from its risk. The chance
    that any of N is far off is at most N times as large, and if none is, ERM cannot lose much.
    The single chance falls exponentially in n, so the size of the class enters only through
    its logarithm.""",
)

# Statement
n, N = th.Size("n", about="the size of the sample"), th.Size("N", about="the number of predictors")
i, k, u = th.Index("i", n), th.Index("k", N), th.Variable("u")
F = th.Set("F", latex=r"\mathcal{F}", about="a class of predictors")
f = th.Variable("f", over=F)
h = th.Vector("h", N, fixed=True, about="a list of the predictors")
f_hat = th.Real("f_hat", about="the predictor that the learner picks")
S = th.Vector("S", n, about="the sample")
Z = th.Real("Z", about="a point from the distribution of interest")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="a predictor's loss at a point")
delta = th.Real("delta", fixed=True, about="the chance that the bound may fail")

R = claim.define("R", th.E(loss(u, Z)), "the risk", of=u)
R_hat = claim.define("R_hat", th.Mean(loss(u, S[i]), i), "the empirical risk", of=u)
Delta = claim.define("Delta", th.Sup(abs(R_hat(f) - R(f)), f), "the uniform deviation")
estimation = claim.define("estimation", R(f_hat) - th.Inf(R(f), f), "the estimation error")
bound = claim.define("bound", 2 * th.Sqrt(Log(2 * N / delta) / (2 * n)), "the bound", latex="B")

assume = claim.assume
finite = assume("finite-class", ForAll(f, th.Exists(k, Eq(f, h[k]))), "The list covers the class.")
in_class = assume("in-class", th.In(f_hat, F), "The pick belongs to the class.")
minimiser = assume(
    "minimiser", ForAll(f, R_hat(f_hat) <= R_hat(f)), "The pick minimises the empirical risk."
)
bounded = assume(
    "bounded-loss",
    ForAll(k, th.And(loss(h[k], Z) >= 0, loss(h[k], Z) <= 1)),
    "The loss lies in [0, 1].",
)
one_law = assume("one-law", ForAll(i, th.SameLaw(S[i], Z)), "Each point has the law of Z.")
independent = assume("independent", th.Independent(S), "The points are independent.")
level = assume(
    "level",
    th.And(delta > 0, delta < 1),
    "δ lies between 0 and 1.",
    no_counterexample="For δ ≤ 0 the bound has no finite value, and for δ ≥ 1 nothing is claimed.",
)
claim.conclude(P(2 * Delta <= bound) >= 1 - delta, P(estimation <= bound) >= 1 - delta)

# Proof
proof = claim.proof()
erm = proof.lemma(
    "erm-bound",
    "ERM loses at most twice the uniform deviation.",
    by=[in_class, minimiser, Delta, estimation],
    R_star=0,
)
epsilon = proof.let("epsilon", bound / 2, "half of the bound", latex=r"\varepsilon")
far = abs(R_hat(h[k]) - R(h[k])) > epsilon
tail = 2 * Exp(-2 * n * epsilon**2)
hoeffding = proof.trust(
    th.Implies(
        th.And(independent.formula, one_law.formula, bounded.formula, epsilon >= 0),
        ForAll(k, P(far) <= tail),
    ),
    "Hoeffding's inequality, for the mean of n independent losses in [0, 1].",
)
ratio = 2 * N / delta
large = proof.step(ratio >= 1, "There is at least one predictor, and δ < 1.", by=[level])
root = proof.step(
    Log(ratio) >= 0, "So the root exists.", by=[large, th.law("log-increasing").at(1, ratio)]
)
chosen = proof.step(
    th.And(epsilon >= 0, Eq(2 * n * epsilon**2, Log(ratio))), "Square ε.", by=[epsilon, bound, root]
)
inverse = proof.step(
    Eq(Exp(-Log(ratio)) * ratio, 1),
    "The exponential undoes the logarithm.",
    by=[large, th.law("exp-of-log").at(ratio), th.law("exp-of-sum").at(-Log(ratio), Log(ratio))],
)
share = proof.step(
    Eq(tail, 2 * Exp(-Log(ratio)), delta / N),
    "So ε makes the tail δ/N.",
    by=[chosen, inverse, level],
)
each = proof.step(
    ForAll(k, P(far) <= delta / N),
    "That bounds each predictor's chance of being off by more than ε.",
    by=[hoeffding, share, chosen, independent, one_law, bounded],
)
misses = proof.let(
    "misses", th.Sum(Indicator(far), k), "how many predictors are off by more than ε"
)
counted = proof.step(ForAll(k, Indicator(far) >= 0), "Each adds 0 or 1 to that count.")
listed = proof.step(
    th.And(misses >= 0, ForAll(k, th.Implies(misses < 1, th.Not(far)))),
    "If the count is 0, every predictor on the list is close.",
    by=[misses, counted.one_term(k)],
)
close = proof.step(
    ForAll(f, th.Implies(misses < 1, abs(R_hat(f) - R(f)) <= epsilon)),
    "So is every predictor of the class.",
    by=[listed, finite],
)
uniform = proof.step(
    th.Implies(misses < 1, th.Sup(abs(R_hat(f) - R(f)), f) <= epsilon),
    "Take the supremum.",
    by=[close],
)
union = proof.step(
    Indicator(2 * Delta <= bound) >= 1 - misses,
    "So 2Δ can exceed the bound only if the count is at least 1.",
    by=[uniform, Delta, epsilon, listed],
)
likely = proof.step(
    P(2 * Delta <= bound) >= 1 - delta,
    "Take expectations: the mean count is at most N times δ/N.",
    by=[union.expected(), misses, each.summed(k)],
)
follows = proof.step(
    Indicator(2 * Delta <= bound) <= Indicator(estimation <= bound),
    "Where 2Δ is within the bound, so is the estimation error.",
    by=[erm],
)
proof.qed("Take expectations again.", by=[likely, follows.expected()])


# Evidence
def learning(
    probability: np.ndarray,
    samples: np.ndarray,
    point: np.ndarray,
    law: impl.Finite,
    losses: ArrayLike,
    delta: float,
    members: ArrayLike | None = None,
    count: int | None = None,
    pick: int | None = None,
) -> th.World:
    """ERM over the rows of `losses[predictor, point]`; the list holds the first `count` rows."""
    losses, n = np.asarray(losses, dtype=float), np.shape(samples)[1]
    scores = losses[:, samples].mean(axis=-1).T
    count = count or len(losses)
    return th.World(
        probability,
        **{"n": n, "N": count, "h": range(count), "S": samples, "Z": point, "delta": delta},
        F=range(len(losses)) if members is None else members,
        f_hat=impl.penalized_choice(scores, [0], 0).index if pick is None else pick,
        **{"loss": losses, "R": losses[:, law.values] @ law.probabilities, "R_hat": scores},
        u=range(len(losses)),
        bound=impl.finite_class_bound(count, n, delta),
    )


def every_sample(
    law: impl.Finite, losses: ArrayLike, n: int, delta: float, **options: Any
) -> th.World:
    samples = law.iid(n)
    return learning(
        samples.probabilities, samples.values, samples.values[:, 0], law, losses, delta, **options
    )


GUESSES = impl.zero_one_loss([0, 1], [[0], [1]])
coin = impl.Finite([0, 1], [1 / 4, 3 / 4])


def repeated(
    law: impl.Finite, point: Callable[..., Any] = lambda toss: toss, **options: Any
) -> th.World:
    """Forty copies of one point."""
    samples = np.repeat(point(law.values)[:, None], 40, axis=1)
    return learning(law.probabilities, samples, law.values, law, GUESSES, 1 / 5, **options)


def memorisers(**options: Any) -> th.World:
    """On 18 points, one predictor for each pair, right only there; and one that is always right."""
    pairs = [~np.isin(range(18), pair) for pair in itertools.combinations(range(18), 2)]
    return every_sample(impl.Finite(range(18)), [*pairs, [0] * 18], 2, 0.95, **options)


THRESHOLDS, NOISY = np.linspace(0, 1, 21), impl.NoisyThreshold(0.42, flip=0.15)


def thresholds(rng: np.random.Generator, size: int, n: int = 100) -> th.World:
    x, y = NOISY.sample(rng, size, n)
    choice = impl.erm(y, x[:, None, :] > THRESHOLDS[:, None], impl.zero_one_loss)
    return th.World(
        **{"n": n, "N": 21, "F": range(21), "h": range(21), "delta": 0.05, "f_hat": choice.index},
        **{"R": NOISY.risk(THRESHOLDS), "R_hat": choice.scores, "u": range(21)},
        bound=impl.finite_class_bound(21, n, 0.05),
    )


claim.example(
    "Guess 0 or 1 from four tosses, where P(1) = 3/4. So small a sample makes the bound exceed 1.",
    every_sample,
    **{"law": coin, "losses": GUESSES, "n": 4, "delta": 1 / 4},
)
claim.exact(
    "Ten tosses of a coin with P(1) = 9/10. The bound is below the cost of the wrong guess.",
    every_sample,
    **{"law": impl.Finite([0, 1], [0.1, 0.9]), "losses": GUESSES, "n": 10, "delta": 1 / 4},
)
claim.search(
    "Up to three predictors on two points, with every sample enumerated.",
    every_sample,
    law=th.strategies.probabilities(2).map(lambda p: impl.Finite([0, 1], p)),
    losses=st.lists(th.strategies.arrays(2, 0, 1, 2), min_size=1, max_size=3),
    n=st.integers(1, 6),
    delta=th.strategies.fractions(1 / 8, 7 / 8, 8),
)
simulation = claim.simulate(
    "21 thresholds on 100 noisy labels.",
    thresholds,
    resolution=0.02,
    bounds=(-0.95, 0.05),
    chunk=512,
)

certain = impl.Finite([1])
claim.counterexample(independent, "The sample repeats one toss 40 times.", repeated, law=coin)
claim.counterexample(
    one_law, "The sample is all 0, although P(1) = 3/4.", repeated, law=coin, point=np.zeros_like
)
claim.counterexample(minimiser, "Every label is 1; pick 0.", repeated, law=certain, pick=0)
claim.counterexample(
    bounded,
    "A wrong guess costs 10.",
    every_sample,
    **{"law": coin, "losses": 10 * GUESSES, "n": 1, "delta": 1 / 5},
)
claim.counterexample(finite, "The class has 154 predictors, but N is 1.", memorisers, count=1)
claim.counterexample(
    in_class,
    "The class holds only the perfect predictor; pick one that memorises the sample.",
    lambda: memorisers(members=[153], count=1).replace(h=[153]),
)
claim.near_miss(
    P(estimation <= 2 * th.Sqrt(Log(2 / delta) / (2 * n))) >= 1 - delta,
    "The number of predictors does not matter.",
    memorisers,
)
claim.near_miss(
    P(estimation <= bound / th.Sqrt(n)) >= 1 - delta,
    "The error falls as 1/n.",
    every_sample,
    **{"law": impl.Finite([0, 1], [0.35, 0.65]), "losses": GUESSES, "n": 10, "delta": 1 / 5},
)


@claim.figure(
    """ERM over 21 thresholds. The bound holds for every distribution, and is far above what this
    one needs: the dots are the 95th percentiles of the estimation error in 200 samples."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    sizes, risks = [10, 20, 50, 100, 200, 500], NOISY.risk(THRESHOLDS)
    errors = [risks[thresholds(rng, 200, n).values["f_hat"]] - risks.min() for n in sizes]
    return th.Plot(
        th.Line("bound at δ = 0.05", sizes, [impl.finite_class_bound(21, n, 0.05) for n in sizes]),
        th.Dots("95th percentile", sizes, np.quantile(errors, 0.95, axis=1)),
        x="sample size n",
        y="estimation error",
        log_x=True,
    )
