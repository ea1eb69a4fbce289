"""A class of predictors, and empirical risk minimisation over it."""

from typing import Any

import theorems as th
from theorems import Term
from theorems.theory.convexity import minimises

__all__ = ["PredictorClass", "risk_symbols"]


def risk_symbols() -> tuple[Term, Term, Term]:
    """The symbols R, R_hat and R_star, for a claim that holds however the risks arise."""
    R = th.Function("R", fixed=True, about="the risk")
    R_hat = th.Function("R_hat", about="the empirical risk, which depends on the sample")
    return R, R_hat, th.Real("R_star", fixed=True, about="the Bayes risk")


class PredictorClass:
    """The set F, a variable f over it, and the learner's pick f_hat."""

    def __init__(
        self, claim: th.Claim, *, name: str = "F", about: str = "a class of predictors"
    ) -> None:
        self.claim = claim
        self.F = th.Set(name, latex=rf"\mathcal{{{name}}}", about=about)
        self.f = th.Variable(name.lower(), over=self.F)
        self.f_hat = th.Real(f"{name.lower()}_hat", about="the predictor that the learner picks")

    def deviation(self, R_hat: Term, R: Term) -> Term:
        """The largest gap between empirical risk and risk in the class."""
        return th.Sup(abs(R_hat(self.f) - R(self.f)), self.f)

    def assume_in_class(self) -> Any:
        """The pick is a member of F."""
        text = "The pick belongs to the class."
        return self.claim.assume("in-class", th.In(self.f_hat, self.F), text)

    def assume_minimiser(self, R_hat: Term) -> Any:
        """The pick minimises the empirical risk over F."""
        text = "No predictor of the class has a smaller empirical risk."
        return self.claim.assume("minimiser", minimises(R_hat, self.f_hat, self.f), text)
