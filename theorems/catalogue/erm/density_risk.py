import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Log, Sum

ORDER = 12
claim = th.Claim(
    "density-risk",
    "The true density has the least risk under log loss",
    title_ja="密度推定のリスク",
    theorem="""Let X have the probabilities p, and let q be positive numbers that add up to at most
    1. Where p is positive too, the risk of q under log loss exceeds that of p by the
    Kullback–Leibler divergence, which is never negative.""",
    idea="""Estimating a density is risk minimisation too: a candidate q pays −log q(X) when X
    turns up. It has only one unit of probability to spend, so to favour one value it must
    neglect another, and the logarithm charges more for that than it refunds. The excess risk is
    the Kullback–Leibler divergence.""",
)

# Statement
K = th.Size("K", about="the number of values that X takes")
k = th.Index("k", K)
X = th.Real("X", below=K, about="an observation")
p = th.Vector("p", K, fixed=True, about="the true probabilities")
q = th.Vector("q", K, fixed=True, about="the candidate's probabilities")

R_p = claim.define("R_p", E(-Log(p[X])), "the risk of the truth: the entropy", latex="R(p)")
R_q = claim.define("R_q", E(-Log(q[X])), "the risk of the candidate", latex="R(q)")
KL = claim.define("KL", Sum(p[k] * Log(p[k] / q[k]), k), "the Kullback–Leibler divergence")

truth = claim.assume("true-law", ForAll(k, Eq(th.P(Eq(X, k)), p[k])), "X has the law p.")
total = claim.assume("normalised", Sum(q[k], k) <= 1, "The candidate adds up to at most 1.")
positive = claim.assume(
    "positive",
    ForAll(k, th.And(p[k] > 0, q[k] > 0)),
    "Every value has a positive probability under both.",
    no_counterexample="A value with p = 0 can be left out; one with q = 0 makes R(q) infinite.",
)
claim.conclude(Eq(R_q - R_p, KL), R_p <= R_q, lead=1)

# Proof
proof = claim.proof()
extra = proof.let("d", Log(p[k]) - Log(q[k]), "the candidate's extra loss at a value", at=k)
hit = proof.let("I", th.Indicator(Eq(X, k)), "1 for the value that occurs", at=k)
chance = proof.step(ForAll(k, Eq(E(hit[k]), p[k])), "Its mean is the probability.", by=[hit, truth])
picks = proof.step(Eq(Sum(hit[k] * extra[k], k), extra[X]), "Only that value counts.", by=[hit])
excess = proof.step(
    Eq(R_q - R_p, Sum(p[k] * extra[k], k)),
    "Take expectations.",
    by=[picks.expected(), chance, R_p, R_q, extra],
)
logs = proof.step(
    ForAll(k, Eq(p[k] * Log(p[k] / q[k]), p[k] * extra[k])),
    "The logarithm of a ratio is a difference.",
    by=[extra, positive],
)
each = proof.step(
    ForAll(k, p[k] - q[k] <= p[k] * extra[k]),
    "The logarithm lies below its tangent at 1.",
    by=[th.law("log-below-tangent").at(q[k] / p[k]), extra, positive],
)
single = proof.step(Eq(Sum(hit[k], k), 1), "X takes exactly one value.", by=[hit])
proof.qed(
    "Add up: the left sides come to at least 1 − 1.",
    by=[excess, logs.summed(k), each.summed(k), single.expected(), chance, total, KL],
)


# Evidence
def forecast(p: ArrayLike, q: ArrayLike) -> th.World:
    values = np.arange(len(p))
    R_p, R_q = impl.log_loss(values, np.array([p, q])[:, None]) @ p
    return th.World(p, K=len(p), X=values, p=p, q=q, R_p=R_p, R_q=R_q)


def die(rng: np.random.Generator, size: int) -> th.World:
    p, q = np.arange(1, 7) / 21, np.full(6, 1 / 6)
    return th.World(K=6, X=impl.Finite(range(6), p).sample(rng, size), p=p, q=q)


coin = {"p": [1 / 4, 3 / 4], "q": [1 / 2, 1 / 2]}
claim.example(
    "A coin shows heads three times in four; the candidate calls it fair.", forecast, **coin
)
claim.search(
    "Pairs of laws on up to four values.",
    lambda laws: forecast(*laws),
    laws=st.integers(1, 4).flatmap(lambda K: st.tuples(*[th.strategies.probabilities(K)] * 2)),
)
simulation = claim.simulate("A loaded die, which the candidate calls fair.", die, resolution=0.02)

claim.counterexample(
    total,
    "The candidate gives both sides probability 1.",
    lambda: th.World(coin["p"], K=2, X=[0, 1], p=coin["p"], q=[1, 1]),
)
claim.counterexample(
    truth, "The coin is in fact fair.", lambda: th.World(coin["q"], K=2, X=[0, 1], **coin)
)
claim.near_miss(
    Eq(R_q - R_p, Sum(q[k] * Log(q[k] / p[k]), k)), "The divergence is symmetric.", forecast, **coin
)
claim.near_miss(
    E(-p[X]) <= E(-q[X]), "The loss needs no logarithm.", forecast, **coin | {"q": [1 / 8, 7 / 8]}
)
claim.near_miss(Eq(R_p, 0), "The truth has no risk.", simulation)

# Remark
general = claim.remark(
    "continuous",
    """For densities on any space, only the last step is proved here: if g/f has a mean of at most
    1, then f has no more risk than g. That this mean is at most the integral of g, where Z has the
    density f, is assumed and not derived. Nothing in the formulas says that f is Z's density.""",
    assumes=[],
)
Z = th.Real("Z", about="an observation with the density f")
f = th.Function("f", fixed=True, about="the true density")
g = th.Function("g", fixed=True, about="the candidate density")
integral = general.assume(
    "integral",
    E(g(Z) / f(Z)) <= 1,
    "The mean of g/f is at most 1. If Z has the density f, it is the integral of g where f > 0.",
)
supported = general.assume(
    "positive-densities",
    th.And(f(Z) > 0, g(Z) > 0),
    "Both densities are positive at the observation.",
    no_counterexample="f is so almost surely, and where g is not, its loss is infinite.",
)
general.conclude(E(-Log(f(Z))) <= E(-Log(g(Z))))
proof = general.proof()
below = proof.step(
    Log(g(Z)) - Log(f(Z)) <= g(Z) / f(Z) - 1,
    "The logarithm lies below its tangent at 1.",
    by=[th.law("log-below-tangent").at(g(Z) / f(Z)), supported],
)
proof.qed("Take expectations.", by=[below.expected(), integral])


def steps(g: ArrayLike) -> th.World:
    return th.World([1 / 4, 3 / 4], Z=[0, 1], f=[1 / 2, 3 / 2], g=g)


def shifted(rng: np.random.Generator, size: int) -> th.World:
    bells = impl.GaussianClasses([[0], [1 / 2]], [[1]])
    return th.World(
        Z=rng.standard_normal(size),
        f=lambda z: bells.densities(z[..., None])[..., 0],
        g=lambda z: bells.densities(z[..., None])[..., 1],
    )


general.example("A density with two steps on [0, 1], against the uniform one.", steps, g=[1, 1])
general.simulate("N(0, 1), against the candidate N(1/2, 1).", shifted, resolution=0.02)
general.counterexample(integral, "The candidate integrates to 2.", steps, g=[2, 2])


@claim.figure(
    """The risk of announcing the probability q for a coin. It is least at the true probability,
    where it equals the entropy, and grows without bound as q approaches certainty.""",
    slider="true probability p",
    values=[0.1, 0.25, 0.5, 0.75, 0.9],
    start=0.75,
)
def honesty(rng: np.random.Generator, p: float) -> th.Plot:
    grid = np.linspace(0.025, 0.975, 39)
    losses = impl.log_loss([0, 1], np.stack([1 - grid, grid], axis=-1)[:, None])
    tosses = impl.Finite([0, 1], [1 - p, p]).sample(rng, 1000)
    return th.Plot(
        th.Dots("mean of 1,000 tosses", grid, losses[:, tosses].mean(axis=1)),
        th.Line("risk", grid, losses @ [1 - p, p]),
        th.Line("true probability", p, [0, 3.5]),
        x="announced probability q",
        y="log loss",
        y_range=(0, 3.5),
    )
