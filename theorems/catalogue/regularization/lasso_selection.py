from typing import Any

import numpy as np

import impl
import theorems as th
from impl.penalties import L1, Group
from theorems import And, Eq, ForAll, Iff, Implies, Norm2, Sum
from theorems.catalogue._shared.batches import batched_in_turn
from theorems.catalogue._shared.proximal import neighbours
from theorems.strategies import arrays, fractions
from theorems.theory.convexity import minimises
from theorems.theory.groups import Groups
from theorems.theory.penalties import PenalisedLeastSquares, l1

ORDER = 55
claim = th.Claim(
    "lasso-selection",
    "The lasso keeps only columns whose correlation with the residual reaches λ",
    title_ja="ラッソの最適性条件と変数選択",
    theorem="""For any design and λ > 0, β̂ is a lasso solution exactly when 2xⱼᵀ(y − Xβ̂)/n is
    λ·sign β̂ⱼ where β̂ⱼ ≠ 0, and at most λ in size elsewhere. So a column below that is dropped.""",
    idea="""Moving a coefficient lowers the error at the rate of its column's correlation with the
    residual, and changes the penalty at the rate λ. Away from 0 the two rates must balance. At 0
    the penalty rises both ways, so any weaker correlation leaves the coefficient there.""",
)

# Statement
fit = PenalisedLeastSquares(claim)
n, p, X, y, lam, beta_hat, b = fit.n, fit.p, fit.X, fit.y, fit.lam, fit.beta_hat, fit.b
j, k, u = th.Index("j", p), th.Index("k", p), th.Variable("u")
c = claim.define("c", fit.correlations, "the columns' correlations with the residual")
L = claim.define("L1", l1(b, j), "the L1 norm", of=b, latex="L_1")
J = fit.define_objective(L)
positive = fit.assume_positive_weight()
solves = minimises(J, beta_hat, b)
signs = And(Implies(beta_hat[j] > 0, Eq(c[j], lam)), Implies(beta_hat[j] < 0, Eq(c[j], -lam)))
balanced = ForAll(j, And(signs, Implies(Eq(beta_hat[j], 0), abs(c[j]) <= lam)))
dropped = ForAll(j, Implies(abs(c[j]) < lam, Eq(beta_hat[j], 0)))
claim.conclude(Iff(solves, balanced), Implies(solves, dropped))

# Proof
proof = claim.proof()
step, axis = proof.step, th.Identity(p)[k]
chord = fit.l1_is_convex(proof, L, j)
necessary, sufficient = fit.first_order(proof, J, L, chord, by=[positive])
with proof.suppose(balanced, "Suppose that the conditions hold.") as holds:
    outweighed = c[j] * (b[j] - beta_hat[j]) <= lam * (abs(b[j]) - abs(beta_hat[j]))
    each = step(
        ForAll((b, j), outweighed), "No entry gains more than it pays.", by=[holds, positive]
    )
    level = step(fit.no_gain(L), "Add up.", by=[each.summed(j), L, c])
    enough = proof.use(sufficient, "So the fit is a solution.", by=[level])
rise = abs(beta_hat[k] + u) - abs(beta_hat[k])
one_entry = Eq(abs(beta_hat[j] + u * axis[j]), abs(beta_hat[j]) + rise * axis[j])
alone = step(ForAll((u, k, j), one_entry), "A move along one axis changes one term of the penalty.")
with proof.suppose(solves, "Conversely, take a solution.") as least:
    along = proof.use(necessary, "No move gains.", by=[least]).at(beta_hat + u * axis)
    stuck = step(ForAll((u, k), c[k] * u <= lam * rise), "Nor does that.", by=[along, L, c, alone])
    moves = [stuck.at(1, j), stuck.at(-1, j), stuck.at(-beta_hat[j], j), positive]
    needed = step(balanced, "Move by 1, by −1, and to 0.", by=moves)
    zeros = step(dropped, "So a column below the cap is not kept.", by=[needed, positive])
proof.qed("These are the two directions.", by=[enough, needed, zeros])


# Evidence
def lasso(X: Any = ((1, 1), (0, 1)), y: Any = (1, 2), lam: float = 1.5, **change: Any) -> th.World:
    coef = impl.fit_penalized(X, y, L1(), max(lam, 0)).coef
    world = th.World(n=len(y), p=len(coef), X=X, y=y, lam=lam, beta_hat=coef)
    return world.replace(b=np.vstack([neighbours(coef, 1 / 64), coef])).replace(**change)


def in_batches() -> th.World:
    X, y = [[1, 1], [0, 1], [2, -1]], [1, 2, 4]
    fit = impl.fit_penalized(X, y, L1(), 1 / 2)
    assert (type(fit.gap), type(fit.converged)) == (float, bool), "One fit has arrays for numbers."
    coef = batched_in_turn(lambda X, y: impl.penalized_path(X, y, L1(), [1 / 2])[0].coef, X, y)
    assert np.allclose(coef, fit.coef) and not impl.penalized_path(X, y, L1(), []), (
        "A path is not its fits."
    )
    return lasso(X, y, 1 / 2, beta_hat=coef)


claim.example("The columns (1, 0) and (1, 1), y = (1, 2), and λ = 3/2.", lasso)
claim.exact("Least squares, (−1, 2), is no solution and fails the test.", lasso, beta_hat=[-1, 2])
claim.exact("Three points, fitted alone and in batches.", in_batches)
problems = {"X": arrays((3, 4), -2, 2), "y": arrays(3), "lam": fractions(1 / 2, 4, 2)}
claim.search("Any design of three points and four features.", lasso, **problems)
claim.counterexample(
    positive,
    "X = 1, y = 1 and λ = −4: the rates balance at −1, but 3 is better.",
    lambda: lasso([[1]], [1], -4, beta_hat=[-1], b=[[3]]),
)
claim.near_miss(Implies(solves, ForAll(j, abs(c[j]) <= lam / 2)), "The cap is λ/2.", lasso)
weak = ForAll(j, Implies(abs(2 * (X.T @ y)[j] / n) < lam, Eq(beta_hat[j], 0)))
claim.near_miss(Implies(solves, weak), "Correlation with y decides.", lasso, y=(0, 2), lam=1 / 4)

# Remark
groups = claim.remark(
    "groups",
    """The same holds if the columns are split into groups, and the penalty adds up the groups'
    lengths. A group's correlations have at most the length λ; where it is kept, they are λ times
    the direction of its coefficients.""",
)
split = Groups(groups, b, j)
g, h, member, size, dot = split.g, th.Index("h", split.K), split.member, split.size, split.dot
Omega = groups.define("Omega", Sum(size(b, g), g), "the group penalty", of=b)
G = groups.define("G", Norm2(y - X @ b) / n + lam * Omega(b), "the objective with it", of=b)
r, s, gained, solves = size(beta_hat, g), size(c, g), dot(c, beta_hat, g), minimises(G, beta_hat, b)
capped, dropped = ForAll(g, s <= lam), ForAll(g, Implies(s < lam, Eq(r, 0)))
aligned = ForAll((g, j), Eq(member * r * c[j], member * lam * beta_hat[j]))
groups.conclude(Iff(solves, And(capped, aligned)), Implies(solves, dropped))

proof = groups.proof()
step, (sign, schwarz, triangle) = proof.step, split.inequalities(proof)
at_fit, even = schwarz.at(c, beta_hat, g), ForAll(g, Eq(gained, lam * r))
mixture = triangle.at(b, beta_hat, g, u, 1 - u).summed(g)
chord = step(fit.convex(Omega), "So the penalty is convex.", by=[mixture, Omega])
necessary, sufficient = fit.first_order(proof, G, Omega, chord, by=[positive])
with proof.suppose(And(capped, aligned), "Suppose that the conditions hold.") as holds:
    pays, facts = ForAll((b, g), dot(c, b, g) <= lam * size(b, g)), [schwarz.at(c, b, g), sign]
    each = step(pays, "No group gains more than it pays.", by=[*facts, holds])
    scaled = Eq(member * r * c[j] * beta_hat[j], member * lam * beta_hat[j] ** 2)
    times = step(ForAll((g, j), scaled), "Multiply by the coefficients.", by=[holds]).summed(j)
    added = step(ForAll(g, Eq(r * gained, lam * r**2)), "Add up.", by=[times, size, dot])
    paid = step(even, "So in the fit each gains just what it pays.", by=[added, at_fit])
    level = step(fit.no_gain(Omega), "Add up.", by=[each.summed(g), paid.summed(g), dot, Omega, c])
    enough = proof.use(sufficient, "So the fit is a solution.", by=[level])
with proof.suppose(solves, "Conversely, take a solution.") as least:
    stuck = proof.use(necessary, "No move gains.", by=[least])
    with proof.suppose(None, "Move one group along its correlations.", any=g):
        d, only = split.only(proof, c, h)
        grows = size(beta_hat + d, h) <= size(beta_hat, h) + th.Identity(split.K)[g, h] * s
        facts = [triangle.at(beta_hat, d, h, 1, 1), only, sign]
        longer = step(ForAll(h, grows), "No other group grows.", by=facts).summed(h)
        gain = step(Eq(fit.correlations @ d, s**2), "This much error is saved.", by=[size, c])
        facts = [stuck.at(beta_hat + d), longer, gain, Omega, positive]
        price = step(s**2 <= lam * s, "That is at most the price.", by=facts)
        cap = step(s <= lam, "Divide.", by=[price, positive])
    pays = ForAll(g, gained <= lam * r)
    slack = step(pays, "So none gains more than it pays.", by=[at_fit, cap, sign])
    facts = [stuck.at(0 * beta_hat), Omega, size, dot, c]
    total = step(Sum(lam * r - gained, g) <= 0, "Move the whole fit to 0.", by=facts)
    paid = step(even, "So each gains just what it pays.", by=[slack, slack.one_term(g), total])
    off = member * (r * c[j] - lam * beta_hat[j]) ** 2
    expanded = (r * s) ** 2 - 2 * lam * r * gained + (lam * r) ** 2
    miss = step(ForAll(g, Eq(Sum(off, j), expanded)), "Expand the squares.", by=[size, dot])
    none = step(ForAll(g, Sum(off, j) <= 0), "That is not positive.", by=[miss, paid, cap, sign])
    squares = step(ForAll((g, j), off >= 0), "No square is negative.")
    needed = step(aligned, "So each is 0.", by=[none, squares.one_term(j)])
    zeros = step(dropped, "A group below the cap is not kept.", by=[paid, at_fit, sign])
proof.qed("These are the two directions.", by=[enough, cap, needed, zeros])


def grouped(**change: Any) -> th.World:
    """The solver is iterative. Rounding gives short decimals, which are then checked exactly."""
    coef = impl.fit_penalized(np.eye(3), (3, 4, 1), Group([[0, 1], [2]]), 2).coef.round(5)
    world = lasso(np.eye(3), (3, 4, 1), 2, b=np.vstack([neighbours(coef, 1 / 64), coef]))
    return world.replace(K=2, group=[0, 0, 1], beta_hat=coef).replace(**change)


groups.example("X = I, y = (3, 4, 1), λ = 2, and the first two columns are a group.", grouped)
groups.exact("The plain lasso, (0, 1, 0), splits that group.", grouped, beta_hat=[0, 1, 0])


@claim.figure(
    """Eight columns on 30 points. The correlations stay between −λ and λ, and only a column that
    touches one of these lines has a coefficient.""",
    slider="weight λ",
    values=[0.1, 0.25, 0.5, 1, 2],
    start=0.5,
)
def band(rng: np.random.Generator, lam: float) -> th.Plot:
    X, y = impl.GaussianLinear([1.5, -1, 0.5, 0, 0, 0, 0, 0]).sample(rng, 30)
    coef, columns = impl.fit_penalized(X, y, L1(), lam).coef, np.arange(8)
    return th.Plot(
        th.Bars("coefficient", columns, coef),
        th.Dots("correlation with the residual", columns, 2 * (y - X @ coef) @ X / 30),
        *(th.Line("±λ", [0, 7], level) for level in (lam, -lam)),
        x="column",
        y="value",
    )
