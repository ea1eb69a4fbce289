from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from sympy import stats

import impl
import theorems as th
from theorems import And, E, Eq, Exp, Iff, Indicator, Ne, NormalCDF, P, law

ORDER = 89
claim = th.Claim(
    "gaussian-bayes-risk",
    "Between two equally likely Gaussians of equal variance, no rule beats the midpoint",
    generalises=["two-gaussians"],
    title_ja="2つの正規分布のベイズリスク",
    theorem="""Let two equally likely classes be N(μ₀, σ²) and N(μ₁, σ²), with μ₀ < μ₁. The rule that
    cuts at the midpoint errs with the probability Φ(−(μ₁ − μ₀)/(2σ)), and no rule errs less. For
    means 2σ apart, as for N(0, 1) against N(2, 1), that is Φ(−1), about 0.1587.""",
    idea="""The midpoint rule errs when the noise carries a point half the distance towards the other
    mean. Saying 1 at an input pays for the density of class 0 there, and saves that of class 1. The
    second is the larger exactly beyond the midpoint.""",
)

# Statement
X, Y = th.Real("X", about="the input"), th.Real("Y", below=2, about="the class, 0 or 1")
mu0, mu1 = (th.Real(f"mu{k}", fixed=True, about=f"the mean of class {k}") for k in (0, 1))
sigma = th.Real("sigma", fixed=True, about="the standard deviation in each class")
f = th.Function("f", below=2, fixed=True, about="any classifier")
d, centre, midpoint = mu1 - mu0, mu0 + Y * (mu1 - mu0), (mu0 + mu1) / 2
errs, errs_midpoint = Ne(Y, f(X)), Ne(Y, Indicator(X > midpoint))
R = claim.define("R", P(errs), "the risk of f")
R_star = claim.define("R_star", P(errs_midpoint), "the risk of the midpoint rule")

bells = claim.assume(
    "gaussian-classes",
    th.Gaussian(X, centre, sigma**2, given=Y),
    "Each class is Gaussian about its mean, with the same variance.",
)
equal = claim.assume("equal-priors", Eq(E(Y), Fraction(1, 2)), "The classes are equally likely.")
ordered = claim.assume("ordered-means", mu0 < mu1, "Class 1 lies to the right.")
spread = claim.assume("positive-spread", sigma > 0, "The standard deviation is positive.")
tail = NormalCDF(-d / (2 * sigma))
standard = th.Implies(Eq(d, 2 * sigma), Eq(R_star, NormalCDF(-1)))
claim.conclude(Eq(R_star, tail), R_star <= R, standard)

# Proof
proof = claim.proof()
N = proof.let("N", X - centre, "the noise")
residual = proof.use(
    law("gaussian-residual", X=X, M=centre, v=sigma**2, C=Y),
    "Subtract the class's mean.",
    by=[bells],
)
noise = proof.step(
    And(th.Gaussian(N, 0, sigma**2), th.Independent(N, Y)), "That is N.", by=[residual, N]
)
normal = {"X": N, "m": 0, "v": sigma**2}
ratio = Exp((d * N - d**2 / 2) / sigma**2)


def by_noise(wrong: th.Formula, rule: Any, name: str) -> tuple[Any, Any]:
    """A rule's risk as the mean of the two classes' risks, and then under class 0 alone."""
    in_0, in_1 = rule(mu0 + N), rule(mu1 + N)
    cases = Eq(Indicator(wrong), (1 - Y) * in_0 + Y * (1 - in_1))
    split = proof.step(cases, f"Split the errors of {name} by class.", by=[N])
    halves = Eq(P(wrong), (E(in_0) + 1 - E(in_1)) / 2)
    mean = proof.step(
        halves, "Each class has half the weight.", by=[split.expected(), noise, equal]
    )
    shift = law("gaussian-shift", **normal, c=d, g=lambda z: rule(mu0 + z))
    moved = proof.use(shift, "Class 1 is class 0, weighted by a ratio.", by=[noise, spread])
    weighted = Eq(P(wrong), (1 + E(in_0 * (1 - ratio))) / 2)
    return mean, proof.step(weighted, "Put that in.", by=[mean, moved])


halves, best = by_noise(errs_midpoint, lambda x: Indicator(x > midpoint), "the midpoint rule")
cdf = proof.use(law("gaussian-cdf", **normal), "Φ gives the noise's tails.", by=[noise, spread])
root = proof.step(Eq(th.Sqrt(sigma**2), sigma), "σ is positive.", by=[spread])
mirror = law("normal-cdf-symmetric").at(d / (2 * sigma))
value = proof.step(
    Eq(R_star, tail),
    "In each class the rule errs on one tail.",
    by=[halves, R_star, cdf.at(d / 2), cdf.at(-d / 2), root, mirror],
)
unit = proof.step(th.Implies(Eq(d, 2 * sigma), Eq(-d / (2 * sigma), -1)), "Cancel σ.", by=[spread])
_, rival = by_noise(errs, f, "f")
exponent, beyond = ratio.args[0], mu0 + N > midpoint
sign = proof.step(
    Iff(exponent > 0, beyond), "The exponent changes sign there.", by=[ordered, spread]
)
crossing = proof.step(
    Iff(ratio > 1, beyond),
    "So the ratio exceeds 1 exactly beyond the midpoint.",
    by=[sign, law("exp-increasing").at(exponent, 0)],
)
here = proof.step(
    Indicator(beyond) * (1 - ratio) <= f(mu0 + N) * (1 - ratio),
    "The midpoint rule collects all the negative terms, and no others.",
    by=[crossing],
)
proof.qed("Take expectations.", by=[value, unit, best, rival, here.expected(), R, R_star])


# Evidence
def two_bells(
    means: Any = (0, 2),
    widths: Any = (1, 1),
    prior: Any = Fraction(1, 2),
) -> th.World:
    Z = stats.Normal("Z", 0, 1)
    X = [mean + width * Z for mean, width in zip(means, widths, strict=True)]
    world = th.World([1 - prior, prior], Y=[0, 1], X=X, mu0=means[0], mu1=means[1], sigma=widths[0])
    return world.replace(f=lambda x: sympy.Piecewise((1, x > 0), (0, True)))


def drawn(rng: np.random.Generator, size: int) -> th.World:
    X, y = impl.GaussianClasses([[-1], [3]], [[4]]).sample(rng, size)
    return th.World(X=X[:, 0], Y=y, mu0=-1, mu1=3, sigma=2, f=lambda x: abs(x) > 1)


claim.derive("N(0, 1) against N(2, 1), where the risk is Φ(−1). f cuts at 0.", two_bells)
claim.simulate("N(−1, 4) against N(3, 4). f says 1 where |x| > 1.", drawn, resolution=0.02)
claim.counterexample(bells, "Unequal variances: class 1 is N(2, 4).", two_bells, widths=(1, 2))
claim.counterexample(
    equal, "If 9 in 10 are of class 1, a cut at 0 wins.", two_bells, prior=Fraction(9, 10)
)
claim.counterexample(
    ordered, "With the means swapped, the rule is backwards.", two_bells, means=(2, 0)
)
claim.counterexample(
    spread, "σ = −1 gives the same laws, and the wrong tail.", two_bells, widths=(-1, -1)
)
claim.near_miss(Eq(R_star, NormalCDF(-d / sigma)), "The whole distance counts.", two_bells)
claim.near_miss(Eq(R_star, 2 * tail), "The two classes' tails add up.", two_bells)

# Remark
odds = claim.remark(
    "log-odds", "The log-odds change sign at the midpoint.", assumes=[ordered, spread]
)
L = odds.define(
    "L", ((X - mu0) ** 2 - (X - mu1) ** 2) / (2 * sigma**2), "the log of the densities' ratio"
)
odds.conclude(Iff(L > 0, X > midpoint))
odds.proof().qed("X² cancels.", by=[L, ordered, spread])
odds.example(
    "N(0, 1) against N(2, 1), at X = 3/2.",
    lambda: th.World(
        X=3 / 2, mu0=0, mu1=2, sigma=1, L=impl.GaussianClasses([[0], [2]], [[1]]).log_odds([3 / 2])
    ),
)


@claim.figure("The risk of each threshold for N(0, 1) against N(2, 1). The midpoint attains Φ(−1).")
def thresholds(rng: np.random.Generator) -> th.Plot:
    classes, cuts = impl.GaussianClasses([[0], [2]], [[1]]), np.linspace(-1, 3, 21)
    X, y = classes.sample(rng, 20_000)
    return th.Plot(
        th.Dots(
            "errors on 20,000 draws",
            cuts,
            impl.empirical_risk(y, cuts[:, None] < X.T, impl.zero_one_loss),
        ),
        th.Line("Φ(−1)", cuts, classes.bayes_risk),
        x="threshold",
        y="risk",
    )
