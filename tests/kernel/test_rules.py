"""The rules that are cited by name, the laws of exp and log, and what `qed` adds."""

import pytest

import theorems as th
from theorems import E, Eq, Exp, Fixed, ForAll, Implies, In, Independent, Log, Ne, P, Sqrt, Sum
from theorems.kernel import rules
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, k = th.Index("i", n), th.Index("j", n), th.Index("k", p)
u, t, f = th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, b = th.Real("a", fixed=True), th.Real("b", fixed=True)
X, Y, Z, S, v = th.Real("X"), th.Real("Y"), th.Real("Z"), th.Vector("S", n), th.Vector("v", n)
g = th.Function("g", fixed=True)
fair = ForAll(u, Eq(E(g(u, Y)), g(u)))


def test_at_renames_a_variable_that_would_capture():
    inner, body = rules.at(ForAll(u, th.Exists(t, t > u)), [t]).args
    assert inner != t and body == (inner > t)


def test_at_asks_for_membership():
    assert rules.at(ForAll(f, g(f) > 0), [X]) == Implies(In(X, F), g(X) > 0)


def test_expected_needs_its_conditions_to_be_fixed():
    assert rules.expected(Implies(a > 0, X < Y)) == Implies(a > 0, E(X) < E(Y))
    assert rules.expected(Implies(Z > 0, X < Y)) == Implies(th.And(Fixed(Z), Z > 0), E(X) < E(Y))


def test_a_literal_zero_stays_an_array():
    assert rules.expected(Eq(S, 0)) == Eq(E(S), 0)


def test_sums_need_their_conditions_at_every_index():
    fact, everywhere = ForAll(i, Implies(v[i] > 0, S[i] >= a)), ForAll(i, v[i] > 0)
    assert rules.summed(fact, i) == Implies(everywhere, Sum(S[i], i) >= Sum(a, i))
    assert rules.one_term(fact, i) == ForAll(i, Implies(everywhere, S[i] - a <= Sum(S[i] - a, i)))
    assert rules.one_term(ForAll(i, a < S[i]), i) == ForAll(i, S[i] - a <= Sum(S[i] - a, i))


def test_given_needs_independence():
    assert rules.given(fair, u, X, Y) == Implies(Independent(X, Y), Eq(E(g(X, Y)), E(g(X))))


@pytest.mark.parametrize(
    ("fact", "random"),
    [(E(g(u, Y, Z)) <= g(u), Z), (E(g(u, Y)) <= g(u, Y), Y), (P(g(u, Z) > Y) <= u, Z)],
)
def test_given_needs_everything_else_to_be_fixed(fact, random):
    assert rules.given(ForAll(u, fact), u, X, Y).args[0] == th.And(Independent(X, Y), Fixed(random))


@pytest.mark.parametrize(
    ("rule", "arguments", "message"),
    [
        (rules.at, (X > 0, [a]), "no variable left"),
        (rules.at, (fair, [X]), "occurs under an expectation"),
        (rules.at, (ForAll(u, Fixed(u)), [X]), "occurs under an expectation"),
        (rules.at, (ForAll(i, g(i) > 0), [k]), "not an index below n"),
        (rules.at, (ForAll(i, g(i) > 0), [th.Index("i", n) + 1]), "not an index below n"),
        (rules.at, (ForAll(u, g(u) > 0), [S]), "does not have the shape"),
        (rules.expected, (Ne(X, Y),), "one equation or inequality"),
        (rules.expected, (th.Or(X > 0, Y > 0),), "one equation or inequality"),
        (rules.summed, (S[i] > 0, i), "not stated for all i"),
        (rules.summed, (ForAll((i, i), S[i] > 0), i), "one equation or inequality"),
        (rules.one_term, (ForAll(i, Eq(S[i], 0)), i), "inequality of numbers"),
        (rules.one_term, (ForAll(i, S <= v), i), "inequality of numbers"),
        (rules.given, (fair, t, X, Y), "not stated for all t"),
        (rules.given, (ForAll(u, Implies(u > Y, E(u * Y) > 0)), u, X, Y), "that is random"),
        (rules.given, (fair, u, X, u * Y), "not stated for all u"),
        (rules.given, (fair, u, u + X, Y), "mentions the variable"),
        (rules.given, (ForAll(i, E(g(i, Y)) > 0), i, X, Y), "not an index"),
        (rules.given, (ForAll(u, E(u * Y) ** 2 <= 1), u, X, Y), "Each side must be one E"),
    ],
)
def test_a_rule_refuses(rule, arguments, message):
    with pytest.raises(StatementError, match=message):
        rule(*arguments)


@pytest.mark.parametrize(
    ("name", "values", "true", "false"),
    [
        ("exp-increasing", (a, b), Implies(a < b, Exp(a) <= Exp(b)), Exp(a) <= Exp(b)),
        ("exp-of-sum", (a, b), Eq(Exp(a + b), Exp(a) * Exp(b)), Eq(Exp(a + b), Exp(a) + Exp(b))),
        (
            "exp-of-log",
            (a,),
            Implies(a > 0, Eq(Exp(Log(a)), a)),
            Implies(a >= 0, Eq(Exp(Log(a)), a)),
        ),
        ("exp-above-tangent", (a,), Exp(a) >= 1 + a, Exp(a) > 1 + a),
        (
            "log-increasing",
            (a, b),
            Implies(th.And(a > 0, a <= b), Log(a) <= Log(b)),
            Implies(th.And(a >= 0, a < b), Log(a) <= Log(b)),
        ),
        (
            "log-increasing",
            (a, b),
            Implies(th.And(a > 0, b > 0, Log(a) <= Log(b)), a <= b),
            Implies(th.And(a > 0, a <= b), Log(a) < Log(b)),
        ),
        (
            "log-below-tangent",
            (a,),
            Implies(a > 0, Log(a) <= a - 1),
            Implies(a > 0, Log(a) < a - 1),
        ),
    ],
)
def test_laws(name, values, true, false, problem, left_open):
    def cited(_):
        return th.law(name).at(*values)

    assert problem(true, a <= a + b * b, rule=cited) is None
    assert left_open(false, a <= a + b * b, rule=cited)


def test_an_unknown_law_lists_the_known():
    with pytest.raises(StatementError, match=r"The laws are: .*exp-increasing"):
        th.law("jensen")


@pytest.mark.parametrize(
    ("term", "too_weak", "enough"),
    [
        (1 / a, a >= 0, a < 0),
        (Log(a), a >= 0, a > 0),
        (Sqrt(a), a > -1, a >= 0),
        (a**-1, a >= 0, a > 0),
        (a**b, a >= 0, a > 0),
        (Sum(1 / v[i], i), v[0] > 0, ForAll(i, v[i] > 0)),
        (th.Cases((0, a > 0), otherwise=1 / a), a >= 0, Ne(a, 0)),
        (th.Cases((0, 1 / a > 0), otherwise=1), a >= 0, Ne(a, 0)),
        (th.Cases((E(1 / X), X > 0), otherwise=0), X >= 0, X > 0),
    ],
)
def test_a_conclusion_must_have_a_meaning(term, too_weak, enough, problem):
    assert "has a meaning only if" in problem(term < term + 1, too_weak, closing=True)
    assert problem(term < term + 1, enough, closing=True) is None


def test_a_condition_protects_an_expectation_only_if_it_is_fixed(problem):
    def guarded(condition, term):
        return Implies(condition, term < term + 1)

    assert problem(guarded(X > 0, 1 / X), closing=True) is None
    assert problem(guarded(a > 0, E(X / a)), closing=True) is None
    assert problem(guarded(X > 0, E(1 / X)), Fixed(X), closing=True) is None
    assert "has a meaning only if" in problem(guarded(X > 0, E(1 / X)), closing=True)


@pytest.mark.parametrize("variable", [u, f])
def test_a_division_cannot_hide_in_a_definition(variable, rejection):
    claim = th.Claim("trial")
    ratio = claim.define("ratio", 1 / g(variable), of=variable)
    claim.conclude(ratio(a) < ratio(a) + 1)
    claim.proof().qed("So.")
    assert "has a meaning only if" in rejection(claim)


@pytest.mark.parametrize(
    "empty", [Eq(a, a), th.And(n > 0, ForAll(u, Implies(u > 0, u <= u))), Eq(a + 0, a, a)]
)
def test_a_conclusion_must_say_something(empty, problem):
    assert "says nothing" in problem(empty, closing=True)


def test_a_rejection_says_what_is_left(problem):
    assert problem(a > b) == "it remains to show that a > b"
    assert "in the case" in problem(abs(a) <= a)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: a * 0.5, "no floats"),
        (lambda: bool(a > 0), "no truth value"),
        (lambda: th.And(a == b, a > 0), "Write Eq"),
        (lambda: g(), "needs an argument"),
        (lambda: X(a), "not a Function"),
        (lambda: g + 1, "cannot be used as a quantity"),
        (lambda: S[k], "not an index below n"),
        (lambda: S[1], "not an index below n"),
        (lambda: th.Vector("z", 2)[2], "not an index below 2"),
        (lambda: S * v, "Use @"),
        (lambda: S + a, "does not apply"),
        (lambda: S @ th.Vector("z", p), "does not apply"),
        (lambda: th.Matrix("M", n, n) ** -1, "does not apply"),
        (lambda: th.SameLaw(S, X), "does not apply"),
        (lambda: Ne(S, v), "does not apply"),
        (lambda: ForAll(X, X > 0), "cannot be bound"),
        (lambda: ForAll(n, n > 0), "cannot be bound"),
        (lambda: Sum(u, u), "must be an Index"),
        (lambda: th.Vector("z", 0), "not a Size"),
    ],
)
def test_the_language_refuses(build, message):
    with pytest.raises(StatementError, match=message):
        build()


def test_a_condition_on_the_variable_passes_to_what_takes_its_place():
    guarded = rules.given(ForAll(u, Implies(u > 0, E(u * Y) > 0)), u, X, Y)
    assert "P(X > 0) = 1" in str(guarded)
    assert "P(X ∈ F) = 1" in str(rules.given(ForAll(f, E(f * Y) > 0), f, X, Y))


big, M = th.Real("big", extended=True), th.Matrix("M", n, p)


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (rules.at, (ForAll((f, u, f), g(f, u) > 0), [a, X, b]), "a ∈ F and b ∈ F ⟹ g(b, X) > 0"),
        (
            rules.expected,
            (ForAll(u, Implies(u > 0, Implies(Z > Y, Eq(X, u, 0)))),),
            "Y fixed and Z fixed and u > 0 and Z > Y ⟹ E[X] = E[u] = 0 for all u",
        ),
        (
            rules.expected,
            (th.Max(big, 1) >= X,),
            "P(max(big, 1) < ∞, max(big, 1) > −∞) = 1 ⟹ E[max(big, 1)] ≥ E[X]",
        ),
        (rules.expected, (X >= -1,), "E[X] ≥ E[−1]"),
        (
            rules.expected,
            (Implies(g(X) > Z, Y <= 1), (X, S)),
            "Z fixed and g(X) > Z ⟹ E[Y | X, S] ≤ E[1 | X, S]",
        ),
        (
            rules.expected,
            (ForAll((u, i), Y <= u), S[i] * t),
            "E[Y | S[i] t] ≤ E[u | S[i] t] for all u, i",
        ),
        (
            rules.summed,
            (ForAll((u, i, k), Implies(u > k, Implies(i > 0, M[i, k] > 0))), i),
            "u > k and (i > 0 for all i) ⟹ Σ_i M[i,k] > 0 for all u, k",
        ),
        (rules.summed, (ForAll(i, big <= S[i]), i), "Σ_i big ≤ Σ_i S[i]"),
        (rules.summed, (ForAll(i, Eq(S[i], big)), i), "Σ_i S[i] = Σ_i big"),
        (
            rules.one_term,
            (ForAll((i, k), M[i, k] <= a), i),
            "a − M[i,k] ≤ Σ_i (a − M[i,k]) for all k, i",
        ),
        (rules.one_term, (ForAll(i, S[i] > a), i), "S[i] − a ≤ Σ_i (S[i] − a) for all i"),
        (
            rules.given,
            (ForAll((t, u), Implies(t > 0, P(Y > u) < t * u)), u, X, (Y, Z)),
            "X is independent of (Y, Z) and t > 0 ⟹ E[1[Y > X]] < E[t X] for all t",
        ),
        (
            rules.given,
            (ForAll(u, Eq(E(u * Y), u * E(Y), Z)), u, X, Y),
            "X is independent of Y and Z fixed ⟹ E[X Y] = E[X E[Y]] = E[Z]",
        ),
    ],
)
def test_what_a_rule_gives(rule, arguments, expected):
    assert " ".join(str(rule(*arguments)).split()) == expected


@pytest.mark.parametrize(
    ("rule", "arguments", "message"),
    [
        (rules.expected, (ForAll(u, Y <= u), (Z, u * X)), "mentions a variable"),
        (rules.expected, (big <= X, Y), "may be infinite"),
        (rules.summed, (ForAll(i, S[i] < big), i), "may be infinite"),
        (rules.summed, (ForAll(i, big > S[i]), i), "may be infinite"),
        (rules.one_term, (ForAll(i, S[i] <= big), i), "may be infinite"),
        (rules.one_term, (ForAll(i, 0 <= S), i), "inequality of numbers"),
        (rules.given, (ForAll(u, E(u * Y) <= big), u, X, Y), "may be infinite"),
        (rules.given, (fair, u, big, Y), "may be infinite"),
        (rules.given, (ForAll(u, E(Y * E(u * Y)) <= 1), u, X, Y), "Each side must be one E"),
        (rules.given, (ForAll(u, th.Var(u * Y) <= 1), u, X, Y), "Each side must be one E"),
        (rules.given, (ForAll(u, Implies(E(u * Y) > 0, u > 0)), u, X, Y), "under an expectation"),
    ],
)
def test_a_rule_refuses_infinite_values_and_hidden_variables(rule, arguments, message):
    with pytest.raises(StatementError, match=message):
        rule(*arguments)
