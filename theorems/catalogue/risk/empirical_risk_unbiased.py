import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, P, Var
from theorems.catalogue._shared.plots import histogram_bars
from theorems.theory.samples import Loss, Sample

ORDER = 10
claim = th.Claim(
    "empirical-risk-unbiased",
    "The empirical risk of a fixed predictor is unbiased",
    number="1.4",
    title_ja="経験リスクの不偏性",
    theorem="""For a fixed predictor and an i.i.d. sample of n points, the empirical risk has the
    risk as its mean, and the variance of the loss over n as its variance. Chebyshev's inequality
    then bounds the chance of a large gap.""",
    idea="""Choose a predictor before you see the sample. Its mean loss on the sample is then an
    average of n independent copies of one random number, so it is right on average, and it
    settles on the risk as the sample grows.""",
)

# Statement
sample = Sample(claim)
n, Z, loss = sample.n, sample.Z, Loss(sample)
f = th.Real("f", about="a predictor")
epsilon = th.Real("epsilon", fixed=True, latex=r"\varepsilon", about="a margin")

R = loss.define_risk(f)
v = claim.define("v", Var(loss(f, Z)), "the variance of the loss")
R_hat = loss.define_empirical_risk(f)

fixed = claim.assume("fixed-predictor", th.Fixed(f), "The predictor is chosen before the sample.")
one_law, independent = sample.assume_one_law(), sample.assume_independent()
positive = claim.assume("positive-margin", epsilon > 0, "The margin is positive.")

unbiased, variance = Eq(E(R_hat), R), Eq(Var(R_hat), v / n)
far = abs(R_hat - R) >= epsilon
claim.conclude(unbiased, variance, P(far) <= v / (n * epsilon**2))

# Proof
proof = claim.proof()
mean = proof.step(
    unbiased, "Each term of the mean has expectation R.", by=[R_hat, R, fixed, one_law]
)
spread = proof.step(
    variance,
    "Independent terms have no covariance, which leaves n terms of v/n² each.",
    by=[R_hat, v, fixed, one_law, independent],
)
tail = proof.step(
    epsilon**2 * th.Indicator(far) <= (R_hat - R) ** 2,
    "Where the estimate is off by ε, its squared error is at least ε².",
    by=[positive],
)
proof.qed(
    "Take expectations: the mean squared error is the variance.",
    by=[tail.expected(), mean, spread, positive],
)


# Evidence
COIN = impl.Finite([0, 1])


def guessing(samples: impl.Finite, guess: ArrayLike, law: impl.Finite, margin: float) -> th.World:
    """A constant guess, scored by squared loss on labels that are meant to follow `law`."""
    labels = samples.values
    return th.World(
        samples.probabilities,
        n=labels.shape[1],
        S=labels,
        Z=labels[:, 0],
        f=guess,
        epsilon=margin,
        loss=lambda guess, y: impl.squared_loss(y, guess),
        R=law.risk(guess, impl.squared_loss) if np.ndim(guess) == 0 else None,
        R_hat=impl.empirical_risk(labels, np.asarray(guess)[..., None], impl.squared_loss),
    )


def iid(law: impl.Finite = COIN, n: int = 2, guess: float = 0, margin: float = 1 / 2) -> th.World:
    return guessing(law.iid(n), guess, law, margin)


def one_coin(tails: list[int], heads: list[int], copy: bool = False) -> th.World:
    """One coin chooses between two samples; Z is another. The guess is 0, or a copy of a label."""
    probability, labels, label = impl.outcomes(impl.Finite([tails, heads]), COIN)
    guess = labels[:, 0] if copy else 0
    return guessing(impl.Finite(labels, probability), guess, COIN, 1 / 2).replace(Z=label)


def thresholds(rng: np.random.Generator, size: int, n: int = 30) -> th.World:
    law = impl.NoisyThreshold()
    x, y = law.sample(rng, size, n)
    risk = law.risk(0.7)
    assert np.isclose(risk, 0.1 + 0.8 * 0.2), "The usual threshold is not 1/2, or its flips 10%."
    error = impl.empirical_risk(y, x > 0.7, impl.zero_one_loss)
    return th.World(n=n, f=0.7, epsilon=0.1, R=risk, v=risk * (1 - risk), R_hat=error)


claim.example("Always guess 0 for a fair coin, and score that on two tosses.", iid, n=2)
claim.search(
    "Constant guesses on small laws, with every sample enumerated.",
    iid,
    law=th.strategies.distributions(),
    n=st.integers(1, 4),
    guess=th.strategies.fractions(-2, 2),
    margin=th.strategies.fractions(1 / 4, 8),
)
claim.simulate("A threshold classifier on 30 noisy labels.", thresholds, resolution=0.002)

claim.counterexample(
    fixed,
    "The guess copies the only label, so it never errs on the sample.",
    lambda: one_coin([0], [1], copy=True),
)
claim.counterexample(
    one_law, "The sample is always 1, although the coin is fair.", one_coin, tails=[1], heads=[1]
)
claim.counterexample(
    independent,
    "The second point repeats the first, so the variance is not halved.",
    lambda: one_coin([0, 0], [1, 1]),
)
claim.counterexample(positive, "Every estimate is off by at least −1.", iid, margin=-1)
claim.near_miss(Eq(Var(R_hat), v / n**2), "The variance falls as 1/n².", iid, n=2)
claim.near_miss(P(far) <= v / (2 * n * epsilon**2), "The tail bound can be halved.", iid, n=2)


@claim.figure(
    """The empirical risk of one classifier with risk 0.26, over 4,000 samples. It is centred on
    the risk at every n, and narrows as n grows.""",
    slider="sample size n",
    values=[5, 10, 20, 40, 80],
    start=20,
)
def histogram(rng: np.random.Generator, n: int) -> th.Plot:
    drawn = thresholds(rng, 4000, n).values
    return th.Plot(
        histogram_bars("simulated samples", drawn["R_hat"]),
        th.Line("risk R", drawn["R"], [0, 0.45]),
        x="empirical risk",
        y="share of samples",
    )
