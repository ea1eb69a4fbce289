"""Checking a statement on one finite world, and writing that world down."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from theorems.evidence.axes import TOP
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.numbers import Array, as_float, quantity, shown
from theorems.evidence.readings import Reading, comparisons, holds, math, plainly, readings
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.statements import Definition, Statement
from theorems.language.substitution import free_symbols, substitute, walk
from theorems.language.terms import Formula, Number, Symbol, make
from theorems.records.quantities import Listing, Quantity, is_cut, written
from theorems.records.run import Comparison, Instance, Outcome, Value
from theorems.support.errors import NotEvaluable, WorldError

_MAX_OUTCOMES_SHOWN = 16
_MAX_ENTRIES_LISTED = 32
_MAX_OUTCOMES_IN_FRACTIONS = 1024


@dataclass(frozen=True)
class Subject:
    """What the numerical checks evaluate."""

    statement: Statement
    #: The claim's definitions, and those of its proof.
    definitions: tuple[Definition, ...]
    #: The accepted and the trusted lines of the proof, by number.
    steps: Mapping[int, Formula]
    #: Every name to which a world may give a value.
    names: frozenset[str]

    def evaluator(self, world: object, **options: object) -> Evaluator:
        if not isinstance(world, World):
            raise WorldError(f"A model must return a World, not {type(world).__name__}.")
        if unknown := sorted(world.values.keys() - self.names):
            raise WorldError(
                f"The world gives a value to {unknown[0]}, which is no symbol of the claim."
            )
        return Evaluator(world, self.definitions, **options)  # type: ignore[arg-type]

    def premises(self, evaluator: Evaluator) -> dict[str, Formula]:
        """The assumptions, and the definitions of the symbols whose values the world gives."""
        given = [d for d in self.definitions if d.symbol in evaluator.values]
        return {f"the definition of {d.symbol.name}": d.formula for d in given} | {
            assumption_label(a.name): a.formula for a in self.statement.assumptions
        }


def assumption_label(name: str) -> str:
    return f"the assumption {name}"


@dataclass
class Finding:
    outcome: Outcome
    message: str = ""
    conclusion: list[Reading] = field(default_factory=list)
    broken: list[Formula] = field(default_factory=list)


def examine(
    subject: Subject, evaluator: Evaluator, *, drops: str | None = None, steps: bool = True
) -> Finding:
    """Evaluate the premises, the conclusion and the steps. `drops` is an assumption that must fail."""
    premises = subject.premises(evaluator)
    broken = {
        label: formula for label, formula in premises.items() if not holds(formula, evaluator)
    }
    dropped = assumption_label(drops) if drops else None
    if missed := [label for label in broken if label != dropped]:
        message = f"The instance misses {' and '.join(missed)}, which it was built to meet."
        return Finding("error", message, broken=[broken[label] for label in missed])
    if dropped and dropped not in broken:
        return Finding("error", f"The instance meets {dropped}, which it was built to break.")
    conclusion = readings(subject.statement.conclusion, evaluator)
    if not all(reading.holds for reading in conclusion):
        return Finding("refuted", "The conclusion fails.", conclusion, list(broken.values()))
    for number, formula in subject.steps.items() if steps and not drops else ():
        if _if_evaluable(formula, evaluator) is False:
            message = (
                f"Line {number} of the proof is false on an instance that meets every assumption."
            )
            return Finding("error", message, conclusion, [formula])
    return Finding("holds", "", conclusion, list(broken.values()))


def _if_evaluable(formula: Formula, evaluator: Evaluator) -> bool | None:
    try:
        return holds(formula, evaluator)
    except WorldError:
        return None


def describe(subject: Subject, world: World, finding: Finding, *, in_full: bool = True) -> Instance:
    """The instance for a reader: in fractions, if its values are small ones and tell the same story."""
    floats = subject.evaluator(world)
    evaluator = (_in_fractions(subject, world, floats) if in_full else None) or floats
    count = min(evaluator.outcomes, _MAX_OUTCOMES_SHOWN)
    steps = {
        number: _comparisons(formula, evaluator)
        for number, formula in subject.steps.items()
        if in_full
    }
    with np.errstate(all="ignore"):
        values = [
            _value(symbol, subject, evaluator, count) for symbol in _symbols_in_order(subject)
        ]
    return Instance(
        outcomes=evaluator.outcomes,
        probabilities=[shown(weight) for weight in evaluator.weights[:count]],
        weights=list(map(quantity, evaluator.weights[:count])),
        in_fractions=evaluator is not floats,
        values=[value for value in values if value],
        conclusion=_worked(subject.statement.conclusion, evaluator),
        broken=[
            c for formula in finding.broken for c in comparisons(formula, evaluator, failing=True)
        ],
        steps={number: found for number, found in steps.items() if found},
    )


def _comparisons(formula: Formula, evaluator: Evaluator) -> list[Comparison]:
    try:
        return comparisons(formula, evaluator)
    except WorldError:
        return []


def _worked(conclusion: Formula, evaluator: Evaluator) -> list[Comparison]:
    """Each comparison, with its numbers put in where they are all simple fractions."""
    found = _comparisons(conclusion, evaluator)
    for comparison, reading in zip(
        found, readings(conclusion, evaluator) if found else [], strict=True
    ):
        symbols = free_symbols(reading.formula)
        is_plain = not reading.scope.bound and not any(
            node.op.binds or not node.op.admits_random for node, _ in walk(reading.formula)
        )
        if not is_plain or any(s.shape or s.role in ("function", "set") for s in symbols):
            continue
        values = {symbol: evaluator.term(symbol) for symbol in symbols}
        if all(
            len(v) == 1 and isinstance(v[0], int | Fraction) and v[0].denominator < 10**4
            for v in values.values()
        ):
            filled = substitute(
                reading.formula, {symbol: Number(v[0]) for symbol, v in values.items()}
            )
            if comparison.sides and not all(isinstance(side, Number) for side in filled.args):
                comparison.worked = math(
                    filled if comparison.holds else _denied(filled), decimals=False
                )
    return found


def _denied(relation: Formula) -> Formula:
    return (
        make(ops.DENIED[relation.op], *relation.args)
        if len(relation.args) == 2
        else make(ops.NOT, relation)
    )


def _in_fractions(subject: Subject, world: World, floats: Evaluator) -> Evaluator | None:
    if (
        floats.outcomes > _MAX_OUTCOMES_IN_FRACTIONS
        or sum(map(_size, world.values.values())) > 40_000
    ):
        return None
    exact = subject.evaluator(world, in_fractions=True)
    formulas = [*subject.premises(floats).values(), subject.statement.conclusion]
    agrees = all(_if_evaluable(f, exact) == _if_evaluable(f, floats) for f in formulas)
    return exact if agrees else None


def _size(value: object) -> int:
    return 0 if callable(value) else int(np.size(value))  # type: ignore[arg-type]


def _symbols_in_order(subject: Subject) -> list[Symbol]:
    statement = subject.statement
    defined = [definition.symbol for definition in statement.definitions]
    mentioned = (node for formula in statement.formulas for node, _ in walk(formula))
    primitive = set(statement.symbols) - set(defined)
    ordered = [node for node in mentioned if node in primitive]
    sizes = [symbol for symbol in statement.symbols if symbol.role == "size"]
    return list(dict.fromkeys([*sizes, *ordered, *defined]))


def _recorded(symbol: Symbol, quantities: Sequence[Quantity], evaluator: Evaluator) -> Value:
    spelt, is_defined = list(map(written, quantities)), symbol in evaluator.definitions
    return Value(symbol.name, math(symbol), spelt, is_defined, quantities=list(quantities))


def _value(symbol: Symbol, subject: Subject, evaluator: Evaluator, count: int) -> Value | None:
    try:
        if symbol.role == "set":
            members = evaluator.values.members(symbol)
            listed = Listing(tuple(map(quantity, members[:12])), "set", len(members) > 12)
            return _recorded(symbol, [listed], evaluator)
        if symbol.role == "function":
            return _function_value(symbol, subject, evaluator, count)
        array = evaluator.term(symbol)
    except NotEvaluable:
        return None
    rows = list(map(quantity, array[:count]))
    is_constant = bool(np.all(array == array[:1]))
    value = _recorded(symbol, rows[:1] if is_constant else rows, evaluator)
    if not symbol.shape:
        mean = evaluator.mean(array)[0]
        value.mean, value.number, value.expectation = shown(mean), as_float(mean), quantity(mean)
    elif (
        is_constant and array.ndim == 2 and is_cut(rows[0]) and len(array.T) <= _MAX_ENTRIES_LISTED
    ):
        value.all_entries = list(map(quantity, array[0]))
        value.entries = list(map(written, value.all_entries))
    return value


def _function_value(
    symbol: Symbol, subject: Subject, evaluator: Evaluator, count: int
) -> Value | None:
    """A function of one variable, listed at the values that the variable runs over."""
    for node, bound in (pair for formula in subject.statement.formulas for pair in walk(formula)):
        if (
            node.op is ops.CALL
            and node.args[0] == symbol
            and len(node.args) == 2
            and node.args[1] in bound
        ):
            choices = evaluator.values.choices(node.args[1])
            table = evaluator.term(node, TOP.binding({node.args[1]: choices}))
            if table.ndim == 2 and len(table) == len(choices) <= 8:
                return _recorded(
                    symbol, [_pairs(choices, row) for row in table.T[:count]], evaluator
                )
    return None


def _pairs(arguments: Array, values: Array) -> Listing:
    pairs = zip(map(plainly, arguments), map(quantity, values), strict=True)
    return Listing(tuple(Listing(pair, "pair") for pair in pairs), "function")
