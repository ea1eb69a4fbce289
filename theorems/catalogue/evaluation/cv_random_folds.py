from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.samples import Loss, Sample
from theorems.theory.validation import CrossValidation

ORDER = 39
claim = th.Claim(
    "cv-random-folds",
    "Cross-validation with random folds is unbiased for training on n − n/K points",
    generalises=["cv-unbiasedness"],
    title_ja="ランダムな分割による交差検証の不偏性",
    theorem="""Split an i.i.d. sample into K equal folds at random, independently of the data. The
    expected cross-validated error is the expected risk after training on n − n/K points.""",
    idea="""Folds that ignore the data may as well have been drawn first. Every way of drawing them
    gives the same expected error, so their average gives it too.""",
)

# Statement
sample = Sample(claim)
n, i, S, loss, cv = sample.n, sample.i, sample.S, Loss(sample), CrossValidation(sample)
j, fold, A = cv.j, cv.fold, cv.A
K, g, u = th.Size("K", about="the number of folds"), th.Variable("g"), th.Variable("u", n)


def is_even(folds: th.Term) -> th.Formula:
    return ForAll(i, Eq(th.Sum(Indicator(Eq(folds[j], folds[i])), j), n / K))


R = loss.define_risk(g, of=g)
CV = claim.define("CV", th.Mean(loss(cv.f_hat[i], S[i]), i), "the pooled held-out loss")
smaller = R(A(S.first(n - n / K)))
risk = claim.define("risk", smaller, "the risk after training on n − n/K points")
independent, one_law = sample.assume_independent(), sample.assume_one_law()
blind = claim.assume("blind-folds", th.Independent(fold, S), "The folds ignore the data.")
equal = claim.assume("equal-folds", is_even(fold), "Each fold has n/K points.")
held_out = cv.assume_held_out()
claim.conclude(Eq(E(CV), E(risk)))

# Proof
proof = claim.proof()
model = A(S.where(j, th.Ne(u[j], u[i])))
values = {"fold": u, "f_hat": th.Array(model, i), "CV": th.Mean(loss(model, S[i]), i)}
with proof.suppose(is_even(u), "Take any fixed folds u of equal size.", any=u) as even:
    facts = [independent, one_law, even, R]
    fixed = proof.lemma("cv-unbiasedness", "They are unbiased.", by=facts, risk=smaller, **values)
always = proof.step(Eq(Indicator(is_even(fold)), 1), "The random folds are equal.", by=[equal])
averaged = proof.use(
    fixed.given(u, fold, independent_of=S),
    "They are independent of the sample, so hold them fixed and then average.",
    by=[blind, always.expected()],
)
proof.qed("The left side is the cross-validated error.", by=[averaged, CV, held_out, risk])

# Evidence
COIN = impl.Finite([0, 1])


def shuffled(
    samples: Any = None, folds: Any = ((0, 1), (1, 0)), lam: float = 0, look: Any = None
) -> th.World:
    """Predict a shrunken mean. The folds are one of the rows, or what `look` makes of the sample."""
    learner, n = impl.LinearLearner(lam), len(folds[0])
    probability, S, fold, Z = impl.outcomes(samples or COIN.iid(n), impl.Finite(folds), COIN)
    fold = look(S) if look else fold
    runs = [
        impl.cross_validate(learner, np.ones((n, 1)), *one) for one in zip(S, fold, strict=True)
    ]
    error, predictions, _ = map(np.array, zip(*runs, strict=True))
    world = th.World(probability, n=n, K=len(set(folds[0])), S=S, Z=Z, fold=fold, CV=error)
    return world.replace(
        f_hat=predictions, A=lambda y: y.mean(axis=-1) / (1 + lam), loss=impl.squared_loss
    )


def peeking() -> th.World:
    world = shuffled()
    return world.replace(f_hat=world.values["S"], CV=None)


def stratified(labels: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(labels, axis=1, kind="stable"), axis=1) % 2


PAIRS = [(0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0)]
claim.example(
    "Two fair coins, dealt at random to two folds. Predict the mean, with squared loss.", shuffled
)
claim.exact("Four coins, paired at random; a shrunken mean.", shuffled, folds=PAIRS, lam=0.25)
claim.counterexample(
    independent, "Both labels are one toss.", shuffled, samples=impl.Finite([[0, 0], [1, 1]])
)
claim.counterexample(one_law, "The labels are 0 and 1.", shuffled, samples=impl.Finite([[0, 1]]))
claim.counterexample(
    blind, "The folds are stratified by label.", shuffled, folds=PAIRS[:1], look=stratified
)
claim.counterexample(equal, "The folds have 1 and 3 points.", shuffled, folds=[(0, 1, 1, 1)])
claim.counterexample(held_out, "Each model is fitted on the point that it scores.", peeking)
claim.near_miss(Eq(E(CV), E(R(A(S.first(n))))), "It estimates training on all n points.", shuffled)
claim.near_miss(Eq(CV, E(risk)), "It is right on every sample.", shuffled)


@claim.figure(
    """Predicting the mean of n fair coins, in two folds. Random folds land on the risk with n/2
    points. Folds that are stratified by label look at the data, and fall below it."""
)
def random_and_stratified(rng: np.random.Generator) -> th.Plot:
    sizes = np.array([4, 6, 8, 12, 16])
    samples = [COIN.sample(rng, 2000, n) for n in sizes]

    def error(y: np.ndarray, order: np.ndarray) -> np.ndarray:
        n, dealt = y.shape[1], np.take_along_axis(y, np.argsort(order), axis=1)
        folds = np.arange(n) % 2
        return impl.cross_validate(impl.LinearLearner(), np.ones((n, 1)), dealt, folds).error

    return th.Plot(
        mean_dots("random folds", sizes, [error(y, rng.random(y.shape)) for y in samples]),
        mean_dots("stratified folds", sizes, [error(y, y) for y in samples]),
        th.Line("risk with n/2 points", sizes, COIN.variance * (1 + 2 / sizes)),
        x="sample size n",
        y="mean squared error",
    )
