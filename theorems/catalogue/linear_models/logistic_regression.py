import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import And, Eq, Exp, ForAll, Implies, Log, law
from theorems.catalogue._shared.batches import batched
from theorems.theory.convexity import below_chord, is_share, minimises

ORDER = 40
claim = th.Claim(
    "logistic-regression",
    "The logistic objective is convex, and on separable data it has no minimiser",
    title_ja="ロジスティック回帰の凸性と完全分離",
    theorem="""The unpenalised logistic objective is convex. If a direction u separates the data
    strictly, then adding u improves any coefficients, so there is no minimiser.""",
    idea="""A point pays a convex, strictly falling function of its margin, and the margin is linear
    in the coefficients. A separating direction raises every margin at once, so the fit runs off to
    infinity unless a penalty holds it back.""",
)

# Statement
n, p = th.Size("n", about="the number of points"), th.Size("p", about="the number of features")
i, z, s = th.Index("i", n), th.Variable("z"), th.Variable("s")
a = th.Vector("a", p, fixed=True, about="any coefficients")
b = th.Vector("b", p, fixed=True, about="any others")
t = th.Real("t", fixed=True, about="the share of a in a mixture")
u, w = th.Vector("u", p, fixed=True, about="any direction"), th.Variable("w", p)
X = th.Matrix("X", n, p, fixed=True, about="the inputs")
y = th.Vector("y", n, fixed=True, about="the labels, such as ±1")
loss = claim.define("loss", Log(1 + Exp(-z)), "the loss at the margin z", of=z, latex=r"\ell")


def margin(coef: th.Term) -> th.Term:
    return y[i] * (X[i] @ coef)


J = claim.define("J", th.Mean(loss(margin(w)), i), "the logistic objective", of=w)
share = claim.assume("share", is_share(t), "The share is between 0 and 1.")
separates, improves = ForAll(i, margin(u) > 0), J(b + u) < J(b)
claim.conclude(below_chord(J, a, b, t), Implies(separates, improves))

# Proof
proof = claim.proof()
slope = proof.let("slope", -Exp(-z) / (1 + Exp(-z)), "the derivative of ℓ", of=z, latex=r"\ell'")
with proof.suppose(None, "Take any two margins.", any=(z, s)):
    taylor = law("taylor", f=lambda m: -Log(1 + Exp(-m)), a=z, b=s, bound=0)
    bent = proof.use(taylor, "The second derivative of the loss is not negative.")
    tangent = proof.step(
        loss(s) >= loss(z) + slope(z) * (s - z),
        "So it is above its tangents.",
        by=[bent, loss, slope],
    )
mix = t * z + (1 - t) * s
chord = proof.step(
    ForAll((z, s), below_chord(loss, z, s, t)),
    "Average the tangent at the mixture over both ends.",
    by=[tangent.at(mix, z), tangent.at(mix, s), share],
)
each = proof.step(
    ForAll(i, below_chord(lambda c: loss(margin(c)), a, b, t)),
    "A margin is linear in the coefficients.",
    by=[chord.at(margin(a), margin(b))],
)
is_convex = proof.step(below_chord(J, a, b, t), "Average over the points.", by=[each.summed(i), J])
falls = proof.step(ForAll(z, slope(z) < 0), "The loss falls everywhere.", by=[slope])
with proof.suppose(separates, "Let u separate the data.") as separated:
    gains = proof.step(
        ForAll(i, loss(margin(b + u)) < loss(margin(b))),
        "Adding it raises every margin.",
        by=[tangent.at(margin(b + u), margin(b)), falls.at(margin(b + u)), separated],
    )
    better = proof.step(improves, "So it lowers the mean loss.", by=[gains.summed(i), J])
proof.qed("These are the two parts.", by=[is_convex, better])


# Evidence
def data(X: ArrayLike = ((1,), (-1,)), y: ArrayLike = (1, -1), **changes: object) -> th.World:
    n, p = np.shape(X)
    world = th.World(n=n, p=p, X=X, y=y, a=[2] * p, b=[0] * p, t=1 / 2, u=[1] * p)
    world = world.replace(w=np.eye(p))
    return world.replace(**{"J": lambda coef: impl.logistic_risk(X, y, coef)} | changes)


claim.example(
    "The input 1 has the label 1, and −1 has −1, so J(w) = log(1 + exp(−w)). "
    "Mix 2 and 0 evenly, and add u = 1 to 0.",
    data,
)
claim.search(
    "Three points in the plane, with any labels.",
    # Off the axes and with a ≠ b there are few exact ties, which are slow to decide.
    lambda X, y, b, u: data(X + 1 / 8, y, a=[2, 3], b=b, u=u),
    X=th.strategies.arrays((3, 2), -2, 2, 2),
    y=st.tuples(*[st.sampled_from([-1, 1])] * 3),
    **dict.fromkeys("bu", th.strategies.arrays(2, -1, 1, 2)),
)
claim.counterexample(share, "Beyond its ends, a chord runs below the curve.", data, t=2)
claim.near_miss(
    Implies(th.Sum(margin(u), i) > 0, improves),
    "A positive margin on average is enough.",
    data,
    X=[[3], [2]],
)
claim.near_miss(
    Implies(th.Norm2(a - b) > 0, J((a + b) / 2) < (J(a) + J(b)) / 2),
    "It is strictly convex, even with a repeated feature.",
    lambda: data([[1, 1]], [1], a=[1, -1], J=None),
)

# Remark
logit = claim.remark("logit", "The log-odds minimise the conditional risk.", assumes=[])
eta = th.Real("eta", fixed=True, about="the probability of the label 1 at an input")
risk = logit.define(
    "risk", eta * loss(s) + (1 - eta) * loss(-s), "the risk of a score", of=s, latex="r"
)
best = logit.define("best", Log(eta / (1 - eta)), "the log-odds", latex="s^*")
mixed = logit.assume(
    "both-labels",
    And(eta > 0, eta < 1),
    "Both labels occur.",
    no_counterexample="Otherwise the log-odds are not a number.",
)
logit.conclude(minimises(risk, best, s))
proof = logit.proof()
odds = proof.step(
    Eq(Exp(best), eta / (1 - eta)),
    "Undo the log.",
    by=[law("exp-of-log").at(eta / (1 - eta)), best, mixed],
)
against = proof.step(
    Eq(Exp(-best), (1 - eta) / eta), "Invert.", by=[law("exp-of-sum").at(best, -best), odds, mixed]
)
slopes = proof.step(
    And(Eq(slope(best), eta - 1), Eq(slope(-best), -eta)),
    "These give the slopes.",
    by=[slope, odds, against, mixed],
)
proof.qed(
    "The weighted tangents are level.",
    by=[tangent.at(best, s), tangent.at(-best, -s), slopes, risk, mixed],
)
logit.example(
    "With three labels 1 and one label −1, the fitted intercept is log 3.",
    lambda: th.World(
        eta=3 / 4, s=[0, 1, 2], best=batched(impl.logistic_regression, [[1]] * 4, [1, 1, 1, -1])[0]
    ),
)
logit.exact(
    "The same beside a column of zeros, in a unit of 10⁻⁹.",
    lambda: th.World(
        eta=3 / 4,
        s=[0, 1, 2],
        best=1e-9 * impl.logistic_regression([[1e-9, 0]] * 4, [1, 1, 1, -1]).sum(),
    ),
)


@claim.figure(
    """The fitted slope as the penalty λ‖b‖² fades, for the inputs ±1, ±2 and ±3. If the labels are
    their signs, it grows without bound. With the labels of ±1 exchanged, it settles."""
)
def running_off(rng: np.random.Generator) -> th.Plot:
    x, lams = np.array([-3, -2, -1, 1, 2, 3]), np.geomspace(1e-6, 1, 19)
    labels = [np.sign(x), [-1, -1, 1, -1, 1, 1]]
    fits = np.hstack([impl.logistic_regression(x[:, None], labels, lam) for lam in lams])
    return th.Plot(
        th.Line("separable", lams, fits[0]),
        th.Line("overlapping", lams, fits[1]),
        x="penalty λ",
        y="fitted slope",
        log_x=True,
    )
