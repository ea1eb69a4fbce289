"""Counterexamples from a statement alone, and what `verify` does with them."""

import os
import subprocess
import sys

import numpy as np
import pytest

import theorems as th
from theorems import E, Eq, Exists, Exp, ForAll, Implies, Independent, Norm2, SameLaw, Var
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.solver import exception

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, u, t, f = (
    th.Index("i", n),
    th.Index("j", n),
    th.Variable("u"),
    th.Variable("t"),
    th.Variable("f", over=F),
)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
S, A, G = th.Vector("S", n), th.Matrix("A", n, p, fixed=True), th.Matrix("G", p, p, fixed=True)
g, h, rival = th.Function("g", fixed=True), th.Function("h"), th.Variable("w", p)
fit, y = th.Vector("fit", p, fixed=True), th.Vector("y", n, fixed=True)
end = th.Real("end", fixed=True, extended=True)
iid = [Independent(S), ForAll(i, SameLaw(S[i], Z))]
convex = ForAll((u, t), 2 * g((u + t) / 2) <= g(u) + g(t))
least = ForAll(rival, Norm2(y - A @ fit) <= Norm2(y - A @ rival))

PAIRS = [
    (a**2 >= 0, a**2 >= a, []),
    (Exp(a) >= 1 + a, Exp(a) <= 1 + a + a**2, []),
    (2**n > n, 2**n <= 50 * n, []),
    (E(X) ** 2 <= E(X**2), Eq(E(X * Y), E(X) * E(Y)), []),
    (Eq(Var(X + Y), Var(X) + Var(Y)), Eq(Var(X * Y), Var(X) * Var(Y)), [Independent(X, Y)]),
    (Eq(th.Cov(X + Y, Z), 0), Independent(X + Y, Z), [Independent(X, Z), Independent(Y, Z)]),
    (Eq(Var(S.mean()), Var(Z) / n), Eq(E(th.Mean((S[i] - S.mean()) ** 2, i)), Var(Z)), iid),
    (
        Eq(th.Trace(A @ G @ A.T), p),
        Eq(A @ G @ A.T, th.Identity(n)),
        [Eq(G @ A.T @ A, th.Identity(p))],
    ),
    (Eq(A.T @ (y - A @ fit), 0), Eq(A @ fit, y), [least]),
    (2 * g(0) <= g(a) + g(-a), g(0) <= g(a), [convex]),
    (E(th.Inf(h(f), f)) <= th.Inf(E(h(f)), f), E(th.Inf(h(f), f)) >= th.Inf(E(h(f)), f), []),
    (Var(E(Y, given=X)) <= Var(Y), Var(Y, given=X) <= Var(Y), []),
    (Eq(E(S[i]), E(S[0])), Independent(S), [th.Exchangeable(S)]),
    (th.Sup(a * u - u**2, u) <= a**2 / 4, th.Sup(a * u - u**2, u) <= a**2 / 8, []),
    (th.Inf(abs(u - a) + abs(u), u) >= a, Eq(th.Inf(abs(u - a) + abs(u), u), a), []),
    (
        Implies(end < th.oo, end + 1 > end - 1),
        ForAll(u, end + 1 > a - u**2),
        [ForAll(u, end >= -(u**2))],
    ),
    (Exists(u, u > a), Exists(u, u**2 < a), []),
    (Implies(a > 0, ForAll(u, a * u**2 >= 0)), ForAll(u, Implies(u > a, u**2 > a**2)), []),
]


@pytest.mark.parametrize(
    ("true", "false", "facts"), PAIRS, ids=[str(pair[1])[:50] for pair in PAIRS]
)
def test_a_bare_statement_gets_its_verdict(stated, true, false, facts):
    assert th.verify(stated(true, *facts)[0])["trial"].verdict == "supported"
    claim, _ = stated(false, *facts)
    found = th.refute(claim)
    assert found.outcome == "refuted" and found.scope
    claim.exact("Pasted.", lambda: eval(found.code, {"th": th, "np": np}))
    assert th.verify(claim, effort="quick")["trial"]["exact"].outcome == "refuted"


def test_the_counterexample_is_small(stated):
    world = th.refute(stated(Eq(E(X * Y), E(X) * E(Y)))[0]).world
    assert list(world.probability) == [0.5, 0.5]
    assert {*world.values["X"], *world.values["Y"]} == {0, 1}


def test_a_proof_alone_is_enough_unless_the_assumptions_clash(stated):
    for facts, verdict in (([a > 1], "proved"), ([a > 1, a < 0], "inconclusive")):
        claim, cites = stated(a > 0, *facts)
        claim.proof().qed("So.", by=cites)
        assert th.verify(claim)["trial"].verdict == verdict


def test_listed_values_make_no_instance_and_no_counterexample(stated):
    assert (
        th.refute(stated(Eq(a, 7), ForAll(u, abs(u) <= a))[0], effort="quick").outcome
        == "inconclusive"
    )
    assert th.refute(stated(g(a) >= 0, ForAll(u, g(u) >= 0))[0], effort="quick").outcome == "holds"
    found = th.refute(stated(a > 5, ForAll(u, Exp(u) >= 1 + a * u))[0], effort="quick")
    assert (found.outcome, found.world) == (
        "inconclusive",
        None,
    ) and "suspicion" in found.check.message


@pytest.mark.parametrize(
    "true",
    [
        Eq(th.Sup(-((7 * u - a) ** 2), u), 0),
        Eq(th.Inf(1 / (1 + u**2), u), 0),
        Eq(th.Sup(u + a, u), th.oo),
        Eq(
            th.Inf(th.Sup(t * u - u**2, u) + (7 * t - 1) ** 2, t),
            th.Inf(t**2 / 4 + (7 * t - 1) ** 2, t),
        ),
    ],
    ids=str,
)
def test_an_extremum_that_the_listed_values_miss_refutes_nothing(stated, true):
    assert th.refute(stated(true)[0], effort="quick").outcome != "refuted"


@pytest.mark.parametrize(
    ("formula", "is_sure"),
    [
        (ForAll(u, u < end), True),
        (ForAll(u, u - 2 * end < -th.Max(u, 0)), True),
        (ForAll(u, u >= th.Min(end, u)), True),
        (ForAll(u, u >= end), False),
        (ForAll(u, u * end > 0), False),
        (ForAll(u, th.Ne(end - end, u)), False),
    ],
    ids=str,
)
def test_the_solver_confirms_only_what_is_so_at_infinity(formula, is_sure):
    assert (exception(formula, Evaluator(th.World(end=np.inf), ())) is None) == is_sure


def test_a_function_that_gives_positions_stays_in_range(stated):
    place = th.Function("place", fixed=True, below=n)
    names_itself = ForAll(u, Implies(Eq(u, 0), Eq(place(u), u)))
    assert th.refute(stated(Eq(y[place(a)], y[0]), names_itself)[0]).outcome == "refuted"


def test_a_step_about_a_witness_is_not_called_false_for_want_of_its_fact(stated):
    claim, _ = stated(a**2 >= 0)
    proof = claim.proof()
    exists = proof.step(Exists(u, u > a), "One more.", witness=a + 1)
    above, _ = proof.obtain("above", Exists(u, u > a), "Name it.", by=[exists])
    proof.step(above > a, "Its fact is not cited.")
    advice = th.verify(claim, effort="quick")["trial"].proof[-1].advice
    assert advice.startswith("It does not follow from what it cites")
    assert advice.endswith("Citing line 2 would mend it.")


def test_a_conclusion_without_a_value_is_not_supported(stated):
    result = th.verify(stated(Eq(a / a, 1))[0])["trial"]
    assert result.verdict == "inconclusive" and "no value" in result.message


def test_it_says_when_qed_alone_would_do(stated):
    assert "qed alone would do" in str(th.verify(stated(a > 0, a > 1)[0]))
    assert "qed alone" not in str(th.verify(stated(abs(E(X)) <= E(abs(X)))[0]))


def test_assumptions_without_a_stored_counterexample(stated):
    claim, (needed, idle, lavish) = stated(a**3 > 0, a > 0, b > 0, a < 5)
    proof = claim.proof()
    proof.qed("So.", by=[needed, lavish])
    result = th.verify(claim)["trial"]
    assert (result.verdict, result["without-fact-0"].outcome) == ("proved", "refuted")
    needs = [assumption.need for assumption in result.assumptions]
    assert needs[0] == "" and "is not needed" in needs[1] and "perhaps not needed" in needs[2]
    assert th.refute(claim, drop=idle.name, effort="quick").outcome == "holds"


@pytest.mark.parametrize(
    ("goal", "facts", "cited", "advice"),
    [
        (a**2 >= a, [], 0, "It is false, and here is why: a² ≥ a: FAILS"),
        (Eq(E(Y * X), Y * E(X)), [], 0, "Declaring Y fixed would mend it"),
        (a > 0, [a > 1], 0, "does not follow from what it cites"),
        (a > 0, [a > 1], 0, "Citing fact-0 would mend it"),
        (a**4 + b**4 + 1 >= 2 * a * b, [], 0, "No counterexample found: split it."),
    ],
)
def test_a_rejected_step_gets_advice(stated, goal, facts, cited, advice):
    claim, cites = stated(goal, *facts)
    claim.proof().step(goal, "So.", by=cites[:cited])
    result = th.verify(claim, effort="quick")["trial"]
    assert advice in result["proof"].message and advice in result.proof[0].advice


def test_a_computed_symbol_is_not_chosen_freely(stated):
    def verified(error):
        claim, _ = stated(error <= 1)
        claim.exact("The program's output.", lambda: th.World(error=0.5))
        return th.verify(claim)["trial"]

    free = verified(th.Real("error", fixed=True))
    assert (
        free.verdict == "refuted"
        and "chose error freely" in free.message
        and "computed=" in free.message
    )
    assert verified(th.Real("error", fixed=True, computed="a program")).verdict == "supported"


def test_a_fallacy_needs_no_stored_witness():
    claim = th.Fallacy("belief")
    claim.conclude(Eq(E(X**2), E(X) ** 2))
    assert th.verify(claim)["belief"].ok


def test_past_the_limit_it_gives_up_and_says_so(stated):
    large = th.Matrix("large", 500, 500)
    found = th.refute(stated(Norm2(large) >= 0)[0], effort="thorough")
    assert found.outcome == "inconclusive" and "300 numbers" in found.check.message


def test_one_seed_finds_one_world_in_any_process():
    script = (
        "import theorems; print(theorems.refute('1.18', drop='independent-noise', seed=3).code)"
    )
    found = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt}
        )
        for salt in "12"
    }
    assert len(found) == 1 and b"th.World(" in found.pop()


def test_the_command(cli):
    status, out, _ = cli("refute", "bias-variance", "--drop", "fresh-response")
    assert status == 0 and "probability" in out and "th.World(" in out
    assert cli("refute", "bias-variance", "--effort", "quick")[0] == 0
    status, _, error = cli("refute", "bias-variance", "--drop", "nothing")
    assert status == 2 and "squared-loss" in error


def test_a_bound_that_only_makes_a_mean_exist_is_not_called_unneeded(stated):
    claim, (same, _, _) = stated(th.P(X > 9) <= th.P(Y > 8), th.SameLaw(X, Y), abs(X) <= 20, a > 0)
    proof = claim.proof()
    idle = proof.step(E(X**2) >= 0, "A detour.")
    events = proof.step(th.Indicator(Y > 9) <= th.Indicator(Y > 8), "One implies the other.")
    proof.qed("So.", by=[same, events.expected(), idle])
    needs = [a.need for a in th.verify(claim, effort="quick")["trial"].assumptions]
    assert [need.startswith("It is not needed") for need in needs] == [False, False, True]
