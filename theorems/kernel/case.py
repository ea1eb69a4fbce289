"""One case of a proof by contradiction. A prover can change it only through its valid moves.

The argument is about one outcome. A fact is `sure` if it holds on every outcome; only those may be
used under an expectation. The denied goal and the choice of a case are never sure.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from theorems.kernel import probability
from theorems.kernel.algebra import NotAValue, few_values, may_take, opened
from theorems.kernel.logic import (
    FALSE,
    Junction,
    Literal,
    Proposition,
    Quantified,
    compare,
    heads_in,
    join,
    map_polys,
    negate,
    polys_in,
    prefix_of,
    with_values,
)
from theorems.kernel.normal import (
    LAW_KINDS,
    ONE,
    TRUTH_KINDS,
    ZERO,
    Atom,
    Head,
    Monomial,
    Poly,
    in_range,
    of,
)
from theorems.kernel.rewriting import Equation, Matcher, Rule, eliminated, rewrites
from theorems.kernel.signs import Known, require
from theorems.support.work import TooLarge, spend

_MAX_FACTS = 5000


@dataclass(frozen=True)
class Fact:
    proposition: Proposition
    sure: bool
    #: Part of the denied goal; kept only to explain a failure.
    is_goal: bool = False
    #: Whether an equation may be used as a rule, or only as arithmetic.
    active: bool = True


@dataclass
class Case:
    #: Random symbols that a statement about laws mentions, and that therefore must stay.
    _protected: frozenset[Head]
    #: The variables of its quantifiers. One that came free could be captured, or be given a value.
    _bound: frozenset[Head]
    _match: Matcher
    #: Each fact, with the rule by which it eliminates a symbol, if it does.
    facts: dict[Fact, Equation | None] = field(default_factory=dict)
    witnesses: list[Head] = field(default_factory=list)
    _instances: set[Proposition] = field(default_factory=set)
    _rules: set[Rule] = field(default_factory=set)
    _rewritten: dict[Literal, Rule] = field(default_factory=dict)
    _closed: bool = False
    #: The expectations whose existence the closing of this case, or of any related one, has used.
    averaged: set[Atom] = field(default_factory=set)
    #: Related cases share their rules, each of which remembers what it has done.
    _made: dict[tuple[Fact, Monomial | None], list[Rule]] = field(default_factory=dict)

    @classmethod
    def denying(
        cls, goal: Proposition, facts: Sequence[Proposition], free: Sequence[Head], match: Matcher
    ) -> Case:
        """The facts hold on every outcome, and the goal fails on one. `free` may be tried as values."""
        _, bound = heads_in(Junction(True, (*facts, goal)))
        case = cls(_protected_symbols([*facts, goal]), bound, match, witnesses=list(free))
        case._absorb(Fact(fact, sure=True) for fact in facts)
        case._absorb([Fact(negate(goal), sure=False, is_goal=True)])
        return case

    @property
    def closed(self) -> bool:
        return self._closed

    def _require_free(self, heads: frozenset[Head]) -> None:
        is_bound = not self._bound.isdisjoint(heads) or any(head[0] == "#" for head in heads)
        require(not is_bound, "a term from under a binder")

    def _absorb(self, facts: Iterable[Fact]) -> None:
        pending = deque(facts)
        for _ in range(_MAX_FACTS):
            if not pending or self._closed:
                return
            fact = pending.popleft()
            spend(len(self.facts))
            for rule in filter(None, self.facts.values()):
                fact = _simplified(fact, rule)
            pending.extend(self._added(fact))
        raise TooLarge("the cited equations keep rewriting each other")

    def _added(self, fact: Fact) -> list[Fact]:
        """Record one fact, and return those that must be looked at as a result."""
        match fact.proposition:
            case Junction(True, parts):
                return [replace(fact, proposition=part) for part in parts]
            case Quantified(False, variable, body):
                # The witness is right for this outcome alone.
                self.witnesses.append(variable.fresh())
                chosen = with_values(body, {variable: self.witnesses[-1]})
                return [replace(fact, proposition=chosen, sure=False)]
        self._closed = fact.proposition == FALSE
        if fact in self.facts:
            return []
        self._require_free(heads_in(fact.proposition)[0])
        rule = self._elimination(fact)
        changed = []
        for old in list(self.facts) if rule else ():
            if rule and (new := _simplified(old, rule)) != old:
                del self.facts[old]
                changed.append(new)
        self.facts[fact] = rule
        return changed + [replace(fact, proposition=known) for known in _meaning(rule)]

    def _elimination(self, fact: Fact) -> Equation | None:
        variables, body = prefix_of(fact.proposition)
        if not (isinstance(body, Literal) and body.relation == "=" and fact.active):
            return None
        for atom in [*body.left.atoms[::-1], *([] if variables else body.right.atoms[::-1])]:
            if (atom,) in body.poly.terms and atom.free.issuperset(variables):
                value = of(atom) - body.poly.over(body.poly.terms[(atom,)])
                if self._may_eliminate(atom, value, variables):
                    return Equation(variables, body.poly, (atom,), fact.sure, self._match)
        return None

    def _may_eliminate(self, atom: Atom, value: Poly, variables: tuple[Head, ...]) -> bool:
        head = atom.head
        if atom in value.key or (value.random and not atom.random):
            return False
        if atom.kind in TRUTH_KINDS or atom.kind == "abs":
            return not variables and (atom.kind == "abs" or value.constant is not None)
        if atom.kind != "call" or head is None or head.is_size or head in self._protected:
            return False
        if variables and (head in value.free or head in variables):
            return False
        return head.below is None or in_range(value, head.below)

    def literals(self) -> list[Literal]:
        ordered = sorted(self.facts, key=lambda fact: not fact.is_goal)
        return [fact.proposition for fact in ordered if isinstance(fact.proposition, Literal)]

    def rules(self, fact: Fact, pivots: Sequence[Monomial]) -> list[Rule]:
        """What a law gives, or an equation as a way to replace each of these of its terms."""
        variables, body = prefix_of(fact.proposition)
        if not (fact in self.facts and isinstance(body, Literal) and body.relation == "="):
            return []
        if (law := body.left.atom) and law.kind in LAW_KINDS:
            if (fact, None) not in self._made and body.right == ONE:
                self._made[fact, None] = probability.rules_from(variables, law, self._match)
            rules = list(self._made.get((fact, None), ()))
        else:
            for pivot in pivots:
                if (fact, pivot) not in self._made:
                    rule = Equation(variables, body.poly, pivot, fact.sure, self._match)
                    self._made[fact, pivot] = [rule]
            rules = [rule for pivot in pivots for rule in self._made[fact, pivot]]
        self._rules.update(rules)
        return rules

    def rewritten(self, monomial: Monomial, rule: Rule) -> Iterator[Literal]:
        """Equations between a term and what one of this case's rules turns it into."""
        require(rule in self._rules, "a rule of another case")
        self._require_free(of(*monomial).free)
        for new in rewrites(of(*monomial), rule):
            for elimination in filter(None, self.facts.values()):
                new = eliminated(new, elimination)
            self._rewritten.setdefault(equation := Literal("=", of(*monomial), new), rule)
            yield equation

    def instantiate(self, choices: Iterable[tuple[Fact, Sequence[Poly], bool]]) -> bool:
        """Add universal facts at values, as rules if so marked. Returns whether any was new."""
        new = []
        for fact, values, active in choices:
            variables, body = prefix_of(fact.proposition)
            require(len(values) == len(variables), "more or fewer values than variables")
            self._require_free(frozenset().union(*(value.free for value in values)))
            given = dict(zip(variables, values, strict=True))
            fits = all(may_take(variable, value) for variable, value in given.items())
            require(fact in self.facts and fits, "a value that a variable cannot take")
            try:
                instance = with_values(body, given)
            except NotAValue:
                continue
            if instance not in self._instances:
                self._instances.add(instance)
                new.append(Fact(instance, fact.sure, active=active))
        self._absorb(new)
        return bool(new)

    def alternatives(self, source: Fact | Atom) -> list[Proposition] | None:
        """One of these holds: a disjunction's parts, the two sides of ≠, or an atom's values."""
        if isinstance(source, Atom):
            return _cases_of(source) or None
        match source.proposition if source in self.facts else None:
            case Junction(False, parts):
                spend(len(self.facts) + len(parts))
                known = {fact.proposition for fact in self.facts}
                return [part for part in parts if negate(part) not in known]
            case Literal("≠", left, right):
                return [compare(">", left, right), compare(">", right, left)]
        return None

    def split(self, source: Fact | Atom, close: Callable[[Case, Proposition], None]) -> None:
        """This case is closed if `close` closes each alternative."""
        alternatives = self.alternatives(source)
        require(alternatives is not None, "a split that has no cases")
        for supposed in alternatives or ():
            facts = {fact: rule for fact, rule in self.facts.items() if fact is not source}
            inner = Case(
                self._protected,
                self._bound,
                self._match,
                facts,
                [*self.witnesses],
                {*self._instances},
                averaged=self.averaged,
                _made=self._made,
            )
            inner._absorb([Fact(supposed, sure=False, is_goal=getattr(source, "is_goal", False))])
            close(inner, supposed)
            if not inner.closed:
                return
        self._closed = True

    def close(self, absurd: Known) -> None:
        require(absurd.is_absurd, "a contradiction that is none")
        require(absurd.needs <= {*self.literals(), *self._rewritten}, "a fact that is not known")
        for equation in absurd.needs.intersection(self._rewritten):
            # An equation holds under any linear E. The laws of probability need a true mean.
            if not isinstance(self._rewritten[equation], Equation):
                self.averaged.update(expectations_in(equation.right))
        self._closed = True


def expectations_in(poly: Poly) -> Iterator[Atom]:
    for atom in poly.atoms:
        yield from [atom] * (atom.kind in ("E", "given"))
        for arg in opened(atom)[1] if "E{" in atom[1:] or "given{" in atom[1:] else ():
            yield from expectations_in(arg)


def _cases_of(atom: Atom) -> list[Proposition]:
    value = of(atom)
    if atom.kind == "call" and atom.head:
        return [compare("=", value, option) for option in few_values(atom.head.below)]
    if atom.kind in ("in", "some"):
        return [compare("=", value, ONE), compare("=", value, ZERO)]
    if atom.kind not in ("abs", "zero", "nonnegative"):
        return []
    (inner,) = atom.args
    condition = compare("=" if atom.kind == "zero" else "≥", inner)
    then, otherwise = (inner, -inner) if atom.kind == "abs" else (ONE, ZERO)
    return [
        join(True, [compare("=", value, then), condition]),
        join(True, [compare("=", value, otherwise), negate(condition)]),
    ]


def _meaning(rule: Equation | None) -> Iterator[Proposition]:
    """What it says about a comparison that its indicator is 1, or 0."""
    if rule and (atom := rule.pivot[0]).kind in ("zero", "nonnegative"):
        holds = compare("=" if atom.kind == "zero" else "≥", atom.args[0])
        if (value := of(atom) - rule.zero) in (ZERO, ONE):
            yield holds if value == ONE else negate(holds)


def _simplified(fact: Fact, rule: Equation) -> Fact:
    if not any(rule.needs <= poly.free for poly in polys_in(fact.proposition)):
        return fact
    new = map_polys(fact.proposition, lambda poly: eliminated(poly, rule))
    if new is fact.proposition or new == fact.proposition:
        return fact
    return replace(fact, proposition=new, sure=fact.sure and rule.sure)


def _protected_symbols(propositions: Iterable[Proposition]) -> frozenset[Head]:
    polys = (poly for proposition in propositions for poly in polys_in(proposition))
    laws = (atom for poly in polys for atom in poly.atoms if atom.kind in LAW_KINDS - {"gaussian"})
    return frozenset(head for atom in laws for head in atom.free if not head.fixed)
