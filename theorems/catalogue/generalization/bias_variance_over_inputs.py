from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Var
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.theory.bayes import AnyLaw

ORDER = 19
claim = th.Claim(
    "bias-variance-over-inputs",
    "Averaged over the inputs, noise, bias and variance add up to the expected risk",
    generalises=["integrated-bias-variance"],
    title_ja="期待リスクのバイアス・バリアンス分解",
    theorem="""If the training set is independent of the fresh point (X, Y), the expected squared
    risk of the fitted predictor is the mean over the inputs of noise plus squared bias plus
    variance.""",
    idea="""Hold the fresh point still, and average over training sets: the error is that of the mean
    predictor, plus the variance around it. The mean predictor is a fixed function, so its own risk
    is the noise plus its squared distance from the conditional mean.""",
)

# Statement
law = AnyLaw(claim, about="the response")
X, Y, S = law.X, law.Y, th.Real("S", about="the training set")
x, y, s = th.Variable("x"), th.Variable("y"), th.Variable("s")
f = law.predictor("f", "the prediction, given a training set and an input")

m, v = law.define_mean(), law.define_variance()
f_bar = claim.define("f_bar", E(f(S, x)), "the mean prediction", of=x, latex=r"\bar{f}")
variance = claim.define("variance", Var(f(S, x)), "the variance of the prediction", of=x)
R = claim.define("R", E((Y - f(s, X)) ** 2), "the risk of the predictor fitted to s", of=s)
error = claim.define("error", E((Y - f(S, X)) ** 2), "the expected error on the fresh point")

fresh = claim.assume(
    "fresh-point", th.Independent(S, (X, Y)), "The training set is independent of the fresh point."
)
bias2 = E((f_bar(X) - m) ** 2)
claim.conclude(Eq(E(R(S)), error, E(v) + bias2 + E(variance(X))))

# Proof
proof = claim.proof()
held = proof.step(
    ForAll((x, y), Eq(E((y - f(S, x)) ** 2, given=(X, Y)), (y - f_bar(x)) ** 2 + variance(x))),
    "The fresh point says nothing about S, and a mean square is a squared mean plus a variance.",
    by=[fresh, f_bar, variance],
)
of_mean = E((Y - f_bar(X)) ** 2)
square = proof.step((Y - 2 * m + f_bar(X)) ** 2 >= 0, "A square is never negative.")
proof.step(
    (Y - f_bar(X)) ** 2 <= 2 * (Y - m) ** 2 + 2 * (f_bar(X) - m) ** 2,
    "So the mean predictor has a finite risk.",
    by=[square],
)
averaged = proof.step(
    Eq(error, of_mean + E(variance(X))),
    "Take the fresh point itself as (x, y), and average over it.",
    by=[held.at(X, Y).expected(), error],
)
split = proof.lemma(
    "bayes-conditional-mean", "Split the risk of the mean predictor.", by=[m, v], f=f_bar, R=of_mean
)
risk = proof.step(ForAll(s, Eq(E((Y - f(s, X)) ** 2), R(s))), "A fixed s errs by its risk.", by=[R])
proof.qed(
    "Average that over the training set.",
    by=[risk.given(s, S, independent_of=(X, Y)), fresh, averaged, split, error],
)


# Evidence
def one_point(counts: Any = ((1, 1, 0), (0, 1, 1)), lam: float = 0) -> th.World:
    """Ridge with an intercept alone. The training set is one point, named by its place in the table."""
    law = joint(counts)
    given, (_, seen) = impl.Conditional(law), law.decode(range(law.table.size))
    fits = impl.LinearLearner(lam)([[1]], seen[:, None], np.ones((len(counts), 1)))
    parts = impl.bias_variance(fits, given.mean, given.variance, law.table.ravel())
    probability, S, point = impl.outcomes(law.points, law.points)
    X, Y = law.decode(point)
    world = th.World(probability, S=S, X=X, Y=Y, f=fits, x=range(len(counts)))
    return world.replace(variance=parts.variance, error=parts.error @ given.marginal)


claim.example(
    "X is a fair bit, and Y is X plus another. Predict the response of one training point everywhere.",
    one_point,
)
claim.search(
    "Shrunken predictions on small tables.",
    one_point,
    counts=tables,
    lam=th.strategies.fractions(0, 2),
)
claim.counterexample(
    fresh,
    "The training set is the fresh response, a fair bit. Predicting it makes no error at all.",
    lambda: th.World([1 / 2] * 2, S=[0, 1], X=[0, 0], Y=[0, 1], f=[[0], [1]]),
)
claim.near_miss(
    Eq(error, E(v) + E(f_bar(X) - m) ** 2 + E(variance(X))),
    "The bias is averaged first.",
    one_point,
)
claim.near_miss(
    Eq(error, Var(Y) + bias2 + E(variance(X))), "The noise is the whole variance of Y.", one_point
)


@claim.figure(
    """Ridge on 10 points with three Gaussian inputs. The three parts, averaged over 200 fresh
    inputs, add up to about the mean risk of the fits."""
)
def trade_off(rng: np.random.Generator) -> th.Plot:
    law, lams = impl.GaussianLinear([1, -0.6, 0.4]), np.geomspace(0.01, 10, 13)
    (X, y), fresh = law.sample(rng, 300, 10), law.sample(rng, 200).X
    fits = np.stack([impl.ridge(X, y, lam) for lam in lams], axis=1)
    parts = impl.bias_variance(fits @ fresh.T, fresh @ law.coef, law.noise_variance)
    names = ("noise", "squared bias", "variance", "sum of the parts")
    return th.Plot(
        th.Dots("mean risk", lams, law.risk(fits).mean(axis=0)),
        *(th.Line(name, lams, part.mean(axis=1)) for name, part in zip(names, parts, strict=True)),
        x="penalty λ",
        y="squared error",
        log_x=True,
    )
