import numpy as np

import impl
import theorems as th
from theorems import And, Eq, ForAll
from theorems.theory.penalties import PenalisedLeastSquares

ORDER = 35
claim = th.Fallacy(
    "ridge-shrinks-each-coefficient",
    "Every ridge coefficient shrinks as λ grows",
    truth="ridge-variance",
    title_ja="リッジ回帰の係数はどれも縮む、という誤り",
    theorem="""Ridge shrinks the coefficients towards 0: raise the penalty weight, and none of them
    grows in size.""",
    idea="""Ridge shrinks the vector as a whole, and each of its components along the singular
    directions. A single coefficient mixes directions that shrink at different rates. With
    correlated columns it can grow, or change its sign.""",
)

# Statement
regression = PenalisedLeastSquares(claim)
n, p, X, y = regression.n, regression.p, regression.X, regression.y
j = th.Index("j", p)
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="a penalty weight")
mu = th.Real("mu", fixed=True, about="a larger one")
at_lam = th.Vector("at_lam", p, fixed=True, latex=r"\hat{\beta}^{\lambda}", about="the fit at λ")
at_mu = th.Vector("at_mu", p, fixed=True, latex=r"\hat{\beta}^{\mu}", about="the fit at μ")


def solves(fit: th.Term, weight: th.Term) -> th.Formula:
    return Eq(X.T @ X @ fit + n * weight * fit, X.T @ y)


claim.assume("ordered-weights", And(lam >= 0, lam < mu), "The weights are in order.")
claim.assume(
    "ridge", And(solves(at_lam, lam), solves(at_mu, mu)), "Both solve ridge's normal equations."
)
claim.conclude(ForAll(j, abs(at_mu[j]) <= abs(at_lam[j])))

# Evidence
SHEAR = {"X": [[1, 1], [0, 1]], "y": [1, 0]}


def two_fits(lam: float, mu: float) -> th.World:
    at_lam, at_mu = (impl.ridge(**SHEAR, lam=weight) for weight in (lam, mu))
    return th.World(n=2, p=2, **SHEAR, lam=lam, mu=mu, at_lam=at_lam, at_mu=at_mu)


claim.refute("The fit is (1, 0) at λ = 0, and (2/5, 1/5) at μ = 1/2.", two_fits, lam=0, mu=1 / 2)
claim.refute("It also fails between two positive weights.", two_fits, lam=1 / 4, mu=1 / 2)


@claim.figure("The second coefficient rises before it falls. The vector's length only falls.")
def path(rng: np.random.Generator) -> th.Plot:
    lams = np.linspace(0, 3, 61)
    coefs = np.array([impl.ridge(**SHEAR, lam=lam) for lam in lams])
    return th.Plot(
        th.Line("first coefficient", lams, coefs[:, 0]),
        th.Line("second coefficient", lams, coefs[:, 1]),
        th.Line("length", lams, np.linalg.norm(coefs, axis=1)),
        x="penalty weight λ",
        y="coefficient",
    )
