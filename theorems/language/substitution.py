"""Randomness, and substitution that captures nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from theorems.language import operators as ops
from theorems.language.spelling import spelling
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Node, Symbol, Term, make
from theorems.support.errors import StatementError
from theorems.support.work import spend


class RandomUnderExpectation(StatementError):
    """A variable stands for one value, so under E it cannot be replaced by something random."""


@dataclass(frozen=True)
class Lambda:
    """What replaces a function symbol."""

    parameters: tuple[Symbol, ...]
    body: Term


Replacements: TypeAlias = Mapping[Symbol, Term | Lambda]


def mentioned_by(value: Term | Lambda) -> frozenset[Symbol]:
    if isinstance(value, Lambda):
        return free_symbols(value.body) - set(value.parameters)
    return free_symbols(value)


def random_symbols(node: Node, apart_from: Collection[Term] = ()) -> frozenset[Symbol]:
    """The symbols through which `node` depends on the outcome, other than within `apart_from`."""
    spend(1)
    if not node.op.may_be_random or node in apart_from:
        return frozenset()
    if isinstance(node, Symbol):
        return frozenset() if node.fixed else frozenset({node})
    if node.op.conditional:
        return random_symbols(node.args[-1], apart_from)
    if node.op.binds:
        apart_from = [term for term in apart_from if node.args[0] not in free_symbols(term)]
    return frozenset().union(*(random_symbols(arg, apart_from) for arg in node.args))


def sealed_symbols(node: Node) -> frozenset[Symbol]:
    """The free symbols that occur under an expectation or in a statement about laws."""
    spend(1)
    if not node.op.admits_random:
        return free_symbols(node)
    inside = frozenset().union(*map(sealed_symbols, node.args))
    return inside - {node.args[0]} if node.op.binds else inside


def walk(node: Node, bound: tuple[Symbol, ...] = ()) -> Iterator[tuple[Any, tuple[Symbol, ...]]]:
    """Every node, with the variables that are bound around it."""
    pending = [(node, bound)]
    while pending:
        spend(2)
        node, bound = pending.pop()
        yield node, bound
        if node.op.binds:
            pending.append((node.args[1], (*bound, node.args[0])))
        elif node.args:
            pending += [(arg, bound) for arg in reversed(node.args)]


def has_conditioning(node: Node) -> bool:
    return any(inner.op.conditional for inner, _ in walk(node))


def is_about_outcomes(formula: Formula) -> bool:
    """Whether changing values on a null set can change it, as it can whether something is fixed."""
    held = (arg for node, _ in walk(formula) if node.op is ops.FIXED for arg in node.args)
    return any(map(random_symbols, (formula, *held)))


def conjuncts(formula: Formula) -> list[Formula]:
    if formula.op is ops.AND:
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def comparisons_in(formula: Formula) -> list[Formula]:
    """The formula as single comparisons, each under its own quantifiers and conditions."""
    if formula.op is ops.AND:
        return [part for arg in formula.args for part in comparisons_in(arg)]
    if formula.op in (ops.FORALL, ops.IMPLIES):
        return [make(formula.op, formula.args[0], part) for part in comparisons_in(formula.args[1])]
    return [formula]


def strip_forall(formula: Formula) -> tuple[list[Symbol], Formula]:
    variables = []
    while formula.op is ops.FORALL:
        variables.append(formula.args[0])
        formula = formula.args[1]
    return variables, formula


def renamed_apart(variable: Symbol, taken: Collection[Symbol]) -> Symbol:
    names = {symbol.name for symbol in taken}
    while variable.name in names:
        variable = variable.changed(name=variable.name + "_", latex=f"{{{spelling(variable)}}}'")
    return variable


def substitute(node: Any, replacements: Replacements) -> Any:
    """Replace free symbols, all at once, renaming bound variables that would capture."""
    spend(4)
    if (free := free_symbols(node)).isdisjoint(replacements):
        return node
    relevant = {key: value for key, value in replacements.items() if key in free}
    if isinstance(node, Symbol):
        if isinstance(relevant.get(node), Lambda):
            raise StatementError(f"'{node}' is used as a whole, so no formula can replace it.")
        if node not in relevant:
            raise StatementError(f"'{node}' is declared with a symbol that is being replaced.")
        return relevant[node]
    if node.op.binds:
        variable, body = node.args
        incoming = frozenset().union(*map(mentioned_by, relevant.values()))
        new = renamed_apart(
            redeclared(variable, relevant), incoming | (free_symbols(body) - {variable})
        )
        return make(node.op, new, substitute(body, {**relevant, variable: new}))
    if node.op is ops.CALL and isinstance(function := relevant.get(node.args[0]), Lambda):
        return apply(function, [substitute(arg, relevant) for arg in node.args[1:]])
    args = [substitute(arg, relevant) for arg in node.args]
    if node.op is ops.ENTRY and args[0].op is ops.ARRAY:
        return entry_of(args[0], args[1:])
    return make(node.op, *args)


def redeclared(symbol: Symbol, replacements: Replacements) -> Symbol:
    """The symbol with the sizes and the set of its declaration replaced."""

    def new(part: Any) -> Any:
        return part and substitute(part, replacements)

    shape = tuple(map(new, symbol.shape))
    return symbol.changed(shape=shape, below=new(symbol.below), over=new(symbol.over))


def entry_of(array: Term, positions: list[Term]) -> Term:
    """`array[positions]`, written out where the array is given entry by entry."""
    if not positions:
        return array
    if array.op is ops.ARRAY:
        try:
            return entry_of(
                instantiate(array.args[1], {array.args[0]: positions[0]}), positions[1:]
            )
        except RandomUnderExpectation:
            pass
    return make(ops.ENTRY, array, *positions)


def apply(function: Lambda, arguments: list[Term]) -> Term:
    if len(arguments) != len(function.parameters):
        raise StatementError(
            f"A function of {len(function.parameters)} argument(s) is given {len(arguments)}."
        )
    return instantiate(function.body, dict(zip(function.parameters, arguments, strict=True)))


def _is_sealed(node: Node, variable: Symbol, value: Term, changing: set[Symbol]) -> bool:
    """Whether the variable stands under an average that is not given what the value depends on."""
    spend(1)
    if variable not in free_symbols(node):
        return False
    if node.op.conditional:
        condition = node.args[-1]
        known = [
            member for member in condition.members if changing.isdisjoint(free_symbols(member))
        ]
        if variable in free_symbols(condition) or random_symbols(value, known):
            return True
    elif not node.op.admits_random:
        return True
    changing = changing | {node.args[0]} if node.op.binds else changing
    return any(_is_sealed(arg, variable, value, changing) for arg in node.args)


def instantiate(node: Any, values: Mapping[Symbol, Term]) -> Any:
    """Give variables values. Unlike `substitute`, this checks that they may take them."""
    for variable, value in values.items():
        if value.shape != variable.shape or getattr(value, "role", "") in ("function", "set"):
            raise StatementError(f"'{value}' does not have the shape of '{variable}'.")
        if variable.below is not None and not value.is_index(variable.below):
            raise StatementError(f"'{value}' is not an index below {variable.below}.")
        if value.extended:
            raise StatementError(f"'{value}' may be infinite, and '{variable}' is a real number.")
        if random_symbols(value) and _is_sealed(node, variable, value, set(values)):
            raise RandomUnderExpectation(
                f"'{variable}' occurs under an expectation, so the random '{value}' cannot take "
                "its place. Condition on it with .given(...)."
            )
    return substitute(node, values)
