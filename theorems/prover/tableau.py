"""Proof by contradiction: split into cases until arithmetic closes each one."""

from __future__ import annotations

from functools import lru_cache

from theorems.kernel.case import Case, Fact
from theorems.kernel.logic import Junction, Literal, Proposition, prefix_of
from theorems.kernel.normal import Atom, subatoms
from theorems.kernel.proposers import Proposers
from theorems.language import operators as ops
from theorems.language.substitution import conjuncts, strip_forall
from theorems.language.terms import Formula
from theorems.language.words import oo
from theorems.prover.arithmetic import contradiction
from theorems.prover.instances import instantiate
from theorems.prover.leftover import left_over
from theorems.prover.matching import match_factors
from theorems.prover.spelling import spellings
from theorems.support.work import TooLarge

MAX_CASES = 1500


def close(case: Case) -> str:
    search = _Search()
    search.explore(case, (), rounds=2)
    return search.left_over


class _Search:
    def __init__(self) -> None:
        self._cases, self.left_over = 0, ""
        # An atom's spelling says what it is only within one step, so no cache may outlive that.
        self._contradiction = lru_cache(maxsize=8)(contradiction)

    def _closes(self, case: Case, spelt: list[Literal], degree: int = 1) -> bool:
        if not case.closed and (absurd := self._contradiction((*case.literals(), *spelt), degree)):
            case.close(absurd)
        return case.closed

    def explore(self, case: Case, supposed: tuple[Proposition, ...], rounds: int) -> None:
        self._cases += 1
        if self._cases > MAX_CASES:
            raise TooLarge(f"the step needs more than {MAX_CASES} cases")
        if case.closed or self._closes(case, spellings(case, greedy=True)):
            return
        spelt = spellings(case)
        for _ in range(rounds):
            if case.closed or (spelt and self._closes(case, spelt)):
                return
            if not instantiate(case, spelt):
                break
            spelt = spellings(case)
        if self._closes(case, spelt):
            return
        source = _disjunction(case, forced=True) or _undecided(case, spelt) or _disjunction(case)
        if (not source or not supposed) and self._closes(case, spelt, degree=2):
            return
        if source := source or _disequality(case):
            self._each_case(case, supposed, source)
        elif not any(self._closes(case, spelt, degree) for degree in (3, 4)):
            self.left_over = left_over(case, supposed, spelt)

    def _each_case(
        self, case: Case, supposed: tuple[Proposition, ...], source: Fact | Atom
    ) -> None:
        is_goal = isinstance(source, Fact) and source.is_goal

        def explore(inner: Case, alternative: Proposition) -> None:
            # Instances can breed instances, so only new witnesses and universal facts earn a round.
            is_new = inner.witnesses != case.witnesses or any(
                prefix_of(fact.proposition)[0] for fact in inner.facts.keys() - case.facts.keys()
            )
            path = supposed if is_goal and supposed else (*supposed, alternative)
            self.explore(inner, path, 1 if (is_new or is_goal) and len(supposed) < 12 else 0)

        case.split(source, explore)


def _undecided(case: Case, spelt: list[Literal]) -> Atom | None:
    decided = {rule.pivot[0] for rule in case.facts.values() if rule}
    # An index that has a value but cannot be eliminated would be split for ever.
    equated = (literal.left.atom for literal in case.literals() if literal.relation == "=")
    decided |= {atom for atom in equated if atom and atom.kind == "call"}
    polys = (literal.poly for literal in (*case.literals(), *spelt))
    atoms = (atom for poly in polys for atom in subatoms(poly, unsealed=True))
    return next((atom for atom in atoms if atom not in decided and case.alternatives(atom)), None)


def _disjunction(case: Case, *, forced: bool = False) -> Fact | None:
    known = {fact.proposition for fact in case.facts}
    branches = {
        fact: len(case.alternatives(fact) or ()) > 1
        for fact in case.facts
        if isinstance(fact.proposition, Junction) and known.isdisjoint(fact.proposition.parts)
    }
    options = (fact for fact in branches if not (forced and branches[fact]) or fact.is_goal)
    return min(options, key=branches.__getitem__, default=None)


def _disequality(case: Case) -> Fact | None:
    ordered = sorted(case.facts, key=lambda fact: not fact.is_goal)
    return next((f for f in ordered if getattr(f.proposition, "relation", "") == "≠"), None)


def _may_give_a_sign(fact: Formula) -> bool:
    """Whether a fact is worth trying on a side condition: it compares with a symbol or number."""
    bodies = (strip_forall(part)[1] for part in conjuncts(fact))
    return any(
        body.op is ops.AND
        or (body.op is ops.EQ and body.args[0].op is ops.RANK)
        or (
            body.op in (ops.LT, ops.GT, ops.LE, ops.GE, ops.NE)
            and not all(arg.args and arg != -oo for arg in body.args)
        )
        for body in bodies
    )


PROPOSERS = Proposers(close, match_factors, _may_give_a_sign)
