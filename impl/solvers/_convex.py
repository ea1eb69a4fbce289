"""Any convex penalty: ADMM first, and the interior-point method where that is slow."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from impl._checks import Array
from impl.penalties import WeightedSum
from impl.solvers import _barrier
from impl.solvers._admm import Admm
from impl.solvers._conic import Answer, Conic


def solve_convex(
    X: Array, y: Array, penalty: WeightedSum, lams: Array, tolerance: float
) -> Iterator[Answer]:
    quick = Conic(X, y, penalty, direct=True)
    admm, target = Admm(quick), tolerance * quick.scale
    has_fallback = _barrier.applies(quick)
    for lam in lams.tolist():
        # A diverging trial may overflow. It then fails its certificate.
        with np.errstate(all="ignore"):
            answer = admm.run(lam, target, is_trial=has_fallback)
            for orthogonal in [False, True] if quick.is_dense else [False]:
                if has_fallback and not answer.gap <= target:
                    problem = Conic(X, y, penalty, direct=False)
                    careful = _barrier.barrier(problem, lam, target, orthogonal)
                    answer = answer if answer.gap < careful.gap else careful
        yield answer
