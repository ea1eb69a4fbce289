"""The derivations show the closed forms, and fail when a constant is changed."""

from dataclasses import replace
from fractions import Fraction

import pytest

import theorems as th
from theorems import Eq, catalogue
from theorems.claims.builder import frozen
from theorems.evidence.deriving import derive
from theorems.running.proof_lines import subject_of


def derived(id, name="derivation", conclusion=None):
    """`conclusion` makes another one from the claim's symbols, which it takes by name."""
    claim = frozen(catalogue.get(id))
    subject = subject_of(claim, claim.main)
    if conclusion:
        other = conclusion(**{symbol.name: symbol for symbol in subject.statement.symbols})
        subject = replace(subject, statement=replace(subject.statement, conclusion=other))
    (check,) = (check for check in claim.main.checks if check.name == name)
    return derive(subject, check.model(**check.arguments), None)


#: For each headline theorem: a part of its conclusion in the constant c, the right c, and a wrong one.
CONSTANTS = {
    "erm-bound": (lambda c, estimation, Delta, **_: estimation <= c * Delta, 2, Fraction(3, 2)),
    "bias-variance": (
        lambda c, error, v, bias2, variance, **_: Eq(error, v + bias2 + c * variance),
        1,
        2,
    ),
    "optimism": (lambda c, optimism, sigma2, p, n, **_: Eq(optimism, c * sigma2 * p / n), 2, 1),
    "regularization-monotonicity": (
        lambda c, Omega, f_lam, f_mu, **_: Omega(f_lam) >= Omega(f_mu) + c,
        0,
        Fraction(1, 2),
    ),
    "selection-bias": (
        lambda c, winner, R, f, K, **_: (
            th.E(winner) <= c * th.Inf(R(f[(k := th.Index("k", K))]), k)
        ),
        1,
        Fraction(3, 4),
    ),
    "cv-unbiasedness": (
        lambda c, CV, R, A, S, n, K, **_: Eq(th.E(CV), th.E(R(A(S.first(n - c * n / K))))),
        1,
        0,
    ),
}


@pytest.mark.parametrize("id", CONSTANTS)
def test_a_changed_constant_fails_the_derivation(id):
    part, right, wrong = CONSTANTS[id]
    assert derived(id, conclusion=lambda **symbols: part(right, **symbols)).outcome == "holds"
    assert derived(id, conclusion=lambda **symbols: part(wrong, **symbols)).outcome == "refuted"


@pytest.mark.parametrize(
    ("id", "name", "line"),
    [
        ("erm-bound", "derivation", "slack = 2·s"),
        ("bias-variance", "derivation", "bias² = mu^2·(c − 1)^2"),
        ("optimism", "derivation", "optimism = 2·sigma^2/3"),
        ("regularization-monotonicity", "derivation", "slack = d·(a + lambda)"),
        ("selection-bias", "derivation", "slack = (t + 2)^(−2)"),
        ("cv-unbiasedness", "derivation", "E[CV] = 3·sigma^2/2"),
        ("ridge-variance", "derivation", "bias²(λ)[j] = 4·beta^2·lambda^2/(d + 2·lambda)^2"),
        ("inf-convolution", "derivation", "Ω = beta^2/2"),
        ("inf-convolution", "derivation-2", "Ω = w·(2·s + w)/2"),
    ],
)
def test_the_reader_sees_the_closed_form(id, name, line):
    found = derived(id, name)
    assert found.outcome == "holds"
    assert line in [shown.text for shown in found.shown.lines]
