"""The goals that stand in for a step's formula, and the conditions on a conclusion."""

import pytest

import theorems as th
from theorems import And, Cases, E, Eq, Exists, Fixed, ForAll, Implies, In, Log, Ne, Not, Or, oo
from theorems.kernel import contexts, goals
from theorems.kernel.definedness import identical_sides, side_conditions
from theorems.language.statements import Step, definition
from theorems.language.terms import Number
from theorems.support.errors import StatementError

n, F = th.Size("n"), th.Set("F")
i, k, earlier = th.Index("i", n), th.Index("k", n + 1), th.Index("k", n)
u, t, w, f = *map(th.Variable, "utw"), th.Variable("f", over=F)
a, b, X, Y = th.Real("a", fixed=True), th.Real("b", fixed=True), th.Real("X"), th.Real("Y")
g, h, big = th.Function("g", fixed=True), th.Function("h"), th.Real("big", extended=True)
some, first = Exists(u, u > 0), Number(0)


@pytest.mark.parametrize(
    ("goal", "witnesses", "expected"),
    [
        (Exists((u, t), u > t), [a, X], a > X),
        (Exists((u, t), u > t), [a], Exists(t, a > t)),
        (Exists(f, f > 0), [a], And(In(a, F), a > 0)),
        (ForAll(t, Implies(some, some)), [t], ForAll(t, Implies(some, t > 0))),
        (Or(Not(some), And(some, some, some)), [a, b], Or(Not(some), And(a > 0, b > 0, some))),
    ],
)
def test_witnesses(goal, witnesses, expected):
    assert goals.witnessed(goal, witnesses) == expected


@pytest.mark.parametrize("goal", [Not(some), th.Iff(some, some), Implies(some, a > 0)])
def test_no_witness_is_given_where_it_would_weaken_the_goal(goal):
    with pytest.raises(StatementError, match="no 'for some' left for the witness 'a'"):
        goals.witnessed(goal, [a, b])


def test_induction_keeps_the_variables_on_each_side_of_its_index():
    def at(index):
        return ForAll((t, w), g(u, i, index, t, w) > 0)

    earlier = th.Index("k", n)
    step = ForAll(earlier, Implies(at(earlier), at(earlier + 1)))
    expected = ForAll((u, i), And(at(first), step))
    assert goals.by_induction(ForAll((u, i, k), at(k)), k) == expected
    assert goals.by_induction(ForAll(k, g(k) > earlier), k).args[1].args[0].name == "k_"
    for variables in [(earlier, k), (k, earlier)]:
        assert "k′" in str(goals.by_induction(ForAll(variables, g(k) > 0), k))


@pytest.mark.parametrize(
    ("goal", "index"), [(g(k) > 0, k), (ForAll(i, g(i) > 0), i), (ForAll(u, g(u) > 0), u)]
)
def test_induction_refuses(goal, index):
    with pytest.raises(StatementError, match="Induction needs"):
        goals.by_induction(goal, index)


def test_a_choice_keeps_its_variables_and_its_condition():
    assert goals.chosen(some, a, [t]) == (a > 0)
    assert goals.chosen(Exists(f, f > Y), X, []) == And(In(X, F), X > Y)
    formula = ForAll((t, i), Implies(t > X, Exists(u, u > t + w)))
    for name in (g(t, w), g(w, t, i)):
        assert goals.chosen(formula, name, [w]) == ForAll((t, i), Implies(t > X, name > t + w))


@pytest.mark.parametrize(
    ("formula", "name", "message"),
    [
        (a > 0, b, "does not say that something exists"),
        (Implies(some, a > 0), b, "does not say that something exists"),
        (ForAll(t, Exists(u, u > t)), a, "cannot stand for"),
        (Exists(u, u > w), a, "cannot stand for"),
        (ForAll(t, Exists(u, u > t + w)), g(t), "cannot stand for"),
        (ForAll(t, Exists(u, u > t + w)), g(w, a), "cannot stand for"),
        (Exists(u, u > X), a, "cannot stand for"),
        (some, th.Real("J", below=n), "cannot stand for"),
        (some, th.Vector("v", n), "cannot stand for"),
        (Exists(i, i > 0), a, "cannot stand for"),
    ],
)
def test_a_choice_refuses(formula, name, message):
    with pytest.raises(StatementError, match=message):
        goals.chosen(formula, name, [w])


def supposing(formula, *variables):
    return Step("suppose", "", formula=formula, variables=variables)


def test_what_a_fact_says_outside_its_suppositions():
    context = (supposing(And(u > 0, X > u), u, f), supposing(a > 0))
    assert contexts.memberships(context) == [In(f, F)]
    assert contexts.random_hypotheses(context) == [X > u]
    inner = ForAll(t, Implies(t > 0, Y > t))
    joined = ForAll((u, f, t), Implies(And(u > 0, X > u, a > 0, t > 0), Y > t))
    assert contexts.closed(inner, context) == joined
    assert contexts.under([a > 0, t > 1], inner) == Implies(And(a > 0, t > 1), inner)


def test_two_contexts_share_only_their_common_start():
    A, B, C = (supposing(a > 0) for _ in range(3))
    for ours, theirs, shared in [
        ((A, B), (A, B), (A, B)),
        ((A, B), (A,), (A,)),
        ((A,), (A, B), (A,)),
        ((A, B), (A, C), (A,)),
        ((A, C), (B, C), ()),
    ]:
        assert contexts.shared(ours, theirs) == shared


A = th.Matrix("A", n, n)


@pytest.mark.parametrize(
    ("conclusion", "expected"),
    [
        (a / Log(b) > th.Sqrt(X), [b > 0, Ne(Log(b), 0), X >= 0]),
        (a**n + a**i > a**0, []),
        (a**b > 0, [Or(a > 0, And(a >= 0, b > 0))]),
        (th.Inverse(A) > 0, [Eq(th.Rank(A), n)]),
        (ForAll(u, 1 / u > 0), [ForAll(u, Ne(u, 0))]),
        (Implies(1 / a > 0, 1 / b > 0), [Ne(a, 0), Implies(1 / a > 0, Ne(b, 0))]),
        (
            Cases((1 / X, 1 / a > 0), (1 / Y, b > 0), otherwise=1 / b) > 0,
            [
                Ne(a, 0),
                Implies(1 / a > 0, Ne(X, 0)),
                Implies(Not(1 / a > 0), Implies(b > 0, Ne(Y, 0))),
                Implies(Not(1 / a > 0), Implies(Not(b > 0), Ne(b, 0))),
            ],
        ),
        (Implies(X > 0, E(Y / a) > 1 / Y), [Implies(X > 0, Ne(a, 0)), Implies(X > 0, Ne(Y, 0))]),
        (Implies(a > 0, E(1 / Y) > 0), [Implies(a > 0, Ne(Y, 0))]),
        (
            Implies(X > Y, E(1 / X, given=Y) > 0),
            [Implies(Or(X > Y, Not(And(Fixed(X), Fixed(Y)))), Ne(X, 0))],
        ),
        (
            Implies(X > 0, Implies(a > 0, E(1 / X) > 0)),
            [Implies(Or(X > 0, Not(Fixed(X))), Implies(a > 0, Ne(X, 0)))],
        ),
        (abs(big) > 0, [And(big < oo, big > -oo)]),
        (
            th.Sum(big + 1 / a, i) > 0,
            [
                ForAll(i, Ne(a, 0)),
                Not(And(Exists(i, Eq(big + 1 / a, oo)), Exists(i, Eq(big + 1 / a, -oo)))),
            ],
        ),
    ],
)
def test_the_conditions_under_which_a_conclusion_has_a_meaning(conclusion, expected):
    assert side_conditions(conclusion, []) == expected


def test_a_definition_has_a_meaning_where_it_is_used_or_else_everywhere():
    ratio = definition("ratio", E(Y / u), "", None, u, ())
    double = definition("double", 2 * ratio.symbol(a), "", None, (), ())
    for conclusion, expected in [
        (double.symbol > 0, [Ne(a, 0)]),
        (ratio.symbol(X) > 0, [ForAll(u, Ne(u, 0))]),
        (a > 0, []),
    ]:
        assert side_conditions(conclusion, [ratio, double]) == expected


@pytest.mark.parametrize(
    ("formula", "is_empty"),
    [
        *((formula, True) for formula in (a >= a, a <= a, Eq(a, b, a), th.Iff(some, some))),
        *((formula, False) for formula in (a >= b, a > a, Eq(a, b, X), Or(some, some))),
        (Implies(a >= a, b > 0), False),
    ],
)
def test_sides_that_are_the_same(formula, is_empty):
    found = identical_sides(And(a > 0, ForAll(u, Implies(u > 0, formula))))
    assert found == (formula if is_empty else None)


def test_a_definition_that_cannot_be_written_out_leaves_the_other_conditions():
    mean = definition("mean", E(Y * u), "", None, u, ())
    assert side_conditions(mean.symbol(X) > 1 / a, [mean]) == [Ne(a, 0)]
