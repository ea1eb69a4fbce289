from typing import Any

import numpy as np

import impl
import theorems as th
from theorems import And, Cases, E, Eq, Indicator, Max, Ne, P
from theorems.catalogue._shared.conditioned import observed
from theorems.catalogue._shared.joint_laws import binary_tables, joint
from theorems.strategies import arrays
from theorems.theory.bayes import AnyLaw

ORDER = 60
claim = th.Claim(
    "hinge-calibration",
    "The excess hinge risk bounds the excess classification risk",
    title_ja="ヒンジ損失の較正性",
    theorem="""For labels ±1 and any score f, the excess 0-1 risk of sign f is at most the excess
    hinge risk of f. Both are measured from the least risk of all functions, which the Bayes
    classifier attains.""",
    idea="""At one input, the hinge risk is least at the score +1 or −1, whichever label is likelier.
    A score of the wrong sign is at least 1 away from there, on a slope of at least |2η − 1|. That
    is just what the wrong sign costs in errors.""",
)

# Statement
law = AnyLaw(claim)
X, Y, f, eta = law.X, law.Y, law.predictor("f", "any score"), law.define_chance()


def sign(score: th.Term) -> th.Term:
    return Cases((1, score >= 0), otherwise=-1)


def hinge(y: Any, score: th.Term) -> th.Term:
    return Max(0, 1 - y * score)


b = claim.define("b", sign(2 * eta - 1), "the Bayes classifier", latex="b(X)")
R = claim.define("R", P(Ne(Y, sign(f(X)))), "the 0-1 risk of the sign of f")
R_star = claim.define("R_star", P(Ne(Y, b)), "the 0-1 risk of the Bayes classifier")
H = claim.define("H", E(hinge(Y, f(X))), "the hinge risk of f")
H_star = claim.define("H_star", E(hinge(Y, b)), "the hinge risk of the Bayes classifier")
signs = claim.assume("signs", th.Or(Eq(Y, 1), Eq(Y, -1)), "The label is +1 or −1.")
claim.conclude(R - R_star <= H - H_star, R_star <= R, H_star <= H)

# Proof
proof = claim.proof()
one = Indicator(Eq(Y, 1))
at_most = proof.step(one <= 1, "An indicator is at most 1.")
chance = proof.step(And(eta >= 0, eta <= 1), "So η is too.", by=[eta, at_most.expected(given=X)])


def given_input(name: str, loss: Any, about: str) -> tuple[th.Term, Any]:
    """The conditional mean of a loss of the label, and the step that writes it with η."""
    r = proof.let(name, E(loss(Y), given=X), about)
    split = proof.step(Eq(loss(Y), one * loss(1) + (1 - one) * loss(-1)), "Y is ±1.", by=[signs])
    mixed = Eq(r, eta * loss(1) + (1 - eta) * loss(-1))
    return r, proof.step(mixed, "Average, given X.", by=[split.expected(given=X), r, eta, b])


r, errors = given_input("r", lambda y: Indicator(Ne(y, sign(f(X)))), "the 0-1 risk of f, given X")
r_star, fewest = given_input("r_star", lambda y: Indicator(Ne(y, b)), "that of b")
h, hinges = given_input("h", lambda y: hinge(y, f(X)), "the hinge risk of f, given X")
h_star, least = given_input("h_star", lambda y: hinge(y, b), "that of b")
best = proof.step(r_star <= r, "b errs on the rarer label.", by=[errors, fewest, b])
here = proof.step(
    r - r_star <= h - h_star,
    "A wrong sign costs |2η − 1| in errors, and at least as much in hinge loss.",
    by=[errors, fewest, hinges, least, b, chance],
)
means = proof.step(
    And(Eq(R, E(r)), Eq(R_star, E(r_star)), Eq(H, E(h)), Eq(H_star, E(h_star))),
    "Each risk is the mean of its conditional risk.",
    by=[R, r, R_star, r_star, H, h, H_star, h_star],
)
proof.qed("Average over the inputs.", by=[means, here.expected(), best.expected()])


# Evidence
def scored(counts: Any = ((3, 1), (1, 3)), scores: Any = (0, 1)) -> th.World:
    law, f = joint(counts, [-1, 1]), np.array(scores[: len(counts)])
    best = impl.bayes_optimal(law, impl.zero_one_loss)
    world = observed(law).replace(f=f, R_star=best.risk, H=law.risk(f, impl.hinge_loss))
    return world.replace(H_star=law.risk(best.predictor, impl.hinge_loss))


claim.example("X is a fair bit, and η is 1/4 or 3/4. With f(x) = x the bound is attained.", scored)
claim.search("Tables of up to 4 inputs.", scored, counts=binary_tables, scores=arrays(4, -2, 2, 4))
claim.counterexample(
    signs,
    "The label is 0 or 1. The hinge loss ignores the score at a 0, so it favours saying 1.",
    lambda: th.World([3 / 4, 1 / 4], X=[0, 0], Y=[0, 1], f=[1]),
)
claim.near_miss(R - R_star <= (H - H_star) / 2, "Half of the excess hinge risk is enough.", scored)
claim.near_miss(Eq(H_star, R_star), "The two least risks are equal.", scored)


@claim.figure(
    "The two excess risks of a score at one input. They touch at the best score, and at the score 0.",
    slider="η",
    values=[0.1, 0.25, 0.4, 0.6, 0.75, 0.9],
    start=0.25,
)
def excess(rng: np.random.Generator, eta: float) -> th.Plot:
    law, scores = impl.FiniteJoint([[1 - eta, eta]], [-1, 1]), np.linspace(-2, 2, 161)[:, None]
    hinges = law.risk(scores, impl.hinge_loss)
    errors = law.risk(np.where(scores >= 0, 1, -1), impl.zero_one_loss)
    return th.Plot(
        th.Line("excess hinge risk", scores[:, 0], hinges - hinges.min()),
        th.Line("excess 0-1 risk", scores[:, 0], errors - errors.min()),
        x="score",
        y="excess risk",
    )
