"""The Monte Carlo verdict on a mean. docs/verdicts.md states its guarantee and its limits."""

from __future__ import annotations

import math
import numbers
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from theorems.evidence.numbers import Array
from theorems.records.run import Outcome
from theorems.support.errors import UsageError

STANDARD_ERRORS = 7
#: No verdict is given while the variance rests on fewer than this many draws, in effect.
MIN_EFFECTIVE_DRAWS = 1000
#: With bounds: the chance that the interval ever misses the mean.
ERROR_RATE = 1e-9
MAX_REPLICATES = 1 << 22
CHUNK = 1 << 12
_ROUNDING = 1e-12


def generator(seed: int, *path: str | int) -> np.random.Generator:
    """A random stream that depends on the seed and the path alone."""
    key = [zlib.crc32(part.encode()) if isinstance(part, str) else part for part in path]
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


def check_seed(seed: object) -> None:
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise UsageError(f"The seed must be a non-negative integer, not {seed!r}.")


def looks(*, bounded: bool, chunk: int, cap: int) -> Iterator[list[tuple[int, int]]]:
    """For each look at the data, the index and size of each chunk to draw before it."""
    drawn, index, target = 0, 0, min(cap, 1 << 8 if bounded else 1 << 12)
    while drawn < cap:
        sizes = [min(chunk, target - start) for start in range(drawn, target, chunk)]
        yield list(enumerate(sizes, index))
        drawn, index, target = target, index + len(sizes), min(cap, 2 * target)


@dataclass(frozen=True)
class MeanResult:
    """What the draws say about a claimed mean. `interval` is infinite where they say nothing."""

    outcome: Outcome
    estimate: float
    interval: tuple[float, float]
    replicates: int
    message: str

    @property
    def ok(self) -> bool:
        return self.outcome == "holds"

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.outcome}: the mean is {self.estimate:.6g}, in [{low:.6g}, {high:.6g}], "
            f"from {self.replicates:,} replicates. {self.message}"
        )


class Moments:
    """Running sums of powers of several series of draws, in constant memory."""

    def __init__(self, bounds: tuple[float, float] | None) -> None:
        self.count, self._looks, self._bounds = 0, 0, bounds

    def add(self, draws: Array, magnitude: float = 0.0) -> None:
        """`draws[series, replicate]` are differences of numbers about as large as `magnitude`."""
        if not np.isfinite(draws).all():
            raise UsageError("A draw is NaN or infinite, so there is no mean to check.")
        if not self.count:
            self._centre = draws.mean(axis=1, keepdims=True)
            self._unit = np.full_like(self._centre, np.finfo(float).tiny)
            self._sums, self._magnitude = np.zeros((4, len(draws), 1)), magnitude
        self._check_bounds(draws)
        scaled = np.subtract(draws, self._centre, order="C")
        # Working in units of the largest deviation keeps fourth powers from overflowing.
        unit = np.maximum(self._unit, np.abs(scaled).max(axis=1, keepdims=True))
        self._sums *= (self._unit / unit) ** np.arange(1, 5)[:, None, None]
        self._unit = unit
        scaled /= unit
        squares = scaled * scaled
        higher = (np.einsum("sr,sr->s", squares, factor) for factor in (scaled, squares))
        self._sums[..., 0] += [scaled.sum(axis=1), squares.sum(axis=1), *higher]
        self.count += draws.shape[1]

    def _check_bounds(self, draws: Array) -> None:
        if self._bounds is not None:
            low, high = self._bounds
            slack = _ROUNDING * max(abs(low), abs(high), self._magnitude)
            if draws.min() < low - slack or draws.max() > high + slack:
                worst = draws.min() if draws.min() < low - slack else draws.max()
                raise UsageError(
                    f"A draw of {worst:.6g} lies outside the bounds [{low:g}, {high:g}]."
                )

    def look(self) -> tuple[Array, Array]:
        """Each series' mean, and the half width of its interval."""
        self._looks += 1
        n, unit = self.count, self._unit[:, 0]
        m1, m2, m3, m4 = self._sums[..., 0] / n
        second = np.maximum(m2 - m1**2, 0.0)
        fourth = m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
        mean, deviation = self._centre[:, 0] + m1 * unit, np.sqrt(second * n / (n - 1)) * unit
        floor = _ROUNDING * np.maximum(np.abs(mean), self._magnitude)
        if self._bounds is not None:
            # The empirical Bernstein bound, on both sides, shared among the series and all looks.
            log = math.log(4 * len(mean) * self._looks * (self._looks + 1) / ERROR_RATE)
            spread = self._bounds[1] - self._bounds[0]
            return mean, deviation * math.sqrt(2 * log / n) + 7 * spread * log / (
                3 * (n - 1)
            ) + floor
        is_settled = (deviation > floor) & (n * second**2 >= MIN_EFFECTIVE_DRAWS * fourth)
        return mean, np.where(
            is_settled, STANDARD_ERRORS * deviation / math.sqrt(n) + floor, np.inf
        )


def judge(relation: str, low: float, high: float, resolution: float) -> tuple[Outcome, str]:
    """The verdict on `difference relation 0`, given an interval for the difference."""
    if relation in ("ge", "gt"):
        relation, low, high = {"ge": "le", "gt": "lt"}[relation], -high, -low
    if low > 0 or (relation == "eq" and high < 0):
        return "refuted", "The claimed value lies outside the interval."
    if relation == "lt" and high < 0:
        return "holds", "The whole interval lies on the claimed side."
    if relation != "lt" and high <= resolution and (relation == "le" or low >= -resolution):
        return "holds", f"An error of more than {resolution:g} would have been seen."
    if math.isinf(high):
        return "inconclusive", (
            "The draws are constant, or a few of them dominate the variance, so their standard error "
            "means nothing. Known bounds would give a verdict."
        )
    return "inconclusive", f"The interval is still too wide for the resolution {resolution:g}."


def check_options(resolution: object, bounds: object, max_replicates: object) -> None:
    if not (isinstance(resolution, numbers.Real) and 0 < float(resolution) < math.inf):
        raise UsageError(f"The resolution must be a positive number, not {resolution!r}.")
    if not (isinstance(max_replicates, numbers.Integral) and int(max_replicates) >= 2):
        raise UsageError(
            f"max_replicates must be an integer of at least 2, not {max_replicates!r}."
        )
    if bounds is not None:
        pair = np.asarray(bounds)
        if (
            pair.shape != (2,)
            or pair.dtype.kind not in "iuf"
            or not -math.inf < pair[0] <= pair[1] < math.inf
        ):
            raise UsageError(
                f"The bounds must be two finite numbers, the lower first, not {bounds!r}."
            )


def check_mean(
    draw: Callable[[np.random.Generator, int], ArrayLike],
    *,
    equals: float | None = None,
    at_most: float | None = None,
    at_least: float | None = None,
    resolution: float,
    bounds: tuple[float, float] | None = None,
    seed: int = 0,
    max_replicates: int = MAX_REPLICATES,
) -> MeanResult:
    """Check a claim about the mean of what `draw(rng, size)` returns: `size` independent draws.

    The claim holds if it is right to within `resolution`. With `bounds` on the draws, the chance
    of a wrong verdict is at most 1e-9. Without, a huge and very rare value can go unseen.

    >>> check_mean(lambda rng, size: rng.normal(size=size) ** 2, equals=1, resolution=0.1).outcome
    'holds'
    """
    claims = {
        op: v for op, v in {"eq": equals, "le": at_most, "ge": at_least}.items() if v is not None
    }
    if not claims or (equals is not None and len(claims) > 1):
        raise UsageError("Give either equals, or one or both of at_most and at_least.")
    if not all(isinstance(v, numbers.Real) and math.isfinite(v) for v in claims.values()):
        raise UsageError(
            f"The claimed mean must be a finite number, not {[*claims.values()][-1]!r}."
        )
    check_options(resolution, bounds, max_replicates)
    check_seed(seed)
    moments = Moments(bounds)
    for chunks in looks(bounded=bounds is not None, chunk=CHUNK, cap=max_replicates):
        for index, size in chunks:
            moments.add(_checked(draw(generator(seed, "check_mean", index), size), size)[None])
        mean, half = (float(value[0]) for value in moments.look())
        verdicts = [
            judge(op, mean - half - v, mean + half - v, resolution) for op, v in claims.items()
        ]
        outcome, message = worst(verdicts)
        if outcome != "inconclusive":
            break
    return MeanResult(outcome, mean, (mean - half, mean + half), moments.count, message)


def worst(verdicts: list[tuple[Outcome, str]]) -> tuple[Outcome, str]:
    return min(verdicts, key=lambda verdict: ("refuted", "inconclusive", "holds").index(verdict[0]))


def _checked(draws: ArrayLike, size: int) -> Array:
    array = np.asarray(draws)
    if array.shape != (size,):
        raise UsageError(
            f"draw(rng, {size}) must return an array of shape ({size},), not {array.shape}."
        )
    if array.dtype.kind not in "biuf":
        raise UsageError(f"draw must return real numbers, not values of type {array.dtype}.")
    return array.astype(float)
