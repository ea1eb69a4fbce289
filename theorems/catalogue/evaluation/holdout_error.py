from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, P, Var

ORDER = 10
claim = th.Claim(
    "test-error",
    "The test error is unbiased, and its variance is at most 1/(4m)",
    number="1.22",
    title_ja="テスト誤差の不偏性と精度",
    idea="""A predictor that has never seen the test set is scored fairly by it. A loss between 0
    and 1 cannot vary more than a fair coin does, so the precision of the score depends on the
    number of test points alone, however complicated the predictor is.""",
)

# Statement
m = th.Size("m", about="the size of the test set")
i = th.Index("i", m)
T = th.Vector("T", m, about="the test set")
Z = th.Real("Z", about="a point from the distribution of interest")
f = th.Real("f", about="a predictor")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="a predictor's loss at a point")
epsilon = th.Real("epsilon", fixed=True, latex=r"\varepsilon", about="a margin")

R = claim.define("R", E(loss(f, Z)), "the risk")
R_hat = claim.define("R_hat", th.Mean(loss(f, T[i]), i), "the test error")

assume = claim.assume
fixed = assume("fixed-predictor", th.Fixed(f), "The predictor is fixed before the test is drawn.")
one_law = assume("one-law", ForAll(i, th.SameLaw(T[i], Z)), "Each test point has the law of Z.")
independent = assume("independent", th.Independent(T), "The test points are independent.")
bounded = assume(
    "bounded-loss", th.And(loss(f, Z) >= 0, loss(f, Z) <= 1), "The loss is between 0 and 1."
)
positive = assume("positive-margin", epsilon > 0, "The margin is positive.")

far = abs(R_hat - R) >= epsilon
claim.conclude(Eq(E(R_hat), R), Var(R_hat) <= 1 / (4 * m), P(far) <= 1 / (4 * m * epsilon**2))

# Proof
proof = claim.proof()
v = proof.let("v", Var(loss(f, Z)), "the variance of the loss")
empirical = proof.lemma(
    "empirical-risk-unbiased",
    "The test error is the empirical risk of a fixed predictor.",
    by=[fixed, one_law, independent, positive, R, R_hat, v],
    n=m,
    S=T,
    v=v,
)
square = proof.step(
    loss(f, Z) ** 2 <= loss(f, Z), "A number between 0 and 1 is at least its square.", by=[bounded]
)
coin_like = proof.step(v <= R - R**2, "Take expectations.", by=[square.expected(), v, R])
completed = proof.step(4 * v <= 1 - (2 * R - 1) ** 2, "Complete the square.", by=[coin_like])
quarter = proof.step(1 - (2 * R - 1) ** 2 <= 1, "A square is never negative.")
proof.qed("Put 1/4 in place of v.", by=[empirical, completed, quarter, positive])


# Evidence
def scoring(
    probability: np.ndarray,
    labels: np.ndarray,
    label: np.ndarray,
    guess: ArrayLike = 0,
    margin: float = 1 / 2,
) -> th.World:
    """A constant guess, scored by absolute loss."""
    return th.World(
        probability,
        m=labels.shape[1],
        T=labels,
        Z=label,
        f=guess,
        epsilon=margin,
        loss=lambda guess, y: impl.absolute_loss(y, guess),
        R_hat=impl.empirical_risk(labels, np.asarray(guess)[..., None], impl.absolute_loss),
    )


def every_test_set(law: impl.Finite, m: int, **options: Any) -> th.World:
    tests = law.iid(m)
    return scoring(tests.probabilities, tests.values, tests.values[:, 0], **options)


def one_coin(labels: Callable[..., Any], guess: Callable[..., Any] = lambda toss: 0) -> th.World:
    """The test set and the guess are functions of one coin; Z is another."""
    probability, toss, label = impl.outcomes(coin, coin)
    return scoring(probability, np.stack(labels(toss), axis=1), label, guess(toss))


def threshold(rng: np.random.Generator, size: int) -> th.World:
    law = impl.NoisyThreshold(0.5, flip=0.2)
    x, y = law.sample(rng, size, 50)
    error = impl.empirical_risk(y, x > 0.8, impl.zero_one_loss)
    return th.World(m=50, f=0.8, epsilon=0.125, R=law.risk(0.8), R_hat=error)


coin, fractions = impl.Finite([0, 1]), th.strategies.fractions
two_tosses = {"law": coin, "m": 2}
claim.example(
    "Always guess 0 for a fair coin, and test on two tosses.", every_test_set, **two_tosses
)
claim.search(
    "Constant guesses at labels 0, 1/2 and 1, with every test set enumerated.",
    every_test_set,
    law=th.strategies.probabilities(3).map(lambda p: impl.Finite([0, 1 / 2, 1], p)),
    m=st.integers(1, 4),
    guess=fractions(0, 1),
    margin=fractions(1 / 4, 1),
)
claim.simulate("A threshold classifier on 50 noisy labels.", threshold, resolution=0.004)

claim.counterexample(
    fixed,
    "The guess copies the only test label.",
    one_coin,
    labels=lambda toss: [toss],
    guess=lambda toss: toss,
)
claim.counterexample(
    one_law, "The test label is always 1.", one_coin, labels=lambda toss: [1 + 0 * toss]
)
claim.counterexample(
    independent, "The second point repeats the first.", one_coin, labels=lambda toss: [toss, toss]
)
claim.counterexample(bounded, "The loss is 0 or 2.", every_test_set, law=impl.Finite([0, 2]), m=2)
claim.counterexample(
    positive, "Every score is off by at least −1.", every_test_set, **two_tosses, margin=-1
)
claim.near_miss(
    Var(R_hat) <= 1 / (5 * m), "The variance is at most 1/(5m).", every_test_set, **two_tosses
)
claim.near_miss(
    P(far) <= 1 / (4 * m**2 * epsilon**2), "The tail falls as 1/m².", every_test_set, **two_tosses
)

# Remarks
sharper = claim.remark(
    "hoeffding",
    "Hoeffding's bound falls exponentially in m. At m = 1000 and ε = 0.05 it is 0.0135 where "
    "Chebyshev's is 0.1, and the exact tail of 0-1 loss at risk 1/2 is 0.0017.",
)
tail = sharper.define("tail", P(far), "the chance of missing the risk by ε")
chebyshev = sharper.define("chebyshev", th.Min(1, 1 / (4 * m * epsilon**2)), "Chebyshev's bound")
exponential = 2 * th.Exp(-2 * m * epsilon**2)
hoeffding = sharper.define("hoeffding", th.Min(1, exponential), "Hoeffding's bound")
sharper.conclude(tail <= chebyshev, tail <= hoeffding)
proof = sharper.proof()
inequality = proof.trust(P(far) <= exponential, "Hoeffding's inequality")
certain = proof.step(th.Indicator(far) <= 1, "An indicator is at most 1.")
polynomial = proof.step(
    P(far) <= 1 / (4 * m * epsilon**2),
    "This is the claim.",
    by=[empirical, completed, quarter, positive],
)
proof.qed(
    "No probability exceeds 1.",
    by=[inequality, polynomial, certain.expected(), tail, chebyshev, hoeffding],
)


def errors(risk: float, m: int, margin: float) -> th.World:
    return every_test_set(impl.Finite([0, 1], [1 - risk, risk]), m, margin=margin)


def tails(risk: float, m: int, margin: float) -> th.World:
    return errors(risk, m, margin).replace(
        tail=impl.holdout_tail(m, margin, "exact", risk=risk),
        chebyshev=impl.holdout_tail(m, margin, "chebyshev"),
        hoeffding=impl.holdout_tail(m, margin, "hoeffding"),
    )


sharper.example("Four tosses of a fair coin.", tails, risk=1 / 2, m=4, margin=1 / 2)
sharper.exact("Ten points, and a margin that is met exactly.", tails, risk=0.4, m=10, margin=0.2)
sharper.exact("One point, where neither bound says anything.", tails, risk=0.3, m=1, margin=0.4)
sharper.near_miss(
    tail <= th.Exp(-2 * m * epsilon**2),
    "Two sides need no factor 2.",
    tails,
    risk=1 / 2,
    m=1,
    margin=1 / 2,
)

enough = claim.remark(
    "test-size",
    "To miss by ε with probability at most δ, 1/(4δε²) test points are enough. By Hoeffding's "
    "bound, so are log(2/δ)/(2ε²).",
)
delta = th.Real("delta", fixed=True, about="the chance of missing that is allowed")
needed = enough.define(
    "needed",
    th.Min(1 / (4 * delta), th.Log(2 / delta) / 2) / epsilon**2,
    "the smaller of the two sizes",
)
large = enough.assume(
    "large-test", th.And(delta > 0, m >= needed), "δ is positive, and the test is that large."
)
enough.conclude(P(far) <= delta)
proof = enough.proof()
first = proof.step(
    P(far) <= 1 / (4 * m * epsilon**2),
    "This is the claim.",
    by=[empirical, completed, quarter, positive],
)
second = proof.trust(P(far) <= exponential, "Hoeffding's inequality")
either = proof.step(
    th.Or(4 * delta * m * epsilon**2 >= 1, -2 * m * epsilon**2 <= th.Log(delta / 2)),
    "The test has one of the two sizes.",
    by=[large, needed, positive],
)
by_first = proof.step(
    th.Implies(4 * delta * m * epsilon**2 >= 1, P(far) <= delta),
    "The first makes Chebyshev's bound at most δ.",
    by=[first, positive],
)
by_second = proof.step(
    th.Implies(-2 * m * epsilon**2 <= th.Log(delta / 2), exponential <= delta),
    "The second does so for Hoeffding's.",
    by=[
        th.law("exp-increasing").at(-2 * m * epsilon**2, th.Log(delta / 2)),
        th.law("exp-of-log").at(delta / 2),
        large,
    ],
)
proof.qed("Either will do.", by=[either, by_first, by_second, second])


def planned(margin: float, delta: float, method: str) -> th.World:
    return errors(1 / 2, impl.holdout_size(margin, delta, method), margin).replace(delta=delta)


enough.example("Chebyshev's size.", planned, margin=1 / 2, delta=1 / 4, method="chebyshev")
enough.exact("Hoeffding's size.", planned, margin=0.45, delta=0.05, method="hoeffding")

least = claim.remark(
    "least-size",
    "For 0-1 loss of known risk, the exact tail gives the test size below which δ is exceeded.",
    assumes=[],
)
q = th.Function("q", fixed=True, about="the exact tail, or a bound on it, at each test size")
extra = th.Variable("k")
least.conclude(
    ForAll(extra, th.Implies(extra >= 0, q(m + extra) <= delta)),
    q(m - 1) > delta,
)


def planning(margin: float, delta: float, method: str, **risk: Any) -> th.World:
    return th.World(
        m=impl.holdout_size(margin, delta, method, **risk),
        delta=delta,
        k=np.arange(40),
        q=np.vectorize(lambda size: impl.holdout_tail(int(size), margin, method, **risk)),
    )


for method, known in [("exact", {"risk": 0.3}), ("chebyshev", {}), ("hoeffding", {})]:
    least.exact(
        f"ε = δ = 0.05, by the method '{method}'.",
        planning,
        **{"margin": 0.05, "delta": 0.05, "method": method} | known,
    )

split = claim.remark(
    "three-way-split",
    "A predictor that is fitted on one part of the data and chosen on a second is scored fairly "
    "by a third.",
    assumes=[one_law],
)
g = th.Variable("g")
risk_of = split.define("risk", E(loss(g, Z)), "the risk of a given predictor", of=g)
unseen = split.assume("unseen", th.Independent(f, T), "The test set is independent of the choice.")
split.conclude(Eq(E(R_hat), E(risk_of(f))))
proof = split.proof()
fair = proof.step(
    ForAll(g, Eq(E(th.Mean(loss(g, T[i]), i)), risk_of(g))),
    "Any fixed predictor is scored fairly.",
    by=[risk_of, one_law],
)
proof.qed(
    "Given the other two parts, the choice is a fixed predictor.",
    by=[fair.given(g, f, independent_of=T), unseen, R_hat],
)


def fit_choose_test(
    n: int, validation: float, test: float, rng: Callable[..., Any] = lambda: None
) -> th.World:
    samples = impl.Finite([0, 1], [1 / 4, 3 / 4]).iid(n)
    train, choose, held = (
        samples.values[:, at] for at in impl.three_way_split(n, validation, test, rng())
    )
    candidates = np.stack([train.min(axis=1), train.max(axis=1)], axis=1)
    choice = impl.erm(choose, candidates[..., None], impl.absolute_loss).index
    guess = candidates[range(len(choice)), choice]
    world = scoring(samples.probabilities, held, samples.values[:, 0], guess)
    return world.replace(m=round(n * test), g=[0, 1])


split.example(
    "Two labels offer their least and their largest, a third chooses, and a fourth tests.",
    fit_choose_test,
    **{"n": 4, "validation": 1 / 4, "test": 1 / 4},
)
split.exact(
    "Three labels to fit, two to choose, three to test, in shuffled order.",
    fit_choose_test,
    **{"n": 8, "validation": 1 / 4, "test": 3 / 8},
    rng=lambda: np.random.default_rng(0),
)


@claim.figure(
    """The chance that the test error misses a risk of 1/2 by ε or more. Chebyshev's bound falls
    as 1/m; Hoeffding's bound and the exact tail fall exponentially.""",
    slider="margin ε",
    values=[0.02, 0.03, 0.04, 0.05],
    start=0.05,
)
def bounds(rng: np.random.Generator, margin: float) -> th.Plot:
    sizes = range(100, 2001, 100)
    return th.Plot(
        th.Line("Chebyshev", sizes, [impl.holdout_tail(m, margin, "chebyshev") for m in sizes]),
        th.Line("Hoeffding", sizes, [impl.holdout_tail(m, margin) for m in sizes]),
        th.Dots("exact", sizes, [impl.holdout_tail(m, margin, "exact", risk=0.5) for m in sizes]),
        x="test points m",
        y="probability",
        log_y=True,
        y_range=(1e-6, 1),
        note=f"Hoeffding's bound reaches 0.05 at m = {impl.holdout_size(margin, 0.05):,}.",
    )
