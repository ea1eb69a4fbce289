from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Var
from theorems.catalogue._shared.designs import INPUTS, SINE, sine

ORDER = 20
claim = th.Claim(
    "integrated-bias-variance",
    "Noise, bias and variance add up to the expected risk, for a response made from separate noise",
    number="1.17",
    title_ja="期待リスクのバイアス・バリアンス分解（応答が独立なノイズで表される場合）",
    theorem="""Let the response be a function of the input and of independent noise, and the
    training set be independent of both. Then the expected squared risk is the mean over the inputs
    of noise plus squared bias plus variance.""",
    idea="""The decomposition holds at every input, so it holds on average over a fresh input. That
    average is the risk of the fitted predictor, averaged over training sets. The response is
    written as a function of the input and of separate noise, as any joint law can be.""",
)

# Statement
S, X = th.Real("S", about="the training set"), th.Real("X", about="a fresh input")
U = th.Real("U", about="the noise behind the fresh response")
x, s = th.Variable("x"), th.Variable("s")
y = th.Function("y", fixed=True, about="the response, given an input and the noise")
f = th.Function("f", fixed=True, about="the prediction, given a training set and an input")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss")
a, b = th.Variable("a"), th.Variable("b")

m = claim.define("m", E(y(x, U)), "the mean response", of=x)
v = claim.define("v", Var(y(x, U)), "the noise", of=x)
bias2 = claim.define(
    "bias2", (E(f(S, x)) - m(x)) ** 2, "the squared bias", of=x, latex=r"\text{bias}^2"
)
variance = claim.define("variance", Var(f(S, x)), "the variance of the prediction", of=x)
R = claim.define("R", E(loss(y(X, U), f(s, X))), "the risk of the predictor fitted to s", of=s)
error = claim.define("error", E(loss(y(X, U), f(S, X))), "the expected error on the fresh point")

squared = claim.assume(
    "squared-loss", ForAll((a, b), Eq(loss(a, b), (a - b) ** 2)), "The loss is squared."
)
fresh = claim.assume(
    "fresh-point", th.Independent(S, (X, U)), "The training set is independent of the fresh point."
)
separate = claim.assume(
    "separate-noise",
    th.Independent(X, (S, U)),
    "The input is independent of the noise and the training set.",
)
claim.conclude(Eq(E(R(S)), error, E(v(X)) + E(bias2(X)) + E(variance(X))))

# Proof
proof = claim.proof()
pointwise = proof.lemma(
    "bias-variance",
    "At each input the error has three parts.",
    by=[squared, fresh, m, v, bias2, variance],
    **{"Y": y(x, U), "f_hat": f(S, x), "m": m(x), "v": v(x)},
    **{"bias2": bias2(x), "variance": variance(x), "error": E(loss(y(x, U), f(S, x)))},
)
averaged = proof.step(
    Eq(error, E(v(X) + bias2(X) + variance(X))),
    "Given the fresh input, it is a fixed one; average over it.",
    by=[pointwise.given(x, X, independent_of=(S, U)), separate, error],
)
risk = proof.step(
    ForAll(s, Eq(E(loss(y(X, U), f(s, X))), R(s))), "A fixed training set errs by its risk.", by=[R]
)
proof.qed(
    "Average that over the training set.",
    by=[risk.given(s, S, independent_of=(X, U)), fresh, averaged, error],
)


# Evidence
def regression(probability: Any, fits: Any, S: Any, X: Any, U: Any, response: Any) -> th.World:
    """Training sets, inputs and noises are numbered; `fits` and `response` are their tables."""
    world = th.World(probability, S=S, X=X, U=U, f=fits, y=response, loss=impl.squared_loss)
    return world.replace(s=range(len(fits)), x=range(len(response)), a=[0, 2], b=[0, 1])


def shrunken_slope(
    inputs: Any = (0.5, 0.5), mean: Any = (1, 4), spread: Any = (1, 2), n: int = 1, lam: float = 0
) -> th.World:
    """Ridge through the origin. At x = 1, 2, … the response is mean[x] ± spread[x]."""
    law = impl.Finite(range(len(inputs)), inputs)
    response = np.c_[mean, mean] + np.outer(spread, [-1, 1])
    weights, seen, noises = impl.outcomes(law.iid(n), coin.iid(n))
    grid = np.arange(1, len(inputs) + 1)[:, None]
    fits = impl.LinearLearner(lam)(grid[seen], response[seen, noises], grid)
    parts = impl.bias_variance(fits, mean, np.square(spread), weights)
    probability, S, X, U = impl.outcomes(impl.Finite(range(len(fits)), weights), law, coin)
    return regression(probability, fits, S, X, U, response).replace(
        v=parts.noise, bias2=parts.bias2, variance=parts.variance, error=parts.error @ inputs
    )


def three_coins(tie: Any = lambda S, X, U: (S, X, U), **change: Any) -> th.World:
    """At either input the response is a sign, and so is the prediction."""
    probability, *tosses = impl.outcomes(coin, coin, coin)
    return regression(probability, [[-1, -1], [1, 1]], *tie(*tosses), [[-1, 1], [0, 2]]).replace(
        **change
    )


coin = impl.Finite([0, 1])
claim.example(
    "x is 1 or 2, and y is x² ± x. Draw a line from the origin through one training point.",
    shrunken_slope,
)
claim.search(
    "Ridge on three inputs with unequal noise, with every training set enumerated.",
    shrunken_slope,
    inputs=th.strategies.probabilities(3),
    mean=th.strategies.arrays(3),
    spread=th.strategies.arrays(3, 0, 2),
    n=st.integers(1, 2),
    lam=th.strategies.fractions(0, 3),
)

claim.counterexample(
    squared, "The loss is the absolute error.", three_coins, loss=impl.absolute_loss
)
claim.counterexample(
    fresh, "The training set gives the noise away.", three_coins, tie=lambda S, X, U: (U, X, U)
)
claim.counterexample(
    separate, "The input decides the noise.", three_coins, tie=lambda S, X, U: (S, X, X)
)
claim.near_miss(
    Eq(error, E(v(X)) + E(f(S, X) - m(X)) ** 2 + E(variance(X))),
    "The bias is averaged first, and then squared.",
    shrunken_slope,
)
claim.near_miss(
    Eq(error, E(v(X)) + E(bias2(X)) + Var(f(S, X))),
    "The variance is taken over inputs and training sets together.",
    shrunken_slope,
)


@claim.figure(
    """A polynomial fitted to 20 noisy values of a sine. The three parts change along the input;
    for a uniform input, the area under their sum is the expected risk. At the lowest degrees the
    bias leaves the picture.""",
    slider="degree",
    values=[0, 1, 3, 5, 7],
    start=3,
)
def along_the_input(rng: np.random.Generator, degree: int) -> th.Plot:
    grid = np.linspace(0, 1, 41)
    responses, mean = rng.normal(SINE, 0.3, (2000, 20)), sine(grid)
    design, new_design = (impl.polynomial_basis(INPUTS, degree, at=at) for at in (INPUTS, grid))
    fits = impl.LinearLearner()(design, responses, new_design)
    parts = impl.bias_variance(fits, mean, 0.09)
    losses = impl.squared_loss(rng.normal(mean, 0.3, fits.shape), fits)
    return th.Plot(
        th.Dots("simulated error", grid, losses.mean(axis=0)),
        th.Line("sum of the parts", grid, parts.error),
        th.Line("noise", grid, parts.noise),
        th.Line("squared bias", grid, parts.bias2),
        th.Line("variance", grid, parts.variance),
        x="input x",
        y="squared error",
        y_range=(0, 0.6),
    )
