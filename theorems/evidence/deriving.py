"""SymPy works out both sides of a statement from its definitions, on a world of symbols."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sympy
from sympy.core.assumptions import check_assumptions
from sympy.core.function import AppliedUndef

from theorems.evidence.algebraic import UNCONFIRMED, Algebraic
from theorems.evidence.axes import TOP, aligned
from theorems.evidence.chance import distribution, variables_in
from theorems.evidence.recording import math_of
from theorems.evidence.subject import Subject, assumption_label
from theorems.evidence.symbolic import tidied
from theorems.evidence.world import World
from theorems.language import operators as ops
from theorems.language.substitution import comparisons_in
from theorems.language.terms import Formula, Symbol
from theorems.records.run import Derivation, Math, Outcome
from theorems.support.errors import WorldError

_SAMPLES = [
    sympy.Rational(k) for k in ("2", "1/3", "-1", "3", "1/2", "-2/3", "5", "3/4", "-4", "1", "1/7")
]
_MAX_LINES, _MAX_LENGTH, _POINTS = 3, 160, 100


@dataclass
class Derived:
    outcome: Outcome = "holds"
    message: str = ""
    shown: Derivation = field(default_factory=lambda: Derivation([], []))
    #: The comparisons of the conclusion whose conditions are met.
    exercised: list[int] = field(default_factory=list)
    #: The assumptions that it takes as facts about unknown moments, and those at listed values.
    unchecked: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    outcomes: int = 0


def derive(subject: Subject, world: World, drops: str | None) -> Derived:
    subject.check_names(world)
    look = Algebraic(world, subject.definitions, subject.statement.symbols)
    found, judge = Derived(outcomes=len(look.chances)), _Judge(look)
    premises = {
        f"the definition of {d.symbol.name}": d.formula
        for d in subject.definitions
        if d.symbol in look.values
    }
    for label, formula in (subject.assumptions | premises).items():
        is_dropped, look.listed = label == assumption_label(drops or ""), set()
        judge.may_suppose, judge.supposed = label in subject.assumptions and not is_dropped, False
        truth = _all(judge.holds(part)[0] for part in comparisons_in(formula))
        if is_dropped and truth:
            return Derived("error", f"The instance meets {label}, which it was built to break.")
        if not truth and not is_dropped:
            doubt = (
                f"SymPy cannot confirm {label}. Give the symbols signs, or take a simpler family."
            )
            return (
                Derived("inconclusive", doubt)
                if truth is None
                else Derived("error", f"The instance misses {label}, which it was built to meet.")
            )
        found.unchecked += [label] * judge.supposed
        found.listed += [label] * (bool(look.listed) and not is_dropped)
    judge.may_suppose = False
    if not any(judge.points(sympy.true)):
        return Derived(
            "inconclusive", "No values were found at which the probabilities are positive."
        )
    found.shown.given = list(_given(subject, look))
    found.shown.lines = list(_defined(subject, look))
    truths = []
    for place, part in enumerate(comparisons_in(subject.statement.conclusion)):
        truth, applies, lines = judge.holds(part)
        found.exercised += [place] * applies
        found.shown.lines += [line for line in lines if line not in found.shown.lines]
        truths.append(truth)
    if (truth := _all(truths)) is None or not found.exercised:
        found.outcome, found.message = (
            "inconclusive",
            "SymPy cannot tell whether the conclusion holds here.",
        )
    elif not truth:
        found.outcome, found.message = "refuted", "The conclusion fails."
    return found


def _all(truths: Any) -> bool | None:
    truths = list(truths)
    return False if False in truths else None if None in truths else True


def _math(*chain: Any) -> Math:
    parts = [part if isinstance(part, Math) else _written(part) for part in chain]
    parts = [
        next(same)
        for _, same in itertools.groupby(parts, key=lambda part: part.text.replace(" ", ""))
    ]
    return Math(" = ".join(p.latex for p in parts), " = ".join(p.text for p in parts))


def _written(value: Any) -> Math:
    if np.ndim(value):
        parts = list(map(_written, value))
        latex, text = (
            ", ".join(getattr(part, field) for part in parts) for field in ("latex", "text")
        )
        return Math(rf"\left({latex}\right)", f"({text})")
    value = value.xreplace({d: sympy.Symbol(d.name) for d in value.atoms(sympy.Dummy)})
    return Math(
        sympy.latex(value), str(value).replace("**", "^").replace("*", "·").replace("-", "−")
    )


def _given(subject: Subject, look: Algebraic) -> Iterator[Math]:
    variables: dict[Any, None] = {}
    if len(look.chances) in range(2, 9):
        yield _math(
            Math(r"\text{probabilities}", "probabilities"), [tidied(p) for p in look.chances]
        )
    for symbol in sorted(subject.statement.symbols, key=lambda symbol: not symbol.is_size):
        if symbol not in look.values or symbol in look.definitions:
            continue
        if symbol.role == "function":
            yield from _function(symbol, look)
            continue
        array = (
            look.members(symbol).array[None] if symbol.role == "set" else look.symbol(symbol).array
        )
        variables |= dict.fromkeys(variables_in(*array.flat))
        shown = array[0] if np.all(array == array[:1]) else array
        if np.size(shown) <= 24 and " = " in (line := _math(math_of(symbol), shown)).text:
            yield line
    for variable in variables:
        name, law = _written(variable), distribution(variable)
        kind = "any law" if law is None else type(law).__name__.removesuffix("Distribution")
        of = _written(list(law.args)) if law is not None else Math("", "")
        yield Math(
            rf"{name.latex} \sim \text{{{kind}}}{of.latex}", f"{name.text} ~ {kind}{of.text}"
        )


def _function(symbol: Symbol, look: Algebraic) -> Iterator[Math]:
    raw, name = look.values.raw(symbol), math_of(symbol)
    if not callable(raw):
        yield _math(name, raw)
    for count in range(1, 4) if callable(raw) else ():
        letters = sympy.symbols(["u", "v", "w"][:count], real=True)
        # Only a function of numbers takes letters, and it may fail in any way on what it was not written for.
        with suppress(Exception):
            at, value = _written(letters), sympy.sympify(raw(*letters), strict=True)
            yield _math(Math(name.latex + at.latex, name.text + at.text), value)
            return


def _defined(subject: Subject, look: Algebraic) -> Iterator[Math]:
    for definition in subject.statement.essential.definitions:
        if definition.symbol.role == "value" and not definition.symbol.shape:
            with suppress(WorldError):
                array = look.symbol(definition.symbol).array
                values = [_by_cases(look.chance.known(x)) for x in array[:9]]
                line = _math(
                    math_of(definition.symbol), values[0] if len(set(values)) == 1 else values
                )
                yield from [line] * (len(line.text) <= _MAX_LENGTH and len(array) <= 8)


def _by_cases(value: Any) -> Any:
    """Tidied in each case. The conditions stay as the author wrote them."""
    folded = sympy.piecewise_fold(value)
    if isinstance(folded, sympy.Piecewise):
        return sympy.Piecewise(*((tidied(case.expr), case.cond) for case in folded.args))
    return tidied(value)


class _Judge:
    def __init__(self, look: Algebraic) -> None:
        self._look, self.may_suppose, self.supposed = look, False, False

    def holds(self, part: Formula) -> tuple[bool | None, bool, list[Math]]:
        """Whether a comparison holds, whether its condition is met, and what its sides come to."""
        look, scope, guard = self._look, TOP, np.array([sympy.true])
        while part.op in (ops.FORALL, ops.IMPLIES):
            outer, part = part.args
            if isinstance(outer, Symbol):
                scope = scope.binding({outer: look.choices(outer)})
            else:
                guard = look.numbers.both(guard, look.truth(outer, scope))
        is_relation, rank = (
            part.op.sort == "relation",
            max(len(getattr(a, "shape", ())) for a in part.args),
        )
        if is_relation:
            arrays = [
                side.array for side in aligned(part, [look.term(arg, scope) for arg in part.args])
            ]
        else:
            arrays, rank = [look.truth(part, scope)], 0
            self.supposed |= part.op is ops.SAMELAW and any(
                distribution(v) is None
                for m in part.args[0].members
                for v in variables_in(*look.term(m, scope).array.flat)
            )
        cases = np.broadcast_arrays(guard.reshape(guard.shape + (1,) * rank), *arrays)
        truths, lines, applies = [], list[Math](), False
        for condition, *sides in dict.fromkeys(zip(*(array.flat for array in cases), strict=True)):
            if condition == sympy.false:
                continue
            applies |= condition == sympy.true or any(self.points(condition))
            claimed, shown = (
                self._compared(part, sides) if is_relation else (look.chance.known(sides[0]), [])
            )
            truths.append(self._decided(claimed, condition))
            lines += shown if truths[-1] is not True or len(lines) < _MAX_LINES else []
        return _all(truths), applies, lines[-2 * _MAX_LINES :]

    def _compared(self, relation: Formula, sides: list[Any]) -> tuple[Any, list[Math]]:
        chance = self._look.chance
        for left, right in (
            itertools.pairwise(sides) if self.may_suppose and relation.op is ops.EQ else ()
        ):
            self.supposed |= chance.suppose_zero(sympy.expand(chance.known(left - right)))
        sides = [tidied(chance.known(side)) for side in sides]
        lines = [
            _math(math_of(term), side) for term, side in zip(relation.args, sides, strict=True)
        ]
        lines = [line for line in lines if " = " in line.text]
        if any(side.is_infinite for side in sides):
            numbers = self._look.numbers
            links = itertools.pairwise(map(numbers.constant, sides))
            truths = (numbers.compare(relation.op, a, b, False)[0] for a, b in links)
            return sympy.And(*truths), lines
        gaps = [
            b - a
            for a, b in itertools.pairwise(sides[:: -1 if relation.op in (ops.GE, ops.GT) else 1])
        ]
        if relation.op in (ops.EQ, ops.NE):
            equal = sympy.And(
                *(sympy.Eq(gap if gap == 0 else sympy.simplify(gap), 0) for gap in gaps)
            )
            return equal if relation.op is ops.EQ else ~equal, lines
        slack = tidied(gaps[0])
        return slack >= 0 if relation.op in (ops.LE, ops.GE) else slack > 0, [
            *lines,
            _math(Math(r"\text{slack}", "slack"), slack),
        ]

    def _decided(self, claimed: Any, condition: Any) -> bool | None:
        if claimed == sympy.true:
            return True
        if claimed.has(UNCONFIRMED):
            return None
        if any(self.points(condition & ~claimed)):
            return False
        return True if sympy.simplify(sympy.Implies(condition, claimed)) == sympy.true else None

    def points(self, wanted: Any) -> Iterator[bool]:
        """Whether it holds, at each of some values that the symbols may take."""
        wanted = sympy.And(wanted, *(chance > 0 for chance in self._look.chances))
        if not all(
            distribution(v) is None or distribution(v).set == sympy.S.Reals
            for v in variables_in(wanted)
        ):
            return
        wanted = wanted.xreplace({v: sympy.Dummy(v.name, real=True) for v in variables_in(wanted)})
        wanted = wanted.replace(
            lambda e: isinstance(e, AppliedUndef),
            lambda e: sum((k + len(e.name)) * a**2 for k, a in enumerate(e.args)) + 1,
        )
        rng = random.Random(0)
        for _ in range(_POINTS):
            values = {}
            for symbol in sympy.ordered(wanted.free_symbols):
                fitting = [x for x in _SAMPLES if check_assumptions(x, **symbol.assumptions0)] or [
                    sympy.S.Zero
                ]
                values[symbol] = rng.choice(fitting)
            with suppress(TypeError, ValueError):  # A side has no value there.
                yield wanted.xreplace(values) == sympy.true
