from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

import theorems as th
from impl import penalties
from theorems import And, Cases, Eq, ForAll, Implies
from theorems.catalogue._shared.plots import broken_line
from theorems.strategies import fractions
from theorems.theory.penalties import scad_penalty

ORDER = 70
claim = th.Claim(
    "scad-threshold",
    "SCAD's thresholding rule is the global minimiser, and leaves large values unshrunk",
    title_ja="SCAD のしきい値関数",
    theorem="""For a threshold t > 0 and a step 0 ≤ s < a − 1, SCAD's three-piece rule gives the one
    global minimiser of (b − v)²/2 + s·SCAD(|b|). It leaves every v with |v| ≥ at unchanged.""",
    idea="""SCAD starts like L1, so small values become exactly 0. Then its slope fades to nothing,
    so large values are left alone. It bends downwards, but at step 1 and a > 2 less than the
    squared error bends upwards. Their sum is then convex, and its stationary point is the global
    minimiser. The same goes for any step below a − 1.""",
)

# Statement
t = th.Real("t", fixed=True, about="the threshold")
a = th.Real("a", fixed=True, about="how many thresholds out the penalty becomes flat")
s = th.Real("s", fixed=True, about="the step")
v, b = th.Variable("v", about="an input"), th.Variable("b", about="any coefficient")
u, w = th.Variable("u", about="a size"), th.Variable("w", about="another")

scad = claim.define("scad", scad_penalty(u, t, a), "the penalty on a coefficient of size u", of=u)
fading = Cases((t, u <= t), ((a * t - u) / (a - 1), u <= a * t), otherwise=0)
slope = claim.define("slope", fading, "the penalty's slope", of=u)
Q = claim.define("Q", (b - v) ** 2 / 2 + s * scad(abs(b)), "the proximal objective", of=(v, b))
softened, steep = th.Max(u - s * t, 0), ((a - 1) * u - s * a * t) / (a - 1 - s)
pieces = Cases((softened, u <= (1 + s) * t), (steep, u <= a * t), otherwise=u)
T = claim.define("T", pieces, "the three-piece rule for a size", of=u)
rule = claim.define("rule", Cases((T(v), v >= 0), otherwise=-T(-v)), "the rule with signs", of=v)
kappa = claim.define("kappa", 1 - s / (a - 1), "the curvature that is left, which is positive")

threshold = claim.assume(
    "positive-threshold",
    t > 0,
    "The threshold is positive.",
    no_counterexample="For t ≤ 0 the formulas give a constant penalty and a rule that moves "
    "nothing. That is not SCAD, but the conclusion holds.",
)
step = claim.assume("non-negative-step", s >= 0, "The step is not negative.")
gentle = claim.assume("gentle-bend", a > 1 + s, "The step is below a − 1. At step 1, a > 2.")

minimises = ForAll((v, b), Q(v, rule(v)) <= Q(v, b))
ahead = Q(v, rule(v)) + kappa * (b - rule(v)) ** 2 / 2 <= Q(v, b)
alone = ForAll((v, b), ahead)
unshrunk = ForAll(v, Implies(abs(v) >= a * t, Eq(rule(v), v)))
claim.conclude(minimises, alone, unshrunk)

# Proof
proof = claim.proof()
ordered = proof.step(
    And(a - 1 > 0, a - 1 - s > 0, t <= (1 + s) * t, (1 + s) * t < a * t, s * t >= 0),
    "The pieces come in order.",
    by=[threshold, step, gentle],
)
curved = proof.step(And(kappa > 0, kappa <= 1), "Some curvature is left.", by=[kappa, step, gentle])
above_tangent = scad(w) - scad(u) - slope(u) * (w - u)
bend = (w - u) ** 2 / (2 * (a - 1))
bends_little = proof.step(
    ForAll((u, w), Implies(a > 1, above_tangent >= -bend)),
    "In each pair of pieces, SCAD falls below its tangent by at most this parabola.",
    by=[scad, slope, threshold],
)
soft = proof.step(
    ForAll(u, Implies(u <= (1 + s) * t, And(Eq(T(u), softened), T(u) <= t))),
    "Its first piece lands in the penalty's first piece.",
    by=[T, threshold],
)
lands = And(T(u) > t, T(u) <= a * t, Eq((a - 1 - s) * T(u), (a - 1) * u - s * a * t))
middle = proof.step(
    ForAll(u, Implies(And(u > (1 + s) * t, u <= a * t), lands)),
    "Its middle piece lands in the middle piece.",
    by=[T, gentle, step],
)
last = proof.step(
    ForAll(u, Implies(u >= a * t, Eq(T(u), u))), "Its last piece moves nothing.", by=[T, ordered]
)
shrinks = proof.step(
    ForAll(u, Implies(u >= 0, And(T(u) >= 0, T(u) <= u))),
    "The rule only shrinks.",
    by=[soft, middle, last, ordered],
)
stationary = proof.step(
    ForAll(u, Implies(u > s * t, Eq(u - T(u), s * slope(T(u))))),
    "So what it takes off is the step times the slope where it lands.",
    by=[soft, middle, last, slope, ordered],
)
stuck = proof.step(
    ForAll(u, Implies(u <= s * t, And(Eq(T(u), 0), Eq(slope(T(u)), t)))),
    "An input that cannot overcome the slope at 0 stays there.",
    by=[soft, slope, threshold],
)
no_descent = proof.step(
    ForAll((u, w), Implies(w >= 0, (u - T(u) - s * slope(T(u))) * (w - T(u)) <= 0)),
    "Either way, the objective does not fall towards any other size.",
    by=[stationary, stuck],
)
scaled = proof.step(
    ForAll((u, w), s * above_tangent >= (kappa - 1) * (w - u) ** 2 / 2),
    "Multiply the bound on the bend by the step.",
    by=[bends_little, kappa, step, gentle],
)
least, on_sizes = (T(u) - u) ** 2 / 2 + s * scad(T(u)), (w - u) ** 2 / 2 + s * scad(w)
sizes = proof.step(
    ForAll((u, w), Implies(w >= 0, least + kappa * (w - T(u)) ** 2 / 2 <= on_sizes)),
    "Add the two, and complete the square.",
    by=[no_descent, scaled.at(T(u), w)],
)
with proof.suppose(u >= 0, "Take a positive input.", any=u) as size:
    pull = proof.step(
        kappa * T(u) <= u, "The factor κ shrinks further.", by=[shrinks, curved, size]
    )
    signs = proof.step(
        ForAll(b, least + kappa * (b - T(u)) ** 2 / 2 <= Q(u, b)),
        "So a rival of the wrong sign only does worse.",
        by=[sizes.at(u, abs(b)), pull, Q, size],
    )
sides = proof.step(
    ForAll(v, And(Implies(v >= 0, Eq(rule(v), T(v))), Implies(v < 0, Eq(rule(v), -T(-v))))),
    "The rule keeps the input's sign.",
    by=[rule],
)
mirrored = proof.step(
    ForAll((v, b), Implies(v < 0, ahead)),
    "A negative input is the mirror image.",
    by=[signs.at(-v, -b), shrinks.at(-v), Q, sides.at(v)],
)
growth = proof.step(
    alone,
    "So it holds for every input.",
    by=[signs.at(v, b), shrinks.at(v), Q, sides.at(v), mirrored.at(v, b)],
)
spare = proof.step(ForAll((v, b), (b - rule(v)) ** 2 >= 0), "No square is negative.")
best = proof.step(minimises, "The extra term is not negative.", by=[growth.at(v, b), curved, spare])
kept = proof.step(unshrunk, "Large inputs of either sign are in the last piece.", by=[rule, last])
proof.qed("These are the three parts.", by=[best, growth, kept, ordered])


# Evidence
def by_hand(t: float, a: float, s: float, inputs: ArrayLike | None = None) -> th.World:
    """Inputs and rivals are spread over all the pieces, on both sides."""
    spread = np.linspace(-1.25, 1.25, 21) * a * t
    inputs = spread if inputs is None else inputs
    return th.World(t=t, a=a, s=s, v=inputs, b=[*spread, -t, t], u=np.abs(inputs), w=spread[10:])


def thresholding(t: float, a: float, s: float, inputs: ArrayLike | None = None) -> th.World:
    penalty = penalties.SCAD(t) if a == 3.7 else penalties.SCAD(t, a)
    return by_hand(t, a, s, inputs).replace(
        scad=lambda size: np.where(size < 0, t * size, penalty(size[..., None])),
        rule=lambda value: penalty.prox(value[..., None], s)[..., 0],
    )


usual = {"t": 1, "a": 3.7, "s": 1}
claim.example(
    "At t = 1, a = 3 and step 1, the inputs 1/2, 3/2, 5/2 and 4 go to 0, 1/2, 2 and 4.",
    thresholding,
    **usual | {"a": 3, "inputs": [1 / 2, 3 / 2, 5 / 2, 4]},
)
claim.exact("The usual a = 3.7, at step 1.", thresholding, **usual)
gentle_steps = {"t": fractions(1 / 4, 3), "s": fractions(0, 3), "room": fractions(1 / 4, 3)}


def any_gentle(t: float, s: float, room: float) -> th.World:
    return thresholding(t, 1 + s + room, s)


claim.search("Any threshold, with any step below a − 1.", any_gentle, **gentle_steps)
claim.counterexample(
    gentle,
    "At a = 3/2 and step 1, the rule sends 1.9 to 0.9, which is only a local minimiser.",
    by_hand,
    **{"t": 1, "a": 3 / 2, "s": 1, "inputs": [1.9]},
)
claim.counterexample(
    step, "At step −1, the input 0 has two minimisers.", by_hand, t=1, a=3, s=-1, inputs=[0]
)
early = ForAll(v, Implies(abs(v) >= 2 * t, Eq(rule(v), v)))
claim.near_miss(early, "Shrinking ends at twice the threshold.", thresholding, **usual)
claim.near_miss(
    ForAll((v, b), Q(v, rule(v)) + (b - rule(v)) ** 2 / 2 <= Q(v, b)),
    "The objective keeps all its curvature, as it would with a convex penalty.",
    thresholding,
    **usual,
)

# Remarks
shape = claim.remark(
    "shape",
    "Away from 0, SCAD has a continuous derivative. It is not convex, and it is flat beyond at.",
    assumes=[threshold],
)
wide = shape.assume("a-above-one", a > 1, "The middle piece is there.")
derivative = ForAll((u, w), abs(above_tangent) <= bend)
continuous = ForAll((u, w), (a - 1) * abs(slope(w) - slope(u)) <= abs(w - u))
above_chord = scad(a * t) > (scad(0) + scad(2 * a * t)) / 2
flat = ForAll(u, Implies(u >= a * t, Eq(scad(u), scad(a * t))))
shape.conclude(derivative, continuous, above_chord, flat)
proof = shape.proof()
concave = proof.step(
    ForAll((u, w), above_tangent <= 0),
    "SCAD is below its tangents.",
    by=[scad, slope, threshold, wide],
)
close = proof.step(derivative, "So it is within a parabola.", by=[concave, bends_little, wide])
meet = proof.step(continuous, "The slope's pieces meet.", by=[slope, threshold, wide])
top = ForAll(u, Implies(u >= a * t, Eq(scad(u), (a + 1) * t**2 / 2)))
constant = proof.step(top, "The last piece is constant.", by=[scad, threshold, wide])
start = proof.step(Eq(scad(0), 0), "The first starts at 0.", by=[scad, threshold])
ends = [start, constant.at(a * t), constant.at(2 * a * t), threshold, wide]
bulges = proof.step(above_chord, "So it is above the chord to 2at.", by=ends)
proof.qed("These are the four parts.", by=[close, meet, constant, bulges, wide])
shape.example("The usual a = 3.7.", thresholding, **usual, inputs=[1 / 2, 2, 4])
shape.exact("A narrow middle piece, at a = 3/2.", lambda: thresholding(2, 3 / 2, 1 / 4))

steady = claim.remark("continuous", "At any step below a − 1, the rule is continuous.")
lipschitz = ForAll((v, b), kappa * abs(rule(v) - rule(b)) <= abs(v - b))
steady.conclude(kappa > 0, lipschitz)
proof = steady.proof()
swapped = proof.step(
    ForAll((v, b), kappa * (rule(v) - rule(b)) ** 2 <= (rule(v) - rule(b)) * (v - b)),
    "Each output beats the other at its own input. Add the two, and the penalties cancel.",
    by=[growth.at(v, rule(b)), growth.at(b, rule(v)), Q],
)
proof.qed("Divide by the distance between the outputs.", by=[swapped, curved])
steady.example("The usual a = 3.7, at step 1.", thresholding, **usual, inputs=[2, 3])
steady.search("Any threshold, with any step below a − 1.", any_gentle, **gentle_steps)

jump = claim.remark(
    "jump", "At a = 3/2, t = 1 and step 1, the minimiser jumps by 1 at the input 7/4.", assumes=[]
)
prox = th.Function("prox", fixed=True, about="the proximal map")
sharp = jump.assume(
    "sharp-bend", And(Eq(a, Fraction(3, 2)), Eq(t, 1), Eq(s, 1)), "The step is above a − 1."
)
exact = jump.assume(
    "minimiser", ForAll((v, b), Q(v, prox(v)) <= Q(v, b)), "The map gives a global minimiser."
)
before = ForAll(v, Implies(And(v >= 1, 4 * v < 7), Eq(prox(v), v - 1)))
after = ForAll(v, Implies(4 * v > 7, Eq(prox(v), v)))
jump.conclude(before, after)
proof = jump.proof()
low = proof.step(
    ForAll((v, b), Implies(And(v >= 1, 4 * v < 7, Q(v, b) <= Q(v, v - 1)), Eq(b, v - 1))),
    "Below 7/4, nothing in any piece matches soft thresholding.",
    by=[Q, scad, sharp],
)
tangent = proof.step(
    ForAll((v, b), And((b - v + 1) ** 2 >= 0, (4 * b - 3) ** 2 >= 0)), "No square is negative."
)
costly = 2 * (b - v) ** 2 + 4 * scad(abs(b)) > 5
inner = proof.step(
    ForAll((v, b), Implies(And(4 * v > 7, 2 * abs(b) <= 3), costly)),
    "Above 7/4, the first two pieces cost more than 5/4.",
    by=[scad, sharp, tangent],
)
outer = proof.step(
    ForAll(b, Implies(2 * abs(b) > 3, Eq(4 * scad(abs(b)), 5))),
    "The last piece's penalty is just that.",
    by=[scad, sharp],
)
high = proof.step(
    ForAll((v, b), Implies(And(4 * v > 7, Q(v, b) <= Q(v, v)), Eq(b, v))),
    "So nothing matches the input itself.",
    by=[outer.at(v), outer.at(b), inner.at(v, b), Q, sharp],
)
proof.qed(
    "A minimiser matches both.",
    by=[low.at(v, prox(v)), high.at(v, prox(v)), exact.at(v, v - 1), exact.at(v, v)],
)


def jumping(inputs: ArrayLike) -> th.World:
    world = thresholding(1, 3 / 2, 1, inputs)
    return world.replace(prox=world.values["rule"], rule=None)


jump.example("1.74 goes to 0.74, and 1.76 stays.", jumping, inputs=[1.74, 1.76])
jump.exact("Inputs from −3 to 3.", jumping, inputs=np.linspace(-3, 3, 61))

WIDTHS = {"slider": "a", "values": [1.5, 2, 2.5, 3, 3.7, 5], "start": 3.7}


@claim.figure("SCAD at threshold 1 follows L1 up to 1, bends, and is flat from a on.", **WIDTHS)
def penalty_shape(rng: np.random.Generator, a: float) -> th.Plot:
    points = np.linspace(-6, 6, 121)
    return th.Plot(
        th.Line("SCAD", points, penalties.SCAD(1, a)(points[:, None])),
        th.Line("L1", [-6, 0, 6], [6, 0, 6]),
        x="coefficient",
        y="penalty",
        y_range=(0, 4),
    )


@claim.figure(
    """The proximal map at threshold 1 and step 1. It starts as soft thresholding and rejoins the
    diagonal at a. The middle piece steepens as a falls, and from a = 2 down it is a jump.""",
    **WIDTHS,
)
def thresholding_rule(rng: np.random.Generator, a: float) -> th.Plot:
    points = np.linspace(-6, 6, 241)
    return th.Plot(
        broken_line("SCAD", points, penalties.SCAD(1, a).prox(points, 1), jump=1 / 2),
        th.Line("L1", points[::20], penalties.L1().prox(points[::20], 1)),
        th.Line("no penalty", [-6, 6], [-6, 6]),
        x="input v",
        y="proximal point",
    )
