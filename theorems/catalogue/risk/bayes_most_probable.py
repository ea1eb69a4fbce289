from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import E, Eq, ForAll, Ne, P, Sup
from theorems.catalogue._shared.conditioned import duel
from theorems.catalogue._shared.joint_laws import joint, tables
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 59
claim = th.Claim(
    "bayes-most-probable",
    "Under 0-1 loss the most probable class is optimal",
    generalises=["bayes-classifier"],
    title_ja="ベイズ分類器",
    theorem="""With K classes and an input of any law, no classifier errs less often than one that
    names a most probable class at each input. Its risk is 1 minus the mean of the largest
    conditional probability.""",
    idea="""At a given input, a classifier is right with the conditional probability of the class
    that it names. Naming the most probable class makes that as large as it can be. What
    probability the other classes have is an error that no classifier can avoid.""",
)

# Statement
K = th.Size("K", about="the number of classes")
law, k = AnyLaw(claim, K=K, about="the class"), th.Index("k", K)
X, Y = law.X, law.Y
f, f_star = law.predictor("f", "any classifier"), law.predictor("f_star", "the Bayes classifier")

eta = claim.define("eta", P(Eq(Y, k), given=X), "the probability of a class, given X", at=k)
R = claim.define("R", P(Ne(Y, f(X))), "the risk of f")
R_star = claim.define("R_star", P(Ne(Y, f_star(X))), "the risk of the Bayes classifier")

likeliest = claim.assume(
    "most-probable",
    ForAll(k, eta[k] <= eta[f_star(X)]),
    "At each input, no class is more probable than the one that it names.",
)
claim.conclude(R_star <= R, Eq(R_star, 1 - E(Sup(eta[k], k))))

# Proof
proof = claim.proof()
chance = proof.step(
    ForAll(k, Eq(eta[k], P(Eq(Y, k), given=X))), "This holds for each class.", by=[eta]
)
rival = proof.step(
    Eq(R, 1 - E(eta[f(X)])),
    "Given X, the class that f names is known, and is right with its conditional probability.",
    by=[R, chance.at(f(X)).expected()],
)
best = proof.step(
    Eq(R_star, 1 - E(eta[f_star(X)])),
    "The same goes for the Bayes classifier.",
    by=[R_star, chance.at(f_star(X)).expected()],
)
here = proof.step(eta[f(X)] <= eta[f_star(X)], "f names no likelier class.", by=[likeliest])
top = proof.step(Eq(eta[f_star(X)], Sup(eta[k], k)), "The maximum is attained.", by=[likeliest])
proof.qed("Take expectations.", by=[rival, best, here.expected(), top.expected()])


# Evidence
def classes(counts: Any = ((3, 2, 2), (0, 1, 4)), rival: Any = (2, 2)) -> th.World:
    law, K = joint(counts), np.shape(counts)[1]
    eta = impl.Conditional(law).probabilities
    return duel(law, impl.zero_one_loss, np.mod(rival, K), eta=eta).replace(K=K)


claim.example(
    """In twelfths, the three classes have the probabilities 3, 2, 2 with X = 0, and 0, 1, 4 with
    X = 1. The rival always names the last class, which is the commonest.""",
    classes,
)
claim.search(
    "Tables of up to 3 inputs and 4 classes.", classes, counts=tables, rival=arrays(3, 0, 3)
)
claim.counterexample(
    likeliest,
    "The commonest class overall is not the most probable one at the first input.",
    lambda: classes(rival=[0, 2]).replace(f_star=[2, 2], R_star=None),
)
claim.near_miss(
    Eq(R_star, 1 - Sup(E(eta[k]), k)), "The maximum and the expectation can be exchanged.", classes
)
claim.near_miss(
    Eq(R_star, E(th.Inf(eta[k], k))),
    "Only the rarest class is missed, as for two classes.",
    classes,
)


@claim.figure(
    """Three equally likely Gaussian classes, centred at −1, 0 and 1. A classifier that names one
    class errs with that class's curve. The Bayes classifier follows the lowest curve."""
)
def lowest_error(rng: np.random.Generator) -> th.Plot:
    grid = np.linspace(-2, 2, 41)
    given = impl.Conditional(joint(np.exp(-((grid[:, None] - [-1, 0, 1]) ** 2))))
    return th.Plot(
        *(th.Line(f"always class {c}", grid, 1 - p) for c, p in enumerate(given.probabilities.T)),
        th.Dots("Bayes classifier", grid, given.risk(given.mode, impl.zero_one_loss)),
        x="input x",
        y="conditional probability of an error",
    )
