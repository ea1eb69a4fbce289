from functools import cache

import pytest
from hypothesis import settings

import theorems
from theorems import catalogue, testing
from theorems.claims.builder import frozen
from theorems.records.run import ClaimResult
from theorems.running.proving import checked_proof
from theorems.running.settings import Settings
from theorems.support.workers import pinned

settings.register_profile("project", database=None, deadline=None, derandomize=True)
settings.load_profile("project")


@pytest.fixture(scope="session")
def verified(once):
    """A claim's result, computed once: `verified("optimism")["example"].instance`."""

    @cache
    def result(claim):
        if claim not in catalogue.entries():
            return theorems.verify(claim, effort="quick").claims[0]
        view, usual = frozen(catalogue.get(claim)), Settings(0, "normal")
        return once(claim, ClaimResult, lambda: pinned(testing._verified, view, usual))

    return result


@pytest.fixture(scope="session")
def shown(verified):
    """The value of a symbol, or its expectation, on a check's instance, as the report shows it."""

    def value(claim, check, name):
        (found,) = (v for v in verified(claim)[check].instance.values if v.name == name)
        return found.mean or found.shown[0]

    return value


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and returns its status, output and errors."""
    from theorems.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["theorems", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code or 0, *capsys.readouterr()

    return run


def _claim(conclusion, *facts):
    claim = theorems.Claim("trial")
    assumed = [claim.assume(f"fact-{k}", fact) for k, fact in enumerate(facts)]
    claim.conclude(conclusion)
    return claim, assumed


@pytest.fixture
def stated():
    """`claim, assumptions = stated(conclusion, *facts)`."""
    return _claim


@pytest.fixture
def rejection():
    """Why a claim's proof is rejected, or None."""
    return lambda claim: checked_proof(frozen(claim).main).rejection


@pytest.fixture
def problem():
    """Why `goal` does not follow, or None. `rule` is applied to the first fact."""

    def check(goal, *facts, rule=None, closing=False):
        claim, cites = _claim(goal, *facts)
        cites[:1] = map(rule, cites[:1]) if rule else cites[:1]
        proof = claim.proof()
        proof.qed("So.", *cites) if closing else proof.step(goal, "So.", *cites)
        return checked_proof(frozen(claim).main).lines[-1].problem

    return check


@pytest.fixture
def left_open(problem):
    """Whether the kernel rejects a step because it does not follow, and not for a fault or a limit."""
    reasons = ("it remains to show that", "the facts leave a case open")
    return lambda *step, **options: (problem(*step, **options) or "").startswith(reasons)
