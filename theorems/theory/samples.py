"""A sample from one distribution, and the risks that a loss gives a predictor."""

from typing import Any

import theorems as th
from theorems import ForAll

__all__ = ["Loss", "Sample"]


class Sample:
    """The n points S[i], and a point Z. `about` and `point` are their names in sentences."""

    def __init__(
        self,
        claim: th.Claim,
        *,
        name: str = "S",
        size: str = "n",
        about: str = "the sample",
        point: str = "point",
    ) -> None:
        self.claim, self._point = claim, point
        self.n = th.Size(size, about=f"the size of {about}")
        self.i = th.Index("i", self.n)
        self.S = th.Vector(name, self.n, about=about)
        self.Z = th.Real("Z", about="a point from the distribution of interest")

    def assume_one_law(self, *, name: str = "one-law") -> Any:
        """The points are identically distributed, as Z is."""
        same = ForAll(self.i, th.SameLaw(self.S[self.i], self.Z))
        return self.claim.assume(name, same, f"Each {self._point} has the law of Z.")

    def assume_independent(self, *, name: str = "independent") -> Any:
        """The points are mutually independent."""
        text = f"The {self._point}s are independent."
        return self.claim.assume(name, th.Independent(self.S), text)


class Loss:
    """A fixed function: `loss(f, z)` is what the predictor f pays at the point z."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._claim = sample, sample.claim
        self._loss = th.Function(
            "loss", fixed=True, latex=r"\ell", about="a predictor's loss at a point"
        )

    def __call__(self, f: th.Term, z: th.Term) -> th.Term:
        return self._loss(f, z)

    def define_risk(self, f: th.Term, **options: Any) -> th.Term:
        """R, the expected loss at Z. The options are those of `define`: `of=f` makes a function."""
        return self._claim.define("R", th.E(self(f, self._sample.Z)), "the risk", **options)

    def define_empirical_risk(
        self, f: th.Term, *, name: str = "R_hat", about: str = "the empirical risk", **options: Any
    ) -> th.Term:
        """The mean loss on the sample. The options are those of `define`."""
        S, i = self._sample.S, self._sample.i
        return self._claim.define(name, th.Mean(self(f, S[i]), i), about, **options)

    def assume_bounded(self, f: th.Term, *, every: th.Term | None = None) -> Any:
        """The loss of f at Z lies in [0, 1], for `every` value of a variable in f if one is given."""
        paid = self(f, self._sample.Z)
        bounded = th.And(paid >= 0, paid <= 1)
        formula = bounded if every is None else ForAll(every, bounded)
        return self._claim.assume("bounded-loss", formula, "The loss is between 0 and 1.")
