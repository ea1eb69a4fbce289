from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import impl
import theorems as th
from theorems import E, Eq, ForAll, Implies, Indicator, Mean, Ne, P
from theorems.theory.validation import binary

ORDER = 70
claim = th.Claim(
    "leakage-duplicates",
    "Duplicate rows make random labels look predictable",
    title_ja="重複データによるリーク",
    theorem="""If every row has a copy, and equal rows have equal labels, the nearest neighbour has
    a leave-one-out error of 0. If the labels are fair coins, independent between folds, its
    expected error on held-out folds is 1/2.""",
    idea="""If every row has a copy, leaving one row out leaves its copy in, and the nearest
    neighbour reads the answer off it. The error is 0 even for labels that are coin tosses. Hold
    out each row together with its copies, and the error is the honest 1/2.""",
)

# Statement
HALF = Fraction(1, 2)
n, p = th.Size("n", about="the number of rows"), th.Size("p", about="the number of features")
i, j = th.Index("i", n), th.Index("j", n)
X = th.Matrix("X", n, p, fixed=True, about="the features")
y = th.Vector("y", n, about="the labels")
fold = th.Vector("fold", n, fixed=True, about="the fold of each row, in the split by group")
twin = th.Vector("twin", n, fixed=True, below=n, about="for each row, another copy of it")
a = th.Vector("a", n, fixed=True, below=n, about="each row's neighbour under leave-one-out")
b = th.Vector("b", n, fixed=True, below=n, about="each row's neighbour in the split by group")

d = claim.define("d", th.Norm2(X[i] - X[j]), "the squared distance of two rows", at=(i, j))
wrong_a, wrong_b = Ne(y[a[i]], y[i]), Ne(y[b[i]], y[i])
row, group = r"\mathrm{CV}_{\mathrm{row}}", r"\mathrm{CV}_{\mathrm{group}}"
by_row = claim.define("by_row", Mean(Indicator(wrong_a), i), "the leave-one-out error", latex=row)
by_group = claim.define(
    "by_group", Mean(Indicator(wrong_b), i), "the error in the split by group", latex=group
)
apart, disagree = Ne(fold[j], fold[i]), Ne(y[j], y[i])

assume = claim.assume
twice = assume(
    "duplicates", ForAll(i, th.And(Ne(twin[i], i), Eq(d[i, twin[i]], 0))), "Every row has a copy."
)
same_label = assume(
    "same-label",
    ForAll((i, j), Implies(Eq(d[i, j], 0), Eq(y[j], y[i]))),
    "Rows with the same features have the same label.",
)
nearest = assume(
    "nearest",
    ForAll((i, j), Implies(Ne(j, i), d[i, a[i]] <= d[i, j])),
    "Under leave-one-out, no other row is nearer than the neighbour.",
)
held_out = assume(
    "held-out",
    ForAll(i, Ne(fold[b[i]], fold[i])),
    "In the split by group, the neighbour is from another fold.",
)
separate = assume(
    "independent-folds",
    ForAll((i, j), Implies(apart, th.Independent(y[j], y[i]))),
    "Labels in different folds are independent, so copies share a fold.",
)
fair = assume(
    "fair-labels", ForAll(i, th.And(binary(y[i]), Eq(E(y[i]), HALF))), "Each label is a fair coin."
)
claim.conclude(Eq(by_row, 0), Eq(E(by_group), HALF))

# Proof
proof = claim.proof()
distance = proof.step(ForAll(i, d[i, a[i]] >= 0), "A squared distance is never negative.", by=[d])
copy = proof.step(
    ForAll(i, Eq(d[i, a[i]], 0)),
    "The neighbour is no farther than the copy, so it is a copy too.",
    by=[twice.at(i), nearest.at(i, twin[i]), distance],
)
right = proof.step(
    ForAll(i, Eq(Indicator(wrong_a), 0)), "So it has the right label.", by=[copy, same_label]
)
differ = proof.step(
    ForAll((i, j), Eq(Indicator(disagree), y[i] + y[j] - 2 * y[i] * y[j])),
    "For labels 0 and 1, disagreement is a polynomial.",
    by=[fair],
)
across = proof.step(
    ForAll((i, j), Implies(apart, Eq(P(disagree), HALF))),
    "Across folds its expectation factorises, so labels disagree half of the time.",
    by=[differ.expected(), separate, fair],
)
chance = proof.step(
    ForAll(i, Eq(P(wrong_b), HALF)),
    "That includes each row and its neighbour in the split by group.",
    by=[across, held_out],
)
proof.qed("Average over the rows.", by=[right, chance, by_row, by_group])

# Evidence
COIN = impl.Finite([0, 1])


def table(
    probability: np.ndarray | None, X: np.ndarray, labels: np.ndarray, folds: ArrayLike, k: int = 1
) -> th.World:
    """Cross-validating the row numbers, in place of the labels, reveals each row's neighbour."""
    X, n, learner = np.asarray(X), len(X), impl.NearestNeighbors(k, vote=True)
    a, b = (
        impl.cross_validate(impl.NearestNeighbors(), X, range(n), split).predictions.astype(int)
        for split in (n, folds)
    )
    return th.World(
        probability,
        n=n,
        p=X.shape[1],
        X=X,
        y=labels,
        fold=folds,
        twin=(np.arange(n) + n // 2) % n,
        a=a,
        b=b,
        by_row=impl.cross_validate(learner, X, labels, n, impl.zero_one_loss).error,
        by_group=impl.cross_validate(learner, X, labels, folds, impl.zero_one_loss).error,
    )


def doubled(
    points: Any = ((0,), (1,)), K: int = 2, label: impl.Finite = COIN, **options: Any
) -> th.World:
    groups, labels = np.tile(range(len(points)), 2), label.iid(len(points))
    X, folds = np.asarray(points)[groups], impl.group_kfold(groups, K)
    return table(labels.probabilities, X, labels.values[:, groups], folds, **options)


def four_rows(
    x: Any = (0, 1, 0, 1), coins: Any = (0, 1, 0, 1), folds: Any = (0, 1, 0, 1)
) -> th.World:
    """Each row's label is one of four coins."""
    tosses = COIN.iid(4)
    return table(tosses.probabilities, np.array(x)[:, None], tosses.values[:, coins], folds)


GROUPS = np.tile(range(20), 2)
SPIRAL = np.stack([GROUPS * np.cos(GROUPS), GROUPS * np.sin(GROUPS)], axis=1)


def subjects(rng: np.random.Generator, size: int) -> th.World:
    folds = impl.group_kfold(GROUPS, 5, np.random.default_rng(0))
    return table(None, SPIRAL, COIN.sample(rng, size, 20)[:, GROUPS], folds)


def balanced() -> th.World:
    assert np.bincount(impl.group_kfold([*"abcddd"], 2)).tolist() == [3, 3], "The folds are uneven."
    return doubled([[0], [1], [2]])


five_points = [[0, 0], [3, 0], [2, 2], [-1, 4], [5, 1]]
claim.example("Two points with coins as labels, each entered twice.", doubled)
claim.exact(
    "Five points in three folds. A tied vote of two neighbours goes to the nearer.",
    lambda: doubled(five_points, K=3, k=2),
)
claim.exact("Three points on a line, in two folds.", balanced)
claim.simulate(
    "20 subjects, each entered twice, in five folds by subject.",
    subjects,
    resolution=0.02,
    replicates=256,
    chunk=1024,
)

claim.counterexample(twice, "No row has a copy.", four_rows, x=(0, 1, 2, 3), coins=(0, 1, 2, 3))
claim.counterexample(same_label, "Each copy tosses its own coin.", four_rows, coins=(0, 1, 2, 3))
claim.counterexample(
    nearest,
    "Each row consults a row of the other point.",
    lambda: doubled().replace(a=[1, 0, 1, 0], by_row=None),
)
claim.counterexample(
    held_out,
    "Each row may still consult its copy.",
    lambda: doubled().replace(b=[2, 3, 0, 1], by_group=None),
)
claim.counterexample(
    separate, "The folds part each row from its copy.", four_rows, folds=(0, 0, 1, 1)
)
claim.counterexample(
    fair, "Three labels in four are 1.", doubled, label=impl.Finite([0, 1], [1 / 4, 3 / 4])
)
claim.near_miss(Eq(E(by_row), HALF), "Leave-one-out sees that the labels are random.", doubled)
claim.near_miss(Eq(by_group, HALF), "The split by group gives 1/2 on every sample.", doubled)

# Remark
two = claim.remark(
    "two-neighbours",
    "Averaging the copy with an unrelated row still leaks. Its squared error is 1/8, where no "
    "honest prediction of a coin gets below 1/4.",
)
pair = two.define(
    "pair", th.Mean(((y[a[i]] + y[b[i]]) / 2 - y[i]) ** 2, i), "the squared error of that average"
)
two.conclude(Eq(8 * E(pair), 1))


def averaged(points: ArrayLike) -> th.World:
    """With one fold for each point, the second neighbour is the one from another fold."""
    world = doubled(points, K=len(points))
    X, labels = world.values["X"], world.values["y"]
    result = impl.cross_validate(impl.NearestNeighbors(2), X, labels, len(X))
    return world.replace(pair=result.error)


two.example("Leave-one-out of two neighbours, on three points.", averaged, points=[[0], [1], [3]])


@claim.figure(
    """40 subjects with random labels, of which more and more are entered twice. Leave-one-out
    rewards every copy; five folds by subject stay at chance."""
)
def copies(rng: np.random.Generator) -> th.Plot:
    counts, X, y = np.arange(0, 41, 8), rng.normal(size=(100, 40, 2)), COIN.sample(rng, 100, 40)
    tables = [np.arange(40 + count) % 40 for count in counts]

    def error(rows: np.ndarray, folds: ArrayLike) -> float:
        result = impl.cross_validate(impl.NearestNeighbors(), X[:, rows], y[:, rows], folds)
        return result.error.mean()

    by_subject = [error(rows, impl.group_kfold(rows, 5)) for rows in tables]
    return th.Plot(
        th.Dots("leave-one-out", counts, [error(rows, len(rows)) for rows in tables]),
        th.Dots("folds by subject", counts, by_subject),
        th.Line("leave-one-out", counts, (40 - counts) / (40 + counts) / 2),
        th.Line("folds by subject", counts, 0.5),
        x="subjects entered twice",
        y="error of 1-NN",
        y_range=(0, 0.6),
        note="Lines are the expectations; dots are the means of 100 simulations.",
    )
