"""A statement as plain data: its definitions, assumptions and conclusion."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from theorems.language import operators as ops
from theorems.language.citations import Citable, Reference
from theorems.language.substitution import (
    Lambda,
    random_symbols,
    sealed_symbols,
    strip_forall,
    substitute,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Symbol, Term, TermLike, as_term, make
from theorems.language.words import Eq, ForAll, bind
from theorems.support.errors import StatementError


@dataclass(frozen=True, eq=False)
class Assumption(Citable):
    name: str
    formula: Formula
    text: str


@dataclass(frozen=True, eq=False)
class Definition:
    symbol: Symbol
    variables: tuple[Symbol, ...]
    body: Term

    @cached_property
    def formula(self) -> Formula:
        if self.symbol.role == "function":
            return ForAll(self.variables, Eq(self.symbol(*self.variables), self.body))
        left = self.symbol[self.variables] if self.variables else self.symbol
        return ForAll(self.variables, Eq(left, self.body))

    @cached_property
    def admits_random(self) -> bool:
        """Whether its variables stand outside every expectation."""
        return sealed_symbols(self.body).isdisjoint(self.variables)

    @cached_property
    def as_array(self) -> Term:
        """The whole value of a symbol that is not a function."""
        return bind(ops.ARRAY, self.body, self.variables)


def definition(
    name: str,
    body: TermLike,
    about: str,
    latex: str | None,
    of: Symbol | Sequence[Symbol],
    at: Symbol | Sequence[Symbol],
) -> Definition:
    term = as_term(body)
    parameters, indices = (tuple(v) if isinstance(v, tuple | list) else (v,) for v in (of, at))
    if parameters and indices:
        raise StatementError(f"{name}: give of= for a function or at= for an array, not both.")
    if any(getattr(index, "below", None) is None for index in indices):
        raise StatementError(f"{name}: at= takes one or two Index symbols.")
    if len(set(parameters + indices)) < len(parameters + indices):
        raise StatementError(f"{name}: a variable is listed twice.")
    term = make(ops.FINITE, term) if indices else term
    shape = (*(index.below for index in indices), *term.shape)
    role: Any = "function" if parameters else "value"
    symbol = Symbol(
        name,
        role,
        shape,
        not random_symbols(term),
        latex=latex,
        about=about,
        extended=term.extended,
    )
    return Definition(symbol, parameters + indices, term)


@dataclass(frozen=True)
class Statement:
    definitions: tuple[Definition, ...]
    assumptions: tuple[Assumption, ...]
    conclusion: Formula
    #: Extrema over sets that the formulas no longer mention, and that must exist all the same.
    supposed: tuple[Formula, ...] = ()
    #: Expectations that its proof supposes to exist, written in the same way.
    moments: tuple[Formula, ...] = ()
    #: Whether it or its proof conditions on something, so that it holds off a null set.
    almost_surely: bool = False

    @property
    def formulas(self) -> list[Formula]:
        defined = [definition.formula for definition in self.definitions]
        return [*defined, *(assumed.formula for assumed in self.assumptions), self.conclusion]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return by_name(
            frozenset().union(*map(free_symbols, [*self.formulas, *self.supposed, *self.moments]))
        )

    @cached_property
    def essential(self) -> Statement:
        """Without the definitions that neither its assumptions nor its conclusion use."""
        formulas = [self.conclusion, *(assumption.formula for assumption in self.assumptions)]
        used, kept = set().union(*map(free_symbols, formulas)), []
        for defined in reversed(self.definitions):
            if defined.symbol in used:
                kept.append(defined)
                used |= free_symbols(defined.formula)
        return Statement(tuple(reversed(kept)), self.assumptions, self.conclusion)

    @property
    def computed(self) -> list[Symbol]:
        """The outputs of programs that it depends on."""
        return [symbol for symbol in self.essential.symbols if symbol.computed]

    def symbol_table(self) -> dict[str, Symbol]:
        """The symbols by name, once the statement is known to be well formed."""
        table: dict[str, Symbol] = {}
        for symbol in self.symbols:
            if table.setdefault(symbol.name, symbol) != symbol:
                raise StatementError(f"Two different symbols are both named {symbol.name}.")
            if symbol.over is not None:
                raise StatementError(
                    f"The variable {symbol.name} must be bound by ForAll, Sup or Inf."
                )
        seen: set[Symbol] = set()
        for definition in self.definitions:
            seen |= free_symbols(definition.body)
            if definition.symbol in seen:
                raise StatementError(
                    f"{definition.symbol.name} is defined twice, or in terms of itself."
                )
            seen.add(definition.symbol)
        return table


def as_definition(formula: Formula) -> tuple[Symbol, Term | Lambda] | None:
    """What the formula defines, if it reads `x = ...`, `x[i] = ...` or `f(u) = ...`."""
    variables, body = strip_forall(formula)
    if (
        body.op is not ops.EQ
        or len(set(variables)) < len(variables)
        or any(v.over for v in variables)
    ):
        return None
    left, right = body.args[0], body.args[-1]
    symbol, *arguments = left.args if left.op in (ops.ENTRY, ops.CALL) else [left]
    if not isinstance(symbol, Symbol) or arguments != variables or left.shape != right.shape:
        return None
    if symbol in variables or symbol in free_symbols(right) or symbol.role == "size":
        return None
    if left.op is ops.ENTRY and [v.below for v in variables] != list(
        symbol.shape[: len(variables)]
    ):
        return None
    if left.op is ops.CALL:
        return symbol, Lambda(tuple(variables), right)
    for variable in reversed(variables):
        right = make(ops.ARRAY, variable, right)
    return symbol, right


@dataclass(frozen=True, eq=False)
class Step(Citable):
    """One line of a proof. `kind` is step, let, suppose, trusted, lemma or qed."""

    kind: str
    reason: str
    cites: tuple[Reference, ...] = ()
    formula: Formula | None = None
    definition: Definition | None = None
    #: A claim or its id. The kernel asks its caller what that states.
    lemma: Any = None
    without: frozenset[str] = frozenset()
    values: Mapping[str, Term | Callable[..., TermLike]] = field(default_factory=dict)
    #: The suppositions under which it stands, outermost first, and the variables that it fixes.
    within: tuple[Step, ...] = ()
    variables: tuple[Symbol, ...] = ()
    #: Values for the goal's "for some", and the index on which to use induction.
    witnesses: tuple[Term, ...] = ()
    induction: Symbol | None = None
    #: A fact whose conditions the step shows, and a new name for what its formula says exists.
    uses: Citable | None = None
    obtains: Term | None = None

    @property
    def cited(self) -> tuple[Reference, ...]:
        return self.cites if self.uses is None else (self.uses, *self.cites)


def written_out(node: Any, definitions: Sequence[Definition]) -> Any:
    """With each defined symbol replaced by its definition, where that can be done."""
    for defined in reversed(definitions):
        if defined.symbol in free_symbols(node) and (meaning := as_definition(defined.formula)):
            with suppress(StatementError):
                node = substitute(node, dict([meaning]))
    return node
