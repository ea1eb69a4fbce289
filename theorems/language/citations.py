"""What a step may cite, as plain data. Nothing here is checked; the kernel does that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from theorems.language.terms import Symbol, Term, TermLike, as_term


@dataclass(frozen=True, eq=False)
class Citable:
    """Something that a step can cite, as it is or through one of these rules."""

    def at(self, *values: TermLike) -> Citable:
        """Give the leading `ForAll` variables these values."""
        return Derived(self, "at", (tuple(map(as_term, values)),))

    def expected(self, *, given: Term | Sequence[Term] | None = None) -> Citable:
        """Take the expectation of both sides, or that under a condition."""
        return Derived(self, "expected", (given,))

    def summed(self, index: Symbol) -> Citable:
        """Sum both sides over one of the `ForAll` indices."""
        return Derived(self, "summed", (index,))

    def one_term(self, index: Symbol) -> Citable:
        """From `a <= b` at every index: each gap `b - a` is at most the sum of the gaps."""
        return Derived(self, "one_term", (index,))

    def given(
        self, variable: Symbol, value: Term, *, independent_of: Term | Sequence[Term]
    ) -> Citable:
        """Condition on `value`: put it in place of `variable` and average both sides."""
        return Derived(self, "given", (variable, value, independent_of))


@dataclass(frozen=True, eq=False)
class Derived(Citable):
    source: Citable
    rule: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class NamedLaw(Citable):
    name: str
    values: Mapping[str, Any] = field(default_factory=dict)


Reference: TypeAlias = Citable | Symbol


def roots(cites: Sequence[Reference]) -> Iterator[Reference]:
    """What is cited, without the rules through which it is."""
    for cited in cites:
        while isinstance(cited, Derived):
            cited = cited.source
        yield cited
