from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import And, Cases, E, Eq, ForAll, Indicator, P, Sum, Var
from theorems.catalogue._shared.batches import batched

ORDER = 35
claim = th.Claim(
    "close-scores",
    "The worse of two close models often scores higher",
    title_ja="僅差のスコアは逆転しやすい",
    theorem="""If on each of n independent test points only the better model is right with chance a,
    and only the worse with chance b, the worse scores strictly higher with a trinomial tail
    probability. For n = 1,000, a = 0.0525 and b = 0.0475 that is 0.291048.""",
    idea="""Only the points on which the models disagree count. With accuracies 0.005 apart, the
    better model expects to lead by 5 of 1,000 points. But about 100 disagreements fall almost like
    coin tosses, which moves the lead by about 10 either way.""",
)

# Statement
n, u = th.Size("n", about="the number of test points"), th.Variable("u")
i, j, v, w = th.Index("i", n), th.Index("j", n), th.Index("v", n + 1), th.Index("w", n + 1)
D = th.Vector("D", n, about="1 where only the better model is right, −1 where only the worse is")
a = th.Real("a", fixed=True, about="the chance that only the better model is right")
b = th.Real("b", fixed=True, about="the chance that only the worse model is right")

lead = claim.define("lead", Sum(D[i], i), "how many more points the better model gets right")
reversal = claim.define("reversal", P(lead < 0), "the chance that the worse model scores higher")
factorial = claim.define("factorial", th.Product(Cases((i + 1, i < u), otherwise=1), i), "u!", of=u)
ways = factorial(n) / (factorial(v) * factorial(w) * factorial(n - v - w))
chance = Cases(
    (ways * a**v * b**w * (1 - a - b) ** (n - v - w), (v < w) & (v + w <= n)), otherwise=0
)

win, loss, assume = Eq(D[i], 1), Eq(D[i], -1), claim.assume
scored = assume("right-or-wrong", ForAll(i, th.Or(win, loss, Eq(D[i], 0))), "Each point counts 1.")
chances = assume("chances", ForAll(i, And(Eq(P(win), a), Eq(P(loss), b))), "All points are alike.")
independent = assume("independent", th.Independent(D), "The points are independent.")
spread = a + b - (a - b) ** 2
tail, mean = Eq(reversal, Sum(Sum(chance, v), w)), Eq(E(lead), n * (a - b))
claim.conclude(tail, mean, Eq(Var(lead), n * spread))

# Proof of the mean and the variance
proof = claim.proof()
up, down = Indicator(win), Indicator(loss)
signed = proof.step(ForAll(i, Eq(D[i], up - down)), "A point is won, lost or drawn.", by=[scored])
squared = proof.step(ForAll(i, Eq(D[i] ** 2, up + down)), "Only a draw squares to 0.", by=[scored])
first = proof.step(ForAll(i, Eq(E(D[i]), a - b)), "Average.", by=[signed.expected(), chances])
second = proof.step(ForAll(i, Eq(E(D[i] ** 2), a + b)), "Again.", by=[squared.expected(), chances])
pairs = proof.step(
    ForAll((i, j), Eq(E(D[i] * D[j]), (a - b) ** 2 + spread * th.Identity(n)[i, j])),
    "Different points are uncorrelated.",
    by=[independent, first, second],
)
proof.step(mean, "The means add up.", by=[lead, first])
proof.step(Eq(Var(lead), n * spread), "So do the variances.", by=[lead, first, pairs])


# Evidence
def contest(n: int = 2, a: float = 1 / 2, b: float = 1 / 4, spoil: Any = None) -> th.World:
    probability, D = impl.outcomes(impl.Finite([1, -1, 0], [a, b, 1 - a - b]).iid(n))
    reversal = batched(partial(impl.reversal_chance, n), a, b)
    world = th.World(probability, n=n, a=a, b=b, D=D, reversal=reversal)
    return world.replace(D=spoil(D), reversal=None) if spoil else world


claim.example("Two points, with a = 1/2 and b = 1/4.", contest)
shares = th.strategies.fractions(1 / 8, 1 / 2, 8)
claim.search("Up to five points.", contest, n=st.integers(1, 5), a=shares, b=shares)
for assumption, text, spoil in [
    (scored, "Each draw is scored as half a loss.", lambda D: D - (D == 0) / 2),
    (chances, "On the second point the models change roles.", lambda D: D * [1, -1]),
    (independent, "One point is in the test set twice.", lambda D: D[:, [0, 0]]),
]:
    claim.counterexample(assumption, text, contest, spoil=spoil)
claim.near_miss(Eq(P(lead <= 0), Sum(Sum(chance, v), w)), "A tie is a reversal.", contest)
claim.near_miss(Eq(Var(lead), n * (a + b)), "Each disagreement adds 1 to the variance.", contest)

# Remark
thousand = claim.remark("thousand-points", "On 1,000 points the chance is 0.291048.")
A, B = Fraction("0.0525"), Fraction("0.0475")
thousand.assume("close", And(Eq(n, 1000), Eq(a, A), Eq(b, B)), "The accuracies differ by 0.005.")
found = th.Real("found", fixed=True, computed="impl.reversal_chance(1000, 0.0525, 0.0475)")
thousand.conclude(Eq(P(lead < 0), found), abs(found - Fraction("0.291048")) <= Fraction("5e-7"))


def test_sets(rng: np.random.Generator, size: int) -> th.World:
    leads = rng.multinomial(1000, np.array([A, B, 1 - A - B], dtype=float), size) @ [1, -1, 0]
    return th.World(n=1000, a=A, b=B, lead=leads, found=impl.reversal_chance(1000, A, B))


thousand.simulate("Random test sets.", test_sets, resolution=0.01)


@claim.figure(
    "The law of the better model's lead, with a = 0.0525 and b = 0.0475.",
    slider="test points n",
    values=[100, 300, 1000, 3000],
    start=1000,
)
def leads(rng: np.random.Generator, n: int) -> th.Plot:
    law, values = impl.lead_law(n, A, B), np.arange(-n, n + 1)
    sides = {"the worse scores higher": values < 0, "it does not": values >= 0}
    seen = law > 1e-5
    return th.Plot(
        *(th.Bars(label, values[side & seen], law[side & seen]) for label, side in sides.items()),
        x="lead, in test points",
        y="probability",
        note=f"The worse model scores higher with the chance {law[:n].sum():.6f}.",
    )
