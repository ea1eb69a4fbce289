"""Weighted sums and infimal convolutions of penalties."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, number_in
from impl.penalties import _splitting
from impl.penalties._base import Argument, Leaf, Penalty, soft_threshold
from impl.penalties._separable import L0, L1, Coordinatewise


def _penalty(value: Any) -> Penalty:
    if not isinstance(value, Penalty):
        raise ValueError(f"Only penalties, such as L1(), can be combined, not {value!r}.")
    return value


def _require_convex(penalty: Penalty, what: str) -> None:
    if not penalty.is_convex:
        raise ValueError(
            f"Cannot compute the {what} of {penalty!r}: it is not convex, "
            "and no method here is sure to find the global minimum."
        )


@dataclass(frozen=True, init=False)
class WeightedSum(Penalty):
    """What `a + b` and `2.0 * a` give. `terms` holds pairs (weight, penalty).

    Sums within it are written out, equal penalties are merged, and zero weights are left out.

    >>> from impl.penalties import Ridge
    >>> (2 * (L1() + Ridge()) + L1()).terms
    ((3.0, L1()), (2.0, Ridge()))
    """

    terms: tuple[tuple[float, Penalty], ...]

    def __init__(self, terms: Iterable[tuple[float, Penalty]]) -> None:
        weights: dict[Penalty, float] = {}
        for weight, term in terms:
            weight = number_in(weight, "The weight of a penalty", 0)
            for factor, inner in term.terms if isinstance(term, WeightedSum) else [(1, term)]:
                weights[inner] = weights.get(_penalty(inner), 0.0) + weight * factor
        object.__setattr__(self, "terms", tuple((w, term) for term, w in weights.items() if w))

    def __repr__(self) -> str:
        terms = [f"{term!r}" if w == 1 else f"{w!r} * {term!r}" for w, term in self.terms]
        return " + ".join(terms) or "WeightedSum([])"

    @property
    def is_convex(self) -> bool:
        return all(term.is_convex for _, term in self.terms)

    @property
    def _is_seminorm(self) -> bool:
        return all(term._is_seminorm for _, term in self.terms)

    def _check_size(self, p: int) -> None:
        for _, term in self.terms:
            term._check_size(p)

    def _value(self, beta: Array) -> Array:
        return sum((w * term._value(beta) for w, term in self.terms), np.zeros(len(beta)))

    def _leaves(self, weight: float, argument: Argument, fresh: Iterator[int]) -> Iterator[Leaf]:
        for factor, term in self.terms:
            yield from term._leaves(weight * factor, argument, fresh)

    def _peeled(self) -> tuple[float, float, list[tuple[float, Penalty]]]:
        """The total weights of L1 and ridge, and the other terms."""
        elastic, others = np.zeros(2), []
        for weight, term in self.terms:
            if isinstance(term, Coordinatewise) and term._elastic:
                elastic += weight * np.array(term._elastic)
            else:
                others.append((weight, term))
        return elastic[0], elastic[1], others

    @cached_property
    def _stages(self) -> tuple[float, float, WeightedSum]:
        """The weights of ridge and of L1 that the proximal map takes first, and the rest."""
        l1, ridge, others = self._peeled()
        if all(isinstance(term, Coordinatewise) for _, term in others):
            # The answer has the sign of v, and on that side L1 only shifts v.
            return ridge, l1, WeightedSum(others)
        return ridge, 0, WeightedSum([(l1, L1()), *others])

    def _prox(self, v: Array, step: Array) -> Array:
        ridge, l1, rest = self._stages
        if ridge:
            v, step = v / (1 + 2 * step * ridge), step / (1 + 2 * step * ridge)
        v, others = soft_threshold(v, step * l1) if l1 else v, rest.terms
        if not others:
            return v
        if len(others) == 1:
            weight, term = others[0]
            return term._prox(v, step * weight)
        count = sum(w for w, term in others if isinstance(term, L0))
        if count and all(isinstance(term, Coordinatewise) for _, term in others):
            # L0 is constant away from 0, so each coefficient either ignores it or is 0.
            kept = WeightedSum((w, term) for w, term in others if not isinstance(term, L0))
            b = kept._prox(v, step)
            cost = count + kept._value(b.reshape(-1, 1)).reshape(b.shape)
            return np.where(step * cost < b * (v - b / 2), b, 0.0)
        _require_convex(self, "proximal map")
        return _splitting.prox(rest, v, step)

    def _conjugate(self, v: Array) -> Array:
        if not self.terms:
            return np.where(v.any(axis=1), np.inf, 0.0)
        if len(self.terms) == 1:
            weight, term = self.terms[0]
            return weight * term._conjugate(v / weight)
        l1, ridge, others = self._peeled()
        if ridge:
            rest = WeightedSum([(l1, L1()), *others])
            b = rest._prox(v / (2 * ridge), np.full((len(v), 1), 1 / (2 * ridge)))
            return np.sum(v * b, axis=1) - self._value(b)
        if self._is_seminorm:
            return _splitting.seminorm_conjugate(self, v)
        for weight, term in others:
            if isinstance(term, Coordinatewise):
                rest = WeightedSum(pair for pair in self.terms if pair[1] != term)
                return _splitting.conjugate(weight * term, rest, v)
        raise ValueError(
            f"Cannot compute the conjugate of {self!r}: a sum needs either norms alone, "
            "or a term that grows faster than a norm, such as Ridge()."
        )


Penalty._weighted_sum = WeightedSum


@dataclass(frozen=True, init=False)
class InfConvolution(Penalty):
    """The least total penalty over all ways to write beta as a sum, with one summand per part.

    >>> from impl.penalties import Ridge
    >>> huber = InfConvolution(L1(), 0.5 * Ridge())
    >>> huber([[0.5], [3]])
    array([0.125, 2.5  ])
    >>> huber.split([0.5, 3])
    (array([0., 2.]), array([0.5, 1. ]))
    """

    parts: tuple[Penalty, ...]

    def __init__(self, *parts: Penalty) -> None:
        if len(parts) < 2:
            raise ValueError("InfConvolution needs at least two penalties, as separate arguments.")
        object.__setattr__(self, "parts", tuple(map(_penalty, parts)))

    def __repr__(self) -> str:
        return f"InfConvolution{self.parts!r}"

    def split(self, beta: ArrayLike) -> tuple[Array, ...]:
        """One array for each part. They add up to beta, at the least total penalty."""
        rows, shape = self._rows(beta, "beta")
        return tuple(share.reshape(shape) + 0.0 for share in self._split(rows))

    @property
    def is_convex(self) -> bool:
        return all(part.is_convex for part in self.parts)

    @property
    def _is_seminorm(self) -> bool:
        return all(part._is_seminorm for part in self.parts)

    def _check_size(self, p: int) -> None:
        for part in self.parts:
            part._check_size(p)

    def _envelope(self) -> tuple[int, Penalty, float] | None:
        """Where one part is |b|^2 / (2 * width): its position, the other parts, and the width."""
        for k, part in enumerate(self.parts):
            l1, ridge, others = WeightedSum([(1, part)])._peeled()
            if ridge and not l1 and not others:
                rest = self.parts[:k] + self.parts[k + 1 :]
                return k, rest[0] if len(rest) == 1 else InfConvolution(*rest), 1 / (2 * ridge)
        return None

    def _split(self, beta: Array) -> list[Array]:
        if envelope := self._envelope():
            k, rest, width = envelope
            b = rest._prox(beta, np.full((len(beta), 1), width))
            shares = [b]
            if len(self.parts) > 2 and isinstance(rest, InfConvolution):
                shares = rest._split(b)
            return [*shares[:k], beta - b, *shares[k:]]
        _require_convex(self, "value")
        return _splitting.split(self, beta)

    def _value(self, beta: Array) -> Array:
        shares = zip(self.parts, self._split(beta), strict=True)
        return np.sum([part._value(share) for part, share in shares], axis=0)

    def _prox(self, v: Array, step: Array) -> Array:
        if envelope := self._envelope():
            _, rest, width = envelope
            return (width * v + step * rest._prox(v, step + width)) / (step + width)
        _require_convex(self, "proximal map")
        return _splitting.prox(self, v, step)

    def _conjugate(self, v: Array) -> Array:
        return np.sum([part._conjugate(v) for part in self.parts], axis=0)

    def _leaves(self, weight: float, argument: Argument, fresh: Iterator[int]) -> Iterator[Leaf]:
        own = [next(fresh) for _ in self.parts[1:]]
        shares = [*({k: 1} for k in own), argument | dict.fromkeys(own, -1)]
        for part, share in zip(self.parts, shares, strict=True):
            yield from part._leaves(weight, share, fresh)
