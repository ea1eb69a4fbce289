"""What a case holds after each move, and which of that holds on every outcome."""

import pytest

import theorems as th
from theorems import And, E, Eq, Exists, ForAll, Independent, Indicator, Ne, Not, Or
from theorems.kernel import signs
from theorems.kernel.case import Case, expectations_in
from theorems.kernel.logic import FALSE, Junction
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.prover.matching import match_factors

n, F = th.Size("n"), th.Set("F")
i, j, u, bit = th.Index("i", n), th.Index("j", n), th.Variable("u"), th.Real("bit", below=2)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
J, S, g, h = (
    th.Real("J", below=n),
    th.Vector("S", n),
    th.Function("g", fixed=True),
    th.Function("h"),
)


def text(proposition):
    return " ".join(str(Writer().formula(proposition)).split())


def holding(case):
    """A star marks what holds on this outcome alone."""
    return "; ".join(sorted(text(fact.proposition) + "*" * (not fact.sure) for fact in case.facts))


@pytest.fixture
def by():
    return Translator()


@pytest.fixture
def case_of(by):
    def case(facts, here=None):
        given = [by.proposition(fact, {}) for fact in facts]
        goal = FALSE if here is None else by.proposition(Not(here), {})
        return Case.denying(goal, given, [], match_factors)

    return case


@pytest.mark.parametrize(
    ("facts", "here", "expected"),
    [
        (
            [And(X > 0, Or(Y > 0, Z > 0))],
            And(a > 0, Y > 1),
            "X > 0; Y > 0 or Z > 0; Y > 1*; a > 0*",
        ),
        ([Exists(i, S[i] > 0), ForAll(u, h(u) > 0)], None, "S[i] > 0*; h(u) > 0 for all u"),
        # An equation eliminates a symbol
        (
            [E(X) > X, Eq(2 * X + 4, 6 * Y), g(X) > 0],
            None,
            "2 X + 4 = 6 Y; 3 E[Y] > 3 Y; g(3 Y − 2) > 0",
        ),
        ([E(X) > X, E(X) > 1, g(a) > 0], Eq(X, Y), "E[X] > 1; E[X] > Y*; X = Y*; g(a) > 0"),
        ([E(g(a, X)) > 0], Eq(a, b), "E[g(b, X)] > 0; a = b*"),
        ([Eq(a, X), g(a, X) > 0], None, "a = X; g(a, a) > 0"),
        ([Eq(a, X * Y), g(a) > 0], None, "a = X Y; g(a) > 0"),
        ([Eq(X, g(X) * Y), X > 0], None, "X = Y g(X); X > 0"),
        ([Eq(n, a * b), g(n) > 0], None, "g(n) > 0; n = a b"),
        ([Eq(J, 0), S[J] > 0], None, "J = 0; S[0] > 0"),
        ([Eq(J, X * Y), S[J] > 0], None, "J = X Y; S[J] > 0"),
        ([Eq(X, Y * Z), Independent(X, S), X > 0], None, "X = Y Z; X > 0; X is independent of S"),
        ([Eq(X, Y * Z), th.Gaussian(X, 0, 1), X > 0], None, "X = Y Z; X ~ N(0, 1); Y Z > 0"),
        ([Eq(a, 2), Independent(a * X, S), a > X], None, "2 > X; X a is independent of S; a = 2"),
        (
            [Eq(E(X), 2), Eq(th.Exp(X), 2), Eq(th.Log(X), 2), E(X) > th.Exp(X) + th.Log(X)],
            None,
            "E[X] = 2; E[X] > exp(X) + log X; exp(X) = 2; log X = 2",
        ),
        ([X >= Y, Ne(Z, Y), g(X, Z) > 0], None, "X ≥ Y; Z ≠ Y; g(X, Z) > 0"),
        ([ForAll(u, Eq(g(u), u**2)), g(X) > 1], None, "X² > 1; g(u) = u² for all u"),
        (
            [ForAll(u, Eq(g(u), g(u, u) ** 2)), g(X) > 1],
            None,
            "g(X) > 1; g(u) = g(u, u)² for all u",
        ),
        ([ForAll(u, Eq(u**2, g(u))), g(X) > 1], None, "g(X) > 1; u² = g(u) for all u"),
        ([ForAll(u, Eq(a, g(u) ** 2)), a > 1], None, "a = g(u)² for all u; a > 1"),
        ([ForAll(u, Eq(u, 1)), a > 1], None, "a > 1; u = 1 for all u"),
        # Or an indicator or an absolute value
        (
            [Eq(Indicator(X >= 0), 1), Eq(Indicator(Y >= 0), 0)],
            Eq(Indicator(Eq(Z, a * b)), 0),
            "0 > Y; X ≥ 0; X ≥ 0; a b ≠ Z*; not (Y ≥ 0); not (a b = Z)*",
        ),
        (
            [Eq(Indicator(Eq(X * Y, 0)), 1), Eq(Indicator(Z >= 0), 2)],
            None,
            "1[Z ≥ 0] = 2; X Y = 0; X Y = 0",
        ),
        (
            [Eq(Indicator(X >= 0), Y * Z), Indicator(X >= 0) > a],
            None,
            "1[X ≥ 0] = Y Z; 1[X ≥ 0] > a",
        ),
        (
            [ForAll(u, Eq(Indicator(X >= u), 1)), Indicator(X >= a) > b],
            None,
            "1[X ≥ a] > b; X ≥ u for all u",
        ),
        ([Eq(abs(X), Y * Z), abs(X) > a], None, "Y Z > a; |X| = Y Z"),
        ([Eq(abs(X), 1), th.In(X, F)], None, "X ∈ F; |X| = 1"),
    ],
)
def test_the_facts_of_a_new_case(facts, here, expected, case_of):
    case = case_of(facts, here)
    assert holding(case) == expected and not case.closed


def test_a_false_fact_closes_a_case_for_good(case_of):
    assert case_of([Eq(a, 1), a > 1, b > 0], X > 0).closed


@pytest.mark.parametrize(
    ("atom", "expected"),
    [
        (bit, ["bit = 0", "bit = 1"]),
        (abs(X + 1), ["|X + 1| = X + 1 and X + 1 ≥ 0", "|X + 1| + X + 1 = 0 and 0 > X + 1"]),
        (Indicator(X >= 1), ["X ≥ 1 and X ≥ 1", "(not (X ≥ 1)) and 1 > X"]),
        (Indicator(Eq(X, 1)), ["X = 1 and X = 1", "(not (X = 1)) and X ≠ 1"]),
        (Indicator(th.In(X, F)), ["X ∈ F", "not (X ∈ F)"]),
        (
            Indicator(Exists(u, h(u) >= 0)),
            ["1[1[h(u) ≥ 0] > 0 for some u] = 1", "1[1[h(u) ≥ 0] > 0 for some u] = 0"],
        ),
        *((atom, []) for atom in (X, J, n, E(bit), th.Exp(X), th.Sup(S[i], i))),
    ],
)
def test_the_cases_of_an_atom(atom, expected, by, case_of):
    alternatives = case_of([]).alternatives(by.whole(atom, {}).atom)
    assert alternatives != [] and list(map(text, alternatives or [])) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ([Ne(X, Y)], ["X > Y*", "Y > X*"]),
        ([Or(X > 0, Y > 0, Z > 0), Y <= 0], ["0 ≥ Y; X > 0*", "0 ≥ Y; Z > 0*"]),
        (
            [Or(Eq(X, 0), Exists(i, S[i] > 0)), E(X) > X],
            ["E[X] > 0*; X = 0*", "E[X] > X; S[i] > 0*"],
        ),
    ],
)
def test_a_split_supposes_each_alternative_on_this_outcome(facts, expected, case_of):
    case, seen = case_of(facts), []

    def close(inner, _):
        seen.append(holding(inner))
        inner._closed = True

    before = holding(case)
    case.split(next(iter(case.facts)), close)
    assert seen == expected and case.closed and holding(case) == before and not case.witnesses


@pytest.mark.parametrize("fact", [X > 0, Eq(X * Y, 0), ForAll(u, Or(h(u) > 0, u > 0))])
def test_other_facts_have_no_alternatives(fact, case_of):
    case = case_of([fact])
    assert case.alternatives(*case.facts) is None


def test_an_instance_is_as_sure_as_its_fact(by, case_of):
    case = case_of([ForAll(u, E(h(u)) > u)], ForAll(u, h(u) > 0))
    choices = [(fact, [by.whole(value, {})], True) for value in (X, a) for fact in case.facts]
    assert case.instantiate(choices) and not case.instantiate(choices)
    assert (
        holding(case)
        == "E[h(a)] > a; E[h(u)] > u for all u; h(X) > 0*; h(a) > 0*; h(u) > 0 for all u*"
    )


def test_an_instance_may_stay_out_of_the_rewriting(by, case_of):
    for active in (False, True):
        case = case_of([ForAll(u, Eq(u * u, h(u))), h(a) > 1])
        case.instantiate([(next(iter(case.facts)), [by.whole(a, {})], active)])
        assert ("a² > 1" in holding(case)) == active


def test_a_case_takes_no_fact_from_another(by, case_of):
    case, other = case_of([]), case_of([Eq(X * Y, 1), Ne(X, Z), ForAll(u, h(u) > 0)])
    equation, unequal, universal = other.facts
    assert case.rules(equation, [max(equation.proposition.left.terms)]) == []
    assert case.alternatives(unequal) is None
    with pytest.raises(signs.Unjustified):
        case.instantiate([(universal, [by.whole(a, {})], True)])


@pytest.mark.parametrize(
    ("fact", "count"),
    [
        *((fact, 0) for fact in (X * Y >= 1, X * Y > 1, Ne(X * Y, 1), Or(X > 0, Y > 0))),
        *((fact, 0) for fact in (Not(Independent(X, Y)), Indicator(Independent(X, Y)) >= 1)),
        *((Eq(Indicator(Independent(X, Y)), value), 0) for value in (a * b, 2)),
        (Eq(X * Y, 1), 1),
        (Eq(E(X), 1), 1),
        (Independent(X, Y), 3),
    ],
)
def test_only_an_equation_or_a_law_that_holds_gives_rules(fact, count, case_of):
    case = case_of([fact])
    (known,) = case.facts
    pivots = [] if isinstance(known.proposition, Junction) else [max(known.proposition.poly.terms)]
    assert len(case.rules(known, pivots)) == count


@pytest.mark.parametrize(("fact", "used"), [(Independent(X, Y), 2), (Eq(X * Y, Z * Z), 0)])
def test_a_law_of_probability_notes_the_means_that_it_needs(fact, used, by, case_of):
    value = E(X) * E(Y) if used else E(Z * Z)
    case = case_of([fact], E(X * Y) > value)
    (known, denied), term = case.facts, max(by.whole(E(X * Y), {}).terms)
    rules = case.rules(known, [max(known.proposition.left.terms)])
    (equation,) = {new for rule in rules for new in case.rewritten(term, rule)}
    assert not case.averaged
    case.close(
        signs.combined((1, signs.assumed(denied.proposition)), (-1, signs.assumed(equation)))
    )
    assert case.closed and len(case.averaged) == used


def test_the_means_inside_a_form(by):
    form = by.whole(E(g(E(X), Y)) + th.Sum(g(E(S[i], given=Z)), i) + abs(X), {})
    found = (str(Writer().term(mean.args[0])) for mean in expectations_in(form))
    assert sorted(found) == ["S[i]", "X", "g(E[X], Y)"]
