import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import Eq, ForAll, Mean, Norm2, Sum
from theorems.catalogue._shared.batches import batched

ORDER = 10
claim = th.Claim(
    "lloyd-descent",
    "Neither half of a k-means step raises the objective",
    title_ja="ロイド法の単調性",
    theorem="""Giving each point to a nearest centre does not raise the mean squared distance from
    the points to their centres. Nor does moving each centre to the mean of its cell, where an empty
    cell keeps its centre.""",
    idea="""The objective depends on the cells and on the centres, and each half of a step minimises
    it over one while the other is held. Moving a centre to its cell's mean saves the squared length
    of the move for every point of the cell.""",
)

# Statement
n, K = th.Size("n", about="the number of points"), th.Size("K", about="the number of centres")
p = th.Size("p", about="the dimension")
i, k, j = th.Index("i", n), th.Index("k", K), th.Index("j", p)
X = th.Matrix("X", n, p, fixed=True, about="the points")
mu = th.Matrix("mu", K, p, fixed=True, about="the centres")
old = th.Vector("old", n, below=K, fixed=True, latex="b", about="each point's cell before the step")
c = th.Vector("c", n, below=K, fixed=True, about="each point's cell after the step")

member = th.Indicator(Eq(c[i], k))
N = claim.define("N", Sum(member, i), "the size of a cell", at=k)
S = claim.define("S", Sum(member * X[i], i), "the sum of its points", at=k)
nu = claim.define(
    "nu", th.Cases((S[k, j] / N[k], N[k] > 0), otherwise=mu[k, j]), "its new centre", at=(k, j)
)
before = claim.define("before", Mean(Norm2(X[i] - mu[old[i]]), i), "the objective at first")
assigned = claim.define("assigned", Mean(Norm2(X[i] - mu[c[i]]), i), "with the new cells")
moved = claim.define("moved", Mean(Norm2(X[i] - nu[c[i]]), i), "with the new centres too")

nearest = claim.assume(
    "nearest",
    ForAll((i, k), Norm2(X[i] - mu[c[i]]) <= Norm2(X[i] - mu[k])),
    "Each point goes to a nearest centre.",
)
claim.conclude(assigned <= before, moved <= assigned)

# Proof
proof = claim.proof()
closer = proof.step(
    ForAll(i, Norm2(X[i] - mu[c[i]]) <= Norm2(X[i] - mu[old[i]])),
    "A point could have kept its centre.",
    by=[nearest.at(i, old[i])],
)
first = proof.step(assigned <= before, "Average.", by=[closer.summed(i), assigned, before])
saving = 2 * S[k] @ (nu[k] - mu[k]) + N[k] * (Norm2(mu[k]) - Norm2(nu[k]))
by_cell = proof.step(
    Eq(assigned - moved, Sum(saving, k) / n),
    "Expand the squares, cell by cell.",
    by=[assigned, moved, N, S],
)
with proof.suppose(N[k] > 0, "Take a cell with points.", any=k) as filled:
    mean = proof.step(Eq(S[k], N[k] * nu[k]), "Its new centre is their mean.", by=[nu, filled])
    square = proof.step(
        Eq(saving, N[k] * Norm2(nu[k] - mu[k])), "Each saves the squared move.", by=[mean]
    )
    gain = proof.step(saving >= 0, "That is not negative.", by=[square, filled])
with proof.suppose(N[k] <= 0, "Take an empty cell.", any=k) as empty:
    stays = proof.step(Eq(nu[k], mu[k]), "It keeps its centre.", by=[nu, empty])
    none = proof.step(Eq(saving, 0), "So nothing changes.", by=[stays])
each = proof.step(ForAll(k, saving >= 0), "No cell loses.", by=[gain, none])
proof.qed("Add up the cells.", by=[first, by_cell, each.summed(k)])


# Evidence
def step(
    X: ArrayLike = ((0,), (2,), (6,)),
    mu: ArrayLike = ((0,), (5,), (9,)),
    old: ArrayLike = (0, 1, 1),
) -> th.World:
    cells = np.sum((np.array(X)[:, None] - mu) ** 2, axis=-1).argmin(axis=1)
    world = th.World(n=len(X), K=len(mu), p=np.shape(X)[1], X=X, mu=mu, old=old, c=cells)
    return world.replace(
        nu=batched(impl.kmeans, X, mu, max_steps=1).centres,
        assigned=batched(impl.kmeans_risk, X, mu),
    )


claim.example(
    "The points are 0, 2 and 6, and the centres 0, 5 and 9. The point 2 leaves the centre 5 for 0.",
    step,
)
claim.search(
    "Four points and three centres in the plane, from any cells.",
    step,
    X=th.strategies.arrays((4, 2), denominator=1),
    mu=th.strategies.arrays((3, 2), denominator=1),
    old=st.tuples(*[st.integers(0, 2)] * 4),
)
claim.counterexample(
    nearest,
    "Sending every point to the far centre 9 costs more than the old cells did.",
    lambda: step().replace(c=[2, 2, 2], nu=None, assigned=None),
)
claim.near_miss(
    moved < before, "A step always gains. Not at a fixed point.", step, mu=[[1], [6]], old=[0, 0, 1]
)
claim.near_miss(
    Eq(assigned - moved, Sum(Norm2(nu[k] - mu[k]), k) / n),
    "A move saves the same, whatever the size of the cell.",
    step,
)


@claim.figure(
    """The objective after each half of a step, on three clusters from a poor start. Whole numbers
    follow a move of the centres. It never rises, and settles within a few steps."""
)
def staircase(rng: np.random.Generator) -> th.Plot:
    X = rng.normal(size=(90, 2)) + np.repeat([[0, 0], [5, 0], [2, 4]], 30, axis=0)
    centres, objective = np.array([[-2, 0], [-2, -1], [-2, 1]]), []
    for _ in range(8):
        cells = np.sum((X[:, None] - centres) ** 2, axis=-1).argmin(axis=1)
        objective.append(impl.kmeans_risk(X, centres))
        centres = impl.kmeans(X, centres, max_steps=1).centres
        objective.append(np.sum((X - centres[cells]) ** 2) / len(X))
    steps = np.arange(1, 17) / 2
    return th.Plot(
        th.Dots("after new cells", steps[::2], objective[::2]),
        th.Dots("after new centres", steps[1::2], objective[1::2]),
        x="steps",
        y="objective",
        log_y=True,
    )
