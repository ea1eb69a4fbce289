from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Indicator, Ne, P
from theorems.catalogue._shared.batches import batched_in_turn
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.samples import Sample
from theorems.theory.validation import CrossValidation, binary

ORDER = 60
claim = th.Claim(
    "leakage-screening",
    "Screening features inside the folds finds nothing in noise; screening before them does",
    title_ja="特徴選択によるリーク",
    theorem="""Let the points be independent, with labels that are fair coins independent of the
    features. If the whole procedure, screening included, sees only the other folds, and these are
    fixed beforehand, its expected cross-validated error is 1/2.""",
    idea="""Among thousands of noise features, some match the labels by luck. Choose them on all
    rows, and they match the held-out labels too: cross-validation reports almost no error. Choose
    them anew from each training set, and it reports the truth, which is a coin toss.""",
)

# Statement
HALF = Fraction(1, 2)
sample = Sample(claim)
cv = CrossValidation(sample, about="the whole procedure: screening, and then fitting")
n, i, S, A, f_hat, others = sample.n, sample.i, sample.S, cv.A, cv.f_hat, cv.others
x = th.Function("x", fixed=True, about="a point's features")
y = th.Function("y", fixed=True, about="a point's label")
h = th.Function("h", fixed=True, about="a classifier's prediction from the features")
g = th.Variable("g")
guess, label = h(g, x(S[i])), y(S[i])


def wrong(classifier: th.Term) -> th.Formula:
    return Ne(h(classifier, x(S[i])), label)


CV = claim.define("CV", th.Mean(Indicator(wrong(f_hat[i])), i), "the cross-validated error")

assume = claim.assume
independent = sample.assume_independent()
unrelated = ForAll(i, th.Independent(x(S[i]), label))
noise = assume("noise-features", unrelated, "The features say nothing about the label.")
zero_or_one = ForAll((i, g), th.And(binary(label), binary(guess)))
two_classes = assume("two-classes", zero_or_one, "Labels and predictions are 0 or 1.")
fair = assume("fair-labels", ForAll(i, Eq(E(label), HALF)), "Each label has mean 1/2.")
blind = cv.assume_fixed_folds()
inside = cv.assume_held_out(
    name="screening-inside",
    text="The whole procedure, screening included, sees only the other folds.",
)
claim.conclude(Eq(E(CV), HALF))

# Proof
proof = claim.proof()
differ = proof.step(
    ForAll((i, g), Eq(Indicator(wrong(g)), guess + label - 2 * guess * label)),
    "For values 0 and 1, disagreement is a polynomial.",
    by=[two_classes],
)
chance = proof.step(
    ForAll((i, g), Eq(P(wrong(g)), HALF)),
    "A fixed classifier's prediction is independent of the label, so it errs half of the time.",
    by=[differ.expected(), noise, fair],
)
unseen = cv.unseen(proof, by=[independent, blind])
scored = proof.step(
    ForAll(i, Eq(P(wrong(A(others))), HALF)),
    "Given the other folds, the classifier is fixed, and so are the features that it keeps.",
    by=[chance.given(g, A(others), independent_of=S[i]), unseen],
)
proof.qed("Average over the points.", by=[scored, inside, CV])

# Evidence
NEAREST, COIN = impl.NearestNeighbors(), impl.FiniteJoint([[1 / 2, 1 / 2]])
CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
DIGITS = 4 ** np.arange(4)


def validation(
    samples: impl.Finite, law: Any, folds: Any, signed: bool = False, leak: bool = False
) -> th.World:
    """Keep one of two binary features, then use 1-NN. A classifier's bits are its predictions."""
    codes, learner = samples.values, impl.ScreenedLearner(NEAREST, 1, signed)

    def data(codes: np.ndarray) -> tuple[Any, ...]:
        corner, labels = law.decode(codes)
        return CORNERS[corner], labels

    def train(codes: np.ndarray) -> np.ndarray:
        return learner(*data(codes), CORNERS) @ DIGITS

    def train_on_kept(codes: np.ndarray) -> np.ndarray:
        X_seen, y_seen = data(codes)
        return NEAREST(kept.select(X_seen), y_seen, kept.select(CORNERS)) @ DIGITS

    X, labels = data(codes)
    kept = impl.screen_features(X, labels, 1, signed=signed)
    rows = np.broadcast_to(folds, codes.shape)
    seen = [codes[rows != own[:, None]].reshape(len(codes), -1) for own in rows.T]
    procedure = (NEAREST, kept.select(X)) if leak else (learner, X)
    return th.World(
        samples.probabilities,
        n=codes.shape[1],
        S=codes,
        fold=folds,
        x=lambda code: law.decode(code).X,
        y=lambda code: law.decode(code).y,
        h=lambda classifier, corner: classifier // 4**corner % 4 % law.table.shape[1],
        A=train,
        f_hat=np.stack([(train_on_kept if leak else train)(part) for part in seen], axis=1),
        g=[0, 1, 4, 17, 85],
        CV=error(*procedure, labels, folds) if np.ndim(folds) == 1 else None,
    )


def error(learner: Any, X: np.ndarray, labels: np.ndarray, folds: ArrayLike = 5) -> np.ndarray:
    return impl.cross_validate(learner, X, labels, folds, impl.zero_one_loss).error


def every_sample(
    table: Any = ((1 / 4, 1 / 4),) * 2, n: int = 2, K: int = 2, **options: Any
) -> th.World:
    law = impl.FiniteJoint(table)
    return validation(law.points.iid(n), law, impl.kfold(n, K), **options)


def sorted_folds() -> th.World:
    samples = COIN.points.iid(4)
    return validation(samples, COIN, np.argsort(np.argsort(samples.values, kind="stable")) // 2)


def honest(rng: np.random.Generator, size: int) -> th.World:
    X, labels = rng.random((size, 20, 40)), rng.integers(0, 2, (size, 20))
    return th.World(n=20, CV=error(impl.ScreenedLearner(NEAREST, 5), X, labels))


two_features = np.full((4, 2), 1 / 8)
dependent = np.outer([1 / 2, 1 / 8, 1 / 8, 1 / 4], [1 / 2, 1 / 2])
claim.example(
    "Two points, with one coin as the feature and another as the label. A point is coded as "
    "2 × feature + label. The classifier coded 0 always predicts 0, and 85 always predicts 1.",
    every_sample,
)
claim.exact(
    "Four points in two folds; keep one of two features.", every_sample, table=two_features, n=4
)
claim.exact(
    "Leave-one-out on three points, with dependent features that are ranked with their sign.",
    lambda: every_sample(dependent, n=3, K=3, signed=True),
)
claim.simulate(
    "20 points in five folds; keep 5 of 40 features.", honest, resolution=0.04, chunk=512
)

claim.counterexample(
    inside,
    "The better of two features is chosen on all four points.",
    lambda: every_sample(two_features, n=4, leak=True),
)
claim.counterexample(
    independent,
    "The second point repeats the first.",
    lambda: validation(impl.Finite([[0, 0], [1, 1]]), COIN, [0, 1]),
)
claim.counterexample(
    noise, "The feature is the label.", every_sample, table=np.eye(2) / 2, n=3, K=3
)
claim.counterexample(fair, "Three labels in four are 1.", every_sample, table=[[1 / 4, 3 / 4]])
claim.counterexample(
    two_classes,
    "There are three classes, with mean 1/2.",
    every_sample,
    table=[[5 / 8, 1 / 4, 1 / 8]],
)
claim.counterexample(
    blind, "The points are sorted by label and then cut into two folds.", sorted_folds
)
claim.near_miss(Eq(CV, HALF), "The error is 1/2 on every sample.", every_sample)

# Remarks
leak = claim.remark(
    "screening-first",
    "With 50 points and 5,000 noise features, keep the 100 most correlated on all rows, and "
    "then cross-validate 1-NN in five folds. The error is far below 1/2: about 3.3%, or 1.3% if "
    "the features are ranked by absolute correlation.",
    assumes=[],
)
PIPELINE = "5-fold 1-NN on 50 points, after keeping 100 of 5,000 noise features on all rows by"
signed = th.Real("signed", about="an error", computed=f"{PIPELINE} correlation")
absolute = th.Real("absolute", about="an error", computed=f"{PIPELINE} absolute correlation")
leak.conclude(E(signed) < Fraction(3, 10), E(absolute) < Fraction(3, 10))


def screened_first(rng: np.random.Generator, size: int) -> th.World:
    labels, kept = rng.integers(0, 2, (size, 50)), []
    for own in labels:  # One table at a time stays in the processor's cache.
        X = rng.standard_normal((50, 5000))
        kept.append([impl.screen_features(X, own, 100, signed=s).select(X) for s in (True, False)])
    signed, absolute = error(NEAREST, np.swapaxes(kept, 0, 1), labels)
    return th.World(signed=signed, absolute=absolute)


leak.simulate(
    "That experiment, at full size.", screened_first, resolution=0.05, bounds=(-0.3, 0.7), chunk=8
)

ranking = claim.remark(
    "ranking",
    "Screening keeps the features of largest correlation, with or without its sign.",
    assumes=[],
)
p = th.Size("p", about="the number of features")
k = th.Index("k", p)
F = th.Matrix("F", p, n, about="each feature's values, less their mean")
u = th.Vector("u", n, about="the labels, less their mean")
SCREENED = {"below": p, "computed": "impl.screen_features, on F and u"}
top = th.Real("top", about="the first feature by correlation", **SCREENED)
strongest = th.Real("strongest", about="the first feature by absolute correlation", **SCREENED)
rho = ranking.define(
    "rho", F[k] @ u / th.Sqrt(th.Norm2(F[k]) * th.Norm2(u)), "a feature's correlation", at=k
)
ranking.conclude(ForAll(k, th.And(rho[k] <= rho[top], abs(rho[k]) <= abs(rho[strongest]))))


def ranked() -> th.World:
    X, labels = np.array([[0, 3, 5], [1, 2, 5], [0, 1, 6], [4, 0, 4]]) / 4, np.array([0, 0, 3, 3])
    by_sign = impl.screen_features(X, labels, 1, signed=True)
    by_size = batched_in_turn(impl.screen_features, X, labels, keep=1)
    return th.World(
        n=4,
        p=3,
        F=(X - X.mean(axis=0)).T,
        u=labels - labels.mean(),
        rho=by_size.correlations,
        top=by_sign.columns[0],
        strongest=by_size.columns[0],
    )


ranking.example("Three features, of which the strongest is negatively correlated.", ranked)


@claim.figure(
    """1-NN on 50 points of pure noise, in five folds. The more features there are to choose from,
    the better screening before the split looks. Screening inside it stays at chance.""",
    slider="noise features",
    values=[100, 200, 500, 1000, 2000, 5000],
    start=5000,
)
def illusion(rng: np.random.Generator, p: int) -> th.Plot:
    X, labels = rng.standard_normal((12, 50, p)), rng.integers(0, 2, (12, 50))
    counts, folds = [1, 3, 10, 30, 100], impl.kfold(50, 5)
    before = impl.screen_features(X, labels, 100).select(X)
    leaky = [error(NEAREST, before[..., :count], labels) for count in counts]
    proper = np.zeros_like(leaky)
    # One ranking of each training set serves every count.
    for held in folds == np.arange(5)[:, None]:
        kept = impl.screen_features(X[:, ~held], labels[:, ~held], 100).select(X)
        guesses = [NEAREST(kept[:, ~held, :c], labels[:, ~held], kept[:, held, :c]) for c in counts]
        proper += impl.empirical_risk(labels[:, held], guesses, impl.zero_one_loss) / 5
    return th.Plot(
        mean_dots("screening before the split", counts, leaky, ddof=1),
        mean_dots("screening inside it", counts, proper, ddof=1),
        th.Line("true error", counts, 0.5),
        x="features kept",
        y="cross-validated error",
        log_x=True,
        y_range=(0, 0.65),
        note="Dots are the means of 12 simulations, with two standard errors.",
    )
