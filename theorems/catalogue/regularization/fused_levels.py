from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theorems as th
from impl.penalties import Fused
from theorems import And, Eq, ForAll, Iff, Indicator, Sum
from theorems.catalogue._shared.proximal import neighbours, proximal_world
from theorems.strategies import arrays, fractions
from theorems.theory.penalties import Proximal

ORDER = 130
claim = th.Claim(
    "fused-levels",
    "The fused penalty makes neighbours exactly equal, and in the end leaves each component's mean",
    title_ja="フューズド正則化による値の融合",
    theorem="""Once the step is at least the total distance of the values from the means of their
    connected components, the proximal map of the fused penalty gives every node the mean of its
    component.""",
    idea="""The fused penalty is L1 on the differences along a graph's edges, so it makes
    differences exactly 0. Think of each edge as a pipe that can carry at most the step. Once the
    pipes can carry all that lies above the mean to where it is lacking, each connected piece of
    the graph is level. For denoising n values with the weight λ, the step is nλ/2.""",
)

# Statement
proximal = Proximal(claim, entries="nodes", start="noisy signal", result="denoised signal")
p, j, v, s, prox, b = proximal.p, proximal.j, proximal.v, proximal.s, proximal.prox, proximal.b
q = th.Size("q", about="the number of edges")
K = th.Size("K", about="the number of components")
e, k = th.Index("e", q), th.Index("k", K)
head = th.Vector("head", q, fixed=True, below=p, about="one end of each edge")
tail = th.Vector("tail", q, fixed=True, below=p, about="its other end")
c = th.Vector("c", p, fixed=True, below=K, about="the component of each node")
root = th.Vector("root", K, fixed=True, below=p, about="one node of each component")
W = th.Matrix("W", p, q, fixed=True, about="a path for each node: ±1 on its edges, 0 elsewhere")

jump, inside = b[head[e]] - b[tail[e]], Indicator(Eq(c[j], k))
Omega = claim.define("Omega", Sum(abs(jump), e), "the fused penalty", of=b)
Q = proximal.define_objective(Omega)
n = claim.define("n", Sum(inside, j), "the size of each component", at=k)
mu = claim.define("mu", Sum(inside * v[j], j) / n[k], "the mean of each component", at=k)
spread = claim.define("spread", Sum(abs(v[j] - mu[c[j]]), j), "the total distance from the means")

occupied = claim.assume(
    "occupied",
    ForAll(k, n[k] > 0),
    "Each component has a node.",
    no_counterexample="An empty component has no mean, so the statement would have no meaning.",
)
separate = claim.assume(
    "separate", ForAll(e, Eq(c[head[e]], c[tail[e]])), "No edge joins two components."
)
paths = ForAll((b, j), Eq(b[j] - b[root[c[j]]], Sum(W[j, e] * jump, e)))
connected = claim.assume(
    "connected",
    And(paths, ForAll((j, e), abs(W[j, e]) <= 1)),
    "A path that uses no edge twice leads to each node from its component's root.",
)
large = claim.assume("large-step", s >= spread, "The step is at least the total distance.")
minimiser = proximal.assume_minimiser()
level = ForAll(j, Eq(prox[j], mu[c[j]]))
claim.conclude(level, ForAll(e, Eq(prox[head[e]], prox[tail[e]])))

# Proof
proof = claim.proof()
z = proof.let("z", mu[c[j]], "the level signal", at=j)
x = proof.let("x", v[j] - z[j], "each node's excess", at=j)
load = x[j] * W[j, e]
flow = Sum(load, j)
own = proof.step(
    ForAll((k, j), Eq(inside * x[j], inside * (v[j] - mu[k]))),
    "Within a component the level is its mean.",
    by=[x, z],
)
balanced = proof.step(
    ForAll(k, Eq(Sum(inside * x[j], j), 0)),
    "So its excesses cancel.",
    by=[own.summed(j), mu, occupied, n],
)
weighted = proof.step(
    ForAll((b, k), Eq(b[root[k]] * Sum(inside * x[j], j), 0)),
    "Multiply by any signal's value at the root.",
    by=[balanced],
)
routed = proof.step(
    ForAll((b, j), Eq(x[j] * (b[j] - b[root[c[j]]]), x[j] * Sum(W[j, e] * jump, e))),
    "Send each excess along its path.",
    by=[connected],
)
carried = proof.step(
    ForAll(b, Eq(x @ b, Sum(flow * jump, e))),
    "Add up. Nothing is left at the roots.",
    by=[routed.summed(j), weighted.summed(k)],
)
upper = proof.step(ForAll((e, j), load <= abs(x[j])), "No path repeats an edge.", by=[connected])
lower = proof.step(ForAll((e, j), -load <= abs(x[j])), "Either way.", by=[connected])
capacity = proof.step(
    ForAll(e, abs(flow) <= s),
    "The step covers all excesses, so no edge carries more.",
    by=[upper.summed(j), lower.summed(j), large, spread, x, z],
)
paid = proof.step(
    ForAll((b, e), flow * jump <= s * abs(jump)), "So a jump costs what it gains.", by=[capacity]
)
tangent = proof.step(
    ForAll(b, x @ b <= s * Omega(b)), "Add up.", by=[paid.summed(e), carried, Omega]
)
flat = proof.step(
    ForAll(e, Eq(z[head[e]], z[tail[e]])), "The level signal has no jump.", by=[z, separate]
)
free = proof.step(
    And(Eq(Omega(z), 0), Eq(x @ z, 0)),
    "So it pays and gains nothing.",
    by=[flat, Omega, carried.at(z)],
)
same = proximal.identify(proof, z, by=[tangent.at(prox), free, x])
proof.qed("The denoised signal is the level one.", by=[same, flat, z])


# Evidence
def forest(edges: Any, size: int) -> Any:
    """Each node's root and its path from there, found by joining trees edge by edge."""
    roots, routes = np.arange(size), np.zeros((size, len(edges)))
    for number, (one, other) in enumerate(edges):
        if roots[one] != roots[other]:
            moved = roots == roots[one]
            routes[moved] += routes[other] - routes[one] + np.eye(len(edges))[number]
            roots[moved] = roots[other]
    return roots, routes


def denoised(edges: Any, v: Any, s: float, point: Any = None, roots: Any = None) -> th.World:
    """The rivals include a move along each axis, which is enough to check the paths."""
    found, routes = forest(edges, len(v))
    firsts, labels = np.unique(found if roots is None else roots, return_inverse=True)
    head, tail = np.transpose(edges)
    world = proximal_world(Fused(edges), v, s, point)
    rivals = [*neighbours(world.values["prox"], 1 / 8), v]
    world = world.replace(q=len(edges), head=head, tail=tail, Omega=Fused(edges))
    return world.replace(K=len(firsts), c=labels, root=firsts, W=routes, b=rivals)


def any_graph(edges: ArrayLike, v: np.ndarray, extra: float) -> th.World:
    roots = forest(edges, len(v))[0]
    means = np.array([v[roots == first].mean() for first in roots])
    return denoised(edges, v, np.abs(v - means).sum() + extra)


def merged() -> th.World:
    edges, v = [(j, (j + 1) % 6) for j in range(6)], np.cos(np.arange(6) ** 2)
    point = Fused(edges).prox(v, 6)
    # The checker forgives rounding, which is the very thing to rule out here.
    assert len(set(point)) == 1, "Merged values are not exactly equal."
    return denoised(edges, v, 6, point)


pieces = {"edges": [(0, 1), (1, 2), (3, 4)], "v": [0, 1, 5, 6, 8], "s": 8}
pair = {"edges": [(0, 1)], "v": [0, 4]}
claim.example("A chain with the values 0, 1, 5, and a pair with 6, 8.", denoised, **pieces)
claim.search(
    "Any graph on five nodes, with cycles, repeated edges and lone nodes.",
    any_graph,
    edges=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=6),
    v=arrays(5),
    extra=fractions(0, 2),
)
claim.exact("A ring of six cosines, merged to the last digit.", merged)
claim.counterexample(
    separate,
    "Call each end of an edge a component of its own.",
    lambda: denoised(**pair, s=1, roots=[0, 1]).replace(W=[[0], [0]]),
)
as_one = pieces | {"s": 14, "roots": [0] * 5}
claim.counterexample(connected, "Call the chain and the pair one component.", denoised, **as_one)
claim.counterexample(large, "At step 1, (0, 4) only moves to (1, 3).", denoised, **pair, s=1)
claim.counterexample(minimiser, "Leave the signal as it is.", denoised, **pair, s=4, point=[0, 4])
claim.near_miss(
    ForAll(j, Eq(prox[j], th.Mean(v[j], j))), "All nodes get one mean.", denoised, **pieces
)
claim.near_miss(Eq(prox, 0), "A large step leaves 0, as it does under L1.", denoised, **pieces)

# Remark
two = claim.remark(
    "two-nodes", "Two neighbours merge exactly when they differ by at most two steps.", assumes=[]
)
v1, v2 = (th.Real(name, fixed=True, about="a noisy value") for name in ("v1", "v2"))
z1, z2 = (th.Real(name, fixed=True, about="its denoised value") for name in ("z1", "z2"))
b1, b2 = th.Variable("b1"), th.Variable("b2")


def objective(first: th.Term, second: th.Term) -> th.Term:
    return ((first - v1) ** 2 + (second - v2) ** 2) / 2 + s * abs(first - second)


step = two.assume(
    "non-negative-step",
    s >= 0,
    "The step is not negative.",
    no_counterexample="A negative step pushes every pair apart, so both sides are false.",
)
least = ForAll((b1, b2), objective(z1, z2) <= objective(b1, b2))
best = two.assume("pair-minimiser", least, "The denoised values minimise the objective.")
two.conclude(Iff(Eq(z1, z2), abs(v1 - v2) <= 2 * s))

proof = two.proof()
u = proof.let("u", th.Max(-s, th.Min(s, (v1 - v2) / 2)), "what the edge carries")
supports = proof.step(
    s * abs(v1 - v2 - 2 * u) + u * (z1 - z2 - (v1 - v2 - 2 * u)) <= s * abs(z1 - z2),
    "The edge carries half the difference, or the step if that is less: the slope of a tangent.",
    by=[u, step],
)
near = proof.step(
    (z1 - v1 + u) ** 2 + (z2 - v2 - u) ** 2 <= 0,
    "Complete the square.",
    by=[supports, best.at(v1 - u, v2 + u)],
)
moved = proof.step(
    And(Eq(z1, v1 - u), Eq(z2, v2 + u)), "So each value moves by that much.", by=[near]
)
proof.qed("They meet when the edge can carry half the difference.", by=[moved, u, step])


def two_nodes(v: Any, s: float, point: Any = None) -> th.World:
    z1, z2 = Fused([(0, 1)]).prox(v, s) if point is None else point
    moves = np.array([-1 / 64, 0, 1 / 64])
    return th.World(v1=v[0], v2=v[1], s=s, z1=z1, z2=z2, b1=z1 + moves, b2=z2 + moves).within(1e-7)


two.example("The values 0 and 4 just meet at step 2.", two_nodes, v=[0, 4], s=2)
two.search("Any two values, at any step.", two_nodes, v=arrays(2, denominator=2), s=fractions(0, 2))
two.counterexample(best, "Leave the values as they are.", two_nodes, v=[0, 1], s=1, point=[0, 1])
two.near_miss(
    Iff(Eq(z1, z2), abs(v1 - v2) <= s), "They merge within one step.", two_nodes, v=[0, 4], s=3
)


@claim.figure(
    """A noisy staircase on a chain of 60 nodes. As the step grows, neighbours merge into flat
    runs, the runs move towards each other, and at last only the mean is left.""",
    slider="step s",
    values=[0.05, 0.2, 0.5, 1, 2, 5, 10, 30],
    start=1,
)
def staircase(rng: np.random.Generator, s: float) -> th.Plot:
    places, truth = np.arange(60), np.repeat([0, 2, 1, 3], 15)
    noisy = truth + 0.4 * rng.standard_normal(60)
    fit = Fused(np.column_stack([places[:-1], places[1:]])).prox(noisy, s)
    return th.Plot(
        th.Dots("noisy signal", places, noisy),
        th.Line("denoised", places, fit),
        th.Line("truth", places, truth),
        x="node",
        y="value",
        y_range=(-1.5, 4.5),
        note=f"Number of flat runs: {1 + np.count_nonzero(np.diff(fit))}.",
    )
