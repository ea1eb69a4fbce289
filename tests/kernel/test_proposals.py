"""A prover that is wrong in any way gets no false step through."""

from dataclasses import replace
from fractions import Fraction

import pytest

import theorems as th
from theorems.kernel import signs
from theorems.kernel.algebra import build, inverse
from theorems.kernel.case import Fact
from theorems.kernel.follows import Rejected, check_follows
from theorems.kernel.logic import FALSE, Literal, heads_in
from theorems.kernel.normal import ONE, Head, call, number
from theorems.kernel.probability import EqualLaws
from theorems.kernel.rewriting import Equation
from theorems.kernel.signs import Unjustified, assumed, combined
from theorems.kernel.translate import Translator
from theorems.prover import combination
from theorems.prover.matching import match_factors
from theorems.prover.tableau import PROPOSERS

x, y = call(Head("x")), call(Head("y"))
positive, weak, zero, nonzero = (assumed(Literal(relation, x)) for relation in ">≥=≠")
a, b, i = th.Real("a", fixed=True), th.Real("b", fixed=True), th.Index("i", th.Size("n"))
g = th.Function("g", fixed=True)


@pytest.mark.parametrize(
    ("relations", "sign", "weights", "absurd"),
    [
        (">≥", -1, (1, 1), True),
        (">=", 1, (1, -1), True),
        ("≠=", 1, (1, -1), True),
        ("≥≥", -1, (1, 1), False),
        (">≥", -1, (0, 0), False),
        (">≥", -1, (1, 1 + Fraction(1, 10**30)), False),
    ],
)
def test_a_combination_is_added_up_exactly(relations, sign, weights, absurd):
    facts = map(assumed, map(Literal, relations, (x, x.scaled(sign))))
    assert combined(*zip(weights, facts, strict=True)).is_absurd == absurd


@pytest.mark.parametrize(
    ("rule", "arguments", "message"),
    [
        (combined, [(1, positive), (-1, weak)], "negative weight"),
        (combined, [(1, nonzero), (1, weak)], "unknown sign"),
        (signs.product, [positive, nonzero], "without signs"),
        (signs.positive_square, [weak], "may be zero"),
        (signs.multiple, [weak, y], "not zero"),
        (signs.substituted, [[positive], x.atom, weak], "no equation"),
        (signs.multiplied_through, [positive, inverse(x).atom, weak], "may be zero"),
        (signs.multiplied_through, [positive, inverse(y).atom, positive], "may be zero"),
        (signs.denied, [Literal(">", x), weak], "is none"),
    ],
)
def test_a_rule_of_signs_refuses(rule, arguments, message):
    with pytest.raises(Unjustified, match=message):
        rule(*arguments)


def test_a_denial_discharges_only_what_it_denies():
    below, above = Literal("≥", -x), Literal(">", x, ONE)
    absurd = combined((1, assumed(below)), (1, assumed(above)))
    assert signs.denied(below, absurd) == (">", x, {above})


def universal(case):
    return next(fact for fact in case.facts if fact.sure and hasattr(fact.proposition, "body"))


FOREIGN = Equation((), x, (x.atom,), True, match_factors)


@pytest.mark.parametrize(
    ("cheat", "message"),
    [
        (lambda case: case.close(signs.one()), "is none"),
        (lambda case: case.close(assumed(Literal(">", -ONE))), "not known"),
        (lambda case: case.split(Fact(FALSE, True), print), "no cases"),
        (lambda case: list(case.rewritten((x.atom,), FOREIGN)), "another case"),
        (lambda case: case.instantiate([(universal(case), [number(-1)], True)]), "cannot take"),
    ],
)
def test_a_case_refuses(cheat, message):
    with pytest.raises(Unjustified, match=message):
        check_follows(g(-1) > 0, [th.ForAll(i, g(i) > 0)], [], replace(PROPOSERS, close=cheat))


def test_a_case_is_closed_only_with_all_its_alternatives():
    def first_only(case):
        (either,) = (fact for fact in case.facts if case.alternatives(fact))
        closers = iter([PROPOSERS.close, lambda inner: ""])
        case.split(either, lambda inner, _: next(closers)(inner))

    with pytest.raises(Rejected, match="leave a case open"):
        check_follows(a > 0, [th.Or(a > 1, b > 0)], [], replace(PROPOSERS, close=first_only))


def test_a_wrong_match_proves_nothing():
    def anything(patterns, targets, variables, found):
        yield dict.fromkeys(variables, ONE), list(targets[1:])

    u = th.Variable("u")
    with pytest.raises(Rejected, match="remains to show"):
        facts = [th.ForAll(u, th.Eq(g(u), u))]
        check_follows(th.Eq(g(a), 1), facts, [], replace(PROPOSERS, match=anything))


def test_a_match_gives_values_to_variables_only():
    index, c = Head("i", below=number(20)), Head("c")
    X, Y = (Head(name, fixed=False) for name in "XY")

    def also_for_c(patterns, targets, variables, found):
        yield {index: ONE, c: ONE}, []

    first, second = call(X, call(index)), call(Y, call(index), call(c))
    rule = EqualLaws([index], first, second, also_for_c)
    assert set(rule.instances((call(X, ONE).atom,))) == {(call(X, ONE), call(Y, ONE, call(c)))}


def test_wrong_weights_prove_nothing(monkeypatch, problem):
    monkeypatch.setattr(combination, "_proposed_support", list)
    monkeypatch.setattr(combination, "_exact_weights", lambda facts: [Fraction(1)] * len(facts))
    assert "a contradiction that is none" in problem(a <= 1, a <= 2)


u, v = th.Variable("u"), th.Variable("v")


def atom_under_the_quantifier(case):
    return next(x for x in universal(case).proposition.body.poly.atoms if x.kind != "call")


def instantiating(*values):
    return lambda case: case.instantiate([(universal(case), [v(case) for v in values], True)])


def splitting(source):
    return lambda case: case.split(source(case), lambda inner, _: PROPOSERS.close(inner))


def rewriting_a_numbered_index(case):
    (equation,) = (fact for fact in case.facts if fact.sure)
    (rule,) = case.rules(equation, [max(equation.proposition.left.terms)])
    list(case.rewritten((call(Head("#1.0")).atom,), rule))


@pytest.mark.parametrize(
    ("fact", "cheat", "message"),
    [
        (
            th.ForAll(u, th.Exists(v, v > u)),
            instantiating(lambda case: call(universal(case).proposition.body.variable)),
            "under a binder",
        ),
        (th.ForAll(u, abs(u) + 1 > 0), splitting(atom_under_the_quantifier), "under a binder"),
        (a > 0, splitting(lambda _: build("abs", call(Head("#1.0"))).atom), "under a binder"),
        (th.Eq(a * b, 1), rewriting_a_numbered_index, "under a binder"),
        (a > 0, splitting(lambda _: x.atom), "no cases"),
        (th.ForAll(u, g(u) > 0), instantiating(), "fewer values"),
        (th.ForAll(u, g(u) > 0), instantiating(*[lambda _: ONE] * 2), "fewer values"),
        (th.ForAll((u, i), g(u, i) > 0), instantiating(*[lambda _: -ONE] * 2), "cannot take"),
    ],
)
def test_no_move_frees_a_variable_or_skips_a_case(fact, cheat, message):
    with pytest.raises(Unjustified, match=message):
        check_follows(a > a + 1, [fact], [], replace(PROPOSERS, close=cheat))


def test_the_variables_of_a_proposition():
    by, w = Translator(), th.Variable("w")
    formula = th.Or(
        a > a * b, th.ForAll(u, th.Exists(v, th.And(g(u) > w, v > 0))), th.Exists(w, w > 0)
    )
    free, bound = heads_in(by.proposition(formula, {}))
    assert [{head.source for head in heads} for heads in (free, bound)] == [{a, b, g, w}, {u, v, w}]


def test_a_variable_of_the_goal_stays_bound_in_each_alternative():
    def cheat(case):
        denied = next(f.proposition for f in case.facts if hasattr(f.proposition, "body"))
        inside = splitting(lambda _: build("abs", call(denied.variable)).atom)
        case.split(build("abs", x).atom, lambda inner, _: inside(inner))

    with pytest.raises(Unjustified, match="under a binder"):
        check_follows(th.Exists(u, g(u) > 0), [], [], replace(PROPOSERS, close=cheat))
