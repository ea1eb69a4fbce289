"""Worlds for `AnyLaw`. The inputs are numbered, so a function of the input is a table."""

from typing import Any

import numpy as np

import impl
import theorems as th


def observed(law: impl.FiniteJoint, **at_each_input: Any) -> th.World:
    """Every outcome of X and Y, with random quantities that are given by their value at each input."""
    X, Y = law.decode(law.points.values)
    known = {name: np.asarray(table)[X] for name, table in at_each_input.items()}
    return th.World(law.points.probabilities, X=X, Y=Y, **known)


def duel(
    law: impl.FiniteJoint, loss: Any, rival: Any, best: str | None = "f_star", **at_each_input: Any
) -> th.World:
    """The rival f against the Bayes predictor, whose symbol is named `best`, with both risks."""
    bayes, f = impl.bayes_optimal(law, loss), np.array(rival[: len(law.table)], dtype=float)
    world = observed(law, **at_each_input).replace(f=f, R=law.risk(f, loss), R_star=bayes.risk)
    return world.replace(**{best: bayes.predictor}) if best else world
