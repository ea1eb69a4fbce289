from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from sympy import stats
from sympy.stats.rv import RandomSymbol

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Implies, Norm2, Trace
from theorems.catalogue._shared.designs import SIGNS, linear_model
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.linear import LinearModel, gaussian_rows
from theorems.theory.wishart import capped_gain, mean_gain, mean_projection

ORDER = 70
claim = th.Claim(
    "double-descent",
    "The risk of minimum-norm least squares peaks at p = n and then falls again",
    title_ja="二重降下",
    theorem="""With n standard Gaussian inputs of p features and white noise of variance σ²,
    minimum-norm least squares has the excess risk σ²p/(n − p − 1) for p ≤ n − 2, and ‖β‖²(1 − n/p)
    + σ²n/(p − n − 1) for p ≥ n + 2.""",
    idea="""With about as many features as points, there is barely one way to fit the data, and it
    magnifies the noise without limit. With many more features there are many ways, and the
    shortest of them is calm again, at the price of missing the part of β that the inputs do not
    span. So the U-shaped curve of test error against model size is no theorem.""",
)

# Statement
model = LinearModel(claim)
n, p, X, beta, eps, sigma2 = model.n, model.p, model.X, model.beta, model.eps, model.sigma2
u = th.Variable("u")
X_plus = th.Matrix("X_plus", p, n, latex="X^{+}", about="the pseudo-inverse of X")

beta_hat = claim.define("beta_hat", X_plus @ (X @ beta + eps), "the shortest least-squares fit")
excess = claim.define("excess", E(Norm2(beta_hat - beta)), "the excess risk at an isotropic input")
P = claim.define("P", X_plus @ X, "the projection on the span of the inputs")
gain = claim.define("gain", Trace(X_plus.T @ X_plus), "how much the fit magnifies the noise")
curve = claim.define(
    "curve",
    th.Cases(
        (sigma2 * u / (n - u - 1), u <= n - 2),
        (Norm2(beta) * (1 - n / u) + sigma2 * n / (u - n - 1), u >= n + 2),
        otherwise=th.oo,
    ),
    "the closed form for u features; it is infinite at the peak, as the risk is if there is noise",
    of=u,
)

gaussian = claim.assume(
    "gaussian-inputs",
    gaussian_rows(X),
    "The inputs are independent standard Gaussians, said by their moment generating function.",
)
shortest = claim.assume(
    "minimum-norm",
    And(Eq(P.T, P), Eq(P @ X_plus, X_plus), Eq(X @ P, X), Eq((X @ X_plus).T, X @ X_plus)),
    "X⁺ meets Penrose's conditions, so it gives the shortest least-squares solution.",
)
white = claim.assume(
    "white-noise",
    And(th.Independent(eps, (X, X_plus)), Eq(E(eps), 0), model.moments),
    "The noises are independent of the inputs, and uncorrelated with mean zero and variance σ².",
)
away = claim.assume(
    "away-from-the-peak",
    th.Or(p <= n - 2, p >= n + 2),
    "The numbers of features and points differ by at least 2.",
    no_counterexample="At the peak the risk is infinite, which no finite world shows.",
)
claim.conclude(Eq(excess, curve(p)))

# Proof
proof = claim.proof()
split = proof.step(
    Eq(excess, E(Norm2(beta - P @ beta)) + sigma2 * E(gain)),
    "The fit is Pβ + X⁺ε, and the cross term has mean zero.",
    by=[excess, beta_hat, P, gain, white],
)
projection = proof.step(Eq(P @ P, P), "P is a projection.", by=[shortest, P])
pythagoras = proof.step(
    Eq(Norm2(beta - P @ beta), Norm2(beta) - beta @ P @ beta),
    "So Pythagoras gives what it misses of β.",
    by=[projection, shortest],
)
any_inputs = Eq(excess, Norm2(beta) - beta @ E(P) @ beta + sigma2 * E(gain))
parts = proof.step(
    any_inputs, "So far the inputs may have any law.", by=[split, pythagoras.expected()]
)
isotropic = proof.use(
    mean_projection(proof, X, X_plus), "That applies here.", by=[gaussian, shortest, P]
)
wishart = proof.use(mean_gain(proof, X, X_plus), "So does that.", by=[gaussian, shortest, P])
facts: list[Any] = [parts, isotropic, wishart, P, gain, curve]
with proof.suppose(p <= n - 2, "With few features, the inputs span all of β.") as tall:
    before = proof.step(Eq(excess, curve(p)), "Only the noise remains.", by=[tall, *facts])
with proof.suppose(p >= n + 2, "With many, they span the share n/p of it on average.") as wide:
    after = proof.step(Eq(excess, curve(p)), "The rest adds to the noise.", by=[wide, *facts])
proof.qed("These are the two sides of the peak.", by=[before, after, away])


# Evidence
def closed_form(n: int, signal: float, variance: float) -> Callable[..., Any]:
    def at(p: float) -> float:
        return impl.min_norm_errors(n, int(p), signal=signal, noise_variance=variance).excess

    return np.vectorize(at)


def gaussian_inputs(n: int, p: int, signal: int = 2, variance: float = 1.5) -> Callable[..., Any]:
    def draw(rng: np.random.Generator, size: int) -> th.World:
        law = impl.GaussianLinear(np.full(p, (signal / p) ** 0.5), variance)
        X, y = law.sample(rng, size, n)
        basis, triangle = np.linalg.qr(X if p <= n else X.mT)
        inverse = np.linalg.solve(triangle, basis.mT)
        X_plus, beta_hat = inverse if p <= n else inverse.mT, impl.least_squares(X, y)
        world = linear_model(None, X, law.coef, y - X @ law.coef, variance).replace(X_plus=X_plus)
        return world.replace(beta_hat=beta_hat, u=[p], curve=closed_form(n, signal, variance))

    return draw


ONE_POINT = SIGNS.iid(2).iid(1)


def every_sample(
    designs: impl.Finite = ONE_POINT,
    coef: Any = (1, 1),
    noise: impl.Finite = SIGNS,
    invert: Any = np.linalg.pinv,
) -> th.World:
    probability, X, eps = impl.outcomes(designs, noise.iid(designs.values.shape[1]))
    beta_hat = impl.least_squares(X, impl.predict(X, coef) + eps)
    world = linear_model(probability, X, coef, eps, noise.variance)
    return world.replace(X_plus=invert(X), beta_hat=beta_hat)


def gaussian_column(slope: Any, variance: Any, inverted: bool = True) -> th.World:
    """Three standard Gaussian inputs of one feature, and noise that is in fact 0."""
    x = np.array([stats.Normal(f"x{k}", 0, 1) for k in range(3)])
    world = th.World(n=3, p=1, X=x[:, None], beta=[slope], eps=[0] * 3, sigma2=variance)
    return world.replace(X_plus=[x / (x @ x) if inverted else [0] * 3])


claim.example(
    """Three Gaussian inputs x of one feature. Then X⁺ = xᵀ/‖x‖², and the fit is β + x·ε/‖x‖². Its
    excess is σ² E[1/‖x‖²] = σ², since ‖x‖² is χ² with 3 degrees of freedom, and the curve gives
    σ²/(3 − 1 − 1). The values below check the case without noise, with β = 2.""",
    lambda: gaussian_column(slope=2, variance=0).replace(beta_hat=[2]),
)
few = claim.simulate(
    "24 points and 3 features.", gaussian_inputs(24, 3), resolution=0.02, chunk=512
)
many = claim.simulate(
    "3 points and 18 features.", gaussian_inputs(3, 18), resolution=0.06, chunk=512
)
claim.counterexample(
    gaussian,
    "Three inputs of ±1 have the right mean and variance, but give 1/3 in place of 1.",
    lambda: every_sample(impl.Finite([[-1], [1]]).iid(3), [0]).replace(T=np.ones((1, 3, 1))),
)
claim.counterexample(
    shortest,
    "There is no noise, but X⁺ = 0 ignores the data, and misses all of β = 1.",
    gaussian_column,
    **{"slope": 1, "variance": 0, "inverted": False},
)
claim.counterexample(
    white, "The noise is always 0, although σ² is 1.", gaussian_column, slope=0, variance=1
)
claim.near_miss(Eq(excess, sigma2 * p / n), "The fixed-design variance carries over.", few)
claim.near_miss(Eq(excess, sigma2 * n / (p - n - 1)), "Interpolation has no bias.", many)

# Remarks
general = claim.remark(
    "any-inputs",
    "For inputs of any law, the excess is what they miss of β plus the magnified noise.",
    assumes=[shortest, white],
)
general.conclude(any_inputs)
general.proof().qed("That is the part of the proof before the Gaussian law comes in.", by=[parts])
general.example(
    """One point x with two features. They and the noise are independent signs, and β = (1, 1).
    Then X⁺ = xᵀ/2, so the gain is 1/2 and E[P] = I/2: the excess is 2 − 1 + 1/2.""",
    every_sample,
)


def rotated_column() -> th.World:
    length, sigma = sympy.sqrt(stats.ChiSquared("Q", 3)), sympy.Symbol("sigma", positive=True)
    world = th.World(n=3, p=1, X=[[length], [0], [0]], X_plus=[[1 / length, 0, 0]], beta=[1])
    return world.replace(eps=[RandomSymbol(f"e{k}") for k in range(3)], sigma2=sigma**2)


general.derive(
    """Three Gaussian inputs of one feature, rotated onto the first axis. Their squared length Q is
    χ² with 3 degrees of freedom, and the gain 1/Q has the mean 1. So the excess is σ², as the
    curve says for n = 3 and p = 1.""",
    rotated_column,
)
general.search(
    "One of two designs of any rank, with two points and three features.",
    every_sample,
    designs=th.strategies.arrays((2, 2, 3), -1, 1).map(impl.Finite),
    coef=th.strategies.arrays(3),
    noise=th.strategies.distributions(centred=True),
)
general.counterexample(
    shortest,
    "The fit interpolates with the first feature alone.",
    lambda: every_sample(invert=lambda X: (X * [1, 0]).mT).replace(beta_hat=None),
)
general.counterexample(
    white,
    "The noise is always 0, although σ² is 1.",
    lambda: every_sample(noise=impl.Finite([0, 0])).replace(sigma2=1),
)

peak = claim.remark(
    "peak",
    "Where p is n − 1, n or n + 1, the excess risk is infinite: even if the excess given the inputs "
    "is capped at σ²c, its mean grows without limit, like log c. So does that of the capped gain.",
    assumes=[gaussian, shortest, white],
)
c = th.Variable("c")
near = peak.assume("at-the-peak", And(n - 1 <= p, p <= n + 1), "p and n differ by at most 1.")
noisy = peak.assume("noisy", sigma2 > 0, "There is noise.")
error = E(Norm2(beta_hat - beta), given=(X, X_plus))
given_inputs = peak.define("r", error, "the excess risk, given the inputs")
growth, capped_excess = th.Log(1 + 2 * c) / 2, th.Min(given_inputs, sigma2 * c)
capped = ForAll(c, Implies(c > 0, E(th.Min(gain, c)) >= growth))
unbounded = ForAll(c, Implies(c > 0, E(capped_excess) >= sigma2 * growth))
infinite = Eq(curve(p), th.oo)
peak.conclude(capped, unbounded, infinite)
proof = peak.proof()
heavy = proof.use(
    capped_gain(proof, X, X_plus), "Its conditions hold here.", by=[gaussian, shortest, P, near]
)
conditional = proof.step(
    Eq(given_inputs, Norm2(beta - P @ beta) + sigma2 * gain),
    "The fit is Pβ + X⁺ε, and the cross term has mean zero.",
    by=[given_inputs, beta_hat, P, gain, white],
)
lower = proof.step(
    ForAll(c, sigma2 * th.Min(gain, c) <= capped_excess),
    "The missed part of β adds to the risk.",
    by=[conditional, noisy],
)
proof.qed("Take expectations.", by=[heavy, gain, lower.expected(), noisy, curve, near])
peak.simulate(
    "Two points and one feature, with caps from 1 to 30.",
    lambda rng, size: gaussian_inputs(2, 1)(rng, size).replace(curve=None, c=[1, 5, 30]),
    only=capped,
    resolution=0.02,
    bounds=(-3, 30),
)


def three_features(rng: np.random.Generator, size: int) -> th.World:
    world = gaussian_inputs(2, 3)(rng, size)
    X, X_plus, coef = (world.values[name] for name in ("X", "X_plus", "beta"))
    missed, magnified = coef - X_plus @ X @ coef, np.sum(X_plus**2, axis=(1, 2))
    return world.replace(c=[1, 5], r=np.sum(missed**2, axis=1) + world.values["sigma2"] * magnified)


peak.simulate(
    "Two points and three features, where impl reports an infinite excess too.",
    three_features,
    only=[unbounded, infinite],
    resolution=0.02,
    bounds=(-2, 8),
    replicates=256,
)

shape = claim.remark(
    "no-u-shape",
    "With ‖β‖² < (n − 1)σ², the curve is higher at n − 2 features than at 1, and higher at n + 2 "
    "than at 2n + 1. It need not fall all the way: after the peak it may dip and rise again.",
    assumes=[],
)
large = shape.assume("four-points", n >= 4, "There are at least four points.")
weak = shape.assume("weak-signal", Norm2(beta) < (n - 1) * sigma2, "The signal is not too strong.")
shape.conclude(curve(1) < curve(n - 2), curve(2 * n + 1) < curve(n + 2))
proof = shape.proof()
signal = proof.step(Norm2(beta) >= 0, "A squared norm is never negative.")
positive = proof.step(sigma2 > 0, "So there is noise.", by=[signal, weak, large])
rising = proof.step(
    And(curve(1) < sigma2, sigma2 < curve(n - 2)),
    "Before the peak the curve climbs past σ².",
    by=[curve, large, positive],
)
high = proof.step(
    curve(n + 2) >= n * sigma2, "Just after it the noise alone gives nσ².", by=[curve, signal]
)
low = proof.step(
    curve(2 * n + 1) <= Norm2(beta) + sigma2, "Later the noise gives only σ².", by=[curve, signal]
)
proof.qed("With a weak signal, that is less.", by=[rising, high, low, weak])


def along_the_curve(n: int, coef: float, variance: float) -> th.World:
    sizes = [*range(1, n + 3), 2 * n, 2 * n + 1]
    values = closed_form(n, coef**2, variance)
    return th.World(n=n, p=1, beta=[coef], sigma2=variance, u=sizes, curve=values)


shape.example(
    """Four points, with ‖β‖² = σ² = 1. The curve is u/(3 − u) up to 2 features, infinite at 3, 4
    and 5, and 1 − 4/u + 4/(u − 5) from 6 on.""",
    along_the_curve,
    **{"n": 4, "coef": 1, "variance": 1},
)
shape.search(
    "Up to 30 points.",
    along_the_curve,
    n=st.integers(4, 30),
    coef=th.strategies.fractions(0, 1.5),
    variance=th.strategies.fractions(1, 4),
)


@claim.figure(
    """Minimum-norm least squares on 12 points with σ = 1. The expected risk is infinite at 11, 12
    and 13 features. Near there a mean of simulations is unreliable, and mostly too low.""",
    slider="signal ‖β‖²",
    values=[0.25, 1, 2, 4, 8],
    start=1,
)
def descent(rng: np.random.Generator, signal: float) -> th.Plot:
    sizes, tried, seen = np.arange(1, 49), [2, 4, 6, 8, 16, 18, 22, 30, 48], []
    for size in tried:
        law = impl.GaussianLinear(np.full(size, (signal / size) ** 0.5))
        seen.append(law.risk(impl.least_squares(*law.sample(rng, 60, 12))) - 1)
    return th.Plot(
        mean_dots("excess risk", tried, seen),
        th.Line("excess risk", sizes, closed_form(12, signal, 1)(sizes)),
        th.Line("predicting zero", [1, 48], signal),
        th.Line("p = n", 12, [0, 14]),
        x="number of features p",
        y="excess risk",
        y_range=(0, 14),
        note="The line is the theorem; dots are the means of 60 simulations, ± 2 standard errors.",
    )
