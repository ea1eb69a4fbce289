from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, Var
from theorems.catalogue._shared.conditioned import observed
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 19
claim = th.Claim(
    "tower-rule",
    "An expectation can be taken one input at a time",
    generalises=["total-expectation"],
    title_ja="全期待値の法則",
    theorem="""For any joint law, the mean of g(X, Y) is the mean of its conditional mean given X:
    that is how conditioning is defined. So the risk of a predictor is the mean of the conditional
    risk of its prediction.""",
    idea="""First average over the labels that can occur at one input, then average those averages
    over the inputs. Once the input is known the prediction is known too, so the inner average is
    the risk of one constant prediction.""",
)

# Statement
law = AnyLaw(claim)
X, Y, f, a = law.X, law.Y, law.predictor(), th.Variable("a")
g = th.Function("g", fixed=True, about="any quantity that depends on both")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of a prediction for a label")

h = claim.define("h", E(g(X, Y), given=X), "the conditional mean of g", latex="h(X)")
r = law.define_conditional_risk(loss, a)
R = claim.define("R", E(loss(Y, f(X))), "the risk of f")
tower = Eq(E(g(X, Y)), E(h))
claim.conclude(tower, Eq(R, E(r(f(X)))))

# Proof
proof = claim.proof()
defining = proof.step(tower, "This property is part of the definition of conditioning.", by=[h])
known = proof.step(
    Eq(r(f(X)), E(loss(Y, f(X)), given=X)), "Given X, the prediction is a constant.", by=[r]
)
proof.qed("Apply the same property to the loss.", by=[defining, known.expected(), R])


# Evidence
def scored(counts: Any = ((1, 1), (1, 5)), predictor: Any = (0, 1)) -> th.World:
    """The loss is squared, and g is the product of the input and the label."""
    law, f = joint(counts), np.array(predictor[: len(counts)])
    given = impl.Conditional(law)
    world = observed(law, h=np.arange(len(f)) * given.mean)
    risk = given.marginal @ given.risk(f, impl.squared_loss)
    return world.replace(g=np.multiply, loss=impl.squared_loss, f=f, R=risk)


def moments(counts: Any = ((1, 1), (1, 5))) -> th.World:
    given = impl.Conditional(law := joint(counts))
    return observed(law, m=given.mean, v=given.variance)


EIGHTHS = "(X, Y) is (1, 1) with probability 5/8, and each other pair of bits with 1/8."
claim.example(f"{EIGHTHS} Take g = XY, f(x) = x and squared loss.", scored)
claim.search("Tables of up to 3 inputs and 4 labels.", scored, counts=tables, predictor=arrays(3))
claim.near_miss(Eq(E(g(X, Y)), E(g(X, E(Y)))), "The label can be averaged on its own.", scored)
claim.near_miss(
    Eq(R, E(loss(E(Y, given=X), f(X)))), "The conditional mean can stand for the label.", scored
)

# Remark
total = claim.remark(
    "total-variance", "The variance is the mean variance at an input plus the variance of the mean."
)
m = total.define("m", E(Y, given=X), "the conditional mean", latex="m(X)")
v = total.define("v", Var(Y, given=X), "the conditional variance", latex="v(X)")
total.conclude(Eq(Var(Y), E(v) + Var(m)))
proof = total.proof()
within = proof.step(Eq(E(v), E(Y**2) - E(m**2)), "Apply the rule to Y².", by=[v, m])
between = proof.step(Eq(Var(m), E(m**2) - E(Y) ** 2), "Apply it to Y.", by=[m])
proof.qed("Add the two.", by=[within, between])
total.example(EIGHTHS, moments)
total.near_miss(Eq(Var(Y), E(v)), "The variance can be averaged like a mean.", moments)


@claim.figure(
    """X is standard normal, Y is X plus standard normal noise, and f(x) = x/2, so the conditional
    squared risk is 1 + x²/4. The running means of the loss and of the conditional risk settle on
    the same risk, and the second has less noise to average away."""
)
def two_averages(rng: np.random.Generator) -> th.Plot:
    law, counts = impl.GaussianLinear([1]), np.unique(np.geomspace(5, 5000, 60).astype(int))
    X, y = law.sample(rng, 5000)
    losses, risks = impl.squared_loss(y, X[:, 0] / 2), 1 + X[:, 0] ** 2 / 4
    return th.Plot(
        th.Dots("mean loss", counts, np.cumsum(losses)[counts - 1] / counts),
        th.Dots("mean conditional risk", counts, np.cumsum(risks)[counts - 1] / counts),
        th.Line("risk", counts, law.risk([1 / 2])),
        x="number of draws",
        y="squared error",
        log_x=True,
    )
