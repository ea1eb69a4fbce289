"""Every law that the kernel takes as true. docs/kernel.md lists this table."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from theorems.kernel import (
    algebra,
    calculus,
    extrema,
    goals,
    infinite,
    joint,
    lemmas,
    probability,
    rules,
    schemas,
    signs,
)
from theorems.kernel.axioms import AXIOMS, Axiom
from theorems.kernel.case import Case
from theorems.kernel.meanings import MEANINGS
from theorems.kernel.schemas import Site
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.substitution import conjuncts, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Term
from theorems.language.words import ForAll
from theorems.support.errors import StatementError


@dataclass(frozen=True)
class BuiltIn:
    """A law that the main rule always uses. `code` is where it is written."""

    name: str
    says: str
    code: Any


@dataclass(frozen=True)
class Schema:
    """A law whose instances the main rule gets wherever a step has one of the operators."""

    name: str
    says: str
    operators: tuple[Operator, ...]
    instances: Callable[[Site], Iterator[Formula]]
    #: Whether it is only for the parts of the goal that stand outside every binder.
    of_goal: bool = False


@dataclass(frozen=True)
class Rule:
    """A law that an author applies to a fact, as the method of this name."""

    name: str
    says: str
    apply: Callable[..., Formula]


@dataclass(frozen=True)
class Template:
    """A law that is cited by name like an axiom, and whose formula depends on how a term is built."""

    name: str
    says: str
    build: Callable[..., Formula]

    def instance(self, values: Mapping[str, Any]) -> Formula:
        names = list(inspect.signature(self.build).parameters)
        if sorted(values) != sorted(names):
            raise StatementError(
                f"The law {self.name} takes {', '.join(f'{name}=' for name in names)}"
            )
        for name in names:
            if name != "f" and not isinstance(values[name], Term):
                raise StatementError(f"The law {self.name} takes a quantity for {name}=.")
        return self.build(**values)


LAWS: tuple[BuiltIn | Schema | Rule | Template | Axiom, ...] = (
    BuiltIn("logic", "Classical logic with equality and quantifiers", Case),
    BuiltIn("variables", "A variable under E stands for fixed values only", algebra.put),
    BuiltIn("ordered-field", "The numbers are an ordered field", signs),
    BuiltIn(
        "definitions",
        "The usual definitions of abs, Min, Max, Cases and Indicator; of P, Var and Cov by E;"
        " of inf a as −sup(−a); and, entry by entry, of the operators on arrays",
        MEANINGS,
    ),
    BuiltIn(
        "ranges",
        "A size is at least 1; an index is one of 0, …, n − 1; exp > 0; 3 < π < 4; 0 < Φ < 1",
        signs.by_nature,
    ),
    BuiltIn("whole-numbers", "A positive whole number is at least 1", signs.tightened),
    BuiltIn(
        "infinity",
        "−∞ < x < ∞ for a real x, with the usual sums and multiples of ±∞",
        infinite.extended,
    ),
    BuiltIn(
        "values", "exp 0 = 1; log 1 = 0; log exp x = x; √0 = 0; √1 = 1; Φ(0) = 1/2", algebra.build
    ),
    BuiltIn("powers", "xᵏ⁺¹ = xᵏ x for a count k; Πᵢ c = cⁿ", algebra.product),
    BuiltIn(
        "sums",
        "Sums are linear and may be exchanged; Σᵢ 1 = n; Σᵢ 1[i = t] a(i) = a(t) for an index t",
        algebra.total,
    ),
    BuiltIn(
        "expectation",
        "E is linear over fixed factors, and E 1 = 1. A function of fixed things is fixed",
        algebra.expectation,
    ),
    BuiltIn(
        "conditioning",
        "A conditional mean is a function of its condition, and linear over such functions. The"
        " coarser of two conditions wins. A variable under it may stand for a function of the condition",
        algebra.conditional,
    ),
    BuiltIn("dropping", "An independent condition may be dropped", probability.DropCondition),
    BuiltIn(
        "squares",
        "Even powers, norms, variances and probabilities are ≥ 0, and so are their sums, products,"
        " quotients and expectations",
        schemas.is_nonnegative,
    ),
    BuiltIn("factorising", "E factorises over independent things", probability.Factorise),
    BuiltIn(
        "independent-entries",
        "E factorises over different entries of an independent sample",
        probability.IndependentEntries,
    ),
    BuiltIn(
        "equal-laws",
        "A fixed function of things of one law has one expectation",
        probability.EqualLaws,
    ),
    BuiltIn(
        "lemmas",
        "A claim holds for any values of its symbols that have their shapes and ranges, and are"
        " fixed where they are",
        lemmas.restate,
    ),
    BuiltIn(
        "induction",
        "What holds at 0, and passes from each index to the next, holds at all",
        goals.by_induction,
    ),
    BuiltIn("choice", "What exists, for each value of some variables, can be named", goals.chosen),
    Schema(
        "events",
        "An indicator is 1 where its formula holds, and else 0",
        (ops.INDICATOR, ops.CASES),
        schemas.events,
    ),
    Schema(
        "bounds",
        "A supremum bounds its terms, and over an index it is attained",
        (ops.SUP, ops.INF),
        schemas.bounds,
    ),
    Schema(
        "logarithms",
        "The log of a product, quotient, power or root of positive things splits",
        (ops.LOG,),
        schemas.logarithms,
    ),
    Schema("roots", "√x ≥ 0, and (√x)² = x for x ≥ 0", (ops.SQRT,), schemas.roots),
    Schema(
        "least-bounds",
        "A supremum is at most any bound on its terms",
        (ops.LE, ops.GE),
        schemas.least_bounds,
        of_goal=True,
    ),
    Schema(
        "independent-functions",
        "Fixed functions of independent things are independent, as are those of disjoint fixed"
        " parts of an independent sample",
        (ops.INDEPENDENT,),
        joint.independent_functions,
        of_goal=True,
    ),
    Schema(
        "subsamples",
        "A fixed part of an i.i.d. sample has the law of as many of its first points",
        (ops.SAMELAW,),
        joint.subsamples,
        of_goal=True,
    ),
    Schema(
        "equal-images",
        "One fixed function of things of one law gives one law",
        (ops.SAMELAW,),
        joint.equal_images,
        of_goal=True,
    ),
    Schema(
        "product-laws",
        "Independent parts of equal laws make wholes of equal laws",
        (ops.SAMELAW,),
        joint.product_laws,
        of_goal=True,
    ),
    Schema(
        "rearrangements",
        "Fixed choices of different points from an i.i.d. or exchangeable family have one law",
        (ops.SAMELAW,),
        joint.rearrangements,
        of_goal=True,
    ),
    Schema(
        "exchangeable",
        "An i.i.d. sample is exchangeable, and so is one fixed function of each exchangeable entry",
        (ops.EXCHANGEABLE,),
        joint.exchangeable_functions,
        of_goal=True,
    ),
    Rule("at", "What holds for all values holds for each", rules.at),
    Rule("expected", "E is monotone, strictly too, and so is a conditional mean", rules.expected),
    Rule("summed", "Sums are monotone, strictly too", rules.summed),
    Rule("one_term", "Of terms ≥ 0, each is at most the sum", rules.one_term),
    Rule("given", "An independent quantity may be held fixed, and then averaged", rules.given),
    Template(
        "supremum",
        "If the terms of a supremum are at most `bound`, and its set is not empty, it lies between"
        " them and `bound`. Likewise an infimum",
        extrema.bounded,
    ),
    Template(
        "mean-value",
        "If a ≤ b, and f is smooth between them with f′ ≤ `bound`, then f(b) ≤ f(a) + `bound` (b − a)",
        calculus.mean_value,
    ),
    Template(
        "taylor",
        "If f is smooth between a and b with f″ ≤ `bound`,"
        " then f(b) ≤ f(a) + f′(a) (b − a) + `bound` (b − a)²/2",
        calculus.taylor,
    ),
    *AXIOMS,
)

CITABLE = {law.name: law for law in LAWS if isinstance(law, Axiom | Template)}
RULES = {law.name: law.apply for law in LAWS if isinstance(law, Rule)}
SCHEMAS = {
    op: [law for law in LAWS if isinstance(law, Schema) and op in law.operators]
    for op in ops.ALL.values()
}


def laws_for(
    goal: Formula, facts: Sequence[Formula], existing: Collection[Formula]
) -> list[Formula]:
    """The instances of the schemas that a step calls for."""
    known = [part for fact in facts for part in conjuncts(fact)]

    def instances(node: Any, bound: Any, *, of_goal: bool) -> Iterator[Formula]:
        for schema in SCHEMAS[node.op]:
            if schema.of_goal == of_goal:
                variables = [v for v in dict.fromkeys(bound) if v in free_symbols(node)]
                site = Site(node, bound, known, existing)
                yield from (ForAll(variables, law) for law in schema.instances(site))

    places = dict.fromkeys(place for formula in [goal, *facts] for place in walk(formula))
    laws = [law for place in places for law in instances(*place, of_goal=False)]
    laws += [term >= 0 for formula in [goal, *facts] for term in schemas.outer_squares(formula)]
    outermost = (node for node, bound in walk(goal) if not bound)
    laws += [law for node in outermost for law in instances(node, (), of_goal=True)]
    return list(dict.fromkeys(laws))
