"""Scoring a predictor on points that it has not seen: a test set, and cross-validation."""

from typing import Any

import theorems as th
from theorems import E, Eq, ForAll
from theorems.theory.samples import Loss, Sample

__all__ = ["CrossValidation", "binary", "holdout", "scored_fairly"]


def binary(value: th.Term) -> th.Formula:
    """The value is 0 or 1."""
    return th.Or(Eq(value, 0), Eq(value, 1))


def holdout(claim: th.Claim) -> Sample:
    """A test set: the sample T, of size m."""
    return Sample(claim, name="T", size="m", about="the test set", point="test point")


def scored_fairly(proof: Any, test: Sample, loss: Loss, f: th.Term, R: th.Term, *, by: Any) -> Any:
    """The fact that E[test error of f] = E[R(f)], if f is independent of the test set.

    `R` is the risk as a function of the variable g. `by` shows that the test points have Z's law.
    """
    T, i, g = test.S, test.i, th.Variable("g")
    unbiased = ForAll(g, Eq(E(th.Mean(loss(g, T[i]), i)), R(g)))
    fair = proof.step(unbiased, "Any fixed predictor is scored fairly.", by=[R, *by])
    return fair.given(g, f, independent_of=T)


class CrossValidation:
    """Folds of a sample, an algorithm A, and the predictor f_hat[i] that scores the point i."""

    def __init__(
        self, sample: Sample, *, about: str = "the algorithm, which turns a sample into a predictor"
    ) -> None:
        self._claim, self._S, self._i = sample.claim, sample.S, sample.i
        self.j = th.Index("j", sample.n)
        self.fold = th.Vector("fold", sample.n, about="the fold of each point")
        self.f_hat = th.Vector("f_hat", sample.n, about="for each point, the model that scores it")
        self.A = th.Function("A", fixed=True, about=about)
        #: The points outside the fold of the point i.
        self.others = sample.S.where(self.j, th.Ne(self.fold[self.j], self.fold[sample.i]))

    def assume_fixed_folds(self) -> Any:
        """The folds do not depend on the sample."""
        text = "The folds are chosen without looking at the data."
        return self._claim.assume("fixed-folds", th.Fixed(self.fold), text)

    def assume_held_out(
        self, *, name: str = "held-out", text: str = "Each model is trained on the other folds."
    ) -> Any:
        """Each f_hat[i] is what A makes of the other folds."""
        trained = ForAll(self._i, Eq(self.f_hat[self._i], self.A(self.others)))
        return self._claim.assume(name, trained, text)

    def unseen(self, proof: Any, *, by: list[Any]) -> Any:
        """The fact that A(others) is independent of S[i], `by` independence and fixed folds."""
        apart = ForAll(self._i, th.Independent(self.A(self.others), self._S[self._i]))
        reason = "A point and the other folds are disjoint parts of an independent sample."
        return proof.step(apart, reason, by=by)
