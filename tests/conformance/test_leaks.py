"""Each kind of leak is found and named, and the answer is withheld where it may be bent."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold

from theorems import UsageError, audit


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, n, names="abc"):
    return pd.DataFrame({name: rng.normal(size=n) for name in names})


def found(X, y, **options):
    return [(f.kind, f.columns) for f in audit(X, y, {"ridge": "ridge"}, **options).findings]


@pytest.mark.parametrize("shuffled", [False, True])
def test_copies_among_few_values(rng, shuffled):
    X, y = pd.DataFrame(rng.integers(0, 3, (300, 3)), columns=list("abc")), rng.integers(0, 2, 300)
    assert found(X, y) == []
    rows = rng.permutation(np.r_[:300, :300]) if shuffled else np.r_[:300, :300]
    result = audit(X.iloc[rows], y[rows], {"ridge": "ridge"})
    assert ([f.kind for f in result.findings], result.units) == (["duplicate-rows"], 300)


def test_copies_behind_an_id(rng):
    X, y, rows = noise(rng, 200), rng.normal(size=200), np.r_[:200, :200]
    assert found(X.iloc[rows].assign(id=range(400)), y[rows]) == [("duplicate-rows", list("abc"))]


def test_rows_of_defaults_are_no_copies(rng):
    X, y = noise(rng, 900), rng.normal(size=900)
    X.iloc[:135], y[:135] = 0, 0
    assert found(X, y) == found(X, rng.integers(0, 2, 900)) == []


@pytest.mark.parametrize("label", [int, "s{}".format])
def test_subjects_without_a_group(rng, label):
    who = np.repeat(np.arange(40), 50)
    X, y = (
        noise(rng, 2000, "a").assign(who=list(map(label, who))),
        rng.normal(size=40)[who] + rng.normal(0, 0.3, 2000),
    )
    result = audit(X, y, {"tree": "tree"})
    assert [(f.kind, f.columns, f.command) for f in result.findings] == [
        ("group-leak", ["who"], "audit(X, y, models, groups=X['who'])")
    ]
    assert result.best is None and str(result).startswith("Pick no model yet")
    honest = audit(X, y, {"tree": "tree"}, groups=X["who"])
    assert honest.best is None and str(honest).startswith("No model clearly beats")


def test_an_amount_that_acts_smoothly_is_no_subject(rng):
    age = rng.integers(18, 90, 3000)
    assert (
        found(noise(rng, 3000).assign(age=age), np.sin(age / 10) + rng.normal(0, 0.3, 3000)) == []
    )


def test_copies_of_the_target(rng):
    X, y, groups = noise(rng, 600), rng.normal(size=600), np.arange(600) // 60
    leak, label = [("target-leak", ["x"])], 1 * (y[:400] > 0)
    assert found(X.assign(x=y), y, groups=groups) == leak
    assert found(X.assign(x=np.where(rng.random(600) < 0.05, np.nan, y)), y) == leak
    assert found(X.assign(x=np.where(rng.random(600) < 0.05, -999, y)), y) == leak
    assert found(X[:400].assign(x=label ^ (np.arange(400) < 3)), label) == leak
    filled = label ^ (np.arange(400) < 8)
    assert found(X[:400].assign(x=np.where(filled, rng.normal(size=400), np.nan)), label) == leak


def test_an_error_far_too_good_is_traced_to_its_columns(rng):
    X = noise(rng, 400, "abcd")
    assert found(X, X["a"] + X["b"]) == [("target-leak", ["a", "b"])]
    assert found(X.abs(), abs(X["c"] / X["a"])) == [("target-leak", ["a", "c"])]
    flags = X.assign(a=X["a"] > 0, d=X["d"] > 0)[["a", "d"]].assign(e=0)
    (finding,) = audit(flags, flags["a"] ^ flags["d"], {"tree": "tree"}).findings
    assert (finding.kind, set(finding.columns)) == ("target-leak", {"a", "d"})


@pytest.mark.parametrize("spread", [3, 0])
def test_time_from_the_command_to_the_next_one(cli, rng, spread):
    y = rng.normal(size=1000).cumsum() + spread * rng.normal(size=1000)
    table = pd.DataFrame({"Sale day": pd.date_range("2020-01-01", periods=1000), "y": y})
    table.sample(frac=1, random_state=0).to_csv("my t.csv", index=False)
    assert cli("audit", "my t.csv", "--target", "y", "--model", "tree")[0] == 1
    first = json.loads(Path("reports/audit.json").read_bytes())
    (finding,) = first["findings"]
    assert (finding["kind"], finding["columns"], first["best"]) == ("time-leak", ["Sale day"], None)
    cli(*shlex.split(finding["command"])[1:])
    then = json.loads(Path("reports/audit.json").read_bytes())
    assert (then["table"], then["target"], then["options"]["time"]) == ("my t.csv", "y", "Sale day")
    assert then["models"][0]["cv_error"] > 3 * first["models"][0]["cv_error"]
    assert all(finding["handled"] for finding in then["findings"])


class Clairvoyant:
    """It fails if it is asked about a time, or a subject, that it was not kept from."""

    def fit(self, X, y):
        self.last, self.seen, self.count = X["t"].max(), set(X["who"]), len(X)

    def predict(self, X):
        return np.full(
            len(X), 1.0 * (X["t"].min() <= self.last) + 2.0 * X["who"].isin(self.seen).any()
        )


@pytest.mark.parametrize("grouped", [False, True])
def test_forward_folds_never_train_on_the_future(rng, grouped):
    X = pd.DataFrame({"t": np.arange(600) // 20, "who": np.arange(600) % 20}).sample(
        frac=1, random_state=1
    )
    y = rng.normal(0, 1e-3, 600) + 2 * (not grouped)
    result = audit(X, y, {"m": Clairvoyant()}, time=X["t"], groups=X["who"] if grouped else None)
    assert result["m"].cv_error < 1e-4 < result["m"].cv_error_by_rows


def test_ignored_columns_are_left_out_even_if_damaged(cli, rng):
    table = noise(rng, 80, "ab").assign(
        y=lambda t: 1e7 * (t["a"] + rng.normal(size=80)), c=[*"1" * 79, "x"]
    )
    table.assign(**{"co\\py": table["y"]}).to_csv("t.csv", index=False)
    options = [
        "audit",
        "t.csv",
        "--target",
        "y",
        "--model",
        "ols",
        "--model",
        "ridge",
        "--ignore",
        "c",
    ]
    status, out, _ = cli(*options)
    assert status == 1 and "'co\\py' alone" in out
    status, out, _ = cli(*options, "co\\py")
    assert status == 0 and re.match(r"Pick (ols|ridge)\. It ties with", out)
    assert re.search(r"miss 'y' by about [\d,]{9,10} ", " ".join(out.split())) and not re.search(
        r"\de[-+]?\d", out
    )
    assert "Not checked: dependence in time" in out


def test_a_finding_that_the_folds_handle_does_not_block_the_answer(rng):
    X, rows = noise(rng, 100), np.r_[:100, :100]
    y = X["a"] + rng.normal(size=100) / 2
    result = audit(X.iloc[rows], y.iloc[rows], {"ols": "ols", "tree": "tree"})
    assert (result.ok, result.best) == (False, "ols")


def test_estimators_with_splitters_of_their_own(rng):
    X, y, groups = noise(rng, 60), rng.normal(size=60), np.arange(60) // 3
    shuffling = {"m": RidgeCV(np.geomspace(1, 99, 4), cv=KFold(2, shuffle=True))}
    assert audit(X, y, shuffling) == audit(X, y, shuffling)
    search = {"m": GridSearchCV(Ridge(), {"alpha": [1, 99]}, cv=GroupKFold(2))}
    assert audit(X, y, search, groups=groups)["m"].cv_error < 2
    with pytest.raises(UsageError, match="needs groups"):
        audit(X, y, search)


def test_a_forest_on_a_table_with_text(rng):
    X = noise(rng, 90, "a").assign(city=rng.choice(["x", "y"], 90))
    result = audit(
        X, 4 * (X["city"] == "x") + rng.normal(size=90), {"forest": RandomForestRegressor(3)}
    )
    assert result.best == "forest"
