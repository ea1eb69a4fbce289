from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl.penalties import L0, L1, Ridge
from theorems import And, Eq, Exists, ForAll, Implies, Sum, Sup, oo
from theorems.theory.convexity import below_chord, goes_on, is_interior, proper
from theorems.theory.separation import inner, primed, separation

ORDER = 158
claim = th.Claim(
    "conjugate-of-sum",
    "The conjugate of a sum is the infimal convolution of the conjugates",
    generalises=["conjugate-duality"],
    title_ja="和の共役関数と極小畳み込み",
    theorem="""Let K proper convex functions on ℝᵖ have domains whose relative interiors meet. Then
    the conjugate of their sum at v is the least sum of their conjugates at slopes that add up to v,
    and some slopes attain it.""",
    idea="""The conjugate is the best profit at the prices v, when the function is the cost. With
    several costs, share the prices among them and let each choose its own point. That freedom can
    only raise the profit, but for convex costs some way of sharing gains nothing.""",
)

# Statement
K, p = th.Size("K", about="the number of functions"), th.Size("p", about="the dimension")
k, j, t, s = th.Index("k", K), th.Index("j", p), th.Variable("t"), th.Variable("s")
x, w, z, u = (th.Variable(name, p) for name in "xwzu")
V = th.Variable("V", K, p, about="a slope for each function")
h = th.Function("h", fixed=True, extended=True, about="the k-th function, ∞ outside its domain")
v = th.Vector("v", p, fixed=True, about="a slope")
x0 = th.Vector("x0", p, fixed=True, about="a point of every domain")

h_star = claim.define("h_star", Sup(u @ x - h(k, x), x), "the k-th conjugate", of=(k, u))
H = claim.define("H", Sum(h(k, x), k), "the sum", of=x)
joint = claim.define(
    "H_star", Sup(v @ x - H(x), x), "the conjugate of the sum at v", latex="H^*(v)"
)
apart = claim.define("apart", Sum(h_star(k, V[k]), k), "the sum of the conjugates", of=V, latex="S")
adds_up = Eq(v, Sum(V[k], k))
sharing = claim.define(
    "sharing",
    th.Cases((apart(V), adds_up), otherwise=oo),
    "the sum of the conjugates, or ∞ unless the slopes add up to v",
    of=V,
    latex="S_v",
)
shared = claim.define(
    "convolved",
    th.Inf(sharing(V), V),
    "the infimal convolution of the conjugates",
    latex=r"(\Box h^*)(v)",
)

is_proper = claim.assume(
    "proper",
    ForAll(k, proper(lambda b: h(k, b), z)),
    "Each function is proper: never −∞, and finite somewhere.",
    no_counterexample="It only keeps ∞ − ∞ out of the sums.",
)
strictly_between = And(t > 0, t < 1)
convex = claim.assume(
    "convex",
    ForAll((k, z, w, t), Implies(strictly_between, below_chord(lambda b: h(k, b), z, w, t))),
    "Each function is convex.",
)


def in_domain(b: th.Term) -> th.Formula:
    return h(k, b) < oo


interiors = claim.assume(
    "interiors-meet",
    ForAll(k, is_interior(x0, in_domain, z, t)),
    "The domains' relative interiors meet: in each domain, a segment to x₀ can go on beyond it.",
)
attained = Exists(V, And(adds_up, apart(V) <= joint))
claim.conclude(joint <= shared, Eq(joint, shared), attained, lead=1)

# Proof: sharing never lowers the profit.
proof = claim.proof()
r, Z = th.Variable("r"), th.Variable("Z", K, p)
r2, Z2 = primed(r), primed(Z)
common = proof.step(ForAll(k, h(k, x0) < oo), "Every domain holds x₀.", by=[interiors])
young = proof.step(
    ForAll((k, u, x), u @ x - h(k, x) <= h_star(k, u)), "A supremum bounds its terms.", by=[h_star]
)
low = proof.step(ForAll((k, x), h(k, x) > -oo), "No function is −∞.", by=[is_proper])
with proof.suppose(adds_up, "Share v in any way.", any=V) as shares:
    each = proof.step(
        ForAll((x, k), V[k] @ x - h(k, x) <= h_star(k, V[k])),
        "Use the shares.",
        by=[young.at(k, V[k], x)],
    )
    added = proof.step(
        ForAll(x, v @ x - H(x) <= apart(V)), "Add up.", by=[each.summed(k), shares, low, H, apart]
    )
    never_less = proof.step(joint <= apart(V), "Take the supremum.", by=[added, joint])
any_way = proof.step(
    ForAll(V, joint <= sharing(V)), "Other slopes count as ∞.", by=[never_less.at(V), sharing]
)
weak = proof.step(joint <= shared, "So one half needs no convexity.", by=[any_way, shared])

# Inside their domains, the functions are real.
# Dividing by 1 makes a term real, as a witness must be.
is_real = ForAll((k, x), Exists(r, Implies(h(k, x) < oo, Eq(h(k, x), r))))
real = proof.step(is_real, "In its domain a function is real.", by=[low], witness=h(k, x) / 1)
value, real = proof.obtain("cost", is_real, "Call that value the cost.", by=[real], latex="g")
cost = value.args[0]
mix, in_both = t * x + (1 - t) * w, And(strictly_between, h(k, x) < oo, h(k, w) < oo)
with proof.suppose(in_both, "Take two points of a domain.", any=(k, x, w, t)) as both:
    height = t * cost(k, x) + (1 - t) * cost(k, w)
    under = proof.step(
        h(k, mix) <= height,
        "Both values are real, and so is their chord.",
        by=[convex.at(k, x, w, t), real.at(k, x), real.at(k, w), both],
    )
    domain = proof.step(h(k, mix) < oo, "So the domain is convex.", by=[under])
    chord = proof.step(cost(k, mix) <= height, "So is the cost on it.", by=[under, real.at(k, mix)])
bounds = proof.step(
    ForAll(x, v @ x - H(x) <= joint), "The conjugate bounds every profit.", by=[joint]
)


def allowed(x: th.Term, Z: th.Term) -> th.Formula:
    """Each function, moved from x by its own row of Z, stays in its domain."""
    return ForAll(k, h(k, x + Z[k]) < oo)


with proof.suppose(joint < oo, "For the other half, let the left side be finite.") as finite:
    is_real = Exists(r, Eq(joint, r))
    named = proof.step(
        is_real, "It is not −∞.", by=[finite, bounds.at(x0), common, H], witness=joint / 1
    )
    c, named = proof.obtain("c", is_real, "Call it c.", by=[named])
    regret = proof.let(
        "regret",
        c - v @ x + Sum(cost(k, x + Z[k]), k),
        "how far the profit is below c, if the k-th function is moved from x by the k-th row of Z",
        of=(x, Z),
        latex=r"\rho",
    )

    def fits(x: th.Term, Z: th.Term, r: th.Term) -> th.Formula:
        return And(allowed(x, Z), regret(x, Z) < r)

    def inside(Z: th.Term, r: th.Term) -> th.Formula:
        return Exists(x, fits(x, Z, r))

    # The pairs (Z, r) at which some x has a regret below r form a convex set that misses the origin.
    ends = And(strictly_between, inside(Z, r), inside(Z2, r2))
    with proof.suppose(
        ends, "Take two moves, each with a bound on a regret.", any=(Z, r, Z2, r2, t)
    ) as two:
        x1, first = proof.obtain("x1", inside(Z, r), "Name the first point.", by=[two])
        x2, second = proof.obtain("x2", inside(Z2, r2), "And the second.", by=[two])
        xt, Zt, at_ends = t * x1 + (1 - t) * x2, t * Z + (1 - t) * Z2, (k, x1 + Z[k], x2 + Z2[k], t)
        stays = proof.step(
            allowed(xt, Zt),
            "Their mixture is allowed.",
            by=[domain.at(*at_ends), first, second, two],
        )
        cheaper = proof.step(
            ForAll(
                k, cost(k, xt + Zt[k]) <= t * cost(k, x1 + Z[k]) + (1 - t) * cost(k, x2 + Z2[k])
            ),
            "It has at most the mixed costs.",
            by=[chord.at(*at_ends), first, second, two],
        )
        lower = proof.step(
            regret(xt, Zt) <= t * regret(x1, Z) + (1 - t) * regret(x2, Z2),
            "Add them up.",
            by=[cheaper.summed(k), regret],
        )
        mixed = proof.step(
            inside(Zt, t * r + (1 - t) * r2),
            "So such pairs form a convex set.",
            by=[stays, lower, first, second, two],
            witness=xt,
        )
    still = th.Array(0 * x0, k)
    some = proof.step(
        Exists((Z, r), inside(Z, r)),
        "It is not empty.",
        by=[common],
        witness=[still, regret(x0, still) + 1, x0],
    )
    with proof.suppose(And(Eq(Z, 0), allowed(x, Z)), "Move nothing.", any=(x, Z)) as unmoved:
        same = proof.step(
            ForAll(k, Eq(h(k, x), cost(k, x))), "The values are real.", by=[real.at(k, x), unmoved]
        )
        no_gain = proof.step(
            regret(x, Z) >= 0,
            "Then no profit is above c.",
            by=[same.summed(k), bounds.at(x), H, named, regret, unmoved],
        )
    A, a, plane = separation(proof, inside, Z, r, by=[mixed, some, no_gain])
    side = proof.step(
        ForAll((x, Z, r), Implies(fits(x, Z, r), inner(A, Z) + a * r >= 0)),
        "The set is on one side.",
        by=[plane],
    )

    # The hyperplane is not vertical, since the relative interiors meet.
    upward = proof.step(
        a >= 0, "The set has no top.", by=[side.at(x0, still, abs(regret(x0, still)) + 1), common]
    )
    with proof.suppose(
        And(Eq(a, 0), allowed(x, Z)), "If the plane is vertical, take any move.", any=(x, Z)
    ) as flat:
        reach, reaches = proof.obtain(
            "reach",
            ForAll(k, Exists(t, goes_on(in_domain, x + Z[k], x0, t))),
            "Each function can go back beyond x₀.",
            by=[interiors, flat],
            latex="T",
        )
        short = Exists(r, And(r > 0, ForAll(k, r <= reach)))
        least = proof.step(
            short, "Take the shortest reach.", by=[reaches], witness=th.Inf(reach, k)
        )
        tau, least = proof.obtain("tau", short, "Call it τ.", by=[least])
        back = x0 + tau * (x0 - x), -tau * Z
        within = proof.step(
            ForAll((k, s), Implies(And(s > 0, s <= reach), h(k, x0 + s * (x0 - x - Z[k])) < oo)),
            "Any shorter way is allowed.",
            by=[reaches],
        )
        reversed_ = proof.step(
            allowed(*back), "So the move can be reversed.", by=[within.at(k, tau), least]
        )
        in_plane = proof.step(
            inner(A, Z) <= 0,
            "So it lies in the plane.",
            by=[side.at(*back, regret(*back) + 1), reversed_, least, flat],
        )
    with proof.suppose(
        And(inside(Z, r), Eq(a, 0)), "Take any pair of the set.", any=(Z, r)
    ) as pair:
        x3, third = proof.obtain("x3", inside(Z, r), "Name its point.", by=[pair])
        level = proof.step(
            inner(A, Z) + a * r <= 0, "It is in the plane.", by=[in_plane.at(x3, Z), third, pair]
        )
    tilted = proof.step(a > 0, "But the set does not lie in the plane.", by=[plane, upward, level])

    # Its slopes add up to v.
    W = proof.let("W", -A / a, "the slopes of the hyperplane")
    scaled = proof.step(
        ForAll((x, Z, r), Implies(fits(x, Z, r), inner(W, Z) <= r)),
        "Divide by a.",
        by=[side.at(x, Z, r), tilted, W],
    )
    below = proof.step(
        ForAll((x, Z), Implies(allowed(x, Z), inner(W, Z) <= regret(x, Z))),
        "Let r come down to the regret.",
        by=[scaled.at(x, Z, (inner(W, Z) + regret(x, Z)) / 2)],
    )
    gain = proof.let(
        "gain", W[k] @ x - cost(k, x), "the k-th profit at its slope", of=(k, x), latex=r"\pi"
    )
    slack = proof.let(
        "slack", c - Sum(gain(k, x0), k), "what those at x₀ leave of c", latex=r"\delta"
    )
    d = proof.let("d", v - Sum(W[k], k), "what the slopes leave of v")
    capped = proof.step(
        ForAll(x, d @ x <= slack),
        "Move every function from x to x₀.",
        by=[below.at(x, th.Array(x0 - x, k)), common, regret, gain, slack, d],
    )
    far = (abs(slack) + 1) / d[j] * th.Identity(p)[j]
    nothing = proof.step(
        ForAll(j, Eq(d[j], 0)), "A bounded linear function is 0.", by=[capped.at(far)]
    )
    splits = proof.step(Eq(v, Sum(W[k], k)), "The slopes add up to v.", by=[nothing, d])

    # And their conjugates add up to at most c. The cap keeps each real until that is known.
    cap = proof.let(
        "cap",
        th.Min(h_star(k, W[k]), gain(k, x0) + abs(slack) + 1),
        "a capped conjugate",
        at=k,
        latex=r"\kappa",
    )
    beaten = proof.step(
        ForAll(k, gain(k, x0) <= h_star(k, W[k])),
        "Its profit is a term of the supremum.",
        by=[gain, young.at(k, W[k], x0), real.at(k, x0), common],
    )
    floor = proof.step(
        ForAll(k, gain(k, x0) <= cap[k]), "So that is a floor for κ.", by=[cap, beaten]
    )
    under = proof.step(
        ForAll(k, cap[k] <= h_star(k, W[k])),
        "The conjugate is a ceiling.",
        by=[cap, beaten],
    )
    with proof.suppose(s > 0, "Take any tolerance.", any=s) as small:
        lowest = proof.step(
            ForAll(
                k,
                Implies(ForAll(x, W[k] @ x - h(k, x) <= cap[k] - s), h_star(k, W[k]) <= cap[k] - s),
            ),
            "A supremum is the least bound.",
            by=[h_star],
        )
        best, near = proof.obtain(
            "best",
            ForAll(k, Exists(x, And(h(k, x) < oo, cap[k] - s <= gain(k, x)))),
            "So each function has a point that comes that near.",
            by=[lowest, under, small, real, gain],
            latex="z",
        )
        close = proof.step(ForAll(k, cap[k] - s <= gain(k, best)), "Keep the bounds.", by=[near])
        nearly = proof.step(
            Sum(cap[k], k) <= c + K * s,
            "Move each function there.",
            by=[below.at(0 * x0, th.Array(best, k)), near, close.summed(k), regret, gain],
        )
    total = proof.step(
        Sum(cap[k], k) <= c,
        "The tolerance was arbitrary.",
        by=[nearly.at((Sum(cap[k], k) - c) / (2 * K))],
    )
    room = proof.step(
        ForAll(k, cap[k] <= gain(k, x0) + slack),
        "So each is within δ of its floor.",
        by=[floor.one_term(k), total, slack],
    )
    uncapped = proof.step(ForAll(k, h_star(k, W[k]) <= cap[k]), "So no cap binds.", by=[room, cap])
    enough = proof.step(
        apart(W) <= joint, "Add them up.", by=[uncapped.summed(k), total, named, apart]
    )
    found = proof.step(attained, "These slopes gain nothing.", by=[splits, enough], witness=W)
evenly = proof.step(
    Implies(Eq(joint, oo), attained),
    "If it is ∞, equal shares will do.",
    witness=th.Array(v / K, k),
)
always = proof.step(attained, "So some sharing gains nothing.", by=[found, evenly])
V0, chosen = proof.obtain("V0", attained, "Name it.", by=[always])
least = proof.step(ForAll(V, shared <= sharing(V)), "An infimum bounds its terms.", by=[shared])
equal = proof.step(
    Eq(joint, shared), "This is the other half.", by=[least.at(V0), chosen, sharing, weak]
)
proof.qed("These are the three parts.", by=[weak, equal, always])


# Evidence
def world(functions: Sequence[Any], v: ArrayLike, points: ArrayLike, shares: ArrayLike) -> th.World:
    """The suprema run over these points, and the infimum over these slopes for all but the last."""
    shares = np.reshape(shares, (-1, len(functions) - 1, len(v)))
    slopes = np.concatenate([shares, v - shares.sum(axis=1, keepdims=True)], axis=1)
    return th.World(
        **{"K": len(functions), "p": len(v), "v": v, "x0": np.zeros(len(v)), "V": slopes},
        **{"x": points, "z": points, "w": np.asarray(points)[::3], "t": [1 / 4], "s": [1 / 4]},
        h=lambda k, b: np.choose(k, [function(b) for function in functions]),
    )


def net() -> th.World:
    return world([L1(), Ridge()], [3], GRID, GRID)


GRID = np.array([-64, -2, -1, 0, 1, 2, 64])[:, None]
claim.example("For |x| + x² at v = 3, L1 takes the slope 1 and ridge takes 2.", net)
claim.exact(
    "Three functions at v = 5: |x|, x², and one that is 0 on [−1, 1] and ∞ outside.",
    lambda: world(
        [L1(), Ridge(), lambda b: np.where(abs(b[..., 0]) <= 1, 0, np.inf)],
        [5],
        GRID,
        [[0, 5], [1, 2], [1, 4]],
    ),
)


def touching() -> th.World:
    """At a negative slope the second profit only nears 0, so one point is 0 but for rounding."""
    functions = [
        lambda b: np.where(b[..., 0] == 0, 0, np.inf),
        lambda b: np.where(b[..., 0] < 0, np.inf, b[..., 0] == 0),
    ]
    return world(functions, [0], [*GRID, [2.0**-50]], GRID).replace(convolved=0)


claim.counterexample(
    convex,
    "L0 + x² at v = 2 gives 0 against 1: the conjugate of L0 is finite only at 0.",
    lambda: world([L0(), Ridge()], [2], GRID, GRID),
)
claim.counterexample(
    interiors,
    "One function is 0 at 0 and ∞ elsewhere. The other is ∞ below 0, 1 at 0 and 0 above. At v = 0 "
    "that gives −1 against 0: only a vertical line supports the second at 0.",
    touching,
)
claim.near_miss(Eq(joint, apart(th.Array(v, k))), "The conjugates add up.", net)
claim.near_miss(Eq(joint, apart(th.Array(v / K, k))), "Equal shares will do.", net)

# That counterexample tries only some slopes. This remark covers the rest.
gap = claim.remark(
    "touching",
    "Where the domains only touch, no slope closes the gap: at each, a function that is 0 above 0 "
    "has a profit that is as near to 0 as you like, or higher.",
    assumes=[],
)
near_zero = gap.define(
    "near_zero",
    s / (abs(r) + 1),
    "a point for the slope r and the tolerance s",
    of=(r, s),
    latex="x",
)
gap.conclude(ForAll((r, s), Implies(s > 0, And(near_zero(r, s) > 0, r * near_zero(r, s) > -s))))
gap.proof().qed("The steeper the slope, the nearer to 0 the point.", by=[near_zero])
gap.example("The slopes −3, 0 and 1, within 1/2.", lambda: th.World(r=[-3, 0, 1], s=[1 / 2]))
