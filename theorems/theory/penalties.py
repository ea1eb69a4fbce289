"""Penalties, their proximal points, and penalised least squares."""

from typing import Any

import theorems as th
from theorems import Cases, Eq, ForAll, Formula, Norm2, Term
from theorems.theory.convexity import below_chord, is_share, minimises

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
        #: The rate at which each coefficient lowers the error at the fit.
        self.correlations = 2 * (self.X.T @ (self.y - self.X @ self.beta_hat)) / self.n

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

    def no_gain(self, penalty: Any) -> Formula:
        """To first order, no move from β̂ saves more error than it adds penalty."""
        return ForAll(self.b, self._gain(penalty) <= 0)

    def _gain(self, penalty: Any) -> Term:
        b, beta_hat = self.b, self.beta_hat
        return self.correlations @ (b - beta_hat) - self.lam * (penalty(b) - penalty(beta_hat))

    def first_order(self, proof: Any, J: Any, penalty: Any, chord: Any, *, by: list[Any]) -> Any:
        """Two steps: a minimiser of J has `no_gain(penalty)`, and the converse.

        `chord` is the fact `convex(penalty)`, and `by` shows that λ is not negative.
        """
        b, beta_hat, u, step = self.b, self.beta_hat, th.Variable("u"), proof.step
        solves, rest = minimises(J, beta_hat, b), Norm2(self.X @ (b - beta_hat)) / self.n
        gain = proof.let(f"gain_{J.name}", self._gain(penalty), "the first-order gain at b", of=b)
        curve = proof.let(f"curve_{J.name}", rest, "the second-order loss at b", of=b)
        curved = step(ForAll(b, curve(b) >= 0), "A mean square is not negative.", by=[curve])
        change = ForAll(b, Eq(J(b), J(beta_hat) + curve(b) - gain(b)))
        expanded = step(change, "Expand around the fit.", by=[J, gain, curve])
        with proof.suppose(self.no_gain(penalty), "Let no move gain to first order.") as level:
            flat = step(ForAll(b, gain(b) <= 0), "That is this.", by=[level, gain])
            sufficient = step(solves, "The second order only adds.", by=[flat, expanded, curved])
        with proof.suppose(solves, "Conversely, take a minimiser.") as least:
            with proof.suppose(is_share(u), "Go the share u of the way to b.", any=(b, u)) as share:
                near, facts = u * b + (1 - u) * beta_hat, [gain, chord.at(b, u), share, *by]
                linear = step(gain(near) >= u * gain(b), "The penalty is convex.", by=facts)
                square = step(Eq(curve(near), u**2 * curve(b)), "The loss is small.", by=[curve])
                facts = [least.at(near), expanded.at(near), linear, square]
                stuck = step(u * gain(b) <= u**2 * curve(b), "Yet it does not help.", by=facts)
            short = stuck.at(b, gain(b) / (gain(b) + curve(b)))
            none = step(ForAll(b, gain(b) <= 0), "Take a small share.", by=[short, curved])
            necessary = step(self.no_gain(penalty), "Write out the gain.", by=[none, gain])
        return necessary, sufficient

    def convex(self, penalty: Any) -> Formula:
        """The penalty is below its chords from β̂ to every b."""
        u = th.Variable("u")
        below = below_chord(penalty, self.b, self.beta_hat, u)
        return ForAll((self.b, u), th.Implies(is_share(u), below))

    def l1_is_convex(self, proof: Any, L: Any, j: Any) -> Any:
        """The step `convex(L)`, where L is defined as `l1` over the index j."""
        u = th.Variable("u")
        entry = below_chord(abs, self.b[j], self.beta_hat[j], u)
        each = proof.step(ForAll((self.b, u, j), th.Implies(is_share(u), entry)), "|x| is convex.")
        return proof.step(self.convex(L), "So is the L1 norm.", by=[each.summed(j), L])
