"""The joint law of an input and a label, and the conditional law that Bayes predictors use."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import theorems as th
from theorems import And, E, Eq, ForAll, Implies, P, Term

__all__ = ["AnyLaw", "BinaryLaw", "JointLaw", "RegressionLaw", "define_posterior"]


class AnyLaw:
    """An input `X` and a label `Y` of any joint law. With `K`, the label is one of K classes."""

    def __init__(
        self, claim: th.Claim, *, K: Term | int | None = None, about: str = "the label"
    ) -> None:
        self._claim, self._K = claim, K
        self.X = th.Real("X", about="the input, of any law")
        self.Y = th.Real("Y", below=K, about=about)

    def predictor(self, name: str = "f", about: str = "any predictor") -> Term:
        """A fixed function of the input. If the labels are classes, so are its values."""
        return th.Function(name, below=self._K, fixed=True, about=about)

    def define_mean(self) -> Term:
        """`m` = E[Y | X]."""
        mean = E(self.Y, given=self.X)
        return self._claim.define("m", mean, "the conditional mean", latex="m(X)")

    def define_variance(self) -> Term:
        """`v` = Var(Y | X)."""
        variance = th.Var(self.Y, given=self.X)
        return self._claim.define("v", variance, "the conditional variance", latex="v(X)")

    def define_chance(self) -> Term:
        """`eta` = P(Y = 1 | X)."""
        chance, about = P(Eq(self.Y, 1), given=self.X), "the conditional probability of the label 1"
        return self._claim.define("eta", chance, about, latex=r"\eta(X)")

    def define_conditional_risk(self, loss: Callable[..., Term], a: Term) -> Term:
        """`r(a)` = E[loss(Y, a) | X], as a function of the variable a."""
        risk, about = E(loss(self.Y, a), given=self.X), "the risk of predicting a, given the input"
        return self._claim.define("r", risk, about, of=a)


class JointLaw:
    """An input `X`, one of `M`, and a `label`, one of `K`. The indices `x` and `k` run over them."""

    def __init__(
        self, claim: th.Claim, *, K: int | None = None, label: str = "Y", about: str = "the label"
    ) -> None:
        self._claim = claim
        self.M = th.Size("M", about="the number of possible inputs")
        self.K: Any = K or th.Size("K", about="the number of possible labels")
        self.x, self.k = th.Index("x", self.M), th.Index("k", self.K)
        self.X = th.Real("X", below=self.M, about="the input")
        self.label = th.Real(label, below=self.K, about=about)

    def predictor(
        self, name: str = "f", about: str = "any predictor, as its prediction at each input"
    ) -> Term:
        """A fixed number for each input."""
        return th.Vector(name, self.M, fixed=True, about=about)

    def classifier(
        self, name: str = "f", about: str = "any classifier, as its class at each input"
    ) -> Term:
        """A fixed label for each input."""
        return th.Vector(name, self.M, below=self.K, fixed=True, about=about)

    def define_marginal(self) -> Term:
        """`p[x]` = P(X = x)."""
        about = "the probability of an input"
        self.p = self._claim.define("p", P(Eq(self.X, self.x)), about, at=self.x)
        return self.p

    def define_conditional(self) -> Term:
        """`eta[x, k]` = P(label = k | X = x). It needs the marginal."""
        about = "the conditional probability of a label; uniform at an input that never occurs"
        self.eta = self._claim.define("eta", self._chance(self.k), about, at=(self.x, self.k))
        return self.eta

    def _chance(self, k: Term | int) -> Term:
        joint, marginal = P(And(Eq(self.X, self.x), Eq(self.label, k))), self.p[self.x]
        uniform = Fraction(1, self.K) if isinstance(self.K, int) else 1 / self.K
        return th.Cases((joint / marginal, marginal > 0), otherwise=uniform)

    def total_expectation(self, proof: Any, g: Callable[..., Term], reason: str) -> Any:
        """The step E g(X, label) = E Σₖ eta[X, k] g(X, k), and that each row of eta is a law."""
        return proof.lemma("total-expectation", reason, by=[self.p, self.eta], Y=self.label, g=g)


class RegressionLaw(JointLaw):
    """A joint law whose labels are the numbers `y`. The `label` J is a position among them."""

    def __init__(self, claim: th.Claim) -> None:
        super().__init__(claim, label="J", about="which of the possible labels occurs")
        self.y = th.Vector("y", self.K, fixed=True, about="the possible labels")

    def define_label(self) -> Term:
        """`Y` = y[J]."""
        return self._claim.define("Y", self.y[self.label], "the label")


class BinaryLaw(JointLaw):
    """A joint law whose label is 0 or 1, so that one number gives its law at each input."""

    def __init__(self, claim: th.Claim) -> None:
        super().__init__(claim, K=2, about="the label, 0 or 1")

    def define_conditional(self) -> Term:
        """`eta[x]` = P(Y = 1 | X = x). It needs the marginal."""
        about = "the conditional probability of the label 1; one half at an input that never occurs"
        self.eta = self._claim.define("eta", self._chance(1), about, at=self.x)
        return self.eta

    def thresholds(self, f: Term, score: Term, level: Term | int) -> th.Formula:
        """At each input x, f names 1 if the score is above the level and 0 if it is below."""
        says_one, says_zero = Eq(f[self.x], 1), Eq(f[self.x], 0)
        rule = And(Implies(score > level, says_one), Implies(score < level, says_zero))
        return ForAll(self.x, rule)

    def conditional_risk(self, loss: Callable[..., Term], f: Term) -> Term:
        """The mean of `loss(Y, f[X])` over the two labels, at the input that occurs."""
        X, eta = self.X, self.eta
        return (1 - eta[X]) * loss(0, f[X]) + eta[X] * loss(1, f[X])

    def risk_by_input(self, proof: Any, loss: Callable[..., Term]) -> Any:
        """The step that the risk of every classifier h is the mean of its conditional risk."""
        x, k, eta, h = self.x, self.k, self.eta, th.Variable("h", self.M)
        q = proof.let("q", self._chance(k), "the conditional probability of a label", of=(x, k))
        tower = proof.lemma(
            "total-expectation",
            "Find the risk of any classifier h one input at a time.",
            by=[self.p, q],
            K=2,
            eta=th.Array(th.Array(q(x, k), k), x),
            g=lambda x, k: loss(k, h[x]),
        )
        one = proof.step(ForAll(x, Eq(q(x, 1), eta[x])), "η belongs to the label 1.", by=[q, eta])
        risk = Eq(E(loss(self.label, h[self.X])), E(self.conditional_risk(loss, h)))
        return proof.step(ForAll(h, risk), "Sum over the two labels.", by=[tower, one])


def define_posterior(claim: th.Claim, prior: Term, p0: Term, p1: Term) -> tuple[Term, Term, Term]:
    """Bayes' rule for two classes with the densities p0 and p1: the odds, `eta` and the log-odds."""
    ratio = prior * p1 / ((1 - prior) * p0)
    odds = claim.define("odds", ratio, "the odds of class 1, by Bayes' rule")
    eta = claim.define("eta", odds / (1 + odds), "the probability of class 1, given x")
    return odds, eta, claim.define("L", th.Log(odds), "the log-odds")
