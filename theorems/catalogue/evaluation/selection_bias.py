import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import stats

import impl
import theorems as th
from theorems import E, Eq, ForAll, Inf
from theorems.theory.samples import Loss
from theorems.theory.validation import holdout, scored_fairly

ORDER = 20
claim = th.Claim(
    "selection-bias",
    "The best score on a test set is optimistic",
    number="1.23",
    title_ja="テストデータでのモデル選択による楽観バイアス",
    theorem="""For candidates that are fixed before the test set is drawn, the expectation of the
    lowest test error is at most the lowest of their risks.""",
    idea="""Each candidate's test error is right on average. But the winner is the one whose luck
    was best, so the winning score is on average at most the risk of even the best candidate.
    A test set that was used to choose is no longer a test set.""",
)

# Statement
test = holdout(claim)
m, i, T, loss = test.n, test.i, test.S, Loss(test)
K = th.Size("K", about="the number of candidates")
k, g = th.Index("k", K), th.Variable("g")
f = th.Vector("f", K, about="the candidates")

R = loss.define_risk(g, of=g)
score = loss.define_empirical_risk(f[k], name="score", about="a candidate's test error", at=k)
winner = claim.define("winner", Inf(score[k], k), "the winning score")

fixed = claim.assume(
    "fixed-candidates", th.Fixed(f), "The candidates are fixed before the test set is drawn."
)
one_law = test.assume_one_law(name="same-law")
best_risk = Inf(R(f[k]), k)
claim.conclude(E(winner) <= best_risk)

# Proof
proof = claim.proof()
unbiased = proof.lemma(
    "empirical-risk-unbiased",
    "Each candidate's own test error is unbiased.",
    by=[fixed, one_law, score, R],
    **{"n": m, "S": T, "f": f[k], "R_hat": score[k], "R": R(f[k])},
    without=["independent", "positive-margin"],
)
lowest = proof.step(ForAll(k, winner <= score[k]), "The winning score is the lowest.", by=[winner])
proof.qed(
    "Take expectations; that holds for the best candidate too.", by=[lowest.expected(), unbiased]
)

# Evidence
COIN = impl.Finite([0, 1])


def contest(
    probability: np.ndarray, guesses: ArrayLike, labels: np.ndarray, label: np.ndarray
) -> th.World:
    """The candidates are constant guesses, scored by absolute loss."""
    result = impl.erm(labels, np.asarray(guesses)[..., None], impl.absolute_loss)
    return th.World(
        probability,
        K=np.shape(guesses)[-1],
        m=labels.shape[1],
        f=guesses,
        T=labels,
        Z=label,
        loss=lambda guess, y: impl.absolute_loss(y, guess),
        score=result.scores,
        winner=result.score,
    )


def every_test_set(law: impl.Finite = COIN, guesses: ArrayLike = (0, 1), m: int = 2) -> th.World:
    tests = law.iid(m)
    world = contest(tests.probabilities, guesses, tests.values, tests.values[:, 0])
    return world.replace(R=lambda guess: law.risk(guess, impl.absolute_loss), g=guesses)


def one_label(f: ArrayLike, T: ArrayLike) -> th.World:
    """One candidate and one test label. Where they vary, a fair coin chooses the row."""
    return contest(COIN.probabilities, f, np.array(T), COIN.values)


NOISY, THRESHOLDS = impl.NoisyThreshold(0.5, flip=0.2), np.linspace(0.3, 0.7, 9)


def thresholds(rng: np.random.Generator, size: int) -> th.World:
    x, y = NOISY.sample(rng, size, 40)
    result = impl.erm(y, x[:, None] > THRESHOLDS[:, None], impl.zero_one_loss)
    return th.World(K=9, m=40, f=THRESHOLDS, R=NOISY.risk, score=result.scores, winner=result.score)


def biased_coin() -> th.World:
    heads = 1 / (2 + sympy.Symbol("t", positive=True))
    *tosses, fresh = (stats.Bernoulli(name, heads) for name in ("T_0", "T_1", "Z"))
    return th.World(K=2, m=2, f=[0, 1], T=tosses, Z=fresh, loss=lambda guess, y: (guess - y) ** 2)


claim.example("Guess 0 or guess 1 for a fair coin, tested on two tosses.", every_test_set)
claim.derive(
    """Guess 0 or guess 1, tested on two tosses of a coin that shows 1 with any probability
    p = 1/(2 + t) below 1/2. The winning score is too low by p².""",
    biased_coin,
)
claim.search(
    "Up to four constant guesses on small laws, with every test set enumerated.",
    every_test_set,
    law=th.strategies.distributions(),
    guesses=st.lists(st.integers(-4, 4), min_size=1, max_size=4),
    m=st.integers(1, 4),
)
simulation = claim.simulate(
    "Nine thresholds on 40 noisy labels.", thresholds, resolution=0.005, bounds=(-0.2, 0.8)
)

claim.counterexample(
    fixed,
    "The only candidate predicts the opposite of the test label.",
    lambda: one_label(f=[[1], [0]], T=[[0], [1]]),
)
claim.counterexample(
    one_law,
    "The test label is always 1, and the candidate always predicts 0.",
    lambda: one_label(f=[0], T=[[1], [1]]),
)
claim.near_miss(Eq(E(winner), best_risk), "The winning score is unbiased.", simulation)
claim.near_miss(E(winner) >= best_risk, "The winning score is pessimistic.", every_test_set)

# Remark
honest = claim.remark(
    "validation",
    "Choosing on separate validation data leaves the test error unbiased.",
    assumes=[one_law],
)
f_hat = th.Real("f_hat", about="the candidate that won on the validation data")
separate = honest.assume(
    "separate-data", th.Independent(f_hat, T), "The choice is independent of the test set."
)
honest.conclude(Eq(E(th.Mean(loss(f_hat, T[i]), i)), E(R(f_hat))))
proof = honest.proof()
fair = scored_fairly(proof, test, loss, f_hat, R, by=[one_law])
proof.qed("Given the choice, it is a fixed predictor.", by=[fair, separate])


def validated() -> th.World:
    law = impl.Finite([0, 1], [1 / 4, 3 / 4])
    probability, validation, held = impl.outcomes(law.iid(1), law.iid(2))
    choice = impl.erm(validation, [[0], [1]], impl.absolute_loss).index
    return contest(probability, [0, 1], held, held[:, 0]).replace(f_hat=choice, g=[0, 1])


honest.example("Choose between 0 and 1 on one label, and test on two others.", validated)


@claim.figure(
    """Candidates that all have risk 0.3 and err independently. The more of them are tried, the
    better the winner looks; on a second test set it is as good as ever.""",
    slider="test points m",
    values=[10, 25, 50, 100, 250, 1000],
    start=50,
)
def luck(rng: np.random.Generator, m: int) -> th.Plot:
    counts, scores = 2 ** np.arange(8), rng.binomial(m, 0.3, (2, 2000, 128)) / m
    winners = [impl.penalized_choice(scores[0, :, :count], [0], 0) for count in counts]
    retested = [scores[1, range(2000), winner.index].mean() for winner in winners]
    return th.Plot(
        th.Dots("winning score", counts, [winner.score.mean() for winner in winners]),
        th.Dots("the winner on fresh data", counts, retested),
        th.Line("winning score", counts, [1 - impl.best_of_k(k, m, 0.7).mean for k in counts]),
        th.Line("best risk", counts, 0.3),
        x="number of candidates K",
        y="mean error",
        log_x=True,
        y_range=(0, 0.35),
        note="Lines are exact; dots are the means of 2,000 contests.",
    )
