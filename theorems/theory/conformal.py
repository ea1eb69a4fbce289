"""The threshold of split conformal prediction."""

from typing import Any

import theorems as th
from theorems import Indicator, Sum

__all__ = ["Calibration"]


class Calibration:
    """The scores V of n calibration points and then a new one, a rank k, and a threshold q."""

    def __init__(self, claim: th.Claim) -> None:
        self._claim = claim
        self.n = th.Size("n", about="the number of calibration points")
        self.k = th.Size("k", about="the rank of the threshold")
        self.i = th.Index("i", self.n)
        self.V = th.Vector("V", self.n + 1, about="the calibration scores, and last the new one")
        self.q = th.Real("q", about="the threshold")
        #: The event that the prediction set holds the new point's label.
        self.covered = self.V[self.n] <= self.q

    def assume_threshold(self) -> Any:
        """q is the k-th smallest of the first n scores, which needs k ≤ n."""
        score, i, k, q = self.V[self.i], self.i, self.k, self.q
        ranked = th.And(Sum(Indicator(score <= q), i) >= k, Sum(Indicator(score < q), i) < k)
        text = "The threshold is the k-th smallest calibration score."
        return self._claim.assume("threshold", ranked, text)
