"""A statement and its proof as plain data. Nothing here is checked; the kernel does that."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from theorems.errors import StatementError
from theorems.symbolic import rules
from theorems.symbolic.extrema import suppositions
from theorems.symbolic.language import Eq, ForAll, bind
from theorems.symbolic.substitution import by_name, free_symbols, random_symbols
from theorems.symbolic.terms import Formula, Symbol, Term, TermLike, as_formula, as_term

if TYPE_CHECKING:
    from theorems.claim import Claim


@dataclass(frozen=True, eq=False)
class Citable:
    """Something that a step can cite, as it is or through one of these rules."""

    def at(self, *values: TermLike) -> Citable:
        """Give the leading `ForAll` variables these values."""
        return Derived(self, "at", (tuple(map(as_term, values)),))

    def expected(self) -> Citable:
        """Take the expectation of both sides."""
        return Derived(self, "expected", ())

    def summed(self, index: Symbol) -> Citable:
        """Sum both sides over one of the `ForAll` indices."""
        return Derived(self, "summed", (index,))

    def one_term(self, index: Symbol) -> Citable:
        """From `a <= b` at every index: each gap `b - a` is at most the sum of the gaps."""
        return Derived(self, "one_term", (index,))

    def given(
        self, variable: Symbol, value: Term, *, independent_of: Term | Sequence[Term]
    ) -> Citable:
        """Condition on `value`: put it in place of `variable` and average both sides."""
        return Derived(self, "given", (variable, value, independent_of))


@dataclass(frozen=True, eq=False)
class Derived(Citable):
    source: Citable
    rule: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Law(Citable):
    name: str


def law(name: str) -> Citable:
    """One of the kernel's facts about exp and log, for a step to cite."""
    if name not in rules.LAWS:
        raise StatementError(f"There is no law {name!r}. The laws are: {', '.join(rules.LAWS)}.")
    return Law(name)


@dataclass(frozen=True, eq=False)
class Assumption(Citable):
    name: str
    formula: Formula
    text: str


@dataclass(frozen=True, eq=False)
class Definition:
    symbol: Symbol
    variables: tuple[Symbol, ...]
    body: Term

    @property
    def formula(self) -> Formula:
        if self.symbol.role == "function":
            return ForAll(self.variables, Eq(self.symbol(*self.variables), self.body))
        left = self.symbol[self.variables] if self.variables else self.symbol
        return ForAll(self.variables, Eq(left, self.body))

    def as_array(self) -> Term:
        """The whole value of a symbol that is not a function."""
        return bind("array", self.body, self.variables)


def definition(
    name: str,
    body: TermLike,
    about: str,
    latex: str | None,
    of: Symbol | Sequence[Symbol],
    at: Symbol | Sequence[Symbol],
) -> Definition:
    term = as_term(body)
    parameters, indices = (tuple(v) if isinstance(v, tuple | list) else (v,) for v in (of, at))
    if parameters and indices:
        raise StatementError(f"{name}: give of= for a function or at= for an array, not both.")
    if any(getattr(index, "below", None) is None for index in indices):
        raise StatementError(f"{name}: at= takes one or two Index symbols.")
    if len(set(parameters + indices)) < len(parameters + indices):
        raise StatementError(f"{name}: a variable is listed twice.")
    shape = (*(index.below for index in indices), *term.shape)
    role: Any = "function" if parameters else "value"
    symbol = Symbol(name, role, shape, not random_symbols(term), latex=latex, about=about)
    return Definition(symbol, parameters + indices, term)


@dataclass(frozen=True)
class Statement:
    definitions: tuple[Definition, ...]
    assumptions: tuple[Assumption, ...]
    conclusion: Formula
    #: Extrema over sets that the formulas no longer mention, and that must exist all the same.
    supposed: tuple[Formula, ...] = ()

    @property
    def extrema(self) -> list[Formula]:
        """That each supremum and infimum over a set exists, as `extrema.py` writes it."""
        defined = (s for d in self.definitions for s in suppositions(d.body, d.variables))
        written = (s for formula in self.formulas for s in suppositions(formula))
        return list(dict.fromkeys([*defined, *written, *self.supposed]))

    @property
    def formulas(self) -> list[Formula]:
        defined = [definition.formula for definition in self.definitions]
        return [*defined, *(assumed.formula for assumed in self.assumptions), self.conclusion]

    @property
    def symbols(self) -> list[Symbol]:
        return by_name(frozenset().union(*map(free_symbols, [*self.formulas, *self.supposed])))


Reference: TypeAlias = Citable | Symbol
Cited: TypeAlias = Reference | Sequence[Reference]


def _listed(cited: Cited) -> tuple[Reference, ...]:
    return tuple(cited) if isinstance(cited, list | tuple) else (cited,)  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Step(Citable):
    """One line of a proof. `kind` is step, let, trusted, lemma or qed."""

    kind: str
    reason: str
    cites: tuple[Reference, ...] = ()
    formula: Formula | None = None
    definition: Definition | None = None
    lemma: Claim | str | None = None
    without: frozenset[str] = frozenset()
    values: Mapping[str, Term | Callable[..., TermLike]] = field(default_factory=dict)


class Proof:
    """Collects the steps of a proof. Each cites assumptions, earlier steps and defined symbols."""

    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps

    def _add(self, step: Step) -> Step:
        if not isinstance(step.reason, str) or not step.reason.strip():
            raise StatementError("Each step needs a sentence that says why it holds.")
        if self._steps and self._steps[-1].kind == "qed":
            raise StatementError("The proof is already closed by qed.")
        for cited in step.cites:
            if not isinstance(cited, Citable | Symbol):
                raise StatementError(
                    f"A step cites assumptions, earlier steps and defined symbols, not '{cited}'."
                )
        self._steps.append(step)
        return step

    def step(self, formula: Formula, reason: str, /, *cites: Reference, by: Cited = ()) -> Citable:
        """State that `formula` follows from what is cited `by`."""
        return self._add(Step("step", reason, (*cites, *_listed(by)), as_formula(formula)))

    def let(
        self,
        name: str,
        body: TermLike,
        about: str,
        /,
        *,
        latex: str | None = None,
        of: Symbol | Sequence[Symbol] = (),
        at: Symbol | Sequence[Symbol] = (),
    ) -> Symbol:
        """Name a quantity for this proof alone. The arguments are those of `Claim.define`."""
        new = definition(name, body, about, latex, of, at)
        self._add(Step("let", about, (), new.formula, new))
        return new.symbol

    def trust(self, formula: Formula, source: str, /) -> Citable:
        """Take a fact on trust. It is shown as such, and the claim is then at best `supported`."""
        return self._add(Step("trusted", source, (), as_formula(formula)))

    def lemma(
        self,
        claim: Claim | str,
        reason: str,
        /,
        *cites: Reference,
        by: Cited = (),
        without: Sequence[str] = (),
        **values: TermLike | Callable[..., TermLike],
    ) -> Citable:
        """Use another claim, with `values` for its symbols; `by` must give its assumptions.

        `without` names assumptions to skip. That leaves the parts of its conclusion which its proof
        reached, as steps of their own, without them.
        """
        if isinstance(by, list | tuple | Citable):
            cites += _listed(by)
        else:
            values["by"] = by  # A lemma may have a symbol of that name.
        skipped = frozenset([without] if isinstance(without, str) else without)
        terms = {
            name: value if callable(value) and not isinstance(value, Term) else as_term(value)
            for name, value in values.items()
        }
        return self._add(Step("lemma", reason, cites, lemma=claim, without=skipped, values=terms))

    def qed(self, reason: str, /, *cites: Reference, by: Cited = ()) -> None:
        """Derive the claim's own conclusion from what is cited."""
        self._add(Step("qed", reason, (*cites, *_listed(by))))
