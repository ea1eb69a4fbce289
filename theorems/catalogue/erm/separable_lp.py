from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, Eq, Exp, ForAll, Implies, Indicator, Inf, Log
from theorems.catalogue._shared.batches import batched
from theorems.theory.convexity import convex, is_share

ORDER = 20
claim = th.Claim(
    "separable-lp",
    "A linear programme finds a separating hyperplane whenever there is one",
    title_ja="線形分離可能性と線形計画法",
    theorem="""If some hyperplane separates the labelled points, so does every minimiser of the mean
    hinge loss. The 0-1 loss is not convex; the hinge loss and the base-2 logistic loss are convex
    and lie above it.""",
    idea="""Counting errors is hard to optimise, because the 0-1 loss is not convex. The hinge
    and logistic losses are convex, and lie above it. Minimising the mean hinge loss is a linear
    programme, with one slack variable for each point. Any separating hyperplane can be scaled
    until its hinge loss is 0, so if there is one, the programme's answer separates too.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the dimension")
i = th.Index("i", n)
X = th.Matrix("X", n, p, fixed=True, about="the inputs, one in each row")
y = th.Vector("y", n, fixed=True, about="the labels, −1 or 1")
w_hat = th.Vector("w_hat", p, fixed=True, about="the slope that the programme returns")
b_hat = th.Real("b_hat", fixed=True, about="its intercept")
w, b = th.Variable("w", p), th.Variable("b")
u, v, t = th.Variable("u"), th.Variable("v"), th.Variable("t")


def margin(w: th.Term, b: th.Term) -> th.Term:
    return y[i] * (X[i] @ w + b)


def separates(w: th.Term, b: th.Term) -> th.Formula:
    return ForAll(i, margin(w, b) > 0)


def define_loss(name: str, term: th.Term, about: str, subscript: str) -> th.Term:
    return claim.define(name, term, about, of=u, latex=rf"\ell_{{\mathrm{{{subscript}}}}}")


zero_one = define_loss("zero_one", Indicator(u <= 0), "the 0-1 loss at the margin u", "01")
hinge = define_loss("hinge", th.Max(0, 1 - u), "the hinge loss", "hinge")
logistic = define_loss("logistic", Log(1 + Exp(-u)) / Log(2), "the base-2 logistic loss", "log")
H = claim.define("H", th.Mean(hinge(margin(w, b)), i), "the mean hinge loss", of=(w, b))
value = claim.define("value", H(w_hat, b_hat), "the value of the programme", latex=r"\hat{H}")

optimal = claim.assume(
    "optimal", ForAll((w, b), value <= H(w, b)), "The answer minimises the mean hinge loss."
)
finds = ForAll((w, b), Implies(separates(w, b), separates(w_hat, b_hat)))
not_convex = zero_one(0) > (zero_one(-1) + zero_one(1)) / 2
above = ForAll(u, And(zero_one(u) <= hinge(u), zero_one(u) <= logistic(u)))
claim.conclude(finds, not_convex, above, convex(hinge, u, v, t), convex(logistic, u, v, t))
claim.cite(
    "Where no hyperplane separates the points, finding one with the fewest errors is NP-hard.",
    "X. He and M. A. Little, An efficient, provably optimal algorithm for the 0-1 loss linear "
    "classification problem, arXiv:2306.12344, which states this known result in its abstract.",
)

# Proof: the programme
proof = claim.proof()
gamma = proof.let("gamma", Inf(margin(w, b), i), "a hyperplane's least margin", of=(w, b))
least = gamma(w, b)
with proof.suppose(separates(w, b), "Take a separating hyperplane.", any=(w, b)) as separating:
    positive = proof.step(least > 0, "Its least margin is positive.", by=[gamma, separating])
    scaled = proof.step(
        ForAll(i, margin(w / least, b / least) >= 1),
        "Divide the hyperplane by it: every margin is then at least 1.",
        by=[gamma, positive],
    )
    free = proof.step(
        ForAll(i, Eq(hinge(margin(w / least, b / least)), 0)),
        "So the scaled hyperplane has no hinge loss.",
        by=[scaled, hinge],
    )
    zero = proof.step(
        value <= 0,
        "The programme's answer does at least as well.",
        by=[free.summed(i), H, optimal.at(w / least, b / least)],
    )
slack = proof.step(ForAll(i, hinge(margin(w_hat, b_hat)) >= 0), "No loss is negative.", by=[hinge])
wide = proof.step(
    Implies(value <= 0, separates(w_hat, b_hat)),
    "So if their mean is 0, each is 0. Then each margin is at least 1.",
    by=[slack.one_term(i), value, H, hinge],
)
found = proof.step(finds, "So the answer separates if anything does.", by=[zero, wide])

# Proof: the hinge loss
corner = proof.step(
    ForAll(u, And(hinge(u) >= 0, hinge(u) >= 1 - u)), "The hinge lies above two lines.", by=[hinge]
)
mixed, chord = t * u + (1 - t) * v, t * hinge(u) + (1 - t) * hinge(v)
lines = proof.step(
    ForAll((u, v, t), Implies(is_share(t), And(chord >= 0, chord >= 1 - mixed))),
    "So do its chords.",
    by=[corner],
)
hinge_convex = proof.step(
    convex(hinge, u, v, t), "It is the larger of the two lines.", by=[lines, hinge]
)

# Proof: the logistic loss
increasing, above_tangent = th.law("log-increasing"), th.law("exp-above-tangent")
s = proof.let("s", Log(1 + Exp(-u)), "the logistic loss in base e", of=u)
base = proof.step(Log(2) > 0, "The logarithm is increasing.", by=[increasing.at(2, 1)])
tall = proof.step(
    ForAll(u, And(s(u) >= 0, Implies(u <= 0, s(u) >= Log(2)))),
    "1 + exp(−u) is above 1, and at least 2 where u ≤ 0.",
    by=[s, above_tangent.at(-u), increasing.at(1, 1 + Exp(-u)), increasing.at(2, 1 + Exp(-u))],
)
rescaled = proof.step(
    ForAll(u, Eq(logistic(u), s(u) / Log(2))), "Change the base.", by=[logistic, s]
)
bounds = proof.step(
    above, "So both losses are at least 1 at an error.", by=[tall, rescaled, base, corner, zero_one]
)
slope = proof.let("slope", -Exp(-v) / (1 + Exp(-v)), "the derivative of s", of=v, latex="s'")
with proof.suppose(None, "Take any two margins.", any=(u, v)):
    taylor = th.law("taylor", f=lambda z: -Log(1 + Exp(-z)), a=v, b=u, bound=0)
    bent = proof.use(taylor, "The second derivative of s is not negative.")
    tangent = proof.step(
        s(u) >= s(v) + slope(v) * (u - v), "So s lies above its tangents.", by=[bent, s, slope]
    )
s_convex = proof.step(
    convex(s, u, v, t),
    "Average the tangent at the mixed point over u and v.",
    by=[tangent.at(u, mixed), tangent.at(v, mixed)],
)
logistic_convex = proof.step(
    convex(logistic, u, v, t), "A positive factor keeps that.", by=[s_convex, rescaled, base]
)
jump = proof.step(
    not_convex, "The 0-1 loss is 1 at 0, above the chord from −1 to 1.", by=[zero_one]
)
proof.qed("These are the five parts.", by=[found, jump, bounds, hinge_convex, logistic_convex])

# Evidence
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [-1, -1, -1, 1], [-1, 1, 1, -1]


def hyperplane(
    X: ArrayLike, y: ArrayLike, slope: ArrayLike, intercept: float, reach: int = 1
) -> th.World:
    """Rival slopes run to ±reach. With 1 they make every split of the square that any line makes,
    and with 2 every split of the 3 × 3 grid."""
    slopes = impl.Finite(range(-reach, reach + 1)).iid(2).values
    intercepts = np.arange(-2 * reach, 2 * reach) + 1 / 2
    return th.World(
        **{"n": len(y), "p": 2, "X": X, "y": y, "w_hat": slope, "b_hat": intercept},
        **{"w": slopes, "b": intercepts, "u": [-2, -1 / 4, 0, 1 / 2, 3], "v": [-1, 2]},
        t=[0, 1 / 4, 1 / 2, 1],
        hinge=lambda u: impl.hinge_loss(-1, -u),
        logistic=lambda u: impl.logistic_loss(-1, -u),
    )


def solved(y: ArrayLike, X: ArrayLike = CORNERS, **options: Any) -> th.World:
    fit = impl.separate(X, y)
    return hyperplane(X, y, fit.coef, fit.intercept, **options).replace(value=fit.hinge)


def labelled(points: Any) -> th.World:
    return solved([point[2] for point in points], [point[:2] for point in points], reach=2)


coordinate, label = st.integers(-1, 1), st.sampled_from([-1, 1])
grid_points = st.lists(st.tuples(coordinate, coordinate, label), min_size=2, max_size=6)
claim.example("AND: only the corner (1, 1) of the square is positive.", solved, y=AND)
claim.exact("XOR, which no line separates.", solved, y=XOR)
claim.search("Up to six points of a 3 × 3 grid, against 200 lines.", labelled, points=grid_points)

claim.counterexample(
    optimal,
    "For AND, answer with a line that calls every point negative.",
    hyperplane,
    **{"X": CORNERS, "y": AND, "slope": [0, 0], "intercept": -1},
)
claim.near_miss(separates(w_hat, b_hat), "The answer always separates.", solved, y=XOR)
claim.near_miss(convex(zero_one, u, v, t), "The 0-1 loss is convex.", solved, y=AND)
claim.near_miss(
    ForAll(u, zero_one(u) <= Log(1 + Exp(-u))),
    "The logistic loss is a bound in base e too.",
    solved,
    y=AND,
)

# Remarks
decides = claim.remark(
    "test", "So the value of the programme is a test: it is 0 exactly for separable data."
)
separable = decides.define(
    "separable", Inf(Indicator(margin(w_hat, b_hat) > 0), i), "1 if the answer separates the points"
)
decides.conclude(th.Iff(Eq(separable, 1), value <= 0))
proof = decides.proof()
meaning = proof.step(
    th.Iff(Eq(separable, 1), separates(w_hat, b_hat)), "Every point must be right.", by=[separable]
)
proof.qed(
    "Both directions are steps of the proof above.", by=[meaning, zero.at(w_hat, b_hat), wide]
)


def tested(y: ArrayLike) -> th.World:
    return solved(y).replace(separable=batched(impl.separate, CORNERS, y).separable)


@cache
def all_labellings() -> tuple[np.ndarray, Any]:
    labels = impl.Finite([-1, 1]).iid(4).values
    return labels, impl.separate(CORNERS, labels)


def among_all(number: int) -> th.World:
    labels, fits = all_labellings()
    world = hyperplane(CORNERS, labels[number], fits.coef[number], fits.intercept[number])
    return world.replace(value=fits.hinge[number], separable=fits.separable[number])


decides.example("AND has the value 0.", tested, y=AND)
decides.exact("XOR has the value 1.", tested, y=XOR)
decides.search(
    "The 16 labellings of the square, solved in one call.", among_all, number=st.integers(0, 15)
)


programme = claim.remark(
    "feasible",
    "The linear programme yᵢ(wᵀxᵢ + b) ≥ 1 for all i is feasible exactly for separable data.",
    assumes=[],
)
solves = ForAll(i, margin(w, b) >= 1)
feasible = th.Exists((w, b), solves)
programme.conclude(th.Iff(feasible, th.Exists((w, b), separates(w, b))))
proof = programme.proof()
solution = proof.step(
    ForAll((w, b), Implies(separates(w, b), feasible)),
    "Divided by its least margin, a separating hyperplane solves the programme.",
    by=[scaled],
    witness=[w / least, b / least],
)
proof.qed("Conversely, a margin of at least 1 is positive.", by=[solution])


def two_lines() -> th.World:
    return th.World(n=4, p=2, X=CORNERS, y=AND, w=[[1, 1], [2, 2]], b=[-3 / 2, -3])


programme.example(
    "For AND, w = (1, 1) and b = −3/2 separate with a least margin of 1/2. Twice that is feasible.",
    two_lines,
)
programme.near_miss(
    ForAll((w, b), Implies(separates(w, b), solves)), "No scaling is needed.", two_lines
)


@claim.figure(
    """The three losses, against the margin y·f(x). The two convex ones lie above the 0-1 loss,
    and touch it at 0."""
)
def losses(rng: np.random.Generator) -> th.Plot:
    margins = np.linspace(-2, 3, 101)
    return th.Plot(
        th.Line("0-1 loss", [-2, 0, 0, 3], [1, 1, 0, 0]),
        th.Line("hinge loss", margins, impl.hinge_loss(1, margins)),
        th.Line("logistic loss, base 2", margins, impl.logistic_loss(1, margins)),
        x="margin",
        y="loss",
    )
