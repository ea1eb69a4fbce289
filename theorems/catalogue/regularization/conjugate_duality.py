from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties as pen
from impl.penalties import L1, Penalty, Ridge
from theorems import And, Eq, Exists, ForAll, Iff, Implies, In, Sum, Sup, oo
from theorems.catalogue._shared.batches import batched_in_turn
from theorems.catalogue._shared.proximal import neighbours
from theorems.theory.convexity import below_chord, goes_on, is_interior, proper

ORDER = 160
claim = th.Claim(
    "conjugate-duality",
    "The conjugate of a sum is the infimal convolution of the conjugates, for two functions",
    title_ja="二つの関数の和の共役関数と極小畳み込み",
    theorem="""Let two convex functions have one domain X and finite conjugates. Then the conjugate
    of their sum at v is the least sum of their conjugates at slopes that add up to v. For any
    functions, and over any sets of points and slopes, it is at most that.""",
    idea="""The conjugate is the best profit at the prices v, when the function is the cost. With
    several costs, share the prices among them and let each choose its own point. That freedom can
    only raise the profit, but for convex costs some way of sharing gains nothing.""",
)

# Statement
p = th.Size("p", about="the dimension")
X, U = th.Set("X", about="the points on offer"), th.Set("U", about="the slopes on offer")
x, y, u = th.Variable("x", p, over=X), th.Variable("y", p, over=X), th.Variable("u", p, over=U)
w, z, t = th.Variable("w", p), th.Variable("z", p), th.Variable("t")
f = th.Function("f", fixed=True, about="a function")
g = th.Function("g", fixed=True, about="another")
v = th.Vector("v", p, fixed=True, about="a slope")
x0 = th.Vector("x0", p, fixed=True, about="a point of every domain")
infinity = th.Real(
    "infinity", fixed=True, extended=True, latex=r"\omega", about="the value outside a domain"
)

f_star = claim.define("f_star", Sup(w @ x - f(x), x), "the conjugate of f", of=w)
g_star = claim.define("g_star", Sup(w @ y - g(y), y), "the conjugate of g", of=w)
joint = claim.define(
    "joint", Sup(v @ x - f(x) - g(x), x), "the conjugate of the sum at v", latex="(f+g)^*(v)"
)
shared = claim.define(
    "shared",
    th.Inf(f_star(u) + g_star(v - u), u),
    "the infimal convolution of the conjugates",
    latex=r"(f^*\square{}g^*)(v)",
)
between = And(t > 0, t < 1)


def is_convex(h: th.Term) -> th.Formula:
    return ForAll((x, y, t), Implies(between, below_chord(h, x, y, t)))


def surrounds(h: th.Term) -> th.Formula:
    beyond = Exists(t, And(t > 0, h(x0 + t * (x0 - x)) < infinity))
    return And(h(x0) < infinity, ForAll(x, Implies(h(x) < infinity, beyond)))


convex = claim.assume("convex", And(is_convex(f), is_convex(g)), "Each function is convex.")
interiors = claim.assume(
    "interiors-meet",
    And(surrounds(f), surrounds(g)),
    "The domains' relative interiors meet: in each domain, a segment to x₀ can go on beyond it.",
    no_counterexample="Functions with one domain share its relative interior. The theorem for K "
    "functions lets the domains differ, and needs it.",
)
is_domain = [ForAll(w, Iff(In(w, X), h(w) < infinity)) for h in (f, g)]
nothing_missing = And(*is_domain, ForAll(w, In(w, U)))
claim.conclude(joint <= shared, Implies(nothing_missing, Eq(joint, shared)), lead=1)

# Proof
proof = claim.proof()
young = proof.step(
    ForAll((w, x), And(w @ x - f(x) <= f_star(w), w @ x - g(x) <= g_star(w))),
    "A supremum bounds its terms.",
    by=[f_star, g_star],
)
any_share = proof.step(
    ForAll(u, joint <= f_star(u) + g_star(v - u)),
    "Add up.",
    by=[young.at(u), young.at(v - u), joint],
)
weak = proof.step(joint <= shared, "So one half needs no convexity.", by=[any_share, shared])

# The other half is the theorem for K functions, once f and g are set to ∞ outside X.
mix, s = t * x + (1 - t) * y, th.Variable("s")
k, V = th.Index("k", 2), th.Variable("V", 2, p)
cut_off = th.Cases((oo, ~In(z, X)), (f(z), Eq(k, 0)), otherwise=g(z))
h = proof.let("h", cut_off, "the k-th function, ∞ outside its domain", of=(k, z))
h_star = proof.let("h_star", Sup(w @ z - h(k, z), z), "the k-th conjugate", of=(k, w))
H_star = proof.let("H_star", Sup(v @ z - Sum(h(k, z), k), z), "the conjugate of the sum at v")
same = proof.step(H_star <= joint, "Points outside X add no profit.", by=[H_star, h, joint])
profits = proof.step(
    ForAll((w, x), And(w @ x - f(x) <= h_star(0, w), w @ x - g(x) <= h_star(1, w))),
    "A supremum bounds its terms.",
    by=[h_star, h],
)
own = proof.step(
    ForAll(w, And(f_star(w) <= h_star(0, w), g_star(w) <= h_star(1, w))),
    "Take the supremum.",
    by=[profits, f_star, g_star],
)
with proof.suppose(
    nothing_missing, "Let X be the domain of both, and U hold every slope."
) as whole:
    members = proof.step(is_domain[0], "X is where f is below ω.", by=[whole])
    chord = proof.step(is_convex(f), "And f is convex.", by=[convex])
    with proof.suppose(between, "Take two points of a domain.", any=(x, y, t)) as share:
        under = proof.step(
            f(mix) <= th.Max(f(x), f(y)),
            "A chord is below its higher end.",
            by=[chord.at(x, y, t), share],
        )
        closed = proof.step(
            In(mix, X),
            "So the domain is convex.",
            by=[under, members.at(x), members.at(y), members.at(mix)],
        )
    chords = proof.step(
        ForAll((k, z, w, t), Implies(between, below_chord(lambda b: h(k, b), z, w, t))),
        "Each function is convex.",
        by=[h, closed, convex],
    )
    inside = proof.step(In(x0, X), "It holds x₀.", by=[interiors, members])
    with proof.suppose(In(z, X), "Take a segment to x₀.", any=z) as start:
        reach, reaches = proof.obtain(
            "reach",
            Exists(t, And(t > 0, In(x0 + t * (x0 - z), X))),
            "It can go on.",
            by=[interiors, members, start],
            latex="T",
        )
        divides = proof.step(Eq(reach * (1 / reach), 1), "That reach is not 0.", by=[reaches])
        nearer = closed.at(x0 + reach * (x0 - z), x0, s / reach)
        longer = proof.step(
            Exists(t, goes_on(lambda b: In(b, X), z, x0, t)),
            "Any shorter way is allowed.",
            by=[nearer, divides, reaches, inside],
            witness=reach / 2,
        )
    meet = proof.step(
        ForAll(k, is_interior(x0, lambda b: h(k, b) < oo, z, t)),
        "So the relative interiors meet.",
        by=[inside, longer, h],
    )
    is_proper = proof.step(
        ForAll(k, proper(lambda b: h(k, b), z)), "Both are proper.", by=[inside, h]
    )
    general = proof.lemma(
        "conjugate-of-sum", "Take K = 2.", by=[is_proper, chords, meet, h_star, H_star], K=2
    )
    splits = And(Eq(v, Sum(V[k], k)), Sum(h_star(k, V[k]), k) <= H_star)
    W, found = proof.obtain("W", Exists(V, splits), "So some sharing gains nothing.", by=[general])
    least = proof.step(
        shared <= f_star(W[0]) + g_star(v - W[0]),
        "An infimum bounds its terms.",
        by=[shared, whole],
    )
    equal = proof.step(
        Eq(joint, shared), "This is the other half.", by=[least, own, same, found, weak]
    )
proof.qed("These are the two parts.", by=[weak, equal])


# Evidence
def world(f: Any, g: Any, v: ArrayLike, points: ArrayLike, slopes: ArrayLike) -> th.World:
    """The functions are cut off outside a wide box, and the extrema run over the listed values."""

    def in_box(b: np.ndarray) -> np.ndarray:
        return np.all(np.abs(b) < 100, axis=-1)

    def cut_off(h: Any) -> Callable[..., Any]:
        return lambda b: np.where(in_box(b), h(b), 10**9)

    listed = {"x": points, "y": points, "u": slopes, "w": points, "t": [1 / 4]}
    sets = {"X": in_box, "U": lambda u: np.full(u.shape[:-1], True)}
    return th.World(
        p=len(v),
        f=cut_off(f),
        g=cut_off(g),
        v=v,
        x0=np.zeros(len(v)),
        infinity=10**9,
        **sets,
        **listed,
    )


def meeting(f: Penalty, g: Penalty, start: ArrayLike, gradient: Callable[..., Any]) -> th.World:
    """Builds v from a point and a slope of each penalty there, so both optima are on trial."""
    point = f.prox(start, 1)
    slope = start - point
    v = slope + gradient(point)
    tried = world(f, g, v, np.vstack([point, neighbours(point, 1 / 2)]), [slope, v / 2])
    return tried.replace(
        joint=(f + g).conjugate(v), shared=f.conjugate(slope) + g.conjugate(v - slope)
    )


CHAIN, SQUARE = pen.Fused([(0, 1), (1, 2), (2, 3)]), pen.TraceNorm((2, 2))
GROUPS, OVERLAPPING = pen.Group([[0, 2], [1]]), pen.Group([[0, 1, 2], [2, 3]])
HUBER, SPARSE_CHAIN = pen.InfConvolution(L1(), 2 * Ridge()), CHAIN + 0.5 * L1()
OTHERS = [pen.Bridge(1), pen.Bridge(3), pen.ElasticNet(1 / 4), HUBER, 3 * Ridge()]
SMOOTH = {
    "ridge": (0.75 * Ridge(), lambda b: 1.5 * b),
    "a bridge": (0.5 * pen.Bridge(1.5), lambda b: 0.75 * np.sign(b) * np.sqrt(np.abs(b))),
}


def with_smooth(f: Penalty, smooth: str, start: ArrayLike) -> th.World:
    g, gradient = SMOOTH[smooth]
    return meeting(f, g, start, gradient).within(1e-6)


def net() -> th.World:
    return meeting(L1(), Ridge(), [2], lambda b: 2 * b)


claim.example("For |x| + x² at v = 3, L1 takes the slope 1 and ridge takes 2.", net)
claim.search(
    "Penalties with closed forms, each plus ridge.",
    with_smooth,
    f=st.sampled_from([L1(), GROUPS, SQUARE, *OTHERS]),
    smooth="ridge",
    start=th.strategies.arrays(4, denominator=2),
)
for penalty, name in [
    (OVERLAPPING, "Overlapping groups"),
    (SPARSE_CHAIN, "The fused penalty with L1"),
]:
    for smooth in SMOOTH:
        claim.exact(
            f"{name}, plus {smooth}.", with_smooth, f=penalty, smooth=smooth, start=[3, 2, -2, 4]
        )

GRID = np.array([-64, -2, -1, 0, 1, 2, 64])[:, None]
claim.counterexample(
    convex,
    "L0 + x² at v = 2 gives 0 against 1: the conjugate of L0 is finite only at 0.",
    lambda: world(pen.L0(), Ridge(), [2], GRID, GRID),
)
claim.near_miss(Eq(joint, f_star(v) + g_star(v)), "The conjugates add up.", net)
claim.near_miss(Eq(joint, f_star(v / 2) + g_star(v / 2)), "Equal shares will do.", net)

# Remark
ball = claim.remark(
    "norm",
    "The conjugate of a norm is finite only at slopes that never rise above the norm.",
    assumes=[],
)
b = th.Variable("b", p, about="any point")
c = th.Real("c", fixed=True, extended=True, about="its conjugate at v")
scales = ball.assume(
    "homogeneous",
    ForAll((b, t), Implies(t > 0, Eq(f(t * b), t * f(b)))),
    "The function grows in proportion along each ray.",
)
bound = ball.assume("bound", ForAll(b, v @ b - f(b) <= c), "The conjugate bounds every profit.")
ball.conclude(Implies(c < infinity, ForAll(b, v @ b <= f(b))))

proof = ball.proof()
ray = proof.step(
    ForAll((b, t), Implies(t > 0, t * (v @ b - f(b)) <= c)),
    "Along a ray, the profit grows in proportion.",
    by=[bound.at(t * b), scales],
)
proof.qed(
    "So a positive profit would pass any finite bound.",
    by=[ray.at(b, (abs(c) + 1) / (v @ b - f(b)))],
)


def sloped(f: Penalty, start: ArrayLike, stretch: float = 1) -> th.World:
    """Stretches a slope on the edge of the conjugate's domain. Far points test the bound."""
    point = f.prox(start, 1)
    v = stretch * (start - point)
    tried = th.World(p=len(v), f=f, v=v, c=f.conjugate(v), b=[0 * v, point], t=[1 / 2, 3])
    return tried.replace(infinity=np.inf).within(1e-6)


def no_penalty() -> th.World:
    zero = 0 * L1()
    conjugates = batched_in_turn(zero.conjugate, [[0, 0], [0, 1], [0, 0]])
    assert conjugates.tolist() == [0, np.inf, 0], "The conjugate of 0 is not finite just at 0."
    return sloped(zero, [3, 1])


ball.example("At the slope 1, the conjugate of |x| is still 0.", sloped, f=L1(), start=[3])
ball.search(
    "Norms and seminorms, at slopes just inside and just outside the domain.",
    sloped,
    f=st.sampled_from([L1(), GROUPS, OVERLAPPING, CHAIN, SQUARE, SPARSE_CHAIN, pen.Bridge(1)]),
    start=th.strategies.arrays(4),
    stretch=st.sampled_from([1 / 2, 0.99, 1.01, 2]),
)
ball.exact("The penalty 0, alone and in batches.", no_penalty)
ball.counterexample(
    scales, "The conjugate of x² is finite everywhere.", sloped, f=Ridge(), start=[3]
)
ball.counterexample(
    bound, "Take 0 for the conjugate of |x| at 2.", lambda: sloped(L1(), [3], 2).replace(c=0)
)
ball.near_miss(c < infinity, "It is finite everywhere.", sloped, f=L1(), start=[3], stretch=2)


@claim.figure(
    """The conjugate of w·L1 is 0 from −w to w, and ∞ beyond. Convolving with it cuts the
    conjugate of ridge in two and slides the halves apart.""",
    slider="weight w of L1",
    values=[0.25, 0.5, 1, 1.5, 2],
    start=1,
)
def sliding(rng: np.random.Generator, w: float) -> th.Plot:
    slopes, coarse = np.linspace(-4, 4, 81)[:, None], np.linspace(-4, 4, 17)[:, None]
    shares = np.linspace(-4, 4, 161)[:, None]
    gains = (w * L1()).conjugate(shares) + Ridge().conjugate(coarse[:, None] - shares)
    return th.Plot(
        th.Dots("convolution of the conjugates", coarse[:, 0], gains.min(axis=1)),
        th.Line("conjugate of the sum", slopes[:, 0], (w * L1() + Ridge()).conjugate(slopes)),
        th.Line("conjugate of ridge", slopes[:, 0], Ridge().conjugate(slopes)),
        x="slope v",
        y="conjugate",
    )
