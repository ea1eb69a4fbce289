from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl import penalties as pen
from theorems import And, ForAll, Implies, In
from theorems.catalogue.regularization import _gaps_on_trial as trial
from theorems.catalogue.regularization import _methods_alone as alone
from theorems.catalogue.regularization._fitted_paths import (
    CHAIN,
    PAIRS,
    PATH,
    awkward,
    designs,
    wide,
)
from theorems.theory.convexity import penalised

ORDER = 15
claim = th.Claim(
    "inexact-fit",
    "A fit within ε of the penalised minimum is within ε of the best for its penalty",
    title_ja="近似解の保証",
    theorem="""Let λ ≥ 0, and let a fit's penalised empirical risk be within ε of the least in its
    class. Then no predictor with at most the fit's penalty has an empirical risk that is lower by
    more than ε.""",
    idea="""A solver stops before the exact minimum, and reports a gap: how much could still be
    gained. A rival that pays no more penalty can gain only through its error, so the gap also
    bounds how much better it fits. This needs no convexity.""",
)

# Statement
F = th.Set("F", latex=r"\mathcal{F}", about="a class of predictors")
f = th.Variable("f", over=F)
R_hat = th.Function("R_hat", about="the empirical risk")
Omega = th.Function("Omega", about="the penalty")
lam = th.Real("lam", latex=r"\lambda", about="a penalty weight")
f_hat = th.Real("f_hat", about="the fit")
epsilon = th.Real("epsilon", latex=r"\varepsilon", about="the fit's gap")
cost = penalised(R_hat, Omega, lam)
J_hat = claim.define("J_hat", cost(f_hat), "the fit's objective")

weight = claim.assume("non-negative-weight", lam >= 0, "The weight is not negative.")
within_gap = claim.assume(
    "within-gap",
    And(In(f_hat, F), ForAll(f, J_hat - epsilon <= cost(f))),
    "No member of the class beats the fit by more than its gap.",
)
no_more_penalty = Omega(f) <= Omega(f_hat)
claim.conclude(ForAll(f, Implies(no_more_penalty, R_hat(f_hat) <= R_hat(f) + epsilon)))

# Proof
proof = claim.proof()
traded = proof.step(
    ForAll(f, R_hat(f_hat) <= R_hat(f) + epsilon + lam * (Omega(f) - Omega(f_hat))),
    "Move the fit's penalty to the other side.",
    by=[within_gap, J_hat],
)
proof.qed("With no more penalty, the last term is not positive.", by=[traded, weight])


# Evidence
def menu(points: ArrayLike, lam: float, fit: int, gap: float | None = None) -> th.World:
    """A finite class, given as the pairs (error, penalty) of its members 0, 1, ..."""
    errors, penalties = np.transpose(points)
    best = impl.penalized_choice(errors, penalties, lam)
    gap = best.scores[fit] - best.score if gap is None else gap
    world = th.World(F=range(len(errors)), R_hat=errors, Omega=penalties)
    return world.replace(lam=lam, f_hat=fit, epsilon=gap)


three = {"points": [(0, 3), (1, 1), (2, 1)], "lam": 1, "fit": 2}
claim.example("At λ = 1, the pair (error, penalty) = (2, 1) is 1 worse than (1, 1).", menu, **three)
claim.search(
    "Any menu of up to six predictors, ties included.",
    partial(menu, fit=0),
    points=st.lists(th.strategies.arrays(2, 0, 6), min_size=1, max_size=6),
    lam=th.strategies.fractions(0, 2),
)

WIDE_PAIRS = pen.Group(np.arange(604).reshape(-1, 2))
TRIALS: list[tuple[Any, ...]] = [
    (
        "Groups with unequal weights.",
        trial.fits,
        [pen.Group([[0, 1], [2, 3, 4], [5]], [3, 0.5, 1.5])],
    ),
    ("The lasso as groups of one, with the same exact zeros.", trial.with_exact_zeros),
    ("Ridge on 4,700 points.", trial.fits, [pen.Ridge()], partial(wide, 4700, 14)),
    (
        "No penalty at all, and infimal convolutions.",
        trial.fits,
        [0 * CHAIN, pen.InfConvolution(PAIRS, pen.Ridge(), 2 * pen.Ridge())],
        lambda: designs()[:2],
    ),
    (
        "Trace norms on raw powers up to 10¹⁴.",
        trial.fits,
        [pen.TraceNorm((4, 2)), pen.TraceNorm((2, 4))],
        trial.steep,
        (1e-3, 1e-4),
        1e-8,
    ),
    (
        "An elastic net that keeps nearly all of 640 features.",
        trial.fits,
        [pen.ElasticNet(0.001)],
        partial(wide, 8, 640),
        (1, 0.5),
    ),
    (
        "302 groups of columns in very different units, on eight points.",
        trial.fits,
        [WIDE_PAIRS],
        trial.wide_and_uneven,
        [1e-3],
        1e-8,
    ),
    (
        "The lasso and the elastic net on the awkward columns, at weights that rounding hides.",
        trial.fits,
        [pen.L1(), pen.ElasticNet(0.5)],
        awkward,
        (1e-14, 1e-30),
        1e-8,
    ),
    (
        "Groups and the fused penalty, at a weight that rounding hides.",
        trial.fits,
        [PAIRS, CHAIN],
        lambda: designs()[:1],
        [1e-30],
        1e-8,
    ),
    (
        "Responses that are all equal.",
        trial.fits,
        [pen.L0(), pen.InfConvolution(pen.L1(), pen.TraceNorm((3, 2)))],
        lambda: awkward()[1:2],
    ),
    ("Structured penalties by ADMM, with no fallback.", alone.structured, "ADMM"),
    ("The same by the interior-point method.", alone.structured, "The interior-point method"),
    ("The lasso's piecewise linear path, with no fallback.", alone.lasso_path, 9, 12),
    ("The same with 400 features, of which it watches a part.", alone.lasso_path, 40, 400),
    ("The lasso by active sets, and in one batch, with no fallback.", alone.small_lassos, 1),
    ("The elastic net in the same two ways.", alone.small_lassos, 0.6),
    ("The lasso's gap at points far from its minimum.", alone.far_from_the_minimum, 1),
    ("The same for the elastic net.", alone.far_from_the_minimum, 0.5),
    (
        "A user's own convex penalty plus the elastic net, on the four kinds of columns.",
        trial.fits,
        [trial.FLAT + 0.1 * pen.ElasticNet(0.5)],
    ),
    (
        "A user's own convex penalty on strongly correlated columns, stopped within 2%.",
        trial.fits,
        [trial.FLAT],
        trial.alike,
        PATH,
        0.02,
    ),
    (
        "A user's own count on 14 correlated features, against each change of one coefficient.",
        trial.stationary,
        trial.COUNT,
        trial.uneven,
    ),
    (
        "SCAD plus the elastic net, in the same way.",
        trial.stationary,
        pen.SCAD(0.5) + 0.2 * pen.ElasticNet(0.5),
        trial.uneven,
    ),
    (
        "L0 convolved with ridge, in the same way.",
        trial.stationary,
        pen.InfConvolution(pen.L0(), 2 * pen.Ridge()),
        partial(wide, 16, 14),
    ),
    (
        "On orthonormal columns, the proximal map of a user's own lopsided penalty gives the fit.",
        trial.by_prox,
        trial.PINBALL,
    ),
    ("The same for a user's own penalty that is 0 at 0 and at 1.", trial.by_prox, trial.TWO_WELLS),
    (
        "On orthonormal columns, the proximal map of L0 convolved with ridge gives the fit.",
        trial.by_prox,
        pen.InfConvolution(pen.L0(), 2 * pen.Ridge()),
    ),
    ("The same for L0 plus a bridge.", trial.by_prox, pen.L0() + 3 * pen.Bridge(1.5)),
    ("The same for SCAD, at steps too long for its bend.", trial.by_prox, 8 * pen.SCAD(0.4, 2.5)),
    (
        "The same for ridge, L1 and groups, all convolved.",
        trial.by_prox,
        pen.InfConvolution(pen.Ridge(), 0.8 * pen.L1(), PAIRS),
    ),
]
for text, model, *arguments in TRIALS:
    claim.exact(text, partial(model, *arguments))

claim.counterexample(
    weight, "λ = −2 rewards the penalty.", menu, points=[(0, 0), (1, 1)], lam=-2, fit=1
)
claim.counterexample(within_gap, "The same fit, said to be exact.", menu, **three, gap=0)
claim.near_miss(
    ForAll(f, R_hat(f_hat) <= R_hat(f) + epsilon),
    "No predictor at all fits more than ε better.",
    menu,
    **three,
)
claim.near_miss(
    ForAll(f, Implies(no_more_penalty, R_hat(f_hat) <= R_hat(f) + epsilon / 2)),
    "Half the gap will do.",
    menu,
    **three,
)
