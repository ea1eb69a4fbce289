"""The main rule: this follows from those facts."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress

from theorems.kernel import towers
from theorems.kernel.case import Case, expectations_in
from theorems.kernel.extrema import covers, set_extrema
from theorems.kernel.laws import laws_for
from theorems.kernel.logic import Junction
from theorems.kernel.normal import Atom
from theorems.kernel.proposers import Proposers
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.language import operators as ops
from theorems.language.statements import as_definition
from theorems.language.substitution import (
    Lambda,
    Replacements,
    conjuncts,
    random_symbols,
    renamed_apart,
    strip_forall,
    substitute,
    walk,
)
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol, Term
from theorems.language.words import And, Eq, ForAll, Implies, In
from theorems.support.errors import StatementError


class Rejected(Exception):
    """A step does not follow. The message says what was left over."""

    #: The goal that was not shown, and the facts that were cited for it.
    unshown: tuple[Formula, tuple[Formula, ...]] | None = None


def check_follows(
    goal: Formula,
    facts: Sequence[Formula],
    existing: Sequence[Formula],
    proposers: Proposers,
    varying: Sequence[Symbol] = (),
) -> tuple[frozenset[Formula], list[Term]]:
    """Raise `Rejected` unless the goal follows from facts that hold on every outcome.

    `existing` are the extrema over sets that are supposed to exist, and `varying` the free symbols
    that stand for any value. Returns the extrema that it used, and the terms to whose means it
    applied a law of probability.
    """
    try:
        return _check(goal, facts, existing, proposers, varying, in_laws=False)
    except Rejected as error:
        # The laws of probability need a symbol to stay. To compare two laws, it must be written out.
        named = {
            found[0] for fact in facts for part in conjuncts(fact) if (found := as_definition(part))
        }
        if named.isdisjoint(_in_laws([goal, *facts])):
            raise
        with suppress(Rejected):
            return _check(goal, facts, existing, proposers, varying, in_laws=True)
        raise error


def _in_laws(formulas: Sequence[Formula]) -> set[Symbol]:
    nodes = (node for formula in formulas for node, _ in walk(formula))
    laws = (n for n in nodes if n.op.sort == "law" and n.op not in (ops.FIXED, ops.GAUSSIAN))
    return {symbol for law in laws for arg in law.args for symbol in random_symbols(arg)}


def _check(
    goal: Formula,
    facts: Sequence[Formula],
    existing: Sequence[Formula],
    proposers: Proposers,
    varying: Sequence[Symbol],
    *,
    in_laws: bool,
) -> tuple[frozenset[Formula], list[Term]]:
    taken = frozenset().union(*map(free_symbols, [goal, *facts, *existing]), varying)
    cited = _detached([part for fact in facts for part in conjuncts(fact)])
    goal = And(*(part for part in conjuncts(goal) if part not in cited))
    known = [link for part in cited for link in _with_ends(part)]
    fixed = {
        arg
        for fact in known
        if fact.op is ops.FIXED
        for arg in fact.args
        if isinstance(arg, Symbol)
    }
    known = [fact for fact in known if not (fact.op is ops.FIXED and fixed.issuperset(fact.args))]
    protected = set() if in_laws else _in_laws([goal, *known])
    goal, known, extrema = _unfolded(goal, known, list(existing), fixed, protected)
    mentioned = [pair for fact in known for pair in set_extrema(fact)]
    means: set[Atom] = set()
    with towers.watched() as towered:
        for part, arbitrary in _subgoals(goal, taken):
            mentioned += set_extrema(part)
            premises = [*known, *laws_for(part, known, extrema)]
            means |= _shown(part, premises, fixed, [*arbitrary, *varying], proposers)
    # With one condition the tower rule holds under any linear E. With two it needs true means.
    if _has_two_conditions([goal, *known]):
        means.update(mean for result in towered for mean in expectations_in(result))
    used = frozenset(
        old
        for old, new in zip(existing, extrema, strict=True)
        if any(covers(new, *pair) for pair in mentioned)
    )
    return used, [Writer(taken).term(mean.args[0]) for mean in sorted(means)]


def _shown(
    goal: Formula,
    premises: list[Formula],
    fixed: set[Symbol],
    varying: list[Symbol],
    proposers: Proposers,
) -> set[Atom]:
    """The means to which its cases applied a law of probability, once all of them are closed."""
    translator, means = Translator(fixed, varying), set[Atom]()
    given = [translator.proposition(premise, {}) for premise in premises]
    wanted = translator.proposition(goal, {})
    free = [translator.head(variable, {}) for variable in varying]
    for each in wanted.parts if isinstance(wanted, Junction) and wanted.every else [wanted]:
        case = Case.denying(each, given, free, proposers.match)
        left_over = proposers.close(case)
        if not case.closed:
            raise Rejected(left_over or "the facts leave a case open")
        means |= case.averaged
    return means


def _has_two_conditions(formulas: list[Formula]) -> bool:
    """One that mentions a bound variable stands for many."""
    places = (place for formula in formulas for place in walk(formula))
    found = {(node.args[-1], bound) for node, bound in places if node.op.conditional}
    return len({condition for condition, _ in found}) > 1 or any(
        not free_symbols(condition).isdisjoint(bound) for condition, bound in found
    )


def _detached(facts: list[Formula]) -> list[Formula]:
    """With each implication whose condition is among them, as written, replaced by what it gives."""
    for place, fact in enumerate(facts):
        if fact.op is ops.IMPLIES and all(part in facts for part in conjuncts(fact.args[0])):
            return _detached([*facts[:place], *conjuncts(fact.args[1]), *facts[place + 1 :]])
    return facts


def _with_ends(fact: Formula) -> list[Formula]:
    """A chain a = b = c as its ends, a = c, and its links."""
    variables, body = strip_forall(fact)
    if body.op is not ops.EQ or len(body.args) == 2:
        return [fact]
    pairs = [(body.args[0], body.args[-1]), *itertools.pairwise(body.args)]
    return [ForAll(variables, Eq(*pair)) for pair in pairs]


def _subgoals(goal: Formula, taken: frozenset[Symbol]) -> list[tuple[Formula, list[Symbol]]]:
    """The goal's parts, with each leading variable replaced by an arbitrary new constant."""
    if goal.op is ops.AND:
        return [pair for part in goal.args for pair in _subgoals(part, taken)]
    if goal.op is ops.EQ and len(goal.args) > 2:
        return [(Eq(*link), []) for link in itertools.pairwise(goal.args)]
    if goal.op is ops.IMPLIES:
        return [(Implies(goal.args[0], part), new) for part, new in _subgoals(goal.args[1], taken)]
    if goal.op is not ops.FORALL:
        return [(goal, [])]
    variable, body = goal.args
    constant = renamed_apart(variable, taken).changed(
        over=None, latex=variable.latex or variable.name
    )
    body = substitute(body, {variable: constant})
    if variable.over is not None:
        body = Implies(In(constant, variable.over), body)
    return [(part, [constant, *new]) for part, new in _subgoals(body, taken | {constant})]


def _unfolded(
    goal: Formula,
    facts: list[Formula],
    existing: list[Formula],
    fixed: set[Symbol],
    protected: set[Symbol],
) -> tuple[Formula, list[Formula], list[Formula]]:
    """Write out each symbol that a fact defines, where that loses nothing."""
    remaining = list(range(len(facts)))
    for position in range(len(facts)):
        if not (definition := as_definition(facts[position])):
            continue
        symbol, value = definition
        body = value.body if isinstance(value, Lambda) else value
        if body.extended and not symbol.extended:
            continue
        if symbol in protected - fixed or (
            (symbol.fixed or symbol in fixed) and random_symbols(body) - fixed
        ):
            continue
        try:
            goal, facts, existing = _all_substituted(goal, facts, existing, {symbol: value})
        except StatementError:
            continue  # The definition stays a fact, and applies where it can.
        remaining.remove(position)
    return goal, [facts[position] for position in remaining], existing


def _all_substituted(
    goal: Formula, facts: list[Formula], existing: list[Formula], values: Replacements
) -> tuple[Formula, list[Formula], list[Formula]]:
    return (
        substitute(goal, values),
        [substitute(fact, values) for fact in facts],
        [substitute(term, values) for term in existing],
    )
