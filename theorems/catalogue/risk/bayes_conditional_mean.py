from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, Iff, Var
from theorems.catalogue._shared.conditioned import duel
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 39
claim = th.Claim(
    "bayes-conditional-mean",
    "Under squared loss the conditional mean is optimal",
    generalises=["bayes-regression"],
    title_ja="二乗損失のベイズ予測器",
    theorem="""For any joint law, the squared risk of a predictor is the mean conditional variance
    plus its mean squared distance from the conditional mean. So the first term is the Bayes risk,
    and a predictor attains it exactly when the second is 0.""",
    idea="""An error has two parts: the label's scatter about its conditional mean, and the distance
    from that mean to the prediction. The scatter averages to zero at each input, so the squares of
    the parts simply add, and a predictor can change only the second.""",
)

# Statement
law = AnyLaw(claim)
X, Y, f = law.X, law.Y, law.predictor()
m, v = law.define_mean(), law.define_variance()
R = claim.define("R", E((Y - f(X)) ** 2), "the risk of f")
R_star = claim.define("R_star", E((Y - m) ** 2), "the risk of the conditional mean")

distance, unavoidable = E((f(X) - m) ** 2), Eq(R_star, E(v))
optimal = Iff(Eq(R, R_star), Eq(distance, 0))
claim.conclude(Eq(R, E(v) + distance), unavoidable, R_star <= R, optimal)

# Proof
proof = claim.proof()
centred = proof.step(Eq(E(Y - m, given=X), 0), "At each input the scatter averages to 0.", by=[m])
cross = (Y - m) * (f(X) - m)
orthogonal = proof.step(
    Eq(E(cross), E(E(Y - m, given=X) * (f(X) - m)), 0),
    "So it is orthogonal to f − m, which is known once X is.",
    by=[centred, m],
)
split = proof.step(
    Eq(R, R_star + distance), "Expand the square about m.", by=[R, R_star, orthogonal]
)
floor = proof.step(unavoidable, "At each input the mean squared scatter is v.", by=[R_star, m, v])
proof.qed("The distance is the mean of a square, so it is never negative.", by=[split, floor])


# Evidence
def regression(
    counts: Any = ((1, 1, 0), (1, 0, 1)), labels: Any = (0, 2, 4), rival: Any = (1, 0)
) -> th.World:
    given = impl.Conditional(law := joint(counts, labels))
    return duel(law, impl.squared_loss, rival, None, m=given.mean, v=given.variance)


claim.example(
    "X is a fair bit. A fair coin makes Y 0 or 2 at X = 0, and 0 or 4 at X = 1. Take f(x) = 1 − x.",
    regression,
)
claim.search(
    "Tables of up to 3 inputs.", regression, counts=tables, labels=arrays(4), rival=arrays(3)
)
claim.near_miss(Eq(R, E(v) + E(f(X) - m) ** 2), "Only the mean of f − m counts.", regression)
claim.near_miss(Eq(R_star, Var(Y)), "The Bayes risk is the variance of the label.", regression)

# Remarks
additive = claim.remark("additive-noise", "For a signal plus noise, m is the signal and R* is σ².")
g, noise = (
    law.predictor("g", "the signal"),
    th.Real("epsilon", latex=r"\varepsilon", about="the noise"),
)
sigma2 = additive.define("sigma2", Var(noise), "the noise variance", latex=r"\sigma^2")
model = additive.assume(
    "additive-noise",
    th.And(Eq(Y, g(X) + noise), th.Independent(noise, X), Eq(E(noise), 0)),
    "The label is the signal plus centred noise that is independent of the input.",
)
additive.conclude(Eq(m, g(X)), Eq(R_star, sigma2))
proof = additive.proof()
signal = proof.step(Eq(m, g(X)), "Knowing X leaves the noise's mean at 0.", by=[m, model])
proof.qed("So the scatter is the noise.", by=[signal, R_star, sigma2, model])


def noisy(signs: Any = (-1, 1, -1, 1)) -> th.World:
    X = np.array([0, 0, 1, 1])
    return th.World([1 / 4] * 4, X=X, Y=X + signs, g=[0, 1], epsilon=signs)


additive.example("X is a fair bit, g(x) = x, and the noise is a fair sign.", noisy)
additive.counterexample(model, "The input decides the noise's sign.", noisy, signs=(-1, -1, 1, 1))

bayesian = claim.remark(
    "posterior-mean", "The posterior mean is the Bayes estimate under squared loss."
)
theta, D = (
    th.Real("theta", about="a parameter, drawn from its prior"),
    th.Real("D", about="the data"),
)
delta = th.Function("delta", fixed=True, about="any estimator")
theta_hat = bayesian.define("theta_hat", E(theta, given=D), "the posterior mean")
least, other = E((theta - theta_hat) ** 2), E((theta - delta(D)) ** 2)
gap = Eq(other, least + E((delta(D) - theta_hat) ** 2))
bayesian.conclude(least <= other, gap)
proof = bayesian.proof()
split = proof.step(gap, "Split as above, with D as the input and θ as the label.", by=[theta_hat])
proof.qed("The last term is never negative.", by=[split])
bayesian.example(
    "A coin's bias θ is 1/4 or 3/4, equally likely. D is one toss, and δ(D) = D.",
    lambda: th.World(
        np.array([3, 1, 1, 3]) / 8, theta=[1 / 4, 1 / 4, 3 / 4, 3 / 4], D=[0, 1, 0, 1], delta=[0, 1]
    ),
)


@claim.figure(
    """X is standard normal, and Y is X plus noise of variance 1/2. The risk of f(x) = tx is that
    variance plus the squared distance (t − 1)² from the conditional mean."""
)
def parabola(rng: np.random.Generator) -> th.Plot:
    law, slopes = impl.GaussianLinear([1], noise_variance=1 / 2), np.linspace(0, 2, 21)[:, None]
    X, y = law.sample(rng, 2000)
    return th.Plot(
        th.Dots(
            "loss on 2,000 draws",
            slopes[:, 0],
            impl.empirical_risk(y, slopes @ X.T, impl.squared_loss),
        ),
        th.Line("risk", slopes[:, 0], law.risk(slopes)),
        th.Line("Bayes risk", slopes[:, 0], law.noise_variance),
        x="slope t",
        y="squared error",
    )
