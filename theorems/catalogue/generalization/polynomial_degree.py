from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Implies, Norm2, Sum

ORDER = 40
claim = th.Claim(
    "polynomial-degree",
    "A higher degree always fits better, and predicts better only if it removes enough bias",
    number="1.19",
    title_ja="多項式の次数と過学習",
    idea="""Each further power of x removes some bias and fits one more direction of the noise. Both
    lower the training error. On fresh responses the second costs σ²/n, so the degree is worth
    raising only while the bias falls by more than that. For a noisy sine at 20 points, the best
    degree is 3.""",
)

# Statement
n = th.Size("n", about="the number of points")
p = th.Size("p", about="the number of coefficients at the lower degree")
q = th.Size("q", about="the number of coefficients at the higher degree")
i, j = th.Index("i", n), th.Index("j", n)
Phi = th.Matrix("Phi", n, p, fixed=True, about="a basis of the polynomials of the lower degree")
Psi = th.Matrix("Psi", n, q, fixed=True, about="a basis of the polynomials of the higher degree")
m = th.Vector("m", n, fixed=True, about="the mean responses")
eps = th.Vector("eps", n, latex=r"\varepsilon", about="the training noise")
eps_new = th.Vector("eps_new", n, latex=r"\varepsilon'", about="the noise at test time")
sigma2 = th.Real("sigma2", fixed=True, latex=r"\sigma^2", about="the noise variance")

y = claim.define("y", m + eps, "the training responses")


def errors_of(basis: th.Term, name: str, degree: str) -> Any:
    """The squared bias and the two errors of the least-squares fit on an orthonormal basis."""
    fit = basis @ basis.T @ y
    return [
        claim.define(f"{stem}_{name}", body / n, f"{about} at the {degree} degree")
        for stem, body, about in [
            ("b", Norm2(m - basis @ basis.T @ m), "the squared bias"),
            ("train", E(Norm2(y - fit)), "the training error"),
            ("test", E(Norm2(m + eps_new - fit)), "the test error"),
        ]
    ]


b_p, train_p, test_p = errors_of(Phi, "p", "lower")
b_q, train_q, test_q = errors_of(Psi, "q", "higher")
gain = claim.define("gain", b_p - b_q, "the bias that the higher degree removes")
cost = claim.define("cost", sigma2 * (q - p) / n, "the variance that it adds")

orthonormal = claim.assume(
    "orthonormal",
    And(Eq(Phi.T @ Phi, Identity(p)), Eq(Psi.T @ Psi, Identity(q))),
    "Each basis is orthonormal on the inputs.",
)
nested = claim.assume(
    "nested", Eq(Psi @ Psi.T @ Phi, Phi), "The higher degree can express all that the lower can."
)
white = claim.assume(
    "white-noise",
    And(Eq(E(eps), 0), ForAll(i, Eq(th.Var(eps[i]), sigma2)), th.Independent(eps)),
    "The noises are independent, with mean zero and variance σ².",
)
fresh = claim.assume(
    "fresh-noise",
    And(th.Independent(eps, eps_new), th.SameLaw(eps_new, eps)),
    "The test noise is an independent copy.",
)
claim.conclude(gain >= 0, Eq(train_q, train_p - gain - cost), Eq(test_q, test_p - gain + cost))

# Proof
proof = claim.proof()
low, high = (
    proof.lemma(
        "optimism",
        f"The errors at the {degree} degree.",
        by=[orthonormal, white, fresh, y, bias, train, test],
        **{"p": size, "Phi": basis, "Phi_new": basis, "G": Identity(size)},
        **{"beta_hat": basis.T @ y, "b": bias, "train": train, "test": test},
    )
    for degree, size, basis, bias, train, test in [
        ("lower", p, Phi, b_p, train_p, test_p),
        ("higher", q, Psi, b_q, train_q, test_q),
    ]
)
pythagoras = proof.step(
    Eq(gain, Norm2(Psi @ Psi.T @ m - Phi @ Phi.T @ m) / n),
    "By Pythagoras, the gain is the squared distance between the two mean fits.",
    by=[gain, b_p, b_q, orthonormal, nested],
)
positive = proof.step(gain >= 0, "A squared distance is never negative.", by=[pythagoras])
proof.qed("Subtract the errors of the two degrees.", by=[low, high, positive, gain, cost])

# Evidence
INPUTS, SIGMA, DEGREES = (np.arange(20) + 0.5) / 20, 0.3, np.arange(20)


def sine(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


def two_degrees(x: Any, mean: Any, noise: impl.Finite, degrees: Any) -> th.World:
    """Every pair of noise vectors. The closed forms of `impl` are checked against their means."""
    probability, old, new = impl.outcomes(noise.iid(len(x)), noise.iid(len(x)))
    values = {"n": len(x), "m": mean, "eps": old, "eps_new": new, "sigma2": noise.variance}
    for size, name, degree in zip("pq", ["Phi", "Psi"], sorted(degrees), strict=True):
        values |= {size: degree + 1, name: impl.polynomial_basis(x, degree)}
        errors = impl.fixed_design_errors(values[name], mean, noise.variance)
        values |= {f"b_{size}": errors.bias2}
        values |= {f"train_{size}": errors.train, f"test_{size}": errors.test}
    return th.World(probability, **values)


def two_points(noise: Callable[..., Any] = lambda old, new: (old, new), **change: Any) -> th.World:
    """A constant against a line, where the mean responses are 1 and 1."""
    probability, *noises = impl.outcomes(signs.iid(2), signs.iid(2))
    old, new = noise(*noises)
    bases = {"Phi": impl.polynomial_basis([0, 1], 0), "Psi": impl.polynomial_basis([0, 1], 1)}
    world = th.World(probability, n=2, p=1, q=2, m=[1, 1], eps=old, eps_new=new, sigma2=1, **bases)
    return world.replace(**change)


def line_against_cubic(rng: np.random.Generator, size: int) -> th.World:
    old, new = rng.normal(0, SIGMA, (2, size, 20))
    bases = {"Phi": impl.polynomial_basis(INPUTS, 1), "Psi": impl.polynomial_basis(INPUTS, 3)}
    return th.World(n=20, p=2, q=4, m=sine(INPUTS), eps=old, eps_new=new, sigma2=SIGMA**2, **bases)


signs = impl.Finite([-1, 1])
gentle_slope = {"x": [0, 1], "mean": [0, 1], "noise": signs, "degrees": [0, 1]}
claim.example(
    "A constant against a line, on the means 0 and 1 with noise of ±1.", two_degrees, **gentle_slope
)
claim.search(
    "Any two degrees on three distinct inputs.",
    two_degrees,
    x=st.lists(st.integers(-4, 4), min_size=3, max_size=3, unique=True),
    mean=th.strategies.arrays(3),
    noise=th.strategies.distributions(max_size=2, centred=True),
    degrees=st.tuples(st.integers(0, 2), st.integers(0, 2)),
)
claim.simulate("Degrees 1 and 3 on the noisy sine.", line_against_cubic, resolution=0.005)

for assumption, text, change in [
    (orthonormal, "The column (1, 1) is used unscaled.", {"Phi": [[1], [1]]}),
    (nested, "The second model has lost the constant.", {"q": 1, "Psi": [[1], [0]]}),
    (white, "Both points share one noise.", {"noise": lambda *both: np.array(both)[..., [0, 0]]}),
    (fresh, "The test repeats the training noise.", {"noise": lambda old, new: (old, old)}),
]:
    claim.counterexample(assumption, text, two_points, **change)
claim.near_miss(test_q <= test_p, "A higher degree never hurts.", two_degrees, **gentle_slope)
claim.near_miss(
    Eq(test_q, test_p - gain + 2 * cost),
    "The test error pays the whole optimism.",
    two_degrees,
    **gentle_slope,
)

# Remarks
table = claim.remark(
    "table",
    "For sin 2πx at the 20 inputs (t + ½)/20 with σ = 0.3, the training error falls to 0 at "
    "degree 19, while the test error is least at degree 3. Entry d of the table is the fit of "
    "degree d.",
    assumes=[],
)
d, k, t = (th.Index(name, 20) for name in "dkt")
x = th.Vector("x", 20, fixed=True, about="the inputs")
mu = th.Vector("mu", 20, fixed=True, about="the sine at the inputs")
Q = th.Matrix("Q", 20, 20, fixed=True, about="the polynomials at the inputs, a degree to a column")
NOISE = Fraction(9, 100)
table.assume(
    "orthonormal-polynomials",
    And(
        Eq(Q.T @ Q, Identity(20)),
        ForAll(t, Eq(Q[t, 0], Q[0, 0])),
        ForAll((d, k), Implies(k > d + 1, Eq(Sum(Q[t, k] * x[t] * Q[t, d], t), 0))),
    ),
    "The columns are orthonormal, the first is constant, and x times one reaches only the next.",
)
left_over = Sum(th.Indicator(k > d) * (mu @ Q)[k] ** 2, k) / 20
bias2 = table.define("bias2", left_over, "the squared bias", at=d, latex=r"\text{bias}^2")
count = Sum(th.Indicator(k <= d), k)
variance = table.define("variance", NOISE * count / 20, "the variance", at=d)
train = table.define("train", bias2[d] + NOISE - variance[d], "the training error", at=d)
test = table.define("test", bias2[d] + NOISE + variance[d], "the test error", at=d)
table.conclude(
    ForAll((d, k), Implies(d < k, train[k] < train[d])),
    Eq(train[19], 0),
    ForAll(d, test[3] <= test[d]),
)


def sine_table(sigma: float = SIGMA) -> dict[str, Any]:
    bases = (impl.polynomial_basis(INPUTS, degree) for degree in DEGREES)
    rows = [impl.fixed_design_errors(basis, sine(INPUTS), sigma**2)[:4] for basis in bases]
    return dict(zip(["bias2", "variance", "train", "test"], np.transpose(rows), strict=True))


def every_degree() -> th.World:
    basis = impl.polynomial_basis(INPUTS, 19)
    return th.World(x=INPUTS, mu=sine(INPUTS), Q=basis, **sine_table()).within(1e-12)


table.example("The whole table.", every_degree)
table.near_miss(ForAll(d, test[5] <= test[d]), "Degree 5 is best.", every_degree)

between = claim.remark(
    "between-the-inputs",
    "At degree 19 the test error is 0.18 at those inputs, but about two million for x uniform on "
    "[0, 1]: the polynomial through the noise swings wildly near the ends.",
    assumes=[],
)
X = th.Real("X", about="a fresh input")
mu_new = th.Real("mu_new", latex=r"\mu'", about="the sine at X")
factor = th.Cases(((X - x[k]) / (x[t] - x[k]), th.Ne(k, t)), otherwise=1)
L = between.define("L", th.Product(factor, k), "each response's weight in the fit at X", at=t)
risk = between.define(
    "risk", NOISE + E((L @ mu - mu_new) ** 2) + NOISE * E(Norm2(L)), "noise, bias and variance"
)
between.conclude(risk > 1_950_000, risk < 2_050_000)


def uniform_input() -> th.World:
    nodes, weights = np.polynomial.legendre.leggauss(24)
    at = (nodes + 1) / 2
    through = impl.polynomial_basis(INPUTS, 19, at=at) @ impl.polynomial_basis(INPUTS, 19).T
    return th.World(weights / 2, x=INPUTS, mu=sine(INPUTS), X=at, mu_new=sine(at), L=through)


between.example("Gauss's rule on 24 nodes, which is exact for the variance.", uniform_input)


@claim.figure(
    """One noisy sample of the sine, and its least-squares polynomial. Low degrees miss the curve;
    high ones chase the noise and leave the picture between the outer inputs.""",
    slider="degree",
    values=range(20),
    start=3,
)
def fit(rng: np.random.Generator, degree: int) -> th.Plot:
    responses, grid = rng.normal(sine(INPUTS), SIGMA), np.linspace(0, 1, 161)
    basis, on_grid = (impl.polynomial_basis(INPUTS, degree, at=at) for at in (INPUTS, grid))
    errors = impl.fixed_design_errors(basis, sine(INPUTS), SIGMA**2)
    return th.Plot(
        th.Dots("sample", INPUTS, responses),
        th.Line("sin 2πx", grid[::4], sine(grid[::4])),
        th.Line("fit", grid, impl.LinearLearner()(basis, responses, on_grid)),
        x="input x",
        y="response",
        y_range=(-2, 2),
        note=f"Expected training error {errors.train:.4f}, and test error {errors.test:.4f}.",
    )


@claim.figure(
    """The table's columns. The sine is odd about the middle, so only odd degrees remove bias. Past
    degree 3 there is next to none left, and each degree just adds σ²/n of variance."""
)
def columns(rng: np.random.Generator) -> th.Plot:
    theory, (old, new) = sine_table(), rng.normal(sine(INPUTS), SIGMA, (2, 400, 20))
    bases = (impl.polynomial_basis(INPUTS, degree) for degree in DEGREES)
    fits = np.array([impl.predict(impl.hat_matrix(basis), old) for basis in bases])
    return th.Plot(
        th.Dots("test error", DEGREES, impl.squared_loss(new, fits).mean(axis=(1, 2))),
        th.Dots("training error", DEGREES, impl.squared_loss(old, fits).mean(axis=(1, 2))),
        th.Line("test error", DEGREES, theory["test"]),
        th.Line("training error", DEGREES, theory["train"]),
        th.Line("squared bias", DEGREES, theory["bias2"]),
        th.Line("variance", DEGREES, theory["variance"]),
        x="degree",
        y="mean squared error",
        note="Lines are the table; dots are the means of 400 simulations.",
    )
