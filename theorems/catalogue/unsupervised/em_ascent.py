from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

import impl
import theorems as th
from theorems import And, Eq, ForAll, Log, Sum, law
from theorems.catalogue._shared.batches import batched

ORDER = 30
claim = th.Claim(
    "em-ascent",
    "An EM step never lowers the likelihood",
    title_ja="EM アルゴリズムの単調性",
    theorem="""In a model with finitely many hidden classes and positive densities, an EM step never
    lowers the log-likelihood. It gains at least as much as the expected complete log-likelihood Q,
    so the M-step need only improve Q.""",
    idea="""The E-step shares each point among the classes by their posterior probabilities. Since the
    logarithm is concave, Q plus a constant lies below the log-likelihood, and touches it at the
    current parameters. Whatever raises that floor raises the likelihood.""",
)

# Statement
n, K = th.Size("n", about="the number of points"), th.Size("K", about="the number of classes")
i, k, u = th.Index("i", n), th.Index("k", K), th.Variable("u")
f = th.Function(
    "f", fixed=True, about="under given parameters, the joint density of point i and class k"
)
old = th.Real("old", fixed=True, latex=r"\theta", about="the current parameters, of any kind")
new = th.Real("new", fixed=True, latex=r"\theta'", about="the next ones")
m = claim.define("m", Sum(f(u, i, k), k), "the density of a point", of=(u, i))
ell = claim.define("ell", Sum(Log(m(u, i)), i), "the log-likelihood", of=u, latex=r"\ell")
q = claim.define("q", f(old, i, k) / m(old, i), "the E-step: a class's posterior", at=(i, k))
Q = claim.define(
    "Q", Sum(Sum(q[i, k] * Log(f(u, i, k)), k), i), "the expected complete log-likelihood", of=u
)

positive = claim.assume(
    "positive",
    ForAll((i, k), And(f(old, i, k) > 0, f(new, i, k) > 0)),
    "The densities are positive.",
    no_counterexample="It only gives the logarithms a value.",
)
improves = claim.assume(
    "m-step", Q(new) >= Q(old), "The M-step maximises Q, or at least does not lower it."
)
claim.conclude(ell(new) >= ell(old), ell(new) - ell(old) >= Q(new) - Q(old))

# Proof
proof = claim.proof()
was = proof.step(ForAll((i, k), f(old, i, k) > 0), "The old densities are positive.", by=[positive])
now = proof.step(ForAll((i, k), f(new, i, k) > 0), "So are the new.", by=[positive])
sums = proof.step(
    ForAll(i, And(m(old, i) > 0, m(new, i) > 0)),
    "And their sums.",
    by=[was.summed(k), now.summed(k), m],
)
r = proof.let("r", f(new, i, k) / m(new, i), "the next posterior", at=(i, k))
shares = proof.step(
    ForAll((i, k), And(q[i, k] > 0, r[i, k] > 0)), "And the posteriors.", by=[q, r, positive, sums]
)
whole = proof.step(
    ForAll(i, And(Eq(Sum(q[i, k], k), 1), Eq(Sum(r[i, k], k), 1))),
    "Each adds up to 1.",
    by=[q, r, m, sums],
)
of_class, of_point = Log(f(new, i, k)) - Log(f(old, i, k)), Log(m(new, i)) - Log(m(old, i))
logs = proof.step(
    ForAll((i, k), Eq(Log(r[i, k]) - Log(q[i, k]), of_class - of_point)),
    "Split the logarithms.",
    by=[q, r, positive, sums],
)
tangent = proof.step(
    ForAll((i, k), q[i, k] * (Log(r[i, k]) - Log(q[i, k])) <= r[i, k] - q[i, k]),
    "Use log x ≤ x − 1 at the ratio of the posteriors.",
    by=[law("log-below-tangent").at(r[i, k] / q[i, k]), shares],
)
each = proof.step(
    ForAll((i, k), q[i, k] * (of_class - of_point) <= r[i, k] - q[i, k]),
    "Combine the two.",
    by=[tangent, logs],
)
point = proof.step(
    ForAll(i, Sum(q[i, k] * of_class, k) <= of_point),
    "Add up the classes.",
    by=[each.summed(k), whole],
)
floor = proof.step(
    ell(new) - ell(old) >= Q(new) - Q(old), "Add up the points.", by=[point.summed(i), ell, Q]
)
proof.qed("The M-step does not lower Q.", by=[floor, improves])


# Evidence
def between(before: np.ndarray, after: np.ndarray) -> th.World:
    """From the joint densities under the parameters 0 and 1."""
    n, K = before.shape
    return th.World(
        n=n, K=K, old=0, new=1, f=[before, after], q=impl.responsibilities(np.log(before))
    )


def coins(weights: ArrayLike | None = None) -> th.World:
    """Only the weights of the two coins are fitted. The M-step takes the mean posterior."""
    chances = np.array([[3, 1], [3, 1], [1, 3]]) / 4
    fitted = impl.responsibilities(np.log(chances / 2)).mean(axis=0)
    return between(chances / 2, chances * (fitted if weights is None else weights))


def gaussians(
    X: Any,
    means: Any,
    variances: Any = ((1,), (2,)),
    weights: Any = (1 / 4, 3 / 4),
    floor: float = 1,
) -> th.World:
    """The densities come from their formula, and `impl` gives the posteriors and their totals."""
    start = impl.Mixture(weights, means, variances)
    options = {"min_variance": floor} if floor else {}
    after = batched(lambda X, *of: impl.em_step(X, impl.Mixture(*of), **options), X, *start)

    def joint(weights: Any, means: Any, variances: Any) -> np.ndarray:
        bells = np.exp(-((np.array(X)[:, None] - means) ** 2) / variances / 2)
        return weights * np.prod(bells / np.sqrt(2 * np.pi * np.array(variances)), axis=-1)

    totals = [np.exp(impl.log_joint(X, mixture)).sum(axis=1) for mixture in (start, after)]
    return between(joint(*start), joint(*after)).replace(u=[0, 1], m=totals)


claim.example(
    "Each toss is of one of two coins, with heads at 3/4 and 1/4. After two heads and a tail, a step "
    "takes the first coin's weight from 1/2 to 7/12.",
    coins,
)
claim.exact(
    "Two clusters in the plane, from so near their best fit that a wrong M-step would lose.",
    gaussians,
    X=[[-3, -3], [-1, 0], [0, -2], [1, 3], [2, 0], [3, 4], [4, 2]],
    weights=[0.43, 0.57],
    means=[[-1.28, -1.64], [2.5, 2.27]],
    variances=[[1.71, 1.58], [1.29, 2.17]],
    floor=1 / 2,
)
claim.exact(
    "Two narrow clusters, with the usual floor on a variance.",
    gaussians,
    X=[[-0.4], [-0.1], [0.1], [0.5]],
    weights=[1 / 2, 1 / 2],
    means=[[-0.2], [0.3]],
    variances=[[0.04], [0.06]],
    floor=0,
)
claim.search(
    "Two Gaussians on three points, with weights, means and variances of at least 1 fitted.",
    gaussians,
    X=th.strategies.arrays((3, 1), -2, 2, 2),
    means=th.strategies.arrays((2, 1), -1, 1, 2),
)
claim.counterexample(
    improves,
    "After mostly heads, lowering the first coin's weight to 1/4 lowers both Q and the likelihood.",
    coins,
    weights=[1 / 4, 3 / 4],
)
claim.near_miss(
    Eq(ell(new) - ell(old), Q(new) - Q(old)), "The likelihood gains just what Q does.", coins
)
claim.near_miss(
    ell(new) > ell(old),
    "A step always gains. But two equal classes stay equal.",
    lambda: between(*[np.array([[2, 2], [2, 2], [1, 1]]) / 6] * 2),
)


@claim.figure(
    """EM for two Gaussians, from a poor start. The log-likelihood gains at least what Q does in
    every step, so it never falls."""
)
def climbing(rng: np.random.Generator) -> th.Plot:
    X = rng.normal(size=(100, 1)) + np.repeat([[-2], [2]], 50, axis=0)
    fits = [impl.Mixture([1 / 2, 1 / 2], [[2], [4]], [[4], [4]])]
    for _ in range(20):
        fits.append(impl.em_step(X, fits[-1]))
    logs = np.array([impl.log_joint(X, fit) for fit in fits])
    likelihood = logsumexp(logs, axis=-1).sum(axis=-1)
    promised = np.sum(impl.responsibilities(logs[:-1]) * np.diff(logs, axis=0), axis=(1, 2))
    return th.Plot(
        th.Line("gain in Q", np.arange(1, 21), promised),
        th.Dots("gain in log-likelihood", np.arange(1, 21), np.diff(likelihood)),
        x="step",
        y="gain",
        log_y=True,
    )
