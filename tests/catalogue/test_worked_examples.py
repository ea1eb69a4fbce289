"""What the pages of the chapter's claims show, and what those claims give to a proof that cites them."""

import pytest

import theorems as th
from theorems import And, Eq, Implies, Norm2, catalogue
from theorems.claims.builder import frozen


@pytest.mark.parametrize(
    ("id", "remark"),
    [("best-of-k", None), ("separable-lp", "feasible"), ("memorization", "no-atoms")],
)
def test_nothing_is_on_trust(verified, id, remark):
    parts = {None: verified(id)} | {part.name: part for part in verified(id).remarks}
    assert parts[remark].verdict == "proved"


def test_group_sparsity_shows_values_where_it_fails(verified):
    for check in verified("group-sparsity").checks:
        if check.instance and not check.automatic:
            steps = [c for found in check.instance.steps.values() for c in found]
            assert "nan" not in repr([*steps, *check.instance.values]).lower()
            assert all(c.sides for c in check.instance.conclusion if not c.holds)


def test_the_folds_error_bar_covers_half_of_the_samples(verified):
    (covered,) = verified("cv-fold-error-bars")["refutation-2"].instance.conclusion
    assert covered.sides[0] == "1/2"


def test_the_curve_is_infinite_at_the_peak(shown):
    curve = shown("double-descent", "no-u-shape/example", "curve")
    assert "2 ↦ 2, 3 ↦ ∞, 4 ↦ ∞, 5 ↦ ∞, 6 ↦ 13/3" in curve


def test_double_descent_gives_both_closed_forms(rejection):
    source, claim = frozen(catalogue.get("double-descent")).main.statement, th.Claim("user")
    symbols = {symbol.name: symbol for symbol in source.symbols}
    n, p, X, X_plus, beta, eps, sigma2 = map(
        symbols.get, ["n", "p", "X", "X_plus", "beta", "eps", "sigma2"]
    )
    P = claim.define("P", X_plus @ X)
    risk = th.E(Norm2(X_plus @ (X @ beta + eps) - beta))
    assumed = [claim.assume(a.name, a.formula) for a in source.assumptions]
    few = Implies(p <= n - 2, Eq(risk, sigma2 * p / (n - p - 1)))
    many = Implies(p >= n + 2, Eq(risk, Norm2(beta) * (1 - n / p) + sigma2 * n / (p - n - 1)))
    claim.conclude(And(few, many))
    proof = claim.proof()
    proof.qed("By cases.", by=[proof.lemma("double-descent", "The curve.", by=[P, *assumed])])
    assert rejection(claim) is None
