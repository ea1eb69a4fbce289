"""Cross-validation beside the model that is fitted on the whole sample, for the fallacies about it."""

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, Sum
from theorems.theory.samples import Loss, Sample
from theorems.theory.validation import CrossValidation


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


def tosses(K: int) -> th.World:
    """Every sample of four fair coins, with their mean as the predictor."""
    samples, folds, ones = impl.Finite([0, 1]).iid(4), impl.kfold(4, K), np.ones((4, 1))
    result = impl.cross_validate(impl.LinearLearner(), ones, samples.values, folds)
    return th.World(
        samples.probabilities,
        n=4,
        K=K,
        S=samples.values,
        Z=samples.values[:, 0],
        fold=folds,
        A=lambda labels: labels.mean(axis=-1),
        loss=lambda guess, label: impl.squared_loss(label, guess),
        f_hat=result.predictions,
        CV=result.error,
    )
