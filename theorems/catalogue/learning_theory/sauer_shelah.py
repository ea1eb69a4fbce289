import math
from typing import Any

import numpy as np

import theorems as th
from impl.capacity import growth_function, labellings, vc_dimension
from theorems import Eq, Exists, ForAll, Indicator, Sum
from theorems.catalogue._shared.batches import batched

ORDER = 50
claim = th.Claim(
    "sauer-shelah",
    "A class of finite VC dimension has only polynomially many labellings",
    title_ja="サウアー・シェラーの補題",
    theorem="""A class of VC dimension at most d labels n points in at most
    C(n, 0) + C(n, 1) + … + C(n, d) ways.""",
    idea="""A class shatters a set of points if it labels them in every way. It always shatters at
    least as many sets as it has labellings. None of those sets has more than d points, so count
    the sets that are that small.""",
)

# Statement
n, N = th.Size("n", about="the number of points"), th.Size("N", about="the number of classifiers")
M = th.Size("M", about="the number of subsets of the points")
d = th.Real("d", fixed=True, about="a bound on the VC dimension")
i, k, h = th.Index("i", n), th.Index("k", n + 1), th.Index("h", N)
a, b = th.Index("a", M), th.Index("b", M)
H = th.Matrix("H", N, n, below=2, about="each classifier's labels, 0 or 1")
U = th.Matrix("U", M, n, below=2, fixed=True, about="M rows of 0s and 1s: labellings, or subsets")

occurs = Exists(h, ForAll(i, Eq(H[h, i], U[a, i])))
every_way = ForAll(b, Exists(h, ForAll(i, Eq(U[a, i] * H[h, i], U[a, i] * U[b, i]))))
growth = claim.define("growth", Sum(Indicator(occurs), a), "the number of labellings")
shatters = claim.define("shatters", Indicator(every_way), "1 if the subset a is shattered", at=a)
size = Sum(U[a, i], i)
VC = claim.define("VC", th.Sup(shatters[a] * size, a), "the VC dimension on these points")
binomial = th.Product(th.Cases(((n - i) / (i + 1), i < k), otherwise=1), i)
C = claim.define("C", binomial, "the binomial coefficient C(n, k)", at=k)
bound = claim.define(
    "bound", Sum(Indicator(k <= d) * C[k], k), "the sum of the binomial coefficients up to d"
)

distinct = ForAll((a, b), th.Implies(th.Ne(a, b), Exists(i, th.Ne(U[a, i], U[b, i]))))
listed = claim.assume("all-rows", Eq(M, 2**n) & distinct, "U lists each row of 0s and 1s once.")
low = claim.assume("dimension", VC <= d, "No set of more than d points is shattered.")
shattered, small = Sum(shatters[a], a), Sum(Indicator(size <= d), a)
claim.conclude(growth <= bound, growth <= shattered, shattered <= small, Eq(small, bound))

# Proof of the middle link. The first, Pajor's lemma, and the count of small sets are only checked.
proof = claim.proof()
binary = proof.step(
    ForAll(a, Eq(shatters[a], 0) | Eq(shatters[a], 1)), "A set is shattered or not.", by=[shatters]
)
capped = proof.step(ForAll(a, shatters[a] * size <= d), "None exceeds the largest.", by=[low, VC])
each = proof.step(
    ForAll(a, shatters[a] <= Indicator(size <= d)), "A shattered set is small.", by=[binary, capped]
)
proof.step(shattered <= small, "Count the sets.", by=[each.summed(a)])


# Evidence
def intervals(n: int) -> np.ndarray:
    ends = [(0, 0), *((start, stop) for stop in range(n + 1) for start in range(stop))]
    return np.array([[int(start <= x < stop) for x in range(n)] for start, stop in ends])


def classes(H: Any, d: int | None = None) -> th.World:
    """Each class H[outcome] is an outcome. By default d is the largest of their VC dimensions."""
    count, N, n = np.shape(H)
    VC = np.array([batched(vc_dimension, H[0]), *vc_dimension(H)[1:]])
    world = th.World([1 / count] * count, n=n, N=N, M=2**n, H=H, U=labellings(n), VC=VC)
    return world.replace(d=VC.max() if d is None else d, growth=growth_function(H))


def every_class(n: int, d: int) -> th.World:
    """All classes of dimension at most d. One that lacks a labelling repeats its first instead."""
    has = labellings(2**n)[1:]
    H = labellings(n)[np.where(has, np.arange(2**n), has.argmax(axis=1)[:, None])]
    return classes(H[vc_dimension(H) <= d], d)


THREE = [intervals(3)]
claim.example("Intervals on three points give every labelling but 1, 0, 1.", classes, H=THREE)
for dimension in range(4):
    claim.exact(
        f"Every class on three points, with d = {dimension}.", every_class, n=3, d=dimension
    )
claim.search(
    "Classes of eight classifiers on four points.",
    lambda H: classes(np.array([H], dtype=int)),
    H=th.strategies.arrays((8, 4), 0, 1, 1),
)
claim.counterexample(low, "Intervals shatter two points, and d is 1.", classes, H=THREE, d=1)
claim.counterexample(
    listed,
    "U lists the only labelling twice, so it counts twice.",
    lambda: classes([[[0]]]).replace(U=[[0], [0]], growth=None),
)
claim.near_miss(growth < bound, "The bound is never met.", classes, H=THREE)
claim.near_miss(growth <= 2**d, "There are at most 2ᵈ labellings.", classes, H=THREE)


@claim.figure("Intervals have VC dimension 2. They meet the bound, and fall ever further below 2ⁿ.")
def polynomial_growth(rng: np.random.Generator) -> th.Plot:
    sizes = np.arange(1, 13)
    return th.Plot(
        th.Dots("intervals", sizes, [growth_function(intervals(n)) for n in sizes]),
        th.Line("the bound", sizes, [sum(math.comb(n, k) for k in range(3)) for n in sizes]),
        th.Line("all labellings", sizes, 2**sizes),
        x="number of points n",
        y="labellings",
        log_y=True,
    )
