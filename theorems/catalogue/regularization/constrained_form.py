from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties
from theorems import And, Eq, Exists, ForAll, Implies, Sum
from theorems.catalogue._shared.proximal import neighbours
from theorems.theory.convexity import convex, is_share, minimises, penalised
from theorems.theory.separation import primed, separation

ORDER = 20
claim = th.Claim(
    "constrained-form",
    "In a convex problem, a budget on the penalty acts like some penalty weight",
    title_ja="制約付き問題と罰則付き問題の同値性",
    theorem="""Let the empirical risk and the penalty be convex, and let some point be strictly
    under the budget. Then a minimiser of the risk within the budget also minimises the risk plus λ
    times the penalty, for some λ ≥ 0.""",
    idea="""Ask what each predictor under the budget loses in error for each unit of penalty that it
    saves, and take the lowest such price as λ. By convexity no predictor over the budget gains at a
    better rate, or a mixture of the two would beat the constrained fit. So at that price nothing is
    a better buy.""",
)

# Statement
p = th.Size("p", about="the number of coefficients")
a, b = th.Variable("a", p), th.Variable("b", p)
t, lam = th.Variable("t"), th.Variable("lam", latex=r"\lambda", about="a penalty weight")
F = th.Set("F", latex=r"\mathcal{F}", about="any set of rival coefficients, such as all of them")
f, g = th.Variable("f", p, over=F), th.Variable("g", p, over=F)
R_hat = th.Function("R_hat", fixed=True, about="the empirical risk")
Omega = th.Function("Omega", fixed=True, about="the penalty")
c = th.Real("c", fixed=True, about="the budget")
beta_hat = th.Vector("beta_hat", p, fixed=True, about="the constrained fit")
beta_0 = th.Vector(
    "beta_0", p, fixed=True, latex=r"\beta^{\circ}", about="a point under the budget"
)

price = claim.define(
    "price",
    (R_hat(b) - R_hat(beta_hat)) / (c - Omega(b)),
    "the error added for each unit of penalty saved",
    of=b,
)
lam_star = claim.define(
    "lam_star",
    th.Inf(th.Cases((price(g), Omega(g) < c), otherwise=price(beta_0)), g),
    "the lowest price under the budget",
    latex=r"\lambda^{*}",
)

convex_risk = claim.assume("convex-risk", convex(R_hat, a, b, t), "The empirical risk is convex.")
convex_penalty = claim.assume("convex-penalty", convex(Omega, a, b, t), "The penalty is convex.")
slater = claim.assume(
    "slater", Omega(beta_0) < c, "Slater's condition: some point is strictly under the budget."
)
feasible = claim.assume("feasible", Omega(beta_hat) <= c, "The fit keeps to the budget.")
best = claim.assume(
    "constrained-minimiser",
    ForAll(b, Implies(Omega(b) <= c, R_hat(beta_hat) <= R_hat(b))),
    "Nothing within the budget has a smaller error.",
)

best_at_lam = minimises(penalised(R_hat, Omega, lam), beta_hat, f)
claim.conclude(Exists(lam, And(lam >= 0, best_at_lam)))

# Proof
proof = claim.proof()
non_negative = proof.step(
    lam_star >= 0,
    "Under the budget nothing beats the fit, so the lowest price exists and is not negative.",
    by=[lam_star, price, best, slater],
)
share = proof.let(
    "share",
    (c - Omega(b)) / (Omega(a) - Omega(b)),
    "the share of a that just uses up the budget when mixed with b",
    of=(a, b),
    latex=r"\tau",
)
tau, straddle = share(a, b), And(Omega(b) < c, c < Omega(a))
with proof.suppose(straddle, "Take a point over the budget, and one under it.", any=(a, b)) as two:
    meets = And(is_share(tau), Eq(tau * Omega(a) + (1 - tau) * Omega(b), c))
    balanced = proof.step(meets, "They can be mixed to meet it.", by=[share, two])
    mix = tau * a + (1 - tau) * b
    chord = proof.step(
        R_hat(beta_hat) <= tau * R_hat(a) + (1 - tau) * R_hat(b),
        "By convexity, that mixture keeps to the budget and has at most the mixed error.",
        by=[convex_penalty.at(a, b, tau), convex_risk.at(a, b, tau), best.at(mix), balanced],
    )
    rates = proof.step(
        price(a) <= price(b),
        "Rearranged: the rate of gain over the budget is at most any price under it.",
        by=[chord, share, price, two],
    )
capped = proof.step(
    ForAll(a, Implies(c < Omega(a), price(a) <= lam_star)),
    "So it is at most the lowest price.",
    by=[rates, lam_star, slater],
)
lowest = proof.step(
    ForAll(f, Implies(Omega(f) < c, lam_star <= price(f))),
    "An infimum bounds its terms.",
    by=[lam_star],
)
no_better_buy = R_hat(beta_hat) + lam_star * c <= R_hat(f) + lam_star * Omega(f)
off_budget = proof.step(
    ForAll(f, Implies(th.Ne(Omega(f), c), no_better_buy)),
    "So no rival over or under the budget is a better buy.",
    by=[capped, lowest, price],
)
proof.qed(
    "Nor is one just on it, and the fit spends at most the budget.",
    by=[off_budget, best.at(f), feasible, non_negative],
    witness=lam_star,
)


# Evidence
def problem(
    risk: Callable[..., Any],
    penalty: Any,
    budget: float,
    fit: ArrayLike,
    points: ArrayLike,
    weights: ArrayLike,
) -> th.World:
    points = np.reshape(points, (len(points), -1))
    return th.World(
        **{"p": points.shape[1], "R_hat": risk, "Omega": penalty, "c": budget, "beta_hat": fit},
        **{"beta_0": 0 * points[0], "F": points, "a": points, "b": points},
        t=[1 / 4, 1 / 2],
        lam=weights,
    )


def distance_to(target: ArrayLike) -> Callable[..., Any]:
    return lambda b: np.sum((b - target) ** 2, axis=-1)


def in_disc(target: ArrayLike, radius: float) -> th.World:
    """The nearest point of a disc is on the ray to the target. Ridge gets there at one weight."""
    target = np.asarray(target, dtype=float)
    stretch = max(np.linalg.norm(target) / radius, 1)
    ridge = penalties.Ridge()
    fit = ridge.prox(target, (stretch - 1) / 2)
    points = [*neighbours(target / stretch, 1 / 64, 1), target, 0 * target]
    return problem(distance_to(target), ridge, radius**2, fit, points, [stretch - 1])


def in_diamond(X: np.ndarray, y: np.ndarray, lam: int) -> th.World:
    """The budget is what the lasso spends."""
    lasso = penalties.L1()
    fit = impl.fit_penalized(X, y, lasso, lam).coef
    points = [*neighbours(fit, 1 / 64), fit / 2, 0 * fit]

    def risk(b: np.ndarray) -> np.ndarray:
        return impl.empirical_risk(y, b @ X.T, impl.squared_loss)

    return problem(risk, lasso, lasso(fit), fit, points, [lam])


def three_points(risk: Callable[..., Any], penalty: Callable[..., Any], middle: float) -> th.World:
    """The pairs (error, penalty) are (2, 0), (3/2, 1) and (0, 2) at 0, the middle and 2."""
    on_line = (lambda b: risk(b[..., 0]), lambda b: penalty(b[..., 0]))
    return problem(*on_line, 1, [middle], [0, middle, 2], WEIGHTS)


def concave_risk() -> th.World:
    return three_points(lambda w: 2 - w**2 / 2, abs, 1)


def concave_penalty() -> th.World:
    return three_points(
        lambda w: abs(2 - w), lambda w: np.minimum(2 * abs(w), (2 * abs(w) + 2) / 3), 1 / 2
    )


def towards_one(budget: float, fit: float) -> th.World:
    """Every number is a rival: against finitely many, an extreme weight can pick 0 or 1."""
    points = np.array([0, 1 / 16, 1 / 4, 1 / 2, 3 / 4, 1, 2])[:, None]
    world = problem(distance_to(1), penalties.Ridge(), budget, [fit], points, WEIGHTS)
    return world.replace(F=lambda b: np.full(b.shape[:-1], True), f=points, g=points)


WEIGHTS = np.arange(33) / 4
claim.example(
    "The point nearest to (3, 4) in the unit disc is ridge's at λ = 4. With only ten rivals, λ* is "
    "a little higher.",
    in_disc,
    target=[3, 4],
    radius=1,
)
claim.search(
    "Any target, with a disc that may or may not hold it.",
    in_disc,
    target=th.strategies.arrays(2),
    radius=th.strategies.fractions(1 / 4, 4),
)
claim.exact(
    "Regression with a budget on the L1 norm, which is the lasso's original form.",
    in_diamond,
    **{"X": np.array([[1, 1], [0, 1], [2, -1]]), "y": np.array([3, 1, 2]), "lam": 1},
)

claim.counterexample(
    convex_risk,
    "A concave risk gives (error, penalty) of (2, 0), (3/2, 1) and (0, 2). No λ picks the middle.",
    concave_risk,
)
claim.counterexample(
    convex_penalty,
    "The risk |2 − w| and a penalty that is concave in |w| give the same three pairs.",
    concave_penalty,
)
claim.counterexample(
    slater, "No λ picks w = 0 for (w − 1)² subject to w² ≤ 0.", towards_one, budget=0, fit=0
)
claim.counterexample(
    feasible, "The fit overshoots to w = 5/4.", towards_one, budget=1 / 4, fit=5 / 4
)
claim.counterexample(best, "The fit has the wrong sign.", towards_one, budget=1 / 4, fit=-1 / 2)
claim.near_miss(
    Exists(lam, And(lam > 0, best_at_lam)),
    "The weight can be taken positive, even if the budget is not used up.",
    towards_one,
    budget=4,
    fit=1,
)

# Remarks. The counterexamples hold at every weight but try only some. These cover the rest.
dent = claim.remark(
    "dent", "At every weight, (2, 0) or (0, 2) beats the pair (3/2, 1) by at least 1/2.", assumes=[]
)
winner = dent.define("winner", th.Min(2, 2 * lam), "the better objective of the two", of=lam)
dent.conclude(ForAll(lam, winner(lam) + Fraction(1, 2) <= Fraction(3, 2) + lam))
dent.proof().qed("Up to λ = 1 the second does, and from there on the first.", by=[winner])
dent.example(
    "The weights 0, 1 and 2.",
    lambda: th.World(
        lam=[0, 1, 2],
        winner=np.vectorize(lambda w: impl.penalized_choice([2, 1.5, 0], [0, 1, 2], w).score),
    ),
)

never = claim.remark(
    "no-slater", "At every weight, ridge's fit for (w − 1)² beats w = 0.", assumes=[]
)
shrunk = never.define("shrunk", 1 / (1 + lam), "ridge's fit", of=lam, latex="w")
never.conclude(ForAll(lam, Implies(lam >= 0, (shrunk(lam) - 1) ** 2 + lam * shrunk(lam) ** 2 < 1)))
never.proof().qed("Its objective is λ/(1 + λ), and that of 0 is 1.", by=[shrunk])
never.example(
    "The weights 0, 1 and 99.",
    lambda: th.World(lam=[0, 1, 99], shrunk=np.vectorize(lambda w: impl.ridge([[1]], [1], w)[0])),
)

several = claim.remark(
    "several-budgets",
    "With several convex budgets, and a point strictly under all, a separating hyperplane gives "
    "each a weight.",
    assumes=[convex_risk],
)
m = th.Size("m", about="the number of budgets")
j, z, r = th.Index("j", m), th.Variable("z", m), th.Variable("r")
weights = th.Variable("weights", m, latex=r"\mu", about="a weight for each budget")
G = th.Function("G", fixed=True, about="by how much the j-th penalty exceeds its budget")
each_convex = several.assume(
    "convex-penalties", ForAll(j, convex(lambda w: G(j, w), a, b, t)), "Each penalty is convex."
)
room = several.assume(
    "slater-for-all", ForAll(j, G(j, beta_0) < 0), "Some point is strictly under every budget."
)
keeps = several.assume(
    "keeps-to-all", ForAll(j, G(j, beta_hat) <= 0), "The fit keeps to every budget."
)
unbeaten = several.assume(
    "best-within-all",
    ForAll(b, Implies(ForAll(j, G(j, b) <= 0), R_hat(beta_hat) <= R_hat(b))),
    "Nothing that does so has a smaller error.",
)


def best_at(prices: th.Term) -> th.Formula:
    return And(
        prices >= 0, minimises(lambda w: R_hat(w) + Sum(prices[j] * G(j, w), j), beta_hat, b)
    )


def fits(w: th.Term, z: th.Term, r: th.Term) -> th.Formula:
    """w exceeds the budgets by at most z, and the fit's error by less than r."""
    return And(ForAll(j, G(j, w) <= z[j]), R_hat(w) - R_hat(beta_hat) < r)


def inside(z: th.Term, r: th.Term) -> th.Formula:
    return Exists(b, fits(b, z, r))


several.conclude(Exists(weights, best_at(weights)))
proof = several.proof()
z2, r2, i = primed(z), primed(r), th.Index("i", m)
ends = And(t > 0, t < 1, inside(z, r), inside(z2, r2))
with proof.suppose(
    ends, "Take two pairs of excesses that can be met.", any=(z, r, z2, r2, t)
) as two:
    b1, first = proof.obtain("b1", inside(z, r), "Name the first point.", by=[two])
    b2, second = proof.obtain("b2", inside(z2, r2), "And the second.", by=[two])
    mixed = proof.step(
        inside(t * z + (1 - t) * z2, t * r + (1 - t) * r2),
        "Their mixture meets the mixed pair.",
        by=[each_convex.at(j, b1, b2, t), convex_risk.at(b1, b2, t), first, second, two],
        witness=t * b1 + (1 - t) * b2,
    )
zero = th.Array(0 * G(j, beta_hat), j)
some = proof.step(
    Exists((z, r), inside(z, r)), "The fit meets (0, 1).", by=[keeps], witness=[zero, 1, beta_hat]
)
A, top, plane = separation(proof, inside, z, r, by=[mixed, some, unbeaten], names=("A", "alpha"))
side = proof.step(
    ForAll((b, z, r), Implies(fits(b, z, r), A @ z + top * r >= 0)),
    "The set is on one side.",
    by=[plane],
)
upward = proof.step(top >= 0, "Try (0, 1).", by=[side.at(beta_hat, zero, 1), keeps])
far = th.Array(-(top + 1) / A[j] * th.Indicator(Eq(i, j)), i)
signs = proof.step(
    ForAll(j, A[j] >= 0),
    "If a budget had a negative entry, loosening it far enough would cross the plane.",
    by=[side.at(beta_hat, far, 1), keeps, upward],
)
spent, extra = Sum(A[j] * G(j, b), j), R_hat(b) - R_hat(beta_hat)
own = proof.step(
    ForAll((b, r), Implies(extra < r, spent + top * r >= 0)),
    "A point meets its own excesses.",
    by=[side.at(b, th.Array(G(j, b), j), r)],
)
with proof.suppose(Eq(top, 0), "Suppose that the plane is vertical.") as vertical:
    terms = proof.step(
        ForAll(j, A[j] * G(j, beta_0) <= 0), "No term at β° is positive.", by=[signs, room]
    )
    at_slater = own.at(beta_0, abs(R_hat(beta_0) - R_hat(beta_hat)) + 1)
    null = proof.step(
        ForAll(j, Eq(A[j], 0)),
        "Nor is their sum negative, so every entry of A is 0.",
        by=[terms.one_term(j), at_slater, vertical, signs, room],
    )
    level = proof.step(
        ForAll((z, r), Eq(A @ z + top * r, 0)), "The set lies in the plane.", by=[null, vertical]
    )
tilted = proof.step(top > 0, "That cannot be.", by=[level, upward, plane])
gains = proof.step(
    ForAll(b, spent / top + extra >= 0),
    "Let r come down to the extra error.",
    by=[own.at(b, (extra - spent / top) / 2), tilted],
)
refund = proof.step(
    ForAll(j, A[j] / top * G(j, beta_hat) <= 0), "The fit pays nothing.", by=[signs, keeps, tilted]
)
proof.qed("Take the weights A/α.", by=[gains, refund.summed(j), signs, tilted], witness=A / top)
several.example(
    "The point nearest to (3, 4) with both coordinates at most 1 is (1, 1). The weights are 4 and 6.",
    lambda: problem(
        distance_to([3, 4]), None, None, [1, 1], neighbours([1, 1], 1 / 8, 2), None
    ).replace(m=2, G=lambda j, b: np.where(j, b[..., 1], b[..., 0]) - 1, weights=[[4, 6]]),
)


def one_budget(model: Callable[..., th.World], **arguments: Any) -> th.World:
    """A world of the theorem itself, in the symbols of this remark."""
    world = model(**arguments)
    penalty, budget = world.values["Omega"], world.values["c"]
    return world.replace(m=1, G=lambda j, w: penalty(w) - budget + 0 * j, weights=WEIGHTS[:, None])


for dropped, text, model, arguments in [
    (convex_risk, "A concave risk makes the dent.", concave_risk, {}),
    (each_convex, "So does a penalty that levels off.", concave_penalty, {}),
    (room, "No weight enforces w² ≤ 0.", towards_one, {"budget": 0, "fit": 0}),
    (keeps, "The fit overshoots to w = 5/4.", towards_one, {"budget": 1 / 4, "fit": 5 / 4}),
    (unbeaten, "The fit has the wrong sign.", towards_one, {"budget": 1 / 4, "fit": -1 / 2}),
]:
    several.counterexample(dropped, text, partial(one_budget, model), **arguments)


@claim.figure(
    """The least error within each budget, for the point nearest to (3, 4) with the ridge penalty.
    The curve is convex, so a line of slope −λ touches it at the budget and stays below it. As the
    budget nears 0, where Slater's condition fails, that line becomes vertical.""",
    slider="budget c",
    values=[0.25, 1, 4, 9, 16, 25, 30],
    start=4,
)
def frontier(rng: np.random.Generator, budget: float) -> th.Plot:
    budgets, ends = np.linspace(0, np.sqrt(32), 81) ** 2, np.array([0, 32])
    weight = max(5 / np.sqrt(budget) - 1, 0)
    error = distance_to([3, 4])(penalties.Ridge().prox([3, 4], weight / 2))
    return th.Plot(
        th.Line("least error", budgets, np.maximum(5 - np.sqrt(budgets), 0) ** 2),
        th.Line("slope −λ", ends, error - weight * (ends - budget)),
        th.Dots("ridge's fit at λ", budget, error),
        x="budget on the penalty",
        y="error",
        y_range=(-1, 26),
        note=f"This budget acts like λ = {weight:.3g}.",
    )
