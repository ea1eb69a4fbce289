"""What independence and equal laws say about an expectation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from theorems.kernel.algebra import (
    NotAValue,
    build,
    conditional,
    entry,
    expectation,
    has_variables,
    map_atoms,
    may_take,
    opened,
    put,
    rebuilt,
    times,
    total,
)
from theorems.kernel.normal import (
    ONE,
    Atom,
    Head,
    Monomial,
    Poly,
    depends_only_on,
    in_range,
    is_function_of,
    members_of,
    of,
    place_of,
    subatoms,
    whole_symbol,
)
from theorems.kernel.rewriting import Matcher, Rule


def rules_from(variables: Sequence[Head], fact: Atom, match: Matcher) -> list[Rule]:
    """The rules that follow from an `Independent` or `SameLaw` that holds for all `variables`."""
    if fact.kind == "samelaw":
        left, right = fact.args
        return [EqualLaws(variables, left, right, match), EqualLaws(variables, right, left, match)]
    if fact.kind == "independent" and len(fact.args) == 2:
        left, right = fact.args
        drops = (DropCondition(variables, *pair, match) for pair in ((left, right), (right, left)))
        return [Factorise(variables, left, right, match), *drops]
    head, _ = whole_symbol(fact.args[0])
    return [IndependentEntries(head)] if fact.kind == "independent" and head else []


def _replaced(poly: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """Replace random atoms, from the outside in."""

    def visit(atom: Atom) -> Poly | None:
        if not atom.random:
            return None
        if (new := image(atom)) is not None:
            return new
        variables, args = opened(atom)
        return rebuilt(atom, variables, [_replaced(arg, image) for arg in args])

    return map_atoms(poly, visit)


class _AboutExpectations(Rule):
    sure = True
    needs: frozenset[Head] = frozenset()

    def at_top(self, indices: list[Head], factors: Monomial) -> Iterator[Poly]:
        for position, atom in enumerate(factors):
            if atom.kind == "E":
                rest = of(*factors[:position], *factors[position + 1 :])
                for new in self.expectations(max(atom.args[0].terms)):
                    yield total(indices, times(rest, new))

    def expectations(self, factors: Monomial) -> Iterator[Poly]:
        """Other spellings of the expectation of this product."""
        raise NotImplementedError


class _AboutTwoGroups(_AboutExpectations):
    def __init__(
        self, variables: Sequence[Head], first: Poly, second: Poly, match: Matcher
    ) -> None:
        self._match = match
        self._variables, self._first, self._second = tuple(variables), first, second

    def instances(self, factors: Monomial) -> Iterator[tuple[Poly, Poly]]:
        if not self._variables:
            yield self._first, self._second
        patterns = [m.atom for m in members_of(self._first) + members_of(self._second) if m.atom]
        for target in subatoms(of(*factors), unsealed=True) if self._variables else ():
            for pattern in patterns:
                for found, _ in self._match([pattern], [target], self._variables, {}):
                    if all(
                        v in found and may_take(v, found[v]) and not found[v].random
                        for v in self._variables
                    ):
                        values = {v: found[v] for v in self._variables}
                        yield put(self._first, values), put(self._second, values)


class Factorise(_AboutTwoGroups):
    """E[g(U) h(V)] = E[g(U)] E[h(V)] for independent U and V."""

    def expectations(self, factors: Monomial) -> Iterator[Poly]:
        for first, second in self.instances(factors):
            left = [atom for atom in factors if is_function_of(atom, first)]
            right = [atom for atom in factors if atom not in left]
            if left and right and all(is_function_of(atom, second) for atom in right):
                yield times(expectation(of(*left)), expectation(of(*right)))


class DropCondition(_AboutTwoGroups):
    """For independent U and V, E[g(U) | U′, V′] = E[g(U) | U′], with U′ of U and V′ of V."""

    def at_top(self, indices: list[Head], factors: Monomial) -> Iterator[Poly]:
        for position, atom in enumerate(factors):
            if atom.kind == "given":
                rest = of(*factors[:position], *factors[position + 1 :])
                for new in self._dropped(max(atom.args[0].terms), atom.args[1]):
                    yield total(indices, times(rest, new))

    def _dropped(self, factors: Monomial, condition: Poly) -> Iterator[Poly]:
        for first, second in self.instances((*factors, *condition.atoms)):
            kept = [m for m in members_of(condition) if not depends_only_on(m, second)]
            own = [atom for atom in factors if is_function_of(atom, first)]
            others = of(*(atom for atom in factors if atom not in own))
            # This holds off a null set, which must not depend on a variable.
            if (
                has_variables(first, second, condition)
                or not own
                or len(kept) == len(members_of(condition))
            ):
                continue
            if not kept and depends_only_on(others, second):
                yield times(expectation(of(*own)), conditional(others, condition))
            elif kept and others == ONE and all(depends_only_on(member, first) for member in kept):
                yield conditional(of(*own), build("together", *kept))


class EqualLaws(_AboutTwoGroups):
    """E[g(U)] = E[g(V)] for U and V of one law."""

    def expectations(self, factors: Monomial) -> Iterator[Poly]:
        for old, new in self.instances(factors):
            # A conditional mean is a function of its condition, but not one that is written out.
            if any("given{" in atom and atom.random for atom in factors):
                return
            same_layout = len(members_of(old)) == len(members_of(new))
            # Only a member that is one atom can be found in a term, and so be replaced.
            found = [member for member in members_of(old) if member.atom]
            if (
                same_layout
                and found
                and all(is_function_of(a, build("together", *found)) for a in factors)
            ):
                try:
                    yield expectation(self._transported(of(*factors), old, new))
                except NotAValue:
                    continue

    def _transported(self, poly: Poly, old: Poly, new: Poly) -> Poly:
        def image(atom: Atom) -> Poly | None:
            for member, counterpart in zip(members_of(old), members_of(new), strict=True):
                if member.atom == atom:
                    return counterpart
            place = None if atom.head is None else place_of(atom.head, old)
            if place is None:
                return None
            positions = [self._transported(arg, old, new) for arg in atom.args]
            return entry(members_of(new)[place], positions)

        return _replaced(poly, image)


class IndependentEntries(_AboutExpectations):
    """For independent entries, E[g(Z_s) h(the others)] factorises unless s is one of them."""

    def __init__(self, sample: Head) -> None:
        self._sample = sample
        self.needs = frozenset({sample})

    def expectations(self, factors: Monomial) -> Iterator[Poly]:
        found = subatoms(of(*factors), unsealed=True)
        entries = sorted({atom for atom in found if self._is_entry(atom)})
        for chosen in entries:
            others = [atom for atom in entries if atom != chosen]
            group = of(Atom("together", tuple(map(of, others))))
            own = [atom for atom in factors if is_function_of(atom, of(chosen))]
            rest = [atom for atom in factors if atom not in own]
            if own and rest and all(is_function_of(atom, group) for atom in rest):
                yield self._split(chosen, others, of(*own), of(*rest))
                return

    def _is_entry(self, atom: Atom) -> bool:
        if atom.kind != "call" or atom.head != self._sample or len(atom.args) != 1:
            return False
        return not atom.args[0].random and in_range(atom.args[0], self._sample.shape[0])

    @staticmethod
    def _split(chosen: Atom, others: list[Atom], own: Poly, rest: Poly) -> Poly:
        result, distinct_so_far = Poly({}), ONE
        for other in others:
            same = build("zero", chosen.args[0] - other.args[0])
            merged = _replaced(own, {chosen: of(other)}.get)
            result += times(distinct_so_far, same, expectation(times(merged, rest)))
            distinct_so_far = times(distinct_so_far, ONE - same)
        return result + times(distinct_so_far, expectation(own), expectation(rest))
