"""Checks a proof, step by step. Facts exist only inside this check, so none can be forged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

from theorems.kernel.definedness import identical_sides, side_conditions
from theorems.kernel.extrema import covers, parts_of, supposed_by
from theorems.kernel.follows import Rejected, check_follows
from theorems.kernel.laws import CITABLE, RULES
from theorems.kernel.lemmas import restate
from theorems.kernel.moments import averages_in, expectation_of, supposed_beyond
from theorems.kernel.proposers import Proposers
from theorems.kernel.signs import Unjustified
from theorems.language.citations import Derived, NamedLaw, Reference
from theorems.language.statements import Assumption, Definition, Statement, Step
from theorems.language.substitution import conjuncts
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Symbol
from theorems.language.words import And, ForAll
from theorems.support import work
from theorems.support.errors import StatementError


@dataclass(frozen=True)
class Basis:
    """What a fact rests on: assumptions by name, lemmas by id, and trusted facts by source."""

    assumptions: frozenset[str] = frozenset()
    lemmas: frozenset[str] = frozenset()
    trusted: frozenset[str] = frozenset()
    #: The statement's suprema and infima over sets whose existence was used.
    extrema: frozenset[Formula] = frozenset()
    #: That each expectation which it mentions or uses exists.
    moments: frozenset[Formula] = frozenset()

    def __or__(self, other: Basis) -> Basis:
        return Basis(
            self.assumptions | other.assumptions,
            self.lemmas | other.lemmas,
            self.trusted | other.trusted,
            self.extrema | other.extrema,
            self.moments | other.moments,
        )


@dataclass(frozen=True)
class Line:
    """A checked step. `problem` is None if it follows from what it cites."""

    step: Step
    formula: Formula | None
    basis: Basis = field(default_factory=Basis)
    problem: str | None = None
    unshown: tuple[Formula, tuple[Formula, ...]] | None = None


#: The id and statement of a step's lemma. Whether it is proved is the caller's concern.
LemmaLookup = Callable[[Step], tuple[str, Statement]]


class Kernel:
    def __init__(self, statement: Statement, lookup: LemmaLookup, proposers: Proposers) -> None:
        self._statement, self._lookup, self._proposers = statement, lookup, proposers
        self._symbols = statement.symbol_table()
        self._facts: dict[Reference, tuple[Formula, Basis]] = {
            **{d.symbol: (d.formula, Basis()) for d in statement.definitions},
            **{
                a: (a.formula, Basis(assumptions=frozenset({a.name})))
                for a in statement.assumptions
            },
        }
        self._existing = supposed_by(statement)

    def check(self, steps: Sequence[Step]) -> list[Line]:
        """Check every step, going on past a rejected one so that its author sees all problems."""
        return [self._line(step) for step in steps]

    def close(self, qed: Step, conclusion: Formula) -> Line:
        """Whether `qed` would also give another conclusion."""
        return self._line(qed, conclusion)

    def _line(self, step: Step, conclusion: Formula | None = None) -> Line:
        formula, basis, problem, unshown = step.formula, Basis(), None, None
        if step.kind == "qed":
            formula = self._statement.conclusion if conclusion is None else conclusion
        try:
            lemma = self._lookup(step) if step.kind == "lemma" else None
            with work.limited():
                facts, basis = self._cited(step.cites)
                if lemma:
                    name, statement = lemma
                    needs, formula, supposed = restate(statement, step.values, self._symbols)
                    extrema = [s for s in supposed if parts_of(s)[0].op.binds]
                    basis |= self._averages(formula, *(need for _, need in needs), *supposed)
                    variables = self._unknown(And(formula, *(need for _, need in needs)))
                    formula = ForAll(variables, formula)
                    basis |= Basis(lemmas=frozenset({name}), extrema=self._existent(name, extrema))
                    for label, need in needs:
                        basis |= self._obligation(f"{name} needs {label}", variables, need, facts)
                elif formula is not None:
                    basis |= self._establish(step, formula, facts)
        except (Rejected, StatementError, Unjustified) as error:
            problem, unshown = str(error), getattr(error, "unshown", None)
        except (work.TooLarge, RecursionError) as error:
            problem = f"{error}; split it into smaller steps"
        if formula is not None and step.kind != "qed":
            self._facts[step.definition.symbol if step.definition else step] = (formula, basis)
        return Line(step, formula, basis, problem, unshown)

    def _establish(self, step: Step, formula: Formula, facts: list[Formula]) -> Basis:
        if step.definition is not None:
            self._introduce(step.definition)
            return self._averages(formula)
        self._require_known(formula)
        if step.kind == "trusted":
            return Basis(trusted=frozenset({step.reason})) | self._averages(formula)
        basis = self._follows(formula, facts) | self._averages(formula)
        return basis | self._meaningful(formula, facts) if step.kind == "qed" else basis

    def _follows(self, goal: Formula, facts: list[Formula]) -> Basis:
        try:
            extrema, averaged = check_follows(goal, facts, self._existing, self._proposers)
        except (Rejected, work.TooLarge, RecursionError) as error:
            is_large = not isinstance(error, Rejected)
            rejected = Rejected(f"{error}; split it into smaller steps" if is_large else str(error))
            rejected.unshown = (goal, tuple(facts))
            raise rejected from None
        moments = frozenset(expectation_of(term, self._symbols.values()) for term in averaged)
        return Basis(extrema=extrema, moments=moments)

    def _averages(self, *formulas: Formula) -> Basis:
        found = (a for formula in formulas for a in averages_in(formula, self._unknown(formula)))
        return Basis(moments=frozenset(found))

    def _introduce(self, definition: Definition) -> None:
        if definition.symbol.name in self._symbols:
            raise Rejected(f"the name {definition.symbol.name} is already in use")
        self._require_known(ForAll(definition.variables, definition.body >= 0))
        self._symbols[definition.symbol.name] = definition.symbol

    def _unknown(self, formula: Formula) -> list[Symbol]:
        return [s for s in by_name(free_symbols(formula)) if self._symbols.get(s.name) != s]

    def _require_known(self, formula: Formula) -> None:
        if unknown := self._unknown(formula):
            raise Rejected(
                f"{unknown[0].name} is not a symbol of the statement; "
                "bind it with ForAll, or introduce it with let"
            )

    def _cited(self, cites: Sequence[Reference]) -> tuple[list[Formula], Basis]:
        facts, basis = [], Basis()
        for cited in cites:
            fact, rests_on = self._fact(cited)
            facts.append(ForAll(self._unknown(fact), fact))
            basis |= rests_on
        return facts, basis

    def _fact(self, cited: Reference) -> tuple[Formula, Basis]:
        if isinstance(cited, NamedLaw):
            return CITABLE[cited.name], Basis()
        if isinstance(cited, Derived):
            fact, basis = self._fact(cited.source)
            derived = RULES[cited.rule](fact, *cited.arguments)
            return ForAll(self._unknown(derived), derived), basis | self._averages(derived)
        if cited in self._facts:
            return self._facts[cited]
        if isinstance(cited, Assumption):
            raise Rejected(f"it cites {cited.name}, which this claim does not assume")
        if isinstance(cited, Symbol):
            raise Rejected(f"it cites {cited.name}, which has no definition here")
        raise Rejected("it cites a step that is not an earlier step of this proof")

    def _obligation(
        self, label: str, variables: list[Symbol], need: Formula, facts: list[Formula]
    ) -> Basis:
        try:
            return self._follows(ForAll(variables, need), facts)
        except Rejected as error:
            error.args = (f"{label}, '{need}', but {error}",)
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
        definitions = [definition.formula for definition in self._statement.definitions]
        signs = [
            (fact, basis)
            for source, (fact, basis) in self._facts.items()
            if not isinstance(source, Symbol) and self._proposers.may_give_a_sign(fact)
        ]
        for attempt in [[], *([sign] for sign in signs), signs, [(f, Basis()) for f in cited]]:
            facts = [fact for fact, _ in attempt]
            try:
                used = self._follows(condition, facts + definitions if facts else [])
            except Rejected:
                continue
            return reduce(or_, (basis for _, basis in attempt), used)
        raise Rejected(f"the conclusion has a meaning only if '{condition}'; show that in a step")


def reached_without(
    statement: Statement, lines: Sequence[Line], skipped: frozenset[str]
) -> Statement:
    """The parts of the conclusion that an accepted proof reaches without these assumptions."""
    if unknown := sorted(skipped - {assumption.name for assumption in statement.assumptions}):
        raise StatementError(f"the lemma has no assumption {unknown[0]}")
    reached = {
        part: line.basis
        for line in lines
        if line.formula is not None and skipped.isdisjoint(line.basis.assumptions)
        for part in conjuncts(line.formula)
    }
    parts = [part for part in conjuncts(statement.conclusion) if part in reached]
    if not parts or any(line.problem for line in lines):
        names = ", ".join(sorted(skipped))
        raise StatementError(f"the lemma's proof reaches no part of its conclusion without {names}")
    kept = tuple(a for a in statement.assumptions if a.name not in skipped)
    used = (e for e in supposed_by(statement) if any(e in reached[part].extrema for part in parts))
    weaker = Statement(statement.definitions, kept, And(*parts), tuple(used))
    return with_moments(weaker, lines, reduce(or_, (reached[part] for part in parts)))


def with_moments(statement: Statement, lines: Sequence[Line], basis: Basis) -> Statement:
    """The statement, with the expectations that a proof of it has to suppose."""
    lets = (line.step.definition for line in lines if line.step.definition)
    supposed = supposed_beyond(statement, [*statement.definitions, *lets], basis.moments)
    return replace(statement, moments=tuple(supposed))
