"""The squared length of a Gaussian vector, and the two facts about it that are taken on trust."""

from typing import Any

import theorems as th
from theorems import And, E, Eq, Formula, Implies, Norm2, Term

__all__ = ["inverse_square", "never_zero", "spherical", "stein_identity"]


def spherical(X: Term, theta: Term) -> Formula:
    """X ~ N(θ, I), so that ‖X‖² has a non-central χ² law."""
    return th.Gaussian(X, theta, th.Identity(X.shape[0]))


def inverse_square(X: Term) -> Term:
    """1/‖X‖², and 0 at X = 0."""
    return th.Cases((1 / Norm2(X), Norm2(X) > 0), otherwise=0)


def never_zero(proof: Any, X: Term, theta: Term) -> Any:
    """On trust: if X ~ N(θ, I) for a fixed θ, then P(‖X‖² > 0) = 1."""
    fact = Implies(spherical(X, theta), Eq(th.P(Norm2(X) > 0), 1))
    return proof.trust(fact, "A χ² law, central or not, has no atom at 0.")


def stein_identity(proof: Any, X: Term, theta: Term) -> Any:
    """On trust: if X ~ N(θ, I) for a fixed θ, and p ≥ 3, E[(X − θ)ᵀX/‖X‖²] = (p − 2) E[1/‖X‖²]."""
    p, w = X.shape[0], inverse_square(X)
    return proof.trust(
        Implies(And(spherical(X, theta), p >= 3), Eq(E(w * ((X - theta) @ X)), (p - 2) * E(w))),
        "Stein's identity for x/‖x‖², whose divergence is (p − 2)/‖x‖². Both means exist for p ≥ 3.",
    )
