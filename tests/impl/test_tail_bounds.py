import numpy as np
import pytest
from scipy import stats

from impl.tail_bounds import markov_bound, massart_bound, mgf_bound, realizable_bound, union_bound


def test_markov_is_above_an_exponential_tail():
    levels = np.array([0.5, 2, 8])
    assert markov_bound(2, levels).tolist() == [4, 1, 0.25]
    assert np.all(stats.expon(scale=2).sf(levels) <= markov_bound(2, levels))


def test_the_union_bound_is_a_mean_count():
    assert union_bound([[0.1] * 5, [0.3] * 5]) == pytest.approx(stats.binom(5, [0.1, 0.3]).mean())


def test_the_mgf_bound_is_a_gaussians():
    gaussian = stats.norm(scale=3 / 2).expect(np.exp, lb=-30, ub=30)
    assert mgf_bound([1, -1], -1, 2) == pytest.approx([gaussian] * 2)


def test_the_realizable_bound():
    sizes = np.array([10, 100])
    assert realizable_bound(7, sizes, 0.1) == pytest.approx(7 * np.exp([-1, -10]))
    assert np.all(7 * stats.binom.pmf(0, sizes, 0.1) <= realizable_bound(7, sizes, 0.1))
    assert realizable_bound(2**2000, 2000, np.log(2)) == pytest.approx(1)


def test_massart_takes_the_longest_vector_of_each_batch():
    batches = [[[3, 4], [0, 1]], [[1, 0], [0, 2]]]
    assert massart_bound(batches) == pytest.approx(np.array([5, 2]) * np.sqrt(np.log(4)))
    assert massart_bound([[3, 4]]) == 0


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (markov_bound, (-1, 1), "mean"),
        (markov_bound, (1, 0), "t must"),
        (union_bound, ([0.5, 2],), "chances"),
        (mgf_bound, (1, 1, 0), "low"),
        (mgf_bound, (np.nan, 0, 1), "s contains"),
        (realizable_bound, (0, 1, 0.1), "classifiers"),
        (realizable_bound, (1, 1.5, 0.1), "n must"),
        (massart_bound, ([1, 2],), "vectors"),
    ],
)
def test_bad_input_is_named(function, arguments, name):
    with pytest.raises(ValueError, match=name):
        function(*arguments)
