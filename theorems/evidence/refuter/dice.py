"""A finite probability space as a throw of dice, on which the assumed laws hold by construction.

Independent entries get different dice, entries of one law the same table, and fixed ones no die.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from theorems.evidence.refuter.equations import Solve
from theorems.evidence.refuter.problem import Problem
from theorems.language import operators as ops
from theorems.language.terms import Formula, Number, Symbol, Term

#: One entry of a random symbol. A function is one cell.
Cell: TypeAlias = tuple[str, tuple[int, ...]]
At: TypeAlias = Mapping[Symbol, int]


class Laws:
    """What the assumptions ask of each cell, at given sizes."""

    def __init__(
        self, problem: Problem, size: Callable[[Term], int], rng: np.random.Generator
    ) -> None:
        self._problem, self._size, self._rng = problem, size, rng
        #: The chance that a law under a condition is built in.
        self._zeal = rng.choice([0.1, 0.2, 0.5, 1])
        self.cells = {
            s: [(s.name, at) for at in np.ndindex(*map(size, s.shape * (s.role == "value")))]
            for s in problem.unknowns
            if not s.fixed
        }
        self.fixed: set[Cell] = set()
        self.apart: dict[Cell, set[Cell]] = defaultdict(set)
        self.alike: list[list[tuple[Cell, Cell]]] = []
        laws = [found for demand in problem.demands for found in self._laws(demand, {})]
        # Pairs can be independent by their values too, as two coins are of their parity.
        self.is_left_to_values = (
            sum(law.op is ops.INDEPENDENT for law, _ in laws) > 1 and rng.random() < 0.1
        )
        for law, at in laws:
            if not (self.is_left_to_values and law.op is ops.INDEPENDENT):
                self._read(law, at)

    def _laws(self, formula: Formula, at: At) -> Iterator[tuple[Formula, At]]:
        if formula.op is ops.FORALL:
            index, body = formula.args
            for k in range(1 if index.below is None else self._size(index.below)):
                yield from self._laws(body, at if index.below is None else {**at, index: k})
        elif formula.op is ops.IMPLIES and self._rng.random() < self._zeal:
            yield from self._laws(formula.args[1], at)
        elif formula.op.sort == "law" and formula.op is not ops.GAUSSIAN:
            yield formula, at

    def _read(self, law: Formula, at: At) -> None:
        groups = [self.sources(arg, at) for arg in law.args]
        if len(groups) == 1 and law.op is not ops.FIXED:
            groups = [
                self.sources(law.args[0], at, (k,)) for k in range(self._size(law.args[0].shape[0]))
            ]
        if law.op is ops.FIXED:
            self.fixed.update(*groups)
        elif law.op is ops.INDEPENDENT:
            for first, second in itertools.permutations(groups, 2):
                for cell in first if set(first).isdisjoint(second) else ():
                    self.apart[cell].update(second)
        elif len(set(map(len, groups))) == 1:
            self.alike += [list(zip(groups[0], other, strict=True)) for other in groups[1:]]

    def sources(self, node: Any, at: At, position: tuple[int, ...] = ()) -> list[Cell]:
        """The cells on which this entry of a term may depend."""
        if node.op is ops.SYMBOL:
            if definition := self._problem.definitions.get(node):
                whole = definition.body if node.role == "function" else definition.as_array
                return self.sources(whole, {}, position)
            return [c for c in self.cells.get(node, ()) if c[1][: len(position)] == position]
        if node.op.sort == "average":
            return self.sources(node.args[-1], at) if node.op.conditional else []
        if node.op is ops.ARRAY and position:
            return self.sources(node.args[1], {**at, node.args[0]: position[0]}, position[1:])
        if node.op.binds:
            return self.sources(node.args[1], {k: v for k, v in at.items() if k != node.args[0]})
        known: tuple[int, ...] = ()
        if node.op is ops.ENTRY:
            places = (
                int(p.value) if isinstance(p, Number) else at.get(p, -1) for p in node.args[1:]
            )
            known = tuple(itertools.takewhile(lambda place: place >= 0, places))
            known += position * (len(known) == len(node.args) - 1)
        parts = (self.sources(arg, at, known * (k == 0)) for k, arg in enumerate(node.args))
        return list(dict.fromkeys(cell for part in parts for cell in part))


class Dice:
    """Which dice each cell looks at, and whose table it reads."""

    def __init__(
        self, laws: Laws, plan: Sequence[Solve], rng: np.random.Generator, spare: int
    ) -> None:
        """There are at least `spare` dice."""
        self._laws, self._rng = laws, rng
        cells = [cell for group in laws.cells.values() for cell in group]
        self.table = _classes(cells, [pair for pairs in laws.alike for pair in pairs])
        shared = {cell for pairs in laws.alike for pair in pairs for cell in pair}
        still = {self.table[cell] for cell in laws.fixed}
        # What is constant takes no die, which leaves room for larger sizes.
        still |= {
            self.table[cell]
            for group in laws.cells.values()
            if rng.random() < 0.05
            for cell in group
        }
        bound = [
            c for c in cells if (c in shared or c in laws.apart) and self.table[c] not in still
        ]
        for daring in rng.choice([0, 0, 0.2, 0.6], 6):
            self.of = self._coloured(bound, daring)
            if all(self._keeps_the_law(pairs) for pairs in laws.alike):
                break
        self.count = max(
            spare, 1 + max((die for dice in self.of.values() for die in dice), default=-1)
        )
        for group in laws.cells.values():
            style = rng.random()
            for cell in group:
                if self.table[cell] in still:
                    self.of[cell] = ()
                elif cell not in shared:
                    self.of[cell] = self._widened(cell, style)
        for solve in plan:
            self._follow(solve)
        pairs = ((self.of[cell], self.of[first]) for cell, first in self.table.items())
        #: For each die, the one whose chances it has.
        self.chances = _classes(range(self.count), [(a[0], b[0]) for a, b in pairs if a and b])

    def _coloured(self, cells: Sequence[Cell], daring: float) -> dict[Cell, tuple[int, ...]]:
        dice: dict[Cell, tuple[int, ...]] = {}
        count = 0
        for cell in cells:
            allowed = self._allowed(cell, dice, count + 1)
            die = allowed[
                int(self._rng.integers(len(allowed))) if self._rng.random() < daring else 0
            ]
            dice[cell], count = (die,), max(count, die + 1)
        return dice

    def _allowed(self, cell: Cell, dice: Mapping[Cell, tuple[int, ...]], count: int) -> list[int]:
        taken = {die for other in self._laws.apart.get(cell, ()) for die in dice.get(other, ())}
        return [die for die in range(count) if die not in taken]

    def _keeps_the_law(self, pairs: Sequence[tuple[Cell, Cell]]) -> bool:
        images = {(self.of.get(first), self.of.get(second)) for first, second in pairs}
        return all(len(set(side)) == len(images) for side in zip(*images, strict=True))

    def _widened(self, cell: Cell, style: float) -> tuple[int, ...]:
        allowed = self._allowed(cell, self.of, self.count)
        if style < 0.55 or not allowed:
            return tuple(allowed[:4])
        return () if style > 0.9 else self.of.get(cell) or (int(self._rng.choice(allowed)),)

    def _follow(self, solve: Solve) -> None:
        """A solution depends on the dice of all else in its equations, and gets its law from them."""
        own = [
            cell for cell in self._laws.cells.get(solve.symbol, ()) if cell not in self._laws.fixed
        ]
        others = (c for e in solve.equations for c in self._laws.sources(e, {}) if c not in own)
        if dice := tuple(sorted({die for cell in others for die in self.of[cell]})):
            self.table = {
                c: c if c in own or first in own else first for c, first in self.table.items()
            }
            self.of |= dict.fromkeys(own, dice)


def _classes(members: Any, pairs: Sequence[tuple[Any, Any]]) -> dict[Any, Any]:
    """For each member, the least of those that the pairs join it to."""
    first = {member: member for member in members}
    for a, b in pairs:
        if (ends := sorted([first[a], first[b]]))[0] != ends[1]:
            first = {member: ends[0] if old == ends[1] else old for member, old in first.items()}
    return first
