"""Saying what a rejected step left over, in words that its author can act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorems.kernel.case import Case
from theorems.kernel.logic import TRUE, Literal, Proposition, negate
from theorems.kernel.signs import assumed
from theorems.kernel.written import Writer
from theorems.prover.arithmetic import echelon, reduced
from theorems.support.errors import StatementError

_MAX_LENGTH = 600


def left_over(case: Case, supposed: Sequence[Proposition], spelt: Sequence[Literal]) -> str:
    writer = Writer()

    def words(proposition: Proposition) -> str:
        try:
            return str(writer.formula(proposition)) or str(proposition == TRUE).lower()
        except StatementError:
            return "a formula that is too long to show"

    remaining = " or ".join(map(words, _remaining(case, spelt)))
    message = f"it remains to show that {remaining}" if remaining else "the facts leave a case open"
    if supposed:
        message += f", in the case {' and '.join(map(words, supposed))}"
    return message if len(message) <= _MAX_LENGTH else message[:_MAX_LENGTH] + " …"


def _remaining(case: Case, spelt: Sequence[Literal]) -> Iterator[Proposition]:
    zeros = echelon(assumed(fact) for fact in (*case.literals(), *spelt) if fact.relation == "=")
    for denied in (fact.proposition for fact in case.facts if fact.is_goal):
        if isinstance(denied, Literal) and denied.relation != "=":
            denied = Literal(denied.relation, reduced(assumed(denied), zeros).poly)
        yield negate(denied)
