"""Definitions, and what a statement and its steps say of themselves."""

import dataclasses

import pytest

import theorems as th
from theorems import Array, E, Eq, ForAll
from theorems.kernel import axioms, case, checking, laws, logic, proposers
from theorems.language import citations, operators, statements, substitution
from theorems.language.statements import Assumption, Statement, Step, as_definition, written_out
from theorems.language.substitution import Lambda
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, k = th.Index("i", n), th.Index("k", p)
u, t, f = th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, X, g = th.Real("a", fixed=True), th.Real("X"), th.Function("g")
v, w, A = th.Vector("v", n), th.Vector("w", p), th.Matrix("A", n, p)


def defined(body, name="d", of=(), at=()):
    return statements.definition(name, body, "", None, of, at)


@pytest.mark.parametrize(
    ("body", "options", "symbol", "left"),
    [
        (E(X), {}, th.Real("d", fixed=True), lambda d: d),
        (v, {}, th.Vector("d", n), lambda d: d),
        (th.Sup(g(u), u), {}, th.Real("d", extended=True), lambda d: d),
        (u * t, {"of": [u, t]}, th.Function("d", fixed=True), lambda d: d(u, t)),
        (u * v, {"of": u}, th.Function("d", n), lambda d: d(u)),
        (i * w, {"at": i}, th.Matrix("d", n, p), lambda d: d[i]),
        (i * k, {"at": (i, k)}, th.Matrix("d", n, p, fixed=True), lambda d: d[i, k]),
    ],
)
def test_a_definition_declares_its_symbol(body, options, symbol, left):
    definition = defined(body, **options)
    assert definition.symbol == symbol
    assert definition.formula == ForAll(definition.variables, Eq(left(symbol), body))


def test_an_array_has_real_entries_and_one_whole_value():
    assert not defined(th.Sup(g(u, i), u), at=i).body.extended
    assert defined(i * k, at=(i, k)).as_array == Array(i * k, i, k)
    assert defined(u * E(X), of=u).admits_random is True
    assert defined(E(u * X), of=u).admits_random is False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"of": u, "at": i}, "not both"),
        ({"at": (i, u)}, "Index symbols"),
        ({"of": (u, u)}, "listed twice"),
        ({"at": (i, i)}, "listed twice"),
    ],
)
def test_a_definition_refuses(options, message):
    with pytest.raises(StatementError, match=message):
        defined(a, **options)


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (Eq(X, 1, a), (X, a)),
        (Eq(v, A @ w), (v, A @ w)),
        (ForAll((u, t), Eq(g(u, t), u)), (g, Lambda((u, t), u))),
        (ForAll(i, Eq(A[i], w)), (A, Array(w, i))),
        (ForAll((i, k), Eq(A[i, k], i * k)), (A, Array(i * k, i, k))),
        (X <= a, None),
        (Eq(-X, a), None),
        (Eq(v, 0), None),
        (Eq(v[i], a), None),
        (Eq(g(a), 1), None),
        (ForAll(u, Eq(u, a)), None),
        (ForAll(f, Eq(g(f), 1)), None),
        (ForAll((u, u), Eq(g(u, u), 1)), None),
        (ForAll((u, t), Eq(g(t, u), u)), None),
        (ForAll(u, Eq(g(u), g(-u))), None),
        (ForAll(i, Eq((2 * v)[i], a)), None),
        (ForAll(i, Eq(th.Vector("longer", n + 1)[i], a)), None),
    ],
)
def test_what_a_formula_defines(formula, meaning):
    assert as_definition(formula) == meaning


def test_later_definitions_are_written_out_first():
    first = defined(X + 1, "first")
    second, mean = defined(2 * first.symbol, "second"), defined(E(u * X), "mean", of=u)
    assert written_out(second.symbol + mean.symbol(a), [first, second, mean]) == (
        2 * (X + 1) + E(a * X)
    )
    assert written_out(mean.symbol(first.symbol), [first, mean]) == mean.symbol(X + 1)


def test_the_essential_part_keeps_what_is_used():
    output, idle = th.Real("output", computed="a  program"), th.Real("idle", computed="another")
    first, unused, third = defined(output, "first"), defined(idle, "unused"), defined(a, "third")
    second, assumed = defined(first.symbol, "second"), Assumption("a", third.symbol > 0, "")
    statement = Statement((first, unused, second, third), (assumed,), second.symbol > 0)
    assert statement.essential == Statement((first, second, third), (assumed,), second.symbol > 0)
    assert [symbol.computed for symbol in statement.computed] == ["a program"]
    assert not statement.almost_surely


def test_what_is_supposed_has_symbols_too():
    statement = Statement((), (), a > 0, (Eq(u, u),), (Eq(E(X), E(X)),))
    assert statement.symbol_table() == {"X": X, "a": a, "u": u}


def test_a_symbol_is_defined_once_and_before_it_is_used():
    first, again = defined(a), defined(a + 1)
    user = defined(first.symbol, "user")
    assert "user" in Statement((first, user), (), a > 0).symbol_table()
    for definitions in [(first, again), (user, first), (user, defined(a, "other"), first)]:
        with pytest.raises(StatementError, match="defined twice"):
            Statement(definitions, (), a > 0).symbol_table()


def test_a_step_cites_the_fact_that_it_uses():
    first, second = Assumption("a", a > 0, ""), Assumption("a", a > 0, "")
    assert Step("step", "", (first,)).cited == (first,)
    assert Step("step", "", (first,), uses=second).cited == (second, first)
    assert list(citations.roots([first.at(1).expected(), a])) == [first, a]


@pytest.mark.parametrize(
    "build",
    [
        citations.Citable,
        lambda: Assumption("a", a > 0, ""),
        lambda: Step("step", ""),
        lambda: defined(a),
        lambda: th.law("ranks"),
        lambda: citations.Derived(None, "at", ()),
    ],
)
def test_what_is_cited_is_itself_and_no_copy(build):
    assert len({build(), build()}) == 2


def test_nothing_that_a_check_leaves_behind_can_be_changed(problem):
    cited = th.law("exp-above-tangent").at(a)
    assert problem(th.Exp(a) > a, X > 0, rule=lambda _: cited) is None
    modules = axioms, case, checking, citations, laws, logic, operators, proposers
    members = (x for module in (*modules, statements, substitution) for x in vars(module).values())
    classes = {x for x in members if isinstance(x, type) and dataclasses.is_dataclass(x)}
    assert {x for x in classes if not x.__dataclass_params__.frozen} == {case.Case}
