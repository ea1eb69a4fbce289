from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Ne, P, Sup

ORDER = 60
claim = th.Claim(
    "bayes-classifier",
    "Under 0-1 loss the most probable class is optimal",
    number="1.10",
    title_ja="ベイズ分類器",
    idea="""At a given input, a classifier is right with the conditional probability of the class
    that it names. Naming the most probable class makes that as large as it can be. What
    probability the other classes have is an error that no classifier can avoid.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
K = th.Size("K", about="the number of possible labels")
x, k = th.Index("x", M), th.Index("k", K)
X = th.Real("X", below=M, about="the input")
Y = th.Real("Y", below=K, about="the label")
f = th.Vector("f", M, below=K, fixed=True, about="any classifier, as its class at each input")
f_star = th.Vector("f_star", M, below=K, fixed=True, about="the Bayes classifier")

p = claim.define("p", P(Eq(X, x)), "the probability of an input", at=x)
eta = claim.define(
    "eta",
    th.Cases((P(th.And(Eq(X, x), Eq(Y, k))) / p[x], p[x] > 0), otherwise=1 / K),
    "the conditional probability of a label; uniform at an input that never occurs",
    at=(x, k),
)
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
rival = proof.lemma(
    "total-expectation",
    "Find how often f is right one input at a time.",
    by=[p, eta],
    g=lambda x, k: th.Indicator(Eq(k, f[x])),
)
any_risk = proof.step(
    Eq(R, 1 - E(eta[X, f[X]])), "Only the class that f names counts.", by=[rival, R]
)
best = proof.lemma(
    "total-expectation",
    "Do the same for the Bayes classifier.",
    by=[p, eta],
    g=lambda x, k: th.Indicator(Eq(k, f_star[x])),
)
best_risk = proof.step(
    Eq(R_star, 1 - E(eta[X, f_star[X]])), "Again one class counts.", by=[best, R_star]
)
here = proof.step(
    eta[X, f[X]] <= eta[X, f_star[X]], "The class that f names is no more probable.", by=[likeliest]
)
top = proof.step(
    Eq(eta[X, f_star[X]], Sup(eta[X, k], k)), "The Bayes class attains the maximum.", by=[likeliest]
)
proof.qed("Take expectations.", by=[any_risk, best_risk, here.expected(), top.expected()])


# Evidence
def classification(counts: Any, rival: Any, rng: Any = None, size: Any = None) -> th.World:
    """Every outcome, or `size` draws, for which the risks are left to be estimated."""
    inputs, classes = np.shape(counts)
    law = impl.FiniteJoint(counts / np.sum(counts))
    best, rival = impl.bayes_optimal(law, impl.zero_one_loss), np.array(rival[:inputs]) % classes
    codes = law.points.sample(rng, size) if rng else law.points.values
    return th.World(
        None if rng else law.points.probabilities,
        M=inputs,
        K=classes,
        X=codes // classes,
        Y=codes % classes,
        f=rival,
        f_star=best.predictor.astype(int),
        eta=impl.Conditional(law).probabilities,
        R=None if rng else law.risk(rival, impl.zero_one_loss),
        R_star=None if rng else best.risk,
    )


def three_hills(width: float) -> np.ndarray:
    return np.exp(-(((GRID[:, None] - [-1, 0, 1]) / width) ** 2) / 2)


GRID = np.linspace(-2, 2, 41)
shapes = st.tuples(st.integers(1, 3), st.integers(1, 4))
tables = shapes.flatmap(lambda shape: th.strategies.arrays(shape, 0, 4)).filter(np.any)
three = {"counts": [[3, 2, 2], [0, 1, 4]], "rival": [2, 2]}
claim.example(
    "Three classes at two inputs, against always naming the commonest class.",
    classification,
    **three,
)
claim.search(
    "Tables of up to 3 inputs and 4 classes.",
    classification,
    counts=tables,
    rival=st.lists(st.integers(0, 3), min_size=3, max_size=3),
)
claim.simulate(
    "Three overlapping classes on 41 inputs, against always naming the middle one.",
    lambda rng, size: classification(three_hills(0.6), [1] * 41, rng, size),
    resolution=0.02,
)

claim.counterexample(
    likeliest,
    "The commonest class overall is not the most probable one at the first input.",
    lambda: classification(**three | {"rival": [0, 2]}).replace(f_star=[2, 2], R_star=None),
)
claim.near_miss(
    Eq(R_star, 1 - Sup(E(eta[X, k]), k)),
    "The maximum and the expectation can be exchanged.",
    classification,
    **three,
)
claim.near_miss(
    Eq(R_star, E(th.Inf(eta[X, k], k))),
    "The Bayes risk is the mean probability of the rarest class, as for two classes.",
    classification,
    **three,
)


@claim.figure(
    """The conditional probabilities of three classes. The Bayes classifier follows the highest
    curve, and errs with the probability that is left above it.""",
    slider="width of each class",
    values=[0.2, 0.4, 0.6, 1, 2],
    start=0.6,
)
def posteriors(rng: np.random.Generator, width: float) -> th.Plot:
    law = impl.FiniteJoint(three_hills(width) / three_hills(width).sum())
    given, best = impl.Conditional(law), impl.bayes_optimal(law, impl.zero_one_loss)
    return th.Plot(
        *(th.Line(f"class {c}", GRID, curve) for c, curve in enumerate(given.probabilities.T)),
        th.Dots("the Bayes class", GRID, 1 - given.risk(best.predictor, impl.zero_one_loss)),
        x="input x",
        y="conditional probability",
        y_range=(0, 1),
        note=f"The Bayes risk is {best.risk:.3f}.",
    )
