"""A statement, rewritten so that as much of it as can be is met by construction."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from theorems.evidence.estimating import links
from theorems.language import operators as ops
from theorems.language.statements import Definition, Statement, as_definition
from theorems.language.substitution import (
    Lambda,
    comparisons_in,
    entry_of,
    random_symbols,
    renamed_apart,
    strip_forall,
    substitute,
    walk,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Node, Number, Symbol, Term, make
from theorems.language.words import (
    And,
    Array,
    Eq,
    ForAll,
    Identity,
    Implies,
    Index,
    Indicator,
    Inverse,
    Sum,
)
from theorems.support.errors import StatementError

_EVERYTHING = Number(0) <= 1


class Problem:
    """With `whole_sets`, each set that no assumption describes is the whole space."""

    def __init__(self, statement: Statement, *, whole_sets: bool = False) -> None:
        self.statement = statement
        #: For an infinite set, a variable and the condition on it to be a member.
        self.tests = _tests(statement, whole_sets)
        self.definitions = {d.symbol: self._plain_definition(d) for d in statement.definitions}
        self.assumptions = [self._plain(a.formula) for a in statement.assumptions]
        self.conclusion = self._plain(statement.conclusion)
        self.mentions = cache(self._mentions)
        #: The assumptions' comparisons that no definition meets.
        self.demands = [
            link
            for formula in self.assumptions
            for link in links(formula)
            if not self._define(link)
        ]
        #: The new symbols that stand for the values at which the conclusion fails.
        self.witnesses: dict[Symbol, Symbol] = {}
        self.goals = [self._at_witnesses(part) for part in comparisons_in(self.conclusion)]

    @cached_property
    def constants(self) -> list[float]:
        numbers = (node.value for node, _ in self.nodes if isinstance(node, Number))
        return sorted({float(value) for value in numbers if abs(value) < 1e15})

    def _plain(self, node: Any) -> Any:
        """With tests in place of infinite sets, and a subsample known to a function by its sum."""
        if not node.args:
            return node
        if node.op is ops.IN and node.args[1] in self.tests:
            return self._member(self._plain(node.args[0]), node.args[1])
        if node.op.binds and node.args[0].over in self.tests:
            old, body = node.args
            new = old.changed(over=None)
            inside, body = self._member(new, old.over), self._plain(substitute(body, {old: new}))
            return make(node.op, new, (Implies if node.op is ops.FORALL else And)(inside, body))
        if node.op in (ops.LE, ops.GE):
            low, high = node.args[:: 1 if node.op is ops.LE else -1]
            for side, op, other in ((low, ops.SUP, high), (high, ops.INF, low)):
                if (
                    side.op is op
                    and side.args[0].is_unconfined
                    and side.args[0] not in free_symbols(other)
                ):
                    variable, body = side.args
                    return self._plain(
                        ForAll(variable, body <= other if op is ops.SUP else other <= body)
                    )
        args = list(map(self._plain, node.args))
        if node.op is ops.CALL:
            args = [_total(arg) if arg.op in (ops.PART, ops.FIRST) else arg for arg in args]
        return make(node.op, *args)

    def _plain_definition(self, definition: Definition) -> Definition:
        free = {variable: variable.changed(over=None) for variable in definition.variables}
        body = self._plain(substitute(definition.body, free))
        return Definition(definition.symbol, tuple(free.values()), body)

    def _member(self, term: Term, collection: Symbol) -> Formula:
        variable, test = self.tests[collection]
        return substitute(test, {variable: term})

    def _mentions(self, node: Node) -> frozenset[Symbol]:
        """Its free symbols, and those of the definitions that it uses."""
        used = (self.definitions[s] for s in free_symbols(node) if s in self.definitions)
        inner = (self.mentions(d.body).difference(d.variables) for d in used)
        return free_symbols(node).union(*inner)

    def _define(self, formula: Formula) -> bool:
        variables, body = strip_forall(formula)
        for sides in (body.args, body.args[::-1]) if body.op is ops.EQ else ():
            if not (found := as_definition(ForAll(variables, Eq(*sides)))):
                continue
            symbol, value = found
            parameters, term = (
                (value.parameters, value.body) if isinstance(value, Lambda) else ((), value)
            )
            is_free = symbol not in self.definitions and symbol.below is None
            if (
                is_free
                and symbol not in self.mentions(term)
                and not (symbol.fixed and random_symbols(term))
            ):
                self.definitions[symbol] = Definition(symbol, parameters, term)
                self.mentions.cache_clear()
                return True
        self._solve_for_a_function(formula)
        return False

    def _solve_for_a_function(self, formula: Formula) -> None:
        """No table or short formula solves A(w) f(w) = b(w) for all w, but A(w)⁻¹ b(w) does."""
        variables, body = strip_forall(formula)
        body = body.args[1] if body.op is ops.IMPLIES else body
        calls = {
            node
            for node, _ in walk(body)
            if node.op is ops.CALL and node.args[0] not in self.definitions
        }
        if body.op is not ops.EQ or len(calls) != 1 or not all(v.is_unconfined for v in variables):
            return
        ((function, *arguments),), (left, right) = (call.args for call in calls), body.args
        if (
            arguments != variables
            or function.below is not None
            or not function.shape == left.shape == right.shape
            or len(left.shape) > 1
        ):
            return

        def residual(value: Term) -> Term:
            return substitute(left - right, {function: Lambda(tuple(variables), value)})

        solution = (
            residual(Number(0)) / (residual(Number(0)) - residual(Number(1)))
            if not left.shape
            else None
        )
        if solution is None:
            k, unit = (
                renamed_apart(Index("k", left.shape[0]), free_symbols(formula)),
                Identity(left.shape[0]),
            )
            at_zero = residual(0 * unit[0])  # type: ignore[arg-type]
            solution = Inverse(Array(at_zero - residual(unit[k]), k).T) @ at_zero
        if function not in self.mentions(solution) and not (
            function.fixed and random_symbols(solution)
        ):
            self.definitions[function] = Definition(function, tuple(variables), solution)
            self.mentions.cache_clear()

    def _at_witnesses(self, formula: Formula, holds: bool = True) -> Formula:
        """Where this formula fails, so does the given one; if not `holds`, the other way round."""
        match formula.unpacked:
            case op, variable, body if op is (ops.FORALL if holds else ops.EXISTS):
                if not variable.is_unconfined:
                    return make(op, variable, self._at_witnesses(body, holds))
                witness = variable.changed(name=f"_witness_{len(self.witnesses)}")
                self.witnesses[witness] = variable
                return self._at_witnesses(substitute(body, {variable: witness}), holds)
            case ops.AND | ops.OR, *parts:
                return make(formula.op, *(self._at_witnesses(part, holds) for part in parts))
            case ops.NOT, inner:
                return make(ops.NOT, self._at_witnesses(inner, not holds))
            case ops.IMPLIES, first, second:
                return Implies(
                    self._at_witnesses(first, not holds), self._at_witnesses(second, holds)
                )
            case ops.IFF, a, b if any(node.op.binds for node, _ in walk(formula)):
                return self._at_witnesses(And(Implies(a, b), Implies(b, a)), holds)
        return formula

    @cached_property
    def nodes(self) -> list[tuple[Any, tuple[Symbol, ...]]]:
        bodies = (definition.body for definition in self.definitions.values())
        roots = (*self.assumptions, self.conclusion, *self.goals, *bodies)
        return [place for root in roots for place in walk(root)]

    @cached_property
    def symbols(self) -> list[Symbol]:
        roots = (*self.assumptions, *self.goals, *self.definitions)
        return by_name(frozenset().union(*map(self.mentions, roots)))

    @cached_property
    def sizes(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.is_size]

    @cached_property
    def unknowns(self) -> list[Symbol]:
        return [s for s in self.symbols if not s.is_size and s not in self.definitions]

    @cached_property
    def is_random(self) -> bool:
        """Whether more than one outcome can make a difference."""
        return any(not node.op.admits_random for node, _ in self.nodes)

    @cached_property
    def arguments(self) -> Mapping[Symbol, tuple[Term, ...]]:
        """What each function is applied to, or each set is asked to hold, in one place."""
        found = {}
        for node, _ in self.nodes:
            if node.op is ops.CALL:
                found[node.args[0]] = node.args[1:]
            elif node.op is ops.IN or (node.op.binds and node.args[0].over is not None):
                found[node.args[1] if node.op is ops.IN else node.args[0].over] = node.args[:1]
        return found

    @cached_property
    def variables(self) -> Mapping[Symbol, int]:
        """Those over all numbers, each with the most of them that are bound together with it."""
        depths: dict[Symbol, int] = {}
        for _, bound in self.nodes:
            unconfined = [variable for variable in bound if variable.is_unconfined]
            for variable in unconfined:
                depths[variable] = max(depths.get(variable, 0), len(unconfined))
        return depths


def problems(statement: Statement) -> Iterator[Problem]:
    yield (plain := Problem(statement))
    if any(symbol.role == "set" for symbol in plain.symbols):
        with suppress(StatementError):
            if (whole := Problem(statement, whole_sets=True)).tests != plain.tests:
                yield whole


def _tests(statement: Statement, whole_sets: bool) -> dict[Symbol, tuple[Symbol, Formula]]:
    nodes = [node for formula in statement.formulas for node, _ in walk(formula)]
    tests = {}
    for node in nodes if whole_sets else ():
        if node.op.binds and node.args[0].over is not None:
            tests[node.args[0].over] = (node.args[0].changed(over=None), _EVERYTHING)
    for assumed in (part for a in statement.assumptions for part in comparisons_in(a.formula)):
        variables, body = strip_forall(assumed)
        for member, test in itertools.permutations(body.args) if body.op is ops.IFF else ():
            is_test = member.op is ops.IN and [member.args[0]] == variables
            if is_test and variables[0].is_unconfined and member.args[1] not in free_symbols(test):
                tests[member.args[1]] = (variables[0], test)
    under_extrema = {node.args[0].over for node in nodes if node.op in (ops.SUP, ops.INF)}
    return {
        collection: test for collection, test in tests.items() if collection not in under_extrema
    }


def _total(subsample: Term) -> Term:
    sample, chooser = subsample.args
    j = renamed_apart(Index("j", sample.shape[0]), free_symbols(subsample))
    chosen = entry_of(chooser, [j]) if subsample.op is ops.PART else Indicator(j < chooser)
    return Sum(chosen * sample[j], j)
