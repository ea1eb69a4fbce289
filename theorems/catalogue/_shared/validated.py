"""Worlds of cross-validation, and the setting of the fallacies about it."""

from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, Sum
from theorems.theory.samples import Loss, Sample
from theorems.theory.validation import CrossValidation

COIN = impl.FiniteJoint([[1 / 2, 1 / 2]])


class Validated:
    """`K` equal folds of an i.i.d. sample, each point's `held_out` loss, and the fit's risk `R`."""

    def __init__(self, claim: th.Claim) -> None:
        sample, g = Sample(claim), th.Variable("g")
        cv, loss, self.n, self.i = CrossValidation(sample), Loss(sample), sample.n, sample.i
        self.K = th.Size("K", about="the number of folds")
        self.k = th.Index("k", self.K)
        self.in_fold = Indicator(Eq(cv.fold[self.i], self.k))
        self.held_out = loss(cv.f_hat[self.i], sample.S[self.i])
        risk = claim.define("risk", E(loss(g, sample.Z)), "the risk of a predictor", of=g)
        fitted = cv.A(sample.S.first(self.n))
        self.R = claim.define("R", risk(fitted), "the risk of the model fitted on the whole sample")
        sample.assume_independent()
        sample.assume_one_law()
        cv.assume_fixed_folds()
        equal = ForAll(self.k, Eq(Sum(self.in_fold, self.i), self.n / self.K))
        claim.assume("equal-folds", equal, "Each fold has n/K points.")
        cv.assume_held_out()


def validation(
    samples: impl.Finite, folds: Any, law: Any = COIN, lam: float = 0, leak: bool = False
) -> th.World:
    """Ridge through the origin, at inputs 1, 2, ... A predictor is its slope; on one input, the mean."""
    learner = impl.LinearLearner(lam)

    def data(codes: np.ndarray) -> tuple[Any, ...]:
        x, y = law.decode(codes)
        return x[..., None] + 1, y

    X, y = data(samples.values)
    if np.ndim(folds) == 1:
        error, predictions, _ = impl.cross_validate(learner, X, y, folds)
    else:
        each = [impl.cross_validate(learner, *row) for row in zip(X, y, folds, strict=True)]
        error, predictions, _ = map(np.array, zip(*each, strict=True))
    return th.World(
        samples.probabilities,
        n=y.shape[1],
        K=len(np.unique(folds)),
        S=samples.values,
        Z=samples.values[:, 0],
        fold=folds,
        A=lambda codes: learner(*data(codes), [[1]])[..., 0],
        f_hat=(learner(X, y, X) if leak else predictions) / X[..., 0],
        loss=lambda slope, code: impl.squared_loss(data(code)[1], slope * data(code)[0][..., 0]),
        CV=None if leak else error,
    )


def four_points(K: int, law: impl.FiniteJoint = COIN) -> th.World:
    """Every sample of four points, in K folds."""
    return validation(law.points.iid(4), impl.kfold(4, K), law)
