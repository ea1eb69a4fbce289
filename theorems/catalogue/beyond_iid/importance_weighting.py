from typing import Any

import numpy as np

import impl
import theorems as th
from impl.covariate_shift import importance_weights
from theorems import E, Eq, ForAll, Independent, Indicator, P
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.plots import mean_dots
from theorems.strategies import arrays, probabilities

ORDER = 20
claim = th.Claim(
    "importance-weighting",
    "Weighting the training loss corrects a shift in the inputs",
    title_ja="重要度重み付けによる共変量シフトの補正",
    theorem="""Let there be finitely many inputs, each possible in training, and let the label have
    one conditional law in training and test. Then the test risk is the mean training loss,
    weighted by the ratio of each input's test probability to its training probability.""",
    idea="""A predictor pays the same at each input in training and test; only how often the inputs
    occur has changed, and the weight undoes that. The label is written as a function of the input
    and of separate noise, as any conditional law can be.""",
)

# Statement
M = th.Size("M", about="the number of possible inputs")
x = th.Index("x", M)
X = th.Real("X", below=M, about="a training input")
X_new = th.Real("X_new", below=M, latex="X'", about="a test input")
U = th.Real("U", about="the noise behind the training label")
U_new = th.Real("U_new", latex="U'", about="the noise behind the test label")
y = th.Function("y", fixed=True, about="the label, given an input and the noise")
f = th.Function("f", fixed=True, about="any predictor")
loss = th.Function("loss", fixed=True, latex=r"\ell", about="the loss of a prediction for a label")


def paid(at: th.Term, noise: th.Term) -> th.Term:
    return loss(y(at, noise), f(at))


p = claim.define("p", P(Eq(X, x)), "the probability of an input in training", of=x)
q = claim.define("q", P(Eq(X_new, x)), "its probability in the test", of=x)
w = claim.define(
    "w", th.Cases((q(x) / p(x), p(x) > 0), otherwise=0), "the weight of an input", of=x
)
R = claim.define("R", E(paid(X_new, U_new)), "the test risk")

covered = claim.assume("covered", ForAll(x, p(x) > 0), "Each input is possible in training.")
separate = claim.assume(
    "separate-noise",
    th.And(Independent(U, X), Independent(U_new, X_new)),
    "The noise is independent of the input.",
)
alike = claim.assume(
    "one-conditional-law",
    th.SameLaw(U_new, U),
    "The noise has one law in training and test, and so has the label at each input.",
)
claim.conclude(Eq(R, E(w(X) * paid(X, U))))

# Proof
proof = claim.proof()
r = proof.let("r", E(paid(x, U)), "the risk at an input", of=x)
on_test, on_training = Indicator(Eq(X_new, x)), Indicator(Eq(X, x))
test = proof.step(
    ForAll(x, Eq(E(on_test * paid(x, U_new)), q(x) * E(paid(x, U_new)), q(x) * r(x))),
    "At each input, the test label has its training law.",
    by=[q, r, separate, alike],
)
training = proof.step(
    ForAll(x, Eq(E(on_training * paid(x, U)), p(x) * r(x))),
    "The training loss at an input factorises too.",
    by=[p, r, separate],
)
undone = proof.step(ForAll(x, Eq(w(x) * p(x), q(x))), "The weight turns p into q.", by=[w, covered])
same = proof.step(
    ForAll(x, Eq(E(on_test * paid(x, U_new)), w(x) * E(on_training * paid(x, U)))),
    "So each input contributes the same to both sides.",
    by=[test, training, undone],
)
proof.qed("Add up over the inputs.", by=[same.summed(x), R])


# Evidence
def shifted(train: Any = (3 / 4, 1 / 4), test: Any = (1 / 4, 3 / 4), f: Any = (0, 0)) -> th.World:
    """The label is the input plus a fair bit, and the loss is squared."""
    inputs, bit = range(len(train)), impl.Finite([0, 1])
    chance, X, X_new, U = impl.outcomes(impl.Finite(inputs, train), impl.Finite(inputs, test), bit)
    world = th.World(chance, M=len(train), X=X, X_new=X_new, U=U, U_new=U, y=np.add, f=f)
    return world.replace(loss=impl.squared_loss, w=batched(importance_weights, train, test))


def changed(**values: Any) -> th.World:
    """Unless they are changed, both inputs are one fair bit, and there is no noise."""
    world = th.World([1 / 2] * 2, M=2, X=[0, 1], X_new=[0, 1], U=[0, 0], U_new=[0, 0])
    return world.replace(y=np.add, f=[0, 0], loss=impl.squared_loss, **values)


claim.example(
    """The input is 1 with probability 1/4 in training and 3/4 in the test, and otherwise 0. The
    label is the input plus a fair bit. Predict 0, under squared loss.""",
    shifted,
)
claim.search(
    "Any two laws on three inputs.",
    shifted,
    train=probabilities(3),
    test=probabilities(3),
    f=arrays(3),
)
claim.counterexample(
    covered, "No weight can make up for an input that is never seen.", changed, X=[0, 0]
)
claim.counterexample(alike, "The test labels are higher by 1 at each input.", changed, U_new=[1, 1])
claim.counterexample(
    separate,
    "The noise follows the input in training, and opposes it in the test.",
    changed,
    U=[0, 1],
    U_new=[1, 0],
)
claim.near_miss(Eq(R, E(paid(X, U))), "No weights are needed.", shifted)
claim.near_miss(Eq(R, E(paid(X, U) / w(X))), "The weight is training over test.", shifted)


@claim.figure(
    """The example, with other probabilities of the input 1 in training. The weighted loss on 2,000
    training points stays on the test risk, but grows noisy as that input grows rare."""
)
def corrected(rng: np.random.Generator) -> th.Plot:
    shares = np.linspace(0.05, 0.95, 10)
    X = (rng.random((10, 2000)) < shares[:, None]).astype(int)
    losses = impl.squared_loss(X + rng.integers(2, size=X.shape), 0)
    weights = importance_weights(np.c_[1 - shares, shares], [1 / 4, 3 / 4])
    return th.Plot(
        mean_dots("weighted loss", shares, np.take_along_axis(weights, X, axis=1) * losses),
        mean_dots("plain loss", shares, losses),
        th.Line(
            "test risk",
            shares,
            impl.FiniteJoint(np.array([[1, 1, 0], [0, 3, 3]]) / 8).risk([0, 0], impl.squared_loss),
        ),
        x="probability of the input 1 in training",
        y="squared error",
    )
