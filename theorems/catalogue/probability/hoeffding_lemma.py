import numpy as np

import impl
import theorems as th
from impl.tail_bounds import mgf_bound
from theorems import And, E, Eq, Exp, ForAll, Log, law
from theorems.theory.inequalities import exp_tangent

ORDER = 50
claim = th.Claim(
    "hoeffding-lemma",
    "Hoeffding's lemma: a bounded quantity has exponential moments no larger than a Gaussian's",
    title_ja="ヘフディングの補題",
    theorem="""If X has mean 0 and lies between a and b, then
    E[exp(sX)] ≤ exp(s²(b − a)²/8) for every s.""",
    idea="""The exponential is convex, so the worst X takes only the values a and b. For that X, the
    second derivative of log E[exp(sX)] is a variance on the interval, so at most (b − a)²/4. The
    bound is the exact value for a Gaussian of that variance.""",
)

# Statement
X, s = th.Real("X", about="a random quantity"), th.Real("s", fixed=True, about="any number")
a, b = th.Real("a", fixed=True, about="a lower end"), th.Real("b", fixed=True, about="an upper end")
M, exponent = E(Exp(s * X)), s**2 * (b - a) ** 2 / 8
bound = claim.define("bound", Exp(exponent), "Hoeffding's bound", latex="B")
bounded = claim.assume("bounded", And(a <= X, X <= b), "X lies between a and b.")
centred = claim.assume("centred", Eq(E(X), 0), "X has mean 0.")
claim.conclude(M <= bound)

# Proof
proof, h = claim.proof(), th.Variable("h")


def ends(h: th.Term) -> th.Term:
    """(b − a)·E exp(hX), if X takes only the values a and b."""
    return b * Exp(h * a) - a * Exp(h * b)


low, high = (proof.step(side, "By assumption.", by=[bounded]) for side in (a <= X, X <= b))
signs = proof.step(And(a <= 0, b >= 0), "Average.", by=[low.expected(), high.expected(), centred])
chord = proof.step(
    (b - a) * Exp(s * X) <= (b - X) * Exp(s * a) + (X - a) * Exp(s * b),
    "Mix the two: the exponential lies below its chord.",
    by=[exp_tangent(proof, s * X, s * a), exp_tangent(proof, s * X, s * b), bounded],
)
worst = proof.step((b - a) * M <= ends(s), "Average the chord.", by=[chord.expected(), centred])
with proof.suppose(a < b, "Suppose that the interval is more than a point.") as wide:
    positive = proof.step(
        ForAll(h, ends(h) > 0), "Neither end's weight is negative.", by=[signs, wide]
    )
    square = proof.step(
        ForAll(h, ((b - a) * (b * Exp(h * a) + a * Exp(h * b)) / ends(h)) ** 2 >= 0),
        "This square is 4 times what the second derivative of the logarithm lacks of (b − a)²/4.",
    )
    taylor = law("taylor", f=lambda h: Log(ends(h)), a=0, b=s, bound=(b - a) ** 2 / 4)
    expanded = proof.use(taylor, "Expand the logarithm around 0.", by=[positive, square])
    top = Log(b - a) + exponent
    logarithm = proof.step(Log(ends(s)) <= top, "Its slope at 0 is 0.", by=[expanded])
    undo = [law("exp-of-log").at(ends(s)), law("exp-of-log").at(b - a), positive.at(s), wide]
    grow = [law("exp-increasing").at(Log(ends(s)), top), law("exp-of-sum").at(Log(b - a), exponent)]
    raised = proof.step(
        ends(s) <= (b - a) * Exp(exponent), "Exponentiate.", by=[logarithm, *undo, *grow]
    )
    usual = proof.step(M <= bound, "Divide by b − a.", by=[worst, raised, wide, bound])
with proof.suppose(a >= b, "Otherwise a = b = 0.") as narrow:
    zero = proof.step(Eq(X, 0), "So X is 0.", by=[narrow, signs, bounded])
    trivial = proof.step(
        M <= bound, "And exp(0) is 1.", by=[zero, bound, law("exp-above-tangent").at(exponent)]
    )
proof.qed("That covers both cases.", by=[usual, trivial])


# Evidence
def equally_likely(values: list[float], a: float = -1, b: float = 1, s: float = 1) -> th.World:
    chances = impl.Finite(values).probabilities
    return th.World(chances, X=values, a=a, b=b, s=s, bound=mgf_bound(s, a, b))


claim.example("X is a fair sign, a = −1, b = 1 and s = 1.", equally_likely, values=[-1, 1])
claim.search(
    "Four equally likely values, less their mean, in the shortest interval.",
    lambda x, s: equally_likely(x, x.min(), x.max(), s),
    x=th.strategies.arrays(4, -2, 2).map(lambda x: x - x.mean()),
    s=th.strategies.fractions(-2, 2),
)
claim.counterexample(bounded, "X is ±2, outside [−1, 1].", equally_likely, values=[-2, 2])
claim.counterexample(centred, "X is always 1, and e exceeds √e.", equally_likely, values=[1])
claim.near_miss(M <= Exp(s**2 * (b - a) ** 2 / 10), "10 for 8.", equally_likely, values=[-1, 1])
claim.near_miss(
    M <= Exp(s**2 * th.Var(X) / 2),
    "The variance may replace (b − a)²/4.",
    lambda: equally_likely([-1, -1, -1, 3], b=3),
)


@claim.figure(
    """X is a coin with the chance p of 1, less its mean. For a fair coin the bound has the right
    curvature at s = 0, so the 8 cannot be improved.""",
    slider="chance p",
    values=[0.05, 0.2, 0.5],
    start=0.5,
)
def slack(rng: np.random.Generator, p: float) -> th.Plot:
    s = np.linspace(-5, 5, 41)
    return th.Plot(
        th.Line("bound", s, np.log(mgf_bound(s, -p, 1 - p))),
        th.Line("exact", s, np.log(1 - p + p * np.exp(s)) - p * s),
        x="s",
        y="log E[exp(sX)]",
    )
