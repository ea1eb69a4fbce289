import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Implies, Norm2, Sum, Trace, Var, law
from theorems.catalogue._shared.batches import batched

ORDER = 20
claim = th.Claim(
    "pca",
    "The leading eigenvectors keep the most variance, and lose the least",
    title_ja="主成分分析の最適性",
    theorem="""No k orthonormal directions keep more variance than the first k eigenvectors of the
    covariance, in decreasing order of eigenvalue. The variance kept plus the reconstruction error is
    the total variance, whatever the directions.""",
    idea="""A subspace holds a share between 0 and 1 of each eigenvector, and the shares add up to k.
    The variance kept is the sum of the eigenvalues weighted by those shares, so it is best to spend
    them on the k largest. By Pythagoras, what is not kept is the error.""",
)

# Statement
p, k = th.Size("p", about="the dimension"), th.Size("k", about="the number of directions")
i, a, b, j = th.Index("i", p), th.Index("a", p), th.Index("b", p), th.Index("j", k)
X = th.Vector("X", p, about="a random point, such as a random row of a data set")
V = th.Matrix("V", p, p, fixed=True, about="the eigenvectors, in rows")
lam = th.Vector("lam", p, fixed=True, latex=r"\lambda", about="the eigenvalues")
W = th.Matrix("W", k, p, fixed=True, about="any k directions, in rows")
leading, centred = th.Indicator(i < k), X - E(X)
Sigma = claim.define("Sigma", th.Cov(X[a], X[b]), "the covariance", at=(a, b))
kept = claim.define("kept", Sum(Var(W[j] @ X), j), "the variance that the directions keep")
best = claim.define("best", Sum(leading * Var(V[i] @ X), i), "what the first k eigenvectors keep")
error = claim.define("error", E(Norm2(centred - W.T @ W @ centred)), "the reconstruction error")

eigen = claim.assume(
    "eigendecomposition",
    And(
        Eq(V @ V.T, Identity(p)),
        ForAll((a, b), Eq(Sigma[a, b], Sum(lam[i] * V[i, a] * V[i, b], i))),
    ),
    "The rows of V are orthonormal eigenvectors of the covariance.",
)
ordered = claim.assume(
    "decreasing",
    ForAll((a, b), Implies(a <= b, lam[a] >= lam[b])),
    "The largest eigenvalues come first.",
)
frame = claim.assume("orthonormal", Eq(W @ W.T, Identity(k)), "The directions are orthonormal.")
claim.conclude(kept <= best, Eq(kept + error, Trace(Sigma)))

# Proof
proof = claim.proof()
u, m = th.Variable("u", p), th.Index("m", p + 1)
s = proof.let("s", Norm2(W @ V[i]), "the share of an eigenvector that the directions hold", at=i)
form = proof.step(
    ForAll(u, Eq(Var(u @ X), u @ Sigma @ u)), "A variance is a quadratic form.", by=[Sigma]
)
spectral = proof.step(
    ForAll(u, Eq(Var(u @ X), Sum(lam[i] * (V[i] @ u) ** 2, i))),
    "Decompose it.",
    by=[form.at(u), eigen],
)
rows = proof.step(Eq(V @ V.T, Identity(p)), "The rows of V are orthonormal.", by=[eigen])
columns = proof.step(
    Eq(V.T @ V, Identity(p)),
    "So are its columns.",
    by=[rows, law("left-inverse", A=V.T, B=V), law("inverse", A=V.T)],
)
own = proof.step(
    ForAll(a, Eq(Var(V[a] @ X), lam[a])),
    "An eigenvector keeps its eigenvalue.",
    by=[spectral.at(V[a]), rows],
)
each = proof.step(
    ForAll(j, Eq(Var(W[j] @ X), Sum(lam[i] * (V[i] @ W[j]) ** 2, i))),
    "A direction keeps a mixture.",
    by=[spectral.at(W[j])],
)
weighted = proof.step(
    Eq(kept, Sum(lam[i] * s[i], i)), "Add up the directions.", by=[each.summed(j), kept, s]
)
outside = Norm2(V[i] - W.T @ W @ V[i])
rest = proof.step(ForAll(i, Eq(s[i], 1 - outside)), "Pythagoras.", by=[s, rows, frame])
some = proof.step(ForAll(i, s[i] >= 0), "A share is a squared length.", by=[s])
square = proof.step(ForAll(i, outside >= 0), "So is the rest.")
whole = proof.step(ForAll(i, s[i] <= 1), "So a share is at most 1.", by=[rest, square])
budget = proof.step(Eq(Sum(s[i], i), k), "The shares add up to k.", by=[s, columns, frame])
counts = proof.step(ForAll(i, Eq(leading, th.Min(i + 1, k) - th.Min(i, k))), "Count up to k.")
fewer = proof.step(k <= p, "So there are at most p directions.", by=[budget, whole.summed(i)])
ends = proof.step(
    Eq(th.Min(p, k) - th.Min(0, k), k),
    "The count ends at k.",
    by=[fewer, proof.step(k > 0, "And at least one.")],
)
telescoped = law("telescoping", z=th.Array(th.Min(m, k), m))
count = proof.step(
    Eq(Sum(leading, i), k), "So k places lead.", by=[counts.summed(i), telescoped, ends]
)
tau = proof.let(
    "tau", th.Inf(th.Cases((lam[i], i < k), otherwise=lam[0]), i), "the k-th eigenvalue"
)
cut = proof.step(
    ForAll(i, And(Implies(i < k, lam[i] >= tau), Implies(i >= k, lam[i] <= tau))),
    "It parts the first k from the others.",
    by=[tau, ordered],
)
trade = proof.step(
    ForAll(i, (lam[i] - tau) * (s[i] - leading) <= 0),
    "A share can only move from above τ to below it.",
    by=[cut, some, whole],
)
most = proof.step(
    kept <= best, "Add up: τ cancels.", by=[trade.summed(i), weighted, budget, count, best, own]
)
total = proof.step(
    Eq(kept + error, Trace(Sigma)), "Expand the error.", by=[kept, error, Sigma, frame]
)
proof.qed("These are the two parts.", by=[most, total])


# Evidence
def cloud(
    X: ArrayLike = ((2, 0), (-2, 0), (0, 1), (0, -1)),
    W: ArrayLike = ((3 / 5, 4 / 5),),
    **changes: ArrayLike,
) -> th.World:
    fit, (k, p) = batched(impl.pca, X), np.shape(W)
    world = th.World([1 / len(X)] * len(X), p=p, k=k, X=X, W=W)
    return world.replace(**{"V": fit.directions, "lam": fit.variances} | changes)


claim.example("X is (±2, 0) or (0, ±1), each with chance 1/4. The direction is (3/5, 4/5).", cloud)
claim.exact(
    "Three points in four dimensions.",
    cloud,
    X=[[1, 0, 2, 5], [3, 1, 0, 5], [2, 5, 1, 2]],
    W=np.eye(2, 4),
)
claim.search(
    "Four points in space, against the principal directions of four others.",
    lambda X, other, k: cloud(X, impl.pca(other).directions[:k]),
    X=th.strategies.arrays((4, 3), denominator=1),
    other=th.strategies.arrays((4, 3), denominator=1),
    k=st.integers(1, 3),
)
swapped = {"V": [[0, 1], [1, 0]]}
claim.counterexample(eigen, "The short axis is given the large eigenvalue.", cloud, **swapped)
claim.counterexample(ordered, "The short axis comes first.", cloud, **swapped, lam=[1 / 2, 2])
claim.counterexample(
    frame, "Taking the long axis twice counts its variance twice.", cloud, W=[[1, 0], [1, 0]]
)
claim.near_miss(
    kept <= k * Trace(Sigma) / p, "k directions keep at most the share k/p.", cloud, W=[[1, 0]]
)
claim.near_miss(
    Eq(kept + error, E(Norm2(X))),
    "The total is the mean squared length, without centring.",
    cloud,
    X=[[1, 0], [3, 0]],
)


@claim.figure(
    """One direction, turned through a half circle over a tilted cloud. The variance kept is largest,
    and the error least, at the first eigenvector. The two always have the same sum."""
)
def turning(rng: np.random.Generator) -> th.Plot:
    X, degrees = rng.normal(size=(200, 2)) @ [[2, 1], [0, 1]], np.arange(0, 181, 3)
    fit, W = impl.pca(X), np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    scores = (X - fit.mean) @ W.T
    residuals = (X - fit.mean)[:, None] - scores[..., None] * W
    return th.Plot(
        th.Line("variance kept", degrees, scores.var(axis=0)),
        th.Line("reconstruction error", degrees, np.sum(residuals**2, axis=-1).mean(axis=0)),
        th.Dots(
            "eigenvalues", np.degrees(np.arctan2(*fit.directions.T[::-1])) % 180, fit.variances
        ),
        x="angle of the direction, in degrees",
        y="variance",
    )
