"""Designs and noises for the claims about linear regression."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th


def sine(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


SIGNS, SKEWED = impl.Finite([-1, 1]), impl.Finite([-1, 3], [3 / 4, 1 / 4])
#: The inputs of the noisy sine, and its mean responses.
INPUTS = (np.arange(20) + 0.5) / 20
SINE = sine(INPUTS)


@dataclass
class Noises:
    """The training and the test noise on each outcome. Draws have no probabilities."""

    old: np.ndarray
    new: np.ndarray
    variance: float
    probability: np.ndarray | None = None

    def map(self, change: Callable[..., Any]) -> "Noises":
        return replace(self, old=change(self.old), new=change(self.new))

    def world(self, **values: Any) -> th.World:
        noises = {"eps": self.old, "eps_new": self.new, "sigma2": self.variance}
        return th.World(self.probability, n=self.old.shape[1], **noises, **values)


def every_pair(n: int, law: impl.Finite) -> Noises:
    """Every pair of vectors of n independent noises."""
    probability, old, new = impl.outcomes(law.iid(n), law.iid(n))
    return Noises(old, new, law.variance, probability)


# Two points with an intercept and independent signs as noise, and three ways to spoil that.
INTERCEPT, TWO_SIGNS = ((1,), (1,)), every_pair(2, SIGNS)
ONE_FOR_BOTH = TWO_SIGNS.map(lambda e: e[:, [0, 0]])
REPEATED = replace(TWO_SIGNS, new=TWO_SIGNS.old)
#: On each outcome, whichever of the columns (1, 1) and (1, −1) fits better.
SELECTED = (TWO_SIGNS.old * TWO_SIGNS.old[:, :1])[..., None]


def least_squares_fit(design: ArrayLike, mean: ArrayLike, noise: Noises) -> th.World:
    """Least squares on the design Φ, tested at the same inputs."""
    Phi = np.asarray(design, dtype=float)
    # A random design has full rank, and the inverses of many are far quicker.
    G = (np.linalg.pinv if Phi.ndim == 2 else np.linalg.inv)(Phi.mT @ Phi)
    beta_hat = impl.least_squares(Phi, mean + noise.old)
    return noise.world(p=Phi.shape[-1], Phi=Phi, Phi_new=Phi, G=G, m=mean, beta_hat=beta_hat)


def linear_model(probability: Any, X: Any, beta: Any, eps: Any, sigma2: float) -> th.World:
    """The responses are Xβ + ε. The fit is left to the claim."""
    n, p = np.shape(X)[-2:]
    return th.World(probability, n=n, p=p, X=X, beta=beta, eps=eps, sigma2=sigma2)


@st.composite
def small_designs(draw: st.DrawFn) -> np.ndarray:
    """Designs of full column rank with up to three points."""
    rows = draw(st.integers(1, 3))
    return draw(th.strategies.full_rank_matrices(rows, draw(st.integers(1, rows))))


def error_curves(rng: np.random.Generator, x: Any, designs: list[Any], sigma: float) -> list[Any]:
    """Each design's two errors on the noisy sine: the means of 400 simulations, and the theory."""
    old, new = rng.normal(SINE, sigma, (2, 400, 20))
    fits = np.array([impl.LinearLearner()(design, old, design) for design in designs])
    theory = [impl.fixed_design_errors(design, SINE, sigma**2) for design in designs]
    return [
        th.Dots("test error", x, impl.squared_loss(new, fits).mean(axis=(1, 2))),
        th.Dots("training error", x, impl.squared_loss(old, fits).mean(axis=(1, 2))),
        th.Line("test error", x, [errors.test for errors in theory]),
        th.Line("training error", x, [errors.train for errors in theory]),
    ]
