"""Every law that the kernel takes as true. docs/kernel.md lists this table."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from theorems.kernel import algebra, lemmas, probability, rules, schemas, signs
from theorems.kernel.case import Case
from theorems.kernel.meanings import MEANINGS
from theorems.kernel.schemas import Site
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.substitution import conjuncts, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula
from theorems.language.words import And, Eq, Exp, ForAll, Iff, Implies, Log, Variable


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
class Axiom:
    """A law that is one formula, cited as `law(name)`."""

    name: str
    formula: Formula

    @property
    def says(self) -> str:
        return str(self.formula)


u, v = Variable("u"), Variable("v")

LAWS: tuple[BuiltIn | Schema | Rule | Axiom, ...] = (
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
        "A size is at least 1; an index is one of 0, …, n − 1; exp > 0; 3 < π < 4",
        signs.by_nature,
    ),
    BuiltIn("values", "exp 0 = 1; log 1 = 0; log exp x = x; √0 = 0; √1 = 1", algebra.build),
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
        schemas.independent_functions,
        of_goal=True,
    ),
    Schema(
        "subsamples",
        "A fixed part of an i.i.d. sample has the law of as many of its first points",
        (ops.SAMELAW,),
        schemas.subsamples,
        of_goal=True,
    ),
    Rule("at", "What holds for all values holds for each", rules.at),
    Rule("expected", "E is monotone, strictly too", rules.expected),
    Rule("summed", "Sums are monotone, strictly too", rules.summed),
    Rule("one_term", "Of terms ≥ 0, each is at most the sum", rules.one_term),
    Rule("given", "An independent quantity may be held fixed, and then averaged", rules.given),
    Axiom("exp-increasing", ForAll((u, v), Iff(u <= v, Exp(u) <= Exp(v)))),
    Axiom("exp-of-sum", ForAll((u, v), Eq(Exp(u + v), Exp(u) * Exp(v)))),
    Axiom("exp-of-log", ForAll(u, Implies(u > 0, Eq(Exp(Log(u)), u)))),
    Axiom("exp-above-tangent", ForAll(u, Exp(u) >= 1 + u)),
    Axiom(
        "log-increasing", ForAll((u, v), Implies(And(u > 0, v > 0), Iff(u <= v, Log(u) <= Log(v))))
    ),
    Axiom("log-below-tangent", ForAll(u, Implies(u > 0, Log(u) <= u - 1))),
)

CITABLE = {law.name: law.formula for law in LAWS if isinstance(law, Axiom)}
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
