import numpy as np
import pytest

from impl import LinearLearner, ScreenedLearner, screen_features

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(3, 12, 9)), RNG.normal(size=(3, 12))


@pytest.mark.parametrize("signed", [False, True])
def test_a_batch_agrees_with_corrcoef(signed):
    kept = screen_features(X * np.geomspace(1e-9, 1e9, 9), Y / 100 + 50, 4, signed=signed)
    predictions = ScreenedLearner(LinearLearner(), 4, signed)(X, Y, X[0, :2])
    for at, (x, y) in enumerate(zip(X, Y, strict=True)):
        correlations = np.corrcoef(y, x.T)[0, 1:]
        best = np.argsort(correlations if signed else abs(correlations))[::-1][:4]
        np.testing.assert_allclose(kept.correlations[at], correlations, atol=1e-10)
        assert kept.columns[at].tolist() == best.tolist()
        assert (kept.select(X)[at] == x[:, best]).all()
        np.testing.assert_allclose(predictions[at], X[0][:2, best] @ np.linalg.pinv(x[:, best]) @ y)


def test_the_default_ignores_the_sign():
    assert (
        ScreenedLearner(LinearLearner(), 1)([[0, -1], [2, -2], [1, -3]], [1, 2, 3], [[0, -7]]) == 7
    )


@pytest.mark.parametrize("keep", range(1, 10))
def test_a_tie_at_the_cut_goes_to_the_earlier_column(keep):
    kept = screen_features(X[..., [0, 1, 0, 2, 1, 1, 2, 0, 2]].round(), Y.round(), keep)
    for columns, scores in zip(kept.columns, np.abs(kept.correlations), strict=True):
        assert len(set(scores)) < 9
        assert columns.tolist() == sorted(range(9), key=lambda j: -scores[j])[:keep]


def test_constants_have_correlation_zero_and_ties_keep_their_order():
    kept = screen_features(np.full((7, 40), 0.1), range(7), 40)
    assert not kept.correlations.any()
    assert kept.columns.tolist() == list(range(40))
    assert not screen_features(X, np.full(12, 0.1), 1).correlations.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: screen_features(X, Y, 0), "keep must"),
        (lambda: screen_features(X, Y, 10), "from 1 to 9"),
        (lambda: screen_features(X, Y * np.nan, 1), "NaN"),
        (lambda: screen_features(X * 1e200, Y, 1), "overflows"),
        (lambda: screen_features(X, Y, 1).select(X[..., :5]), "9 columns"),
        (lambda: screen_features(X, Y, 1).select(X[0, 0]), "9 columns"),
        (lambda: ScreenedLearner(LinearLearner(), 0), "keep must"),
        (lambda: ScreenedLearner(LinearLearner(), 1)(X, Y, X[..., :5]), "X_new has 5"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
