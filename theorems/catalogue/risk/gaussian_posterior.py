from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from sympy import stats

import impl
import theorems as th
from theorems import E, Eq, Exp, Indicator, Log, Ne, NormalCDF, P
from theorems.theory.bayes import define_posterior

ORDER = 100
claim = th.Claim(
    "gaussian-posterior",
    "Two Gaussians with one covariance matrix have affine log-odds",
    title_ja="共分散が等しい正規分布の事後確率",
    theorem="""If two classes have Gaussian densities with one covariance matrix, the log-odds are
    an affine function of the input, and the posterior is their logistic function.""",
    idea="""The logarithm of a Gaussian density is quadratic in x. If two classes share their
    covariance matrix, they share the quadratic term, and it cancels from the log-odds. So the
    best boundary is a hyperplane, and the posterior is that of logistic regression.""",
)

# Statement
p = th.Size("p", about="the dimension")
x = th.Vector("x", p, about="an input")
mu0, mu1 = (th.Vector(f"mu{k}", p, fixed=True, about=f"the mean of class {k}") for k in (0, 1))
A0, A1 = (
    th.Matrix(f"A{k}", p, p, fixed=True, about=f"the inverse covariance matrix of class {k}")
    for k in (0, 1)
)
c = th.Function("c", fixed=True, about="a Gaussian's normalising constant, √det(A/2π)")
prior = th.Real("prior", fixed=True, latex=r"\pi_1", about="the probability of class 1")

exponent0, exponent1 = -((x - mu0) @ A0 @ (x - mu0)) / 2, -((x - mu1) @ A1 @ (x - mu1)) / 2
p0 = claim.define("p0", c(A0) * Exp(exponent0), "the density of class 0 at x")
p1 = claim.define("p1", c(A1) * Exp(exponent1), "the density of class 1 at x")
odds, eta, L = define_posterior(claim, prior, p0, p1)
w = claim.define("w", A0 @ (mu1 - mu0), "the slope")
prior_odds = prior / (1 - prior)
b = claim.define("b", Log(prior_odds) - w @ (mu0 + mu1) / 2, "the intercept")

shared = claim.assume("one-covariance", Eq(A1, A0), "The classes have the same covariance matrix.")
symmetric = claim.assume("symmetric", Eq(A0.T, A0), "Its inverse is symmetric.")
proper = claim.assume(
    "proper-density",
    c(A0) > 0,
    "The normalising constant is positive.",
    no_counterexample="Every density has a positive constant; with 0 the odds would be 0/0.",
)
both = claim.assume(
    "both-classes",
    th.And(prior > 0, prior < 1),
    "Both classes occur.",
    no_counterexample="With one class alone, the log-odds and the intercept are not finite.",
)
claim.conclude(Eq(L, w @ x + b), Eq(eta, Exp(L) / (1 + Exp(L))))

# Proof
proof = claim.proof()
e0 = proof.let("e0", exponent0, "the exponent of class 0")
e1 = proof.let("e1", exponent1, "the exponent of class 1")
densities = proof.step(
    th.And(Eq(p0, c(A0) * Exp(e0)), Eq(p1, c(A0) * Exp(e1))),
    "The densities have the same constant.",
    by=[p0, p1, e0, e1, shared],
)
split = prior_odds * (Exp(e1) / Exp(e0))
divisor = proof.step(p0 > 0, "It is positive.", by=[densities, proper])
ratio = proof.step(
    Eq(odds, prior_odds * (p1 / p0), split),
    "So it cancels.",
    by=[odds, densities, divisor, proper, both],
)
some = proof.step(odds > 0, "The odds are positive.", by=[ratio, both])
logarithm = proof.step(
    Eq(L, Log(split), Log(prior_odds) + e1 - e0), "Take the logarithm.", by=[L, ratio, both]
)
affine = proof.step(
    Eq(L, w @ x + b),
    "The term that is quadratic in x is the same in both exponents.",
    by=[logarithm, e0, e1, w, b, shared, symmetric],
)
undone = th.law("exp-of-log").at(odds)
back = proof.step(Eq(Exp(L), odds), "The exponential undoes the logarithm.", by=[L, some, undone])
proof.qed("Put that into the odds.", by=[affine, back, eta])


# Evidence
def constant(inverse: np.ndarray) -> np.ndarray:
    return np.sqrt(np.linalg.det((inverse + inverse.mT) / (4 * np.pi)))


def classes(means: Any, covariance: Any, prior: float, x: Any) -> th.World:
    law, inverse = impl.GaussianClasses(means, covariance, prior), np.linalg.inv(covariance)
    p0, p1 = law.densities(x).T
    return th.World(
        **{"p": len(inverse), "x": x, "mu0": means[0], "mu1": means[1], "prior": prior},
        **{"A0": inverse, "A1": inverse, "c": constant, "p0": p0, "p1": p1},
        **{"eta": law.posterior(x), "L": law.log_odds(x), "w": law.coef, "b": law.intercept},
    )


def inverses(A0: Any, A1: Any) -> th.World:
    return th.World(p=2, x=[0, 2], mu0=[0, 0], mu1=[1, 0], A0=A0, A1=A1, c=constant, prior=1 / 2)


@st.composite
def small_problems(draw: st.DrawFn) -> tuple[Any, ...]:
    size = draw(st.integers(1, 3))
    factor = draw(th.strategies.arrays((size, size), -1, 1))
    *means, x = draw(th.strategies.arrays((3, size), -2, 2))
    prior = draw(th.strategies.fractions(1 / 8, 7 / 8, 8))
    return means, factor @ factor.T + np.eye(size), prior, x


COVARIANCE = [[2, 1, 1], [1, 3, -1], [1, -1, 4]]
SPACE = {"means": [[0, 1, -1], [1, 2, 1]], "covariance": COVARIANCE, "prior": 0.3}
plane = partial(classes, means=[[0, 0], [3, 0]], covariance=[[2, 1], [1, 2]], prior=1 / 2, x=[1, 2])
claim.example("Two equally likely classes in the plane, with correlation 1/2.", plane)
claim.search(
    "Any means, covariance and prior in up to three dimensions.",
    lambda problem: classes(*problem),
    problem=small_problems(),
)
claim.simulate(
    "Inputs drawn from two classes in three dimensions, checked on every draw.",
    lambda rng, size: classes(**SPACE, x=impl.GaussianClasses(**SPACE).sample(rng, size).X),
)

skew = [[2, 0], [1, 2]]
claim.counterexample(
    shared, "Class 1 is half as wide, so x² survives.", inverses, A0=np.eye(2), A1=4 * np.eye(2)
)
claim.counterexample(
    symmetric, "The densities see only the symmetric part of A.", inverses, A0=skew, A1=skew
)
claim.near_miss(Eq(L, (mu1 - mu0) @ x + b), "The slope is the difference of the means.", plane)
claim.near_miss(
    Eq(L, w @ (x - (mu0 + mu1) / 2)),
    "The boundary passes through the midpoint, whatever the priors.",
    lambda: plane(prior=1 / 4),
)

# Remark
risk = claim.remark(
    "bayes-risk",
    "The Bayes risk depends only on the prior and the Mahalanobis distance between the means.",
)
Y = th.Real("Y", below=2, about="the class from which x was drawn")
Sigma = th.Matrix("Sigma", p, p, fixed=True, about="the covariance matrix")
centre, u = mu0 + Y * (mu1 - mu0), th.Variable("u")
Phi = risk.define("Phi", NormalCDF(u), "the standard normal distribution function", of=u)
d = risk.define("d", th.Sqrt(w @ (mu1 - mu0)), "the Mahalanobis distance")
t = risk.define("t", Log(prior_odds), "the log-odds of the prior")
tails = (1 - prior) * Phi(t / d - d / 2) + prior * Phi(-t / d - d / 2)
rarer = th.Min(prior, 1 - prior)
R_star = risk.define("R_star", th.Cases((tails, d > 0), otherwise=rarer), "the Bayes risk")
drawn = risk.assume(
    "gaussian-classes",
    th.And(Eq(E(Y), prior), th.Gaussian(x, centre, Sigma, given=Y), Eq(Sigma @ A0, th.Identity(p))),
    "Y follows the prior, and x the Gaussian of its class.",
)
wrong = Ne(Indicator(L > 0), Y)
risk.conclude(Eq(P(wrong), R_star))

proof = risk.proof()
D = proof.let("D", w @ (Sigma @ w), "the variance along w")
residual = th.law("gaussian-vector-residual", x=x, M=centre, S=Sigma, C=Y)
noise = proof.use(residual, "About its centre, x has the same law in both classes.", by=[drawn])
along = th.law("gaussian-combination", x=x - centre, m=0 * w, S=Sigma, a=w)
projected = proof.use(along, "So has its component along w.", by=[noise])
N = proof.let("N", w @ (x - centre), "that component")
normal = proof.step(th.Gaussian(N, 0, D), "Its mean is 0.", by=[projected, N, D])
unrelated = proof.step(th.Independent(x - centre, Y), "The noise ignores the class.", by=[noise])
free = proof.step(th.Independent(N, Y), "So does N.", by=[unrelated, N])
moments = proof.use(th.law("gaussian-moments", X=N, m=0, v=D), "Its variance is D.", by=[normal])
undo = proof.step(Eq(Sigma @ w, mu1 - mu0), "Σ undoes A₀.", by=[w, drawn])
spread = proof.step(Eq(w @ (mu1 - mu0), D), "So D is the squared distance.", by=[undo, D])
proof.step(w @ (mu1 - mu0) >= 0, "That has a root.", by=[spread, moments])
root = proof.step(th.And(Eq(th.Sqrt(D), d), Eq(D, d**2)), "D is d².", by=[d, spread, moments])
score = proof.step(
    Eq(L, N + t + (2 * Y - 1) * D / 2), "Write L by N.", by=[affine, b, N, t, spread]
)
low, high = -t - D / 2, D / 2 - t
errs = proof.step(
    Eq(Indicator(wrong), (1 - Y) * (1 - Indicator(N <= high)) + Y * Indicator(N <= low)),
    "The rule errs when N carries L across 0.",
    by=[score],
)
mixed = proof.step(
    Eq(P(wrong), (1 - prior) * (1 - P(N <= high)) + prior * P(N <= low)),
    "Average over the class.",
    by=[errs.expected(), free, drawn],
)
with proof.suppose(d > 0, "Let the means differ.") as apart:
    cdf = proof.use(
        th.law("gaussian-cdf", X=N, m=0, v=D), "Φ gives its tails.", by=[normal, apart, root]
    )
    scaled = proof.step(
        th.And(Eq(low / th.Sqrt(D), -t / d - d / 2), Eq(high / th.Sqrt(D), d / 2 - t / d)),
        "Standardise the two ends.",
        by=[root, apart],
    )
    mirror = th.law("normal-cdf-symmetric").at(d / 2 - t / d)
    distinct = proof.step(
        Eq(P(wrong), tails),
        "Φ is symmetric.",
        by=[mixed, cdf.at(low), cdf.at(high), scaled, mirror, Phi],
    )
with proof.suppose(Eq(D, 0), "Let the means be equal.") as same:
    crosses = th.Cases((Indicator(N <= -t), t > 0), otherwise=1 - Indicator(N <= -t))
    sign = proof.step(crosses >= 0, "An indicator is never negative.")
    far = proof.step(t**2 * crosses <= N**2, "To carry L across 0, N must reach the size of t.")
    likelier = proof.step(
        th.And(th.Iff(t > 0, 2 * prior > 1), th.Iff(t < 0, 2 * prior < 1)),
        "The sign of t names the commoner class.",
        by=[
            t,
            both,
            th.law("log-increasing").at(prior_odds, 1),
            th.law("log-increasing").at(1, prior_odds),
        ],
    )
    equal = proof.step(
        Eq(P(wrong), rarer),
        "N has no variance, so the rule errs on the rarer class.",
        by=[mixed, sign.expected(), far.expected(), moments, same, likelier],
    )
proof.qed("So in either case.", by=[distinct, equal, root, R_star, some])


def classified(rng: np.random.Generator, size: int, **changes: Any) -> th.World:
    law = impl.GaussianClasses(**SPACE | changes)
    X, y = law.sample(rng, size)
    return classes(**SPACE | changes, x=X).replace(Y=y, Sigma=COVARIANCE, R_star=law.bayes_risk)


def on_a_line(width: int = 1) -> th.World:
    """Class 0 is N(0, 1), and class 1 has the mean 2 and this standard deviation."""
    Z, half = stats.Normal("Z", 0, 1), Fraction(1, 2)
    world = th.World([half, half], p=1, Y=[0, 1], x=[[Z], [2 + width * Z]], mu0=[0], mu1=[2])
    return world.replace(A0=[[1]], A1=[[1]], Sigma=[[1]], c=lambda A: 1, prior=half)


risk.derive("N(0, 1) against N(2, 1), equally likely.", on_a_line)
simulation = risk.simulate("Two classes in three dimensions.", classified, resolution=0.008)
for text, changes in [
    ("Equal means, where only the prior helps.", {"means": np.ones((2, 3)), "prior": 0.7}),
    ("The first classes, where class 1 has the probability 0.9.", {"prior": 0.9}),
]:
    risk.simulate(text, partial(classified, **changes), resolution=0.03)
risk.counterexample(drawn, "Class 1 is twice as wide as Σ says.", on_a_line, width=2)
risk.near_miss(Eq(P(wrong), Phi(-d / 2)), "The prior does not matter.", simulation)


@claim.figure(
    """Two classes with the same covariance. The Bayes boundary is straight, but here it is at right
    angles to the line between the means only when the features are uncorrelated.""",
    slider="correlation",
    values=[-0.8, -0.4, 0, 0.4, 0.8],
    start=0.4,
)
def boundary(rng: np.random.Generator, correlation: float) -> th.Plot:
    law = impl.GaussianClasses([[-1, 0], [1, 0]], [[1, correlation], [correlation, 1]])
    (X, y), heights = law.sample(rng, 200), np.array([-4, 4])
    return th.Plot(
        *(th.Dots(f"class {k}", *X[y == k].T) for k in (0, 1)),
        th.Line("log-odds 0", -(law.intercept + law.coef[1] * heights) / law.coef[0], heights),
        x="first feature",
        y="second feature",
        x_range=(-5, 5),
        y_range=(-4, 4),
        note=f"The Bayes risk is {law.bayes_risk:.4f}.",
    )
