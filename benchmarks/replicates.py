"""The simulations that the claims run, against their peers and against drawing the numbers alone."""

import tracemalloc

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import cross_val_score
from timing import best_seconds

import impl
import theorems
from theorems.evidence.mean import CHUNK, generator

rng = generator(0)
CHUNKS = 4


def report(name: str, peer_name: str, ours: float, peer: float, floor: float | None = None) -> None:
    over_floor = f"{ours / floor:.2f}×" if floor else ""
    print(f"| {name} | {1e6 * ours:.3g} µs | {peer / ours:,.1f}× `{peer_name}` | {over_floor} |")


def bias_variance() -> None:
    law = impl.GaussianLinear(np.linspace(-1, 1, 10))
    (X, y), (X_test, y_test) = law.sample(rng, 100), law.sample(rng, 200)

    def replicate() -> None:
        for _ in range(CHUNKS):
            predictions = impl.LinearLearner(0.01)(*law.sample(rng, CHUNK, 100), X_test)
            impl.bias_variance(predictions, X_test @ law.coef, law.noise_variance)

    ours, peer, floor = best_seconds(
        replicate,
        lambda: bias_variance_decomp(
            Ridge(1, fit_intercept=False), X, y, X_test, y_test, loss="mse", num_rounds=200
        ),
        lambda: [rng.standard_normal((CHUNK, 100, 11)).size for _ in range(CHUNKS)],
    )
    count = CHUNKS * CHUNK
    report(
        "Bias and variance of ridge, n=100, p=10",
        "bias_variance_decomp",
        ours / count,
        peer / 200,
        floor / count,
    )


def cross_validated(rng: np.random.Generator, size: int) -> np.ndarray:
    X, y = impl.GaussianLinear(np.ones(5)).sample(rng, size, 50)
    return impl.cross_validate(impl.LinearLearner(), X, y, 5).error


def cross_validation() -> None:
    problems = list(zip(*impl.GaussianLinear(np.ones(5)).sample(rng, 20, 50), strict=True))
    model = LinearRegression(fit_intercept=False)
    ours, peer, floor = best_seconds(
        lambda: [cross_validated(rng, CHUNK) for _ in range(CHUNKS)],
        lambda: [
            cross_val_score(model, X, y, cv=5, scoring="neg_mean_squared_error")
            for X, y in problems
        ],
        lambda: [rng.standard_normal((CHUNK, 50, 6)).size for _ in range(CHUNKS)],
    )
    count = CHUNKS * CHUNK
    report(
        "5-fold least squares, n=50, p=5", "cross_val_score", ours / count, peer / 20, floor / count
    )


def leave_one_out() -> None:
    X, y = impl.GaussianLinear(np.ones(20)).sample(rng, 1000)
    ours, peer = best_seconds(
        lambda: [impl.leave_one_out(X, y, 1.0) for _ in range(50)],
        lambda: [RidgeCV([1.0], fit_intercept=False).fit(X, y) for _ in range(50)],
    )
    report("Leave-one-out ridge, n=1000, p=20", "RidgeCV", ours / 50, peer / 50)


def scaling() -> None:
    def check(replicates: int) -> None:
        theorems.check_mean(
            cross_validated, equals=1 + 5 / 34, resolution=1e-9, max_replicates=replicates
        )

    few, many = best_seconds(lambda: check(40_960), lambda: check(409_600), rounds=2)
    peaks = []
    for replicates in (40_960, 409_600):
        tracemalloc.start()
        check(replicates)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    print(
        f"\nTen times the replicates: {many / few:.1f}× the time, {peaks[1] / peaks[0]:.2f}× the memory."
    )


if __name__ == "__main__":
    print(
        "| Job | One replicate | Faster than the peer | Time over drawing the numbers |\n|---|---|---|---|"
    )
    bias_variance()
    cross_validation()
    leave_one_out()
    scaling()
