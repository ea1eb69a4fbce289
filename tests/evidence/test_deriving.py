"""SymPy works out both sides, and a changed constant fails."""

from fractions import Fraction

import pytest
import scipy.stats
import sympy
import sympy.stats
from sympy import stats
from sympy.stats.rv import RandomSymbol

import theorems as th
from theorems import E, Eq, Exp, ForAll, Gaussian, Independent, NormalCDF, P, SameLaw, Var
from theorems.evidence.chance import Chance

n = th.Size("n")
i, u = th.Index("i", n), th.Variable("u")
X, Y, Z, S = th.Real("X"), th.Real("Y", below=2), th.Real("Z"), th.Vector("S", n)
m, v, g = th.Real("m", fixed=True), th.Real("v", fixed=True), th.Function("g", fixed=True)
mu, (s, a, b) = sympy.Symbol("mu", real=True), sympy.symbols("sigma a b", positive=True)
N, M = stats.Normal("N", mu, s), stats.Normal("M", 0, 1)
NORMAL = th.World(X=N, m=mu, v=s**2)
ANY = th.World(n=3, S=[RandomSymbol(f"e{k}") for k in range(3)], v=s**2)
TWO = th.World([a / (a + b), b / (a + b)], X=[mu, mu + s])
CLASSES = th.World([Fraction(1, 2)] * 2, Y=[0, 1], X=[M, M + 2])
white = [Independent(S), Eq(E(S), 0), ForAll(i, Eq(Var(S[i]), v))]


@pytest.fixture
def derived(stated):
    def check(world, conclusion, *facts):
        claim, _ = stated(conclusion, *facts)
        claim.derive("In symbols.", lambda: world)
        return th.verify(claim, effort="quick")["trial"]["derivation"]

    return check


@pytest.mark.parametrize(
    ("world", "true", "false", "facts"),
    [
        (NORMAL, Eq(E((X - m) ** 4), 3 * v**2), Eq(E((X - m) ** 4), 2 * v**2), [Gaussian(X, m, v)]),
        (
            NORMAL,
            Eq(P(X <= m - th.Sqrt(v)), NormalCDF(-1)),
            Eq(P(X <= m), NormalCDF(-1)),
            [Gaussian(X, m, v)],
        ),
        (
            th.World(X=M),
            Eq(E(Exp(X)), Exp(Fraction(1, 2))),
            Eq(E(Exp(X)), Exp(1)),
            [Gaussian(X, 0, 1)],
        ),
        (ANY, Eq(Var(S.mean()), v / n), Eq(Var(S.mean()), v / (n - 1)), white),
        (TWO, ForAll(u, E((X - u) ** 2) >= Var(X)), E(X**2) >= 2 * Var(X), []),
        (
            CLASSES,
            Eq(P(th.Ne(th.Indicator(X > 1), Y)), NormalCDF(-1)),
            Eq(E(X, given=Y), Y),
            [Gaussian(X, 2 * Y, 1, given=Y)],
        ),
        (th.World(X=M, Z=N * M), Eq(E(Z, given=X), X * E(Z * X)), Eq(E(Z, given=X), E(Z)), []),
        (
            th.World(
                X=stats.Bernoulli("A", a / (a + b)),
                Z=stats.Bernoulli("B", a / (a + b)),
                g=sympy.Function("g"),
            ),
            Eq(E(g(X) * g(Z)), E(g(X)) ** 2),
            Eq(E(g(X) * g(Z)), E(g(X) ** 2)),
            [Independent(X, Z), SameLaw(X, Z)],
        ),
    ],
)
def test_a_changed_constant_fails(derived, world, true, false, facts):
    check = derived(world, true, *facts)
    assert (check.kind, check.outcome) == ("derivation", "holds"), str(check)
    assert derived(world, false, *facts).outcome == "refuted"


def test_the_reader_sees_the_result_and_the_slack(derived):
    lines = [line.text for line in derived(ANY, Eq(Var(S.mean()), v / n), *white).derivation.lines]
    assert lines[0].endswith("= sigma^2/3")
    assert derived(TWO, Var(X) > 0).derivation.lines[-1].text == "slack = a·b·sigma^2/(a + b)^2"


@pytest.mark.parametrize(
    ("world", "fact"),
    [
        (NORMAL, Gaussian(X, m, 2 * v)),
        (th.World(X=M**2), Gaussian(X, 1, 2)),
        (th.World(X=stats.Uniform("U", -sympy.sqrt(3), sympy.sqrt(3))), Gaussian(X, 0, 1)),
        (CLASSES, Gaussian(X, 2 * Y, 1)),
        (th.World(X=M, Z=-M), Independent(X, Z)),
        (th.World(X=M, Z=N), SameLaw(X, Z)),
        (th.World(X=M), th.Fixed(X)),
        (NORMAL, m > 0),
    ],
)
def test_an_assumption_that_fails_is_never_confirmed(derived, world, fact):
    assert derived(world, X**2 >= 0, fact).outcome in ("inconclusive", "error")


def test_named_laws_are_the_instance_that_a_proof_needs(stated):
    claim, (normal,) = stated(Eq(E(X**2), 1), Gaussian(X, 0, 1))
    claim.proof().qed("Its moments.", by=[th.law("gaussian-moments", X=X, m=0, v=1), normal])
    assert th.verify(claim)["trial"].verdict == "inconclusive"
    claim.derive("The standard law.", lambda: th.World(X=M))
    assert th.verify(claim)["trial"].verdict == "proved"


def test_unknown_moments_are_no_such_instance(stated):
    claim, (absurd,) = stated(Eq(E(X**2) + 1, 0), Eq(E(X**2), -1))
    claim.proof().qed("Add 1.", by=[absurd])
    claim.derive("Any law.", lambda: th.World(X=RandomSymbol("e")))
    assert th.verify(claim)["trial"].verdict == "inconclusive"


def test_a_piecewise_polynomial_of_a_gaussian_agrees_with_quadrature():
    x = sympy.stats.Normal("x", 1, 2)
    mean = Chance().mean(sympy.Piecewise((x**3 - x, x**2 > 2), (5 * x**2 + 1, True)))
    expected = scipy.stats.norm(1, 2).expect(
        lambda u: u**3 - u if u * u > 2 else 5 * u * u + 1,
        lb=-30,
        ub=30,
        points=[-(2**0.5), 2**0.5],
    )
    assert float(mean) == pytest.approx(expected, rel=1e-8)


def test_a_chain_of_equations_may_pass_through_infinity(derived):
    x, y = (th.Real(name, fixed=True, extended=True) for name in "xy")
    world = th.World(m=mu, x=sympy.oo, y=sympy.oo)
    assert derived(world, Eq(x + m, y, sympy.oo)).outcome == "holds"
    assert derived(world, Eq(x + m, y, 1)).outcome == "refuted"
