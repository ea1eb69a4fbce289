"""Reruns a whole procedure on permuted labels, where no honest one can beat chance."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from impl._checks import number_in
from theorems.conformance.chance import Baseline, baseline
from theorems.conformance.result import Conformance, UserCodeFailed
from theorems.evidence.mean import check_seed, generator
from theorems.support.errors import UsageError, crash_message

_LOOKS = (12, 24, 48, 96, 192)
#: The chance, if the scores are about normal, that an interval at any look misses.
_ERROR_RATE = 1e-3
#: An edge over chance below this share of the way to a perfect score is not called a leak.
_NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class ProcedureResult(Conformance):
    #: The mean score on permuted labels, and what features without information score.
    permuted: float | None = None
    chance: float | None = None


def check_procedure(
    score: Callable[[Any, Any], float],
    X: Any,
    y: Any,
    *,
    chance: float | None = None,
    perfect: float | None = None,
    resolution: float = 0.2,
    seed: int = 0,
) -> ProcedureResult:
    """Check that `score(X, y)`, from raw data to one number, is at chance on permuted labels.

    Any metric will do. `chance` and `perfect` are its values for features with no information and
    with all of it; by default the procedure itself is run on such features to find them. It holds
    if any edge over chance is below `resolution`, as a share of the way from chance to perfect.
    """
    check_seed(seed)
    X, y = (data if hasattr(data, "shape") else np.asarray(data) for data in (X, y))
    if not callable(score) or not X.shape or y.shape != X.shape[:1]:
        raise UsageError(
            "check_procedure takes a function score(X, y), and X and y with one label for each row."
        )
    codes = np.unique(np.asarray(y), return_inverse=True)[1]
    if len(codes) < 10 or not codes.any():
        raise UsageError("Permuting needs at least 10 rows, and labels that are not all the same.")
    try:
        resolution = number_in(resolution, "resolution", _NEGLIGIBLE, 1, strict=True)
        chance, perfect = (
            v if v is None else number_in(v, name)
            for v, name in ((chance, "chance"), (perfect, "perfect"))
        )
    except ValueError as error:
        raise UsageError(str(error)) from None
    try:
        return _compared(
            score, X, y, chance, perfect, resolution, generator(seed, "check_procedure")
        )
    except UserCodeFailed as failure:
        return ProcedureResult(
            "error" if failure.cause != "no-baseline" else "inconclusive",
            failure.cause,
            str(failure),
        )


def _rows(data: Any, rows: Any) -> Any:
    """Rows by position. A frame keeps its own index, so that pandas does not align them back."""
    return data.iloc[rows].set_axis(data.index) if hasattr(data, "iloc") else data[rows]


def _scored(score: Callable[[Any, Any], float], X: Any, y: Any) -> float:
    try:
        value = np.asarray(score(X.copy(), y.copy()), dtype=float)
    except Exception as error:
        raise UserCodeFailed("raised", f"The procedure failed: {crash_message(error)}") from None
    if value.size != 1 or not np.isfinite(value).all():
        raise UserCodeFailed(
            "bad-output", f"The procedure must return one finite number, not {value!r}."
        )
    return float(value.item())


def _on_stand_in(
    score: Callable[[Any, Any], float], stand_ins: list[Callable[[], Any]], y: Any, option: str
) -> float:
    """The score on the first made-up X that the procedure accepts."""
    for make in list(stand_ins):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return _scored(score, make(), y)
        except (UserCodeFailed, AttributeError, TypeError, ValueError):
            stand_ins.remove(make)
    raise UserCodeFailed(
        "no-baseline",
        f"The procedure does not run on made-up features, so its {option} score is unknown. Give it"
        f" as {option}=.",
    )


def _filled(X: Any, column: Any, noise: Any = 0.0) -> Any:
    """X with this column, plus noise, in place of each numeric one."""
    if not hasattr(X, "iloc"):
        return np.broadcast_to(column.reshape(-1, *[1] * (X.ndim - 1)), X.shape) + noise
    numeric = X.select_dtypes("number").columns
    filled = _rows(X, np.zeros(len(X), dtype=int)).astype(dict.fromkeys(numeric, float))
    filled[numeric] = (column[:, None] + np.broadcast_to(noise, X.shape))[:, : len(numeric)]
    return filled


def _beats_chance_blind(found: Baseline, permuted: float) -> ProcedureResult:
    figures = (
        f"With useless features and meaningless labels it scores {found.score:.4g}, where a constant"
        f" guess scores {found.chance:.4g} under the usual metric of its kind."
    )
    if found.standing == "unsure":
        message = f"{figures} Either that is a leak, or the metric is another one. Give chance=."
        return ProcedureResult("inconclusive", "no-baseline", message, permuted)
    message = (
        "The procedure beats chance whatever its features, so it makes a feature of the labels that"
        " it is scored on, as target encoding or a rolling mean does before the split (see"
        f" leakage-screening). {figures}"
    )
    return ProcedureResult("refuted", "selection-leak", message, permuted, found.chance)


def _compared(
    score: Callable[[Any, Any], float],
    X: Any,
    y: Any,
    chance: float | None,
    perfect: float | None,
    resolution: float,
    rng: np.random.Generator,
) -> ProcedureResult:
    n, labels = len(y), np.asarray(y)
    real = _scored(score, X, y)
    signal = (
        labels.astype(float)
        if labels.dtype.kind in "fiub"
        else np.unique(labels, return_inverse=True)[1]
    )
    signal = (signal - signal.min()) / signal.std()
    telling = [lambda: _filled(X, 3 * signal, rng.random(X.shape) / 100)]
    ideal = perfect
    if perfect is None:
        perfect = _on_stand_in(score, telling, y, "perfect")
        # To a procedure that takes its features as categories, only noiseless ones tell the label.
        exact = _on_stand_in(score, [lambda: _filled(X, 3 * signal), *telling], y, "perfect")
        ideal = min(perfect, exact, key=lambda s: min(abs(abs(s) - end) for end in (0, 1, 100)))
    blind = [lambda: _rows(X, np.zeros(n, dtype=int)), lambda: _filled(X, rng.random(n))]

    def on_useless_features(other: Any, skip: int = 0) -> float:
        like_y = type(y)(other, index=y.index, name=y.name) if hasattr(y, "iloc") else other
        return _on_stand_in(score, blind[skip:], like_y, "chance")

    pairs: list[tuple[float, float]] = []
    standing = Baseline("sound")
    for count in _LOOKS:
        while len(pairs) < count:
            permuted = _rows(y, rng.permutation(n))
            useless = _on_stand_in(score, blind, permuted, "chance") if chance is None else chance
            pairs.append((_scored(score, X, permuted), useless))
        scores, baselines = np.transpose(pairs)
        if (
            chance is None
            and count == _LOOKS[0]
            and (np.ptp([*scores, *baselines, real, perfect]) or real in (0, 1))
        ):
            standing = baseline(on_useless_features, labels, baselines, ideal or 0.0, rng)
            if standing.standing in ("leaks", "unsure"):
                return _beats_chance_blind(standing, float(scores.mean()))
        span = perfect - baselines.mean()
        if abs(span) <= 2 * baselines.std() + 1e-12 * abs(perfect):
            raise UserCodeFailed(
                "no-baseline",
                "The procedure scores about the same on perfect and on useless features. Give"
                " chance= and perfect=.",
            )
        is_ahead = (scores - baselines).mean() / span > _NEGLIGIBLE
        if chance is None and count == _LOOKS[0] and is_ahead and standing.standing == "sound":
            # Under some metrics, such as F1, a guess at random does better than a constant one.
            with suppress(UserCodeFailed):
                noisy = np.array([on_useless_features(rng.permutation(labels), 1) for _ in pairs])
                is_better = (noisy - baselines).mean() / span > 0
                if (
                    is_better
                    and baseline(
                        partial(on_useless_features, skip=1), labels, noisy, ideal or 0.0, rng
                    ).standing
                    == "sound"
                ):
                    blind, baselines, span = blind[1:], noisy, perfect - noisy.mean()
                    pairs = list(zip(scores, baselines, strict=True))
        edges = (scores - baselines) / span
        margin = stats.t.isf(_ERROR_RATE / len(_LOOKS), count - 1) * edges.std(ddof=1) / count**0.5
        if edges.mean() - margin > _NEGLIGIBLE or edges.mean() + margin < resolution:
            break
    figures = (
        f"On {count} permutations of the labels it scores {scores.mean():.4g} on average, where"
        f" chance is {baselines.mean():.4g} and perfect is {perfect:.4g}. On the real labels it"
        f" scores {real:.4g}."
    )
    numbers = (float(scores.mean()), float(baselines.mean()))
    if edges.mean() - margin > _NEGLIGIBLE:
        message = (
            "The procedure beats chance on labels that mean nothing, so the labels reach it"
            " outside the training folds, as when features are selected before the split (see"
            f" leakage-screening). {figures}"
        )
        return ProcedureResult("refuted", "selection-leak", message, *numbers)
    if edges.mean() + margin < resolution:
        message = (
            f"No leak is seen. {figures} Permuting labels cannot show duplicate rows or groups"
            " split across folds; audit looks for those."
        )
        message += (
            " The metric is none of the usual ones, so chance was measured with the procedure itself,"
            " which hides a feature that is made of the labels. Give chance= to rule that out."
        ) * (standing.standing == "unknown")
        return ProcedureResult("holds", None, message, *numbers)
    return ProcedureResult(
        "inconclusive", "too-noisy", f"The scores vary too much to tell. {figures}", *numbers
    )
