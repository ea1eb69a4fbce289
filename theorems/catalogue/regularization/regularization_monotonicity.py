from functools import partial

import numpy as np
import sympy
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties as pen
from theorems import And, ForAll, Implies, In
from theorems.catalogue.regularization import _fitted_paths as solved
from theorems.catalogue.regularization._fitted_paths import COMBINED, NAMED, fitted, with_gaps
from theorems.theory.convexity import minimises, penalised

ORDER = 10
claim = th.Claim(
    "regularization-monotonicity",
    "A larger penalty weight never gives a more complex model or a better fit",
    number="1.21",
    title_ja="正則化の単調性",
    theorem="""Let 0 < λ < μ, and take a global minimiser of the penalised empirical risk at each
    weight. No predictor with at most the penalty of the fit at λ has a smaller empirical risk. The
    fit at μ has no larger a penalty, and no smaller an empirical risk.""",
    idea="""The weight λ is a price on complexity. Raise the price, and the best buy is never more
    complex and never fits the sample better. And nothing as simple as the best buy fits better
    than it does. This needs exact minimisers, but neither convexity nor uniqueness.""",
)

# Statement
F = th.Set("F", latex=r"\mathcal{F}", about="a class of predictors")
f = th.Variable("f", over=F)
R_hat = th.Function("R_hat", about="the empirical risk")
Omega = th.Function("Omega", about="the penalty")
lam = th.Real("lam", fixed=True, latex=r"\lambda", about="a penalty weight")
mu = th.Real("mu", fixed=True, about="a larger one")
f_lam = th.Real("f_lam", latex=r"f_{\lambda}", about="the fit at λ")
f_mu = th.Real("f_mu", latex=r"f_{\mu}", about="the fit at μ")

cost_lam, cost_mu = penalised(R_hat, Omega, lam), penalised(R_hat, Omega, mu)
lam_fits = And(In(f_lam, F), minimises(cost_lam, f_lam, f))
mu_fits = And(In(f_mu, F), minimises(cost_mu, f_mu, f))

positive = claim.assume("positive-weight", lam > 0, "The weight is positive.")
larger = claim.assume("larger-weight", lam < mu, "The second weight is strictly larger.")
best_at_lam = claim.assume("minimiser-at-lambda", lam_fits, "The fit at λ is a global minimiser.")
best_at_mu = claim.assume("minimiser-at-mu", mu_fits, "The fit at μ is a global minimiser.")

constrained = ForAll(f, Implies(Omega(f) <= Omega(f_lam), R_hat(f_lam) <= R_hat(f)))
claim.conclude(constrained, Omega(f_lam) >= Omega(f_mu), R_hat(f_lam) <= R_hat(f_mu), lead=1)

# Proof
proof = claim.proof()
no_better = proof.step(
    constrained,
    "A rival with no more penalty and less error would beat the minimiser.",
    by=[best_at_lam, positive],
)
swapped = proof.step(
    (mu - lam) * (Omega(f_lam) - Omega(f_mu)) >= 0,
    "Each fit beats the other at its own weight. Add the two inequalities, and the errors cancel.",
    by=[best_at_lam, best_at_mu],
)
simpler = proof.step(Omega(f_lam) >= Omega(f_mu), "Divide by μ − λ.", by=[swapped, larger])
proof.qed(
    "So the fit at μ is one of the rivals of the first step.", by=[no_better, simpler, best_at_mu]
)


# Evidence
def menu(
    points: ArrayLike,
    lam: float,
    mu: float,
    at_lam: int | None = None,
    at_mu: int | None = None,
    risks: ArrayLike | None = None,
) -> th.World:
    """A finite class, given as the pairs (error, penalty) of its members 0, 1, ..."""
    errors, penalties = np.transpose(points)
    return th.World(
        F=range(len(points)),
        R_hat=errors,
        Omega=penalties,
        R=risks,
        lam=lam,
        mu=mu,
        f_lam=impl.penalized_choice(errors, penalties, lam).index if at_lam is None else at_lam,
        f_mu=impl.penalized_choice(errors, penalties, mu).index if at_mu is None else at_mu,
    )


LINEAR, WEIGHTS = impl.GaussianLinear([2, -1, 1, 0.5, 0, 0, 0, 0]), 0.1 * 2.0 ** np.arange(-6, 7)


def ridge_path(rng: np.random.Generator, size: int) -> th.World:
    """The class is the whole path, so a solver whose λ is on another scale loses to a neighbour."""
    X, y = LINEAR.sample(rng, size, 40)
    path = np.stack([impl.ridge(X, y, weight) for weight in WEIGHTS], axis=1)
    errors = impl.empirical_risk(y[:, None], impl.predict(X[:, None], path), impl.squared_loss)
    penalties = np.sum(path**2, axis=-1)
    return th.World(
        F=range(13), R_hat=errors, Omega=penalties, lam=WEIGHTS[6], mu=WEIGHTS[8], f_lam=6, f_mu=8
    )


def switch() -> th.World:
    lam, a, b, d = sympy.symbols("lambda a b d", positive=True)
    world = th.World(F=[0, 1], R_hat=[0, (lam + a) * d], Omega=[d, 0], f_lam=0, f_mu=1)
    return world.replace(lam=lam, mu=lam + a + b)


three = {"points": [(0, 3), (1, 1), (3, 0)], "lam": 1 / 4, "mu": 1}
claim.example(
    "Three predictors, with (error, penalty) of (0, 3), (1, 1) and (3, 0).", menu, **three
)
claim.derive(
    """One predictor fits exactly and has the penalty d; the other has no penalty. They tie at the
    weight λ + a, which lies between λ and μ.""",
    switch,
)
claim.search(
    "Any menu of up to six predictors, ties included.",
    lambda points, lam, rise: menu(points, lam, lam + rise),
    points=st.lists(th.strategies.arrays(2, 0, 6), min_size=1, max_size=6),
    lam=th.strategies.fractions(1 / 4, 2),
    rise=th.strategies.fractions(1 / 4, 2),
)
claim.simulate("Ridge on 40 points with eight inputs, checked on every draw.", ridge_path)
for name, penalty in (NAMED | COMBINED).items():
    claim.exact(
        f"Fits with the penalty {name}, on plain, wide, repeated and badly scaled columns.",
        partial(fitted, penalty),
    )
claim.exact(
    "The lasso with 300 features and 20 points.",
    partial(fitted, pen.L1(), partial(solved.wide, 20, 300)),
)
claim.exact("The lasso on columns of −1, 0 and 1.", partial(fitted, pen.L1(), solved.coarse))
SEPARABLE = {"SCAD": pen.SCAD(0.5), "L0 plus a bridge": pen.L0() + pen.Bridge(0.5)}
for name, penalty in SEPARABLE.items():
    claim.exact(
        f"{name} on 14 orthogonal features, where each coefficient's best value is best for all.",
        partial(fitted, penalty, solved.orthogonal),
    )
for name, penalty in {
    "L0": pen.L0(),
    "fused plus a bridge": solved.CHAIN + pen.Bridge(1.5),
    "fused convolved with fused": pen.InfConvolution(solved.CHAIN, 2 * pen.Fused([(0, 3), (1, 5)])),
}.items():
    claim.exact(
        f"On orthonormal columns, the proximal map of {name} gives the fit.",
        partial(solved.by_prox, penalty),
    )
for name in ("L1", "elastic net", "L0"):
    claim.simulate(
        f"The penalty {name} on 12 points with six inputs, checked on every draw.",
        partial(solved.in_one_batch, NAMED[name]),
        replicates=256,
        chunk=256,
    )

claim.counterexample(
    positive, "λ = −2 rewards the penalty.", menu, points=[(0, 0), (1, 1)], lam=-2, mu=1
)
claim.counterexample(
    larger,
    "At λ = μ = 1 two predictors tie, and each weight takes another.",
    menu,
    **{"points": [(1, 0), (0, 1)], "lam": 1, "mu": 1, "at_lam": 0, "at_mu": 1},
)
SUPPORTS = np.array([(0, 0), (1, 0), (0, 2), (1, 2)])
subsets = [(np.sum((w - [1, 2]) ** 2), np.count_nonzero(w)) for w in SUPPORTS]
claim.counterexample(
    best_at_lam,
    "For (w₁ − 1)² + (w₂ − 2)² with L0, the local minimiser (1, 0) has error 4; (0, 2) has 1.",
    menu,
    **{"points": subsets, "lam": 1 / 2, "mu": 2, "at_lam": 1},
)
claim.counterexample(
    best_at_mu,
    "In the same problem, the solver at μ stays at the local minimiser (1, 2).",
    menu,
    **{"points": subsets, "lam": 2, "mu": 3, "at_mu": 3},
)

R = th.Function("R", about="the true risk")
unmoved = three | {"lam": 1, "mu": 3 / 2}
claim.near_miss(Omega(f_lam) > Omega(f_mu), "The penalty falls strictly.", menu, **unmoved)
claim.near_miss(R_hat(f_lam) < R_hat(f_mu), "The error rises strictly.", menu, **unmoved)
claim.near_miss(R(f_lam) <= R(f_mu), "The true risk rises too.", menu, **three, risks=[4, 2, 3])

inexact = claim.remark(
    "inexact-fits",
    """A solver's fit is only within its gap of the minimum. The penalty can then rise with the
    weight, but by no more than the two gaps together, divided by μ − λ.""",
    assumes=(),
)
gap_lam = th.Real("gap_lam", latex=r"\varepsilon_{\lambda}", about="the gap of the fit at λ")
gap_mu = th.Real("gap_mu", latex=r"\varepsilon_{\mu}", about="the gap of the fit at μ")
J_lam = inexact.define("J_lam", cost_lam(f_lam), "the objective at λ", latex=r"J_{\lambda}")
J_mu = inexact.define("J_mu", cost_mu(f_mu), "the objective at μ", latex=r"J_{\mu}")
within_gaps = inexact.assume(
    "within-gaps",
    And(
        And(In(f_lam, F), ForAll(f, J_lam - gap_lam <= cost_lam(f))),
        And(In(f_mu, F), ForAll(f, J_mu - gap_mu <= cost_mu(f))),
    ),
    "No member of the class beats either fit by more than its gap.",
)
inexact.conclude((mu - lam) * (Omega(f_mu) - Omega(f_lam)) <= gap_lam + gap_mu)
inexact.proof().qed("Compare each fit with the other, and add.", by=[within_gaps, J_lam, J_mu])


def rising(gap: float) -> th.World:
    world = menu([(1, 0), (0, 1)], lam=1 / 2, mu=3 / 2, at_lam=0, at_mu=1)
    return world.replace(gap_lam=gap, gap_mu=gap)


inexact.example("Two fits, each 1/2 above the minimum, attain the bound.", rising, gap=1 / 2)
inexact.exact(
    "Solvers that may stop within 2% of the objective at zero, with the gaps that they report.",
    partial(with_gaps, NAMED.values(), 0.02),
)
CONVEX = [penalty for penalty in NAMED.values() if penalty.is_convex]
CONVEX += [solved.CHAIN + pen.ElasticNet(0.8)]
inexact.exact(
    "Convex penalties at weights from 10⁻¹⁰, on powers and on columns of sizes from 10⁻⁶ to 10⁶.",
    partial(with_gaps, CONVEX, 1e-8, solved.awkward, solved.FAINT),
)
inexact.exact(
    "L0 and SCAD on the same columns.",
    partial(with_gaps, [pen.L0(), pen.SCAD(0.5)], 1e-8, solved.awkward, (0.5, 0.05)),
)
inexact.exact(
    "Responses of size 10⁻⁶.",
    partial(with_gaps, [1e-6 * pen.ElasticNet(0.6), pen.SCAD(5e-7)], 1e-8, solved.faint),
)
inexact.exact(
    "The lasso against least squares, with 300 features and 20 points.",
    partial(with_gaps, [pen.L1()], 1e-8, partial(solved.wide, 20, 300), (0.4, 0)),
)
LARGE = [pen.Fused([(j, j + 1) for j in range(600)]), pen.TraceNorm((32, 20))]
inexact.exact(
    "The fused penalty and the trace norm with 640 features and 12 points.",
    partial(with_gaps, LARGE, 1e-8, partial(solved.wide, 12, 640), (1, 0.5)),
)
inexact.counterexample(within_gaps, "The same two fits, said to be exact.", rising, gap=0)
inexact.near_miss(Omega(f_mu) <= Omega(f_lam), "The penalty never rises.", rising, gap=1 / 2)


@claim.figure(
    """Every subset of six features, as a point. The fit at λ is where a line of slope −λ first
    touches the cloud. A steeper line touches further left and higher up.""",
    slider="penalty weight λ",
    values=[0.01, 0.03, 0.1, 0.3, 0.6, 1, 2, 4],
    start=0.3,
)
def supporting_line(rng: np.random.Generator, lam: float) -> th.Plot:
    X, y = impl.GaussianLinear([1.6, 1.1, 0.7, 0.45, 0.25, 0]).sample(rng, 40)
    kept = impl.Finite([0, 1]).iid(6).values
    predictions = impl.LinearLearner()(X * kept[:, None], y, X)
    errors = impl.empirical_risk(y, predictions, impl.squared_loss)
    sizes, ends = kept.sum(axis=1), np.array([0, 6])
    best = impl.penalized_choice(errors, sizes, lam)
    return th.Plot(
        th.Dots("a subset", sizes, errors),
        th.Line("equal objective", ends, best.score - lam * ends),
        th.Dots("the fit at λ", sizes[best.index], errors[best.index]),
        x="penalty Ω: the number of features",
        y="training error",
        y_range=(0, 1.1 * errors.max()),
    )


@claim.figure(
    """The six coefficients as the weight grows. One coefficient may grow or jump on the way. It is
    the penalty as a whole that never rises.""",
    slider="penalty",
    values=list(NAMED),
    start="L1",
)
def paths(rng: np.random.Generator, name: str) -> th.Plot:
    X, y = solved.sample(rng, 30)
    lams = np.geomspace(0.01, 10, 19)
    fits = impl.penalized_path(X, y, NAMED[name], lams, intercept=True, tolerance=1e-6)
    coef = np.array([fit.coef for fit in fits])
    lines = (th.Line(f"β{digit}", lams, coef[:, j]) for j, digit in enumerate("₀₁₂₃₄₅"))
    return th.Plot(*lines, x="penalty weight λ", y="coefficient", log_x=True, y_range=(-1.5, 2))
