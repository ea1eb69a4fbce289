"""What a lemma asks for, gives and supposes, in the symbols of the claim that uses it."""

import itertools

import pytest

import theorems as th
from theorems import E, Eq, Fixed, ForAll, SameLaw, Sup
from theorems.kernel.lemmas import restate
from theorems.language.statements import Assumption, Statement, definition
from theorems.language.words import together
from theorems.support.errors import StatementError

n, p, F, G = th.Size("n"), th.Size("p"), th.Set("F"), th.Set("G")
i, u, f = th.Index("i", n), th.Variable("u"), th.Variable("f", over=F)
a, X, Y, Z, J = th.Real("a", fixed=True), *map(th.Real, "XYZ"), th.Real("J", below=n)
S, T, big = th.Vector("S", n), th.Vector("T", p + 1), th.Real("big", extended=True)
g, h, pair = th.Function("g", fixed=True), th.Function("h"), together((Y, Z))
pick = th.Function("pick", below=n)
LOCAL = {symbol.name: symbol for symbol in (n, p, F, a, X, Y, Z, J, S, g, h)}


def lemma(conclusion, *facts, definitions=(), **supposed):
    assumed = tuple(Assumption("fact", fact, "") for fact in facts)
    return Statement(definitions, assumed, conclusion, **supposed)


def defined(name, body, of=()):
    return definition(name, body, "", None, of, ())


@pytest.mark.parametrize(
    ("conclusion", "values", "needs", "gives"),
    [
        (X > Y, {"X": Y, "Y": X}, [], Y > X),
        (X > a, {"X": n, "a": E(Y)}, [], n > E(Y)),
        (X > a, {"a": Y + Z}, [Fixed(Y + Z)], X > Y + Z),
        (S[J] > 0, {"n": 1 + p, "S": T, "J": p}, [], T[p] > 0),
        (big > 0, {"big": -th.oo}, [], -th.oo > 0),
        (big > 0, {"big": a}, [], a > 0),
        (g(X) > 0, {"g": h}, [Fixed(h)], h(X) > 0),
        (g(X, a) > 0, {"g": lambda s, t: s * Z - h(t)}, [Fixed(Z, h)], X * Z - h(a) > 0),
        (h(X) > g(S, J), {"h": lambda s: s * Z, "g": lambda s, t: s[t]}, [], X * Z > S[J]),
        (h(S) > 0, {"n": p + 1, "S": T, "h": lambda s: s[p]}, [], T[p] > 0),
        (th.In(a, F), {"F": G}, [], th.In(a, G)),
        (SameLaw(X, a), {"X": pair, "a": together((a, a))}, [], SameLaw(pair, (a, a))),
        (SameLaw((X, a), (Y, a)), {"X": Z}, [], SameLaw((Z, a), (Y, a))),
        (pick(X) > 0, {"n": p, "pick": lambda s: p - 1}, [], p - 1 > 0),
        (th.Independent((X, a), S), {"X": pair}, [], th.Independent((Y, Z, a), S)),
    ],
)
def test_values(conclusion, values, needs, gives):
    asked, given, _ = restate(lemma(conclusion), values, LOCAL)
    assert ([need for _, need in asked], given) == (needs, gives)


MEAN, MEMBER, alias = defined("mean", E(X)), defined("member", f, of=f), defined("alias", X)


@pytest.mark.parametrize(
    ("statement", "values", "message"),
    [
        *((lemma(n > 0), {"n": x}, "kind and shape") for x in (a, n - 1, i + 1, g, F)),
        *((lemma(X > 0), {"X": x}, "kind and shape") for x in (S, g, F)),
        *((lemma(S[0] > 0), {"S": x}, "kind and shape") for x in (X, T)),
        *((lemma(g(X) > 0), {"g": x}, "kind and shape") for x in (X, F, lambda s: S)),
        *((lemma(th.In(a, F)), {"F": x}, "kind and shape") for x in (a, g, n)),
        (lemma(X > 0), {"X": lambda s: s}, "does not fit"),
        (lemma(g(X, Y) > 0), {"g": lambda s: s}, "does not fit"),
        (lemma(g(X) > 0), {"g": lambda s: E(s * Y)}, "under an expectation"),
        (lemma(X > 0), {"X": big}, "may be infinite"),
        (lemma(h(X) > 0), {"h": lambda s: s + big}, "may be infinite"),
        (lemma(J > 0), {"J": n}, "not an index below n"),
        (lemma(J > 0), {"n": p}, "not an index below p"),
        (lemma(pick(X) + n > 0), {"n": p, "pick": pick}, "not an index below p"),
        (lemma(SameLaw((X, Y), (Y, X))), {"X": pair, "Y": pair}, "compares a tuple"),
        (lemma(X > 0), {"z": a, "y": a}, r"no symbol y\. Its symbols are: X\."),
        (lemma(SameLaw((h(a), a), (Y, a))), {"h": lambda s: pair}, "compares a tuple"),
        (lemma(a > 0, SameLaw((Y, a), (X, a))), {"X": pair}, "compares a tuple"),
        (
            lemma(SameLaw((Y, a), (alias.symbol, a)), definitions=(alias,)),
            {"X": pair},
            "compares a tuple",
        ),
        (lemma(MEMBER.symbol(a) > 0, definitions=(MEMBER,)), {}, "cannot be written out"),
    ],
)
def test_values_that_do_not_fit(statement, values, message):
    with pytest.raises(StatementError, match=message):
        restate(statement, values, LOCAL)


def test_definitions_are_written_out_or_asked_for():
    twice, idle = defined("twice", 2 * MEAN.symbol), defined("idle", th.Real("unknown"))
    statement = lemma(twice.symbol > 0, MEAN.symbol > 1, definitions=(MEAN, twice, idle))
    namesake = th.Real("mean", fixed=True)
    for values, local, needs, mean in [
        ({}, {}, [E(Y) > 1], E(Y)),
        ({}, {"mean": th.Function("mean")}, [E(Y) > 1], E(Y)),
        ({"mean": a}, {}, [a > 1, Eq(a, E(Y))], a),
        ({}, {"mean": namesake}, [namesake > 1, Eq(namesake, E(Y))], namesake),
    ]:
        asked, given, _ = restate(statement, {"X": Y, **values}, local)
        assert ([need for _, need in asked], given) == (needs, 2 * mean > 0)


@pytest.mark.parametrize("named", list(itertools.product([False, True], repeat=3)))
def test_each_definition_is_kept_whatever_becomes_of_the_others(named):
    parts = [defined(f"d{k}", (k + 2) * X) for k in range(3)]
    statement = lemma(th.Max(*(part.symbol for part in parts)) > 0, definitions=tuple(parts))
    values = {f"d{k}": th.Real(f"e{k}") for k in range(3) if named[k]}
    asked, given, _ = restate(statement, {"X": Y, **values}, {})
    assert {need for _, need in asked} == {Eq(e, (int(d[1]) + 2) * Y) for d, e in values.items()}
    assert given == (th.Max(*(values.get(f"d{k}", (k + 2) * Y) for k in range(3))) > 0)


def test_what_a_lemma_supposes_is_restated_too():
    scaled = defined("scaled", a * X)
    top, moment = Sup(g(f, a), f), E(scaled.symbol**2)
    statement = lemma(
        Y > 0, definitions=(scaled,), supposed=(Eq(top, top),), moments=(Eq(moment, moment),)
    )
    supposed = restate(statement, {"X": Z, "a": n}, LOCAL)[2]
    assert [formula.args[0] for formula in supposed] == [Sup(g(f, n), f), E((n * Z) ** 2)]


def test_a_function_does_not_capture_a_symbol_of_the_claim():
    taken = th.Variable("_argument_0")
    values, local = {"g": lambda s: s * taken}, LOCAL | {taken.name: taken}
    assert restate(lemma(ForAll(u, g(u) > 0)), values, local)[1] == ForAll(u, u * taken > 0)


def test_a_function_without_a_signature_does_not_fit(stated, rejection):
    square = th.Function("g", fixed=True)(th.Real("X")) ** 2
    (lemma, _), (claim, _) = stated(square >= 0), stated(square + 1 > 0)
    claim.proof().lemma(lemma, "So.", g=max)
    assert "does not fit its use" in rejection(claim)
