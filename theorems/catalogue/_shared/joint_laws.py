"""Worlds for `theory.bayes`, from a table of counts with a row for each input."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th

_shapes = st.tuples(st.integers(1, 3), st.integers(1, 4))
tables = _shapes.flatmap(lambda shape: th.strategies.arrays(shape, 0, 4)).filter(np.any)
binary_tables = st.integers(1, 4).flatmap(lambda m: th.strategies.arrays((m, 2), 0, 6))
binary_tables = binary_tables.filter(np.any)

#: A probability of the label 1 that rises evenly over 40 inputs, and its table.
RISING = (np.arange(40) + 1 / 2) / 40
RAMP = np.stack([1 - RISING, RISING], axis=1)


def joint(counts: Any, labels: Any = None) -> impl.FiniteJoint:
    """The law in proportion to the counts. A search may draw spare labels, which are left out."""
    columns = np.shape(counts)[1]
    return impl.FiniteJoint(counts / np.sum(counts), None if labels is None else labels[:columns])


def pairs(law: impl.FiniteJoint, rng: Any = None, size: Any = None) -> th.World:
    """Every outcome of the input and the label's position, or `size` draws."""
    M, K = law.table.shape
    X, Y = np.divmod(law.points.sample(rng, size) if rng else law.points.values, K)
    world = th.World(None if rng else law.points.probabilities, M=M, K=K, X=X, Y=Y)
    return world.replace(eta=impl.Conditional(law).probabilities)


def contest(law: impl.FiniteJoint, loss: Any, rival: Any, *draws: Any) -> th.World:
    """The Bayes predictor against a rival. With `rng, size`, the risks are left to be estimated."""
    best, f = impl.bayes_optimal(law, loss), np.array(rival[: len(law.table)], dtype=float)
    world = pairs(law, *draws).replace(f=f, f_star=best.predictor)
    return world if draws else world.replace(R=law.risk(f, loss), R_star=best.risk)


def regression_contest(law: impl.FiniteJoint, loss: Any, rival: Any, *draws: Any) -> th.World:
    """The same for a `RegressionLaw`, where the Bayes predictor is called m."""
    world = contest(law, loss, rival, *draws)
    J, m = world.values["Y"], world.values["f_star"]
    return world.replace(y=law.labels, J=J, m=m, Y=None, f_star=None, eta=None)


def binary_contest(law: impl.FiniteJoint, loss: Any, rival: Any, *draws: Any) -> th.World:
    """The same for a `BinaryLaw`."""
    return contest(law, loss, rival, *draws).replace(K=None, eta=impl.Conditional(law).mean)
