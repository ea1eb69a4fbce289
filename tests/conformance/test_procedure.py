import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from theorems import UsageError, check_procedure

rng = np.random.default_rng(0)
NOISE, LABELS, AMOUNTS = rng.normal(size=(50, 2000)), np.arange(50) % 2, rng.normal(size=50)


def procedure(leaks, classify=True, metric=lambda score: score):
    def score(X, y):
        select = SelectKBest(f_classif if classify else f_regression, k=50)
        model = KNeighborsClassifier(1) if classify else Ridge()
        X, model = (
            (select.fit_transform(X, y), model) if leaks else (X, make_pipeline(select, model))
        )
        return metric(
            cross_val_score(
                model, X, y, cv=3, scoring=None if classify else "neg_mean_squared_error"
            ).mean()
        )

    return score


@pytest.mark.parametrize("leaks", [True, False])
@pytest.mark.parametrize(
    ("y", "options"),
    [
        (LABELS, {}),
        (LABELS, {"metric": lambda accuracy: 1 - accuracy}),
        (AMOUNTS, {"classify": False, "metric": np.negative}),
    ],
)
def test_selection_before_the_split_is_exposed_in_any_metric(leaks, y, options):
    result = check_procedure(procedure(leaks, **options), NOISE, y)
    assert (result.outcome, result.cause) == (
        ("refuted", "selection-leak") if leaks else ("holds", None)
    )


def test_real_signal_is_no_leak():
    assert check_procedure(
        lambda X, y: cross_val_score(Ridge(), X, y).mean(),
        *load_diabetes(return_X_y=True, as_frame=True),
    )


def test_target_encoding_before_the_split_on_a_frame_of_text():
    frame, y = (
        pd.DataFrame({"id": [f"p{k // 2}" for k in range(60)]}),
        pd.Series(np.arange(60) % 3 == 0),
    )

    def score(X, y):
        return np.mean((y.groupby(X["id"]).transform("mean") >= 0.5) == y)

    assert check_procedure(score, frame, y).cause == "no-baseline"
    assert check_procedure(score, frame, y, perfect=1).cause == "selection-leak"


def test_failures():
    assert check_procedure(lambda X, y: 1 / 0, NOISE, LABELS).cause == "raised"
    assert check_procedure(lambda X, y: [1, 2], NOISE, LABELS).cause == "bad-output"
    assert check_procedure(lambda X, y: 0.5, NOISE, LABELS).outcome == "inconclusive"
    with pytest.raises(UsageError, match="one label for each row"):
        check_procedure(np.add, NOISE, LABELS[1:])


CATEGORIES, COINS = rng.integers(0, 12, (120, 1)), rng.integers(0, 2, 120)


@pytest.mark.parametrize("metric", [lambda s: s, lambda s: 1 - s, lambda s: 100 * s])
def test_the_mean_label_of_a_categorys_other_rows(metric):
    def score(X, y):
        labels = pd.Series(y).groupby(X[:, 0])
        others = ((labels.transform("sum") - y) / (labels.transform("size") - 1)).fillna(0.5)
        return metric(cross_val_score(DecisionTreeClassifier(), others.to_frame(), y, cv=3).mean())

    result = check_procedure(score, CATEGORIES, COINS)
    assert (result.outcome, result.cause) == ("refuted", "selection-leak"), str(result)


def with_rolling_mean(shift, model, scoring):
    def score(X, y):
        rolling = pd.Series(y).shift(shift).rolling(3, min_periods=1).mean().fillna(0)
        return cross_val_score(model, np.c_[X, rolling], y, cv=3, scoring=scoring).mean()

    return score


@pytest.mark.parametrize(
    "scoring",
    [
        "r2",
        "neg_mean_squared_error",
        "neg_root_mean_squared_error",
        "accuracy",
        "roc_auc",
        "f1",
        "neg_log_loss",
        "neg_brier_score",
    ],
)
def test_a_rolling_mean_may_hold_earlier_labels_but_not_the_rows_own(scoring):
    is_regression = "r2" in scoring or "error" in scoring
    X, amounts = np.split(np.random.default_rng(1).normal(size=(120, 3)), [2], axis=1)
    model, y = (Ridge(), amounts[:, 0]) if is_regression else (LogisticRegression(C=9), COINS)
    leaky = check_procedure(with_rolling_mean(0, model, scoring), X, y)
    assert leaky.outcome == "refuted", str(leaky)
    honest = check_procedure(with_rolling_mean(1, model, scoring), X, y)
    assert honest, str(honest)
