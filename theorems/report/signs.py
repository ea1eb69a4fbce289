"""What each piece of notation means, for the pages on which it occurs."""

from __future__ import annotations

from theorems.records.run import ClaimResult, Math
from theorems.report.languages import _, later
from theorems.report.translating import formula

#: The operators that call for an entry, a sample of it in LaTeX and in text, and its meaning.
SIGNS: list[tuple[str, str, str, str]] = [
    (
        "entry sum product array",
        r"x_{i}",
        "x[i]",
        later(
            "An entry of x. Positions count from 0, while outcomes and proof steps count from 1."
        ),
    ),
    ("sum", r"\sum_{i=0}^{n-1} x_{i}", "Σ_i x[i]", later("The sum over all positions i.")),
    ("product", r"\prod_{i=0}^{n-1} x_{i}", "Π_i x[i]", later("The product over all positions i.")),
    ("array", r"{\left(a\right)}_{i}", "(a over i)", later("The vector whose entry at i is a.")),
    ("first", r"S_{<m}", "S[:m]", later("The first m entries of S.")),
    (
        "part",
        r"\left(S_{j} \;:\; C\right)",
        "(S[j] : C)",
        later("The subsample of those entries that meet the condition C, in their order."),
    ),
    (
        "together",
        r"\left(X, Y\right)",
        "(X, Y)",
        later("X and Y taken together, as one random object."),
    ),
    (
        "indicator",
        r"\mathbf{1}\left[C\right]",
        "1[C]",
        later("1 where the condition C holds, and 0 elsewhere."),
    ),
    ("identity", r"I_{p}", "I", later("The identity matrix with p rows.")),
    (
        "identity",
        r"\delta_{i,j}",
        "δ[i,j]",
        later("An entry of the identity matrix: 1 if i = j, and otherwise 0."),
    ),
    (
        "transpose matmul",
        r"A^{\top}",
        "Aᵀ",
        later("The transpose. Between two vectors, it makes their inner product."),
    ),
    ("inverse", r"A^{-1}", "A⁻¹", later("The inverse of the matrix A.")),
    (
        "rank",
        r"\mathrm{rank}\, A",
        "rank A",
        later("The number of linearly independent columns of A."),
    ),
    ("trace", r"\mathrm{tr}\, A", "tr A", later("The sum of the diagonal of A.")),
    ("norm2", r"{\left\|x\right\|}^{2}", "‖x‖²", later("The sum of the squares of all entries.")),
    (
        "sup inf",
        r"\sup,\; \inf",
        "sup, inf",
        later(
            "The least upper bound and the greatest lower bound. Over finitely many values they are max and min."
        ),
    ),
    ("in", r"x \in A", "x ∈ A", later("x is a member of the set A.")),
    ("log", r"\log", "log", later("The natural logarithm.")),
    (
        "normal_cdf",
        r"\Phi\left(t\right)",
        "Φ(t)",
        later("The probability that a standard Gaussian is at most t."),
    ),
    (
        "infinity finite",
        r"\infty",
        "∞",
        later("Infinity. It exceeds every number, and adding a number leaves it as it is."),
    ),
    (
        "E",
        r"\mathbb{E}\left[X\right]",
        "E[X]",
        later("The expectation: the mean over all outcomes. It is supposed to exist."),
    ),
    (
        "prob",
        r"\mathbb{P}\left(A\right)",
        "P(A)",
        later("The probability of the event A. A comma between events means “and”."),
    ),
    (
        "var",
        r"\mathrm{Var}\left(X\right)",
        "Var(X)",
        later("The variance: the mean squared distance of X from its expectation."),
    ),
    (
        "cov",
        r"\mathrm{Cov}\left(X, Y\right)",
        "Cov(X, Y)",
        later(
            "The covariance: the mean product of the deviations of X and Y from their expectations."
        ),
    ),
    (
        "e_given var_given cov_given prob_given",
        r"\mathbb{E}\left[Y \mid X\right]",
        "E[Y | X]",
        later(
            "After a bar stands what is given. The average is then over the outcomes with the same X, so it is a function of X."
        ),
    ),
    ("fixed", r"X \text{ fixed}", "X fixed", later("X has the same value on every outcome.")),
    (
        "independent",
        r"X \text{ is independent of } Y",
        "X is independent of Y",
        later("Knowing one of them tells nothing about the other."),
    ),
    (
        "samelaw",
        r"X \overset{d}{=} Y",
        "X has the law of Y",
        later("Equal in law: X and Y have one distribution, though their values may differ."),
    ),
    (
        "exchangeable",
        r"\text{the entries of } S \text{ are exchangeable}",
        "the entries of S are exchangeable",
        later("Reordering the entries does not change their joint law."),
    ),
    (
        "gaussian",
        r"X \sim \mathcal{N}\left(m, v\right)",
        "X ~ N(m, v)",
        later("X is Gaussian, with the mean m and the variance or covariance matrix v."),
    ),
    ("implies", r"A \;\Longrightarrow\; B", "A ⟹ B", later("If A holds, so does B.")),
    ("iff", r"A \;\Longleftrightarrow\; B", "A ⟺ B", later("A holds exactly when B does.")),
    (
        "forall exists",
        r"A \quad\text{for all } x",
        "A for all x",
        later(
            "A quantifier follows the formula that it governs. An index runs over its positions, and any other variable over its set, or else over all values."
        ),
    ),
]


def signs(claim: ClaimResult) -> list[tuple[Math, str]]:
    return [
        (formula(Math(latex, text)), _(meaning))
        for operators, latex, text, meaning in SIGNS
        if not set(claim.operators).isdisjoint(operators.split())
    ]
