import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, Eq, Exists, ForAll, Norm2, Sup

ORDER = 10
claim = th.Claim(
    "gradient-descent",
    "On a smooth convex function, gradient descent closes the gap like 1/T",
    title_ja="勾配降下法の収束率",
    theorem="""Let f be convex, with an L-Lipschitz gradient. After T steps of size 1/L from w₀, f
    exceeds its value at any point w*, such as a minimiser, by at most L‖w₀ − w*‖²/(2T).""",
    idea="""Smoothness puts a parabola above f, and each step goes to its bottom, so f never rises.
    By convexity, whatever gap is left after a step was paid for by coming closer to w*. There is only
    ‖w₀ − w*‖² to spend, and the last gap is the smallest of T.""",
)

# Statement
T, p = th.Size("T", about="the number of steps"), th.Size("p", about="the dimension")
t, k, a, b = th.Index("t", T), th.Index("k", T + 1), th.Variable("a", p), th.Variable("b", p)
f = th.Function("f", fixed=True, about="the objective")
grad = th.Function("grad", p, fixed=True, latex=r"\nabla f", about="its gradient")
L = th.Real("L", fixed=True, about="the smoothness constant")
w = th.Matrix("w", T + 1, p, fixed=True, about="the iterates")
w_star = th.Vector("w_star", p, fixed=True, about="any point, such as a minimiser")


def rise(a: th.Term, b: th.Term) -> th.Term:
    """How far f is, at b, above its tangent at a."""
    return f(b) - f(a) - grad(a) @ (b - a)


convex = claim.assume(
    "convex", ForAll((a, b), rise(a, b) >= 0), "f is convex: it lies above its tangents."
)
smooth = claim.assume(
    "smooth",
    And(L > 0, ForAll((a, b), Norm2(grad(b) - grad(a)) <= L**2 * Norm2(b - a))),
    "The gradient is L-Lipschitz, with L > 0.",
)
update = claim.assume(
    "update", ForAll(t, Eq(w[t + 1], w[t] - grad(w[t]) / L)), "Each step has the size 1/L."
)
gap, bound = f(w[T]) - f(w_star), L * Norm2(w[0] - w_star) / (2 * T)
claim.conclude(gap <= bound)

# Proof. The flattest parabola above f takes the place of the usual integral along a segment.
proof = claim.proof()
c, s, d2 = th.Variable("c"), th.Variable("s"), Norm2(b - a)
positive = proof.step(L > 0, "L is positive.", by=[smooth])
squares = ForAll((a, b), And(d2 >= 0, Norm2(grad(b) - grad(a) - L * (b - a)) >= 0))
square = proof.step(squares, "A squared length is not negative.")
turns = proof.step(
    ForAll((a, b), (grad(b) - grad(a)) @ (b - a) <= L * d2),
    "Expand it.",
    by=[square.at(a, b), smooth],
)
with proof.suppose(None, "Take any point.", any=a):
    crude = proof.step(
        ForAll(b, rise(a, b) <= L * d2),
        "Add the tangent at b.",
        by=[turns.at(a, b), convex.at(b, a)],
    )
    ratio = proof.let(
        "ratio",
        th.Cases((rise(a, b) / d2, d2 > 0), otherwise=0),
        "the mean curvature",
        of=(a, b),
        latex="q",
    )
    top, most = (
        Sup(ratio(a, b), b),
        proof.step(ForAll(b, ratio(a, b) <= L), "Divide.", by=[crude, ratio, positive]),
    )
    bounded = proof.use(th.law("supremum", of=top, bound=L), "So it has a supremum.", by=[most])
    # A quotient is a real number, as a witness must be.
    real = proof.step(Exists(c, Eq(top, c)), "That is a number.", by=[bounded], witness=top / 1)
    C, named = proof.obtain("C", Exists(c, Eq(top, c)), "Call it C.", by=[real])
    below = proof.step(ForAll(b, ratio(a, b) <= C), "It bounds the ratios.", by=[named])
    flattest = proof.step(
        ForAll(b, rise(a, b) <= C * d2),
        "Multiply out.",
        by=[below.at(b), ratio, crude.at(b), square.at(a, b)],
    )
    with proof.suppose(And(s > 0, s < 1, C > 0), "Cut each segment at the share s.", any=s) as cut:
        between, flat = a + s * (b - a), C * s**2 + L * (1 - s)
        parts = proof.step(
            ForAll(b, rise(a, b) <= flat * d2),
            "Use C up to the cut, and the tangent at b beyond it.",
            by=[flattest.at(between), convex.at(b, between), turns.at(a, b), cut],
        )
        ratios = proof.step(
            ForAll(b, ratio(a, b) <= flat), "Divide.", by=[parts.at(b), ratio, cut, positive]
        )
        over = proof.step(top <= flat, "Take the supremum.", by=[ratios])
        least = proof.step(C - C * s**2 <= L * (1 - s), "That is C.", by=[over, named])
    half = proof.step(
        C <= L / 2, "Otherwise s = L/(2C) would fail.", by=[least.at(L / (2 * C)), positive]
    )
    descent = proof.step(
        ForAll(b, rise(a, b) <= L / 2 * d2),
        "This is the descent lemma.",
        by=[flattest.at(b), half, square.at(a, b)],
    )

pull = proof.step(
    ForAll(t, Eq(grad(w[t]), L * (w[t] - w[t + 1]))),
    "Solve for the gradient.",
    by=[update.at(t), positive],
)
falls = proof.step(
    ForAll(t, f(w[t + 1]) <= f(w[t]) - L / 2 * Norm2(w[t + 1] - w[t])),
    "Each step lowers f.",
    by=[descent.at(w[t], w[t + 1]), pull.at(t)],
)
left = proof.let(
    "left", L / 2 * Norm2(w[k] - w_star), "the distance left to spend", at=k, latex="D"
)
pays = proof.step(
    ForAll(t, f(w[t + 1]) - f(w_star) <= left[t] - left[t + 1]),
    "By convexity, the gap is paid for by coming closer.",
    by=[falls.at(t), convex.at(w[t], w_star), pull.at(t), left],
)
never_up = proof.step(
    ForAll(t, f(w[t + 1]) <= f(w[t])),
    "And f never rises.",
    by=[falls.at(t), square.at(w[t], w[t + 1]), positive],
)
spent = proof.step(
    ForAll(k, k * (f(w[k]) - f(w_star)) + left[k] <= left[0]),
    "So k steps pay for the last gap k times.",
    by=[pays, never_up],
    induction=k,
)
rest = proof.step(left[T] >= 0, "A distance is not negative.", by=[left, positive])
proof.qed("Divide by T.", by=[spent.at(T), rest, left])


# Evidence
def huber(start: ArrayLike = (3,), T: int = 1, L: float = 1, **changes: object) -> th.World:
    """The Huber function is 1-smooth. From 2T + 1, it is the worst case for T steps."""
    world = th.World(T=T, p=len(start), L=L, w_star=np.zeros(len(start)), grad=clipped)
    path = impl.gradient_descent(clipped, start, 1 / L, T)
    world = world.replace(f=lambda w: np.sum(clipped(w) * (w - clipped(w) / 2), axis=-1))
    return world.replace(**{"w": path, "a": path, "b": [*path, 0 * path[0]]} | changes)


def clipped(w: np.ndarray) -> np.ndarray:
    return np.clip(w, -1, 1)


claim.example(
    "f is w²/2 on [−1, 1] and |w| − 1/2 beyond, so L = 1. One step from 3 leads to 2, and w* = 0.",
    huber,
)
claim.search(
    "That function in each of two coordinates.",
    huber,
    start=th.strategies.arrays(2, -8, 8, 2),
    T=st.integers(1, 4),
    L=st.sampled_from([1, 2]),
)
claim.counterexample(
    convex,
    "On −w²/2 the start 0 is a maximum, so nothing moves, though w* = 1 is lower.",
    lambda: huber(
        [0], 2, f=lambda w: -(w[..., 0] ** 2) / 2, grad=lambda w: -w, w_star=[1], b=[[1]]
    ),
)
claim.counterexample(
    smooth, "With L = 1/4, a step from 1 overshoots to −3.", huber, start=[1], L=1 / 4
)
claim.counterexample(
    update,
    "Iterates that stay at 3 keep their gap, while the bound falls.",
    huber,
    T=2,
    w=[[3]] * 3,
)
claim.near_miss(gap <= bound / 4, "A quarter of the bound holds.", huber)
claim.near_miss(gap <= bound / T, "The gap closes like 1/T².", huber, start=[9], T=4)

# Remark
decay = claim.remark(
    "weight-decay", "A gradient step on f + λ‖w‖² is weight decay by 1 − 2ηλ.", assumes=[]
)
eta, lam = (
    th.Real("eta", fixed=True, about="the step"),
    th.Real("lam", fixed=True, about="the penalty weight"),
)
slope = grad(a) + th.diff(lam * Norm2(a), a)
stepped = decay.define(
    "stepped", a - eta * slope, "a step on the penalised objective", of=a, latex="S"
)
decay.conclude(ForAll(a, Eq(stepped(a), (1 - 2 * eta * lam) * a - eta * grad(a))))
decay.proof().qed("The penalty's gradient is a multiple of the weights.", by=[stepped])
decay.example(
    "With η = λ = 1/2 on the example's f, the weight 3 is halved and then moves to 1.",
    lambda: th.World(p=1, a=[[3]], eta=1 / 2, lam=1 / 2, grad=clipped).replace(
        stepped=lambda a: impl.gradient_descent(clipped, a, 1 / 2, decay=1 / 2)[..., 1, :]
    ),
)


@claim.figure(
    """The gap after T steps, from distance 1 with L = 1. For each T, a Huber function comes within
    a factor 2 + 1/T of the bound. On one fixed parabola the gap soon falls much faster."""
)
def rates(rng: np.random.Generator) -> th.Plot:
    steps = np.arange(1, 31)
    worst = [
        (impl.gradient_descent(clipped, [2 * T + 1], 1, T)[-1, 0] - 1 / 2) / (2 * T + 1) ** 2
        for T in steps
    ]
    easy = impl.gradient_descent(lambda w: w / 8, [1], 1, 30)[1:, 0] ** 2 / 16
    return th.Plot(
        th.Line("bound", steps, 1 / (2 * steps)),
        th.Dots("Huber functions", steps, worst),
        th.Dots("w²/16", steps, easy),
        x="steps T",
        y="gap",
        log_x=True,
        log_y=True,
    )
