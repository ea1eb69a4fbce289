import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Implies, Norm2, Sum, Var
from theorems.catalogue._shared import designs
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.designs import INPUTS, SIGNS, SINE, TWO_SIGNS, Noises, sine
from theorems.theory.linear import Noise

ORDER = 40
claim = th.Claim(
    "polynomial-degree",
    "A higher degree never fits worse, and predicts better only if it removes enough bias",
    number="1.19",
    title_ja="多項式の次数と過学習",
    theorem="""Enlarge a least-squares basis from p to q functions, at n fixed inputs with
    independent noise of variance σ². The squared bias falls by some gain ≥ 0. The expected training
    error falls by gain + σ²(q − p)/n, and the expected test error by gain − σ²(q − p)/n.""",
    idea="""Each further power of x removes some bias and fits one more direction of the noise. Both
    lower the training error. On fresh responses the second costs σ²/n, so the degree is worth
    raising only while the bias falls by more than that. For a noisy sine at 20 points, the best
    degree is 3.""",
)

# Statement
noise = Noise(claim)
n, i, eps, eps_new, sigma2 = noise.n, noise.i, noise.eps, noise.eps_new, noise.sigma2
p = th.Size("p", about="the number of coefficients at the lower degree")
q = th.Size("q", about="the number of coefficients at the higher degree")
Phi = th.Matrix("Phi", n, p, fixed=True, about="a basis of the polynomials of the lower degree")
Psi = th.Matrix("Psi", n, q, fixed=True, about="a basis of the polynomials of the higher degree")
m = th.Vector("m", n, fixed=True, about="the mean responses")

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
    And(Eq(E(eps), 0), ForAll(i, Eq(Var(eps[i]), sigma2)), th.Independent(eps)),
    "The noises are independent, with mean zero and variance σ².",
)
fresh = noise.assume_fresh()
claim.conclude(
    gain >= 0, Eq(train_q, train_p - gain - cost), Eq(test_q, test_p - gain + cost), lead=2
)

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
SIGMA, DEGREES = 0.3, np.arange(20)


def two_degrees(
    x: Any = (0, 1),
    mean: Any = (1, 1),
    degrees: Any = (0, 1),
    noise: Noises = TWO_SIGNS,
    **change: Any,
) -> th.World:
    """By default a constant against a line, on the means 1 and 1 with noise of ±1."""
    Phi, Psi = (batched(impl.polynomial_basis, x, degree=degree) for degree in sorted(degrees))
    return noise.world(m=mean, p=Phi.shape[1], q=Psi.shape[1], Phi=Phi, Psi=Psi).replace(**change)


def every_noise(
    x: Any = (0, 1), mean: Any = (0, 1), noise: Any = SIGNS, degrees: Any = (0, 1)
) -> th.World:
    """Every pair of noise vectors. The closed forms of `impl` are checked against their means."""
    world = two_degrees(x, mean, degrees, designs.every_pair(len(x), noise))
    low = impl.fixed_design_errors(world.values["Phi"], mean, noise.variance)
    high = impl.fixed_design_errors(world.values["Psi"], mean, noise.variance)
    world = world.replace(b_p=low.bias2, train_p=low.train, test_p=low.test)
    return world.replace(b_q=high.bias2, train_q=high.train, test_q=high.test)


def line_against_cubic(rng: np.random.Generator, size: int) -> th.World:
    return two_degrees(INPUTS, SINE, (1, 3), Noises(*rng.normal(0, SIGMA, (2, size, 20)), SIGMA**2))


claim.example("A constant against a line, on the means 0 and 1 with noise of ±1.", every_noise)
claim.search(
    "Any two degrees on three distinct inputs.",
    every_noise,
    x=st.lists(st.integers(-4, 4), min_size=3, max_size=3, unique=True),
    mean=th.strategies.arrays(3),
    noise=th.strategies.distributions(max_size=2, centred=True),
    degrees=st.tuples(st.integers(0, 2), st.integers(0, 2)),
)
claim.simulate("Degrees 1 and 3 on the noisy sine.", line_against_cubic, resolution=0.005)

for assumption, text, change in [
    (orthonormal, "The column (1, 1) is used unscaled.", {"Phi": [[1], [1]]}),
    (nested, "The second model has lost the constant.", {"q": 1, "Psi": [[1], [0]]}),
    (white, "Both points share one noise.", {"noise": designs.ONE_FOR_BOTH}),
    (fresh, "The test repeats the training noise.", {"noise": designs.REPEATED}),
]:
    claim.counterexample(assumption, text, two_degrees, **change)
claim.near_miss(test_q <= test_p, "A higher degree never hurts.", every_noise)
claim.near_miss(
    Eq(test_q, test_p - gain + 2 * cost), "The test error pays the whole optimism.", every_noise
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


def near_sine(value: th.Term, at: th.Term) -> th.Formula:
    """Within 0.001 of the Taylor polynomial of sin 2πx about ½, as the sine is on [0, 1]."""
    z = th.pi * (1 - 2 * at)
    taylor = sum(Fraction((-1) ** (j // 2), math.factorial(j)) * z**j for j in range(3, 12, 2))
    return abs(value - z - taylor) <= Fraction(1, 1000)


GRID = "grid", ForAll(t, Eq(x[t], (2 * t + 1) / 40)), "The inputs are (t + ½)/20."
NEAR = "The means are sin 2πx, or anything else within 0.001 of its Taylor polynomial about ½."
spaced = table.assume(*GRID)
sine_means = table.assume("sine", ForAll(t, near_sine(mu[t], x[t])), NEAR)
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
    rows = [impl.fixed_design_errors(basis, SINE, sigma**2)[:4] for basis in bases]
    return dict(zip(["bias2", "variance", "train", "test"], np.transpose(rows), strict=True))


def design(x: np.ndarray = INPUTS, mu: np.ndarray = SINE) -> th.World:
    return th.World(x=x, mu=mu, Q=impl.polynomial_basis(INPUTS, 19))


def every_degree() -> th.World:
    return design().replace(**sine_table()).within(1e-12)


table.example("The whole table.", every_degree)
table.counterexample(
    spaced,
    "The inputs fill only [0, 1/20], where the sine is nearly straight.",
    lambda: design(INPUTS / 20, sine(INPUTS / 20)),
)
table.counterexample(sine_means, "The means are all 0.", design, mu=0 * SINE)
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
r = th.Index("r", 38)
spaced = between.assume(*GRID)
sine_means = between.assume(
    "sine", And(ForAll(t, near_sine(mu[t], x[t])), near_sine(mu_new, X)), NEAR
)
uniform = between.assume(
    "uniform-input",
    ForAll(r, Eq(E(X ** (r + 1)), 1 / (r + 2))),
    "X is uniform on [0, 1], or has the same first 38 moments: the variance has that degree.",
)
between.conclude(risk > 1_950_000, risk < 2_050_000)


def uniform_input() -> th.World:
    nodes, weights = np.polynomial.legendre.leggauss(24)
    at = (nodes + 1) / 2
    through = impl.polynomial_basis(INPUTS, 19, at=at) @ impl.polynomial_basis(INPUTS, 19).T
    return th.World(weights / 2, x=INPUTS, mu=SINE, X=at, mu_new=sine(at), L=through)


between.example("Gauss's rule on 24 nodes, which is exact for the variance.", uniform_input)
CHEBYSHEV = (1 - np.cos(np.pi * INPUTS)) / 2
between.counterexample(
    spaced,
    "Chebyshev's inputs crowd towards the ends, and tame the swings.",
    lambda: uniform_input().replace(x=CHEBYSHEV, mu=sine(CHEBYSHEV), L=None),
)
between.counterexample(
    sine_means, "The mean at X is 1,000.", lambda: uniform_input().replace(mu_new=np.full(24, 1000))
)
between.counterexample(
    uniform, "X is always ½.", lambda: th.World(x=INPUTS, mu=SINE, X=1 / 2, mu_new=0)
)


@claim.figure(
    """One noisy sample of the sine, and its least-squares polynomial. Low degrees miss the curve;
    high ones chase the noise and leave the picture between the outer inputs.""",
    slider="degree",
    values=range(20),
    start=3,
)
def fit(rng: np.random.Generator, degree: int) -> th.Plot:
    responses, grid = rng.normal(SINE, SIGMA), np.linspace(0, 1, 161)
    basis, on_grid = (impl.polynomial_basis(INPUTS, degree, at=at) for at in (INPUTS, grid))
    errors = impl.fixed_design_errors(basis, SINE, SIGMA**2)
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
    theory, bases = sine_table(), [impl.polynomial_basis(INPUTS, degree) for degree in DEGREES]
    return th.Plot(
        *designs.error_curves(rng, DEGREES, bases, SIGMA),
        th.Line("squared bias", DEGREES, theory["bias2"]),
        th.Line("variance", DEGREES, theory["variance"]),
        x="degree",
        y="mean squared error",
        note="Lines are the table; dots are the means of 400 simulations.",
    )
