from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties
from theorems import And, Eq, Exp, ForAll, Iff, Implies, Log, Ne, law
from theorems.catalogue._shared.plots import broken_line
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
dear = proof.step(
    ForAll(b, And(h(b) >= 0, Iff(Ne(b, 0), h(b) > 0))),
    "The penalty is positive, except at 0.",
    by=[h, power],
)
mix, mean_size = t * a + (1 - t) * b, t * abs(a) + (1 - t) * abs(b)
mixed = t * h(a) + (1 - t) * h(b)
with proof.suppose(And(gamma >= 1, is_share(t)), "Take a chord.", any=(a, b, t)) as share:
    triangle = proof.step(below_chord(abs, a, b, t), "The size is convex.", by=[share])
    averaged = proof.step(
        ForAll(u, Implies(And(Ne(u, 0), abs(u) <= mean_size), h(u) <= mixed)),
        "Average the tangent's bound at two points.",
        by=[
            supported.at(abs(u), a),
            supported.at(abs(u), b),
            positive.at(abs(u)),
            factored.at(u),
            share,
        ],
    )
    least = proof.step(
        ForAll(u, Implies(Eq(u, 0), h(u) <= mixed)),
        "So a mixture that is 0 is below its chord too.",
        by=[dear.at(u), dear.at(a), dear.at(b), share],
    )
    chords = proof.step(
        h(mix) <= mixed, "So the penalty is convex.", by=[averaged.at(mix), least.at(mix), triangle]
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
with proof.suppose(convex(h, a, b, t), "Convexity is about every chord.") as every:
    needed = proof.step(gamma >= 1, "So that one rules it out.", by=[every.at(1, 0, half), bulges])
exactly = proof.step(convex_from_one, "It holds exactly from γ = 1 on.", by=[needed, chords])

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
with proof.suppose(And(gamma > 1, u > 0), "Take γ > 1, and a positive input.", any=u) as flat:
    delta, limit = near(u), u / (2 * s)
    small = proof.step(
        And(delta > 0, delta <= u / 2, delta <= reach(u)), "δ is positive.", by=[near, reach, flat]
    )
    in_logs = proof.step(
        (gamma - 1) * Log(delta) <= Log(limit),
        "Take logarithms.",
        by=[law("log-increasing").at(delta, reach(u)), small, reach, flat],
    )
    cheap = proof.step(
        s * r(delta) <= u / 2,
        "So at δ the penalty takes at most half the gain.",
        by=[
            exp_rises.at((gamma - 1) * Log(delta), Log(limit)),
            of_log.at(limit),
            in_logs,
            r,
            step,
            flat,
        ],
    )
    pays = proof.step(
        And(Q(u, delta) < Q(u, 0), Q(-u, -delta) < Q(-u, 0)),
        "So moving that far from 0 pays, and likewise in the mirror.",
        by=[cheap, small, factored.at(delta), factored.at(-delta), Q, ends],
    )
moved = proof.step(
    dense,
    "So 0 is no minimiser.",
    by=[pays.at(v), pays.at(-v), minimiser.at(v, near(v)), minimiser.at(v, -near(-v))],
)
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
    return th.Plot(
        broken_line("bridge", points, penalties.Bridge(gamma).prox(points, 1), jump=1 / 4),
        th.Line("no penalty", [-4, 4], [-4, 4]),
        x="input v",
        y="proximal point",
    )
