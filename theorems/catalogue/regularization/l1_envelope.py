from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties
from theorems import And, Eq, ForAll, Implies, In, Indicator, Ne, Not, Sum
from theorems.theory.convexity import below_chord, convex, is_share
from theorems.theory.penalties import l1

ORDER = 110
claim = th.Claim(
    "l1-envelope",
    "On the unit box, L1 is the largest convex function below L0",
    title_ja="L1 は単位箱の上で L0 の凸包絡",
    theorem="""The L1 penalty is convex, and on the box where no coordinate is beyond ±1 it is at
    most L0. Every function that is convex and at most L0 on that box is at most L1 there.""",
    idea="""L1 and L0 agree wherever every coordinate is −1, 0 or 1. Any other point of the box lies
    between two points with one fractional coordinate fewer, and L1 is linear between them. So a
    convex function that rises above L1 somewhere does so at one of those two as well, and in the
    end at a point where L1 is L0.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
j, k = th.Index("j", p), th.Index("k", p)
a, b, t, u = th.Variable("a", p), th.Variable("b", p), th.Variable("t"), th.Variable("u")
B = th.Set("B", about="the unit box")
x, z = th.Variable("x", p, over=B), th.Variable("z", p, over=B)
g = th.Function("g", fixed=True, about="any convex function below L0")

L0 = claim.define("L0", Sum(Indicator(Ne(b[j], 0)), j), "the L0 penalty", of=b, latex="L_0")
L1 = claim.define("L1", l1(b, j), "the L1 penalty", of=b, latex="L_1")
fractional = claim.define(
    "fractional",
    Indicator(And(abs(u) > 0, abs(u) < 1)),
    "1 for a size strictly between 0 and 1",
    of=u,
    latex=r"\phi",
)
m = claim.define("m", Sum(fractional(b[j]), j), "the number of fractional coordinates", of=b)
fewest = claim.define(
    "fewest",
    th.Inf(th.Cases((m(x), g(x) > L1(x)), otherwise=p + 1), x),
    "the fewest of them at a point where g is above L1, or p + 1 if there is none",
    latex=r"m^{*}",
)

box = claim.assume(
    "unit-box",
    ForAll(b, th.Iff(In(b, B), ForAll(j, abs(b[j]) <= 1))),
    "The box holds the points with no coordinate beyond ±1.",
)
is_convex = claim.assume("convex", convex(g, x, z, t), "The function is convex on the box.")
below = claim.assume("below-l0", ForAll(x, g(x) <= L0(x)), "On the box, g is never above L0.")
l1_below, largest = ForAll(x, L1(x) <= L0(x)), ForAll(x, g(x) <= L1(x))
claim.conclude(convex(L1, a, b, t), l1_below, largest, lead=2)

# Proof
proof = claim.proof()
triangle = proof.step(
    ForAll((a, b, t, j), Implies(is_share(t), below_chord(abs, a[j], b[j], t))),
    "The triangle inequality holds in each coordinate.",
)
l1_convex = proof.step(convex(L1, a, b, t), "Add up: L1 is convex.", by=[triangle.summed(j), L1])
inside = proof.step(ForAll((x, j), abs(x[j]) <= 1), "No size in the box passes 1.", by=[box.at(x)])
termwise = proof.step(
    ForAll((x, j), abs(x[j]) <= Indicator(Ne(x[j], 0))), "So none is above its count.", by=[inside]
)
l1_is_below = proof.step(l1_below, "Add up: L1 is below L0.", by=[termwise.summed(j), L0, L1])

unit = th.Identity(p)[k]


def put(point: th.Term, value: Any) -> th.Term:
    """The point with its coordinate k replaced."""
    return point + (value - point[k]) * unit


def changes(total: th.Term, term: Any, name: str) -> Any:
    """The steps that show how a sum of this term over the coordinates changes."""
    change = term(u) - term(b[k])
    each = proof.step(
        ForAll((b, k, u, j), Eq(term(put(b, u)[j]), term(b[j]) + unit[j] * change)),
        f"Replacing coordinate k by u changes one {name}.",
    )
    summed = ForAll((b, k, u), Eq(total(put(b, u)), total(b) + change))
    return proof.step(summed, f"Add up the {name}s.", by=[each.summed(j), total])


new_size, new_count = changes(L1, abs, "size"), changes(m, fractional, "count")
stays = proof.step(
    ForAll((x, k, u), Implies(abs(u) <= 1, In(put(x, u), B))),
    "If u is at most 1 in size, the point stays in the box.",
    by=[box.at(put(x, u)), inside],
)
minimal = proof.step(
    ForAll(x, Implies(g(x) > L1(x), fewest <= m(x))), "An infimum bounds its terms.", by=[fewest]
)
culprit = And(g(x) > L1(x), m(x) < fewest + 1)
rounds = And(culprit, fractional(x[k]) - fractional(u) >= 1, abs(u) <= 1)
rounded = proof.step(
    ForAll((x, k, u), Implies(rounds, g(put(x, u)) <= L1(x) + abs(u) - abs(x[k]))),
    "Round a coordinate at a point above L1 that has the fewest. Then g is at most L1 there.",
    by=[minimal.at(put(x, u)), stays.at(x, k, u), new_size.at(x, k, u), new_count.at(x, k, u)],
)


def not_between(end: int, sign: str) -> Any:
    share, near, far = end * x[k], put(x, 0), put(x, end)
    between = And(culprit, share > 0, share < 1)
    below_l1 = And(g(near) <= L1(x) - share, g(far) <= L1(x) - share + 1)
    corners = proof.step(
        ForAll((x, k), Implies(between, below_l1)),
        f"Round a {sign} fractional coordinate both ways. Neither end is fractional.",
        by=[rounded.at(x, k, 0), rounded.at(x, k, end), fractional],
    )
    return proof.step(
        ForAll((x, k), Not(between)),
        "By convexity the point between them is not above L1, so there is no such coordinate.",
        by=[
            is_convex.at(far, near, share),
            corners.at(x, k),
            stays.at(x, k, end),
            stays.at(x, k, 0),
        ],
    )


not_positive, not_negative = not_between(1, "positive"), not_between(-1, "negative")
whole = proof.step(
    ForAll((x, k), Implies(culprit, Indicator(Ne(x[k], 0)) <= abs(x[k]))),
    "So every coordinate of such a point is −1, 0 or 1.",
    by=[not_positive.at(x, k), not_negative.at(x, k)],
)
no_culprit = proof.step(
    ForAll(x, Not(culprit)),
    "But there L1 is L0, which g does not exceed.",
    by=[whole.summed(k), below, L0, L1],
)
raised = proof.step(
    th.Min(fewest + 1, p + 1) <= fewest,
    "So every point above L1 has at least one more than the fewest.",
    by=[no_culprit, fewest],
)
once = proof.step(ForAll((b, j), fractional(b[j]) <= 1), "A count is at most 1.", by=[fractional])
at_most_p = proof.step(ForAll(b, m(b) <= p), "So no point has more than p.", by=[once.summed(j), m])
none = proof.step(largest, "So there is no point above L1.", by=[raised, minimal, at_most_p])
proof.qed("These are the three parts.", by=[l1_convex, l1_is_below, none])


# Evidence
def on_grid(g: Any, p: int = 2, values: ArrayLike = (-1, -1 / 2, 0, 1 / 4, 1)) -> th.World:
    """The box reaches as far as the values do, and is tried on their grid."""
    grid, radius = impl.Finite(values).iid(p).values, np.max(values)
    world = th.World(p=p, g=g, L0=penalties.L0(), L1=penalties.L1(), t=[1 / 4, 1 / 2])
    return world.replace(
        B=lambda b: np.all(np.abs(b) <= radius, axis=-1), x=grid, z=grid, a=grid, b=grid
    )


def highest_planes(slopes: np.ndarray) -> th.World:
    """The largest of planes with these slopes, each raised until it touches L0 on the box."""
    corners = impl.Finite([-1, 0, 1]).iid(2).values
    heights = np.min(penalties.L0()(corners) - slopes @ corners.T, axis=1)
    return on_grid(lambda b: np.max(b @ slopes.T + heights, axis=-1))


claim.example("The square is convex and below L0 on [−1, 1].", on_grid, g=penalties.Ridge(), p=1)
claim.search(
    "The maximum of up to four planes that touch L0 from below.",
    highest_planes,
    slopes=st.integers(1, 4).flatmap(lambda count: th.strategies.arrays((count, 2), -2, 2, 2)),
)
claim.counterexample(
    box, "At 2, L1 is above L0.", on_grid, g=lambda b: 0 * b[..., 0], p=1, values=[0, 1, 2]
)
claim.counterexample(
    is_convex,
    "The square root of the size fits between L1 and L0.",
    lambda: on_grid(penalties.Bridge(1 / 2), p=1),
)
claim.counterexample(below, "Twice L1 is convex too.", lambda: on_grid(2.0 * penalties.L1(), p=1))
claim.near_miss(
    ForAll(x, g(x) <= th.Norm2(x)),
    "Ridge, which also meets L0 at the corners, is the largest.",
    lambda: on_grid(penalties.L1()),
)

# Remark
unbounded = claim.remark(
    "everywhere", "Without the box, no convex function below L0 rises above 0.", assumes=[]
)
convex_everywhere = unbounded.assume(
    "convex-everywhere", convex(g, a, b, t), "It is convex everywhere."
)
below_everywhere = unbounded.assume(
    "below-everywhere", ForAll(b, g(b) <= L0(b)), "It is nowhere above L0."
)
unbounded.conclude(ForAll(b, g(b) <= 0))
proof = unbounded.proof()
once = proof.step(ForAll((b, j), Indicator(Ne(b[j], 0)) <= 1), "A count is at most 1.")
bounded = proof.step(
    ForAll(b, g(b) <= p), "So g is at most p.", by=[once.summed(j), below_everywhere, L0]
)
origin = proof.step(
    ForAll(b, g(0 * b) <= 0), "At 0 it is at most 0.", by=[below_everywhere.at(0 * b), L0]
)
tau = proof.let("tau", th.Cases((g(b) / (2 * p), g(b) > 0), otherwise=1), "a small share", of=b)
small = proof.step(
    ForAll(b, And(tau(b) > 0, tau(b) <= 1, Eq(tau(b) * (1 / tau(b)), 1))),
    "It is between 0 and 1, and can be divided by.",
    by=[tau, bounded],
)
far = b / tau(b)
stretched = proof.step(
    ForAll(b, g(b) <= tau(b) * p),
    "A point lies between 0 and that far multiple of itself.",
    by=[convex_everywhere.at(far, 0 * b, tau(b)), bounded.at(far), origin.at(b), small.at(b)],
)
proof.qed("A positive value would be at most half of itself.", by=[stretched, tau])
wide = partial(on_grid, p=1, values=[-8, -1, 0, 1 / 2, 2, 8])
unbounded.example("The constant 0 reaches the bound.", wide, g=lambda b: 0 * b[..., 0])
unbounded.counterexample(below_everywhere, "L1 is convex, but passes L0.", wide, g=penalties.L1())
unbounded.counterexample(convex_everywhere, "L0 itself is not convex.", wide, g=penalties.L0())


@claim.figure(
    """Bridge penalties on [−1, 1] are all below L0. The convex ones, from γ = 1 on, are also below
    L1; getting any closer to L0 costs convexity.""",
    slider="exponent γ",
    values=[0.25, 0.5, 0.75, 1, 1.5, 2, 4],
    start=1.5,
)
def between_l1_and_l0(rng: np.random.Generator, gamma: float) -> th.Plot:
    points = np.linspace(-1, 1, 101)
    return th.Plot(
        th.Line("L0", [-1, -0.02, 0, 0.02, 1], [1, 1, np.nan, 1, 1]),
        th.Dots("L0", 0, 0),
        th.Line("L1", points[::50], penalties.L1()(points[::50, None])),
        th.Line("bridge", points, penalties.Bridge(gamma)(points[:, None])),
        x="coefficient",
        y="penalty",
    )
