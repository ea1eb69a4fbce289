"""A claim: one statement, with its proof and the checks to run on it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from theorems.claims.figures import Figure, Plot
from theorems.claims.proofs import Proof
from theorems.claims.view import Check, ClaimView, Model, Part, with_needed
from theorems.evidence.simulation import Draw, Simulation
from theorems.language.statements import Assumption, Definition, Statement, Step, definition
from theorems.language.substitution import conjuncts
from theorems.language.terms import Formula, Symbol, TermLike, as_formula
from theorems.language.words import And
from theorems.records.run import ID_PATTERN, Kind
from theorems.support.display import rendered
from theorems.support.errors import StatementError


def _checked_name(name: object, what: str) -> str:
    if not (isinstance(name, str) and re.fullmatch(ID_PATTERN, name)):
        raise StatementError(
            f"{what} is made of letters, digits and hyphens, like my-bound; {name!r} is not."
        )
    return name


class Assertion:
    """What a claim and a remark have in common: a statement, a proof, and evidence."""

    def __init__(self) -> None:
        self._definitions: list[Definition] = []
        self._assumptions: list[Assumption] = []
        self._excuses: dict[str, str] = {}
        self._conclusion: Formula | None = None
        self._lead = 0
        self._steps: list[Step] = []
        self._checks: list[Check] = []

    def define(
        self,
        name: str,
        body: TermLike,
        about: str = "",
        /,
        *,
        latex: str | None = None,
        of: Symbol | Sequence[Symbol] = (),
        at: Symbol | Sequence[Symbol] = (),
    ) -> Symbol:
        """Name a quantity: a function `of` variables, or an array with `body` `at` its indices."""
        self._definitions.append(definition(name, body, about, latex, of, at))
        return self._definitions[-1].symbol

    def assume(
        self,
        name: str,
        formula: Formula,
        text: str = "",
        /,
        *,
        no_counterexample: str | None = None,
    ) -> Assumption:
        """Add an assumption. `no_counterexample` says why dropping it has no finite one."""
        if any(assumption.name == name for assumption in self._assumptions):
            raise StatementError(f"There is already an assumption named {name}.")
        self._assumptions.append(
            Assumption(_checked_name(name, "An assumption's name"), as_formula(formula), text)
        )
        if no_counterexample:
            self._excuses[name] = no_counterexample
        return self._assumptions[-1]

    def conclude(self, formula: Formula, *more: Formula, lead: int = 0) -> None:
        """State the conclusion, in one or more parts. A claim's page opens with part `lead`, from 0."""
        if self._conclusion is not None:
            raise StatementError("The conclusion is stated once; give all its parts in one call.")
        conclusion = And(formula, *more)
        count = len(conjuncts(conclusion))
        if type(lead) is not int or not 0 <= lead < count:
            raise StatementError(
                f"lead= is the position of a part of the conclusion, from 0 to {count - 1}; "
                f"{lead!r} is not."
            )
        self._conclusion, self._lead = conclusion, lead

    def proof(self) -> Proof:
        """Start the proof. Without a closing `qed`, its steps are checked but it proves nothing."""
        if self._steps:
            raise StatementError("There is already a proof.")
        return Proof(self._steps, self._part)

    def example(self, text: str, model: Model, /, **arguments: Any) -> None:
        """Check `model(**arguments)` exactly, and show it to readers as the worked example."""
        self._add("exact", "example", text, model, arguments)

    def exact(self, text: str, model: Model, /, **arguments: Any) -> None:
        """Check the statement on every outcome of the world `model(**arguments)`."""
        self._add("exact", "exact", text, model, arguments)

    def derive(self, text: str, model: Model, /, **arguments: Any) -> None:
        """Let SymPy work out both sides, on a world of its symbols and random variables."""
        self._add("derivation", "derivation", text, model, arguments)

    def search(self, text: str, model: Model, /, **strategies: Any) -> None:
        """Let Hypothesis choose the model's arguments. One that is no strategy is passed as it is."""
        self._add("search", "search", text, model, strategies)

    def simulate(
        self, text: str, draw: Draw, /, *, only: Formula | Sequence[Formula] = (), **options: Any
    ) -> Simulation:
        """Check the conclusion, or `only` these parts of it, on draws. The options are `Simulation`'s."""
        parts: list[Any] = list(only) if isinstance(only, tuple | list) else [only]
        stated = conjuncts(self._statement().conclusion)
        if not all(part in stated for formula in parts for part in conjuncts(as_formula(formula))):
            raise StatementError(
                "only= takes parts of the conclusion, as they were given to conclude."
            )
        simulation = Simulation(draw, **options)
        self._add(
            "simulation",
            "simulation",
            text,
            simulation,
            {},
            conclusion=And(*parts) if parts else None,
        )
        return simulation

    def counterexample(
        self, assumption: Assumption, text: str, model: Model, /, **arguments: Any
    ) -> None:
        """A world that breaks this assumption, keeps the others, and breaks the conclusion."""
        if assumption not in self._assumptions or isinstance(model, Simulation):
            raise StatementError(
                "A counterexample takes an assumption of this claim, a text and a model."
            )
        self._add(
            "counterexample",
            f"without-{assumption.name}",
            text,
            model,
            arguments,
            drops=assumption.name,
        )

    def near_miss(
        self, formula: Formula, text: str, witness: Model | Simulation, /, **arguments: Any
    ) -> None:
        """A plausible wrong conclusion, with a world or a simulation that refutes it."""
        self._add(
            "near-miss", "near-miss", text, witness, arguments, conclusion=as_formula(formula)
        )

    def _add(
        self,
        kind: Kind,
        stem: str,
        text: str,
        model: Model | Simulation,
        arguments: Mapping[str, Any],
        **details: Any,
    ) -> None:
        may_simulate = kind not in ("exact", "search", "derivation") and isinstance(
            model, Simulation
        )
        if not isinstance(text, str) or not (callable(model) or may_simulate):
            raise StatementError(
                f"{stem} takes a sentence, and then a function that returns a World."
            )
        count = sum(
            re.fullmatch(rf"{stem}(-\d+)?", check.name) is not None for check in self._checks
        )
        name = f"{stem}-{count + 1}" if count else stem
        self._checks.append(Check(kind, name, text, model, arguments, **details))

    def _statement(self) -> Statement:
        if self._conclusion is None:
            raise StatementError(
                "The conclusion is missing; state it with conclude(...) before the evidence."
            )
        return Statement(tuple(self._definitions), tuple(self._assumptions), self._conclusion)

    def _part(self, name: str | None = None, text: str = "") -> Part:
        excuses = tuple(self._excuses.items())
        return Part(name, text, self._statement(), tuple(self._steps), tuple(self._checks), excuses)


class Remark(Assertion):
    """A side result with its own proof, evidence and verdict. `Claim.remark` makes one."""

    def __init__(self, claim: Claim, name: str, text: str, assumes: Sequence[Assumption]) -> None:
        super().__init__()
        self.name, self.text, self._claim = name, " ".join(text.split()), claim
        self._definitions += claim._definitions
        self._assumptions += assumes

    def _part(self, name: str | None = None, text: str = "") -> Part:
        steps = with_needed(self._steps, self._claim._steps)
        return replace(super()._part(self.name, self.text), steps=steps)


class Claim(Assertion):
    """A statement to be proved and checked. docs/tutorial.md shows how to write one."""

    truth: str | None = None

    def __init__(
        self,
        id: str,
        title: str = "",
        *,
        idea: str = "",
        number: str | None = None,
        title_ja: str = "",
        theorem: str = "",
        generalises: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.id, self.title = _checked_name(id, "A claim's id"), title or id
        self.idea, self.number, self.title_ja = " ".join(idea.split()), number, title_ja
        self.theorem = " ".join(theorem.split())
        ids = [generalises] if isinstance(generalises, str) else generalises
        self.generalises = tuple(_checked_name(id, "A claim's id") for id in ids)
        self._remarks: list[Remark] = []
        self._figures: list[Figure] = []
        self._cited: list[tuple[str, str]] = []
        self._view: ClaimView | None = None
        frame = inspect.currentframe()
        while frame and frame.f_globals is globals():
            frame = frame.f_back
        self._file: str | None = frame.f_globals.get("__file__") if frame else None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.title}>"

    def _repr_markdown_(self) -> str | None:
        return None if self._conclusion is None else rendered("claim_preview", frozen(self))

    def remark(
        self, name: str, text: str, /, *, assumes: Sequence[Assumption] | None = None
    ) -> Remark:
        """Start a side result. It has this claim's definitions and steps, and by default its assumptions."""
        if any(remark.name == name for remark in self._remarks):
            raise StatementError(f"There is already a remark named {name}.")
        inherited = self._assumptions if assumes is None else assumes
        self._remarks.append(Remark(self, _checked_name(name, "A remark's name"), text, inherited))
        return self._remarks[-1]

    def cite(self, fact: str, source: str, /) -> None:
        """Mention a fact from the literature. The page shows it as cited and unchecked."""
        self._cited.append((fact, source))

    def figure(
        self,
        caption: str,
        /,
        *,
        slider: str | None = None,
        values: Sequence[Any] = (),
        start: Any = None,
    ) -> Callable[[Callable[..., Plot]], Callable[..., Plot]]:
        """Decorate `plot(rng)`, or `plot(rng, value)` for each of the slider's values."""
        values = list(values)
        if bool(slider) != bool(values) or (start is not None and start not in values):
            raise StatementError("A slider needs a name and values, and starts at one of them.")

        def register(plot: Callable[..., Plot]) -> Callable[..., Plot]:
            self._figures.append(Figure(" ".join(caption.split()), plot, slider, values, start))
            return plot

        return register


class Fallacy(Claim):
    """A statement that is believed and false. It is `ok` when refuted. `truth` is the true claim's id."""

    def __init__(
        self, id: str, title: str = "", *, truth: str | None = None, **options: Any
    ) -> None:
        super().__init__(id, title, **options)
        self.truth = truth and _checked_name(truth, "A claim's id")

    def refute(self, text: str, witness: Model | Simulation, /, **arguments: Any) -> None:
        """A world or a simulation that meets every assumption and breaks the conclusion."""
        kind: Kind = "simulation" if isinstance(witness, Simulation) else "counterexample"
        self._add(kind, "refutation", text, witness, arguments)


def frozen(claim: Claim) -> ClaimView:
    """What the claim holds now. It can still be added to, as in a notebook, and then has a new view."""
    try:
        main, *remarks = (assertion._part() for assertion in (claim, *claim._remarks))
        for part in (main, *remarks):
            part.statement.symbol_table()
    except StatementError as error:
        raise StatementError(f"{claim._file or claim.id}: {error}") from None
    view = ClaimView(
        source=claim,
        id=claim.id,
        title=claim.title,
        title_ja=claim.title_ja,
        idea=claim.idea,
        theorem=claim.theorem,
        lead=claim._lead,
        generalises=claim.generalises,
        number=claim.number,
        fallacy=isinstance(claim, Fallacy),
        truth=claim.truth,
        file=claim._file,
        main=main,
        remarks=tuple(remarks),
        figures=tuple(claim._figures),
        cited=tuple(claim._cited),
    )
    if view != claim._view:
        claim._view = view
    assert claim._view is not None
    return claim._view


def made_in(file: str, value: object) -> bool:
    return isinstance(value, Claim) and value._file == file


def owner_of(remark: Remark) -> Claim:
    return remark._claim
