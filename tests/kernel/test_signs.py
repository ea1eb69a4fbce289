"""What each rule of an ordered field gives, exactly, and on which literals that rests."""

import itertools
from fractions import Fraction

import pytest

import theorems as th
from theorems.kernel import signs
from theorems.kernel.logic import Literal
from theorems.kernel.normal import ONE, number
from theorems.kernel.signs import Known, Unjustified, assumed
from theorems.kernel.translate import Translator

n, a, b, c = th.Size("n"), th.Real("a"), th.Real("b"), th.Real("c")
i, hit, rank = th.Index("i", n), th.Indicator(a >= 0), th.Rank(th.Matrix("A", n, n))
RELATIONS = "=≠≥>"


@pytest.fixture
def form():
    by = Translator()
    return lambda term: by.whole(term + 0, {})


@pytest.fixture
def fact(form):
    return lambda relation, term: assumed(Literal(relation, form(term)))


def attempt(rule, *arguments):
    try:
        return rule(*arguments)
    except Unjustified:
        return None


@pytest.mark.parametrize(
    ("relation", "truths"), [("=", "010"), ("≠", "101"), ("≥", "011"), (">", "001")]
)
def test_a_comparison_of_a_number(relation, truths):
    for value, truth in zip((Fraction(-1, 2), 0, Fraction(1, 2)), truths, strict=True):
        assert Literal.holds(relation, value) == (truth == "1")
        assert Known(relation, number(value)).is_absurd == (truth == "0")


@pytest.mark.parametrize(
    ("term", "weak", "strict"),
    [
        (n, [n - 1], [n]),
        (i, [i, n - i - 1], []),
        (hit, [hit, 1 - hit], []),
        (abs(a), [abs(a) - a, abs(a) + a], []),
        (th.Exp(a), [], [th.Exp(a)]),
        (th.NormalCDF(a), [], [th.NormalCDF(a), 1 - th.NormalCDF(a)]),
        (rank, [rank], []),
        (th.pi, [], [th.pi - 3, 4 - th.pi]),
        *((term, [], []) for term in (a, th.E(a), 1 / a, a**b, th.Log(a), th.Sqrt(a))),
        *((term, [], []) for term in (th.Sum(a**i, i), th.Sup(a * i, i), th.E(a, given=b))),
        (th.Sup(f := th.Variable("f", over=th.Set("F")), f), [], []),
        (th.Exp(th.Real("big", extended=True)).args[0], [], []),
    ],
)
def test_what_an_atom_satisfies_by_its_kind(term, weak, strict, form):
    expected = [Known("≥", form(x)) for x in weak] + [Known(">", form(x)) for x in strict]
    assert list(signs.by_nature(form(term).atom)) == expected


@pytest.mark.parametrize("relation", RELATIONS)
def test_the_rules_for_one_fact(relation, form, fact):
    known = fact(relation, 2 * n - i)

    def only(allowed, new, term):
        return (new, form(term), known.needs) if relation == allowed else None

    assert attempt(signs.tightened, known) == only(">", "≥", 2 * n - i - 1)
    assert attempt(signs.tightened, fact(relation, a)) is None
    assert attempt(signs.positive_square, known) == only("≠", ">", (2 * n - i) ** 2)
    assert attempt(signs.multiple, known, form(b)) == only("=", "=", (2 * n - i) * b)


def test_what_needs_nothing(form):
    assert (signs.one(), signs.square(form(a - 3))) == (
        Known(">", ONE),
        Known("≥", form((a - 3) ** 2)),
    )


@pytest.mark.parametrize(("left", "right"), list(itertools.product(RELATIONS, repeat=2)))
def test_the_rules_for_two_facts(left, right, form, fact):
    first, second = fact(left, a + 1), fact(right, b)

    def giving(relations, term):
        relation = relations.get(left + right)
        return relation and (relation, form(term), first.needs | second.needs)

    products = {">>": ">", ">≥": "≥", "≥>": "≥", "≥≥": "≥"}
    assert attempt(signs.product, first, second) == giving(products, (a + 1) * b)
    differences = {relation + "=": relation for relation in RELATIONS}
    sums = differences | {"=" + x: x for x in RELATIONS} | products | {">≥": ">", "≥>": ">"}
    for weight, relations in ((Fraction(1, 2), sums), (-Fraction(1, 2), differences)):
        total = attempt(signs.combined, (3, first), (weight, second))
        assert total == giving(relations, 3 * (a + 1) + weight * b)
    assert signs.combined((1, first), (0, second))[:2] == first[:2]


def test_substituting_an_equation(form, fact):
    equation, known, other = fact("=", 2 * a - 6 * b + 4), fact(">", 5 * a**2 * c - a), fact("≥", c)
    value = 3 * b - 2
    assert signs.substituted([known, other], form(a).atom, equation) == [
        (">", form(5 * value**2 * c - value), known.needs | equation.needs),
        other,
    ]
    for relation in "≠≥>":
        assert attempt(signs.substituted, [known], form(a).atom, fact(relation, a)) is None


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("power", [0, 1, 2, 3, 4])
def test_multiplying_through_keeps_the_sign(relation, power, form, fact):
    known, inverse = fact(relation, 3 * b / a**power + c), form(1 / a).atom
    cleared = 3 * b + c * a**power
    is_odd, is_ordered = power % 2, relation in "≥>"
    for nonzero, expected in [
        (fact(">", a), cleared),
        (fact(">", -a), -cleared if is_odd else cleared),
        (fact("≠", a), a * cleared if is_odd and is_ordered else cleared),
    ]:
        needs = known.needs | nonzero.needs if power else known.needs
        assert signs.multiplied_through(known, inverse, nonzero) == (
            relation,
            form(expected),
            needs,
        )
    for nonzero in (fact("≥", a), fact("=", a), fact(">", a + 1), fact(">", b)):
        assert attempt(signs.multiplied_through, known, inverse, nonzero) is None
    for other in (abs(a), th.Log(a)):
        assert attempt(signs.multiplied_through, known, form(other).atom, fact(">", a)) is None


@pytest.mark.parametrize(("relation", "opposite"), ["=≠", "≠=", "≥>", ">≥"])
def test_a_denial(relation, opposite, form):
    literal, other = Literal(relation, form(a), form(b)), Literal(">", form(c))
    for needs in ({literal, other}, {other}):
        absurd = Known(">", -ONE, frozenset(needs))
        assert signs.denied(literal, absurd) == (opposite, form(b - a), {other})


def test_what_both_facts_need_is_still_needed(form, fact):
    shared = fact(">", c).needs

    def also(relation, term):
        known = fact(relation, term)
        return known._replace(needs=known.needs | shared)

    results = [
        signs.product(also(">", a), also(">", b)),
        signs.combined((1, also(">", a)), (1, also(">", b))),
        *signs.substituted([also(">", a * b)], form(a).atom, also("=", a - 1)),
        signs.multiplied_through(also(">", b / a), form(1 / a).atom, also(">", a)),
    ]
    assert all(shared < result.needs for result in results)
