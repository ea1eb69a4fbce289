from functools import partial

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, Eq, Exists, ForAll
from theorems.catalogue._shared.batches import batched

ORDER = 20
claim = th.Fallacy(
    "weight-decay-is-l2-for-adam",
    "With a preconditioned step, as in Adam, weight decay is still some L2 penalty",
    truth="gradient-descent",
    title_ja="Adam でも重み減衰は L2 正則化と同じ、という誤り",
    theorem="""For a step that scales each coordinate of the gradient by its own positive factor,
    some weight λ′ makes the step on R̂ + λ′‖w‖² equal to the step with weight decay.""",
    idea="""A penalty acts through its gradient, which the preconditioner scales coordinate by
    coordinate. Weight decay shrinks every coordinate by the same factor. One number λ′ cannot undo
    two different scales, which is why AdamW is not Adam with an L2 penalty.""",
)

# Statement
p = th.Size("p", about="the dimension")
j, mu = th.Index("j", p), th.Variable("mu", latex=r"\lambda'", about="a penalty weight")
w = th.Vector("w", p, fixed=True, about="the weights")
g = th.Vector("g", p, fixed=True, about="the gradient of the empirical risk there")
D = th.Vector("D", p, fixed=True, about="the diagonal of the preconditioner")
eta = th.Real("eta", fixed=True, about="the step")
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="the strength of the decay")
decayed = claim.define(
    "decayed",
    (1 - 2 * eta * lam) * w[j] - eta * D[j] * g[j],
    "the step with weight decay",
    at=j,
    latex="w^+",
)
claim.assume(
    "positive",
    And(eta > 0, lam > 0, ForAll(j, D[j] > 0)),
    "The step, the decay and the scales are positive.",
)
claim.conclude(Exists(mu, ForAll(j, Eq(w[j] - eta * D[j] * (g[j] + 2 * mu * w[j]), decayed[j]))))

# Evidence
W, SCALES, ETA, LAM = np.ones(2), [1, 2], 1 / 4, 1


def stepped(g: ArrayLike = (0, 0)) -> th.World:
    step = partial(impl.gradient_descent, lambda w: 0 * w + g, preconditioner=SCALES)
    after = batched(step, W, step=ETA, decay=2 * ETA * LAM)[1]
    return th.World(p=2, w=W, g=g, D=SCALES, eta=ETA, lam=LAM, decayed=after, mu=[1 / 2, 1])


claim.refute(
    "With D = diag(1, 2), w = (1, 1), no gradient, η = 1/4 and λ = 1, the first coordinate needs "
    "λ′ = 1 and the second λ′ = 1/2.",
    stepped,
)
claim.refute("The gradient (3, −5) changes neither of them.", stepped, g=[3, -5])


@claim.figure(
    """The two weights after a penalised step, in that example. Each meets the decayed value, but
    at a different λ′."""
)
def crossing(rng: np.random.Generator) -> th.Plot:
    mus = np.linspace(0, 1.5, 7)
    after = impl.gradient_descent(
        lambda w: 2 * mus[:, None] * w, [W] * 7, ETA, preconditioner=SCALES
    )[:, 1]
    return th.Plot(
        th.Line("scale 1", mus, after[:, 0]),
        th.Line("scale 2", mus, after[:, 1]),
        th.Line("both, with weight decay", mus[[0, -1]], stepped().values["decayed"]),
        x="penalty weight λ′",
        y="weight after the step",
    )
