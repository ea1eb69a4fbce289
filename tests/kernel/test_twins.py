"""Each law gives a true step, and not its nearest false one. The refuter gives a second opinion."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import (
    And,
    Array,
    Cases,
    Cov,
    E,
    Eq,
    Exchangeable,
    Exists,
    Exp,
    ForAll,
    Gaussian,
    Identity,
    Implies,
    Independent,
    Indicator,
    Inf,
    Inverse,
    Log,
    Ne,
    NormalCDF,
    P,
    Product,
    Rank,
    SameLaw,
    Sum,
    Sup,
    Var,
    law,
    oo,
)  # fmt: skip
from theorems.claims.builder import frozen
from theorems.evidence.mean import generator
from theorems.evidence.refuter.search import search
from theorems.running.proving import checked_proof

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, t, k = th.Index("i", n), th.Index("j", n), th.Index("t", n), th.Index("k", n + 1)
u, w, f, vector = th.Variable("u"), th.Variable("w"), th.Variable("f", over=F), th.Variable("v", p)
a, b = th.Real("a", fixed=True), th.Real("b", fixed=True)
X, Y, Z = th.Real("X"), th.Real("Y"), th.Real("Z")
S, T, x = th.Vector("S", n), th.Vector("T", n), th.Vector("x", n + 1)
A, D = th.Matrix("A", n, n, fixed=True), th.Matrix("D", n, p, fixed=True)
g, h = th.Function("g", fixed=True), th.Function("h", fixed=True, extended=True)
order, mask = th.Vector("order", n, below=n, fixed=True), th.Vector("mask", n, fixed=True)
random_order, at = th.Vector("shuffle", n, below=n), th.Real("at", below=n, fixed=True)
iid = [Independent(S), ForAll(i, SameLaw(S[i], Z))]
copy = [*iid, Independent(S, T), SameLaw(T, S)]
normal, m = Gaussian(X, a, 1), E(Y, given=X)


def injective(v):
    return ForAll((i, j), Implies(Ne(i, j), Ne(v[i], v[j])))


def either(first, second, choice=mask):
    return Array(Cases((first[i], choice[i] > 0), otherwise=second[i]), i)


def twin(true, false, *facts, by=(), lacking=None, rule=None, **options):
    """The false twin is another goal, or the same one from the facts `lacking`."""
    wrong = (true, lacking) if false is None else (false, facts)
    return pytest.param((true, facts), wrong, by, rule, options, id=str(true)[:70])


TWINS = [
    # Conditioning
    twin(
        Eq(E(2 * Y + Z, given=X), 2 * m + E(Z, given=X)), Eq(E(Y * Z, given=X), m * E(Z, given=X))
    ),
    twin(Eq(E(m), E(Y)), Eq(m, E(Y))),
    twin(Eq(E(g(X) * Y, given=X), g(X) * m), Eq(E(g(Z) * Y, given=X), g(Z) * m)),
    twin(Eq(E(g(X) * m), E(g(X) * Y)), Eq(E(g(Z) * m), E(g(Z) * Y))),
    twin(Eq(E(m * Y), E(m**2)), Eq(E(m * Y), E(Y**2))),
    twin(Eq(E(E(Y, given=(X, Z)), given=X), m), Eq(E(E(Y, given=Z), given=X), m)),
    twin(Eq(E(Y, given=(X, Z)), E(Y, given=(Z, X))), Eq(E(Y, given=(X, Z)), m)),
    twin(Eq(Var(Y), E(Var(Y, given=X)) + Var(m)), Eq(Var(Y), E(Var(Y, given=X)))),
    twin(Eq(Cov(X, Y, given=X), 0), Eq(Cov(Z, Y, given=X), 0)),
    twin(Var(Y, given=X) >= 0, Cov(Y, Z, given=X) >= 0),
    twin(Eq(m, E(Y)), None, Independent(X, Y), lacking=[Eq(Cov(X, Y), 0)]),
    twin(Eq(E(Y, given=(X, Z)), m), None, Independent((X, Y), Z), lacking=[Independent(Y, Z)]),
    twin(Eq(E(g(X) * Y), 0), Eq(E(g(Z) * Y), 0), Eq(m, 0)),
    twin(Implies(Eq(X, 0), Eq(g(X) * m, g(0) * m)), Implies(Eq(Z, 0), Eq(E(Z, given=X), 0))),
    twin(m <= E(Z, given=X), m <= E(Z), Y <= Z, rule=lambda fact: fact.expected(given=X)),
    twin(
        Implies(X > 0, m >= 0),
        None,
        Implies(X > 0, Y >= 0),
        lacking=[Implies(Z > 0, Y >= 0)],
        rule=lambda fact: fact.expected(given=X),
    ),
    twin(
        E(g(Y, X), given=X) <= g(X),
        E(g(Y, Z), given=X) <= g(Z),
        ForAll(u, E(g(Y, u), given=X) <= g(u)),
        rule=lambda fact: fact.at(X),
    ),
    twin(Eq(E(g(X)), E(g(Z))), Eq(E(abs(m)), E(abs(E(Y, given=Z)))), SameLaw(X, Z)),
    # Joint laws
    twin(
        SameLaw(S, T),
        None,
        Independent(S),
        Independent(T),
        ForAll(i, SameLaw(S[i], T[i])),
        lacking=[Independent(S), ForAll(i, SameLaw(S[i], T[i]))],
    ),
    twin(
        SameLaw((X, Y), (Z, Y)),
        None,
        Independent(X, Y),
        Independent(Z, Y),
        SameLaw(X, Z),
        lacking=[Independent(X, Y), SameLaw(X, Z)],
    ),
    twin(SameLaw(g(X) + 1, g(Z) + 1), SameLaw(X + Y, Z + Y), SameLaw(X, Z)),
    twin(SameLaw(X, Z), Eq(X, Z), SameLaw(X, Y), SameLaw(Z, Y)),
    twin(SameLaw(Array(S[order[i]], i), S), None, *iid, injective(order), lacking=iid),
    twin(
        SameLaw(Array(S[order[i]], i), S),
        SameLaw(Array(S[random_order[i]], i), S),
        *iid,
        injective(order),
        injective(random_order),
    ),
    twin(
        SameLaw(Array(S[order[i]], i), S),
        None,
        Exchangeable(S),
        injective(order),
        lacking=[iid[1], injective(order)],
    ),
    twin(
        SameLaw((Array(Cases((Z, Eq(i, at)), otherwise=S[i]), i), S[at]), (S, Z)),
        SameLaw((Array(Cases((Z, Eq(i, at)), otherwise=S[i]), i), Z), (S, Z)),
        *iid,
        Independent(S, Z),
    ),
    twin(
        SameLaw((either(S, T), either(T, S)), (S, T)),
        SameLaw((either(S, T), either(S, T)), (S, T)),
        *copy,
    ),
    twin(SameLaw(either(S, T), S), SameLaw(either(S, T, S), S), *copy),
    twin(Exchangeable(S), None, *iid, lacking=iid[:1]),
    twin(Exchangeable(Array(g(S[i]), i)), Exchangeable(Array(g(S[i], i), i)), Exchangeable(S)),
    twin(Independent(Array(g(S[i], i), i)), Independent(Array(g(S[i], S[0]), i)), Independent(S)),
    twin(
        Independent(S[at], Array(S[order[i]], i)),
        None,
        Independent(S),
        ForAll(i, Ne(order[i], at)),
        lacking=[Independent(S)],
    ),
    twin(
        Independent(X, (Y, Z)),
        None,
        Independent((X, Y), Z),
        Independent(X, Y),
        lacking=[Independent(Y, Z), Independent(X, Y), Independent(X, Z)],
        by=[law("regrouping", X=X, Y=Y, C=Z)],
    ),
    # Gaussian laws
    twin(
        Eq(E(X**2), a**2 + 1), Eq(E(X**2), 1), normal, by=[law("gaussian-moments", X=X, m=a, v=1)]
    ),
    twin(
        Gaussian(2 * X - 1, 2 * a - 1, 4),
        Gaussian(2 * X - 1, 2 * a - 1, 2),
        normal,
        by=[law("gaussian-affine", X=X, m=a, v=1, a=2, c=-1)],
    ),
    twin(
        Eq(P(X <= a), Fraction(1, 2)),
        Eq(P(X <= 0), Fraction(1, 2)),
        normal,
        by=[law("gaussian-cdf", X=X, m=a, v=1)],
    ),
    twin(
        Eq(NormalCDF(a) + NormalCDF(-a), 1),
        Eq(NormalCDF(a), NormalCDF(-a)),
        by=[law("normal-cdf-symmetric").at(a)],
    ),
    twin(
        Independent(X - g(Y), Y),
        Independent(X, Y),
        Gaussian(X, g(Y), 1, given=Y),
        by=[law("gaussian-residual", X=X, M=g(Y), v=1, C=Y)],
    ),
    # Sums, products and induction
    twin(
        Eq(Sum(x[t + 1] - x[t], t), x[n] - x[0]),
        Eq(Sum(x[t + 1] - x[t], t), x[n]),
        by=[law("telescoping", z=x)],
    ),
    twin(
        Eq(Sum(Indicator(i <= j), i), Sum(Indicator(i < j + 1), i)),
        Eq(Sum(Indicator(i <= j), i), Sum(Indicator(i < j), i)),
        ForAll(i, Eq(Indicator(i <= j), Indicator(i < j + 1))),
    ),
    twin(ForAll((i, j), Implies(i < j, i + 1 <= j)), Implies(a < b, a + 1 <= b)),
    twin(
        ForAll(k, x[k] <= x[0] + k),
        ForAll(k, x[k] <= k),
        ForAll(t, x[t + 1] <= x[t] + 1),
        induction=k,
    ),
    twin(ForAll(k, a**k >= 1), None, a >= 1, lacking=[], induction=k),
    twin(Eq(Product(a, i), a**n), Eq(Product(a, i), a * n)),
    twin(Eq(a ** (n + 1), a * a**n), Eq(a ** (b + 1), a * a**b)),
    twin(
        Eq(E(Product(S[i], i)), Product(E(S[i]), i)),
        None,
        Independent(S),
        lacking=[],
        by=[law("independent-product", x=S)],
    ),
    twin(
        Product(S[i], i) <= Product(T[i], i),
        None,
        ForAll(i, And(S[i] >= 0, S[i] <= T[i])),
        lacking=[ForAll(i, S[i] <= T[i])],
        by=[law("product-increasing", x=S, y=T)],
    ),
    # Witnesses, events and suprema
    twin(ForAll(u, Exists(w, w > u)), ForAll(u, Exists(w, And(w > u, w < 0))), witness=u + 1),
    twin(
        Implies(X > 0, Eq(Indicator(Exists(u, And(u > 0, g(u) > Y))), 1)),
        Eq(Indicator(Exists(u, And(u > 0, g(u) > Y))), 1),
        g(X) > Y,
    ),
    twin(Indicator(ForAll(f, g(f) > X)) <= Indicator(g(a) > X), None, th.In(a, F), lacking=[]),
    twin(Sup(2 * u - u**2, u) <= 1, Sup(2 * u - u**2, u) <= 0, ForAll(u, (u - 1) ** 2 >= 0)),
    twin(Sup(g(u), u) >= g(a), Sup(g(u), u) < oo),
    twin(Inf(g(u), u) <= g(a), Inf(g(u), u) >= g(a)),
    # Infinite values
    twin(X < oo, h(X) < oo),
    twin(Eq(oo + a, oo), oo + 1 > oo),
    twin(h(a) + 1 >= h(a), h(a) + 1 > h(a)),
    twin(Implies(h(a) < oo, h(a) - 1 < oo), Eq(h(a) - h(a), 0)),
    twin(Eq(-2 * oo, -oo), Eq(a * oo, oo)),
    # Matrices and calculus
    twin(Eq(Inverse(A) @ (A @ S), S), None, Eq(Rank(A), n), lacking=[], by=[law("inverse", A=A)]),
    twin(
        Exists(vector, Eq(D.T @ D @ vector, D.T @ S)),
        Exists(vector, Eq(D @ vector, S)),
        by=[law("normal-equations", D=D, y=S)],
    ),
    twin(
        Eq(Rank(Identity(n)), n),
        Eq(Rank(A), n),
        by=[law("left-inverse", A=Identity(n), B=Identity(n))],
    ),
    twin(
        Implies(a >= 0, Log(1 + a) <= a),
        Implies(a >= 0, Log(1 + a) <= a / 2),
        by=[law("mean-value", f=lambda z: Log(1 + z), a=0, b=a, bound=1)],
    ),
    twin(
        Implies(a <= 0, Exp(a) <= 1 + a + a**2 / 2),
        Exp(a) <= 1 + a + a**2 / 2,
        ForAll(u, Implies(u <= 0, Exp(u) <= 1)),
        by=[law("taylor", f=Exp, a=0, b=a, bound=1)],
    ),
    twin(Eq(1 / (1 + 1 / a), a / (a + 1)), Eq(1 / (1 + 1 / a), 1 / (a + 1)), a > 0),
]


@pytest.mark.parametrize(("true", "false", "by", "rule", "options"), TWINS)
def test_twins(stated, true, false, by, rule, options):
    def checked(goal, facts):
        claim, cites = stated(goal, *facts)
        cites[:1] = map(rule, cites[:1]) if rule else cites[:1]
        claim.proof().step(goal, "So.", by=[*cites, *by], **options)
        return frozen(claim).main

    assert checked_proof(checked(*true)).rejection is None
    assert search(checked(*true).statement, generator(0), 3000).outcome != "refuted"
    rejection = checked_proof(checked(*false)).rejection
    assert "it remains to show" in rejection or "leave a case open" in rejection


def test_a_null_set_may_not_depend_on_a_variable(left_open, problem):
    # Where X has no atoms, 1[X = u] is independent of X for each u, and at u = X it is 1.
    hit = Indicator(Eq(X, u))
    assert left_open(
        ForAll(u, Eq(E(g(Y, u), given=X), E(g(Y, u)))), ForAll(u, Independent(g(Y, u), X))
    )
    assert left_open(ForAll(u, Eq(hit, P(Eq(X, u)))), ForAll(u, Independent(hit, X)))
    assert problem(ForAll(u, Eq(E(g(Y, u), given=X), E(g(Y, u)))), Independent(Y, X)) is None


def test_nor_through_a_lemma(stated, rejection):
    lemma, (apart,) = stated(Eq(m, E(Y)), Independent(Y, X))
    lemma.proof().qed("Drop the condition.", by=[apart])
    claim, (each,) = stated(X >= X - 1, ForAll(u, Independent(Indicator(Eq(X, u)), X)))
    claim.proof().lemma(lemma, "For each u.", by=[each], Y=Indicator(Eq(X, u)))
    assert "could differ for each value of u" in rejection(claim)


@pytest.mark.parametrize(
    ("inner", "exists"), [(Exp(2 * X), True), (X**8 + 1, True), (Exp(X**2), False), (Y**2, False)]
)
def test_under_a_named_law_an_expectation_must_be_shown_to_exist(stated, rejection, inner, exists):
    claim, (law_of_X,) = stated(E(inner) >= 0, normal)
    claim.proof().qed("It is not negative.", by=[law_of_X])
    assert (rejection(claim) is None) if exists else "must be shown to exist" in rejection(claim)


def test_a_fixed_supposition_holds_under_e_and_a_random_one_does_not(stated, rejection):
    for condition, follows in ((a > 0, True), (Z > 0, False)):
        claim, (fact,) = stated(Implies(condition, E(X) >= 0), Implies(condition, X >= 0))
        proof = claim.proof()
        with proof.suppose(condition, "Suppose so.") as supposed:
            sign = proof.step(X >= 0, "Then.", by=[fact, supposed])
            mean = proof.step(E(X) >= 0, "Average.", by=[sign.expected()])
        proof.qed("That is it.", by=[mean])
        assert (rejection(claim) is None) == follows


def test_a_step_keeps_its_supposition_after_the_block(stated, rejection):
    for goal, follows in (
        (ForAll(u, Implies(u > 1, u**2 > 1)), True),
        (ForAll(u, u**2 > 1), False),
    ):
        claim, _ = stated(goal)
        proof = claim.proof()
        with proof.suppose(u > 1, "Take any.", any=u) as large:
            square = proof.step(u**2 > 1, "Multiply.", by=[large])
        proof.qed("So.", by=[square, large])
        assert (rejection(claim) is None) == follows


def test_a_suppositions_variable_is_new_and_stays_inside(stated, rejection):
    claim, (positive,) = stated(ForAll(a, a > 0), a > 0)
    with (proof := claim.proof()).suppose(None, "Take any.", any=a):
        proof.step(a > 0, "By assumption.", by=[positive])
    assert "already in use" in rejection(claim)
    claim, _ = stated(X >= X - 1)
    with (proof := claim.proof()).suppose(None, "Take any.", any=u):
        proof.let("c", u, "a copy")
    assert "u is not a symbol" in rejection(claim)


def test_a_witness_depends_on_what_its_formula_does(stated, rejection):
    claim, (larger,) = stated(Exists(w, w > X + 1), ForAll(u, Exists(w, w > u)))
    proof = claim.proof()
    above, fact = proof.obtain(
        "above", Exists(w, w > X + 1), "There is one.", by=[larger.at(X + 1)]
    )
    proof.qed("Take it.", by=[fact], witness=above)
    assert rejection(claim) is None and not above.fixed
    claim, (larger,) = stated(Exists(w, ForAll(u, w > u)), ForAll(u, Exists(w, w > u)))
    proof = claim.proof()
    above, fact = proof.obtain("above", ForAll(u, Exists(w, w > u)), "Choose one.", by=[larger])
    proof.qed("Take it.", by=[fact], witness=above)
    assert "u is not a symbol" in rejection(claim)


def test_a_supremum_that_only_the_proof_mentions_needs_a_bound(stated, rejection):
    top = Sup(g(f), f)
    for facts, follows in (([ForAll(f, g(f) <= 1), th.In(a, F)], True), ([th.In(a, F)], False)):
        claim, cites = stated(X >= X - 1, *facts)
        proof = claim.proof()
        bounded = proof.use(law("supremum", of=top, bound=1), "It is bounded.", by=cites)
        proof.step(And(g(a) <= top, top <= 1), "So.", by=[bounded, *cites])
        assert (rejection(claim) is None) == follows


@pytest.mark.parametrize(
    ("goal", "condition"),
    [(h(a) - h(b) <= oo, "∞"), (Exp(h(a)) > 0, "∞"), (Eq(Inverse(A) - Inverse(A), 0), "rank")],
)
def test_a_conclusion_must_have_a_value(problem, goal, condition):
    assert "has a meaning only if" in (why := problem(goal, closing=True)) and condition in why


def test_a_remark_is_a_lemma(stated):
    source, _ = stated(X**2 >= 0)
    remark = source.remark("plus-one", "A square plus 1.")
    remark.conclude(X**2 + 1 > 0)
    for part in (source, remark):
        part.proof().qed("A square.")
    claim = th.Claim("user")
    claim.conclude(g(Y) ** 2 + 2 > 1)
    proof = claim.proof()
    proof.qed("Add 1.", by=[proof.lemma(remark, "The remark.", X=g(Y))])
    result = th.verify(claim, effort="quick")["user"]
    assert (result.verdict, result.lemmas[0].id) == ("proved", "trial/plus-one")
