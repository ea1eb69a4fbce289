from functools import partial
from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import And, E, Eq, ForAll, Identity, Implies, Indicator, Norm2
from theorems.catalogue._shared.batches import batched
from theorems.catalogue._shared.designs import SIGNS
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.chi_squared import inverse_square, never_zero, spherical, stein_identity

ORDER = 20
claim = th.Claim(
    "james-stein",
    "In three or more dimensions, shrinking a Gaussian observation always lowers its risk",
    title_ja="ジェームズ・スタイン推定量",
    theorem="""For X ~ N(θ, I) in p ≥ 3 dimensions, the estimate (1 − (p − 2)/‖X‖²)X has the risk
    p − (p − 2)²E[1/‖X‖²]. That is below the risk p of X itself for every θ, and is 2 at θ = 0.""",
    idea="""Noise in many directions makes X too long: its squared length exceeds that of θ by p on
    average. Pulling it towards 0 adds a little bias, and removes more variance. The length of X
    itself tells how hard to pull.""",
)

# Statement
p = th.Size("p", about="the dimension")
i, j, t = th.Index("i", p), th.Index("j", p), th.Variable("t")
X = th.Vector("X", p, about="the observation")
theta = th.Vector("theta", p, fixed=True, about="its mean")

W = claim.define("W", inverse_square(X), "1/‖X‖², taken as 0 at X = 0")
theta_hat = claim.define("theta_hat", (1 - (p - 2) * W) * X, "the James–Stein estimate")
risk = claim.define("risk", E(Norm2(theta_hat - theta)), "the risk of the James–Stein estimate")

gaussian = claim.assume("gaussian", spherical(X, theta), "X is θ plus standard Gaussian noise.")
three = claim.assume(
    "three-dimensions",
    p >= 3,
    "There are at least three dimensions.",
    no_counterexample="""At p = 2 nothing is shrunk, and at p = 1 the risk is infinite. But no
    finite world is Gaussian.""",
)
formula, at_zero = Eq(risk, p - (p - 2) ** 2 * E(W)), Implies(Eq(Norm2(theta), 0), Eq(risk, 2))
claim.conclude(formula, risk < p, at_zero)

# Proof
proof = claim.proof()
step, N, cross = proof.step, Norm2(X), W * ((X - theta) @ X)
cancels = step(And(Eq(W * N, Indicator(N > 0)), Eq(W**2 * N, W)), "W inverts ‖X‖².", by=[W])
loss = Norm2(X - theta) - 2 * (p - 2) * cross + (p - 2) ** 2 * W
square = step(Eq(Norm2(theta_hat - theta), loss), "Expand the square.", by=[theta_hat, cancels])
expanded = step(Eq(risk, E(loss)), "Average.", by=[square.expected(), risk])
law = th.law("gaussian-vector-moments", x=X, m=theta, S=Identity(p))
moments = proof.use(law, "The moments of X.", by=[gaussian])
second = step(ForAll(i, Eq(E(X[i] ** 2), theta[i] ** 2 + 1)), "Each variance is 1.", by=[moments])
plain = step(
    And(Eq(E(Norm2(X - theta)), p), Eq(E(N), Norm2(theta) + p)), "Add up.", by=[second, moments]
)
trusted = [stein_identity(proof, X, theta), gaussian, three, W]
stein = step(Eq(E(cross), (p - 2) * E(W)), "Its conditions hold here.", by=trusted)
exact = step(formula, "So the cross term gains twice the cost.", by=[expanded, plain, stein])

surely = proof.use(never_zero(proof, X, theta), "So X is almost never 0.", by=[gaussian])
gap = step(ForAll(t, (1 - t * N) ** 2 >= 0), "No square is negative.")
tangent = ForAll(t, W >= 2 * t * Indicator(N > 0) - t**2 * N)
convex = step(tangent, "So 1/x lies above its tangents.", by=[gap, W])
averaged = ForAll(t, E(W) >= 2 * t - t**2 * (Norm2(theta) + p))
lower = step(averaged, "Average.", by=[convex.expected(), surely, plain])
gain = step(E(W) > 0, "Take the tangent at E‖X‖².", by=[lower.at(1 / (Norm2(theta) + p))])
better = step(risk < p, "So something is always gained.", by=[exact, gain, three])

sizes = step(ForAll(i, theta[i] ** 2 >= 0), "No square is negative.")
with proof.suppose(Eq(Norm2(theta), 0), "Now let θ have the length 0.") as centred:
    origin = step(Eq(theta, 0), "Then θ is 0.", by=[centred, sizes.one_term(i)])
    one = step(Eq(cross, Indicator(N > 0)), "The cross term is 1.", by=[origin, cancels])
    known = step(Eq((p - 2) * E(W), 1), "That gives E[W].", by=[one.expected(), stein, surely])
    two = step(Eq(risk, 2), "Put it in.", by=[exact, known])
# No `qed`: it needs a pointwise bound to see that E[W] exists, and that is part of the trusted fact.
step(at_zero, "That is the last of the three parts.", by=[two])


# Evidence
def observed(rng: np.random.Generator, size: int, mean: float = 0) -> th.World:
    X = rng.normal(mean, 1, (size, 12))
    return th.World(p=12, theta=np.full(12, mean), X=X, theta_hat=impl.james_stein(X))


def signs(theta: Any = (0, 0, 0)) -> th.World:
    probability, noise = impl.outcomes(SIGNS.iid(len(theta)))
    X = noise + theta
    return th.World(
        probability, p=len(theta), theta=theta, X=X, theta_hat=batched(impl.james_stein, X)
    )


central = claim.simulate("Twelve dimensions, at θ = 0.", observed, resolution=0.2)
ones = partial(observed, mean=1)
shifted = claim.simulate("Twelve means of 1.", ones, resolution=0.2, only=[formula, risk < p])
claim.counterexample(gaussian, "At θ = 0, three noises of ±1 give 4/3 in place of 2.", signs)
claim.near_miss(Eq(risk, p - p**2 * E(W)), "The factor is p².", central)
claim.near_miss(Eq(risk, 2), "The risk is 2 everywhere.", shifted)

# Remark
general = claim.remark("any-law", "For any law, shrinking has a gain and a cost.", assumes=[])
general.conclude(Eq(risk, E(loss)))
general.proof().qed("That much of the proof needs no Gaussian law.", by=[expanded])
general.example("θ = 0, and X is three independent signs.", signs)
general.search("Any mean, with four signs as noise.", signs, theta=th.strategies.arrays(4))


@claim.figure("Twelve dimensions. The gain is largest at θ = 0, and fades without ever ending.")
def risks(rng: np.random.Generator) -> th.Plot:
    lengths = np.arange(16)
    means = lengths[:, None, None] * np.eye(12)[0]
    X = means + rng.normal(size=(2000, 12))
    return th.Plot(
        mean_dots("James–Stein", lengths, np.sum((impl.james_stein(X) - means) ** 2, axis=-1)),
        th.Line("James–Stein", lengths, 12 - 10**2 * np.mean(1 / np.sum(X**2, axis=-1), axis=1)),
        th.Line("X itself", [0, 15], 12),
        x="length of θ",
        y="risk",
        note="Dots are mean losses on 2,000 draws; the line is the formula on the same draws.",
    )
