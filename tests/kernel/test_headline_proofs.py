"""The headline proofs go through as they stand, and not after any small change."""

from dataclasses import replace
from fractions import Fraction

import pytest

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.kernel.checking import Kernel
from theorems.language import operators as ops
from theorems.language.citations import Derived
from theorems.language.substitution import conjuncts
from theorems.language.terms import Number, make
from theorems.prover.tableau import PROPOSERS
from theorems.running import proving

HEADLINES = [
    frozen(catalogue.get(id))
    for id in (
        "erm-bound",
        "bias-variance",
        "optimism",
        "regularization-monotonicity",
        "selection-bias",
        "cv-unbiasedness",
    )
]


def with_a_constant_changed(node):
    if isinstance(node, Number):
        yield Number(node.value + 1 if node.value == 0 else node.value - 1)
    for place, arg in enumerate(node.args):
        for changed in with_a_constant_changed(arg):
            yield make(node.op, *node.args[:place], changed, *node.args[place + 1 :])


def shifted(formula):
    """Most conclusions show no constant, so this changes an unwritten + 0."""
    *first, last = formula.args
    if formula.op in (ops.FORALL, ops.IMPLIES):
        return make(formula.op, *first, shifted(last))
    return make(formula.op, *first, last + Fraction(-1 if formula.op is ops.LE else 1, 100))


def root(cited):
    return root(cited.source) if isinstance(cited, Derived) else cited


@pytest.mark.parametrize("claim", HEADLINES, ids=lambda claim: claim.id)
def test_a_changed_constant_is_rejected(claim):
    proof = proving.checked_proof(claim.main)
    for part in conjuncts(claim.main.statement.conclusion):
        assert proof.also_proves(part)
        for changed in [*with_a_constant_changed(part), shifted(part)]:
            assert not proof.also_proves(changed), changed


@pytest.mark.parametrize(
    ("claim", "dropped"),
    [
        pytest.param(claim, assumption, id=f"{claim.id}-{assumption.name}")
        for claim in HEADLINES
        for assumption in claim.main.statement.assumptions
    ],
)
def test_each_assumption_is_needed(claim, dropped):
    lines = proving.checked_proof(claim.main).lines
    kernel = Kernel(claim.main.statement, proving.lookup, PROPOSERS)
    # The accepted lines stand in for themselves, so only the steps that cite it are run again.
    kernel._facts |= {line.step: (line.formula, line.basis, ()) for line in lines}
    del kernel._facts[dropped]
    weakened = (
        replace(step, cites=tuple(c for c in step.cites if root(c) is not dropped))
        for step in claim.main.steps
        if dropped in map(root, step.cites)
    )
    problems = (kernel.check([step])[0].problem for step in weakened)
    assert "remains to show" in next(filter(None, problems), "every step was accepted")
