from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from sympy import stats

import impl
import theorems as th
from theorems import E, Eq, ForAll
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.plots import mean_dots
from theorems.catalogue._shared.validated import COIN, validation
from theorems.theory.samples import Loss, Sample
from theorems.theory.validation import CrossValidation

ORDER = 40
claim = th.Claim(
    "cv-unbiasedness",
    "With folds fixed beforehand, cross-validation is unbiased for training on n − n/K points",
    number="1.25",
    title_ja="分割を事前に固定した交差検証の不偏性",
    theorem="""Split n i.i.d. points into K equal folds that are fixed beforehand. For any
    algorithm, the expected cross-validated error is the expected risk of the model that it fits to
    n − n/K points.""",
    idea="""Every point is scored by a model that never saw it and was trained on the other folds.
    So cross-validation estimates how well the algorithm does, on average, with a training set of
    that size: a little smaller than the whole sample. With K = n this is leave-one-out.""",
)

# Statement
sample = Sample(claim)
n, i, S, loss = sample.n, sample.i, sample.S, Loss(sample)
cv = CrossValidation(sample)
j, fold, A, f_hat, others = cv.j, cv.fold, cv.A, cv.f_hat, cv.others
K, g = th.Size("K", about="the number of folds"), th.Variable("g")
smaller = S.first(n - n / K)

R = loss.define_risk(g, of=g)
CV = claim.define(
    "CV", th.Mean(loss(f_hat[i], S[i]), i), "the held-out loss, pooled over all points"
)
risk = claim.define("risk", R(A(smaller)), "the risk after training on n − n/K points")

independent = sample.assume_independent()
one_law = sample.assume_one_law()
blind = cv.assume_fixed_folds()
fold_size = th.Sum(th.Indicator(Eq(fold[j], fold[i])), j)
equal = claim.assume("equal-folds", ForAll(i, Eq(fold_size, n / K)), "Each fold has n/K points.")
held_out = cv.assume_held_out()
claim.conclude(Eq(E(CV), E(risk)))

# Proof
proof = claim.proof()
unseen = cv.unseen(proof, by=[independent, blind])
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
def with_risks(samples: impl.Finite, folds: Any, law: Any = COIN, **options: Any) -> th.World:
    inputs = np.arange(len(law.table)) + 1
    return validation(samples, folds, law, **options).replace(
        R=lambda slope: law.risk(slope[..., None] * inputs, impl.squared_loss), g=[0, 1 / 2, 1]
    )


def every_sample(
    n: int = 4, K: int = 2, law: impl.FiniteJoint = COIN, folds: Any = None, **options: Any
) -> th.World:
    samples = law.points.iid(n)
    folds = impl.kfold(n, K) if folds is None else folds(samples.values)
    return with_risks(samples, folds, law, **options)


def one_toss(tails: list[int], heads: list[int]) -> th.World:
    """The coin Z chooses between two samples of four labels."""
    return with_risks(impl.Finite([tails, heads]), impl.kfold(4, 2)).replace(Z=[0, 1])


def stratified(labels: np.ndarray) -> np.ndarray:
    """Sort by label, and deal the points out in turn."""
    return np.argsort(np.argsort(labels, axis=1, kind="stable"), axis=1) % 2


LINEAR = impl.GaussianLinear([1, -1, 0.5, 0, 2])


def five_folds(rng: np.random.Generator, size: int) -> th.World:
    X, y = LINEAR.sample(rng, size, 50)
    assert LINEAR.risk(LINEAR.coef) == 1, "The true coefficients' risk is not the noise's variance."
    return th.World(
        n=50,
        K=5,
        fold=impl.kfold(50, 5),
        CV=impl.cross_validate(impl.LinearLearner(), X, y, 5).error,
        risk=batched(LINEAR.risk, impl.least_squares(X[:, :40], y[:, :40])),
    )


def gaussian_mean() -> th.World:
    mu, sigma = sympy.Symbol("mu", real=True), sympy.Symbol("sigma", positive=True)
    *S, Z = (stats.Normal(name, mu, sigma) for name in ("S_0", "S_1", "S_2", "S_3", "Z"))
    first, second = (S[0] + S[1]) / 2, (S[2] + S[3]) / 2
    world = th.World(n=4, K=2, S=S, Z=Z, fold=[0, 0, 1, 1], f_hat=[second, second, first, first])
    return world.replace(A=lambda part: sum(part) / len(part), loss=lambda g, y: (g - y) ** 2)


claim.example(
    "Four tosses of a fair coin in two folds; predict the mean, with squared loss.", every_sample
)
claim.derive(
    """Four points from N(μ, σ²) in two folds; predict the mean, with squared loss. Both sides are
    the noise σ² plus the variance σ²/2 of a mean of two points.""",
    gaussian_mean,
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
    independent, "All four labels are the same toss.", one_toss, tails=[0] * 4, heads=[1] * 4
)
claim.counterexample(
    one_law, "The labels are always 0, 0, 1, 1.", one_toss, tails=[0, 0, 1, 1], heads=[0, 0, 1, 1]
)
claim.counterexample(blind, "The folds are stratified by label.", every_sample, folds=stratified)
claim.counterexample(
    equal, "The folds have 1 and 3 points.", every_sample, folds=lambda _: [0, 1, 1, 1]
)
claim.counterexample(
    equal,
    "Under ridge, the folds have 4, 1 and 1 scattered points.",
    every_sample,
    n=6,
    lam=1 / 4,
    folds=lambda _: [0, 2, 0, 0, 1, 0],
)
claim.counterexample(held_out, "Every model is fitted on all four points.", every_sample, leak=True)
every_point, all_but_one = E(R(A(S.first(n)))), E(R(A(S.first(n - 1))))
claim.near_miss(Eq(E(CV), every_point), "It estimates training on all n points.", every_sample)
claim.near_miss(
    Eq(E(CV), all_but_one), "It estimates training on n − 1 points, whatever K is.", every_sample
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
    errors = [impl.cross_validate(impl.LinearLearner(), X[:, :n], y[:, :n], K).error for n in sizes]

    def risk_with(counts: np.ndarray) -> list[float]:
        return [LINEAR.risk(impl.least_squares(X[:, :n], y[:, :n])).mean() for n in counts]

    return th.Plot(
        mean_dots("cross-validation", sizes, errors),
        th.Line("risk with n − n/K points", sizes, risk_with(sizes - sizes // K)),
        th.Line("risk with n points", sizes, risk_with(sizes)),
        x="sample size n",
        y="mean squared error",
        y_range=(1, 2.2),
        note="Everything is a mean over 600 samples; the bars are ± 2 standard errors.",
    )
