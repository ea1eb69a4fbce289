"""Nothing that a proof has to suppose is lost on the way, however its symbols are named or spelt."""

import pytest

import theorems as th
from theorems import And, E, Eq, Exp, ForAll, Independent, SameLaw, Sum, Sup
from theorems.claims.builder import frozen
from theorems.kernel.basis import Basis, reached_without, with_moments
from theorems.kernel.extrema import supposed_by
from theorems.kernel.follows import Rejected, check_follows
from theorems.language.statements import Assumption, Statement, definition
from theorems.language.substitution import strip_forall
from theorems.language.symbols import free_symbols
from theorems.prover.tableau import PROPOSERS
from theorems.running.proving import checked_proof

n, F = th.Size("n"), th.Set("F")
i, j, u, f = th.Index("i", n), th.Index("j", n), th.Variable("u"), th.Variable("f", over=F)
a, A, B, W, X, Y = th.Real("a", fixed=True), *map(th.Real, "ABWXY")
S, T, M = th.Vector("S", n), th.Vector("T", n), th.Matrix("M", n, n)
g, h, normal = th.Function("g", fixed=True), th.Function("h"), th.Gaussian(X, 0, 1)
top, other = Sup(g(f), f), Sup(g(f, f), f)


def checked(claim):
    return checked_proof(frozen(claim).main)


def exists(term, *variables):
    return ForAll(variables, Eq(term, term))


@pytest.mark.parametrize(
    "facts",
    [
        [Eq(Y, E(X, given=(A, B)))],
        [Eq(E(X, given=(A, B)), Y)],
        [Eq(2 * Y, 2 * E(X, given=(A, B)))],
        [Eq(a, W), Eq(Y, E(X, given=(A, B)))],
    ],
)
def test_a_tower_counts_however_it_comes_about(facts):
    goal = Eq(E(Y * B, given=A), E(X * B, given=A))
    assert B * X in check_follows(goal, facts, [], PROPOSERS)[1]


def test_a_tower_under_a_plain_mean_counts_beside_another_condition():
    goal = Eq(E(A * E(X, given=A)), E(A * E(X, given=(A, B))))
    assert A * X in check_follows(goal, [], [], PROPOSERS)[1]


@pytest.mark.parametrize("index", [i, j])
@pytest.mark.parametrize("word", [Sum, None])
def test_a_mean_is_supposed_at_every_position_and_not_at_its_namesake(index, word, stated):
    term = E(Exp(S[index]) * T[index])
    goal = Eq(word(term, index), 0) if word else ForAll(index, Eq(term, 0))
    claim, facts = stated(goal, Independent(S, T), Eq(E(T), 0), E(Exp(S[i])) <= 5)
    claim.proof().qed("So.", *facts[:2])
    assert checked(claim).statement.moments == (exists(E(Exp(S[index])), index),)


def test_a_mean_at_one_position_is_supposed_there_alone(stated):
    claim, facts = stated(Eq(E(Exp(S[i]) * T[i]), 0), Independent(S, T), Eq(E(T), 0))
    claim.proof().qed("So.", *facts)
    assert checked(claim).statement.moments == (exists(E(Exp(S[i]))),)


def test_a_variable_does_not_pass_for_a_namesake_that_was_written_out():
    goal = ForAll(j, Eq(E(Exp(S[j]) * T[j]), 0))
    facts = [Eq(j, 0), Independent(S, T), Eq(E(T), 0)]
    assert all(j not in free_symbols(x) for x in check_follows(goal, facts, [], PROPOSERS)[1])


def test_a_mean_keeps_the_variable_of_its_goal_beside_an_inner_index(stated):
    goal = ForAll(i, Eq(E(Exp((M @ S)[i]) * Y), 0))
    claim, facts = stated(goal, Independent((M, S), Y), Eq(E(Y), 0))
    claim.proof().qed("So.", *facts)
    means = [strip_forall(moment)[1].args[0] for moment in checked(claim).basis.moments]
    assert [i in free_symbols(mean) for mean in means if M in free_symbols(mean)] == [True, True]


def test_the_last_step_shows_the_means_that_its_laws_need(stated, rejection):
    claim, facts = stated(a > 1, normal, Eq(E(Exp(X**2) * Y), 1), Independent(X, Y), Eq(E(Y), 0))
    claim.proof().qed("So.", *facts)
    assert "'E[exp(X²)]' is not" in rejection(claim)


@pytest.mark.parametrize(("need", "values"), [(E(Y**2) >= 0, {}), (A >= 0, {"A": E(Y**2)})])
def test_a_lemma_passes_on_what_its_assumptions_alone_mention(need, values, stated):
    lemma, _ = stated(W + 1 > W, need)
    claim, _ = stated(g(W, X, Y) > 0)
    claim.proof().lemma(lemma, "So.", **values)
    (line,) = checked(claim).lines
    assert line.problem is None and exists(E(Y**2)) in line.basis.moments


def test_one_condition_among_several_formulas_makes_a_null_set(stated):
    given = E(Y, given=X)
    assert with_moments(
        Statement((), (Assumption("a", a > 0, ""),), given > 0), [], Basis()
    ).almost_surely
    lemma, _ = stated(W + E(Y) + 1 > W + E(Y))
    proof = lemma.proof()
    proof.qed("So.", proof.step(E(Y**4) >= 0, "A square."))
    claim, _ = stated(g(A, X, Y) > 0)
    claim.proof().lemma(lemma, "So.", W=given)
    assert checked(claim).lines[0].basis.almost_surely


def test_a_supremum_that_only_the_goal_mentions_is_used():
    used, _ = check_follows(ForAll(f, g(f) <= top), [], [exists(top), exists(other)], PROPOSERS)
    assert used == {exists(top)}


def test_a_definition_supposes_its_supremum_for_all_its_arguments():
    best = definition("best", Sup(g(f, u), f), "", None, u, ())
    assert supposed_by(Statement((best,), (), a > 0)) == [exists(best.body, u)]


def test_parts_of_a_conclusion_suppose_what_any_of_them_does(stated):
    parts = [ForAll(f, g(f) <= top), X**2 >= 0]
    claim, _ = stated(And(*parts, a > 0), a > 0)
    proof = claim.proof()
    for part in parts:
        proof.step(part, "So.")
    weaker = reached_without(frozen(claim).main.statement, checked(claim).lines, {"fact-0"})
    assert (weaker.conclusion, weaker.supposed) == (And(*parts), (exists(top),))


def test_what_is_supposed_keeps_the_statements_notation_and_not_the_proofs():
    claim = th.Claim("trial")
    own = claim.define("own", g(X))
    claim.conclude(own + 1 > own)
    proof = claim.proof()
    square = proof.let("square", own**2, "its square")
    steps = [proof.step(E(term) + 1 > E(term), "So.") for term in (square, g(X))]
    proof.qed("So.", *steps)
    assert checked(claim).statement.moments == (exists(E(own**2)),)


def test_a_supremum_at_one_value_is_not_supposed_at_its_bound_namesake():
    best = Sup(g(f, u), f)
    check_follows(ForAll(f, g(f, u) <= best), [], [exists(best)], PROPOSERS)
    with pytest.raises(Rejected):
        check_follows(ForAll((u, f), g(f, u) <= best), [], [exists(best)], PROPOSERS)


PRODUCT, APART = Eq(E(X * Y), 0), (Independent(X, Y), Eq(E(Y), 0))


def test_a_function_that_ignores_its_argument_loses_no_mean(stated):
    lemma, facts = stated(PRODUCT, *APART, g(E(X)) > 0)
    lemma.proof().qed("So.", *facts)
    claim, facts = stated(PRODUCT, *APART)
    proof = claim.proof()
    proof.qed("So.", proof.lemma(lemma, "So.", by=facts, g=lambda x: 1))
    assert checked(claim).statement.moments == (exists(E(X)),)


def test_nor_does_it_bound_what_has_no_bound(stated, rejection):
    exponent, t = u * X - u**2 / 4, th.Variable("t")
    false = th.Exists(t, ForAll(u, E(Exp(exponent)) <= t))
    lemma, _ = stated(false, g(E(Exp(X**2))) > 0)
    proof = lemma.proof()
    square = proof.step(ForAll(u, (X - u / 2) ** 2 >= 0), "A square.")
    with proof.suppose(None, "Any.", any=u):
        below = proof.step(exponent <= X**2, "So.", square.at(u))
        rising = th.law("exp-increasing").at(exponent, X**2)
        each = proof.step(Exp(exponent) <= Exp(X**2), "So.", below, rising)
    proof.qed("So.", each.expected(), witness=E(Exp(X**2)))
    assert rejection(lemma) is None
    claim, _ = stated(false, normal)
    proof = claim.proof()
    proof.qed("So.", proof.lemma(lemma, "So.", g=lambda x: 1))
    assert "'E[exp(X²)]' is not" in rejection(claim)


@pytest.mark.parametrize(
    ("alike", "is_shown"), [(SameLaw(Y, S[i]), False), (ForAll(i, SameLaw(Y, S[i])), True)]
)
def test_an_equal_law_brings_no_free_index_under_its_namesake(alike, is_shown, stated):
    goal, bound = ForAll(i, Eq(E(g(i, Y) * W), 0)), ForAll(j, E(g(j, S[j])) <= 1)
    claim, facts = stated(goal, Independent(Y, W), Eq(E(W), 0), alike, bound)
    claim.proof().qed("So.", *facts[:2])
    assert bool(checked(claim).statement.moments) != is_shown


def test_a_let_that_cannot_be_written_out_is_no_symbol_of_the_lemma(stated, rejection):
    lemma, _ = stated(X**2 + Y**2 >= 0)
    proof = lemma.proof()
    k = proof.let("k", E(Exp(u * Y)), "a generating function", of=u)
    proof.qed("So.", proof.step(E(k(X) ** 2) >= 0, "A square."))
    claim, _ = stated(X**2 + Y**2 >= 0)
    proof = claim.proof()
    proof.let("k", 0 * u, "a namesake", of=u)
    proof.qed("So.", proof.lemma(lemma, "So."))
    assert rejection(lemma) is None and "notation of its proof" in rejection(claim)


def test_a_witness_is_no_symbol_of_a_lemma_without_an_assumption(stated, rejection):
    lemma, (small,) = stated(X**2 >= 0, X**2 <= 1)
    proof, some = lemma.proof(), th.Exists(u, Eq(u, X))
    w, fact = proof.obtain("w", some, "Name it.", by=[proof.step(some, "It.", witness=X)])
    proof.step(w**2 <= 1, "A bound.", fact, small)
    proof.qed("So.", proof.step(X**2 >= 0, "So.", proof.step(E(w**2) >= 0, "A square.")))
    claim, _ = stated(X**2 >= 0)
    proof = claim.proof()
    proof.qed("So.", proof.lemma(lemma, "So.", without="fact-0", w=0))
    assert rejection(lemma) is None and "notation of its proof" in rejection(claim)


@pytest.mark.parametrize(
    ("skipped", "moments"), [("fact-3", (exists(E(X)),)), ("fact-4", ()), ("fact-5", ())]
)
def test_a_supremum_shows_a_mean_only_while_it_is_supposed(skipped, moments, stated):
    some = th.Exists(f, X**2 <= g(f))
    lemma, facts = stated(PRODUCT, *APART, some, top > 0, other > 0, a > 0)
    proof = lemma.proof()
    proof.step(X**2 <= top, "A bound.", facts[2])
    proof.step(PRODUCT, "So.", *facts[:2])
    weaker = reached_without(frozen(lemma).main.statement, checked(lemma).lines, {skipped})
    assert weaker.moments == moments


def test_one_spelling_of_a_condition_may_stand_for_two():
    k, known = th.Index("k", n), (S[i], S[j])
    goal = Eq(E(T[k] * S[k], given=known), E(W, given=known))
    named = ForAll(i, Eq(2 * T[i], 2 * E(X, given=known)))
    facts = [named, Eq(2 * i, 2 * j), Eq(2 * W, 2 * X * S[k])]
    assert S[k] * X in check_follows(goal, facts, [], PROPOSERS)[1]


def test_the_limit_on_one_formula_is_not_on_all_that_a_step_cites(problem):
    wide = g(*[g(*[a] * 98)] * 110)
    assert problem(a + 1 > a, wide > 0, wide > 1) is None
