from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from impl.stability import replace_one_stability
from theorems import E, Eq, ForAll, SameLaw
from theorems.theory.samples import Loss, Sample

ORDER = 70
claim = th.Claim(
    "stability",
    "A stable learner does not overfit on average",
    title_ja="安定性と汎化",
    theorem="""If replacing one point of an i.i.d. sample changes the learner's loss at any point by
    at most γ, then its expected risk and its expected training error differ by at most γ.""",
    idea="""Replace a training point by a fresh one, and the old point becomes a test point. A stable
    learner hardly notices, so its loss there as a training point is close to a test loss. The size
    of the class plays no part.""",
)

# Statement
sample = Sample(claim)
n, i, S, Z, loss = sample.n, sample.i, sample.S, sample.Z, Loss(sample)
j, g, z = th.Index("j", n), th.Variable("g"), th.Variable("z")
A = th.Function("A", fixed=True, about="the algorithm, which turns a sample into a predictor")
gamma = th.Real("gamma", fixed=True, about="the stability")
replaced = th.Array(th.Cases((Z, Eq(i, j)), otherwise=S[i]), i)
R, R_hat = loss.define_risk(g, of=g), loss.define_empirical_risk(A(S))
independent, one_law = sample.assume_independent(), sample.assume_one_law()
fresh = claim.assume("fresh-point", th.Independent(S, Z), "Z is independent of the sample.")
stable = claim.assume(
    "stable",
    ForAll((j, z), abs(loss(A(replaced), z) - loss(A(S), z)) <= gamma),
    "Putting Z in the place of one point changes no loss by more than γ.",
)
claim.conclude(abs(E(R(A(S))) - E(R_hat)) <= gamma)

# Proof
proof = claim.proof()
test, train, swapped = loss(A(S), Z), loss(A(S), S[j]), loss(A(replaced), S[j])
fair = proof.step(ForAll(g, Eq(E(loss(g, Z)), R(g))), "This is the risk.", by=[R])
risk = proof.use(fair.given(g, A(S), independent_of=Z), "Z is a test point.", by=[fresh])
with proof.suppose(None, "Take any position j.", any=j):
    swap = proof.step(
        SameLaw((replaced, S[j]), (S, Z)),
        "Swapping its point with Z keeps the joint law.",
        by=[independent, one_law, fresh],
    )
    alike = proof.step(SameLaw(swapped, test), "So the old point is a test point.", by=[swap])
    close = stable.at(j, S[j])
    above = proof.step(swapped <= train + gamma, "The swap adds at most γ.", by=[close])
    below = proof.step(swapped >= train - gamma, "And it saves at most γ.", by=[close])
    upper = proof.step(E(test) <= E(train) + gamma, "Average.", by=[above.expected(), alike])
    lower = proof.step(E(test) >= E(train) - gamma, "Likewise.", by=[below.expected(), alike])
proof.qed("Average over the positions.", by=[upper.summed(j), lower.summed(j), risk, R_hat])


# Evidence
def capped(guess: Any, label: Any) -> np.ndarray:
    return np.minimum(abs(guess - label), 1)


def averaging(n: int = 2, K: int = 2, share: float = 1, samples: Any = None) -> th.World:
    """Predict a share of the mean of labels that are uniform on 0, …, K − 1."""
    labels = impl.Finite(range(K))
    probability, S, Z = impl.outcomes(samples or labels.iid(n), labels)

    def fit(S: np.ndarray) -> np.ndarray:
        return float(share) * S.mean(axis=-1)

    gamma = replace_one_stability(fit, capped, S, labels.values).max()
    return th.World(probability, n=n, S=S, Z=Z, A=fit, loss=capped, z=labels.values, gamma=gamma)


def reused() -> th.World:
    world = averaging(n=1)
    return world.replace(Z=world.values["S"][:, 0], gamma=0)


claim.example("Predict the mean of two fair coins, under absolute loss. Here γ = 1/2.", averaging)
claim.search(
    "Shrunken means, under absolute loss capped at 1.",
    averaging,
    n=st.integers(1, 3),
    K=st.integers(2, 3),
    share=th.strategies.fractions(0, 1),
)
ONE_TOSS, ZEROS = impl.Finite([[0] * 4, [1] * 4]), impl.Finite([[0] * 4])
claim.counterexample(independent, "Four copies of one toss.", averaging, n=4, samples=ONE_TOSS)
claim.counterexample(
    one_law, "The sample is all 0, and Z is a coin.", averaging, n=4, samples=ZEROS
)
claim.counterexample(fresh, "Z is the only training point, so replacing it tests nothing.", reused)
claim.counterexample(stable, "The mean moves, and γ is 0.", lambda: averaging().replace(gamma=0))
claim.near_miss(
    abs(E(R(A(S))) - E(R_hat)) <= gamma / 2, "Half of γ is enough.", averaging, n=1, K=3
)
claim.near_miss(
    E(abs(R(A(S)) - R_hat)) <= gamma, "It bounds the gap's mean size.", averaging, share=0
)


@claim.figure("The mean of n fair coins, under absolute loss. Its gap is half of its stability.")
def gap_and_stability(rng: np.random.Generator) -> th.Plot:
    sizes = np.arange(1, 9)
    worlds = [averaging(n).values for n in sizes]
    fits = [(w["A"](w["S"])[:, None], w["S"], w["Z"][:, None]) for w in worlds]
    gaps = [capped(fit, Z).mean() - capped(fit, S).mean() for fit, S, Z in fits]
    return th.Plot(
        th.Dots("expected gap", sizes, gaps),
        th.Line("stability γ", sizes, [w["gamma"] for w in worlds]),
        x="sample size n",
        y="risk − training error",
    )
