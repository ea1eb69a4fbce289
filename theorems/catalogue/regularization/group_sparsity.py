from typing import Any

import numpy as np
from hypothesis import strategies as st

import theorems as th
from impl.penalties import L1, Group
from theorems import And, Eq, ForAll, Implies, Sum
from theorems.catalogue._shared.proximal import proximal_world
from theorems.strategies import arrays, fractions
from theorems.theory.inequalities import discriminant
from theorems.theory.penalties import Proximal

ORDER = 120
claim = th.Claim(
    "group-sparsity",
    "The group penalty keeps or zeroes each group whole",
    title_ja="グループ正則化のスパース性",
    theorem="""For disjoint groups and a step s > 0, the proximal map of the group penalty sets each
    group of length r ≤ s to 0. It multiplies any other group by 1 − s/r, which makes no new
    zero.""",
    idea="""The length of a vector has a corner at 0 and nowhere else. So the group penalty does to
    each group's length what L1 does to a single coefficient: it takes off the step, and stops at 0.
    The direction within the group is left alone, so no member is dropped by itself.""",
)

# Statement
proximal = Proximal(claim)
p, j, v, s, prox, b = proximal.p, proximal.j, proximal.v, proximal.s, proximal.prox, proximal.b
K = th.Size("K", about="the number of groups")
k, m = th.Index("k", K), th.Index("m", K)
M = th.Matrix("M", K, p, fixed=True, about="1 where a group holds a coefficient, and 0 elsewhere")


def length(x: th.Term) -> th.Term:
    return th.Sqrt(Sum((M[k, j] * x[j]) ** 2, j))


Omega = claim.define("Omega", Sum(length(b), k), "the group penalty", of=b)
Q = proximal.define_objective(Omega)
r = claim.define("r", length(v), "the length of each group of v", at=k)

once = ForAll((k, m, j), Eq(M[k, j] * M[m, j], th.Identity(K)[k, m] * M[k, j]))
disjoint = claim.assume("disjoint", once, "No coefficient is in two groups.")
step = claim.assume("positive-step", s > 0, "The step is positive.")
minimiser = proximal.assume_minimiser()
member = Eq(M[k, j], 1)
was_zero, is_zero = Eq(v[j], 0), Eq(prox[j], 0)
same_zeros = And(Implies(was_zero, is_zero), Implies(is_zero, was_zero))
shrinks = And(Eq(r[k] * prox[j], (r[k] - s) * v[j]), same_zeros)
zeroed = ForAll((k, j), Implies(And(member, r[k] <= s), Eq(prox[j], 0)))
kept = ForAll((k, j), Implies(And(member, r[k] > s), shrinks))
claim.conclude(zeroed, kept)

# Proof
proof = claim.proof()
t = th.Variable("t")
lost = th.Cases((s / r[k], r[k] > th.Max(s, 0)), otherwise=1)
d = proof.let("d", lost, "the share that each group loses", at=k)
z = proof.let("z", v[j] - Sum(d[m] * M[m, j] * v[j], m), "the shrunken point", at=j)
along = proof.let("A", Sum(M[k, j] ** 2 * v[j] * b[j], j), "v times b within a group", of=(b, k))
squared = proof.step(
    ForAll(k, And(r[k] >= 0, Eq(Sum((M[k, j] * v[j]) ** 2, j), r[k] ** 2))),
    "Square the root.",
    by=[r],
)
short, long = Implies(r[k] <= s, Eq(d[k], 1)), Implies(r[k] > s, Eq(d[k] * r[k], s))
share = proof.step(
    ForAll(k, And(d[k] > 0, d[k] <= 1, d[k] * r[k] <= s, short, long)),
    "A short group loses everything, and a long one loses the length s.",
    by=[d, step, squared],
)
zero_or_one = ForAll((k, j), Eq(M[k, j] ** 2, M[k, j]))
idempotent = proof.step(zero_or_one, "Each entry of M is 0 or 1.", by=[disjoint.at(k, k, j)])
scaled = proof.step(
    ForAll((k, j), Eq(M[k, j] * z[j], (1 - d[k]) * M[k, j] * v[j])),
    "The groups are disjoint, so each is scaled by its own factor alone.",
    by=[z, disjoint],
)
with proof.suppose(None, "Take any point, and a group.", any=(b, k)):
    squares = proof.step(
        ForAll((t, j), (M[k, j] * (b[j] - t * v[j])) ** 2 >= 0), "No square is negative."
    )
    parabola = proof.step(
        ForAll(t, r[k] ** 2 * t**2 - 2 * along(b, k) * t + length(b) ** 2 >= 0),
        "Add up within a group.",
        by=[squares.summed(j), along, squared],
    )
    bound = discriminant(proof, parabola, r[k] ** 2, along(b, k), length(b) ** 2, by=[])
    schwarz = proof.step(
        along(b, k) <= r[k] * length(b), "This is Cauchy–Schwarz.", by=[bound, squared]
    )
    below = proof.step(
        d[k] * along(b, k) <= s * length(b), "No group loses more than s.", by=[schwarz, share]
    )
tangent = proof.step(
    ForAll(b, (v - z) @ b <= s * Omega(b)),
    "Add up over the groups: what was taken off is the slope of a plane below the penalty.",
    by=[below.summed(k), z, along, Omega, idempotent],
)
remaining = (1 - d[k]) * r[k]
new_sum = proof.step(
    ForAll(k, Eq(Sum((M[k, j] * z[j]) ** 2, j), remaining**2)),
    "Square the scaled coefficients, and add up within a group.",
    by=[scaled, squared],
)
signs = proof.step(ForAll(k, remaining >= 0), "Neither factor is negative.", by=[share, squared])
new_length = proof.step(
    ForAll(k, length(z) <= remaining),
    "So a group's length is scaled by the same factor.",
    by=[new_sum, signs],
)
overlap = proof.step(
    ForAll(k, Eq(Sum(M[k, j] * z[j] * v[j], j), (1 - d[k]) * r[k] ** 2)),
    "So is its product with v.",
    by=[scaled, squared, idempotent],
)
touches_each = proof.step(
    ForAll(k, s * length(z) <= d[k] * Sum(M[k, j] * z[j] * v[j], j)),
    "So the plane touches each group's penalty at the shrunken point.",
    by=[new_length, overlap, share, step],
)
touches = proof.step(s * Omega(z) <= (v - z) @ z, "Add up.", by=[touches_each.summed(k), z, Omega])
same = proximal.identify(proof, z, by=[tangent.at(prox), touches])
rule = proof.step(
    ForAll((k, j), Implies(member, Eq(prox[j], (1 - d[k]) * v[j]))),
    "So all members of a group are scaled alike.",
    by=[same, scaled],
)
proof.qed("The factor is 0 for a short group, and positive for a long one.", by=[rule, share, step])


# Evidence
def shrunk(groups: Any, v: Any, s: float, point: Any = None) -> th.World:
    penalty, M = Group(groups), [np.isin(range(len(v)), group) for group in groups]
    world = proximal_world(penalty, v, s, point, moves=(1 / 64, 1))
    return world.replace(K=len(groups), M=M, Omega=penalty if s > 0 else None)


def labelled(labels: Any, v: np.ndarray, s: float) -> th.World:
    """Coefficients with the label 3 are in no group."""
    labels = np.array([0, *labels])
    return shrunk([np.flatnonzero(labels == label) for label in set(labels) - {3}], v, s)


pairs = {"groups": [[0, 1], [2, 3]], "v": [6, 8, 3, 4], "s": 5}
claim.example("The groups (6, 8) and (3, 4), of lengths 10 and 5, at step 5.", shrunk, **pairs)
claim.search(
    "Five coefficients in up to three groups, some of them in none.",
    labelled,
    labels=st.lists(st.integers(0, 3), min_size=4, max_size=4),
    v=arrays(5, denominator=2),
    s=fractions(1 / 4, 4),
)
claim.counterexample(
    disjoint,
    "The groups {0, 1} and {1, 2} share a coefficient. The second takes it to 0 with itself.",
    shrunk,
    groups=[[0, 1], [1, 2]],
    v=[3, 1 / 2, 1 / 2],
    s=1,
)
origin = {"groups": [[0, 1]], "v": [0, 0], "s": -1, "point": [1, 0]}
claim.counterexample(
    step, "At step −1, the point 0 is pushed out to any point of length 1.", shrunk, **origin
)
claim.counterexample(
    minimiser, "Soft thresholding gives (1, 3, 0, 0).", shrunk, **pairs, point=[1, 3, 0, 0]
)
singly = ForAll(j, Implies(abs(v[j]) <= s, Eq(prox[j], 0)))
claim.near_miss(
    singly,
    "Each coefficient that is at most the step vanishes, as under L1.",
    shrunk,
    **pairs | {"s": 4},
)
unshrunk = ForAll((k, j), Implies(And(member, r[k] > s), Eq(prox[j], v[j])))
claim.near_miss(unshrunk, "A group that is kept is not shrunk.", shrunk, **pairs)


@claim.figure(
    """Twelve coefficients in four groups of three. As the step grows the groups leave one at a
    time, shortest first. A small coefficient stays for as long as its group does.""",
    slider="step s",
    values=[0, 0.5, 1, 1.5, 2, 3, 4],
    start=1.5,
)
def groups_leave(rng: np.random.Generator, s: float) -> th.Plot:
    point = np.array([3, 0.4, -2, 0.5, -0.6, 0.3, 1.5, -1.6, 0.5, -0.9, 0.8, 0.7])
    groups, places = Group(np.arange(12).reshape(4, 3)), np.arange(1, 13)
    return th.Plot(
        th.Bars("group penalty", places, groups.prox(point, s)),
        th.Dots("before", places, point),
        th.Dots("L1", places, L1().prox(point, s)),
        x="coefficient",
        y="value",
        y_range=(-2.5, 3.5),
    )
