"""When things are independent, of one law or exchangeable: on which conditions, or not at all."""

import pytest

import theorems as th
from theorems import Array, Cases, E, Eq, Exchangeable, ForAll, Independent, Ne, SameLaw, Sum
from theorems.kernel import joint
from theorems.kernel.laws import SCHEMAS, laws_for
from theorems.kernel.schemas import Site
from theorems.language import operators as ops
from theorems.support.errors import StatementError

n, p = th.Size("n"), th.Size("p")
i, j, k, u = th.Index("i", n), th.Index("j", n), th.Index("k", p), th.Variable("u")
s, t = (th.Real(name, below=n, fixed=True) for name in "st")
W, X, Y, Z, J = *map(th.Real, "WXYZ"), th.Real("J", below=n)
R, S, T, M = *(th.Vector(name, n) for name in "RST"), th.Matrix("M", n, n)
v, order = th.Vector("v", n, fixed=True), th.Vector("order", n, below=n, fixed=True)
a, g, h = th.Real("a", fixed=True), th.Function("g", fixed=True), th.Function("h")
apart, alike, longer = Independent(S), ForAll(i, SameLaw(S[i], Z)), th.Vector("L", n + 1)
iid, high, low = [apart, alike], S.where(i, v[i] > 0), S.where(i, v[i] < 0)
only = th.Index("only", 1)
OUTRIGHT, NEVER = [""], []


def each(entry):
    return Array(entry, i)


def text(node):
    return " ".join(str(node).split())


def conditions(schema, goal, facts):
    """Of each instance of the schema, which must give the goal."""
    laws = list(schema(Site(goal, (), facts, ())))
    assert all(law == goal or (law.op is ops.IMPLIES and law.args[1] == goal) for law in laws)
    return list(dict.fromkeys("" if law == goal else text(law.args[0]) for law in laws))


@pytest.mark.parametrize(
    ("goal", "facts", "expected"),
    [
        # Functions of two independent things
        (Independent(g(Y), X * E(Y)), [Independent(X, Y)], OUTRIGHT),
        (Independent(X * Z, (Y, Y)), [Independent((X, Z), Y)], OUTRIGHT),
        (Independent(h(X), Y + Z), [Independent(X, Y)], ["Z fixed and h fixed"]),
        (Independent(X + Z, Y + Z), [Independent(X, Y)], ["Z fixed"]),
        (Independent(Z, Y * Z), [Independent(X * Z, Y * Z)], NEVER),
        (Independent(X, X + Y), [Independent(X, Y)], NEVER),
        (Independent(X + Y, Y), [Independent(X, Y)], NEVER),
        (Independent(X, Y), [SameLaw(X, Y), ForAll(u, Independent(X, Y))], NEVER),
        (Independent(S[s], Y), [ForAll(i, Independent(S[i], Y))], OUTRIGHT),
        (Independent(S[J], Y), [ForAll(i, Independent(S[i], Y))], NEVER),
        (Independent(g(k, X), Y), [ForAll(i, Independent(g(i, X), Y))], NEVER),
        (Independent(S[s], T[t]), [ForAll((i, j), Independent(S[i], T[j]))], OUTRIGHT),
        # Functions of each entry
        (Independent(each(g(S[i], i))), [apart], OUTRIGHT),
        (Independent(each(S[i] * X)), [apart], ["X fixed"]),
        (Independent(each(S[i] * S[s])), [apart], NEVER),
        (Independent(each(longer[i])), [Independent(longer), Independent(S, T)], NEVER),
        (Independent(Array(S[i], j)), [apart], NEVER),
        (apart, [apart], NEVER),
        # Functions of disjoint parts
        (Independent(S[s] * E(S[t]), S[t]), [apart], ["s ≠ t"]),
        (
            Independent(g(S[0], S[s]), S[t] + S[J] * X),
            [apart],
            ["J fixed and X fixed and 0 ≠ t and 0 ≠ J and s ≠ t and s ≠ J"],
        ),
        (Independent(g(high), S[t]), [apart], ["1[v[t] > 0] = 0"]),
        (Independent(S[t], g(high)), [apart], ["1[v[t] > 0] = 0"]),
        (Independent(g(high), g(low, j)), [apart], ["1[v[j′] > 0] · 1[v[j′] < 0] = 0 for all j′"]),
        (Independent(g(S.where(i, T[i] > 0)), S[t]), [apart], ["T fixed and 1[T[t] > 0] = 0"]),
        (
            Independent(Sum(S[order[i]], i, k), Sum(S[i], i)),
            [apart],
            ["order[i′] ≠ i′′ for all i′, i′′"],
        ),
        (Independent(Sum(S[i], i, i), S[i]), [apart], ["i′ ≠ i for all i′"]),
        (
            Independent(Sum(g(S.where(i, v[i] > v[j])), j), S[j]),
            [apart],
            ["1[v[j] > v[j′]] = 0 for all j′"],
        ),
        (Independent(T[s], S[t]), [apart], ["T fixed"]),
        (Independent(E(X, given=T[s]), S[t]), [apart], ["T fixed"]),
        (Independent(g(S), S[t]), [apart], NEVER),
        (Independent(g(S.first(1)), S[t]), [apart], NEVER),
        (Independent(E(X, given=S[s]), S[t]), [apart], NEVER),
        (Independent(g(S.where(i, S[i] > 0)), S[t]), [apart], NEVER),
        (Independent(Sum(M[i][s], i), M[i][t]), [Independent(M[i])], NEVER),
        (Independent(Sum(M[i][s], j), M[i][t]), [Independent(M[i])], ["s ≠ t"]),
    ],
)
def test_independence(goal, facts, expected):
    assert conditions(joint.independent_functions, goal, facts) == expected


@pytest.mark.parametrize(
    ("goal", "facts", "expected"),
    [
        (
            SameLaw(high, S.first(p)),
            [alike],
            ["the entries of S are independent and Σ_i 1[v[i] > 0] = p"],
        ),
        (
            SameLaw(S.first(X), S.where(i, T[i] > 0)),
            [ForAll(i, SameLaw(Z, S[i]))],
            ["the entries of S are independent and T fixed and X fixed and Σ_i 1[T[i] > 0] = X"],
        ),
        (
            SameLaw(S.first(X), S.where(i, v[i] > X)),
            [alike],
            ["the entries of S are independent and X fixed and Σ_i 1[v[i] > X] = X"],
        ),
        *((SameLaw(high, other), iid, NEVER) for other in (T.first(p), low, S[s])),
        (SameLaw(S[s], S.first(p)), iid, NEVER),
        *(
            (SameLaw(high, S.first(p)), [apart, fact], NEVER)
            for fact in (
                SameLaw(S[i], Z),
                ForAll(j, SameLaw(S[i], Z)),
                ForAll(i, SameLaw(S[i], T[i])),
                ForAll(i, SameLaw(T[i], Z)),
                ForAll(i, Independent(S[i], Z)),
                ForAll(i, SameLaw(g(S[i]), Z)),
                ForAll(only, SameLaw(S[only], Z)),
            )
        ),
        *(
            (
                SameLaw(M[i].where(j, v[j] > 0), M[i].first(p)),
                [ForAll(i, SameLaw(M[i][i], z))],
                NEVER,
            )
            for z in (Z, T[i])
        ),
    ],
)
def test_a_part_of_a_sample(goal, facts, expected):
    assert conditions(joint.subsamples, goal, facts) == expected


@pytest.mark.parametrize(
    ("term", "facts", "images"),
    [
        (g(X, E(X)), [SameLaw(Y, X)], [g(Y, E(X))]),
        (X - Y, [SameLaw((X, Y), (Y, X))], [Y - X]),
        (X, [SameLaw(X, Y), SameLaw(Y, Z), Independent(X, W)], [Y, Z]),
        (Sum(g(X, i), i), [SameLaw(X, Y)], [Sum(g(Y, i), i)]),
        (g(S[s]), [alike], [g(Z)]),
        (X + Z, [SameLaw(X, Y)], []),
        (h(X), [SameLaw(X, Y)], []),
        (E(Z, given=X), [SameLaw(X, Y)], []),
        (a, [SameLaw(a, Y)], []),
        (Sum(g(X, i), i), [SameLaw(X, S[i])], []),
        (Sum(g(S[i]), i), [SameLaw(S[i], X)], []),
        (v[J], [SameLaw(J, X)], []),
    ],
)
def test_images_of_one_law(term, facts, images):
    laws = joint.equal_images(Site(SameLaw(term, W), (), facts, ()))
    assert list(laws) == [law for x in images for law in (SameLaw(term, x), SameLaw(x, term))]


@pytest.mark.parametrize(
    ("goal", "facts", "expected"),
    [
        (
            SameLaw((X, Y), (Z, W)),
            [Independent(X, Y)],
            [
                "X is independent of Y",
                "W fixed and Z fixed ⟹ Z is independent of W",
                "W fixed and Z fixed ⟹ Z is independent of W",
                "X is independent of Y and Z is independent of W and X has the law of Z and Y has the law"
                " of W ⟹ (X, Y) has the law of (Z, W)",
            ],
        ),
        (
            SameLaw((g(X), Y), (Z, W)),
            [Independent(X, Y), SameLaw(X, W)],
            [
                "g(X) is independent of Y",
                "W fixed and Z fixed ⟹ Z is independent of W",
                "W fixed and Z fixed ⟹ Z is independent of W",
                "g(X) has the law of g(W)",
                "g(W) has the law of g(X)",
                "g(X) is independent of Y and Z is independent of W and g(X) has the law of Z and Y has "
                "the law of W ⟹ (g(X), Y) has the law of (Z, W)",
            ],
        ),
        (
            SameLaw(S, T),
            [apart, SameLaw(S[i], T[i])],
            [
                "T fixed ⟹ the entries of T are independent",
                "the entries of S are independent and the entries of T are independent and (S[i′] has the"
                " law of T[i′] for all i′) ⟹ S has the law of T",
            ],
        ),
        (
            SameLaw(each(g(S[i])), T),
            iid,
            [
                "the entries of (g(S[i]) over i) are independent",
                "T fixed ⟹ the entries of T are independent",
                "g(S[i]) has the law of g(Z) for all i",
                "g(Z) has the law of g(S[i]) for all i",
                "the entries of (g(S[i]) over i) are independent and the entries of T are independent and"
                " (g(S[i]) has the law of T[i] for all i) ⟹ (g(S[i]) over i) has the law of T",
            ],
        ),
        (SameLaw((X, Y), (Z, W)), [SameLaw(X, Z)], []),
        (SameLaw((X, Y, a), (Z, W, a)), [Independent(X, Y)], []),
        (SameLaw(M, M.T), [Independent(M[i])], []),
        (SameLaw(X, Y), [Independent(X, Y)], []),
    ],
)
def test_wholes_of_independent_parts(goal, facts, expected):
    assert list(map(text, joint.product_laws(Site(goal, (), facts, ())))) == expected


def either(first, second, choice=v):
    return each(Cases((first, choice[i] > 0), otherwise=second))


three = [SameLaw(X, Y), SameLaw(Y, Z)]
turned, shuffled = SameLaw((X, Y, Z), (Y, Z, X)), SameLaw(each(S[order[i]]), S)
copy = [Independent(S, T), SameLaw(T, S)]
swapped = SameLaw((S, T), (T, S))


@pytest.mark.parametrize(
    ("goal", "facts", "expected"),
    [
        # No point may come twice
        (shuffled, iid, ["(not (i ≠ j)) or order[i] ≠ order[j] for all i, j"]),
        (
            SameLaw(each(S[s]), each(S[J])),
            iid,
            [
                "((not (i ≠ j)) or s ≠ s for all i, j) and J fixed and ((not (i ≠ j)) or J ≠ J for all i,"
                " j)"
            ],
        ),
        (SameLaw((S[s], S[t]), (S[0], S[s])), [Exchangeable(S)], ["(s ≠ t) and (0 ≠ s)"]),
        (SameLaw((S, S[t]), (S, Z)), [*iid, Independent(S, Z)], ["i ≠ t for all i"]),
        (SameLaw((X, X), (X, Y)), [SameLaw(X, Y), Independent(X, Y)], ["0 ≠ 0"]),
        (
            SameLaw(either(S[i], S[order[i]], T), S),
            iid,
            [
                "T fixed and ((not (i ≠ j)) or (not (T[i] > 0)) or (not (not (T[j] > 0))) or i ≠ order[j]"
                " for all i, j) and ((not (i ≠ j)) or (not (not (T[i] > 0))) or (not (T[j] > 0)) or "
                "order[i] ≠ j for all i, j) and ((not (i ≠ j)) or (not (not (T[i] > 0))) or (not (not "
                "(T[j] > 0))) or order[i] ≠ order[j] for all i, j)"
            ],
        ),
        (
            SameLaw(either(S[i], Z), S),
            [*iid, Independent(S, Z)],
            [
                "(not (i ≠ j)) or (not (not (v[i] > 0))) or (not (not (v[j] > 0))) or 0 ≠ 0 for all i, j"
            ],
        ),
        (SameLaw(either(S[i], T[i]), S), [*iid, *copy], OUTRIGHT),
        (
            SameLaw(Cases((X, a > 0), (Y, W > 0), otherwise=X), Y),
            [*three, Independent(X, Y)],
            ["W fixed"],
        ),
        (SameLaw(each(S[order[i]])[s], S[t]), iid, OUTRIGHT),
        # Only points, chosen without a look at them
        (SameLaw(each(S[order[i]])[J], S[t]), iid, NEVER),
        (SameLaw(either(S[i], S[order[i]], S), S), iid, NEVER),
        *((SameLaw(x, S[t]), iid, NEVER) for x in (-S[s], g(S[s]), T[s], a, X, (2 * S)[s])),
        (SameLaw(Array(S[i], i, j), Array(S[j], i, j)), iid, NEVER),
        (SameLaw(a, 2 * a), iid, NEVER),
        (SameLaw(M[s, s], M[t, t]), [SameLaw(M, M.T)], NEVER),
        (SameLaw(h(a), h(0)), [Independent(h(a), X)], NEVER),
        # The family must be i.i.d., or one exchangeable sample
        *((shuffled, facts, NEVER) for facts in ([apart], [alike], [alike, Independent(T)])),
        (shuffled, [alike, Exchangeable(T)], NEVER),
        (swapped, [*iid, *copy], OUTRIGHT),
        (swapped, [*iid, Independent(T, S), Independent(T), ForAll(i, SameLaw(T[i], Z))], OUTRIGHT),
        (swapped, [*iid, copy[0], Independent(T), ForAll(i, SameLaw(T[i], X))], NEVER),
        (swapped, [*iid, copy[0], ForAll(i, SameLaw(T[i], Z))], NEVER),
        (swapped, [*iid, copy[0], SameLaw(R, S), Independent(T)], NEVER),
        (swapped, [*iid, copy[0], SameLaw(R, S), ForAll(i, SameLaw(T[i], Z))], NEVER),
        *((swapped, [*iid, fact], NEVER) for fact in copy),
        (swapped, [apart, *copy], NEVER),
        (swapped, [Exchangeable(S), Exchangeable(T), *copy], NEVER),
        (turned, [*three, Independent((X, Y), Z), Independent(Y, X)], OUTRIGHT),
        (turned, [*three, Independent(X, (Y, Z, W)), Independent((Y, W), Z)], OUTRIGHT),
        (turned, [*three, Independent((X, Y), Z)], NEVER),
        (turned, [*three, Independent(X, Y), Independent(Y, Z), Independent(X, Z)], NEVER),
        (turned, [*three, Independent((X, Y, Z), W)], NEVER),
        (turned, [*three, SameLaw((X, Y), (Z, Z)), Independent(X, Y)], NEVER),
        (turned, [three[0], SameLaw(Z, W), Independent((X, Y), Z), Independent(X, Y)], NEVER),
        (turned, [three[1], SameLaw(X, W), Independent((X, Y), Z), Independent(X, Y)], NEVER),
    ],
)
def test_rearrangements(goal, facts, expected):
    assert conditions(joint.rearrangements, goal, facts) == expected


@pytest.mark.parametrize(
    ("vector", "facts", "expected"),
    [
        (S, iid, OUTRIGHT),
        (T, [*iid, SameLaw(S, T)], OUTRIGHT),
        (each(g(S[i], E(S[s]))), iid, OUTRIGHT),
        (each(S[i] * X), [Exchangeable(S)], ["X fixed"]),
        (each(S[i] * S[s]), [Exchangeable(S)], ["S fixed"]),
        *((each(g(S[i])), facts, NEVER) for facts in ([apart], [alike], [Exchangeable(longer)])),
        *(
            (each(S[i] * x), iid, NEVER)
            for x in (i, v[i], E(S[i]), E(X, given=Y), E(E(X, given=Y) ** 2))
        ),
        (T, iid, NEVER),
        (each(S @ M[i]), [*iid, Independent(each(S @ M[i]))], NEVER),
    ],
)
def test_exchangeable_entries(vector, facts, expected):
    assert conditions(joint.exchangeable_functions, Exchangeable(vector), facts) == expected


def test_replacing_captures_no_variable():
    for images in ({X: S[i]}, {S[i]: X}):
        with pytest.raises(StatementError, match="captured"):
            joint.replaced(Sum(S[i] * X, i), images)


def test_the_main_rule_shows_the_conditions(problem, left_open):
    goal = SameLaw((S[s], S[t]), (S[t], S[s]))
    assert problem(goal, *iid, Ne(s, t)) is None
    assert left_open(SameLaw((S[s], S[t]), (S[s], S[s])), *iid, Ne(s, t))
    assert left_open(Independent(S[s], S[t]), *iid, Eq(s, t))


def test_each_bound_variable_of_each_side_gets_its_own_name():
    pick = th.Function("pick", below=n, fixed=True)
    side = Sum(S[pick(i, j)], i, j)
    assert conditions(joint.independent_functions, Independent(side, g(side)), [apart]) == [
        "pick(i′, j′) ≠ pick(i′′, j′′) for all i′, j′, i′′, j′′"
    ]


def test_one_law_for_the_entries_of_a_matrix_makes_no_sample():
    facts = [apart, ForAll((i, j), SameLaw(M[i, j], Z))]
    assert conditions(joint.rearrangements, shuffled, facts) == NEVER


row = [Independent(M[i]), ForAll(j, SameLaw(M[i][j], Z))]


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        (Independent(g(S[i]), Y), [Independent(S[i], Y)]),
        (SameLaw(M[i].where(j, v[j] > 0), M[i].first(p)), row),
        (SameLaw(g(S[i]), g(Y)), [SameLaw(S[i], Y)]),
        (SameLaw((S[i], S[s]), (S[s], S[i])), [Exchangeable(S)]),
        (Exchangeable(M[i]), row),
        (SameLaw((g(S[i]), Y), (Z, W)), [Independent(S[i], Y)]),
    ],
)
def test_a_fact_about_a_free_index_says_nothing_of_a_bound_namesake(goal, facts):
    assert laws_for(goal, facts, ())
    assert not laws_for(th.Or(ForAll(i, goal), a > 0), facts, ())


def test_a_law_for_the_members_of_a_set_is_not_taken_at_an_index():
    f = th.Variable("f", over=th.Set("F"))
    facts = [ForAll(f, Independent(g(f, X), Y))]
    assert conditions(joint.independent_functions, Independent(g(s, X), Y), facts) == NEVER


def test_an_entry_of_a_written_out_sample_is_a_point_like_any_other():
    goal = SameLaw((each(S[order[i]])[s], S[t]), (S[s], S[t]))
    assert conditions(joint.rearrangements, goal, iid) == ["(order[s] ≠ t) and (s ≠ t)"]


def test_a_schema_that_reads_the_facts_is_not_used_under_a_binder():
    schemas = {law for laws in SCHEMAS.values() for law in laws}
    ours = [law for law in schemas if law.instances.__module__ == joint.__name__]
    assert len(ours) == 6 and all(law.of_goal for law in ours)
