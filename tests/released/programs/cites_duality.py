"""A claim that cites conjugate-duality, with a value for each of its symbols."""

import numpy as np

import theorems as th
from theorems import And, Exists, ForAll, Implies

p, points, slopes = th.Size("p"), th.Set("points"), th.Set("slopes")
x, y = th.Variable("x", p, over=points), th.Variable("y", p, over=points)
u, w, t = th.Variable("u", p, over=slopes), th.Variable("w", p), th.Variable("t")
cost, toll = th.Function("cost", fixed=True), th.Function("toll", fixed=True)
v, x0 = th.Vector("v", p, fixed=True), th.Vector("x0", p, fixed=True)
top = th.Real("top", fixed=True)


def conjugates(claim):
    f_star = claim.define("cost_star", th.Sup(w @ x - cost(x), x), of=w)
    g_star = claim.define("toll_star", th.Sup(w @ y - toll(y), y), of=w)
    joint = claim.define("together", th.Sup(v @ x - cost(x) - toll(x), x))
    shared = claim.define("apart", th.Inf(f_star(u) + g_star(v - u), u))
    return {"f_star": f_star, "g_star": g_star, "joint": joint, "shared": shared}


def world():
    grid = [[-1], [0], [1]]
    sizes = {"cost": lambda b: np.abs(b[..., 0]), "toll": lambda b: np.abs(b[..., 0])}
    return th.World(p=1, points=grid, slopes=grid, v=[1], x0=[0], top=9, t=[1 / 2], **sizes)


def is_convex(h):
    chord = h(t * x + (1 - t) * y) <= t * h(x) + (1 - t) * h(y)
    return ForAll((x, y, t), Implies(And(t > 0, t < 1), chord))


def surrounds(h):
    beyond = Exists(t, And(t > 0, h(x0 + t * (x0 - x)) < top))
    return And(h(x0) < top, ForAll(x, Implies(h(x) < top, beyond)))


values = {"X": points, "U": slopes, "f": cost, "g": toll, "infinity": top}

half = th.Claim("sharing-pays", "Sharing the prices never lowers the profit")
named = conjugates(half)
convex = half.assume("convex", And(is_convex(cost), is_convex(toll)))
meet = half.assume("meet", And(surrounds(cost), surrounds(toll)))
half.conclude(named["joint"] <= named["shared"])
proof = half.proof()
dual = proof.lemma(
    "conjugate-duality", "Duality.", convex, meet, *named.values(), **values, **named
)
proof.qed("That is one half.", dual)
half.example("Twice |x|.", world)
