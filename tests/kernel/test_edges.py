"""False claims whose proofs go wrong in one subtle place: a captured name, a null set, an infinity."""

import pytest

import theorems as th
from theorems import And, E, Eq, Exists, Exp, ForAll, Implies, Independent, P, SameLaw, law

X, Y, Z, U, V, W = (th.Real(name) for name in "XYZUVW")
a, u, v, n = th.Real("a", fixed=True), th.Variable("u"), th.Variable("v"), th.Size("n")
i, j = th.Index("i", n), th.Index("j", n)
HEAVY, LIGHT, NORMAL = Exp(X**2), Exp(2 * u * X - u**2), th.Gaussian(X, 0, 1)


def test_a_witness_is_not_named_like_a_variable_around_it(stated, rejection):
    claim, _ = stated(Eq(a, 0))
    proof = claim.proof()
    some = proof.step(Exists(v, Eq(v, 0)), "Take 0.", witness=0)
    _, fact = proof.obtain("u", ForAll(u, Exists(v, Eq(v, 0))), "Name it.", by=[some])
    proof.qed("At a.", by=[fact.at(a)])
    assert "the name u is already in use" in rejection(claim)


def test_an_equal_law_moves_the_whole_tuple_or_nothing(left_open):
    event = Exp(X + 1) > 2
    assert left_open(
        Eq(P(And(event, Z > 0)), P(And(event, W > 0))), SameLaw((X + 1, Z), (U + 1, W))
    )


def test_a_fact_about_one_position_is_not_about_all(left_open, problem):
    S, T, M = th.Vector("S", n), th.Vector("T", n), th.Matrix("M", n, n)
    assert left_open(SameLaw(S, T), Independent(S), Independent(T), SameLaw(S[i], T[i]))
    assert not problem(
        SameLaw(S, T), Independent(S), Independent(T), ForAll(i, SameLaw(S[i], T[i]))
    )
    for word in (Independent, th.Exchangeable):
        assert left_open(word(th.Array(M[j, j], j)), word(th.Array(M[i, j], j)))


@pytest.mark.parametrize(
    "about",
    [
        th.Fixed,
        lambda B: Independent(B, X),
        lambda B: SameLaw((B, X), (X, X)),
        lambda B: E(X, given=B),
    ],
)
def test_no_law_is_about_the_finite_part_alone(about):
    with pytest.raises(th.UsageError, match="may be infinite"):
        about(th.Cases((th.oo, Y > 0), otherwise=0))


def test_a_sample_that_is_written_out_keeps_its_own_positions(left_open, problem):
    later = th.Array(th.Vector("T", n + 2)[(k := th.Index("k", n + 1)) + 1], k)
    assert left_open(Independent(th.Sum(later[k], k), later[0]), Independent(later))
    assert not problem(Independent(th.Sum(later[i + 1], i), later[0]), Independent(later))


@pytest.mark.parametrize("name", ["mean-value", "taylor"])
@pytest.mark.parametrize(("f", "bound"), [(lambda z: th.oo * -z + th.oo * z, 0), (Exp, th.oo)])
def test_calculus_is_about_real_numbers(stated, rejection, name, f, bound):
    claim, _ = stated(a > 1)
    claim.proof().qed("∞ ≤ −∞.", by=[law(name, f=f, a=0, b=-1, bound=bound)])
    assert "may be infinite" in rejection(claim)


def test_a_real_symbol_is_not_written_out_as_an_extended_term(left_open):
    g, big = th.Function("g", fixed=True), th.Real("big", fixed=True, extended=True)
    assert left_open(a * big < th.oo, Eq(a, th.Sup(g(u), u)), a > 0, a < th.oo)


def bounds(proof, normal):
    """HEAVY ≥ LIGHT and E LIGHT ≥ u for all u. Both are true, so HEAVY has no mean."""
    square = proof.step(ForAll(u, (X - u) ** 2 >= 0), "A square.")
    with proof.suppose(None, "Any u.", any=u):
        grows = law("exp-increasing").at(2 * u * X - u**2, X**2)
        low = proof.step(LIGHT <= HEAVY, "exp grows.", by=[grows, square.at(u)])
        sum_law = law("exp-of-sum").at(2 * u * X, -(u**2))
        split = proof.step(Eq(LIGHT, Exp(2 * u * X) * Exp(-(u**2))), "Split.", by=[sum_law])
        mgf = proof.use(law("gaussian-exp", X=X, m=0, v=1), "Its law.", by=[normal])
        mean = proof.step(
            Eq(E(LIGHT), Exp(2 * u**2) * Exp(-(u**2))), "So.", by=[split.expected(), mgf.at(2 * u)]
        )
        laws = [law("exp-of-sum").at(2 * u**2, -(u**2)), law("exp-above-tangent").at(u**2)]
        large = proof.step(
            E(LIGHT) >= u, "So.", by=[mean, *laws, proof.step((u - 1) ** 2 >= 0, "A square.")]
        )
    return low, large


member = th.Variable("f", over=th.Set("F"))


@pytest.mark.parametrize(
    "idle",
    [
        E(HEAVY, given=X) >= 0,
        ForAll(member, HEAVY <= 1),
        ForAll(member, E(HEAVY) >= member),
        Implies(a > a, E(HEAVY) >= 0),
    ],
    ids=str,
)
def test_an_idle_assumption_gives_no_mean_under_a_named_law(stated, rejection, idle):
    claim, (normal, _) = stated(E(X) > 5, NORMAL, idle)
    low, large = bounds(proof := claim.proof(), normal)
    proof.qed("Too large.", by=[low.at(E(HEAVY) + 1).expected(), large.at(E(HEAVY) + 1)])
    assert "must be shown to exist" in rejection(claim)


def test_a_lemmas_unused_definition_hides_no_mean(stated, rejection):
    g = th.Function("g")
    lemma, (below, large) = stated(a > 5, ForAll(u, g(u) <= Y), ForAll(u, E(g(u)) >= u))
    lemma.define("mean", E(Y))
    lemma.proof().qed("So.", by=[below.at(E(Y) + 1).expected(), large.at(E(Y) + 1)])
    assert rejection(lemma) is None
    claim, (normal,) = stated(E(X) > 5, NORMAL)
    proof = claim.proof()
    values = {"Y": HEAVY, "g": lambda t: Exp(2 * t * X - t**2), "a": E(X)}
    proof.qed("So.", by=[proof.lemma(lemma, "Known.", by=bounds(proof, normal), **values)])
    assert "must be shown to exist" in rejection(claim)


def test_nor_does_a_cited_definition(stated, rejection):
    claim, (normal,) = stated(E(X) > 5, NORMAL)
    m, d = claim.define("m", E(HEAVY)), claim.define("d", E(abs(HEAVY - LIGHT)), of=u)
    low, large = bounds(proof := claim.proof(), normal)
    with proof.suppose(None, "Any u.", any=u):
        sign = proof.step(Eq(abs(HEAVY - LIGHT), HEAVY - LIGHT), "Its sign.", by=[low])
        positive = proof.step(d(u) >= 0, "A mean of sizes.", by=[d])
        linear = proof.step(Eq(d(u), m - E(LIGHT)), "Linearity.", by=[d, m, sign])
    proof.qed("So.", by=[fact.at(m + 1) for fact in (positive, linear, large)])
    assert "must be shown to exist" in rejection(claim)


def test_a_tuple_does_not_shift_the_tuples_of_a_lemma(stated, rejection):
    lemma, facts = stated(Eq(P(Y <= 0), P(V <= 0)), SameLaw((X, Y), (U, V)))
    lemma.proof().qed("Equal laws.", by=facts)
    claim, _ = stated(Eq(P(Z <= 0), P(W <= 0)))
    claim.proof().lemma(lemma, "Marginals.", X=(Z, W), Y=Z, U=Z, V=(W, Z))
    assert "compares a tuple" in rejection(claim)


def test_being_fixed_off_a_null_set_does_not_hold_for_all_values_at_once(stated, rejection):
    g = th.Function("g", fixed=True)
    lemma, (function, apart) = stated(th.Fixed(Y), Eq(Y, g(X)), Independent(Y, X))
    proof = lemma.proof()
    dropped = proof.step(Eq(E(Y, given=X), E(Y)), "Independence.", by=[apart])
    known = proof.step(Eq(Y, E(Y, given=X)), "It is known.", by=[function])
    m = proof.let("m", E(Y), "the mean")
    proof.qed("So.", by=[proof.step(Eq(Y, m), "So.", by=[dropped, known, m])])
    assert rejection(lemma) is None
    hit = th.Indicator(Eq(X, u))
    claim, (each,) = stated(P(X > 0) > 5, ForAll(u, Independent(hit, X)))
    with (proof := claim.proof()).suppose(None, "Any u.", any=u):
        proof.lemma(lemma, "Known.", by=[each.at(u)], Y=hit, g=lambda t: th.Indicator(Eq(t, u)))
    assert "holds off a null set" in rejection(claim)


@pytest.mark.parametrize(
    ("kept", "shown"),
    [(lambda i: th.Eq(i, i), "1 = 1"), (lambda i: th.Ne(i, 0), "1 − 1[i = 0] = 1")],
)
def test_a_rejection_shows_a_subsample_whose_condition_was_simplified(problem, kept, shown):
    size = th.Size("n")
    place, sample, rule = th.Index("i", size), th.Vector("S", size), th.Function("A", fixed=True)
    message = problem(th.Independent(rule(sample.where(place, kept(place))), th.Real("Z")))
    assert message == f"it remains to show that A(S[i] : {shown}) is independent of Z"
