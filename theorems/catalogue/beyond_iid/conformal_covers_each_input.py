import numpy as np

import impl
import theorems as th
from impl.conformal import conformal_interval, conformal_threshold
from theorems import Eq, ForAll, P
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.conformal import Calibration

ORDER = 35
claim = th.Fallacy(
    "conformal-covers-each-input",
    "Split conformal prediction keeps its coverage at every input",
    truth="conformal-coverage",
    title_ja="分割共形予測はどの入力でも被覆確率を保つ（誤り）",
    theorem="""On i.i.d. points, split conformal prediction covers with chance at least k/(n + 1),
    given any value of the new input.""",
    idea="""The guarantee is an average over the new input. One threshold serves all inputs, so it
    covers too often where the model is accurate and too seldom where it is not.""",
)

# Statement
scores = Calibration(claim)
n, k, V, a = scores.n, scores.k, scores.V, th.Index("a", scores.n + 1)
S = th.Vector("S", n + 1, about="the calibration points, and last the new one")
score = th.Function("score", fixed=True, about="a point's score")
feature = th.Function("input", fixed=True, about="a point's input")
x = th.Real("x", fixed=True, about="one value of the input")
at_x = Eq(feature(S[n]), x)
coverage = claim.define("coverage", P(scores.covered & at_x) / P(at_x), "the coverage at x")
claim.assume("iid", th.Independent(S) & ForAll(a, th.SameLaw(S[a], S[n])), "The points are i.i.d.")
claim.assume("scored", ForAll(a, Eq(V[a], score(S[a]))), "One function scores every point.")
claim.assume("possible", P(at_x) > 0, "The input x occurs.")
scores.assume_threshold()
claim.conclude(coverage >= k / (n + 1))


# Evidence
def easy_and_hard() -> th.World:
    law = impl.Finite([0, 1]).iid(3)
    S, q = law.values, conformal_threshold(law.values[:, :2], 1)
    return th.World(law.probabilities, n=2, k=1, S=S, V=S, q=q, score=[0, 1], input=[0, 1], x=1)


claim.refute(
    """Two equally likely inputs have the scores 0 and 1, with n = 2 and k = 1. The second is
    covered only if both calibration points are like it.""",
    easy_and_hard,
)


@claim.figure(
    """The input is uniform on [0, 1], and the noise is Gaussian with the input as its standard
    deviation. The 90% intervals from 19 points cover too often on the left, and too seldom on the
    right."""
)
def by_input(rng: np.random.Generator) -> th.Plot:
    inputs = np.linspace(0.05, 0.95, 10)
    residuals = rng.normal(0, rng.random((2000, 19)))
    low, high = conformal_interval(residuals, np.zeros(10), alpha=0.1)
    y = rng.normal(0, inputs, (2000, 10))
    return th.Plot(
        mean_dots("coverage at the input", inputs, ((low <= y) & (y <= high)).T),
        th.Line("promised on average", inputs, 0.9),
        x="input x",
        y="coverage",
    )
