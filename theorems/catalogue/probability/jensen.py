from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import And, E, Eq, Exists, ForAll, Implies, law
from theorems.theory.convexity import convex, is_share

ORDER = 40
claim = th.Claim(
    "jensen",
    "Jensen's inequality: a convex function of the mean is at most the mean of the function",
    title_ja="イェンセンの不等式",
    theorem="If φ is convex on the real line, then φ(E[X]) ≤ E[φ(X)].",
    idea="""Chords that end at the mean are no steeper than chords that start there. So some line
    through that point of the graph stays below the whole graph, even at a kink. A line commutes
    with the mean, and φ can only add to it.""",
)

# Statement
X = th.Real("X", about="a random quantity")
phi = th.Function("phi", fixed=True, latex=r"\varphi", about="a function on the real line")
u, v, t = th.Variable("u"), th.Variable("v"), th.Variable("t")
m = claim.define("m", E(X), "the mean")
chords = claim.assume("convex", convex(phi, u, v, t), "φ lies below each of its chords.")
claim.conclude(phi(m) <= E(phi(X)))

# Proof
proof = claim.proof()
slope = proof.let("slope", (phi(u) - phi(m)) / (u - m), "the chord's slope from m", latex="q", of=u)
with proof.suppose(And(u < m, m < v), "Take a point on each side.", any=(u, v)) as around:
    share = (v - m) / (v - u)
    mixed = proof.step(
        And(is_share(share), Eq(share * u + (1 - share) * v, m)), "m is their mixture.", by=[around]
    )
    below = proof.step(
        phi(m) <= share * phi(u) + (1 - share) * phi(v),
        "So φ(m) is below their chord.",
        by=[chords.at(u, v, share), mixed],
    )
    steeper = proof.step(slope(u) <= slope(v), "Rearrange.", by=[below, around, slope])
left = th.Cases((slope(u), u < m), otherwise=slope(m - 1))
steepest, c = th.Sup(left, u), th.Variable("c")
with proof.suppose(v > m, "Take any point on the right.", any=v) as right:
    each = proof.step(
        ForAll(u, left <= slope(v)),
        "It bounds the slopes on the left.",
        by=[steeper, steeper.at(m - 1, v), right],
    )
    least = proof.use(
        law("supremum", of=steepest, bound=slope(v)), "And their supremum.", by=[each]
    )
# A quotient is a real number, as a witness must be.
real = proof.step(
    Exists(c, Eq(c, steepest)), "So that is a number.", by=[least.at(m + 1)], witness=steepest / 1
)
g, named = proof.obtain("g", Exists(c, Eq(c, steepest)), "Call it g.", by=[real])
with proof.suppose(None, "Take any point.", any=t):
    from_left = proof.step(
        Implies(t < m, slope(t) <= g),
        "g is above the slopes on the left.",
        by=[named, least.at(m + 1)],
    )
    from_right = proof.step(
        Implies(t > m, g <= slope(t)), "And below those on the right.", by=[named, least.at(t)]
    )
    at_m = proof.step(Implies(Eq(t, m), Eq(phi(m) + g * (t - m), phi(t))), "At m there is no gap.")
    line = proof.step(
        phi(m) + g * (t - m) <= phi(t),
        "So the line of slope g stays below φ.",
        by=[from_left, from_right, at_m, slope],
    )
proof.qed("At X, the line has the mean φ(m).", by=[line.at(X).expected(), m])


# Evidence
def averaging(law: impl.Finite, phi: Callable[..., np.ndarray] = np.square) -> th.World:
    tried = {"u": [-2, 0, 1], "v": [-1, 0, 2], "t": [0, 1 / 4, 1 / 2, 1]}
    return th.World(law.probabilities, X=law.values, m=law.mean, phi=phi, **tried)


COIN = impl.Finite([0, 2])
claim.example("X is 0 or 2, each as likely, and φ is the square.", averaging, law=COIN)
claim.search(
    "The square, the absolute value and the exponential, on small laws.",
    averaging,
    law=th.strategies.distributions(),
    phi=st.sampled_from([np.square, np.abs, np.exp]),
)
claim.counterexample(
    chords, "φ(x) = −x² is concave, and turns it round.", lambda: averaging(COIN, lambda x: -(x**2))
)
claim.near_miss(Eq(phi(m), E(phi(X))), "A function commutes with the mean.", averaging, law=COIN)
claim.near_miss(
    phi(m) + th.Var(X) <= E(phi(X)),
    "The gap is at least the variance, as for the square.",
    lambda: averaging(COIN, np.abs),
)


@claim.figure(
    """X is 0 or 2, each as likely, and φ is exp. The mean of φ(X) is the middle of the chord. The
    supporting line at the mean stays below φ, and its own mean is φ(E[X])."""
)
def supporting_line(rng: np.random.Generator) -> th.Plot:
    x, m = np.linspace(-0.5, 2.2, 28), COIN.mean
    return th.Plot(
        th.Line("φ", x, np.exp(x)),
        th.Line("chord", COIN.values, np.exp(COIN.values)),
        th.Line("supporting line", x, np.exp(m) * (1 + x - m)),
        th.Dots("E[φ(X)]", [m], [np.exp(COIN.values).mean()]),
        th.Dots("φ(E[X])", [m], [np.exp(m)]),
        x="x",
        y="value",
    )
