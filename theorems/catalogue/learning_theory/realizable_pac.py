import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from impl.tail_bounds import realizable_bound
from theorems import E, Eq, Exp, ForAll, Implies, Indicator, P, Product, law
from theorems.theory.samples import Loss, Sample

ORDER = 10
claim = th.Claim(
    "realizable-pac",
    "One of N classifiers that makes no training error has a risk of about (log N)/n at most",
    title_ja="実現可能な場合の PAC 学習",
    theorem="""If a learner picks, from N classifiers, one that makes no error on n i.i.d. points,
    then its risk exceeds ε with probability at most N·exp(−nε).""",
    idea="""A classifier whose risk exceeds ε gets n points right with a chance below (1 − ε)ⁿ. The
    learner can be fooled only if one of at most N such classifiers is that lucky. The error falls
    as 1/n, where with noisy labels it falls as 1/√n.""",
)

# Statement
sample, N = Sample(claim), th.Size("N", about="the number of classifiers")
n, i, S, loss = sample.n, sample.i, sample.S, Loss(sample)
k, u, h = th.Index("k", N), th.Variable("u"), th.Vector("h", N, fixed=True, about="the classifiers")
f_hat = th.Real("f_hat", about="the learner's pick")
epsilon = th.Real("epsilon", fixed=True, latex=r"\varepsilon", about="a level of risk")
R = loss.define_risk(u, of=u)
bound = claim.define("bound", N * Exp(-n * epsilon), "the bound", latex="B")

listed = claim.assume("in-class", th.Exists(k, Eq(f_hat, h[k])), "The pick is one of the N.")
fits = claim.assume("fits", ForAll(i, Eq(loss(f_hat, S[i]), 0)), "It makes no training error.")
bounded = loss.assume_bounded(h[k], every=k)
one_law, independent = sample.assume_one_law(), sample.assume_independent()
fooled = R(f_hat) > epsilon
claim.conclude(P(fooled) <= bound)

# Proof
proof = claim.proof()
right, risk = Indicator(Eq(loss(h[k], S[i]), 0)), R(h[k])
survives, chance = Product(right, i), Product(E(right), i)
lucky = Indicator(risk > epsilon) * survives
with proof.suppose(None, "Take any of the classifiers.", any=k):
    paid = loss(h[k], sample.Z)
    once = proof.step(Indicator(Eq(paid, 0)) <= 1 - paid, "No loss exceeds 1.", by=[bounded])
    each = proof.step(
        ForAll(i, E(right) <= Exp(-risk)),
        "So it gets a point right with a chance of at most 1 − R ≤ exp(−R).",
        by=[once.expected(), one_law, R, law("exp-above-tangent").at(-risk)],
    )
    rights, chances, caps = (th.Array(x, i) for x in (right, E(right), Exp(-risk)))
    split = proof.use(law("independent-product", x=rights), "Chances multiply.", by=[independent])
    capped = proof.use(law("product-increasing", x=chances, y=caps), "So do bounds.", by=[each])
    total = law("exp-of-total", x=th.Array(-risk, i))
    all_n = proof.step(
        E(survives) <= Exp(-n * risk), "Add the exponents.", by=[split, capped, total]
    )
    rare = proof.step(
        E(lucky) <= Exp(-n * epsilon),
        "So a classifier of risk above ε rarely fits the sample.",
        by=[all_n, law("exp-increasing").at(-n * risk, -n * epsilon)],
    )
    sign = proof.step(lucky >= 0, "This indicates that it is bad and fits.")
    picked = proof.step(
        Implies(Eq(f_hat, h[k]), Indicator(fooled) <= lucky),
        "If it is the pick, it fits.",
        by=[fits, law("product-of-ones", x=rights)],
    )
union = proof.step(
    Indicator(fooled) <= th.Sum(lucky, k),
    "The pick is one of them.",
    by=[listed, picked, sign.one_term(k)],
)
proof.qed("Take expectations, and add the N chances.", by=[union.expected(), rare.summed(k), bound])

# Evidence
COIN, ONE_BAD = impl.Finite([0, 1]), [[0, 1], [0, 0]]


def learning(samples: impl.Finite, losses: ArrayLike = ONE_BAD, epsilon: float = 0.4) -> th.World:
    """The first row of `losses[classifier, point]` that fits best. Z is a fair coin."""
    probability, S, Z = impl.outcomes(samples, COIN)
    N, n, losses = len(losses), S.shape[1], np.asarray(losses)
    pick = impl.penalized_choice(losses[:, S].mean(axis=-1).T, [0], 0).index
    world = th.World(probability, n=n, N=N, S=S, Z=Z, h=range(N), u=range(N), loss=losses)
    return world.replace(f_hat=pick, epsilon=epsilon, bound=realizable_bound(N, n, epsilon))


claim.example(
    "Two fair coins are the sample, and ε = 0.4. Classifier 0 errs on a 1, and classifier 1 never "
    "errs. The learner picks the first that fits.",
    learning,
    samples=COIN.iid(2),
)
claim.search(
    "Four tosses, two classifiers with any losses, and a perfect one.",
    lambda losses, epsilon: learning(COIN.iid(4), [*losses, [0, 0]], epsilon),
    losses=th.strategies.arrays((2, 2), 0, 1, 2),
    epsilon=th.strategies.fractions(0, 1, 10),
)
copies, tails = impl.Finite([[0] * 4, [1] * 4]), impl.Finite([[0] * 4])
claim.counterexample(independent, "One toss is repeated four times.", learning, samples=copies)
claim.counterexample(one_law, "The sample never shows where it errs.", learning, samples=tails)
claim.counterexample(
    fits, "The only classifier always errs.", learning, samples=COIN.iid(1), losses=[[1, 1]]
)
claim.counterexample(
    bounded, "A rare error costs 10.", lambda: learning(COIN.iid(1), [[0, 10], [0, 0]], 4)
)
MEMORISERS = [[0, 1], [1, 0]]
claim.counterexample(
    listed,
    "The pick memorises the one point, but only one classifier is counted.",
    lambda: learning(COIN.iid(1), MEMORISERS).replace(N=1, h=[0], bound=None),
)
claim.near_miss(
    P(fooled) <= bound / N, "N does not matter.", learning, samples=COIN.iid(1), losses=MEMORISERS
)
claim.near_miss(
    P(fooled) <= N * Exp(-2 * n * epsilon),
    "The exponent has Hoeffding's factor 2.",
    lambda: learning(COIN.iid(1), MEMORISERS),
)


@claim.figure(
    """Each of 10 classifiers errs on its own tenth of the inputs, and an eleventh never errs. The
    learner picks a bad one whenever one fits. At ε = 0.099 the bound falls at nearly the true rate."""
)
def slack(rng: np.random.Generator) -> th.Plot:
    sizes, tenths = np.arange(10, 71, 5), rng.integers(10, size=(4000, 70, 1)) == np.arange(10)
    fooled = [1 - tenths[:, :n].any(axis=1).all(axis=1).mean() for n in sizes]
    return th.Plot(
        th.Line("bound", sizes, realizable_bound(11, sizes, 0.099)),
        th.Dots("share of 4,000 samples", sizes, fooled),
        x="sample size n",
        y="chance of a risk above ε",
        log_y=True,
    )
