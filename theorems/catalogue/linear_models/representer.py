from functools import partial
from typing import Any

import numpy as np
import sympy

import impl
import theorems as th
from theorems import Eq, Exists, ForAll, Identity, Inverse, Norm2, law
from theorems.catalogue._shared.batches import batched, batched_in_turn
from theorems.catalogue._shared.designs import INPUTS, SINE
from theorems.catalogue._shared.proximal import neighbours
from theorems.strategies import arrays, fractions
from theorems.theory.convexity import minimises

ORDER = 70
claim = th.Claim(
    "representer",
    "With a squared-norm penalty, the fit is a combination of the training features",
    title_ja="リプレゼンター定理",
    theorem="""For any loss of the fitted values and λ > 0, a minimiser of the loss plus λ‖w‖² is a
    linear combination of the training points' feature vectors.""",
    idea="""The part of w that is orthogonal to all the training features changes no fitted value,
    and only adds to the penalty. So a minimiser has none. However many features there are, n
    numbers describe the fit, and only inner products are needed to find them.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
X = th.Matrix("X", n, p, fixed=True, about="one row of features for each point")
R_hat = th.Function("R_hat", fixed=True, about="any loss of the n fitted values")
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="the penalty weight")
w_hat = th.Vector("w_hat", p, fixed=True, about="the fitted coefficients")
w, alpha, j = th.Variable("w", p), th.Variable("alpha", n), th.Index("j", p)

J = claim.define("J", R_hat(X @ w) + lam * Norm2(w), "the penalised objective", of=w)
positive = claim.assume("positive-weight", lam > 0, "The weight is positive.")
minimiser = claim.assume("minimiser", minimises(J, w_hat, w), "The fit is a minimiser.")
claim.conclude(Exists(alpha, Eq(w_hat, X.T @ alpha)))

# Proof
proof = claim.proof()
projected = Exists(alpha, Eq(X @ X.T @ alpha, X @ w_hat))
solvable = law("normal-equations", D=X.T, y=w_hat)
a, normal = proof.obtain("a", projected, "Project the fit on the span of the rows.", by=[solvable])
v = X.T @ a
same = proof.step(Eq(R_hat(X @ v), R_hat(X @ w_hat)), "The fitted values stay.", by=[normal])
split = proof.step(Eq(Norm2(w_hat), Norm2(v) + Norm2(w_hat - v)), "Pythagoras.", by=[normal])
nothing = proof.step(
    Norm2(w_hat - v) <= 0,
    "The projection would be better, if anything had been cut off.",
    by=[minimiser.at(v), J, same, split, positive],
)
squares = proof.step(ForAll(j, (w_hat[j] - v[j]) ** 2 >= 0), "No square is negative.")
proof.qed("So each of them is 0.", by=[nothing, squares.one_term(j)], witness=a)


# Evidence
def ridge(X: Any = ((1, 1),), y: Any = (3,), lam: float = 1) -> th.World:
    """The coefficients come from ridge on the features, and the weights from the kernel alone."""
    (n, p), coef = np.shape(X), impl.ridge(X, y, lam)
    weights = batched(impl.kernel_ridge, np.inner(X, X), y, lam=lam)
    world = th.World(n=n, p=p, X=X, lam=lam, w_hat=coef, alpha=[weights], w=neighbours(coef, 1 / 8))
    return world.replace(R_hat=lambda fitted: np.mean((fitted - y) ** 2, axis=-1))


def logistic(lam: float, unit: Any = 1) -> th.World:
    """At a minimiser, each point's weight is its slope of the loss over −2nλ."""
    X, y = np.array([[1, 2, 0, 30], [2, -1, 0, 10], [1, -3, 0, 5]]) / 4, np.array([1, -1, -1])
    X = X * unit
    coef = batched_in_turn(impl.logistic_regression, X, y, lam=lam)
    weights = y / (1 + np.exp(y * (X @ coef))) / (6 * lam)
    world = th.World(n=3, p=4, X=X, lam=lam, w_hat=coef, alpha=[weights], w=neighbours(coef, 1e-4))
    return world.replace(R_hat=lambda fitted: np.logaddexp(0, -y * fitted).mean(axis=-1))


claim.example("One point with the features (1, 1) and y = 3; squared loss, and λ = 1.", ridge)
claim.exact("Penalised logistic regression on three points with four features.", logistic, lam=0.03)
claim.exact("The same in other units, at a larger weight.", logistic, lam=4, unit=[1, 30, 1, 0.1])
problems = {"X": arrays((2, 3)), "y": arrays(2), "lam": fractions(1 / 4, 2)}
claim.search("Ridge on two points with three features.", ridge, **problems)
lopsided = ridge().replace(w_hat=[3, 0])
claim.counterexample(
    positive, "At λ = 0, (3, 0) is as good as any.", lambda: lopsided.replace(lam=0)
)
claim.counterexample(minimiser, "(3, 0) fits exactly, but is too long.", lambda: lopsided)
claim.near_miss(Eq(w_hat, X.T @ X @ w_hat), "The weights are the fitted values.", ridge)
i = th.Index("i", n)
claim.near_miss(Exists(i, Eq(w_hat, X[i])), "The fit is one of the points.", ridge, y=[6])

# Remarks
kernel = claim.remark("kernel-ridge", "Under squared loss the fitted values are K(K + nλI)⁻¹y.")
y = th.Vector("y", n, fixed=True, about="the responses")
K = kernel.define("K", X @ X.T, "the kernel matrix: the points' inner products")
loss = ForAll(w, Eq(R_hat(X @ w), Norm2(y - X @ w) / n))
squared = kernel.assume("squared-loss", loss, "The loss is the mean squared error.")
A = K + n * lam * Identity(n)
kernel.conclude(Eq(X @ w_hat, K @ Inverse(A) @ y))
proof = kernel.proof()
with proof.suppose(Norm2(alpha) > 0, "Take any α but 0.", any=alpha) as nonzero:
    lifted = proof.step(n * lam * Norm2(alpha) > 0, "The weight adds this.", by=[positive, nonzero])
    square = proof.step(Norm2(X.T @ alpha) >= 0, "This is αᵀKα.")
    bowl = proof.step(alpha @ A @ alpha > 0, "Add them.", by=[lifted, square, K])
rank = proof.use(law("positive-definite", A=A), "So K + nλI has full rank.", by=[bowl])
inverse = proof.use(law("inverse", A=A), "So it has an inverse.", by=[rank])
d = proof.let("d", Inverse(A) @ y, "the weights of the points")
solved = proof.step(Eq(y, A @ d), "They solve this system.", by=[d, inverse])
z = X.T @ d
worse = Eq(J(w_hat), J(z) + Norm2(X @ (w_hat - z)) / n + lam * Norm2(w_hat - z))
square = proof.step(
    worse, "Complete the square.", by=[J, squared.at(w_hat), squared.at(z), solved, K]
)
close = proof.step(
    Norm2(w_hat - z) <= 0, "Nothing is better.", by=[square, minimiser.at(z), positive]
)
squares = proof.step(ForAll(j, (w_hat[j] - z[j]) ** 2 >= 0), "No square is negative.")
found = proof.step(Eq(w_hat, z), "So each of them is 0.", by=[close, squares.one_term(j)])
proof.qed("Multiply by X.", by=[found, d, K, rank])
kernel.example("The features (1, 1), y = 3 and λ = 1.", lambda: ridge().replace(y=[3]))
kernel.counterexample(squared, "The loss aims at 3, but y is 6.", lambda: ridge().replace(y=[6]))

shortest = claim.remark(
    "shortest-fit",
    "Of all least-squares fits, a combination of the training features is the shortest.",
    assumes=[],
)
a = th.Vector("a", n, fixed=True, about="the weights of the points")
fit = shortest.define("fit", X.T @ a, "their combination", latex=r"w^{+}")
solves = shortest.assume(
    "least-squares", Eq(X.T @ X @ fit, X.T @ y), "It solves the normal equations."
)
also_solves = Eq(X.T @ X @ w, X.T @ y)
shortest.conclude(ForAll(w, th.Implies(also_solves, Norm2(fit) <= Norm2(w))))
proof = shortest.proof()
with proof.suppose(also_solves, "Take another fit.", any=w) as other:
    v, rest = X @ (w - fit), w - fit
    nothing = proof.step(Norm2(v) <= 0, "Subtract the two systems.", by=[solves, other])
    squares = proof.step(ForAll(i, v[i] ** 2 >= 0), "No square is negative.")
    same = proof.step(Eq(v, 0), "So the fitted values agree.", by=[nothing, squares.one_term(i)])
    square = proof.step(Norm2(rest) >= 0, "No square is negative.")
    longer = proof.step(
        Norm2(fit) <= Norm2(w), "So the difference is orthogonal to it.", by=[same, square, fit]
    )
proof.qed("That holds for every fit.", by=[longer])


def least_squares(X: Any = ((1, 1),), y: Any = (2,)) -> th.World:
    """The weights are exact, and `impl` gives the combination."""
    exact = sympy.Matrix(X)
    weights = (exact * exact.T).pinv() * sympy.Matrix(y)
    best = exact.T * weights
    rivals = [list(best), *(list(best + step) for step in exact.nullspace())]
    world = th.World(n=len(y), p=exact.cols, X=X, y=y, a=list(weights), w=rivals)
    return world.replace(fit=batched_in_turn(impl.least_squares, np.array(X, dtype=float), y))


shortest.example("The features (1, 1) and y = 2: the fit (1, 1) against (0, 2).", least_squares)
PAIRS = [(sympy.Rational(k, 10), sympy.Rational(k * k, 7)) for k in range(1, 6)]
TINY = sympy.Rational(1, 10**5)
for text, *arguments in [
    ("Two points that are nearly equal.", [[3000, 1, 2], [3000, 2, 2]], [1, 2]),
    ("Two points of very different sizes.", [[TINY, 2 * TINY, 0], [1, 1, 1]], [0, 2]),
    (
        "A column that repeats another in other units.",
        [[1, 1000, 2], [2, 2000, 1], [4, 4000, 0], [1, 1000, 1]],
        [1, 2, 3, 5],
    ),
    ("A point that repeats another, and a column of zeros.", [[1, 0, 3], [1, 0, 3]], [1, 2]),
    (
        "A column that rounding keeps from being the sum of two others.",
        [[u, v, u + v] for u, v in PAIRS],
        [1, 2, 3, 5, 4],
    ),
]:
    shortest.exact(text, partial(least_squares, *arguments))
shortest.counterexample(
    solves, "The weight 2 overshoots.", lambda: least_squares().replace(a=[2], fit=None)
)


@claim.figure(
    "Kernel ridge with a Gaussian kernel of width 0.08: the fit is a sum of one bump for each point.",
    slider="weight λ",
    values=[0.001, 0.01, 0.1, 1],
    start=0.01,
)
def bumps(rng: np.random.Generator, lam: float) -> th.Plot:
    x, y, grid = INPUTS[::2], rng.normal(SINE[::2], 0.2), np.linspace(0, 1, 81)
    gram, across = (np.exp(-(((at[:, None] - x) / 0.08) ** 2) / 2) for at in (x, grid))
    parts = across * impl.kernel_ridge(gram, y, lam)
    fit = th.Line("fit", grid, parts.sum(axis=1)), th.Dots("responses", x, y)
    return th.Plot(*fit, *(th.Line("bumps", grid, part) for part in parts.T), x="x", y="y")
