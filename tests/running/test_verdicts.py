"""Each way in which a claim must fail to come out green."""

import numpy as np
import pytest
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import E, Eq

X = th.Real("X")


def coin(low=0, **values):
    return th.World([1 / 2, 1 / 2], X=[low, 1], **values)


def squares(name="squares", prove=True, example=True):
    """0 ≤ X ≤ 1 gives E X² ≤ E X. Without an example, the assumption is made impossible."""
    claim = th.Claim(name)
    bounded = claim.assume("bounded", th.And(X >= 0, X <= (1 if example else -1)))
    claim.conclude(E(X**2) <= E(X))
    if prove:
        proof = claim.proof()
        proof.qed("Average.", proof.step(X**2 <= X, "Multiply.", bounded).expected())
    if example:
        claim.example("A coin.", coin, low=1 / 2)
    return claim, bounded


def result_of(claim):
    return th.verify(claim, effort="quick").claims[0]


def test_a_proof_and_an_instance_make_proved():
    result = result_of(squares()[0])
    assert result
    assert result.verdict == "proved"
    assert result["example"].instance.conclusion[0].sides == ["5/8", "3/4"]


def test_numerical_evidence_alone_is_supported():
    assert result_of(squares(prove=False)[0]).verdict == "supported"


@pytest.mark.parametrize("prove", [True, False])
def test_without_an_instance_nothing_is_established(prove):
    assert result_of(squares(prove=prove, example=False)[0]).verdict == "inconclusive"


def test_contradictory_assumptions_cannot_be_proved():
    claim = th.Claim("absurd")
    absurd = claim.assume("absurd", th.And(X > 1, X < 0))
    claim.conclude(Eq(X, 7))
    claim.proof().qed("Anything follows.", absurd)
    claim.example("A coin.", coin)
    result = result_of(claim)
    assert (result["proof"].outcome, result.verdict) == ("holds", "error")
    assert "misses the assumption absurd" in result["example"].message


def test_a_rejected_proof_is_inconclusive_and_names_its_step():
    claim, _ = squares(prove=False)
    claim.proof().qed("Obvious.")
    result = result_of(claim)
    assert result.verdict == "inconclusive"
    assert "Line 1" in str(result)


@pytest.mark.parametrize(
    ("fact", "verdict"), [(E(X**2) <= E(X), "supported"), (E(X**2) + 1 <= E(X), "error")]
)
def test_a_trusted_fact_is_never_proved_and_is_evaluated(fact, verdict):
    claim, _ = squares(prove=False)
    proof = claim.proof()
    proof.qed("By the book.", proof.trust(fact, "A book."))
    assert result_of(claim).verdict == verdict


@pytest.mark.parametrize(
    ("options", "verdict"),
    [({}, "proved"), ({"prove": False}, "supported"), (None, "inconclusive")],
)
def test_a_claim_is_no_better_than_its_lemma(options, verdict):
    lemma, _ = squares("lemma", **options or {})
    if options is None:
        lemma.near_miss(E(X**2) <= 1, "This one is true.", coin)
    claim, bounded = squares(prove=False)
    proof = claim.proof()
    proof.qed("That is it.", proof.lemma(lemma, "Known.", bounded))
    result = result_of(claim)
    assert (result.verdict, [use.id for use in result.lemmas]) == (verdict, ["lemma"])


def test_lemmas_may_not_go_in_a_circle():
    claim, bounded = squares(prove=False)
    proof = claim.proof()
    proof.qed("That is it.", proof.lemma(claim, "Itself.", bounded))
    with pytest.raises(th.UsageError, match="use each other"):
        th.verify(claim)


@pytest.mark.parametrize(("low", "outcome"), [(-1, "refuted"), (0, "error")])
def test_a_counterexample_must_break_its_assumption(low, outcome):
    claim, bounded = squares()
    claim.counterexample(bounded, "Outside.", coin, low=low)
    assert result_of(claim)["without-bounded"].outcome == outcome


def test_a_counterexample_must_break_the_conclusion_and_keep_the_rest():
    claim, bounded = squares()
    claim.counterexample(bounded, "Barely.", lambda: th.World([1 / 2, 1 / 2], X=[-0.01, 0.5]))
    assert result_of(claim).verdict == "inconclusive"
    claim.assume("positive-mean", E(X) > 0)
    claim.counterexample(bounded, "Both.", coin, low=-3)
    assert "misses the assumption positive-mean" in result_of(claim)["without-bounded-2"].message


def test_a_surviving_near_miss_is_inconclusive():
    claim, _ = squares()
    claim.near_miss(Eq(E(X**2), E(X)), "Equality.", coin)
    assert result_of(claim).verdict == "inconclusive"


def test_a_crash_is_an_error_and_the_other_checks_run():
    claim, _ = squares()
    claim.exact("Crashes.", lambda: 1 / 0)
    claim.exact("Works.", coin)
    result = result_of(claim)
    own = [check.outcome for check in result.checks if not check.automatic]
    assert own == ["holds", "holds", "error", "holds"]
    assert "ZeroDivisionError" in result["exact"].message


def test_a_misspelt_symbol_is_not_ignored():
    claim, _ = squares()
    claim.exact("A typo.", coin, x=3)
    assert "x, which is no symbol" in result_of(claim)["exact"].message


@pytest.mark.parametrize(
    "conclusion", [th.Implies(X > 5, X < 0), Eq(E(X) / 10**11, E(X) / (2 * 10**11))]
)
def test_a_check_that_could_not_fail_does_not_hold(conclusion):
    claim = th.Claim("vacuous")
    claim.conclude(conclusion)
    claim.exact("A coin.", coin)
    claim.search("Coins.", coin, low=st.integers(0, 1))
    own = [check.outcome for check in result_of(claim).checks if not check.automatic]
    # The second conclusion is false on the coin, and exact arithmetic sees that.
    assert own == ["refuted" if conclusion.op.name == "eq" else "inconclusive"] * 2


def test_a_remark_takes_only_the_notation_that_it_uses():
    claim, bounded = squares(prove=False)
    Y = th.Real("Y")
    claim.assume("other", Y >= 0)
    proof = claim.proof()
    proof.let("unused", Y + 1, "something else")
    square = proof.let("square", X**2, "the square")
    below = proof.step(square <= X, "Multiply.", bounded, square)
    remark = claim.remark("pointwise", "So on every outcome.", assumes=[bounded])
    remark.conclude(X**2 <= X)
    remark.proof().qed("As shown.", below, square)
    remark.example("A coin.", coin)
    assert result_of(claim).remarks[0].verdict == "proved"


def test_a_false_remark_spoils_its_claim():
    claim, _ = squares()
    remark = claim.remark("wrong", "Not so.")
    remark.conclude(E(X) > 1)
    remark.example("A coin.", coin)
    result = result_of(claim)
    assert (result.verdict, result.remarks[0].verdict) == ("inconclusive", "refuted")


@pytest.mark.parametrize(("low", "verdict"), [(1 / 2, "refuted"), (0, "inconclusive")])
def test_a_fallacy_is_ok_only_when_refuted(low, verdict):
    fallacy = th.Fallacy("fallacy")
    fallacy.conclude(Eq(E(X**2), E(X)))
    fallacy.refute("A coin.", coin, low=low)
    result = result_of(fallacy)
    assert (result.verdict, result.ok) == (verdict, verdict == "refuted")


@pytest.mark.parametrize(
    ("conclusion", "outcome"),
    [
        (Eq(th.Var(X), 1), "holds"),
        (Eq(E(X) ** 2, 4), "holds"),
        (Eq(E((X - E(X)) ** 2), 1), "holds"),
        (Eq(E(X) ** 2, 5), "refuted"),
        (E(X) < 2, "inconclusive"),
        (X < 4, "refuted"),
        (abs(E(X)) <= 3, "error"),
    ],
)
def test_simulation_of_products_of_expectations(conclusion, outcome):
    claim = th.Claim("normal")
    claim.conclude(conclusion)
    claim.simulate(
        "N(2, 1).",
        lambda rng, size: th.World(X=rng.normal(2, 1, size)),
        resolution=0.2,
        max_replicates=1 << 17,
    )
    assert result_of(claim)["simulation"].outcome == outcome


def test_draws_that_miss_an_assumption_are_an_error():
    claim, _ = squares()
    claim.simulate("Too wide.", lambda rng, size: th.World(X=rng.normal(size=size)), resolution=0.1)
    assert "miss the assumption bounded" in result_of(claim)["simulation"].message


def test_a_planted_ridge_term_fails_optimism(monkeypatch):
    monkeypatch.setattr(impl, "least_squares", lambda X, y: impl.ridge(X, y, 1e-4))
    result = result_of("optimism")
    assert result.verdict == "error"
    assert "least-squares" in result["example"].message


def test_one_parameter_too_many_fails_optimism(monkeypatch):
    right = impl.fixed_design_errors

    def wrong(design, mean, noise_variance):
        errors, extra = right(design, mean, noise_variance), noise_variance / len(design)
        return errors._replace(train=errors.train - extra, test=errors.test + extra)

    monkeypatch.setattr(impl, "fixed_design_errors", wrong)
    assert "the definition of train" in result_of("optimism")["example"].message


def test_a_ridge_solver_on_another_scale_fails_monotonicity(monkeypatch):
    right = impl.ridge
    monkeypatch.setattr(impl, "ridge", lambda X, y, lam: right(X, y, lam / np.shape(y)[-1]))
    assert "minimiser-at-lambda" in result_of("1.21")["simulation"].message
