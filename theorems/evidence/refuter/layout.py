"""Where each of a world's numbers stands in one vector of genes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.numbers import Array
from theorems.evidence.refuter.dice import Cell, Dice, Laws
from theorems.evidence.refuter.equations import Solve
from theorems.evidence.refuter.functions import Family
from theorems.evidence.refuter.problem import Problem
from theorems.evidence.world import World
from theorems.language.terms import Symbol

MAX_OUTCOMES, MAX_GENES = 64, 300


class TooBig(Exception):
    """A world of this layout would be beyond the limits."""


class Layout:
    """All that the worlds of one round of the search have in common."""

    def __init__(
        self,
        problem: Problem,
        sizes: Mapping[str, int],
        plan: Sequence[Solve],
        rng: np.random.Generator,
        ambition: float,
    ) -> None:
        """`ambition`, from 0 to 1, makes more outcomes and larger sets more likely."""
        self.problem, self.sizes, self.plan = problem, sizes, plan
        sets = {symbol.name: 0 for symbol in problem.unknowns if symbol.role == "set"}
        self.evaluator = Evaluator(World(**sizes, **sets), problem.definitions.values())
        self.shape = self.evaluator.values.shape
        if sum(math.prod(self.shape(symbol)) for symbol in problem.unknowns) > MAX_GENES:
            raise TooBig
        laws = Laws(problem, self.evaluator.values.size, rng)
        is_roomy = laws.is_left_to_values or rng.random() < ambition / 2
        spare = (1 + is_roomy) * bool(problem.is_random and laws.cells)
        self._dice = Dice(laws, plan, rng, spare)
        roomy = [sides for sides in (3, 3, 4) if sides**self._dice.count <= 16]
        self._sides = int(rng.choice(roomy)) if roomy and rng.random() < ambition else 2
        self.outcomes = self._sides**self._dice.count
        if self.outcomes > MAX_OUTCOMES:
            raise TooBig
        self._throws = np.array(
            list(itertools.product(range(self._sides), repeat=self._dice.count)), int
        )
        #: For each gene: its symbol's number, and the size below which it is an index, or else 0.
        self._owners: list[int] = []
        self._limits: list[int] = []
        self._tables: dict[Cell, Array] = {}
        self.families: dict[Symbol, Family] = {}
        #: The genes of each symbol's entries, with the outcomes first.
        self.places = {s: self._placed(k, s, rng, ambition) for k, s in enumerate(problem.unknowns)}
        weights = {
            die: self._new(-1, 0, (self._sides,))
            for die in sorted(set(self._dice.chances.values()))
        }
        #: For each outcome, the genes whose product its probability is proportional to.
        self.chances = np.array(
            [
                [weights[self._dice.chances[d]][side] for d, side in enumerate(t)]
                for t in self._throws
            ],
            int,
        )
        self._new(len(problem.unknowns), 1, (1,))  # So that there is a gene.
        self.owners, self.limits = np.array(self._owners), np.array(self._limits)

    def _new(self, owner: int, limit: int, shape: tuple[int, ...]) -> Array:
        start, count = len(self._owners), math.prod(shape)
        if start + count > MAX_GENES:
            raise TooBig
        self._owners += [owner] * count
        self._limits += [limit] * count
        return np.arange(start, start + count).reshape(shape)

    def _placed(
        self, owner: int, symbol: Symbol, rng: np.random.Generator, ambition: float
    ) -> Array:
        shape, arguments = self.shape(symbol), self.problem.arguments.get(symbol, ())
        limit = 0 if symbol.below is None else self.evaluator.values.size(symbol.below)
        if symbol.role == "set":
            members = int(rng.choice([1, 2, 2, 2, 3 if rng.random() < 2 * ambition else 2, 3]))
            shape = (members, *self.shape(arguments[0]))
        elif symbol.role == "function":
            entries = sum(math.prod(self.shape(argument)) for argument in arguments)
            self.families[symbol] = Family(entries, bool(limit) or rng.random() < 0.5)
            shape = (self.families[symbol].count, *shape)
        if symbol.fixed:
            return self._new(owner, limit, (1, *shape))
        if symbol.role == "function":
            return self._cell((symbol.name, ()), owner, limit, shape)
        cells = [self._cell((symbol.name, at), owner, limit, ()) for at in np.ndindex(*shape)]
        return np.stack(np.broadcast_arrays(*cells), axis=1).reshape(-1, *shape)

    def _cell(self, cell: Cell, owner: int, limit: int, shape: tuple[int, ...]) -> Array:
        dice, first = self._dice.of[cell], self._dice.table[cell]
        whole = (self._sides,) * len(dice) + shape
        if first not in self._tables or self._tables[first].shape != whole:
            self._tables[first] = self._new(owner, limit, whole)
        table = self._tables[first]
        for gene in table.flat if limit else ():
            self._limits[gene] = min(self._limits[gene] or limit, limit)
        return table[tuple(self._throws[:, die] for die in dice)] if dice else table[None]
