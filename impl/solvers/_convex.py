"""Any convex penalty: ADMM first, and the interior-point method where that is slow."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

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
    has_fallback, careful = _barrier.applies(quick), cache(partial(Conic, X, y, penalty, False))
    methods = [partial(admm.run, target=target, is_trial=has_fallback)]

    def interior(lam: float, orthogonal: bool, pace: float) -> Answer:
        return _barrier.barrier(careful(), lam, target, orthogonal, pace)

    if has_fallback:
        ways = (False, True)[: 1 + quick.is_dense]
        methods += [partial(interior, orthogonal=o, pace=p) for p in _barrier.PACES for o in ways]
    for lam in lams.tolist():
        # A diverging trial may overflow. It then fails its certificate.
        with np.errstate(all="ignore"):
            answer = methods[0](lam)
            for method in methods[1:]:
                if not answer.gap <= target:
                    answer = min(method(lam), answer, key=lambda a: np.fmin(a.gap, np.inf))
                    if answer.gap <= target:  # The next weight is smaller, and so no easier.
                        methods.insert(0, methods.pop(methods.index(method)))
        yield answer
