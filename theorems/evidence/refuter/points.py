"""The values at which the search tries a variable over all numbers."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from theorems.evidence.numbers import Array
from theorems.evidence.refuter.layout import Layout
from theorems.language.terms import Symbol

_PLAIN = (0.5, 0, 1, -1, 2, -3, 3, 12, -12, 0.25, 1.5)
#: How many values a variable gets, by the number of variables that are bound together.
_COUNTS = {1: 28, 2: 10, 3: 5}
_BESIDE, _MAX_LANDMARKS = 1 / 32, 3


class Points:
    """Values that spoiled earlier worlds come first; then plain ones, and a world's own numbers."""

    def __init__(self, layout: Layout, rng: np.random.Generator) -> None:
        self._layout, self._rng = layout, rng
        self._learnt: dict[Symbol, list[Array]] = {}
        #: Each point is an offset, plus some genes or none.
        self._lists: dict[Symbol, tuple[Array, Array, Array]] = {}

    def learn(self, points: Mapping[Symbol, Array]) -> None:
        for variable, point in points.items():
            self._learnt.setdefault(variable, []).append(np.asarray(point, dtype=float))
            self._lists.pop(variable, None)

    def of(self, variable: Symbol, genes: Array) -> Array:
        if variable not in self._lists:
            self._lists[variable] = self._listed(variable)
        offsets, places, is_own = self._lists[variable]
        if not is_own.any():
            return offsets[:, None, None]
        return np.swapaxes(offsets + genes[:, places] * is_own, 0, 1)[:, :, None]

    def _listed(self, variable: Symbol) -> tuple[Array, Array, Array]:
        shape, depth = self._layout.shape(variable), self._layout.problem.variables[variable]
        units = np.eye(math.prod(shape))[:4].reshape(-1, *shape)
        plain = [np.full(shape, float(value)) for value in _PLAIN]
        if len(units) > 1:
            mixed = self._rng.choice([-2.0, -1, 0, 1, 3], (3, *shape))
            plain = [plain[1], *units, plain[2], *mixed, *-units, plain[0], plain[7]]
        own = self._landmarks(variable, shape)
        steps = [sign * _BESIDE * unit for unit in units for sign in (1, -1)]
        points = [(offset, None) for offset in plain[:5]]
        points += [(np.zeros(shape), places) for places in own]  # type: ignore[misc]
        points += [(step, places) for places in own for step in steps]  # type: ignore[misc]
        points[max(_COUNTS[1] - 6, 0) :] = []
        points += [(offset, None) for offset in plain[5:]]
        learnt = [(offset, None) for offset in self._learnt.get(variable, [])[-4:]]
        offsets, places = zip(*learnt, *points[: _COUNTS.get(depth, 3)], strict=True)
        is_own = np.array([p is not None for p in places]).reshape(-1, *(1,) * len(shape))
        nowhere = np.zeros(shape, dtype=int)
        return np.array(offsets), np.array([nowhere if p is None else p for p in places]), is_own

    def _landmarks(self, variable: Symbol, shape: tuple[int, ...]) -> list[Array]:
        """The genes of the values of this shape in the formulas that bind the variable."""
        problem = self._layout.problem
        binders = (node for node, _ in problem.nodes if node.op.binds and node.args[0] == variable)
        near = frozenset().union(*map(problem.mentions, binders))
        found = [
            places[0]
            for symbol, places in self._layout.places.items()
            if symbol in near and symbol.role == "value" and symbol.shape == variable.shape
        ]
        return [found[k] for k in self._rng.permutation(len(found))[:_MAX_LANDMARKS]]
