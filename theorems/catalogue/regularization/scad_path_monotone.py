import numpy as np

import impl
import theorems as th
from impl import penalties
from theorems import And, Norm2
from theorems.theory.convexity import minimises
from theorems.theory.penalties import PenalisedLeastSquares, scad_penalty

ORDER = 75
claim = th.Fallacy(
    "scad-path-monotone",
    "The training error never falls as SCAD's threshold grows",
    truth="regularization-monotonicity",
    title_ja="SCAD のしきい値について訓練誤差は単調、という誤り",
    theorem="""SCAD's threshold is a penalty weight like any other: raise it, and the training error
    of the global minimiser cannot fall.""",
    idea="""The monotonicity theorem is about a weight that multiplies one fixed penalty. SCAD's
    threshold also changes the penalty's shape. A larger one can push a coefficient into the
    curved piece, and the others then make up for it so well that the fit improves.""",
)

# Statement
regression = PenalisedLeastSquares(claim)
n, p, X, y = regression.n, regression.p, regression.X, regression.y
j, b, t = th.Index("j", p), th.Variable("b", p), th.Variable("t", about="a threshold")
a = th.Real("a", fixed=True, about="how many thresholds out the penalty becomes flat")
t1 = th.Real("t1", fixed=True, about="a threshold")
t2 = th.Real("t2", fixed=True, about="a larger one")
fit1 = th.Vector("fit1", p, fixed=True, latex=r"\hat{\beta}^{(1)}", about="the fit at the first")
fit2 = th.Vector("fit2", p, fixed=True, latex=r"\hat{\beta}^{(2)}", about="the fit at the second")

pieces = scad_penalty(abs(b[j]), t, a)
scad = claim.define("scad", th.Sum(pieces, j), "the penalty at threshold t", of=(t, b))
R_hat = claim.define("R_hat", Norm2(y - X @ b) / n, "the training error", of=b)
error1 = claim.define("error1", R_hat(fit1), "the first fit's training error", latex=r"\hat{R}_1")
error2 = claim.define("error2", R_hat(fit2), "that of the second", latex=r"\hat{R}_2")

first_best = minimises(lambda b: R_hat(b) + scad(t1, b), fit1, b)
second_best = minimises(lambda b: R_hat(b) + scad(t2, b), fit2, b)
claim.assume("ordered-thresholds", And(a > 2, t1 > 0, t1 < t2), "The thresholds are in order.")
claim.assume("minimisers", And(first_best, second_best), "Both fits are global minimisers.")
claim.conclude(error1 <= error2)

# Evidence
DESIGN, RESPONSES = np.array([[1, 2], [0, 2]]), np.array([7, 1])


def fit_at(threshold: float) -> np.ndarray:
    return impl.fit_penalized(DESIGN, RESPONSES, penalties.SCAD(threshold), 1).coef


def two_fits(t1: float, t2: int) -> th.World:
    """The rivals are a grid over every piece, and the fits' close neighbours."""
    # The solver is good to 1e-8, and only the exact fractions are minimisers.
    fits = np.round(np.array([fit_at(t1), fit_at(t2)]) * 56) / 56
    grid = impl.Finite(np.arange(-2, 10)).iid(2).values
    nearby = fits[:, None] + impl.Finite([-1 / 64, 0, 1 / 64]).iid(2).values
    return th.World(
        **{"n": 2, "p": 2, "X": DESIGN, "y": RESPONSES, "a": 3.7, "t1": t1, "t2": t2},
        **{"fit1": fits[0], "fit2": fits[1], "b": np.vstack([grid, *nearby])},
    )


claim.refute("The error falls from 9/32 at t = 3/2 to 25/98 at t = 2.", two_fits, t1=3 / 2, t2=2)


@claim.figure("The training error of the global minimiser, as the threshold grows.")
def path(rng: np.random.Generator) -> th.Plot:
    thresholds = np.arange(2, 25) / 10
    fitted = impl.predict(DESIGN, [fit_at(threshold) for threshold in thresholds])
    errors = impl.empirical_risk(RESPONSES, fitted, impl.squared_loss)
    curve = th.Line("training error", thresholds, errors)
    return th.Plot(curve, x="threshold t", y="training error")
