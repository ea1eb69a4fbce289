"""Restating one claim in the symbols of another."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping

from theorems.kernel.extrema import supposed_by
from theorems.kernel.moments import averages_in
from theorems.language import operators as ops
from theorems.language.statements import Statement, as_definition, written_out
from theorems.language.substitution import (
    Lambda,
    random_symbols,
    redeclared,
    renamed_apart,
    substitute,
    walk,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Symbol, Term, TermLike, as_term, tidy
from theorems.language.words import Fixed
from theorems.support.errors import StatementError


def restate(
    lemma: Statement,
    values: Mapping[str, Term | Callable[..., TermLike]],
    local: Mapping[str, Symbol],
) -> tuple[list[tuple[str, Formula]], Formula, list[Formula]]:
    """What must be shown to use the lemma, by name; what it then gives; what it supposes to exist.

    A symbol without a value becomes the local symbol of its name. A defined symbol that has
    neither is written out.
    """
    if unknown := sorted(values.keys() - {symbol.name for symbol in lemma.symbols}):
        known = ", ".join(symbol.name for symbol in lemma.symbols)
        raise StatementError(f"The lemma has no symbol {unknown[0]}. Its symbols are: {known}.")
    obligations = [(f"the assumption {a.name}", a.formula) for a in lemma.assumptions]
    # Taken before any value is put in, since a function may drop its argument, and a mean with it.
    stated = (average for formula in lemma.essential.formulas for average in averages_in(formula))
    conclusion, extrema = lemma.conclusion, [*supposed_by(lemma), *lemma.moments, *stated]

    def is_used(symbol: Symbol) -> bool:
        nodes = [conclusion, *extrema, *(formula for _, formula in obligations)]
        return any(symbol in free_symbols(node) for node in nodes)

    for definition in reversed(lemma.definitions):
        name = definition.symbol.name
        namesake = local.get(name)
        if not is_used(definition.symbol):
            continue
        if name in values or (
            namesake is not None and _outline(namesake) == _outline(definition.symbol)
        ):
            obligations.append((f"the definition of {name}", definition.formula))
            continue
        meaning = {definition.symbol: _meaning(definition.formula)}
        obligations = [(label, substitute(formula, meaning)) for label, formula in obligations]
        conclusion = substitute(conclusion, meaning)
        extrema = [substitute(extremum, meaning) for extremum in extrema]

    replacements: dict[Symbol, Term | Lambda] = {}
    needs_fixing = []
    for symbol in sorted(lemma.symbols, key=lambda symbol: symbol.role != "size"):
        if not is_used(symbol):
            continue
        value = values.get(symbol.name, local.get(symbol.name))
        value = tidy(value) if symbol.is_size and isinstance(value, Term) else value
        if value is None:
            raise StatementError(
                f"The lemma's symbol {symbol.name} needs a value: {symbol.name}=..."
            )
        new = (
            value
            if isinstance(value, Term)
            else _as_lambda(value, symbol, lemma, replacements, local)
        )
        body = new.body if isinstance(new, Lambda) else new
        _check_fits(symbol if symbol.role == "size" else redeclared(symbol, replacements), new)
        if body.op is ops.TOGETHER and symbol in _paired(lemma):
            raise StatementError(
                f"The lemma compares a tuple with {symbol.name} in it, so that cannot be one too."
            )
        replacements[symbol] = new
        if symbol.fixed and random_symbols(body):
            fixed = Fixed(*by_name(random_symbols(body))) if isinstance(new, Lambda) else Fixed(new)
            needs_fixing.append((f"that {symbol.name} is fixed", fixed))
    restated = [(label, substitute(formula, replacements)) for label, formula in obligations]
    extrema = [substitute(extremum, replacements) for extremum in extrema]
    return needs_fixing + restated, substitute(conclusion, replacements), extrema


def _paired(lemma: Statement) -> set[Term]:
    """What stands in a tuple of an equal law. Tuples are flat, so one in its place would shift the rest."""
    formulas = (written_out(formula, lemma.definitions) for formula in lemma.formulas)
    laws = (node for formula in formulas for node, _ in walk(formula) if node.op is ops.SAMELAW)
    members = (m for law in laws for side in law.args if side.op is ops.TOGETHER for m in side.args)
    return {member.args[0] if member.op is ops.CALL else member for member in members}


def _outline(symbol: Symbol) -> tuple[str, int]:
    return symbol.role, len(symbol.shape)


def _meaning(formula: Formula) -> Term | Lambda:
    if not (definition := as_definition(formula)):
        raise StatementError(f"'{formula}' cannot be written out; give its symbol a value.")
    return definition[1]


def _arity(function: Callable[..., TermLike]) -> int | None:
    try:
        return len(inspect.signature(function).parameters)
    except ValueError:
        return None


def _as_lambda(
    function: Callable[..., TermLike],
    symbol: Symbol,
    lemma: Statement,
    replacements: Mapping[Symbol, Term | Lambda],
    local: Mapping[str, Symbol],
) -> Lambda:
    calls = (node for f in lemma.formulas for node, _ in walk(f) if node.op is ops.CALL)
    call = next((node for node in calls if node.args[0] == symbol), None)
    if call is None or _arity(function) != len(call.args) - 1:
        raise StatementError(
            f"The function given for {symbol.name} does not fit its use in the lemma."
        )
    parameters = []
    for position, argument in enumerate(call.args[1:]):
        below = getattr(argument, "below", None)
        # No identifier that an author would choose, so that the body's own symbols stay free.
        variable = Symbol(f"_argument_{position}", shape=argument.shape, fixed=True, below=below)
        parameters.append(renamed_apart(redeclared(variable, replacements), local.values()))
    return Lambda(tuple(parameters), as_term(function(*parameters)))


def _check_fits(symbol: Symbol, value: Term | Lambda) -> None:
    body = value.body if isinstance(value, Lambda) else value
    role = "function" if isinstance(value, Lambda) else getattr(value, "role", "value")
    fits = body.is_size if symbol.role == "size" else role.replace("size", "value") == symbol.role
    if not fits or body.shape != symbol.shape:
        raise StatementError(
            f"'{body}' does not have the kind and shape of the lemma's {symbol.name}."
        )
    if body.extended and not symbol.extended:
        raise StatementError(f"'{body}' may be infinite, and the lemma's {symbol.name} is real.")
    if symbol.below is not None and not body.is_index(symbol.below):
        raise StatementError(f"'{body}' is not an index below {symbol.below}, as {symbol.name} is.")
