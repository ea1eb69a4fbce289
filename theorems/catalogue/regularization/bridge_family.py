from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties
from theorems import And, Eq, Exp, ForAll, Iff, Implies, Log, Ne, law
from theorems.theory.convexity import below_chord, convex, is_share

ORDER = 40
claim = th.Claim(
    "bridge-family",
    "Among bridge penalties, only L1 is both convex and sparse",
    title_ja="ブリッジ罰則の凸性とスパース性",
    theorem="""The penalty |b|^γ is L1 at γ = 1 and ridge at γ = 2, and it is convex exactly when γ
    ≥ 1. Its proximal map sends all small inputs to 0 if γ ≤ 1, and no input but 0 if γ > 1.""",
    idea="""The bridge penalty adds up each coefficient's size to the power γ, so one coordinate
    is enough to look at. Up to γ = 1 it has a corner at 0, which holds small inputs there. From
    γ = 1 on it is convex. Beyond 1 it is flat at 0, and any input moves the coefficient.""",
)

# Statement
gamma = th.Real("gamma", fixed=True, about="the exponent: positive for a bridge, but any will do")
s = th.Real("s", fixed=True, about="the step")
prox = th.Function("prox", fixed=True, about="the proximal map")
a, b, t = th.Variable("a"), th.Variable("b"), th.Variable("t")
v, c = th.Variable("v", about="an input"), th.Variable("c", about="any exponent")
half = Fraction(1, 2)

power = claim.define(
    "power",
    th.Cases((Exp(c * Log(abs(b))), Ne(b, 0)), otherwise=0),
    "the size of b to the power c",
    of=(c, b),
)
h = claim.define("h", power(gamma, b), "the penalty on one coefficient", of=b)
tau = claim.define("tau", th.Min(s, half), "a size up to which inputs count as small")
Q = claim.define("Q", (b - v) ** 2 / 2 + s * h(b), "the proximal objective", of=(v, b))

step = claim.assume("positive-step", s > 0, "The step is positive.")
minimiser = claim.assume(
    "minimiser", ForAll((v, b), Q(v, prox(v)) <= Q(v, b)), "The map gives a global minimiser."
)

is_l1, is_ridge = ForAll(b, Eq(power(1, b), abs(b))), ForAll(b, Eq(power(2, b), b**2))
convex_from_one = Iff(gamma >= 1, convex(h, a, b, t))
held = ForAll(v, Implies(abs(v) <= tau, Eq(prox(v), 0)))
sparse = Implies(gamma <= 1, And(tau > 0, held))
dense = Implies(gamma > 1, ForAll(v, Implies(Ne(v, 0), Ne(prox(v), 0))))
claim.conclude(is_l1, is_ridge, convex_from_one, sparse, dense, lead=2)

# Proof
proof = claim.proof()
of_sum, of_log, tangent = law("exp-of-sum"), law("exp-of-log"), law("exp-above-tangent")
exp_rises, log_tangent = law("exp-increasing"), law("log-below-tangent")
u, w = th.Variable("u"), th.Variable("w")
r = proof.let("r", Exp((gamma - 1) * Log(u)), "the penalty for each unit of size", of=u)
factored = proof.step(
    ForAll(b, Eq(h(b), abs(b) * r(abs(b)))),
    "Split one power off.",
    by=[h, power, r, of_sum.at(Log(abs(b)), (gamma - 1) * Log(abs(b))), of_log.at(abs(b))],
)
positive = proof.step(ForAll(u, r(u) > 0), "An exponential is positive.", by=[r])
l1 = proof.step(is_l1, "The first power is L1.", by=[power, of_log.at(abs(b))])
doubled = of_sum.at(Log(abs(b)), Log(abs(b)))
ridge = proof.step(is_ridge, "The second is ridge.", by=[power, doubled, of_log.at(abs(b))])

ratio = Log(w) - Log(u)
logs = proof.step(
    ForAll((u, w), Implies(And(u > 0, w > 0), w * ratio >= w - u)),
    "The logarithm is below its tangent at 1.",
    by=[log_tangent.at(u / w)],
)
rates = proof.step(
    ForAll((u, w), r(w) >= r(u) * (1 + (gamma - 1) * ratio)),
    "The exponential is above its tangent at 0.",
    by=[r, of_sum.at((gamma - 1) * Log(u), (gamma - 1) * ratio), tangent.at((gamma - 1) * ratio)],
)
supported = proof.step(
    ForAll((u, w), Implies(And(gamma >= 1, u > 0), h(w) >= r(u) * (u + gamma * (abs(w) - u)))),
    "Together they put the penalty above its tangent at any size, for γ ≥ 1.",
    by=[logs.at(u, abs(w)), rates.at(u, abs(w)), positive.at(u), factored.at(w)],
)
mix, mean_size = t * a + (1 - t) * b, t * abs(a) + (1 - t) * abs(b)
triangle = proof.step(convex(abs, a, b, t), "The size is convex.")
mixed, within = t * h(a) + (1 - t) * h(b), And(Ne(u, 0), abs(u) <= mean_size)
averaged = proof.step(
    ForAll((u, a, b, t), Implies(And(gamma >= 1, is_share(t), within), h(u) <= mixed)),
    "Average the tangent's bound at two points.",
    by=[supported.at(abs(u), a), supported.at(abs(u), b), positive.at(abs(u)), factored.at(u)],
)
dear = proof.step(
    ForAll(b, And(h(b) >= 0, Iff(Ne(b, 0), h(b) > 0))),
    "The penalty is positive, except at 0.",
    by=[h, power],
)
least = proof.step(
    ForAll((u, a, b, t), Implies(And(is_share(t), Eq(u, 0)), h(u) <= mixed)),
    "So a mixture that is 0 is below its chord too.",
    by=[dear.at(u), dear.at(a), dear.at(b)],
)
chords = proof.step(
    ForAll((a, b, t), Implies(And(gamma >= 1, is_share(t)), below_chord(h, a, b, t))),
    "So the penalty is convex.",
    by=[averaged.at(mix, a, b, t), least.at(mix, a, b, t), triangle.at(a, b, t)],
)

steep = proof.step(
    ForAll(u, Implies(And(gamma <= 1, u > 0, u <= 1), r(u) >= 1 + (1 - gamma) * (1 - u))),
    "For γ ≤ 1, a small size costs at least as much as under L1.",
    by=[r, tangent.at((gamma - 1) * Log(u)), log_tangent.at(u)],
)
ends = proof.step(
    And(Eq(h(0), 0), Eq(h(1), 1)), "The penalty is 0 at 0, and 1 at 1.", by=[h, power]
)
bulges = proof.step(
    Implies(gamma < 1, h(half) > (h(0) + h(1)) / 2),
    "So for γ < 1 it is above the chord between them.",
    by=[steep.at(half), factored.at(half), ends],
)
each_chord = proof.step(
    ForAll((a, b, t), Implies(And(convex(h, a, b, t), is_share(t)), below_chord(h, a, b, t))),
    "Convexity is about every chord.",
)
exactly = proof.step(
    convex_from_one,
    "So that one rules it out, and it holds exactly from γ = 1 on.",
    by=[each_chord.at(1, 0, half), bulges, chords],
)

short = proof.step(
    ForAll(b, Implies(And(gamma <= 1, abs(b) <= 1), h(b) >= abs(b))),
    "For γ ≤ 1, up to size 1 the penalty is at least L1.",
    by=[steep.at(abs(b)), factored.at(b), positive.at(abs(b))],
)
cornered = proof.step(
    ForAll((u, b), Implies(And(gamma <= 1, u <= tau, Ne(b, 0)), u * abs(b) < b**2 / 2 + s * h(b))),
    "So a small input gains less than the penalty up to size 1, and than the square beyond.",
    by=[short.at(b), dear.at(b), tau, step],
)
zeroed = proof.step(
    sparse,
    "So 0 beats every other point, and is the minimiser.",
    by=[cornered.at(abs(v), prox(v)), minimiser.at(v, 0), Q, ends, tau, step],
)

reach = proof.let(
    "reach",
    Exp(Log(u / (2 * s)) / (gamma - 1)),
    "for γ > 1, the size at which the penalty takes half the gain from an input u",
    of=u,
    latex=r"\rho",
)
near = proof.let("near", th.Min(u / 2, reach(u)), "a short move", of=u, latex=r"\delta")
small = proof.step(
    ForAll(u, Implies(u > 0, And(near(u) > 0, near(u) <= u / 2, near(u) <= reach(u)))),
    "It is positive.",
    by=[near, reach],
)
flat = And(gamma > 1, u > 0)
undone = proof.step(
    ForAll((u, w), Implies(And(flat, w > 0, Log(u) <= Log(w) / (gamma - 1)), r(u) <= w)),
    "Undo the power.",
    by=[r, of_log.at(w), exp_rises.at((gamma - 1) * Log(u), Log(w))],
)
in_logs = law("log-increasing").at(near(u), reach(u))
cheap = proof.step(
    ForAll(u, Implies(flat, s * r(near(u)) <= u / 2)),
    "So at δ the penalty takes at most half the gain.",
    by=[undone.at(near(u), u / (2 * s)), in_logs, small.at(u), reach, step],
)
pays = proof.step(
    ForAll(u, Implies(flat, Q(u, near(u)) < Q(u, 0))),
    "So moving that far from 0 pays.",
    by=[cheap, small, factored.at(near(u)), Q, ends],
)
mirror = proof.step(
    ForAll((v, b), Eq(Q(-v, -b), Q(v, b))), "The objective is symmetric.", by=[Q, factored]
)
upwards = proof.step(
    ForAll(v, Implies(And(gamma > 1, v > 0), Q(v, prox(v)) < Q(v, 0))),
    "So for a positive input, the minimiser beats 0.",
    by=[pays.at(v), minimiser.at(v, near(v))],
)
downwards = proof.step(
    ForAll(v, Implies(And(gamma > 1, v < 0), Q(v, prox(v)) < Q(v, 0))),
    "So it does for a negative one.",
    by=[pays.at(-v), mirror.at(v, -near(-v)), mirror.at(v, 0), minimiser.at(v, -near(-v))],
)
moved = proof.step(dense, "So it is not 0.", by=[upwards.at(v), downwards.at(v)])
proof.qed("These are the five parts.", by=[l1, ridge, exactly, zeroed, moved])


# Evidence
def by_exponent(exponents: Any, values: Any) -> Any:
    return sum(
        (exponents == c) * penalties.Bridge(c)(values[..., None]) for c in np.unique(exponents)
    )


def bridge(
    gamma: float, s: float, inputs: ArrayLike = (-3, -1 / 2, -1 / 4, 0, 1 / 4, 1, 3 / 2, 2, 3)
) -> th.World:
    """The rivals are a coarse grid, and the close neighbours of each proximal point."""
    penalty = penalties.Bridge(gamma)
    nearby = np.outer(penalty.prox(inputs, s), [0.999, 1.001]).ravel()
    return th.World(
        **{"gamma": gamma, "s": s, "v": inputs, "a": [-2, 0, 1], "t": [1 / 4, 1 / 2]},
        b=[*np.arange(-12, 13) / 4, *nearby[np.abs(nearby) > 1e-6]],
        c=[1, 2],
        power=by_exponent,
        h=lambda value: penalty(value[..., None]),
        prox=lambda value: penalty.prox(value[..., None], s)[..., 0],
    )


claim.example("Ridge at step 1 divides by 3.", bridge, gamma=2, s=1, inputs=[0, 1 / 2, 3])
claim.exact("L1 at step 1.", bridge, gamma=1, s=1)
claim.exact(
    "The square root, on both sides of its jump at 3/2.",
    bridge,
    **{"gamma": 1 / 2, "s": 1, "inputs": [1 / 2, 1.49, 1.51, 17 / 4]},
)
claim.search(
    "Any exponent from 1/4 to 4, at any step.",
    bridge,
    gamma=th.strategies.fractions(1 / 4, 4),
    s=th.strategies.fractions(1 / 4, 2),
)
claim.counterexample(step, "At step 0 nothing moves, so only 0 goes to 0.", bridge, gamma=1, s=0)
claim.counterexample(
    minimiser,
    "A solver for γ = 3/2 rounds what is small to 0.",
    lambda: bridge(3 / 2, 1, [1 / 4]).replace(prox=lambda value: 0 * value),
)
claim.near_miss(
    Implies(gamma < 2, held),
    "Every exponent below ridge's gives exact zeros.",
    bridge,
    gamma=3 / 2,
    s=1,
)
claim.near_miss(
    Implies(gamma <= 1, ForAll(v, Implies(abs(v) <= s, Eq(prox(v), 0)))),
    "Every input up to the step goes to 0, as with L1.",
    bridge,
    **{"gamma": 1 / 2, "s": 8, "inputs": [7]},
)

EXPONENTS = {"slider": "exponent γ", "values": [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 4], "start": 0.5}


@claim.figure(
    "The penalty has a corner at 0 up to γ = 1, and is convex from there on.", **EXPONENTS
)
def penalty_shape(rng: np.random.Generator, gamma: float) -> th.Plot:
    points = np.linspace(-1, 1, 81)
    points = 2 * points * np.abs(points)
    return th.Plot(
        th.Line("bridge", points, penalties.Bridge(gamma)(points[:, None])),
        th.Line("L1", [-2, 0, 2], [2, 0, 2]),
        x="coefficient",
        y="penalty",
        y_range=(0, 3),
    )


@claim.figure(
    """The proximal map at step 1. Below γ = 1 it holds small inputs at 0 and then jumps. At γ = 1
    it leaves 0 without a jump. Above, only 0 goes to 0.""",
    **EXPONENTS,
)
def thresholding_rule(rng: np.random.Generator, gamma: float) -> th.Plot:
    points = np.linspace(-4, 4, 201)
    outputs = penalties.Bridge(gamma).prox(points, 1)
    jumps = 1 + np.flatnonzero(np.diff(outputs) > 1 / 4)
    broken = np.insert(points, jumps, points[jumps]), np.insert(outputs, jumps, np.nan)
    return th.Plot(
        th.Line("bridge", *broken),
        th.Line("no penalty", [-4, 4], [-4, 4]),
        x="input v",
        y="proximal point",
    )
