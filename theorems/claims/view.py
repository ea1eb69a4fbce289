"""A claim as everything outside the builder reads it: frozen, and equal only to the same content."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from theorems.claims.figures import Figure
from theorems.evidence.simulation import Simulation
from theorems.evidence.world import World
from theorems.language.citations import Derived, NamedLaw, Reference, roots
from theorems.language.statements import Definition, Statement, Step
from theorems.language.substitution import walk
from theorems.language.symbols import declared_with, free_symbols
from theorems.language.terms import Formula, Node, Symbol
from theorems.language.words import ForAll
from theorems.records.run import Kind

Model: TypeAlias = Callable[..., World]


@dataclass(frozen=True, eq=False)
class Check:
    """A check that has not run yet."""

    kind: Kind
    name: str
    text: str
    model: Model | Simulation | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    drops: str | None = None
    #: What to evaluate in place of the whole conclusion.
    conclusion: Formula | None = None


@dataclass(frozen=True)
class Part:
    """A claim's own statement, or one of its remarks, with its proof and checks."""

    #: None for the claim's own.
    name: str | None
    text: str
    statement: Statement
    #: In a remark, they begin with those of its claim's steps that it rests on.
    steps: tuple[Step, ...]
    checks: tuple[Check, ...]
    #: Why dropping an assumption has no counterexample, by the assumption's name.
    excuses: tuple[tuple[str, str], ...]

    @property
    def definitions(self) -> tuple[Definition, ...]:
        """Those of the statement, and then those of its proof."""
        lets = (step.definition for step in self.steps if step.definition)
        return (*self.statement.definitions, *lets)


@dataclass(frozen=True)
class ClaimView:
    #: The builder. It tells apart two claims that differ only in their symbols' descriptions.
    source: object
    id: str
    title: str
    title_ja: str
    idea: str
    theorem: str
    #: The part of the conclusion, counted from 0, that is the main result.
    lead: int
    generalises: tuple[str, ...]
    number: str | None
    fallacy: bool
    truth: str | None
    file: str | None
    main: Part
    remarks: tuple[Part, ...]
    figures: tuple[Figure, ...]
    #: Facts from the literature, each with its source.
    cited: tuple[tuple[str, str], ...]

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.main, *self.remarks)

    def symbols_of(self, part: Part) -> list[Symbol]:
        """Those that a reader of this part has before them."""
        introduced = (step.definition.symbol for step in part.steps if step.definition)
        return list(
            dict.fromkeys([*self.main.statement.symbols, *part.statement.symbols, *introduced])
        )

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the symbols in all its parts, which may share their models."""
        formulas: list[Formula | None] = []
        for part in self.parts:
            formulas += part.statement.formulas
            formulas += [
                ForAll(s.variables, s.formula) for s in part.steps if s.formula is not None
            ]
            formulas += [check.conclusion for check in part.checks]
        places = (place for formula in formulas if formula is not None for place in walk(formula))
        symbols = {s for node, bound in places for s in (node, *bound) if isinstance(s, Symbol)}
        return frozenset(symbol.name for symbol in symbols.union(*map(declared_with, symbols)))


def with_needed(own: list[Step], earlier: list[Step]) -> tuple[Step, ...]:
    """A remark's steps, after those of its claim's that it rests on."""
    steps, needed = list(own), set().union(*map(_mentioned, own))
    for step in reversed(earlier):
        named = step.definition.symbol if step.definition else step.obtains
        if step in needed or (named is not None and (named.args or (named,))[0] in needed):
            steps.insert(0, step)
            needed |= _mentioned(step)
    return tuple(steps)


def _mentioned(step: Step) -> set[Reference]:
    """The steps that a step cites, and the symbols in all that it writes."""
    written: list[object] = [step.formula, *step.values.values(), *step.witnesses]
    for cited in step.cited:
        while isinstance(cited, Derived):
            for argument in cited.arguments:
                written += argument if isinstance(argument, tuple | list) else [argument]
            cited = cited.source
        written += cited.values.values() if isinstance(cited, NamedLaw) else ()
    symbols = (free_symbols(node) for node in written if isinstance(node, Node))
    return {*roots(step.cited), *step.within}.union(*symbols)
