import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import ForAll, Inf
from theorems.catalogue._shared.classifiers import TWO_INPUTS, every_sample, threshold_erm
from theorems.theory.classes import PredictorClass, risk_symbols

ORDER = 40
claim = th.Claim(
    "nested-classes",
    "A larger class never approximates worse, and never deviates less",
    title_ja="仮説集合の大きさとトレードオフ",
    theorem="""If the class F lies within the class G, then the approximation error of G is at most
    that of F, and the uniform deviation over G is at least that over F.""",
    idea="""Adding predictors to a class can only improve its best member. It also adds more
    chances for an empirical risk to be far from the truth. So the approximation error and the
    bound on the estimation error move in opposite directions. The estimation error itself may
    go either way.""",
)

# Statement
small, large = PredictorClass(claim), PredictorClass(claim, name="G", about="a larger class")
f, g, G = small.f, large.f, large.F
R, R_hat, R_star = risk_symbols()


def errors(predictors: PredictorClass, name: str) -> tuple[th.Term, th.Term]:
    index = rf"_{{\mathcal{{{name}}}}}"
    gap, worst = Inf(R(predictors.f), predictors.f) - R_star, predictors.deviation(R_hat, R)
    A = claim.define(f"A_{name}", gap, f"the approximation error of {name}", latex="A" + index)
    about = f"the uniform deviation over {name}"
    return A, claim.define(f"Delta_{name}", worst, about, latex=r"\Delta" + index)


(A_F, Delta_F), (A_G, Delta_G) = errors(small, "F"), errors(large, "G")
nested = claim.assume("nested", ForAll(f, th.In(f, G)), "Every predictor of F belongs to G.")
claim.conclude(A_G <= A_F, Delta_F <= Delta_G)

# Proof
proof = claim.proof()
best = proof.step(
    Inf(R(g), g) <= Inf(R(f), f), "Each member of F competes in the infimum over G.", by=[nested]
)
worst = proof.step(
    small.deviation(R_hat, R) <= Delta_G,
    "Each member of F also counts in the supremum over G.",
    by=[nested, Delta_G],
)
proof.qed("Subtract the Bayes risk from both infima.", by=[best, worst, A_F, A_G, Delta_F])

# Evidence
RULES = [[0, 0], [0, 1], [1, 0], [1, 1]]
NOISY = impl.NoisyThreshold(0.34, flip=0.15)


def two_classes(law: impl.FiniteJoint, small: ArrayLike, large: ArrayLike, n: int) -> th.World:
    """The classes are sets of rows of RULES: the four classifiers on two inputs."""
    return every_sample(law, RULES, n).replace(F=small, G=large, f_hat=None)


def thresholds(rng: np.random.Generator, size: int, n: int = 30) -> th.World:
    drawn = threshold_erm(rng, size, n, np.linspace(0, 1, 33), NOISY)
    return drawn.replace(F=range(0, 33, 8), G=range(33), R_star=NOISY.flip, f_hat=None)


law = impl.FiniteJoint([[3 / 8, 1 / 8], [1 / 8, 3 / 8]])
constants = {"law": law, "small": [0, 3], "large": [0, 1, 2, 3], "n": 1}
classes = st.lists(st.integers(0, 3), min_size=1, max_size=3)
claim.example(
    "The two constant classifiers, against all four on two inputs; one training point.",
    two_classes,
    **constants,
)
claim.search(
    "Nested classes of classifiers on two inputs, with every sample enumerated.",
    lambda law, small, more, n: two_classes(law, small, small + more, n),
    law=TWO_INPUTS,
    small=classes,
    more=classes,
    n=st.integers(1, 3),
)
claim.simulate("5 thresholds among 33, on 30 noisy labels, checked on every draw.", thresholds)

unrelated, no_better = constants | {"small": [1], "large": [0, 3]}, constants | {"large": [0, 2, 3]}
claim.counterexample(
    nested, "G has more members than F, but lacks the best classifier.", two_classes, **unrelated
)
claim.near_miss(
    A_G < A_F, "A strictly larger class approximates strictly better.", two_classes, **no_better
)
claim.near_miss(Delta_G <= Delta_F, "The deviation falls too.", two_classes, **constants)
claim.near_miss(
    A_G + 2 * Delta_G <= A_F + 2 * Delta_F,
    "The larger class has the better bound on the excess risk.",
    two_classes,
    **constants,
)


@claim.figure(
    """Grids of thresholds, each of which contains the one before. The approximation error falls
    and the uniform deviation, averaged over 200 samples, rises. Only the second depends on n.""",
    slider="sample size n",
    values=[10, 30, 100, 300],
    start=30,
)
def trade_off(rng: np.random.Generator, n: int) -> th.Plot:
    drawn, strides = thresholds(rng, 200, n).values, [32, 16, 8, 4, 2, 1]
    risks, gaps = drawn["R"], np.abs(drawn["R_hat"] - drawn["R"])
    sizes = [len(risks[::stride]) for stride in strides]
    return th.Plot(
        th.Line("approximation error", sizes, [risks[::s].min() - NOISY.flip for s in strides]),
        th.Dots("uniform deviation", sizes, [gaps[:, ::s].max(axis=1).mean() for s in strides]),
        x="number of thresholds",
        y="error",
        log_x=True,
        y_range=(0, 0.3),
    )
