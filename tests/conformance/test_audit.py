import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import LinearSVC

import impl
from theorems import UsageError, audit
from theorems.conformance.estimates import selection_optimism


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def kinds(result):
    return [finding.kind for finding in result.findings]


def test_figures_match_the_truth_of_a_linear_model(rng):
    n, p, law = 600, 30, impl.GaussianLinear(np.full(30, 0.3), noise_variance=1)
    found = [
        audit(*law.sample(rng, n), {"ols": LinearRegression()}, seed=seed) for seed in range(12)
    ]
    assert not any(result.findings for result in found)

    def mean(name):
        return np.mean([getattr(result["ols"], name) for result in found])

    def variance(size):
        return (1 + 1 / size) * (size - 2) / (size - p - 2) - 1

    assert (mean("variance_train_size"), mean("cv_train_size")) == (200, 480)
    assert mean("variance") == pytest.approx(variance(200), rel=0.1)
    assert mean("bias2_plus_noise") == pytest.approx(1, abs=0.06)
    assert mean("cv_error") == pytest.approx(1 + variance(480), abs=0.06)
    assert mean("train_error") == pytest.approx(1 - (p + 1) / n, abs=0.06)


def test_the_training_error_is_that_of_one_fit_and_the_data_is_left_alone(rng):
    X, y = pd.DataFrame(rng.normal(5, 3, (40, 3))), rng.normal(size=40)
    before, model = X.copy(), LinearRegression(copy_X=False)
    expected = np.mean((y - LinearRegression().fit(X, y).predict(X)) ** 2)
    result = audit(X, y, {"ols": "ols", "in place": model})
    assert [m.train_error for m in result.models] == pytest.approx([expected] * 2)
    assert X.equals(before)


def test_the_brier_score_of_pure_noise_decomposes(rng):
    X, y = rng.normal(size=(3000, 2)), rng.choice(["no", "yes"], 3000)
    result = audit(
        X, y, {"1-nn": KNeighborsClassifier(1), "shares": DummyClassifier(), "svm": LinearSVC()}
    )
    assert (result["1-nn"].variance, result["1-nn"].bias2_plus_noise) == pytest.approx(
        (1 / 4, 1 / 4), abs=0.02
    )
    assert (result["1-nn"].train_error, result["svm"].cv_error) == (0, result["svm"].cv_error_rate)
    assert result.selection.winner == "shares"


def test_only_unseen_rows_are_scored():
    result = audit(
        *datasets.load_diabetes(return_X_y=True), {k: KNeighborsRegressor(k) for k in (1, 20)}
    )
    assert result.selection.winner == "20"
    assert (result["1"].cv_error, result["20"].cv_error) == pytest.approx((6000, 3400), rel=0.1)


def test_selection_optimism_is_of_the_right_size(rng):
    tied = rng.normal(size=(200, 8, 100))
    estimates = [selection_optimism(losses, np.arange(100), rng) for losses in tied]
    assert 0.6 < np.mean(estimates) / -tied.mean(axis=2).min(axis=1).mean() < 1
    assert selection_optimism(tied[0] + np.arange(8)[:, None] * 2, np.arange(100), rng) == 0


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "iris", "wine", "digits"])
def test_clean_tables_raise_no_finding(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    result = audit(X, y, {"ridge": "ridge", "tree": "tree"})
    assert result, str(result)
    assert result["ridge"].cv_error < 0.6 * result.baseline_error


def test_chance_repeats_and_harmless_groups_raise_no_finding(rng):
    X = rng.integers(0, 3, (400, 5))
    assert audit(
        X, X[:, 0] + rng.integers(0, 2, 400) > 1, {"knn": "knn"}, groups=np.arange(400) // 4
    )


@pytest.mark.parametrize("repeated", [3, 100])
def test_copied_rows_are_found_and_kept_together(rng, repeated):
    X, y, rows = rng.normal(size=(100, 4)), rng.integers(0, 2, 100), [*range(100), *range(repeated)]
    result = audit(X[rows], y[rows], {"1-nn": KNeighborsClassifier(1)})
    assert kinds(result) == ["duplicate-rows"]
    assert result["1-nn"].cv_error == pytest.approx(0.5, abs=0.15)


def test_a_group_leak_is_found_with_and_without_the_groups(rng):
    subject = np.repeat(np.arange(80), 5)
    X, y = (
        rng.normal(size=(80, 6))[subject] + rng.normal(0, 0.02, (400, 6)),
        rng.integers(0, 2, 80)[subject],
    )
    result = audit(X, y, {"1-nn": KNeighborsClassifier(1)}, groups=subject)
    assert kinds(result) == kinds(audit(X, y, {"ridge": "ridge"})) == ["group-leak"]
    assert result["1-nn"].cv_error_by_rows < 0.03
    assert result["1-nn"].cv_error == pytest.approx(0.5, abs=0.17)


@pytest.mark.parametrize(
    ("classify", "leak"),
    [
        (False, lambda y: 3 * y + 1),
        (False, lambda y: np.exp(y / 30)),
        (True, lambda y: np.where(y, "discharged", "admitted")),
        (True, lambda y: np.where(y, np.arange(len(y)), np.nan)),
    ],
)
def test_a_column_that_gives_the_target_away(classify, leak):
    X, y = (datasets.load_breast_cancer if classify else datasets.load_diabetes)(
        return_X_y=True, as_frame=True
    )
    (finding,) = audit(X.assign(after=leak(y)), y, {"ridge": "ridge"}).findings
    assert finding.kind == "target-leak"
    assert "'after'" in finding.message


def test_text_and_missing_cells_are_handled_and_said(rng):
    frame = pd.DataFrame(
        {"city": rng.choice(["a", "b", None], 90), "size": rng.normal(5e6, 2e6, 90)}
    )
    y = 10 * (frame["city"] == "a") + frame["size"] / 2e5 + rng.normal(size=90)
    frame.loc[0, "size"], y[1] = np.nan, np.nan
    result = audit(frame, y, {"ols": "ols"})
    assert (result.rows, result["ols"].cv_error < 5) == (89, True)
    for said in (
        "1 row(s) have no target",
        "one-hot encode 'city'",
        "1 missing cell(s), in 'size'",
    ):
        assert any(said in note for note in result.notes)


def test_one_seed_gives_one_result_for_any_number_of_jobs(rng):
    X, y, models = rng.normal(size=(60, 3)), rng.normal(size=60), {"forest": ExtraTreesRegressor(3)}
    assert audit(X, y, models) == audit(X, y, models, jobs=2) != audit(X, y, models, seed=1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": np.ones((9, 1)), "y": range(9)}, "too few rows"),
        ({"X": np.eye(20), "y": [np.nan] * 20}, "too few rows with a target: 0"),
        ({"y": np.ones(30)}, "constant"),
        ({"y": np.ones(29)}, "one value for each"),
        ({"X": np.ones(30)}, "must be a table"),
        ({"X": np.broadcast_to(0.0, (2_000_001, 1))}, "2,000,000 rows"),
        ({"X": np.full((30, 1), np.inf)}, "infinite"),
        ({"groups": np.arange(30) % 2}, "too few groups"),
        ({"models": {"m": KNeighborsRegressor(99)}}, "The model m failed"),
        ({"models": {"m": LinearRegression}}, "neither an estimator"),
        ({"models": {"m": "logistic"}}, "for classification"),
        ({"models": {"m": LogisticRegression()}}, "too many classes"),
        ({"y": ["a", "b"] * 15, "task": "regression"}, "numeric target"),
    ],
)
def test_bad_input_names_its_cause(rng, change, cause):
    with pytest.raises(UsageError, match=cause):
        audit(
            **{"X": rng.normal(size=(30, 2)), "y": rng.normal(size=30), "models": {"m": "ols"}}
            | change
        )


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr("theorems.conformance.audit.find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"\.\[ml\]"):
        audit([[1]], [1], {})
