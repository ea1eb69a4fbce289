from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Implies, Log, P, Var
from theorems.theory.concentration import hoeffding, hoeffding_bound
from theorems.theory.samples import Loss
from theorems.theory.validation import holdout, scored_fairly

ORDER = 10
claim = th.Claim(
    "test-error",
    "The test error is unbiased, and its variance is at most 1/(4m)",
    number="1.22",
    title_ja="テスト誤差の不偏性と精度",
    theorem="""Score a fixed predictor on m independent test points, with a loss between 0 and 1.
    The test error has the risk as its mean and a variance of at most 1/(4m), so it misses the risk
    by ε or more with probability at most 1/(4mε²).""",
    idea="""A predictor that has never seen the test set is scored fairly by it. A loss between 0
    and 1 cannot vary more than a fair coin does, so the number of test
    points alone guarantees the score's precision, however complicated the predictor is.""",
)

# Statement
test = holdout(claim)
m, T, Z, loss = test.n, test.S, test.Z, Loss(test)
f = th.Real("f", about="a predictor")
epsilon = th.Real("epsilon", fixed=True, latex=r"\varepsilon", about="a margin")

R = loss.define_risk(f)
R_hat = loss.define_empirical_risk(f, about="the test error")

assume = claim.assume
fixed = assume("fixed-predictor", th.Fixed(f), "The predictor is fixed before the test is drawn.")
one_law = test.assume_one_law()
independent = test.assume_independent()
bounded = loss.assume_bounded(f)
positive = assume("positive-margin", epsilon > 0, "The margin is positive.")

far, polynomial = abs(R_hat - R) >= epsilon, 1 / (4 * m * epsilon**2)
claim.conclude(Eq(E(R_hat), R), Var(R_hat) <= 1 / (4 * m), P(far) <= polynomial)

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
quarter = proof.step(4 * v <= 1, "A square is never negative.", by=[completed])
rare = proof.step(P(far) <= polynomial, "Put 1/4 in place of v.", by=[empirical, quarter, positive])
proof.qed("Do the same in the variance.", by=[empirical, quarter, rare])

# Evidence
COIN, fractions = impl.Finite([0, 1]), th.strategies.fractions


def scoring(tests: impl.Finite, guess: ArrayLike = 0, margin: float = 1 / 2) -> th.World:
    """A constant guess, scored by absolute loss. Z is the first test label."""
    labels = tests.values
    return th.World(
        tests.probabilities,
        m=labels.shape[1],
        T=labels,
        Z=labels[:, 0],
        f=guess,
        epsilon=margin,
        loss=lambda guess, y: impl.absolute_loss(y, guess),
        R_hat=impl.empirical_risk(labels, np.asarray(guess)[..., None], impl.absolute_loss),
    )


def every_test_set(law: impl.Finite = COIN, m: int = 2, **options: Any) -> th.World:
    return scoring(law.iid(m), **options)


def one_coin(tails: list[int], heads: list[int], copy: bool = False) -> th.World:
    """One coin chooses between two test sets; Z is another. The guess is 0, or a copy of a label."""
    probability, labels, label = impl.outcomes(impl.Finite([tails, heads]), COIN)
    guess = labels[:, 0] if copy else 0
    return scoring(impl.Finite(labels, probability), guess).replace(Z=label)


def threshold(rng: np.random.Generator, size: int) -> th.World:
    law = impl.NoisyThreshold(0.5, flip=0.2)
    x, y = law.sample(rng, size, 50)
    error = impl.empirical_risk(y, x > 0.8, impl.zero_one_loss)
    return th.World(m=50, f=0.8, epsilon=0.125, R=law.risk(0.8), R_hat=error)


claim.example("Always guess 0 for a fair coin, and test on two tosses.", every_test_set)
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
    fixed, "The guess copies the only test label.", one_coin, tails=[0], heads=[1], copy=True
)
claim.counterexample(one_law, "The test label is always 1.", one_coin, tails=[1], heads=[1])
claim.counterexample(
    independent, "The second point repeats the first.", one_coin, tails=[0, 0], heads=[1, 1]
)
claim.counterexample(bounded, "The loss is 0 or 2.", every_test_set, law=impl.Finite([0, 2]))
claim.counterexample(positive, "Every score is off by at least −1.", every_test_set, margin=-1)
claim.near_miss(Var(R_hat) <= 1 / (5 * m), "The variance is at most 1/(5m).", every_test_set)
claim.near_miss(P(far) <= 1 / (4 * m**2 * epsilon**2), "The tail falls as 1/m².", every_test_set)

# Remarks
exponential = hoeffding_bound(m, epsilon)


def exponential_tail(proof: Any) -> Any:
    setting = [fixed, one_law, independent, bounded]
    bound = hoeffding(proof, test, lambda z: loss(f, z), epsilon, by=[*setting, positive])
    return proof.step(P(far) <= exponential, "Their mean is the test error.", by=[bound, R_hat, R])


sharper = claim.remark(
    "hoeffding",
    "Hoeffding's bound falls exponentially in m. At m = 1000 and ε = 0.05 it is 0.0135 where "
    "Chebyshev's is 0.1, and the exact tail of 0-1 loss at risk 1/2 is 0.0017.",
)
tail = sharper.define("tail", P(far), "the chance of missing the risk by ε")
slow = sharper.define("chebyshev", th.Min(1, polynomial), "Chebyshev's bound")
fast = sharper.define("hoeffding", th.Min(1, exponential), "Hoeffding's bound")
sharper.conclude(tail <= slow, tail <= fast)
proof = sharper.proof()
rarer = exponential_tail(proof)
certain = proof.step(th.Indicator(far) <= 1, "An indicator is at most 1.")
proof.qed("No probability exceeds 1.", by=[rare, rarer, certain.expected(), tail, slow, fast])


def tails(m: int, margin: float = 1 / 2, risk: float = 1 / 2) -> th.World:
    return every_test_set(impl.Finite([0, 1], [1 - risk, risk]), m, margin=margin).replace(
        tail=impl.holdout_tail(m, margin, "exact", risk=risk),
        chebyshev=impl.holdout_tail(m, margin, "chebyshev"),
        hoeffding=impl.holdout_tail(m, margin, "hoeffding"),
    )


sharper.example("Four tosses of a fair coin.", tails, m=4)
sharper.exact("Ten points, and a margin that is met exactly.", tails, risk=0.4, m=10, margin=0.2)
sharper.exact("One point, where neither bound says anything.", tails, risk=0.3, m=1, margin=0.4)
sharper.exact("Nine points, and a low risk.", tails, risk=0.1, m=9, margin=0.15)
sharper.near_miss(tail <= th.Exp(-2 * m * epsilon**2), "Two sides need no factor 2.", tails, m=1)

enough = claim.remark(
    "test-size",
    "To miss by ε with probability at most δ, 1/(4δε²) test points are enough. By Hoeffding's "
    "bound, so are log(2/δ)/(2ε²).",
)
delta = th.Real("delta", fixed=True, about="the chance of missing that is allowed")
smaller = th.Min(1 / (4 * delta), Log(2 / delta) / 2) / epsilon**2
needed = enough.define("needed", smaller, "the smaller of the two sizes")
large = enough.assume(
    "large-test", th.And(delta > 0, m >= needed), "δ is positive, and the test is that large."
)
enough.conclude(P(far) <= delta)
proof = enough.proof()
rarer = exponential_tail(proof)
exponent = -2 * m * epsilon**2
first, second = 4 * delta * m * epsilon**2 >= 1, exponent <= Log(delta / 2)
either = proof.step(
    th.Or(first, second), "The test has one of the two sizes.", by=[large, needed, positive]
)
by_first = proof.step(
    Implies(first, P(far) <= delta),
    "The first makes Chebyshev's bound at most δ.",
    by=[rare, positive],
)
increasing = th.law("exp-increasing").at(exponent, Log(delta / 2))
by_second = proof.step(
    Implies(second, exponential <= delta),
    "The second does so for Hoeffding's.",
    by=[increasing, th.law("exp-of-log").at(delta / 2), large],
)
proof.qed("Either will do.", by=[either, by_first, by_second, rarer])


def planned(margin: float, delta: float, method: str) -> th.World:
    size = impl.holdout_size(margin, delta, method)
    return every_test_set(m=size, margin=margin).replace(delta=delta)


enough.example("Chebyshev's size.", planned, margin=1 / 2, delta=1 / 4, method="chebyshev")
enough.exact("Hoeffding's size.", planned, margin=0.45, delta=0.05, method="hoeffding")

least = claim.remark(
    "least-size",
    "For 0-1 loss of known risk, the exact tail gives the least size from which the tail stays at "
    "most δ. The tail is not monotone: at risk 0.3 and ε = δ = 0.05 that size is 341, though 315 "
    "already passes.",
    assumes=[],
)
q = th.Function("q", fixed=True, about="the tail at each test size", computed="impl.holdout_tail")
size = th.Real("size", fixed=True, about="the planned size", computed="impl.holdout_size")
extra = th.Variable("k")
least.conclude(ForAll(extra, Implies(extra >= 0, q(size + extra) <= delta)), q(size - 1) > delta)


def planning(method: str, margin: float = 0.05, delta: float = 0.05, **risk: Any) -> th.World:
    return th.World(
        size=impl.holdout_size(margin, delta, method, **risk),
        delta=delta,
        k=np.arange(40),
        q=np.vectorize(lambda size: impl.holdout_tail(int(size), margin, method, **risk)),
    )


for method, known in [("exact", {"risk": 0.3}), ("chebyshev", {}), ("hoeffding", {})]:
    least.exact(f"ε = δ = 0.05, by the method '{method}'.", planning, method=method, **known)

least.exact(
    "So wide a margin that one point is too few, and two are enough.",
    planning,
    method="exact",
    margin=0.75,
    delta=0.1,
    risk=0.2,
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
fair = scored_fairly(proof, test, loss, f, risk_of, by=[one_law])
proof.qed("Given the other two parts, the choice is a fixed predictor.", by=[fair, unseen, R_hat])


def fit_choose_test(n: int = 4, m: int = 1, seed: int | None = None) -> th.World:
    """A quarter of the n labels choose, and m of them test. A seed shuffles them first."""
    samples = impl.Finite([0, 1], [1 / 4, 3 / 4]).iid(n)
    rng = None if seed is None else np.random.default_rng(seed)
    parts = impl.three_way_split(n, 1 / 4, m / n, rng)
    train, choose, held = (samples.values[:, part] for part in parts)
    candidates = np.stack([train.min(axis=1), train.max(axis=1)], axis=1)
    choice = impl.erm(choose, candidates[..., None], impl.absolute_loss).index
    guess = candidates[range(len(choice)), choice]
    world = scoring(impl.Finite(held, samples.probabilities), guess)
    return world.replace(m=m, Z=samples.values[:, 0], g=[0, 1])


split.example(
    "Two labels offer their least and their largest, a third chooses, and a fourth tests.",
    fit_choose_test,
)
split.exact(
    "Three labels to fit, two to choose, three to test, in shuffled order.",
    lambda: fit_choose_test(n=8, m=3, seed=0),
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
