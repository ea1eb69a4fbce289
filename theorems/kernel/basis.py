"""What a checked line rests on, and the statement that a proof's lines give as a lemma."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

from theorems.kernel.extrema import parts_of, supposed_by
from theorems.kernel.moments import supposed_beyond
from theorems.language.statements import Statement, Step
from theorems.language.substitution import (
    conjuncts,
    has_conditioning,
)
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol
from theorems.language.words import And
from theorems.support.errors import StatementError


@dataclass(frozen=True)
class Basis:
    """What a fact rests on: assumptions by name, lemmas by id, and trusted facts by source."""

    assumptions: frozenset[str] = frozenset()
    lemmas: frozenset[str] = frozenset()
    trusted: frozenset[str] = frozenset()
    #: The statement's suprema and infima over sets whose existence was used.
    extrema: frozenset[Formula] = frozenset()
    #: That each expectation which it mentions or uses exists.
    moments: frozenset[Formula] = frozenset()
    #: Whether it conditions on something, so that it may fail on a null set.
    almost_surely: bool = False

    def __or__(self, other: Basis) -> Basis:
        return Basis(
            self.assumptions | other.assumptions,
            self.lemmas | other.lemmas,
            self.trusted | other.trusted,
            self.extrema | other.extrema,
            self.moments | other.moments,
            self.almost_surely or other.almost_surely,
        )


@dataclass(frozen=True)
class Line:
    """A checked step. `problem` is None if it follows from what it cites."""

    step: Step
    formula: Formula | None
    basis: Basis = field(default_factory=Basis)
    problem: str | None = None
    unshown: tuple[Formula, tuple[Formula, ...]] | None = None
    #: The formula without the suppositions under which the step stands.
    local: Formula | None = None


def reached_without(
    statement: Statement, lines: Sequence[Line], skipped: frozenset[str]
) -> Statement:
    """The parts of the conclusion that an accepted proof reaches without these assumptions."""
    if unknown := sorted(skipped - {assumption.name for assumption in statement.assumptions}):
        raise StatementError(f"the lemma has no assumption {unknown[0]}")
    reached = {
        part: line.basis
        for line in lines
        if line.formula is not None and skipped.isdisjoint(line.basis.assumptions)
        for part in conjuncts(line.formula)
    }
    parts = [part for part in conjuncts(statement.conclusion) if part in reached]
    if not parts or any(line.problem for line in lines):
        names = ", ".join(sorted(skipped))
        raise StatementError(f"the lemma's proof reaches no part of its conclusion without {names}")
    kept = tuple(a for a in statement.assumptions if a.name not in skipped)
    used = (e for e in supposed_by(statement) if any(e in reached[part].extrema for part in parts))
    weaker = Statement(statement.definitions, kept, And(*parts), tuple(used))
    return with_moments(weaker, lines, reduce(or_, (reached[part] for part in parts)))


def with_moments(statement: Statement, lines: Sequence[Line], basis: Basis) -> Statement:
    """The statement, with the expectations that a proof of it has to suppose."""
    lets = (line.step.definition for line in lines if line.step.definition)
    assumed = {assumption.name for assumption in statement.assumptions}
    existing = set(supposed_by(statement))
    steps = (n for n in lines if not (n.problem or n.step.definition))
    sound = (n for n in steps if n.basis.assumptions <= assumed and n.basis.extrema <= existing)
    shown = [(line.formula, line.basis.moments) for line in sound if line.formula is not None]
    supposed = supposed_beyond(statement, [*statement.definitions, *lets], basis.moments, shown)
    almost_surely = basis.almost_surely or any(map(has_conditioning, statement.formulas))
    return replace(statement, moments=tuple(supposed), almost_surely=almost_surely)


def witnesses_in(lines: Sequence[Line]) -> set[Symbol]:
    names = (line.step.obtains for line in lines if line.step.obtains is not None)
    return {(name.args or (name,))[0] for name in names}


def as_lemma(statement: Statement, lines: Sequence[Line]) -> Statement:
    """A lemma's symbols may take any values, so none may stand for something in its proof."""
    inner = witnesses_in(lines) | {n.step.definition.symbol for n in lines if n.step.definition}
    for moment in statement.moments:
        if not inner.isdisjoint(free_symbols(moment)):
            raise StatementError(
                f"the lemma supposes that '{parts_of(moment)[0]}' exists, which is written in the"
                " notation of its proof; bound it in a step there"
            )
    return statement
