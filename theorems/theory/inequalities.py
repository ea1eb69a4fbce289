"""Steps of elementary analysis that several inequalities share."""

from typing import Any

from theorems import Exp, Implies, Ne, Term, law

__all__ = ["discriminant", "exp_tangent"]


def exp_tangent(proof: Any, at: Term, x: Term) -> Any:
    """The step that exp(x) lies above the tangent of exp at the point `at`."""
    return proof.step(
        Exp(at) * (1 + x - at) <= Exp(x),
        "The exponential lies above its tangents.",
        by=[law("exp-above-tangent").at(x - at), law("exp-of-sum").at(at, x - at)],
    )


def discriminant(proof: Any, parabola: Any, a: Term, b: Term, c: Term, *, by: list[Any]) -> Any:
    """The step b² ≤ ac, from the fact `parabola` that at² − 2bt + c ≥ 0 for all t.

    `by` must show that a is not negative.
    """
    curved = proof.step(
        Implies(a > 0, b**2 <= a * c), "Go to the parabola's lowest point.", by=[parabola.at(b / a)]
    )
    flat = proof.step(
        Implies(Ne(b, 0), Ne(a, 0)),
        "Without the square it is a line, which stays above 0 only if it is level.",
        by=[parabola.at((c + 1) / (2 * b))],
    )
    return proof.step(b**2 <= a * c, "So in either case.", by=[curved, flat, parabola.at(0), *by])
