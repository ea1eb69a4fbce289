"""The global minimum for a penalty that adds up a concave, rising function of each |bⱼ|.

On a box, the chords from the ends of each side to zero lie below the penalty, and they make
the problem a bounded lasso. A box is dropped once that shows it holds nothing better.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from impl._checks import Array
from impl.solvers._many_small import descend
from impl.solvers._problem import ROUNDING, column_sizes, mean_square

MAX_FEATURES = 12
_MAX_BOXES, _MAX_LEVELS, _BLOCK = 400_000, 600, 4096


def branch_and_bound(
    X: Array, y: Array, cost: Callable[[Array], Array], lams: Array, start: Array, target: float
) -> list[tuple[Array, float]]:
    """For each lam, the best b found for mean((y - X @ b)²) + lam * Σ cost(b), and a lower bound.

    The searches go in step, since a few boxes take as long to relax as a hundred.
    """
    boxes, error, paid = _Boxes(X, y, cost), mean_square(y - X @ start), cost(start).sum()
    searches = [_Search(boxes, lam, start, error + lam * paid, target) for lam in lams.tolist()]
    for _ in range(_MAX_LEVELS):
        if not (running := [s for s in searches if s.waiting.size and s.seen <= _MAX_BOXES]):
            break
        blocks = [search.waiting[..., :_BLOCK] for search in running]
        nodes, counts = np.concatenate(blocks, axis=2), [block.shape[2] for block in blocks]
        weights = np.repeat([search.lam for search in running], counts)
        nodes[2], *found = boxes.relax(nodes[:2], nodes[2], weights)
        for search, count, end in zip(running, counts, itertools.accumulate(counts), strict=True):
            search.branch(*(array[..., end - count : end] for array in (nodes, *found)))
    return [(s.best, 0.0 if s.waiting.size else s.lower) for s in searches]


class _Search:
    def __init__(
        self, boxes: _Boxes, lam: float, start: Array, upper: float, target: float
    ) -> None:
        self.lam, self.target, self.seen = lam, target, 0
        self.best, self.upper, self.lower = start, upper, np.inf
        ends = boxes.reach * (boxes.size + np.sqrt(upper))
        # The first axis holds the low ends, the high ends, and a point in between.
        self.waiting = np.stack([-ends, ends, np.clip(start, -ends, ends)])[..., None]

    def branch(self, nodes: Array, values: Array, bounds: Array, shortfall: Array) -> None:
        """Drop or split the boxes at the head of the queue, which have been relaxed."""
        if values.min() < self.upper:
            self.best, self.upper = nodes[2, :, values.argmin()].copy(), values.min()
        alive = ~(bounds >= self.upper - self.target / 2)
        self.lower = min(self.lower, bounds[~alive].min(initial=np.inf))
        # Where the chords are not to blame for a weak bound, the box only needs more descent.
        split = alive & (2 * shortfall.sum(axis=0) >= values - bounds)
        below, above = nodes[..., split], nodes[..., split]
        side, each = shortfall[:, split].argmax(axis=0), np.arange(split.sum())
        below[1, side, each] = above[0, side, each] = below[2, side, each]
        queue = self.waiting[..., len(alive) :], nodes[..., alive & ~split], below, above
        self.waiting, self.seen = np.concatenate(queue, axis=2), self.seen + len(alive)


class _Boxes:
    def __init__(self, X: Array, y: Array, cost: Callable[[Array], Array]) -> None:
        reduced = np.linalg.qr(np.column_stack([X, y]), mode="r") / np.sqrt(len(y))
        self.X, self.y, self.cost = reduced[:, :-1], reduced[:, -1:], cost
        self.gram, self.moments = (self.X.T @ self.X)[..., None], self.X.T @ self.y
        self.sizes, self.size = column_sizes(X), np.sqrt(mean_square(y))
        self.reach, self.has_full_rank = _reach(self.X, self.sizes, max(X.shape) * ROUNDING)

    def relax(self, box: Array, start: Array, lams: Array) -> tuple[Array, Array, Array, Array]:
        """For each box: a point, its objective, a lower bound, and each chord's shortfall."""
        corners = np.stack([box[0], box[1], np.clip(0, *box)])
        heights, kink = lams * self.cost(corners), corners[2]
        widths = corners[:2] - kink
        slopes = (heights[:2] - heights[2]) / np.where(widths, widths, 1)
        slopes = np.where(widths, slopes, slopes[::-1])
        coef = descend(self.gram, self.moments, start, slopes / 2, box)
        residual = self.y - self.X @ coef
        error, pull = np.sum(residual**2, axis=0), 2 * self.X.T @ residual
        left = np.where(coef > kink, slopes[1], slopes[0])
        chord, paid = heights[2] + left * (coef - kink), lams * self.cost(coef)
        # The error lies above its tangent plane, and a concave function is least at a corner.
        steps, noise = corners - coef, ROUNDING * self.size * self.sizes[:, None]
        least = np.min(heights - pull * steps - noise * np.abs(steps), axis=0).sum(axis=0)
        if self.has_full_rank:
            # The error's curvature limits what a leftover slope can gain, however wide the box.
            left = np.where(coef > box[0], left, -np.inf)
            right = np.where(coef < box[1], np.where(coef < kink, slopes[0], slopes[1]), np.inf)
            leftover = np.abs(pull - np.clip(pull, left, right)) + noise
            least = np.maximum(least, chord.sum(axis=0) - (self.reach @ leftover / 2) ** 2)
        rounding = ROUNDING * self.size * (self.size + self.sizes @ np.abs(coef))
        return coef, error + paid.sum(axis=0), error + least - rounding, paid - chord


def _reach(X: Array, sizes: Array, cutoff: float) -> tuple[Array, bool]:
    """Bounds on each |bⱼ| / ‖X @ b‖, and whether the non-zero columns are independent.

    The penalty is concave along any direction that leaves X @ b alone, so some minimiser uses
    only independent columns. The bound is the worst over the largest sets of such columns.
    """
    divisors, reach = np.where(sizes, sizes, np.inf), np.zeros(len(sizes))
    if rank := np.linalg.matrix_rank(X / divisors, cutoff):
        subsets = np.array(list(itertools.combinations(range(len(sizes)), rank)))
        _, singular, right = np.linalg.svd((X / divisors).T[subsets].mT, full_matrices=False)
        kept = singular[:, -1] >= min(cutoff, singular[:, -1].max())
        lengths = np.linalg.norm(right[kept] / singular[kept, :, None], axis=1)
        np.maximum.at(reach, subsets[kept], lengths)
    return reach / divisors, rank == np.count_nonzero(sizes)
