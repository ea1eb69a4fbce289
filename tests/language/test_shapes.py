"""Which arguments each operator takes, what comes out, and whether that may be infinite."""

import itertools
from functools import partial

import pytest

import theorems as th
from theorems import Cases, Sum, Sup, oo
from theorems.language import operators as ops
from theorems.language.terms import Number, make
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, k, u, f = th.Index("i", n), th.Index("k", p), th.Variable("u"), th.Variable("f", over=F)
a, v, B = th.Real("a"), th.Vector("v", n), th.Matrix("B", n, p)
POOL = {"0": Number(0), "a": a, "v": v, "w": th.Vector("w", p), "A": th.Matrix("A", n, n), "B": B}
big, g, h = th.Real("big", extended=True), th.Function("g"), th.Function("h", extended=True)
NUMBERS = "00 0a a0 aa"
ALIKE = f"{NUMBERS} vv ww AA BB"

# The operators, what precedes the arguments, and all that fit, each with the result's shape.
FITS = [
    ("add sub", (), f"{NUMBERS} vv:n ww:p AA:nn BB:np"),
    ("neg E", (), "0 a v:n w:p A:nn B:np"),
    (
        "mul",
        (),
        f"{NUMBERS} 0v:n 0w:p 0A:nn 0B:np av:n aw:p aA:nn aB:np"
        " v0:n w0:p A0:nn B0:np va:n wa:p Aa:nn Ba:np",
    ),
    ("div", (), f"{NUMBERS} v0:n w0:p A0:nn B0:np va:n wa:p Aa:nn Ba:np"),
    ("pow max min cov ne", (), NUMBERS),
    ("abs exp log sqrt normal_cdf var", (), "0 a"),
    ("matmul", (), "vv ww vA:n vB:p Av:n Bw:n AA:nn AB:np"),
    ("transpose", (), "A:nn B:pn"),
    ("trace", (), "A"),
    ("inverse", (), "A:nn"),
    ("rank", (), "A B"),
    ("norm2", (), "0 a v w A B"),
    ("part", (), "vv ww"),
    ("first", (), "v0 va w0 wa"),
    ("eq le lt ge gt", (), f"{ALIKE} 0v 0w 0A 0B v0 w0 A0 B0"),
    ("samelaw", (), ALIKE),
    ("independent exchangeable", (), "v w"),
    ("gaussian", (a,), NUMBERS),
    ("gaussian", (v,), "0A vA"),
    ("sum", (k,), "0 a v:n w:p A:nn B:np"),
    ("product sup inf", (k,), "0 a"),
    ("array", (k,), "0:p a:p v:pn w:pp"),
]


@pytest.mark.parametrize(("names", "first", "fits"), FITS)
def test_exactly_these_shapes_fit(names, first, fits):
    expected = dict(fit.partition(":")[::2] for fit in fits.split())
    for op in map(ops.ALL.get, names.split()):
        found = {}
        for letters in itertools.product(POOL, repeat=len(next(iter(expected)))):
            if (shape := op.shape(*first, *map(POOL.get, letters))) is not None:
                found["".join(letters)] = "".join(size.name for size in shape)
        assert found == expected, op


def test_entries_and_values_have_the_shape_that_is_left():
    assert (B[i].shape, B[i, k].shape, v[i].shape) == ((p,), (), ())
    assert th.Function("g", n, p)(a).shape == (n, p)
    assert th.Identity(1 + n).shape == (1 + n, 1 + n)
    assert th.E(v, given=B).shape == (n,)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: a[0], r"'entry' does not apply to 'a' \(a number\) and '0' \(a number\)\.$"),
        (lambda: v[i, i], "does not apply"),
        (lambda: v[()], "does not apply"),
        (lambda: B[i, i], "not an index below p"),
        (lambda: v[th.Vector("order", n, below=n)], "not an index below n"),
        (lambda: th.Identity(a), "does not apply"),
        (lambda: v <= 1, "does not apply"),
        (lambda: v <= -1, "does not apply"),
        (lambda: Sup(B, i), r"apply to 'B' \(n × p\)\.$"),
        (lambda: th.Gaussian(B, B, 1), "does not apply"),
        (lambda: th.SameLaw((a, v), (v, a)), "does not apply"),
        (lambda: th.SameLaw((a, a), a), "does not apply"),
        (lambda: th.Product(a, u), "must be an Index"),
        (lambda: th.Array(a, f), "must be an Index"),
        (lambda: th.In(a, a), "'a' is not a Set"),
        (lambda: th.In(a, g), "'g' is not a Set"),
        (lambda: th.In(F, F), "cannot be used as a quantity"),
        (lambda: th.Fixed(F), "cannot be used as a quantity"),
        (lambda: F(a), "not a Function"),
        (lambda: g(g), "cannot be used as a quantity"),
        (lambda: th.ForAll(th.Real("c", fixed=True, extended=True), a > 0), "cannot be bound"),
        (lambda: th.ForAll(th.Function("g", fixed=True), a > 0), "cannot be used"),
        (lambda: th.ForAll(u + 1, a > 0), "cannot be bound"),
        (lambda: th.ForAll(th.Vector("o", n, fixed=True, below=n), a > 0), "array of indices"),
        (lambda: th.Independent(a, big), "may be infinite"),
        (lambda: th.Gaussian(a, 0, big), "may be infinite"),
        (lambda: make(ops.E_GIVEN, a, big), "may be infinite"),
        (lambda: th.E(a, given=()), "given= takes"),
        (lambda: th.E(a, given=[a, a > 0]), "given= takes"),
    ],
)
def test_what_does_not_fit_is_refused(build, message):
    with pytest.raises(StatementError, match=message):
        build()


def finite(term):
    return make(ops.FINITE, term)


@pytest.mark.parametrize(
    ("build", "args", "extended"),
    [
        (lambda: a + big, (a, big), True),
        (lambda: big - big, (big, big), True),
        (lambda: -oo, (oo,), True),
        (lambda: a * big, (a, big), True),
        (lambda: big * a, (big, a), True),
        (lambda: big * h(a), (big, finite(h(a))), True),
        (lambda: big * v, (finite(big), v), False),
        (lambda: v * big, (v, finite(big)), False),
        (lambda: big / a, (finite(big), a), False),
        (lambda: th.Max(a, big), (a, big), True),
        (lambda: th.Min(big, big), (big, big), True),
        (lambda: Cases((a, big > 0), otherwise=big), (a, big > 0, big), True),
        (lambda: th.Exp(big), (finite(big),), False),
        (lambda: th.E(big), (finite(big),), False),
        (lambda: th.E(big, given=a), (finite(big), make(ops.TOGETHER, a)), False),
        (lambda: g(big), (g, finite(big)), False),
        (lambda: h(big, a), (h, finite(big), a), True),
        (lambda: Sum(big, i), (i, big), True),
        (lambda: th.Product(big, i), (i, finite(big)), False),
        (lambda: Sup(a, i), (i, a), False),
        (lambda: Sup(big, i), (i, big), True),
        (lambda: Sup(a, u), (u, a), True),
        (lambda: th.Inf(big, u), (u, big), True),
        (lambda: Sup(big, f), (f, finite(big)), False),
        (lambda: finite(big), (big,), False),
        (lambda: th.Fixed(h), (h,), False),
        *((partial(make, op, big, big), (big, big), False) for op in ops.DENIED),
    ],
)
def test_where_an_infinite_value_passes(build, args, extended):
    term = build()
    assert (term.args, term.extended) == (args, extended)


def test_a_real_number_is_its_own_finite_part():
    assert finite(a) is a


@pytest.mark.parametrize("axes", [3, 4])
def test_an_array_of_more_axes_is_no_matrix(axes):
    cube = th.Variable("cube", *[n] * axes)
    for op in (ops.TRANSPOSE, ops.TRACE, ops.INVERSE, ops.RANK):
        assert op.shape(cube) is None, op
    assert ops.ARRAY.shape(i, cube) is None
    for value in (POOL["A"], cube):
        assert ops.GAUSSIAN.shape(value, value, th.Variable("spread", *2 * value.shape)) is None


def test_a_side_of_a_conditional_covariance_is_no_condition():
    assert th.Cov(a, big, given=a).args[1] == finite(big)


def test_only_the_mean_of_a_gaussian_may_be_a_bare_0():
    assert ops.GAUSSIAN.shape(Number(0), v, a) is None
