"""Which things are independent, of one law or exchangeable, because others are.

As in `schemas`, each function gives formulas that are true, given the facts at its site.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from theorems.kernel.schemas import Site, all_fixed, provided
from theorems.language import operators as ops
from theorems.language.substitution import (
    entry_of,
    has_conditioning,
    instantiate,
    random_symbols,
    renamed_apart,
    strip_forall,
    substitute,
)
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Node, Number, Symbol, Term, make
from theorems.language.words import (
    Eq,
    ForAll,
    Independent,
    Index,
    Ne,
    Not,
    Or,
    SameLaw,
    Sum,
)
from theorems.support.errors import StatementError


def _laws(site: Site, op: ops.Operator, arity: int) -> Iterator[Formula]:
    """The known facts of this kind. One for all indices is taken at those in the goal."""
    indices = [
        s
        for s in by_name(free_symbols(site.node))
        if s.below is not None and s.fixed and not s.shape
    ]
    for variables, fact in map(strip_forall, site.known):
        if (
            fact.op is op
            and len(fact.args) == arity
            and all(v.below is not None for v in variables)
        ):
            for values in itertools.product(indices, repeat=len(variables)):
                with suppress(StatementError):
                    yield instantiate(fact, dict(zip(variables, values, strict=True)))


def replaced(node: Any, images: Mapping[Term, Term]) -> Any:
    """With other quantities in place of these, outside every expectation."""
    if node in images or not node.args or not node.op.may_be_random:
        return images.get(node, node)
    mentioned = (free_symbols(term) for pair in images.items() for term in pair)
    if node.op.conditional or (node.op.binds and any(node.args[0] in some for some in mentioned)):
        raise StatementError("A variable would be captured, or a condition changed.")
    return node.func(*(replaced(arg, images) for arg in node.args))


def _new_index(vector: Term, site: Site) -> Symbol:
    """It stands for every position, so no fact may be about it in particular."""
    taken = free_symbols(site.node).union(site.bound, *map(free_symbols, site.known))
    return renamed_apart(Index("i", vector.shape[0]), taken)


def _entrywise(
    vector: Term, site: Site, op: ops.Operator
) -> Iterator[tuple[Formula, Symbol, Term]]:
    """Known laws of samples of whose entries alone the vector's are functions, each of its own."""
    i = _new_index(vector, site)
    for fact in _laws(site, op, 1):
        if fact.args[0].shape == vector.shape and fact != site.node:
            yield fact, i, entry_of(fact.args[0], [i])


def independent_functions(site: Site) -> Iterator[Formula]:
    wanted = site.node
    if len(wanted.args) == 1:
        for fact, i, entry in _entrywise(wanted.args[0], site, ops.INDEPENDENT):
            others = random_symbols(entry_of(wanted.args[0], [i]), [entry])
            if others.isdisjoint(random_symbols(fact.args[0])):
                yield provided(all_fixed(others), wanted)
        return
    left, right = wanted.args
    for fact in _laws(site, ops.INDEPENDENT, 2):
        for first, second in itertools.permutations(fact.args):
            others = random_symbols(left, first.members) | random_symbols(right, second.members)
            if others.isdisjoint(random_symbols(first) | random_symbols(second)):
                yield provided(all_fixed(others), wanted)
    for fact in _laws(site, ops.INDEPENDENT, 1):
        yield from _disjoint_parts(wanted, fact.args[0])


def _parts_of(sample: Term, node: Any, others: set[Symbol]) -> Iterator[tuple[Term, list[Symbol]]]:
    """The sample's parts in a term, with their bound variables. `others` gets all else that is random."""
    if node.op in (ops.ENTRY, ops.PART) and node.args[0] == sample:
        others |= random_symbols(node.args[1])
        yield node, []
    elif not node.args or not node.op.admits_random:
        others |= random_symbols(node)
    elif node.op.binds:
        variable, body = node.args
        others |= random_symbols(sample) if variable in free_symbols(sample) else set()
        for part, bound in _parts_of(sample, body, others):
            yield (
                part,
                [variable] * (variable in free_symbols(part) and variable not in bound) + bound,
            )
    else:
        for arg in node.args:
            yield from _parts_of(sample, arg, others)


def _disjoint_parts(wanted: Formula, sample: Term) -> Iterator[Formula]:
    """Functions of disjoint, fixed parts of an independent sample are independent."""
    others: set[Symbol] = set()
    sides = [list(_parts_of(sample, side, others)) for side in wanted.args]
    if not others.isdisjoint(random_symbols(sample)):
        return
    apart = []
    for pair in itertools.product(*sides):
        taken, choices, variables = set(free_symbols(wanted)), [], []
        for part, bound in pair:
            # Substituting in the whole part would write out a sample that is given entry by entry.
            choice = part.args[1]
            for variable in bound:
                variables.append(renamed_apart(variable, taken | free_symbols(choice)))
                choice = substitute(choice, {variable: variables[-1]})
                taken.add(variables[-1])
            choices.append(choice)
        apart.append(
            ForAll(variables, _apart(*choices, renamed_apart(Index("j", sample.shape[0]), taken)))  # type: ignore[call-arg]
        )
    yield provided([*all_fixed(others), *apart], wanted)


def _apart(first: Term, second: Term, index: Symbol) -> Formula:
    """That two choices, each a position or a mask, have no point in common."""
    first, second = sorted((first, second), key=lambda choice: len(choice.shape))
    if not second.shape:
        return Ne(first, second)
    if not first.shape:
        return Eq(entry_of(second, [first]), 0)
    return ForAll(index, Eq(entry_of(first, [index]) * entry_of(second, [index]), 0))


def _common_laws(known: Sequence[Formula]) -> Iterator[tuple[Term, Term]]:
    """Each sample whose entries all have one law, with something that has it."""
    for variables, fact in map(strip_forall, known):
        for entry, common in itertools.permutations(fact.args) if fact.op is ops.SAMELAW else ():
            if entry.op is ops.ENTRY and list(entry.args[1:]) == variables and not entry.shape:
                sample, index = entry.args[:2]
                is_apart = index not in free_symbols(common) | free_symbols(sample)
                if is_apart and sample.shape == (index.below,):
                    yield sample, common


def subsamples(site: Site) -> Iterator[Formula]:
    """A fixed part of an i.i.d. sample has the law of as many of its first points."""
    part, first = sorted(site.node.args, key=lambda side: side.op is not ops.PART)
    if (part.op, first.op) != (ops.PART, ops.FIRST) or part.args[0] != first.args[0]:
        return
    (sample, chosen), count = part.args, first.args[1]
    if sample in dict(_common_laws(site.known)):
        fixed = all_fixed(random_symbols(chosen) | random_symbols(count))
        size = Sum(chosen.args[1], chosen.args[0])
        yield provided([Independent(sample), *fixed, Eq(size, count)], site.node)


def equal_images(site: Site) -> Iterator[Formula]:
    """One fixed function of things of one law gives one law. And that relation is transitive."""
    left = site.node.args[0]
    pairs = [
        pair for fact in _laws(site, ops.SAMELAW, 2) for pair in itertools.permutations(fact.args)
    ]
    reached = [left]
    for term in reached:
        for old, new in pairs if len(reached) < 8 else ():
            if random_symbols(term) and not random_symbols(term, old.members):
                with suppress(StatementError):
                    image = replaced(term, dict(zip(old.members, new.members, strict=True)))
                    reached += [image] * (image not in reached)
    for image in reached[1:]:
        yield from (SameLaw(left, image), SameLaw(image, left))


def product_laws(site: Site) -> Iterator[Formula]:
    """Independent parts of equal laws make wholes of equal laws."""
    left, right = site.node.args
    if len(left.members) == 2:
        apart = [Independent(*side.members) for side in (left, right)]
        alike = list(map(SameLaw, left.members, right.members))
    elif len(left.shape) == 1:
        i = _new_index(left, site)
        apart = [Independent(left), Independent(right)]
        alike = [ForAll(i, SameLaw(entry_of(left, [i]), entry_of(right, [i])))]
    else:
        return
    given = [law for part in apart for law in independent_functions(site._replace(node=part))]
    if given or not set(apart).isdisjoint(site.known):
        for variables, part in map(strip_forall, alike):
            given += [ForAll(variables, law) for law in equal_images(site._replace(node=part))]
        yield from (*given, provided([*apart, *alike], site.node))


def _are_iid(sources: Sequence[Term], known: Sequence[Formula]) -> bool:
    """Whether all entries of these samples and points are known to be independent, and of one law."""
    copies = [
        p for fact in known if fact.op is ops.SAMELAW for p in itertools.permutations(fact.args)
    ]
    common = list(_common_laws(known))
    edges, joined = [*copies, *common, *((b, a) for a, b in common)], [sources[0]]
    for term in joined:
        joined += [b for a, b in edges if a == term and b not in joined]
    for sample in (source for source in sources if source.shape):
        alike = [sample, *(b for a, b in copies if a == sample)]
        if not any(Independent(s) in known for s in alike) or set(alike).isdisjoint(dict(common)):
            return False
    splits = [
        (set(a.members), set(b.members))
        for fact in known
        if fact.op is ops.INDEPENDENT and len(fact.args) == 2
        for a, b in itertools.permutations(fact.args)
    ]
    return set(sources) <= set(joined) and _are_mutually_independent(set(sources), splits)


def _are_mutually_independent(
    sources: set[Term], splits: list[tuple[set[Term], set[Term]]]
) -> bool:
    return len(sources) < 2 or any(
        all(_are_mutually_independent(half, splits) for half in (sources & a, sources - a))
        for a, b in splits
        if sources & a and sources - a and sources - a <= b
    )


_Pick: TypeAlias = tuple[tuple[Formula, ...], Term, Term]


def _picks(term: Any, sources: Sequence[Symbol]) -> Iterator[_Pick]:
    """For each of a term's cases: its conditions, and the source and position of the point that it is."""
    match term.unpacked:
        case ops.CASES, only:
            yield from _picks(only, sources)
        case ops.CASES, first, when, *rest:
            for condition, value in ((when, first), (Not(when), make(ops.CASES, *rest))):
                yield from (((condition, *more), *point) for more, *point in _picks(value, sources))  # type: ignore[misc]
        case ops.ENTRY, array, position if array in sources:
            yield (), array, position
        case ops.ENTRY, array, position if array.op is ops.ARRAY and not random_symbols(position):
            yield from _picks(entry_of(array, [position]), sources)
        case _ if term in sources and not term.shape:
            yield (), term, Number(0)
        case _:
            raise StatementError(f"'{term}' is not one of the points.")


def _no_point_twice(
    group: Term, sources: Sequence[Symbol], taken: frozenset[Symbol]
) -> Iterator[Formula]:
    """The conditions under which the group is a fixed choice of different points."""

    def picks(member: Term, name: str) -> tuple[list[Any], list[_Pick]]:
        if len(member.shape) > 1:
            raise StatementError("A matrix is no sample.")
        at: list[Any] = [renamed_apart(Index(name, size), taken) for size in member.shape]
        return at, list(_picks(entry_of(member, at), sources))

    for (k, first), (m, second) in itertools.combinations_with_replacement(
        enumerate(group.members), 2
    ):
        (i, ours), (j, theirs) = picks(first, "i"), picks(second, "j")
        choosers = frozenset().union(
            *(random_symbols(part) for when, _, at in ours for part in (*when, at))
        )
        if not choosers.isdisjoint(sources):
            raise StatementError("The choice looks at the points.")
        yield from all_fixed(choosers)
        for (when, source, at), (then, other, there) in itertools.product(ours, theirs):
            if source == other and (k != m or (i and ([at], [there]) != (i, j))):
                places = [Ne(*i, *j)] if k == m else []
                yield ForAll([*i, *j], Or(*map(Not, (*places, *when, *then)), Ne(at, there)))


def rearrangements(site: Site) -> Iterator[Formula]:
    """Any two fixed choices of different points from an i.i.d. or exchangeable family have one law."""
    wanted, laws = site.node, (strip_forall(fact)[1] for fact in site.known)
    about = frozenset().union(
        *(free_symbols(f) for f in laws if f.op.sort == "law" and f.op is not ops.FIXED)
    )
    random = by_name(about & frozenset().union(*map(random_symbols, wanted.args)))
    sources = [symbol for symbol in random if symbol.role == "value" and len(symbol.shape) < 2]
    exchangeable = [fact.args[0] for fact in site.known if fact.op is ops.EXCHANGEABLE]
    if sources and (
        any([sample] == sources for sample in exchangeable) or _are_iid(sources, site.known)
    ):
        with suppress(StatementError):
            parts = [
                c
                for side in wanted.args
                for c in _no_point_twice(side, sources, free_symbols(wanted))
            ]
            yield provided(list(dict.fromkeys(parts)), wanted)


def exchangeable_functions(site: Site) -> Iterator[Formula]:
    """An i.i.d. sample is exchangeable, and so is one fixed function of each exchangeable entry."""
    (vector,) = site.node.args
    if _are_iid([vector], site.known):
        yield site.node
    iid = [
        f for f in _entrywise(vector, site, ops.INDEPENDENT) if _are_iid([f[0].args[0]], site.known)
    ]
    for _, i, entry in (*iid, *_entrywise(vector, site, ops.EXCHANGEABLE)):
        with suppress(StatementError):
            # The function must be the same at each position.
            rest: Node = replaced(entry_of(vector, [i]), {entry: Number(0)})
            if i not in free_symbols(rest) and not has_conditioning(rest):
                yield provided(all_fixed(random_symbols(rest)), site.node)
