"""What an author can do about a rejected step, a missing proof, or a refuted statement."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from theorems.claims.view import Part
from theorems.evidence.mean import generator
from theorems.evidence.readings import comparisons, holds
from theorems.evidence.refuter.code import source
from theorems.evidence.refuter.search import Found, bare_subject, search
from theorems.kernel.basis import Line
from theorems.kernel.checking import Kernel
from theorems.kernel.extrema import supposed_by
from theorems.kernel.follows import Rejected, check_follows
from theorems.kernel.signs import Unjustified
from theorems.language.statements import Assumption, Statement, Step, written_out
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula
from theorems.language.words import And, Fixed
from theorems.prover.tableau import PROPOSERS
from theorems.report.plain import comparison_text
from theorems.running.proving import checked_proof, known_in_proof, lookup
from theorems.support import work
from theorems.support.errors import StatementError, WorldError

#: The work of the kernel on each guess, and of the refuter on a step.
_GUESS, _SEARCH = 120_000, 40_000
_MAX_LINES, _MAX_GUESSES = 3, 8


def advice(part: Part) -> dict[int, str]:
    """For the first few rejected lines, by number."""
    rejected = [(k, line) for k, line in enumerate(checked_proof(part).lines, 1) if line.unshown]
    return {number: _on_line(part, line) for number, line in rejected[:_MAX_LINES]}


@lru_cache(maxsize=64)
def _on_line(part: Part, line: Line) -> str:
    assert line.unshown is not None
    goal, facts = line.unshown
    known = known_in_proof(part)
    definitions, assumed = known.definitions, known.assumptions
    defining = [definition.formula for definition in definitions]
    cited = tuple(
        Assumption(f"cited-{k}", fact, "") for k, fact in enumerate(facts) if fact not in defining
    )
    whole = Statement(definitions, assumed, goal)
    remedy = _remedy(whole, facts)
    if (found := search(whole, generator(0, "step"), _SEARCH)).outcome == "refuted":
        return f"It is false, and here is why: {_why(whole, found)}{remedy}"
    alone = Statement(definitions, cited, goal)
    if (
        cited != assumed
        and (found := search(alone, generator(0, "step"), _SEARCH)).outcome == "refuted"
    ):
        return f"It does not follow from what it cites: {_why(alone, found)}{remedy or _missed(whole, found)}"
    return f"No counterexample found.{remedy}" if remedy else "No counterexample found: split it."


def _why(statement: Statement, found: Found) -> str:
    assert found.world is not None
    evaluator = bare_subject(statement).evaluator(found.world)
    failing = comparisons(statement.conclusion, evaluator, failing=True)[0]
    return f"{comparison_text(failing)}, on {source(found.world, width=None)}."


def _missed(statement: Statement, found: Found) -> str:
    evaluator = bare_subject(statement).evaluator(found.world)
    for assumption in statement.assumptions:
        try:
            if not holds(assumption.formula, evaluator):
                return f" That world misses {assumption.name}."
        except WorldError:
            continue
    return ""


def _remedy(statement: Statement, facts: Sequence[Formula]) -> str:
    """One more fact with which the kernel accepts the step."""
    goal, defined = statement.conclusion, {d.symbol: d.formula for d in statement.definitions}
    mentioned = free_symbols(written_out(And(goal, *facts), statement.definitions))
    random = [symbol for symbol in by_name(mentioned) if not symbol.fixed and symbol not in defined]
    guesses = [(f"Citing {a.name}", [a.formula]) for a in statement.assumptions]
    guesses += [
        (f"Citing {s.name}", [defined[s]]) for s in by_name(free_symbols(goal)) if s in defined
    ]
    guesses = [guess for guess in guesses if guess[1][0] not in facts][:_MAX_GUESSES]
    if mends := [words for words, extra in guesses if _follows(statement, [*facts, *extra])]:
        return f" {mends[0]} would mend it."
    names = [s.name for s in random[:_MAX_GUESSES] if _follows(statement, [*facts, Fixed(s)])]
    return (
        f" Declaring {' or '.join(names)} fixed would mend it: symbols are random unless fixed=True."
        * bool(names)
    )


def _follows(statement: Statement, facts: Sequence[Formula]) -> bool:
    try:
        with work.limited(_GUESS):
            check_follows(statement.conclusion, facts, supposed_by(statement), PROPOSERS)
    except (Rejected, StatementError, Unjustified, work.TooLarge, RecursionError):
        return False
    return True


def qed_would_do(part: Part) -> bool:
    """Whether the kernel accepts the conclusion straight from the definitions and assumptions."""
    statement = part.statement
    cites: tuple[Any, ...] = (
        *(d.symbol for d in statement.essential.definitions),
        *statement.assumptions,
    )
    with work.limited(_GUESS):
        (line,) = Kernel(statement, lookup, PROPOSERS).check([Step("qed", "", cites)])
    return not line.problem


def on_free_symbols(part: Part) -> str:
    """For a claim that its author's own checks support and the refuter breaks."""
    statement = part.statement.essential
    defined = {definition.symbol for definition in statement.definitions}
    assumed = free_symbols(
        written_out(And(*(a.formula for a in statement.assumptions)), statement.definitions)
    )
    free = [s for s in statement.symbols if s not in defined and s.role in ("value", "function")]
    names = [s.name for s in free if s not in assumed] or [s.name for s in free]
    return (
        f"Its own checks hold, but the refuter chose {', '.join(names)} freely: about= constrains nothing."
        ' If one of them is the output of a program or an experiment, declare it with computed="…".'
        " Otherwise an assumption is missing."
    ) * bool(names)
