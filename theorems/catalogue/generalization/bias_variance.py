from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from sympy import stats

import impl
import theorems as th
from theorems import E, Eq, Var
from theorems.catalogue._shared.designs import SIGNS
from theorems.catalogue._shared.plots import mean_dots

ORDER = 10
claim = th.Claim(
    "bias-variance",
    "Expected squared error is noise plus squared bias plus variance",
    number="1.16",
    title_ja="バイアス・バリアンス分解",
    theorem="""If the response at an input is independent of the prediction there, the expected
    squared error is the variance of the response, plus the squared bias of the prediction, plus its
    variance.""",
    idea="""At one input, a prediction misses for three reasons. The response is noisy. The
    learner aims at the wrong value on average. And its aim wobbles from one training set to the
    next. Under squared loss these three simply add up.""",
)

# Statement
Y = th.Real("Y", about="a fresh response at the input x")
f_hat = th.Real(
    "f_hat", latex=r"\hat{f}(x)", about="the prediction, which depends on the training set"
)
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss")

m = claim.define("m", E(Y), "the mean response", latex="m(x)")
v = claim.define("v", Var(Y), "the noise", latex="v(x)")
bias2 = claim.define("bias2", (E(f_hat) - m) ** 2, "the squared bias", latex=r"\text{bias}^2")
variance = claim.define("variance", Var(f_hat), "the variance of the prediction")
error = claim.define("error", E(loss(Y, f_hat)), "the expected error")

squared = claim.assume("squared-loss", Eq(loss(Y, f_hat), (Y - f_hat) ** 2), "The loss is squared.")
fresh = claim.assume(
    "fresh-response", th.Independent(Y, f_hat), "The response is independent of the training set."
)
decomposition = Eq(error, v + bias2 + variance)
claim.conclude(decomposition)

# Proof
proof = claim.proof()
cross_term = E((Y - m) * (m - f_hat))
expanded = proof.step(
    Eq(error, E((Y - m) ** 2) + 2 * cross_term + E((m - f_hat) ** 2)),
    "Add and subtract the mean response, and expand the square.",
    by=[error, squared],
)
no_cross = proof.step(
    Eq(cross_term, E(Y - m) * E(m - f_hat), 0),
    "The factors are independent, and the first has mean zero.",
    by=[fresh, m],
)
wobble = proof.step(
    Eq(E((m - f_hat) ** 2), bias2 + variance),
    "A mean square is the squared mean plus the variance.",
    by=[bias2, variance],
)
proof.qed("The first term is the noise.", by=[expanded, no_cross, wobble, v, m])


# Evidence
ZERO_OR_TWO = impl.Finite([0, 2])


def shrunken_mean(law: impl.Finite = ZERO_OR_TWO, n: int = 1, lam: float = 1) -> th.World:
    """Ridge with an intercept alone, trained on n responses."""
    probability, sample, response = impl.outcomes(law.iid(n), law)
    prediction = impl.LinearLearner(lam)(np.ones((n, 1)), sample, [[1]])[:, 0]
    # Equal probabilities are left to the default, so that it is checked too.
    unequal = probability if np.ptp(probability) else None
    parts = impl.bias_variance(prediction, law.mean, law.variance, unequal)
    world = th.World(probability, Y=response, f_hat=prediction, loss=impl.squared_loss)
    return world.replace(
        v=parts.noise, bias2=parts.bias2, variance=parts.variance, error=parts.error
    )


def two_signs(predict: Any = lambda y, other: other, loss: Any = impl.squared_loss) -> th.World:
    probability, response, other = impl.outcomes(SIGNS, SIGNS)
    return th.World(probability, Y=response, f_hat=predict(response, other), loss=loss)


LINEAR, INPUT = impl.GaussianLinear([1, -1, 0.5], noise_variance=0.25), np.array([1, -1, 1])


def ridge_at_one_input(rng: np.random.Generator, size: int, lam: float = 0.5) -> th.World:
    X, y = LINEAR.sample(rng, size, 20)
    mean = INPUT @ LINEAR.coef
    Y, f_hat = rng.normal(mean, 0.5, size), impl.LinearLearner(lam)(X, y, [INPUT])[:, 0]
    return th.World(Y=Y, f_hat=f_hat, loss=impl.squared_loss, m=mean, v=LINEAR.noise_variance)


def scaled_response() -> th.World:
    (mu, c), sigma = sympy.symbols("mu c", real=True), sympy.Symbol("sigma", positive=True)
    Y, earlier = stats.Normal("Y", mu, sigma), stats.Normal("Y_0", mu, sigma)
    return th.World(Y=Y, f_hat=c * earlier, loss=lambda y, guess: (y - guess) ** 2)


claim.example("Y is 0 or 2. Predict half of one earlier response.", shrunken_mean)
claim.derive("Responses are N(μ, σ²). Predict c times one earlier response.", scaled_response)
claim.search(
    "Shrunken means on small laws, with every training set enumerated.",
    shrunken_mean,
    law=th.strategies.distributions(),
    n=st.integers(1, 3),
    lam=th.strategies.fractions(0, 3),
)
claim.simulate(
    "Ridge on 20 points with three Gaussian inputs.", ridge_at_one_input, resolution=0.05
)

claim.counterexample(
    fresh, "Y is ±1, and the prediction is Y itself.", two_signs, predict=lambda y, other: y
)
claim.counterexample(
    squared,
    "Absolute loss, where Y and the prediction are independent signs.",
    two_signs,
    loss=impl.absolute_loss,
)
claim.near_miss(Eq(error, bias2 + variance), "There is no noise term.", shrunken_mean)
claim.near_miss(
    Eq(error, v + abs(E(f_hat) - m) + variance), "The bias is not squared.", shrunken_mean
)

# Remark
weaker = claim.remark("uncorrelated", "Zero correlation is enough.", assumes=[squared])
uncorrelated = weaker.assume(
    "uncorrelated", Eq(th.Cov(Y, f_hat), 0), "The response and the prediction are uncorrelated."
)
weaker.conclude(decomposition)
weaker.proof().qed(
    "The cross term is minus the covariance.", by=[expanded, wobble, uncorrelated, v, m]
)
weaker.example(
    "Y is −1, 0 or 1, and the prediction is Y².",
    lambda: th.World([1 / 3] * 3, Y=[-1, 0, 1], f_hat=[1, 0, 1], loss=impl.squared_loss),
)


@claim.figure(
    """Ridge regression at one input. A larger penalty trades variance for bias. The simulated
    error on fresh responses lands on the sum of the three parts.""",
    slider="training points n",
    values=[6, 8, 12, 20, 50],
    start=8,
)
def trade_off(rng: np.random.Generator, n: int) -> th.Plot:
    law, lams = impl.GaussianLinear([0.6, -0.4, 0.2], noise_variance=1), np.geomspace(0.01, 10, 13)
    X, y = law.sample(rng, 3000, n)
    predictions = np.stack([impl.ridge(X, y, lam) @ INPUT for lam in lams], axis=1)
    parts = impl.bias_variance(predictions, INPUT @ law.coef, law.noise_variance)
    losses = impl.squared_loss(rng.normal(INPUT @ law.coef, 1, (3000, 1)), predictions)
    return th.Plot(
        mean_dots("simulated error", lams, losses.T),
        th.Line("sum of the parts", lams, parts.error),
        th.Line("noise", lams, parts.noise),
        th.Line("squared bias", lams, parts.bias2),
        th.Line("variance", lams, parts.variance),
        x="penalty λ",
        y="squared error",
        log_x=True,
    )
