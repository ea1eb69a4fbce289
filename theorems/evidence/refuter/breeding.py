"""Drawing genes of small values, changing them a little, and making them simpler."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from theorems.evidence.numbers import Array
from theorems.evidence.refuter.layout import Layout
from theorems.evidence.refuter.scoring import Scorer

#: A symbol takes its values from one of these at a time.
_PALETTES: tuple[Sequence[float], ...] = (
    (0, 1),
    (0, 1),
    (-1, 1),
    (-1, 0, 1),
    (0, 1, 2),
    (1, 2, 1 / 2),
    (0, 0, 0, 0, 0, 1),
    (0, 0, 0, 0, 0, 0, 1, -1),
    (-2, -1, 0, 1, 2, 3),
    (0, 1 / 4, 1 / 2, 3 / 4, 1),
    (-3 / 2, -1 / 2, 1 / 2, 3 / 2, 1 / 3, 2 / 3, 3, 4),
    (3 / 5, 4 / 5, -3 / 5, -4 / 5),
    (-10, -4, -1 / 10, 1 / 100, 1 / 10, 9 / 10, 5, 10, 100),
)
_WEIGHTS = np.array([1.0, 1, 1, 1, 1, 1, 2, 2, 3, 3, 7, 30])
_STEPS = np.array([1, -1, 1, -1, 1 / 2, -1 / 2, 1 / 4, -1 / 4])
_FACTORS = np.array([2, 1 / 2, -1, 0, 2, 1 / 2])
_WIDTH = 24


class Breeder:
    def __init__(
        self, layout: Layout, constants: Sequence[float], rng: np.random.Generator
    ) -> None:
        """`constants` are the statement's, near which it is likely to change its truth."""
        self._layout, self._rng = layout, rng
        beside = [value + shift for value in constants for shift in (0, 1, -1)]
        palettes: tuple[Any, ...] = (*_PALETTES, rng.permutation(beside or [1]))
        self._palettes = np.array([np.resize(palette, _WIDTH) for palette in palettes], dtype=float)
        self._groups = layout.owners + 1
        self._members = np.argsort(self._groups, kind="stable")
        self._starts, self._counts = np.unique(
            self._groups[self._members], return_index=True, return_counts=True
        )[1:]

    def drawn(self, count: int) -> Array:
        rng, layout, shape = self._rng, self._layout, (count, len(self._groups))
        palettes = rng.integers(len(self._palettes), size=(count, self._groups.max() + 1))
        places = rng.integers(_WIDTH, size=shape)
        values = self._palettes[palettes[:, self._groups], places]
        is_fair = rng.random((count, 1)) < 0.5
        values = np.where(
            layout.owners < 0, np.where(is_fair, 1, _WEIGHTS[places % len(_WEIGHTS)]), values
        )
        return np.where(
            layout.limits > 0, rng.integers(np.maximum(layout.limits, 1), size=shape), values
        )

    def _some_genes(self, count: int) -> Array:
        """Each symbol is as likely as any other, so that a large table does not crowd out a number."""
        groups = self._rng.integers(len(self._starts), size=count)
        return self._members[self._starts[groups] + self._rng.integers(self._counts[groups])]

    def changed(self, genes: Array, solved: Array) -> Array:
        rng, layout, (count, width) = self._rng, self._layout, genes.shape
        rows, fresh = np.arange(count), self.drawn(count)
        gene, other, way = self._some_genes(count), self._some_genes(count), rng.random((count, 1))
        borrowed = solved[rows, other] * np.where(rng.random(count) < 0.2, -1, 1)
        new = np.select(
            [way < 0.15, way < 0.3, way < 0.4],
            [
                genes + rng.choice(_STEPS, (count, 1)),
                borrowed[:, None],
                genes * rng.choice(_FACTORS, (count, 1)),
            ],
            fresh,
        )
        is_free = (layout.limits == 0) & (layout.owners >= 0) & (np.abs(new) < 1e4)
        is_short = np.abs(new * 720 - np.rint(new * 720)) < 1e-9
        reach = rng.random((count, 1))
        chosen = np.arange(width) == gene[:, None]
        chosen |= (reach < 0.3) & (self._groups == self._groups[gene][:, None])
        chosen |= (reach > 0.7) & (rng.random(genes.shape) < 2 / width)
        return np.where(chosen, np.where(is_free & is_short, new, fresh), genes)


def simple_fraction(x: float) -> Fraction:
    for limit in (1, 12, 1000, 10**5, 10**7):
        if abs((fraction := Fraction(x).limit_denominator(limit)) - x) < 2e-9 * max(1, abs(x)):
            break
    return fraction


def _intricacy(solved: Array) -> Array:
    bottoms = np.select(
        [np.abs(solved * d - np.rint(solved * d)) < 1e-9 for d in (1, 2, 12)], [0, 3, 5], 9
    )
    return (np.log2(1 + np.abs(solved)) + bottoms + (solved != 0) + 0.5 * (solved < 0)).sum(axis=1)


def simplified(scorer: Scorer, genes: Array, work: float) -> list[Array]:
    """Ever simpler solved genes that still seem to refute, the simplest last."""
    layout, limit = scorer.layout, scorer.work + work
    groups = [layout.owners == owner for owner in np.unique(layout.owners)]
    masks = np.array([*groups, *np.eye(len(genes), dtype=bool)])
    trail = [scorer(genes[None]).solved[0]]
    while scorer.work < limit:
        targets: list[Any] = [
            0,
            1,
            -1,
            2,
            np.rint(genes),
            np.trunc(genes / 2),
            np.abs(genes),
            genes - np.sign(genes),
        ]
        trials = np.concatenate([np.where(masks, target, genes) for target in targets])
        is_whole = trials == np.rint(trials)
        is_index = is_whole & (trials >= 0) & (trials < layout.limits)
        is_valid = np.where(layout.limits > 0, is_index, (layout.owners >= 0) | (trials > 0)).all(
            axis=1
        )
        trials = trials[
            is_valid & (_intricacy(trials) < _intricacy(genes[None]) + bool(layout.plan) * 3)
        ][:160]
        if not len(trials):
            break
        scores = scorer(trials)
        costs = np.where(scores.refutes, _intricacy(scores.solved), np.inf)
        if costs.min() >= _intricacy(trail[-1][None])[0] - 1e-9:
            break
        genes = trials[costs.argmin()]
        trail.append(scores.solved[costs.argmin()])
    return trail
