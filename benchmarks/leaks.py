"""How often the audit finds each kind of leak, and how often a clean table raises an alarm.

python benchmarks/leaks.py [TABLES OF EACH KIND] [SEED]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from theorems import audit


def honest(rng, n, *, coarse=False):
    """Independent rows with columns of mixed types, and a score that depends on some of them."""
    makers = {
        "flag": lambda: rng.random(n) < rng.uniform(0.2, 0.8),
        "grade": lambda: rng.integers(1, rng.integers(3, 8), n),
        "kind": lambda: rng.choice(list("abcdefghijkl")[: rng.integers(2, 6 if coarse else 13)], n),
        "size": lambda: rng.normal(50, 10, n).round(rng.integers(1, 6)),
        "price": lambda: rng.lognormal(3, 1, n).round(2),
        "age": lambda: rng.integers(18, 90, n),
        "count": lambda: rng.poisson(rng.uniform(1, 20), n),
    }
    kinds = (
        rng.choice(list(makers)[:3], 3)
        if coarse
        else ["size", *rng.choice(list(makers), rng.integers(2, 14))]
    )
    X, score = (
        pd.DataFrame({f"{kind}_{k}": makers[kind]() for k, kind in enumerate(kinds)}),
        np.zeros(n),
    )
    for name in X:
        if name.startswith("kind"):
            effect = rng.normal(size=12)[pd.factorize(X[name])[0]]
        else:
            z = (X[name] - X[name].mean()) / X[name].std()
            effect = [z, np.tanh(z), np.minimum(z**2, 4) / 2][rng.integers(3)].to_numpy(float)
        score += effect * rng.normal() * (rng.random() < 0.7)
        if not coarse and X[name].dtype != bool and rng.random() < 0.15:
            X[name] = X[name].where(rng.random(n) > rng.uniform(0.02, 0.2))
    return X, score / max(score.std(), 1e-9) + rng.uniform(0.4, 1.5) * rng.normal(size=n)


def table(kind, rng):
    """X, y, the audit's options, and the columns that its finding must name."""
    n = int(np.exp(rng.uniform(np.log(150), np.log(5000))))
    X, score = honest(
        rng, n, coarse=kind == "coarse copies" or (kind == "clean" and rng.random() < 0.15)
    )
    options, columns, days = (
        {},
        [],
        pd.date_range("2019-01-01", periods=n, freq=rng.choice(["D", "h"])),
    )
    if kind == "subjects":
        subject = rng.integers(0, max(25, n // rng.integers(4, 50)), n)
        score = score + rng.uniform(1.2, 3) * rng.normal(size=n)[subject]
        X["who"], columns = (
            [subject, pd.Series(subject).map("s{}".format)][rng.integers(2)],
            ["who"],
        )
    if kind == "time":
        walk = rng.normal(size=n).cumsum()
        score = score + rng.uniform(1.2, 3) * walk / walk.std()
        X["when"], columns = [days, np.arange(n)][rng.integers(2)], ["when"]
    classify = kind in ("flag", "blanks") or (kind not in ("copy", "sum") and rng.random() < 0.4)
    y = 1 * (score > np.quantile(score, rng.uniform(0.3, 0.8))) if classify else 100 + 20 * score
    if kind == "clean":
        if rng.random() < 0.3:
            X["id"] = np.arange(n)
        if rng.random() < 0.3:
            X["date"] = days
        if rng.random() < 0.15:
            empty = np.flatnonzero(rng.random(n) < 0.15)
            X.iloc[empty] = X.iloc[np.full(len(empty), 0)].to_numpy()
            y[empty] = y[0]
    elif kind.endswith("copies"):
        share = 1 if kind == "coarse copies" else rng.uniform(0.05, 1)
        rows = np.r_[:n, rng.permutation(n)[: int(share * n)] if share < 1 else np.arange(n)]
        rows = rng.permutation(rows) if share < 1 else rows
        X, y = X.iloc[rows].reset_index(drop=True), y[rows]
        X = X.assign(number=np.arange(len(X))) if kind == "numbered copies" else X
    elif kind == "copy":
        X["after"] = np.where(
            rng.random(n) < rng.choice([0, 0.05, 0.3]), np.nan, (y * rng.uniform(1, 9)).round(1)
        )
        options = {"groups": rng.integers(0, 10, n)} if rng.random() < 0.3 else {}
    elif kind in ("flag", "blanks"):
        flag = (y == 1) ^ (rng.random(n) < rng.uniform(0, 0.02))
        X["after"] = 1 * flag if kind == "flag" else np.where(flag, rng.normal(size=n), np.nan)
    elif kind == "sum":
        X["part"] = (rng.normal(50, 20, n)).round(2)
        X["after"], columns = (y - X["part"]).round(2), ["part"]
    return X, y, options, columns + ["after"] * ("after" in X)


EXPECTED = {"clean": None, "subjects": "group-leak", "time": "time-leak"}
EXPECTED |= dict.fromkeys(["copies", "coarse copies", "numbered copies"], "duplicate-rows")
EXPECTED |= dict.fromkeys(["copy", "flag", "blanks", "sum"], "target-leak")


def is_right(kind, seed, number):
    rng = np.random.default_rng([seed, list(EXPECTED).index(kind), number])
    X, y, options, columns = table(kind, rng)
    findings = audit(X, y, {"ridge": "ridge"}, **options).findings
    if kind == "clean":
        return not findings
    return any(f.kind == EXPECTED[kind] and set(columns) <= set(f.columns) for f in findings)


if __name__ == "__main__":
    count, seed = map(int, [*sys.argv[1:], *["40", "0"][len(sys.argv) - 1 :]])
    work = [
        (kind, seed, k) for kind in EXPECTED for k in range(count * (5 if kind == "clean" else 1))
    ]
    results = Parallel(-1)(delayed(is_right)(*task) for task in work)
    total, wrong = Counter(task[0] for task in work), {kind: [] for kind in EXPECTED}
    for (kind, _, number), right in zip(work, results, strict=True):
        wrong[kind] += [number] * (not right)
    print("| Tables | Count | Right | The numbers of the others |\n|---|---|---|---|")
    for kind, missed in wrong.items():
        print(f"| {kind} | {total[kind]} | {1 - len(missed) / total[kind]:.1%} | {missed} |")
