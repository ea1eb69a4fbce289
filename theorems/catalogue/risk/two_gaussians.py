import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, E, Eq, Exp, Iff, Indicator, Log, P, Sqrt
from theorems.theory.bayes import define_posterior

ORDER = 90
claim = th.Claim(
    "two-gaussians",
    "For the densities of N(0, 1) and N(2, 1), equally likely, the best threshold is the midpoint",
    number="1.12",
    title_ja="2つの正規分布のベイズ分類（N(0, 1) と N(2, 1) の場合）",
    theorem="""If two equally likely classes have the densities of N(0, 1) and N(2, 1), the log-odds
    at x are 2x − 2. So class 1 is the more probable exactly when x > 1.""",
    idea="""One class is N(0, 1), the other is N(2, 1), and they are equally likely. The two bells
    have the same shape, so x² cancels from the logarithm of their ratio and a straight line is
    left. It crosses zero where the bells cross, at x = 1. They overlap, so even this best rule
    errs on about one point in six.""",
)

# Statement
x, u = th.Real("x", about="an input"), th.Variable("u")
prior = th.Real("prior", fixed=True, latex=r"\pi_1", about="the probability of class 1")
p0 = th.Real("p0", about="the density of class 0 at x")
p1 = th.Real("p1", about="the density of class 1 at x")

phi = claim.define("phi", Exp(-(u**2) / 2) / Sqrt(2 * th.pi), "the standard normal density", of=u)
odds, eta, L = define_posterior(claim, prior, p0, p1)

first = claim.assume("class-0", Eq(p0, phi(x)), "Class 0 is N(0, 1).")
second = claim.assume("class-1", Eq(p1, phi(x - 2)), "Class 1 is N(2, 1).")
equal = claim.assume("equal-priors", Eq(prior, Fraction(1, 2)), "The classes are equally likely.")
class_1_wins = eta > Fraction(1, 2)
claim.conclude(Eq(L, 2 * x - 2), Iff(class_1_wins, x > 1), lead=1)

# Proof
proof = claim.proof()
positive = proof.step(And(p0 > 0, p1 > 0), "Both densities are positive.", by=[first, second, phi])
quotient = Exp(-((x - 2) ** 2) / 2) / Exp(-(x**2) / 2)
ratio = proof.step(
    Eq(odds, quotient), "The priors and the constants cancel.", by=[odds, equal, first, second, phi]
)
line = proof.step(Eq(L, Log(quotient), 2 * x - 2), "In the logarithm x² cancels.", by=[L, ratio])
some = proof.step(odds > 0, "The odds are positive.", by=[ratio])
increasing = th.law("log-increasing").at(odds, 1)
even = proof.step(
    Iff(odds > 1, L > 0), "The logarithm is increasing, and zero at 1.", by=[L, some, increasing]
)
likelier = proof.step(
    Iff(class_1_wins, odds > 1), "Class 1 is the likelier when its odds exceed 1.", by=[eta, some]
)
proof.qed("The line 2x − 2 is positive to the right of 1.", by=[line, even, likelier])


# Evidence
def bells(means: ArrayLike = (0, 2), prior: float = 1 / 2) -> impl.GaussianClasses:
    return impl.GaussianClasses(np.reshape(means, (2, 1)), [[1]], prior)


def at(x: ArrayLike, **changes: Any) -> th.World:
    law, inputs = bells(**changes), np.asarray(x)[..., None]
    p0, p1 = law.densities(inputs).T
    return th.World(
        x=x, prior=law.prior, p0=p0, p1=p1, eta=law.posterior(inputs), L=law.log_odds(inputs)
    )


claim.example("At x = 3/2, half a unit to the right of the threshold.", at, x=3 / 2)
claim.exact("On the threshold itself.", at, x=1)
claim.search("Inputs from −4 to 6.", at, x=th.strategies.fractions(-4, 6, 16))
claim.simulate(
    "Inputs drawn from the two classes, checked on every draw.",
    lambda rng, size: at(bells().sample(rng, size).X[:, 0]),
)

claim.counterexample(first, "Class 0 is N(1, 1).", at, x=5 / 4, means=(1, 2))
claim.counterexample(second, "Class 1 is N(3, 1).", at, x=5 / 4, means=(0, 3))
claim.counterexample(equal, "Class 1 has probability 1/4.", at, x=5 / 4, prior=1 / 4)
claim.near_miss(Eq(L, x - 1), "The log-odds are the distance from the threshold.", at, x=3 / 2)
claim.near_miss(Eq(L, 4 * x - 4), "The exponent has no factor 1/2.", at, x=3 / 2)

# Remark
risk = claim.remark("bayes-risk", "The Bayes risk is Φ(−1), about 0.1587.", assumes=[])
Y = th.Real("Y", below=2, about="the class")
Z = th.Real("Z", about="standard normal noise")
Phi = th.Function("Phi", fixed=True, about="the standard normal distribution function")
X = risk.define("X", 2 * Y + Z, "the input")
wrong = risk.define("wrong", Indicator(th.Ne(Indicator(X > 1), Y)), "1 if the threshold 1 errs")
R_star = risk.define("R_star", E(wrong), "its risk, the least of all: it picks the likelier class")
tails = risk.assume(
    "normal-tails",
    And(Eq(P(Z <= -1), Phi(-1)), Eq(P(Z > 1), Phi(-1))),
    "Each tail of the noise beyond 1 has probability Φ(−1).",
)
apart = risk.assume("independent-noise", th.Independent(Y, Z), "Both classes have the same noise.")
risk.conclude(Eq(R_star, Phi(-1)))
proof = risk.proof()
cases = proof.step(
    Eq(wrong, (1 - Y) * Indicator(Z > 1) + Y * Indicator(Z <= -1)),
    "The rule errs when the noise carries the input across the threshold.",
    by=[wrong, X],
)
proof.qed(
    "Either class does so with probability Φ(−1).", by=[cases.expected(), R_star, apart, tails]
)

normal_cdf = np.vectorize(lambda z: (1 + math.erf(z / math.sqrt(2))) / 2)
TAIL = float(normal_cdf(-1))


def lumped(noise: Callable[..., Any] = lambda y, z: z) -> th.World:
    """Only the tails matter, so the noise is lumped into three values."""
    three_values = impl.Finite([-2, 0, 2], [TAIL, 1 - 2 * TAIL, TAIL])
    probability, y, z = impl.outcomes(impl.Finite([0, 1]), three_values)
    return th.World(probability, Y=y, Z=noise(y, z), Phi=normal_cdf)


def classified(rng: np.random.Generator, size: int) -> th.World:
    X, y = bells().sample(rng, size)
    errors = impl.zero_one_loss(y, bells().log_odds(X) > 0)
    return th.World(Y=y, Z=X[:, 0] - 2 * y, wrong=errors, Phi=normal_cdf)


risk.example(
    "The noise, lumped into its two tails and its middle.",
    lambda: lumped().replace(R_star=bells().bayes_risk),
)
simulation = risk.simulate("Points from the two classes.", classified, resolution=0.01)
risk.counterexample(tails, "There is no noise.", lumped, noise=lambda y, z: 0 * z)
risk.counterexample(
    apart,
    "Large noise always points towards the other class.",
    lumped,
    noise=lambda y, z: abs(z) * (1 - 2 * y),
)
risk.near_miss(Eq(R_star, Phi(-2)), "The whole distance between the means counts.", simulation)


@claim.figure(
    """Each class's density, times its prior. The best rule picks the higher curve, and its risk
    is the area under the lower one. As class 1 grows more common, the threshold moves away from
    it.""",
    slider="probability of class 1",
    values=[0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95],
    start=0.5,
)
def overlap(rng: np.random.Generator, prior: float) -> th.Plot:
    law, grid, edges = bells(prior=prior), np.linspace(-3, 5, 81), np.linspace(-3, 5, 21)
    curves, (X, y) = law.densities(grid[:, None]) * [1 - prior, prior], law.sample(rng, 20_000)
    threshold, middles = -law.intercept / law.coef[0], (edges[1:] + edges[:-1]) / 2
    seen = [np.histogram(X[y == k], edges)[0] / (len(y) * np.diff(edges)) for k in (0, 1)]
    return th.Plot(
        *(th.Dots(f"class {k}", middles, seen[k]) for k in (0, 1)),
        *(th.Line(f"class {k}", grid, curves[:, k]) for k in (0, 1)),
        th.Line("best threshold", threshold, [0, 0.4]),
        x="input x",
        y="prior × density",
        y_range=(0, 0.4),
        note=f"The threshold is {threshold:.2f}, and the Bayes risk is {law.bayes_risk:.4f}.",
    )
