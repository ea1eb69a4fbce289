"""What a checked proof rests on, and what it passes on to a proof that cites it."""

import dataclasses

import pytest

import theorems as th
from theorems import And, E, Eq, Exists, Exp, ForAll, Independent, Sup, law
from theorems.claims.builder import frozen
from theorems.kernel.basis import Basis, reached_without, with_moments
from theorems.kernel.checking import Kernel
from theorems.kernel.extrema import covers
from theorems.kernel.follows import check_follows
from theorems.language.statements import Statement, Step
from theorems.prover.tableau import PROPOSERS
from theorems.running.proving import checked_proof
from theorems.support import work
from theorems.support.errors import StatementError

n, F = th.Size("n"), th.Set("F")
i, u, t, f = th.Index("i", n), th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
S, g, h = th.Vector("S", n), th.Function("g", fixed=True), th.Function("h")
top, other = Sup(g(f), f), Sup(g(f, f), f)
#: It mentions each symbol, and no expectation.
IDLE = g(a, b, X, Y, Z, S) > h(a)


def checked(claim):
    return checked_proof(frozen(claim).main)


def exists(term, *variables):
    return ForAll(variables, Eq(term, term))


def test_bases_are_joined_part_by_part():
    *sets, _ = (field.name for field in dataclasses.fields(Basis))

    def basis(*members, **options):
        return Basis(**{name: frozenset((name, m) for m in members) for name in sets}, **options)

    assert basis(1, 2) | basis(2, 3) == basis(1, 2, 3)
    for joined in (Basis() | Basis(almost_surely=True), Basis(almost_surely=True) | Basis()):
        assert joined.almost_surely
    assert not Basis().almost_surely


def lemma_of(conclusion, *facts, first=None):
    claim = th.Claim("lemma")
    cites = [claim.assume(f"fact-{k}", fact) for k, fact in enumerate(facts)]
    claim.conclude(conclusion)
    proof = claim.proof()
    proof.qed("So.", *cites, *([proof.step(first, "First.")] if first is not None else []))
    return claim


def within(proof, variable, write):
    with proof.suppose(None, "Any.", any=variable):
        return write()


mean, given = E(X**2), E(Y, given=X)


@pytest.mark.parametrize(
    ("write", "moments", "almost_surely"),
    [
        (lambda proof, fact: proof.step(X**2 >= 0, "So."), [], False),
        (lambda proof, fact: proof.step(mean >= 0, "So."), [exists(mean)], False),
        (lambda proof, fact: proof.step(given + 1 > given, "So."), [exists(E(Y))], True),
        (lambda proof, fact: proof.trust(mean > 0, "A book."), [exists(mean)], False),
        (lambda proof, fact: proof.let("c", mean, "A mean."), [exists(mean)], False),
        (
            lambda proof, fact: proof.step(Exists(u, u >= 0), "So.", witness=mean),
            [exists(mean)],
            False,
        ),
        (
            lambda proof, fact: proof.use(fact.expected(), "So."),
            [exists(E(X)), exists(E(Y))],
            False,
        ),
        (
            lambda proof, fact: proof.use(law("exp-above-tangent").at(given), "So."),
            [exists(E(Y))],
            True,
        ),
        (
            lambda proof, fact: proof.use(law("exp-of-total", x=E(u * S)), "So."),
            [exists(E(u * S), u)],
            False,
        ),
        (
            lambda proof, fact: within(proof, u, lambda: proof.step(E(h(u) ** 2) >= 0, "So.")),
            [exists(E(h(u) ** 2), u)],
            False,
        ),
        (
            lambda proof, fact: proof.lemma(lemma_of(X**2 >= 0, first=mean >= 0), "So.", X=Y),
            [exists(E(Y**2))],
            False,
        ),
        (
            lambda proof, fact: proof.lemma(lemma_of(X**2 >= 0, first=E(1, given=X) > 0), "So."),
            [],
            True,
        ),
    ],
)
def test_each_kind_of_step_passes_on_its_means(write, moments, almost_surely, stated):
    claim, (fact,) = stated(IDLE, X >= Y)
    proof = claim.proof()
    cited = write(proof, fact)
    proof.step(a + 1 > a, "Anyway.", cited)
    assert checked(claim).rejection is None
    basis = checked(claim).lines[-1].basis
    assert (basis.moments, basis.almost_surely) == (set(moments), almost_surely)


def test_a_lemma_rests_on_what_showed_its_assumptions(stated):
    claim, (fact, _) = stated(And(IDLE, top > other), top <= 1, a > 0)
    proof = claim.proof()
    lemma = lemma_of(ForAll(f, g(f) <= 2), ForAll(f, g(f) <= 1))
    proof.step(a + 1 > a, "Anyway.", proof.lemma(lemma, "So.", fact))
    proof.use(law("supremum", of=Sup(g(i), i), bound=Sup(g(i), i)), "So.", by=[fact])
    proof.lemma(lemma_of(other + 1 > other), "So.")
    _, lemma_line, use_line, supposing = (line.basis for line in checked(claim).lines)
    names, extrema = frozenset({fact.name}), frozenset({exists(top)})
    assert lemma_line == Basis(names, frozenset({"lemma"}), extrema=extrema)
    assert use_line == Basis(names, extrema=extrema)
    assert supposing.extrema == {exists(other)} and checked(claim).rejection is None


@pytest.mark.parametrize(
    ("goal", "facts", "averaged"),
    [
        (Eq(E(X * Y), E(X) * E(Y)), [Independent(X, Y)], {X, Y}),
        (Eq(E(Y, given=(X, Z)), given), [Independent((X, Y), Z)], {Y}),
        (Eq(E(X * given), E(X * Y)), [], set()),
        (Eq(E(given + Z), E(Y + Z)), [E(Z, given=X) > 0], set()),
        (E(Z, given=Y) + 1 > E(Z, given=Y), [given > 0], set()),
        (Eq(E(E(Y, given=(X, Z)), given=X), given), [], {Y}),
    ],
)
def test_which_means_the_main_rule_takes_for_true_ones(goal, facts, averaged):
    assert set(check_follows(goal, facts, [], PROPOSERS)[1]) == averaged


def test_two_conditions_are_told_apart_under_covariances_too():
    nested = th.Cov(th.Cov(h(a), Y, given=(X, Z)), Y, given=X)
    assert Y * h(a) in check_follows(a + 1 > a, [E(Y) < nested], [], PROPOSERS)[1]


def test_a_side_condition_adds_only_the_facts_that_it_needs(stated):
    claim, _ = stated(1 / (a * b) + 1 / X + 1 > 1 / (a * b) + 1 / X, a > 0, b > 0, X > 0)
    claim.proof().qed("So.")
    assert checked(claim).basis.assumptions == {"fact-0", "fact-1", "fact-2"}
    claim, _ = stated(1 / b + 1 / n > 1 / b, a > 0, b > 0)
    claim.proof().qed("So.")
    assert checked(claim).basis.assumptions == {"fact-1"}


def test_a_supposition_does_not_give_a_conclusion_its_meaning(stated, rejection):
    claim, _ = stated(1 / a + 1 > 1 / a)
    with (proof := claim.proof()).suppose(a > 0, "Suppose so.") as positive:
        proof.step(2 * a > 0, "Then.", positive)
    proof.qed("So.")
    assert "has a meaning only if" in rejection(claim)


def test_qed_stands_under_no_supposition():
    supposed = Step("suppose", "", formula=a > 0)
    kernel = Kernel(Statement((), (), a > 0), None, PROPOSERS)
    assert kernel.check([supposed, Step("qed", "", (supposed,), within=(supposed,))])[1].problem
    assert len(kernel.check([Step("qed", "")])) == 1


@pytest.mark.parametrize(("value", "shown"), [(Exp(X), False), (th.Indicator(X > 0), True)])
def test_the_mean_of_a_witness_is_not_supposed(value, shown, stated, rejection):
    claim, (some,) = stated(a + 1 > a, Exists(u, Eq(u, value)))
    proof = claim.proof()
    chosen, fact = proof.obtain("chosen", Exists(u, Eq(u, value)), "Name it.", by=[some])
    proof.qed("So.", proof.step(E(chosen**2) >= 0, "A square.", fact))
    assert rejection(claim) is None if shown else "of a witness must be shown" in rejection(claim)


def test_another_mean_is_supposed_beside_a_witness(stated):
    claim, _ = stated(X + 1 > X)
    proof = claim.proof()
    proof.obtain(
        "chosen", Exists(u, u > 0), "Name it.", by=[proof.trust(Exists(u, u > 0), "Known.")]
    )
    proof.qed("So.", proof.step(mean >= 0, "A square."))
    assert checked(claim).rejection is None
    assert checked(claim).statement.moments == (exists(mean),)


def test_a_defined_mean_in_the_conclusion_must_be_shown_under_a_named_law(rejection):
    claim = th.Claim("trial")
    heavy = claim.define("heavy", E(Exp(X**2)))
    claim.assume("normal", th.Gaussian(X, 0, 1))
    claim.conclude(heavy + 1 > heavy)
    claim.proof().qed("So.")
    assert "under a named law must be shown to exist, and 'E[exp(X²)]' is not" in rejection(claim)


@pytest.mark.parametrize(("skipped", "moments"), [("fact-0", (exists(mean),)), ("fact-1", ())])
def test_a_skipped_assumption_shows_no_mean_and_supposes_no_supremum(skipped, moments, stated):
    part = ForAll(f, g(f) <= 1 + X**2)
    claim, (small, _, low) = stated(And(part, a > 0), abs(X) <= 1, other > a, top <= 1)
    proof = claim.proof()
    proof.step(abs(X) <= 2, "A bound.", small)
    proof.step(part, "So.", low, proof.step(mean >= 0, "A square."))
    weaker = reached_without(frozen(claim).main.statement, checked(claim).lines, {skipped})
    assert (weaker.conclusion, weaker.supposed, weaker.moments) == (part, (exists(top),), moments)
    assert {x.name for x in weaker.assumptions} == {"fact-0", "fact-1", "fact-2"} - {skipped}
    assert not weaker.almost_surely
    with pytest.raises(StatementError, match="reaches no part"):
        reached_without(frozen(claim).main.statement, checked(claim).lines, {skipped, "fact-2"})


def test_a_rejected_line_shows_no_mean_and_spoils_every_part(stated):
    claim, _ = stated(And(X**2 >= 0, a > 0), a > 0)
    proof = claim.proof()
    proof.step(X**2 >= 0, "So.")
    proof.step(abs(X) <= 1, "Wishful.")
    statement, lines = frozen(claim).main.statement, checked(claim).lines
    assert with_moments(statement, lines, Basis(moments={exists(mean)})).moments == (exists(mean),)
    with pytest.raises(StatementError, match="reaches no part"):
        reached_without(statement, lines, {"fact-0"})


def test_a_statement_that_conditions_holds_off_a_null_set():
    for conclusion in (given > 0, E(Y) > 0):
        statement = with_moments(Statement((), (), conclusion), [], Basis())
        assert statement.almost_surely == (conclusion == (given > 0))


@pytest.mark.parametrize(
    ("conclusion", "first", "variable", "value", "refused"),
    [
        (Y**2 >= 0, E(1, given=Y) > 0, u, h(u), True),
        (Y**2 >= 0, E(1, given=Y) > 0, u, h(t), True),
        (Y**2 >= 0, E(1, given=Y) > 0, u, h(a), False),
        (Y**2 >= 0, E(1, given=Y) > 0, i, h(i), False),
        (Y**2 >= 0, None, u, h(u), False),
        (E(Y**2) >= 0, E(1, given=Y) > 0, u, h(u), False),
    ],
)
def test_a_lemmas_null_set(conclusion, first, variable, value, refused, stated, rejection):
    claim, _ = stated(IDLE)
    proof, lemma = claim.proof(), lemma_of(conclusion, first=first)
    within(proof, variable, lambda: proof.lemma(lemma, "So.", Y=value))
    assert "holds off a null set" in rejection(claim) if refused else rejection(claim) is None


def test_a_step_that_was_accepted_once_is_checked_against_each_statement():
    step = Step("step", "", formula=ForAll(f, g(f) <= top))

    def problem(conclusion, limit=None):
        kernel = Kernel(Statement((), (), conclusion), None, PROPOSERS)
        with work.limited(limit):
            return kernel.check([step])[0].problem, kernel.last_work

    first = problem(top > 0)
    assert first[0] is None and problem(top > 0) == first
    assert "remains to show" in problem(other > 0)[0]
    assert "split it into smaller steps" in problem(top > 0, limit=1)[0]


@pytest.mark.parametrize(("cited", "moments"), [([0, 1, 2, 3], (exists(mean),)), ([0, 2], ())])
def test_a_line_shows_a_mean_exactly_if_it_needs_no_skipped_assumption(cited, moments, stated):
    claim, facts = stated(And(X**2 >= 0, a > 0), th.Or(b < 0, X**2 <= 1), a > 0, b > 0, b > a)
    proof = claim.proof()
    proof.step(X**2 <= 1, "A bound.", *(facts[k] for k in cited))
    proof.step(X**2 >= 0, "So.", proof.step(mean >= 0, "A square."))
    weaker = reached_without(frozen(claim).main.statement, checked(claim).lines, {"fact-1"})
    assert weaker.moments == moments


def test_a_line_carries_its_suppositions(stated):
    claim, (positive,) = stated(a > 0, a > 0)
    with (proof := claim.proof()).suppose(a > 1, "Suppose so.") as large:
        proof.step(a > 0, "Then.", large)
    proof.qed("So.", positive)
    _, inner, _ = lines = checked(claim).lines
    assert (inner.formula, inner.local) == (th.Implies(a > 1, a > 0), a > 0)
    assert inner.basis == Basis()
    with pytest.raises(StatementError, match="reaches no part"):
        reached_without(frozen(claim).main.statement, lines, {"fact-0"})


def test_a_conclusion_that_was_tried_is_no_fact():
    kernel, qed = Kernel(Statement((), (), a > 0), None, PROPOSERS), Step("qed", "")
    assert kernel.close(qed, a > 0).problem
    assert "has a meaning only if" in kernel.close(qed, 1 / a + 1 > 1 / a).problem


def test_the_mean_of_a_witness_with_arguments_is_not_supposed(stated, rejection):
    formula = ForAll(t, Exists(u, Eq(u, Exp(t * X))))
    claim, (some,) = stated(a + 1 > a, formula)
    proof = claim.proof()
    chosen, fact = proof.obtain("chosen", formula, "Name it.", by=[some])
    proof.qed("So.", proof.step(E(chosen.args[0](a) ** 2) >= 0, "A square.", fact))
    assert "of a witness must be shown" in rejection(claim)


@pytest.mark.parametrize("others", range(3))
def test_the_tower_rule_needs_true_means_however_many_conditions_there_are(others):
    facts = [E(Z, given=g(Y, k)) > 0 for k in range(others)]
    goal = Eq(E(E(Y, given=(X, Z)), given=X), given)
    assert Y in check_follows(goal, facts, [], PROPOSERS)[1]


def test_a_supposed_supremum_covers_no_other_order_of_its_variables():
    def nested(*arguments):
        return Sup(th.Sum(g(*arguments), i), f)

    choices = [(f, i), (i, f), (f, f), (i, i)]
    for supposed in choices:
        assert [c for c in choices if covers(exists(nested(*supposed)), nested(*c))] == [supposed]
