"""What a step may take from a supposition, a witness or an implication, and what it may not."""

import pytest

import theorems as th
from theorems import And, E, Eq, Exists, ForAll, Implies, In, Independent, SameLaw
from theorems.claims.builder import frozen
from theorems.running.proving import checked_proof

F = th.Set("F")
u, t, f = th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
g, h = th.Function("g", fixed=True), th.Function("h")
IDLE = And(g(a, b, X, Y, Z) > h(a), In(a, F))


def lines(claim):
    return checked_proof(frozen(claim).main).lines


def accepted(claim):
    """A 1 for each accepted line, and a 0 for each that does not follow."""
    assert all("remains to show" in line.problem for line in lines(claim) if line.problem)
    return "".join("0" if line.problem else "1" for line in lines(claim))


@pytest.mark.parametrize(("symbol", "expected"), [(a, "1111111"), (Z, "1100010")])
def test_only_what_a_fixed_supposition_gives_holds_on_every_outcome(symbol, expected, stated):
    lemma, _ = stated(Y > -1, Eq(Y, 0))
    claim, (fact,) = stated(IDLE, Implies(symbol > 0, Eq(X * Y, 0)))
    with (proof := claim.proof()).suppose(symbol > 0, "Suppose so.") as supposed:
        zero = proof.step(Eq(X * Y, 0), "Then.", fact, supposed)
        proof.step(Eq(E(X * Y), 0), "Under E.", zero)
        proof.step(Eq(E(X * Y), 0), "Averaged.", zero.expected())
        proof.lemma(lemma, "A lemma.", zero, supposed, Y=X * Y)
        proof.step(Eq(2 * X * Y, 0), "On this outcome.", zero)
        proof.step(E(symbol) > 0, "The supposition itself.", supposed.expected(), supposed)
    assert accepted(claim) == expected


def test_a_fixed_supposition_inside_a_random_one(stated):
    lemma, _ = stated(a > -1, a > 0)
    claim, _ = stated(IDLE)
    with (proof := claim.proof()).suppose(Z > 0, "At random."):
        with proof.suppose(a > 0, "Fixed.") as fixed:
            proof.lemma(lemma, "It holds on every outcome.", fixed)
            product = proof.step(a * Z > 0, "Both.", fixed)
        proof.step(a > 0, "Not outside it.", fixed)
        proof.step(a * Z > 0, "Nor this.", product)
        proof.step(Implies(a > 0, a * Z > 0), "But this.", product)
    proof.step(Implies(a > 0, a * Z > 0), "Not outside both.", product)
    assert accepted(claim) == "11110010"


def test_a_fixed_step_under_a_random_supposition_is_conditional_on_it(stated):
    lemma, _ = stated(a > -1, a > 0)
    claim, (fact,) = stated(IDLE, Implies(Z > 0, a > 0))
    with (proof := claim.proof()).suppose(Z > 0, "At random."):
        proof.lemma(lemma, "Not on every outcome.", proof.step(a > 0, "Here.", fact))
    assert accepted(claim) == "110"


def test_a_local_fact_at_a_value_stays_local(stated):
    claim, (fact,) = stated(IDLE, ForAll(u, Implies(Z > 0, Eq(h(u) * X, 0))))
    with (proof := claim.proof()).suppose(Z > 0, "At random."):
        each = proof.step(ForAll(u, Eq(h(u) * X, 0)), "Here.", fact)
        proof.step(Eq(h(a) * X, 0), "Here.", each.at(a))
        proof.step(Eq(E(h(a) * X), 0), "Not under E.", each.at(a))
    assert accepted(claim) == "1110"


def test_one_block_takes_nothing_from_another(stated):
    claim, _ = stated(IDLE)
    with (proof := claim.proof()).suppose(u > 1, "Large.", any=u) as large:
        positive = proof.step(u > 0, "So.", large)
    with proof.suppose(None, "Any.", any=(u, f)):
        proof.step(u > 0, "Not this u.", positive, large)
        proof.step(In(f, F), "A member.")
        proof.step(In(u, F), "No member.")
    assert accepted(claim) == "111010"
    assert lines(claim)[1].formula == ForAll(u, Implies(u > 1, u > 0))


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ([a > 0, b > 0, X > 0], "1"),
        ([b > 0, X > 0], "0"),
        ([a > 0, X > 0], "0"),
        ([a > 0, b > 0], "0"),
    ],
)
def test_each_condition_of_an_implication_is_shown(facts, expected, stated):
    nested = ForAll(u, Implies(And(a > 0, b > 0), Implies(X > 0, h(u) > 0)))
    claim, (used, *cites) = stated(IDLE, nested, *facts)
    claim.proof().use(used, "So.", by=cites)
    assert accepted(claim) == expected and lines(claim)[0].formula == ForAll(u, h(u) > 0)


def test_a_condition_is_shown_for_every_value(stated):
    claim, (used, fact) = stated(IDLE, ForAll(u, Implies(u > 0, h(u) > 0)), u > 0)
    claim.proof().use(used, "Only this u is positive.", by=[fact])
    assert accepted(claim) == "0"


def test_a_name_is_new_among_variables_and_witnesses_too(stated):
    claim, (some,) = stated(IDLE, Exists(u, u > X))
    proof = claim.proof()
    with proof.suppose(None, "Any.", any=t):
        proof.let("t", 1, "Taken.")
        proof.obtain("t", Exists(u, u > X), "Taken.", by=[some])
        with proof.suppose(None, "Taken.", any=t):
            pass
    for name in ("a", "new", "new"):
        proof.obtain(name, Exists(u, u > X), "So.", by=[some])
    proof.obtain("wish", Exists(u, u * u < 0), "Wishful.")
    proof.step(Exists(u, u >= t), "An unknown witness.", witness=t)
    proof.step(Exists(u, u * u >= 0), "An unknown witness.", witness=t)
    problems = [line.problem or "" for line in lines(claim)]
    assert [k for k, problem in enumerate(problems) if "already in use" in problem] == [
        1,
        2,
        3,
        4,
        6,
    ]
    assert [k for k, problem in enumerate(problems) if not problem] == [0, 5]


def test_notation_outlives_its_block(stated):
    claim, _ = stated(IDLE)
    with (proof := claim.proof()).suppose(a > 0, "Suppose so."):
        twice = proof.let("twice", 2 * a, "Notation.")
    proof.step(Eq(twice, a + a), "So.", twice)
    assert accepted(claim) == "111" and lines(claim)[1].formula == Eq(twice, 2 * a)


def test_a_blocks_variable_counts_as_any_value_for_a_null_set(stated):
    for variable in (u, th.Index("i", 20)):
        claim, (fact,) = stated(IDLE, ForAll(variable, Independent(h(variable), X)))
        with (proof := claim.proof()).suppose(None, "Any.", any=variable):
            mean = Eq(E(h(variable), given=X), E(h(variable)))
            proof.step(mean, "Drop it.", fact.at(variable))
        assert accepted(claim) == ("10" if variable == u else "11")


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        ([Implies(And(a > 0, b > 0), th.Fixed(X)), a > 0], a > 0, Eq(E(X), X)),
        ([Implies(And(a > 0, b > 0), th.Fixed(X)), a > 0, b > 0], Eq(E(X), X), Eq(E(Y), Y)),
        ([th.Or(a > 0, b > 0), a > 0], a > 0, b > 0),
        ([th.Fixed(X, Y + Z)], th.Fixed(Y + Z), th.Fixed(Y)),
        ([th.Fixed(X), Eq(X, Y)], Eq(E(Y), Y), Eq(E(Z), Z)),
        ([Eq(X, 2 * Y), Independent(Y, Z)], Independent(X, Z), Independent(X, Y)),
        ([Eq(X, g(Y)), Eq(Z, g(h(a))), SameLaw(Y, h(a))], SameLaw(X, Z), SameLaw(X, Y)),
        ([Eq(X, a, b, Y)], Eq(b, a, Y, X), Eq(X, a, Y, Z)),
        ([u > 0], ForAll(t, t * t + u > 0), ForAll(u, u > 0)),
        ([], ForAll(u, Implies(u > 0, u > -1)), ForAll(u, Implies(u > 0, ForAll(u, u > -1)))),
        ([In(a, F)], ForAll(f, In(f, F)), ForAll(u, In(u, F))),
        ([a > 0], Implies(b > 0, And(a > 0, b > 0)), Implies(b > 0, And(a > 0, b > 1))),
    ],
)
def test_how_the_main_rule_prepares_a_step(facts, true, false, problem, left_open):
    assert problem(true, *facts) is None
    assert left_open(false, *facts)


def test_only_an_equation_is_a_chain(problem, left_open):
    assert left_open(th.Gaussian(X, -1, -1), Eq(X, -1))
    assert left_open(th.Fixed(X, Y, Z), Eq(X, Y, Z))
    assert problem(th.Or(a > 0, a < 0, Eq(a, 0))) is None


@pytest.mark.parametrize("variables", [(u,), (u, t), (t, u)])
def test_no_condition_is_dropped_for_all_numbers_at_once(variables, left_open):
    goal = ForAll(variables, Eq(E(h(u), given=X), E(h(u))))
    assert left_open(goal, ForAll(u, Independent(h(u), X)))


def test_the_variable_of_a_block_cannot_be_defined_from_outside_it(stated, rejection):
    claim, _ = stated(a > 0)
    proof, outside = claim.proof(), claim.proof()
    with proof.suppose(None, "Any.", any=u):
        positive = proof.step(u > 0, "By definition.", outside.let("u", 1, "one"))
    proof.qed("So.", positive.at(a))
    assert "the name u is already in use" in rejection(claim)
