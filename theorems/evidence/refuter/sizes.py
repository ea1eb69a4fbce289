"""Chooses the sizes of a round's worlds."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.readings import holds
from theorems.evidence.refuter.problem import Problem
from theorems.evidence.world import World
from theorems.language.symbols import declared_with, free_symbols
from theorems.support.errors import WorldError


class Sizes:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._allowed: dict[tuple[int, ...], bool] = {}

    def drawn(self, problem: Problem, ambition: float) -> dict[str, int]:
        """Small ones that meet the assumptions about sizes alone. One that shapes nothing may be large."""
        symbols = (
            node
            for place in problem.nodes
            for node in (place[0], *place[1])
            if hasattr(node, "role")
        )
        shaping = frozenset().union(*map(declared_with, symbols))
        demands = [d for d in problem.demands if free_symbols(d) <= set(problem.sizes)]
        for attempt in range(40):
            chances = (
                np.array([3 - 2 * ambition, 3, 3 * ambition, ambition**2, ambition**3 / 3])
                + attempt / 10
            )
            sizes = {
                size.name: 1 + int(self._rng.choice(5, p=chances / chances.sum()))
                if size in shaping and attempt < 20
                else int(
                    2
                    ** self._rng.uniform(
                        0, 2 + 6 * ambition + attempt / 4 if size not in shaping else 4
                    )
                )
                for size in problem.sizes
            }
            if (key := tuple(sizes.values())) not in self._allowed:
                self._allowed[key] = False
                with suppress(WorldError):
                    self._allowed[key] = all(
                        holds(d, Evaluator(World(**sizes), ())) for d in demands
                    )
            if self._allowed[key]:
                break
        return sizes
