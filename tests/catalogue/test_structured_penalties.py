"""The figures that the claims about structured penalties quote."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from impl.penalties import L1, InfConvolution, TraceNorm

SPIKES = np.diag([5.0, 5, 0, 0, 0, 0, 0, 0]).ravel()


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("group-sparsity", "proved"),
        ("fused-levels", "proved"),
        ("trace-norm-rank", "proved"),
        ("inf-convolution", "proved"),
        ("conjugate-of-sum", "supported"),
        ("conjugate-duality", "supported"),
    ],
)
def test_verdict(verified, claim, verdict):
    assert verified(claim).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "check", "values"),
    [
        ("group-sparsity", "example", {"prox": "(3, 4, 0, 0)"}),
        ("fused-levels", "example", {"prox": "(2, 2, 2, 7, 7)"}),
        ("trace-norm-rank", "example", {"rank": "1"}),
        ("inf-convolution", "example", {"Omega": "21/8"}),
        ("conjugate-duality", "without-convex", {"joint": "0", "shared": "1"}),
        ("conjugate-of-sum", "without-interiors-meet", {"H_star": "−1", "convolved": "0"}),
    ],
)
def test_shown_values(shown, claim, check, values):
    assert {name: shown(claim, check, name) for name in values} == values


def test_duality_trusts_only_the_separating_hyperplane(verified):
    claim = verified("conjugate-of-sum")
    (trusted,) = (line for line in claim.proof if line.kind == "trusted")
    assert trusted.reason.startswith("The separating hyperplane theorem")


def test_half_weight_separates_the_spikes_from_the_ones():
    sparse, low_rank = InfConvolution(0.5 * L1(), TraceNorm((8, 8))).split(1 + SPIKES)
    assert_allclose(sparse, SPIKES, atol=1e-8)
    assert_allclose(low_rank, 1, atol=1e-8)
    assert np.count_nonzero(sparse) == 2


def test_weight_one_is_the_trace_norm():
    expected = np.linalg.norm((1 + SPIKES).reshape(8, 8), "nuc")
    assert InfConvolution(L1(), TraceNorm((8, 8)))(1 + SPIKES) == pytest.approx(expected)
