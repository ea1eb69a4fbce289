from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import stats

import impl
import theorems as th
from theorems import Eq, ForAll, Implies, Indicator, Ne, P
from theorems.catalogue._shared.batches import batched_in_turn
from theorems.theory.concentration import count_events

ORDER = 5
claim = th.Claim(
    "memorization",
    "A lookup table has no training error, and learns nothing",
    number="1.13",
    title_ja="丸暗記する予測器",
    theorem="""On distinct inputs, a table that repeats the training labels and answers 0 elsewhere
    has training error 0. If a fresh input is almost never a stored one, its risk is that of always
    predicting 0.""",
    idea="""Store the sample, repeat its labels, and answer 0 anywhere else. No predictor has a
    smaller training error. But a continuous input never comes up twice, so on fresh points the
    table always answers 0. Minimising the training error makes sense only within a restricted
    class.""",
)

# Statement
n = th.Size("n", about="the size of the sample")
i, j = th.Index("i", n), th.Index("j", n)
X, Y = th.Vector("X", n, about="the training inputs"), th.Vector("Y", n, about="their labels")
X_new = th.Real("X_new", latex="X'", about="a fresh input")
Y_new = th.Real("Y_new", latex="Y'", about="its label")
f_hat = th.Function("f_hat", about="the lookup table")

R_hat = claim.define("R_hat", th.Mean(Indicator(Ne(f_hat(X[i]), Y[i])), i), "the training error")
R = claim.define("R", P(Ne(f_hat(X_new), Y_new)), "the risk of the table")
R0 = claim.define("R0", P(Ne(Y_new, 0)), "the risk of always predicting 0")

unseen = ForAll(j, Ne(X[j], X_new))
recalls = claim.assume(
    "recalls",
    ForAll(i, th.Exists(j, th.And(Eq(X[j], X[i]), Eq(f_hat(X[i]), Y[j])))),
    "At a training input, the table gives a label that was stored for it.",
)
default = claim.assume(
    "zero-elsewhere", Implies(unseen, Eq(f_hat(X_new), 0)), "At any other input it gives 0."
)
distinct = claim.assume(
    "distinct-inputs", ForAll((i, j), Implies(Eq(X[j], X[i]), Eq(j, i))), "No input occurs twice."
)
continuous = claim.assume(
    "continuous",
    ForAll(j, Eq(P(Eq(X[j], X_new)), 0)),
    "The fresh input repeats a training input with probability 0, as a continuous one does.",
)
claim.conclude(Eq(R_hat, 0), Eq(R, R0))

# Proof
proof = claim.proof()
own = proof.step(
    ForAll(i, Eq(f_hat(X[i]), Y[i])), "Each input has only its own label.", by=[recalls, distinct]
)
perfect = proof.step(Eq(R_hat, 0), "So no training point is wrong.", by=[R_hat, own])
hits, counted = count_events(
    proof, "hits", Eq(X[j], X_new), j, "how many training inputs the fresh one repeats"
)
gap = Indicator(Ne(f_hat(X_new), Y_new)) - Indicator(Ne(Y_new, 0))
worse = proof.step(
    gap <= hits,
    "Without a hit the table answers 0, so it does no worse than 0.",
    by=[default, counted],
)
better = proof.step(-hits <= gap, "Nor can it do better without one.", by=[default, counted])
never = proof.step(Eq(th.E(hits), 0), "Each hit has probability 0.", by=[hits, continuous])
proof.qed("Take expectations.", by=[perfect, worse.expected(), better.expected(), never, R, R0])


# Evidence
COIN, NOISY = impl.Finite([0, 1], [1 / 4, 3 / 4]), impl.NoisyThreshold(0.3, flip=0.1)


def remembering(
    probability: np.ndarray | None,
    x: ArrayLike,
    y: np.ndarray,
    x_new: np.ndarray,
    y_new: np.ndarray,
    change: Callable[..., Any] = lambda answer: answer,
) -> th.World:
    """The table that is learnt on each outcome; `change` tampers with its answers."""
    rows, x = np.stack([x, np.ones(np.shape(x))], axis=-1), np.broadcast_to(x, y.shape)

    def table(u: np.ndarray) -> np.ndarray:
        return change(impl.lookup_table(x[..., None], y, u[..., None, None])[..., 0])

    return th.World(
        probability,
        **{"n": y.shape[1], "X": x, "Y": y, "X_new": x_new, "Y_new": y_new, "f_hat": table},
        R_hat=impl.empirical_risk(y, change(impl.lookup_table(rows, y, rows)), impl.zero_one_loss),
    )


def every_labelling(
    inputs: ArrayLike = (0, 1), fresh: ArrayLike = (2,), labels: impl.Finite = COIN, **options: Any
) -> th.World:
    training = labels.iid(len(inputs))
    probability, y, x_new, y_new = impl.outcomes(training, impl.Finite(fresh), labels)
    return remembering(probability, inputs, y, x_new, y_new, **options)


def uniform(rng: np.random.Generator, size: int) -> th.World:
    x, y = NOISY.sample(rng, size, 9)
    return remembering(None, x[:, 1:], y[:, 1:], x[:, 0], y[:, 0]).replace(R0=NOISY.risk(1))


def in_batches() -> th.World:
    x, y = np.array([[0], [1], [2]]), np.array([4, 5, 6])
    answers = batched_in_turn(impl.lookup_table, x, y, [[0], [1], [2], [3]])
    return th.World(n=3, X=x[:, 0], Y=y, X_new=3, Y_new=1, f_hat=answers)


claim.example("Train at 0 and 1, and test at 2. Three labels in four are 1.", every_labelling)
claim.exact("Three stored points and a fresh one, alone and in batches.", in_batches)
claim.search(
    "Up to three whole inputs, fresh ones between them, and every labelling.",
    every_labelling,
    inputs=st.lists(st.integers(-3, 3), min_size=1, max_size=3, unique=True),
    fresh=st.lists(st.integers(-3, 3).map(lambda k: k + 1 / 2), min_size=1, max_size=2),
    labels=th.strategies.distributions(),
)
simulation = claim.simulate(
    "Eight uniform inputs, labelled by a noisy threshold.", uniform, resolution=0.03
)

claim.counterexample(
    distinct, "One input occurs twice, and its labels may differ.", every_labelling, inputs=(0, 0)
)
claim.counterexample(continuous, "The fresh input is a stored one.", every_labelling, fresh=(1,))
claim.counterexample(
    recalls, "The table forgets every label.", every_labelling, change=np.zeros_like
)
claim.counterexample(
    default,
    "Every label is 1, and so is every answer.",
    every_labelling,
    labels=impl.Finite([1]),
    change=np.ones_like,
)
claim.near_miss(Eq(R, th.E(R_hat)), "The training error is right on average.", simulation)
claim.near_miss(2 * R <= 1, "The table is no worse than tossing a coin.", every_labelling)

# Remark
no_repeat = claim.remark(
    "no-atoms",
    "A fresh input that is independent of the training inputs, and takes no single value with "
    "positive probability, almost never repeats one. That gives the assumption on continuous inputs.",
    assumes=[],
)
value = th.Variable("u")
fresh = no_repeat.assume(
    "independent-input", th.Independent(X, X_new), "The fresh input is independent of the others."
)
atomless = no_repeat.assume(
    "no-atoms", ForAll(value, Eq(P(Eq(value, X_new)), 0)), "Each single value has probability 0."
)
no_repeat.conclude(continuous.formula)
proof = no_repeat.proof()
apart = proof.step(
    ForAll(j, th.Independent(X[j], X_new)),
    "The fresh input is independent of each training input.",
    by=[fresh],
)
held = atomless.given(value, X[j], independent_of=X_new)
proof.qed("So that one may be held fixed, and is then a single value.", by=[held, apart])


def gaussian_input(repeated: bool = False) -> th.World:
    new = stats.Normal("N", 0, 1)
    return th.World(n=1, X=[new if repeated else stats.Bernoulli("B", sympy.S.Half)], X_new=new)


no_repeat.derive("The training input is a coin, and the fresh one is Gaussian.", gaussian_input)
no_repeat.counterexample(fresh, "One Gaussian input is used twice.", gaussian_input, repeated=True)
no_repeat.counterexample(
    atomless,
    "Two independent coins agree half the time.",
    lambda: th.World([1 / 4] * 4, n=1, X=[[0], [0], [1], [1]], X_new=[0, 1, 0, 1], u=[0, 1]),
)


@claim.figure(
    """A lookup table on uniform inputs with noisy labels. More data do not help: the training
    error stays at 0, and the error on 2,000 fresh points at that of always predicting 0."""
)
def no_progress(rng: np.random.Generator) -> th.Plot:
    sizes = 2 ** np.arange(1, 9)
    training, fresh = list[float](), list[float]()
    for size in sizes:
        train, test = NOISY.sample(rng, size), NOISY.sample(rng, 2000)
        for errors, (x, y) in [(training, train), (fresh, test)]:
            answers = impl.lookup_table(train.X[:, None], train.y, x[:, None])
            errors.append(impl.empirical_risk(y, answers, impl.zero_one_loss))
    return th.Plot(
        th.Dots("training error", sizes, training),
        th.Dots("error on fresh points", sizes, fresh),
        th.Line("always predict 0", sizes, NOISY.risk(1)),
        th.Line("Bayes risk", sizes, NOISY.flip),
        x="sample size n",
        y="error",
        log_x=True,
    )
