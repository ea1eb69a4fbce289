from typing import Any

import numpy as np
from hypothesis import strategies as st

import impl
import theorems as th
from impl.capacity import rademacher_complexity
from theorems import E, Eq, ForAll, Mean, SameLaw, Sup
from theorems.catalogue._shared.designs import SIGNS
from theorems.catalogue._shared.plots import mean_dots
from theorems.theory.classes import PredictorClass
from theorems.theory.complexity import RademacherSigns
from theorems.theory.linear import independent_copy
from theorems.theory.samples import Loss, Sample

ORDER = 20
claim = th.Claim(
    "symmetrization",
    "The largest generalisation gap is at most twice the Rademacher complexity",
    title_ja="対称化とラデマッハ複雑度",
    theorem="""On an i.i.d. sample, the most by which a risk in a bounded class exceeds its empirical
    risk is, on average, at most twice the Rademacher complexity of the class's losses.""",
    idea="""Replace the risk by the mean on a second sample. Swapping points between the two samples
    changes no law, and only flips signs in their difference. So a class can overfit only as far as
    it can line up with random signs, once for each sample.""",
)

# Statement
sample, f = Sample(claim), PredictorClass(claim).f
n, i, S, loss = sample.n, sample.i, sample.S, Loss(sample)
signs, T = RademacherSigns(claim, n), th.Vector("T", n, about="a second sample, for the proof")
s, u, x = signs.s, th.Variable("u", n), th.Variable("x", n)
g, z, c = th.Variable("g"), th.Variable("z"), th.Real("c", fixed=True, about="a bound on the loss")
R = loss.define_risk(g, of=g)
gap = claim.define("gap", Sup(R(f) - Mean(loss(f, x[i]), i), f), "the largest gap on x", of=x)
fit = claim.define(
    "fit", Sup(Mean(u[i] * loss(f, x[i]), i), f), "the best match with the signs u", of=(u, x)
)
Rad = claim.define("Rad", E(fit(s, S)), "the Rademacher complexity")
independent, one_law = sample.assume_independent(), sample.assume_one_law()
bounded = claim.assume(
    "bounded-class",
    th.Exists(f, th.In(f, f.over)) & ForAll((f, z), (loss(f, z) >= -c) & (loss(f, z) <= c)),
    "The class is not empty, and its losses are bounded.",
    no_counterexample="It only makes the suprema and their means exist.",
)
copy = claim.assume(
    "ghost-sample",
    independent_copy(T, S),
    "T is an independent copy of the sample.",
    no_counterexample="The conclusion does not mention T, and a larger space always holds one.",
)
unit, fair, blind = signs.assume_signs(), signs.assume_fair(), signs.assume_blind(S)
claim.conclude(E(gap(S)) <= 2 * Rad)

# Proof
proof, y = claim.proof(), th.Variable("y", n)
choice = th.Array(th.Cases((x[i], u[i] > 0), otherwise=y[i]), i)
mix = proof.let("mix", choice, "x where u is 1, and else y", of=(u, x, y))
flip = proof.let("flip", th.Array(-u[i], i), "the opposite signs", of=u)
size = proof.let("size", c * Mean(abs(u[i]), i), "a bound on the match with u", of=u)
down, minus = flip(u), flip(s)
alike = proof.step(ForAll(i, SameLaw(T[i], sample.Z)), "T is a copy.", by=[copy, one_law])
ghost = proof.step(
    ForAll(f, Eq(R(f), E(Mean(loss(f, T[i]), i)))), "So it gives the risk.", by=[R, alike]
)
term, cap = u[i] * loss(f, x[i]), c * abs(u[i])
best = proof.step(ForAll((u, x, f), Mean(term, i) <= fit(u, x)), "None beats the best.", by=[fit])
above = proof.step(ForAll((u, x, f, i), term <= cap), "Each term is bounded above.", by=[bounded])
below = proof.step(ForAll((u, x, f, i), term >= -cap), "And below.", by=[bounded])
top = proof.step(
    ForAll((u, x), fit(u, x) <= size(u)), "So is fit.", by=[above.summed(i), fit, size]
)
facts = [below.summed(i), best, bounded, size]
bottom = proof.step(ForAll((u, x), fit(u, x) >= -size(u)), "On both sides.", by=facts)
pairs = [(u, mix(u, T, x)), (down, mix(u, x, T)), (u, mix(u, T, S)), (down, mix(u, S, T))]
pairs += [(u, S), (down, S), (minus, S)]
limits = th.And(*((fit(w, X) >= -size(w)) & (fit(w, X) <= size(w)) for w, X in pairs))
facts = [end.at(*pair) for pair in pairs for end in (top, bottom)]
exist = proof.step(ForAll((u, x), limits), "So the matches that follow have means.", by=facts)
with proof.suppose(ForAll(i, Eq(u[i] ** 2, 1)), "Fix any signs u.", any=u) as fixed:
    two = proof.step(ForAll(i, Eq(u[i], 1) | Eq(u[i], -1)), "Each is ±1.", by=[fixed])
    with proof.suppose(None, "Fix any sample x.", any=x):
        change, both = loss(f, T[i]) - loss(f, x[i]), fit(u, mix(u, T, x)) + fit(down, mix(u, x, T))
        signed = u[i] * loss(f, mix(u, T, x)[i]) - u[i] * loss(f, mix(u, x, T)[i])
        swap = proof.step(
            ForAll((f, i), change <= signed), "Swap the points where u is −1.", by=[two, mix]
        )
        split = proof.step(
            ForAll(f, Mean(change, i) <= both),
            "Bound each half.",
            by=[swap.summed(i), best.at(u, mix(u, T, x)), best.at(down, mix(u, x, T)), flip],
        )
        each = proof.step(
            ForAll(f, R(f) - Mean(loss(f, x[i]), i) <= E(both)),
            "Average over T.",
            by=[split.expected(), ghost],
        )
        worst = proof.step(gap(x) <= E(both), "Take the worst f.", by=[each, gap])
    mean = proof.use(worst.given(x, S, independent_of=T), "Average over the sample.", by=[copy])
    iid = [independent, one_law, copy, mix]
    mixed = proof.step(
        SameLaw(mix(u, T, S), S) & SameLaw(mix(u, S, T), S), "Swaps keep the law.", by=iid
    )
    halves = SameLaw(fit(u, mix(u, T, S)), fit(u, S)) & SameLaw(
        fit(down, mix(u, S, T)), fit(down, S)
    )
    kept = proof.step(halves, "So each half keeps its law.", by=[mixed])
    bound = proof.step(E(gap(S)) <= E(fit(u, S) + fit(down, S)), "And its mean.", by=[mean, kept])
sure = proof.step(Eq(th.Indicator(ForAll(i, Eq(s[i] ** 2, 1))), 1), "s holds signs.", by=[unit])
averaged = proof.use(
    bound.given(u, s, independent_of=S), "Average over them.", by=[blind, sure.expected(), gap]
)
flipped = proof.step(SameLaw(minus, s), "Flipping all the signs keeps their law.", by=[fair, flip])
joint = proof.step(SameLaw((minus, S), (s, S)), "Beside the sample too.", by=[flipped, blind])
equal = proof.step(SameLaw(fit(minus, S), fit(s, S)), "So the halves have one law.", by=[joint])
proof.qed("Each has the mean Rad.", by=[averaged, equal, Rad, exist])


# Evidence
def misses(K: int = 2, n: int = 1, N: int = 0, samples: Any = None, sign: Any = None) -> th.World:
    """Z is uniform on K labels. The class guesses one of the first N, or any, under 0–1 loss."""
    labels, table = impl.Finite(range(K)), 1 - np.eye(K, dtype=int)[: N or K]
    law = samples or labels.iid(n)
    probability, S, T, s = impl.outcomes(law, law, SIGNS.iid(n))
    Rad = probability @ rademacher_complexity(table[:, S].swapaxes(0, 1))
    world = th.World(probability, n=n, S=S, T=T, Z=T[:, 0], F=range(len(table)), loss=table)
    world = world.replace(c=1, z=range(K))
    return world.replace(s=sign(S)) if sign else world.replace(s=s, Rad=Rad)


claim.example("One fair coin, and the two constant guesses under 0–1 loss.", misses)
claim.search("Constant guesses.", misses, K=st.integers(2, 3), n=st.integers(1, 2))
TWICE = impl.Finite([[0, 0], [1, 1], [2, 2]])
claim.counterexample(
    independent, "One of three labels, seen twice.", misses, K=3, n=2, samples=TWICE
)
claim.counterexample(
    one_law,
    "Z is the first point, always 0, and the second is always 1.",
    lambda: misses(n=2, N=2, samples=impl.Finite([[0, 1]])).replace(F=[1], Rad=None),
)
claim.counterexample(unit, "The signs are all 0.", misses, sign=np.zeros_like)
claim.counterexample(fair, "The sign is always −1.", misses, sign=lambda S: 0 * S - 1)
claim.counterexample(blind, "The sign is −1 on an error.", misses, N=1, sign=lambda S: 1 - 2 * S)
claim.near_miss(E(gap(S)) <= 3 * Rad / 2, "The constant is 3/2.", misses, K=5)
claim.near_miss(E(abs(gap(S))) <= 2 * Rad, "It bounds the gap's size too.", misses, N=1)


@claim.figure(
    "Constant guesses of one of K equally likely labels. The bound tightens as K grows.",
    slider="labels K",
    values=[2, 4, 16],
)
def tightness(rng: np.random.Generator, K: int) -> th.Plot:
    sizes = np.arange(1, 9)
    losses = [rng.integers(K, size=(200, 1, n)) != np.arange(K)[:, None] for n in sizes]
    return th.Plot(
        mean_dots("largest gap", sizes, [1 - 1 / K - t.mean(axis=2).min(axis=1) for t in losses]),
        mean_dots("2 Rad", sizes, [2 * rademacher_complexity(t) for t in losses]),
        x="sample size n",
        y="risk − empirical risk",
    )
