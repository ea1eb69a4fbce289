"""Operations that take normal forms to normal forms."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from theorems.kernel.normal import (
    ONE,
    SEALED_KINDS,
    TRUTH_KINDS,
    ZERO,
    Atom,
    Head,
    Monomial,
    Poly,
    Rational,
    add,
    call,
    depends_only_on,
    in_range,
    is_count,
    is_function_of,
    members_of,
    number,
    of,
)
from theorems.kernel.symmetry import alike
from theorems.kernel.towers import noted
from theorems.support.work import TooLarge

Values: TypeAlias = Mapping[Head, Poly | Head]

MAX_POWER = 24
#: Sums and quantifiers over at most this many literal values are written out.
MAX_WRITTEN_OUT = 8
MAX_TERMS = 50_000
_MAX_ORDERINGS = 720
_UNTIDY = TRUTH_KINDS | {"abs", "inverse"}


class NotAValue(Exception):
    """A variable was offered something that it cannot stand for."""


def few_values(size: Poly | None) -> list[Poly]:
    count = size and size.constant
    return [number(k) for k in range(int(count))] if count and count <= MAX_WRITTEN_OUT else []


def times(*factors: Poly) -> Poly:
    result, *others = factors or (ONE,)
    for factor in others:
        if len(result.terms) * len(factor.terms) > MAX_TERMS:
            raise TooLarge(f"a product expands to more than {MAX_TERMS:,} terms")
        result = result * factor
    if result.degree < 2 or _UNTIDY.isdisjoint([atom.kind for atom in result.atoms]):
        return result
    return add(_tidy(monomial).scaled(weight) for monomial, weight in result.terms.items())


def _tidy(monomial: Monomial) -> Poly:
    for position, atom in enumerate(monomial):
        rest = [*monomial[:position], *monomial[position + 1 :]]
        if atom.kind in TRUTH_KINDS and atom in rest:
            return _tidy(tuple(rest))
        if atom.kind == "abs" and atom in rest:
            rest.remove(atom)
            return times(of(*rest), atom.args[0], atom.args[0])
        size = atom.args[0].atom if atom.kind == "inverse" else None
        if size and size.head and size.head.is_size and size in rest:
            rest.remove(size)
            return _tidy(tuple(rest))
    return Poly({monomial: 1})


def inverse(poly: Poly) -> Poly:
    if not poly.terms:
        return ZERO
    if len(poly.terms) > 1:
        return of(Atom("inverse", (poly.over(poly.leading),))).over(poly.leading)
    factors = [
        atom.args[0] if atom.kind == "inverse" else of(Atom("inverse", (of(atom),)))
        for atom in max(poly.terms)
    ]
    return times(*factors).over(poly.leading)


def power(base: Poly, exponent: Poly) -> Poly:
    count, shift = exponent.constant, exponent.terms.get((), 0)
    if (
        count is None
        and shift in range(1, MAX_POWER)
        and is_count(rest := exponent - number(shift))
    ):
        return times(power(base, rest), power(base, number(shift)))
    if base == ONE:
        return ONE
    if count is None or count.denominator != 1 or abs(int(count)) > MAX_POWER:
        return of(Atom("power", (base, exponent)))
    return times(*[base if count > 0 else inverse(base)] * abs(int(count)))


def build(kind: str, *args: Poly, head: Head | None = None) -> Poly:
    """The normal form of an operator that binds no variable."""
    if kind == "call":
        return of(Atom(kind, args, head))
    if kind == "E":
        return expectation(*args)
    if kind == "given":
        return conditional(*args)
    if kind == "together" and len(args) == 1:
        return args[0]
    if kind == "samelaw" and args[0] == args[1]:
        return ONE
    if (kind, args) == ("normal_cdf", (ZERO,)):
        return number(Fraction(1, 2))
    if kind == "inverse":
        return inverse(*args)
    if kind == "power":
        return power(*args)
    if kind in ("abs", "zero", "nonnegative"):
        return _build_by_sign(kind, *args)
    if kind == "fixed" and not args[0].random:
        return ONE
    if (kind, args) in (("exp", (ZERO,)), ("sqrt", (ONE,))):
        return ONE
    if (kind, args) in (("log", (ONE,)), ("sqrt", (ZERO,))):
        return ZERO
    if kind == "log" and (inner := args[0].atom) and inner.kind == "exp":
        return inner.args[0]
    return of(Atom(kind, args, head))


def _build_by_sign(kind: str, poly: Poly) -> Poly:
    if (value := poly.constant) is not None:
        holds = value == 0 if kind == "zero" else value >= 0
        return number(max(value, -value) if kind == "abs" else int(holds))
    size = max(poly.leading, -poly.leading)
    scale = size if kind == "nonnegative" else poly.leading
    return of(Atom(kind, (poly.over(scale),))).scaled(size if kind == "abs" else 1)


def opened(atom: Atom) -> tuple[list[Head], list[Poly]]:
    """The atom's arguments, with fresh names for the variables that it binds."""
    if not atom.bound:
        return [], list(atom.args)
    fresh = [variable.fresh() for variable in atom.bound]
    renaming = dict(zip(atom.bound, fresh, strict=True))
    return fresh, [put(arg, renaming) for arg in atom.args]


def rebuilt(atom: Atom, variables: Sequence[Head], args: Sequence[Poly]) -> Poly:
    """The inverse of `opened`, for arguments that may have changed."""
    if atom.kind == "sum":
        return total(variables, args[0])
    if atom.kind == "product":
        return product(variables[0], args[0])
    if variables:
        return binder(atom.kind, variables[0], args[0], atom.head)
    return build(atom.kind, *args, head=atom.head)


def map_atoms(poly: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """Replace each atom by its image, where it has one."""
    images = {atom: new for atom in poly.atoms if (new := image(atom)) is not None}
    if not images:
        return poly
    if atom := poly.atom:
        return images[atom]
    if all(image.atom for image in images.values()):
        return _relabelled(poly, {atom: image.atoms[0] for atom, image in images.items()})
    return add(
        times(
            Poly({tuple([atom for atom in monomial if atom not in images]): weight}),
            *[images[atom] for atom in monomial if atom in images],
        )
        for monomial, weight in poly.terms.items()
    )


def _relabelled(poly: Poly, images: dict[Atom, Atom]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for monomial, weight in poly.terms.items():
        new = tuple(sorted([images.get(atom, atom) for atom in monomial]))
        terms[new] = terms[new] + weight if new in terms else weight
    return times(Poly(terms))


def put(poly: Poly, values: Values) -> Poly:
    """Rename variables or give them values."""
    if poly.free.isdisjoint(values):
        return poly
    if atom := poly.atom:
        return _put_in(atom, values)
    return map_atoms(poly, lambda a: None if a.free.isdisjoint(values) else _put_in(a, values))


def _put_in(atom: Atom, values: Values) -> Poly:
    inner, fresh = values, []
    if atom.bound or atom.kind in SEALED_KINDS:
        fresh = [variable.fresh() for variable in atom.bound]
        inner = {head: value for head, value in values.items() if head in atom.free}
        random = [v for v in inner.values() if isinstance(v, Poly) and v.random]
        if random and atom.kind in SEALED_KINDS and not _are_known(random, atom, inner):
            raise NotAValue
        inner.update(zip(atom.bound, fresh, strict=True))
    args = [put(arg, inner) for arg in atom.args] if atom.args else []
    if atom.head is not None and atom.head in values:
        value = values[atom.head]
        return call(value, *args) if isinstance(value, Head) else entry(value, args)
    return rebuilt(atom, fresh, args)


def _are_known(random: list[Poly], atom: Atom, changing: Values) -> bool:
    """Whether the atom is a conditional mean, and these are functions of its condition."""
    if atom.kind != "given" or not atom.args[1].free.isdisjoint(changing):
        return False
    return all(depends_only_on(value, atom.args[1]) for value in random)


def entry(array: Poly, positions: Sequence[Poly]) -> Poly:
    for position in positions:
        atom = array.atom
        if atom is None or atom.kind != "array":
            raise NotAValue
        (index,), (body,) = opened(atom)
        array = put(body, {index: position})
    return array


def may_take(variable: Head, value: Poly) -> bool:
    """Whether the value has the variable's shape and lies in its range."""
    if any(head.startswith("#") for head in value.free):
        return False  # It was cut out from under a binder, and another one would capture it.
    for size in variable.shape:
        atom = value.atom
        if atom is None or atom.kind != "array" or atom.bound[0].below != size:
            return False
        value = atom.args[0]
    if any(atom.kind in ("array", "together") for atom in value.atoms):
        return False
    return variable.below is None or in_range(value, variable.below)


def flattened(
    monomial: Iterable[Atom], should_open: Callable[[Atom], bool] = lambda atom: True
) -> tuple[list[Head], Poly]:
    """Write a product of sums as one sum: its indices, and its body."""
    indices, bodies, others = [], [], []
    for atom in monomial:
        if atom.kind == "sum" and should_open(atom):
            fresh, (body,) = opened(atom)
            indices += fresh
            bodies.append(body)
        else:
            others.append(atom)
    return indices, times(of(*others), *bodies) if others else times(*bodies)


def expectation(poly: Poly) -> Poly:
    parts = []
    for monomial, weight in poly.terms.items():
        indices, body = flattened(monomial, lambda atom: atom.random)
        if indices:
            parts.append(total(indices, expectation(body)).scaled(weight))
            continue
        random = [atom for atom in monomial if atom.random]
        fixed = [atom for atom in monomial if not atom.random]
        if (towered := _towered(random)) is not None:
            parts.append(times(of(*fixed), noted(expectation(towered))).scaled(weight))
            continue
        parts.append(of(*fixed, *([Atom("E", (of(*random),))] if random else [])).scaled(weight))
    return add(parts)


def _towered(factors: Sequence[Atom], coarse: Poly | None = None) -> Poly | None:
    """Another product with the same mean, also given `coarse`, if the tower rule simplifies this.

    It ends with no conditional mean among its factors, or with nothing that is not known.
    """
    conditions = [atom.args[1] for atom in factors if atom.kind == "given"]
    if coarse is not None:
        # This holds off a null set, which must not depend on a variable.
        conditions = [
            c for c in conditions if depends_only_on(coarse, c) and not has_variables(c, coarse)
        ]
    if not conditions:
        return None
    condition = max(conditions, key=lambda c: (len(members_of(c)), c.key))
    if not all(is_function_of(atom, condition) for atom in factors):
        return conditional(of(*factors), condition)
    mean, *others = (atom for atom in factors if atom.kind == "given" and atom.args[1] == condition)
    return None if others else times(mean.args[0], of(*(a for a in factors if a is not mean)))


def has_variables(*polys: Poly) -> bool:
    return any(head.varies for poly in polys for head in poly.free)


def conditional(poly: Poly, condition: Poly) -> Poly:
    """The mean given the condition: it is linear, and what is known comes out."""
    members = sorted({m.key: m for m in members_of(condition) if m.random}.items())
    if not members:
        return expectation(poly)
    condition, parts = build("together", *(member for _, member in members)), []
    for monomial, weight in poly.terms.items():
        indices, body = flattened(monomial, lambda atom: not is_function_of(atom, condition))
        known = [atom for atom in monomial if is_function_of(atom, condition)]
        unknown = [atom for atom in monomial if atom not in known]
        if indices:
            part = total(indices, conditional(body, condition))
        elif (towered := _towered(unknown, condition)) is not None:
            part = times(of(*known), noted(conditional(towered, condition)))
        else:
            part = of(*known, *([Atom("given", (of(*unknown), condition))] if unknown else []))
        parts.append(part.scaled(weight))
    return add(parts)


def product(index: Head, body: Poly) -> Poly:
    if values := few_values(index.below):
        return times(*(put(body, {index: value}) for value in values))
    return binder("product", index, body) if index in body.free else power(body, _size_of(index))


def total(indices: Sequence[Head], poly: Poly) -> Poly:
    """The sum of `poly` over the indices."""
    if not indices:
        return poly
    return add(_total(list(indices), m).scaled(weight) for m, weight in poly.terms.items())


def _total(indices: list[Head], monomial: Monomial) -> Poly:
    inner, body = flattened(monomial, lambda atom: not atom.free.isdisjoint(indices))
    if inner:
        return total(indices + inner, body)
    for atom, index in itertools.product(monomial, indices):
        if (value := _forced_value(atom, index)) is not None:
            try:
                return total([i for i in indices if i != index], put(body, {index: value}))
            except NotAValue:
                continue
    for index in indices:
        if (collapsed := _collapsed_under_expectation(index, monomial)) is not None:
            return total([i for i in indices if i != index], collapsed)
    factors = [of(*[atom for atom in monomial if atom.free.isdisjoint(indices)])]
    for group in _connected(indices, monomial):
        members = of(*(atom for atom in monomial if not atom.free.isdisjoint(group)))
        factors.append(_canonical_sum(group, members) if members != ONE else _size_of(group[0]))
    return times(*factors)


def _collapsed_under_expectation(index: Head, monomial: Monomial) -> Poly | None:
    """Σᵢ c(i) E[1[i = X] g(i)] as E[c(X) g(X)], for a fixed c."""
    for mean in (atom for atom in monomial if atom.kind == "E" and index in atom.free):
        inside = max(mean.args[0].terms)
        value = next((v for a in inside if (v := _forced_value(a, index)) is not None), None)
        others = list(monomial)
        others.remove(mean)
        moved = of(*(atom for atom in others if index in atom.free))
        if value is not None and not moved.random:
            try:
                body = put(times(moved, of(*inside)), {index: value})
            except NotAValue:
                continue
            return times(expectation(body), of(*(a for a in others if index not in a.free)))
    return None


def _size_of(index: Head) -> Poly:
    assert index.below is not None
    return index.below


def _forced_value(atom: Atom, index: Head) -> Poly | None:
    """t, if the atom is the indicator of index = t and t is in the index's range."""
    if atom.kind != "zero" or index not in atom.free:
        return None
    weight = atom.args[0].terms.get(max(call(index).terms))
    if weight is None:
        return None
    value = call(index) - atom.args[0].scaled(1 / Fraction(weight))
    return value if index not in value.free and in_range(value, _size_of(index)) else None


def _connected(indices: list[Head], monomial: Monomial) -> list[list[Head]]:
    groups = [[index] for index in indices]
    for atom in monomial:
        touched = [group for group in groups if not atom.free.isdisjoint(group)]
        if touched:
            groups = [group for group in groups if group not in touched]
            groups.append([index for group in touched for index in group])
    return groups


def _numbered(variable: Head, height: int, position: int) -> Head:
    # Binders further in have a smaller height, so these names cannot be captured.
    ranges = "|".join(size.key for size in (*variable.shape, variable.below or ZERO))
    return variable.named(f"#{height}.{position}<{ranges}>")


def binder(kind: str, variable: Head, body: Poly, domain: Head | None = None) -> Poly:
    """An array, product or supremum, with a canonical name for its variable."""
    canonical = _numbered(variable, body.height + 1, 0)
    return of(Atom(kind, (put(body, {variable: canonical}),), domain, (canonical,)))


def _canonical_sum(indices: list[Head], body: Poly) -> Poly:
    """Name the indices so that sums which differ only in their names become identical."""
    candidates, height = [], body.height + 1
    choices = itertools.product(*map(itertools.permutations, alike(indices, body)))
    for choice in itertools.islice(choices, _MAX_ORDERINGS):
        order = itertools.chain.from_iterable(choice)
        names = {index: _numbered(index, height, k) for k, index in enumerate(order)}
        renamed = put(body, names)
        # Renaming can rescale |...| and 1/(...), whose leading term depends on the names.
        weight = renamed.leading
        candidates.append((Atom("sum", (renamed.over(weight),), None, (*names.values(),)), weight))
    atom, weight = min(candidates)
    return of(atom).scaled(weight)
