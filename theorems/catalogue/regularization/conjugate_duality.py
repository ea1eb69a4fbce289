from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties as pen
from impl.penalties import L1, Penalty, Ridge
from theorems import And, Eq, Exists, ForAll, Implies
from theorems.catalogue._shared.proximal import neighbours
from theorems.theory.convexity import below_chord

ORDER = 160
claim = th.Claim(
    "conjugate-duality",
    "The conjugate of a sum is the infimal convolution of the conjugates",
    title_ja="和の共役関数と極小畳み込み",
    idea="""The conjugate is the best profit at the prices v, when the function is the cost. With
    two costs, share the prices between them and let each choose its own point. That freedom can
    only raise the profit. For convex costs some way of sharing makes both choose the same point,
    and then nothing is gained. Sums of more terms follow by adding one at a time.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
X = th.Set("X", latex=r"\mathbb{R}^p", about="all points")
U = th.Set("U", latex=r"\mathbb{R}^p", about="all slopes")
x, y, u = th.Variable("x", p, over=X), th.Variable("y", p, over=X), th.Variable("u", p, over=U)
w, t = th.Variable("w", p), th.Variable("t")
f = th.Function("f", fixed=True, about="a function, whose values may be +∞")
g = th.Function("g", fixed=True, about="another")
v = th.Vector("v", p, fixed=True, about="a slope")
x0 = th.Vector("x0", p, fixed=True, about="a point of both domains")
infinity = th.Real("infinity", fixed=True, latex=r"\infty", about="the value outside a domain")

f_star = claim.define("f_star", th.Sup(w @ x - f(x), x), "the conjugate of f", of=w)
g_star = claim.define("g_star", th.Sup(w @ y - g(y), y), "the conjugate of g", of=w)
joint = claim.define(
    "joint", th.Sup(v @ x - f(x) - g(x), x), "the conjugate of the sum", latex="(f+g)^*(v)"
)
shared = claim.define(
    "shared",
    th.Inf(f_star(u) + g_star(v - u), u),
    "the infimal convolution of the conjugates",
    latex=r"(f^*\square{}g^*)(v)",
)


def is_convex(h: th.Term) -> th.Formula:
    return ForAll((x, y, t), Implies(And(t > 0, t < 1), below_chord(h, x, y, t)))


def surrounds(h: th.Term) -> th.Formula:
    beyond = Exists(t, And(t > 0, h(x0 + t * (x0 - x)) < infinity))
    return And(h(x0) < infinity, ForAll(x, Implies(h(x) < infinity, beyond)))


convex = claim.assume("convex", And(is_convex(f), is_convex(g)), "Both functions are convex.")
interiors = claim.assume(
    "interiors-meet",
    And(surrounds(f), surrounds(g)),
    "The domains' relative interiors meet: in each domain, a segment to x₀ can go on beyond it.",
)
claim.conclude(Eq(joint, shared))

# Proof
proof = claim.proof()
young = proof.trust(
    ForAll((w, x), And(w @ x - f(x) <= f_star(w), w @ x - g(x) <= g_star(w))),
    "The Fenchel–Young inequality: a supremum bounds each of its terms, even where it is infinite.",
)
any_share = proof.step(
    ForAll(u, joint <= f_star(u) + g_star(v - u)),
    "Add the two, and take the supremum over the point.",
    by=[young.at(u), young.at(v - u), joint],
)
weak = proof.step(joint <= shared, "So one half needs no assumption.", by=[any_share, shared])
plane = proof.trust(
    Exists(u, f_star(u) + g_star(v - u) <= joint),
    "The separation theorem: where the relative interiors of the domains meet, an affine function "
    "fits between the convex f and the concave function below it, vᵀx − g(x) − (f + g)*(v). "
    "Take its slope.",
)
proof.qed("So that slope shares v at no gain.", by=[weak, plane, shared])


# Evidence
def world(f: Any, g: Any, v: ArrayLike, points: np.ndarray, slopes: np.ndarray) -> th.World:
    zero = np.zeros(len(v))
    return th.World(
        p=len(v), f=f, g=g, v=v, X=points, U=slopes, x0=zero, t=[1 / 4, 1 / 2], infinity=np.inf
    )


def meeting(f: Penalty, g: Penalty, start: ArrayLike, gradient: Callable[..., Any]) -> th.World:
    """Builds v from a point and a slope of each penalty there, so both optima are on trial."""
    point = f.prox(start, 1)
    slope = start - point
    v = slope + gradient(point)
    around = np.vstack([0 * v, neighbours(0 * v, 1 / 2)])
    return world(f, g, v, point + around, slope + around).replace(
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

GRID = np.arange(-4.0, 5)[:, None]


def only_zero(b: np.ndarray) -> np.ndarray:
    return np.where(b[..., 0] == 0, 0, np.inf)


def step_down(b: np.ndarray) -> np.ndarray:
    return np.select([b[..., 0] < 0, b[..., 0] == 0], [np.inf, 1], 0)


claim.counterexample(
    convex, "L0 + x² at v = 2 gives 0 against 1.", lambda: world(pen.L0(), Ridge(), [2], GRID, GRID)
)
claim.counterexample(
    interiors,
    "f is finite only at 0, and g is ∞ below 0, 1 at 0 and 0 above. That gives −1 against 0: "
    "f* is 0 everywhere, and g* is never negative.",
    lambda: world(only_zero, step_down, [0], GRID, GRID[:5]),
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
c = th.Real("c", fixed=True, about="the conjugate of f at v")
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
    return th.World(
        p=len(v), f=f, v=v, c=f.conjugate(v), b=[0 * v, point], t=[1 / 2, 3], infinity=np.inf
    ).within(1e-6)


ball.example("At the slope 1, the conjugate of |x| is still 0.", sloped, f=L1(), start=[3])
ball.search(
    "Norms and seminorms, at slopes just inside and just outside the domain.",
    sloped,
    f=st.sampled_from([L1(), GROUPS, OVERLAPPING, CHAIN, SQUARE, SPARSE_CHAIN]),
    start=th.strategies.arrays(4),
    stretch=st.sampled_from([1 / 2, 0.99, 1.01, 2]),
)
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
