"""What the numerical checks evaluate."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.world import World
from theorems.language.statements import Definition, Statement
from theorems.language.terms import Formula
from theorems.support.errors import WorldError


@dataclass(frozen=True)
class Subject:
    statement: Statement
    #: The claim's definitions, and those of its proof.
    definitions: tuple[Definition, ...]
    #: The accepted and the trusted lines of the proof, by number.
    steps: Mapping[int, Formula]
    #: Every name to which a world may give a value.
    names: frozenset[str]

    def check_names(self, world: object) -> World:
        if not isinstance(world, World):
            raise WorldError(f"A model must return a World, not {type(world).__name__}.")
        if unknown := sorted(world.values.keys() - self.names):
            raise WorldError(
                f"The world gives a value to {unknown[0]}, which is no symbol of the claim."
            )
        return world

    def evaluator(self, world: object, **options: Any) -> Evaluator:
        return Evaluator(self.check_names(world), self.definitions, **options)

    @property
    def assumptions(self) -> dict[str, Formula]:
        return {assumption_label(a.name): a.formula for a in self.statement.assumptions}

    def given_definitions(self, evaluator: Evaluator) -> dict[str, Definition]:
        """Those of the symbols whose values the world gives, which are checked against them."""
        given = (d for d in self.definitions if d.symbol in evaluator.values)
        return {f"the definition of {d.symbol.name}": d for d in given}


def assumption_label(name: str) -> str:
    return f"the assumption {name}"
