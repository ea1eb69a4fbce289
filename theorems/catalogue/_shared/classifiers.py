"""Worlds in which ERM with 0-1 loss picks among finitely many classifiers, numbered from 0."""

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th

THRESHOLDS, NOISY = np.linspace(0, 1, 21), impl.NoisyThreshold(0.42, flip=0.15)
TWO_INPUTS = th.strategies.probabilities(4).map(lambda p: impl.FiniteJoint(p.reshape(2, 2)))


def learning(
    law: impl.FiniteJoint,
    predictors: ArrayLike,
    samples: ArrayLike,
    probability: np.ndarray | None = None,
    members: ArrayLike | None = None,
    pick: int | None = None,
) -> th.World:
    """ERM over the rows of `predictors`, unless the class's `members` or the `pick` are given."""
    predictors = np.asarray(predictors)
    x, y = law.decode(samples)
    choice = impl.erm(y, np.moveaxis(predictors[:, x], 0, -2), impl.zero_one_loss)
    every_rule = impl.Finite([0, 1]).iid(len(law.table)).values
    return th.World(
        probability,
        F=range(len(predictors)) if members is None else members,
        f_hat=choice.index if pick is None else pick,
        R=law.risk(predictors, impl.zero_one_loss),
        R_hat=choice.scores,
        R_star=law.risk(every_rule, impl.zero_one_loss).min(),
    )


def every_sample(law: impl.FiniteJoint, predictors: ArrayLike, n: int) -> th.World:
    samples = law.points.iid(n)
    return learning(law, predictors, samples.values, samples.probabilities)


def threshold_erm(
    rng: np.random.Generator,
    size: int,
    n: int,
    grid: np.ndarray = THRESHOLDS,
    law: impl.NoisyThreshold = NOISY,
) -> th.World:
    """ERM over a grid of thresholds, on each of `size` samples of n points."""
    x, y = law.sample(rng, size, n)
    choice = impl.erm(y, x[:, None, :] > grid[:, None], impl.zero_one_loss)
    return th.World(F=range(len(grid)), f_hat=choice.index, R=law.risk(grid), R_hat=choice.scores)
