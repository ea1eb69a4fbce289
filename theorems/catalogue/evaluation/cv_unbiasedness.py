from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll

ORDER = 40
claim = th.Claim(
    "cv-unbiasedness",
    "Cross-validation is unbiased for training on n − n/K points",
    number="1.25",
    title_ja="交差検証の不偏性",
    idea="""Every point is scored by a model that never saw it and was trained on the other folds.
    So cross-validation estimates how well the algorithm does, on average, with a training set of
    that size: a little smaller than the whole sample. With K = n this is leave-one-out.""",
)

# Statement
n, K = th.Size("n", about="the size of the sample"), th.Size("K", about="the number of folds")
i, j, g = th.Index("i", n), th.Index("j", n), th.Variable("g")
S = th.Vector("S", n, about="the sample")
Z = th.Real("Z", about="a point from the distribution of interest")
fold = th.Vector("fold", n, about="the fold of each point")
f_hat = th.Vector("f_hat", n, about="for each point, the model that scores it")
A = th.Function("A", fixed=True, about="the algorithm, which turns a sample into a predictor")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="a predictor's loss at a point")
others, smaller = S.where(j, th.Ne(fold[j], fold[i])), S.first(n - n / K)

R = claim.define("R", E(loss(g, Z)), "the risk", of=g)
CV = claim.define(
    "CV", th.Mean(loss(f_hat[i], S[i]), i), "the held-out loss, pooled over all points"
)
risk = claim.define("risk", R(A(smaller)), "the risk after training on n − n/K points")

assume = claim.assume
independent = assume("independent", th.Independent(S), "The points are independent.")
one_law = assume("one-law", ForAll(i, th.SameLaw(S[i], Z)), "Each point has the law of Z.")
blind = assume("fixed-folds", th.Fixed(fold), "The folds are chosen without looking at the data.")
equal = assume(
    "equal-folds",
    ForAll(i, Eq(th.Sum(th.Indicator(Eq(fold[j], fold[i])), j), n / K)),
    "Each fold has n/K points.",
)
held_out = assume(
    "held-out", ForAll(i, Eq(f_hat[i], A(others))), "Each model is trained on the other folds."
)
claim.conclude(Eq(E(CV), E(risk)))

# Proof
proof = claim.proof()
unseen = proof.step(
    ForAll(i, th.Independent(A(others), S[i])),
    "A point and the other folds are disjoint parts of an independent sample.",
    by=[independent, blind],
)
fair = proof.step(
    ForAll((i, g), Eq(E(loss(g, S[i])), R(g))),
    "A fixed predictor's expected loss is its risk.",
    by=[R, one_law],
)
scored = proof.step(
    ForAll(i, Eq(E(loss(A(others), S[i])), E(R(A(others))))),
    "Given the other folds, the model is a fixed predictor.",
    by=[fair.given(g, A(others), independent_of=S[i]), unseen],
)
alike = proof.step(
    ForAll(i, th.SameLaw(others, smaller)),
    "The other folds are n − n/K independent points of the same law.",
    by=[independent, one_law, blind, equal],
)
each = proof.step(
    ForAll(i, Eq(E(loss(f_hat[i], S[i])), E(risk))),
    "So every point's held-out loss has the same expectation.",
    by=[held_out, scored, alike, risk],
)
proof.qed("Average over the points.", by=[each, CV])


# Evidence
COIN = impl.FiniteJoint([[1 / 2, 1 / 2]])


def validation(
    probability: Any,
    samples: Any,
    point: Any,
    folds: Any,
    K: Any,
    law: Any = COIN,
    lam: Any = 0,
    leak: Any = False,
) -> th.World:
    """Ridge through the origin, at inputs 1, 2, ... A predictor is its slope; on one input, the mean."""
    learner, inputs = impl.LinearLearner(lam), np.arange(len(law.table)) + 1

    def data(codes: np.ndarray) -> tuple[Any, ...]:
        x, y = law.decode(codes)
        return inputs[x][..., None], y

    def train(codes: Any) -> Any:
        return learner(*data(codes), [[1]])[..., 0]

    X, y = data(samples)
    if np.ndim(folds) == 1:
        error, predictions, _ = impl.cross_validate(learner, X, y, folds)
    else:
        each = [impl.cross_validate(learner, *row) for row in zip(X, y, folds, strict=True)]
        error, predictions, _ = map(np.array, zip(*each, strict=True))
    return th.World(
        probability,
        n=samples.shape[1],
        K=K,
        S=samples,
        Z=point,
        fold=folds,
        A=train,
        f_hat=(learner(X, y, X) if leak else predictions) / X[..., 0],
        loss=lambda slope, code: impl.squared_loss(data(code)[1], slope * data(code)[0][..., 0]),
        R=lambda slope: law.risk(slope[..., None] * inputs, impl.squared_loss),
        g=[0, 1 / 2, 1],
        CV=None if leak else error,
    )


def every_sample(
    n: int = 4, K: int = 2, law: impl.FiniteJoint = COIN, folds: Any = None, **options: Any
) -> th.World:
    samples = law.points.iid(n)
    folds = impl.kfold(n, K) if folds is None else folds(samples.values)
    return validation(
        samples.probabilities, samples.values, samples.values[:, 0], folds, K, law, **options
    )


def one_toss(sample: Callable[..., Any]) -> th.World:
    """Four labels that are a function of one coin."""
    toss = np.array([0, 1])
    return validation(
        [1 / 2, 1 / 2], np.array([sample(t) for t in toss]), toss, impl.kfold(4, 2), 2
    )


def stratified(labels: np.ndarray) -> np.ndarray:
    """Sort by label, and deal the points out in turn."""
    return np.argsort(np.argsort(labels, axis=1, kind="stable"), axis=1) % 2


LINEAR = impl.GaussianLinear([1, -1, 0.5, 0, 2])


def five_folds(rng: np.random.Generator, size: int) -> th.World:
    X, y = LINEAR.sample(rng, size, 50)
    return th.World(
        n=50,
        K=5,
        fold=impl.kfold(50, 5),
        CV=impl.cross_validate(impl.LinearLearner(), X, y, 5).error,
        risk=LINEAR.risk(impl.least_squares(X[:, :40], y[:, :40])),
    )


claim.example(
    "Four tosses of a fair coin in two folds; predict the mean, with squared loss.", every_sample
)
claim.search(
    "Ridge on two inputs, with K-fold and leave-one-out, and every sample enumerated.",
    lambda shape, **options: every_sample(*shape, **options),
    shape=st.sampled_from([(2, 2), (3, 3), (4, 2), (4, 4)]),
    law=th.strategies.probabilities(4).map(lambda p: impl.FiniteJoint(p.reshape(2, 2), [-1, 2])),
    lam=th.strategies.fractions(0, 2),
)
claim.simulate(
    "Least squares on 50 points with five inputs, in five folds.", five_folds, resolution=0.012
)

claim.counterexample(
    independent, "All four labels are the same toss.", one_toss, sample=lambda t: [t] * 4
)
claim.counterexample(
    one_law, "The labels are always 0, 0, 1, 1.", one_toss, sample=lambda t: [0, 0, 1, 1]
)
claim.counterexample(blind, "The folds are stratified by label.", every_sample, folds=stratified)
claim.counterexample(
    equal, "The folds have 1 and 3 points.", every_sample, folds=lambda _: [0, 1, 1, 1]
)
claim.counterexample(held_out, "Every model is fitted on all four points.", every_sample, leak=True)
claim.near_miss(
    Eq(E(CV), E(R(A(S.first(n))))), "It estimates training on all n points.", every_sample
)
claim.near_miss(
    Eq(E(CV), E(R(A(S.first(n - 1))))),
    "It estimates training on n − 1 points, whatever K is.",
    every_sample,
)


@claim.figure(
    """Least squares with five inputs. Cross-validation on n points lands on the learning curve
    at n − n/K points, not at n. More folds bring the two together.""",
    slider="folds K",
    values=[2, 3, 4, 6, 12],
)
def learning_curve(rng: np.random.Generator, K: int) -> th.Plot:
    sizes = np.array([24, 36, 48, 60, 72])
    X, y = LINEAR.sample(rng, 600, 72)
    errors = np.array(
        [impl.cross_validate(impl.LinearLearner(), X[:, :n], y[:, :n], K).error for n in sizes]
    )

    def risk_with(counts: np.ndarray) -> Any:
        return [
            LINEAR.risk(impl.least_squares(X[:, :count], y[:, :count])).mean() for count in counts
        ]

    return th.Plot(
        th.Dots("cross-validation", sizes, errors.mean(axis=1), 2 * errors.std(axis=1) / 600**0.5),
        th.Line("risk with n − n/K points", sizes, risk_with(sizes - sizes // K)),
        th.Line("risk with n points", sizes, risk_with(sizes)),
        x="sample size n",
        y="mean squared error",
        y_range=(1, 2.2),
        note="Everything is a mean over 600 samples; the bars are ± 2 standard errors.",
    )
