from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import Var
from theorems.catalogue._shared.validated import Validated, four_points

ORDER = 44
claim = th.Fallacy(
    "cv-estimates-this-model",
    "Cross-validation tracks the risk of the model that was fitted",
    truth="cv-unbiasedness",
    title_ja="交差検証は手元のモデルのリスクを推定する（誤り）",
    theorem="""Cross-validation tells you how good your own fitted model is: from one sample to the
    next, the cross-validated error goes up and down with that model's risk, with a correlation of
    at least 1/2.""",
    idea="""Cross-validation is right on average over samples, so it is tempting to read a low
    score as a sign that this sample gave a good model. But for least squares the score measures
    how much noise is left in the residuals, while the risk depends on the noise that went into the
    coefficients. The two are all but uncorrelated.""",
)

# Statement
cv = Validated(claim)
CV, R = claim.define("CV", th.Mean(cv.held_out, cv.i), "the cross-validated error"), cv.R
rho = claim.define(
    "rho", th.Cov(CV, R) / th.Sqrt(Var(CV) * Var(R)), "the correlation of CV and R over samples"
)
claim.conclude(rho >= Fraction(1, 2))


# Evidence
claim.refute("Predict the mean of four coin tosses, in two folds: every sample.", four_points, K=2)
claim.refute(
    "Least squares through the origin, where x is 1 or 2 and y is x ± 1: every sample of four.",
    lambda: four_points(2, impl.FiniteJoint(np.array([[1, 0, 1, 0], [0, 1, 0, 1]]) / 4)),
)

# Remark
gaussian = claim.remark(
    "least-squares",
    "For least squares with 20 inputs on 100 points, in ten folds, the correlation is about 0.",
    assumes=[],
)
EXPERIMENT = "least squares with 20 Gaussian inputs on 100 points, on 600 stored samples"
score = th.Real("score", about="the 10-fold error", computed=EXPERIMENT)
truth = th.Real("truth", about="the fitted model's risk", computed=EXPERIMENT)
gaussian.conclude(abs(th.Cov(score, truth)) <= th.Sqrt(Var(score) * Var(truth)) / 8)


@cache
def regressions() -> tuple[Any, ...]:
    """The score and the risk on 600 stored samples. Their correlation has standard error 0.04."""
    law = impl.GaussianLinear(np.ones(20))
    X, y = law.sample(np.random.default_rng(0), 600, 100)
    score = impl.cross_validate(impl.LinearLearner(), X, y, 10).error
    return score, law.risk(impl.least_squares(X, y))


def stored_samples() -> th.World:
    score, risk = regressions()
    return th.World(np.full(len(score), 1 / len(score)), score=score, truth=risk)


gaussian.exact("The samples, taken as equally likely: a standard error of 0.04.", stored_samples)


@claim.figure(
    """Least squares with 20 inputs on 100 points, in ten folds. Each dot is one sample. If
    cross-validation tracked the fitted model's risk, the dots would follow the line."""
)
def cloud(rng: np.random.Generator) -> th.Plot:
    score, risk = regressions()
    return th.Plot(
        th.Dots("samples", risk, score),
        th.Line("score = risk", [1, 1.8], [1, 1.8]),
        x="risk of the fitted model",
        y="cross-validated error",
        note=f"The correlation is {np.corrcoef(score, risk)[0, 1].round(2) + 0:.2f}.",
    )
