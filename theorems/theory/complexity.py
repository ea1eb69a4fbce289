"""Random signs, against which the richness of a class is measured."""

from typing import Any

import theorems as th
from theorems import Eq, ForAll

__all__ = ["RademacherSigns"]


class RademacherSigns:
    """The signs s[i], one for each of n points."""

    def __init__(self, claim: th.Claim, n: th.Term) -> None:
        self._claim, self._i = claim, th.Index("i", n)
        self.s = th.Vector("s", n, about="the random signs")

    def assume_signs(self) -> Any:
        """Each s[i] is 1 or −1."""
        unit = ForAll(self._i, Eq(self.s[self._i] ** 2, 1))
        return self._claim.assume("signs", unit, "Each sign is 1 or −1.")

    def assume_fair(self) -> Any:
        """The signs are independent, and each has the law of its negative."""
        s, i = self.s, self._i
        fair = th.And(th.Independent(s), ForAll(i, th.SameLaw(s[i], -s[i])))
        return self._claim.assume("fair-signs", fair, "The signs are independent and symmetric.")

    def assume_blind(self, data: th.Term) -> Any:
        """The signs are independent of the data."""
        text = "The signs are independent of the points."
        return self._claim.assume("blind-signs", th.Independent(self.s, data), text)
