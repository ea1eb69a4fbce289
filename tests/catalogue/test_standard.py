"""What every claim of the catalogue must have, and the committed report of them."""

import re
from pathlib import Path

import pytest

from theorems import catalogue
from theorems.report import wording

REPORT = Path(__file__).parents[2] / "reports" / "verification.md"
HEADLINE = ["1.15", "1.16", "1.18", "1.21", "1.23", "1.25"]
PROVED = """
    empirical-risk-unbiased total-expectation pointwise-minimizer bayes-regression bayes-classifier
    binary-excess-risk cost-threshold two-gaussians gaussian-posterior likelihood-is-erm nested-classes
    integrated-bias-variance covariance-penalty test-error ridge-variance soft-threshold
    elastic-net-grouping scad-threshold aic-unbiased finite-class-bound best-of-k tower-rule
    bayes-pointwise bayes-conditional-mean bayes-conditional-median bayes-most-probable bayes-binary
    bias-variance-over-inputs gaussian-bayes-risk cv-random-folds mallows-cp aic-is-l0 lasso-selection
    markov cauchy-schwarz jensen union-bound hoeffding-lemma hoeffding realizable-pac symmetrization massart
    linear-rademacher no-free-lunch stability regularization-stability gauss-markov lasso-slow-rate
    logistic-regression hinge-calibration perceptron representer gradient-descent lloyd-descent pca
    em-ascent bagging-variance importance-weighting conformal-coverage
"""


@pytest.mark.parametrize("id", catalogue.entries())
def test_every_claim_meets_the_standard(verified, id):
    claim = verified(id)
    assert claim.ok, str(claim)
    assert claim.idea and claim.theorem
    assert claim.title_ja
    if claim.fallacy:
        assert claim.truth in catalogue.entries()
        return
    kinds = {check.kind for check in claim.checks if check.remark is None}
    assert {"proof", "near-miss"} <= kinds
    # No finite world is Gaussian, so such a claim has its exact checks in its remarks.
    assert len({check.kind for check in claim.checks} & {"exact", "search", "simulation"}) >= 2
    assert any(check.name.endswith("example") for check in claim.checks)
    for assumption in claim.assumptions:
        stored = [c for c in wording.counterexamples(claim, assumption.name) if not c.automatic]
        assert bool(stored) != bool(assumption.no_counterexample)
        assert not assumption.need.startswith("It is not needed")


@pytest.mark.parametrize("id", PROVED.split())
def test_general_proofs(verified, id):
    assert verified(id).verdict == "proved"


@pytest.mark.parametrize("number", HEADLINE)
def test_the_headline_theorems_have_every_kind_of_evidence(verified, number):
    claim = verified(catalogue.get(number).id)
    kinds = [check.kind for check in claim.checks]
    assert (claim.verdict, set(kinds)) == ("proved", set(wording.KINDS))
    assert kinds.count("near-miss") >= 2
    assert any(figure.slider for figure in claim.figures)


def test_the_committed_report_is_not_stale(verified):
    rows = re.findall(
        r"^\| \[(.+?)\]\S* \|.*?\| (.+?) \| (.*) \|$", REPORT.read_text("utf-8"), re.M
    )
    current = [
        (id, wording.verdict_words(verified(id)), wording.evidence(verified(id)))
        for id in catalogue.entries()
    ]
    assert rows == current, "Run `theorems report`, and commit reports/verification.md."
