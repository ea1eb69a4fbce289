from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, Ne, P, Sup
from theorems.catalogue._shared.joint_laws import contest, joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import JointLaw

ORDER = 60
claim = th.Claim(
    "bayes-classifier",
    "Under 0-1 loss the most probable class is optimal, for finitely many inputs",
    number="1.10",
    title_ja="ベイズ分類器（入力が有限の場合）",
    theorem="""If X takes finitely many values, no classifier errs less often than one that names a
    most probable class at each input. Its risk is 1 minus the mean of that class's probability.""",
    idea="""At a given input, a classifier is right with the conditional probability of the class
    that it names. Naming the most probable class makes that as large as it can be. What
    probability the other classes have is an error that no classifier can avoid.""",
)

# Statement
law = JointLaw(claim)
x, k, X, Y = law.x, law.k, law.X, law.label
f, f_star = law.classifier(), law.classifier("f_star", "the Bayes classifier")

p, eta = law.define_marginal(), law.define_conditional()
R = claim.define("R", P(Ne(Y, f[X])), "the risk of f")
R_star = claim.define("R_star", P(Ne(Y, f_star[X])), "the risk of the Bayes classifier")

likeliest = claim.assume(
    "most-probable",
    ForAll((x, k), eta[x, k] <= eta[x, f_star[x]]),
    "At each input, no class is more probable than the one that it names.",
)
claim.conclude(R_star <= R, Eq(R_star, 1 - E(Sup(eta[X, k], k))))

# Proof
proof = claim.proof()
rival = law.total_expectation(
    proof, lambda x, k: Indicator(Eq(k, f[x])), "Find how often f is right one input at a time."
)
any_risk = proof.step(Eq(R, 1 - E(eta[X, f[X]])), "Only the class it names counts.", by=[rival, R])
best = law.total_expectation(
    proof, lambda x, k: Indicator(Eq(k, f_star[x])), "Do the same for the Bayes classifier."
)
best_risk = proof.step(Eq(R_star, 1 - E(eta[X, f_star[X]])), "One class counts.", by=[best, R_star])
here = proof.step(
    eta[X, f[X]] <= eta[X, f_star[X]], "The class that f names is no more probable.", by=[likeliest]
)
top = proof.step(
    Eq(eta[X, f_star[X]], Sup(eta[X, k], k)), "The Bayes class attains the maximum.", by=[likeliest]
)
proof.qed("Take expectations.", by=[any_risk, best_risk, here.expected(), top.expected()])


# Evidence
def classification(counts: Any, rival: Any, *draws: Any) -> th.World:
    law = joint(counts)
    return contest(law, impl.zero_one_loss, np.mod(rival, len(law.labels)), *draws)


def three_hills(width: float) -> np.ndarray:
    return np.exp(-(((GRID[:, None] - [-1, 0, 1]) / width) ** 2) / 2)


GRID = np.linspace(-2, 2, 41)
three = partial(classification, counts=[[3, 2, 2], [0, 1, 4]], rival=[2, 2])
claim.example("Three classes at two inputs, against always naming the commonest class.", three)
claim.search(
    "Tables of up to 3 inputs and 4 classes.", classification, counts=tables, rival=arrays(3, 0, 3)
)
claim.simulate(
    "Three overlapping classes on 41 inputs, against always naming the middle one.",
    lambda rng, size: classification(three_hills(0.6), [1] * 41, rng, size),
    resolution=0.02,
)

claim.counterexample(
    likeliest,
    "The commonest class overall is not the most probable one at the first input.",
    lambda: three(rival=[0, 2]).replace(f_star=[2, 2], R_star=None),
)
claim.near_miss(
    Eq(R_star, 1 - Sup(E(eta[X, k]), k)), "The maximum and the expectation can be exchanged.", three
)
claim.near_miss(
    Eq(R_star, E(th.Inf(eta[X, k], k))),
    "The Bayes risk is the mean probability of the rarest class, as for two classes.",
    three,
)


@claim.figure(
    """The conditional probabilities of three classes. The Bayes classifier follows the highest
    curve, and errs with the probability that is left above it.""",
    slider="width of each class",
    values=[0.2, 0.4, 0.6, 1, 2],
    start=0.6,
)
def posteriors(rng: np.random.Generator, width: float) -> th.Plot:
    law = joint(three_hills(width))
    given, best = impl.Conditional(law), impl.bayes_optimal(law, impl.zero_one_loss)
    return th.Plot(
        *(th.Line(f"class {c}", GRID, curve) for c, curve in enumerate(given.probabilities.T)),
        th.Dots("the Bayes class", GRID, 1 - given.risk(best.predictor, impl.zero_one_loss)),
        x="input x",
        y="conditional probability",
        y_range=(0, 1),
        note=f"The Bayes risk is {best.risk:.3f}.",
    )
