import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties
from theorems import Sum
from theorems.theory.penalties import l1

ORDER = 115
claim = th.Fallacy(
    "l1-envelope-everywhere",
    "L1 is the largest convex function below L0 on the whole space",
    truth="l1-envelope",
    title_ja="L1 は全空間で L0 の凸包絡、という誤り",
    theorem="""L1 is the convex envelope of L0, so the L1 penalty of a vector is never more than its
    number of non-zero coefficients.""",
    idea="""Outside the unit box, L1 is not even below L0. On a box of radius r the envelope is L1
    divided by r, so on the whole space it is 0. The lasso stands in for subset selection only once
    the coefficients have a scale.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
j = th.Index("j", p)
beta = th.Vector("beta", p, fixed=True, about="any coefficients")
L0 = claim.define("L0", Sum(th.Indicator(th.Ne(beta[j], 0)), j), "the L0 penalty", latex="L_0")
L1 = claim.define("L1", l1(beta, j), "the L1 penalty", latex="L_1")
claim.conclude(L1 <= L0)


# Evidence
def at(beta: ArrayLike) -> th.World:
    return th.World(p=len(beta), beta=beta, L0=penalties.L0()(beta), L1=penalties.L1()(beta))


claim.refute("At β = 2, L1 is 2 and L0 is 1.", at, beta=[2])


@claim.figure(
    "The largest convex function below L0 on [−r, r] flattens towards 0 as r grows.",
    slider="radius r",
    values=[1, 2, 4, 8],
    start=2,
)
def envelope(rng: np.random.Generator, radius: int) -> th.Plot:
    corners = np.array([-radius, 0, radius])
    return th.Plot(
        th.Line("L0", [-8, -0.1, 0, 0.1, 8], [1, 1, np.nan, 1, 1]),
        th.Dots("L0", 0, 0),
        th.Line("L1", [-2, 0, 2], penalties.L1()([[-2], [0], [2]])),
        th.Line("envelope", corners, penalties.L0()(corners[:, None])),
        x="coefficient",
        y="penalty",
    )
