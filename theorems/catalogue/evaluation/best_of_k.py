from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, P, Sum
from theorems.theory.validation import binary

ORDER = 30
claim = th.Claim(
    "best-of-k",
    "The best of K guessers looks skilled",
    title_ja="K 個の分類器の最良スコア",
    theorem="""If K test accuracies are independent, and each reaches a level with probability q,
    the best of them reaches it with probability 1 − (1 − q)ᴷ. On m test points, its mean is the
    average of these probabilities over the levels 1/m, 2/m, …, 1.""",
    idea="""The winner stays below a level only if all K candidates do, and that chance shrinks
    geometrically in K. The best of 100 classifiers that flip coins scores 62% on 100 test points,
    on average, and reaches 60% in 94% of such contests.""",
)

# Statement
K = th.Size("K", about="the number of classifiers")
m = th.Size("m", about="the size of the test set")
k, i, j, t = th.Index("k", K), th.Index("i", m), th.Index("j", m), th.Variable("t")
C = th.Matrix("C", K, m, about="1 where a classifier is right on a test point, and 0 elsewhere")
A = th.Real("A", about="the test accuracy of a single classifier")

a = claim.define("a", th.Mean(C[k, i], i), "a classifier's test accuracy", at=k)
best = claim.define("best", th.Sup(a[k], k), "the best test accuracy")
q = claim.define("q", P(A >= t), "the chance that one classifier reaches a level", of=t)
Q = claim.define("Q", P(best >= t), "the chance that the best one does", of=t)
level = claim.define("level", th.Mean(Indicator(j <= i), j), "the levels 1/m, 2/m, …, 1", at=i)
mean = claim.define("mean", E(best), "the mean of the best accuracy")

zero_or_one = ForAll((k, i), binary(C[k, i]))
marked = claim.assume("right-or-wrong", zero_or_one, "Each answer is right or wrong.")
one_law = claim.assume(
    "one-law", ForAll(k, th.SameLaw(a[k], A)), "Each classifier's accuracy has the law of A."
)
independent = claim.assume("independent", th.Independent(a), "The accuracies are independent.")

reaches, by_levels = Eq(Q(t), 1 - (1 - q(t)) ** K), Eq(mean, th.Mean(Q(level[i]), i))
claim.conclude(ForAll(t, reaches), by_levels)

# Proof
proof = claim.proof()
highest = proof.step(ForAll(k, a[k] <= best), "The best accuracy is the highest.", by=[best])
with proof.suppose(None, "Take any level.", any=t):
    below = th.Array(Indicator(a[k] < t), k)
    all_below = th.Product(Indicator(a[k] < t), k)
    event = proof.step(
        Eq(Indicator(best >= t), 1 - all_below),
        "If the best stays below it, so does every classifier. If not, the best one's factor is 0.",
        by=[highest, best, th.law("product-of-ones", x=below), th.law("zero-factor", x=below)],
    )
    product = proof.use(
        th.law("independent-product", x=below), "Independent chances multiply.", by=[independent]
    )
    each = proof.step(
        ForAll(k, Eq(P(a[k] < t), P(A < t), 1 - q(t))),
        "Each classifier stays below t with the same probability.",
        by=[one_law, q],
    )
    power = proof.step(Eq(E(all_below), (1 - q(t)) ** K), "So K times over.", by=[product, each])
    chance = proof.step(reaches, "Take expectations.", by=[event.expected(), power, Q])

winner, wins = proof.obtain(
    "winner", th.Exists(k, Eq(best, a[k])), "Name the best classifier.", by=[best]
)
right, counting = Indicator(Eq(C[winner, j], 1)), th.law("counting", n=m)
count = Sum(right, j)
marks = proof.step(ForAll(j, Eq(C[winner, j], right)), "An answer is an indicator.", by=[marked])
share = proof.step(
    Eq(best, count / m), "So m·a counts the right ones.", by=[wins, a, marks.summed(j)]
)
up_to = proof.step(
    ForAll((i, j), Eq(Indicator(j <= i), Indicator(j < i + 1))), "Positions are whole numbers."
)
with proof.suppose(None, "Take any of the levels.", any=i):
    height = proof.step(
        Eq(level[i], (i + 1) / m),
        "Count the positions up to it.",
        by=[level, up_to.summed(j), counting.at(i + 1)],
    )
    rise = proof.step(
        Eq(Indicator(best >= level[i]), Indicator(i < count)),
        "The best reaches it exactly if the count exceeds its position.",
        by=[height, share],
    )
layers = proof.step(
    Eq(best, th.Mean(Indicator(best >= level[i]), i)),
    "So the count is the number of levels that it reaches.",
    by=[rise.summed(i), counting.at(count), share],
)
average = proof.step(
    by_levels, "Take expectations, level by level.", by=[layers.expected(), mean, Q]
)
proof.qed("These are the two parts.", by=[chance, average])


# Evidence
def contest(probability: np.ndarray, answers: np.ndarray) -> th.World:
    (_, K, m), levels = answers.shape, [0, 1 / 4, 1 / 2, 0.6, 1]
    winner = impl.erm(np.ones(m), answers, impl.absolute_loss)
    return th.World(
        probability, K=K, m=m, C=answers, A=1 - winner.scores[:, 0], best=1 - winner.score, t=levels
    )


def every_contest(K: int = 2, m: int = 2, accuracy: float = 1 / 2) -> th.World:
    answers = impl.Finite([0, 1], [1 - accuracy, accuracy]).iid(m).iid(K)
    one, many = impl.best_of_k(1, m, accuracy), impl.best_of_k(K, m, accuracy)
    world = contest(answers.probabilities, answers.values)
    return world.replace(q=one.at_least, Q=many.at_least, mean=many.mean)


def tosses(answers: Callable[..., Any]) -> th.World:
    """One test point. The answers are functions of two fair coins."""
    probability, *coins = impl.outcomes(*[impl.Finite([0, 1])] * 2)
    return contest(probability, np.stack(answers(*coins), axis=1)[..., None])


claim.example("Two classifiers flip coins on two test points.", every_contest)
claim.exact(
    "Three classifiers of accuracy 0.7 on four points.", every_contest, K=3, m=4, accuracy=0.7
)
claim.search(
    "Up to three classifiers of any accuracy on up to three points, with every answer enumerated.",
    every_contest,
    K=st.integers(1, 3),
    m=st.integers(1, 3),
    accuracy=th.strategies.fractions(0, 1, 8),
)

claim.counterexample(
    independent, "Both classifiers use one coin.", tosses, answers=lambda x, _: [x, x]
)
claim.counterexample(
    one_law, "The second classifier is always right.", tosses, answers=lambda x, _: [x, 1 + 0 * x]
)
claim.counterexample(
    marked, "A right answer earns half a point.", tosses, answers=lambda x, y: [x / 2, y / 2]
)
claim.near_miss(ForAll(t, Eq(Q(t), th.Min(1, K * q(t)))), "The K chances add up.", every_contest)
claim.near_miss(Eq(mean, E(A)), "The winning score is unbiased.", every_contest)

# Remarks
hundred = claim.remark(
    "hundred-coins",
    "The formula gives the mean 0.6248 for 100 coins on 100 points, and 0.9442 for reaching 0.6.",
    assumes=[],
)
hundred.conclude(Eq(E(best), mean), Eq(P(5 * best >= 3), Q(Fraction(3, 5))))


def coins(rng: np.random.Generator, size: int) -> th.World:
    formula = impl.best_of_k(100, 100)
    winner = rng.binomial(100, 1 / 2, (size, 100)).max(axis=1) / 100
    return th.World(K=100, m=100, best=winner, mean=formula.mean, Q=formula.at_least, t=[0.6])


hundred.simulate("Contests of 100 coins on 100 points.", coins, resolution=0.02)

rare = claim.remark(
    "perfect-score",
    "One of K coins gets all m points right with a chance of almost K/2ᵐ. In floating point, 1 "
    "− (1 − q)ᴷ gives 0 for so small a q, so the formula is evaluated in logarithms.",
    assumes=[],
)
perfect = rare.define(
    "perfect", 1 - (1 - 1 / 2**m) ** K, "the chance that one of K coins is always right"
)
share = rare.define("share", perfect * 2**m / K, "that chance, as a share of K/2ᵐ")
rare.conclude(1 - K / 2**m <= share, share <= 1)
for points in (20, 60):
    rare.exact(
        f"100 coins on {points} points.",
        lambda m: th.World(K=100, m=m, share=impl.best_of_k(100, m).at_least(1) * 2**m / 100),
        m=points,
    )

rare.exact(
    "10¹⁵ coins on 80 points.",
    lambda: th.World(K=10**15, m=80, share=impl.best_of_k(10**15, 80).at_least(1) * 2**80 / 10**15),
)

union = claim.remark(
    "union-bound",
    "Without independence, K classifiers still have at most K times the chance of one.",
    assumes=[one_law],
)
union.conclude(ForAll(t, Q(t) <= K * q(t)))
proof = union.proof()
signs = proof.step(ForAll((t, k), 0 <= Indicator(a[k] >= t)), "No indicator is negative.")
counted = proof.step(
    ForAll(t, Indicator(best >= t) <= Sum(Indicator(a[k] >= t), k)),
    "If the best reaches a level, at least one classifier does.",
    by=[best, signs.one_term(k), signs.summed(k)],
)
proof.qed("Take expectations.", by=[counted.expected(), Q, q, one_law])
union.example(
    "One classifier is right when the other is wrong.", tosses, answers=lambda x, _: [x, 1 - x]
)


@claim.figure(
    """The best test accuracy among K classifiers that flip coins. More candidates push the whole
    distribution to the right, although each has a true accuracy of 1/2.""",
    slider="classifiers K",
    values=[1, 3, 10, 30, 100, 300, 1000],
    start=100,
)
def winners(rng: np.random.Generator, K: int) -> th.Plot:
    levels, law = np.arange(30, 81) / 100, impl.best_of_k(K, 100)
    # The coins of one contest, counted by how many points each got right.
    single = -np.diff(impl.best_of_k(1, 100).at_least(np.arange(101) / 100), append=0)
    counts = 100 - np.argmax(rng.multinomial(K, single, 2000)[:, ::-1] > 0, axis=1)
    return th.Plot(
        th.Bars("2,000 contests", levels, np.bincount(counts, minlength=101)[30:81] / 2000),
        th.Line("formula", levels, law.at_least(levels) - law.at_least(levels + 0.01)),
        th.Line("true accuracy", 0.5, [0, 0.3]),
        x="best accuracy on 100 test points",
        y="probability",
        y_range=(0, 0.3),
        note=f"The mean is {law.mean:.3f}, and the chance of reaching 0.6 is "
        f"{law.at_least(0.6):.3f}.",
    )
