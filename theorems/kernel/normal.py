"""The normal form: polynomials with rational coefficients in atoms.

Matrices do not exist here. A matrix product is a sum over an index, so transposes, the cyclic
trace and exchanging sums all come down to renaming bound indices. E is pushed inside sums, and
fixed factors are pulled out of it. 1/0 counts as 0; the kernel checks separately that a
conclusion never divides by zero.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from theorems.language.terms import Symbol
from theorems.support.work import TooLarge, spend

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = "tuple[Atom, ...]"

#: Kinds of atom that describe a whole distribution, and so are not random themselves.
LAW_KINDS = frozenset({"fixed", "independent", "samelaw", "exchangeable", "gaussian"})
SEALED_KINDS = LAW_KINDS | {"E", "given"}
#: Kinds of atom that are 0 or 1.
TRUTH_KINDS = LAW_KINDS | {"nonnegative", "zero", "in", "some"}

MAX_BITS = 4096

_serial = itertools.count()
_UNIT: dict[Monomial, Rational] = {(): 1}


class Head(str):
    """A symbol or variable. The string is its name, which alone identifies it."""

    __slots__ = ("_value", "below", "fixed", "is_size", "label", "shape", "source", "varies")

    fixed: bool
    is_size: bool
    below: Poly | None
    shape: tuple[Poly, ...]
    label: str
    #: The symbol that it was made from, if any.
    source: Symbol | None
    #: Whether it may stand for any of uncountably many values, as a variable over all numbers does.
    varies: bool
    #: What `call` gives without arguments.
    _value: Poly | None

    def __new__(
        cls,
        name: str,
        fixed: bool = True,
        is_size: bool = False,
        below: Poly | None = None,
        shape: tuple[Poly, ...] = (),
        label: str = "i",
        source: Symbol | None = None,
        varies: bool = False,
    ) -> Head:
        self = str.__new__(cls, name)
        self.fixed, self.is_size, self.below, self._value = fixed, is_size, below, None
        self.shape, self.label, self.source, self.varies = shape, label, source, varies
        return self

    def fresh(self) -> Head:
        # Zero padding keeps the order of fresh names the same, whatever ran before.
        return self.named(f"~{next(_serial):012}")

    def named(self, name: str) -> Head:
        declared = self.fixed, self.is_size, self.below, self.shape, self.label, self.source
        return Head(name, *declared, self.below is None)


class Atom(str):
    """An irreducible factor. The string is its canonical spelling, which orders and compares it."""

    __slots__ = ("args", "bound", "free", "head", "height", "kind", "random")

    kind: str
    head: Head | None
    args: tuple[Poly, ...]
    bound: tuple[Head, ...]
    free: frozenset[Head]
    random: bool
    height: int

    def __new__(
        cls,
        kind: str,
        args: tuple[Poly, ...] = (),
        head: Head | None = None,
        bound: tuple[Head, ...] = (),
    ) -> Atom:
        name = f"{kind}:{head}" if head else kind
        keys = ";".join([arg._key or arg.key for arg in args]) if args else ""
        self = str.__new__(cls, f"{name}{{{','.join(bound)}}}({keys})")
        spend(4 + len(self) // 256)
        self.kind, self.args, self.head, self.bound = kind, args, head, bound
        free, random, height = frozenset([head] if head else ()), bool(head and not head.fixed), 0
        for arg in args:
            for atom in arg._atoms or arg.atoms:
                free, random = free | atom.free, random or atom.random
                height = atom.height if atom.height > height else height
        self.free = free.difference(bound) if bound else free
        if kind == "given":
            self.random, self.height = True, height
            return self
        self.random, self.height = random and kind not in SEALED_KINDS, height + bool(bound)
        return self


class Poly:
    """A polynomial in atoms, with plain commutative arithmetic."""

    __slots__ = ("_atoms", "_degree", "_free", "_key", "terms")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        """It keeps the dictionary. What is derived from that is worked out once, when asked for."""
        spend(2 + len(terms))
        for weight in terms.values():
            if not weight or (type(weight) is not int and weight.denominator == 1):
                terms = {m: w.numerator if w.denominator == 1 else w for m, w in terms.items() if w}
                break
        self.terms = terms
        self._key: str | None = None
        self._atoms: list[Atom] | None = None
        self._free: frozenset[Head] | None = None
        self._degree: int | None = None

    @property
    def key(self) -> str:
        if self._key is None:
            self._key = "+".join([f"{w}*{'*'.join(m)}" for m, w in sorted(self.terms.items())])
        return self._key

    @property
    def atoms(self) -> list[Atom]:
        if self._atoms is None:
            self._atoms = sorted(set().union(*self.terms))
        return self._atoms

    @property
    def free(self) -> frozenset[Head]:
        if self._free is None:
            self._free = frozenset().union(*[atom.free for atom in self.atoms])
        return self._free

    @property
    def random(self) -> bool:
        return any(atom.random for atom in self.atoms)

    @property
    def height(self) -> int:
        return max([atom.height for atom in self.atoms], default=0)

    @property
    def degree(self) -> int:
        if self._degree is None:
            self._degree = max(map(len, self.terms), default=0)
        return self._degree

    @property
    def constant(self) -> Rational | None:
        """The value, if no atom occurs."""
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom, if this is nothing more than one."""
        if len(self.terms) != 1:
            return None
        ((monomial, weight),) = self.terms.items()
        return monomial[0] if len(monomial) == 1 and weight == 1 else None

    @property
    def leading(self) -> Rational:
        return self.terms[max(self.terms)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self._key or self.key)

    def __add__(self, other: Poly) -> Poly:
        return add([self, other])

    def __sub__(self, other: Poly) -> Poly:
        terms = dict(self.terms)
        for monomial, weight in other.terms.items():
            terms[monomial] = terms.get(monomial, 0) - weight
        return Poly(terms)

    def __neg__(self) -> Poly:
        return self.scaled(-1)

    def __mul__(self, other: Poly) -> Poly:
        if other.terms == _UNIT or self.terms == _UNIT:
            return self if other.terms == _UNIT else other
        spend(len(self.terms) * len(other.terms) * (1 + (self.degree + other.degree) // 8))
        terms: dict[Monomial, Rational] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = tuple(sorted(left + right)) if left and right else left or right
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        for weight in terms.values():
            size = weight if type(weight) is int else weight.numerator * weight.denominator
            if size.bit_length() > MAX_BITS:
                raise TooLarge(f"a coefficient has more than {MAX_BITS:,} bits")
        return Poly(terms)

    def scaled(self, factor: Rational) -> Poly:
        if factor == 1:
            return self
        return Poly({monomial: weight * factor for monomial, weight in self.terms.items()})

    def over(self, divisor: Rational) -> Poly:
        return self.scaled(divisor if divisor in (1, -1) else 1 / Fraction(divisor))


def add(polys: Iterable[Poly]) -> Poly:
    first, *others = [*polys] or [ZERO]
    if not others:
        return first
    terms = dict(first.terms)
    for poly in others:
        for monomial, weight in poly.terms.items():
            terms[monomial] = terms[monomial] + weight if monomial in terms else weight
    return Poly(terms)


def number(value: Rational) -> Poly:
    return Poly({(): value})


def of(*atoms: Atom) -> Poly:
    if len(atoms) != 1:
        return Poly({tuple(sorted(atoms)): 1})
    # Most polynomials are one atom, and all that is derived from that is at hand.
    poly, (atom,) = Poly.__new__(Poly), atoms
    poly.terms, poly._key, poly._atoms = {atoms: 1}, "1*" + atom, [atom]
    poly._free, poly._degree = atom.free, 1
    return poly


def call(head: Head, *args: Poly) -> Poly:
    if args:
        return of(Atom("call", args, head))
    if head._value is None:
        head._value = of(Atom("call", args, head))
    return head._value


ZERO, ONE = number(0), number(1)


def is_whole(poly: Poly) -> bool:
    """Whether it is a whole number by the kinds of its atoms."""

    def is_whole_atom(atom: Atom) -> bool:
        if atom.kind == "call" and atom.head:
            return atom.head.is_size or atom.head.below is not None
        return (
            atom.kind in TRUTH_KINDS
            or atom.kind == "rank"
            or (atom.kind == "sum" and is_whole(atom.args[0]))
        )

    return all(w.denominator == 1 for w in poly.terms.values()) and all(
        map(is_whole_atom, poly.atoms)
    )


def _greatest(poly: Poly) -> Poly | None:
    """A bound in sizes alone, on a whole number that is linear in its atoms."""
    bound = number(poly.terms.get((), 0))
    for (atom, *others), weight in ((m, w) for m, w in poly.terms.items() if m):
        body = atom.args[0].atom if atom.kind == "sum" and len(atom.bound) == 1 else None
        if atom.kind == "call" and atom.head:
            top = of(atom) if atom.head.is_size else (atom.head.below or ZERO) - ONE
        else:
            top = (
                atom.bound[0].below  # type: ignore[assignment]
                if body and body.kind in TRUTH_KINDS
                else ONE
                if atom.kind in TRUTH_KINDS
                else None
            )
        if others or top is None:
            return None
        if weight > 0 or (atom.head and atom.head.is_size):
            bound += top.scaled(weight)
    return bound


def is_count(poly: Poly) -> bool:
    """Whether it is known to be one of 0, 1, 2, …"""
    lowest = _greatest(-poly) if is_whole(poly) else None
    return (
        lowest is not None
        and all(w <= 0 for m, w in lowest.terms.items() if m)
        and sum(lowest.terms.values()) <= 0
    )


def in_range(value: Poly, size: Poly) -> bool:
    """Whether `value` is known to be one of 0, ..., size - 1."""
    if (atom := value.atom) and atom.kind == "call" and atom.head and atom.head.below == size:
        return True
    return is_count(value) and is_count(size - ONE - value)


def members_of(group: Poly) -> tuple[Poly, ...]:
    return group.atom.args if group.atom and group.atom.kind == "together" else (group,)


def place_of(head: Head, group: Poly) -> int | None:
    """The place in the group of the whole array `head`."""
    places = (k for k, member in enumerate(members_of(group)) if whole_symbol(member)[0] == head)
    return next(places, None)


def is_function_of(atom: Atom, group: Poly) -> bool:
    """Whether all that is random in the atom comes from the members of the group."""
    if not atom.random or any(member.atom == atom for member in members_of(group)):
        return True
    if atom.head is not None and not atom.head.fixed and place_of(atom.head, group) is None:
        return False
    return all(depends_only_on(arg, group) for arg in atom.args[atom.kind == "given" :])


def depends_only_on(poly: Poly, group: Poly) -> bool:
    return poly in members_of(group) or all(is_function_of(atom, group) for atom in poly.atoms)


def subatoms(poly: Poly, *, unsealed: bool = False) -> Iterator[Atom]:
    """Every atom that mentions no bound variable, inner ones first."""
    for atom in poly.atoms:
        if not (unsealed and atom.kind in SEALED_KINDS):
            for arg in atom.args:
                inner = subatoms(arg, unsealed=unsealed)
                yield from (found for found in inner if found.free.isdisjoint(atom.bound))
        yield atom


def whole_symbol(poly: Poly) -> tuple[Head | None, list[Head]]:
    """The symbol, if `poly` is nothing but one symbol with all its entries, and their indices."""
    indices: list[Head] = []
    atom = poly.atom
    while atom is not None and atom.kind == "array":
        indices += atom.bound
        atom = atom.args[0].atom
    if atom is None or atom.head is None or atom.kind != "call":
        return None, []
    ranges = tuple(index.below for index in indices)
    is_whole = atom.args == tuple(map(call, indices)) and ranges == atom.head.shape
    return (atom.head, indices) if is_whole else (None, [])
