from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties as pen
from impl.penalties import L1, Penalty, Ridge
from theorems import And, Eq, Exists, ForAll, Implies, In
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
    and then nothing is gained. Sums of more terms follow by adding one at a time. A conjugate
    may be +∞, so the statement speaks of the numbers that bound it.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
X = th.Set("X", about="the domain of f, outside which it counts as +∞")
Y = th.Set("Y", about="the domain of g")
x, x2 = th.Variable("x", p, over=X), th.Variable("x2", p, over=X, latex="x'")
y, y2 = th.Variable("y", p, over=Y), th.Variable("y2", p, over=Y, latex="y'")
u, t = th.Variable("u", p, about="the share of the slope that f takes"), th.Variable("t")
r, s = th.Variable("r", about="a bound on f*(u)"), th.Variable("s", about="one on g*(v − u)")
f = th.Function("f", fixed=True, about="a function")
g = th.Function("g", fixed=True, about="another")
v = th.Vector("v", p, fixed=True, about="a slope")
x0 = th.Vector("x0", p, fixed=True, about="a point of both domains")


def profit(point: th.Term) -> th.Term:
    return v @ point - f(point) - g(point)


joint = claim.define(
    "joint",
    th.Sup(th.Cases((profit(x), In(x, Y)), otherwise=profit(x0)), x),
    "the conjugate of the sum: the best profit in both domains",
    latex="(f+g)^*(v)",
)


def is_convex(h: th.Term, domain: th.Term, a: th.Term, b: th.Term) -> th.Formula:
    chord = And(In(t * a + (1 - t) * b, domain), below_chord(h, a, b, t))
    return ForAll((a, b, t), Implies(And(t > 0, t < 1), chord))


def surrounds(domain: th.Term, a: th.Term) -> th.Formula:
    return And(In(x0, domain), ForAll(a, Exists(t, And(t > 0, In(x0 + t * (x0 - a), domain)))))


def bounded(of_f: th.Term, by: th.Term, of_g: th.Term, and_by: th.Term) -> th.Formula:
    """The conjugates at these two slopes are at most these two numbers."""
    return And(ForAll(x, of_f @ x - f(x) <= by), ForAll(y, of_g @ y - g(y) <= and_by))


both_convex = And(is_convex(f, X, x, x2), is_convex(g, Y, y, y2))
meet = And(surrounds(X, x), surrounds(Y, y))
convex = claim.assume("convex", both_convex, "Both functions are convex, on convex domains.")
interiors = claim.assume(
    "interiors-meet",
    meet,
    "The domains' relative interiors meet: in each domain, a segment to x₀ can go on beyond it.",
)
never_less = ForAll((u, r, s), Implies(bounded(u, r, v - u, s), joint <= r + s))
attained = Exists((u, r), bounded(u, r, v - u, joint - r))
claim.conclude(never_less, attained)

# Proof
proof = claim.proof()
in_both = proof.step(And(In(x0, X), In(x0, Y)), "The domains share a point.", by=[interiors])
added = proof.step(
    ForAll((u, r, s, x), Implies(And(bounded(u, r, v - u, s), In(x, Y)), profit(x) <= r + s)),
    "At a point of both domains, add the two bounds.",
)
weak = proof.step(
    never_less,
    "Take the supremum over the point. So one half needs no convexity.",
    by=[added, added.at(u, r, s, x0), in_both, joint],
)
plane = proof.trust(
    Implies(And(both_convex, meet), attained),
    "The separation theorem: where the relative interiors of the domains meet, an affine function "
    "fits between the convex f and the concave function below it, vᵀx − g(x) − (f + g)*(v). "
    "Take its slope.",
)
proof.qed("So that slope shares v at no gain.", by=[weak, plane, convex, interiors])


# Evidence
def everywhere(b: np.ndarray) -> np.ndarray:
    return np.full(b.shape[:-1], True)


def world(f: Any, g: Any, v: ArrayLike, points: np.ndarray) -> th.World:
    """Both domains are the whole space, tried at these points."""
    functions = th.World(p=len(v), f=f, g=g, v=v, x0=np.zeros(len(v)), t=[1 / 4, 1 / 2])
    return functions.replace(X=everywhere, Y=everywhere, x=points, x2=points, y=points, y2=points)


def meeting(f: Penalty, g: Penalty, start: ArrayLike, gradient: Callable[..., Any]) -> th.World:
    """Builds v from a point and a slope of each penalty there, so both optima are on trial."""
    point = f.prox(start, 1)
    slope = start - point
    v = slope + gradient(point)
    return world(f, g, v, np.vstack([point, neighbours(point, 1 / 2)])).replace(
        joint=(f + g).conjugate(v), u=[slope], r=[f.conjugate(slope)], s=[g.conjugate(v - slope)]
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
SHARES = {"u": GRID, "r": [-1, 0, 1], "s": [-1, 0, 1]}


def touching() -> th.World:
    """At any slope, g's profit nears 0 as the point does. So the points go close to 0."""
    points = [[0], [1 / 64], [1], [4]]
    step_down = world(lambda b: 0 * b[..., 0], lambda b: 1.0 * (b[..., 0] == 0), [0], GRID)
    return step_down.replace(
        X=[[0]], x=None, x2=None, Y=lambda b: b[..., 0] >= 0, y=points, y2=points, **SHARES
    )


claim.counterexample(
    convex,
    "L0 + x² at v = 2 gives 0 against 1: the conjugate of L0 is finite only at 0.",
    lambda: world(pen.L0(), Ridge(), [2], GRID).replace(**SHARES),
)
claim.counterexample(
    interiors,
    "f is finite only at 0, and g is ∞ below 0, 1 at 0 and 0 above. That gives −1 against 0: "
    "f* is 0 everywhere, and g* is never negative.",
    touching,
)
claim.near_miss(Exists(r, bounded(v, r, v, joint - r)), "The conjugates add up.", net)
claim.near_miss(Exists(r, bounded(v / 2, r, v / 2, joint - r)), "Equal shares will do.", net)

# Remark
ball = claim.remark(
    "norm",
    "The conjugate of a norm is finite only at slopes that never rise above the norm.",
    assumes=[],
)
b = th.Variable("b", p, about="any point")
c = th.Real("c", fixed=True, about="the conjugate of f at v")
infinity = th.Real("infinity", fixed=True, latex=r"\infty", about="the value outside a domain")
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
