from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike

import theorems as th
from impl.penalties import L1, InfConvolution, Ridge, TraceNorm
from theorems import And, Eq, ForAll, Norm2, Sum
from theorems.catalogue._shared.proximal import POINTS, neighbours
from theorems.strategies import fractions
from theorems.theory.convexity import minimises
from theorems.theory.penalties import l1, soft_threshold

ORDER = 150
claim = th.Claim(
    "inf-convolution",
    "L1 convolved with ridge is Huber's function",
    title_ja="極小畳み込み",
    theorem="""For w ≥ 0, the least value of w‖a‖₁ + ‖β − a‖²/2 over all a is the sum of Huber's
    function of the coefficients: βⱼ²/2 where |βⱼ| ≤ w, and w|βⱼ| − w²/2 elsewhere.""",
    idea="""A sum of penalties makes the coefficients pay all of them. An infimal convolution lets
    them split into parts, one for each penalty, in the cheapest way. Ridge is cheap for small
    values and L1 for large ones, so the result is a parabola near 0 and a straight line beyond.
    With L1 and the trace norm, the parts are a sparse matrix and one of low rank.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
j = th.Index("j", p)
beta = th.Vector("beta", p, fixed=True, about="the coefficients")
w = th.Real("w", fixed=True, about="the weight of L1")
a = th.Vector("a", p, fixed=True, about="the part that pays L1")
b = th.Variable("b", p, about="any such part")

cost = claim.define("cost", w * l1(b, j) + Norm2(beta - b) / 2, "the price of a split", of=b)
Omega = claim.define("Omega", cost(a), "the infimal convolution at β")
pieces = th.Cases((beta[j] ** 2 / 2, abs(beta[j]) <= w), otherwise=w * abs(beta[j]) - w**2 / 2)
huber = claim.define("huber", pieces, "Huber's function of each coefficient", at=j)
weight = claim.assume(
    "non-negative-weight",
    w >= 0,
    "The weight is not negative.",
    no_counterexample="The formula also holds at a negative weight, but that is no penalty.",
)
cheapest = claim.assume("cheapest", minimises(cost, a, b), "No split is cheaper.")
claim.conclude(Eq(Omega, Sum(huber[j], j)))

# Proof
proof = claim.proof()
soft = proof.let("soft", soft_threshold(beta[j], w), "the soft-thresholded coefficients", at=j)
found = proof.lemma(
    "soft-threshold",
    "The cheapest split is a proximal point of L1.",
    by=[weight, cheapest, cost, soft],
    v=beta,
    s=w,
    prox=a,
)
same = proof.step(Eq(a, soft), "So L1 takes what lies beyond w, and ridge the rest.", by=[found])
each = proof.step(
    ForAll(j, Eq(w * abs(a[j]) + (beta[j] - a[j]) ** 2 / 2, huber[j])),
    "In each of the three cases, that costs Huber's function.",
    by=[same, soft, huber, weight],
)
proof.qed("Add up.", by=[each.summed(j), Omega, cost])


# Evidence
def split(beta: ArrayLike, w: float, part: np.ndarray | None = None) -> th.World:
    beta, value = np.asarray(beta, dtype=float), None
    if part is None:
        penalty = InfConvolution(w * L1(), 0.5 * Ridge())
        part, value = penalty.split(beta)[0], penalty(beta)
    return th.World(p=len(beta), beta=beta, w=w, a=part, b=neighbours(part, 1 / 64, 1), Omega=value)


def near_a_tie() -> th.World:
    """L1 comes twice, and the second costs a little more. The duality gap stalls at that size."""
    penalty, beta = InfConvolution(L1(), 0.5 * Ridge(), (1 + 1e-9) * L1()), [2, 2, -3, 3, 1 / 2]
    first, _, second = penalty.split(beta)
    return split(beta, 1, first + second).replace(Omega=penalty(beta)).within(1e-7)


def one_piece(beyond: bool) -> th.World:
    """The rivals −t, 0 and t stand for every number, since t is any positive one."""
    size, w, s, t = sympy.symbols("beta w s t", positive=True)
    beta, w, part = (w + s, w, s) if beyond else (size, size + s, 0)
    return th.World(p=1, beta=[beta], w=w, a=[part], b=[[-t], [0], [t]])


two = {"beta": [1 / 2, 3], "w": 1}
claim.example("At weight 1, ridge takes all of 1/2, and 1 out of 3.", split, **two)
claim.derive("The parabola: β is below w, and ridge takes all of it.", one_piece, beyond=False)
claim.derive(
    "The line: β = w + s, and L1 takes s. The price w(2s + w)/2 is wβ − w²/2.",
    one_piece,
    beyond=True,
)
claim.exact("A third part that nearly ties with L1 changes nothing.", near_a_tie)
claim.search("Up to four coefficients, at any weight.", split, beta=POINTS, w=fractions(0, 3))
claim.counterexample(cheapest, "Give everything to ridge.", split, **two, part=np.zeros(2))
cheaper = Eq(Omega, Sum(th.Min(w * abs(beta[j]), beta[j] ** 2 / 2), j))
claim.near_miss(cheaper, "Each coefficient pays the cheaper of the two penalties.", split, **two)

# Remarks
q, r = th.Size("q", about="the number of rows"), th.Size("r", about="the number of columns")
i, k = th.Index("i", q), th.Index("k", r)
M = th.Matrix("M", q, r, fixed=True, about="the matrix to be split")
S = th.Matrix("S", q, r, fixed=True, about="the part that pays L1")
G = th.Matrix("G", q, r, fixed=True, about="a slope that both penalties share")
B = th.Variable("B", q, r, about="any matrix")
T = th.Function("T", fixed=True, about="the trace norm, or any function that meets the assumptions")


def entries(X: th.Term) -> th.Term:
    return Sum(Sum(abs(X[i, k]), k), i)


def slope(X: th.Term) -> th.Term:
    return Sum(Sum(G[i, k] * X[i, k], k), i)


def price(X: th.Term) -> th.Term:
    return w * entries(X) + T(M - X)


robust = claim.remark(
    "sparse-plus-low-rank",
    "L1 at a weight below 1 with the trace norm can split a matrix into sparse plus low rank. "
    "A slope that both parts share proves that a split is the cheapest.",
    assumes=[],
)
total = robust.define("total", price(S), "the price of the split")
for_l1 = robust.assume(
    "slope-of-l1",
    And(ForAll((i, k), abs(G[i, k]) <= w), Eq(slope(S), w * entries(S))),
    "G is a slope of the weighted L1 penalty at S.",
)
for_trace = robust.assume(
    "slope-of-trace-norm",
    And(ForAll(B, slope(B) <= T(B)), Eq(slope(M - S), T(M - S))),
    "G is a slope of the trace norm at M − S.",
)
robust.conclude(ForAll(B, total <= price(B)))

proof = robust.proof()
bounded = proof.step(
    ForAll((B, i, k), G[i, k] * B[i, k] <= w * abs(B[i, k])),
    "No entry of G exceeds w.",
    by=[for_l1],
)
floor = proof.step(
    ForAll(B, slope(M) <= price(B)),
    "So each part of any split costs at least its product with G, and the parts add up to M.",
    by=[bounded.summed(k).summed(i), for_trace],
)
proof.qed("This split costs exactly that.", by=[floor, for_l1, for_trace, total])

SPIKES = np.diag([5.0, 5, 0, 0, 0, 0, 0, 0])
CENTRED = np.eye(8) - 1 / 8
SHARED = 1 / 8 + 12 / 25 * CENTRED[:, :2] @ CENTRED[:2]


def matrix_split(M: Any, w: float, G: Any = None, part: Any = None) -> th.World:
    M = np.asarray(M, dtype=float)
    trace_norm = TraceNorm(M.shape)
    if part is None:
        part = InfConvolution(w * L1(), trace_norm).split(M.ravel())[0].reshape(M.shape)
    rivals = [*neighbours(part, 1 / 8), 0 * M, M]
    world = th.World(q=len(M), r=len(M.T), M=M, w=w, S=part, G=G, B=rivals).within(1e-7)
    return world.replace(T=lambda X: trace_norm(X.reshape(*X.shape[:-2], -1)))


def convolved(M: ArrayLike, w: float, G: ArrayLike | None = None) -> th.World:
    """The price of the cheapest split, under the names that it has in the two remarks."""
    value = InfConvolution(w * L1(), TraceNorm(np.shape(M)))(np.ravel(M))
    return matrix_split(M, w, G).replace(total=value, least=value)


def spiked() -> th.World:
    return convolved(1 + SPIKES, 1 / 2, SHARED)


robust.exact("8 × 8 ones plus two spikes of 5, at weight 1/2: the parts are just these.", spiked)
one = {"M": [[2]], "w": 1 / 2}
robust.counterexample(
    for_l1, "The slope 1 is too steep for L1.", matrix_split, **one, G=[[1]], part=[[0]]
)
robust.counterexample(for_trace, "The slope 0 misses T.", matrix_split, **one, G=[[0]], part=[[0]])
robust.near_miss(Eq(total, T(M)), "Splitting gains nothing.", spiked)

heavy = claim.remark(
    "weight-one", "From the weight 1 on, the convolution is just the trace norm.", assumes=[]
)
least = heavy.define("least", price(S), "the infimal convolution at M")
at_least_one = heavy.assume("weight-at-least-one", w >= 1, "The weight is at least 1.")
best = heavy.assume("cheapest-split", minimises(price, S, B), "No split is cheaper.")
triangle = heavy.assume(
    "triangle-inequality",
    ForAll(B, T(M) <= T(B) + T(M - B)),
    "Like any norm, T gains nothing by splitting M.",
)
single = heavy.assume(
    "below-l1",
    ForAll(B, T(B) <= entries(B)),
    "T is at most L1. The trace norm is, since on a matrix with one entry it is that entry's size.",
)
heavy.conclude(Eq(least, T(M)))

proof = heavy.proof()
no_gain = proof.step(
    T(M) <= least,
    "The weight is at least 1, so whatever L1 takes, the trace norm would have taken for no more.",
    by=[triangle.at(S), single.at(S), at_least_one, least],
)
proof.qed("And the trace norm may take everything.", by=[no_gain, best.at(0 * M), least])

heavy.exact("The same 8 × 8 matrix at weight 1.", convolved, M=1 + SPIKES, w=1)
heavy.exact("A 2 × 3 matrix at weight 3/2.", convolved, M=[[3, 0, 1], [-1, 2, 0]], w=3 / 2)
heavy.counterexample(at_least_one, "At weight 1/2, L1 takes the matrix 2 for 1.", convolved, **one)
heavy.counterexample(
    best, "Give all of (3, 4) to L1.", matrix_split, M=[[3, 4]], w=1, part=[[3, 4]]
)
heavy.counterexample(
    triangle,
    "With T(x) = min(|x|, x²), halving the matrix 1 costs 3/4.",
    lambda: matrix_split([[1]], 1, part=np.array([[1 / 2]])).replace(
        T=lambda X: np.minimum(abs(X), X**2)[..., 0, 0]
    ),
)
heavy.counterexample(
    single,
    "With T(x) = 2|x|, L1 takes the matrix 1 for half the price.",
    lambda: matrix_split([[1]], 1, part=np.array([[1]])).replace(T=lambda X: 2 * abs(X[..., 0, 0])),
)
heavy.near_miss(Eq(least, entries(M)), "It is just L1.", convolved, M=[[3, 4]], w=1)


@claim.figure(
    """The convolution follows the parabola up to w, and goes on from there with the slope of the
    weighted L1 penalty. It lies below both.""",
    slider="weight w",
    values=[0.25, 0.5, 1, 1.5, 2],
    start=1,
)
def hubers_function(rng: np.random.Generator, w: float) -> th.Plot:
    points, coarse, parts = np.linspace(-3, 3, 61), np.linspace(-3, 3, 13), np.linspace(-3, 3, 601)
    prices = w * np.abs(parts) + (coarse[:, None] - parts) ** 2 / 2
    line, parabola = w * L1(), 0.5 * Ridge()
    return th.Plot(
        th.Dots("convolution", coarse, prices.min(axis=1)),
        th.Line("convolution", points, InfConvolution(line, parabola)(points[:, None])),
        th.Line("w · L1", points, line(points[:, None])),
        th.Line("ridge / 2", points, parabola(points[:, None])),
        x="coefficient β",
        y="penalty",
        y_range=(0, 4.5),
        note="Dots are the cheapest of 601 splits.",
    )
