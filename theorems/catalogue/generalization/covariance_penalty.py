from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import Cov, E, Eq, Implies, Norm2, Sum, Trace
from theorems.catalogue._shared.designs import SIGNS, SKEWED
from theorems.theory.linear import define_errors, uncorrelated

ORDER = 50
claim = th.Claim(
    "covariance-penalty",
    "Optimism is twice the mean covariance between each response and its own fit",
    title_ja="共分散ペナルティ",
    theorem="""On an independent copy of the responses, the expected squared error of any fit
    exceeds its training error by 2/n times the sum of the covariances between each response and its
    own fit. For a fixed linear fit Hy under white noise, that is 2σ² tr(H)/n.""",
    idea="""A training error flatters as far as each fitted value follows its own response. That is
    so for any rule at all: trees, neighbours, selection. For a linear smoother the covariances
    add up to σ² times the trace of its matrix, which therefore counts its parameters.""",
)

# Statement
n = th.Size("n", about="the number of points")
i, j = th.Index("i", n), th.Index("j", n)
y = th.Vector("y", n, about="the training responses")
y_new = th.Vector("y_new", n, latex="y'", about="fresh responses at the same inputs")
y_hat = th.Vector("y_hat", n, about="the fitted values, by any rule")
H = th.Matrix("H", n, n, fixed=True, about="the matrix of a linear smoother")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="a noise variance")

train, test = define_errors(claim, y - y_hat, y_new - y_hat)
optimism = claim.define("optimism", test - train, "how much the training error flatters")
penalty = claim.define("penalty", 2 * Sum(Cov(y_hat[i], y[i]), i) / n, "the covariance penalty")
smoother = claim.define(
    "smoother",
    E(Norm2(y_new - H @ y) - Norm2(y - H @ y)) / n,
    "the optimism of the rule that fits Hy",
    latex=r"\text{optimism}_H",
)

fresh = claim.assume(
    "fresh-responses",
    th.Independent((y, y_hat), y_new),
    "The test responses are independent of the training responses and the fit.",
)
same_law = claim.assume("same-law", th.SameLaw(y_new, y), "The test responses have the law of y.")

white = uncorrelated(y, sigma2, i, j)
any_rule = Eq(optimism, penalty)
claim.conclude(any_rule, Implies(white, Eq(smoother, 2 * sigma2 * Trace(H) / n)))

# Proof
proof = claim.proof()
expanded = proof.step(
    Eq(optimism, 2 * (E(y_hat @ y) - E(y_hat @ y_new)) / n),
    "Expand both squares. The squared fits cancel, and so do the squared responses.",
    by=[optimism, train, test, same_law],
)
factored = proof.step(
    Eq(E(y_hat @ y_new), E(y_hat) @ E(y_new), E(y_hat) @ E(y)),
    "The fresh responses are independent of the fit, and have the mean of y.",
    by=[fresh, same_law],
)
general = proof.step(
    any_rule, "What is left is a sum of covariances.", by=[expanded, factored, penalty]
)
weighted = Sum(Sum(H[i, j] * Cov(y[i], y[j]), j), i)
linear = proof.step(
    Eq(smoother, 2 * weighted / n),
    "The same holds for the fit Hy, and covariance is linear.",
    by=[smoother, fresh, same_law],
)
diagonal = proof.step(
    Implies(white, Eq(weighted, sigma2 * Trace(H))),
    "With uncorrelated responses only the diagonal of H remains.",
)
proof.qed("Put these together.", by=[general, linear, diagonal])


# Evidence
HALF_THE_MEAN = impl.hat_matrix([[1], [1]], lam=1)
NEIGHBOURS = np.array([[2, 2, 0], [1, 2, 1], [0, 2, 2]]) / 4


def fitting(
    mean: ArrayLike = (1, 1),
    noise: impl.Finite = SIGNS,
    matrix: ArrayLike = HALF_THE_MEAN,
    then: Callable[..., Any] = lambda fits: fits,
    test: Callable[..., Any] = lambda old, new: new,
) -> th.World:
    """The rule applies a matrix, and `then` any function. Every pair of noises is enumerated."""
    probability, old, new = impl.outcomes(noise.iid(len(mean)), noise.iid(len(mean)))
    y, y_new = mean + old, mean + test(old, new)
    y_hat = then(impl.predict(matrix, y))
    world = th.World(probability, n=len(mean), y=y, y_new=y_new, y_hat=y_hat, H=matrix)
    # Beside it in one batch stands the rule that fits nothing.
    _, penalty = impl.covariance_penalty(
        np.stack([0 * y, y_hat], 1), np.stack([y, y], 1), probability
    )
    return world.replace(sigma2=noise.variance, penalty=penalty)


def thresholded(values: np.ndarray) -> np.ndarray:
    return values * (np.abs(values) > 1)


def keep_large_responses(rng: np.random.Generator, size: int) -> th.World:
    responses = rng.normal([0, 0, 1, 1, 2], 1, (2, size, 5))
    return th.World(n=5, y=responses[0], y_new=responses[1], y_hat=thresholded(responses[0]))


claim.example("Two responses are 1 ± 1, and ridge halves their mean.", fitting)
claim.exact(
    "Neighbours are averaged and then thresholded, under skewed noise.",
    lambda: fitting([0, 1, 2], SKEWED, NEIGHBOURS, then=thresholded),
)
claim.search(
    "Any matrix on two points, alone or followed by a rule that is not linear.",
    fitting,
    mean=th.strategies.arrays(2),
    noise=th.strategies.distributions(),
    matrix=th.strategies.arrays((2, 2), -1, 1, 2),
    then=st.sampled_from([np.positive, thresholded, np.square, np.sort]),
)
simulation = claim.simulate(
    "Five Gaussian responses; those within 1 of zero are fitted by zero.",
    keep_large_responses,
    only=any_rule,
    resolution=0.15,
)

claim.counterexample(
    fresh, "The test repeats the training responses.", fitting, test=lambda old, new: old
)
claim.counterexample(
    same_law, "The test noise is twice as large.", fitting, test=lambda old, new: 2 * new
)
claim.near_miss(Eq(optimism, penalty / 2), "The factor 2 is missing.", simulation)
claim.near_miss(
    Implies(white, Eq(smoother, 2 * sigma2 * Trace(H @ H.T) / n)),
    "The variance of the fit counts, as it does for a projection.",
    fitting,
)


@claim.figure(
    """Ridge regression on 20 points with 10 polynomial features. The penalty shrinks the trace of H
    from 10 towards 0, and the optimism with it."""
)
def shrinking(rng: np.random.Generator) -> th.Plot:
    x, lams = np.linspace(-1, 1, 20), np.geomspace(1e-6, 10, 15)
    old, new = rng.normal(np.sin(np.pi * x), 1, (2, 2000, 20))
    matrices = [impl.hat_matrix(np.vander(x, 10), lam) for lam in lams]
    fits = [impl.predict(matrix, old) for matrix in matrices]
    gaps = [np.mean(impl.squared_loss(new, fit) - impl.squared_loss(old, fit)) for fit in fits]
    return th.Plot(
        th.Dots("test − training error", lams, gaps),
        th.Dots("covariance penalty", lams, [impl.covariance_penalty(fit, old) for fit in fits]),
        th.Line("2σ² tr(H)/n", lams, [2 * np.trace(matrix) / 20 for matrix in matrices]),
        x="penalty λ",
        y="optimism",
        log_x=True,
    )
