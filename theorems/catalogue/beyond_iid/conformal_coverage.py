import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from impl.conformal import conformal_threshold
from theorems import Cases, E, Eq, ForAll, Indicator, P, SameLaw, Sum
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.conformal import Calibration

ORDER = 30
claim = th.Claim(
    "conformal-coverage",
    "Split conformal prediction covers with chance at least k/(n + 1)",
    title_ja="分割共形予測の被覆確率",
    theorem="""Of n + 1 exchangeable scores, the last is at most the k-th smallest of the others with
    chance at least k/(n + 1), for any k ≤ n.""",
    idea="""At least k of the n + 1 scores are among the k lowest, and the new one is as likely to be
    so as any other. Take the size of a model's error as the score, and this gives prediction
    intervals that hold whatever the model and the distribution.""",
)

# Statement
scores = Calibration(claim)
n, k, i, V, q, covered = scores.n, scores.k, scores.i, scores.V, scores.q, scores.covered
a, b, v = th.Index("a", n + 1), th.Index("b", n + 1), th.Variable("v", n + 1)
exchangeable = claim.assume("exchangeable", th.Exchangeable(V), "The scores are exchangeable.")
threshold = scores.assume_threshold()
claim.conclude(P(covered) >= k / (n + 1))

# Proof
proof = claim.proof()
rank = proof.let("rank", Sum(Indicator(V[b] < V[a]), b), "the number of smaller scores", at=a)
low, count = Indicator(rank[a] < k), Sum(Indicator(rank[a] < k), a)
key = Cases((th.Sup(V[b], b) + 1, rank[a] < k), otherwise=V[a])
key = proof.let("key", key, "the score, or a larger number if its rank is low", at=a)
least = proof.step(th.Exists(a, key[a] <= th.Inf(key[b], b)), "A finite list has a least entry.")
m, first = proof.obtain("m", th.Exists(a, key[a] <= th.Inf(key[b], b)), "Call it m.", by=[least])
lowest = proof.step(ForAll(a, key[m] <= key[a]), "No key is smaller.", by=[first])
under = proof.step(
    ForAll(a, Cases((1, rank[m] < k), otherwise=Indicator(V[a] < V[m])) <= low),
    "If m has a low rank, all do. If not, all smaller scores do.",
    by=[lowest, key],
)
at_most = proof.step(ForAll(i, Indicator(V[i] <= q) <= 1), "Each score counts at most once.")
many = proof.step(
    count >= k,
    "Either way, k ranks are low.",
    by=[under.summed(a), rank, threshold, at_most.summed(i)],
)
last = proof.let("last", Sum(Indicator(v[b] < v[n]), b), "the rank of the last entry", of=v)
entry = Cases((V[n], Eq(b, a)), (V[a], Eq(b, n)), otherwise=V[b])
swapped = proof.let("W", th.Array(entry, b), "the scores, with a and the last swapped", of=a)
W = swapped(a)
with proof.suppose(None, "Take any position a.", any=a):
    swap = proof.step(SameLaw(W, V), "The swap keeps the law.", by=[exchangeable, swapped])
    alike = proof.step(SameLaw(last(W), last(V)), "And that of the last rank.", by=[swap])
    moved = (Indicator(Eq(b, a)) - Indicator(Eq(b, n))) * Indicator(V[n] < V[a])
    terms = ForAll(b, Eq(Indicator(W[b] < W[n]), Indicator(V[b] < V[a]) + moved))
    traded = proof.step(terms, "Two terms trade places.", by=[swapped])
    same = proof.step(Eq(rank[a], last(W)), "So it is a's rank.", by=[traded.summed(b), last, rank])
    equal = proof.step(Eq(E(low), P(last(V) < k)), "So all are as often low.", by=[same, alike])
chance = proof.step(
    P(last(V) < k) >= k / (n + 1), "Average the count.", by=[many.expected(), equal.summed(a)]
)
beaten = proof.step(
    ForAll(i, Indicator(V[n] > q) * Indicator(V[i] <= q) <= Indicator(V[i] < V[n])),
    "A score above the threshold exceeds all those up to it.",
)
inside = proof.step(
    Indicator(last(V) < k) <= Indicator(covered),
    "There are k of those, so a low rank is covered.",
    by=[
        beaten.summed(i),
        threshold,
        last,
        th.law("last-term", z=th.Array(Indicator(V[b] < V[n]), b)),
    ],
)
proof.qed("Take expectations.", by=[inside.expected(), chance])


# Evidence
def calibrated(law: impl.Finite, k: int = 1) -> th.World:
    V = law.values
    q = conformal_threshold(V[:, :-1], k)
    return th.World(law.probabilities, n=V.shape[1] - 1, k=k, V=V, q=q)


def interval(alpha: float, k: int, side: int) -> th.World:
    """The threshold is the distance from the prediction 5 to one end of its interval."""
    law = impl.Finite([-3, 1, 2]).iid(5)
    ends = batched(impl.conformal_interval, law.values[:, :-1], [[5]] * 3**5, alpha=alpha)
    q = (2 * side - 1) * (ends[side][:, 0] - 5)
    return th.World(law.probabilities, n=4, k=k, V=abs(law.values), q=q)


def many_scores(rng: np.random.Generator, size: int) -> th.World:
    V = rng.exponential(size=(size, 600))
    return th.World(n=599, k=480, V=V, q=conformal_threshold(V[:, :-1], 480))


ORDERS = impl.Finite([[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]])
claim.example("The scores 1, 2, 3 in a random order, with k = 2.", calibrated, law=ORDERS, k=2)
claim.exact(
    "The lower end of the 70% interval from four residuals, so k = 4.",
    interval,
    alpha=0.3,
    k=4,
    side=0,
)
claim.exact("The upper end of the 40% interval, so k = 2.", interval, alpha=0.6, k=2, side=1)
claim.search(
    "Four independent scores, with ties.",
    lambda law, k: calibrated(law.iid(4), k),
    law=th.strategies.distributions(3),
    k=st.integers(1, 3),
)
claim.simulate(
    "600 exponential scores, with k = 480.", many_scores, resolution=0.1, bounds=(-1, 1), chunk=256
)
claim.counterexample(
    exchangeable, "The scores drift upwards: 1, 2, 3.", calibrated, law=impl.Finite([[1, 2, 3]])
)
claim.counterexample(
    threshold, "The smallest score is used for k = 2.", lambda: calibrated(ORDERS).replace(k=2)
)
claim.near_miss(P(covered) >= k / n, "The chance is at least k/n.", calibrated, law=ORDERS)
claim.near_miss(
    Eq(P(covered), k / (n + 1)),
    "The chance is exactly k/(n + 1), even with ties.",
    calibrated,
    law=impl.Finite([0, 1]).iid(3),
)

# Remark
few = claim.remark(
    "too-few",
    "The interval for a chance α of missing has no upper end exactly when (n + 1)(1 − α) is above n.",
    assumes=[],
)
alpha = th.Real("alpha", fixed=True, about="the chance of missing that is allowed")
end = th.Real(
    "end", fixed=True, extended=True, about="the upper end", computed="impl.conformal_interval"
)
few.conclude(th.Iff(Eq(end, th.oo), (n + 1) * (1 - alpha) > n))
few.search(
    "Up to nine residuals, at any level.",
    lambda n, alpha: th.World(
        n=n, alpha=alpha, end=impl.conformal_interval(range(n), [0], alpha)[1][0]
    ),
    n=st.integers(1, 9),
    alpha=th.strategies.fractions(1 / 20, 19 / 20, 20),
)


@claim.figure("Nine calibration scores. Without ties the bound is met, and ties only add to it.")
def coverage(rng: np.random.Generator) -> th.Plot:
    ranks, V = np.arange(1, 10), rng.exponential(size=(2000, 10))

    def hits(V: np.ndarray) -> list[np.ndarray]:
        return [V[:, -1] <= conformal_threshold(V[:, :-1], k) for k in ranks]

    return th.Plot(
        mean_dots("exponential scores", ranks, hits(V)),
        mean_dots("the same, rounded", ranks, hits(V.round())),
        th.Line("k/(n + 1)", ranks, ranks / 10),
        x="rank k",
        y="coverage",
    )
