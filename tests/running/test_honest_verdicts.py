"""Ways in which a careless but honest author could get a wrong verdict."""

import json
import os
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import theorems as th
from theorems import E, Eq, Exists, ForAll, Implies, P
from theorems.kernel.basis import Line
from theorems.kernel.checking import Kernel
from theorems.support import output

x, B, X, Y = th.Real("x", fixed=True), th.Real("B", fixed=True), th.Real("X"), th.Real("Y")
u, g = th.Variable("u"), th.Function("g", fixed=True)


def briefly(value):
    """Without an address, so that each process of a run names the test alike."""
    return str(value).partition(" at 0x")[0][:60]


def claim_of(conclusion, *assumptions, id="trial", **example):
    claim = th.Claim(id)
    claim.facts = [claim.assume(f"fact-{k}", fact) for k, fact in enumerate(assumptions)]
    claim.conclude(conclusion)
    if example:
        claim.example("Here.", lambda: th.World(**example))
    return claim


def result_of(claim):
    return th.verify(claim, effort="quick").claims[0]


def test_two_lemmas_of_one_id_are_each_verified():
    false, true = claim_of(x**2 >= 1, id="lemma", x=2), claim_of(x**2 >= 0, id="lemma", x=2)
    true.proof().qed("A square.")
    user = claim_of(x**2 >= 1, x=2)
    proof = user.proof()
    proof.qed("Both.", by=[proof.lemma(false, "One."), proof.lemma(true, "The other.")])
    run = th.verify(user, true, effort="quick")
    assert run["trial"].verdict != "proved"
    assert [use.verdict == "proved" for use in run["trial"].lemmas] == [False, True]
    assert run["trial"].proof[0].lemma == "lemma (another claim of this id)"


def test_a_result_does_not_outlive_its_lemma():
    lemma, user = claim_of(x**3 >= 0, id="lemma", x=1), claim_of(x**3 + 1 > 0, x=1)
    proof = user.proof()
    proof.qed("Add 1.", by=[proof.lemma(lemma, "Cube.")])
    assert result_of(user)["proof"].outcome == "holds"
    lemma.proof().qed("So.", by=[lemma.assume("sign", x >= 0)])
    assert "lemma needs the assumption sign" in result_of(user)["proof"].message


def test_an_accepted_proof_beside_a_failing_instance_is_an_error(monkeypatch):
    monkeypatch.setattr(Kernel, "_line", lambda self, step: Line(step, step.formula))
    claim = claim_of(x**2 >= 1, x=0)
    claim.proof().qed("Trust me.")
    result = result_of(claim)
    assert (result.verdict, "kernel accepted the proof" in result.message) == ("error", True)


def stable_law():
    laws = th.Independent(X, Y), th.SameLaw(X, Y)
    Z = th.Real("Z")
    claim = claim_of(
        Eq(P(abs(X - Y) >= 1), 0), *laws, Eq(Z, (X + Y) / 2), th.SameLaw(Z, X), X=1, Y=1, Z=1
    )
    independent, same, middle, stable = claim.facts
    proof = claim.proof()
    square = proof.step(Eq(E(Z**2), E(X**2)), "One law.", by=[stable])
    spread = proof.step(Eq(E((X - Y) ** 2), 0), "Expand.", by=[square, middle, same, independent])
    markov = proof.step(th.Indicator(abs(X - Y) >= 1) <= (X - Y) ** 2, "Cases.")
    proof.qed("Markov.", by=[markov.expected(), spread])
    return claim


def test_a_moment_that_only_the_proof_uses_is_printed_and_passed_on(cli):
    lemma = stable_law()
    result = result_of(lemma)
    assert (result.verdict, [moment.text for moment in result.supposes]) == ("proved", ["E[X²]"])
    assert "Suppose" in result._repr_markdown_()
    U, V, W = map(th.Real, "UVW")
    facts = th.Independent(U, V), th.SameLaw(U, V), Eq(W, (U + V) / 2), th.SameLaw(W, U)
    user = claim_of(P(abs(U - V) >= 1) < 1, *facts, id="user", U=0, V=0, W=0)
    proof = user.proof()
    proof.qed("So.", by=[proof.lemma(lemma, "It.", by=user.facts, X=U, Y=V, Z=W)])
    assert [moment.text for moment in result_of(user).supposes] == ["E[U²]"]


@pytest.mark.parametrize(
    ("used", "premise", "is_supposed"),
    [
        (X, E(X**2) <= 1, False),
        (X * Y, E(X**2) + th.Var(Y) <= 1, False),
        (X**2, E(X) <= 1, True),
        (X**2 * Y, E(X**2) + E(Y**2) <= 1, True),
        (X**2, E((X - Y) ** 2) <= 1, True),
        (X, E(x * X) <= 1, True),
        (th.Exp(X) * X**9, abs(X) <= 3, False),
        (X, X <= 3, True),
        (1 / X, abs(X) <= 3, True),
        (g(X), abs(X) <= 3, True),
        (g(X), ForAll(u, E(g(u)) <= 1), True),
        (g(th.Indicator(X > 0)), x > 0, False),
        (g(X), th.And(th.SameLaw(X, Y), E(g(Y)) <= 1), False),
        (g(X, Y), th.And(th.SameLaw(X, Y), E(g(Y, Y)) <= 1), True),
    ],
    ids=briefly,
)
def test_which_expectations_are_shown_to_exist(used, premise, is_supposed):
    claim = claim_of(g(x, X, Y) ** 2 >= 0, premise)
    proof = claim.proof()
    proof.qed("A square.", by=[proof.step(E(used) < E(used) + 1, "Add 1.")])
    result = result_of(claim)
    assert (result["proof"].outcome, bool(result.supposes)) == ("holds", is_supposed)


def test_an_instance_on_a_grid_does_not_meet_an_assumption_on_all_numbers():
    claim = claim_of(Eq(B, 7), ForAll(u, abs(u) <= B), B=7, u=[-1, 0, 1])
    claim.proof().qed("Absurd.", by=[claim.facts[0].at(abs(B) + 1)])
    result = result_of(claim)
    assert (result.verdict, "but not at others" in result["example"].message) == ("error", True)


def test_a_witness_is_looked_for_beyond_the_list():
    assert result_of(claim_of(Exists(u, u > x), x=5, u=[0, 1, 2]))["example"].outcome == "holds"


@pytest.mark.parametrize(
    "claim",
    [
        claim_of(Exists(u, Eq(7 * u, x)), x=5, u=[0, 1, 2]),
        claim_of(g(x) >= 0, ForAll(u, g(u) >= 0), g=lambda u: u, x=-1, u=[0, 1, 2]),
        claim_of(g(x) >= 0, ForAll(u, g(u) >= 0), g=[0, 1, -2], x=2, u=[0, 1]),
    ],
)
def test_listed_values_refute_nothing(claim):
    assert result_of(claim).verdict in ("inconclusive", "error")


def test_what_is_known_only_at_listed_values_says_so():
    check = result_of(claim_of(g(0) >= 0, ForAll(u, g(u) >= 0), g=[0, 1], u=[0, 1]))["example"]
    assert (check.outcome, check.listed) == ("holds", ["the assumption fact-0"])
    assert "At the listed values only" in str(check)


def test_a_failure_that_is_confirmed_for_all_values_refutes():
    claim = claim_of(x > 1, ForAll(u, (x - 1) ** 2 <= (u - 1) ** 2), x=1, u=[0, 2])
    assert result_of(claim)["example"].genuine


def test_an_infinite_set_is_a_test_of_membership():
    F = th.Set("F")
    f = th.Variable("f", over=F)
    world = {"F": lambda t: abs(t) <= 1, "f": [0, 1, 5]}
    box = ForAll(u, th.Iff(th.In(u, F), abs(u) <= 1))
    assert (
        result_of(claim_of(ForAll(f, f**2 <= 1), box, u=[0, 3], **world))["example"].outcome
        == "holds"
    )
    assert result_of(claim_of(ForAll(f, f**2 < 1), **world))["example"].outcome == "refuted"


def test_two_symbols_never_look_alike():
    bound, n, m = th.Variable("x"), th.Size("n"), th.Size("m")
    assert str(Exists(bound, Eq(bound, th.Real("x") + 1))) == "x′ = x + 1  for some x′"
    i, other = th.Index("i", n), th.Index("i", m)
    assert str(th.Sum(th.Sum(g(i, other), other), i)) == "Σ_i Σ_i′ g(i, i′)"
    result = result_of(claim_of(th.Real("y", latex="x") > 0, x > 0))
    assert result.assumptions[0].formula.latex != result.conclusion[0].latex


def simulated(conclusion, *assumptions, draw, **options):
    claim = claim_of(conclusion, *assumptions)
    claim.simulate("Draws.", lambda rng, size: th.World(**draw(rng, size)), **options)
    return result_of(claim)["simulation"]


def gaussian(mean, spread):
    return lambda rng, size: {"X": rng.normal(mean, spread, size)}


@pytest.mark.parametrize(
    ("conclusion", "spread", "outcome"),
    [
        (Eq(P(X > 0), Fraction(1, 2)), 1e-10, "holds"),
        (Eq(P(X > 0), 0), 1e-20, "refuted"),
        (X**4 > 0, 1e-10, "holds"),
        (X**4 > 0, 1e-100, "holds"),
        (1 / (1 + th.Exp(-X)) < 1, 10, "holds"),
        (X**3 <= 0, 1e-4, "refuted"),
    ],
    ids=briefly,
)
def test_small_draws_are_not_zero(conclusion, spread, outcome):
    laws = th.Ne(X, 0), th.SameLaw(X, -X)
    check = simulated(conclusion, *laws, draw=gaussian(0, spread), resolution=0.06)
    assert check.outcome == outcome, str(check)


def dependent(rng, size):
    first = rng.normal(size=size)
    return {"X": first, "Y": first + rng.normal(size=size)}


@pytest.mark.parametrize(
    ("conclusion", "assumption", "draw"),
    [
        (X**3 >= 0, X >= 0, gaussian(3.2, 1)),
        (Eq(E(2 * X), 0), Eq(E(X), 0), gaussian(1, 1)),
        (E(X) <= 5, Eq(E(X), 0), gaussian(1, 1)),
        (Eq(E(X * Y), E(X) * E(Y)), th.Independent(X, Y), dependent),
        (Eq(E(X**2), E(Y**2)), th.SameLaw(X, Y), dependent),
    ],
    ids=briefly,
)
def test_draws_that_miss_an_assumption_are_an_error(conclusion, assumption, draw):
    check = simulated(conclusion, assumption, draw=draw, resolution=0.1)
    assert (check.outcome, "miss the assumption fact-0" in check.message) == ("error", True)


def test_an_unproved_part_needs_a_check_that_met_its_condition():
    rare = Implies(Eq(th.Exp(x), th.pi), Eq(x, 2))
    result = result_of(claim_of(th.And(x**2 >= 0, rare), x=1))
    assert (result.verdict, "no check put it to the test" in result.message) == (
        "inconclusive",
        True,
    )


def test_a_figure_that_exits_is_an_error():
    claim = claim_of(x > 1, x=0)
    claim.figure("It quits.")(lambda rng: sys.exit())
    assert result_of(claim).verdict == "error"


START = """import time, numpy as np, theorems as th
claim, X = th.Claim("mine"), th.Real("X")
claim.conclude(th.E(X**2) >= 0)
"""


def test_a_slow_check_is_named(cli, monkeypatch):
    monkeypatch.setattr("theorems.support.watch.SECONDS", 0.01)
    Path("mine.py").write_text(
        START + "claim.exact('Slow.', lambda: time.sleep(0.3) or th.World(X=1))"
    )
    assert "Still running: mine:exact" in cli("verify", "mine.py")[2]


def test_numpy_scalars_are_saved(cli):
    draw = "lambda rng, size: th.World(X=rng.normal(size=size))"
    Path("mine.py").write_text(
        f"{START}claim.simulate('Draws.', {draw}, resolution=1 / np.sqrt(100))"
    )
    assert cli("report", "mine.py")[0] == 0


@pytest.mark.parametrize("deleted", ["proof", "checks"])
def test_a_saved_run_that_says_proved_needs_its_proof(cli, deleted):
    run = json.loads((Path(__file__).parents[1] / "released" / "run-format-1.json").read_bytes())
    claim = next(claim for claim in run["claims"] if claim["verdict"] == "proved")
    claim[deleted] = [c for c in claim["checks"] if c["kind"] != "proof"] * (deleted == "checks")
    Path("run.json").write_text(json.dumps(run))
    status, _, errors = cli("report", "--from", "run.json")
    assert (status, "does not agree with its proof" in errors) == (2, True)


def test_a_search_says_so_if_hypothesis_has_changed(monkeypatch):
    from hypothesis.internal.conjecture import providers

    monkeypatch.delattr(providers, "Constants")
    monkeypatch.setattr(providers, "_get_local_constants", lambda: providers._local_constants)
    claim = claim_of(x**2 >= 0)
    claim.search("Some.", th.World, x=th.strategies.fractions(0, 3))
    with pytest.warns(RuntimeWarning, match="not on the seed alone"):
        assert result_of(claim)["search"].outcome == "holds"


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    claim = claim_of(x**2 >= 0, x=1)
    monkeypatch.setattr(os.path, "relpath", lambda path: int("path is on mount 'D:'"))
    assert __file__ in result_of(claim).reproduce


def test_a_file_that_cannot_be_replaced_leaves_all_the_old_ones(tmp_path, monkeypatch):
    output.write_files(tmp_path, {"a": b"old", "c": b"old"})
    replace = os.replace

    def refusing(source, target):
        if Path(target).name == "c":
            raise PermissionError(13, "In use")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    with pytest.raises(th.UsageError, match="In use"):
        output.write_files(tmp_path, dict.fromkeys("abc", b"new"))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "a": b"old",
        "c": b"old",
    }
