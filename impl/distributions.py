"""Distributions whose risk is known: finite ones, which can be enumerated, and continuous ones."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in, number_in, probability_array
from impl.losses import Loss

MAX_OUTCOMES = 1 << 20
_BLOCK_ENTRIES = 1 << 16


class Finite:
    """A law on finitely many `values`, listed along the first axis; uniform by default.

    Values of probability zero are left out.

    >>> coin = Finite([0, 1], [0.25, 0.75])
    >>> float(coin.mean), coin.iid(2).probabilities
    (0.75, array([0.0625, 0.1875, 0.1875, 0.5625]))
    """

    def __init__(self, values: ArrayLike, probabilities: ArrayLike | None = None) -> None:
        count = len(finite_array(values, "values", 1))
        given = np.full(count, 1 / max(count, 1)) if probabilities is None else probabilities
        weights = probability_array(given, "probabilities")
        if weights.shape != (count,):
            raise ValueError(
                f"There are {count} values, but probabilities has the shape {weights.shape}."
            )
        self.values: Array = np.asarray(values)[is_possible := weights > 0]
        self.probabilities: Array = weights[is_possible]

    def __repr__(self) -> str:
        return f"Finite({self.values.tolist()}, {self.probabilities.tolist()})"

    @property
    def mean(self) -> Array:
        return (self.values.T @ self.probabilities).T

    @property
    def variance(self) -> Array:
        return (((self.values - self.mean) ** 2).T @ self.probabilities).T

    def iid(self, n: int) -> Finite:
        """The law of a sample of n independent values."""
        picks = _picks((len(self.values),) * integer_in(n, "n", 1, 1000))
        return Finite(self.values[picks.T], self.probabilities[picks].prod(axis=0))

    def sample(self, rng: np.random.Generator, *shape: int) -> Array:
        return self.values[rng.choice(len(self.values), size=shape, p=self.probabilities)]

    def risk(self, prediction: ArrayLike, loss: Loss) -> Array:
        """The expected loss of each constant prediction."""
        return loss(self.values, np.asarray(prediction)[..., None]) @ self.probabilities


def outcomes(*laws: Finite) -> tuple[Array, ...]:
    """Every joint outcome of independent laws: their probabilities, then each law's values.

    >>> outcomes(Finite([0, 1]), Finite([5, 6]))
    (array([0.25, 0.25, 0.25, 0.25]), array([0, 0, 1, 1]), array([5, 6, 5, 6]))
    """
    chosen = list(zip(laws, _picks(tuple(len(law.values) for law in laws)), strict=True))
    probability = math.prod((law.probabilities[pick] for law, pick in chosen), start=np.ones(1))
    return probability, *(law.values[pick] for law, pick in chosen)


def _picks(sizes: tuple[int, ...]) -> Array:
    """For each law, which of its values each joint outcome takes. The last changes fastest."""
    if (count := math.prod(sizes)) > MAX_OUTCOMES:
        raise ValueError(f"That has more than {MAX_OUTCOMES:,} outcomes, which is the limit.")
    counts = np.array(sizes, dtype=int)[:, None]
    return np.arange(count) // (count // counts.cumprod(axis=0)) % counts


class Sample(NamedTuple):
    X: Array
    y: Array


class FiniteJoint:
    """A law of (X, Y): `table[x, k]` is the probability that X = x and Y = `labels[k]`.

    X is 0, 1, ..., and a predictor is the array of its predictions at these inputs.

    >>> from impl import zero_one_loss
    >>> float(FiniteJoint([[0.375, 0.125], [0.125, 0.375]]).risk([0, 1], zero_one_loss))
    0.25
    """

    def __init__(self, table: ArrayLike, labels: ArrayLike | None = None) -> None:
        self.table = probability_array(table, "table")
        if self.table.ndim != 2:
            raise ValueError(f"table must be a matrix, but its shape is {self.table.shape}.")
        self.labels = finite_array(
            range(self.table.shape[1]) if labels is None else labels, "labels"
        )
        if self.labels.shape != self.table.shape[1:]:
            raise ValueError(
                f"labels must have one value for each of the table's {self.table.shape[1]} columns."
            )

    def __repr__(self) -> str:
        return f"FiniteJoint({self.table.tolist()}, {self.labels.tolist()})"

    @property
    def points(self) -> Finite:
        """The law of one point, as a code that `decode` turns into (x, y)."""
        return Finite(np.arange(self.table.size), self.table.ravel())

    def decode(self, codes: ArrayLike) -> Sample:
        x, label = np.divmod(np.asarray(codes).astype(int), self.table.shape[1])
        return Sample(x, self.labels[label])

    def risk(self, predictor: ArrayLike, loss: Loss) -> Array:
        """The expected loss of `predictor[..., x]`."""
        predictions = finite_array(predictor, "predictor", 1)
        if predictions.shape[-1] != len(self.table):
            raise ValueError(
                f"predictor must have one prediction for each of the {len(self.table)} inputs."
            )
        return np.sum(loss(self.labels, predictions[..., None]) * self.table, axis=(-2, -1))


class GaussianLinear:
    """y = X @ coef + noise, with independent standard normal inputs and Gaussian noise.

    >>> float(GaussianLinear([1, 2], noise_variance=0.5).risk([1, 0]))
    4.5
    """

    def __init__(self, coef: ArrayLike, noise_variance: float = 1.0) -> None:
        self.coef = finite_array(coef, "coef", 1)
        if self.coef.ndim != 1:
            raise ValueError(f"coef must be a vector, but its shape is {self.coef.shape}.")
        self.noise_variance = number_in(noise_variance, "noise_variance", 0)

    def sample(self, rng: np.random.Generator, *shape: int) -> Sample:
        """`sample(rng, replicates, n)` gives X[replicates, n, p] and y[replicates, n]."""
        count, p = math.prod(shape), len(self.coef)
        X, y, step = np.empty((count, p)), np.empty(count), _BLOCK_ENTRIES // (p + 1) + 1
        blocks = [slice(start, start + step) for start in range(0, count, step)]
        for block in blocks:  # Each is used while it is still in the processor's cache.
            np.matmul(rng.standard_normal(out=X[block]), self.coef, out=y[block])
        for block in blocks:
            noise = rng.standard_normal(len(y[block]))
            y[block] += np.multiply(noise, math.sqrt(self.noise_variance), out=noise)
        return Sample(X.reshape(*shape, p), y.reshape(shape))

    def risk(self, coef: ArrayLike) -> Array:
        """The expected squared loss of x ↦ x @ coef on a fresh point."""
        fitted = finite_array(coef, "coef", 1)
        if fitted.shape[-1] != len(self.coef):
            raise ValueError(
                f"coef must have {len(self.coef)} entries, but its shape is {fitted.shape}."
            )
        return self.noise_variance + np.sum((fitted - self.coef) ** 2, axis=-1)


class NoisyThreshold:
    """x is uniform on [0, 1]; y says whether x > threshold, and is flipped with probability `flip`.

    >>> NoisyThreshold(0.5, flip=0.25).risk([0.5, 0.75])
    array([0.25 , 0.375])
    """

    def __init__(self, threshold: float = 0.5, flip: float = 0.1) -> None:
        self.threshold = number_in(threshold, "threshold", 0, 1)
        self.flip = number_in(flip, "flip", 0, 0.5)

    def sample(self, rng: np.random.Generator, *shape: int) -> Sample:
        x = rng.random(shape)
        return Sample(x, ((x > self.threshold) ^ (rng.random(shape) < self.flip)).astype(float))

    def risk(self, threshold: ArrayLike) -> Array:
        """The 0-1 risk of predicting 1 above each threshold."""
        distance = np.abs(np.clip(finite_array(threshold, "threshold"), 0, 1) - self.threshold)
        return self.flip + (1 - 2 * self.flip) * distance
