from typing import Any

import numpy as np

import theorems as th
from impl.capacity import linear_rademacher
from theorems import E, Eq, ForAll, Indicator, Mean, Norm2, Sqrt
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.designs import SIGNS
from theorems.theory.complexity import RademacherSigns

ORDER = 40
claim = th.Claim(
    "linear-rademacher",
    "The complexity of a linear class depends on norms, not on the dimension",
    title_ja="線形クラスのラデマッハ複雑度",
    theorem="""Linear predictors with ‖w‖ ≤ B, on n points with ‖x‖ ≤ r, have a Rademacher
    complexity of at most Br/√n, in any dimension.""",
    idea="""The best w points along the signed mean of the points. That mean is a random walk of n
    steps divided by n, so its length is about r/√n however many directions there are.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the dimension")
i, j, a = th.Index("i", n), th.Index("j", n), th.Index("a", p)
X, signs = th.Matrix("X", n, p, about="the points, as rows"), RademacherSigns(claim, n)
s, w = signs.s, th.Variable("w", p, over=th.Set("W", about="the weights of the class"))
B = th.Real("B", fixed=True, about="the radius of the weights")
r = th.Real("r", fixed=True, about="the radius of the points")
best = th.Sup(Mean(s[i] * (w @ X[i]), i), w)
Rad = claim.define("Rad", E(best), "the Rademacher complexity")
positive = claim.assume("positive-radii", (B > 0) & (r > 0), "The radii are positive.")
short = claim.assume("short-weights", ForAll(w, Norm2(w) <= B**2), "No weight is longer than B.")
near = claim.assume("short-points", ForAll(i, Norm2(X[i]) <= r**2), "No point is longer than r.")
unit, fair, blind = signs.assume_signs(), signs.assume_fair(), signs.assume_blind(X)
claim.conclude(Rad <= B * r / Sqrt(n))

# Proof
proof = claim.proof()
v = proof.let("v", X.T @ s / n, "the signed mean of the points")
c = proof.let("c", r / (B * Sqrt(n)), "the scale that balances w against v")
centred = proof.step(ForAll(i, Eq(E(s[i]), 0)), "A symmetric sign has mean zero.", by=[fair])
pairs = proof.step(
    ForAll((i, j), Eq(E(s[i] * s[j]), Indicator(Eq(i, j)))),
    "Different signs are uncorrelated.",
    by=[fair, centred, unit],
)
walk = proof.step(
    Eq(E(Norm2(v)), th.Sum(E(Norm2(X[i])), i) / n**2),
    "So the cross terms vanish.",
    by=[v, blind, pairs],
)
small = proof.step(
    E(Norm2(v)) <= r**2 / n, "Each point adds at most r².", by=[walk, near.expected().summed(i)]
)
scale = proof.step((c > 0) & Eq(r, c * B * Sqrt(n)), "The scale is positive.", by=[c, positive])
square = proof.step(ForAll(w, Norm2(c * w - v) >= 0), "A squared length is not negative.")
top = (c**2 * B**2 + Norm2(v)) / (2 * c)
each = proof.step(ForAll(w, w @ v <= top), "Expand it.", by=[square, short, scale])
largest = proof.step(best <= top, "That bounds every member's match.", by=[each, v])
mean = proof.step(
    Rad <= c * B**2, "Average: the two terms are equal.", by=[largest.expected(), Rad, small, scale]
)
proof.qed("Write out the scale.", by=[mean, c, positive])


# Evidence
def ball(X: Any = ((3, 0), (0, 4)), B: float = 1) -> th.World:
    """The class holds the ball's best weight for each choice of signs."""
    X, law, radius = np.array(X), SIGNS.iid(len(X)), {} if B == 1 else {"radius": B}
    sums = law.values @ X
    W = B * sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
    world = th.World(law.probabilities, n=len(X), p=X.shape[1], s=law.values, X=[X] * len(W), W=W)
    return world.replace(
        B=B, r=max(1, np.linalg.norm(X, axis=1).max()), Rad=batched(linear_rademacher, X, **radius)
    )


def line(s: Any, X: Any = 1) -> th.World:
    """The weights ±1 in one dimension, where the rows of s are equally likely."""
    s = np.array(s)
    points = np.broadcast_to(X, s.shape)[..., None]
    return th.World(
        [1 / len(s)] * len(s), n=s.shape[1], p=1, s=s, X=points, W=[[1], [-1]], B=1, r=1
    )


claim.example("The points (3, 0) and (0, 4), and the unit weights (±3/5, ±4/5).", ball)
claim.search(
    "Three points in the plane, against the whole ball.",
    ball,
    X=th.strategies.arrays((3, 2), -2, 2),
    B=th.strategies.fractions(1 / 4, 3),
)
FOUR = SIGNS.iid(2).values
claim.counterexample(positive, "B is −1.", lambda: ball().replace(B=-1))
claim.counterexample(short, "The weights are twice too long.", lambda: ball(B=2).replace(B=1))
claim.counterexample(near, "The points lie outside the radius 1.", lambda: ball().replace(r=1))
claim.counterexample(unit, "The sign is ±2.", line, s=[[2], [-2]])
claim.counterexample(fair, "Both signs are one toss.", line, s=[[1, 1], [-1, -1]])
claim.counterexample(blind, "Each point is its own sign.", line, s=FOUR, X=FOUR)
claim.near_miss(Rad <= B * r / n, "It falls as 1/n.", ball)
claim.near_miss(Rad <= B * r / Sqrt(2 * n), "The bound is loose by √2.", ball, X=np.eye(2))


@claim.figure(
    """Random points on the unit sphere, and the unit ball of weights. More dimensions bring the
    complexity up to the bound, and never past it.""",
    slider="dimension p",
    values=[1, 2, 5, 50],
)
def dimensions(rng: np.random.Generator, p: int) -> th.Plot:
    sizes, X = np.arange(1, 13), rng.normal(size=(12, p))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return th.Plot(
        th.Dots("exact complexity", sizes, [linear_rademacher(X[:n]) for n in sizes]),
        th.Line("Br/√n", sizes, sizes**-0.5),
        x="number of points n",
        y="Rademacher complexity",
    )
