"""Noise, the linear model, and least squares."""

from typing import Any

import theorems as th
from theorems import And, E, Eq, ForAll, Formula, Identity, Norm2, Term, Trace

__all__ = [
    "LinearModel",
    "Noise",
    "define_errors",
    "gaussian_rows",
    "independent_copy",
    "inverts_gram",
    "pseudo_inverse",
    "symmetric_inverse",
    "uncorrelated",
]


def independent_copy(new: Any, old: Any) -> Formula:
    """`new` is independent of `old`, and has its law. Both may be tuples."""
    return And(th.Independent(old, new), th.SameLaw(new, old))


def uncorrelated(v: Term, sigma2: Term, i: Any, j: Any) -> Formula:
    """Different entries v[i] and v[j] are uncorrelated, and each has variance σ²."""
    return ForAll((i, j), Eq(th.Cov(v[i], v[j]), sigma2 * Identity(v.shape[0])[i, j]))


def gaussian_rows(X: Term, Sigma: Term | None = None) -> Formula:
    """The rows of X are independent centred Gaussians with covariance Σ, by default I."""
    T = th.Variable("T", *X.shape)
    variance = Trace(T.T @ T if Sigma is None else T @ Sigma @ T.T)
    return ForAll(T, Eq(E(th.Exp(Trace(T.T @ X))), th.Exp(variance / 2)))


def inverts_gram(G: Term, X: Term) -> Formula:
    """G is the inverse of XᵀX, so X has full column rank."""
    return Eq(G @ X.T @ X, Identity(X.shape[1]))


def pseudo_inverse(X_plus: Term, X: Term) -> Formula:
    """X⁺ meets Penrose's four conditions, so it is the pseudo-inverse of X."""
    P, H = X_plus @ X, X @ X_plus
    return And(Eq(P.T, P), Eq(P @ X_plus, X_plus), Eq(X @ P, X), Eq(H.T, H))


def symmetric_inverse(G: Term, X: Term) -> Formula:
    """G = G XᵀX Gᵀ = Gᵀ: a step that follows from `inverts_gram`, as XᵀX cancels on either side."""
    return Eq(G, G @ X.T @ X @ G.T, G.T)


def define_errors(claim: th.Claim, residual: Term, new_residual: Term) -> tuple[Any, Any]:
    """Define `train` and `test`: E‖r‖²/n for the training and the test residuals r."""
    n = residual.shape[0]
    train = claim.define("train", E(Norm2(residual)) / n, "the expected training error")
    return train, claim.define("test", E(Norm2(new_residual)) / n, "the expected test error")


class Noise:
    """The noise ε at n training points, the noise ε′ at test time, and a variance σ²."""

    def __init__(self, claim: th.Claim) -> None:
        self.claim = claim
        self.n = n = th.Size("n", about="the number of points")
        self.i, self.j = i, j = th.Index("i", n), th.Index("j", n)
        self.eps = eps = th.Vector("eps", n, latex=r"\varepsilon", about="the training noise")
        self.eps_new = th.Vector(
            "eps_new", n, latex=r"\varepsilon'", about="the noise at test time"
        )
        self.sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance")
        #: With mean zero, these second moments make the noise white.
        self.moments = ForAll((i, j), Eq(E(eps[i] * eps[j]), self.sigma2 * Identity(n)[i, j]))

    def assume_white(self) -> Any:
        """Assume that the noises are uncorrelated, with mean zero and variance σ²."""
        text = "The noises are uncorrelated, with mean zero and variance σ²."
        return self.claim.assume("white-noise", And(Eq(E(self.eps), 0), self.moments), text)

    def assume_fresh(self) -> Any:
        """Assume that ε′ is an independent copy of ε."""
        copy = independent_copy(self.eps_new, self.eps)
        return self.claim.assume("fresh-noise", copy, "The test noise is an independent copy.")


class LinearModel(Noise):
    """Noise, and p features: a design X, X′ at test time, G for (XᵀX)⁻¹, and true coefficients β."""

    def __init__(self, claim: th.Claim, *, design: str = "X", fixed: bool = False) -> None:
        super().__init__(claim)
        n, letter = self.n, {"Phi": "Φ"}.get(design, design)
        self.p = p = th.Size("p", about="the number of features")
        about = "the design: one row of features for each point"
        self.X = th.Matrix(design, n, p, fixed=fixed, about=about)
        latex = {"Phi": r"\Phi"}.get(design, design) + "'"
        self.X_new = th.Matrix(f"{design}_new", n, p, latex=latex, about="the design at test time")
        self.G = th.Matrix("G", p, p, fixed=fixed, about=f"the inverse of {letter}ᵀ{letter}")
        self.beta = th.Vector("beta", p, fixed=True, about="the true coefficients")

    def assume_full_rank(self) -> Any:
        """Assume that G is the inverse of XᵀX."""
        return self.claim.assume(
            "full-rank", inverts_gram(self.G, self.X), "The design has rank p."
        )
