import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, Eq, Exp, ForAll, Implies, Indicator, Log, P
from theorems.catalogue._shared.classifiers import NOISY, THRESHOLDS, threshold_erm
from theorems.theory.classes import PredictorClass
from theorems.theory.concentration import count_events, hoeffding
from theorems.theory.samples import Loss, Sample

ORDER = 50
claim = th.Claim(
    "finite-class-bound",
    "ERM over N predictors loses about √(log N / n) at most",
    title_ja="有限仮説集合の汎化誤差の上界",
    theorem="""Take N predictors, a loss between 0 and 1, and n i.i.d. points. With probability at
    least 1 − δ, twice the uniform deviation is at most 2√(log(2N/δ)/(2n)), and so is the estimation
    error of empirical risk minimisation.""",
    idea="""One predictor's empirical risk is very unlikely to be far from its risk. The chance
    that any of N is far off is at most N times as large, and if none is, ERM cannot lose much.
    The single chance falls exponentially in n, so the size of the class enters only through
    its logarithm.""",
)

# Statement
sample, predictors = Sample(claim), PredictorClass(claim)
n, f, f_hat, loss = sample.n, predictors.f, predictors.f_hat, Loss(sample)
N = th.Size("N", about="the number of predictors")
k, u = th.Index("k", N), th.Variable("u")
h = th.Vector("h", N, fixed=True, about="a list of the predictors")
delta = th.Real("delta", fixed=True, about="the chance that the bound may fail")

R, R_hat = loss.define_risk(u, of=u), loss.define_empirical_risk(u, of=u)
Delta = claim.define("Delta", predictors.deviation(R_hat, R), "the uniform deviation")
estimation = claim.define("estimation", R(f_hat) - th.Inf(R(f), f), "the estimation error")
bound = claim.define("bound", 2 * th.Sqrt(Log(2 * N / delta) / (2 * n)), "the bound", latex="B")

assume = claim.assume
finite = assume("finite-class", ForAll(f, th.Exists(k, Eq(f, h[k]))), "The list covers the class.")
in_class, minimiser = predictors.assume_in_class(), predictors.assume_minimiser(R_hat)
bounded = loss.assume_bounded(h[k], every=k)
one_law, independent = sample.assume_one_law(), sample.assume_independent()
level = assume(
    "level",
    And(delta > 0, delta < 1),
    "δ lies between 0 and 1.",
    no_counterexample="For δ ≤ 0 the bound has no finite value, and for δ ≥ 1 nothing is claimed.",
)
claim.conclude(P(2 * Delta <= bound) >= 1 - delta, P(estimation <= bound) >= 1 - delta, lead=1)

# Proof
proof = claim.proof()
erm = proof.lemma(
    "erm-bound",
    "ERM loses at most twice the uniform deviation.",
    by=[in_class, minimiser, Delta, estimation],
    R_star=0,
)
epsilon = proof.let("epsilon", bound / 2, "half of the bound", latex=r"\varepsilon")
far = abs(R_hat(h[k]) - R(h[k])) >= epsilon
ratio = 2 * N / delta
large = proof.step(ratio > 1, "There is at least one predictor, and δ < 1.", by=[level])
root = proof.step(
    Log(ratio) > 0, "So the root exists.", by=[large, th.law("log-increasing").at(ratio, 1)]
)
chosen = proof.step(
    And(epsilon > 0, Eq(2 * n * epsilon**2, Log(ratio))), "Square ε.", by=[epsilon, bound, root]
)
inverse = proof.step(
    Eq(Exp(-Log(ratio)) * ratio, 1),
    "The exponential undoes the logarithm.",
    by=[large, th.law("exp-of-log").at(ratio), th.law("exp-of-sum").at(-Log(ratio), Log(ratio))],
)
with proof.suppose(None, "Take any predictor of the list.", any=k):
    setting = [independent, one_law, bounded.at(k), chosen]
    rare = hoeffding(proof, sample, lambda z: loss(h[k], z), epsilon, by=setting)
    each = proof.step(
        P(far) <= delta / N,
        "So ε makes the tail δ/N, which bounds its chance of being off by ε.",
        by=[rare, chosen, inverse, level, R_hat, R],
    )
misses, listed = count_events(proof, "misses", far, k, "how many predictors are off by ε")
close = proof.step(
    ForAll(f, Implies(misses < 1, abs(R_hat(f) - R(f)) <= epsilon)),
    "If the count is 0, every predictor of the class is close.",
    by=[listed, finite],
)
uniform = proof.step(
    Implies(misses < 1, predictors.deviation(R_hat, R) <= epsilon), "Take the supremum.", by=[close]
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
GUESSES = impl.zero_one_loss([0, 1], [[0], [1]])


def learning(
    probability: np.ndarray,
    samples: np.ndarray,
    point: np.ndarray,
    law: impl.Finite,
    losses: ArrayLike = GUESSES,
    delta: float = 1 / 5,
    count: int | None = None,
) -> th.World:
    """ERM over the rows of `losses[predictor, point]`; the list holds the first `count` rows."""
    losses, n = np.asarray(losses, dtype=float), np.shape(samples)[1]
    scores = losses[:, samples].mean(axis=-1).T
    count = count or len(losses)
    return th.World(
        probability,
        **{"n": n, "N": count, "h": range(count), "S": samples, "Z": point, "delta": delta},
        F=range(len(losses)),
        f_hat=impl.penalized_choice(scores, [0], 0).index,
        **{"loss": losses, "R": losses[:, law.values] @ law.probabilities, "R_hat": scores},
        u=range(len(losses)),
        bound=impl.finite_class_bound(count, n, delta),
    )


def every_sample(law: impl.Finite, n: int, **options: Any) -> th.World:
    samples = law.iid(n)
    return learning(samples.probabilities, samples.values, samples.values[:, 0], law, **options)


def repeated(law: impl.Finite, point: Callable[..., Any] = lambda toss: toss) -> th.World:
    """Forty copies of one point."""
    samples = np.repeat(point(law.values)[:, None], 40, axis=1)
    return learning(law.probabilities, samples, law.values, law)


def memorisers(**options: Any) -> th.World:
    """On 18 points, one predictor for each pair, right only there; and one that is always right."""
    pairs = [~np.isin(range(18), pair) for pair in itertools.combinations(range(18), 2)]
    return every_sample(impl.Finite(range(18)), 2, losses=[*pairs, [0] * 18], delta=0.95, **options)


def thresholds(rng: np.random.Generator, size: int, n: int = 100) -> th.World:
    drawn, bound = threshold_erm(rng, size, n), impl.finite_class_bound(21, n, 0.05)
    return drawn.replace(n=n, N=21, h=range(21), u=range(21), delta=0.05, bound=bound)


coin, certain = impl.Finite([0, 1], [1 / 4, 3 / 4]), impl.Finite([1])
claim.example(
    "Guess 0 or 1 from four tosses, where P(1) = 3/4. So small a sample makes the bound exceed 1.",
    every_sample,
    **{"law": coin, "n": 4, "delta": 1 / 4},
)
claim.exact(
    "Ten tosses of a coin with P(1) = 9/10. The bound is below the cost of the wrong guess.",
    every_sample,
    **{"law": impl.Finite([0, 1], [0.1, 0.9]), "n": 10, "delta": 1 / 4},
)
claim.search(
    "Up to three predictors on two points, with every sample enumerated.",
    every_sample,
    law=th.strategies.probabilities(2).map(lambda p: impl.Finite([0, 1], p)),
    losses=st.lists(th.strategies.arrays(2, 0, 1, 2), min_size=1, max_size=3),
    n=st.integers(1, 6),
    delta=th.strategies.fractions(1 / 8, 7 / 8, 8),
)
claim.simulate(
    "21 thresholds on 100 noisy labels.",
    thresholds,
    resolution=0.02,
    bounds=(-0.95, 0.05),
    chunk=512,
)

claim.counterexample(independent, "The sample repeats one toss 40 times.", repeated, law=coin)
claim.counterexample(
    one_law, "The sample is all 0, although P(1) = 3/4.", repeated, law=coin, point=np.zeros_like
)
claim.counterexample(
    minimiser, "Every label is 1; pick 0.", lambda: repeated(certain).replace(f_hat=0)
)
claim.counterexample(
    bounded, "A wrong guess costs 10.", every_sample, law=coin, n=1, losses=10 * GUESSES
)
claim.counterexample(finite, "The class has 154 predictors, but N is 1.", memorisers, count=1)
claim.counterexample(
    in_class,
    "The class holds only the perfect predictor; pick one that memorises the sample.",
    lambda: memorisers(count=1).replace(F=[153], h=[153]),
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
    **{"law": impl.Finite([0, 1], [0.35, 0.65]), "n": 10},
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
