"""Writing a world down, for a reader."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq

from theorems.evidence import tabulating
from theorems.evidence.balls import as_floats
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import Finding
from theorems.evidence.readings import comparisons, holds, readings
from theorems.evidence.recording import as_float, math_of, quantity, shown
from theorems.evidence.subject import Subject
from theorems.evidence.world import Written
from theorems.language import operators as ops
from theorems.language.substitution import substitute, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, make
from theorems.records.quantities import Listing, Quantity, is_cut, written
from theorems.records.run import Comparison, Instance, Value
from theorems.support.errors import WorldError

_MAX_OUTCOMES_SHOWN = 16
_MAX_ENTRIES_LISTED = 32
_MAX_OUTCOMES_IN_FRACTIONS = 1024


def _if_evaluable(formula: Formula, evaluator: Evaluator) -> bool | None:
    try:
        return holds(formula, evaluator)
    except WorldError:
        return None


def describe(
    subject: Subject,
    judge: Evaluator,
    finding: Finding,
    *,
    in_full: bool = True,
    to_ask: bool = False,
) -> Instance:
    """The instance for a reader: in fractions, if its values are small ones and tell the same story.

    `to_ask` is for an exercise, which leaves out the values at which a variable was merely tried.
    """
    if finding.world is not None:
        judge = subject.evaluator(finding.world)
    evaluator = (_in_fractions(subject, judge) if in_full else None) or judge
    weights = evaluator.settled(lambda look: look.weights.array)
    count = min(evaluator.outcomes, _MAX_OUTCOMES_SHOWN)
    steps = {
        number: _comparisons(formula, evaluator)
        for number, formula in subject.steps.items()
        if in_full
    }
    with np.errstate(all="ignore"):
        values = [
            _value(symbol, subject, evaluator, count, to_ask)
            for symbol in _symbols_in_order(subject)
        ]
    return Instance(
        outcomes=evaluator.outcomes,
        probabilities=[shown(weight) for weight in weights[:count]],
        weights=list(map(quantity, weights[:count])),
        in_fractions=evaluator is not judge,
        values=[value for value in values if value],
        conclusion=_worked(subject.statement.conclusion, evaluator, to_ask),
        broken=[
            c for formula in finding.broken for c in _comparisons(formula, evaluator) if not c.holds
        ],
        steps={number: found for number, found in steps.items() if found},
    )


def _comparisons(formula: Formula, evaluator: Evaluator, to_ask: bool = False) -> list[Comparison]:
    try:
        return comparisons(formula, evaluator, to_ask=to_ask)
    except WorldError:
        return []


def _worked(conclusion: Formula, evaluator: Evaluator, to_ask: bool) -> list[Comparison]:
    """Each comparison, with its numbers put in where they are all simple fractions."""
    found = _comparisons(conclusion, evaluator, to_ask)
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
            len(v) == 1 and isinstance(v[0], fmpq) and v[0].q < 10**4 and abs(v[0].p) < 10**18
            for v in values.values()
        ):
            filled = substitute(
                reading.formula,
                {symbol: Number(Fraction(str(v[0]))) for symbol, v in values.items()},
            )
            if comparison.sides and not all(isinstance(side, Number) for side in filled.args):
                comparison.worked = math_of(
                    filled if comparison.holds else _denied(filled), decimals=False
                )
    return found


def _denied(relation: Formula) -> Formula:
    return (
        make(ops.DENIED[relation.op], *relation.args)
        if len(relation.args) == 2
        else make(ops.NOT, relation)
    )


def _in_fractions(subject: Subject, judge: Evaluator) -> Evaluator | None:
    entries = sum(map(_size, judge.world.values.values()))
    if judge.outcomes > _MAX_OUTCOMES_IN_FRACTIONS or entries > 40_000:
        return None
    nearby = subject.evaluator(judge.world, rounded="nearby or ball")
    defined = (definition.formula for definition in subject.given_definitions(judge).values())
    formulas = [*defined, *subject.assumptions.values(), subject.statement.conclusion]
    agrees = all(_if_evaluable(f, nearby) == _if_evaluable(f, judge) for f in formulas)
    return nearby if agrees else None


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
    return Value(symbol.name, math_of(symbol), spelt, is_defined, quantities=list(quantities))


def _value(
    symbol: Symbol, subject: Subject, evaluator: Evaluator, count: int, to_ask: bool
) -> Value | None:
    if isinstance(made := evaluator.world.values.get(symbol.name), Written):
        shown_as = made.formulas if symbol.role == "set" else tabulating.of_written(made)
        return _recorded(symbol, shown_as[:count], evaluator)
    try:
        if symbol.role == "set":
            members = evaluator.settled(lambda look: look.members(symbol).array)
            listed = Listing(tuple(map(quantity, members[:12])), "set", len(members) > 12)
            return _recorded(symbol, [listed], evaluator)
        if symbol.role == "function":
            if evaluator.outcomes > count:
                return None
            # The table is all that a reader knows of a function that has no definition.
            at_listed = not to_ask or symbol not in evaluator.definitions
            tables = tabulating.where_used(
                symbol, subject.statement, evaluator, at_listed=at_listed
            )
            return _recorded(symbol, tables, evaluator) if tables else None
        array = evaluator.term(symbol)
    except WorldError:
        return None
    rows = list(map(quantity, array[:count]))
    is_constant = len(set(rows)) == 1 and bool(np.all(as_floats(array) == as_floats(array[:1])))
    value = _recorded(symbol, rows[:1] if is_constant else rows, evaluator)
    if not symbol.shape:
        mean = evaluator.settled(lambda look: look.mean(look.term(symbol)).array)[0]
        value.mean, value.number, value.expectation = shown(mean), as_float(mean), quantity(mean)
    elif (
        is_constant and array.ndim == 2 and is_cut(rows[0]) and len(array.T) <= _MAX_ENTRIES_LISTED
    ):
        value.all_entries = list(map(quantity, array[0]))
        value.entries = list(map(written, value.all_entries))
    return value
