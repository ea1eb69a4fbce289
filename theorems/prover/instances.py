"""Choosing the values at which to use a universal fact."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from theorems.kernel.algebra import binder, may_take
from theorems.kernel.case import Case, Fact
from theorems.kernel.logic import Junction, Literal, Proposition, polys_in, prefix_of
from theorems.kernel.normal import (
    Atom,
    Head,
    Poly,
    call,
    number,
    of,
    subatoms,
    whole_symbol,
)
from theorems.prover.spelling import is_rule

_MAX_INSTANCES = 64


def instantiate(case: Case, also: list[Literal]) -> bool:
    """Apply the universal facts to the values that occur. Returns whether that added any."""
    ground = [fact.proposition for fact in case.facts if not prefix_of(fact.proposition)[0]]
    polys = [poly for proposition in [*ground, *also] for poly in _outer_polys(proposition)]
    atoms = sorted({atom for poly in polys for atom in subatoms(poly)})
    chosen: list[tuple[Fact, tuple[Poly, ...], bool]] = []
    for fact, elimination in case.facts.items():
        variables, body = prefix_of(fact.proposition)
        if variables and not elimination:
            choices = [_candidates(case, variable, body, atoms) for variable in variables]
            active = not is_rule(body, variables)
            combinations = itertools.islice(itertools.product(*choices), _MAX_INSTANCES)
            chosen += [(fact, values, active) for values in combinations]
    return case.instantiate(chosen)


def _candidates(case: Case, variable: Head, body: Proposition, atoms: list[Atom]) -> list[Poly]:
    values = [_whole(w) for w in case.witnesses if w.label == variable.label or w.below]
    places = {
        (atom.kind, atom.head, place)
        for poly in polys_in(body)
        for atom in _all_atoms(poly)
        for place, arg in enumerate(atom.args)
        if whole_symbol(arg)[0] == variable and atom.kind not in ("E", "abs", "array")
    }
    for atom in atoms:
        values += [a for k, a in enumerate(atom.args) if (atom.kind, atom.head, k) in places]
        if variable.below is not None and atom.head and atom.head.below == variable.below:
            values.append(of(atom))
    values = [value for value in dict.fromkeys(values) if may_take(variable, value)]
    if values or variable.below is not None:
        return values or [number(0)]
    return [value for value in map(_whole, case.witnesses[-2:]) if may_take(variable, value)]


def _whole(head: Head) -> Poly:
    indices = [Head("", below=size).fresh() for size in head.shape]
    value = call(head, *map(call, indices))
    for index in reversed(indices):
        value = binder("array", index, value)
    return value


def _all_atoms(poly: Poly) -> Iterator[Atom]:
    for atom in poly.atoms:
        yield atom
        for arg in atom.args:
            yield from _all_atoms(arg)


def _outer_polys(proposition: Proposition) -> Iterator[Poly]:
    if isinstance(proposition, Literal):
        yield from polys_in(proposition)
    elif isinstance(proposition, Junction):
        for part in proposition.parts:
            yield from _outer_polys(part)
