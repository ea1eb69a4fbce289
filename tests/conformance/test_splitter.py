from fractions import Fraction

import numpy as np
import pytest
from sklearn import model_selection as ms

from theorems import UsageError, check_splitter


class Custom:
    def __init__(self, folds, leak=False):
        self.folds, self.leak = folds, leak

    def split(self, X, y):
        folds = self.folds(X, y)
        for k in np.unique(folds):
            yield np.flatnonzero((folds != k) | self.leak), np.flatnonzero(folds == k)


@pytest.mark.parametrize(
    "splitter",
    [
        ms.KFold(5),
        ms.KFold(7, shuffle=True),
        ms.KFold(3, shuffle=True, random_state=np.random.RandomState(0)),
        ms.LeaveOneOut(),
        ms.RepeatedKFold(n_splits=4, n_repeats=2),
        ms.GroupKFold(3),
        ms.LeavePOut(2),
        Custom(lambda X, y: np.arange(len(y)) % 7),
    ],
)
def test_covered(splitter):
    result = check_splitter(splitter)
    assert (result.outcome, result.cause) == ("holds", None), str(result)


@pytest.mark.parametrize(
    ("splitter", "cause", "bias"),
    [
        (ms.StratifiedKFold(2), "fixed-folds", Fraction(9, 32) - Fraction(3, 8)),
        (
            Custom(lambda X, y: np.arange(len(y)) > 0),
            "equal-folds",
            Fraction(11, 24) - Fraction(3, 8),
        ),
        (
            Custom(lambda X, y: np.argsort(np.argsort(X[:, 0], kind="stable")) % 2),
            "fixed-folds",
            Fraction(-3, 32),
        ),
        (ms.ShuffleSplit(2, test_size=0.5, random_state=0), "equal-folds", 0),
    ],
)
def test_not_covered_with_the_exact_bias(splitter, cause, bias):
    result = check_splitter(splitter)
    assert (result.outcome, result.cause, result.bias) == ("not-covered", cause, bias)
    assert not result


@pytest.mark.parametrize("folds", [5, 10])
def test_stratifying_is_not_called_a_bug(folds):
    result = check_splitter(ms.StratifiedKFold(folds))
    assert "looks at the labels" in result.message
    assert "outside the theorem, not a bug" in result.message
    assert result.bias < 0


def test_time_series_folds_leave_rows_out():
    assert check_splitter(ms.TimeSeriesSplit(3)).cause == "held-out"


def test_what_cannot_be_judged():
    assert (
        check_splitter(Custom(lambda X, y: np.random.default_rng().permutation(len(y)) % 2)).outcome
        == "inconclusive"
    )
    assert check_splitter(Custom(lambda X, y: 1 / 0)).outcome == "error"
    with pytest.raises(UsageError, match="split"):
        check_splitter(ms.KFold)


class Blocks:
    """Five test folds of `size(n)` rows each, in order."""

    def __init__(self, size, train=np.setdiff1d):
        self.size, self.train = size, train

    def split(self, X, y):
        rows, size = np.arange(len(y)), self.size(len(y))
        for k in range(5):
            test = rows[k * size : (k + 1) * size]
            yield self.train(rows, test), test


class TrainsOnTheRemainder:
    def split(self, X, y):
        rows = np.arange(len(y))
        for test in np.array_split(rows, 5):
            yield np.setdiff1d(rows, test[: len(y) // 5]), test


class Backwards:
    def split(self, X, y):
        for train, test in ms.TimeSeriesSplit(3).split(X):
            yield len(y) - 1 - train, len(y) - 1 - test


@pytest.mark.parametrize(
    ("splitter", "cause", "words"),
    [
        (Blocks(lambda n: n // 5), "equal-folds", "on 29 rows it never tests 4"),
        (Blocks(lambda n: -(-n // 5)), "equal-folds", "an empty test fold"),
        (TrainsOnTheRemainder(), "held-out", "which is a leak"),
    ],
)
def test_a_fault_that_shows_only_where_the_folds_do_not_divide(splitter, cause, words):
    result = check_splitter(splitter)
    assert (result.outcome, result.cause) == ("refuted", cause)
    assert words in result.message
    assert cause != "held-out" or result.bias < 0


def test_an_overlap_is_refuted_with_its_bias():
    result = check_splitter(Custom(lambda X, y: np.arange(len(y)) % 2, leak=True))
    assert (result.outcome, result.cause, result.bias) == ("refuted", "held-out", Fraction(-3, 16))


def test_groups_must_stay_whole():
    assert check_splitter(ms.GroupKFold(3), grouped=True)
    assert check_splitter(ms.LeaveOneGroupOut(), grouped=True)
    assert check_splitter(ms.StratifiedGroupKFold(2), grouped=True).outcome == "not-covered"
    result = check_splitter(ms.KFold(5), grouped=True)
    assert (result.outcome, result.cause) == ("refuted", "split-groups")


def test_training_on_the_future_is_named():
    assert "trains on the future" in check_splitter(Backwards()).message
    result = check_splitter(ms.TimeSeriesSplit(3))
    assert result.outcome == "not-covered" and "future" not in result.message
