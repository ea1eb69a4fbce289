"""What an author writes a proof with. It only collects steps; the kernel checks them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias, cast

from theorems.kernel.laws import CITABLE
from theorems.language.citations import Citable, NamedLaw, Reference
from theorems.language.statements import Step, definition
from theorems.language.terms import Formula, Symbol, Term, TermLike, as_formula, as_term
from theorems.support.display import rendered
from theorems.support.errors import StatementError

if TYPE_CHECKING:
    from theorems.claims.builder import Claim
    from theorems.claims.view import Part

Cited: TypeAlias = Reference | Sequence[Reference]


def _listed(cited: Cited) -> tuple[Reference, ...]:
    return tuple(cited) if isinstance(cited, list | tuple) else (cited,)  # type: ignore[return-value]


def law(name: str) -> Citable:
    """One of the kernel's facts about exp and log, for a step to cite."""
    if name not in CITABLE:
        raise StatementError(f"There is no law {name!r}. The laws are: {', '.join(CITABLE)}.")
    return NamedLaw(name)


class Proof:
    """Collects the steps of a proof. Each cites assumptions, earlier steps and defined symbols."""

    def __init__(self, steps: list[Step], view: Callable[[], Part]) -> None:
        self._steps, self._view = steps, view

    def _repr_markdown_(self) -> str:
        return rendered("proof_preview", self._view())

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
            values["by"] = cast(Term, by)  # A lemma may have a symbol of that name.
        skipped = frozenset([without] if isinstance(without, str) else without)
        terms = {
            name: value if callable(value) and not isinstance(value, Term) else as_term(value)
            for name, value in values.items()
        }
        return self._add(Step("lemma", reason, cites, lemma=claim, without=skipped, values=terms))

    def qed(self, reason: str, /, *cites: Reference, by: Cited = ()) -> None:
        """Derive the claim's own conclusion from what is cited."""
        self._add(Step("qed", reason, (*cites, *_listed(by))))
