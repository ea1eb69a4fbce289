"""What an author writes a proof with. It only collects steps; the kernel checks them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from theorems.kernel.contexts import variables_of
from theorems.kernel.goals import exists_under
from theorems.kernel.laws import CITABLE
from theorems.language.citations import Citable, NamedLaw, Reference
from theorems.language.statements import Step, definition
from theorems.language.substitution import random_symbols
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol, Term, TermLike, as_formula, as_term
from theorems.language.words import And, ForAll, together
from theorems.support.display import rendered
from theorems.support.errors import StatementError

if TYPE_CHECKING:
    from theorems.claims.builder import Claim, Remark
    from theorems.claims.view import Part

Cited: TypeAlias = Reference | Sequence[Reference]


def _listed(cited: Cited) -> tuple[Reference, ...]:
    return tuple(cited) if isinstance(cited, list | tuple) else (cited,)  # type: ignore[return-value]


def _terms(values: Any) -> tuple[Term, ...]:
    return tuple(map(as_term, values if isinstance(values, list | tuple) else [values]))


def _value(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return together(value)
    return value if callable(value) and not isinstance(value, Term) else as_term(value)


def law(name: str, **values: Any) -> Citable:
    """One of the kernel's laws, for a step to cite, with `values` for its free symbols."""
    if name not in CITABLE:
        raise StatementError(f"There is no law {name!r}. The laws are: {', '.join(CITABLE)}.")
    return NamedLaw(name, {key: _value(value) for key, value in values.items()})


class Proof:
    """Collects the steps of a proof. Each cites assumptions, earlier steps and defined symbols."""

    def __init__(self, steps: list[Step], view: Callable[[], Part]) -> None:
        self._steps, self._view = steps, view
        self._within: tuple[Step, ...] = ()

    def _repr_markdown_(self) -> str:
        return rendered("proof_preview", self._view())

    def _add(self, step: Step) -> Step:
        if not isinstance(step.reason, str) or not step.reason.strip():
            raise StatementError("Each step needs a sentence that says why it holds.")
        if self._steps and self._steps[-1].kind == "qed":
            raise StatementError("The proof is already closed by qed.")
        for cited in (*step.cites, *[step.uses] * (step.uses is not None)):
            if not isinstance(cited, Citable | Symbol):
                raise StatementError(
                    f"A step cites assumptions, earlier steps and defined symbols, not '{cited}'."
                )
        self._steps.append(replace(step, within=self._within))
        return self._steps[-1]

    def step(
        self,
        formula: Formula,
        reason: str,
        /,
        *cites: Reference,
        by: Cited = (),
        witness: TermLike | Sequence[TermLike] = (),
        induction: Symbol | None = None,
    ) -> Citable:
        """State that `formula` follows from what is cited `by`.

        `witness` gives the values for its "for some". `induction` is one of its indices.
        """
        step = Step("step", reason, (*cites, *_listed(by)), as_formula(formula))
        return self._add(replace(step, witnesses=_terms(witness), induction=induction))

    def use(self, fact: Citable, reason: str, /, *, by: Cited = ()) -> Citable:
        """What a law or another implication gives, once its conditions follow from `by`."""
        return self._add(Step("step", reason, _listed(by), uses=fact))

    def obtain(
        self,
        name: str,
        formula: Formula,
        reason: str,
        /,
        *,
        by: Cited = (),
        latex: str | None = None,
    ) -> tuple[Term, Citable]:
        """Show that something exists, and name it. Returns it, and the fact about it.

        It is a function of the variables around its "for some", and random if the formula is.
        """
        variables, _, exists = exists_under(as_formula(formula))
        parameters = [
            v for v in (*variables_of(self._within), *variables) if v in free_symbols(exists)
        ]
        like, role = exists.args[0], "function" if parameters else "value"
        symbol = Symbol(name, role, like.shape, not random_symbols(exists), like.below, latex=latex)  # type: ignore[arg-type]
        witness = symbol(*parameters) if parameters else symbol
        return witness, self._add(Step("step", reason, _listed(by), formula, obtains=witness))

    @contextmanager
    def suppose(
        self, condition: Formula | None, reason: str, /, *, any: Symbol | Sequence[Symbol] = ()
    ) -> Iterator[Citable]:
        """A block in which the condition holds, and can be cited, and the variables `any` are fixed.

        After the block, each of its steps holds for all values of them that meet the condition.
        """
        formula, variables = And() if condition is None else as_formula(condition), _terms(any)
        ForAll(variables, formula)  # type: ignore[arg-type]  # Only a variable can be bound.
        if len(set(variables)) < len(variables):
            raise StatementError("A variable is listed twice.")
        step = self._add(Step("suppose", reason, formula=formula, variables=variables))  # type: ignore[arg-type]
        self._within += (step,)
        try:
            yield step
        finally:
            self._within = self._within[:-1]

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
        claim: Claim | Remark | str,
        reason: str,
        /,
        *cites: Reference,
        by: Cited = (),
        without: Sequence[str] = (),
        **values: TermLike | Callable[..., TermLike],
    ) -> Citable:
        """Use another claim or a remark, with `values` for its symbols; `by` must give its assumptions.

        `without` names assumptions to skip. That leaves the parts of its conclusion which its proof
        reached, as steps of their own, without them.
        """
        if isinstance(by, list | tuple | Citable):
            cites += _listed(by)
        else:
            values["by"] = cast(Term, by)  # A lemma may have a symbol of that name.
        skipped = frozenset([without] if isinstance(without, str) else without)
        terms = {name: _value(value) for name, value in values.items()}
        return self._add(Step("lemma", reason, cites, lemma=claim, without=skipped, values=terms))

    def qed(
        self,
        reason: str,
        /,
        *cites: Reference,
        by: Cited = (),
        witness: TermLike | Sequence[TermLike] = (),
        induction: Symbol | None = None,
    ) -> None:
        """Derive the claim's own conclusion from what is cited. The options are those of `step`."""
        self._add(
            Step(
                "qed",
                reason,
                (*cites, *_listed(by)),
                witnesses=_terms(witness),
                induction=induction,
            )
        )
