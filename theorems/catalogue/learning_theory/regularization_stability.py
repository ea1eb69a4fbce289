from fractions import Fraction
from typing import Any

import numpy as np

import theorems as th
from impl.stability import replace_one_stability, ridge_median
from theorems import Eq, ForAll, Implies, Norm2, Sqrt
from theorems.catalogue._shared.batches import batched
from theorems.theory.convexity import convex, minimises

ORDER = 80
claim = th.Claim(
    "regularization-stability",
    "A ridge penalty makes a convex learner stable",
    title_ja="正則化による安定性",
    theorem="""Let the loss be convex and ρ-Lipschitz in w, and minimise the empirical risk plus
    λ‖w‖². Replacing one of the n points changes the loss anywhere by at most 2ρ²/(λn).""",
    idea="""The penalty puts a bowl of curvature λ around the minimiser. One point can tilt the
    objective only by a slope of 2ρ/n, so the bottom of the bowl moves little.""",
)

# Statement
n, p = th.Size("n", about="the size of the sample"), th.Size("p", about="the number of weights")
i, j = th.Index("i", n), th.Real("j", below=n, fixed=True, about="the position that is replaced")
a, b, t, z = th.Variable("a", p), th.Variable("b", p), th.Variable("t"), th.Variable("z")
S, T = (
    th.Vector("S", n, fixed=True, about="a sample"),
    th.Vector("T", n, fixed=True, about="another"),
)
w, v = (
    th.Vector("w", p, fixed=True, about="the fit on S"),
    th.Vector("v", p, fixed=True, about="the fit on T"),
)
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of weights at a point")
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="the weight of the penalty")
rho, x = th.Real("rho", fixed=True, about="the Lipschitz constant"), th.Variable("x", n)
J = claim.define("J", th.Mean(loss(a, x[i]), i) + lam * Norm2(a), "the objective", of=(a, x))
why = "At λ = 0 the bound has no value, and below 0 nothing minimises the objective."
positive = claim.assume("positive-weight", lam > 0, "λ is positive.", no_counterexample=why)
bowl = claim.assume(
    "convex", ForAll(z, convex(lambda a: loss(a, z), a, b, t)), "The loss is convex."
)
slope = ForAll((a, b, z), abs(loss(a, z) - loss(b, z)) <= rho * Sqrt(Norm2(a - b)))
lipschitz = claim.assume("lipschitz", slope, "The loss is ρ-Lipschitz in the weights.")
agree = ForAll(i, Implies(th.Ne(i, j), Eq(S[i], T[i])))
one_point = claim.assume("one-point", agree, "The samples differ at most at j.")
both = minimises(lambda a: J(a, S), w, a) & minimises(lambda a: J(a, T), v, a)
fitted = claim.assume("minimisers", both, "Each fit minimises its objective.")
change, unit = abs(loss(w, z) - loss(v, z)), rho**2 / (lam * n)
claim.conclude(ForAll(z, change <= 2 * unit))

# Proof
proof = claim.proof()
d = proof.let("d", Sqrt(Norm2(w - v)), "the distance between the fits")
length = proof.step((d >= 0) & Eq(Norm2(w - v), d**2), "It is a length.", by=[d])
moved = proof.step(
    ForAll(z, change <= rho * d), "The loss is Lipschitz.", by=[lipschitz.at(w, v), d]
)
differ = loss(v, S[i]) - loss(w, S[i]) + loss(w, T[i]) - loss(v, T[i])
only = ForAll(i, differ <= 2 * rho * d * th.Indicator(Eq(i, j)))
one = proof.step(only, "The other points cancel.", by=[one_point, moved])
rise = J(v, S) - J(w, S) + J(w, T) - J(v, T)
tilt = proof.step(n * rise <= 2 * rho * d, "So do the penalties.", by=[one.summed(i), J])
with proof.suppose((t > 0) & (t <= 1), "Move a share t towards the other fit.", any=t) as share:
    rises = []
    for own, other, data in ((w, v, S), (v, w, T)):
        mid = t * other + (1 - t) * own
        chord = ForAll(
            i, loss(mid, data[i]) <= t * loss(other, data[i]) + (1 - t) * loss(own, data[i])
        )
        each = proof.step(chord, "The loss is convex.", by=[bowl.at(data[i], other, own, t), share])
        sag = J(mid, data) <= t * J(other, data) + (1 - t) * J(own, data) - lam * t * (
            1 - t
        ) * Norm2(w - v)
        below = proof.step(sag, "The penalty sags below its chord.", by=[each.summed(i), J])
        least = proof.step(J(own, data) <= J(mid, data), "The fit is no worse.", by=[fitted])
        steep = lam * (1 - t) * Norm2(w - v) <= J(other, data) - J(own, data)
        rises.append(proof.step(steep, "Divide by t.", by=[below, least, share]))
    near = proof.step(
        (1 - t) * lam * n * d**2 <= rho * d, "Add the two.", by=[*rises, tilt, length]
    )
sign = proof.step(rho * d >= 0, "It bounds an absolute value.", by=[moved.at(0)])
apart = proof.step(
    Eq(d, 0) | ((d > 0) & (rho >= 0)), "So ρ ≥ 0 if the fits differ.", by=[sign, length]
)
halfway = near.at(Fraction(1, 2))
close = proof.step(Implies(d > 0, lam * n * d <= 2 * rho), "Take t = 1/2.", by=[halfway])
far = proof.step(rho * d <= 2 * unit, "Multiply by ρ.", by=[close, apart, positive])
proof.qed("That bounds the change in the loss.", by=[moved, far, positive])


# Evidence
def medians(S: Any = (1, 1), T: Any = (-1, 1), lam: float = 1, **others: Any) -> th.World:
    """One weight under the loss |w − z|."""
    grid = np.arange(-2, 3) / 2
    world = th.World(n=len(S), p=1, j=0, S=S, T=T, lam=lam, rho=1, z=2 * grid, t=[0, 0.5, 1])
    w, v = (batched(ridge_median, sample, lam=lam) for sample in (S, T))
    world = world.replace(w=[w], v=[v], a=np.c_[[*grid, w - 1 / 64, w + 1 / 64]])
    world = world.replace(b=grid[:, None], loss=lambda w, z: abs(w[..., 0] - z))
    return world.replace(**others)


claim.example("The loss |w − z| with λ = 1, on the samples 1, 1 and −1, 1.", medians)
claim.search(
    "Penalised medians of three points.",
    lambda points, lam: medians(points[:3], [points[3], *points[1:3]], lam),
    points=th.strategies.arrays((4,), -2, 2),
    lam=th.strategies.fractions(1, 3),
)
PEAK = {"S": [0] * 4, "T": [0] * 4, "loss": lambda w, z: -abs(w[..., 0] - z)}
claim.counterexample(bowl, "The loss −|w − z| has two minima.", medians, w=[0.5], v=[-0.5], **PEAK)
claim.counterexample(lipschitz, "The slope is 1, and ρ is 1/4.", medians, rho=0.25)
claim.counterexample(one_point, "All four points change.", medians, S=[1] * 4, T=[-1] * 4)
claim.counterexample(fitted, "The second fit is −1, far from its minimum.", medians, v=[-1])
claim.near_miss(ForAll(z, change <= unit / 2), "A quarter of the bound is enough.", medians)
claim.near_miss(
    ForAll(z, change <= 2 * unit / n), "It falls as 1/n².", medians, S=[1] * 4, T=[-1, 1, 1, 1]
)

# Remark
sharp = claim.remark("half", "Half of the bound holds too, and the example meets it.")
sharp.conclude(ForAll(z, change <= unit))
proof = sharp.proof()
limit = near.at((1 - rho / (lam * n * d)) / 2)
small = proof.step(
    Implies(d > 0, lam * n * d <= rho), "Otherwise a small t fails.", by=[limit, sign, positive]
)
half = proof.step(rho * d <= unit, "Multiply by ρ.", by=[small, apart, positive])
proof.qed("That bounds the change in the loss.", by=[moved, half, positive])
sharp.example("The loss |w − z| with λ = 1, on the samples 1, 1 and −1, 1.", medians)


@claim.figure("Penalised medians of ten Gaussian points: the largest change in 100 samples.")
def against_the_bound(rng: np.random.Generator) -> th.Plot:
    lams, S = np.geomspace(0.02, 5, 10), rng.normal(size=(100, 10))
    fits = [lambda S, lam=lam: ridge_median(S, lam) for lam in lams]
    found = [replace_one_stability(f, lambda w, z: abs(w - z), S, [-9, 9]).max() for f in fits]
    return th.Plot(
        th.Dots("largest change", lams, found),
        th.Line("2ρ²/(λn)", lams, 2 / (10 * lams)),
        th.Line("half of it", lams, 1 / (10 * lams)),
        x="penalty λ",
        y="change in the loss",
        log_x=True,
        log_y=True,
    )
