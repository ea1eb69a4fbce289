"""Which rows each fit of an audit trains on, and which it scores."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from theorems.conformance.dataset import Dataset
from theorems.conformance.leaks.copies import Copies
from theorems.evidence.numbers import Array
from theorems.support.errors import UsageError

FOLDS = 5
#: Errors near in time are alike, so the luck of a forward score is judged from so many stretches.
_STRETCHES = 20


class Plan(NamedTuple):
    """Each row's part, in each way of splitting the table."""

    units: Array
    #: The fold that scores the row, or −1 for none.
    folds: Array
    thirds: list[Array]
    #: Folds that ignore the units and the time, where that makes a difference.
    row_folds: Array | None
    #: For each scored row, the block whose errors count as one independent draw.
    blocks: Array
    #: Going forwards: the row's period, from 0 to FOLDS, and the fold that may not train on it.
    periods: Array | None = None
    barred: Array | None = None

    def fold(self, k: int) -> tuple[Array, Array]:
        if self.periods is None:
            return self.folds != k, self.folds == k
        is_scored = self.folds == k
        return (self.periods <= k) & (self.barred != k) & ~np.isin(
            self.units, self.units[is_scored]
        ), is_scored

    def splits(self) -> Iterator[tuple[Array, Array]]:
        """The rows to train on and to score, in the order in which `measured` reads the results."""
        everything = np.ones(len(self.units), dtype=bool)
        yield everything, everything
        yield from map(self.fold, range(FOLDS))
        if self.row_folds is not None:
            yield from ((self.row_folds != k, self.row_folds == k) for k in range(FOLDS))
        for thirds in self.thirds:
            yield from ((thirds == k, thirds != k) for k in range(3))


def planned(data: Dataset, copies: Copies, rng: np.random.Generator, notes: list[str]) -> Plan:
    rows = np.arange(len(data.y))
    units = rows if data.groups is None else data.groups
    if copies.are_suspect:
        units = _joined(units, copies.codes)
    elif copies.repeats:
        notes.append(
            f"{copies.repeats:,} row(s) repeat an earlier one, which defaults, or columns with few"
            " values, can do by chance. They count as separate rows."
        )
    if units.max() + 1 < FOLDS:
        raise UsageError(
            f"There are too few groups or distinct rows: {units.max() + 1}, and {FOLDS} folds need"
            f" at least {FOLDS}."
        )
    # A small table is dealt into thirds many times, to average out the luck of the deal.
    thirds = [deal(units, 3, rng) for _ in range(int(np.clip(10_000 // len(rows), 1, 10)))]
    folds, differs = deal(units, FOLDS, rng), units.max() < rows[-1] or data.time is not None
    plan = Plan(units, folds, thirds, deal(rows, FOLDS, rng) if differs else None, units)
    return plan if data.time is None else _forwards(plan, data.time, data.groups is not None)


def _forwards(plan: Plan, time: Array, has_groups: bool) -> Plan:
    """Fold k scores the period k + 1. Where groups run through all periods, it scores a fifth of them."""
    sizes = np.bincount(time)
    if np.count_nonzero(sizes) <= FOLDS:
        raise UsageError(
            f"There are too few different times: {np.count_nonzero(sizes)}, and going"
            f" forwards needs {FOLDS + 1}."
        )
    shares = ((np.cumsum(sizes) - sizes / 2) / len(time))[time]
    periods = (shares * (FOLDS + 1)).astype(int)
    if len(np.unique(periods)) <= FOLDS:
        ranks = pd.factorize(time, sort=True)[0]
        periods = ranks * (FOLDS + 1) // (ranks.max() + 1)
    forwards = plan._replace(folds=periods - 1, periods=periods, barred=np.full(len(time), -1))
    if has_groups and any(
        2 * forwards.fold(k)[0].sum() < np.sum(periods <= k) for k in range(FOLDS)
    ):
        forwards = forwards._replace(
            folds=np.where(periods - 1 == plan.folds, plan.folds, -1), barred=plan.folds
        )
    if not all(
        train.sum() > 1 and scored.any() for train, scored in map(forwards.fold, range(FOLDS))
    ):
        raise UsageError(
            "Going forwards with whole groups leaves a fold without rows. Name the time or the group alone."
        )
    is_scored = forwards.folds >= 0
    blocks = (
        plan.units if has_groups else periods * _STRETCHES + (shares * _STRETCHES * 1.2).astype(int)
    )
    return forwards._replace(blocks=pd.factorize(blocks[is_scored])[0])


def deal(units: Array, parts: int, rng: np.random.Generator) -> Array:
    """Deal the rows into parts of nearly one size at random, keeping each unit's rows together."""
    sizes = np.bincount(units)
    order = rng.permutation(len(sizes))
    part_of = np.empty(len(sizes), dtype=np.int8)
    if sizes.max() * 100 * parts <= len(units) or sizes.max() == 1:
        part_of[order] = np.arange(len(sizes)) % parts
        return part_of[units]
    loads = [(0, part) for part in range(parts)]
    for unit in order[np.argsort(-sizes[order], kind="stable")]:
        load, part_of[unit] = loads[0]
        heapq.heapreplace(loads, (load + sizes[unit], part_of[unit]))
    return part_of[units]


def _joined(first: Array, second: Array) -> Array:
    """The smallest units that split neither of two groupings."""
    from scipy.sparse import coo_array, csgraph

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), shape=(size, size))
    return csgraph.connected_components(links, directed=False)[1][first]
