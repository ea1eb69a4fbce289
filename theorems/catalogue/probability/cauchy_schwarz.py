import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, ForAll, Norm2
from theorems.theory.inequalities import discriminant

ORDER = 30
claim = th.Claim(
    "cauchy-schwarz",
    "The Cauchy–Schwarz inequality: a mean product is bounded by the two mean squares",
    title_ja="コーシー・シュワルツの不等式",
    theorem="For any X and Y with finite mean squares, E[XY]² ≤ E[X²]·E[Y²].",
    idea="""Predict Y by a multiple tX. The mean squared error is a parabola in t that never goes
    below 0, and at its lowest point that is the inequality. It is an equality when Y is a multiple
    of X.""",
)

# Statement
X, Y = th.Real("X", about="a random quantity"), th.Real("Y", about="another")
product = claim.define("product", E(X * Y), "the mean product", latex="C")
claim.conclude(product**2 <= E(X**2) * E(Y**2))

# Proof
proof, t = claim.proof(), th.Variable("t")
square = proof.step(ForAll(t, E((t * X - Y) ** 2) >= 0), "A mean square is never negative.")
sign = proof.step(E(X**2) >= 0, "Nor is the coefficient of t² in it.")
lowest = discriminant(proof, square, E(X**2), E(X * Y), E(Y**2), by=[sign])
proof.qed("That is the inequality.", by=[lowest, product])


# Evidence
def pairs(x: ArrayLike, y: ArrayLike) -> th.World:
    products = impl.Finite(np.multiply(x, y))
    return th.World(products.probabilities, X=x, Y=y, product=products.mean)


claim.example("(X, Y) is (1, 3) or (2, 1), each as likely.", pairs, x=[1, 2], y=[3, 1])
values = th.strategies.arrays(3, -2, 2)
claim.search("Three equally likely pairs.", pairs, x=values, y=values)
claim.near_miss(
    product**2 <= E(X) ** 2 * E(Y) ** 2, "Square outside the means.", pairs, x=[0, 2], y=[0, 2]
)
claim.near_miss(
    product**2 <= th.Var(X) * th.Var(Y), "Variances, with no centring.", pairs, x=[1, 2], y=[3, 1]
)

# Remark
vectors, n = claim.remark("vectors", "For vectors, (xᵀy)² ≤ ‖x‖²‖y‖²."), th.Size("n")
x, y = th.Vector("x", n, about="a vector"), th.Vector("y", n, about="another")
vectors.conclude((x @ y) ** 2 <= Norm2(x) * Norm2(y))
proof = vectors.proof()
square = proof.step(ForAll(t, Norm2(t * x - y) >= 0), "A squared length is never negative.")
sign = proof.step(Norm2(x) >= 0, "Nor is the coefficient of t² in it.")
lowest = discriminant(proof, square, Norm2(x), x @ y, Norm2(y), by=[sign])
proof.qed("That is the inequality.", by=[lowest])
vectors.example("x = (1, 2) and y = (3, 1).", lambda: th.World(n=2, x=[1, 2], y=[3, 1]))


@claim.figure(
    """X is 1 or 2, each as likely. Y is 3 in the first case, and y in the second. The two sides
    touch at y = 6, where Y is 3X."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    y = np.linspace(-6, 10, 33)
    return th.Plot(
        th.Line("E[X²]·E[Y²]", y, (1 + 2**2) / 2 * (3**2 + y**2) / 2),
        th.Line("E[XY]²", y, ((3 + 2 * y) / 2) ** 2),
        x="second value y",
        y="value",
    )
