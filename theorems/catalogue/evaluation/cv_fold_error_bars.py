from fractions import Fraction
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems.catalogue._shared.validated import Validated, four_points

ORDER = 46
claim = th.Fallacy(
    "cv-fold-error-bars",
    "The folds' standard error gives a 95% interval for the model's risk",
    truth="cv-unbiasedness",
    title_ja="分割ごとの標準誤差で 95% 区間が得られる（誤り）",
    theorem="""The mean of the K fold errors, plus or minus 1.96 of their standard errors, covers
    the risk of the fitted model at least 95% of the time.""",
    idea="""The usual error bar treats the K fold errors as many independent measurements of the
    fitted model's risk. They are few, their models share most of their training data, and none of
    those models is the one that was fitted. For least squares with 10 inputs on 50 points, in five
    folds, the bar covers the risk about 78% of the time.""",
)

# Statement
cv = Validated(claim)
K, k, R = cv.K, cv.k, cv.R
fold_mean = th.Sum(cv.in_fold * cv.held_out, cv.i) * K / cv.n
e = claim.define("e", fold_mean, "the mean held-out loss of a fold", at=k)
CV = claim.define("CV", th.Mean(e[k], k), "the cross-validated error")
SE = claim.define(
    "SE", th.Sqrt(th.Sum((e[k] - CV) ** 2, k) / (K * (K - 1))), "the folds' standard error"
)
claim.conclude(th.P(abs(CV - R) <= Fraction(49, 25) * SE) >= Fraction(19, 20))

# Evidence
LINEAR = impl.GaussianLinear(np.ones(10))


def regressions(rng: np.random.Generator, size: int) -> th.World:
    X, y = LINEAR.sample(rng, size, 50)
    result = impl.cross_validate(impl.LinearLearner(), X, y, 5)
    folds = result.losses.reshape(size, 5, -1).mean(axis=2)
    risk = LINEAR.risk(impl.least_squares(X, y))
    spread = folds.std(axis=1, ddof=1) / np.sqrt(5)
    return th.World(n=50, K=5, fold=impl.kfold(50, 5), e=folds, CV=result.error, SE=spread, R=risk)


claim.refute(
    """Least squares with squared loss, on 50 points in five folds of 10. The 10 inputs are standard
    Gaussians, and the response is their sum plus standard Gaussian noise.""",
    th.Simulation(regressions, resolution=0.02, bounds=(-0.95, 0.05), chunk=1024),
)
claim.refute(
    """The sample is four tosses of a fair coin, as 0 or 1, and each toss is a fold. The model is
    the mean of its training tosses, and the loss is squared. A tie, with the risk just at the end
    of the bar, counts as covered. With 0, 2 or 4 ones the fold errors are all equal, so the bar has
    no width, and it misses. With 1 or 3 ones it is 1/3 ± 1.96 · 2/9, and covers the risk 5/16.""",
    four_points,
    K=4,
)


@claim.figure(
    """Least squares with 10 inputs on 50 points, in five folds, on 60 samples. A bar that does
    not cross the line misses the fitted model's risk. At 95%, about three would."""
)
def misses(rng: np.random.Generator) -> th.Plot:
    drawn = regressions(rng, 2000).values
    offset, bar = drawn["CV"] - drawn["R"], 1.96 * drawn["SE"]
    covers = np.abs(offset) <= bar
    # Both kinds are shown in their proportion among all the samples.
    missed = round(60 * (1 - covers.mean()))
    rows = np.sort([*np.flatnonzero(covers)[: 60 - missed], *np.flatnonzero(~covers)[:missed]])

    def dots(label: str, which: np.ndarray) -> Any:
        return th.Dots(label, np.flatnonzero(which) + 1, offset[rows][which], bar[rows][which])

    return th.Plot(
        dots("covers", covers[rows]),
        dots("misses", ~covers[rows]),
        th.Line("the model's risk", [1, 60], 0),
        x="sample",
        y="CV − risk, ± 1.96 SE",
        note=f"Of 2,000 samples, {covers.mean():.0%} are covered; those shown are in proportion.",
    )
