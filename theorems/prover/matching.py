"""Finding where a fact applies. A wrong match cannot make a proof pass: callers check each one."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence

from theorems.kernel.algebra import NotAValue, opened, put
from theorems.kernel.normal import Atom, Head, Poly, of, whole_symbol
from theorems.kernel.rewriting import Match
from theorems.support.work import spend


def match_factors(
    patterns: Sequence[Atom], targets: Sequence[Atom], variables: Collection[Head], found: Match
) -> Iterator[tuple[Match, list[Atom]]]:
    """Ways to match each pattern to a different target, with the targets that are left."""
    if not patterns:
        yield found, list(targets)
        return
    for position, target in enumerate(targets):
        if target in targets[:position]:
            continue
        rest = [*targets[:position], *targets[position + 1 :]]
        for extended in match_atom(patterns[0], target, variables, found):
            yield from match_factors(patterns[1:], rest, variables, extended)


def match_atom(
    pattern: Atom, target: Atom, variables: Collection[Head], found: Match
) -> Iterator[Match]:
    spend(1)
    if pattern.free.isdisjoint(variables):
        if pattern == target:
            yield found
        return
    if pattern.head in variables and not pattern.args:
        yield from match_poly(of(pattern), of(target), variables, found)
        return
    outline = (pattern.kind, pattern.head, len(pattern.args), len(pattern.bound))
    if outline != (target.kind, target.head, len(target.args), len(target.bound)):
        return
    if pattern.bound:
        fresh, (body,) = opened(target)
        for order in itertools.islice(itertools.permutations(fresh), 24):
            renamed = put(pattern.args[0], dict(zip(pattern.bound, order, strict=True)))
            for extended in match_poly(renamed, body, variables, found):
                if all(value.free.isdisjoint(fresh) for value in extended.values()):
                    yield extended
        return
    yield from _match_arguments(pattern.args, target.args, variables, found)
    if pattern.kind in ("abs", "zero"):
        yield from match_poly(-pattern.args[0], target.args[0], variables, found)


def _match_arguments(
    patterns: Sequence[Poly], targets: Sequence[Poly], variables: Collection[Head], found: Match
) -> Iterator[Match]:
    if not patterns:
        yield found
        return
    for extended in match_poly(patterns[0], targets[0], variables, found):
        yield from _match_arguments(patterns[1:], targets[1:], variables, extended)


def match_poly(
    pattern: Poly, target: Poly, variables: Collection[Head], found: Match
) -> Iterator[Match]:
    unknown = [variable for variable in variables if variable in pattern.free - found.keys()]
    if not unknown:
        try:
            if put(pattern, found) == target:
                yield found
        except NotAValue:
            pass
    elif _is_just(pattern, unknown[0]):
        yield {**found, unknown[0]: target}
    elif len(pattern.terms) == len(target.terms):
        (monomial, weight), *others = sorted(pattern.terms.items())
        for candidate, same in sorted(target.terms.items()):
            if same == weight and len(candidate) == len(monomial):
                rest = target - Poly({candidate: weight})
                for extended, _ in match_factors(monomial, candidate, variables, found):
                    yield from match_poly(Poly(dict(others)), rest, variables, extended)


def _is_just(pattern: Poly, variable: Head) -> bool:
    head, indices = whole_symbol(pattern)
    return head == variable and len(indices) == len(variable.shape)
