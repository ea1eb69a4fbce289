from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll
from theorems.catalogue._shared.conditioned import duel
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 29
claim = th.Claim(
    "bayes-pointwise",
    "The best prediction at each input makes the best predictor",
    generalises=["pointwise-minimizer"],
    title_ja="条件付きリスクの各点最小化",
    theorem="""For any joint law and any loss, a predictor that minimises the conditional risk at
    each input has the least risk of all predictors. The excess risk of any other is the mean of
    its excess conditional risk.""",
    idea="""A predictor may answer each input as it likes, and its risk is the mean of what those
    answers cost. So the search over all functions falls apart into one small problem for each
    input.""",
)

# Statement
law = AnyLaw(claim)
X, Y, a = law.X, law.Y, th.Variable("a")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of a prediction for a label")
f, f_star = law.predictor(), law.predictor("f_star", "the pointwise minimiser")

r = law.define_conditional_risk(loss, a)
R = claim.define("R", E(loss(Y, f(X))), "the risk of f")
R_star = claim.define("R_star", E(loss(Y, f_star(X))), "the risk of the pointwise minimiser")

minimiser = claim.assume(
    "pointwise-minimiser",
    ForAll(a, r(f_star(X)) <= r(a)),
    "At each input, no prediction has a smaller conditional risk.",
)
excess = Eq(R - R_star, E(r(f(X)) - r(f_star(X))))
claim.conclude(R_star <= R, excess)

# Proof
proof = claim.proof()
rival = proof.lemma("tower-rule", "R is a mean conditional risk.", by=[r, R], g=lambda x, y: 0)
best = proof.lemma("tower-rule", "So is R*.", by=[r, R_star], g=lambda x, y: 0, f=f_star, R=R_star)
difference = proof.step(excess, "Subtract.", by=[rival, best])
here = proof.step(
    r(f_star(X)) <= r(f(X)), "Whichever input occurs, f does no better.", by=[minimiser.at(f(X))]
)
proof.qed("So the mean excess is not negative.", by=[difference, here.expected()])

# Evidence
LOSSES = {"squared": impl.squared_loss, "absolute": impl.absolute_loss, "0-1": impl.zero_one_loss}


def against(counts: Any = ((3, 1), (1, 3)), rival: Any = (0, 1), loss: str = "squared") -> th.World:
    """The Bayes predictor against a rival; the conditional risk is tried on a grid."""
    return duel(joint(counts), LOSSES[loss], rival).replace(loss=LOSSES[loss], a=np.arange(13) / 4)


claim.example(
    """X is a fair bit, and Y is X, flipped with probability 1/4. Under squared loss the best
    predictions are 1/4 and 3/4. The rival is f(x) = x.""",
    against,
)
claim.search(
    "Three losses on tables of up to 3 inputs and 4 labels.",
    against,
    counts=tables,
    rival=arrays(3, 0, 3, 2),
    loss=st.sampled_from(list(LOSSES)),
)
claim.counterexample(
    minimiser,
    "The best constant, 1/2, is not the best at each input, and loses to the conditional mean.",
    lambda: against(rival=[1 / 4, 3 / 4]).replace(f_star=[1 / 2] * 2, R_star=None),
)
claim.near_miss(
    loss(Y, f_star(X)) <= loss(Y, f(X)), "The minimiser wins on every outcome.", against
)
claim.near_miss(Eq(R_star, 0), "The best predictor makes no error.", against)


@claim.figure(
    """The conditional squared risk along the input, where the label is 1 with probability x² and
    otherwise 0. The Bayes predictor's curve is nowhere above another, so it has the least mean
    under any law of the input."""
)
def lowest_curve(rng: np.random.Generator) -> th.Plot:
    grid = np.linspace(0, 1, 41)
    given = impl.Conditional(joint(np.c_[1 - grid**2, grid**2]))
    rules = {"Bayes predictor": given.mean, "f(x) = x": grid, "f(x) = 1/3": 0 * grid + 1 / 3}
    return th.Plot(
        *(th.Line(name, grid, given.risk(f, impl.squared_loss)) for name, f in rules.items()),
        x="input x",
        y="conditional risk",
    )
