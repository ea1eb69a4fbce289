import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties
from theorems import Eq, ForAll, Implies, Norm2
from theorems.catalogue._shared.proximal import neighbours
from theorems.strategies import arrays, fractions
from theorems.theory.convexity import minimises
from theorems.theory.penalties import PenalisedLeastSquares, l1

ORDER = 60
claim = th.Claim(
    "elastic-net-grouping",
    "The elastic net gives identical columns identical coefficients",
    title_ja="エラスティックネットのグループ効果",
    theorem="""If two columns of the design are identical, every minimiser of least squares with an
    elastic-net penalty gives them the same coefficient, provided that the ridge part has a positive
    weight.""",
    idea="""Two identical columns can share their total coefficient in any way without changing the
    fit. Sharing it evenly never raises the L1 part of the penalty, and strictly lowers the ridge
    part. So any trace of ridge makes the shares equal.""",
)

# Statement
fit = PenalisedLeastSquares(claim)
n, p, X, beta_hat, b = fit.n, fit.p, fit.X, fit.beta_hat, fit.b
i, m = th.Index("i", n), th.Index("m", p)
j, k = th.Index("j", p, about="one column"), th.Index("k", p, about="another")
theta = th.Real("theta", fixed=True, about="the share of L1 in the penalty")

Omega = claim.define("Omega", theta * l1(b, m) + (1 - theta) * Norm2(b), "the penalty", of=b)
J = fit.define_objective(Omega)

twins = claim.assume(
    "identical-columns", ForAll(i, Eq(X[i, j], X[i, k])), "Columns j and k are the same."
)
positive = fit.assume_positive_weight()
some_ridge = claim.assume("some-ridge", theta < 1, "The penalty has a ridge part.")
convex = claim.assume("non-negative-share", theta >= 0, "The share of L1 is not negative.")
minimiser = fit.assume_minimiser()
claim.conclude(Eq(beta_hat[j], beta_hat[k]))

# Proof
proof = claim.proof()
unit, u = th.Identity(p), th.Variable("u")
shifted = beta_hat + u * (unit[j] - unit[k])
gained, lost = abs(beta_hat[j] + u) - abs(beta_hat[j]), abs(beta_hat[k]) - abs(beta_hat[k] - u)
with proof.suppose(th.Ne(j, k), "Move the amount u from one twin to the other.", any=u) as two:
    same_fit = proof.step(Eq(X @ shifted, X @ beta_hat), "The fitted values stay.", by=[twins])
    termwise = proof.step(
        ForAll(m, Eq(abs(shifted[m]), abs(beta_hat[m]) + unit[j, m] * gained - unit[k, m] * lost)),
        "Only two terms of the L1 part change.",
        by=[two],
    )
    longer = 2 * u * (beta_hat[j] - beta_hat[k] + u)
    ridge = proof.step(Eq(Norm2(shifted), Norm2(beta_hat) + longer), "And two squares.", by=[two])
    rise = theta * (gained - lost) + (1 - theta) * longer
    change = proof.step(
        Eq(J(shifted), J(beta_hat) + fit.lam * rise),
        "Add up.",
        by=[J, Omega, same_fit, termwise.summed(m), ridge],
    )
    no_gain = proof.step(
        rise >= 0, "No move beats a minimiser.", by=[change, minimiser.at(shifted), positive]
    )
proof.qed(
    "Evening them out does not raise the L1 part, and would lower the ridge part.",
    by=[no_gain.at((beta_hat[k] - beta_hat[j]) / 2), some_ridge, convex],
)


# Evidence
def given(X: ArrayLike, y: ArrayLike, lam: float, theta: float, coef: ArrayLike) -> th.World:
    """The first two columns are the pair. Rivals move one coefficient, or even out the pair."""
    coef = np.asarray(coef, dtype=float)
    even = np.concatenate([[coef[:2].mean()] * 2, coef[2:]])
    world = th.World(n=len(y), p=len(coef), j=0, k=1, X=X, y=y, lam=lam, theta=theta)
    return world.replace(beta_hat=coef, b=np.vstack([neighbours(coef, 1 / 256, 1), even]))


def fitted(X: ArrayLike, y: ArrayLike, lam: float, theta: float) -> th.World:
    penalty = penalties.ElasticNet(theta)
    coef = impl.fit_penalized(X, y, penalty, lam).coef
    return given(X, y, lam, theta, coef).replace(Omega=penalty)


pair = {"X": [[1, 1], [1, 1]], "y": [2, 4], "lam": 2, "theta": 1 / 2}
claim.example("One column twice, with λ = 2 and θ = 1/2.", fitted, **pair)
claim.search(
    "Designs of three points, with a repeated column and two others.",
    lambda X, **rest: fitted(X[:, [0, 0, 1, 2]], **rest),
    X=arrays((3, 3), -2, 2),
    y=arrays(3),
    lam=fractions(1 / 4, 2),
    theta=st.sampled_from([0, 1 / 4, 1 / 2, 7 / 8]),
)

pure_l1 = pair | {"theta": 1}
claim.counterexample(
    twins, "One column is twice the other.", fitted, X=[[1, 2]], y=[3], lam=1, theta=0
)
claim.counterexample(
    positive, "At λ = 0, (3, 0) is a least-squares fit.", given, **pair | {"lam": 0}, coef=[3, 0]
)
claim.counterexample(
    some_ridge, "The lasso may put everything on one column.", given, **pure_l1, coef=[2, 0]
)
claim.counterexample(
    convex,
    "At θ = −1 the penalty is least at ±1/4, and opposite signs fit y = 0.",
    given,
    **{"X": [[1, 1]], "y": [0], "lam": 1, "theta": -1, "coef": [1 / 4, -1 / 4]},
)
claim.counterexample(
    minimiser, "Coordinate descent stops after one sweep.", given, **pair, coef=[5 / 4, 5 / 8]
)
twice = ForAll(m, Implies(ForAll(i, Eq(X[i, m], 2 * X[i, j])), Eq(beta_hat[m], 2 * beta_hat[j])))
doubled = pair | {"X": [[1, 1, 2]], "y": [4]}
claim.near_miss(twice, "A column twice as large gets twice the coefficient.", fitted, **doubled)

# Remark
lasso = claim.remark(
    "lasso",
    "The lasso need not: moving one twin's coefficient onto the other gives a minimiser too.",
    assumes=[twins, positive, minimiser],
)
pure = lasso.assume("lasso", Eq(theta, 1), "The penalty is L1 alone.")
distinct = lasso.assume("two-columns", th.Ne(j, k), "The twins are two columns, not one.")
moved = lasso.define(
    "moved",
    beta_hat + beta_hat[k] * (unit[j] - unit[k]),
    "the fit with coefficient k moved onto j",
    latex=r"\tilde{\beta}",
)
lasso.conclude(Eq(moved[k], 0), minimises(J, moved, b))
proof = lasso.proof()
as_good = proof.step(
    J(moved) <= J(beta_hat),
    "One term gains at most what the other loses.",
    by=[change.at(beta_hat[k]), moved, pure, distinct, positive],
)
emptied = proof.step(Eq(moved[k], 0), "Nothing is left on column k.", by=[moved, distinct])
proof.qed("What is as good as a minimiser is one.", by=[as_good, minimiser, emptied])
lasso.example("The lasso fit (1, 1) becomes (2, 0).", given, **pure_l1, coef=[1, 1])
lasso.exact("The same from the solver's own fit.", fitted, **pure_l1)


@claim.figure(
    """Two nearly identical columns, along the path. With ridge in the penalty their coefficients
    move together. The lasso, at θ = 1, takes one and drops the other.""",
    slider="share of L1 θ",
    values=[0, 0.5, 0.9, 0.99, 1],
    start=0.5,
)
def paths(rng: np.random.Generator, theta: float) -> th.Plot:
    first, other, jitter = np.linalg.qr(rng.standard_normal((30, 3)))[0].T * np.sqrt(30)
    X = np.column_stack([first, 0.995 * first + 0.1 * jitter, other])
    lams = np.geomspace(8, 0.05, 25)
    path = impl.penalized_path(X, 2 * first - other, penalties.ElasticNet(theta), lams)
    coefs = np.transpose([fit.coef for fit in path])
    labels = ["first twin", "second twin", "unrelated column"]
    return th.Plot(
        *(th.Line(label, lams, coef) for label, coef in zip(labels, coefs, strict=True)),
        x="penalty weight λ",
        y="coefficient",
        log_x=True,
        y_range=(-1.1, 2.1),
    )
