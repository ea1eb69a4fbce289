"""Whole proofs: what may be cited, notation, lemmas, suprema, certificates and limits."""

import pytest

import theorems as th
from theorems import E, Eq, Exists, Fixed, ForAll, Sup
from theorems.claims.builder import frozen
from theorems.kernel.extrema import covers, suppositions
from theorems.prover import tableau
from theorems.running.proving import checked_proof
from theorems.support import work
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, u, t = th.Index("i", n), th.Variable("u"), th.Variable("t")
f, other = th.Variable("f", over=F), th.Variable("other", over=F)
a, b, X, Y = th.Real("a", fixed=True), th.Real("b", fixed=True), th.Real("X"), th.Real("Y")
g, top = th.Function("g", fixed=True), Sup(th.Function("g", fixed=True)(f), f)
# g(u) gives the kernel a place at which to try values for u.
bounded = Exists(u, th.And(g(u) * g(u) >= 0, ForAll(f, g(f) <= u)))


def test_only_what_is_cited_is_used(stated, rejection):
    claim, _ = stated(a >= 0, a > 0)
    claim.proof().qed("So.")
    assert "remains to show" in rejection(claim)


def test_nothing_is_cited_from_elsewhere(stated, rejection):
    elsewhere, (assumption,) = stated(a >= 0, a > 0)
    step = elsewhere.proof().step(a >= 0, "So.", assumption)
    for cited, message in [(assumption, "not assume"), (step, "earlier step"), (a, "definition")]:
        claim, _ = stated(a >= 0, a < 1)
        claim.proof().qed("So.", cited)
        assert message in rejection(claim)


def test_a_rejected_step_spoils_the_proof(stated):
    claim, _ = stated(a >= 0)
    proof = claim.proof()
    proof.qed("So.", proof.step(a > 0, "Wishful."))
    assert checked_proof(frozen(claim).main).basis is None


def test_a_fact_remembers_what_it_rests_on(stated):
    claim, (first, _, sign) = stated(a / b >= X / b - 1 / b, a >= X, Y > 0, b > 0)
    proof = claim.proof()
    trusted = proof.trust(b > 0, "A book.")
    proof.qed("So.", proof.step(a >= X - 1, "So.", first), trusted)
    basis = checked_proof(frozen(claim).main).basis
    assert (basis.assumptions, basis.trusted) == ({first.name, sign.name}, {"A book."})


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda proof: proof.let("a", 1, "Taken."), "already in use"),
        (lambda proof: proof.let("b", b + 1, "Circular."), "b is not a symbol"),
        (lambda proof: proof.let("c", u, "Unbound."), "u is not a symbol"),
        (lambda proof: proof.step(th.Real("a") ** 2 >= 0, "A namesake."), "a is not a symbol"),
        (lambda proof: proof.trust(X > 0, "A book."), "X is not a symbol"),
    ],
)
def test_names_in_a_proof(write, message, stated, rejection):
    claim, _ = stated(a >= 0)
    write(claim.proof())
    assert message in rejection(claim)


@pytest.mark.parametrize(("body", "is_fixed"), [(X, False), (E(X), True)])
def test_notation_is_as_random_as_its_body(body, is_fixed, stated, rejection):
    claim, _ = stated(X >= 0)
    proof = claim.proof()
    proof.step(Fixed(proof.let("c", body, "Notation.")), "So.")
    assert (rejection(claim) is None) == is_fixed


def test_a_statement_is_well_formed(stated):
    circular = th.Claim("trial")
    circular.conclude(circular.define("a", a + 1) > 0)
    for claim, message in [
        (circular, "in terms of itself"),
        (stated(a > th.Real("a"))[0], "both named a"),
        (stated(g(f) > 0)[0], "must be bound"),
    ]:
        with pytest.raises(StatementError, match=message):
            checked_proof(frozen(claim).main)


@pytest.fixture
def lemma():
    claim = th.Claim("scaling")
    mean = claim.define("mean", E(X))
    positive = claim.assume("positive", a > 0)
    claim.conclude(Eq(E(a * X), a * mean), 2 * a > 0)
    proof = claim.proof()
    proof.qed("So.", proof.step(Eq(E(a * X), a * mean), "So.", mean), positive)
    return claim


@pytest.mark.parametrize(
    ("facts", "options", "message"),
    [
        ([b > 0], {"a": b}, None),
        ([b >= 0], {"a": b}, "needs the assumption positive"),
        ([Y > 0], {"a": Y}, "needs that a is fixed"),
        ([Y > 0, Fixed(Y)], {"a": Y}, None),
        ([b > 0], {"a": b, "mean": b}, "needs the definition of mean"),
        ([b > 0], {"a": u}, "needs the assumption positive"),
        ([b > 0], {"a": u, "without": "positive"}, None),
        ([b > 0], {"a": b, "without": "negative"}, "no assumption negative"),
        ([b > 0], {"c": b}, "has no symbol c"),
        ([b > 0], {}, "needs a value"),
        ([b > 0], {"a": th.Vector("v", n)}, "kind and shape"),
    ],
)
def test_a_lemma_asks_for_its_assumptions(facts, options, message, lemma, stated, rejection):
    claim, cites = stated(X > 0, *facts)
    claim.proof().lemma(lemma, "So.", *cites, **options)
    assert message in rejection(claim) if message else rejection(claim) is None


def test_a_namesake_of_another_shape_does_not_stand_for_a_definition(lemma, stated):
    claim, cites = stated(X > th.Vector("mean", n)[0], a > 0)
    claim.proof().lemma(lemma, "So.", *cites)
    assert checked_proof(frozen(claim).main).lines[0].formula.args[0] == Eq(E(a * X), a * E(X))


def test_without_gives_only_what_was_reached_without(lemma, stated):
    claim, _ = stated(X > a)
    claim.proof().lemma(lemma, "So.", without="positive")
    (line,) = checked_proof(frozen(claim).main).lines
    assert (line.formula, line.basis.lemmas) == (Eq(E(a * X), a * E(X)), {"scaling"})


def test_without_needs_an_accepted_proof(stated, rejection):
    wishful, _ = stated(a > 0, a > 1)
    wishful.proof().qed("Wishful.")
    claim, _ = stated(a > 0)
    claim.proof().lemma(wishful, "So.", without="fact-0")
    assert "reaches no part" in rejection(claim)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": a, "i": 0}, "kind and shape"),
        ({"i": a}, "not an index below n"),
        ({"i": 0, "g": lambda x: x * X}, "needs that g is fixed"),
        ({"i": 0, "g": lambda x, y: x}, "does not fit"),
    ],
)
def test_a_lemma_checks_its_values(values, message, stated, rejection):
    claim, _ = stated(g(a, X) > n)
    claim.proof().lemma(stated(Eq(E(g(i)), g(i)))[0], "So.", **values)
    assert message in rejection(claim)


@pytest.mark.parametrize(("fact", "exists"), [(a > 0, False), (Sup(g(other), other) > 0, True)])
def test_a_step_cannot_make_up_a_supremum(fact, exists, stated, rejection):
    claim, _ = stated(bounded, fact)
    claim.proof().step(ForAll(f, g(f) <= top), "So.")
    assert (rejection(claim) is None) == exists


@pytest.mark.parametrize("hidden_in", ["definition", "assumption"])
@pytest.mark.parametrize("supposed", [False, True])
def test_a_lemma_cannot_smuggle_in_a_supremum(hidden_in, supposed, stated, rejection):
    lemma = th.Claim("bounded")
    lemma.define("top", top) if hidden_in == "definition" else lemma.assume("small", top <= 1)
    lemma.conclude(bounded)
    proof = lemma.proof()
    below = proof.step(th.And(g(top) * g(top) >= 0, ForAll(f, g(f) <= top)), "So.")
    proof.qed("So.", proof.step(bounded, "So.", below))
    claim, _ = stated(bounded, *[top > 0] * supposed)
    assert rejection(lemma) is None
    claim.proof().lemma(lemma, "So.", without=["small"] if hidden_in == "assumption" else [])
    assert rejection(claim) is None if supposed else "supposes that" in rejection(claim)


@pytest.mark.parametrize(
    ("term", "bound", "expected"),
    [
        (Sup(g(other, a, b, b), other), (), True),
        (Sup(g(f, a, t + X, t + X), f), (t,), True),
        (Sup(g(f, a, b, t), f), (), False),
        (Sup(g(f, a, f, f), f), (), False),
        (Sup(g(f, b, b, b), f), (), False),
        (Sup(g(f, a, b, b), f), (a,), False),
        (Sup(g(other, a, b, b), f), (other,), False),
        (th.Inf(g(f, a, b, b), f), (), False),
        (Sup(g(z := th.Variable("f", over=th.Set("G")), a, b, b), z), (), False),
    ],
)
def test_a_defined_supremum_exists_for_each_value_of_its_parameter(term, bound, expected):
    (supposition,) = suppositions(Sup(g(f, a, u, u), f), [u])
    assert covers(supposition, term, bound) == expected


def test_a_supposed_supremum_covers_no_other_constant():
    (supposition,) = suppositions(Sup(g(f, 1), f))
    assert covers(supposition, Sup(g(other, 1), other))
    assert not covers(supposition, Sup(g(f, 2), f))


def test_a_parameter_keeps_its_range():
    (supposition,) = suppositions(Sup(E(g(f, u, Y)), f), [u])
    assert not covers(supposition, Sup(E(g(f, X, Y)), f))
    assert not list(suppositions(Sup(g(f, other), f), [other]))


def test_limits(monkeypatch, problem):
    assert "bits" in problem((((a - a + 2) ** 24) ** 24) ** 24 > 0)
    monkeypatch.setattr(tableau, "MAX_CASES", 2)
    assert "more than 2 cases" in problem(Eq(abs(a) * abs(b), abs(a * b)))
    monkeypatch.setattr(work, "MAX_WORK", 1000)
    assert "more than 1,000 operations" in problem((a + b + X + Y) ** 8 >= 0)
