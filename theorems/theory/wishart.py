"""The facts on Gaussian designs that are taken on trust. Each has its conditions in its formula."""

from typing import Any

import theorems as th
from theorems import And, E, Eq, ForAll, Formula, Identity, Implies, Term, Trace
from theorems.theory.linear import gaussian_rows, inverts_gram, pseudo_inverse

__all__ = ["capped_gain", "inverse_wishart_mean", "mean_gain", "mean_projection"]


def _standard(X: Term, X_plus: Term) -> Formula:
    return And(gaussian_rows(X), pseudo_inverse(X_plus, X))


def mean_projection(proof: Any, X: Term, X_plus: Term) -> Any:
    """On trust: for standard Gaussian rows, E[X⁺X] is min(n, p)/p times the identity."""
    n, p = X.shape
    return proof.trust(
        Implies(_standard(X, X_plus), Eq(E(X_plus @ X), th.Min(n, p) / p * Identity(p))),
        "Gaussian inputs have rank min(n, p) and a law that no rotation changes.",
    )


def mean_gain(proof: Any, X: Term, X_plus: Term) -> Any:
    """On trust: for standard Gaussian rows and |n − p| ≥ 2, E‖X⁺‖² = min(n, p)/(|n − p| − 1)."""
    (n, p), mean = X.shape, E(Trace(X_plus.T @ X_plus))
    tall = Implies(p <= n - 2, Eq(mean, p / (n - p - 1)))
    wide = Implies(p >= n + 2, Eq(mean, n / (p - n - 1)))
    return proof.trust(
        Implies(_standard(X, X_plus), And(tall, wide)),
        "The gain is the trace of an inverse Wishart matrix: min(n, p) terms, each 1/χ² with "
        "|n − p| + 1 degrees of freedom.",
    )


def capped_gain(proof: Any, X: Term, X_plus: Term) -> Any:
    """On trust: for standard Gaussian rows and |n − p| ≤ 1, E min(‖X⁺‖², c) ≥ log(1 + 2c)/2."""
    (n, p), gain, c = X.shape, Trace(X_plus.T @ X_plus), th.Variable("c")
    grows = ForAll(c, Implies(c > 0, E(th.Min(gain, c)) >= th.Log(1 + 2 * c) / 2))
    return proof.trust(
        Implies(And(_standard(X, X_plus), n - 1 <= p, p <= n + 1), grows),
        "The gain is at least 1/χ² with at most 2 degrees of freedom, which exceeds t with "
        "probability at least 1 − exp(−1/(2t)) ≥ 1/(1 + 2t); integrate from 0 to c.",
    )


def inverse_wishart_mean(proof: Any, X: Term, G: Term, Sigma: Term) -> Any:
    """On trust: for Gaussian rows, n ≥ p + 2 and G = (XᵀX)⁻¹, E[XᵀX] E[G] = nI/(n − p − 1)."""
    n, p = X.shape
    conditions = And(gaussian_rows(X, Sigma), inverts_gram(G, X), n >= p + 2)
    return proof.trust(
        Implies(conditions, Eq(E(X.T @ X) @ E(G), n / (n - p - 1) * Identity(p))),
        "The Wishart matrix XᵀX has the mean nΣ, and its inverse has the mean Σ⁻¹/(n − p − 1).",
    )
