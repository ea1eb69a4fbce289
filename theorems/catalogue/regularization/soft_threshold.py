import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties
from theorems import Eq, ForAll, Iff, Implies, Norm2
from theorems.catalogue._shared.proximal import POINTS, neighbours, proximal_world
from theorems.strategies import arrays, fractions
from theorems.theory.penalties import PenalisedLeastSquares, Proximal, l1, soft_threshold

ORDER = 50
claim = th.Claim(
    "soft-threshold",
    "The proximal map of L1 is soft thresholding, which gives exact zeros",
    title_ja="軟しきい値作用素",
    theorem="""For s ≥ 0, the one minimiser of ‖b − v‖²/2 + s‖b‖₁ moves each entry of v by s towards
    0, and no further. So an entry becomes 0 exactly when its size is at most s.""",
    idea="""The absolute value pulls towards 0 with the same force however close a coefficient
    already is. The squared error pulls back with a force that grows with the distance. So large
    values move by exactly the step, and small ones land on 0 and stay there.""",
)

# Statement
proximal = Proximal(claim)
p, j, v, s, prox, b = proximal.p, proximal.j, proximal.v, proximal.s, proximal.prox, proximal.b

L1 = claim.define("L1", l1(b, j), "the L1 penalty", of=b, latex="L_1")
Q = proximal.define_objective(L1)
soft = claim.define("soft", soft_threshold(v[j], s), "the soft-thresholded point", at=j)

step = claim.assume("non-negative-step", s >= 0, "The step is not negative.")
minimiser = proximal.assume_minimiser()
grows = ForAll(b, Q(soft) + Norm2(b - soft) / 2 <= Q(b))
zeros = ForAll(j, Iff(Eq(prox[j], 0), abs(v[j]) <= s))
claim.conclude(grows, Eq(prox, soft), zeros, lead=1)

# Proof
proof = claim.proof()
tangent = proof.step(
    ForAll((b, j), s * abs(soft[j]) + (v[j] - soft[j]) * (b[j] - soft[j]) <= s * abs(b[j])),
    "In each of the three cases, the amount taken off is the slope of a tangent to the penalty.",
    by=[soft, step],
)
growth = proof.step(grows, "Add up, and complete the square.", by=[tangent.summed(j), Q, L1])
same = proximal.identify(proof, soft, by=[growth.at(prox)])
vanishes = proof.step(zeros, "Only the middle case gives 0.", by=[same, soft, step])
proof.qed("These are the three parts.", by=[growth, same, vanishes])


# Evidence
def shrunk(v: ArrayLike, s: float, point: ArrayLike | None = None) -> th.World:
    return proximal_world(penalties.L1(), v, s, point).replace(L1=penalties.L1())


three = {"v": [3, 1 / 2, -2], "s": 1}
claim.example("The point (3, 1/2, −2) at step 1.", shrunk, **three)
claim.search("Points of up to four coordinates, at any step.", shrunk, v=POINTS, s=fractions(0, 3))
claim.exact(
    "The absolute value as a user's own penalty, whose proximal map has to be searched for.",
    lambda v: shrunk(v, 1, penalties.Separable(abs, convex=True).prox(v, 1)),
    v=[7 / 3, 1 / 7, -10 / 9, 40 / 11],
)
claim.counterexample(
    step, "At step −1, the point 0 is pushed out to 1 or −1.", shrunk, v=[0], s=-1, point=[1]
)
claim.counterexample(
    minimiser, "Hard thresholding keeps 3 as it is.", shrunk, v=[3], s=1, point=[3]
)
half = ForAll(j, Iff(Eq(prox[j], 0), abs(v[j]) <= s / 2))
claim.near_miss(half, "The threshold is half the step.", shrunk, v=[3 / 4], s=1)
unshrunk = ForAll(j, Implies(abs(v[j]) > s, Eq(prox[j], v[j])))
claim.near_miss(unshrunk, "What survives is not shrunk.", shrunk, **three)

# Remark
empty = claim.remark(
    "lasso-zero", "The lasso is 0 exactly when λ is at least 2‖Xᵀy‖∞/n.", assumes=[]
)
fit = PenalisedLeastSquares(empty, b=b)
n, X, y, lam, beta_hat = fit.n, fit.X, fit.y, fit.lam, fit.beta_hat
i = th.Index("i", n)
c = empty.define("c", 2 * (X.T @ y) / n, "how steeply the error falls from 0 along each axis")
lam_max = empty.define(
    "lam_max", th.Sup(abs(c[j]), j), "the steepest of these slopes", latex=r"\lambda_{\max}"
)
J = fit.define_objective(L1)
positive = fit.assume_positive_weight()
lasso = fit.assume_minimiser(name="lasso")
large, zero_fit = lam >= lam_max, Eq(beta_hat, 0)
empty.conclude(Iff(zero_fit, large))

proof = empty.proof()
fitted = proof.let("fitted", X @ beta_hat, "the fitted values", latex=r"\hat{y}")
beats_zero = proof.step(
    Norm2(fitted) / n + lam * L1(beta_hat) <= c @ beta_hat,
    "The fit is no worse than 0.",
    by=[lasso.at(0 * beta_hat), J, L1, c, fitted],
)
termwise = proof.step(
    ForAll(j, c[j] * beta_hat[j] <= lam_max * abs(beta_hat[j])),
    "No slope is steeper than the maximum.",
    by=[lam_max],
)
sizes = proof.step(ForAll(j, abs(beta_hat[j]) >= 0), "No absolute value is negative.")
with proof.suppose(large, "Take a large weight.") as heavy:
    no_fit = proof.step(
        Norm2(fitted) <= 0,
        "The penalty takes all the gain, and leaves no room for fitted values.",
        by=[beats_zero, termwise.summed(j), sizes.summed(j), L1, heavy],
    )
    squares = proof.step(ForAll(i, fitted[i] ** 2 >= 0), "No square is negative.")
    all_zero = proof.step(
        Eq(fitted, 0), "So each fitted value is then 0.", by=[no_fit, squares.one_term(i)]
    )
    no_gain = proof.step(Eq(y @ fitted, 0), "It gains nothing.", by=[all_zero])
    enough = proof.step(
        zero_fit,
        "With nothing gained, nothing is paid, so the fit is 0.",
        by=[no_gain, beats_zero, positive, c, fitted, sizes.one_term(j), L1],
    )
conditions = proof.lemma(
    "lasso-selection",
    "For the converse, use the lasso's conditions.",
    by=[positive, J, L1],
    c=fit.correlations,
)
flat = proof.step(
    ForAll(j, Implies(zero_fit, abs(c[j]) <= lam)),
    "If 0 is the fit, no slope is steeper than λ.",
    by=[conditions, lasso, c],
)
proof.qed("The steepest slope is one of them.", by=[enough, flat, lam_max])


def lasso_fit(X: ArrayLike, y: ArrayLike, lam: float) -> th.World:
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    coef = impl.fit_penalized(X, y, penalties.L1(), lam).coef
    rivals = np.vstack([neighbours(coef, 1 / 64), 0 * coef])
    return th.World(n=len(y), p=len(coef), X=X, y=y, lam=lam, beta_hat=coef, b=rivals)


shear = {"X": [[1, 1], [0, 1]], "y": [1, 2]}
empty.example("Here 2‖Xᵀy‖∞/n is 3, and λ is just that.", lasso_fit, **shear, lam=3)
empty.exact("Just below it, one coefficient enters.", lasso_fit, **shear, lam=2.99)
problems = {"X": arrays((4, 3), -2, 2), "y": arrays(4), "lam": fractions(1 / 2, 6, 2)}
empty.search("Any design of four points and three features.", lasso_fit, **problems)
empty.counterexample(
    positive,
    "At λ = 0, any coefficient of a column of zeros is a minimiser.",
    lambda: th.World(n=1, p=1, X=[[0]], y=[1], lam=0, beta_hat=[1], b=[[0], [2]]),
)
empty.counterexample(
    lasso,
    "A solver stops at its start, 0.",
    lambda: lasso_fit(**shear, lam=1).replace(beta_hat=[0, 0]),
)
empty.near_miss(
    Iff(zero_fit, lam >= lam_max / 2), "The factor 2 is missing.", lasso_fit, **shear, lam=2
)


@claim.figure(
    """Soft thresholding moves every value towards 0 by the step, and stops there. Ridge, for
    comparison, shrinks in proportion and never reaches 0.""",
    slider="step s",
    values=[0, 0.25, 0.5, 1, 1.5, 2, 3],
    start=1,
)
def rule(rng: np.random.Generator, s: float) -> th.Plot:
    points, coarse, grid = np.linspace(-4, 4, 65), np.linspace(-4, 4, 17), np.linspace(-4, 4, 801)
    objective = (grid - coarse[:, None]) ** 2 / 2 + s * np.abs(grid)
    return th.Plot(
        th.Dots("L1", coarse, grid[objective.argmin(axis=1)]),
        th.Line("L1", points, penalties.L1().prox(points, s)),
        th.Line("ridge", points, penalties.Ridge().prox(points, s)),
        th.Line("no penalty", [-4, 4], [-4, 4]),
        x="input v",
        y="proximal point",
        note="Lines are the rules; dots are the best of 801 candidates.",
    )
