import numpy as np

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Mean
from theorems.catalogue._shared.designs import SIGNS
from theorems.catalogue._shared.plots import mean_dots

ORDER = 40
claim = th.Fallacy(
    "shuffled-cv-for-time-series",
    "Shuffled folds estimate the error of forecasting",
    truth="cv-unbiasedness",
    title_ja="シャッフルした交差検証で時系列の予測誤差を推定できる（誤り）",
    theorem="""On a time series, cross-validation that ignores the order of time is unbiased for the
    error of forecasting the next points.""",
    idea="""Shuffling leaves a held-out point among its neighbours in time, so the model only has to
    fill a gap. A forecast has no such neighbours, and the series drifts further away with every
    step. Cross-validation is unbiased for independent points, which these are not.""",
)

# Statement
n, h = th.Size("n", about="the number of points seen"), th.Size("h", about="the number to forecast")
i, k, t, u = th.Index("i", n), th.Index("k", h), th.Index("t", n + h), th.Variable("u")
step = th.Vector("step", n + h, about="the steps of the series")

Y = claim.define("Y", th.Sum(th.Indicator(t <= u) * step[t], t), "the series at the time u", of=u)
near = claim.define("near", abs(i - 1), "the nearest other time; the earlier, of two", at=i)
CV = claim.define(
    "CV",
    Mean((Y(i) - Y(near[i])) ** 2, i),
    "the error of the nearest neighbour in time, on n folds in any order",
)
forecast = claim.define(
    "forecast", Mean((Y(n + k) - Y(n - 1)) ** 2, k), "its error on the next h points"
)

unit = ForAll(t, And(Eq(E(step[t]), 0), Eq(step[t] ** 2, 1)))
claim.assume(
    "random-walk", And(th.Independent(step), unit), "The steps are independent fair signs."
)
claim.assume("two-points", n >= 2, "There is a point left to train on.")
claim.conclude(Eq(E(CV), E(forecast)))


# Evidence
def errors(steps: np.ndarray, n: int, folds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cross-validated error on the first n points, and the loss at each later one."""
    series, times = steps.cumsum(axis=1), np.arange(steps.shape[1])[:, None]
    learner, seen = impl.NearestNeighbors(), (times[:n], series[:, :n])
    ahead = impl.squared_loss(series[:, n:], learner(*seen, times[n:]))
    return impl.cross_validate(learner, *seen, folds).error, ahead


def every_walk(n: int, h: int) -> th.World:
    probability, steps = impl.outcomes(SIGNS.iid(n + h))
    score, ahead = errors(steps, n, np.arange(n))
    return th.World(probability, n=n, h=h, step=steps, CV=score, forecast=ahead.mean(axis=1))


claim.refute("See three points of the walk, and forecast the next three.", every_walk, n=3, h=3)

# Remark
next_point = claim.remark("one-step", "One step ahead, both errors are 1.")
next_point.assume("one-step", Eq(h, 1), "Only the next point is forecast.")
next_point.conclude(Eq(E(CV), 1), Eq(E(forecast), 1))
next_point.example("See two points of the walk, and forecast the third.", every_walk, n=2, h=1)
next_point.exact("See six points.", every_walk, n=6, h=1)


@claim.figure(
    """The nearest neighbour in time, on 1,000 walks of 30 points. Shuffled folds report one
    number, while the error of forecasting grows with the horizon."""
)
def horizon(rng: np.random.Generator) -> th.Plot:
    score, ahead = errors(SIGNS.sample(rng, 1000, 40), 30, rng.permutation(30) % 10)
    horizons = np.arange(1, 11)
    return th.Plot(
        mean_dots("forecasting", horizons, (ahead.cumsum(axis=1) / horizons).T),
        th.Line("forecasting", horizons, (horizons + 1) / 2),
        th.Line("ten shuffled folds", [1, 10], score.mean()),
        x="points forecast h",
        y="mean squared error",
    )
