"""The search for a contradiction among polynomials, without the cases that could make up for it."""

from theorems.kernel.logic import Literal
from theorems.kernel.normal import ONE, Head, add, call
from theorems.kernel.signs import assumed
from theorems.prover.arithmetic import contradiction, solved

a, b, c = (call(Head(name)) for name in "abc")


def test_an_atom_is_solved_for_only_if_it_occurs_once():
    positive = assumed(Literal(">", a))
    assert solved([assumed(Literal("=", a, b * c)), positive])[1].poly == b * c
    circular = [assumed(Literal("=", a, a * b)), positive]
    assert solved(circular) == circular


def test_a_long_multiple_of_zero_is_zero():
    long = add(call(Head(f"x{k}")) for k in range(10))
    assert contradiction([Literal("=", a * b), Literal("≠", a * b * long)], 2).is_absurd
    assert not contradiction([Literal("=", a * b), Literal("≠", a * b * long + ONE)], 2)
