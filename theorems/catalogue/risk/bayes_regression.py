from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Iff, Sum
from theorems.catalogue._shared.joint_laws import joint, regression_contest, tables
from theorems.strategies import arrays
from theorems.theory.bayes import RegressionLaw

ORDER = 40
claim = th.Claim(
    "bayes-regression",
    "Under squared loss the conditional mean is optimal, for finitely many inputs and labels",
    number="1.9",
    title_ja="二乗損失のベイズ予測器（入力とラベルが有限の場合）",
    theorem="""Let X and Y take finitely many values. The squared risk of a predictor is the mean
    conditional variance plus its mean squared distance from the conditional mean, which is
    therefore optimal.""",
    idea="""The error of a prediction has two parts: the label's scatter about its conditional mean,
    and the distance from that mean to the prediction. The scatter averages to zero at each input,
    so the squares of the parts simply add. No predictor can touch the first; the conditional mean
    removes the second.""",
)

# Statement
law = RegressionLaw(claim)
x, k, X, y = law.x, law.k, law.X, law.y
f = law.predictor()

p, eta, Y = law.define_marginal(), law.define_conditional(), law.define_label()
m = claim.define("m", Sum(eta[x, k] * y[k], k), "the conditional mean", at=x)
v = claim.define("v", Sum(eta[x, k] * (y[k] - m[x]) ** 2, k), "the conditional variance", at=x)
R = claim.define("R", E((Y - f[X]) ** 2), "the risk of f")
R_star = claim.define("R_star", E((Y - m[X]) ** 2), "the risk of the conditional mean")

distance = E((f[X] - m[X]) ** 2)
decomposition, unavoidable = Eq(R, E(v[X]) + distance), Eq(R_star, E(v[X]))
claim.conclude(decomposition, unavoidable, R_star <= R, Iff(Eq(R, R_star), Eq(distance, 0)))

# Proof
proof = claim.proof()
h = th.Variable("h", law.M)
scatter = law.total_expectation(
    proof, lambda x, k: (y[k] - m[x]) ** 2, "Average the squared scatter one input at a time."
)
floor = proof.step(unavoidable, "At each input that is the variance v.", by=[scatter, R_star, Y, v])
cross = law.total_expectation(
    proof, lambda x, k: (y[k] - m[x]) * h[x], "Do the same for the scatter times any function h."
)
centred = proof.step(
    ForAll(x, Eq(Sum(eta[x, k] * (y[k] - m[x]), k), 0)),
    "At each input the scatter averages to 0.",
    by=[m, scatter],
)
orthogonal = proof.step(
    ForAll(h, Eq(E((Y - m[X]) * h[X]), E(Sum(eta[X, k] * (y[k] - m[X]), k) * h[X]), 0)),
    "The factor h does not change that, so the product has mean 0.",
    by=[cross, centred.at(X), Y],
)
split = proof.step(
    Eq(R, R_star + distance),
    "Expand the square about m; the cross term is such a product.",
    by=[R, R_star, orthogonal.at(f), orthogonal.at(m)],
)
proof.qed("The last term is the mean of a square, so it is never negative.", by=[split, floor])


# Evidence
def regression(counts: Any, labels: Any, predictor: Any, *draws: Any) -> th.World:
    law = joint(counts, labels)
    world = regression_contest(law, impl.squared_loss, predictor, *draws)
    return world.replace(v=impl.Conditional(law).variance)


problems = {"counts": tables, "labels": arrays(4), "predictor": arrays(3, denominator=2)}
uneven = partial(regression, counts=[[1, 1, 0], [1, 0, 1]], labels=[0, 2, 4], predictor=[1, 0])
claim.example("The label is 0 or 2 at one input, and 0 or 4 at the other.", uneven)
claim.search("Tables of up to 3 inputs and 4 labels.", regression, **problems)
GRID, LEVELS = np.linspace(0, 1, 25), np.linspace(-2, 2, 41)
WAVE = np.exp(-(((LEVELS - np.sin(6 * GRID[:, None])) / (0.2 + GRID[:, None] / 2)) ** 2))
claim.simulate(
    "A sine wave with growing noise on 25 inputs, against a falling line.",
    lambda rng, size: regression(WAVE, LEVELS, 1 - 2 * GRID, rng, size),
    resolution=0.02,
    only=[decomposition, unavoidable],
)

claim.near_miss(
    Eq(R, E(v[X]) + E(f[X] - m[X]) ** 2), "Only the mean of the predictor's error counts.", uneven
)
claim.near_miss(Eq(R_star, th.Var(Y)), "The Bayes risk is the variance of the label.", uneven)

# Remarks
projection = claim.remark(
    "projection", "The conditional mean is the orthogonal projection of Y onto the functions of X."
)
projection.conclude(Eq(E((Y - m[X]) * f[X]), 0), Eq(E(Y**2), E(m[X] ** 2) + R_star))
projection.proof().qed(
    "The scatter is orthogonal to f, and to m itself.",
    by=[orthogonal.at(f), orthogonal.at(m), R_star],
)
projection.example("The same two inputs.", uneven)
projection.search("Tables of up to 3 inputs and 4 labels.", regression, **problems)
projection.near_miss(Eq(E((Y - m[X]) * Y), 0), "The scatter is orthogonal to Y too.", uneven)

additive = claim.remark(
    "additive-noise", "If Y is f(X) plus independent noise, the Bayes risk is its variance."
)
noise = additive.define("epsilon", Y - f[X], "the noise", latex=r"\varepsilon")
sigma2 = additive.define("sigma2", th.Var(noise), "the noise variance", latex=r"\sigma^2")
independent = additive.assume(
    "independent-noise", th.Independent(noise, X), "The noise is independent of the input."
)
additive.conclude(Eq(R_star, sigma2))
proof = additive.proof()
offset = proof.let("d", m[x] - f[x] - E(noise), "how far m is from f plus the mean noise", at=x)
unrelated = proof.step(
    Eq(E((noise - E(noise)) * offset[X]), 0),
    "The centred noise is uncorrelated with any function of the input.",
    by=[independent],
)
proof.qed(
    "The scatter is the centred noise less d. It is orthogonal to d, so d adds nothing.",
    by=[noise, offset, unrelated, orthogonal.at(offset), R_star, sigma2],
)
shifted = partial(
    regression, counts=[[1, 0, 1, 0], [0, 1, 0, 1]], labels=[-1, 0, 1, 2], predictor=[0, 1]
)
additive.example("Y is X plus or minus 1.", shifted)
additive.counterexample(independent, "The noise has another mean at each input.", uneven)
additive.near_miss(Eq(R_star, 0), "The best predictor makes no error.", shifted)


@claim.figure(
    """Predictors on the way from the constant 0 to the conditional mean and beyond. The risk is a
    parabola whose lowest point is the mean conditional variance."""
)
def parabola(rng: np.random.Generator) -> th.Plot:
    law = joint(WAVE, LEVELS)
    given, scales = impl.Conditional(law), np.linspace(0, 2, 21)
    predictors, floor = scales[:, None] * given.mean, given.marginal @ given.variance
    inputs, labels = law.decode(law.points.sample(rng, 2000))
    seen = impl.empirical_risk(labels, predictors[:, inputs], impl.squared_loss)
    return th.Plot(
        th.Dots("loss on 2,000 draws", scales, seen),
        th.Line("theory", scales, floor + (predictors - given.mean) ** 2 @ given.marginal),
        th.Line("Bayes risk E v", scales, floor),
        x="t, for the predictor f = t·m",
        y="risk",
    )
