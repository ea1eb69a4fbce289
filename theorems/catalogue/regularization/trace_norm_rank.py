import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl.penalties import TraceNorm
from theorems import And, Eq, ForAll, Identity, Indicator, Norm2, Sum
from theorems.strategies import arrays, fractions

ORDER = 140
claim = th.Claim(
    "trace-norm-rank",
    "The trace norm soft-thresholds singular values, so those at most the step vanish",
    title_ja="トレースノルム正則化と低ランク性",
    theorem="""For s ≥ 0, the one minimiser of ‖B − A‖²/2 plus s times the trace norm of B keeps the
    singular vectors of A and lowers each singular value by s, stopping at 0. Its rank is the number
    of singular values above s.""",
    idea="""The trace norm is L1 on a matrix's singular values. Its proximal map keeps the singular
    directions and takes the step off each singular value, stopping at 0. Where L1 leaves few
    non-zero entries, the trace norm leaves few directions.""",
)

# Statement
q, r = th.Size("q", about="the number of rows"), th.Size("r", about="the number of columns")
K = th.Size("K", about="the number of singular values")
i, j, k, m = th.Index("i", q), th.Index("j", r), th.Index("k", K), th.Index("m", K)
U = th.Matrix("U", q, K, fixed=True, about="the left singular vectors of A")
V = th.Matrix("V", r, K, fixed=True, about="its right singular vectors")
sigma = th.Vector("sigma", K, fixed=True, about="its singular values")
L = th.Matrix("L", q, K, fixed=True, about="the left singular vectors of B")
R = th.Matrix("R", r, K, fixed=True, about="its right singular vectors")
tau = th.Vector("tau", K, fixed=True, about="its singular values")
s = th.Real("s", fixed=True, about="the step")


def composed(left: th.Term, values: th.Term, right: th.Term) -> th.Term:
    return Sum(left[i, k] * values[k] * right[j, k], k)


def is_svd(left: th.Term, values: th.Term, right: th.Term) -> th.Formula:
    return And(Eq(left.T @ left, Identity(K)), Eq(right.T @ right, Identity(K)), values >= 0)


A = claim.define("A", composed(U, sigma, V), "the matrix to be shrunk", at=(i, j))
B = claim.define("B", composed(L, tau, R), "any rival matrix", at=(i, j))
zeta = claim.define("zeta", th.Max(sigma[k] - s, 0), "the soft-thresholded values", at=k)
Z = claim.define(
    "Z", composed(U, zeta, V), "A with its singular values soft-thresholded", at=(i, j)
)
norm_B = claim.define("norm_B", Sum(abs(tau[k]), k), "the trace norm of B", latex=r"\|B\|_*")
norm_Z = claim.define("norm_Z", Sum(abs(zeta[k]), k), "the trace norm of Z", latex=r"\|Z\|_*")
rank = claim.define(
    "rank", Sum(Indicator(zeta[k] > 0), k), "the rank of Z, counted by its positive singular values"
)

svd_A = claim.assume(
    "svd-of-a", is_svd(U, sigma, V), "A is written in its singular value decomposition."
)
svd_B = claim.assume(
    "svd-of-b", is_svd(L, tau, R), "B is written in its singular value decomposition."
)
step = claim.assume("non-negative-step", s >= 0, "The step is not negative.")
at_Z, at_B = Norm2(Z - A) / 2 + s * norm_Z, Norm2(B - A) / 2 + s * norm_B
claim.conclude(at_Z + Norm2(B - Z) / 2 <= at_B, Eq(rank, Sum(Indicator(sigma[k] > s), k)))

# Proof
proof = claim.proof()
g = proof.let("g", sigma[k] - zeta[k], "what each singular value loses", at=k)
C = proof.let("C", U.T @ L, "the cosines between the left vectors")
D = proof.let("D", V.T @ R, "the cosines between the right vectors")
lost = proof.step(
    ForAll(k, And(g[k] >= 0, g[k] <= s)),
    "A value loses at most the step.",
    by=[g, zeta, svd_A, step],
)
off_left, off_right = Norm2((L - U @ C).T[m]), Norm2((R - V @ D).T[m])
distances = proof.step(ForAll(m, off_left + off_right >= 0), "No squared distance is negative.")
bessel = proof.step(
    ForAll(m, Sum(C[k, m] ** 2 + D[k, m] ** 2, k) <= 2),
    "On each side, squared cosines with orthonormal vectors add up to 1, less a squared distance.",
    by=[distances, C, D, svd_A, svd_B],
)
product = proof.step(
    ForAll((m, k), g[k] * (C[k, m] - D[k, m]) ** 2 >= 0), "No square is negative.", by=[lost]
)
means = proof.step(
    ForAll((m, k), 2 * g[k] * C[k, m] * D[k, m] <= s * (C[k, m] ** 2 + D[k, m] ** 2)),
    "Expand it, and raise the loss to the step.",
    by=[product, lost],
)
gain = Sum(g[k] * C[k, m] * D[k, m], k)
direction = proof.step(
    ForAll(m, gain <= s),
    "So no direction of B gains more than the step.",
    by=[means.summed(k), bessel, step],
)
each = proof.step(
    ForAll(m, tau[m] * gain <= s * abs(tau[m])),
    "Weigh it by its singular value.",
    by=[direction, svd_B],
)
tangent = proof.step(
    th.Trace((A - Z).T @ B) <= s * norm_B,
    "Add up: what was taken off is the slope of a plane below the penalty.",
    by=[each.summed(m), A, Z, B, g, C, D, norm_B],
)
full = proof.step(
    ForAll(k, Eq(g[k] * zeta[k], s * abs(zeta[k]))),
    "A value that stays loses the whole step.",
    by=[g, zeta],
)
touches = proof.step(
    Eq(th.Trace((A - Z).T @ Z), s * norm_Z),
    "So the plane touches the penalty at Z.",
    by=[full.summed(k), A, Z, g, norm_Z, svd_A],
)
stays = proof.step(
    ForAll(k, Eq(Indicator(zeta[k] > 0), Indicator(sigma[k] > s))),
    "A value stays exactly when it exceeds the step.",
    by=[zeta],
)
proof.qed("Complete the square, and count.", by=[tangent, touches, stays.summed(k), rank])


# Evidence
def factors(A: ArrayLike, B: ArrayLike, s: float) -> th.World:
    """The two matrices' decompositions alone."""
    (U, sigma, V), (L, tau, R) = (np.linalg.svd(M, full_matrices=False) for M in (A, B))
    rows, columns = np.shape(A)
    return th.World(
        q=rows, r=columns, K=len(tau), U=U, sigma=sigma, V=V.T, L=L, tau=tau, R=R.T, s=s
    )


def shrunk(A: ArrayLike, B: ArrayLike, s: float) -> th.World:
    penalty = TraceNorm(np.shape(A))
    point = penalty.prox(np.ravel(A), s)
    Z = point.reshape(np.shape(A))
    world = factors(A, B, s).replace(A=A, B=B, Z=Z, rank=np.linalg.matrix_rank(Z, tol=1e-10))
    return world.replace(norm_B=penalty(np.ravel(B)), norm_Z=penalty(point))


symmetric = {"A": [[2, 1], [1, 2]], "B": [[1, 0], [0, 1]], "s": 2}
claim.example("The singular values are 3 and 1. At step 2 one is left.", shrunk, **symmetric)
for shape in (2, 3), (4, 3):
    claim.search(
        "Any {} × {} matrix, against any rival.".format(*shape),
        shrunk,
        A=arrays(shape),
        B=arrays(shape, -2, 2, 2),
        s=fractions(0, 5),
    )
claim.counterexample(
    svd_A,
    "Write the 1 × 1 matrix −3 with the singular value −3, which is then cut to 0.",
    lambda: factors([[3]], [[-2]], 1).replace(U=[[1]], V=[[1]], sigma=[-3]),
)
claim.counterexample(
    svd_B,
    "Write the rival 2 with a vector of length 2, which halves its penalty.",
    lambda: factors([[3]], [[2]], 1).replace(L=[[2]], R=[[1]], tau=[1]),
)
claim.counterexample(
    step, "At step −1, the matrix 0 goes to 1, but −1 is as good.", factors, A=[[0]], B=[[-1]], s=-1
)
entrywise = ForAll((i, j), Eq(abs(Z[i, j]), th.Max(abs(A[i, j]) - s, 0)))
claim.near_miss(entrywise, "The entries are soft-thresholded.", shrunk, **symmetric)
ties = Eq(rank, Sum(Indicator(sigma[k] >= s), k))
claim.near_miss(
    ties, "A singular value that equals the step stays.", shrunk, **symmetric | {"s": 1}
)


@claim.figure(
    """The singular values of a 12 × 10 matrix of rank 3 plus noise. The step comes off each of
    them, and those of the noise are the first to reach 0.""",
    slider="step s",
    values=[0, 0.5, 1, 2, 3, 5, 8, 12],
    start=3,
)
def spectrum(rng: np.random.Generator, s: float) -> th.Plot:
    noisy = rng.standard_normal((12, 3)) @ rng.standard_normal((3, 10))
    noisy += 0.4 * rng.standard_normal((12, 10))
    fit = TraceNorm((12, 10)).prox(noisy.ravel(), s).reshape(12, 10)
    before, after = np.linalg.svd([noisy, fit], compute_uv=False)
    places = np.arange(1, 11)
    return th.Plot(
        th.Dots("before", places, before),
        th.Bars("after", places, after),
        th.Line("the step", [1, 10], [s, s]),
        x="position",
        y="singular value",
        y_range=(0, max(13, 1.05 * before[0])),
        note=f"The rank is {np.sum(after > 1e-10)}.",
    )
