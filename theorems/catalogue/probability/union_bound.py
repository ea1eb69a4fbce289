import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl.tail_bounds import union_bound
from theorems import Eq, Exists, Indicator, P, Sum
from theorems.catalogue._shared.batches import batched
from theorems.theory.concentration import count_events

ORDER = 20
claim = th.Claim(
    "union-bound",
    "The union bound: the chance of any of several events is at most the sum of their chances",
    title_ja="ユニオンバウンド（ブールの不等式）",
    theorem="""The probability that at least one of N events occurs is at most the sum of their
    probabilities, however they depend on each other.""",
    idea="""The sum counts each outcome once for every event that it belongs to, and the union
    counts it once in all. So the bound is exact for events that exclude each other, and nearly so
    for rare independent ones.""",
)

# Statement
N = th.Size("N", about="the number of events")
k, A = th.Index("k", N), th.Vector("A", N, about="marks the events: event k is that entry k is 1")
occurs = Eq(A[k], 1)
some = Exists(k, occurs)
bound = claim.define("bound", Sum(P(occurs), k), "the sum of the chances", latex="B")
claim.conclude(P(some) <= bound)

# Proof
proof = claim.proof()
count, none = count_events(proof, "count", occurs, k, "how many of the events occur")
covered = proof.step(Indicator(some) <= count, "If any occurs, the count is at least 1.", by=[none])
proof.qed("The mean count is the sum of the chances.", by=[covered.expected(), count, bound])


# Evidence
def events(table: ArrayLike) -> th.World:
    """A row for each of some equally likely outcomes, and a column for each event."""
    rows, columns = np.shape(table)
    bound = batched(union_bound, np.mean(table, axis=0))
    return th.World([1 / rows] * rows, N=columns, A=table, bound=bound)


claim.example(
    "A fair die shows at most 2; it shows an even number. The sum counts the 2 twice.",
    events,
    table=[[int(face <= 2), int(face % 2 == 0)] for face in range(1, 7)],
)
claim.search("Three events on four outcomes.", events, table=th.strategies.arrays((4, 3), 0, 1, 1))
claim.near_miss(Eq(P(some), bound), "Chances simply add up.", events, table=[[1, 1], [0, 0]])
claim.near_miss(
    P(some) <= 1 - th.Product(1 - P(occurs), k),
    "Independent events are the worst case.",
    events,
    table=[[1, 0], [0, 1]],
)


@claim.figure(
    """N events, each of chance 1/50. Disjoint events meet the bound, independent ones stay close
    while it is small, and for copies of one event it is N times too large."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    counts, chance = np.arange(1, 51), 1 / 50
    return th.Plot(
        th.Line("union bound", counts, [union_bound([chance] * count) for count in counts]),
        th.Line("independent events", counts, 1 - (1 - chance) ** counts),
        th.Line("copies of one event", counts, np.full(len(counts), chance)),
        x="number of events N",
        y="chance that some event occurs",
    )
