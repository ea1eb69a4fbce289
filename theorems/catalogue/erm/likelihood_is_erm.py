from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import Eq, ForAll, Iff, Log

ORDER = 10
claim = th.Claim(
    "likelihood-is-erm",
    "Maximum likelihood is empirical risk minimisation under log loss",
    title_ja="最尤推定と経験リスク最小化",
    theorem="""Where the densities are positive, one model has a higher likelihood than another
    exactly when it has a lower mean log loss. Under Gaussian noise of a fixed variance, that is
    when it has a lower mean squared error.""",
    idea="""The logarithm turns the likelihood, a product, into a sum, and keeps its order. So
    the likelier of two models is the one with the smaller mean log loss, and both criteria have
    the same optimum. With Gaussian noise of a fixed variance, the log loss is the squared error,
    scaled and shifted, and the optimum is least squares.""",
)

# Statement
n = th.Size("n", about="the size of the sample")
i = th.Index("i", n)
F = th.Set("F", latex=r"\mathcal{F}", about="a class of models")
f, g = th.Variable("f", over=F), th.Variable("g", over=F)
x = th.Vector("x", n, fixed=True, about="the observed inputs")
y = th.Vector("y", n, fixed=True, about="the observed responses")
q = th.Function("q", fixed=True, about="a model's density or probability of y, given x")
m = th.Function("m", fixed=True, about="a model's mean response at x")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the variance of Gaussian noise")

density, square = q(f, x[i], y[i]), (y[i] - m(f, x[i])) ** 2
L = claim.define("L", th.Product(density, i), "the likelihood", of=f)
R_hat = claim.define("R_hat", th.Mean(-Log(density), i), "the mean log loss", of=f)
c = claim.define("c", th.Sqrt(2 * th.pi * sigma2), "the Gaussian's normalising constant")
bell = th.Exp(-square / (2 * sigma2)) / c
G = claim.define("G", th.Product(bell, i), "the likelihood if the noise is Gaussian", of=f)
MSE = claim.define("MSE", th.Mean(square, i), "the mean squared error", of=f)

positive = claim.assume(
    "positive-density",
    ForAll((f, i), density > 0),
    "No model rules out an observed point.",
    no_counterexample="Such a model has likelihood 0 and an infinite loss: it is last either way.",
)
noisy = claim.assume(
    "positive-variance",
    sigma2 > 0,
    "The variance is positive.",
    no_counterexample="Otherwise there is no Gaussian density.",
)


def same_order(likelihood: th.Term, loss: Any) -> th.Formula:
    return ForAll((f, g), Iff(likelihood(f) >= likelihood(g), loss(f) <= loss(g)))


identity = ForAll(f, Eq(R_hat(f), -Log(L(f)) / n))
claim.conclude(identity, same_order(L, R_hat), same_order(G, MSE), lead=1)

# Proof
proof = claim.proof()


def by_logarithms(likelihood: th.Term, factor: th.Term, factors_positive: Any) -> list[Any]:
    logs = proof.step(
        ForAll(f, Eq(Log(th.Product(factor, i)), th.Sum(Log(factor), i))),
        "The logarithm of a product is the sum of the logarithms.",
        by=[factors_positive],
    )
    possible = proof.step(
        ForAll(f, likelihood(f) > 0),
        "The likelihood is positive.",
        by=[logs, factors_positive, likelihood],
    )
    reverses = proof.step(
        same_order(likelihood, lambda f: -Log(likelihood(f))),
        "The logarithm keeps the order, and the minus sign reverses it.",
        by=[possible, th.law("log-increasing").at(likelihood(g), likelihood(f))],
    )
    return [logs, reverses]


logs, reverses = by_logarithms(L, density, positive)
mean = proof.step(identity, "Divide by −n.", by=[logs, L, R_hat])
order = proof.step(
    same_order(L, R_hat), "So a higher likelihood is a lower loss.", by=[reverses, mean]
)
scale = proof.step(c > 0, "The Gaussian's constant is positive.", by=[c, noisy])
logs, reverses = by_logarithms(G, bell, scale)
split = proof.step(
    ForAll((f, i), Eq(Log(bell), -square / (2 * sigma2) - Log(c))),
    "The logarithm of that density is a parabola.",
    by=[scale],
)
affine = proof.step(
    ForAll(f, Eq(Log(G(f)), -n * MSE(f) / (2 * sigma2) - n * Log(c))),
    "Add up the parabolas.",
    by=[logs, split.summed(i), G, MSE],
)
squares = proof.step(
    same_order(G, MSE), "A positive factor and a shift keep it.", by=[reverses, affine, noisy]
)
proof.qed("These are the three parts.", by=[mean, order, squares])


# Evidence
def coins(heads: ArrayLike, tosses: ArrayLike) -> th.World:
    """Model k says that a toss is 1 with probability heads[k]."""
    heads = np.asarray(heads)
    table = np.stack([1 - heads, heads], axis=-1)
    return th.World(
        **{"n": len(tosses), "F": range(len(heads)), "x": [0] * len(tosses), "y": tosses},
        **{"q": table[:, None], "m": heads[:, None], "sigma2": 1},
        R_hat=impl.empirical_risk(tosses, table[:, None], impl.log_loss),
        MSE=impl.empirical_risk(tosses, heads[:, None], impl.squared_loss),
    )


def lines(
    points: ArrayLike, variance: float = 1, noise: Callable[..., Any] | None = None
) -> th.World:
    """Lines through the origin, named by their slopes; one of them is that of least squares."""
    x, y = np.transpose(points)
    normal = impl.GaussianClasses([[0], [0]], [[variance]])

    def gaussian(residual: np.ndarray) -> np.ndarray:
        return normal.densities(residual[..., None])[..., 0]

    return th.World(
        F=[-1, 0, 1, *impl.least_squares(x[:, None], y)],
        **{"n": len(x), "x": x, "y": y, "sigma2": variance},
        q=lambda slope, x, y: (noise or gaussian)(y - slope * x),
        G=lambda slope: gaussian(y - slope[..., None] * x).prod(axis=-1),
        m=lambda slope, x: slope * x,
        MSE=lambda slope: impl.empirical_risk(y, slope[..., None] * x, impl.squared_loss),
    )


three_coins = {"heads": [1 / 4, 1 / 2, 3 / 4], "tosses": [1, 1, 0]}
claim.example("Three coins compete to explain the tosses 1, 1, 0.", coins, **three_coins)
claim.exact(
    "Lines through three points, with Gaussian noise.", lines, points=[[1, 1], [1, 0], [2, 1]]
)
claim.search(
    "Up to four coins and five tosses.",
    coins,
    heads=st.lists(th.strategies.fractions(1 / 8, 7 / 8, 8), min_size=2, max_size=4),
    tosses=st.lists(st.integers(0, 1), min_size=1, max_size=5),
)
claim.search(
    "Lines through up to three points, with Gaussian noise.",
    lines,
    points=st.lists(th.strategies.arrays(2, -1, 1, 2), min_size=1, max_size=3),
    variance=th.strategies.fractions(1, 3),
)

claim.near_miss(
    same_order(L, MSE),
    "Maximum likelihood is least squares for any noise. Laplace noise prefers the median.",
    lines,
    points=[[1, 0], [1, 0], [1, 3]],
    noise=lambda residual: np.exp(-abs(residual)) / 2,
)
claim.near_miss(
    ForAll(f, Eq(R_hat(f), -Log(L(f)))), "The factor 1/n is missing.", coins, **three_coins
)


@claim.figure(
    """Coins that try to explain a sample in which 70% of the tosses are 1. The likelihood peaks
    where the mean log loss is least. More tosses sharpen the peak, and leave the loss as it is.""",
    slider="tosses n",
    values=[10, 20, 50, 200],
    start=10,
)
def peak(rng: np.random.Generator, n: int) -> th.Plot:
    heads, tosses = np.linspace(0.05, 0.95, 91), np.arange(n) < 7 * n // 10
    likelihood = np.where(tosses, heads[:, None], 1 - heads[:, None]).prod(axis=1)
    return th.Plot(
        th.Line("mean log loss", heads, coins(heads, tosses).values["R_hat"]),
        th.Line("likelihood / its peak", heads, likelihood / likelihood.max()),
        x="the model's probability of 1",
        y="value",
    )
