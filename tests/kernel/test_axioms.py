"""Each law that is a formula survives the refuter, or quadrature where no finite world meets it."""

import re
from pathlib import Path

import numpy as np
import pytest
import sympy
from scipy import integrate, stats
from sympy.stats import Normal

import theorems as th
from theorems.evidence.deriving import derive
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.mean import generator
from theorems.evidence.refuter.search import bare_subject, search
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.laws import CITABLE
from theorems.language import operators as ops
from theorems.language.statements import Assumption, Statement
from theorems.language.substitution import conjuncts, walk
from theorems.language.terms import Symbol
from theorems.support.errors import StatementError

LAWS = {law.name: law for law in AXIOMS}
half, third = sympy.S.Half, sympy.Rational(1, 3)
U, V = Normal("U", 0, 1), Normal("V", 0, 1)
ONE = {"X": 1 + 2 * U, "m": 1, "v": 4}
PAIR = {"n": 2, "x": [1 + U, U + 2 * V], "m": [1, 0], "S": [[1, 1], [1, 5]]}
GIVEN = {"C": [0, 1], "M": [1, 3]}
GAUSSIAN = {
    "gaussian-moments": ONE,
    "gaussian-affine": ONE | {"a": -3, "c": half},
    "gaussian-law": ONE | {"Y": 1 + 2 * V},
    "gaussian-copy": ONE | {"Y": 1 + 2 * V},
    "gaussian-sum": ONE | {"Y": 2 + 3 * V, "m2": 2, "v2": 9},
    "gaussian-cdf": ONE | {"u": [-2, 1, 4]},
    "gaussian-exp": {"X": U, "m": 0, "v": 1, "u": [-1, half]},
    "gaussian-residual": GIVEN | {"X": [1 + 2 * U, 3 + 2 * U], "v": 4},
    "gaussian-standardised": GIVEN | {"X": [1 + 2 * U, 3 + 3 * U], "V": [4, 9]},
    "gaussian-noise": GIVEN | {"X": 2 * U, "v": 4},
    "gaussian-vector-moments": PAIR,
    "gaussian-combination": PAIR | {"a": [2, -1]},
    "gaussian-linear": PAIR | {"p": 1, "L": [[2, 3]], "c": [1]},
    "gaussian-entries": {"n": 2, "x": [1 + U, 2 * V], "m": [1, 0], "v": [1, 4]},
    "gaussian-vector-residual": {
        "n": 1,
        "C": [0, 1],
        "M": [[1], [3]],
        "x": [[1 + U], [3 + U]],
        "S": [[1]],
    },
}


def as_statement(formula):
    if formula.op not in (ops.IMPLIES, ops.IFF):
        return Statement((), (), formula)
    given = (
        Assumption(f"condition-{k}", part, "") for k, part in enumerate(conjuncts(formula.args[0]))
    )
    return Statement((), tuple(given), formula.args[1])


@pytest.mark.parametrize("name", [name for name in LAWS if not name.startswith("gaussian")])
def test_the_refuter_finds_instances_and_no_counterexample(name):
    found = search(Statement((), (), LAWS[name].formula), generator(0), 5000)
    # The solver cannot confirm these for all vectors, so they are only tried at some.
    assert found.outcome == "holds" or name in (
        "normal-equations",
        "full-rank",
        "positive-definite",
    )
    assert found.outcome != "refuted" and found.cases


@pytest.mark.parametrize("name", GAUSSIAN)
def test_sympy_integrates_each_gaussian_law(name):
    values = GAUSSIAN[name]
    world = th.World([third, 1 - third] if "C" in values else None, **values)
    assert derive(bare_subject(as_statement(LAWS[name].formula)), world, None).outcome == "holds"


@pytest.mark.parametrize("shift", [-1.5, 0.5])
def test_the_change_of_measure_by_quadrature(shift):
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    world = th.World(weights / weights.sum(), X=1 + 2 * nodes, m=1, v=4, c=shift, g=np.cos)
    left, right = (
        Evaluator(world, ()).term(side)[0] for side in LAWS["gaussian-shift"].formula.args[1].args
    )
    expected = integrate.quad(lambda x: np.cos(x + shift) * stats.norm.pdf(x, 1, 2), -30, 30)[0]
    assert left == pytest.approx(expected) and right == pytest.approx(expected)


def test_no_gaussian_law_goes_untested():
    assert {name for name in LAWS if name.startswith("gaussian")} == {*GAUSSIAN, "gaussian-shift"}


def test_each_formula_is_the_one_in_the_manual_with_these_declarations():
    manual = (Path(__file__).parents[2] / "docs" / "kernel.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `(.*?)` \| (.*) \|$", manual.replace("∣", "|"), re.M))
    assert {name: " ".join(law.says.split()) for name, law in LAWS.items()}.items() <= rows.items()
    nodes = (node for law in AXIOMS for node, _ in walk(law.formula))
    declared = {True: set(), False: set()}
    for s in (node for node in nodes if isinstance(node, Symbol)):
        sizes = f"[{','.join(map(str, s.shape))}]" * bool(s.shape) + f"<{s.below}" * bool(s.below)
        declared[s.fixed].add(s.name + sizes.replace(" ", ""))
    assert (
        " ".join(sorted(declared[True]))
        == "L[p,n] S[n,n] a a[n] b[n] b[p] c c[p] g i<n j<n k<n+1 m m2 m[n] n p u v v2 v[n] w"
    )
    assert (
        " ".join(sorted(declared[False]))
        == "A[n,n] B[n,n] C D[n,p] M M[n] V X Y order[n]<n x[n] y[n] z[n+1]"
    )


n, p = th.Size("n"), th.Size("p")
X, Y, Z, a = *map(th.Real, "XYZ"), th.Real("a", fixed=True)
S, M, i = th.Vector("S", p + 2), th.Matrix("M", p, n + 1), th.Index("i", p + 1)
zero, one = map(th.from_sympy, (sympy.S.Zero, sympy.S.One))


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("telescoping", {"z": S}, "Σ_i (S[i + 1] − S[i]) = S[p + 1] − S[0]"),
        ("ranks", {"D": M}, "rank (Mᵀ M) = rank (Mᵀ) = rank M and rank M ≤ p and rank M ≤ n + 1"),
        (
            "regrouping",
            {"X": S, "Y": Y, "C": M},
            "(S, Y) is independent of (M) and (S) is independent of Y ⟹ (S) is independent of (Y, M)",
        ),
        (
            "gaussian-moments",
            {"X": X, "m": Y, "v": Z},
            "Y fixed and Z fixed and X ~ N(Y, Z) ⟹ E[X] = Y and Var(X) = Z and Z ≥ 0",
        ),
        (
            "gaussian-entries",
            {"x": S, "m": S, "v": 0 * S},
            "S fixed and 0 S fixed ⟹ (S ~ N(S, (((0 S)[i] δ[i,j] over j) over i)) ⟺ the entries of S "
            "are independent and (S[i] ~ N(S[i], (0 S)[i]) for all i))",
        ),
        (
            "gaussian-shift",
            {"X": X, "m": zero, "v": one, "c": a, "g": lambda z: z * Y},
            "Y fixed and X ~ N(0, 1) and 1 > 0 ⟹ E[(X + a) Y] = E[X Y exp((a (X − 0) − a²/2)/1)]",
        ),
    ],
)
def test_an_instance_reads_its_sizes_and_asks_for_what_must_be_fixed(name, values, expected):
    assert " ".join(str(LAWS[name].instance(values)).split()) == expected


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("telescoping", {"z": th.Vector("z", n)}, "kind and shape"),
        ("inverse", {"A": M}, "kind and shape"),
        ("exp-of-total", {"x": X, "n": n}, "kind and shape"),
        ("gaussian-moments", {"X": S, "m": a, "v": a}, "kind and shape"),
        ("supremum", {"of": X}, "takes of=, bound=$"),
        ("supremum", {"of": X, "bound": a, "a": a}, "takes of=, bound=$"),
        ("supremum", {"of": X, "bound": a}, "takes a Sup or an Inf"),
        ("supremum", {"of": th.Sup(X, i), "bound": th.oo}, "a real bound"),
        ("supremum", {"of": abs, "bound": a}, "a quantity for of="),
        ("taylor", {"f": th.Exp, "a": a, "b": abs, "bound": a}, "a quantity for b="),
    ],
)
def test_an_instance_refuses(name, values, message):
    with pytest.raises(StatementError, match=message):
        CITABLE[name].instance(values)
