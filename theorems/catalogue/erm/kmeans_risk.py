import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Norm2, Sum
from theorems.theory.convexity import minimises

ORDER = 14
claim = th.Claim(
    "kmeans-risk",
    "Each optimal k-means centre is the mean of its cell",
    title_ja="k平均法のリスク",
    theorem="""If K centres minimise the expected squared distance from a random point to the
    nearest centre, then each centre whose cell has positive probability is the mean of its
    cell.""",
    idea="""Clustering is risk minimisation without labels: a point pays its squared distance to
    the nearest centre. If a centre is not the mean of the points that it serves, moving it
    towards that mean lowers their cost, and letting them change centres afterwards lowers it
    further. So at an optimum no such move is left.""",
)

# Statement
K, p = th.Size("K", about="the number of centres"), th.Size("p", about="the dimension")
k, j, a = th.Index("k", K), th.Index("j", K), th.Index("a", p)
X = th.Vector("X", p, about="a random point")
mu = th.Matrix("mu", K, p, fixed=True, about="the centres, one in each row")
J = th.Real("J", below=K, about="the cell to which X belongs")
M = th.Variable("M", K, p)


def loss(centres: th.Term) -> th.Term:
    return th.Inf(Norm2(X - centres[j]), j)


in_cell = th.Indicator(Eq(J, k))
R = claim.define("R", E(loss(M)), "the k-means risk", of=M)
mass = claim.define("mass", E(in_cell), "the probability of a cell", at=k, latex="w")

nearest = claim.assume(
    "nearest", Eq(Norm2(X - mu[J]), loss(mu)), "A point belongs to a nearest centre's cell."
)
optimal = claim.assume("optimal", minimises(R, mu, M), "No other centres have a lower risk.")
centred = ForAll(k, th.Implies(mass[k] > 0, Eq(mu[k], E(in_cell * X) / mass[k])))
claim.conclude(centred)

# Proof
proof = claim.proof()
g = proof.let("g", E(in_cell * (X - mu[k])), "the pull of a cell on its centre", at=k)
extra = Sum(in_cell * (Norm2(g[k]) - 2 * g[k] @ (X - mu[k])), k)
stay = proof.step(
    loss(mu + g) <= Norm2(X - mu[J] - g[J]),
    "Move each centre by its pull. A point may keep its old centre, or find a nearer one.",
)
expand = proof.step(
    Eq(Norm2(X - mu[J] - g[J]), Norm2(X - mu[J]) + extra), "Expand the square, cell by cell."
)
change = Sum((mass[k] - 2) * Norm2(g[k]), k)
averaged = proof.step(
    Eq(E(extra), change), "On average, the cross term is the pull again.", by=[g, mass]
)
moved = proof.step(
    R(mu + g) <= R(mu) + change,
    "That bounds the risk after the move.",
    by=[R, stay.expected(), expand.expected(), nearest.expected(), averaged],
)
event = proof.step(ForAll(k, in_cell <= 1), "An indicator is at most 1.")
size = proof.step(ForAll(k, Norm2(g[k]) >= 0), "A squared length is not negative.")
gain = proof.step(
    ForAll(k, (mass[k] - 2) * Norm2(g[k]) <= -Norm2(g[k])),
    "So each cell gains at least its squared pull.",
    by=[event.expected(), mass, size],
)
each = proof.step(
    ForAll(k, Norm2(g[k]) <= 0),
    "But an optimum leaves nothing to gain.",
    by=[moved, gain.summed(k), optimal.at(mu + g), size.one_term(k)],
)
square = proof.step(ForAll((k, a), g[k, a] ** 2 >= 0), "Each coordinate adds a square.")
zero = proof.step(
    ForAll((k, a), Eq(g[k, a], 0)), "So every pull is zero.", by=[each, square.one_term(a)]
)
proof.qed("Write out the pull, and divide by the probability of the cell.", by=[zero, g, mass])


# Evidence
LINE = impl.Finite([[0], [1], [5], [12]])


def partition_means(law: impl.Finite, K: int) -> np.ndarray:
    """The cell means of every partition. An optimum is among them, so trying these is enough."""
    cells = impl.Finite(range(K)).iid(len(law.values)).values
    shares = (cells[:, None] == np.arange(K)[:, None]) * law.probabilities
    return shares @ law.values / np.maximum(shares.sum(axis=-1, keepdims=True), 1e-300)


def clustered(centres: ArrayLike, cells: ArrayLike, law: impl.Finite = LINE) -> th.World:
    return th.World(
        law.probabilities,
        **{"K": len(centres), "p": law.values.shape[1], "X": law.values, "mu": centres, "J": cells},
        M=partition_means(law, len(centres)),
        R=lambda centres: impl.kmeans_risk(law.values, centres, law.probabilities),
    )


def best_fit(law: impl.Finite = LINE, K: int = 2) -> th.World:
    fits = impl.kmeans(law.values, partition_means(law, K), law.probabilities)
    return clustered(fits.centres[fits.risk.argmin()], fits.cells[fits.risk.argmin()], law)


@st.composite
def small_laws(draw: st.DrawFn) -> impl.Finite:
    shape = draw(st.integers(2, 4)), draw(st.integers(1, 2))
    return impl.Finite(
        draw(th.strategies.arrays(shape)), draw(th.strategies.probabilities(shape[0]))
    )


claim.example("Two centres for the points 0, 1, 5 and 12.", best_fit)
claim.search(
    "Up to four weighted points and three centres, against the means of every partition.",
    best_fit,
    law=small_laws(),
    K=st.integers(1, 3),
)

claim.counterexample(
    optimal, "The centres are 1 and 12.", clustered, centres=[[1], [12]], cells=[0, 0, 0, 1]
)
claim.counterexample(
    nearest,
    "The centres are the best ones, but the point 5 is put with 12.",
    clustered,
    centres=[[2], [12]],
    cells=[0, 0, 1, 1],
)
claim.near_miss(
    ForAll(k, Eq(mu[k], E(in_cell * X))),
    "There is no need to divide by the probability of the cell.",
    best_fit,
)
claim.near_miss(ForAll(k, Eq(mass[k], 1 / K)), "The best cells are equally likely.", best_fit)

# Remark
lloyd = claim.remark(
    "lloyd",
    "Lloyd's algorithm ends with each centre at the mean of its cell, but may miss the optimum.",
    assumes=[nearest],
)
start = th.Matrix("start", K, p, fixed=True, latex=r"\mu_0", about="where the algorithm starts")
T = th.Size("T", about="the number of steps")
t = th.Index("t", T)
path = th.Function("path", K, p, fixed=True, latex="C", about="the centres after so many steps")
cell = th.Vector("cell", T, below=K, latex="c", about="the cell of X in each step")
final = lloyd.define("final", R(mu), "the risk at the centres where it ends")
starts = lloyd.assume("starts", Eq(path(0), start), "The first centres are μ₀.")
assigns = lloyd.assume(
    "assigns",
    ForAll(t, Eq(Norm2(X - path(t)[cell[t]]), loss(path(t)))),
    "Each step gives every point to a nearest centre.",
)
moves = lloyd.assume(
    "moves",
    ForAll((t, k), Eq(E(th.Indicator(Eq(cell[t], k)) * (X - path(t + 1)[k])), 0)),
    "It then moves each centre to the mean of its cell, unless that is empty.",
)
stops = lloyd.assume(
    "stops",
    th.And(Eq(mu, path(T)), ForAll(t, th.Implies(Eq(t + 1, T), Eq(J, cell[t])))),
    "It ends at μ, when the last step has left the cells as they were.",
)
lloyd.conclude(centred, final <= R(start))


def descent(law: impl.Finite, start: ArrayLike) -> th.World:
    fit = impl.kmeans(law.values, start, law.probabilities)
    assert fit.converged, "The algorithm did not end."
    centres, cells = [np.asarray(start)], list[np.ndarray]()
    while not cells or np.any(cells[-1] != fit.cells) or np.any(centres[-1] != fit.centres):
        cells.append(np.sum((law.values[:, None] - centres[-1]) ** 2, axis=-1).argmin(axis=1))
        step = impl.kmeans(law.values, centres[-1], law.probabilities, max_steps=1)
        centres.append(step.centres)
    world = clustered(fit.centres, fit.cells, law).replace(start=start, final=fit.risk)
    return world.replace(T=len(cells), path=centres, cell=np.transpose(cells))


def one_step(
    before: ArrayLike = (0, 6), after: ArrayLike = (1 / 2, 17 / 2), **changes: ArrayLike
) -> th.World:
    """On the points 0, 1, 5 and 12, where the centres 2 and 12 are the best. By default, Lloyd's step."""
    before, after, cells = np.c_[list(before)], np.c_[list(after)], [0, 0, 1, 1]
    world = clustered(after, cells).replace(T=1, path=[before, after], cell=np.c_[cells])
    return world.replace(**{"start": before} | changes)


rectangle = {"law": impl.Finite([[0, 0], [0, 2], [4, 0], [4, 2]]), "start": [[1, 0], [1, 2]]}
lloyd.example("From 0 and 1, it takes several steps.", descent, law=LINE, start=[[0], [1]])
lloyd.search(
    "Two centres, started anywhere.",
    lambda law, start: descent(law, start[:, : law.values.shape[1]]),
    law=small_laws(),
    start=th.strategies.arrays((2, 2)),
)
lloyd.counterexample(
    starts, "μ₀ is the optimum, but the run starts at 0 and 6.", one_step, start=[[2], [12]]
)
lloyd.counterexample(
    assigns, "From the optimum, the point 5 is put with 12.", one_step, before=[2, 12]
)
lloyd.counterexample(moves, "The centres stay at 0 and 6.", one_step, after=[0, 6])
lloyd.counterexample(stops, "μ is the start, 0 and 6, and not the end.", one_step, mu=[[0], [6]])
lloyd.near_miss(
    ForAll(M, final <= R(M)),
    "It finds the optimum. Here it cuts a rectangle the long way.",
    descent,
    **rectangle,
)


@claim.figure(
    """Lloyd's algorithm from a poor start. Each step moves every centre to the mean of its cell
    and lowers the risk, until the centres are the means.""",
    slider="steps",
    values=[1, 2, 3, 4, 6, 10],
    start=1,
)
def moving(rng: np.random.Generator, steps: int) -> th.Plot:
    # A spiral, not a sample, so that every frame shows the same points.
    turns = np.arange(40)
    blob = np.sqrt(turns / 20)[:, None] * np.c_[np.cos(2.4 * turns), np.sin(2.4 * turns)]
    points = np.concatenate([blob + centre for centre in ([0, 0], [4, 0], [2, 3])])
    fit = impl.kmeans(points, [[-1, 0], [-1, -1], [-1, 1]], max_steps=steps)
    return th.Plot(
        *(th.Dots(f"cell {cell}", *points[fit.cells == cell].T) for cell in range(3)),
        th.Dots("centres", *fit.centres.T),
        x="first feature",
        y="second feature",
        note=f"The risk is {fit.risk:.3f}{', and nothing moves any more' * bool(fit.converged)}.",
    )
