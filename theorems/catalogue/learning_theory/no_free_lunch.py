from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq, ForAll, Independent, Indicator, Ne, P
from theorems.catalogue._shared.batches import batched_in_turn
from theorems.catalogue._shared.plots import mean_dots

ORDER = 60
claim = th.Claim(
    "no-free-lunch",
    "Without assumptions, no learner beats a coin on unseen inputs",
    title_ja="ノーフリーランチ定理",
    theorem="""Let each input's label be a fair coin, independent of the others and of the inputs
    drawn. At an input outside its training set, any learner errs with chance 1/2.""",
    idea="""If every labelling is equally likely, the labels that were seen say nothing about one
    that was not. So a learner can do well on some problems only by doing badly on others, and
    learning needs an assumption about which problems occur.""",
)

# Statement
n, M = th.Size("n", about="the size of the sample"), th.Size("M", about="the number of inputs")
i, k, u = th.Index("i", n), th.Index("k", M), th.Variable("u", n)
X = th.Vector("X", n, below=M, about="the training inputs")
y = th.Vector("y", M, below=2, about="each input's label, 0 or 1")
x = th.Real("x", below=M, fixed=True, about="the test input")
A = th.Function("A", below=2, fixed=True, about="the learner, which answers 0 or 1")
guess = claim.define("guess", A(X, th.Array(y[X[i]], i), x), "the answer at x")
unseen = ForAll(i, Ne(X[i], x))
fair = claim.assume("fair-labels", ForAll(k, Eq(2 * E(y[k]), 1)), "Each label is a fair coin.")
apart = claim.assume("independent-labels", Independent(y), "The labels are independent.")
blind = claim.assume("blind-inputs", Independent(X, y), "The inputs are independent of the labels.")
claim.conclude(Eq(P(unseen & Ne(guess, y[x])), P(unseen) / 2))

# Proof
proof = claim.proof()
# A variable holds numbers, so name the input that a number stands for.
z = th.Variable("z")
is_input = th.Exists(k, Eq(k, z))
place, named = proof.obtain("place", ForAll(z, th.Implies(is_input, is_input)), "Name each input.")
place = place.args[0]
same = proof.step(
    ForAll(i, Eq(place(X[i]), X[i])), "The inputs name themselves.", by=[named.at(X[i])]
)
g, new = A(u, th.Array(y[place(u[i])], i), x), ForAll(i, Ne(place(u[i]), x))
wrong = Indicator(Ne(g, y[x]))
with proof.suppose(new, "Fix any training inputs u other than x.", any=u) as outside:
    fresh = proof.step(Independent(g, y[x]), "The answer uses other labels.", by=[apart, outside])
    differ = proof.step(Eq(wrong, g + y[x] - 2 * g * y[x]), "Both are 0 or 1.")
    half = proof.step(
        Eq(2 * E(wrong), 1), "The answer's mean cancels.", by=[differ.expected(), fresh, fair.at(x)]
    )
either = proof.step(
    ForAll(u, Eq(P(new & Ne(g, y[x])), Indicator(new) / 2)),
    "If x is among the inputs, both sides are 0.",
    by=[half],
)
proof.qed("Average over the inputs.", by=[either.given(u, X, independent_of=y), blind, guess, same])


# Evidence
def nearest(inputs: np.ndarray, labels: np.ndarray, x: Any) -> np.ndarray:
    """The label of the nearest training input."""
    inputs, labels, x = np.broadcast_arrays(inputs, labels, np.asarray(x)[..., None])
    return impl.NearestNeighbors(1)(inputs[..., None], labels, x[..., :1, None])[..., 0].astype(int)


def coins(M: int = 2, n: int = 1, x: int = 0, labels: Any = None, look: Any = None) -> th.World:
    labels = labels or impl.Finite([0, 1]).iid(M)
    probability, y, X = impl.outcomes(labels, impl.Finite(range(M)).iid(n))
    return th.World(probability, n=n, M=M, x=x, y=y, X=look(y) if look else X, A=nearest)


claim.example("Two inputs, of which one is drawn at random. Copy its label, and test at 0.", coins)
claim.search(
    "The nearest neighbour.", coins, M=st.integers(2, 4), n=st.integers(1, 3), x=st.integers(0, 1)
)
claim.counterexample(fair, "Every label is 0.", coins, labels=impl.Finite([[0, 0]]))
claim.counterexample(
    apart,
    "Both labels are one toss, so copying works.",
    coins,
    labels=impl.Finite([[0, 0], [1, 1]]),
)
claim.counterexample(
    blind,
    "A teacher shows the other input only if it has the same label.",
    coins,
    look=lambda y: (y[:, :1] == y[:, 1:]).astype(int),
)
error = P(Ne(guess, y[x]))
claim.near_miss(Eq(2 * error, 1), "It errs half the time, seen or not.", coins)
claim.near_miss(error >= P(unseen), "It always errs at an unseen input.", coins)

# Remark
neighbours = claim.remark(
    "neighbours",
    "The learner of these checks averages the labels of the K nearest points, or lets them "
    "vote. Of equally near points, the earlier counts.",
    assumes=[],
)
p, K = th.Size("p", about="the number of features"), th.Size("K", about="the number of neighbours")
j, Z = th.Index("j", n), th.Matrix("Z", n, p, about="the training inputs")
Y, z = th.Vector("Y", n, about="their labels"), th.Vector("z", p, about="the test input")
LEARNT = "impl.NearestNeighbors, on Z and Y, at z"
mean = th.Real("mean", about="the prediction", computed=LEARNT)
winner = th.Real("winner", about="the prediction by vote", computed=LEARNT)
D = neighbours.define("D", th.Norm2(Z[i] - z), "a point's squared distance", at=i)
nearer = th.Sum(th.Indicator(th.Or(D[j] < D[i], th.And(Eq(D[j], D[i]), j < i))), j)
near = neighbours.define("near", th.Indicator(nearer < K), "1 for the K nearest", at=i)


def votes(label: th.Term) -> th.Term:
    return th.Sum(near[j] * th.Indicator(Eq(Y[j], label)), j)


neighbours.conclude(Eq(K * mean, near @ Y), ForAll(i, votes(Y[i]) <= votes(winner)))


def every_labelling(K: int) -> th.World:
    Z, z, labels = (
        np.array([[0, 3], [2, 2], [1, 0], [0, 1], [3, 1]]),
        [1, 1],
        impl.Finite([0, 1, 3]).iid(5),
    )
    learners = [impl.NearestNeighbors(K, vote) for vote in (False, True)]
    batched_in_turn(learners[1], Z, labels.values[100], [z])
    mean, winner = (learner(Z, labels.values, [z])[:, 0] for learner in learners)
    return th.World(
        labels.probabilities, n=5, p=2, K=K, Z=Z, z=z, Y=labels.values, mean=mean, winner=winner
    )


for count in (1, 3, 5):
    neighbours.exact(
        f"Five points with every labelling, and K = {count}.", every_labelling, K=count
    )


@claim.figure(
    """The nearest neighbour on 20 inputs with random labels. Its error falls only because fewer
    inputs are unseen. On those it stays at 1/2."""
)
def only_memory(rng: np.random.Generator) -> th.Plot:
    sizes, y = np.array([1, 5, 10, 20, 40]), rng.integers(2, size=(2000, 20))

    def errors(first: int) -> list[np.ndarray]:
        inputs = [rng.integers(first, 20, size=(2000, n)) for n in sizes]
        return [nearest(X, np.take_along_axis(y, X, axis=1), 0) != y[:, 0] for X in inputs]

    return th.Plot(
        mean_dots("error at an unseen input", sizes, errors(1)),
        mean_dots("error", sizes, errors(0)),
        th.Line("half the chance of being unseen", sizes, (19 / 20) ** sizes / 2),
        x="sample size n",
        y="chance of an error",
    )
