"""Checks a proof, step by step. Facts exist only inside this check, so none can be forged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from theorems.kernel import contexts, goals
from theorems.kernel.basis import Basis, Line, with_moments, witnesses_in
from theorems.kernel.contexts import Context
from theorems.kernel.definedness import identical_sides, side_conditions
from theorems.kernel.extrema import covers, parts_of, supposed_by
from theorems.kernel.follows import Rejected, check_follows
from theorems.kernel.laws import CITABLE, RULES
from theorems.kernel.lemmas import restate
from theorems.kernel.moments import averages_in, expectation_of, names_a_law
from theorems.kernel.proposers import Proposers
from theorems.kernel.signs import Unjustified
from theorems.language import operators as ops
from theorems.language.citations import Derived, NamedLaw, Reference
from theorems.language.statements import Assumption, Definition, Statement, Step, written_out
from theorems.language.substitution import (
    conjuncts,
    has_conditioning,
    is_about_outcomes,
    random_symbols,
    strip_forall,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Symbol, Term
from theorems.language.words import And, ForAll, Implies
from theorems.support import work
from theorems.support.errors import StatementError


class _Fact(NamedTuple):
    formula: Formula
    basis: Basis
    context: Context = ()


#: The id and statement of a step's lemma. Whether it is proved is the caller's concern.
LemmaLookup = Callable[[Step], tuple[str, Statement]]


_Shown: TypeAlias = dict[tuple[Any, ...], tuple[tuple[frozenset[Formula], list[Term]], int]]
#: What the main rule has shown for each step, since a remark's proof repeats steps of its claim's.
_SHOWN: WeakKeyDictionary[Step, _Shown] = WeakKeyDictionary()


class Kernel:
    def __init__(self, statement: Statement, lookup: LemmaLookup, proposers: Proposers) -> None:
        self._statement, self._lookup, self._proposers = statement, lookup, proposers
        self._symbols = statement.symbol_table()
        self._facts: dict[Reference, _Fact] = {
            **{
                d.symbol: _Fact(d.formula, Basis(moments=frozenset(averages_in(d.formula))))
                for d in statement.definitions
            },
            **{
                a: _Fact(a.formula, Basis(assumptions=frozenset({a.name})))
                for a in statement.assumptions
            },
        }
        self._lines: list[Line] = []
        #: The suppositions of the step that is being checked.
        self._context: Context = ()
        self._shown: _Shown = {}
        self._existing = supposed_by(statement)
        #: What the last accepted step took.
        self.last_work = 0

    def check(self, steps: Sequence[Step]) -> list[Line]:
        """Check every step, going on past a rejected one so that its author sees all problems."""
        for step in steps:
            self._lines.append(self._line(step))
        return self._lines[len(self._lines) - len(steps) :]

    def close(self, qed: Step, conclusion: Formula) -> Line:
        """Whether `qed` would also give another conclusion."""
        return self._line(qed, conclusion)

    def _line(self, step: Step, conclusion: Formula | None = None) -> Line:
        formula, basis, problem, unshown = step.formula, Basis(), None, None
        if step.kind == "qed":
            formula = self._statement.conclusion if conclusion is None else conclusion
        self._shown = _SHOWN.setdefault(step, {})
        self._context = (*step.within, step) if step.kind == "suppose" else step.within
        try:
            for variable in contexts.variables_of(step.within):
                # Its name may have been taken since the block began.
                self._require_new(variable, ())
            lemma = self._lookup(step) if step.kind == "lemma" else None
            with work.limited() as spent:
                sure, local, basis = self._cited(step.cites)
                if lemma:
                    formula, needs, rests_on = self._restated(step, *lemma)
                    basis |= rests_on
                    for label, need in needs:
                        basis |= self._obligation(label, need, [*sure, *map(self._guarded, local)])
                elif step.uses is not None:
                    formula, needs, rests_on = self._used(step.uses)
                    basis |= rests_on
                    for label, need in needs:
                        basis |= self._obligation(label, self._supposing(local, need), sure)
                elif formula is not None:
                    basis |= self._establish(step, formula, sure, local, basis)
            self.last_work = spent()
        except (Rejected, StatementError, Unjustified) as error:
            problem, unshown = str(error), getattr(error, "unshown", None)
        except (work.TooLarge, RecursionError) as error:
            problem = f"{error}; split it into smaller steps"
        if step.obtains is not None and formula is not None:
            formula, problem = self._named(formula, step.obtains, problem)
        if formula is not None and step.kind != "qed":
            fact = _Fact(formula, basis, () if step.definition else self._context)
            self._facts[step.definition.symbol if step.definition else step] = fact
        is_open = formula is not None and not step.definition
        closed = (
            contexts.closed(formula, self._context) if formula is not None and is_open else formula
        )
        return Line(step, closed, basis, problem, unshown, formula)

    def _restated(
        self, step: Step, name: str, lemma: Statement
    ) -> tuple[Formula, list[tuple[str, Formula]], Basis]:
        needs, formula, supposed = restate(lemma, step.values, self._symbols)
        whole = And(formula, *(need for _, need in needs))
        variables = self._unknown(whole)
        varying = [
            v for v in (*variables, *contexts.variables_of(self._context)) if v.below is None
        ]
        if (
            lemma.almost_surely
            and is_about_outcomes(formula)
            and not free_symbols(whole).isdisjoint(varying)
        ):
            raise Rejected(
                f"{name} holds off a null set, which could differ for each value of {varying[0].name}"
            )
        extrema = self._existent(name, [s for s in supposed if parts_of(s)[0].op.binds])
        basis = Basis(lemmas=frozenset({name}), extrema=extrema, almost_surely=lemma.almost_surely)
        labelled = [
            (f"{name} needs {label}, '{need}'", ForAll(variables, need)) for label, need in needs
        ]
        return ForAll(variables, formula), labelled, basis | self._averages(whole, *supposed)

    def _used(self, cited: Reference) -> tuple[Formula, list[tuple[str, Formula]], Basis]:
        """What an implication gives, and its conditions."""
        fact, basis, _ = self._fact(cited)
        variables, body = strip_forall(fact)
        needs = []
        while body.op is ops.IMPLIES:
            needs += conjuncts(body.args[0])
            body = body.args[1]
        labelled = [(f"it needs '{need}'", ForAll(variables, need)) for need in needs]
        return ForAll(variables, body), labelled, basis

    def _named(
        self, formula: Formula, name: Term, problem: str | None
    ) -> tuple[Formula, str | None]:
        try:
            symbol = (name.args or (name,))[0]
            self._require_new(symbol)
            self._symbols[symbol.name] = symbol
            return goals.chosen(formula, name, contexts.variables_of(self._context)), problem
        except (Rejected, StatementError) as error:
            return formula, problem or str(error)

    def _guarded(self, fact: Formula) -> Formula:
        return contexts.under(contexts.random_hypotheses(self._context), fact)

    def _supposing(self, local: list[Formula], goal: Formula) -> Formula:
        """What holds on some outcomes only is no fact for the main rule, but a condition of its goal."""
        conditions = dict.fromkeys([*contexts.random_hypotheses(self._context), *local])
        return Implies(And(*conditions), goal) if conditions else goal

    def _establish(
        self, step: Step, formula: Formula, sure: list[Formula], local: list[Formula], cited: Basis
    ) -> Basis:
        if step.definition is not None:
            self._introduce(step.definition)
            return self._averages(formula)
        for variable in step.variables:
            self._require_new(variable, step.within)
        if step.kind == "qed" and step.within:
            raise Rejected("qed stands under a supposition")
        self._require_known(formula)
        basis = self._averages(formula)
        if step.kind in ("trusted", "suppose"):
            return basis | Basis(trusted=frozenset([step.reason] * (step.kind == "trusted")))
        goal = goals.witnessed(formula, step.witnesses) if step.witnesses else formula
        goal = goal if step.induction is None else goals.by_induction(goal, step.induction)
        self._require_known(goal)
        basis |= self._follows(self._supposing(local, goal), sure) | self._averages(goal)
        if step.kind == "qed":
            basis |= self._meaningful(formula, sure)
            self._require_moments(basis | cited)
        return basis

    def _require_moments(self, basis: Basis) -> None:
        """Some expectations cannot be left to the statement to suppose."""
        chosen = witnesses_in(self._lines)
        if not chosen and not names_a_law(self._statement):
            return
        used = written_out(self._statement.conclusion, self._statement.definitions)
        for moment in with_moments(
            self._statement, self._lines, basis | self._averages(used)
        ).moments:
            if names_a_law(self._statement) or not chosen.isdisjoint(free_symbols(moment)):
                why = "under a named law" if names_a_law(self._statement) else "of a witness"
                raise Rejected(
                    f"an expectation {why} must be shown to exist, and"
                    f" '{parts_of(moment)[0]}' is not; bound it in a step"
                )

    def _follows(self, goal: Formula, facts: list[Formula]) -> Basis:
        varying = contexts.variables_of(self._context)
        try:
            extrema, averaged = self._once(
                goal, tuple(facts), tuple(self._existing), self._proposers, tuple(varying)
            )
        except (Rejected, work.TooLarge, RecursionError) as error:
            is_large = not isinstance(error, Rejected)
            rejected = Rejected(f"{error}; split it into smaller steps" if is_large else str(error))
            cited = [fact for fact in facts if not free_symbols(fact).isdisjoint(varying)]
            whole = contexts.closed(
                contexts.under([f for f in cited if not random_symbols(f)], goal), self._context
            )
            rejected.unshown = (whole, tuple(fact for fact in facts if fact not in cited))
            raise rejected from None
        # A symbol that the step does not mention is one of its variables, whatever its name.
        own = frozenset().union(*map(free_symbols, [goal, *facts])).difference(varying)
        moments = frozenset(expectation_of(term, own) for term in averaged)
        return Basis(extrema=extrema, moments=moments)

    def _once(self, *question: Any) -> tuple[frozenset[Formula], list[Term]]:
        """`check_follows`. An answer that is remembered counts as the same work."""
        if question in self._shown:
            work.spend(self._shown[question][1])
        else:
            before = work.left()
            self._shown[question] = check_follows(*question), before - work.left()
        return self._shown[question][0]

    def _averages(self, *formulas: Formula) -> Basis:
        variables = contexts.variables_of(self._context)
        found = (a for f in formulas for a in averages_in(f, [*variables, *self._unknown(f)]))
        return Basis(moments=frozenset(found), almost_surely=any(map(has_conditioning, formulas)))

    def _require_new(self, symbol: Symbol, context: Context | None = None) -> None:
        variables = contexts.variables_of(self._context if context is None else context)
        if symbol.name in self._symbols or symbol.name in (variable.name for variable in variables):
            raise Rejected(f"the name {symbol.name} is already in use")

    def _introduce(self, definition: Definition) -> None:
        self._require_new(definition.symbol)
        self._context = ()  # A definition holds everywhere, so it mentions no supposition's variable.
        self._require_known(ForAll(definition.variables, definition.body >= 0))
        self._symbols[definition.symbol.name] = definition.symbol

    def _unknown(self, formula: Formula) -> list[Symbol]:
        free = free_symbols(formula).difference(contexts.variables_of(self._context))
        return [s for s in by_name(free) if self._symbols.get(s.name) != s]

    def _require_known(self, formula: Formula) -> None:
        if unknown := self._unknown(formula):
            raise Rejected(
                f"{unknown[0].name} is not a symbol of the statement; "
                "bind it with ForAll, or introduce it with let"
            )

    def _cited(self, cites: Sequence[Reference]) -> tuple[list[Formula], list[Formula], Basis]:
        """The facts that hold on every outcome, those that hold where it is supposed, and their basis."""
        sure, local, basis = contexts.memberships(self._context), list[Formula](), Basis()
        for cited in cites:
            fact, rests_on, is_local = self._fact(cited)
            (local if is_local else sure).append(fact)
            basis |= rests_on
        return sure, local, basis

    def _fact(self, cited: Reference) -> tuple[Formula, Basis, bool]:
        if isinstance(cited, NamedLaw):
            law = CITABLE[cited.name].instance(cited.values)
            return ForAll(self._unknown(law), law), self._averages(law), False
        if isinstance(cited, Derived):
            fact, basis, is_local = self._fact(cited.source)
            if is_local and cited.rule != "at":
                fact, is_local = self._guarded(fact), False
            derived = RULES[cited.rule](fact, *cited.arguments)
            return (
                ForAll(self._unknown(derived), derived),
                basis | self._averages(derived),
                is_local,
            )
        if cited in self._facts:
            formula, basis, context = self._facts[cited]
            kept = contexts.shared(context, self._context)
            fact = contexts.closed(formula, context[len(kept) :])
            # A supposition that is not random holds on every outcome, whatever else is supposed.
            is_own = (
                getattr(cited, "kind", "") == "suppose"
                and kept == context
                and not random_symbols(fact)
            )
            return (
                ForAll(self._unknown(fact), fact),
                basis,
                not is_own and bool(contexts.random_hypotheses(kept)),
            )
        if isinstance(cited, Assumption):
            raise Rejected(f"it cites {cited.name}, which this claim does not assume")
        if isinstance(cited, Symbol):
            raise Rejected(f"it cites {cited.name}, which has no definition here")
        raise Rejected("it cites a step that is not an earlier step of this proof")

    def _obligation(self, label: str, need: Formula, facts: list[Formula]) -> Basis:
        try:
            return self._follows(need, facts)
        except Rejected as error:
            error.args = (f"{label}, but {error}",)
            raise

    def _existent(self, lemma: str, extrema: list[Formula]) -> frozenset[Formula]:
        """This statement's own spellings of the extrema that a lemma supposes to exist."""
        found = set()
        for extremum, parameters in map(parts_of, extrema):
            same = {known for known in self._existing if covers(known, extremum, parameters)}
            if not same:
                raise Rejected(
                    f"{lemma} supposes that '{extremum}' exists, and this claim does not"
                )
            found |= same
        return frozenset(found)

    def _meaningful(self, conclusion: Formula, cited: list[Formula]) -> Basis:
        """Show that the conclusion says something, and that each of its terms has a value."""
        if (identical := identical_sides(conclusion)) is not None:
            raise Rejected(f"both sides of '{identical}' are the same, so it says nothing")
        conditions = side_conditions(conclusion, self._statement.definitions)
        return reduce(or_, (self._side_condition(c, cited) for c in conditions), Basis())

    def _side_condition(self, condition: Formula, cited: list[Formula]) -> Basis:
        """Try few facts before many, so that the conclusion rests on no more than it must."""
        signs = [
            (fact, basis)
            for source, (fact, basis, context) in self._facts.items()
            if not (isinstance(source, Symbol) or context) and self._proposers.may_give_a_sign(fact)
        ]
        for attempt in [[], *([sign] for sign in signs), signs, [(f, Basis()) for f in cited]]:
            facts = [fact for fact, _ in attempt]
            mentioned = Statement(self._statement.definitions, (), And(condition, *facts)).essential
            definitions = [definition.formula for definition in mentioned.definitions]
            try:
                used = self._follows(condition, facts + definitions if facts else [])
            except Rejected:
                continue
            return reduce(or_, (basis for _, basis in attempt), used)
        raise Rejected(f"the conclusion has a meaning only if '{condition}'; show that in a step")
