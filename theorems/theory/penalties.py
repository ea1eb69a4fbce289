"""Penalties, their proximal points, and penalised least squares."""

from typing import Any

import theorems as th
from theorems import Cases, Eq, ForAll, Norm2, Term
from theorems.theory.convexity import minimises

__all__ = ["PenalisedLeastSquares", "Proximal", "l1", "scad_penalty", "soft_threshold"]


def l1(b: Term, j: Any) -> Term:
    """The L1 norm of a vector, as a sum over the index j."""
    return th.Sum(abs(b[j]), j)


def soft_threshold(v: Term, s: Term) -> Term:
    """The number v, moved by s towards 0 and no further."""
    return Cases((v - s, v > s), (v + s, v < -s), otherwise=0)


def scad_penalty(u: Term, t: Term, a: Term) -> Term:
    """SCAD of a size u: L1 up to the threshold t, then a parabola, and flat from a·t on."""
    parabola = (2 * a * t * u - u**2 - t**2) / (2 * (a - 1))
    return Cases((t * u, u <= t), (parabola, u <= a * t), otherwise=(a + 1) * t**2 / 2)


class Proximal:
    """The point `prox` that is nearest to `v` when a penalty is added, with the step `s`."""

    def __init__(
        self,
        claim: Any,
        *,
        entries: str = "coefficients",
        start: str = "point to be shrunk",
        result: str = "proximal point",
    ) -> None:
        self._claim, self._result = claim, result
        self.p = th.Size("p", about=f"the number of {entries}")
        self.j = th.Index("j", self.p)
        self.v = th.Vector("v", self.p, fixed=True, about=f"the {start}")
        self.s = th.Real("s", fixed=True, about="the step")
        self.prox = th.Vector("prox", self.p, fixed=True, about=f"the {result}")
        self.b = th.Variable("b", self.p, about=f"any rival to the {result}")

    def define_objective(self, penalty: Any) -> Any:
        """Q(b) = ‖b − v‖²/2 + s·penalty(b)."""
        body = Norm2(self.b - self.v) / 2 + self.s * penalty(self.b)
        self.Q = self._claim.define("Q", body, "the proximal objective", of=self.b)
        return self.Q

    def assume_minimiser(self) -> Any:
        """No point has a lower objective than `prox`."""
        text = f"The {self._result} minimises the objective."
        self._minimiser = self._claim.assume(
            "minimiser", minimises(self.Q, self.prox, self.b), text
        )
        return self._minimiser

    def identify(self, proof: Any, z: Term, *, by: list[Any]) -> Any:
        """Prove prox = z, where `by` gives that s·penalty has a tangent of slope v − z at z."""
        j, prox = self.j, self.prox
        close = proof.step(
            Norm2(prox - z) <= 0,
            "Complete the square: any other point is worse by half its squared distance.",
            by=[*by, self._minimiser.at(z), self.Q],
        )
        squares = proof.step(ForAll(j, (prox[j] - z[j]) ** 2 >= 0), "No square is negative.")
        return proof.step(Eq(prox, z), "So each of them is 0.", by=[close, squares.one_term(j)])


class PenalisedLeastSquares:
    """The fit `beta_hat` of responses `y` on a design `X`, with a penalty of weight `lam`."""

    def __init__(self, claim: Any, *, b: Any = None) -> None:
        self._claim = claim
        self.n = th.Size("n", about="the number of points")
        self.p = th.Size("p", about="the number of features") if b is None else b.shape[0]
        self.X = th.Matrix("X", self.n, self.p, fixed=True, about="the design")
        self.y = th.Vector("y", self.n, fixed=True, about="the responses")
        self.lam = th.Real("lam", fixed=True, latex=r"\lambda", about="the penalty weight")
        self.beta_hat = th.Vector("beta_hat", self.p, fixed=True, about="the fitted coefficients")
        self.b = th.Variable("b", self.p, about="any coefficients") if b is None else b

    def define_objective(self, penalty: Any) -> Any:
        """J(b) = ‖y − Xb‖²/n + λ·penalty(b)."""
        body = Norm2(self.y - self.X @ self.b) / self.n + self.lam * penalty(self.b)
        self.J = self._claim.define("J", body, "the penalised objective", of=self.b)
        return self.J

    def assume_positive_weight(self) -> Any:
        """λ > 0."""
        return self._claim.assume("positive-weight", self.lam > 0, "The weight is positive.")

    def assume_minimiser(self, *, name: str = "minimiser") -> Any:
        """No coefficients have a lower objective than `beta_hat`."""
        least = minimises(self.J, self.beta_hat, self.b)
        return self._claim.assume(name, least, "The fit is a minimiser.")
