from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy.stats.rv import RandomSymbol

import impl
import theorems as th
from theorems import And, Array, E, Eq, ForAll, Identity, Implies, Norm2, Sum, Var
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.designs import INTERCEPT, SIGNS, SKEWED, linear_model, small_designs
from theorems.theory.linear import LinearModel, uncorrelated

ORDER = 30
claim = th.Claim(
    "ridge-variance",
    "Ridge trades variance for bias, and a little of it beats least squares",
    title_ja="リッジ回帰のバイアスとバリアンス",
    theorem="""In a correct linear model of full rank with white noise, along a direction with
    squared singular value d and true coefficient θ, ridge has the squared bias (nλθ/(d + nλ))² and
    the variance σ²d/(d + nλ)². It has a smaller mean squared error than least squares whenever λ >
    0 and nλ‖β‖² ≤ 2σ².""",
    idea="""Along each singular direction of the design, ridge multiplies the least-squares
    coefficient by a factor below 1. Near λ = 0 the variance falls in proportion to λ, while the
    squared bias grows only like λ². So a small enough penalty always pays.""",
)

# Statement
model = LinearModel(claim, fixed=True)
n, p, X, beta, eps, sigma2 = model.n, model.p, model.X, model.beta, model.eps, model.sigma2
i, k, j = model.i, th.Index("k", n), th.Index("j", p)
V = th.Matrix("V", p, p, fixed=True, about="the singular directions of X, one in each row")
d = th.Vector("d", p, fixed=True, about="the squared singular values")
beta_hat = th.Function("beta_hat", p, about="the fit at each weight; at 0, least squares")
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="a penalty weight")
mu = th.Real("mu", fixed=True, about="a larger one")
w = th.Variable("w", about="any weight")

y = claim.define("y", X @ beta + eps, "the responses")
theta = claim.define("theta", V @ beta, "the true coefficients along the directions")
along = (V @ beta_hat(w))[j]
bias2 = claim.define(
    "bias2",
    Array((E(along) - theta[j]) ** 2, j),
    "the squared bias along each direction",
    of=w,
    latex=r"\mathrm{bias}^2",
)
variance = claim.define("variance", Array(Var(along), j), "the variance along each direction", of=w)
mse = claim.define("mse", E(Norm2(beta_hat(w) - beta)), "the mean squared error", of=w)

assume = claim.assume
singular = assume(
    "singular-directions",
    And(
        Eq(V @ V.T, Identity(p)),
        Eq(V.T @ V, Identity(p)),
        ForAll(j, Eq((V @ X.T @ X)[j], d[j] * V[j])),
    ),
    "The directions are orthonormal eigenvectors of XᵀX.",
)
full_rank = assume("full-rank", ForAll(j, d[j] > 0), "The design has rank p.")
correct = assume("correct-model", Eq(E(eps), 0), "The linear model is right: the noise has mean 0.")
white = assume(
    "white-noise",
    uncorrelated(eps, sigma2, i, k),
    "The noises are uncorrelated, and each has variance σ².",
)
noisy = assume("some-noise", sigma2 > 0, "There is some noise.")
normal = assume(
    "ridge",
    ForAll(w, Implies(w >= 0, Eq(X.T @ X @ beta_hat(w) + n * w * beta_hat(w), X.T @ y))),
    "Each fit solves ridge's normal equations.",
)
ordered = assume("ordered-weights", And(lam >= 0, lam <= mu), "The weights are in order.")


def formulas(w: th.Term) -> tuple[Any, ...]:
    return (
        Eq(bias2(w)[j], (n * w * theta[j] / (d[j] + n * w)) ** 2),
        Eq(variance(w)[j], sigma2 * d[j] / (d[j] + n * w) ** 2),
    )


def ridge_wins(limit: th.Term) -> th.Formula:
    return Implies(And(lam > 0, n * lam * Norm2(beta) <= limit), mse(lam) < mse(0))


closed_forms = [ForAll(j, formula) for formula in formulas(lam)]
steadier = ForAll(j, variance(mu)[j] <= variance(lam)[j])
more_biased = ForAll(j, bias2(mu)[j] >= bias2(lam)[j])
claim.conclude(*closed_forms, steadier, more_biased, ridge_wins(2 * sigma2), lead=4)

# Proof
proof = claim.proof()
factor, signal = d[j] + n * w, d[j] * theta[j]
z = proof.let("z", V @ X.T @ eps, "the noise that each direction picks up")
moments = proof.step(
    ForAll((i, k), Eq(E(eps[i] * eps[k]), sigma2 * Identity(n)[i, k])),
    "With mean zero, the covariances are the second moments.",
    by=[white, correct],
)
centred = proof.step(ForAll(j, Eq(E(z[j]), 0)), "So z has mean zero.", by=[z, correct])
spread = proof.step(
    ForAll(j, Eq(E(z[j] ** 2), sigma2 * ((V @ X.T @ X)[j] @ V[j]), sigma2 * d[j])),
    "Its variance is σ² times the eigenvalue.",
    by=[z, moments, singular],
)
with proof.suppose(w >= 0, "Take any weight.", any=w) as weight:
    rotated = proof.step(
        ForAll(j, Eq(factor * along, signal + z[j])),
        "Along the directions, the normal equations come apart.",
        by=[normal, singular, y, theta, z, weight],
    )
    squared = proof.step(
        ForAll(j, Eq((factor * along) ** 2, (signal + z[j]) ** 2)),
        "Square both sides.",
        by=[rotated],
    )
    mean = proof.step(
        ForAll(j, Eq(factor * E(along), signal)),
        "Take the expectation of the first equation.",
        by=[rotated.expected(), centred],
    )
    scaled = proof.step(
        ForAll(j, Eq(factor**2 * variance(w)[j], sigma2 * d[j])),
        "Take that of the second, and subtract the squared mean.",
        by=[squared.expected(), mean, centred, spread, variance],
    )
    biased = proof.step(
        ForAll(j, Eq(factor**2 * bias2(w)[j], (n * w * theta[j]) ** 2)),
        "The mean falls short of the truth by the share that the penalty takes.",
        by=[mean, bias2],
    )
    sign = proof.step(ForAll(j, factor > 0), "The factor is positive.", by=[full_rank, weight])
    closed = proof.step(ForAll(j, And(*formulas(w))), "Divide by it.", by=[scaled, biased, sign])
at_lam = proof.step(And(*closed_forms), "Put in λ.", by=[closed.at(lam), ordered])
signs = proof.step(
    ForAll(j, And(d[j] + n * lam > 0, d[j] + n * mu > 0)),
    "The factor is positive at both weights.",
    by=[full_rank, ordered],
)
both = [at_lam, closed.at(mu), ordered]
u, v, t = th.Variable("u"), th.Variable("v"), th.Variable("t")
dividing = proof.step(
    ForAll((u, v, t), Implies(And(u > 0, u <= v, t >= 0), t / v**2 <= t / u**2)),
    "A larger denominator gives a smaller fraction.",
)
divided = dividing.at(d[j] + n * lam, d[j] + n * mu, sigma2 * d[j])
falls = proof.step(steadier, "So the variance falls.", by=[divided, *both, signs, noisy, full_rank])
lost, more_lost = (n * weight / (d[j] + n * weight) for weight in (lam, mu))
share = proof.step(
    ForAll(j, And(lost >= 0, lost <= more_lost)),
    "The share that the penalty takes grows.",
    by=[signs, ordered, full_rank],
)
rises = proof.step(more_biased, "So the squared bias grows.", by=[*both, share])
rotated_error = E(Norm2(V @ beta_hat(w) - V @ beta))
split = proof.step(
    ForAll(w, Eq(mse(w), rotated_error, Sum(bias2(w)[j] + variance(w)[j], j))),
    "A rotation keeps lengths, so the error is the sum over the directions.",
    by=[mse, singular, bias2, variance, theta],
)
length = proof.step(
    Eq(Norm2(theta), Norm2(beta)), "It keeps the length of β too.", by=[theta, singular]
)
squares = proof.step(ForAll(j, theta[j] ** 2 >= 0), "No square is negative.")
with proof.suppose(
    And(lam > 0, n * lam * Norm2(beta) <= 2 * sigma2), "Take a small weight."
) as small:
    each_small = proof.step(
        ForAll(j, n * lam * theta[j] ** 2 <= 2 * sigma2),
        "So the condition on λ holds for each direction.",
        by=[length, squares.one_term(j), small],
    )
    each_wins = proof.step(
        ForAll(j, bias2(lam)[j] + variance(lam)[j] < sigma2 / d[j]),
        "So in each direction the bias costs less than the variance saves.",
        by=[each_small, scaled.at(lam), biased.at(lam), full_rank, noisy, small],
    )
    unpenalised = proof.step(
        ForAll(j, Eq(bias2(0)[j] + variance(0)[j], sigma2 / d[j])),
        "The right side is the error of least squares.",
        by=[closed.at(0), full_rank],
    )
    wins = proof.step(
        mse(lam) < mse(0),
        "Add up the directions.",
        by=[each_wins.summed(j), unpenalised.summed(j), split.at(lam), split.at(0)],
    )
proof.qed("These are the five parts.", by=[at_lam, falls, rises, wins])


# Evidence
def regression(
    probability: Any, X: Any, beta: Any, eps: Any, sigma2: float, lam: float, mu: float, fit: Any
) -> th.World:
    theory, y = (
        batched(impl.ridge_errors, X, beta, noise_variance=sigma2, lam=lam),
        impl.predict(X, beta) + eps,
    )
    fits = {weight: fit(X, y, weight) for weight in (0, lam, mu)}

    def fit_at(weights: np.ndarray) -> np.ndarray:
        chosen = [fits[weight] for weight in weights.ravel()]
        return np.reshape(chosen, (*weights.shape[:-1], len(eps), -1))

    world = linear_model(probability, X, beta, eps, sigma2).replace(lam=lam, mu=mu, w=list(fits))
    return world.replace(beta_hat=fit_at, V=theory.directions, d=theory.singular_values**2)


def enumerated(
    X: ArrayLike = INTERCEPT,
    beta: ArrayLike = (1,),
    noise: impl.Finite | None = None,
    sigma2: float = 1,
    lam: float = 1,
    mu: float = 2,
    fit: Callable[..., Any] = impl.ridge,
) -> th.World:
    """By default, the mean of two points with noise of ±1."""
    noise = noise or SIGNS.iid(len(X))
    return regression(noise.probabilities, X, beta, noise.values, sigma2, lam, mu, fit)


def against_closed_form(
    X: Any = INTERCEPT, beta: Any = (1,), noise: Any = SIGNS, lam: float = 1, mu: float = 2
) -> th.World:
    """The closed forms of `impl` are checked against the averages over every noise vector."""

    def theory(part: str) -> Callable[..., Any]:
        return lambda weight: getattr(impl.ridge_errors(X, beta, noise.variance, weight), part)

    world = enumerated(X, beta, noise.iid(len(X)), noise.variance, lam, mu)
    return world.replace(bias2=theory("bias2"), variance=theory("variance"), mse=theory("mse"))


def correlated(rng: np.random.Generator, size: int) -> th.World:
    X, eps = np.vander(np.linspace(0, 2, 8), 2), rng.uniform(-1, 1, (size, 8)) * 3**0.5
    return regression(None, X, [1 / 2, -1], eps, sigma2=1, lam=1 / 8, mu=1, fit=impl.ridge)


def one_direction() -> th.World:
    d, beta, lam, rise, s = sympy.symbols("d beta lambda delta s", positive=True)
    x, eps = sympy.sqrt(d / 2), [RandomSymbol("e0"), RandomSymbol("e1")]
    world = th.World(n=2, p=1, X=[[x], [x]], V=[[1]], d=[d], beta=[beta], eps=eps)
    world = world.replace(sigma2=lam * beta**2 + s, lam=lam, mu=lam + rise)
    return world.replace(beta_hat=lambda w: [(d * beta + x * sum(eps)) / (d + 2 * w)])


@st.composite
def small_problems(draw: st.DrawFn) -> tuple[Any, ...]:
    X = draw(small_designs())
    beta = draw(th.strategies.arrays(X.shape[1], -2, 2, 2))
    noise = draw(th.strategies.distributions(centred=True))
    limit = 2 * noise.variance / (len(X) * max(beta @ beta, 1))
    lam = limit * draw(st.sampled_from([1, 1 / 2, 1 / 8, 2, 0]))
    return X, beta, noise, lam, lam + draw(th.strategies.fractions(0, 2))


claim.example(
    "The mean of two points, with β = 1 and noise of ±1. At λ = 1 ridge halves it.",
    against_closed_form,
)
claim.derive(
    """One feature at two points, with noise of any law. Its variance is written σ² = λβ² + s, so
    that λ is small enough for ridge to win.""",
    one_direction,
)
claim.exact(
    "A parabola through four points, with skewed noise.",
    lambda: against_closed_form(np.vander([0, 1, 2, 3], 3), [1, -1, 2], SKEWED, lam=1 / 4, mu=3),
)
claim.search(
    "Designs of up to three points, with any coefficients, weights and small noise law.",
    lambda problem: against_closed_form(*problem),
    problem=small_problems(),
)
claim.simulate(
    "A line through eight points, with uniform noise.",
    correlated,
    only=closed_forms,
    resolution=0.01,
)

claim.counterexample(
    singular,
    "Along the coordinate axes, a bias can rise and then fall again.",
    lambda: enumerated([[1, 1], [0, 1]], [1, 0], lam=1 / 2, mu=4).replace(V=np.eye(2), d=[1, 2]),
)
claim.counterexample(
    full_rank, "On columns of zeros, both fits are 0.", against_closed_form, X=[[0, 0]], beta=[1, 0]
)
for assumption, text, change in [
    (correct, "The noise has mean −1.", {"noise": impl.Finite([-2, 0]).iid(2)}),
    (white, "The two noises cancel.", {"noise": impl.Finite([[1, -1], [-1, 1]])}),
    (
        noisy,
        "With no noise and β = 0, both fits are exact.",
        {"noise": impl.Finite([[0, 0]]), "sigma2": 0, "beta": [0]},
    ),
    (
        normal,
        "The solver sums the loss, so its λ is n times too small.",
        {"fit": lambda X, y, weight: impl.ridge(X, y, weight / len(X))},
    ),
    (ordered, "The weights are swapped.", {"lam": 2, "mu": 1}),
]:
    claim.counterexample(assumption, text, enumerated, **change)

claim.near_miss(
    ridge_wins(9 * sigma2 / 4), "The constant 2 can be 9/4.", enumerated, beta=[3], lam=1 / 8
)
claim.near_miss(
    Implies(lam > 0, mse(lam) < mse(0)), "Every positive weight wins.", enumerated, beta=[2]
)
claim.near_miss(
    ForAll(j, Eq(variance(lam)[j], sigma2 / (d[j] + n * lam))),
    "The variance is σ² over the penalised eigenvalue.",
    enumerated,
)

any_rank = claim.remark(
    "any-rank",
    "At any rank, the mean squared error adds up the squared biases and variances of the directions.",
    assumes=[singular],
)
any_rank.conclude(Eq(mse(lam), th.Sum(bias2(lam)[j] + variance(lam)[j], j)))
proof = any_rank.proof()
off = beta_hat(lam) - beta
turned = proof.step(
    Eq(Norm2(V @ off), Norm2(off)), "Turning the axes keeps lengths.", by=[singular]
)
proof.qed("Split each direction's error.", by=[turned.expected(), mse, bias2, variance, theta])
SHORT = {"X": [[0.1, 0.3, 0], [0.2, 0.6, 0]], "beta": [1, -1, 2], "noise": SKEWED}
any_rank.example("Two points and three features, of rank 1.", against_closed_form, **SHORT)
any_rank.exact("The same without a penalty.", against_closed_form, **SHORT, lam=0)


@claim.figure(
    """Ridge on 20 points with five correlated inputs. The variance falls before the bias rises, so
    their sum dips below the error of least squares. More noise moves the dip to the right.""",
    slider="noise σ",
    values=[0.25, 0.5, 0.75, 1, 1.25],
    start=1,
)
def trade_off(rng: np.random.Generator, sigma: float) -> th.Plot:
    X = rng.standard_normal((20, 5)) / 2 + rng.standard_normal((20, 1))
    coef, lams = np.array([1, -0.5, 0.5, 0, 0.5]), np.geomspace(1e-4, 10, 41)
    theory = impl.ridge_errors(X, coef, sigma**2, lams)
    baseline = impl.ridge_errors(X, coef, sigma**2, 0).mse
    responses = X @ coef + rng.normal(0, sigma, (400, 20))
    seen = [np.sum((impl.ridge(X, responses, lam) - coef) ** 2) / 400 for lam in lams[::4]]
    return th.Plot(
        th.Dots("mean squared error", lams[::4], seen),
        th.Line("mean squared error", lams, theory.mse),
        th.Line("squared bias", lams, theory.bias2.sum(axis=1)),
        th.Line("variance", lams, theory.variance.sum(axis=1)),
        th.Line("least squares", lams[[0, -1]], baseline),
        x="penalty weight λ",
        y="error of the coefficients",
        log_x=True,
        note=f"The theorem promises a gain up to λ = {2 * sigma**2 / (20 * coef @ coef):.2g}.",
    )
