from functools import partial
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import Eq, ForAll
from theorems.catalogue._shared.batches import batched, batched_in_turn

ORDER = 50
claim = th.Claim(
    "loo-shortcut",
    "One fit gives every leave-one-out residual of least squares and ridge",
    title_ja="一個抜き交差検証の公式",
    theorem="""For least squares, and for ridge with one penalty on the summed loss, the
    leave-one-out residual of a point with leverage h < 1 is its ordinary residual divided by 1 −
    h.""",
    idea="""A point pulls the fit towards itself, and its leverage says by what share of the
    distance. Undo that pull, and you have the residual of the fit that never saw the point. So n
    refits cost no more than one fit.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
i = th.Index("i", n)
X = th.Matrix("X", n, p, fixed=True, about="the design: one row of features for each point")
y = th.Vector("y", n, about="the responses")
alpha = th.Real("alpha", fixed=True, about="the penalty on the summed loss; 0 for least squares")
G = th.Matrix("G", p, p, fixed=True, about="the inverse of XᵀX + αI")
beta_hat = th.Vector("beta_hat", p, about="the coefficients fitted on all points")
B = th.Matrix("B", n, p, about="for each point, the coefficients fitted without it")

e = claim.define("e", y[i] - X[i] @ beta_hat, "the residual", at=i)
r = claim.define("r", y[i] - X[i] @ B[i], "the leave-one-out residual", at=i)
h = claim.define("h", X[i] @ G @ X[i], "the leverage: the hat matrix's diagonal", at=i)
LOO = claim.define("LOO", th.Mean(r[i] ** 2, i), "the leave-one-out error")
gram = X.T @ X + alpha * th.Identity(p)

assume = claim.assume
inverse = assume("inverse", Eq(G @ gram, th.Identity(p)), "XᵀX + αI has the inverse G.")
fit = assume(
    "full-fit", Eq(gram @ beta_hat, X.T @ y), "The fit solves the normal equations of ridge."
)
refit = assume(
    "same-penalty",
    ForAll(i, Eq(gram @ B[i] - (X[i] @ B[i]) * X[i], X.T @ y - y[i] * X[i])),
    "Each refit solves them without its point's terms, and with the same α.",
)
below_one = assume(
    "leverage-below-one",
    ForAll(i, h[i] < 1),
    "Each leverage is below 1.",
    no_counterexample="At a leverage of 1 the formula is 0/0: it has no value that could be wrong.",
)
claim.conclude(ForAll(i, Eq(r[i], e[i] / (1 - h[i]))))

# Proof
proof = claim.proof()
difference = proof.step(
    ForAll(i, Eq(gram @ (beta_hat - B[i]), r[i] * X[i])),
    "The two sets of normal equations differ by one point's terms.",
    by=[fit, refit, r],
)
moved = proof.step(
    ForAll(i, Eq(beta_hat - B[i], G @ gram @ (beta_hat - B[i]), r[i] * (G @ X[i]))),
    "Multiply by G.",
    by=[inverse, difference],
)
pull = proof.step(
    ForAll(i, Eq(r[i] - e[i], X[i] @ (beta_hat - B[i]), h[i] * r[i])),
    "So the point pulls its own prediction by the share h of its residual.",
    by=[moved, r, e, h],
)
proof.qed("Solve for the leave-one-out residual.", by=[pull, below_one])


# Evidence
def refits(X: ArrayLike, y: ArrayLike, alpha: float = 0, drop: float = 0) -> th.World:
    """All n refits, done one by one, with a penalty that is lower by `drop`."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    n, p = X.shape
    others = np.array([np.delete(np.arange(n), row) for row in range(n)])
    return th.World(
        n=n,
        p=p,
        X=X,
        y=y,
        alpha=alpha,
        G=np.linalg.pinv(X.T @ X + alpha * np.eye(p)),
        beta_hat=impl.ridge(X, y, alpha / n),
        B=impl.ridge(X[others], y[..., others], (alpha - drop) / (n - 1)),
    )


def shortcut(X: ArrayLike, y: ArrayLike, alpha: float = 0) -> th.World:
    """The shortcut's results, which are checked against their definitions by refits."""
    result = impl.leave_one_out(X, y, alpha / len(X))
    return refits(X, y, alpha).replace(r=result.residuals, h=result.leverages, LOO=result.error)


def in_a_batch(X: ArrayLike, y: ArrayLike, alpha: float) -> th.World:
    result = impl.leave_one_out([np.flipud(X), X], y, alpha / len(X))
    return refits(X, y, alpha).replace(r=result.residuals[1], h=result.leverages[1])


def by_folds(X: ArrayLike, y: ArrayLike, alpha: float) -> th.World:
    learner = impl.LinearLearner(alpha / (len(X) - 1))
    result = batched_in_turn(partial(impl.cross_validate, learner), X, y, folds=len(X))
    h = batched(impl.leave_one_out, X, y, lam=alpha / len(X)).leverages
    return refits(X, y, alpha).replace(r=y - result.predictions, h=h, LOO=result.error)


def against_fractions(X: Any, y: Any, alpha: Any = 0, unit: float = 1) -> th.World:
    """The fits are exact, and `impl` gives the rest in two ways, with the columns in this unit."""
    A, b, (n, p) = sympy.Matrix(X), sympy.Matrix(y), np.shape(X)

    def solved(rows: list[int]) -> Any:
        inverse = (A[rows, :].T * A[rows, :] + alpha * sympy.eye(p)).inv()
        return inverse, list(inverse * A[rows, :].T * b[rows, :])

    (G, fit), rows = solved(list(range(n))), np.arange(n)
    B = [solved(np.delete(rows, row).tolist())[1] for row in rows]
    world = th.World([1 / 2] * 2, n=n, p=p, X=X, y=y, alpha=alpha, G=G, beta_hat=fit, B=B)
    design, weight = np.array(X, dtype=float) * unit, float(alpha) * unit**2
    design = design[:, design.any(axis=0)]
    # Beside a plain design in one batch, it must still get the careful method.
    pair, learner = [np.eye(*design.shape) + 1, design], impl.LinearLearner(weight / (n - 1))
    quick = batched_in_turn(impl.leave_one_out, design, y, lam=weight / n)
    H = impl.hat_matrix(design, weight / n)
    return world.replace(
        e=[y - H @ y, y - impl.predict(design, impl.ridge(pair, y, weight / n)[1])],
        r=[quick.residuals, y - impl.cross_validate(learner, pair, y, n).predictions[1]],
        h=[quick.leverages, np.diag(H)],
    )


@st.composite
def small_problems(draw: st.DrawFn) -> tuple[Any, ...]:
    rows, columns = draw(st.integers(2, 4)), draw(st.integers(1, 4))
    return draw(th.strategies.arrays((rows, columns))), draw(th.strategies.arrays(rows))


DESIGN = np.vander(np.linspace(-1, 1, 30), 4)
the_mean = {"X": [[1]] * 4, "y": [1, 2, 3, 4]}
far_point = {"X": [[1, 0], [1, 1], [1, 2], [1, 200]], "y": [0, 1, 4, 9]}
claim.example("Predict the mean of 1, 2, 3, 4.", shortcut, **the_mean)
claim.exact("A line through four points, one with a leverage near 1.", shortcut, **far_point)
claim.exact("The same with a penalty.", shortcut, **far_point, alpha=2)
claim.exact("The same, as the second of two designs in one call.", in_a_batch, **far_point, alpha=2)
claim.exact(
    "A penalised cubic through five points, cross-validated with one fold for each.",
    by_folds,
    X=np.vander(range(-1, 4), 4),
    y=[3, 0, 1, 7, 2],
    alpha=3,
)
claim.exact(
    "The leverages of ridge are the diagonal of its hat matrix.",
    lambda: refits(**far_point, alpha=2).replace(h=np.diag(impl.hat_matrix(far_point["X"], 1 / 2))),
)
ALIKE, LABELS = [[1, 10_000 + k] for k in (0, 1, 2, 4, 7)], [3, 0, 1, 7, 2]
FAINT = sympy.Rational(1, 10**8)
for text, *arguments in [
    ("Two columns that are nearly equal, against exact fractions.", ALIKE, LABELS),
    ("The same with a faint penalty.", ALIKE, LABELS, FAINT),
    (
        "Columns of size 10⁻¹⁵⁵, whose squares are lost.",
        np.vander(range(3), 2),
        [3, 0, 1],
        0,
        1e-155,
    ),
    (
        "Columns that are rather alike, and a leverage near 1.",
        [[10, 9], [10, 11], [1, 1], [90, 100]],
        LABELS[:4],
    ),
    (
        "More features than points, with a faint penalty.",
        [[1, 2, 0], [3, 1, 1]],
        [3, 1],
        10**5 * FAINT,
    ),
    ("No feature at all, which is the same as a column of zeros.", [[0]] * 3, [3, 0, 1], 1),
]:
    claim.exact(text, partial(against_fractions, *arguments))
claim.search(
    "Ridge on up to four points, with up to four features of any rank.",
    lambda problem, alpha: shortcut(*problem, alpha),
    problem=small_problems(),
    alpha=th.strategies.fractions(1 / 4, 4),
)
claim.simulate(
    "A cubic through 30 noisy points, checked on every draw.",
    lambda rng, size: shortcut(DESIGN, rng.exponential(size=(size, 30))),
    replicates=256,
)

claim.counterexample(
    refit,
    "The refits keep the penalty on the mean loss, so α = 4 becomes 3.",
    lambda: refits(**the_mean, alpha=4, drop=1),
)
claim.counterexample(fit, "The full fit is 0.", lambda: refits(**the_mean).replace(beta_hat=[0]))
claim.counterexample(
    inverse,
    "The leverages of least squares are used for ridge.",
    lambda: refits(**the_mean, alpha=4).replace(G=[[1 / 4]]),
)
claim.near_miss(
    ForAll(i, Eq(r[i], e[i] * (1 + h[i]))), "The correction is 1 + h.", shortcut, **the_mean
)
claim.near_miss(
    ForAll(i, Eq(r[i], e[i] / (1 - p / n))),
    "The mean leverage p/n will do for every point.",
    lambda: shortcut(X=[[1], [1], [2]], y=[1, 2, 1]),
)


@claim.figure(
    """Ridge with 12 cosine features on 25 noisy points. The shortcut, from one fit for each
    penalty, passes through the errors of 25 refits. The training error only ever favours the
    smallest penalty."""
)
def penalties(rng: np.random.Generator) -> th.Plot:
    x, alphas = (np.arange(25) + rng.random(25)) / 25, np.geomspace(0.01, 100, 17)
    X, y = np.cos(np.pi * np.outer(x, range(12))), np.sin(2 * np.pi * x) + rng.normal(0, 0.5, 25)
    slow = [impl.cross_validate(impl.LinearLearner(a / 24), X, y, 25).error for a in alphas[::2]]
    fits = [impl.LinearLearner(a / 25)(X, y, X) for a in alphas]
    return th.Plot(
        th.Dots("25 refits", alphas[::2], slow),
        th.Line("shortcut", alphas, [impl.leave_one_out(X, y, a / 25).error for a in alphas]),
        th.Line("training error", alphas, impl.empirical_risk(y, fits, impl.squared_loss)),
        x="penalty α",
        y="mean squared error",
        log_x=True,
    )
