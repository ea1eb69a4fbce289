from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import Eq, ForAll, Norm2, law
from theorems.catalogue._shared.batches import batched

ORDER = 50
claim = th.Claim(
    "perceptron",
    "On data with a margin, the perceptron makes a bounded number of mistakes",
    title_ja="パーセプトロンの収束定理",
    theorem="""If every input has length at most r, and a unit vector separates the labels with a
    margin γ > 0, then the perceptron, started at 0, makes at most r²/γ² mistakes.""",
    idea="""Each mistake moves the weights at least γ along the separating direction, but adds at
    most r² to their squared length. After M mistakes they reach Mγ in one direction and are at most
    r√M long, so M cannot be large.""",
)

# Statement
T, p = th.Size("T", about="the number of rounds"), th.Size("p", about="the dimension")
t, k = th.Index("t", T), th.Index("k", T + 1)
x = th.Matrix("x", T, p, fixed=True, about="the input of each round, which may repeat")
y = th.Vector("y", T, fixed=True, about="the labels")
w = th.Matrix("w", T + 1, p, fixed=True, about="the weights before each round")
u = th.Vector("u", p, fixed=True, about="a separating direction")
r, gamma = (
    th.Real("r", fixed=True, about="the radius"),
    th.Real("gamma", fixed=True, about="the margin"),
)
m = claim.define("m", th.Indicator(y[t] * (w[t] @ x[t]) <= 0), "1 for a mistake or a tie", at=t)
M = claim.define("M", th.Sum(m[t], t), "the number of mistakes")

labels = claim.assume("labels", ForAll(t, Eq(y[t] ** 2, 1)), "The labels are ±1.")
radius = claim.assume(
    "radius", th.And(r >= 0, ForAll(t, Norm2(x[t]) <= r**2)), "No input is longer than r."
)
unit = claim.assume("unit", Eq(Norm2(u), 1), "The direction has length 1.")
margin = claim.assume(
    "margin",
    th.And(gamma > 0, ForAll(t, y[t] * (u @ x[t]) >= gamma)),
    "It separates with a margin γ > 0.",
)
start = claim.assume("start", Eq(w[0], 0), "The weights start at 0.")
update = claim.assume(
    "update", ForAll(t, Eq(w[t + 1], w[t] + m[t] * y[t] * x[t])), "A mistake adds the signed input."
)
claim.conclude(M <= r**2 / gamma**2)

# Proof
proof = claim.proof()
gains = proof.step(
    ForAll(t, u @ w[t + 1] - u @ w[t] >= gamma * m[t]),
    "A mistake gains γ along u.",
    by=[update.at(t), margin, m],
)
grows = proof.step(
    ForAll(t, Norm2(w[t + 1]) - Norm2(w[t]) <= r**2 * m[t]),
    "It adds at most r² to the squared length, since the cross term is not positive.",
    by=[update.at(t), labels.at(t), radius, m],
)
along, length = (law("telescoping", z=th.Array(z, k)) for z in (u @ w[k], Norm2(w[k])))
far = proof.step(u @ w[T] >= gamma * M, "Add up the gains.", by=[gains.summed(t), along, start, M])
short = proof.step(
    Norm2(w[T]) <= r**2 * M, "And the growth.", by=[grows.summed(t), length, start, M]
)
count = proof.step(M >= 0, "A count is not negative.", by=[M, m])
square = proof.step(Norm2(w[T] - gamma * M * u) >= 0, "Nor is a squared length.")
squeezed = proof.step(
    gamma**2 * M**2 <= r**2 * M, "Expand it.", by=[square, far, short, unit, count, margin]
)
proof.qed("Divide by γ²M, unless M is 0.", by=[squeezed, count, margin])


# Evidence
def run(x: Any = ((3, 4), (3, -4)), y: Any = (1, 1), passes: int = 1, **changes: Any) -> th.World:
    """The direction is the first axis. The radius and the margin are the best that hold."""
    path, mistakes = batched(impl.perceptron, x, y, **{"passes": passes} if passes > 1 else {})
    x, y = np.tile(x, (passes, 1)), np.tile(y, passes)
    world = th.World(T=len(x), p=x.shape[1], x=x, y=y, w=path, M=mistakes, u=np.eye(x.shape[1])[0])
    return world.replace(
        **{"r": np.linalg.norm(x, axis=1).max(), "gamma": min(y * x[:, 0])} | changes
    )


claim.example(
    "The inputs (3, 4) and (3, −4) have the label 1. With u = (1, 0), r is 5 and γ is 3.", run
)
claim.search(
    "Two passes over five points, labelled by the sign of the first coordinate.",
    lambda x: run(x, np.sign(x[:, 0]), passes=2),
    x=th.strategies.arrays((5, 2), denominator=1).map(lambda x: x + 1 / 4),
)
claim.counterexample(
    labels,
    "A label of 2 doubles the margin, and not the radius.",
    lambda: run([[1]], [1]).replace(y=[2], gamma=2, w=[[0], [2]]),
)
claim.counterexample(
    radius, "With r = 3, the example's bound misses that long inputs overshoot.", run, r=3
)
claim.counterexample(unit, "Doubling u would double the margin for free.", run, u=[2, 0], gamma=6)
claim.counterexample(margin, "One input has both labels.", run, x=[[1], [1]], y=[1, -1], gamma=1)
twice = {"x": [[1], [1]], "M": 2}
claim.counterexample(
    start, "A start at −2 must first be undone.", run, **twice, w=[[-2], [-1], [0]]
)
claim.counterexample(update, "Weights that stay at 0 always err.", run, **twice, w=[[0]] * 3)
claim.near_miss(M <= r / gamma, "The ratio need not be squared.", run)
claim.near_miss(M < r**2 / gamma**2, "The bound is never met.", run, x=[[1]], y=[1])


@claim.figure(
    """Mistakes in 30 passes over 100 points of the unit sphere in 20 dimensions, each with exactly
    the margin γ. The bound knows neither the dimension nor the number of points."""
)
def mistakes(rng: np.random.Generator) -> th.Plot:
    margins, rest = np.geomspace(0.03, 0.9, 12)[:, None, None], rng.normal(size=(100, 19))
    rest = np.sqrt(1 - margins**2) * rest / np.linalg.norm(rest, axis=1, keepdims=True)
    x = np.concatenate([margins * np.ones((100, 1)), rest], axis=-1)
    return th.Plot(
        th.Line("bound", margins.ravel(), margins.ravel() ** -2),
        th.Dots("mistakes", margins.ravel(), impl.perceptron(x, np.ones(100), passes=30).mistakes),
        x="margin γ",
        y="mistakes",
        log_x=True,
        log_y=True,
    )
