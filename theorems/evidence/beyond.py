"""More values to try for a variable over all numbers, of which a world can list only a few."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.given import largest
from theorems.evidence.numbers import Array
from theorems.evidence.world import World
from theorems.language.statements import Definition
from theorems.language.substitution import walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Node, Number, Symbol
from theorems.support.errors import WorldError

#: About this many combinations of new values are tried, and no fewer than 4 for each variable.
_COMBINATIONS, _MOST = 1000, 32


@lru_cache(maxsize=64)
def _bound_in(formula: Formula, *defined: Definition) -> list[Symbol]:
    """The variables of a formula, and of the definitions that it uses."""
    nodes: list[Node] = [formula]
    definitions = {definition.symbol: definition for definition in defined}
    for node in nodes:
        used = (definitions[s].body for s in free_symbols(node) if s in definitions)
        nodes += [body for body in used if body not in nodes]
    binders = (inner for node in nodes for inner, _ in walk(node) if inner.op.binds)
    return list(dict.fromkeys(node.args[0] for node in binders))


def widened(formula: Formula, evaluator: Evaluator) -> World:
    """The world with longer lists. Defined functions are left to their definitions, which are total."""
    bound = _bound_in(formula, *evaluator.definitions.values())
    variables = list(filter(evaluator.values.is_sampled, bound))
    count = min(max(int(_COMBINATIONS ** (1 / max(len(variables), 1))), 4), _MOST)
    constants = {
        float(n.value) for n, _ in walk(formula) if isinstance(n, Number) and abs(n.value) < 1e300
    }
    lists: dict[str, Array | None] = {
        s.name: None for s in evaluator.definitions if s.role == "function"
    }
    for variable in variables:
        listed = evaluator.values.choices(variable)
        landmarks = [*_like(listed.floats.shape[1:], evaluator), *sorted(constants)]
        new = np.array(list(islice(_points(listed.floats, landmarks), count)))  # type: ignore[arg-type]
        old = listed.floats if listed.originals is None else listed.originals
        is_whole = listed.bound.integer and np.array_equal(new, np.rint(new))
        lists[variable.name] = np.concatenate([old, new]).astype(int if is_whole else old.dtype)
    return evaluator.world.replace(**lists)


def _like(shape: tuple[int, ...], evaluator: Evaluator) -> Iterator[Array]:
    """A few of the world's values that have this shape, on one outcome or on all."""
    for name, raw in evaluator.world.values.items():
        with suppress(WorldError):
            floats = np.empty(0) if callable(raw) else evaluator.values.numbers(raw, name).floats
            if (
                floats.size
                and floats.ndim >= len(shape)
                and floats.shape[floats.ndim - len(shape) :] == shape
            ):
                rows = floats.reshape(-1, *shape)
                yield from (
                    row for row in rows[:: max(1, len(rows) // 2)][:2] if np.isfinite(row).all()
                )


def _points(listed: Array, landmarks: Iterable[Array | float]) -> Iterator[Array]:
    """Far points first, then those beside and between the ones that matter."""
    shape = listed.shape[1:]
    marks = [np.full(shape, mark) for mark in landmarks]
    reach = np.ceil(max(1.0, *map(largest, (listed, *marks))))
    directions, signs, shares = _dice(shape)
    yield from ((2 * reach + 1) * directions[-1], (-2 * reach - 1) * directions[-2])
    yield from ((listed[0] + listed[min(1, len(listed) - 1)]) / 2, -listed[-1] - directions[-3] / 2)
    yield from marks[:8]
    for k in range(_MOST):
        centre = marks[k % len(marks)] if marks and k % 2 else listed[int(shares[k] * len(listed))]
        yield centre + directions[k] * (signs[k] * (1 / 8, 1 / 2, 3, 1 / 64, 40 * reach)[k % 5])


@lru_cache(maxsize=64)
def _dice(shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """Directions of this shape, signs, and numbers below 1. They are the same each time."""
    rng = np.random.default_rng(0)
    directions = rng.choice([-1.0, 0.0, 1.0, 1.0] if shape else [1.0], (_MOST + 3, *shape))
    return directions, rng.choice([-1, 1], _MOST), rng.random(_MOST)
