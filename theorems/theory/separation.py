"""The separating hyperplane theorem, which a proof may take on trust."""

from collections.abc import Callable
from typing import Any

from theorems import And, Eq, Exists, ForAll, Formula, Implies, Not, Term, Trace, Variable

__all__ = ["inner", "primed", "separation"]


def inner(A: Term, Z: Term) -> Term:
    """The inner product of two vectors, or of two matrices entry by entry."""
    return Trace(A.T @ Z) if len(Z.shape) == 2 else A @ Z


def primed(variable: Any) -> Term:
    """A second variable like this one. Convexity is quickest to cite if it is stated with these."""
    return Variable(f"{variable.name}2", *variable.shape, latex=f"{variable.name}'")


def separation(
    proof: Any,
    inside: Callable[[Term, Term], Formula],
    Z: Term,
    r: Term,
    *,
    by: list[Any],
    names: tuple[str, str] = ("A", "a"),
) -> tuple[Term, Term, Any]:
    """A hyperplane through the origin, with a convex set on one side of it and not wholly in it.

    The set holds the pairs of an array Z and a number r with `inside(Z, r)`. `by` must show that it
    is convex, is not empty and misses the origin. Returns the normal's two parts, which get these
    `names`, and the fact about it.
    """
    (Z2, r2), t = map(primed, (Z, r)), Variable("t")
    M, m = Variable("M", *Z.shape), Variable("mu")
    ends = And(t > 0, t < 1, inside(Z, r), inside(Z2, r2))
    between = inside(t * Z + (1 - t) * Z2, t * r + (1 - t) * r2)
    is_convex = ForAll((Z, r, Z2, r2, t), Implies(ends, between))
    misses = ForAll((Z, r), Implies(And(Eq(Z, 0), Eq(r, 0)), Not(inside(Z, r))))
    conditions = And(is_convex, Exists((Z, r), inside(Z, r)), misses)

    def separates(A: Term, a: Term) -> Formula:
        height = inner(A, Z) + a * r
        one_side = ForAll((Z, r), Implies(inside(Z, r), height >= 0))
        return And(one_side, Exists((Z, r), And(inside(Z, r), height > 0)))

    theorem = proof.trust(
        Implies(conditions, Exists((M, m), separates(M, m))),
        "The separating hyperplane theorem, for a point outside a convex set in finitely many "
        "dimensions (Rockafellar, Convex Analysis, Theorem 11.3).",
    )
    plane = proof.use(theorem, "The set is convex, is not empty, and misses the origin.", by=by)
    A, first = proof.obtain(
        names[0], Exists((M, m), separates(M, m)), "Name the normal.", by=[plane]
    )
    a, fact = proof.obtain(names[1], Exists(m, separates(A, m)), "And its last entry.", by=[first])
    return A, a, fact
